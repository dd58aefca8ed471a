//! What modifiers do to a source, and how a result is merged into its register.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Element, Encoding, Modifier, Operand, Role, Type, Value};

use super::op::Op;
use crate::fpu::{F16, Float};
use crate::simd::{Block, block_of};
use crate::storage::Storage;

/// Some bits of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BitField {
    shift: u8,
    width: u8,
}

impl BitField {
    const WHOLE: Self = Self {
        shift: 0,
        width: 32,
    };

    pub(super) const fn half(upper: bool) -> Self {
        Self {
            shift: 16 * upper as u8,
            width: 16,
        }
    }

    const fn low(width: u8) -> Self {
        Self { shift: 0, width }
    }

    const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width) << self.shift
    }

    /// What a value of `src0_sel` or `dst_sel` selects.
    fn selected(select: i32) -> Self {
        match select as u8 {
            byte @ 0..4 => Self {
                shift: 8 * byte,
                width: 8,
            },
            half @ (4 | 5) => Self::half(half == 5),
            _ => Self::WHOLE,
        }
    }

    #[inline]
    fn get(self, word: u32, signed: bool) -> u32 {
        let (top, unused) = (word << (32 - self.width - self.shift), 32 - self.width);
        if signed {
            (top as i32 >> unused) as u32
        } else {
            top >> unused
        }
    }
}

/// A change to a word with no branch in it, for loops over lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    left: u32,
    /// A shift that keeps the sign.
    right: u32,
    kept: u32,
    flipped: u32,
}

impl Word {
    pub(crate) const SAME: Self = Self {
        left: 0,
        right: 0,
        kept: u32::MAX,
        flipped: 0,
    };

    #[inline(always)]
    pub(crate) fn apply(self, word: u32) -> u32 {
        let shifted = word
            .wrapping_shl(self.left)
            .cast_signed()
            .wrapping_shr(self.right);
        shifted.cast_unsigned() & self.kept ^ self.flipped
    }
}

/// The bits of a register that a source has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Select {
    #[default]
    Whole,
    /// One part, extended with its sign or without.
    BitField(BitField, bool),
    /// Whether each half of a packed pair is the register's upper one.
    Halves([bool; 2]),
    /// A half that is a bf16, as an `f32`.
    WidenedBf16(BitField),
    /// A half, as an `f32`.
    Widened(BitField),
}

/// One argument of a behaviour.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source {
    pub(crate) place: Storage,
    pub(super) role: Option<Role>,
    pub(super) select: Select,
    /// Whether it has 64 bits.
    pub(crate) wide: bool,
    /// Whether it is a bit for each lane.
    pub(crate) is_mask: bool,
    /// Whether a half that it widens is flushed, whatever the mode says.
    pub(super) flushes: bool,
    /// The sign bits that an absolute value clears.
    pub(super) cleared: u64,
    /// The sign bits that negation flips.
    pub(super) flipped: u64,
}

impl Source {
    pub(super) fn plain(place: Storage) -> Self {
        Self {
            place,
            ..Self::default()
        }
    }

