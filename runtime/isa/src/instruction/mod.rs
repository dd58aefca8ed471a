//! A decoded instruction.

mod operands;

use core::fmt;

use crate::bits::Words;
use crate::constant::InlineConstant;
use crate::fields::{ModifierField, OperandField};
use crate::form::Form;
use crate::format::{Format, Suffix};
use crate::mnemonic::Mnemonic;
use crate::operand::{Access, Operand, Value};
use crate::register::{Register, RegisterFile, Shape};
use crate::selector::{Class, Meaning, SelectorKind};
use crate::sizing::Sizer;
use crate::tables::Opcode;
use crate::target::Isa;
use crate::vocabulary::{Encoding, Flow, Modifier, Origin, Role, Trait, Type};
use operands::{OperandReader, Operands};

/// A valid instruction, with every bit that it was decoded from.
///
/// ```
/// use wavetrap::isa::{Opcode, Target, decode};
///
/// let add = decode(Target::Gfx900, &[0x01, 0x02, 0x00, 0x82])?;
/// assert_eq!(add.opcode(), Opcode::SAddcU32);
/// let reads: Vec<_> = add.reads().map(|register| register.to_string()).collect();
/// assert_eq!(reads, ["s1", "s2", "src_scc"]);
/// assert!(add.bytes().eq([0x01, 0x02, 0x00, 0x82]));
/// # Ok::<(), wavetrap::isa::Invalid>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub(crate) words: Words,
    pub(crate) form: Form,
    /// The form of a pair's second half, or else `form` again.
    pub(crate) partner: Form,
    pub(crate) isa: Isa,
    pub(crate) length: u8,
}

impl Instruction {
    /// The processor and wave size that it is for.
    #[inline]
    pub const fn isa(&self) -> Isa {
        self.isa
    }

    /// Its size in bytes.
    #[inline]
    pub const fn size(&self) -> usize {
        4 * self.length as usize
    }

