//! Finds sequences of instructions that hardware gets wrong.

use crate::profile::HazardSet;
use alloc::boxed::Box;
use alloc::vec::Vec;

use wavetrap_isa::{Access, Instruction, Modifier, Opcode, Operand, Role};

use crate::profile::{Distance, Limits, Part, Profile, Stage};
use crate::register_set::RegisterSet;
use crate::rules::{HAZARDS, Hazard, Relation};
use crate::violation::{Violation, ViolationKind};

/// A hazard of which some steps have been taken.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Started {
    stage: Stage,
    /// The registers that all its steps have in common.
    registers: RegisterSet,
    limits: Limits,
    /// What has passed since its window began, counted only where it has a limit.
    passed: Distance,
    /// The instructions that took its first step and its latest.
    origin: Option<usize>,
    latest: Option<usize>,
    /// It is there only where the hazard has a relation to test.
    related: Option<Box<Related>>,
    /// A bit for each counter that must still reach zero for that instruction to be done.
    counters: u16,
}

/// The instruction that took a hazard's latest step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Related {
    instruction: Instruction,
    /// What the vector unit has written after it, where the relation needs that.
    written_since: RegisterSet,
}

impl Started {
    fn hazard(&self) -> &'static Hazard {
        &HAZARDS[self.stage.hazard]
    }

    fn is_over(&self) -> bool {
        let (limits, passed) = (self.limits, self.passed);
        let is_reached = |limit: Option<u8>, passed| limit.is_some_and(|limit| passed >= limit);
        is_reached(limits.states, passed.states)
            || is_reached(limits.valus, passed.valus)
            || is_reached(limits.trans, passed.trans)
    }

    fn pass(&mut self, length: Distance) {
        let add = |limit: Option<u8>, passed: u8, more| match limit {
            Some(_) => passed.saturating_add(more),
            None => passed,
        };
        self.passed = Distance {
            states: add(self.limits.states, self.passed.states, length.states),
            valus: add(self.limits.valus, self.passed.valus, length.valus),
            trans: add(self.limits.trans, self.passed.trans, length.trans),
        };
    }

    /// Whether it reports all that `other` would, for the registers that they share.
    fn outlasts(&self, other: &Self) -> bool {
        let kind = |it: &Self| (it.stage, it.limits, it.counters);
        kind(self) == kind(other)
            && self.passed.states <= other.passed.states
            && self.passed.valus <= other.passed.valus
            && self.passed.trans <= other.passed.trans
            && self.related == other.related
    }

    fn is_followed_by(&self, part: &Part) -> bool {
        (self.stage.hazard, self.stage.step + 1) == (part.stage.hazard, part.stage.step)
            && self.registers.overlaps(&part.registers)
    }

    fn is_completed_by(&self, part: &Part, consumer: &Instruction) -> bool {
        let allowance = || {
            self.hazard()
                .shortened_by
                .as_ref()
                .and_then(|it| it.of(consumer))
        };
        self.is_followed_by(part)
            && allowance().is_none_or(|valus| u32::from(self.passed.valus) < valus)
            && (self.hazard().relation.zip(self.related.as_deref()))
                .is_none_or(|(relation, related)| self.relates(relation, related, part, consumer))
    }

    fn relates(
        &self,
        relation: Relation,
        related: &Related,
        part: &Part,
        consumer: &Instruction,
    ) -> bool {
        let latest = &related.instruction;
        let result = result_of(latest);
        let offsets = |it: &Instruction| {
            let operands = [Role::Soffset, Role::Offset].map(|role| it.operand(role));
            (operands, it.modifier(Modifier::Offset))
        };
        match relation {
            Relation::SameRange => result == part.registers,
            Relation::OtherRange => result != part.registers,
            Relation::OtherOpcode => latest.opcode() != consumer.opcode(),
            Relation::SameAddress => offsets(latest) == offsets(consumer),
            Relation::SameHalf => reads_written_half(latest, consumer),
            Relation::ReadsBoth => {
                let takes = |written: RegisterSet| {
                    let mut whole = sources(consumer).map(|it| registers_of(consumer, &it));
                    whole.any(|it| !it.is_empty() && (it - written).is_empty())
                };
                // Only the latest of the consumer's sources is forwarded.
                let is_latest = !related.written_since.overlaps(&part.registers);
                is_latest && takes(result) && takes(self.registers - result)
            }
        }
    }

    /// The sequence after an instruction has taken its next step.
    fn advanced(mut self, part: &Part, profile: &Profile, place: usize) -> Self {
        let hazard = &HAZARDS[part.stage.hazard];
        if let Some(limits) = part.limits {
            (self.limits, self.passed) = (limits, Distance::default());
        }
        let counters = profile.work.iter().map(|it| it.counter);
        let awaited = counters.filter(|&it| hazard.until_done && hazard.but_for != Some(it));
        self.counters = awaited.fold(0, |all, it| all | 1 << it as u16);
        (self.stage, self.latest) = (part.stage, Some(place));
        self.related = hazard.relation.map(|_| {
            Box::new(Related {
                instruction: profile.instruction,
                written_since: RegisterSet::EMPTY,
            })
        });
        self
    }

    fn at_first_step(hazard: usize, registers: RegisterSet, origin: Option<usize>) -> Self {
        Self {
            stage: Stage { hazard, step: 0 },
            registers,
            limits: Limits::default(),
            passed: Distance::default(),
            origin,
            latest: None,
            related: None,
            counters: 0,
        }
    }

    fn violation(&self, consumer: usize) -> Violation {
        let hazard = self.hazard();
        let is_clause =
            (hazard.steps.iter().flat_map(|it| &it.window)).any(|it| it.clause.is_some());
        let kind = match self.limits.states.filter(|_| !is_clause) {
            Some(needed) => ViolationKind::TooClose {
                needed,
                missing: needed - self.passed.states,
            },
            None => ViolationKind::Unguarded,
        };
        Violation {
            rule: &hazard.rule,
            kind,
            origin: self.origin.filter(|_| self.origin != self.latest),
            producer: self.latest,
            consumer,
        }
    }
}

