//! From bytes to instructions.

use core::fmt;

use crate::bits::Words;
use crate::layout::{Form, Layout, Origin, Slot};
use crate::registers::LanePattern;
use crate::selector::{Kind, Meaning};
use crate::sizing::Sizer;
use crate::tables::{CANDIDATES, CELLS, GROUPS, PREFIX_SHIFT, Trait};
use crate::{
    Encoding, Instruction, Isa, Mnemonic, Modifier, Role, Selector, Target, Type, WaveSize,
};

/// A packed [`Group`] for each prefix of a first word, then one for the second halves of pairs.
pub(crate) type Groups = [u64; SECOND_HALVES + 1];
const SECOND_HALVES: usize = 1 << (32 - PREFIX_SHIFT);

/// The forms that start with the same bits.
#[derive(Clone, Copy)]
struct Group(u64);

impl Group {
    #[inline]
    fn of(target: Target, prefix: usize) -> Self {
        Self(GROUPS[target as usize][prefix])
    }

    /// The size of its shortest form.
    fn words(self) -> u8 {
        (self.0 >> 56) as u8
    }

    /// The forms with the opcode that `first` has.
    #[inline]
    fn candidates(self, first: u32) -> impl Iterator<Item = Form> {
        let (first_cell, mask, shift) = (self.0 as u32, (self.0 >> 32) as u16, self.0 >> 48);
        let opcode = first.wrapping_shr(shift as u32) & u32::from(mask);
        let cell = CELLS[(first_cell + opcode) as usize] as usize;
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
    size: u8,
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
/// # use wavetrap_isa::{Flow, Target, decode};
/// let branch = decode(Target::Gfx1030, &0xbf82_0003u32.to_le_bytes())?;
/// assert_eq!(branch.flow(), Flow::Branch);
/// assert_eq!(branch.branch_target(0x100), Some(0x110));
/// # Ok::<(), wavetrap_isa::Invalid>(())
/// ```
#[inline]
pub fn decode(isa: impl Into<Isa>, bytes: &[u8]) -> Result<Instruction, Invalid> {
    decode_first(isa.into(), bytes)
}

#[inline(always)]
fn decode_first(isa: Isa, bytes: &[u8]) -> Result<Instruction, Invalid> {
    let words = match bytes.first_chunk() {
        Some(window) => Words::read(window),
        None => Words::read(&padded(bytes)),
    };
    let attempt = Attempt { isa, words: &words };
    let found = match attempt.screened() {
        Some(found) if found.size() <= bytes.len() => found,
        _ => attempt.thorough(bytes.len())?,
    };
    Ok(Instruction {
        words: words.truncated(found.length),
        form: found.form,
        partner: found.partner,
        isa,
        length: found.length,
    })
}

/// Decodes as hardware does, which ignores unused fields where LLVM insists on their values.
pub fn decode_leniently(isa: Isa, bytes: &[u8]) -> Result<Instruction, Invalid> {
    decode(isa, bytes).or_else(|invalid| {
        let (mut window, size) = (padded(bytes), bytes.len().min(Words::WINDOW));
        let first = Words::read(&window).0[0];
        for prefix in [(first >> PREFIX_SHIFT) as usize, SECOND_HALVES] {
            let words = Words::read(&window);
            let wrong = |form: &Form| (words.head() ^ form.bits()) & form.layout().fixed;
            let forms = Group::of(isa.target(), prefix).candidates(first);
            let near = forms.filter(|form| wrong(form) & !form.layout().strict == 0);
            let Some(form) = near.min_by_key(|form| wrong(form).count_ones()) else {
                break;
            };
            window[..16].copy_from_slice(&(words.head() ^ wrong(&form)).to_le_bytes());
            if form.layout().encoding != Encoding::Vopd {
                break;
            }
        }
        decode(isa, &window[..size]).map_err(|_| invalid)
    })
}

/// The start of `bytes`, then zeros.
#[cold]
fn padded(bytes: &[u8]) -> [u8; Words::WINDOW] {
    let (mut window, size) = ([0; Words::WINDOW], bytes.len().min(Words::WINDOW));
    window[..size].copy_from_slice(&bytes[..size]);
    window
}

#[inline]
fn size_of_result(result: &Result<Instruction, Invalid>) -> usize {
    match result {
        Ok(instruction) => instruction.size(),
        Err(invalid) => invalid.size(),
    }
}

/// What the words of an instruction that was just encoded decode to.
pub(crate) fn decode_again(instruction: &Instruction) -> Option<Instruction> {
    let (isa, words) = (instruction.isa, &instruction.words);
    let attempt = Attempt { isa, words };
    let found = attempt.screened().or_else(|| attempt.identify().ok())?;
    Some(Instruction {
        form: found.form,
        partner: found.partner,
        length: found.length,
        ..*instruction
    })
}

/// What makes some words an [`Instruction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Found {
    form: Form,
    partner: Form,
    length: u8,
}

impl Found {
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

/// Words that may be an instruction.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    isa: Isa,
    words: &'a Words,
}

/// What the operands of a form turn out to be.
#[derive(Clone, Copy)]
struct Verdict {
    valid: bool,
    literal: bool,
}

impl Attempt<'_> {
    #[inline(always)]
    fn group(self) -> Group {
        Group::of(
            self.isa.target(),
            (self.words.0[0] >> PREFIX_SHIFT) as usize,
        )
    }

