//! Runs a source at assembly time.

use std::collections::HashMap;

use wavetrap_isa::{Isa, Register, Target, WaveSize};
use wavetrap_object::facts::Facts;

use super::builtins;
use super::expression::{Expression, Kind as Term};
use super::output::{Output, Place};
use super::statement::{Block, File, Kind, Statement};
use super::token::Token;
use crate::limits::{self, Budget};
use crate::operator::Unary;
use crate::parse::named_register;
use crate::symbolic::check_range;
use crate::{Assembly, Diagnostic, Span};

/// How deep calls, blocks and expressions may go together.
const DEPTH: usize = 4 * limits::NESTING;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Integer(i64),
    Float(f64),
    /// The name of a whole file, such as `s`, has no words.
    Registers(Register),
    Label(Place),
    Off,
}

/// The names that belong to one call, and where the call is.
#[derive(Default)]
struct Frame<'a> {
    names: HashMap<&'a str, Value>,
    call: Option<Span>,
}

pub(super) struct Evaluator<'a> {
    file: &'a File<'a>,
    macros: &'a [&'a str],
    constants: HashMap<String, i64>,
    /// The globals, the shader, and then the calls.
    frames: Vec<Frame<'a>>,
    depth: usize,
    budget: Budget,
    errors: Vec<Diagnostic>,
    pub(super) output: Output,
}

type Evaluated<T> = Result<T, Diagnostic>;

pub(super) fn run<'a>(
    isa: Isa,
    file: &'a File<'a>,
    macros: &'a [&'a str],
    budget: Budget,
) -> Result<Assembly, Vec<Diagnostic>> {
    let mut evaluator = Evaluator {
        file,
        macros,
        constants: builtins::constants(isa.target()).into_iter().collect(),
        frames: Vec::new(),
        depth: 0,
        budget,
        errors: Vec::new(),
        output: Output::new(isa),
    };
    let ran = [&file.globals, &file.shader]
        .into_iter()
        .try_for_each(|block| {
            evaluator.frames.push(Frame::default());
            evaluator.declare_labels(block);
            evaluator.block(block).map(drop)
        });
    let Evaluator {
        mut errors, output, ..
    } = evaluator;
    errors.extend(ran.err());
    if errors.is_empty() {
        output.finish().map_err(|error| vec![error])
    } else {
        Err(errors)
    }
}

impl<'a> Evaluator<'a> {
    fn define(&mut self, name: &'a str, value: Value) {
        if let Some(frame) = self.frames.last_mut() {
            frame.names.insert(name, value);
        }
    }

    /// The variable with a name: this call's own, the shader's or a global.
    fn variable(&mut self, name: &str) -> Option<&mut Value> {
        let last = self.frames.len() - 1;
        let visible = self
            .frames
            .iter_mut()
            .enumerate()
            .rev()
            .filter(|(index, _)| *index == last || *index < 2);
        visible
            .into_iter()
            .find_map(|(_, frame)| frame.names.get_mut(name))
    }

    fn declare_labels(&mut self, block: &'a Block<'a>) {
        for statement in block {
            match &statement.kind {
                Kind::Label(name) => {
                    let place = self.output.new_place();
                    self.define(name, Value::Label(place));
                }
                Kind::If(_, first, second) | Kind::Loop(first, _, second) => [first, second]
                    .into_iter()
                    .for_each(|it| self.declare_labels(it)),
                _ => {}
            }
        }
    }

