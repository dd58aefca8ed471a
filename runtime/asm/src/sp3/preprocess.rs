//! The part of C's preprocessor that handlers use: macros without parameters, and conditions.

use std::collections::HashMap;

use super::expression::{Expression, Kind};
use super::token::{self, NEWLINE, Token, Tokens};
use crate::limits::{self, Budget};
use crate::operator::Binary;
use crate::{Define, Diagnostic, Span};

/// An `#if` that has not ended.
struct Condition {
    span: Span,
    is_active: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
    has_else: bool,
}

struct Preprocessor<'a, 'b> {
    macros: HashMap<&'a str, Vec<Token<'a>>>,
    conditions: Vec<Condition>,
    budget: &'b mut Budget,
}

/// The tokens that are left, and the names of the macros.
pub(super) fn run<'a>(
    source: &'a str,
    defines: &'a [Define],
    budget: &mut Budget,
) -> Result<(Vec<Token<'a>>, Vec<&'a str>), Diagnostic> {
    let mut state = Preprocessor {
        macros: HashMap::new(),
        conditions: Vec::new(),
        budget,
    };
    for define in defines {
        let mut body = token::split(&define.value).map_err(|_| {
            Diagnostic::new(
                Span::default(),
                format!("the value of `-D {define}` cannot be read"),
            )
        })?;
        body.pop();
        state.macros.insert(&define.name, body);
    }
    let mut output = Vec::new();
    for line in token::split(source)?.split_inclusive(|token| token.text == NEWLINE) {
        match line {
            [hash, directive, rest @ ..] if hash.text == "#" => {
                state.directive(*directive, rest, source)?
            }
            _ if state.is_active() => state.expand(line, None, &mut Vec::new(), &mut output)?,
            _ => {}
        }
    }
    match state.conditions.last() {
        Some(open) => Err(Diagnostic::new(open.span, "this `#if` has no `#endif`")),
        None => Ok((output, state.macros.into_keys().collect())),
    }
}

impl<'a> Preprocessor<'a, '_> {
    fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|it| it.is_active)
    }

    /// `open` has the macros that are being expanded, which stay as they are within themselves.
    fn expand(
        &mut self,
        tokens: &[Token<'a>],
        used_at: Option<Span>,
        open: &mut Vec<&'a str>,
        output: &mut Vec<Token<'a>>,
    ) -> Result<(), Diagnostic> {
        for token in tokens {
            let span = used_at.unwrap_or(token.span);
            self.budget.spend(size_of::<Token>(), span)?;
            let Some(body) = self
                .macros
                .get(token.text)
                .filter(|_| !open.contains(&token.text))
                .cloned()
            else {
                output.push(Token { span, ..*token });
                continue;
            };
            if open.len() >= limits::NESTING {
                return Err(limits::too_deep(span));
            }
            open.push(token.text);
            self.expand(&body, Some(span), open, output)?;
            open.pop();
        }
        Ok(())
    }

    fn directive(
        &mut self,
        directive: Token<'a>,
        rest: &[Token<'a>],
        source: &str,
    ) -> Result<(), Diagnostic> {
        let span = directive.span;
        let unopened = || Diagnostic::new(span, format!("this `#{}` has no `#if`", directive.text));
        match directive.text {
            "if" | "ifdef" | "ifndef" => {
                let is_reached = self.is_active();
                let is_active = is_reached && self.holds(directive, rest)?;
                self.conditions.push(Condition {
                    span,
                    is_active,
                    is_settled: is_active || !is_reached,
                    has_else: false,
                });
            }
            "elif" | "else" => {
                let old = self
                    .conditions
                    .pop()
                    .filter(|it| !it.has_else)
                    .ok_or_else(unopened)?;
                let has_else = directive.text == "else";
                let is_active = !old.is_settled && (has_else || self.holds(directive, rest)?);
                self.conditions.push(Condition {
                    is_active,
                    is_settled: old.is_settled || is_active,
                    has_else,
                    ..old
                });
            }
            "endif" => _ = self.conditions.pop().ok_or_else(unopened)?,
            _ if !self.is_active() => {}
            NEWLINE => {}
            "define" => self.define(rest)?,
            "undef" => drop(self.macros.remove(Tokens::new(rest).name()?.text)),
            "error" => {
                let end = rest.last().map_or(span, |last| last.span);
                return Err(Diagnostic::new(
                    span,
                    format!("#{}", source[span.to(end).range()].trim()),
                ));
            }
            other => {
                let error = Diagnostic::new(span, format!("`#{other}` is not supported"));
                return Err(error.with_help("there are #define, #undef, #if, #ifdef, #ifndef, #elif, #else, #endif and #error"));
            }
        }
        Ok(())
    }

    fn define(&mut self, line: &[Token<'a>]) -> Result<(), Diagnostic> {
        let name = Tokens::new(line).name()?;
        let body = &line[1..line.len() - 1];
        if body
            .first()
            .is_some_and(|it| it.text == "(" && it.span.range().start == name.span.range().end)
        {
            return Err(Diagnostic::new(name.span, "a macro cannot have parameters")
                .with_help("write a `function`"));
        }
        self.macros.insert(name.text, body.to_vec());
        Ok(())
    }

    fn holds(&mut self, directive: Token<'a>, line: &[Token<'a>]) -> Result<bool, Diagnostic> {
        let (mut written, mut expanded) = (Tokens::new(line), Vec::new());
        if directive.text.ends_with("def") {
            return Ok(
                self.macros.contains_key(written.name()?.text) == (directive.text == "ifdef")
            );
        }
        while !written.is_empty() {
            let token = written.take();
            if token.text != "defined" {
                self.expand(&[token], None, &mut Vec::new(), &mut expanded)?;
                continue;
            }
            let (has_parenthesis, name) = (written.eat("("), written.name()?);
            if has_parenthesis {
                written.expect(")")?;
            }
            expanded.push(Token {
                text: if self.macros.contains_key(name.text) {
                    "1"
                } else {
                    "0"
                },
                ..token
            });
        }
        let mut tokens = Tokens::new(&expanded);
        let condition = tokens.expression()?;
        tokens.expect(NEWLINE)?;
        Ok(self.value(&condition, true)? != 0)
    }

    /// A name that is not defined is false, but as a number it is an error: it would quietly choose another chip.
    fn value(&self, expression: &Expression, is_truth: bool) -> Result<i64, Diagnostic> {
        let span = expression.span;
        let is_logical = |operator| matches!(operator, Binary::And | Binary::Or);
        match &expression.kind {
            Kind::Integer(value) => Ok(*value),
            Kind::Name(_) if is_truth => Ok(0),
            Kind::Name(name) => {
                let error = Diagnostic::new(span, format!("`{name}` is not defined"))
                    .with_help(format!("define it, as in `-D {name}=...`"));
                Err(error.suggesting(name, self.macros.keys().filter(|known| *known != name)))
            }
            Kind::Unary(operator, operand) => {
                Ok(operator.apply(self.value(operand, *operator == crate::operator::Unary::Not)?))
            }
            Kind::Choice(parts) => self.value(
                &parts[if self.value(&parts[0], true)? != 0 {
                    1
                } else {
                    2
                }],
                is_truth,
            ),
            Kind::Chain(first, rest) => rest.iter().try_fold(
                self.value(first, is_logical(rest[0].0))?,
                |left, (operator, right)| {
                    operator.decided_by(left).map_or_else(
                        || operator.apply(left, self.value(right, is_logical(*operator))?, span),
                        Ok,
                    )
                },
            ),
            _ => Err(Diagnostic::new(
                span,
                "a condition has only integers and macros",
            )),
        }
    }
}