    /// Its encoding, ignored bits included.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words.0[..usize::from(self.length)]
    }

    /// Its encoding as it lies in memory.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.words().iter().flat_map(|word| word.to_le_bytes())
    }

    /// Which instruction it is.
    #[inline]
    pub fn opcode(&self) -> Opcode {
        self.form.opcode()
    }

    /// How its target spells it.
    #[inline]
    pub fn mnemonic(&self) -> Mnemonic {
        self.form.mnemonic()
    }

    /// How its bits are laid out.
    #[inline]
    pub fn encoding(&self) -> Encoding {
        self.format().encoding
    }

    /// The suffix that asks an assembler for this form.
    pub fn suffix(&self) -> Suffix {
        self.format().suffix
    }

    /// Where a wave goes next.
    #[inline]
    pub fn flow(&self) -> Flow {
        self.format().flow
    }

    /// Where it branches to, if it lies at `address` and holds the distance itself.
    pub fn branch_target(&self, address: u64) -> Option<u64> {
        if !matches!(self.flow(), Flow::Branch | Flow::Conditional | Flow::Call) {
            return None;
        }
        let distance = self.operands().find(|it| it.ty == Type::Branch)?;
        let next = address.wrapping_add(self.size() as u64);
        Some(next.wrapping_add(distance.constant()?.wrapping_mul(4)))
    }

    /// The second half of a VOPD pair. The pair's own opcode and operands are the first half's.
    #[inline]
    pub fn second(&self) -> Option<Self> {
        let form = self.partner;
        (form != self.form).then_some(Self { form, ..*self })
    }

    /// Whether it is what [`Self::second`] gave.
    pub(crate) fn is_second_half(&self) -> bool {
        self.form == self.partner && self.format().has(Trait::Second)
    }

    /// The operands, in the order of assembly. Each part of a listed image address is one.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Operand> + Clone {
        Operands::new(self)
    }

    /// The operand with this role.
    pub fn operand(&self, role: Role) -> Option<Operand> {
        let field = self
            .format()
            .operands
            .iter()
            .find(|field| field.role == role)?;
        self.operand_in(field)
    }

    /// A modifier's value, if this form has the modifier. A flag is 0 or 1.
    #[inline]
    pub fn modifier(&self, modifier: Modifier) -> Option<i32> {
        Some(self.value_of(self.format().modifier(modifier)?))
    }

    /// Every modifier that this form has, with its value.
    pub fn modifiers(&self) -> impl Iterator<Item = (Modifier, i32)> {
        let modifiers = self.format().modifiers.iter();
        modifiers.map(|field| (field.modifier, self.value_of(field)))
    }

    /// The registers that its operands and its row say it reads, in both halves of a pair.
    #[doc(hidden)]
    pub fn direct_reads(&self) -> impl Iterator<Item = Register> + use<> {
        self.accesses(Access::Write, |format| format.reads)
    }

    /// The registers that its operands and its row say it writes, in both halves of a pair.
    #[doc(hidden)]
    pub fn direct_writes(&self) -> impl Iterator<Item = Register> + use<> {
        self.accesses(Access::Read, |format| format.writes)
    }

    fn accesses(
        self,
        excluded: Access,
        unnamed: fn(&Format) -> Class,
    ) -> impl Iterator<Item = Register> {
        let halves = [Some(self), self.second()].into_iter().flatten();
        let named = halves.flat_map(move |half| {
            let operands = half.format().operands.iter();
            let operands = operands.filter(move |field| field.access != excluded);
            operands.filter_map(move |field| half.operand_in(field)?.register())
        });
        let files = Class(unnamed(self.format()).0 | unnamed(self.partner.format()).0).files();
        named.chain(files.map(move |file| {
            let words = match (file, file.shape()) {
                (RegisterFile::Exec | RegisterFile::Vcc, _) => self.isa.wave_size().mask_words(),
                (_, Shape::Pair) => 2,
                _ => 1,
            };
            Register::new(file, 0, words)
        }))
    }

    /// The bits that are set although hardware ignores them, and that assemblers leave clear.
    /// Bit `n` of the result is bit `n % 32` of word `n / 32`.
    #[inline]
    pub fn ignored_bits(&self) -> u128 {
        let ignored = self.format().ignored & self.partner.format().ignored;
        self.words.head() & ignored & !self.form.bits()
    }

    #[doc(hidden)]
    #[inline]
    pub fn format(&self) -> &'static Format {
        self.form.format()
    }

    /// Whether a listing shows none of its modifiers.
    #[doc(hidden)]
    #[inline]
    pub fn hides_modifiers(&self, format: &Format) -> bool {
        !format.always_shown && self.words.head() & format.modifier_bits == format.defaults
    }

    #[doc(hidden)]
    #[inline]
    pub fn value_of(&self, field: &ModifierField) -> i32 {
        field.get(&self.words)
    }

    /// The operand in one of its format's operands, unless that is a part that the address lacks.
    #[doc(hidden)]
    #[inline(always)]
    pub fn operand_in(&self, field: &OperandField) -> Option<Operand> {
        OperandReader::new(self).read(field)
    }

    /// The value in one of its format's operands, if that is quick to find and has no source modifier.
    #[doc(hidden)]
    #[inline(always)]
    pub fn unmodified_value_in(&self, field: &OperandField) -> Option<&'static Value> {
        OperandReader::new(self).look_up(field)
    }

    /// The general path of [`Self::operand_in`].
    #[cold]
    #[inline(never)]
    pub(crate) fn work_out(&self, field: &OperandField) -> Option<Operand> {
        let words = &self.words;
        let (value, high) = if field.plain {
            let size = field.size(self.isa.wave_size());
            let value = self.selected(field.plain_selector(words), size);
            (value, field.high.is_set(words))
        } else {
            self.dependent_value(field)?
        };
        Some(Operand {
            role: field.role,
            ty: field.ty,
            access: field.access,
            value,
            neg: field.neg.is_set(words),
            abs: field.abs.is_set(words),
            sext: field.sext.is_set(words),
            high,
        })
    }

    #[inline]
    fn selected(&self, selector: u16, size: u8) -> Value {
        let meaning = Meaning::of(self.isa.target(), selector);
        match meaning.kind.file() {
            Some(file) => Value::Register(Register::new(file, meaning.first(size), size)),
            None if meaning.kind == SelectorKind::INLINE => {
                Value::Inline(InlineConstant(selector as u8))
            }
            None => self.literal(meaning.kind == SelectorKind::LITERAL64),
        }
    }

    #[inline]
    fn literal(&self, is_wide: bool) -> Value {
        let word = |index: u8| self.words.0[usize::from((self.format().words + index) % 8)];
        match is_wide {
            true => Value::Literal64(u64::from(word(1)) << 32 | u64::from(word(0))),
            false => Value::Literal(word(0)),
        }
    }

    pub(crate) fn sizer(&self) -> Sizer<'_> {
        Sizer {
            isa: self.isa,
            format: self.format(),
            words: &self.words,
        }
    }

    #[inline(always)]
    fn dependent_value(&self, field: &OperandField) -> Option<(Value, bool)> {
        let value = match field.origin {
            Origin::Immediate => {
                let raw = field.bits.get(&self.words);
                Value::Immediate(field.ty.extend(raw, field.bits.width()))
            }
            Origin::Literal => self.literal(self.format().has(Trait::WideLiteral)),
            Origin::Vcc => {
                let size = self.isa.wave_size().mask_words();
                Value::Register(Register::new(RegisterFile::Vcc, 0, size))
            }
            Origin::Off => Value::Off,
            Origin::Selector | Origin::VectorIndex => match self.dependent_register(field) {
                (_, 0, _) if field.parts > 0 => return None,
                (_, 0, _) => Value::Off,
                (selector, size, high) => return Some((self.selected(selector, size), high)),
            },
        };
        Some((value, false))
    }

    /// The selector, size and half of a register that other fields decide. An absent one has no size.
    fn dependent_register(&self, field: &OperandField) -> (u16, u8, bool) {
        let is_enabled = !field.enable.exists() || field.enable.is_set(&self.words);
        let size = self.sizer().size(field).filter(|_| is_enabled);
        let (selector, high) = field.selector(&self.words);
        (selector, size.unwrap_or(0), high)
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:08x?}", self.mnemonic(), self.words())
    }
}