fn result_of(instruction: &Instruction) -> RegisterSet {
    let dst = instruction.operand(Role::Dst).and_then(|it| it.register());
    RegisterSet::of(instruction.isa().target(), dst)
}

fn registers_of(instruction: &Instruction, operand: &Operand) -> RegisterSet {
    RegisterSet::of(instruction.isa().target(), operand.register())
}

/// The operands that an instruction reads, in both halves of a pair.
fn sources(instruction: &Instruction) -> impl Iterator<Item = Operand> {
    let halves = instruction.halves();
    let operands = halves.flat_map(|half| half.operands().collect::<Vec<_>>());
    operands.filter(|it| it.access != Access::Write)
}

/// Whether `consumer` reads bits of the result of `producer`, and not just the rest of its register.
fn reads_written_half(producer: &Instruction, consumer: &Instruction) -> bool {
    let Some(dst) = producer.operand(Role::Dst).filter(|it| it.ty.is_half()) else {
        return true;
    };
    let mut read = sources(consumer);
    read.any(|source| {
        let is_other_half = source.ty.is_half() && source.high != dst.high;
        !is_other_half && registers_of(consumer, &source).overlaps(&result_of(producer))
    })
}

/// The hazards that one wave has started and that are not over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sequences {
    started: Vec<Started>,
    /// The last instructions, if they are a run that can undo a step, and how many they are.
    run: Option<(Opcode, u8)>,
    /// For how many more wait states the matrix unit cannot start a product.
    occupied: u8,
    /// The hazards that no instruction to come can complete.
    pub(crate) ignored: HazardSet,
}

impl Sequences {
    /// Takes a hazard's first step as given.
    pub(crate) fn assume(&mut self, hazard: usize, registers: RegisterSet) {
        self.add(Started::at_first_step(hazard, registers, None));
    }

    pub(crate) fn execute(&mut self, profile: &Profile, place: usize, found: &mut Vec<Violation>) {
        let begun: HazardSet = (self.started.iter()).fold(0, |all, it| all | 1 << it.stage.hazard);
        if profile.is_hazard || begun & profile.completed != 0 {
            self.complete(profile, place, found);
        }
        if profile.occupancy > 0 {
            let states = core::mem::replace(&mut self.occupied, profile.occupancy);
            for started in &mut self.started {
                started.pass(Distance {
                    states,
                    ..Distance::default()
                });
            }
        }
        self.occupied = self.occupied.saturating_sub(profile.length.states);
        let takes_any = profile.begun & !self.ignored | profile.continued & begun != 0;
        let new = if takes_any {
            self.steps_taken(profile, place)
        } else {
            Vec::new()
        };
        self.undo(profile);
        self.started.retain_mut(|started| {
            started.pass(profile.length);
            !started.is_over()
        });
        for started in new.into_iter().filter(|it| !it.is_over()) {
            self.add(started);
        }
    }

