//! Follows a value back through a case, to the few instructions that led to it.
//!
//! A case always runs the same way, so each question about its past is answered by running it again.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use wavetrap_isa::{AddressSpace, Instruction, Register, RegisterFile, decode};

use crate::case::Case;
use crate::driver::step::{Phase, Step};
use crate::finding::Site;
use crate::harness::{Harness, Tracing};
use crate::location::Location;
use crate::word::{Place, Word};

/// The most words that are followed. A counter has been through every turn of its loop.
const MOST_QUESTIONS: usize = 24;

/// An instruction that has passed a value on, or has computed it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// What the handler was entered for.
    pub phase: Phase,
    /// The wave that ran it.
    pub wave: usize,
    /// Where it is.
    pub site: Site,
    /// The name of the word that it wrote.
    pub word: String,
    /// What it wrote there.
    pub value: u32,
}

/// How a word came by its value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Derivation {
    /// The values that no instruction has made, each in a sentence. With no link either, the wave has no such word.
    pub origins: Vec<String>,
    /// The instructions, in the order that they ran.
    pub links: Vec<Link>,
    /// Whether earlier instructions are left out.
    pub is_cut_short: bool,
}

/// Which instruction last wrote a word of a wave, among the first `steps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    wave: usize,
    word: Word,
    steps: usize,
}

enum Answer {
    /// The instruction, after the number of its step.
    Written(usize, Link, Instruction),
    Given(String),
}

struct Replays<'a> {
    harness: &'a Harness,
    case: &'a Case,
}

fn is_vector(word: Word) -> bool {
    matches!(word.0, Place::State(Location::Vector { .. }))
}

/// Whether an instruction can write a word, and whether it surely does, even if the value stays.
fn writes(
    step: &Step,
    instruction: &Instruction,
    Question { wave, word, .. }: Question,
) -> (bool, bool) {
    if let Some(address) = step.address_of(word, wave) {
        let mut stores = step.accesses.iter().filter(|it| it.write);
        let hits = stores.any(|it| address.wrapping_sub(it.address) < it.size.into());
        return (hits, hits);
    }
    let is_own = step.wave == wave;
    match word.0 {
        Place::State(Location::Lds(_)) => (instruction.stores_to(AddressSpace::Lds), false),
        Place::State(Location::Pc(_)) => (is_own, is_own),
        Place::State(Location::Hwreg(id)) => {
            let is_named = instruction.hwreg_writes().any(|it| it.id == id);
            (is_own && is_named, false)
        }
        _ => {
            let is_alike = |it: Register| it.file.is_vector() == is_vector(word);
            let mut named = instruction
                .direct_writes()
                .flat_map(|it| Word::each_of(it, 0));
            let can = is_own && instruction.writes().any(is_alike);
            // The mask of the lanes decides what a vector instruction writes.
            (can, can && !is_vector(word) && named.any(|it| it == word))
        }
    }
}

