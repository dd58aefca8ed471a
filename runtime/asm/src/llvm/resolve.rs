//! Works out the expressions that waited for labels and later definitions.

use std::borrow::Cow;
use std::rc::Rc;
use std::slice;

use wavetrap_object::write::RelocationKind;

use super::functions::Function;
use super::symbols::{Definition, Location, SymbolId, Symbols};
use crate::operator::{Binary, Unary};
use crate::scope::{Late, Step, Value};
use crate::{Diagnostic, Span, expression};

/// How many operands are looked at for a value that can also wait for the end.
const GLANCE: usize = 64;

/// One operation of a late expression.
pub(super) struct Node {
    operation: Operation,
    /// Whether an address in it means, as a literal, the distance from that literal.
    is_relative: bool,
    state: State,
}

pub(super) enum Operation {
    Symbol(SymbolId, Option<RelocationKind>),
    Step(Step),
    Call(Function, Box<[Value]>),
}

enum State {
    Fresh,
    /// Its operands are being worked out.
    Open,
    Done(Result<Resolved, Fault>),
}

/// A number, plus the address of one symbol, minus that of another.
#[derive(Clone, Copy, Default)]
pub(super) struct Resolved {
    pub(super) number: i64,
    pub(super) base: Option<SymbolId>,
    pub(super) minus: Option<SymbolId>,
    /// What a specifier on `base`, such as `@rel32@lo`, asks the linker for.
    pub(super) specifier: Option<RelocationKind>,
}

impl Resolved {
    fn negated(self) -> Result<Self, Fault> {
        if self.specifier.is_some() {
            return Err(Fault::Address);
        }
        Ok(Self {
            number: self.number.wrapping_neg(),
            base: self.minus,
            minus: self.base,
            specifier: None,
        })
    }
}

impl From<i64> for Resolved {
    fn from(number: i64) -> Self {
        Self {
            number,
            ..Self::default()
        }
    }
}

/// Why an expression has no value. Many are never used, so the message is made only when one is.
#[derive(Clone)]
pub(super) enum Fault {
    Cycle,
    Undefined(SymbolId),
    Address,
    Arithmetic(Rc<Diagnostic>),
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Self {
        Self::Arithmetic(Rc::new(error))
    }
}

impl Symbols {
    pub(super) fn node(&mut self, operation: Operation, span: Span) -> Result<Late, Diagnostic> {
        use RelocationKind::{Abs32Hi, Abs32Lo, Abs64};
        self.check_room(span)?;
        let holds_relative = |value| matches!(value, Value::Late(late) if self.is_relative(late));
        let is_relative = match operation {
            Operation::Symbol(_, kind) => !matches!(kind, Some(Abs32Lo | Abs32Hi | Abs64)),
            Operation::Step(Step::Binary(Binary::Subtract, ..)) | Operation::Call(..) => false,
            Operation::Step(Step::Binary(_, left, right)) => {
                holds_relative(left) || holds_relative(right)
            }
            Operation::Step(Step::Unary(_, operand)) => holds_relative(operand),
        };
        self.nodes.push(Node {
            operation,
            is_relative,
            state: State::Fresh,
        });
        Ok(Late(self.nodes.len() as u32 - 1))
    }

    /// LLVM's rule: a symbol in a literal is a distance, unless it is in a subtraction.
    pub(super) fn is_relative(&self, Late(index): Late) -> bool {
        self.nodes[index as usize].is_relative
    }

    /// Works a value out as far as the symbols defined so far allow.
    pub(super) fn try_resolve(&mut self, value: Value) -> Result<Resolved, Fault> {
        let outcome = self.resolve_within(value, usize::MAX);
        outcome.expect("there are fewer operands than that")
    }

    /// Resolves a value, and puts any error at `span`.
    pub(super) fn resolve(&mut self, value: Value, span: Span) -> Result<Resolved, Diagnostic> {
        let outcome = self.try_resolve(value);
        outcome.map_err(|fault| self.explain(fault, span))
    }

    /// A value that must be just a number.
    pub(super) fn number(&mut self, value: Value, span: Span) -> Result<i64, Diagnostic> {
        let outcome = self.try_resolve(value).and_then(|it| self.plain(it));
        outcome.map_err(|fault| self.explain(fault, span))
    }