    /// `operand` as `op` reads it: for a packed instruction, in the pass for the `upper` half or the other.
    pub(super) fn new(op: &Op, operand: &Operand, upper: bool) -> Self {
        let ty = operand.ty;
        let bit = |modifier| op.modifier(modifier) >> position(operand.role) & 1 == 1;
        let wide = ty.element().bits() == 64 && ty != Type::Mask;
        let mut source = Self {
            place: op.place_of(operand),
            role: Some(operand.role),
            wide,
            is_mask: ty == Type::Mask,
            flushes: op.has(Trait::Flushes),
            ..Self::default()
        };
        let mut signs = match (ty.is_half(), ty.element()) {
            (true, _) => 1 << 15,
            (_, Element::F16 | Element::Bf16) => 1 << 15 | 1 << 31,
            (_, element) => 1 << (element.bits() - 1),
        };
        let is_vop3p = op.instruction.encoding() == Encoding::Vop3p;
        let has_op_sel_hi = op.instruction.modifier(Modifier::OpSelHi).is_some();
        let uppers = [
            bit(Modifier::OpSel),
            bit(Modifier::OpSelHi) || !has_op_sel_hi,
        ];
        let negated = [bit(Modifier::NegLo), bit(Modifier::NegHi)];
        let (mut abs, mut neg) = (operand.abs, operand.neg);
        let is_packed = matches!(ty, Type::F16x2 | Type::Bf16x2 | Type::B16x2);
        let repeats =
            ty == Type::F16Splat || (is_packed || ty.is_half()) && op.has(Trait::RepeatsInline);
        if let (true, Value::Inline(constant)) = (repeats, operand.value) {
            let half = constant.bits(ty.element()) & 0xffff;
            source.place = Storage::Constant(half << 16 | half);
        }
        let has_op_sel = is_vop3p || op.instruction.encoding() == Encoding::Vop3;
        let is_f32 = has_op_sel && ty.element() == Element::Bf16 && op.facts().bf16_inline_is_f32;
        if let (true, Value::Inline(constant)) = (is_f32, operand.value) {
            source.place = Storage::Constant(constant.bits(Element::F32));
        }
        if op.has(Trait::Pairwise) {
            source.take_element(ty, uppers[usize::from(upper)]);
            signs = if is_pair_of_words(ty) {
                1 << 31
            } else {
                1 << 15
            };
            neg |= negated[usize::from(upper)];
        } else if op.has(Trait::Mixed) {
            source.take_mixed(operand, uppers);
            signs = 1 << 31;
        } else if is_vop3p && is_packed {
            source.select = Select::Halves(uppers);
            source.flipped = u64::from(negated[0]) << 15 | u64::from(negated[1]) << 31;
        } else if is_vop3p {
            neg |= negated[0] && ty == Type::F32;
            abs |= negated[1] && ty == Type::F32 && op.has(Trait::NegHiIsAbs);
        } else {
            source.select = Self::selection(op, operand);
        }
        source.cleared = if abs { signs } else { 0 };
        source.flipped ^= if neg { signs } else { 0 };
        source
    }

    fn take_element(&mut self, ty: Type, upper: bool) {
        match self.place {
            _ if !is_pair_of_words(ty) => {
                self.select = Select::BitField(BitField::half(upper), false)
            }
            Storage::Rows(row) => self.place = Storage::Rows(row + u16::from(upper)),
            Storage::Pair(scalar) => self.place = Storage::Word(scalar.plus(upper.into())),
            Storage::Constant(value) if upper => self.place = Storage::Constant(value >> 32),
            _ => {}
        }
    }

    fn take_mixed(&mut self, operand: &Operand, [upper, is_half]: [bool; 2]) {
        match operand.value {
            _ if is_half && operand.ty == Type::Bf16x2 => {
                self.select = Select::WidenedBf16(BitField::half(upper))
            }
            _ if is_half => self.select = Select::Widened(BitField::half(upper)),
            Value::Inline(it) => self.place = Storage::Constant(it.bits(Element::F32)),
            _ => {}
        }
    }

    fn selection(op: &Op, operand: &Operand) -> Select {
        let sdwa = match operand.role {
            Role::Src0 => op.instruction.modifier(Modifier::Src0Sel),
            Role::Src1 => op.instruction.modifier(Modifier::Src1Sel),
            _ => None,
        };
        let byte = op
            .instruction
            .modifier(Modifier::ByteSel)
            .filter(|_| operand.role == Role::Src0);
        match sdwa.or(byte).map(BitField::selected) {
            Some(part) if part != BitField::WHOLE => Select::BitField(part, operand.sext),
            _ if is_upper(op, operand) => Select::BitField(BitField::half(true), false),
            _ => Select::Whole,
        }
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.select == Select::Whole && self.cleared == 0 && self.flipped == 0
    }

    /// Its first row, if the behaviour gets those as they are.
    pub(crate) fn whole_row(&self) -> Option<usize> {
        self.place.row().filter(|_| self.is_plain())
    }

    /// What it does to its low or its high word, where that is only to shift and mask.
    pub(crate) fn word(&self, is_high: bool) -> Option<Word> {
        let (part, signed) = match self.select {
            Select::BitField(part, signed) if !is_high => (part, signed),
            Select::Halves(_) | Select::Widened(_) | Select::WidenedBf16(_) if !is_high => {
                return None;
            }
            _ => (BitField::WHOLE, false),
        };
        let half = |bits: u64| (bits >> (32 * u32::from(is_high))) as u32;
        let extension = if signed {
            0
        } else {
            !BitField::low(part.width).mask()
        };
        Some(Word {
            left: (32 - part.width - part.shift).into(),
            right: (32 - part.width).into(),
            kept: !(half(self.cleared) | extension),
            flipped: half(self.flipped),
        })
    }