    /// Reports the hazards that an instruction is the last step of, and goes on as if they were mended.
    fn complete(&mut self, profile: &Profile, place: usize, found: &mut Vec<Violation>) {
        for part in &profile.completes {
            if part.stage.step == 0 {
                let alone = Started::at_first_step(part.stage.hazard, part.registers, None);
                found.push(alone.violation(place));
            }

            self.started.retain(|started| {
                let is_broken = started.is_completed_by(part, &profile.instruction);
                found.extend(is_broken.then(|| started.violation(place)));
                !is_broken || started.latest.is_none()
            });
        }
    }

    fn steps_taken(&self, profile: &Profile, place: usize) -> Vec<Started> {
        let mut new: Vec<Started> = Vec::new();
        for part in &profile.takes {
            let Stage { hazard, step } = part.stage;
            if self.ignored >> hazard & 1 == 1 {
                continue;
            }
            if step == 0 {
                let first = Started::at_first_step(hazard, part.registers, Some(place));
                new.push(first.advanced(part, profile, place));
                continue;
            }
            let own = new
                .last()
                .filter(|_| HAZARDS[hazard].steps[step].same_instruction);
            let own = own.filter(|it| it.is_followed_by(part)).cloned();
            let earlier = self.started.iter().filter(|it| it.is_followed_by(part));
            let earlier = earlier.cloned().map(|mut started| {
                started.pass(profile.length);
                started
            });
            new.extend(earlier.chain(own).map(|mut started| {
                started.registers = started.registers & part.registers;
                started.advanced(part, profile, place)
            }));
        }
        new
    }

    fn undo(&mut self, profile: &Profile) {
        let instruction = &profile.instruction;
        let run = match self.run.take() {
            Some((opcode, count)) if opcode == instruction.opcode() => count.saturating_add(1),
            _ => 1,
        };
        let zeroed = profile.waits.iter().filter(|(_, count)| *count == 0);
        let zeroed = zeroed.fold(0, |all, (counter, _)| all | 1 << *counter as u16);
        self.started.retain_mut(|started| {
            let mut is_undone = started.counters != 0 && started.counters & !zeroed == 0;
            started.counters &= !zeroed;
            for part in profile.undoes.iter().filter(|it| it.stage == started.stage) {
                started.registers = started.registers - part.registers;
                is_undone |= started.registers.is_empty();
            }
            let hazard = started.hazard();
            let is_mode = hazard.given.is_some() && started.stage.step == 0;
            is_undone |= profile.ends_cautions && hazard.rule.is_caution && !is_mode;
            if let Some(related) = &mut started.related
                && hazard.relation == Some(Relation::ReadsBoth)
                && profile.length.valus > 0
            {
                related.written_since |= profile.writes;
            }
            if let Some(cure) = &hazard.unless_run
                && (started.stage.step, cure.opcode) == (0, instruction.opcode())
            {
                self.run = Some((cure.opcode, run));
                is_undone |= run >= cure.length(instruction.isa().wave_size());
            }
            !is_undone
        });
    }

    /// Adds a sequence. It takes its registers from those that end no later, which keeps the list short.
    fn add(&mut self, new: Started) {
        self.started.retain_mut(|old| {
            if !new.outlasts(old) {
                return true;
            }
            old.registers = old.registers - new.registers;
            !old.registers.is_empty()
        });
        self.started.push(new);
    }

    pub(crate) fn involves(&self, place: usize) -> bool {
        self.started.iter().any(|it| it.latest == Some(place))
    }

    /// Adds what another path has started, and says whether that was news.
    pub(crate) fn join(&mut self, other: &Self) -> bool {
        let mut has_changed = self.run.take_if(|ours| Some(*ours) != other.run).is_some();
        has_changed |= other.occupied < self.occupied || self.ignored & !other.ignored != 0;
        self.occupied = self.occupied.min(other.occupied);
        self.ignored &= other.ignored;
        for theirs in &other.started {
            let covering = self.started.iter().filter(|ours| ours.outlasts(theirs));
            let news = covering.fold(theirs.registers, |news, ours| news - ours.registers);
            if !news.is_empty() {
                self.started.push(Started {
                    registers: news,
                    ..theirs.clone()
                });
                has_changed = true;
            }
        }
        has_changed
    }
}
