//! Conditions, loops and macros.

use std::rc::Rc;

use super::source::{Line, Source};
use super::{Leaving, Pass};
use crate::cursor::{Cursor, in_word};
use crate::{Diagnostic, Span, expression, limits};

/// An open `.if`.
pub(super) struct Conditional {
    pub(super) span: Span,
    active: bool,
    /// Whether no later branch may be taken.
    decided: bool,
    has_else: bool,
}

pub(super) struct Macro {
    parameters: Vec<Parameter>,
    body: Vec<Line>,
}

#[derive(Default)]
struct Parameter {
    name: String,
    default: String,
    required: bool,
    takes_rest: bool,
}

fn opens_condition(directive: &str) -> bool {
    directive.starts_with(".if")
}

impl Pass {
    #[inline]
    pub(super) fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|it| !it.active)
    }

    pub(super) fn skipped_statement(
        &mut self,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let span = cursor.next_span();
        let name = cursor.word().unwrap_or_default().to_ascii_lowercase();
        self.condition(&name, span, cursor, source).map(drop)
    }

    /// Handles `.if` and its kin, and says whether the directive was one.
    pub(super) fn condition(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        if opens_condition(name) {
            let decided = self.is_skipping();
            self.conditionals.push(Conditional {
                span: source.locate(span),
                active: false,
                decided,
                has_else: false,
            });
        } else if !matches!(name, ".elseif" | ".else" | ".endif") {
            return Ok(false);
        }
        let open = self.conditionals.pop();
        let mut open = open.ok_or_else(|| Diagnostic::new(span, "there is no open `.if`"))?;
        if name == ".endif" {
            return Ok(true);
        }
        let holds = match name {
            _ if open.has_else => Err(Diagnostic::new(span, "this comes after `.else`")),
            _ if open.decided => Ok(false),
            ".else" => Ok(true),
            _ => self.test(name, span, cursor),
        };
        open.active = holds == Ok(true);
        open.decided |= holds != Ok(false);
        open.has_else |= name == ".else";
        self.conditionals.push(open);
        if self.is_skipping() {
            cursor.rest_of_line();
        }
        holds.map(|_| true)
    }

    fn test(&mut self, name: &str, span: Span, cursor: &mut Cursor) -> Result<bool, Diagnostic> {
        let compare: fn(&i64, &i64) -> bool = match name {
            ".ifdef" | ".ifndef" | ".ifnotdef" => {
                let symbol = cursor
                    .identifier()
                    .ok_or_else(|| cursor.expected("a name"))?;
                return Ok(self.symbols.is_defined(symbol) == (name == ".ifdef"));
            }
            ".ifb" | ".ifnb" => return Ok(cursor.rest_of_line().is_empty() == (name == ".ifb")),
            ".ifc" | ".ifnc" => {
                let texts = cursor.rest_of_line().split_once(',');
                let (a, b) = texts.ok_or_else(|| cursor.expected("`,` and a second text"))?;
                return Ok((a.trim() == b.trim()) == (name == ".ifc"));
            }
            ".if" | ".ifne" | ".elseif" => i64::ne,
            ".ifeq" => i64::eq,
            ".ifgt" => i64::gt,
            ".ifge" => i64::ge,
            ".iflt" => i64::lt,
            ".ifle" => i64::le,
            _ => return Err(Diagnostic::new(span, format!("unknown directive `{name}`"))),
        };
        let value = expression::constant(cursor, &mut self.symbols)?;
        cursor.expect_end().map(|()| compare(&value, &0))
    }

    pub(super) fn define_macro(
        &mut self,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let name = cursor
            .identifier()
            .ok_or_else(|| cursor.expected("the macro's name"));
        let parameters = parameters(cursor);
        let body = body(cursor, source, span, &[".macro"], &[".endm", ".endmacro"])?;
        let (name, parameters) = (name?, parameters?);
        let defined = Rc::new(Macro { parameters, body });
        match self.macros.insert(name.to_owned(), defined) {
            Some(_) => Err(Diagnostic::new(span, format!("`{name}` is defined twice"))),
            None => Ok(()),
        }
    }

    pub(super) fn call(
        &mut self,
        called: &Macro,
        cursor: &mut Cursor,
        source: &Source,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let values = called.bind(cursor.rest_of_line(), span)?;
        let count = self.expansions.to_string();
        self.expansions += 1;
        let names = called.parameters.iter().map(|it| it.name.as_str());
        let mut bindings: Vec<_> = names.zip(values).collect();
        bindings.push(("@", &count));
        let call = source.call.or(Some(source.locate(span)));
        self.expand(&called.body, &bindings, call, span)?;
        self.leaving = self.leaving.filter(|&it| it != Leaving::Macro);
        Ok(())
    }

    /// Handles `.rept`, `.irp` and `.irpc`.
    pub(super) fn repeat(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let mut header = *cursor;
        let body = body(
            cursor,
            source,
            span,
            &[".rept", ".rep", ".irp", ".irpc"],
            &[".endr"],
        )?;
        if name.starts_with(".rep") {
            let count = expression::constant(&mut header, &mut self.symbols)?;
            header.expect_end()?;
            let count = usize::try_from(count)
                .map_err(|_| Diagnostic::new(span, "the count is negative"))?;
            let text = Source::expansion(&body, source.call, |line, out| {
                out.push_str(line);
                Ok(())
            })?;
            self.budget
                .spend(count.saturating_mul(text.len() + limits::STEP), span)?;
            return (0..count).try_for_each(|_| self.read_nested(&text, span));
        }
        let variable = header
            .identifier()
            .ok_or_else(|| header.expected("a name"))?;
        header.eat(b',');
        let list = header.rest_of_line();
        let values = match name {
            ".irpc" => list.split_inclusive(|_| true).collect(),
            _ => split_arguments(list),
        };
        let mut values = values.into_iter();
        values.try_for_each(|value| self.expand(&body, &[(variable, value)], source.call, span))
    }

    fn expand(
        &mut self,
        body: &[Line],
        bindings: &[(&str, &str)],
        call: Option<Span>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        self.budget.spend(limits::STEP, span)?;
        let text = Source::expansion(body, call, |line, out| {
            substitute(line, bindings).try_for_each(|piece| {
                out.push_str(piece);
                self.budget.spend(piece.len() + 1, span)
            })
        })?;
        self.read_nested(&text, span)
    }

    fn read_nested(&mut self, text: &Source, span: Span) -> Result<(), Diagnostic> {
        if self.depth == limits::NESTING {
            self.budget.exhaust();
            return Err(limits::too_deep(span));
        }
        self.depth += 1;
        self.read(text);
        self.depth -= 1;
        Ok(())
    }
}