    /// A value if it is quickly found. Failing costs little, however long a chain it hangs on.
    pub(super) fn glance_at(&mut self, value: Value) -> Option<Resolved> {
        self.resolve_within(value, GLANCE)?.ok()
    }

    /// Gives up after `most` operands. It keeps its own stack, since chains have no limit.
    fn resolve_within(&mut self, value: Value, mut most: usize) -> Option<Result<Resolved, Fault>> {
        let Value::Late(Late(root)) = value else {
            return Some(self.outcome(value));
        };
        let (mut stack, mut visited) = (vec![root as usize], Vec::new());
        let mut may_change = false;
        while let Some(&index) = stack.last() {
            match self.nodes[index].state {
                State::Fresh => {
                    let operands = self.operands(index);
                    let Some(left) = most.checked_sub(operands.len()) else {
                        break;
                    };
                    most = left;
                    stack.extend(operands.iter().filter_map(|&it| self.fresh(it)));
                    if let Operation::Symbol(id, _) = self.nodes[index].operation {
                        may_change |= !self[id].is_defined() && !self.is_complete;
                    }
                    self.nodes[index].state = State::Open;
                    visited.push(index);
                }
                State::Open => self.nodes[index].state = State::Done(self.evaluate(index)),
                State::Done(_) => stack.truncate(stack.len() - 1),
            }
        }
        let outcome = stack.is_empty().then(|| self.outcome(value));
        if outcome.is_none() || may_change {
            for index in visited {
                self.nodes[index].state = State::Fresh;
            }
        }
        outcome
    }

