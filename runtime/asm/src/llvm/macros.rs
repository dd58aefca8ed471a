//! Macros and loops.

use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashMap;

use super::arguments::{Names, Parameters, plain_argument};
use super::directives::symbol_name;
use super::source::{Line, Source};
use super::{Leaving, Pass, kernel};
use crate::cursor::{Cursor, in_word};
use crate::limits::{self, Budget};
use crate::{Diagnostic, Span, expression};

#[derive(Default)]
pub(super) struct Macros {
    defined: HashMap<String, Rc<Macro>>,
    /// How many calls there have been, which is `\@`.
    calls: usize,
    /// How many expansions are being read.
    open: usize,
    /// Whether `.altmacro` holds.
    pub(super) is_alternate: bool,
}

pub(super) struct Macro {
    parameters: Parameters,
    body: Vec<Line>,
    /// How often it has been called, which is `\+`.
    calls: Cell<usize>,
}

impl Macros {
    #[inline]
    pub(super) fn named(&self, name: &str) -> Option<Rc<Macro>> {
        self.defined.get(name).cloned()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.defined.keys().map(String::as_str)
    }
}

/// The directives that open a kind of block, and those that close it.
struct Block(&'static [&'static str], &'static [&'static str]);

const MACRO: Block = Block(&[".macro"], &[".endm", ".endmacro"]);
const LOOP: Block = Block(&[".rept", ".rep", ".irp", ".irpc"], &[".endr"]);

impl Pass<'_> {
    pub(super) fn define_macro(
        &mut self,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let mut header = *cursor;
        let body = self.body(&MACRO, span, cursor, source)?;
        let name_span = header.next_span();
        let name = symbol_name(&mut header)?;
        if self.macros.defined.contains_key(name) {
            let error = Diagnostic::new(name_span, format!("`{name}` is defined twice"));
            return Err(error.with_help("remove the first with `.purgem`"));
        }
        let defined = Rc::new(Macro {
            parameters: Parameters::read(&mut header)?,
            body,
            calls: Cell::new(0),
        });
        self.macros.defined.insert(name.to_owned(), defined);
        Ok(())
    }

    pub(super) fn purge_macro(&mut self, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let span = cursor.next_span();
        let name = symbol_name(cursor)?;
        match self.macros.defined.remove(name) {
            Some(_) => Ok(()),
            None => Err(Diagnostic::new(span, format!("there is no macro `{name}`"))),
        }
    }

    /// Handles `.exitm`, which ends the innermost macro or loop.
    pub(super) fn exit_expansion(&mut self, span: Span) -> Result<(), Diagnostic> {
        if self.macros.open == 0 {
            return Err(Diagnostic::new(span, "`.exitm` is in no block"));
        }
        self.leaving = Some(Leaving::Expansion);
        Ok(())
    }

    pub(super) fn call(
        &mut self,
        called: &Macro,
        cursor: &mut Cursor,
        source: &Source,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let values = self.bind(&called.parameters, cursor, span)?;
        let bindings = Bindings {
            names: &called.parameters.names,
            values: &values,
            calls: Some(self.macros.calls),
            turn: called.calls.replace(called.calls.get() + 1),
            is_alternate: self.macros.is_alternate,
        };
        self.macros.calls += 1;
        let call = source.call.or(Some(source.locate(span)));
        let text = bindings.expand(&called.body, call, &mut self.budget, span)?;
        self.read_expansion(&text, span).map(drop)
    }

    /// Handles `.rept`.
    pub(super) fn repeat(
        &mut self,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let mut header = *cursor;
        let body = self.body(&LOOP, span, cursor, source)?;
        let count = expression::constant(&mut header, &mut self.symbols)?;
        header.expect_end()?;
        let count = usize::try_from(count)
            .map_err(|_| Diagnostic::new(span, format!("the count is {count}")))?;
        self.budget
            .spend(count.saturating_mul(limits::STEP), span)?;
        let mut bindings = Bindings {
            names: &Names::default(),
            values: &[],
            calls: None,
            turn: 0,
            is_alternate: false,
        };
        let mut text = bindings.expand(&body, source.call, &mut self.budget, span)?;
        let varies = body.iter().any(|line| line.text.contains("\\+"));
        if !varies {
            let size = body.iter().map(Line::size).sum();
            self.budget.spend(count.saturating_mul(size), span)?;
        }
        for turn in 0..count {
            if varies && turn > 0 {
                bindings.turn = turn;
                text = bindings.expand(&body, source.call, &mut self.budget, span)?;
            }
            if !self.read_expansion(&text, span)? {
                break;
            }
        }
        Ok(())
    }

    /// Handles `.irp`, or `.irpc`, whose values are the characters of one argument.
    pub(super) fn iterate(
        &mut self,
        over_characters: bool,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let mut header = *cursor;
        let body = self.body(&LOOP, span, cursor, source)?;
        let names = Names::from_iter([(symbol_name(&mut header)?.to_owned(), 0)]);
        header.eat(b',');
        let values = if over_characters {
            let text = plain_argument(&mut header)?.unwrap_or_default();
            self.budget.spend(text.len() * limits::STEP, span)?;
            text.chars().map(String::from).collect()
        } else {
            self.argument_list(&mut header)?
        };
        header.expect_end()?;
        // The turns are all as if expanded before the first is read.
        let (calls, is_alternate) = (Some(self.macros.calls), self.macros.is_alternate);
        for (turn, values) in values.chunks(1).enumerate() {
            let bindings = Bindings {
                names: &names,
                values,
                calls,
                turn,
                is_alternate,
            };
            let text = bindings.expand(&body, source.call, &mut self.budget, span)?;
            if !self.read_expansion(&text, span)? {
                break;
            }
        }
        Ok(())
    }

    /// Says whether it was read to its end.
    fn read_expansion(&mut self, text: &Source, span: Span) -> Result<bool, Diagnostic> {
        self.macros.open += 1;
        let outcome = self.read_nested(text, span);
        self.macros.open -= 1;
        let is_whole = self.leaving.is_none();
        self.leaving.take_if(|it| *it == Leaving::Expansion);
        outcome.map(|()| is_whole)
    }

    /// Takes the lines up to the one that closes a block, and leaves the cursor after that word.
    fn body(
        &mut self,
        Block(openers, closers): &Block,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<Vec<Line>, Diagnostic> {
        let (mut lines, mut depth, mut has_yaml) = (Vec::new(), 0, false);
        loop {
            cursor.next_line();
            if cursor.rest().is_empty() {
                let message = format!("this has no `{}`", closers[0]);
                return Err(Diagnostic::new(span, message));
            }
            if cursor.at_end() || cursor.peek() == b'#' {
                continue;
            }
            let (start, first) = (cursor.mark(), cursor.peek_word());
            let is_among = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(first));
            if is_among(closers) && depth == 0 {
                cursor.word();
                return Ok(lines);
            }
            depth += i32::from(is_among(openers)) - i32::from(is_among(closers));
            has_yaml |= is_among(&[kernel::METADATA]);
            let indent = if has_yaml { cursor.gap() } else { "" };
            let text = cursor.rest_of_line().to_owned();
            if source.is_expansion() {
                self.budget.spend(limits::STEP, span)?;
            }
            lines.push(Line {
                indent: indent.to_owned(),
                text,
                span: source.locate(cursor.span_from(start)),
            });
        }
    }
}

