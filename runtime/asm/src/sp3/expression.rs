//! Expressions, with C's operators and precedence.

use super::token::Tokens;
use crate::operator::{Binary, Unary};
use crate::{Diagnostic, Span, literal};

#[derive(Debug)]
pub(super) struct Expression<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum Kind<'a> {
    Integer(i64),
    Float(f64),
    Name(&'a str),
    Call(&'a str, Vec<Expression<'a>>),
    /// `[a, b]`
    List(Vec<Expression<'a>>),
    /// `a[first:last]`
    Range(Box<Expression<'a>>, Vec<Expression<'a>>),
    Unary(Unary, Box<Expression<'a>>),
    /// Operators that apply from left to right. A list keeps a long sum from being a deep tree.
    Chain(Box<Expression<'a>>, Vec<(Binary, Expression<'a>)>),
    /// `a ? b : c`
    Choice(Box<[Expression<'a>; 3]>),
}

/// The operator that a token is, and how tightly it binds.
fn binary(text: &str) -> Option<(Binary, u8)> {
    use Binary::*;
    let (operator, _) =
        Binary::at_start_of(text.as_bytes()).filter(|(_, length)| *length == text.len())?;
    let precedence = match operator {
        Or => 1,
        And => 2,
        BitOr => 3,
        BitXor => 4,
        BitAnd => 5,
        Equal | NotEqual => 6,
        Less | LessOrEqual | Greater | GreaterOrEqual => 7,
        ShiftLeft | SignedShiftRight => 8,
        Add | Subtract => 9,
        _ => 10,
    };
    Some((operator, precedence))
}

type Parsed<'a> = Result<Expression<'a>, Diagnostic>;

impl<'a> Tokens<'_, 'a> {
    /// Reads up to the first token that cannot continue the expression.
    pub(super) fn expression(&mut self) -> Parsed<'a> {
        self.nested(|tokens| {
            let condition = tokens.chain(1)?;
            if !tokens.eat("?") {
                return Ok(condition);
            }
            let (start, first) = (condition.span, tokens.expression()?);
            tokens.expect(":")?;
            let second = tokens.expression()?;
            Ok(tokens.since(start, Kind::Choice(Box::new([condition, first, second]))))
        })
    }

    fn since(&self, start: Span, kind: Kind<'a>) -> Expression<'a> {
        Expression {
            kind,
            span: start.to(self.last),
        }
    }

    fn chain(&mut self, loosest: u8) -> Parsed<'a> {
        let (first, mut rest) = (self.unary()?, Vec::new());
        while let Some((operator, precedence)) =
            binary(self.peek()).filter(|(_, precedence)| *precedence >= loosest)
        {
            self.take();
            rest.push((
                operator,
                self.nested(|tokens| tokens.chain(precedence + 1))?,
            ));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            self.since(first.span, Kind::Chain(Box::new(first), rest))
        })
    }

    fn unary(&mut self) -> Parsed<'a> {
        let operator = match self.peek().as_bytes() {
            &[byte] => Unary::from_byte(byte),
            _ => None,
        };
        let Some(operator) = operator else {
            let primary = self.primary()?;
            return self.ranges(primary);
        };
        let (start, operand) = (self.take().span, self.nested(Self::unary)?);
        Ok(self.since(start, Kind::Unary(operator, Box::new(operand))))
    }

    fn ranges(&mut self, base: Expression<'a>) -> Parsed<'a> {
        if !self.eat("[") {
            return Ok(base);
        }
        let mut bounds = vec![self.expression()?];
        if self.eat(":") {
            bounds.push(self.expression()?);
        }
        self.expect("]")?;
        let range = self.since(base.span, Kind::Range(Box::new(base), bounds));
        self.nested(|tokens| tokens.ranges(range))
    }

    fn primary(&mut self) -> Parsed<'a> {
        let token = self.peek_at(0);
        if !token.is_name()
            && !token
                .text
                .starts_with(|first: char| first.is_ascii_digit() || "([".contains(first))
        {
            return Err(self.expected("a value"));
        }
        let kind = match self.take().text {
            "(" => {
                let inner = self.expression()?;
                self.expect(")")?;
                inner.kind
            }
            "[" => Kind::List(self.list("]", Self::expression)?),
            name if token.is_name() && self.eat("(") => {
                Kind::Call(name, self.list(")", Self::expression)?)
            }
            name if token.is_name() => Kind::Name(name),
            number => match (literal::integer(number), literal::float(number.as_bytes())) {
                (Some(integer), _) => Kind::Integer(integer as i64),
                (_, Some((float, _))) => Kind::Float(float),
                _ => return Err(literal::bad_integer(number, token.span)),
            },
        };
        Ok(self.since(token.span, kind))
    }
}
