//! What the rules need of one instruction, worked out once.

use alloc::vec::Vec;

use wavetrap_isa::internal::Operands;
use wavetrap_isa::registers::Counter;
use wavetrap_isa::{Instruction, InstructionClass, Opcode, RegisterFile, Role, VgprMsb};

use crate::register_set::RegisterSet;
use crate::rules::{EVENTS, EventSet, FENCES, HAZARDS, NOP_MASK, Order, PASSES, Window};

/// An amount of each of the things that hazards are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Distance {
    pub(crate) states: u8,
    pub(crate) valus: u8,
    pub(crate) trans: u8,
}

/// How much of each must pass for a sequence to be over. Any one is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Limits {
    pub(crate) states: Option<u8>,
    pub(crate) valus: Option<u8>,
    pub(crate) trans: Option<u8>,
}

/// A hazard that has got as far as one of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stage {
    /// Its place in [`HAZARDS`].
    pub(crate) hazard: usize,
    pub(crate) step: usize,
}

/// An instruction's part in a hazard: it takes a step, or it undoes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) stage: Stage,
    pub(crate) registers: RegisterSet,
    /// How far the step reaches, if it starts a window.
    pub(crate) limits: Option<Limits>,
}

/// Work that an instruction leaves outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Work {
    /// Its place in [`EVENTS`].
    pub(crate) event: usize,
    pub(crate) counter: Counter,
    /// The most that the counter holds. Beyond it, the wave waits for the oldest.
    pub(crate) limit: u32,
    pub(crate) order: Option<Order>,
    /// Whether results of its order arrive in that order.
    pub(crate) overwrites: bool,
    /// Its results, or the sources that it holds.
    pub(crate) registers: RegisterSet,
}

/// One instruction as the rules see it. [`crate::Engine::profile`] makes one.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) instruction: Instruction,
    pub(crate) length: Distance,
    /// The steps that it takes, apart from last ones, in the order of the steps.
    pub(crate) takes: Vec<Part>,
    /// The hazards that it is the last step of.
    pub(crate) completes: Vec<Part>,
    pub(crate) undoes: Vec<Part>,
    pub(crate) reads: RegisterSet,
    pub(crate) writes: RegisterSet,
    pub(crate) work: Vec<Work>,
    pub(crate) waits: Vec<(Counter, u32)>,
    /// The events that it waits for without naming their counters.
    pub(crate) finishes: EventSet,
    /// The events that must be done before it, whatever their registers.
    pub(crate) fences: EventSet,
    pub(crate) fences_results: bool,
}

impl Profile {
    /// Its instruction.
    pub fn instruction(&self) -> &Instruction {
        &self.instruction
    }

    /// The counters that it takes, each with whether it completes in order with its kind.
    pub fn counters(&self) -> impl Iterator<Item = (Counter, bool)> {
        self.work.iter().map(|it| (it.counter, it.order.is_some()))
    }

    /// `hazards` and `events` are the places of the rules that apply.
    pub(crate) fn new(
        instruction: Instruction,
        msb: VgprMsb,
        hazards: &[usize],
        events: &[usize],
    ) -> Self {
        let mut profile = Self {
            instruction,
            length: length(&instruction),
            takes: Vec::new(),
            completes: Vec::new(),
            undoes: Vec::new(),
            reads: RegisterSet::of_operands(&instruction, msb, Operands::Reads),
            writes: RegisterSet::of_operands(&instruction, msb, Operands::Writes),
            work: (events
                .iter()
                .filter_map(|&event| work(&instruction, msb, event)))
            .collect(),
            waits: known_waits(&instruction),
            finishes: EventSet::default(),
            fences: EventSet::default(),
            fences_results: false,
        };
        for &hazard in hazards {
            profile.add_parts(hazard, msb);
        }
        for &event in events {
            let finishes = EVENTS[event].also_done_by.fit(&instruction, msb).is_some();
            profile.finishes.0 |= u64::from(finishes) << event;
        }
        for fence in FENCES.iter().filter(|it| it.condition.holds(&instruction)) {
            profile.fences.0 |= fence.events.0;
            profile.fences_results |= fence.results;
        }
        if !profile.work.is_empty() {
            profile.reads = reads_at_issue(&instruction, msb, profile.reads);
        }
        profile
    }

    fn add_parts(&mut self, hazard: usize, msb: VgprMsb) {
        let (row, instruction) = (&HAZARDS[hazard], &self.instruction);
        let part = |step, registers, limits| Part {
            stage: Stage { hazard, step },
            registers,
            limits,
        };
        for (index, step) in row.steps.iter().enumerate() {
            if let Some(registers) = step.pattern.registers(instruction, msb) {
                let registers = match index == 0 && row.pairs {
                    true => registers.whole_pairs(),
                    false => registers,
                };
                let limits = step.window.as_ref().map(|it| limits(it, instruction));
                self.takes.push(part(index, registers, limits));
            }
            let undone = step.unless.registers(instruction, msb);
            self.undoes.extend(undone.map(|it| part(index, it, None)));
        }
        let last = row.then.registers(instruction, msb);
        (self.completes).extend(last.map(|it| part(row.steps.len(), it, None)));
    }
}

fn length(instruction: &Instruction) -> Distance {
    let extra = match (instruction.opcode(), instruction.operand(Role::Imm)) {
        (Opcode::SNop, Some(count)) => count.constant().map_or(0, |it| it as u8 & NOP_MASK),
        _ => 0,
    };
    Distance {
        states: 1 + extra,
        valus: instruction.is(InstructionClass::Valu).into(),
        trans: instruction.is(InstructionClass::Trans).into(),
    }
}

fn limits(window: &Window, instruction: &Instruction) -> Limits {
    let by_passes = |counts: [u8; 4]| {
        let product = PASSES.iter().find(|(it, _)| it.holds(instruction));
        // Only matrix products have passes, and for the rest all four numbers are the same.
        product.map_or(counts[0], |&(_, place)| counts[place])
    };
    let states = window.states.get(instruction.isa().target()).map(by_passes);
    let clause = window.clause.as_ref().and_then(|it| it.of(instruction));
    Limits {
        states: clause.map(|count| count as u8 + 1).or(states),
        valus: window.valus.map(by_passes),
        trans: window.trans,
    }
}

fn work(instruction: &Instruction, msb: VgprMsb, event: usize) -> Option<Work> {
    let (row, target) = (&EVENTS[event], instruction.isa().target());
    let registers = row.pattern.fit(instruction, msb)?.marked;
    let counter = row.counter.get(target)?;
    Some(Work {
        event,
        counter,
        limit: counter.limit(target)?,
        order: row.order.get(target),
        overwrites: row.overwrites.contains(target),
        registers,
    })
}

/// A wait that adds an SGPR to its count proves nothing.
fn known_waits(instruction: &Instruction) -> Vec<(Counter, u32)> {
    let addend = instruction.operand(Role::Src0).and_then(|it| it.register());
    match addend {
        Some(it) if !it.file.is_vector() && it.file != RegisterFile::Null => Vec::new(),
        _ => instruction.waits().collect(),
    }
}

/// A load of half a register keeps the other half without reading it, so its order may cover that.
fn reads_at_issue(instruction: &Instruction, msb: VgprMsb, reads: RegisterSet) -> RegisterSet {
    let with_role = |role| RegisterSet::of_operands(instruction, msb, Operands::Role(role));
    let others = instruction.operands().filter(|it| it.role != Role::Dst);
    reads
        - others.fold(with_role(Role::Dst), |only, other| {
            only - with_role(other.role)
        })
}
