//! Why an instruction cannot be encoded.

use core::fmt;

use crate::fields::OperandField;
use crate::format::Suffix;
use crate::mnemonic::Mnemonic;
use crate::register::{RegisterError, RegisterFile};
use crate::target::Target;
use crate::vocabulary::{Modifier, Role};

/// The part of an instruction that is at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Culprit {
    /// The instruction as a whole.
    Mnemonic,
    /// The operand at this place, counted from 0.
    Operand(usize),
    /// A modifier.
    Modifier(Modifier),
}

/// What is wrong with a [`Culprit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The target lacks the instruction.
    NotOnTarget,
    /// The instruction has no form with this suffix.
    NoSuchForm(Suffix),
    /// It is half of a pair, and was given alone.
    Unpaired,
    /// It cannot be that half of a pair.
    NotThisHalf,
    /// Only waves of 32 lanes have it.
    NeedsWave32,
    /// It takes this many operands.
    OperandCount(u8),
    /// The modifier goes with no form that fits the rest.
    NotInThisForm,
    /// The modifier is needed.
    Missing,
    /// The modifier is given twice.
    Repeated,
    /// The register cannot be named.
    Register(RegisterError),
    /// The operand must be what this says.
    WrongKind(&'static str),
    /// The operand must have this many registers.
    WrongSize(u8),
    /// The number is outside these bounds.
    OutOfRange {
        /// The smallest that fits.
        least: i32,
        /// The largest that fits.
        most: i32,
    },
    /// The constant has more than this many bits.
    TooWide(u8),
    /// The float is too large or too small for the operand's type.
    FloatOutOfRange,
    /// The double has bits in its lower word, which a literal lacks.
    InexactDouble,
    /// The value has no meaning here.
    Reserved,
    /// It needs bits that something else has set otherwise.
    Conflict,
    /// The constant is not inline, and the form has no literal.
    NoLiteral,
    /// Another operand is a different literal.
    SecondLiteral,
    /// The instruction reads more than this many scalar values.
    ConstantBus(u8),
    /// The operand cannot have this source modifier.
    NoSourceModifier(&'static str),
    /// The operand cannot be half of a register.
    NoHalves,
    /// The form reaches only the halves of the first 128 VGPRs.
    HalfOutOfReach,
    /// The source overlaps the destination.
    Overlap,
    /// The destinations of a pair are both even or both odd.
    SameParity,
    /// Both halves of a pair read VGPRs whose numbers are equal modulo this.
    SameBank(u8),
    /// The instruction has no operand with this role.
    NoSuchOperand(Role),
}

impl Problem {
    #[cold]
    pub(super) fn wrong_kind_for(field: &OperandField) -> Self {
        let files = [RegisterFile::Vgpr, RegisterFile::Agpr, RegisterFile::Sgpr];
        Self::WrongKind(
            match (files.map(|it| field.takes(it)), field.takes_inline()) {
                ([true, true, _], false) => "a VGPR or an AGPR",
                ([true, true, _], true) => "a VGPR, an AGPR or an inline constant",
                ([true, _, false], false) => "a VGPR",
                ([true, _, false], true) => "a VGPR or an inline constant",
                ([true, _, true], _) => "a VGPR, an SGPR or a constant",
                ([false, true, _], _) => "an AGPR",
                ([false, false, true], false) => "a scalar register such as an SGPR",
                ([false, false, true], true) => "an SGPR or a constant",
                ([false, false, false], true) => "`m0` or an inline constant",
                ([false, false, false], false) => "`null`",
            },
        )
    }

    /// Whether it says more than that another form was meant.
    pub(super) fn is_specific(self) -> bool {
        !matches!(self, Self::WrongKind(_) | Self::NoSourceModifier(_))
    }
}

impl From<RegisterError> for Problem {
    fn from(error: RegisterError) -> Self {
        Self::Register(error)
    }
}

/// An instruction that cannot be encoded.
///
/// Its text is the cause and then, after a semicolon, the way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EncodeError {
    /// The instruction.
    pub mnemonic: Mnemonic,
    /// The processor.
    pub target: Target,
    /// The part at fault.
    pub culprit: Culprit,
    /// What is wrong with it.
    pub problem: Problem,
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, target) = (self.mnemonic, self.target);
        let it = fmt::from_fn(|f| match self.culprit {
            Culprit::Mnemonic => write!(f, "`{name}`"),
            Culprit::Operand(index) => write!(f, "operand {} of `{name}`", index + 1),
            Culprit::Modifier(modifier) => write!(f, "`{}` of `{name}`", modifier.name()),
        });
        match self.problem {
            Problem::NotOnTarget => {
                write!(
                    f,
                    "{it} does not exist on {target}; it is on {}",
                    name.targets()
                )
            }
            Problem::NoSuchForm(suffix) => {
                let suffix = suffix.text();
                write!(
                    f,
                    "{it} has no `{suffix}` form on {target}; leave the suffix out"
                )
            }
            Problem::Unpaired => write!(f, "{it} is half of a pair; join two with `::`"),
            Problem::NotThisHalf => write!(f, "{it} cannot be this half of a pair"),
            Problem::NeedsWave32 => write!(f, "{it} is only for wave32"),
            Problem::OperandCount(1) => write!(f, "{it} takes 1 operand here"),
            Problem::OperandCount(count) => write!(f, "{it} takes {count} operands here"),
            Problem::NotInThisForm => write!(f, "{it} is not available in this form on {target}"),
            Problem::NoSuchOperand(role) => write!(f, "{it} has no `{}` operand", role.name()),
            Problem::Missing => write!(f, "{it} is missing; this form needs it"),
            Problem::Repeated => write!(f, "{it} is given twice"),
            Problem::Register(error) => error.fmt(f),
            Problem::WrongKind(wanted) => write!(f, "{it} is invalid; it must be {wanted}"),
            Problem::WrongSize(1) => write!(f, "{it} has the wrong size; it must be 1 register"),
            Problem::WrongSize(words) => {
                write!(f, "{it} has the wrong size; it must be {words} registers")
            }
            Problem::OutOfRange { least, most } => {
                write!(f, "{it} is out of range; it must be from {least} to {most}")
            }
            Problem::TooWide(bits) => write!(f, "{it} does not fit in {bits} bits"),
            Problem::FloatOutOfRange => write!(f, "{it} is too large or too small for its type"),
            Problem::InexactDouble => write!(
                f,
                "{it} would lose bits; a literal holds only the upper 32 of a double, \
                 so load this one into registers"
            ),
            Problem::Reserved => write!(f, "{it} has a value that is not valid here on {target}"),
            Problem::Conflict => write!(f, "{it} contradicts another operand or modifier"),
            Problem::NoLiteral => write!(
                f,
                "{it} cannot be a literal on {target}; use an inline constant or a register"
            ),
            Problem::SecondLiteral => write!(
                f,
                "{it} is a second literal; an instruction has one, so use a register"
            ),
            Problem::ConstantBus(limit) => write!(
                f,
                "{it} exceeds the constant bus, which carries {limit} scalar or literal {} here; \
                 move one to a VGPR",
                if limit == 1 { "value" } else { "values" }
            ),
            Problem::NoSourceModifier(what) => write!(f, "{it} cannot take {what}"),
            Problem::NoHalves => write!(f, "{it} cannot be half of a register on {target}"),
            Problem::HalfOutOfReach => {
                write!(
                    f,
                    "{it} is past v127, which this form cannot reach; use `_e64`"
                )
            }
            Problem::Overlap => write!(f, "{it} overlaps the destination; use other registers"),
            Problem::SameParity => write!(
                f,
                "{it} is invalid; one destination of a pair must be even and the other odd"
            ),
            Problem::SameBank(banks) => write!(
                f,
                "{it} is in the other half's VGPR bank; their numbers must differ modulo {banks}"
            ),
        }
    }
}

impl core::error::Error for EncodeError {}