/// Takes the lines up to the one that closes a block, and leaves the cursor at that one's end.
fn body(
    cursor: &mut Cursor,
    source: &Source,
    span: Span,
    openers: &[&str],
    closers: &[&str],
) -> Result<Vec<Line>, Diagnostic> {
    let (mut lines, mut depth) = (Vec::new(), 0);
    loop {
        cursor.next_line();
        if cursor.rest().is_empty() {
            return Err(Diagnostic::new(
                span,
                format!("this has no `{}`", closers[0]),
            ));
        }
        let (start, first) = (cursor.mark(), cursor.peek_word());
        let is_among = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(first));
        let text = cursor.rest_of_line().to_owned();
        if is_among(closers) && depth == 0 {
            return Ok(lines);
        }
        depth += i32::from(is_among(openers)) - i32::from(is_among(closers));
        if !text.is_empty() {
            let span = source.locate(cursor.span_from(start));
            lines.push(Line { text, span });
        }
    }
}

fn parameters(cursor: &mut Cursor) -> Result<Vec<Parameter>, Diagnostic> {
    let start = cursor.mark();
    let list = cursor.rest_of_line().trim_start_matches(',');
    let read = |text: &str| {
        let (declared, default) = text.split_once('=').unwrap_or((text, ""));
        let (name, qualifier) = declared
            .trim()
            .split_once(':')
            .unwrap_or((declared.trim(), ""));
        if name.is_empty()
            || !name.bytes().all(in_word)
            || !matches!(qualifier, "" | "req" | "vararg")
        {
            let error =
                Diagnostic::new(cursor.span_from(start), format!("`{text}` is no parameter"));
            return Err(
                error.with_help("write `name`, `name=default`, `name:req` or `name:vararg`")
            );
        }
        Ok(Parameter {
            name: name.to_owned(),
            default: default.trim().to_owned(),
            required: qualifier == "req",
            takes_rest: qualifier == "vararg",
        })
    };
    split_arguments(list).into_iter().map(read).collect()
}

