//! From bytes to instructions.

use core::fmt;

use crate::bits::{Window, Words};
use crate::fast_path::FastPath;
use crate::fields::OperandField;
use crate::form::Form;
use crate::format::Format;
use crate::group::Group;
use crate::instruction::Instruction;
use crate::mnemonic::Mnemonic;
use crate::registers::LanePattern;
use crate::selector::{Meaning, Selector};
use crate::sizing::Sizer;
use crate::tables::{CANDIDATES, CELLS, GROUPS, PREFIX_SHIFT, SECOND_HALVES};
use crate::target::{Isa, Target, WaveSize};
use crate::vocabulary::{Encoding, Modifier, Origin, Role, Trait, Type};

impl Group {
    #[inline]
    fn of(target: Target, prefix: usize) -> Self {
        GROUPS[target as usize][prefix]
    }

    /// The forms with the opcode that `first` has.
    #[inline]
    fn candidates(self, first: u32) -> impl Iterator<Item = Form> {
        let cell = CELLS[self.cell(first)] as usize;
        CANDIDATES[cell >> 8..][..cell & 0xff]
            .iter()
            .map(|&it| Form(it))
    }
}

/// Why bytes are no instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InvalidReason {
    /// The bytes end before the instruction does.
    Truncated,
    /// The target has no instruction with this opcode.
    UnknownOpcode,
    /// Only waves of 32 lanes have the instruction.
    NeedsWave32(Mnemonic),
    /// Bits that the instruction does not use must have another value.
    ReservedBits(Mnemonic),
    /// The operand cannot be what its field selects.
    Operand(Mnemonic, Role, Selector),
    /// The operand's number has no meaning, or its size has none.
    OperandValue(Mnemonic, Role),
    /// The modifier's value has no meaning.
    ModifierValue(Mnemonic, Modifier, u32),
}

impl fmt::Display for InvalidReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Truncated => f.write_str("the code ends inside this instruction"),
            Self::UnknownOpcode => f.write_str("unknown opcode"),
            Self::NeedsWave32(name) => write!(f, "{name}, which is only for wave32"),
            Self::ReservedBits(name) => write!(f, "{name} with reserved bits"),
            Self::Operand(name, role, selector) => {
                let role = role.name();
                write!(f, "{name} with an invalid operand: {role} is {selector}")
            }
            Self::OperandValue(name, role) => {
                write!(f, "{name} with an invalid operand: {}", role.name())
            }
            Self::ModifierValue(name, modifier, value) => {
                write!(f, "{name} with the reserved {} {value}", modifier.name())
            }
        }
    }
}

/// Bytes that are no instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Invalid {
    // A byte would split a word of the instruction that shares its place in a `Result`.
    size: u32,
    reason: InvalidReason,
}

impl Invalid {
    /// How many bytes to skip to keep step with the instructions after these.
    pub const fn size(&self) -> usize {
        self.size as usize
    }

    /// What is wrong with them.
    pub const fn reason(&self) -> InvalidReason {
        self.reason
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reason.fmt(f)
    }
}

impl core::error::Error for Invalid {}

/// Decodes the instruction that `bytes` start with.
///
/// ```
/// use wavetrap::isa::{Flow, Target, decode};
///
/// let branch = decode(Target::Gfx1030, &0xbf82_0003u32.to_le_bytes())?;
/// assert_eq!(branch.flow(), Flow::Branch);
/// assert_eq!(branch.branch_target(0x100), Some(0x110));
/// # Ok::<(), wavetrap::isa::Invalid>(())
/// ```
///
/// # Errors
/// If the bytes are no instruction of the target, or end inside one.
#[inline]
pub fn decode(isa: impl Into<Isa>, bytes: &[u8]) -> Result<Instruction, Invalid> {
    let isa = isa.into();
    decode_first(isa, FastPath::of(isa.target()), &mut { bytes })
}

