//! Follows where each bit of a workgroup's state came from, beside a plain run.
//!
//! The shadow is a second workgroup and a second memory, which hold a [`Tag`] for each word. An
//! instruction that only moves words is run there by the interpreter itself, with the real
//! addresses, so the tags go where the values go. Arithmetic calls its behaviour on terms.

mod arithmetic;
mod hwregs;
mod moves;
mod tags;
mod transfer;

use std::ops::Range;

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{HwregBits, Role};
use wavetrap_symbolic::{Bit, Tag, U32, U64};

pub use tags::Tags;
pub use transfer::Transfer;

use crate::plumbing::op::Op;
use crate::plumbing::slow_path::is_as_named;
use crate::storage::Storage;
use crate::wave::scalars::{Scalar, slot};
use crate::{Code, Memory, Wave, Workgroup};
use transfer::{Kind, Unknown};

/// Memory whose address is an input.
#[derive(Clone, Debug)]
pub struct Region {
    /// The wave that may address it.
    pub wave: usize,
    /// The concrete addresses that count as relative to it.
    pub near: Range<u64>,
    /// Its concrete address.
    pub base: u64,
    /// The tags of that address.
    pub tags: [Tag; 2],
}

/// What a run has relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reliance {
    /// A branch has gone the way that it does when this holds.
    Branch(Bit),
    /// An address lies at the same distance from its region for all values, if this holds.
    Address(Bit),
    /// State has the value that it must have, for all values of the inputs, if this holds.
    State(Bit),
    /// An operand was taken at its concrete value, which it has for all values if this holds.
    Concrete(Bit),
    /// An instruction has done something that tags cannot follow.
    Unfollowed,
}

/// A [`Reliance`], with the instruction that has it.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// The wave's place in its workgroup.
    pub wave: usize,
    /// The instruction's address.
    pub pc: u64,
    /// What it has relied on.
    pub reliance: Reliance,
}

/// The tags of a workgroup and of its memory.
pub struct Shadow {
    /// Those of the workgroup.
    pub tags: Tags,
    /// Those of its memory, at the same addresses.
    pub memory: Memory,
    /// The memory whose address is an input.
    pub regions: Vec<Region>,
    /// For each hwreg, the bits that the model does not act on, which may therefore stay unknown.
    passive_bits: [u32; 64],
    /// What the run has relied on so far.
    pub events: Vec<Event>,
    lanes_computed: u32,
}

impl Shadow {
    /// A shadow of `group` in which all is concrete but what `memory` has.
    pub fn new(group: &Workgroup, memory: Memory, passive_bits: [u32; 64]) -> Self {
        Self {
            tags: Tags::concrete(group),
            memory,
            regions: Vec::new(),
            passive_bits,
            events: Vec::new(),
            lanes_computed: 0,
        }
    }

    /// Does to the tags what the instruction that `wave` is about to run will do to the values.
    pub fn execute(&mut self, wave: &Wave, transfer: &Transfer, code: &[&Code]) {
        let op = &transfer.op;
        if op.is_vector() && wave.is(wave.facts.vskip) {
            return;
        }
        if op.has(Trait::ConstantBus) && wave.is(wave.facts.gpr_indexing) {
            self.concretise_gpr_index(wave);
        }
        match &transfer.kind {
            Kind::Nothing => {}
            Kind::Move(operands) => self.move_words(wave, op, operands, code),
            _ if !is_as_named(wave, op) => self.note(wave, Reliance::Unfollowed),
            Kind::Scalar(formula) => self.compute(wave, formula),
            Kind::Lanes(formula) => self.compute_lanes(wave, formula),
            Kind::WriteLane => self.write_lane(wave, op),
            Kind::SetGprIndex => self.set_gpr_index(wave, op),
            Kind::GetHwreg(bits) => self.get_hwreg(wave, op, *bits),
            Kind::SetHwreg(bits) => self.set_hwreg(wave, op, *bits),
            Kind::Branch(storage) => self.branch(wave, *storage),
            Kind::Jump(target) => self.jump(wave, *target, code),
            Kind::Unknown(unknown) => self.fall_back(wave, op.is_vector(), unknown),
        }
    }

    /// Gives the wave the tags of the answer to a message. It comes in EXEC unless `transfer` has a destination.
    pub fn answer(&mut self, wave: &Wave, transfer: Option<&Transfer>, tags: [Tag; 2]) {
        let named = transfer.map(|it| it.op.storage(Role::Dst));
        let named = named.filter(|it| *it != Storage::None);
        let dst = named.unwrap_or(Storage::Pair(Scalar::EXEC));
        self.tags.set_scalar(wave, dst, tags);
    }

