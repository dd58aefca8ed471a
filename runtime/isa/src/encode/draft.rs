//! Puts operands and modifiers in the fields of one form.

use super::constant::{self, Constant, Fold};
use super::{Arg, ArgValue, Culprit, Half, Problem, Request, rules};
use crate::bits::{Bit, Field, Run, Words};
use crate::layout::{Form, HIGH_HALF, Layout, Origin, Setting, Slot};
use crate::register::Shape;
use crate::registers::LanePattern;
use crate::selector::{FIRST_VGPR, Kind};
use crate::sizing::{LONGEST_TUPLE, Sizer, Sizing};
use crate::tables::Trait;
use crate::{Escape, Feature, Instruction, Isa, Register, RegisterError, RegisterFile, Type};

/// Why a form does not fit, and how far it got. The form that gets furthest is reported.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub(super) progress: u8,
    pub(super) culprit: Culprit,
    pub(super) problem: Problem,
}

/// The steps of encoding, in order. Each operand is a step of its own.
mod progress {
    pub(super) const MODIFIER_NAMES: u8 = 1;
    pub(super) const MISSING_MODIFIER: u8 = 2;
    pub(super) const OPERAND_COUNT: u8 = 3;
    pub(super) const MODIFIER_VALUES: u8 = 4;
    pub(super) const OPERANDS: u8 = 5;
    pub(super) const RULES: u8 = u8::MAX;
}

impl Failure {
    pub(super) fn early(problem: Problem) -> Self {
        Self::at(0, Culprit::Mnemonic, problem)
    }

    pub(super) fn late(culprit: Culprit, problem: Problem) -> Self {
        Self::at(progress::RULES, culprit, problem)
    }

    fn at(progress: u8, culprit: Culprit, problem: Problem) -> Self {
        Self {
            progress,
            culprit,
            problem,
        }
    }

    /// The same failure, in an instruction with `count` operands before these.
    pub(super) fn after(mut self, count: usize) -> Self {
        if let Culprit::Operand(index) = &mut self.culprit {
            *index += count;
        }
        self
    }
}

/// An instruction that is being encoded.
pub(super) struct Draft {
    isa: Isa,
    form: Form,
    layout: &'static Layout,
    words: Words,
    /// The bits that have their final value.
    known: Words,
    literal: Option<u32>,
    /// Whether a source is neither a VGPR nor an inline constant.
    reads_scalars: bool,
}

impl Draft {
    #[inline]
    pub(super) fn new(isa: Isa, form: Form) -> Self {
        let layout = form.layout();
        Self {
            isa,
            form,
            layout,
            words: Words::from_head(form.bits() | layout.defaults & !layout.fixed),
            known: Words::from_head(layout.fixed),
            literal: None,
            reads_scalars: false,
        }
    }

    /// Goes on to the second half of a pair.
    pub(super) fn continue_with(&mut self, form: Form) {
        self.form = form;
        self.layout = form.layout();
        self.words = Words::from_head(self.words.head() | form.bits());
    }

    #[inline]
    pub(super) fn fill(&mut self, request: &Request<'_>) -> Result<(), Failure> {
        self.check_modifier_names(request)?;
        let omitted = self.omits_optional(request.args.len())?;
        for &(modifier, value) in request.modifiers {
            let culprit = Culprit::Modifier(modifier);
            let fail = |problem| Failure::at(progress::MODIFIER_VALUES, culprit, problem);
            if let Some(setting) = self.layout.setting(modifier) {
                self.put_modifier(setting, value).map_err(fail)?;
            }
        }
        let mut args = request.args.iter().enumerate();
        for slot in self.layout.slots {
            if (omitted && slot.optional) || (slot.parts > 0 && self.size(slot) == Some(0)) {
                continue;
            }
            let (index, arg) = args.next().ok_or_else(|| self.wrong_count())?;
            self.put_operand(slot, arg).map_err(|problem| {
                let step = progress::OPERANDS + 2 * index as u8 + u8::from(problem.is_specific());
                Failure::at(step, Culprit::Operand(index), problem)
            })?;
        }
        args.next().map_or(Ok(()), |_| Err(self.wrong_count()))
    }

