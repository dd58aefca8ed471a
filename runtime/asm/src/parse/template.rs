//! Reads a line of inline assembly, in which some operands and modifiers are Rust's to give.

use wavetrap_isa::internal::{OperandField, Trait};
use wavetrap_isa::registers::LaneControl;
use wavetrap_isa::{Arg, Culprit, Instruction, Isa, Mnemonic, Modifier, Suffix, Target, Type};

use super::{Name, Statement, diagnose};
use crate::cursor::{Cursor, END};
use crate::scope::{Late, Scope, Slot, Step, Value};
use crate::symbolic::Reader;
use crate::{Diagnostic, Span};

/// What the text has in the place of a Rust expression.
pub const PLACEHOLDER: char = '?';

/// One instruction.
pub enum Line {
    /// It names no label and has no placeholder.
    Encoded(Instruction),
    /// It is encoded when the program is finished. A VOPD pair has two statements.
    Open(Vec<OpenStatement>),
}

/// A statement that some form fits, as far as it is known.
pub struct OpenStatement {
    /// The instruction.
    pub mnemonic: Mnemonic,
    /// The kind of form that it asks for.
    pub suffix: Suffix,
    /// Where its mnemonic is.
    pub span: Span,
    /// Its operands, in order.
    pub operands: Vec<OpenOperand>,
    /// Its modifiers, in order.
    pub modifiers: Vec<OpenModifier>,
}

/// An operand of an [`OpenStatement`].
pub enum OpenOperand {
    /// The text gives it.
    Known(Arg),
    /// The label with this index.
    Label(usize),
    /// The placeholder at this offset, with its field in each form that fits.
    Placeholder(usize, Vec<&'static OperandField>),
}

/// A modifier of an [`OpenStatement`].
pub enum OpenModifier {
    /// The text gives its value.
    Known(Modifier, i64),
    /// The placeholder at this offset, with the name of the typed method that takes it.
    Placeholder(usize, &'static str),
}

/// Reads one instruction, whose branch may name one of `labels`.
///
/// # Errors
/// If no value of the placeholders could make it valid.
pub fn read(isa: Isa, text: &str, labels: &[&str]) -> Result<Line, Diagnostic> {
    let mut scope = Labels {
        names: labels,
        destination: None,
    };
    let statements = statements(isa.target(), text, &mut scope);
    let statements = statements.map_err(|error| explain_placeholder(error, text))?;
    if scope.destination.is_none() && !text.contains(PLACEHOLDER) {
        return super::assemble_line(isa, text).map(Line::Encoded);
    }
    let halves: &[_] = match statements.len() {
        1 => &[None],
        _ => &[Some(Trait::First), Some(Trait::Second)],
    };
    let open = statements.iter().zip(halves);
    let open = open.map(|(statement, &half)| statement.open(isa, half, text, scope.destination));
    open.collect::<Result<_, _>>().map(Line::Open)
}

fn statements(
    target: Target,
    text: &str,
    scope: &mut Labels,
) -> Result<Vec<Statement>, Diagnostic> {
    let mut reader = Reader {
        cursor: &mut Cursor::new(text),
        scope,
        target,
    };
    let read_one = |reader: &mut Reader| {
        let mut statement = Statement::new(Name::read(target, reader.cursor)?);
        statement.read(reader).map(|()| statement)
    };
    let mut statements = vec![read_one(&mut reader)?];
    if !reader.cursor.at_end() {
        reader.cursor.advance("::".len());
        statements.push(read_one(&mut reader)?);
    }
    reader.cursor.expect_end().map(|()| statements)
}

fn explain_placeholder(error: Diagnostic, text: &str) -> Diagnostic {
    match text.get(error.span().range().start..) {
        Some(rest) if rest.starts_with(PLACEHOLDER) => misplaced(error.span()),
        _ => error,
    }
}

fn misplaced(span: Span) -> Diagnostic {
    let message = "a Rust expression must be a whole operand, or the whole value of a modifier";
    Diagnostic::new(span, message)
        .with_help("move the rest inside the braces, as in `{-x.abs()}` or `{n + 4}`")
}

/// Takes a placeholder, if one is next.
#[inline]
pub(super) fn eat_placeholder(reader: &mut Reader) -> Result<bool, Diagnostic> {
    if char::from(reader.cursor.peek()) != PLACEHOLDER || !reader.scope.takes_placeholders() {
        return Ok(false);
    }
    let span = reader.cursor.next_span();
    reader.cursor.advance(1);
    // Commas are optional, so the `+ 1` of `{n} + 1` would be read as the next operand.
    match reader.cursor.peek() {
        END | b',' | b']' | b':' | b'a'..=b'z' => Ok(true),
        _ => Err(misplaced(span)),
    }
}

/// The offset of the placeholder within `span`.
fn placeholder_in(text: &str, span: Span) -> Option<usize> {
    Some(span.range().start + text.get(span.range())?.find(PLACEHOLDER)?)
}

impl Statement {
    /// Reads `word:` and a placeholder, if those are next. `colon` is after the word.
    #[inline]
    pub(super) fn read_open_modifier<'a>(
        &mut self,
        reader: &mut Reader<'_, 'a>,
        word: &str,
        mut colon: Cursor<'a>,
    ) -> Result<bool, Diagnostic> {
        colon.advance(1);
        if char::from(colon.peek()) != PLACEHOLDER || !reader.scope.takes_placeholders() {
            return Ok(false);
        }
        let (start, name) = (reader.cursor.mark(), reader.cursor.next_span());
        *reader.cursor = colon;
        eat_placeholder(reader)?;
        let (modifier, _) = self.method_for(reader.target, word, name)?;
        self.add_modifier(modifier, 0, reader.cursor.span_from(start))?;
        Ok(true)
    }