    fn operands(&self, index: usize) -> Cow<'_, [Value]> {
        match &self.nodes[index].operation {
            Operation::Symbol(id, _) => match &self[*id].definition {
                Definition::Value(value) => slice::from_ref(value).into(),
                _ => Cow::default(),
            },
            Operation::Step(Step::Unary(_, operand)) => slice::from_ref(operand).into(),
            Operation::Step(Step::Binary(_, left, right)) => vec![*left, *right].into(),
            Operation::Call(_, arguments) => Cow::Borrowed(arguments),
        }
    }

    /// The node of an operand that nothing has started on.
    fn fresh(&self, operand: Value) -> Option<usize> {
        let Value::Late(Late(index)) = operand else {
            return None;
        };
        matches!(self.nodes[index as usize].state, State::Fresh).then_some(index as usize)
    }

    /// What an operand has come to.
    fn outcome(&self, value: Value) -> Result<Resolved, Fault> {
        match value {
            Value::Known(number) => Ok(number.into()),
            Value::Late(Late(index)) => match &self.nodes[index as usize].state {
                State::Done(outcome) => outcome.clone(),
                State::Fresh | State::Open => Err(Fault::Cycle),
            },
        }
    }

    fn evaluate(&mut self, index: usize) -> Result<Resolved, Fault> {
        let number = |value| self.plain(self.outcome(value)?);
        match self.nodes[index].operation {
            Operation::Symbol(id, specifier) => self.evaluate_symbol(id, specifier),
            Operation::Step(Step::Unary(Unary::Plus, operand)) => self.outcome(operand),
            Operation::Step(Step::Unary(Unary::Negate, operand)) => {
                self.outcome(operand)?.negated()
            }
            Operation::Step(Step::Unary(op, operand)) => Ok(op.apply(number(operand)?).into()),
            Operation::Step(Step::Binary(Binary::Add, left, right)) => {
                self.sum(self.outcome(left)?, self.outcome(right)?)
            }
            Operation::Step(Step::Binary(Binary::Subtract, left, right)) => {
                self.sum(self.outcome(left)?, self.outcome(right)?.negated()?)
            }
            Operation::Step(Step::Binary(op, left, right)) if op.is_comparison() => {
                let (left, right) = (self.outcome(left)?, self.outcome(right)?);
                // Two addresses in one section compare as their distance does with zero.
                let (left, right) = match left.base.and(right.base) {
                    Some(_) => (self.sum(left, right.negated()?)?, 0.into()),
                    None => (left, right),
                };
                let (left, right) = (self.plain(left)?, self.plain(right)?);
                Ok(expression::apply(op, left, right, Span::default())?.into())
            }
            Operation::Step(Step::Binary(op, left, right)) => {
                let (left, right) = (number(left)?, number(right)?);
                Ok(expression::apply(op, left, right, Span::default())?.into())
            }
            Operation::Call(function, ref arguments) => {
                let numbers = arguments.iter().map(|&argument| number(argument));
                let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
                let result = function.apply(self.target, &numbers, Span::default());
                Ok(result?.into())
            }
        }
    }

    fn evaluate_symbol(
        &mut self,
        id: SymbolId,
        specifier: Option<RelocationKind>,
    ) -> Result<Resolved, Fault> {
        let address = Resolved {
            base: Some(id),
            specifier,
            ..Resolved::default()
        };
        let Definition::Value(value) = self[id].definition else {
            return Ok(address);
        };
        let value = self.outcome(value)?;
        if let Some(alias) = self.alias(value) {
            self[id].alias = Some(alias);
            return Ok(address);
        }
        match (specifier, value.base) {
            (None, _) => Ok(value),
            (Some(_), Some(_)) if value.specifier.is_none() => Ok(Resolved { specifier, ..value }),
            (Some(RelocationKind::Abs64), _) => Ok(self.plain(value)?.into()),
            (Some(RelocationKind::Abs32Lo), _) => Ok((self.plain(value)? & 0xffff_ffff).into()),
            (Some(RelocationKind::Abs32Hi), _) => Ok((self.plain(value)? >> 32).into()),
            (Some(_), _) => self.plain(value).map(|_| address),
        }
    }

    /// If `value` is a place in this source: the label that it starts from, and that place.
    pub(super) fn alias(&self, value: Resolved) -> Option<(SymbolId, Location)> {
        let is_plain = value.minus.is_none() && value.specifier.is_none();
        let base = value.base.filter(|_| is_plain)?;
        let mut location = self.location(base)?;
        location.offset = (location.offset).checked_add_signed(value.number.try_into().ok()?)?;
        Some((self[base].alias.map_or(base, |(label, _)| label), location))
    }

    /// Adds two values. An address and a subtracted one of the same section make a number.
    fn sum(&self, left: Resolved, right: Resolved) -> Result<Resolved, Fault> {
        let mut number = left.number.wrapping_add(right.number);
        let mut terms = [left, right];
        for (plus, minus) in [(0, 1), (1, 0)] {
            if let (Some(a), Some(b)) = (terms[plus].base, terms[minus].minus)
                && terms[plus].specifier.is_none()
                && let Some(distance) = self.distance(a, b)
            {
                number = number.wrapping_add(distance);
                (terms[plus].base, terms[minus].minus) = (None, None);
            }
        }
        let [left, right] = terms;
        if left.base.and(right.base).is_some() || left.minus.and(right.minus).is_some() {
            return Err(self.blame([left.base, right.base, left.minus, right.minus]));
        }
        Ok(Resolved {
            number,
            base: left.base.or(right.base),
            minus: left.minus.or(right.minus),
            specifier: left.specifier.or(right.specifier),
        })
    }

    /// How far `a` is after `b`, if both are in one section.
    fn distance(&self, a: SymbolId, b: SymbolId) -> Option<i64> {
        let (a, b) = (self.location(a)?, self.location(b)?);
        (a.section == b.section).then(|| (a.offset as i64).wrapping_sub(b.offset as i64))
    }

    pub(super) fn plain(&self, value: Resolved) -> Result<i64, Fault> {
        match value.base.or(value.minus) {
            None => Ok(value.number),
            Some(_) => Err(self.blame([value.base, value.minus])),
        }
    }

    /// Why these addresses make no number.
    pub(super) fn blame<const N: usize>(&self, symbols: [Option<SymbolId>; N]) -> Fault {
        let mut symbols = symbols.into_iter().flatten();
        let undefined = symbols.find(|&id| !self[id].is_defined());
        undefined.map_or(Fault::Address, Fault::Undefined)
    }

    #[cold]
    pub(super) fn explain(&self, fault: Fault, span: Span) -> Diagnostic {
        match fault {
            Fault::Cycle => Diagnostic::new(span, "this is defined by itself"),
            Fault::Undefined(id) => self.undefined(id, span),
            Fault::Address => Diagnostic::new(span, "this is an address, and a number is needed")
                .with_help("subtract a label of the same section from it"),
            Fault::Arithmetic(error) => Diagnostic::clone(&error).relocated(|_| span),
        }
    }
}
