//! Numbers that have a syntax of their own. Each file reads one kind.

mod format;
mod hardware;
mod lanes;
mod waits;

pub(crate) use hardware::pack_hwreg;
pub(crate) use lanes::read_lane_pattern;

use wavetrap_isa::internal::text::numbers::{ATTRIBUTES, CHANNELS, DIMENSION_PREFIX, listed_bits};
use wavetrap_isa::internal::text::{self, lanes::DPP8};
use wavetrap_isa::internal::{Choice, DIMENSIONS, ModifierField};
use wavetrap_isa::registers::{Field, GPR_IDX};
use wavetrap_isa::{Modifier, Target, Type};

use crate::cursor::Cursor;
use crate::scope::Scope;
use crate::{Diagnostic, Span, expression};

const LAST_ATTRIBUTE: i32 = 32;
/// The longest list of a modifier such as `op_sel`: three sources and the destination.
const MOST_OPERAND_BITS: u32 = 4;

/// The place in a statement where a number is expected.
pub(crate) struct Reader<'r, 'a> {
    pub(crate) cursor: &'r mut Cursor<'a>,
    pub(crate) scope: &'r mut dyn Scope,
    pub(crate) target: Target,
}

impl Reader<'_, '_> {
    /// Reads a number of type `ty`, in its own syntax or as an expression.
    pub(crate) fn number(&mut self, ty: Type) -> Result<i64, Diagnostic> {
        let symbolic = match ty {
            Type::Branch => return expression::branch(self.cursor, self.scope),
            Type::Hwreg if self.opens("hwreg") => hardware::read_hwreg(self)?,
            Type::Hwreg if self.cursor.eat(b'{') => hardware::read_hwreg_fields(self)?,
            Type::Sendmsg if self.opens("sendmsg") => hardware::read_message(self)?,
            Type::GprIdx if self.opens("gpr_idx") => hardware::read_indexed_operands(self)?,
            Type::GprIdx => self.bounded("the mask", 0, GPR_IDX.defined_bits(self.target))?,
            Type::Swizzle if self.opens("swizzle") => lanes::read_swizzle(self)?,
            Type::Version => return hardware::read_version(self),
            Type::Waitcnt if self.is_at_call() => waits::read_counts(self, &text::waits::COUNTERS)?,
            Type::Depctr if self.is_at_call() => {
                waits::read_counts(self, &text::waits::DEPENDENCIES)?
            }
            Type::DelayAlu if self.is_at_call() => waits::read_delay(self)?,
            Type::BufferFormat if self.cursor.eat(b'[') => format::read(self)?,
            Type::Dpp8 => lanes::read_selects(self, DPP8)?,
            Type::Attribute => self.attribute()?,
            Type::Dimension => self.dimension()?,
            _ if ty.takes_numbers() => return self.choice_or_number(ty),
            _ if ty.choices(self.target).next().is_some() => self.choice(ty)?.value.into(),
            _ => return self.constant(),
        };
        Ok(symbolic.into())
    }

    /// Reads `[0,1,1]`.
    pub(crate) fn operand_bits(&mut self, field: &ModifierField) -> Result<i64, Diagnostic> {
        self.cursor.expect(b'[')?;
        let (mut value, mut bits) = (0, listed_bits(field));
        for entry in 1..=MOST_OPERAND_BITS {
            let bit = bits.next();
            // The bit of a source that is absent is set, so text may say so.
            let is_filled = field.modifier == Modifier::OpSelHi && field.default != 0;
            let is_set = self.bounded("this entry", 0, (bit.is_some() || is_filled).into())?;
            value |= bit.map_or(0, |bit| is_set << bit);
            if entry == MOST_OPERAND_BITS || !self.cursor.eat(b',') {
                break;
            }
        }
        self.cursor.expect(b']').map(|()| value.into())
    }

    fn choice_or_number(&mut self, ty: Type) -> Result<i64, Diagnostic> {
        let is_word = self.cursor.peek().is_ascii_alphabetic();
        match self.choice(ty) {
            Ok(choice) => Ok(choice.value.into()),
            // A word that is no symbol either is most likely a misspelt name.
            Err(unknown) if is_word => self.constant().map_err(|_| unknown),
            Err(_) => self.constant(),
        }
    }