    /// The modifier that `word:` gives, and the typed method that takes its value.
    fn method_for(
        &self,
        target: Target,
        word: &str,
        span: Span,
    ) -> Result<(Modifier, &'static str), Diagnostic> {
        let is_called = |control: &&LaneControl| {
            let has_choice = control.arguments().is_some_and(|range| range.len() > 1);
            has_choice && control.text(target) == Some(word)
        };
        if let Some(control) = LaneControl::ALL.iter().find(is_called) {
            return Ok((Modifier::DppCtrl, control.name()));
        }
        if word == "quad_perm" {
            return Ok((Modifier::DppCtrl, "quad_perm"));
        }
        let mut fields = self.modifier_fields(target);
        let known = fields.clone().map(|it| it.text);
        let Some(field) = fields.find(|it| it.text == word) else {
            let name = self.mnemonic;
            let message = format!("`{name}` has no modifier `{word}` that takes a Rust expression");
            return Err(Diagnostic::new(span, message).suggesting(word, known));
        };
        // `bound_ctrl:0` sets the bit in text, and would clear it as a number.
        if matches!(field.ty, Type::Flag | Type::BoundCtrl) || field.modifier.decides_sizes() {
            let error = Diagnostic::new(span, format!("`{word}` cannot take a Rust expression"));
            return Err(error.with_help("write it out, or call the instruction's method"));
        }
        Ok((field.modifier, field.modifier.name()))
    }

    fn open(
        &self,
        isa: Isa,
        half: Option<Trait>,
        text: &str,
        destination: Option<(usize, Span)>,
    ) -> Result<OpenStatement, Diagnostic> {
        let mut unknown = Vec::new();
        let mut modifiers = Vec::new();
        for (&(modifier, value), &span) in self.modifiers.iter().zip(&self.modifier_spans) {
            let Some(at) = placeholder_in(text, span) else {
                modifiers.push(OpenModifier::Known(modifier, value));
                continue;
            };
            if modifier == Modifier::Scope && self.scopes != u8::MAX {
                return Err(hint_needs_scope(span));
            }
            let word = Cursor::starting_at(text, span.range().start).peek_word();
            let (_, method) = self.method_for(isa.target(), word, span)?;
            modifiers.push(OpenModifier::Placeholder(at, method));
            unknown.push(Culprit::Modifier(modifier));
        }
        let spans = self.arg_spans.iter().enumerate();
        let open = spans.filter(|&(_, &span)| placeholder_in(text, span).is_some());
        unknown.extend(open.map(|(index, _)| Culprit::Operand(index)));

        let forms = self.request().fitting_fields(isa, half, &unknown);
        let forms = forms.map_err(|error| diagnose(error, self.span_of(error.culprit)))?;
        let operand = |(index, &span)| match (placeholder_in(text, span), destination) {
            (Some(at), _) => {
                let fields = forms.iter().map(|fields: &Vec<_>| fields[index]);
                OpenOperand::Placeholder(at, fields.collect())
            }
            (_, Some((label, place))) if place == span => OpenOperand::Label(label),
            _ => OpenOperand::Known(self.args[index]),
        };
        Ok(OpenStatement {
            mnemonic: self.mnemonic,
            suffix: self.suffix,
            span: self.span,
            operands: self.arg_spans.iter().enumerate().map(operand).collect(),
            modifiers,
        })
    }
}

fn hint_needs_scope(span: Span) -> Diagnostic {
    Diagnostic::new(span, "the meaning of this `th` depends on the scope")
        .with_help("make both Rust expressions, so that `finish` can check them together")
}

/// The scope of inline assembly. Its only symbols are labels, and only a branch takes those.
struct Labels<'a> {
    names: &'a [&'a str],
    /// The label that the branch names, and where.
    destination: Option<(usize, Span)>,
}

fn only_for_branches<T>(span: Span) -> Result<T, Diagnostic> {
    let error = Diagnostic::new(span, "a label can only be a branch's whole operand here");
    Err(error.with_help("make it with `Asm::label`, and use `address_of` or `{end - start}`"))
}

impl Scope for Labels<'_> {
    fn symbol(&mut self, name: &str, span: Span) -> Result<Value, Diagnostic> {
        let index = self.names.iter().position(|known| *known == name);
        let late = index.map(|index| Value::Late(Late(index as u32)));
        late.ok_or_else(|| {
            Diagnostic::new(
                span,
                format!("`{name}` is no register, and no label of this block"),
            )
            .with_help(format!("for a Rust value, write `{{{name}}}`"))
            .suggesting(name, self.names)
        })
    }

    fn call(&mut self, name: &str, _: &[Value], span: Span) -> Result<Value, Diagnostic> {
        let error = Diagnostic::new(span, format!("`{name}` is not defined"));
        Err(error.with_help("put a Rust expression in braces"))
    }

    fn defer(&mut self, _: Step, span: Span) -> Result<Value, Diagnostic> {
        only_for_branches(span)
    }

    fn force(&mut self, _: Late, span: Span) -> Result<i64, Diagnostic> {
        only_for_branches(span)
    }

    fn fill(&mut self, slot: Slot, Late(label): Late, span: Span) -> Result<(), Diagnostic> {
        if slot != Slot::Branch {
            return only_for_branches(span);
        }
        self.destination = Some((label as usize, span));
        Ok(())
    }

    fn takes_placeholders(&self) -> bool {
        true
    }
}
