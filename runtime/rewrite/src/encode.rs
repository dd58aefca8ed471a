//! Makes instructions, and changes their operands.

use wavetrap_isa::registers::vgpr_msb;
use wavetrap_isa::{
    Arg, Instruction, Isa, Modifier, Opcode, Operand, Request, Role, Type, VgprMsb,
};

use crate::Obstacle;

/// `instruction` with another operand in one role, in the same kind of form. In a VOPD pair, the
/// role is one of the first half's.
///
/// ```
/// use wavetrap::isa::{Register, RegisterFile, Role, Target, decode};
/// use wavetrap::{asm::print, rewrite::with_operand};
///
/// let copy = decode(Target::Gfx900, &0x7e00_0301u32.to_le_bytes())?;
/// let changed = with_operand(&copy, Role::Src0, Register::new(RegisterFile::Sgpr, 7, 1))?;
/// assert_eq!(print::text(&changed), "v_mov_b32_e32 v0, s7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If it has no such operand, or if the new one does not fit there.
pub fn with_operand(
    instruction: &Instruction,
    role: Role,
    operand: impl Into<Arg>,
) -> Result<Instruction, Obstacle> {
    let position = instruction.operands().position(|it| it.role == role);
    let mut first = Parts::of(instruction);
    first.args[position.ok_or(Obstacle::NoOperand(role))?] = operand.into();
    let changed = match instruction.second().as_ref().map(Parts::of) {
        Some(second) => (first.request()).encode_pair(&second.request(), instruction.isa())?,
        None => first.request().encode(instruction.isa())?,
    };
    // Operands that share a field or a literal would change together.
    let others = |whole: &Instruction| {
        let own = whole.operands().enumerate();
        let own = own.filter(|&(at, _)| Some(at) != position).map(|it| it.1);
        let second = whole.second();
        Vec::from_iter(own.chain(second.iter().flat_map(Instruction::operands)))
    };
    match others(&changed) == others(instruction) {
        true => Ok(changed),
        false => Err(Obstacle::NoOperand(role)),
    }
}

/// What it takes to encode an instruction again.
struct Parts {
    instruction: Instruction,
    args: Vec<Arg>,
    modifiers: Vec<(Modifier, i64)>,
}

impl Parts {
    fn of(instruction: &Instruction) -> Self {
        let modifiers = instruction.modifiers();
        Self {
            instruction: *instruction,
            args: instruction.operands().map(Arg::from).collect(),
            modifiers: modifiers.map(|(it, value)| (it, value.into())).collect(),
        }
    }

    fn request(&self) -> Request<'_> {
        Request::new(self.instruction.mnemonic(), &self.args)
            .modifiers(&self.modifiers)
            .suffix(self.instruction.suffix())
    }
}

pub(crate) fn encode(isa: Isa, opcode: Opcode, args: &[Arg]) -> Result<Instruction, Obstacle> {
    let mnemonic = opcode.mnemonic(isa.target()).ok_or(Obstacle::OtherIsa)?;
    Ok(Request::new(mnemonic, args).encode(isa)?)
}

pub(crate) fn nop(isa: Isa) -> Result<Instruction, Obstacle> {
    encode(isa, Opcode::SNop, &[0.into()])
}

/// The operand that holds a branch's distance in words.
pub(crate) fn distance_operand(instruction: &Instruction) -> Option<Operand> {
    instruction.operands().find(|it| it.ty == Type::Branch)
}

/// The instruction that changes the banks of VGPRs from `old` to `new`.
pub(crate) fn set_banks(isa: Isa, old: VgprMsb, new: VgprMsb) -> Result<Instruction, Obstacle> {
    use vgpr_msb::{DST, PREVIOUS, SRC0, SRC1, SRC2};
    let shift = |mask: u32| mask.trailing_zeros() % u32::BITS;
    let bits = |banks: VgprMsb| -> u32 {
        let parts = [&DST, &SRC0, &SRC1, &SRC2].into_iter().zip(banks.parts());
        let placed = parts.map(|(field, bank)| u32::from(bank) << shift(field.mask(isa.target())));
        placed.sum()
    };
    let immediate = bits(new) | bits(old) << shift(PREVIOUS.mask(isa.target()));
    encode(isa, Opcode::SSetVgprMsb, &[immediate.into()])
}