/// Takes an instruction, or bytes that are none, from the start of `rest`.
#[inline(always)]
fn decode_first(isa: Isa, fast_path: FastPath, rest: &mut &[u8]) -> Result<Instruction, Invalid> {
    let bytes = *rest;
    let padding;
    let (window, found) = if let Some(chunk) = bytes.first_chunk()
        && let Some((form, length)) = fast_path.find(Window(chunk))
    {
        (Window(chunk), Decoded::single(form, length))
    } else {
        let window = Window(match bytes.first_chunk() {
            Some(chunk) => chunk,
            None => {
                padding = padded(bytes);
                &padding
            }
        });
        match slow_path(isa, window, bytes.len()) {
            Ok(found) => (window, found),
            Err(invalid) => {
                *rest = &bytes[invalid.size()..];
                return Err(invalid);
            }
        }
    };
    *rest = &bytes[found.size()..];
    Ok(Instruction {
        words: window.words(found.length),
        form: found.form,
        partner: found.partner,
        isa,
        length: found.length,
    })
}

/// What the window starts with, given that only `available` bytes of it exist.
#[cold]
fn slow_path(isa: Isa, window: Window, available: usize) -> Result<Decoded, Invalid> {
    let words = &window.words(Words::LONGEST);
    // The fast path has yet to see a window that needed padding.
    let result = if available < Window::SIZE
        && let Some((form, length)) = FastPath::of(isa.target()).find(window)
    {
        Ok(Decoded::single(form, length))
    } else {
        Search { isa, words }.identify()
    };
    if result.map_or_else(|invalid| invalid.size(), Decoded::size) > available {
        return Err(Invalid {
            size: available as u32,
            reason: InvalidReason::Truncated,
        });
    }
    result
}

/// Decodes as hardware does, which ignores unused fields where LLVM insists on their values.
///
/// # Errors
/// As for [`decode`].
pub fn decode_leniently(isa: Isa, bytes: &[u8]) -> Result<Instruction, Invalid> {
    decode(isa, bytes).or_else(|invalid| {
        let (mut window, size) = (padded(bytes), bytes.len().min(Window::SIZE));
        let first = Window(&window).word(0);
        for prefix in [(first >> PREFIX_SHIFT) as usize, SECOND_HALVES] {
            let words = Window(&window).words(Words::LONGEST);
            let wrong = |form: &Form| (words.head() ^ form.bits()) & form.format().fixed;
            let forms = Group::of(isa.target(), prefix).candidates(first);
            let near = forms.filter(|form| wrong(form) & !form.format().strict == 0);
            let Some(form) = near.min_by_key(|form| wrong(form).count_ones()) else {
                break;
            };
            window[..16].copy_from_slice(&(words.head() ^ wrong(&form)).to_le_bytes());
            if form.format().encoding != Encoding::Vopd {
                break;
            }
        }
        decode(isa, &window[..size]).map_err(|_| invalid)
    })
}

/// The start of `bytes`, then zeros.
#[cold]
fn padded(bytes: &[u8]) -> [u8; Window::SIZE] {
    let (mut window, size) = ([0; Window::SIZE], bytes.len().min(Window::SIZE));
    window[..size].copy_from_slice(&bytes[..size]);
    window
}

/// What the words of an instruction that was just encoded decode to.
pub(crate) fn decode_again(instruction: &Instruction) -> Option<Instruction> {
    let (isa, words) = (instruction.isa, &instruction.words);
    let found = Search { isa, words }.identify().ok()?;
    Some(Instruction {
        form: found.form,
        partner: found.partner,
        length: found.length,
        ..*instruction
    })
}

/// What makes some words an [`Instruction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Decoded {
    form: Form,
    partner: Form,
    length: u8,
}

impl Decoded {
    #[inline]
    fn single(form: Form, length: u8) -> Self {
        Self {
            form,
            partner: form,
            length,
        }
    }

    #[inline]
    fn size(self) -> usize {
        4 * usize::from(self.length)
    }
}

/// The general path of the decoder, over words that may be an instruction.
#[derive(Clone, Copy)]
struct Search<'a> {
    isa: Isa,
    words: &'a Words,
}

/// What the operands of a form turn out to be.
#[derive(Clone, Copy)]
struct Validity {
    valid: bool,
    /// How many words of literal they announce.
    literal: u8,
}