    #[inline]
    pub(super) fn finish(mut self, first: Form) -> Result<Instruction, Failure> {
        let mut length = self.layout.words;
        if let Some(literal) = self.literal {
            self.words.0[usize::from(length % 8)] = literal;
            length += 1;
        }
        let instruction = Instruction {
            words: self.words,
            form: first,
            partner: self.form,
            isa: self.isa,
            length,
        };
        rules::check(&instruction, self.reads_scalars)?;
        Ok(instruction)
    }

    #[inline]
    fn check_modifier_names(&self, request: &Request<'_>) -> Result<(), Failure> {
        let fail =
            |step, modifier, problem| Failure::at(step, Culprit::Modifier(modifier), problem);
        let given = request.given();
        let given = given.map_err(|it| fail(progress::MODIFIER_NAMES, it, Problem::Repeated))?;
        if let Some(it) = given.first_outside(self.layout.modifiers) {
            return Err(fail(progress::MODIFIER_NAMES, it, Problem::NotInThisForm));
        }
        match self.layout.required.first_outside(given) {
            Some(it) => Err(fail(progress::MISSING_MODIFIER, it, Problem::Missing)),
            None => Ok(()),
        }
    }

    /// Whether `given` operands are all but the optional ones, which go or stay together.
    #[inline]
    fn omits_optional(&self, given: usize) -> Result<bool, Failure> {
        let slots = self.layout.slots;
        if given == slots.len() || self.layout.has(Trait::Listed) {
            return Ok(false);
        }
        match slots.iter().filter(|slot| !slot.optional).count() == given {
            true => Ok(true),
            false => Err(self.wrong_count()),
        }
    }

    #[cold]
    fn wrong_count(&self) -> Failure {
        let slots = self.layout.slots.iter();
        let wanted = slots.filter(|slot| slot.parts == 0 || self.size(slot) != Some(0));
        let problem = Problem::OperandCount(wanted.count() as u8);
        Failure::at(progress::OPERAND_COUNT, Culprit::Mnemonic, problem)
    }