    fn nested<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<T> {
        self.budget.spend(limits::STEP, span)?;
        if self.depth >= DEPTH {
            self.budget.exhaust();
            return Err(
                Diagnostic::new(span, format!("calls are nested more than {DEPTH} deep"))
                    .with_help("look for a function that calls itself without end"),
            );
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Runs statements, and gives what a `return` among them returns.
    fn block(&mut self, block: &'a Block<'a>) -> Evaluated<Option<Value>> {
        for statement in block {
            if let Some(returned) = self.nested(statement.span, |this| this.statement(statement))? {
                return Ok(Some(returned));
            }
        }
        Ok(None)
    }

    fn statement(
        &mut self,
        Statement { kind, span }: &'a Statement<'a>,
    ) -> Evaluated<Option<Value>> {
        match kind {
            Kind::Declare(name, value) => {
                let value = self.value(value)?;
                self.define(name, value);
            }
            Kind::Assign(name, operator, value) => {
                let new = match (operator, self.named(name, *span)?) {
                    (Some(operator), Value::Integer(old)) => {
                        Value::Integer(operator.apply(old, self.integer(value)?, *span)?)
                    }
                    (Some(_), _) => {
                        return Err(Diagnostic::new(
                            *span,
                            format!("`{name}` does not hold a number"),
                        ));
                    }
                    (None, _) => self.value(value)?,
                };
                *self
                    .variable(name)
                    .ok_or_else(|| Diagnostic::new(*span, format!("`{name}` is no variable")))? =
                    new;
            }
            Kind::Label(name) => match self.named(name, *span)? {
                Value::Label(place) => self.output.bind(place, name, *span)?,
                _ => {
                    return Err(Diagnostic::new(
                        *span,
                        format!("`{name}` is both a label and a variable"),
                    ));
                }
            },
            Kind::Property(name, value) => self.property(name, *value)?,
            Kind::Call(Expression {
                kind: Term::Call(name, arguments),
                span,
            }) => drop(self.call(name, arguments, *span)?),
            Kind::Call(other) => drop(self.value(other)?),
            Kind::Instruction(instruction) => {
                let emitted = self.instruction(instruction, *span);
                emitted.or_else(|error| self.go_on_after(error))?;
            }
            Kind::Return(value) => return self.value(value).map(Some),
            Kind::If(condition, first, second) => {
                let chosen = if self.integer(condition)? != 0 {
                    first
                } else {
                    second
                };
                return self.block(chosen);
            }
            Kind::Loop(start, condition, body) => {
                let mut returned = self.block(start)?;
                while returned.is_none() && self.integer(condition)? != 0 {
                    returned = self.block(body)?;
                }
                return Ok(returned);
            }
        }
        Ok(None)
    }

    /// Notes a bad instruction, so that one run reports several.
    fn go_on_after(&mut self, error: Diagnostic) -> Evaluated<()> {
        let error = match self.frames.last().and_then(|frame| frame.call) {
            Some(call) => error.with_note(call, "in this call"),
            None => error,
        };
        if self.budget.is_spent() || self.errors.len() >= limits::ERRORS {
            return Err(error);
        }
        self.errors.push(error);
        Ok(())
    }

    fn property(&mut self, name: &str, value: Token) -> Evaluated<()> {
        let target = self.output.isa.target();
        let unfit = || {
            Diagnostic::new(
                value.span,
                format!("`{name}({})` does not suit {target}", value.text),
            )
            .with_help("choose another `--target`")
        };
        match (name, value.text) {
            ("wave_size", lanes) => {
                let size = [WaveSize::Wave32, WaveSize::Wave64]
                    .into_iter()
                    .find(|size| lanes.parse() == Ok(size.lanes()));
                self.output.isa = size
                    .and_then(|size| Isa::with_wave_size(target, size))
                    .ok_or_else(unfit)?;
                Ok(())
            }
            ("asic", chip) => {
                let names = |&target: &Target| {
                    let mut starts = Facts::of(target).sp3_chips.iter();
                    starts.any(|start| chip.starts_with(start))
                };
                let is_generation = chip.starts_with("GFX") || Target::ALL.iter().any(names);
                (names(&target) || !is_generation)
                    .then_some(())
                    .ok_or_else(unfit)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn integer(&mut self, expression: &'a Expression<'a>) -> Evaluated<i64> {
        match self.value(expression)? {
            Value::Integer(value) => Ok(value),
            _ => Err(Diagnostic::new(expression.span, "expected an integer")),
        }
    }

    fn registers(&mut self, expression: &'a Expression<'a>) -> Evaluated<Register> {
        match self.value(expression)? {
            Value::Registers(registers) => Ok(registers),
            _ => Err(Diagnostic::new(expression.span, "expected a register")),
        }
    }

    pub(super) fn value(
        &mut self,
        Expression { kind, span }: &'a Expression<'a>,
    ) -> Evaluated<Value> {
        let span = *span;
        self.nested(span, |this| match kind {
            Term::Integer(value) => Ok(Value::Integer(*value)),
            Term::Float(value) => Ok(Value::Float(*value)),
            Term::Name(name) => this.named(name, span),
            Term::Call(name, arguments) => this
                .call(name, arguments, span)?
                .ok_or_else(|| Diagnostic::new(span, format!("`{name}` returns no value"))),
            Term::List(items) => this.join(items, span).map(Value::Registers),
            Term::Range(base, bounds) => this.range(base, bounds, span).map(Value::Registers),
            Term::Unary(operator, operand) => match (operator, this.value(operand)?) {
                (_, Value::Integer(value)) => Ok(Value::Integer(operator.apply(value))),
                (Unary::Negate, Value::Float(value)) => Ok(Value::Float(-value)),
                _ => Err(Diagnostic::new(operand.span, "expected a number")),
            },
            Term::Choice(parts) => {
                let chosen = if this.integer(&parts[0])? != 0 { 1 } else { 2 };
                this.value(&parts[chosen])
            }
            Term::Chain(first, rest) => {
                let first = this.integer(first)?;
                let step = |left, (operator, right): &'a (crate::operator::Binary, _)| {
                    operator
                        .decided_by(left)
                        .map_or_else(|| operator.apply(left, this.integer(right)?, span), Ok)
                };
                rest.iter().try_fold(first, step).map(Value::Integer)
            }
        })
    }

    fn named(&mut self, name: &str, span: Span) -> Evaluated<Value> {
        let found = self
            .variable(name)
            .copied()
            .or_else(|| named_register(name).map(Value::Registers));
        let found = found
            .or_else(|| self.constants.get(name).copied().map(Value::Integer))
            .or((name == "off").then_some(Value::Off));
        found.ok_or_else(|| {
            let variables = self
                .frames
                .iter()
                .flat_map(|frame| frame.names.keys().copied());
            let known = variables
                .chain(self.macros.iter().copied())
                .chain(self.constants.keys().map(String::as_str));
            Diagnostic::new(span, format!("`{name}` is not defined"))
                .suggesting(name, known.filter(|known| *known != name))
        })
    }

    fn join(&mut self, items: &'a [Expression<'a>], span: Span) -> Evaluated<Register> {
        let (first, rest) = items
            .split_first()
            .ok_or_else(|| Diagnostic::new(span, "this list has no register"))?;
        rest.iter().try_fold(self.registers(first)?, |all, item| {
            let next = self.registers(item)?;
            let follows =
                next.file == all.file && all.index.checked_add(all.words) == Some(next.index);
            let words = all.words.checked_add(next.words).filter(|_| follows);
            Ok(Register {
                words: words.ok_or_else(|| {
                    Diagnostic::new(item.span, format!("`{next}` does not follow `{all}`"))
                })?,
                ..all
            })
        })
    }

    /// Bounds count from the first register, and may run past the last.
    fn range(
        &mut self,
        base: &'a Expression<'a>,
        bounds: &'a [Expression<'a>],
        span: Span,
    ) -> Evaluated<Register> {
        let base = self.registers(base)?;
        let bounds: Vec<_> = bounds
            .iter()
            .map(|bound| self.integer(bound))
            .collect::<Result<_, _>>()?;
        let [first, last] = [bounds[0], bounds[bounds.len() - 1]]
            .map(|bound| bound.saturating_add(base.index.into()));
        let first = check_range("the first register", first, 0, u8::MAX.into(), span)?;
        let last = check_range("the last register", last, first, first + 31, span)?;
        Ok(Register::new(
            base.file,
            first as u8,
            (last - first + 1) as u8,
        ))
    }

    pub(super) fn function_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.file.functions.keys().copied()
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &'a [Expression<'a>],
        span: Span,
    ) -> Evaluated<Option<Value>> {
        let Some(function) = self.file.functions.get(name) else {
            if !builtins::FUNCTIONS.contains(&name) {
                return Err(
                    Diagnostic::new(span, format!("there is no function `{name}`"))
                        .suggesting(name, self.function_names().chain(builtins::FUNCTIONS)),
                );
            }
            let arguments: Vec<_> = arguments
                .iter()
                .map(|argument| self.integer(argument))
                .collect::<Result<_, _>>()?;
            return builtins::call(self.output.isa.target(), name, &arguments, span)
                .map(|value| Some(Value::Integer(value)));
        };
        if function.parameters.len() != arguments.len() {
            return Err(Diagnostic::new(
                span,
                format!(
                    "`{name}` takes {} argument(s), not {}",
                    function.parameters.len(),
                    arguments.len()
                ),
            ));
        }
        self.budget
            .spend(limits::STEP * function.body.len(), span)?;
        let names = function
            .parameters
            .iter()
            .zip(arguments)
            .map(|(name, argument)| Ok((name.text, self.value(argument)?)));
        let frame = Frame {
            names: names.collect::<Evaluated<_>>()?,
            call: Some(span),
        };
        self.frames.push(frame);
        self.declare_labels(&function.body);
        let returned = self.block(&function.body);
        self.frames.pop();
        returned
    }
}
