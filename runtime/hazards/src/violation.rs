//! A rule that an instruction breaks, and the instruction that would mend it.

use alloc::vec::Vec;

use wavetrap_isa::registers::Counter;
use wavetrap_isa::{Arg, Instruction, Isa, Opcode, Register, Request};

use crate::rules::{HAZARDS, Mend, MendOperand, NOP_MASK, Rule, WAITS};

/// What is missing before an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ViolationKind {
    /// A wait on this counter.
    Unwaited(Counter),
    /// Wait states.
    TooClose {
        /// How many the rule asks for.
        needed: u8,
        /// How many more that is than there are.
        missing: u8,
    },
    /// Whatever else the rule asks for.
    Unguarded,
}

/// A rule that an instruction breaks. Places are the numbers that the tracker was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Violation {
    /// The rule.
    pub rule: &'static Rule,
    /// What is missing.
    pub kind: ViolationKind,
    /// The instruction that began a sequence of three or more, if one did.
    pub origin: Option<usize>,
    /// The instruction that it had to wait for, unless it is wrong by itself.
    pub producer: Option<usize>,
    /// The instruction that breaks it.
    pub consumer: usize,
}

impl Violation {
    /// The instruction to put before the consumer, if one helps. Over 16 wait states take two.
    pub fn mend(&self, isa: Isa) -> Option<Instruction> {
        if let ViolationKind::Unwaited(counter) = self.kind {
            return encode(WAITS[counter as usize].get(isa.target())?, isa);
        }
        let hazard = HAZARDS.iter().find(|it| it.rule == *self.rule)?;
        match (hazard.mend, self.kind) {
            (Some(mend), _) => encode(mend, isa),
            (None, ViolationKind::TooClose { missing, .. }) => {
                let count = i64::from((missing - 1).min(NOP_MASK));
                let mnemonic = Opcode::SNop.mnemonic(isa.target())?;
                Request::new(mnemonic, &[count.into()]).encode(isa).ok()
            }
            (None, _) => None,
        }
    }
}

fn encode(mend: Mend, isa: Isa) -> Option<Instruction> {
    let target = isa.target();
    let operand = |operand: &MendOperand| match *operand {
        MendOperand::Number(number) => Arg::from(i64::from(number)),
        MendOperand::Register(file) => Register::new(file, 0, 1).into(),
        MendOperand::Cleared(field) => {
            i64::from(field.layout().defined_bits(target) & !field.mask(target)).into()
        }
    };
    let operands: Vec<_> = mend.operands.iter().map(operand).collect();
    let request = Request::new(mend.opcode.mnemonic(target)?, &operands);
    request.encode(isa).ok()
}
