//! Expressions in LLVM's syntax, whose precedences are the GNU assembler's and not C's.

use crate::cursor::{Cursor, Mark, in_word};
use crate::operator::{Binary, Unary};
use crate::scope::{Scope, Slot, Step, Value};
use crate::{Diagnostic, Span, limits, literal};

/// What a `|` outside parentheses means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bar {
    /// Bitwise or.
    Or,
    /// The end of an operand written `|x|`.
    Closes,
}

/// Reads an expression whose value must be known by now: an index, an offset, a count.
#[inline]
pub(crate) fn constant(cursor: &mut Cursor, scope: &mut dyn Scope) -> Result<i64, Diagnostic> {
    constant_before(cursor, scope, Bar::Or)
}

/// Reads an expression that a `|` may end.
#[inline]
pub(crate) fn constant_before(
    cursor: &mut Cursor,
    scope: &mut dyn Scope,
    bar: Bar,
) -> Result<i64, Diagnostic> {
    let start = cursor.mark();
    match value(cursor, scope, bar)? {
        Value::Known(number) => Ok(number),
        Value::Late(late) => scope.force(late, cursor.span_from(start)),
    }
}

/// Reads a source operand. `None` means that the value comes later: the instruction must take
/// a literal of zero, which the scope overwrites.
#[inline]
pub(crate) fn source(
    cursor: &mut Cursor,
    scope: &mut dyn Scope,
    bar: Bar,
) -> Result<Option<i64>, Diagnostic> {
    for_slot(Slot::Literal, cursor, scope, bar)
}

/// Reads a branch's distance in words. A label gives zero, which the scope overwrites.
#[inline]
pub(crate) fn branch(cursor: &mut Cursor, scope: &mut dyn Scope) -> Result<i64, Diagnostic> {
    for_slot(Slot::Branch, cursor, scope, Bar::Or).map(Option::unwrap_or_default)
}

#[inline]
fn for_slot(
    slot: Slot,
    cursor: &mut Cursor,
    scope: &mut dyn Scope,
    bar: Bar,
) -> Result<Option<i64>, Diagnostic> {
    let start = cursor.mark();
    match value(cursor, scope, bar)? {
        Value::Known(number) => Ok(Some(number)),
        Value::Late(late) => scope
            .fill(slot, late, cursor.span_from(start))
            .map(|()| None),
    }
}

/// Reads any expression.
#[inline]
pub(crate) fn value(
    cursor: &mut Cursor,
    scope: &mut dyn Scope,
    bar: Bar,
) -> Result<Value, Diagnostic> {
    let mut reader = Reader {
        cursor,
        scope,
        depth: 0,
    };
    reader.binary(0, bar)
}

/// Applies an operator as LLVM does: a comparison that holds gives -1.
pub(crate) fn apply(op: Binary, left: i64, right: i64, span: Span) -> Result<i64, Diagnostic> {
    let result = op.apply(left, right, span)?;
    Ok(if op.is_comparison() { -result } else { result })
}

fn precedence(op: Binary) -> u8 {
    use Binary::*;
    match op {
        Or => 1,
        And => 2,
        Add | Subtract => 4,
        BitAnd | BitOr | BitOrNot | BitXor => 5,
        _ if op.is_comparison() => 3,
        _ => 6,
    }
}

struct Reader<'r, 'a> {
    cursor: &'r mut Cursor<'a>,
    scope: &'r mut dyn Scope,
    depth: usize,
}

impl Reader<'_, '_> {
    #[inline]
    fn operator(&self, bar: Bar) -> Option<(Binary, usize)> {
        match self.cursor.rest() {
            [b'|', ..] if bar == Bar::Closes => None,
            [b'/', b'*', ..] => None,
            [b'>', b'>', ..] => Some((Binary::ShiftRight, 2)),
            [b'<', b'>', ..] => Some((Binary::NotEqual, 2)),
            [b'!', next, ..] if *next != b'=' => Some((Binary::BitOrNot, 1)),
            rest => Binary::at_start_of(rest),
        }
    }