    pub(crate) fn choice(&mut self, ty: Type) -> Result<&'static Choice, Diagnostic> {
        let choices = ty.choices(self.target);
        self.name(choices.map(|choice| (choice.name, choice)))
    }

    #[inline]
    pub(crate) fn constant(&mut self) -> Result<i64, Diagnostic> {
        expression::constant(self.cursor, self.scope)
    }

    /// Takes `name(` if it is next.
    pub(crate) fn opens(&mut self, name: &str) -> bool {
        let mut after = *self.cursor;
        let found = after.eat_word(name) && after.eat(b'(');
        if found {
            *self.cursor = after;
        }
        found
    }

    fn is_at_call(&self) -> bool {
        let mut after = *self.cursor;
        after.identifier().is_some() && after.peek() == b'('
    }

    pub(crate) fn bounded(&mut self, what: &str, least: u32, most: u32) -> Result<u32, Diagnostic> {
        let start = self.cursor.mark();
        let value = self.constant()?;
        check_range(what, value, least, most, self.cursor.span_from(start))
    }

    /// Reads a number, and puts it in a field of `packed`.
    pub(crate) fn field(&mut self, field: &'static Field, packed: u32) -> Result<u32, Diagnostic> {
        let value = self.bounded("this value", 0, field.max(self.target))?;
        Ok(with(field, self.target, packed, value))
    }

    /// Takes the next word if it is one of `names`, and gives its value.
    fn try_name<N: AsRef<str>, T>(&mut self, mut names: impl Iterator<Item = (N, T)>) -> Option<T> {
        let word = self.cursor.peek_word();
        let (_, value) = names.find(|(name, _)| name.as_ref() == word)?;
        self.cursor.advance(word.len());
        Some(value)
    }

    fn name<N: AsRef<str>, T>(
        &mut self,
        names: impl Iterator<Item = (N, T)> + Clone,
    ) -> Result<T, Diagnostic> {
        let found = self.try_name(names.clone());
        found.ok_or_else(|| self.unknown_name(names.map(|(name, _)| name)))
    }

    #[cold]
    fn unknown_name<N: AsRef<str>>(&self, names: impl Iterator<Item = N> + Clone) -> Diagnostic {
        let word = self.cursor.peek_word();
        if word.is_empty() {
            return self.cursor.expected("a name");
        }
        let message = format!("`{word}` has no meaning here on {}", self.target);
        let examples = names.clone().take(3).map(|it| format!("`{}`", it.as_ref()));
        let examples = examples.collect::<Vec<_>>().join(", ");
        Diagnostic::new(self.cursor.next_span(), message)
            .with_help(format!("write a name such as {examples}"))
            .suggesting(word, names)
    }

    fn attribute(&mut self) -> Result<u32, Diagnostic> {
        let word = self.cursor.peek_word();
        let value = word.strip_prefix("attr").and_then(|rest| {
            let (number, channel) = rest.split_once('.')?;
            let number = number
                .parse()
                .ok()
                .filter(|it| (0..=LAST_ATTRIBUTE).contains(it))?;
            let channel = CHANNELS.iter().position(|&it| it == channel)?;
            Some(number + ATTRIBUTES * channel as i32)
        });
        let value = value.ok_or_else(|| self.cursor.expected("`attr0.x` to `attr32.w`"))?;
        self.cursor.advance(word.len());
        Ok(value as u32)
    }

    fn dimension(&mut self) -> Result<u32, Diagnostic> {
        if self.cursor.peek_word().starts_with(DIMENSION_PREFIX) {
            self.cursor.advance(DIMENSION_PREFIX.len());
        }
        self.name(DIMENSIONS.iter().map(|it| it.name).zip(0..))
    }
}

pub(crate) fn check_range(
    what: &str,
    value: i64,
    least: u32,
    most: u32,
    span: Span,
) -> Result<u32, Diagnostic> {
    if (least.into()..=most.into()).contains(&value) {
        return Ok(value as u32);
    }
    let error = Diagnostic::new(span, format!("{what} is out of range"));
    Err(error.with_help(format!("it must be from {least} to {most}")))
}

/// Sets a field to a value that is known to fit.
fn with(field: &'static Field, target: Target, packed: u32, value: u32) -> u32 {
    field.with(target, packed, value).unwrap_or(packed)
}
