//! Answers a handler's messages, and watches what it does.

use crate::contract::first_field;
use crate::location::Location;
use std::ops::Range;
use wavetrap_isa::VgprMsb;
use wavetrap_machine::internal::HwBits;

use object_pool::Reusable;
use wavetrap_hazards::{Given, Rule, Violation, ViolationKind};
use wavetrap_isa::registers::Message;
use wavetrap_isa::{Instruction, Isa};
use wavetrap_machine::internal::{Event, Reliance, Transfer};
use wavetrap_machine::{Access, Basis, Evidence, Host, Wave, Workgroup};
use wavetrap_symbolic::{Bit, Tag};

use super::comparison::Comparison;
use super::conduct::{Conduct, MASKS};
use super::program::{Notes, Program};
use super::proof::Proof;
use super::step::Phase;
use super::watcher::{State, Watcher};
use crate::contract::Contract;
use crate::coverage::Visits;
use crate::facts::basis;
use crate::finding::{Kind, Site, Symptom};
use crate::handler::Level;

/// An interrupt to the host.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interrupt {
    pub(crate) payload: u32,
    /// The tag of the payload.
    pub(crate) tag: Tag,
    pub(crate) site: Option<Site>,
}

/// What is known of one wave.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracked {
    pub(crate) record: Range<u64>,
    /// The answer to its save message.
    pub(crate) reply: u64,
    pub(crate) has_asked: bool,
    /// Whether it polls for an answer that has yet to come.
    pub(super) is_owed_reply: bool,
    /// The last interrupt that it has sent.
    pub(crate) interrupt: Option<Interrupt>,
    pub(super) has_released_vgprs: bool,
    /// The instruction that it ran last, and the one after that.
    last: Option<(usize, usize)>,
    /// The last in the code of the backward branches that it has lately taken.
    pub(super) outermost_loop: Option<usize>,
    /// What it has left unfinished, once it has run an instruction.
    state: Option<State>,
    conduct: Conduct,
    /// Whether the instruction that it ran last goes past the caches.
    is_coherent: bool,
    pub(super) has_ended_saved: bool,
}

impl Tracked {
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
    /// Absent when only the round trip is checked.
    watcher: Option<Reusable<'a, Watcher>>,
    notes: &'a [Notes],
    /// Absent when only concrete values are run.
    pub(crate) proof: Option<Proof>,
    /// What the latest instruction does to the proof's tags.
    transfer: Option<&'a Transfer>,
    pub(crate) phase: Phase,
    /// What the queue's doorbell is said to be.
    pub(crate) doorbell: u32,
    /// The accesses of the latest instruction, where an observer wants them.
    pub(super) accesses: Option<Vec<Access>>,
    pub(crate) waves: Vec<Tracked>,
    pub(crate) visits: Vec<Visits>,
    pub(crate) symptoms: Vec<Symptom>,
    /// Whether a trap has halted the wave, which now goes through a save.
    pub(crate) is_after_halt: bool,
    /// Whether a wave has written to another's record. What follows depends on the order of the waves.
    has_hit_peer: bool,
    /// The rules that are known to be broken, each with its two instructions.
    reported: Vec<(&'static Rule, Option<usize>, usize)>,
}

fn no_visits(program: &Program) -> Vec<Visits> {
    vec![Visits::default(); program.words().iter().sum()]
}

fn is_any_set(wave: &Wave, fields: HwBits) -> bool {
    (fields.0.iter()).any(|&(id, mask)| mask.get(wave.hwreg(id)) != 0)
}

fn basis_of(rule: &Rule) -> Basis {
    let evidence = match rule.is_caution {
        true => Evidence::Inferred,
        false => Evidence::Documented,
    };
    Basis::new(evidence, rule.text, Some(rule.source))
}

/// What the rules need to know of a wave that enters the handler.
fn given(contract: &Contract, phase: Phase, wave: &Wave) -> impl Iterator<Item = Given> {
    let allocation = wave.allocation();
    let is_expert = contract.trap.expert_scheduling == Some(wave.get(contract.trap.schedule_mode));
    // The restore runs in a new wave.
    let has_run = phase != Phase::Restore;
    let facts = [
        has_run.then_some(Given::UnknownCode),
        (has_run && is_expert).then_some(Given::ExpertScheduling),
        Some(Given::LastVgpr((allocation.vgprs() - 1) as u8)),
        Some(Given::VccSgprs((allocation.sgprs() - 2) as u8)),
    ];
    facts.into_iter().flatten()
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(
        program: &'a Program,
        isa: Isa,
        waves: Vec<Tracked>,
        is_watching: bool,
    ) -> Self {
        Self {
            program,
            watcher: is_watching.then(|| program.watcher(isa)),
            notes: program.notes(isa),
            proof: None,
            transfer: None,
            phase: Phase::Save,
            doorbell: 0,
            accesses: None,
            waves,
            visits: no_visits(program),
            symptoms: Vec::new(),
            is_after_halt: false,
            has_hit_peer: false,
            reported: Vec::new(),
        }
    }

    /// Goes on with another handler, whose coverage is not counted. A new phase must follow.
    pub(crate) fn switch_to(&mut self, program: &'a Program, isa: Isa) {
        self.program = program;
        self.notes = program.notes(isa);
        self.watcher = self.is_watching().then(|| program.watcher(isa));
        self.visits = no_visits(program);
        self.reported.clear();
    }

    pub(super) fn is_watching(&self) -> bool {
        self.watcher.is_some()
    }

    /// Keeps a symptom, or adds its extent to one that it repeats.
    pub(crate) fn report(&mut self, mut symptom: Symptom) {
        if self.has_hit_peer && symptom.kind != Kind::StrayWrite {
            return;
        }
        symptom.is_saving = self.waves[symptom.wave].has_asked;
        symptom.is_after_halt = self.is_after_halt;
        match self
            .symptoms
            .iter_mut()
            .find(|known| known.repeats(&symptom))
        {
            Some(known) => known.extent.include(&symptom.extent),
            None => self.symptoms.push(symptom),
        }
    }

    /// Starts to compare a wave with what it must be.
    pub(crate) fn comparison<'c>(
        &'c self,
        groups: [&'c Workgroup; 2],
        wave: usize,
    ) -> Comparison<'c> {
        let tags = self
            .proof
            .as_ref()
            .map(|it| [&it.expected, &it.shadow.tags]);
        Comparison::new(groups, tags, wave)
    }