impl Line {
    fn size(&self) -> usize {
        self.indent.len() + self.text.len() + 1
    }
}

/// What is replaced in one expansion.
struct Bindings<'a> {
    names: &'a Names,
    values: &'a [String],
    /// What `\@` stands for. A `.rept` leaves it to the blocks within.
    calls: Option<usize>,
    /// What `\+` stands for.
    turn: usize,
    /// Whether a parameter needs no backslash, and `&` may end its name.
    is_alternate: bool,
}

impl Bindings<'_> {
    fn expand(
        &self,
        body: &[Line],
        call: Option<Span>,
        budget: &mut Budget,
        span: Span,
    ) -> Result<Source<'static>, Diagnostic> {
        budget.spend(limits::STEP, span)?;
        Source::expansion(body, call, |line, out| {
            budget.spend(line.size(), span)?;
            let mut rest = &*line.text;
            while !rest.is_empty() {
                let (before, length) = (out.len(), rest.len());
                rest = self.substitute(rest, out);
                let growth = (out.len() - before).saturating_sub(length - rest.len());
                budget.spend(growth, span)?;
            }
            Ok(())
        })
    }

    /// Copies or replaces the first piece of `text`, and gives the rest.
    fn substitute<'t>(&self, text: &'t str, out: &mut String) -> &'t str {
        let mut number = itoa::Buffer::new();
        let (length, replacement) = match (text.as_bytes(), self.calls) {
            ([b'\\', b'(', b')', ..], _) => (3, ""),
            ([b'\\', b'+', ..], _) => (2, number.format(self.turn)),
            ([b'\\', b'@', ..], Some(calls)) => (2, number.format(calls)),
            ([b'\\', ..], _) => self.parameter(text, 1),
            ([first, ..], _) if self.is_alternate && in_word(*first) => self.parameter(text, 0),
            _ => {
                let is_special = |byte| byte == b'\\' || self.is_alternate && in_word(byte);
                let length = text.bytes().position(is_special).unwrap_or(text.len());
                (length, &text[..length])
            }
        };
        out.push_str(replacement);
        &text[length..]
    }

    /// The length of `text` to the end of the word at `start`, and what takes its place.
    fn parameter<'r>(&'r self, text: &'r str, start: usize) -> (usize, &'r str) {
        let end = start + text[start..].bytes().take_while(|&it| in_word(it)).count();
        match self.names.get(&text[start..end]) {
            Some(&position) => {
                let is_joined = self.is_alternate && text[end..].starts_with('&');
                (end + usize::from(is_joined), &self.values[position])
            }
            None => (end, &text[..end]),
        }
    }
}
