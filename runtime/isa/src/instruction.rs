//! A decoded instruction.

use core::fmt;

use crate::bits::Words;
use crate::layout::{Form, Layout, Origin, Setting, Slot};
use crate::register::Shape;
use crate::selector::{Class, Kind, Meaning};
use crate::sizing::Sizer;
use crate::{
    Access, Encoding, InlineConstant, Isa, Mnemonic, Modifier, Opcode, Operand, Register,
    RegisterFile, Role, Suffix, Type, Value,
};

/// Where a wave goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flow {
    /// To the next instruction.
    Next,
    /// To the [branch target](Instruction::branch_target).
    Branch,
    /// To either of those.
    Conditional,
    /// To the branch target, keeping the next instruction's address.
    Call,
    /// To an address in registers.
    Indirect,
    /// To an address in registers, keeping the next instruction's address.
    IndirectCall,
    /// Out of the trap handler.
    Return,
    /// Into the trap handler.
    Trap,
    /// Nowhere.
    End,
}

/// A valid instruction, with every bit that it was decoded from.
///
/// ```
/// # use wavetrap_isa::{Opcode, Target, decode};
/// let add = decode(Target::Gfx900, &[0x01, 0x02, 0x00, 0x82])?;
/// assert_eq!(add.opcode(), Opcode::SAddcU32);
/// let reads: Vec<_> = add.reads().map(|register| register.to_string()).collect();
/// assert_eq!(reads, ["s1", "s2", "src_scc"]);
/// assert!(add.bytes().eq([0x01, 0x02, 0x00, 0x82]));
/// # Ok::<(), wavetrap_isa::Invalid>(())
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
        self.layout().encoding
    }

    /// The suffix that asks an assembler for this form.
    pub fn suffix(&self) -> Suffix {
        self.layout().suffix
    }

    /// Where a wave goes next.
    #[inline]
    pub fn flow(&self) -> Flow {
        self.layout().flow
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

    /// The operands, in the order of assembly. Each part of a listed image address is one.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Operand> + Clone {
        let slots = self.layout().slots.iter();
        slots.filter_map(|slot| self.operand_in(slot))
    }

    /// The operand with this role.
    pub fn operand(&self, role: Role) -> Option<Operand> {
        let slot = self.layout().slots.iter().find(|slot| slot.role == role)?;
        self.operand_in(slot)
    }

    /// A modifier's value, if this form has the modifier. A flag is 0 or 1.
    #[inline]
    pub fn modifier(&self, modifier: Modifier) -> Option<i32> {
        Some(self.value_of(self.layout().setting(modifier)?))
    }

    /// Every modifier that this form has, with its value.
    pub fn modifiers(&self) -> impl Iterator<Item = (Modifier, i32)> {
        let settings = self.layout().settings.iter();
        settings.map(|setting| (setting.modifier, self.value_of(setting)))
    }

    /// The registers that it reads, named or not, in both halves of a pair.
    pub fn reads(&self) -> impl Iterator<Item = Register> + use<> {
        self.accesses(Access::Write, |layout| layout.reads)
    }

    /// The registers that it writes, named or not, in both halves of a pair.
    pub fn writes(&self) -> impl Iterator<Item = Register> + use<> {
        self.accesses(Access::Read, |layout| layout.writes)
    }

    fn accesses(
        self,
        excluded: Access,
        unnamed: fn(&Layout) -> Class,
    ) -> impl Iterator<Item = Register> {
        let halves = [Some(self), self.second()].into_iter().flatten();
        let named = halves.flat_map(move |half| {
            let slots = half.layout().slots.iter();
            let slots = slots.filter(move |slot| slot.access != excluded);
            slots.filter_map(move |slot| half.operand_in(slot)?.register())
        });
        let files = Class(unnamed(self.layout()).0 | unnamed(self.partner.layout()).0).files();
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
        let ignored = self.layout().ignored & self.partner.layout().ignored;
        self.words.head() & ignored & !self.form.bits()
    }

    #[doc(hidden)]
    #[inline]
    pub fn layout(&self) -> &'static Layout {
        self.form.layout()
    }

    /// Whether a listing shows none of its modifiers.
    #[doc(hidden)]
    #[inline]
    pub fn hides_modifiers(&self, layout: &Layout) -> bool {
        !layout.always_shown && self.words.head() & layout.setting_bits == layout.defaults
    }

    #[doc(hidden)]
    #[inline]
    pub fn value_of(&self, setting: &Setting) -> i32 {
        setting.get(&self.words)
    }

    /// The operand in one of its layout's slots, unless that is a part that the address lacks.
    #[doc(hidden)]
    #[inline(always)]
    pub fn operand_in(&self, slot: &Slot) -> Option<Operand> {
        let words = &self.words;
        let (value, high) = if slot.plain {
            let size = slot.size(self.isa.wave_size());
            let value = self.selected(slot.plain_selector(words), size);
            (value, slot.high.is_set(words))
        } else {
            self.unusual_value(slot)?
        };
        Some(Operand {
            role: slot.role,
            ty: slot.ty,
            access: slot.access,
            value,
            neg: slot.neg.is_set(words),
            abs: slot.abs.is_set(words),
            sext: slot.sext.is_set(words),
            high,
        })
    }

    #[inline(always)]
    fn selected(&self, selector: u16, size: u8) -> Value {
        let meaning = Meaning::of(self.isa.target(), selector);
        match meaning.kind.file() {
            Some(file) => Value::Register(Register::new(file, meaning.first(size), size)),
            None if meaning.kind == Kind::INLINE => Value::Inline(InlineConstant(selector as u8)),
            None => self.literal(),
        }
    }

    #[inline]
    fn literal(&self) -> Value {
        Value::Literal(self.words.0[usize::from(self.length.wrapping_sub(1) % 8)])
    }

    pub(crate) fn sizer(&self) -> Sizer<'_> {
        Sizer {
            isa: self.isa,
            layout: self.layout(),
            words: &self.words,
        }
    }

    #[inline(always)]
    fn unusual_value(&self, slot: &Slot) -> Option<(Value, bool)> {
        let value = match slot.origin {
            Origin::Immediate => {
                let raw = slot.field.get(&self.words);
                Value::Immediate(slot.ty.extend(raw, slot.field.width()))
            }
            Origin::Literal => self.literal(),
            Origin::Vcc => {
                let size = self.isa.wave_size().mask_words();
                Value::Register(Register::new(RegisterFile::Vcc, 0, size))
            }
            Origin::Off => Value::Off,
            Origin::Selector | Origin::VectorIndex => match self.dependent_register(slot) {
                (_, 0, _) if slot.parts > 0 => return None,
                (_, 0, _) => Value::Off,
                (selector, size, high) => return Some((self.selected(selector, size), high)),
            },
        };
        Some((value, false))
    }

    /// The selector, size and half of a register that other fields decide. An absent one has no size.
    fn dependent_register(&self, slot: &Slot) -> (u16, u8, bool) {
        let is_enabled = !slot.enable.exists() || slot.enable.is_set(&self.words);
        let size = self.sizer().size(slot).filter(|_| is_enabled);
        let (selector, high) = slot.selector(&self.words);
        (selector, size.unwrap_or(0), high)
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:08x?}", self.mnemonic(), self.words())
    }
}
