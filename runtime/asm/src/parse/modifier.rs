//! Reads the modifiers after the operands.

use wavetrap_isa::internal::ModifierField;
use wavetrap_isa::internal::text::format::DEFAULT_FORMAT;
use wavetrap_isa::registers::TBUFFER_FORMAT;
use wavetrap_isa::{Culprit, Modifier, Target, Type};

use super::Statement;
use crate::symbolic::{self, Reader};
use crate::{Diagnostic, Span};

impl Statement {
    /// The modifiers of all the instruction's forms.
    pub(super) fn modifier_fields(
        &self,
        target: Target,
    ) -> impl Iterator<Item = &'static ModifierField> + Clone + use<> {
        let forms = self.mnemonic.forms(target);
        forms.flat_map(|form| form.format().modifiers)
    }

    /// Reads a modifier, if one is next.
    #[inline]
    pub(super) fn read_modifier(&mut self, reader: &mut Reader) -> Result<bool, Diagnostic> {
        if !reader.cursor.peek().is_ascii_lowercase() {
            return Ok(false);
        }
        let (start, word) = (reader.cursor.mark(), reader.cursor.peek_word());
        if word == "off" {
            return Ok(false);
        }
        let mut after = *reader.cursor;
        after.advance(word.len());
        let has_value = after.peek() == b':' && after.peek_at(1) != b':';
        if has_value && self.read_open_modifier(reader, word, after)? {
            return Ok(true);
        }
        let name = if word == "inst_offset" {
            "offset"
        } else {
            word
        };
        let field = self
            .modifier_fields(reader.target)
            .find(|it| it.text == name);
        let read = match field {
            Some(field) if field.ty == Type::Flag && !has_value => {
                *reader.cursor = after;
                self.note_given(field.text, reader.cursor.span_from(start))?;
                Some((field.modifier, 1))
            }
            Some(field) if has_value && !matches!(field.ty, Type::Omod | Type::DppCtrl) => {
                *reader.cursor = after;
                reader.cursor.advance(1);
                Some((field.modifier, self.read_value(reader, field)?))
            }
            _ if after.peek() == b'(' => return Ok(false),
            _ => match self.read_irregular(reader, word, has_value)? {
                Irregular::Modifier(modifier, value) => Some((modifier, value)),
                Irregular::Default => None,
                Irregular::Operand => return Ok(false),
            },
        };
        if let Some((modifier, value)) = read {
            self.add_modifier(modifier, value, reader.cursor.span_from(start))?;
        }
        Ok(true)
    }

    fn read_value(
        &mut self,
        reader: &mut Reader,
        field: &ModifierField,
    ) -> Result<i64, Diagnostic> {
        match field.ty {
            Type::Decimal | Type::SignedDecimal => reader.constant(),
            Type::OperandBits => reader.operand_bits(field),
            // `bound_ctrl:0` was once the only spelling, and named the value that such lanes read.
            Type::BoundCtrl => reader.bounded("`bound_ctrl`", 0, 1).map(|_| 1),
            ty if field.modifier == Modifier::Th => {
                let choice = reader.choice(ty)?;
                self.scopes = choice.scopes;
                Ok(choice.value.into())
            }
            ty => reader.number(ty),
        }
    }

    /// Reads the modifiers that are not written by their name.
    fn read_irregular(
        &mut self,
        reader: &mut Reader,
        word: &str,
        has_value: bool,
    ) -> Result<Irregular, Diagnostic> {
        let (target, start) = (reader.target, reader.cursor.mark());
        let flag = |name| {
            self.modifier_fields(target)
                .find(|it| it.text == name && it.ty == Type::Flag)
        };
        if let Some(flag) = word.strip_prefix("no").and_then(flag) {
            reader.cursor.advance(word.len());
            self.note_given(flag.text, reader.cursor.span_from(start))?;
            return Ok(Irregular::Default);
        }
        if let Some(pattern) = symbolic::read_lane_pattern(reader)? {
            return Ok(Irregular::Modifier(Modifier::DppCtrl, pattern.into()));
        }
        if !has_value && self.args.len() < self.format.operands.len() {
            return Ok(Irregular::Operand);
        }
        let span = reader.cursor.next_span();
        reader.cursor.advance(word.len());
        let format_part = TBUFFER_FORMAT.field(target, word);
        match word {
            "mul" | "div" if reader.cursor.eat(b':') => {
                let name = format!("{word}:{}", reader.constant()?);
                let choice = Type::Omod.choices(target).find(|it| it.name == name);
                let choice = choice.ok_or_else(|| {
                    Diagnostic::new(reader.cursor.span_from(start), "this scale does not exist")
                        .with_help("write `mul:2`, `mul:4` or `div:2`")
                })?;
                Ok(Irregular::Modifier(Modifier::Omod, choice.value.into()))
            }
            _ if let Some(part) = format_part
                && reader.cursor.eat(b':') =>
            {
                self.note_given(part.name(target), span)?;
                let format = self
                    .take_modifier(Modifier::Format)
                    .unwrap_or(DEFAULT_FORMAT.into());
                let format = reader.field(part, format as u32)?;
                Ok(Irregular::Modifier(Modifier::Format, format.into()))
            }
            "offset" if reader.cursor.eat(b':') && reader.constant()? == 0 => {
                Ok(Irregular::Default)
            }
            _ => {
                let message = format!("`{}` has no modifier `{word}` on {target}", self.mnemonic);
                let known = self.modifier_fields(target).map(|it| it.text);
                Err(Diagnostic::new(span, message).suggesting(word, known))
            }
        }
    }

    /// Refuses a second mention of what the encoder cannot tell was given twice: a flag that
    /// `no` turns off, or a part of the format.
    fn note_given(&mut self, name: &'static str, span: Span) -> Result<(), Diagnostic> {
        if self.given.contains(&name) {
            let name = name.to_ascii_lowercase();
            let message = format!("`{name}` of `{}` is given twice", self.mnemonic);
            return Err(Diagnostic::new(span, message));
        }
        let added = self.given.try_push(name);
        added.map_err(|_| Diagnostic::new(span, "too many modifiers"))
    }

    pub(super) fn add_modifier(
        &mut self,
        modifier: Modifier,
        value: i64,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let added = self.modifiers.try_push((modifier, value));
        added.map_err(|_| Diagnostic::new(span, "too many modifiers"))?;
        self.modifier_spans.push(span);
        Ok(())
    }

    fn take_modifier(&mut self, modifier: Modifier) -> Option<i64> {
        let index = self.modifiers.iter().position(|(it, _)| *it == modifier)?;
        self.modifier_spans.remove(index);
        Some(self.modifiers.remove(index).1)
    }

    /// One value of the cache hint has two names, and the scope decides which is right.
    #[inline]
    pub(super) fn check_scope(&self) -> Result<(), Diagnostic> {
        if self.scopes == u8::MAX {
            return Ok(());
        }
        let scope = self.modifiers.iter().find(|(it, _)| *it == Modifier::Scope);
        if self.scopes >> scope.map_or(0, |(_, scope)| *scope) & 1 == 1 {
            return Ok(());
        }
        let span = self.span_of(Culprit::Modifier(Modifier::Th));
        let error = Diagnostic::new(span, "this hint does not go with this scope");
        Err(error.with_help("a bypass needs `scope:SCOPE_SYS`, where its value means nothing else"))
    }
}

enum Irregular {
    Modifier(Modifier, i64),
    /// One that was given its default.
    Default,
    /// The word is no modifier.
    Operand,
}