    /// The first form with their pattern, if they pass its [screen](crate::screen).
    #[inline(always)]
    fn screened(self) -> Option<Found> {
        let mut forms = self.group().candidates(self.words.0[0]);
        let form = forms.find(|&form| self.has_pattern_of(form))?;
        let layout = form.layout();
        let passes = layout.screen.passes(self.isa.target(), self.words);
        passes.then_some(Found::single(form, layout.words))
    }

    /// What they are, given that only `available` bytes of them exist.
    #[cold]
    fn thorough(self, available: usize) -> Result<Found, Invalid> {
        let result = self.identify();
        if result.map_or_else(|invalid| invalid.size(), Found::size) > available {
            return Err(Invalid {
                size: available as u8,
                reason: InvalidReason::Truncated,
            });
        }
        result
    }

    fn identify(self) -> Result<Found, Invalid> {
        let find_in = |group| self.find(group).ok_or_else(|| self.explain(group));
        let (form, length) = find_in(self.group())?;
        if form.layout().encoding != Encoding::Vopd {
            return Ok(Found::single(form, length));
        }
        let (partner, its_length) = find_in(Group::of(self.isa.target(), SECOND_HALVES))?;
        let length = length.max(its_length);
        match self.isa.wave_size() {
            WaveSize::Wave32 => Ok(Found {
                form,
                partner,
                length,
            }),
            WaveSize::Wave64 => Err(Invalid {
                size: 4 * length,
                reason: InvalidReason::NeedsWave32(form.mnemonic()),
            }),
        }
    }

    /// The first form that fits, and the size that it gives the instruction.
    #[inline(always)]
    fn find(self, group: Group) -> Option<(Form, u8)> {
        for form in group.candidates(self.words.0[0]) {
            let layout = form.layout();
            if !self.has_pattern_of(form) {
                continue;
            }
            let (mut valid, mut literal) = (true, false);
            let mut judged = layout.judged;
            while let Some(slot) = layout.slots.get(judged.trailing_zeros() as usize) {
                judged &= judged - 1;
                let verdict = self.judge(layout, slot);
                valid &= verdict.valid;
                literal |= verdict.literal;
            }
            if valid && (!layout.has_choices || self.reserved_modifier(form).is_none()) {
                return Some((form, layout.words + u8::from(literal)));
            }
        }
        None
    }

    #[inline(always)]
    fn has_pattern_of(self, form: Form) -> bool {
        (self.words.head() ^ form.bits()) & form.layout().fixed == 0
    }

    #[inline(always)]
    fn judge(self, layout: &'static Layout, slot: &Slot) -> Verdict {
        if slot.plain {
            let size = slot.size(self.isa.wave_size());
            self.judge_selector(slot, slot.plain_selector(self.words), size)
        } else {
            self.judge_unusual(layout, slot)
        }
    }

    #[inline(always)]
    fn judge_selector(self, slot: &Slot, selector: u16, size: u8) -> Verdict {
        let meaning = Meaning::of(self.isa.target(), selector);
        Verdict {
            valid: slot.decodes.contains(meaning.kind) & meaning.has_room_for(size),
            literal: meaning.kind == Kind::LITERAL,
        }
    }

    fn judge_unusual(self, layout: &'static Layout, slot: &Slot) -> Verdict {
        let Self { isa, words } = self;
        let valid = match slot.origin {
            Origin::Immediate => !slot.ty.is_reserved(isa.target(), slot.field.get(words)),
            Origin::Literal | Origin::Vcc | Origin::Off => true,
            Origin::Selector | Origin::VectorIndex => {
                match (Sizer { isa, layout, words }).size(slot) {
                    None => false,
                    Some(0) => true,
                    Some(size) => return self.judge_selector(slot, slot.selector(words).0, size),
                }
            }
        };
        let literal = slot.origin == Origin::Literal;
        Verdict { valid, literal }
    }

