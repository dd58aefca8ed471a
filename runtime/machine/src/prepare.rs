//! Joins an instruction to its behaviour, and plans how its operands get there.

use crate::wave::vectors::row;
use wavetrap_isa::VgprMsb;
use wavetrap_isa::internal::Trait;
use wavetrap_isa::internal::decode_leniently;
use wavetrap_isa::{Instruction, Invalid, Isa, Modifier, RegisterFile, Role};

use crate::behaviour::{self, atomic};
use crate::fault::FaultKind;
use crate::footprint::Footprint;
use crate::plumbing;
use crate::plumbing::op::{Behaviour, Op, OpClass, Plan, Span};
use crate::plumbing::shape::Shape;
use crate::storage::Storage;

impl Op {
    /// The instruction at the start of `bytes`, as hardware takes it.
    pub(crate) fn decode(isa: Isa, msb: VgprMsb, bytes: &[u8]) -> Result<Self, Invalid> {
        let mut op = Self::new(decode_leniently(isa, bytes)?, msb);
        // Assemblers allow no sign here, so the decoded instruction has lost it.
        let is_scalar_buffer = !op.is_vector && op.storage(Role::Rsrc) != Storage::None;
        let word = bytes.get(4..).and_then(|it| it.first_chunk());
        let sign =
            |word: &[u8; 4]| u32::from_le_bytes(*word) & op.facts().scalar_buffer_offset_sign.0;
        if is_scalar_buffer && op.class == OpClass::Data && word.is_some_and(|it| sign(it) != 0) {
            op.execute = |context, _| context.fail(FaultKind::NegativeOffset);
            op.class = OpClass::Control;
        }
        Ok(op)
    }

    pub(crate) fn new(instruction: Instruction, msb: VgprMsb) -> Self {
        let mut op = Self::half(instruction).in_banks(msb);
        if let Some(second) = instruction.second() {
            let second = Self::half(second).in_banks(msb);
            op.footprint = op.footprint.union(second.footprint);
            plumbing::pair_up(&mut op, second);
        }
        op
    }

    pub(crate) fn shape(&self) -> Shape {
        behaviour::shape_of(self.instruction.opcode())
    }

    /// Moves each VGPR to the bank of 256 that MODE gives it.
    fn in_banks(mut self, msb: VgprMsb) -> Self {
        let instruction = self.instruction;
        for role in instruction.operands().map(|it| it.role) {
            let offset = usize::from(msb.offset(&instruction, role));
            if offset > 0
                && let Some(first) = self.storage(role).row()
            {
                self.move_operand(role, first + offset);
                let end = first + offset + self.words(role) - row::VGPRS;
                self.footprint = self.footprint.with_vgprs(end as u32);
            }
        }
        self
    }

    fn half(instruction: Instruction) -> Self {
        let mut op = Self {
            execute: behaviour::unsupported,
            footprint: Footprint::of(&instruction),
            size: instruction.size() as u64,
            plan: Plan::None,
            class: OpClass::Control,
            is_vector: !instruction.encoding().is_scalar(),
            spans: Default::default(),
            instruction,
            second: None,
        };
        for operand in instruction.operands() {
            if let Some(span) = op.spans.get_mut(operand.role as usize) {
                *span = Span {
                    place: Storage::of(&operand, instruction.isa().target()),
                    words: operand.register().map_or(0, |register| register.words),
                    written: operand.access != wavetrap_isa::Access::Read,
                };
            }
        }
        // The model has no global data share, and no memory that is only partly resident.
        let is_left_out = op.modifier(Modifier::Gds) | op.modifier(Modifier::Tfe) != 0
            || op.has(Trait::ClampIsE5m3) && op.modifier(Modifier::Clamp) != 0;
        let reads_lds = op
            .spans
            .iter()
            .any(|it| matches!(it.place, Storage::Computed(RegisterFile::LdsDirect, _)));
        match behaviour::of(instruction.opcode()).filter(|_| !is_left_out && !reads_lds) {
            Some(Behaviour::Idle(execute)) => (op.execute, op.class) = (execute, OpClass::Idle),
            Some(Behaviour::Whole(execute)) if op.accesses_memory() => {
                plumbing::plan_access(&mut op, execute, None);
            }
            Some(Behaviour::Lanewise(function)) if op.accesses_memory() => {
                let execute = if op.is_vector {
                    atomic::vector
                } else {
                    atomic::scalar
                };
                plumbing::plan_access(&mut op, execute, Some(function));
            }
            Some(Behaviour::Whole(execute)) => op.execute = execute,
            Some(Behaviour::Lanewise(function)) => plumbing::plan_alu(&mut op, function),
            None => {}
        }
        // Of scalar accesses, only the clocks have no address.
        let has_address = [Role::Saddr, Role::Rsrc].map(|it| op.storage(it)) != [Storage::None; 2];
        match op.plan {
            Plan::Alu(_) => op.class = OpClass::Data,
            Plan::Access(_) if op.is_vector() || has_address => op.class = OpClass::Data,
            _ => {}
        }
        op
    }
}
