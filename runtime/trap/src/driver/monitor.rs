//! Answers a handler's messages, and watches what it does.

use std::ops::Range;

use wavetrap_isa::registers::{Counter, Message};
use wavetrap_isa::{Instruction, Isa};
use wavetrap_machine::{Access, Host, Wave};

use super::program::Program;
use super::step::Phase;
use crate::coverage::Visits;
use crate::facts::{Hazard, basis};
use crate::finding::{Kind, Site, Symptom};
use crate::handler::Level;
use crate::watch::{Outstanding, Profile, Recent};

/// What the queue's doorbell is said to be.
const DOORBELL: u64 = 0x2a;

/// What is known of one wave.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracked<'a> {
    pub(crate) record: Range<u64>,
    /// The answer to its save message.
    pub(crate) reply: u64,
    pub(crate) has_asked: bool,
    /// Whether it polls for an answer that has yet to come.
    pub(super) is_owed_reply: bool,
    pub(crate) has_interrupted: bool,
    pub(super) has_released_vgprs: bool,
    /// The instruction that it ran last, and the one after that.
    last: Option<(usize, usize)>,
    outstanding: Outstanding<'a>,
    recent: Recent,
}

impl Tracked<'_> {
    pub(super) fn new(record: Range<u64>, reply: u64) -> Self {
        Self {
            record,
            reply,
            ..Self::default()
        }
    }

    /// Forgets all but where the wave is saved.
    pub(super) fn restart(&mut self) {
        *self = Self::new(self.record.clone(), self.reply);
    }
}

pub(crate) struct Monitor<'a> {
    pub(crate) program: &'a Program,
    profiles: &'a [Option<Profile>],
    pub(crate) phase: Phase,
    pub(super) is_watching: bool,
    pub(crate) waves: Vec<Tracked<'a>>,
    pub(crate) visits: Vec<Visits>,
    pub(crate) symptoms: Vec<Symptom>,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(
        program: &'a Program,
        isa: Isa,
        waves: Vec<Tracked<'a>>,
        is_watching: bool,
    ) -> Self {
        let profiles = program.profiles(isa);
        let visits = vec![Visits::default(); profiles.len()];
        Self {
            program,
            profiles,
            phase: Phase::Save,
            is_watching,
            waves,
            visits,
            symptoms: Vec::new(),
        }
    }

    /// Goes on with another handler, whose coverage is not counted.
    pub(crate) fn switch_to(&mut self, program: &'a Program, isa: Isa) {
        self.program = program;
        self.profiles = program.profiles(isa);
        self.visits = vec![Visits::default(); self.profiles.len()];
    }

    /// Keeps the first symptom of each kind and subject.
    pub(crate) fn report(&mut self, symptom: Symptom) {
        if !self.symptoms.iter().any(|known| known.is_like(&symptom)) {
            self.symptoms.push(symptom);
        }
    }

    /// The instruction that a wave ran last.
    pub(crate) fn last_site(&self, wave: usize, role: &'static str) -> Option<Site> {
        self.waves[wave]
            .last
            .map(|(index, _)| self.program.site_of_index(index, role))
    }

    fn mnemonic(&self, index: usize) -> &'static str {
        self.profiles[index]
            .as_ref()
            .map_or("", |it| it.instruction.mnemonic().name())
    }

    /// Checks that a wave which has left has nothing outstanding.
    pub(super) fn leave(&mut self, wave: usize) {
        if let (Some(producer), Some((consumer, _))) = (
            self.waves[wave].outstanding.unfinished(),
            self.waves[wave].last,
        ) {
            self.unwaited(wave, producer, consumer);
        }
    }

    #[cold]
    fn unwaited(&mut self, wave: usize, producer: usize, consumer: usize) {
        let (first, then) = (self.mnemonic(producer), self.mnemonic(consumer));
        let message = format!("`{then}` runs before a wait has covered `{first}`");
        let mut symptom = Symptom::new(Kind::Unwaited, format!("{first}/{then}"), wave, message);
        symptom.sites = vec![
            self.program.site_of_index(producer, "issued by"),
            self.program.site_of_index(consumer, "needed by"),
        ];
        self.report(symptom);
    }

    #[cold]
    fn hazard(&mut self, wave: usize, hazard: &Hazard, first: usize, then: usize) {
        let states = hazard.states[self.program.contract.target as usize];
        let message = format!(
            "`{}` needs {states} wait state(s) after `{}`",
            self.mnemonic(then),
            self.mnemonic(first)
        );
        let mut symptom = Symptom::new(
            Kind::Hazard,
            format!("{}/{}", hazard.name, self.mnemonic(then)),
            wave,
            message,
        );
        symptom.sites = vec![
            self.program.site_of_index(first, "started by"),
            self.program.site_of_index(then, "met by"),
        ];
        self.report(symptom.against(hazard.basis));
    }

    #[cold]
    fn uses_released_vgprs(&mut self, wave: usize) {
        self.waves[wave].has_released_vgprs = false;
        let symptom = Symptom::new(
            Kind::Fault,
            "released-vgprs",
            wave,
            "a vector instruction runs in a wave that has released its VGPRs",
        );
        let symptom = symptom.against(basis::RELEASED_VGPRS);
        self.report(symptom.at(self.last_site(wave, "at")));
    }

    #[cold]
    pub(super) fn stray_write(&self, wave: usize, address: u64) -> Symptom {
        let record = &self.waves[wave].record;
        let distance = address.wrapping_sub(record.start) as i64;
        let sign = if distance < 0 { "-" } else { "" };
        let message = format!(
            "a write to offset {sign}{:#x} of the wave's record lies outside its {:#x} bytes",
            distance.unsigned_abs(),
            record.end - record.start
        );
        Symptom::new(Kind::StrayWrite, self.phase.name(), wave, message)
            .at(self.last_site(wave, "written by"))
    }
}

