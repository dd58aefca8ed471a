//! Puts operands and modifiers in the fields of one form.

use alloc::vec::Vec;

use super::arg::{Arg, ArgValue, Half};
use super::constant::{self, Constant, Fold, Room};
use super::error::{Culprit, Problem};
use super::failure::{Failure, progress};
use super::rules::{self, Scalars};
use crate::bits::{Bit, Bits, Run, Words};
use crate::fields::{HIGH_HALF, ModifierField, OperandField};
use crate::form::Form;
use crate::format::{Format, ModifierSet};
use crate::instruction::Instruction;
use crate::register::{Register, RegisterError, RegisterFile, Shape};
use crate::registers::LanePattern;
use crate::selector::{Escape, FIRST_VGPR, SelectorKind};
use crate::sizing::{LONGEST_TUPLE, Sizer};
use crate::target::{Feature, Isa};
use crate::vocabulary::{Modifier, Origin, Sizing, Trait, Type};

/// An instruction that is being encoded.
pub(super) struct Encoder {
    isa: Isa,
    form: Form,
    format: &'static Format,
    words: Words,
    /// The bits that have their final value.
    known: Words,
    literal: Option<Constant>,
    scalars: Scalars,
}

impl Encoder {
    #[inline]
    pub(super) fn new(isa: Isa, form: Form) -> Self {
        let format = form.format();
        Self {
            isa,
            form,
            format,
            words: Words::from_head(form.bits() | format.defaults & !format.fixed),
            known: Words::from_head(format.fixed),
            literal: None,
            scalars: Scalars::default(),
        }
    }

    /// Goes on to the second half of a pair.
    pub(super) fn continue_with(&mut self, form: Form) {
        self.form = form;
        self.format = form.format();
        self.words = Words::from_head(self.words.head() | form.bits());
    }

    #[inline]
    pub(super) fn fill(
        &mut self,
        args: &[Arg],
        modifiers: &[(Modifier, i64)],
    ) -> Result<(), Failure> {
        self.fill_except(args, modifiers, |_| false, |_| {})
    }