    /// Asks that each of `claims` be proved for the values that have brought a wave to where it is.
    /// `None` stands for those that could not be made.
    pub(crate) fn claim(&mut self, wave: usize, claims: impl IntoIterator<Item = Option<Bit>>) {
        let (Some(proof), Some((index, _))) = (&mut self.proof, self.waves[wave].last) else {
            return;
        };
        let pc = self.program.address(index);
        let open = claims.into_iter().filter(|it| *it != Some(Bit::TRUE));
        let reliances = open.map(|it| it.map_or(Reliance::Unfollowed, Reliance::State));
        proof
            .shadow
            .events
            .extend(reliances.map(|reliance| Event { wave, pc, reliance }));
    }

    /// Checks that a wave which resumes its own code has no stale zero flag.
    fn check_zero_flags(&mut self, wave: usize) {
        for ((_, flag), write) in MASKS.into_iter().zip(self.waves[wave].conduct.stale) {
            if let Some(index) = write {
                let message = format!("{} may be stale as the wave resumes", flag.to_uppercase());
                let symptom =
                    Symptom::new(Kind::Lost, flag, wave, message).against(basis::STALE_ZERO_FLAGS);
                self.report(symptom.at(Some(self.program.site_of_index(index, "left stale by"))));
            }
        }
    }

    /// Checks that a wave which returns from a trap has used no barrier, since only a save brings its peers along.
    fn check_barriers(&mut self, wave: usize) {
        if let (Phase::Trap, Some(index)) = (self.phase, self.waves[wave].conduct.barrier) {
            let message = "the trap uses a barrier, though the wave's peers have not trapped";
            let symptom = Symptom::new(Kind::Deadlock, self.phase.name(), wave, message);
            self.report(symptom.at(Some(self.program.site_of_index(index, "waiting at"))));
        }
    }

    /// Checks that what a saved wave has stored can be read by others.
    pub(super) fn check_stores(&mut self, wave: usize) {
        for index in std::mem::take(&mut self.waves[wave].conduct.cached_stores) {
            let message = "a store to the record may stay in a cache, where no other unit sees it";
            let symptom = Symptom::new(Kind::Unsaved, "cache-scope", wave, message)
                .against(basis::COHERENT_RECORDS);
            self.report(symptom.at(Some(self.program.site_of_index(index, "stored by"))));
        }
    }

    /// The instruction that a wave ran last.
    pub(crate) fn last_site(&self, wave: usize, role: &'static str) -> Option<Site> {
        self.waves[wave]
            .last
            .map(|(index, _)| self.program.site_of_index(index, role))
    }