impl Host for Monitor<'_> {
    fn message(&mut self, wave: &Wave, message: Message) -> Option<u64> {
        let own = &mut self.waves[wave.index()];
        match message {
            Message::Savewave | Message::RtnSaveWave => {
                own.has_asked = true;
                own.is_owed_reply = self.program.contract.trap.polls_for_reply;
                (!own.is_owed_reply).then_some(own.reply)
            }
            Message::GetDoorbell | Message::RtnGetDoorbell => Some(DOORBELL),
            Message::Interrupt => {
                own.has_interrupted = true;
                None
            }
            _ => None,
        }
    }

    fn watches_instructions(&self) -> bool {
        true
    }

    fn watches_memory(&self) -> bool {
        self.is_watching
    }

    fn executing(&mut self, wave: &Wave, instruction: &Instruction) {
        let number = wave.index();
        let index = self.program.index(wave.pc);
        let own = &mut self.waves[number];
        if let Some((last, next)) = own.last.replace((index, index + instruction.size() / 4)) {
            self.visits[last].leave(index != next);
        }
        self.visits[index].arrive();
        let Some(profile) = self.profiles[index].as_ref().filter(|_| self.is_watching) else {
            return;
        };
        let is_misuse = own.has_released_vgprs && profile.is_vector;
        let producer = own.outstanding.execute(profile, index);
        let hazard = own.recent.execute(profile, index);
        if is_misuse {
            self.uses_released_vgprs(number);
        }
        if let Some(producer) = producer {
            self.unwaited(number, producer, index);
        }
        if let Some((hazard, first)) = hazard {
            self.hazard(number, hazard, first, index);
        }
    }

    fn accessing(
        &mut self,
        wave: &Wave,
        Access {
            address,
            size,
            write,
            ..
        }: Access,
    ) {
        let own = &self.waves[wave.index()];
        if !write
            || (own.record.start <= address
                && address.saturating_add(size.into()) <= own.record.end)
        {
            return;
        }
        // The second level has memory of its own.
        let is_first_level = self
            .last_site(wave.index(), "")
            .is_some_and(|site| site.level == Level::First);
        if is_first_level && !self.symptoms.iter().any(|it| it.kind == Kind::StrayWrite) {
            let outside = if own.record.contains(&address) {
                own.record.end
            } else {
                address
            };
            self.report(self.stray_write(wave.index(), outside));
        }
    }

    fn waiting(&mut self, wave: &Wave, counter: Counter, count: u32) {
        self.waves[wave.index()].outstanding.wait(counter, count);
    }
}
