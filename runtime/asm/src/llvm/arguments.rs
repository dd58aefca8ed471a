//! The parameters of macros, and the arguments of their calls.

use foldhash::HashMap;

use super::Pass;
use crate::cursor::Cursor;
use crate::{Diagnostic, Span, expression, limits};

/// The position of each parameter, by its name.
pub(super) type Names = HashMap<String, usize>;

#[derive(Default)]
pub(super) struct Parameters {
    pub(super) names: Names,
    list: Vec<Parameter>,
}

struct Parameter {
    name: String,
    default: Option<String>,
    is_required: bool,
    takes_rest: bool,
}

impl Parameters {
    /// Reads what follows a macro's name in its definition.
    pub(super) fn read(cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        let mut parameters = Self::default();
        cursor.eat(b',');
        while !cursor.at_end() {
            let span = cursor.next_span();
            let parameter = Parameter::read(cursor)?;
            if parameters.list.last().is_some_and(|it| it.takes_rest) {
                return Err(Diagnostic::new(span, "no parameter can follow a `:vararg`"));
            }
            let (name, position) = (parameter.name.clone(), parameters.list.len());
            if parameters.names.insert(name, position).is_some() {
                let message = format!("there are two parameters `{}`", parameter.name);
                return Err(Diagnostic::new(span, message));
            }
            parameters.list.push(parameter);
            cursor.eat(b',');
        }
        Ok(parameters)
    }

    /// Takes `name=` if that is next, and gives that parameter's position.
    fn named(&self, cursor: &mut Cursor) -> Result<Option<usize>, Diagnostic> {
        let mut after = *cursor;
        let name = after.identifier();
        let Some(name) = name.filter(|_| after.peek_at(1) != b'=' && after.eat(b'=')) else {
            return Ok(None);
        };
        let position = self.names.get(name).ok_or_else(|| {
            let message = format!("this macro has no parameter `{name}`");
            Diagnostic::new(cursor.next_span(), message).suggesting(name, self.names.keys())
        })?;
        *cursor = after;
        Ok(Some(*position))
    }
}

impl Parameter {
    fn read(cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        let name = cursor.identifier();
        let name = name.ok_or_else(|| cursor.expected("the name of a parameter"))?;
        let has_qualifier = cursor.eat(b':');
        let is_required = has_qualifier && cursor.eat_word("req");
        let takes_rest = has_qualifier && !is_required && cursor.eat_word("vararg");
        if has_qualifier && !is_required && !takes_rest {
            return Err(cursor.expected("`req` or `vararg`"));
        }
        let default = match cursor.eat(b'=') {
            true => plain_argument(cursor)?,
            false => None,
        };
        Ok(Self {
            name: name.to_owned(),
            default,
            is_required,
            takes_rest,
        })
    }
}

impl Pass<'_> {
    /// Reads the arguments of the call at `span`, and gives the text of each parameter.
    pub(super) fn bind(
        &mut self,
        parameters: &Parameters,
        cursor: &mut Cursor,
        span: Span,
    ) -> Result<Vec<String>, Diagnostic> {
        let mut values = vec![None; parameters.list.len()];
        let mut next = Some(0);
        while !cursor.at_end() {
            let here = cursor.next_span();
            let named = parameters.named(cursor)?;
            let position = named.or(next).ok_or_else(|| {
                Diagnostic::new(here, "an argument after a named one needs its name too")
            })?;
            next = named.is_none().then_some(position + 1);
            let parameter = parameters.list.get(position).ok_or_else(|| {
                let message = format!("this macro takes {} arguments", parameters.list.len());
                Diagnostic::new(here, message)
            })?;
            values[position] = self.argument(cursor, parameter.takes_rest)?;
            cursor.eat(b',');
        }
        let complete = |(value, parameter): (Option<String>, &Parameter)| {
            if value.is_none() && parameter.is_required {
                let message = format!("this call needs `{}`", parameter.name);
                return Err(Diagnostic::new(span, message));
            }
            let value = value.or_else(|| parameter.default.clone());
            let value = value.unwrap_or_default();
            self.budget.spend(value.len() + 1, span).map(|()| value)
        };
        let pairs = values.into_iter().zip(&parameters.list);
        pairs.map(complete).collect()
    }

    /// Reads the values of an `.irp`. Those left out at the end do not count.
    pub(super) fn argument_list(&mut self, cursor: &mut Cursor) -> Result<Vec<String>, Diagnostic> {
        let (mut values, mut count) = (Vec::new(), 0);
        while !cursor.at_end() {
            self.budget.spend(limits::STEP, cursor.next_span())?;
            let value = self.argument(cursor, false)?;
            if value.is_some() {
                count = values.len() + 1;
            }
            values.push(value.unwrap_or_default());
            cursor.eat(b',');
        }
        values.truncate(count);
        Ok(values)
    }

    /// Reads one argument. `None` is one that is left out.
    fn argument(
        &mut self,
        cursor: &mut Cursor,
        takes_rest: bool,
    ) -> Result<Option<String>, Diagnostic> {
        if self.macros.is_alternate {
            if cursor.eat(b'%') {
                let number = expression::constant(cursor, &mut self.symbols)?;
                return Ok(Some(number.to_string()));
            }
            if cursor.peek() == b'<' {
                let text = angle_bracketed(cursor);
                let unclosed = || Diagnostic::new(cursor.next_span(), "this has no closing `>`");
                return text.ok_or_else(unclosed).map(Some);
            }
        }
        if !takes_rest {
            return plain_argument(cursor);
        }
        let rest = Some(cursor.rest_of_line()).filter(|rest| !rest.is_empty());
        cursor.expect_end().map(|()| rest.map(str::to_owned))
    }
}

/// Reads up to a comma, or to a blank that stands beside no operator, but not within parentheses.
/// Blanks beside operators and the quotes of strings are dropped.
pub(super) fn plain_argument(cursor: &mut Cursor) -> Result<Option<String>, Diagnostic> {
    let mut text = None::<String>;
    let (mut depth, mut goes_on) = (0usize, true);
    while !cursor.at_end() || depth > 0 {
        if cursor.at_end() || cursor.is_at_unclosed_comment() {
            return Err(cursor.expected("`)`"));
        }
        let (first, after_blank) = (cursor.peek(), !cursor.gap().is_empty());
        let is_operator = b"+-*/&|^<>=!~".contains(&first) || cursor.peek_word() == ".";
        if depth == 0 && (first == b',' || after_blank && !goes_on && !is_operator) {
            break;
        }
        let text = text.get_or_insert_default();
        if depth > 0 && after_blank {
            text.push(' ');
        }
        text.push_str(match first {
            b'"' => cursor.quoted()?,
            _ => cursor.token(),
        });
        depth = (depth + usize::from(first == b'(')).saturating_sub(usize::from(first == b')'));
        goes_on = is_operator;
    }
    Ok(text)
}

/// Takes `<text>`. In it, `!` makes the next character plain.
fn angle_bracketed(cursor: &mut Cursor) -> Option<String> {
    let inside = cursor.rest().strip_prefix(b"<")?.iter().copied();
    let mut bytes = inside.take_while(|&byte| byte != b'\n').enumerate();
    let mut text = Vec::new();
    loop {
        match bytes.next()? {
            (index, b'>') => {
                cursor.advance(index + "<>".len());
                return Some(String::from_utf8_lossy(&text).into_owned());
            }
            (_, b'!') => text.push(bytes.next()?.1),
            (_, byte) => text.push(byte),
        }
    }
}