    /// Reads operands joined by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8, bar: Bar) -> Result<Value, Diagnostic> {
        let start = self.cursor.mark();
        let mut left = self.primary()?;
        while let Some((op, length)) = self.operator(bar)
            && precedence(op) > floor
        {
            self.cursor.advance(length);
            let right = self.binary(precedence(op), bar)?;
            let span = self.cursor.span_from(start);
            left = match (left, right) {
                (Value::Known(a), Value::Known(b)) => Value::Known(apply(op, a, b, span)?),
                _ => self.scope.defer(Step::Binary(op, left, right), span)?,
            };
        }
        Ok(left)
    }

    #[inline]
    fn primary(&mut self) -> Result<Value, Diagnostic> {
        if self.cursor.peek().is_ascii_digit()
            && let word = self.cursor.peek_word()
            && let Some(number) = literal::integer(word)
        {
            self.cursor.advance(word.len());
            return Ok(Value::Known(number as i64));
        }
        if self.depth == limits::NESTING {
            return Err(limits::too_deep(self.cursor.next_span()));
        }
        self.depth += 1;
        let value = self.compound();
        self.depth -= 1;
        value
    }

    fn compound(&mut self) -> Result<Value, Diagnostic> {
        let start = self.cursor.mark();
        if let Some(op) = Unary::from_byte(self.cursor.peek()) {
            self.cursor.advance(1);
            return match self.primary()? {
                Value::Known(number) => Ok(Value::Known(op.apply(number))),
                late => {
                    let span = self.cursor.span_from(start);
                    self.scope.defer(Step::Unary(op, late), span)
                }
            };
        }
        match self.cursor.peek() {
            b'(' => self.enclosed(b')'),
            b'[' => self.enclosed(b']'),
            b'\'' => self.character(),
            b'"' => {
                let name = self.cursor.quoted()?;
                self.symbol(name, start)
            }
            // As in LLVM, a float in an expression stands for the bits of a double.
            b'0'..=b'9' if let Some(float) = self.cursor.float() => {
                Ok(Value::Known(float.to_bits().cast_signed()))
            }
            b'0'..=b'9' if !is_numbered_label(self.cursor.peek_word()) => {
                self.cursor.integer().map(Value::Known)
            }
            byte if in_word(byte) => self.name(),
            _ => Err(self.cursor.expected("a number or a symbol")),
        }
    }

    fn enclosed(&mut self, closer: u8) -> Result<Value, Diagnostic> {
        self.cursor.advance(1);
        let value = self.binary(0, Bar::Or)?;
        self.cursor.expect(closer)?;
        Ok(value)
    }

    fn character(&mut self) -> Result<Value, Diagnostic> {
        let inside = match &self.cursor.rest()[1..] {
            [b'\\', escape @ ..] => literal::escape(escape).map(|(byte, n)| (byte, n + 1)),
            [byte @ b' '..=b'~', ..] => Some((*byte, 1)),
            _ => None,
        };
        match inside {
            Some((byte, length)) if self.cursor.peek_at(length + 1) == b'\'' => {
                self.cursor.advance(length + 2);
                Ok(Value::Known(byte.into()))
            }
            _ => Err(self.cursor.expected("one ASCII character in single quotes")),
        }
    }

    fn name(&mut self) -> Result<Value, Diagnostic> {
        let start = self.cursor.mark();
        let name = self.cursor.word().unwrap_or_default();
        let span = self.cursor.span_from(start);
        if !self.cursor.eat(b'(') {
            return self.symbol(name, start);
        }
        let mut arguments = vec![self.binary(0, Bar::Or)?];
        while self.cursor.eat(b',') {
            arguments.push(self.binary(0, Bar::Or)?);
        }
        self.cursor.expect(b')')?;
        self.scope.call(name, &arguments, span)
    }

    /// The value of the name just taken, with the specifier that may follow it.
    #[inline]
    fn symbol(&mut self, name: &str, start: Mark) -> Result<Value, Diagnostic> {
        if !self.cursor.eat(b'@') {
            return self.scope.symbol(name, self.cursor.span_from(start));
        }
        let (first, rest) = (self.cursor.mark(), self.cursor.rest().iter());
        let length = rest.take_while(|&&b| in_word(b) || b == b'@').count();
        self.cursor.advance(length);
        let specifier = self.cursor.text(self.cursor.span_from(first));
        let span = self.cursor.span_from(start);
        self.scope.specified(name, specifier, span)
    }
}

/// `1b` and `1f` are the nearest label `1:` behind and ahead.
fn is_numbered_label(word: &str) -> bool {
    let number = word.strip_suffix(['b', 'f']);
    number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scope::NoSymbols;

    fn evaluate(text: &str) -> Result<i64, String> {
        let mut cursor = Cursor::new(text);
        let value = constant(&mut cursor, &mut NoSymbols);
        let value = value.and_then(|value| cursor.expect_end().map(|()| value));
        value.map_err(|error| error.message().to_owned())
    }

    #[test]
    fn precedences_are_the_gnu_assemblers() {
        let cases = [
            ("1 + 2 << 3", 17),
            ("1 + 3 & 2", 3),
            ("4 | 1 & 1", 1),
            ("10 - 3 - 2", 5),
            ("2 < 1 + 2", -1),
            ("1 <> 1 || 2 == 2 && 7", 1),
            ("-1 >> 60", 15),
            ("0 ! -2", 1),
            ("-(2 * [1 + 2]) % 4", -2),
            ("~!0", -2),
            ("0x10 + 0b11 + 010 + 1ULL + 'a' + '\\n'", 135),
            ("0xffffffffffffffff", -1),
        ];
        for (text, value) in cases {
            assert_eq!(evaluate(text), Ok(value), "{text}");
        }
    }

    #[test]
    fn faults_are_named() {
        let cases = [
            ("1 / 0", "division by zero"),
            ("1 << 64", "cannot shift by 64 bits"),
            ("09", "`09` is not a valid integer"),
            ("0x10000000000000000", "is not a valid integer"),
            ("(1", "expected `)`, found the end of the line"),
            ("1 /* open", "this comment has no closing `*/`"),
            ("x + 1", "`x` is not defined"),
            (&"(".repeat(100_000), "nested more than"),
        ];
        for (text, message) in cases {
            assert!(evaluate(text).unwrap_err().contains(message), "{message}");
        }
    }

    #[test]
    fn a_bar_can_close_an_operand() {
        let mut cursor = Cursor::new("(1|2)+4|, v0");
        let value = source(&mut cursor, &mut NoSymbols, Bar::Closes);
        assert_eq!((value, cursor.peek()), (Ok(Some(7)), b'|'));
    }
}