    /// Checks that a wave which has left has nothing outstanding.
    pub(super) fn leave(&mut self, wave: usize) {
        self.check_zero_flags(wave);
        self.check_barriers(wave);
        let Tracked { state, last, .. } = self.waves[wave];
        if let (Some(watcher), Some(state), Some((consumer, _))) = (&self.watcher, state, last)
            && let Some(producer) = watcher.unfinished(state)
        {
            let symptom = self.unwaited(watcher, wave, producer, consumer);
            self.report(symptom);
        }
    }

    #[cold]
    fn report_violations(&mut self, wave: usize, violations: &[Violation]) {
        for violation in violations {
            let pair = (violation.rule, violation.producer, violation.consumer);
            if self.reported.contains(&pair) {
                continue;
            }
            self.reported.push(pair);
            let Some(watcher) = &self.watcher else {
                return;
            };
            let symptom = match (violation.kind, violation.producer) {
                (ViolationKind::Unwaited(_), Some(producer)) => {
                    self.unwaited(watcher, wave, producer, violation.consumer)
                }
                _ => self.hazard(watcher, wave, violation),
            };
            self.report(symptom.against(basis_of(violation.rule)));
        }
    }

    fn unwaited(
        &self,
        watcher: &Watcher,
        wave: usize,
        producer: usize,
        consumer: usize,
    ) -> Symptom {
        let (first, then) = (watcher.mnemonic(producer), watcher.mnemonic(consumer));
        let message = format!("`{then}` runs before a wait has covered `{first}`");
        let mut symptom = Symptom::new(Kind::Unwaited, format!("{first}/{then}"), wave, message);
        symptom.sites = vec![
            self.program.site_of_index(producer, "issued by"),
            self.program.site_of_index(consumer, "needed by"),
        ];
        symptom
    }

    fn hazard(&self, watcher: &Watcher, wave: usize, violation: &Violation) -> Symptom {
        let then = watcher.mnemonic(violation.consumer);
        let first = violation.producer.map(|it| watcher.mnemonic(it));
        let message = match (violation.kind, first) {
            (ViolationKind::TooClose { needed, .. }, Some(first)) => {
                format!("`{then}` needs {needed} wait state(s) after `{first}`")
            }
            (_, Some(first)) => format!("nothing guards `{then}` against `{first}`"),
            (_, None) => format!("hardware may get `{then}` wrong here"),
        };
        let subject = format!("{}/{then}", violation.rule.name);
        let mut symptom = Symptom::new(Kind::Hazard, subject, wave, message);
        let sites = [
            (violation.origin, "prepared by"),
            (violation.producer, "started by"),
            (Some(violation.consumer), "met by"),
        ];
        let site =
            |(index, role): (Option<usize>, _)| Some(self.program.site_of_index(index?, role));
        symptom.sites = sites.into_iter().filter_map(site).collect();
        symptom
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
    fn accesses_in_replay(&mut self, wave: &Wave, fields: HwBits, rule: Basis) {
        let (number, register) = (wave.index(), Location::Hwreg(first_field(fields).0));
        if !std::mem::replace(&mut self.waves[number].conduct.has_accessed_in_replay, true) {
            let message = format!("memory is accessed before {} is clear", register.name(wave));
            let symptom = Symptom::new(Kind::Hazard, register.subject(wave), number, message);
            self.report(
                symptom
                    .against(rule)
                    .at(self.last_site(number, "accessed by")),
            );
        }
    }

    /// Reports a second level's store to no memory, and gives the address after it. Going on there checks the rest.
    pub(super) fn drop_wild_store(&mut self, wave: usize, address: u64) -> u64 {
        let message = format!("the second level writes to {address:#x}, where there is no memory");
        let symptom = Symptom::new(Kind::StrayWrite, self.phase.name(), wave, message);
        self.report(
            symptom
                .against(basis::HANDLER_COMPLETES)
                .at(self.last_site(wave, "written by")),
        );
        self.program
            .address(self.waves[wave].last.map_or(0, |(_, next)| next))
    }

    pub(super) fn stray_write(&self, wave: usize, address: u64) -> Symptom {
        let record = &self.waves[wave].record;
        let distance = address.wrapping_sub(record.start) as i64;
        let sign = if distance < 0 { "-" } else { "" };
        let message = format!(
            "a write to offset {sign}{:#x} of the wave's record lies outside its {:#x} bytes",
            distance.unsigned_abs(),
            record.end - record.start
        );
        let mut symptom = Symptom::new(Kind::StrayWrite, self.phase.name(), wave, message);
        symptom
            .extent
            .add_word("side", if distance < 0 { "below" } else { "above" });
        symptom.at(self.last_site(wave, "written by"))
    }
}

impl Host for Monitor<'_> {
    fn message(&mut self, wave: &Wave, message: Message) -> Option<u64> {
        let own = &mut self.waves[wave.index()];
        if let Some(proof) = &mut self.proof {
            let tags = match message {
                Message::Savewave if self.program.contract.trap.polls_for_reply => None,
                Message::Savewave | Message::RtnSaveWave => Some(proof.replies[wave.index()]),
                Message::RtnGetTma => Some(proof.tma_answers[wave.index()]),
                Message::GetDoorbell => Some([Tag::CONCRETE; 2]),
                _ => None,
            };
            tags.into_iter()
                .for_each(|tags| proof.shadow.answer(wave, self.transfer, tags));
        }
        match message {
            Message::Savewave | Message::RtnSaveWave => {
                own.has_asked = true;
                own.is_owed_reply = self.program.contract.trap.polls_for_reply;
                (!own.is_owed_reply).then_some(own.reply)
            }
            Message::GetDoorbell | Message::RtnGetDoorbell => Some(self.doorbell.into()),
            Message::Interrupt => {
                let tags = self
                    .proof
                    .as_ref()
                    .map(|it| &it.shadow.tags.group.waves[wave.index()]);
                own.interrupt = Some(Interrupt {
                    payload: wave.m0(),
                    tag: tags.map_or(Tag::CONCRETE, |it| Tag(it.m0())),
                    site: own
                        .last
                        .map(|(index, _)| self.program.site_of_index(index, "sent by")),
                });
                None
            }
            _ => None,
        }
    }

