//! What the names in an expression mean.

use crate::operator::{Binary, Unary};
use crate::{Diagnostic, Span};

/// The value of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Known(i64),
    /// It depends on an address or on a later definition.
    Late(Late),
}

/// A scope's number for an expression that it will work out at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Late(pub(crate) u32);

/// One step of a late expression.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
}

/// The part of an instruction that a late value goes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// The literal, which is the last word.
    Literal,
    /// The distance of a branch, in the low half of the first word.
    Branch,
}

/// The symbols around an instruction. Operand parsers only hand it on to [`crate::expression`].
pub(crate) trait Scope {
    /// The value of a name, which may be `.` or `1b`.
    fn symbol(&mut self, name: &str, span: Span) -> Result<Value, Diagnostic>;

    /// The value of a name with a specifier, such as `rel32@lo`, after it.
    fn specified(&mut self, name: &str, specifier: &str, span: Span) -> Result<Value, Diagnostic> {
        undefined(&format!("`{name}@{specifier}`"), span)
    }

    /// The value of a call such as `alignto(x, 4)`.
    fn call(&mut self, name: &str, arguments: &[Value], span: Span) -> Result<Value, Diagnostic>;

    /// Keeps a step for later.
    fn defer(&mut self, step: Step, span: Span) -> Result<Value, Diagnostic>;

    /// Works a late value out from what is defined so far.
    fn force(&mut self, late: Late, span: Span) -> Result<i64, Diagnostic>;

    /// Promises to put `late` in a slot of the instruction being read.
    fn fill(&mut self, slot: Slot, late: Late, span: Span) -> Result<(), Diagnostic>;

    /// Whether the text is inline assembly, in which a placeholder stands for a Rust expression.
    fn takes_placeholders(&self) -> bool {
        false
    }
}

/// The scope of an instruction on its own.
pub(crate) struct NoSymbols;

fn undefined<T>(name: &str, span: Span) -> Result<T, Diagnostic> {
    Err(Diagnostic::new(span, format!("{name} is not defined")))
}

impl Scope for NoSymbols {
    fn symbol(&mut self, name: &str, span: Span) -> Result<Value, Diagnostic> {
        undefined(&format!("`{name}`"), span)
    }

    fn call(&mut self, name: &str, _: &[Value], span: Span) -> Result<Value, Diagnostic> {
        self.symbol(name, span)
    }

    fn defer(&mut self, _: Step, span: Span) -> Result<Value, Diagnostic> {
        undefined("this value", span)
    }

    fn force(&mut self, _: Late, span: Span) -> Result<i64, Diagnostic> {
        undefined("this value", span)
    }

    fn fill(&mut self, _: Slot, _: Late, span: Span) -> Result<(), Diagnostic> {
        undefined("this value", span)
    }
}
