//! `.if` and the other conditional directives.

use super::directives::{lower_case, symbol_name};
use super::{Pass, Source};
use crate::cursor::Cursor;
use crate::{Diagnostic, Span, expression};

/// An open `.if`.
pub(super) struct Conditional {
    span: Span,
    active: bool,
    /// Whether no later branch may be taken.
    decided: bool,
    has_else: bool,
}

/// What a directive that opens a condition asks.
#[derive(Clone, Copy)]
enum Test {
    /// How a number compares with zero.
    Number(fn(&i64, &i64) -> bool),
    IsDefined(bool),
    IsBlank(bool),
    AreSameTexts(bool),
    AreSameStrings(bool),
}

impl Test {
    fn of(directive: &str) -> Option<Self> {
        Some(match directive.strip_prefix(".if")? {
            "" | "ne" => Self::Number(i64::ne),
            "eq" => Self::Number(i64::eq),
            "gt" => Self::Number(i64::gt),
            "ge" => Self::Number(i64::ge),
            "lt" => Self::Number(i64::lt),
            "le" => Self::Number(i64::le),
            "def" => Self::IsDefined(true),
            "ndef" | "notdef" => Self::IsDefined(false),
            "b" => Self::IsBlank(true),
            "nb" => Self::IsBlank(false),
            "c" => Self::AreSameTexts(true),
            "nc" => Self::AreSameTexts(false),
            "eqs" => Self::AreSameStrings(true),
            "nes" => Self::AreSameStrings(false),
            _ => return None,
        })
    }
}

impl Pass<'_> {
    #[inline]
    pub(super) fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|it| !it.active)
    }

    pub(super) fn skipped_statement(
        &mut self,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        if cursor.peek() != b'.' {
            return Ok(());
        }
        let span = cursor.next_span();
        let name = lower_case(cursor.word().unwrap_or_default());
        self.condition(&name, span, cursor, source).map(drop)
    }

    /// Ends all conditions but the first `open`. That is a fault unless the text was cut short.
    pub(super) fn close_conditions(&mut self, open: usize) {
        let first = self.conditionals.get(open).map(|it| it.span);
        self.conditionals.truncate(open);
        if let Some(span) = first.filter(|_| self.leaving.is_none()) {
            self.report(Diagnostic::new(span, "this has no `.endif`"));
        }
    }

    /// Handles a directive of this kind, and says whether it was one.
    pub(super) fn condition(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        let test = Test::of(name);
        if test.is_some() {
            self.conditionals.push(Conditional {
                span: source.locate(span),
                active: false,
                decided: self.is_skipping(),
                has_else: false,
            });
        } else if !matches!(name, ".elseif" | ".else" | ".endif") {
            return Ok(false);
        }
        let open = self.conditionals.pop();
        let mut open = open.ok_or_else(|| Diagnostic::new(span, "there is no open `.if`"))?;
        if name == ".endif" {
            return cursor.expect_end().map(|()| true);
        }
        let holds = match name {
            _ if open.has_else => Err(Diagnostic::new(span, "this comes after `.else`")),
            ".else" => cursor.expect_end().map(|()| !open.decided),
            _ if open.decided => Ok(false),
            _ => self.test(test.unwrap_or(Test::Number(i64::ne)), cursor),
        };
        open.active = holds == Ok(true);
        open.decided |= holds != Ok(false);
        open.has_else |= name == ".else";
        self.conditionals.push(open);
        cursor.rest_of_line();
        holds.map(|_| true)
    }

    fn test(&mut self, test: Test, cursor: &mut Cursor) -> Result<bool, Diagnostic> {
        let holds = match test {
            Test::Number(compare) => compare(&expression::constant(cursor, &mut self.symbols)?, &0),
            Test::IsDefined(wanted) => self.symbols.is_defined(symbol_name(cursor)?) == wanted,
            Test::IsBlank(wanted) => cursor.rest_of_line().is_empty() == wanted,
            Test::AreSameTexts(wanted) => {
                let start = cursor.mark();
                while !cursor.at_end() && !cursor.is_at_unclosed_comment() && cursor.peek() != b','
                {
                    cursor.token();
                }
                let first = cursor.text(cursor.span_from(start));
                cursor.expect(b',')?;
                (first == cursor.rest_of_line()) == wanted
            }
            Test::AreSameStrings(wanted) => {
                let first = cursor.quoted()?;
                cursor.expect(b',')?;
                (first == cursor.quoted()?) == wanted
            }
        };
        cursor.expect_end().map(|()| holds)
    }
}