impl Macro {
    /// The text of each parameter in a call.
    fn bind<'a>(&'a self, list: &'a str, span: Span) -> Result<Vec<&'a str>, Diagnostic> {
        let mut values = vec![""; self.parameters.len()];
        for (position, argument) in split_arguments(list).into_iter().enumerate() {
            let named = argument.split_once('=').and_then(|(name, value)| {
                let index = self
                    .parameters
                    .iter()
                    .position(|it| it.name == name.trim())?;
                Some((index, value.trim())).filter(|_| !value.starts_with('='))
            });
            let (index, value) = named.unwrap_or((position, argument));
            let Some(parameter) = self.parameters.get(index) else {
                let message = format!("this macro takes {} arguments", self.parameters.len());
                return Err(Diagnostic::new(span, message));
            };
            if parameter.takes_rest {
                values[index] = &list[value.as_ptr().addr() - list.as_ptr().addr()..];
                break;
            }
            values[index] = value
                .strip_prefix('"')
                .and_then(|it| it.strip_suffix('"'))
                .unwrap_or(value);
        }
        let complete = |(value, parameter): (&'a str, &'a Parameter)| match value {
            "" if parameter.required => Err(Diagnostic::new(
                span,
                format!("this call needs `{}`", parameter.name),
            )),
            "" => Ok(parameter.default.as_str()),
            _ => Ok(value),
        };
        values
            .into_iter()
            .zip(&self.parameters)
            .map(complete)
            .collect()
    }
}

/// Splits at commas, and at blanks that stand beside no operator, but not within brackets or quotes.
fn split_arguments(list: &str) -> Vec<&str> {
    let is_operator = |byte: u8| b"+-*/%&|^<>=!~,".contains(&byte);
    let (mut arguments, mut start) = (Vec::new(), 0);
    let (mut depth, mut quoted, mut previous, mut after_blank) = (0, false, b',', false);
    for (at, byte) in list.bytes().enumerate() {
        if byte.is_ascii_whitespace() {
            after_blank = true;
            continue;
        }
        let is_outside = depth == 0 && !quoted;
        if is_outside
            && (byte == b',' || after_blank && !is_operator(byte) && !is_operator(previous))
        {
            arguments.push(list[start..at].trim());
            start = at + usize::from(byte == b',');
        }
        quoted ^= byte == b'"';
        depth += i32::from(!quoted && b"([".contains(&byte))
            - i32::from(!quoted && b")]".contains(&byte));
        (previous, after_blank) = (byte, false);
    }
    arguments.extend(Some(list[start..].trim()).filter(|last| !last.is_empty()));
    arguments
}

/// The pieces of `line`, with each `\name` replaced, and each `\()` dropped.
fn substitute<'a>(line: &'a str, bindings: &'a [(&str, &str)]) -> impl Iterator<Item = &'a str> {
    let mut pieces = line.split('\\');
    let first = pieces.next();
    first.into_iter().chain(pieces.flat_map(|piece| {
        let length = match piece.bytes().position(|it| !in_word(it)) {
            Some(0) if piece.starts_with('@') => 1,
            length => length.unwrap_or(piece.len()),
        };
        let (name, rest) = piece.split_at(length);
        match (
            bindings.iter().find(|it| it.0 == name),
            piece.strip_prefix("()"),
        ) {
            (Some(&(_, value)), _) => [value, rest],
            (_, Some(rest)) => ["", rest],
            _ => ["\\", piece],
        }
    }))
}
