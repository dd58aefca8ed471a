//! Conditions, which pick instructions, as effects.yaml describes them.

use std::ops::RangeInclusive;

use crate::BitRange;
use crate::registers::Field;
use crate::targets::TargetSet;

/// A test of one instruction. Classes and terms are written out in it.
#[derive(Clone, Debug)]
pub enum Condition {
    /// All of these hold.
    All(Vec<Condition>),
    /// One of these holds.
    Any(Vec<Condition>),
    /// This does not hold.
    Not(Box<Condition>),
    /// Its opcode has one of these places in the list of opcodes.
    Opcodes(Vec<RangeInclusive<usize>>),
    /// It has this encoding.
    Encoding(String),
    /// Its form has this trait.
    Trait(String),
    /// It has this flow.
    Flow(String),
    /// It sends this message.
    Message(String),
    /// It is for one of these targets.
    On(TargetSet),
    /// It is for 64 lanes.
    Wave64,
    /// Its operand names this hwreg.
    Hwreg(String),
    /// Its operand names bits of this field of a hwreg.
    HwregField(Box<Field>),
    /// The selection finds a register.
    Uses(Selection),
    /// The operand with this role has 16 bits.
    Half(String),
    /// Its destination overlaps another operand that it reads.
    OverwritesSource,
    /// Its destination includes the first register of another operand that it reads.
    OverwritesFirstWord,
    /// It has this quantity, in this range.
    Within(Quantity, RangeInclusive<u32>),
}

/// Some of the registers of an instruction.
#[derive(Clone, Debug)]
pub struct Selection {
    /// Which of its registers are meant.
    pub operands: Operands,
    /// The files that count. None stands for all.
    pub files: Vec<String>,
}

/// Which of an instruction's registers a [`Selection`] starts from.
#[derive(Clone, Debug)]
pub enum Operands {
    /// Those that it reads.
    Reads,
    /// Those that it writes.
    Writes,
    /// Those that it names and reads.
    Sources,
    /// Those of the operand with this role.
    Role(String),
}

/// A number that an instruction may have.
#[derive(Clone, Debug)]
pub struct Quantity {
    /// Where the number is.
    pub origin: QuantityOrigin,
    /// The bits of it that count.
    pub bits: Option<BitRange>,
}

/// Where a [`Quantity`] is.
#[derive(Clone, Debug)]
pub enum QuantityOrigin {
    /// In the spec.
    Number(u32),
    /// In a modifier.
    Modifier(String),
    /// In the constant with this role.
    Constant(String),
    /// In a field of the immediate.
    Field(Box<Field>),
    /// The size of the register with this role.
    Registers(String),
    /// The size of the instruction, in words.
    Words,
}

/// Registers of one file.
#[derive(Clone, Debug)]
pub struct FileRange {
    /// The file.
    pub file: String,
    /// Their numbers, unless it is the whole file.
    pub indices: Option<RangeInclusive<u8>>,
}