impl Replays<'_> {
    fn observe(&self, mut observer: impl FnMut(usize, &Step)) {
        let mut numbers = 0..;
        let mut numbered = |step: Step| observer(numbers.next().unwrap_or_default(), &step);
        self.harness
            .run(self.case, Tracing::Off, Some(&mut numbered));
    }

    fn instruction(step: &Step) -> Option<Instruction> {
        let code = step.program.code[step.site.level as usize].bytes();
        let isa = step.group.waves[step.wave].allocation().isa();
        decode(isa, code.get(step.site.offset..)?).ok()
    }

    fn answer(&self, question: Question) -> Option<Answer> {
        let Question { wave, word, steps } = question;
        let (mut answer, mut last) = (None, None);
        self.observe(|number, step| {
            let value = step.read(word, wave).filter(|_| number < steps.max(1));
            let (Some(value), Some(instruction)) = (value, Self::instruction(step)) else {
                return;
            };
            let before = last.replace((value, step.phase));
            let has_changed = before.is_some_and(|(old, _)| old != value);
            let (can, does) = writes(step, &instruction, question);
            if number < steps && (does || (can && has_changed)) {
                let (phase, site, word) = (step.phase, step.site, step.name(word, step.wave));
                let link = Link {
                    phase,
                    wave: step.wave,
                    site,
                    word,
                    value,
                };
                answer = Some(Answer::Written(number, link, instruction));
                return;
            }
            let is_launch =
                step.phase == Phase::Restore && before.is_some_and(|(_, it)| it != step.phase);
            let when = match before {
                None => "as the case starts",
                _ if !has_changed => return,
                _ if is_launch => "as the restore's wave is launched",
                _ => "as hardware sets it",
            };
            answer = Some(Answer::Given(format!(
                "{} is {value:#x} {when}",
                step.name(word, wave)
            )));
        });
        answer
    }

    /// The words that the instruction of a step has made `word` from: the one that it has copied, or else all that it names.
    fn sources(
        &self,
        number: usize,
        link: &Link,
        instruction: &Instruction,
        word: Word,
    ) -> Vec<Word> {
        let lane = match word.0 {
            Place::State(Location::Vector { lane, .. }) => lane,
            _ => 0,
        };
        let (mut copied, mut loaded) = (None, None);
        self.observe(|current, step| {
            let holds = |it: &Word| step.read(*it, link.wave) == Some(link.value);
            if current + 1 == number {
                copied = candidates(step, link.wave, instruction, lane).find(holds);
            } else if current == number {
                let loads = step.accesses.iter().filter(|it| !it.write);
                let addresses =
                    loads.flat_map(|it| (it.address..it.address + u64::from(it.size)).step_by(4));
                loaded = addresses.map(|it| Word(Place::Memory(it & !3))).find(holds);
            }
        });
        if let Some(source) = loaded.or(copied) {
            return vec![source];
        }
        let scc = instruction
            .reads()
            .filter(|it| it.file == RegisterFile::Scc);
        // EXEC only chooses the lanes of a vector instruction.
        let is_operand =
            |it: &Register| it.file != RegisterFile::Exec || instruction.encoding().is_scalar();
        let named = instruction
            .direct_reads()
            .filter(is_operand)
            .chain(scc)
            .flat_map(|it| Word::each_of(it, lane));
        let hwreg = instruction
            .hwreg_operand()
            .filter(|_| instruction.direct_writes().next().is_some());
        named
            .chain(hwreg.map(|it| Word(Place::State(Location::Hwreg(it.id)))))
            .collect()
    }
}

/// The words that an instruction may copy, with those that it names first. An index or a bank can lead it to others.
fn candidates(
    step: &Step,
    wave: usize,
    instruction: &Instruction,
    lane: usize,
) -> impl Iterator<Item = Word> {
    let allocation = step.group.waves[wave].allocation();
    let in_any_lane = move |file: RegisterFile, index| {
        let others = (0..allocation.lanes()).filter(move |_| file.is_vector());
        [lane]
            .into_iter()
            .chain(others)
            .map(move |lane| Word::of(file, index, lane))
    };
    let indices = |it: Register| u32::from(it.index)..u32::from(it.index) + u32::from(it.words);
    let each = move |it: Register| indices(it).flat_map(move |index| in_any_lane(it.file, index));
    let named = instruction.direct_reads().flat_map(each);

    let files = [
        (
            RegisterFile::Vgpr,
            allocation.vgprs() + allocation.shared_vgprs(),
        ),
        (RegisterFile::Agpr, allocation.agprs()),
    ];
    let files = files
        .into_iter()
        .filter(|(file, _)| instruction.direct_reads().any(|it| it.file == *file));
    let vgprs = files
        .flat_map(move |(file, count)| (0..count).flat_map(move |index| in_any_lane(file, index)));
    let sgprs = instruction
        .reads()
        .filter(|it| it.file == RegisterFile::Sgpr)
        .flat_map(each);
    let lds = 0..step.group.lds().len() * usize::from(instruction.loads_from(AddressSpace::Lds));
    let lds = lds.map(|index| Word(Place::State(Location::Lds(index))));
    lds.chain(named).chain(sgprs).chain(vgprs)
}

pub(crate) fn derive(
    harness: &Harness,
    case: &Case,
    wave: usize,
    word: Word,
    steps: Option<usize>,
) -> Derivation {
    let replays = Replays { harness, case };
    let steps = steps.unwrap_or(usize::MAX);
    let mut pending = VecDeque::from([Question { wave, word, steps }]);
    let (mut asked, mut links, mut origins) = (BTreeSet::new(), BTreeMap::new(), Vec::new());
    while asked.len() < MOST_QUESTIONS
        && let Some(question) = pending.pop_front()
    {
        if !asked.insert(question) {
            continue;
        }
        match replays.answer(question) {
            Some(Answer::Given(origin)) if !origins.contains(&origin) => origins.push(origin),
            Some(Answer::Written(steps, link, instruction)) => {
                let sources = replays.sources(steps, &link, &instruction, question.word);
                let wave = link.wave;
                pending.extend(
                    sources
                        .into_iter()
                        .map(|word| Question { wave, word, steps }),
                );
                links.entry(steps).or_insert(link);
            }
            _ => {}
        }
    }
    Derivation {
        origins,
        links: links.into_values().collect(),
        is_cut_short: !pending.is_empty(),
    }
}