    fn reserved_modifier(self, form: Form) -> Option<InvalidReason> {
        let target = self.isa.target();
        form.layout().settings.iter().find_map(|setting| {
            let value = setting.raw(self.words);
            let reserved = match setting.ty {
                Type::DppCtrl => LanePattern::from_value(target, value as u16).is_none(),
                ty => ty.is_reserved(target, value),
            };
            let reason = || InvalidReason::ModifierValue(form.mnemonic(), setting.modifier, value);
            reserved.then(reason)
        })
    }

    /// Blames the form that fits best, and takes its size.
    #[cold]
    fn explain(self, group: Group) -> Invalid {
        let candidates = group.candidates(self.words.0[0]);
        let misfit = |form: &Form| {
            let wrong = (self.words.head() ^ form.bits()) & form.layout().fixed;
            let wrong_in_first_word = (wrong as u32).count_ones();
            let announced = self.announces_more(*form);
            (wrong_in_first_word, announced, wrong.count_ones())
        };
        let Some(form) = candidates.min_by_key(misfit) else {
            return Invalid {
                size: 4 * group.words(),
                reason: InvalidReason::UnknownOpcode,
            };
        };
        let layout = form.layout();
        let mut slots = layout.slots.iter();
        let literal = slots.any(|slot| slot.takes_literal() && self.judge(layout, slot).literal);
        let reason = match self.has_pattern_of(form) {
            true => self.invalid_operand(form).or(self.reserved_modifier(form)),
            false => None,
        };
        Invalid {
            size: 4 * (layout.words + u8::from(literal)),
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
        escape && form.layout().has(Trait::ConstantBus)
    }

    fn invalid_operand(self, form: Form) -> Option<InvalidReason> {
        let (name, layout) = (form.mnemonic(), form.layout());
        let mut slots = layout.slots.iter();
        let slot = slots.find(|slot| !self.judge(layout, slot).valid)?;
        Some(
            match Selector::new(self.isa.target(), slot.selector(self.words).0) {
                _ if slot.origin == Origin::Immediate => {
                    InvalidReason::OperandValue(name, slot.role)
                }
                selector => InvalidReason::Operand(name, slot.role, selector),
            },
        )
    }
}

/// The instructions of a byte slice, each with its offset. It keeps step after invalid ones.
///
/// ```
/// # use wavetrap_isa::{Decoder, Target};
/// let code = [0xbf80_0000u32, 0xffff_ffff, 0xbf81_0000].map(u32::to_le_bytes);
/// let names: Vec<_> = Decoder::new(Target::Gfx900, code.as_flattened())
///     .map(|(offset, result)| (offset, result.ok().map(|it| it.mnemonic().name())))
///     .collect();
/// assert_eq!(names, [(0, Some("s_nop")), (4, None), (8, Some("s_endpgm"))]);
/// ```
#[derive(Clone, Debug)]
pub struct Decoder<'a> {
    isa: Isa,
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Decoder<'a> {
    /// Starts at the first of `bytes`.
    pub fn new(isa: impl Into<Isa>, bytes: &'a [u8]) -> Self {
        Self {
            isa: isa.into(),
            bytes,
            offset: 0,
        }
    }
}

impl Iterator for Decoder<'_> {
    type Item = (usize, Result<Instruction, Invalid>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let offset = self.offset;
        let rest = self.bytes.get(offset..).filter(|rest| !rest.is_empty())?;
        let result = decode_first(self.isa, rest);
        self.offset += size_of_result(&result);
        Some((offset, result))
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn what_passes_a_screen_is_what_judging_finds() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        for &target in Target::PRINCIPAL {
            let mut passed = 0;
            let forms = Mnemonic::all().flat_map(|it| it.forms(target));
            for form in forms.flat_map(|form| [form; 8]) {
                let operands = random.random::<u128>() & !form.layout().fixed;
                let words = &Words::from_head(form.bits() | operands);
                for isa in [Isa::new(target), Isa::wave64(target)] {
                    let attempt = Attempt { isa, words };
                    if let Some(found) = attempt.screened() {
                        assert_eq!(attempt.identify(), Ok(found), "{isa:?} {words:x?}");
                        passed += 1;
                    }
                }
            }
            assert!(passed > 10_000, "{target}: {passed}");
        }
    }
}