    fn note(&mut self, wave: &Wave, reliance: Reliance) {
        let is_certain = matches!(
            reliance,
            Reliance::Branch(Bit::TRUE)
                | Reliance::Address(Bit::TRUE)
                | Reliance::Concrete(Bit::TRUE)
        );
        if !is_certain {
            let (wave, pc) = (wave.index(), wave.pc);
            self.events.push(Event { wave, pc, reliance });
        }
    }

    /// Goes on with the concrete value of a word.
    fn concretise(&mut self, wave: &Wave, tag: Tag, value: u32) {
        if !tag.is_concrete() {
            let is_that = tag.term(value).is_equal(Tag::CONCRETE.term(value));
            self.note(wave, Reliance::Concrete(is_that));
        }
    }

    fn concretise_scalar(&mut self, wave: &Wave, scalar: Scalar) {
        let tag = self.tags.scalar(wave, scalar);
        self.concretise(wave, tag, wave.scalars.word(scalar));
    }

    fn concretise_exec(&mut self, wave: &Wave) {
        for word in 0..wave.lanes() as u8 / 32 {
            self.concretise_scalar(wave, Scalar::EXEC.plus(word));
        }
    }

    /// Goes on with the concrete values of the fields of M0 that GPR indexing uses.
    fn concretise_gpr_index(&mut self, wave: &Wave) {
        let (operands, m0) = (wave.facts.gpr_indexed_operands, wave.m0());
        let index = wave.facts.gpr_index.0 * u32::from(operands.get(m0) != 0);
        let term = self.tags.scalar(wave, Scalar::fixed(slot::M0)).term(m0);
        let used = U32::constant((operands.0 | index).into());
        let differing = (term ^ U32::constant(m0.into())) & used;
        self.note(wave, Reliance::Concrete(differing.is_zero()));
    }

    /// The instructions that set those fields keep the rest of M0.
    fn set_gpr_index(&mut self, wave: &Wave, op: &Op) {
        let (facts, m0) = (wave.facts, Scalar::fixed(slot::M0));
        let mut term = self.tags.scalar(wave, m0).term(wave.m0());
        if op.storage(Role::Src0) != Storage::None {
            let ([tag, _], value) = self.tags.word(wave, op.storage(Role::Src0), 0);
            let index = tag.term(value as u32);
            term = term.replaced(facts.gpr_index.0.into(), index);
        }
        if op.instruction.operand(Role::Imm).is_some() {
            let field = facts.gpr_indexed_operands;
            let operands = U32::constant(field.place(op.immediate()).into());
            term = term.replaced(field.0.into(), operands);
        }
        let tags = [Tag::of(term), Tag::CONCRETE];
        self.tags.set_scalar(wave, Storage::Word(m0), tags);
    }

    /// A branch on SCC, or on whether a lane mask is zero.
    fn branch(&mut self, wave: &Wave, tested: Storage) {
        let (tags, value) = self.tags.operand(wave, tested, 0);
        if tags != [Tag::CONCRETE; 2] {
            let lanes = wave.all_lanes;
            let is_zero = tags::is_zero(tags, value, lanes);
            self.note(wave, Reliance::Branch(is_zero.is(value & lanes == 0)));
        }
    }

    fn jump(&mut self, wave: &Wave, target: Storage, code: &[&Code]) {
        let (tags, value) = self.tags.operand(wave, target, 0);
        let address = wave.facts.canonical(value);
        // Where a wave goes as it leaves its code is for the driver to judge.
        if code
            .iter()
            .any(|it| it.contains(address) && it.contains(wave.pc))
        {
            self.concretise(wave, tags[0], value as u32);
            self.concretise(wave, tags[1], (value >> 32) as u32);
        }
        let aligned = tags::pair(tags, value) & U64::constant(wave.facts.address_mask() & !3);
        self.tags.set_pc(wave.index(), aligned.words().map(Tag::of));
    }

    /// An instruction with no symbolic form takes the concrete values of all that it reads.
    fn fall_back(&mut self, wave: &Wave, is_vector: bool, unknown: &Unknown) {
        let depends_on = |it: &HwregBits| self.tags.unknown_bits(wave, it.id) & it.mask != 0;
        if unknown.moves_data || unknown.gets.iter().any(depends_on) {
            self.note(wave, Reliance::Unfollowed);
        }
        for &storage in &unknown.reads {
            let lanes = if storage.row().is_some() {
                wave.lanes()
            } else {
                1
            };
            for lane in 0..lanes {
                let ([tag, _], value) = self.tags.word(wave, storage, lane);
                self.concretise(wave, tag, value as u32);
            }
        }
        for &storage in &unknown.writes {
            match storage.row().filter(|_| is_vector) {
                Some(row) => self.tags.clear_lanes(wave, row, wave.active()),
                None => self.tags.set_scalar(wave, storage, [Tag::CONCRETE; 2]),
            }
        }
        for bits in &unknown.sets {
            self.tags.forget_bits(wave, bits.id, bits.mask);
        }
    }
}