impl Search<'_> {
    #[inline]
    fn group(self) -> Group {
        Group::of(
            self.isa.target(),
            (self.words.0[0] >> PREFIX_SHIFT) as usize,
        )
    }

    fn identify(self) -> Result<Decoded, Invalid> {
        let find_in = |group| self.find(group).ok_or_else(|| self.explain(group));
        let (form, length) = find_in(self.group())?;
        if form.format().encoding != Encoding::Vopd {
            return Ok(Decoded::single(form, length));
        }
        let (partner, its_length) = find_in(Group::of(self.isa.target(), SECOND_HALVES))?;
        let length = length.max(its_length);
        match self.isa.wave_size() {
            WaveSize::Wave32 => Ok(Decoded {
                form,
                partner,
                length,
            }),
            WaveSize::Wave64 => Err(Invalid {
                size: 4 * u32::from(length),
                reason: InvalidReason::NeedsWave32(form.mnemonic()),
            }),
        }
    }

    /// The first form that fits, and the size that it gives the instruction.
    #[inline(always)]
    fn find(self, group: Group) -> Option<(Form, u8)> {
        for form in group.candidates(self.words.0[0]) {
            let format = form.format();
            if !self.has_pattern_of(form) {
                continue;
            }
            let (mut valid, mut literal) = (true, 0);
            let mut validated = format.validated;
            while let Some(field) = format.operands.get(validated.trailing_zeros() as usize) {
                validated &= validated - 1;
                let validity = self.validate(format, field);
                valid &= validity.valid;
                literal = literal.max(validity.literal);
            }
            if valid && (!format.has_choices || self.reserved_modifier(form).is_none()) {
                return Some((form, format.words + literal));
            }
        }
        None
    }

    #[inline]
    fn has_pattern_of(self, form: Form) -> bool {
        (self.words.head() ^ form.bits()) & form.format().fixed == 0
    }

    #[inline(always)]
    fn validate(self, format: &'static Format, field: &OperandField) -> Validity {
        if field.plain {
            let size = field.size(self.isa.wave_size());
            self.validate_selector(field, field.plain_selector(self.words), size)
        } else {
            self.validate_dependent(format, field)
        }
    }

    #[inline]
    fn validate_selector(self, field: &OperandField, selector: u16, size: u8) -> Validity {
        let meaning = Meaning::of(self.isa.target(), selector);
        Validity {
            valid: field.decodes.contains(meaning.kind) & meaning.has_room_for(size),
            literal: meaning.kind.literal_words(),
        }
    }

    fn validate_dependent(self, format: &'static Format, field: &OperandField) -> Validity {
        let Self { isa, words } = self;
        let valid = match field.origin {
            Origin::Immediate => !field.ty.is_reserved(isa.target(), field.bits.get(words)),
            Origin::Literal | Origin::Vcc | Origin::Off => true,
            Origin::Selector | Origin::VectorIndex => {
                match (Sizer { isa, format, words }).size(field) {
                    None => false,
                    Some(0) => true,
                    Some(size) => {
                        return self.validate_selector(field, field.selector(words).0, size);
                    }
                }
            }
        };
        let literal = match field.origin {
            Origin::Literal => 1 + u8::from(format.has(Trait::WideLiteral)),
            _ => 0,
        };
        Validity { valid, literal }
    }

    fn reserved_modifier(self, form: Form) -> Option<InvalidReason> {
        let target = self.isa.target();
        form.format().modifiers.iter().find_map(|field| {
            let value = field.raw(self.words);
            let reserved = match field.ty {
                Type::DppCtrl => LanePattern::from_value(target, value as u16).is_none(),
                ty => ty.is_reserved(target, value),
            };
            let reason = || InvalidReason::ModifierValue(form.mnemonic(), field.modifier, value);
            reserved.then(reason)
        })
    }

    /// Blames the form that fits best, and takes its size.
    #[cold]
    fn explain(self, group: Group) -> Invalid {
        let candidates = group.candidates(self.words.0[0]);
        let misfit = |form: &Form| {
            let wrong = (self.words.head() ^ form.bits()) & form.format().fixed;
            let wrong_in_first_word = (wrong as u32).count_ones();
            let announced = self.announces_more(*form);
            (wrong_in_first_word, announced, wrong.count_ones())
        };
        let Some(form) = candidates.min_by_key(misfit) else {
            return Invalid {
                size: 4 * u32::from(group.words),
                reason: InvalidReason::UnknownOpcode,
            };
        };
        let format = form.format();
        let constants = format.operands.iter().filter(|field| field.takes_literal());
        let announced = constants.map(|field| self.validate(format, field));
        let literal = announced.filter(|it| it.valid).map(|it| it.literal).max();
        let reason = match self.has_pattern_of(form) {
            true => self.invalid_operand(form).or(self.reserved_modifier(form)),
            false => None,
        };
        Invalid {
            size: 4 * u32::from(format.words + literal.unwrap_or(0)),
            reason: reason.unwrap_or(InvalidReason::ReservedBits(form.mnemonic())),
        }
    }

    /// Whether a source announces a word that this form lacks, such as SDWA's.
    fn announces_more(self, form: Form) -> bool {
        let reason = self.invalid_operand(form);
        let escape = matches!(
            reason,
            Some(InvalidReason::Operand(.., Selector::Escape(_)))
        );
        escape && form.format().has(Trait::ConstantBus)
    }

    fn invalid_operand(self, form: Form) -> Option<InvalidReason> {
        let (name, format) = (form.mnemonic(), form.format());
        let mut operands = format.operands.iter();
        let field = operands.find(|field| !self.validate(format, field).valid)?;
        Some(
            match Selector::new(self.isa.target(), field.selector(self.words).0) {
                _ if field.origin == Origin::Immediate => {
                    InvalidReason::OperandValue(name, field.role)
                }
                selector => InvalidReason::Operand(name, field.role, selector),
            },
        )
    }
}