    fn watches_instructions(&self) -> bool {
        true
    }

    fn watches_memory(&self) -> bool {
        self.is_watching()
    }

    fn executing(&mut self, wave: &Wave, instruction: &Instruction) {
        let number = wave.index();
        let index = self.program.index(wave.pc);
        let own = &mut self.waves[number];
        if let Some((last, next)) = own.last.replace((index, index + instruction.size() / 4)) {
            self.visits[last].leave(index != next);
            if index <= last {
                own.outermost_loop = own.outermost_loop.max(Some(last));
            }
        }
        self.visits[index].arrive();
        let notes = &self.notes[index];
        if let Some(proof) = &mut self.proof {
            let transfer = self.transfer.insert(notes.transfer(instruction));
            let is_banked = wave.vgpr_msb() != VgprMsb::ZERO && !instruction.encoding().is_scalar();
            let banked = is_banked.then(|| Transfer::new(*instruction, wave.vgpr_msb()));
            let transfer = banked.as_ref().unwrap_or(transfer);
            proof
                .shadow
                .execute(wave, transfer, &self.program.code.each_ref());
        }
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        let traits = notes.traits(&self.program.contract, instruction);
        own.conduct.execute(wave, traits, index);
        (own.is_coherent, own.has_ended_saved) = (traits.is_coherent, traits.ends_saved);
        let start = || watcher.start(given(&self.program.contract, self.phase, wave));
        let state = own.state.get_or_insert_with(start);
        let violations = watcher.execute(state, index, instruction);
        let is_misuse = own.has_released_vgprs && !instruction.encoding().is_scalar();
        if !violations.is_empty() {
            let violations = violations.to_vec();
            self.report_violations(number, &violations);
        }
        if let Some((fields, rule)) = traits
            .needs_clear
            .iter()
            .find(|(it, _)| is_any_set(wave, *it))
        {
            self.accesses_in_replay(wave, *fields, *rule);
        }
        if is_misuse {
            self.uses_released_vgprs(number);
        }
    }

    fn accessing(&mut self, wave: &Wave, access: Access) {
        if let Some(accesses) = &mut self.accesses {
            accesses.push(access);
        }
        let Access {
            address,
            size,
            write,
            ..
        } = access;
        let own = &mut self.waves[wave.index()];
        let (true, Some((index, _))) = (write, own.last) else {
            return;
        };
        if own.record.start <= address && address.saturating_add(size.into()) <= own.record.end {
            if !own.is_coherent {
                own.conduct.cached_stores.insert(index);
            }
            return;
        }
        // The second level has memory of its own.
        let is_first_level = self.program.site_of_index(index, "").level == Level::First;
        if is_first_level && own.conduct.stray_stores.insert(index) {
            let outside = if own.record.contains(&address) {
                own.record.end
            } else {
                address
            };
            self.report(self.stray_write(wave.index(), outside));
        }
        let mut peers = self.waves.iter().enumerate();
        self.has_hit_peer |= is_first_level
            && peers.any(|(index, it)| index != wave.index() && it.record.contains(&address));
    }
}
