//! What the rules need of one instruction, worked out once.

use alloc::vec::Vec;
use wavetrap_isa::AddressSpace;
use wavetrap_isa::Flow;

use wavetrap_isa::internal::Operands;
use wavetrap_isa::registers::Counter;
use wavetrap_isa::{Instruction, InstructionClass, Opcode, RegisterFile, Role, VgprMsb};

use crate::engine::{Engine, LdsOverlap, Relevant};
use crate::register_set::RegisterSet;
use crate::rules::{EVENTS, EventSet, FENCES, HAZARDS, NOP_MASK, Order, PASSES, Window};

const NUMBERED: [RegisterFile; 3] = [RegisterFile::Sgpr, RegisterFile::Vgpr, RegisterFile::Agpr];

/// A bit for each of [`HAZARDS`].
pub(crate) type HazardSet = u128;

const _: () = assert!(HAZARDS.len() <= HazardSet::BITS as usize);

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
    /// Whether it writes the upper half of its register, if it writes just one.
    pub(crate) upper: Option<bool>,
    /// Whether it is a load into LDS.
    pub(crate) fills_lds: bool,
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
    /// Those that only [a wait for any count](LdsOverlap::UntilFirstWait) must have followed.
    pub(crate) loose_fences: EventSet,
    /// All the events that any instruction has among those.
    pub(crate) loose_events: EventSet,
    /// A bit for each hazard that it is the last step of.
    pub(crate) completed: HazardSet,
    /// A bit for each hazard that it takes a step between the first and the last of.
    pub(crate) continued: HazardSet,
    /// A bit for each hazard that it takes the first step of.
    pub(crate) begun: HazardSet,
    /// Whether it is a hazard by itself.
    pub(crate) is_hazard: bool,
    /// Whether cautions do not reach past it.
    pub(crate) ends_cautions: bool,
    /// For how many wait states it keeps the matrix unit from starting another product.
    pub(crate) occupancy: u8,
    /// What [`Self::register_end`] gives for each of [`NUMBERED`].
    register_ends: [u16; 3],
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

    /// The counters that it waits for, each with the count that may remain.
    pub fn waits(&self) -> &[(Counter, u32)] {
        &self.waits
    }

    /// The number after that of its highest SGPR, VGPR or AGPR, or zero if it names none of `file`.
    pub fn register_end(&self, file: RegisterFile) -> u32 {
        let place = NUMBERED.iter().position(|&it| it == file);
        place.map_or(0, |it| self.register_ends[it].into())
    }

    pub(crate) fn new(
        engine: &Engine,
        rules: &Relevant,
        instruction: Instruction,
        msb: VgprMsb,
    ) -> Self {
        let (events, lds_overlap) = (&rules.events, engine.assumptions.lds_overlap);
        let stalls = !engine.assumptions.strict && instruction.is(InstructionClass::Mfma);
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
            loose_fences: EventSet::default(),
            loose_events: EventSet::default(),
            completed: 0,
            continued: 0,
            begun: 0,
            is_hazard: false,
            ends_cautions: !engine.assumptions.strict
                && matches!(
                    instruction.flow(),
                    Flow::Call | Flow::IndirectCall | Flow::Indirect
                ),
            occupancy: stalls
                .then(|| passes(&instruction))
                .flatten()
                .map_or(0, |it| 2 << it),
            register_ends: [0; 3],
            fences_results: false,
        };
        let named = profile.reads | profile.writes;
        profile.register_ends = NUMBERED.map(|file| named.end(engine.target, file) as u16);
        for &hazard in &rules.hazards {
            profile.add_parts(hazard, msb);
        }
        for &event in events {
            let finishes = EVENTS[event].also_done_by.fit(&instruction, msb).is_some();
            profile.finishes.0 |= u64::from(finishes) << event;
        }
        for fence in FENCES.iter().filter(|it| it.condition.holds(&instruction)) {
            // A fence that is not about results is about what LDS holds.
            match (fence.results, lds_overlap) {
                (true, _) | (_, LdsOverlap::Always) => profile.fences.0 |= fence.events.0,
                // A store may well be to another buffer.
                (_, LdsOverlap::UntilFirstWait) if instruction.stores_to(AddressSpace::Lds) => {}
                (_, LdsOverlap::UntilFirstWait) => profile.loose_fences.0 |= fence.events.0,
                (_, LdsOverlap::Never) => {}
            }
            profile.fences_results |= fence.results;
        }
        if lds_overlap == LdsOverlap::UntilFirstWait {
            let of_lds = FENCES.iter().filter(|it| !it.results);
            profile.loose_events.0 = of_lds.fold(0, |all, it| all | it.events.0);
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
                self.continued |= HazardSet::from(index > 0) << hazard;
                self.begun |= HazardSet::from(index == 0) << hazard;
                self.takes.push(part(index, registers, limits));
            }
            let undone = step.unless.registers(instruction, msb);
            self.undoes.extend(undone.map(|it| part(index, it, None)));
        }
        let last = row.then.registers(instruction, msb);
        self.is_hazard |= last.is_some() && row.steps.is_empty();
        self.completed |= HazardSet::from(last.is_some()) << hazard;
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

/// Whether a matrix product takes 2, 4, 8 or 16 passes, as a place among those.
fn passes(instruction: &Instruction) -> Option<usize> {
    let is_product =
        instruction.is(InstructionClass::Mfma) || instruction.is(InstructionClass::Wmma);
    let row = PASSES
        .iter()
        .take_while(|_| is_product)
        .find(|(it, _)| it.holds(instruction));
    row.map(|&(_, place)| place)
}

fn limits(window: &Window, instruction: &Instruction) -> Limits {
    // Only matrix products have passes, and for the rest all four numbers are the same.
    let by_passes = |counts: [u8; 4]| match counts == [counts[0]; 4] {
        true => counts[0],
        false => counts[passes(instruction).unwrap_or(0)],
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
    let halves = [
        InstructionClass::LowHalfLoad,
        InstructionClass::HighHalfLoad,
    ];
    Some(Work {
        upper: (halves.into_iter().position(|it| instruction.is(it))).map(|it| it == 1),
        fills_lds: instruction.is(InstructionClass::LdsDma),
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