    /// Leaves out the `unknown` parts, and gives the field of each operand.
    pub(super) fn fill_known(
        &mut self,
        args: &[Arg],
        modifiers: &[(Modifier, i64)],
        unknown: &[Culprit],
    ) -> Result<Vec<&'static OperandField>, Failure> {
        let mut fields = Vec::new();
        let is_unknown = |part| unknown.contains(&part);
        self.fill_except(args, modifiers, is_unknown, |field| fields.push(field))?;
        Ok(fields)
    }

    #[inline(always)]
    fn fill_except(
        &mut self,
        args: &[Arg],
        modifiers: &[(Modifier, i64)],
        is_unknown: impl Fn(Culprit) -> bool,
        mut note_field: impl FnMut(&'static OperandField),
    ) -> Result<(), Failure> {
        self.check_modifier_names(modifiers)?;
        let omitted = self.omits_optional(args.len())?;
        for &(modifier, value) in modifiers {
            let culprit = Culprit::Modifier(modifier);
            let fail = |problem| Failure::at(progress::MODIFIER_VALUES, culprit, problem);
            if let Some(field) = self.format.modifier(modifier)
                && !is_unknown(culprit)
            {
                self.put_modifier(field, value).map_err(fail)?;
            }
        }
        let mut args = args.iter().enumerate();
        for field in self.format.operands {
            if (omitted && field.optional) || (field.parts > 0 && self.size(field) == Some(0)) {
                self.scalars.note_omitted();
                continue;
            }
            let (index, arg) = args.next().ok_or_else(|| self.wrong_count())?;
            note_field(field);
            if is_unknown(Culprit::Operand(index)) || self.put_plain_register(field, arg) {
                continue;
            }
            self.put_operand(field, arg).map_err(|problem| {
                let step = progress::OPERANDS + 2 * index as u8 + u8::from(problem.is_specific());
                Failure::at(step, Culprit::Operand(index), problem)
            })?;
        }
        args.next().map_or(Ok(()), |_| Err(self.wrong_count()))
    }

    #[inline]
    pub(super) fn finish(mut self, first: Form) -> Result<Instruction, Failure> {
        let mut length = self.format.words;
        let mut append = |word: u32| {
            self.words.0[usize::from(length % 8)] = word;
            length += 1;
        };
        match self.literal {
            Some(Constant::Literal(word)) => append(word),
            Some(Constant::Literal64(words)) => {
                append(words as u32);
                append((words >> 32) as u32);
            }
            _ => {}
        }
        let instruction = Instruction {
            words: self.words,
            form: first,
            partner: self.form,
            isa: self.isa,
            length,
        };
        rules::check(&instruction, self.scalars)?;
        Ok(instruction)
    }

    #[inline]
    fn check_modifier_names(&self, modifiers: &[(Modifier, i64)]) -> Result<(), Failure> {
        let fail =
            |step, modifier, problem| Failure::at(step, Culprit::Modifier(modifier), problem);
        let mut given = ModifierSet::default();
        for &(modifier, _) in modifiers {
            if given.contains(modifier) {
                return Err(fail(progress::MODIFIER_NAMES, modifier, Problem::Repeated));
            }
            given.0 |= 1 << modifier as u8;
        }
        if let Some(it) = given.first_outside(self.format.modifier_set) {
            return Err(fail(progress::MODIFIER_NAMES, it, Problem::NotInThisForm));
        }
        match self.format.required.first_outside(given) {
            Some(it) => Err(fail(progress::MISSING_MODIFIER, it, Problem::Missing)),
            None => Ok(()),
        }
    }

    /// Whether `given` operands are all but the optional ones, which go or stay together.
    #[inline]
    fn omits_optional(&self, given: usize) -> Result<bool, Failure> {
        let operands = self.format.operands;
        if given == operands.len() || self.format.has(Trait::Listed) {
            return Ok(false);
        }
        match operands.iter().filter(|field| !field.optional).count() == given {
            true => Ok(true),
            false => Err(self.wrong_count()),
        }
    }

    #[cold]
    fn wrong_count(&self) -> Failure {
        let operands = self.format.operands.iter();
        let wanted = operands.filter(|field| field.parts == 0 || self.size(field) != Some(0));
        let problem = Problem::OperandCount(wanted.count() as u8);
        Failure::at(progress::OPERAND_COUNT, Culprit::Mnemonic, problem)
    }

    fn sizer(&self) -> Sizer<'_> {
        Sizer {
            isa: self.isa,
            format: self.format,
            words: &self.words,
        }
    }

    #[inline]
    fn size(&self, field: &OperandField) -> Option<u8> {
        match field.plain {
            true => Some(field.size(self.isa.wave_size())),
            false => self.sizer().size(field),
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
    fn put_bits(&mut self, bits: &Bits, mut value: u32, mut mask: u32) -> Result<(), Problem> {
        for run in bits.0.into_iter().take_while(|run| run.width > 0) {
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
    fn put_number(&mut self, bits: &Bits, ty: Type, value: i64, mask: u32) -> Result<(), Problem> {
        let range = ty.range(bits.width());
        let (least, most) = (*range.start(), *range.end());
        if !(least.into()..=most.into()).contains(&value) {
            return Err(Problem::OutOfRange { least, most });
        }
        if ty.is_reserved(self.isa.target(), value as u32) {
            return Err(Problem::Reserved);
        }
        self.put_bits(bits, value as u32, mask)
    }

    #[inline]
    fn put_modifier(&mut self, field: &ModifierField, value: i64) -> Result<(), Problem> {
        let is_valid = match field.ty {
            Type::OperandBits => value & !i64::from(field.present) == 0,
            Type::DppCtrl => {
                let pattern = LanePattern::from_value(self.isa.target(), value as u16);
                let broadcasts = self.isa.target().has(Feature::WideDppBroadcasts);
                let is_limited = broadcasts && self.format.has(Trait::WideDpp);
                pattern.is_some_and(|it| it.moves_pairs() || !is_limited)
            }
            _ => true,
        };
        if !is_valid {
            return Err(Problem::Reserved);
        }
        self.put_number(&field.bits, field.ty, value, field.present)
    }

    /// The fast path of [`Self::put_operand`]. To refuse proves nothing, and changes nothing.
    #[inline(always)]
    fn put_plain_register(&mut self, field: &OperandField, arg: &Arg) -> bool {
        let ArgValue::Register(register) = arg.value else {
            return false;
        };
        let is_modified = arg.neg | arg.abs | arg.sext | arg.half.is_some();
        let fits = field.plain
            & field.takes(register.file)
            & (register.words == field.size(self.isa.wave_size()));
        if is_modified | !fits | (register.file == RegisterFile::Agpr) {
            return false;
        }
        let Ok(selector) = register.selector(self.isa.target()) else {
            return false;
        };
        let is_vector = selector >= FIRST_VGPR;
        if self.isa.target().has(Feature::AlignedVgprs)
            && is_vector
            && self.check_even(register).is_err()
        {
            return false;
        }
        let number = selector.wrapping_sub(field.base);
        if !field.number.put(number, &mut self.words, &mut self.known) {
            return false;
        }
        self.scalars.note_register(field, register.file, !is_vector);
        true
    }

    #[inline(never)]
    fn put_operand(&mut self, field: &OperandField, arg: &Arg) -> Result<(), Problem> {
        let mut fold = Fold::default();
        if arg.neg || arg.abs || arg.sext {
            fold = self.put_source_modifiers(field, arg)?;
        }
        match (field.origin, arg.value) {
            (Origin::Selector | Origin::VectorIndex, ArgValue::Register(register)) => {
                self.put_register(field, register, arg.half)
            }
            _ if arg.half.is_some() => Err(Problem::NoHalves),
            (Origin::Selector | Origin::VectorIndex, ArgValue::Off) => self.put_off(field),
            (Origin::Selector | Origin::VectorIndex, _) => self.put_constant(field, arg, fold),
            (Origin::Immediate, ArgValue::Integer(number)) => {
                self.put_number(&field.bits, field.ty, number, u32::MAX)
            }
            (Origin::Immediate, _) => Err(Problem::WrongKind("an integer")),
            (Origin::Literal, _) => match self.literal(arg, field.ty, fold)? {
                Constant::Literal64(_) if !self.format.has(Trait::WideLiteral) => {
                    Err(Problem::TooWide(32))
                }
                literal => self.put_literal(literal),
            },
            (Origin::Vcc, value) => {
                let words = self.isa.wave_size().mask_words();
                self.scalars.note_register(field, RegisterFile::Vcc, true);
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
    fn put_source_modifiers(&mut self, field: &OperandField, arg: &Arg) -> Result<Fold, Problem> {
        let is_number = matches!(arg.value, ArgValue::Integer(_) | ArgValue::Float(_));
        let element = field.ty.element();
        let is_bits_of_double = element.bits() == 64 && matches!(arg.value, ArgValue::Integer(_));
        let is_short = self.format.words == 1 && self.format.has(Trait::ConstantBus);
        if is_number && is_short && field.is_float && !arg.sext && !is_bits_of_double {
            let (abs, neg) = (arg.abs, arg.neg);
            return Ok(Fold { abs, neg });
        }
        // Only SDWA reads a part of a constant, so in other forms there is nothing to extend.
        let extends = arg.sext && (field.sext.exists() || field.is_float || !is_number);
        let modifiers = [
            (arg.neg, field.neg, "negation"),
            (arg.abs, field.abs, "an absolute value"),
            (extends, field.sext, "`sext`"),
        ];
        for (_, flag, name) in modifiers.into_iter().filter(|(given, ..)| *given) {
            if !flag.exists() {
                return Err(Problem::NoSourceModifier(name));
            }
            self.put_bit(flag.bit(), true)?;
        }
        Ok(Fold::default())
    }

    fn put_off(&mut self, field: &OperandField) -> Result<(), Problem> {
        match field.enable.exists() || self.size(field) == Some(0) {
            true => self.put_bit(field.enable, false),
            false => Err(Problem::wrong_kind_for(field)),
        }
    }

    #[inline]
    fn put_constant(&mut self, field: &OperandField, arg: &Arg, fold: Fold) -> Result<(), Problem> {
        let target = self.isa.target();
        if !field.takes_inline() && !field.takes_literal() {
            return Err(Problem::wrong_kind_for(field));
        }
        let ty = match arg.value {
            ArgValue::Integer(number) => self.format.type_of_integer(field, number),
            _ => field.ty,
        };
        let room = match Escape::Literal64.selector(target) {
            Some(_) => Room::TwoWords,
            None => Room::OneWord,
        };
        let constant = match arg.literal || arg.literal64 || !field.takes_inline() {
            true => self.literal(arg, ty, fold)?,
            false => match constant::shortest(arg.value, ty, fold, room)? {
                Constant::Inline(it) if !constant::is_on(target, it) => {
                    self.literal(arg, ty, fold)?
                }
                Constant::Literal(_) if self.format.has(Trait::WideLiteral) => {
                    self.literal(arg, ty, fold)?
                }
                Constant::Literal64(_) if !field.takes_literal64(target) => {
                    self.literal(arg, ty, fold)?
                }
                shortest => shortest,
            },
        };
        let escape = match constant {
            Constant::Inline(it) => return self.put_selector(field, it.selector().into()),
            Constant::Literal(_) => field.takes_literal().then_some(Escape::Literal),
            Constant::Literal64(_) => field.takes_literal64(target).then_some(Escape::Literal64),
        };
        let is_bits = matches!(arg.value, ArgValue::Integer(_));
        if is_bits && field.ty == Type::F64 && (arg.neg || arg.abs) {
            return Err(Problem::WrongKind("written as a float, to take a modifier"));
        }
        let selector = escape.and_then(|it| it.selector(target));
        let selector = selector.ok_or(Problem::NoLiteral)?;
        self.put_literal(constant)?;
        self.put_selector(field, selector)
    }

    /// `arg` as a literal of the size that it or the form asks for.
    fn literal(&self, arg: &Arg, ty: Type, fold: Fold) -> Result<Constant, Problem> {
        let is_wide = arg.literal64 || matches!(arg.value, ArgValue::Literal64(_));
        match is_wide || self.format.has(Trait::WideLiteral) {
            true => constant::literal64(arg, ty, fold).map(Constant::Literal64),
            false => constant::literal(arg.value, ty, fold).map(Constant::Literal),
        }
    }

    fn put_literal(&mut self, literal: Constant) -> Result<(), Problem> {
        self.scalars.note_literal();
        match self.literal.replace(literal) {
            Some(earlier) if earlier != literal => Err(Problem::SecondLiteral),
            _ => Ok(()),
        }
    }

    #[inline]
    fn put_register(
        &mut self,
        field: &OperandField,
        register: Register,
        half: Option<Half>,
    ) -> Result<(), Problem> {
        let mut selector = register.selector(self.isa.target())?;
        if !field.takes.contains(SelectorKind::of(register.file)) {
            return Err(Problem::wrong_kind_for(field));
        }
        self.check_size(field, register)?;
        if register.file.is_vector() {
            self.check_even(register)?;
            if field.acc.exists() || field.base == 0 {
                selector = FIRST_VGPR + u16::from(register.index);
            }
            if field.half_in_field {
                if selector & HIGH_HALF != 0 {
                    return Err(Problem::HalfOutOfReach);
                }
                selector |= HIGH_HALF * u16::from(half == Some(Half::High));
            }
        } else {
            self.scalars.note_register(field, register.file, true);
        }
        if let Some(half) = half {
            if !field.high.exists() || !register.file.is_vector() {
                return Err(Problem::NoHalves);
            }
            self.put_bit(field.high.bit(), half == Half::High)?;
        }
        if !field.plain {
            self.put_bit(field.acc, register.file == RegisterFile::Agpr)?;
            self.put_bit(field.enable, true)?;
            // While the first half's destination is not known, either parity will do.
            if field.opposite.is_set(&self.known)
                && field.opposite.is_set(&self.words) == (selector % 2 == 1)
            {
                return Err(Problem::SameParity);
            }
        }
        self.put_selector(field, selector)
    }

    #[inline]
    fn check_size(&self, field: &OperandField, register: Register) -> Result<(), Problem> {
        let wanted = self.size(field).ok_or(Problem::Conflict)?;
        if register.words == wanted || register.file.shape() == Shape::Source {
            return Ok(());
        }
        // An address may be longer than it need be: always where the descriptor alone gives the
        // image's shape, and otherwise up to the next power of two.
        let longest = match (field.ty.facts().sizing, self.sizer().dimension()) {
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
        if register.index.is_multiple_of(2) || !self.isa.target().has(Feature::AlignedVgprs) {
            return Ok(());
        }
        let is_tuple = register.words > 1 && !self.format.has(Trait::Unaligned);
        match is_tuple || self.format.has(Trait::EvenData) {
            true => Err(RegisterError::Misaligned(register, 2)),
            false => Ok(()),
        }
    }

    #[inline]
    fn put_selector(&mut self, field: &OperandField, selector: u16) -> Result<(), Problem> {
        let is_scalar = selector < FIRST_VGPR;
        let number = u32::from(if is_scalar {
            selector
        } else {
            selector - field.base
        });
        let run = field.bits.0[0];
        let scaled = number >> field.shift;
        let loses_low_bits = scaled << field.shift != number && !field.opposite.exists();
        if scaled > run.ones() || loses_low_bits {
            return Err(Problem::wrong_kind_for(field));
        }
        self.put_bit(field.scalar, is_scalar)?;
        self.put_run(run, scaled, u32::MAX)
    }
}