/// The instructions of a byte slice, each with its offset. It keeps step after invalid ones.
///
/// ```
/// use wavetrap::isa::{Decoder, Target};
///
/// let code = [0xbf80_0000u32, 0xffff_ffff, 0xbf81_0000].map(u32::to_le_bytes);
/// let names: Vec<_> = Decoder::new(Target::Gfx900, code.as_flattened())
///     .map(|(offset, result)| (offset, result.ok().map(|it| it.mnemonic().name())))
///     .collect();
/// assert_eq!(names, [(0, Some("s_nop")), (4, None), (8, Some("s_endpgm"))]);
/// ```
#[derive(Clone, Debug)]
pub struct Decoder<'a> {
    isa: Isa,
    fast_path: FastPath,
    rest: &'a [u8],
    /// The size of all the bytes.
    size: usize,
}

impl<'a> Decoder<'a> {
    /// Starts at the first of `bytes`.
    #[inline]
    pub fn new(isa: impl Into<Isa>, bytes: &'a [u8]) -> Self {
        let isa = isa.into();
        Self {
            isa,
            fast_path: FastPath::of(isa.target()),
            rest: bytes,
            size: bytes.len(),
        }
    }
}

impl Iterator for Decoder<'_> {
    type Item = (usize, Result<Instruction, Invalid>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let offset = self.size - self.rest.len();
        let result = decode_first(self.isa, self.fast_path, &mut self.rest);
        Some((offset, result))
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// Bytes with the pattern of each form. Few of their other bits are set, since most flags close a fast path.
    fn samples(target: Target) -> impl Iterator<Item = [u8; Window::SIZE]> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let forms = Mnemonic::all().flat_map(move |it| it.forms(target));
        forms.flat_map(|form| [form; 8]).map(move |form| {
            let operands = random.random::<u128>() & random.random::<u128>();
            padded(&(form.bits() | operands & !form.format().fixed).to_le_bytes())
        })
    }

    #[test]
    fn the_fast_path_finds_what_the_slow_path_does() {
        for &target in Target::PRINCIPAL {
            let mut passed = 0;
            for bytes in samples(target) {
                let window = Window(&bytes);
                let Some((form, length)) = FastPath::of(target).find(window) else {
                    continue;
                };
                let words = &window.words(Words::LONGEST);
                for isa in [Isa::new(target), Isa::wave64(target)] {
                    let found = Search { isa, words }.identify();
                    assert_eq!(
                        found,
                        Ok(Decoded::single(form, length)),
                        "{isa:?} {words:x?}"
                    );
                }
                passed += 1;
            }
            assert!(passed > 5_000, "{target}: {passed}");
        }
    }

    #[test]
    fn operands_from_tables_are_those_of_the_general_path() {
        for &target in Target::PRINCIPAL {
            for isa in [Isa::new(target), Isa::wave64(target)] {
                for instruction in samples(target).filter_map(|it| decode(isa, &it).ok()) {
                    let fields = instruction.format().operands.iter();
                    let general = fields.filter_map(|field| instruction.work_out(field));
                    let mut folded = Vec::new();
                    instruction.operands().for_each(|it| folded.push(it));
                    assert!(general.clone().eq(folded), "{isa:?} {instruction:?}");
                    assert!(
                        general.eq(instruction.operands()),
                        "{isa:?} {instruction:?}"
                    );
                }
            }
        }
    }
}