    /// The word with a zero in place of a denormal half that the source widens.
    pub(super) fn flush_half(&self, word: u32) -> u32 {
        let Select::Widened(part) = self.select else {
            return word;
        };
        let half = F16::from_raw(part.get(word, false).into());
        (half.flushed().raw() as u32) << part.shift
    }

    /// Whether it widens a half that it flushes first, whatever the mode says.
    pub(crate) fn flushes_half(&self) -> bool {
        self.flushes && matches!(self.select, Select::Widened(_))
    }

    /// [`Self::apply`] for a block of words. Each arm is a loop with no branch in it.
    #[inline(always)]
    pub(crate) fn apply_to(&self, words: &Block) -> Block {
        macro_rules! with {
            ($select:expr) => {{
                let source = Self {
                    select: $select,
                    ..*self
                };
                block_of(
                    #[inline(always)]
                    |lane| source.apply(words[lane].into()) as u32,
                )
            }};
        }
        match self.select {
            Select::Widened(part) => with!(Select::Widened(part)),
            Select::WidenedBf16(part) => with!(Select::WidenedBf16(part)),
            Select::Halves(uppers) => with!(Select::Halves(uppers)),
            other => with!(other),
        }
    }

    /// What the behaviour gets for the bits in the register.
    #[inline(always)]
    pub(crate) fn apply(&self, bits: u64) -> u64 {
        let word = bits as u32;
        let selected = match self.select {
            Select::Whole => bits,
            Select::BitField(part, signed) => part.get(word, signed).into(),
            Select::Halves(uppers) => {
                let half = |index: usize| BitField::half(uppers[index]).get(word, false);
                (half(1) << 16 | half(0)).into()
            }
            Select::WidenedBf16(part) => (part.get(word, false) << 16).into(),
            Select::Widened(part) => {
                f32::nearest(F16::from_raw(part.get(word, false).into()).widen()).raw()
            }
        };
        selected & !self.cleared ^ self.flipped
    }
}

fn is_pair_of_words(ty: Type) -> bool {
    matches!(ty, Type::F32x2 | Type::B32x2)
}

/// An operand's bit in `op_sel`, `op_sel_hi`, `neg_lo` and `neg_hi`.
fn position(role: Role) -> u32 {
    match role {
        Role::Src0 => 0,
        Role::Src1 => 1,
        Role::Src2 => 2,
        _ => 3,
    }
}

fn is_upper(op: &Op, operand: &Operand) -> bool {
    let chosen = op.modifier(Modifier::OpSel) >> position(operand.role) & 1 == 1;
    let is_vop3p = op.instruction.encoding() == Encoding::Vop3p;
    operand.ty.is_half() && (operand.high || (chosen && !is_vop3p))
}

/// What the rest of a register gets when a result fills only a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rest {
    Zeros,
    Sign,
    Kept,
}

/// Where a result goes in its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Merge {
    result: Word,
    /// The bits of the register that stay.
    kept: u32,
}

impl Merge {
    pub(crate) const WHOLE: Self = Self::at(BitField::WHOLE, Rest::Zeros);

    const fn at(part: BitField, rest: Rest) -> Self {
        let result = Word {
            left: 32 - part.width as u32,
            right: (32 - part.width - part.shift) as u32,
            kept: if matches!(rest, Rest::Sign) {
                u32::MAX
            } else {
                part.mask()
            },
            flipped: 0,
        };
        let kept = if matches!(rest, Rest::Kept) {
            !part.mask()
        } else {
            0
        };
        Self { result, kept }
    }

    pub(super) fn new(op: &Op, dst: &Operand, keeps_other_half: bool) -> Self {
        let selected = op
            .instruction
            .modifier(Modifier::DstSel)
            .map(BitField::selected);
        if let Some(part) = selected.filter(|&part| part != BitField::WHOLE) {
            let rest = [Rest::Zeros, Rest::Sign, Rest::Kept];
            let rest = rest[op.modifier(Modifier::DstUnused) as usize % rest.len()];
            return Self::at(part, rest);
        }
        if !dst.ty.is_half() {
            return Self::WHOLE;
        }
        let has_op_sel = op.instruction.modifier(Modifier::OpSel).is_some();
        let keeps = selected.is_none() && (keeps_other_half || has_op_sel);
        let part = BitField::half(is_upper(op, dst) || op.has(Trait::UpperDst));
        Self::at(part, if keeps { Rest::Kept } else { Rest::Zeros })
    }

    #[inline(always)]
    pub(crate) fn apply(self, old: u32, result: u32) -> u32 {
        old & self.kept | self.result.apply(result)
    }
}
