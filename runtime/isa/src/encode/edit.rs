//! Changes the operands and modifiers of a decoded instruction.

use alloc::vec::Vec;

use super::Request;
use super::arg::{Arg, Half};
use super::encoder::Encoder;
use super::error::{EncodeError, Problem};
use super::failure::Failure;
use crate::bits::Words;
use crate::decode::decode_again;
use crate::instruction::Instruction;
use crate::operand::Operand;
use crate::vocabulary::{Modifier, Role};

impl Instruction {
    /// The instruction with another operand in the place of [`Self::operand`].
    ///
    /// It keeps its form if the new operand fits there, and otherwise gets the first that fits. So
    /// its size may change. Its [ignored bits](Self::ignored_bits) are cleared. For either half of
    /// a VOPD pair, the result is the whole pair.
    ///
    /// ```
    /// use wavetrap::isa::{Register, Role, Target, decode};
    ///
    /// let add = decode(Target::Gfx900, &0x0200_0501u32.to_le_bytes())?;
    /// assert_eq!(add.to_string(), "v_add_f32_e32 v0, v1, v2");
    /// let scalar = add.with_operand(Role::Src1, "s5".parse::<Register>()?)?;
    /// assert_eq!(scalar.to_string(), "v_add_f32_e64 v0, v1, s5");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it has no operand with this role, or no form takes the new one.
    pub fn with_operand(&self, role: Role, new: impl Into<Arg>) -> Result<Self, EncodeError> {
        let mut draft = Draft::new(self);
        let half = draft.half(self);
        let Some(index) = self.operands().position(|it| it.role == role) else {
            let failure = Failure::early(Problem::NoSuchOperand(role));
            return Err(half.request(&[]).error(self.isa, failure));
        };
        half.args[index] = new.into();
        draft.encode()
    }

    /// The instruction with each operand, in both halves of a pair, replaced by what `change`
    /// gives for it. Its form is chosen as for [`Self::with_operand`].
    ///
    /// # Errors
    /// If no form takes the new operands.
    pub fn map_operands(
        &self,
        mut change: impl FnMut(Operand) -> Arg,
    ) -> Result<Self, EncodeError> {
        let mut draft = Draft::new(self);
        for half in draft.halves() {
            half.args = half.original.operands().map(&mut change).collect();
        }
        draft.encode()
    }

    /// The instruction with another value of a modifier. A flag's value is 0 or 1. Its form is
    /// chosen as for [`Self::with_operand`].
    ///
    /// # Errors
    /// If no form has the modifier with this value beside these operands.
    pub fn with_modifier(&self, modifier: Modifier, value: i64) -> Result<Self, EncodeError> {
        let mut draft = Draft::new(self);
        let half = draft.half(self);
        half.new_modifier = Some((modifier, value));
        draft.encode()
    }
}

/// An instruction that is being changed.
struct Draft {
    first: DraftHalf,
    second: Option<DraftHalf>,
}

struct DraftHalf {
    original: Instruction,
    args: Vec<Arg>,
    new_modifier: Option<(Modifier, i64)>,
}

impl Draft {
    fn new(instruction: &Instruction) -> Self {
        let pair = instruction
            .is_second_half()
            .then(|| decode_again(instruction));
        let whole = pair.flatten().unwrap_or(*instruction);
        Self {
            first: DraftHalf::new(whole),
            second: whole.second().map(DraftHalf::new),
        }
    }

    fn half(&mut self, which: &Instruction) -> &mut DraftHalf {
        match &mut self.second {
            Some(second) if which.is_second_half() => second,
            _ => &mut self.first,
        }
    }

    fn encode(mut self) -> Result<Instruction, EncodeError> {
        self.halves().for_each(DraftHalf::move_halves_to_op_sel);
        self.in_own_form().or_else(|_| self.in_any_form())
    }

    fn halves(&mut self) -> impl Iterator<Item = &mut DraftHalf> {
        core::iter::once(&mut self.first).chain(&mut self.second)
    }

    fn in_own_form(&self) -> Result<Instruction, Failure> {
        let Instruction { isa, form, .. } = self.first.original;
        let mut encoder = Encoder::new(isa, form);
        encoder.fill(&self.first.args, &self.first.modifiers())?;
        if let Some(second) = &self.second {
            encoder.continue_with(second.original.form);
            encoder.fill(&second.args, &second.modifiers())?;
        }
        encoder.finish(form)
    }

    fn in_any_form(&self) -> Result<Instruction, EncodeError> {
        let (isa, modifiers) = (self.first.original.isa, self.first.modifiers());
        let request = self.first.request(&modifiers);
        match &self.second {
            Some(second) => request.encode_pair(&second.request(&second.modifiers()), isa),
            None => request.encode(isa),
        }
    }
}

impl DraftHalf {
    fn new(original: Instruction) -> Self {
        Self {
            original,
            args: original.operands().map(Arg::from).collect(),
            new_modifier: None,
        }
    }

    fn request<'a>(&'a self, modifiers: &'a [(Modifier, i64)]) -> Request<'a> {
        Request::new(self.original.mnemonic(), &self.args).modifiers(modifiers)
    }

    /// The modifiers that text would have to give. Another form may lack the rest.
    fn modifiers(&self) -> Vec<(Modifier, i64)> {
        let (format, original) = (self.original.format(), &self.original);
        let is_replaced = |modifier| self.new_modifier.is_some_and(|(it, _)| it == modifier);
        let kept = format.modifiers.iter().filter(|field| {
            let is_default = field.raw(&original.words) == field.default & field.present;
            !is_replaced(field.modifier) && (!is_default || format.requires(field.modifier))
        });
        let kept = kept.map(|field| (field.modifier, original.value_of(field).into()));
        kept.chain(self.new_modifier).collect()
    }

    /// Where `op_sel` has the bit that chooses an operand's half, the new operand decides it.
    fn move_halves_to_op_sel(&mut self) {
        let (before, format) = (self.original, self.original.format());
        let modifier_bits = Words::from_head(format.modifier_bits);
        let fields = format.operands.iter();
        let present = fields.filter(|field| before.operand_in(field).is_some());
        for (field, arg) in present.zip(&mut self.args) {
            if field.high.is_set(&modifier_bits) {
                // The encoder takes halves only of VGPRs, but `op_sel` applies to any source.
                let is_high = arg.half.take() == Some(Half::High);
                field.high.bit().set(&mut self.original.words, is_high);
            }
        }
    }
}