    fn sizer(&self) -> Sizer<'_> {
        Sizer {
            isa: self.isa,
            layout: self.layout,
            words: &self.words,
        }
    }

    #[inline]
    fn size(&self, slot: &Slot) -> Option<u8> {
        match slot.plain {
            true => Some(slot.size(self.isa.wave_size())),
            false => self.sizer().size(slot),
        }
    }

    /// Gives some bits of a run their value. Bits that have another already are a conflict.
    #[inline]
    fn put_run(&mut self, run: Run, value: u32, mask: u32) -> Result<(), Problem> {
        let (index, shift) = (usize::from(run.at / 32), run.at % 32);
        let (bits, mask) = (value << shift, (mask & run.ones()) << shift);
        let changed = (self.words.0[index] ^ bits) & mask;
        if changed & self.known.0[index] != 0 {
            return Err(Problem::Conflict);
        }
        self.words.0[index] ^= changed;
        self.known.0[index] |= mask;
        Ok(())
    }

    #[inline]
    fn put_field(&mut self, field: &Field, mut value: u32, mut mask: u32) -> Result<(), Problem> {
        for run in field.0.into_iter().take_while(|run| run.width > 0) {
            self.put_run(run, value, mask)?;
            value >>= run.width;
            mask >>= run.width;
        }
        Ok(())
    }

    #[inline]
    fn put_bit(&mut self, bit: Bit, value: bool) -> Result<(), Problem> {
        if !bit.exists() {
            return Ok(());
        }
        self.put_run(
            Run {
                at: bit.0,
                width: 1,
            },
            value.into(),
            1,
        )
    }

    #[inline]
    fn put_number(
        &mut self,
        field: &Field,
        ty: Type,
        value: i64,
        mask: u32,
    ) -> Result<(), Problem> {
        let range = ty.range(field.width());
        let (least, most) = (*range.start(), *range.end());
        if !(least.into()..=most.into()).contains(&value) {
            return Err(Problem::OutOfRange { least, most });
        }
        if ty.is_reserved(self.isa.target(), value as u32) {
            return Err(Problem::Reserved);
        }
        self.put_field(field, value as u32, mask)
    }

    #[inline]
    fn put_modifier(&mut self, setting: &Setting, value: i64) -> Result<(), Problem> {
        let is_valid = match setting.ty {
            Type::OperandBits => value & !i64::from(setting.present) == 0,
            Type::DppCtrl => {
                let pattern = LanePattern::from_value(self.isa.target(), value as u16);
                let broadcasts = self.isa.target().has(Feature::WideDppBroadcasts);
                let is_limited = broadcasts && self.layout.has(Trait::WideDpp);
                pattern.is_some_and(|it| it.moves_pairs() || !is_limited)
            }
            _ => true,
        };
        if !is_valid {
            return Err(Problem::Reserved);
        }
        self.put_number(&setting.field, setting.ty, value, setting.present)
    }

    #[inline]
    fn put_operand(&mut self, slot: &Slot, arg: &Arg) -> Result<(), Problem> {
        let mut fold = Fold::default();
        if arg.neg || arg.abs || arg.sext {
            fold = self.put_source_modifiers(slot, arg)?;
        }
        match (slot.origin, arg.value) {
            (Origin::Selector | Origin::VectorIndex, ArgValue::Register(register)) => {
                self.put_register(slot, register, arg.half)
            }
            _ if arg.half.is_some() => Err(Problem::NoHalves),
            (Origin::Selector | Origin::VectorIndex, ArgValue::Off) => self.put_off(slot),
            (Origin::Selector | Origin::VectorIndex, _) => self.put_constant(slot, arg, fold),
            (Origin::Immediate, ArgValue::Integer(number)) => {
                self.put_number(&slot.field, slot.ty, number, u32::MAX)
            }
            (Origin::Immediate, _) => Err(Problem::WrongKind("an integer")),
            (Origin::Literal, value) => self.put_literal(constant::literal(value, slot.ty, fold)?),
            (Origin::Vcc, value) => {
                let words = self.isa.wave_size().mask_words();
                self.reads_scalars = true;
                match value == ArgValue::Register(Register::new(RegisterFile::Vcc, 0, words)) {
                    true => Ok(()),
                    false => Err(Problem::WrongKind(
                        ["`vcc_lo`", "`vcc`"][usize::from(words - 1)],
                    )),
                }
            }
            (Origin::Off, ArgValue::Off) => Ok(()),
            (Origin::Off, _) => Err(Problem::WrongKind("`off`")),
        }
    }

    /// Sets the modifiers' bits, or says how to change a constant that has none.
    fn put_source_modifiers(&mut self, slot: &Slot, arg: &Arg) -> Result<Fold, Problem> {
        let is_number = matches!(arg.value, ArgValue::Integer(_) | ArgValue::Float(_));
        let element = slot.ty.element();
        let is_bits_of_double = element.bits() == 64 && matches!(arg.value, ArgValue::Integer(_));
        let is_short = self.layout.words == 1 && self.layout.has(Trait::ConstantBus);
        if is_number && is_short && slot.is_float && !arg.sext && !is_bits_of_double {
            let (abs, neg) = (arg.abs, arg.neg);
            return Ok(Fold { abs, neg });
        }
        // Only SDWA reads a part of a constant, so in other forms there is nothing to extend.
        let extends = arg.sext && (slot.sext.exists() || slot.is_float || !is_number);
        let modifiers = [
            (arg.neg, slot.neg, "negation"),
            (arg.abs, slot.abs, "an absolute value"),
            (extends, slot.sext, "`sext`"),
        ];
        for (_, flag, name) in modifiers.into_iter().filter(|(given, ..)| *given) {
            if !flag.exists() {
                return Err(Problem::NoSourceModifier(name));
            }
            self.put_bit(flag.bit(), true)?;
        }
        Ok(Fold::default())
    }

    fn put_off(&mut self, slot: &Slot) -> Result<(), Problem> {
        match slot.enable.exists() || self.size(slot) == Some(0) {
            true => self.put_bit(slot.enable, false),
            false => Err(Problem::wrong_kind_for(slot)),
        }
    }

    #[inline]
    fn put_constant(&mut self, slot: &Slot, arg: &Arg, fold: Fold) -> Result<(), Problem> {
        if !slot.takes_inline() {
            return Err(Problem::wrong_kind_for(slot));
        }
        let ty = match arg.value {
            ArgValue::Integer(number) => self.layout.type_of_integer(slot, number),
            _ => slot.ty,
        };
        let constant = match arg.literal {
            true => Constant::Literal(constant::literal(arg.value, ty, fold)?),
            false => constant::shortest(arg.value, ty, fold)?,
        };
        let selector = match constant {
            Constant::Inline(constant) => constant.selector().into(),
            Constant::Literal(word) => {
                let is_bits = matches!(arg.value, ArgValue::Integer(_));
                if is_bits && slot.ty == Type::F64 && (arg.neg || arg.abs) {
                    return Err(Problem::WrongKind("written as a float, to take a modifier"));
                }
                let escape = Escape::Literal.selector(self.isa.target());
                let escape = escape.filter(|_| slot.takes_literal());
                let selector = escape.ok_or(Problem::NoLiteral)?;
                self.put_literal(word)?;
                selector
            }
        };
        self.put_selector(slot, selector)
    }

    fn put_literal(&mut self, word: u32) -> Result<(), Problem> {
        self.reads_scalars = true;
        match self.literal.replace(word) {
            Some(earlier) if earlier != word => Err(Problem::SecondLiteral),
            _ => Ok(()),
        }
    }

    #[inline]
    fn put_register(
        &mut self,
        slot: &Slot,
        register: Register,
        half: Option<Half>,
    ) -> Result<(), Problem> {
        let mut selector = register.selector(self.isa.target())?;
        if !slot.takes.contains(Kind::of(register.file)) {
            return Err(Problem::wrong_kind_for(slot));
        }
        self.check_size(slot, register)?;
        if register.file.is_vector() {
            self.check_even(register)?;
            if slot.acc.exists() || slot.base == 0 {
                selector = FIRST_VGPR + u16::from(register.index);
            }
            if slot.half_in_field {
                if selector & HIGH_HALF != 0 {
                    return Err(Problem::HalfOutOfReach);
                }
                selector |= HIGH_HALF * u16::from(half == Some(Half::High));
            }
        } else {
            self.reads_scalars = true;
        }
        if let Some(half) = half {
            if !slot.high.exists() || !register.file.is_vector() {
                return Err(Problem::NoHalves);
            }
            self.put_bit(slot.high.bit(), half == Half::High)?;
        }
        if !slot.plain {
            self.put_bit(slot.acc, register.file == RegisterFile::Agpr)?;
            self.put_bit(slot.enable, true)?;
            if slot.opposite.exists() && slot.opposite.is_set(&self.words) == (selector % 2 == 1) {
                return Err(Problem::SameParity);
            }
        }
        self.put_selector(slot, selector)
    }

    #[inline]
    fn check_size(&self, slot: &Slot, register: Register) -> Result<(), Problem> {
        let wanted = self.size(slot).ok_or(Problem::Conflict)?;
        if register.words == wanted || register.file.shape() == Shape::Source {
            return Ok(());
        }
        // An address may be longer than it need be: always where the descriptor alone gives the
        // image's shape, and otherwise up to the next power of two.
        let longest = match (slot.ty.facts().sizing, self.sizer().dimension()) {
            (Sizing::Address, None) => LONGEST_TUPLE,
            (Sizing::Address, Some(_)) if wanted > 4 => wanted.next_power_of_two(),
            _ => wanted,
        };
        match (wanted..=longest).contains(&register.words) {
            true => Ok(()),
            false if wanted == 0 => Err(Problem::WrongKind("`off`, or `offen` or `idxen` too")),
            false => Err(Problem::WrongSize(wanted)),
        }
    }

    #[inline]
    fn check_even(&self, register: Register) -> Result<(), RegisterError> {
        if register.index.is_multiple_of(2) || !self.isa.target().has(Feature::UnifiedVgprs) {
            return Ok(());
        }
        let is_tuple = register.words > 1 && !self.layout.has(Trait::Unaligned);
        match is_tuple || self.layout.has(Trait::EvenData) {
            true => Err(RegisterError::Misaligned(register, 2)),
            false => Ok(()),
        }
    }

    #[inline]
    fn put_selector(&mut self, slot: &Slot, selector: u16) -> Result<(), Problem> {
        let is_scalar = selector < FIRST_VGPR;
        let number = u32::from(if is_scalar {
            selector
        } else {
            selector - slot.base
        });
        let run = slot.field.0[0];
        let field = number >> slot.shift;
        let loses_low_bits = field << slot.shift != number && !slot.opposite.exists();
        if field > run.ones() || loses_low_bits {
            return Err(Problem::wrong_kind_for(slot));
        }
        self.put_bit(slot.scalar, is_scalar)?;
        self.put_run(run, field, u32::MAX)
    }
}
