//! Reads one instruction in LLVM's syntax.

mod modifier;
mod operand;
mod register;
pub mod template;

pub(crate) use wavetrap_isa::internal::named_register;

use arrayvec::ArrayVec;
use wavetrap_isa::internal::{Format, OperandField, Origin};
use wavetrap_isa::{
    Arg, Culprit, EncodeError, Instruction, Isa, Mnemonic, Modifier, Request, Role, Suffix, Target,
    Type,
};

use crate::cursor::Cursor;
use crate::scope::{NoSymbols, Scope};
use crate::symbolic::Reader;
use crate::{Diagnostic, Span};

/// More than any instruction has of either.
const MOST_PARTS: usize = 20;

/// Assembles one instruction, which can name no symbol.
///
/// ```
/// use wavetrap::asm::assemble_line;
/// use wavetrap::isa::Target;
///
/// let instruction = assemble_line(Target::Gfx803, "s_mov_b64 ttmp[4:5], tma")?;
/// assert_eq!(instruction.words(), [0xbef4_016e]);
/// # Ok::<(), wavetrap::asm::Diagnostic>(())
/// ```
///
/// # Errors
/// If the text is not exactly one valid instruction of the target.
pub fn assemble_line(isa: impl Into<Isa>, text: &str) -> Result<Instruction, Diagnostic> {
    let mut cursor = Cursor::new(text.trim_end());
    let instruction = instruction(isa.into(), &mut cursor, &mut NoSymbols)?;
    if !cursor.rest().is_empty() {
        return Err(Diagnostic::new(
            cursor.next_span(),
            "expected only one line",
        ));
    }
    Ok(instruction)
}

/// Reads from the mnemonic to the end of the statement.
#[inline]
pub(crate) fn instruction(
    isa: Isa,
    cursor: &mut Cursor,
    scope: &mut dyn Scope,
) -> Result<Instruction, Diagnostic> {
    let name = Name::read(isa.target(), cursor)?;
    after_name(name, isa, cursor, scope)
}

/// Reads the rest of a statement whose first word has been taken.
#[inline]
pub(crate) fn after_name(
    name: Name,
    isa: Isa,
    cursor: &mut Cursor,
    scope: &mut dyn Scope,
) -> Result<Instruction, Diagnostic> {
    let target = isa.target();
    let mut reader = Reader {
        cursor,
        scope,
        target,
    };
    let mut first = Statement::new(name);
    first.read(&mut reader)?;
    if reader.cursor.at_end() {
        let encoded = first.request().encode(isa);
        return encoded.map_err(|error| diagnose(error, first.span_of(error.culprit)));
    }
    reader.cursor.advance("::".len());
    let mut second = Statement::new(Name::read(target, reader.cursor)?);
    second.read(&mut reader)?;
    reader.cursor.expect_end()?;
    first.encode_pair(&second, isa)
}

/// An encoder's error, with its way out as the help.
#[cold]
pub(crate) fn diagnose(error: EncodeError, span: Span) -> Diagnostic {
    let text = error.to_string();
    match text.split_once("; ") {
        Some((cause, help)) => Diagnostic::new(span, cause).with_help(help),
        None => Diagnostic::new(span, text),
    }
}

/// The mnemonic and the suffix that `word` is made of.
#[inline]
pub(crate) fn split_mnemonic(word: &str) -> Option<(Mnemonic, Suffix)> {
    let ends_with = |suffix: Suffix| {
        let start = word.len().checked_sub(suffix.text().len())?;
        let (stem, end) = word.split_at_checked(start)?;
        end.eq_ignore_ascii_case(suffix.text()).then_some(stem)
    };
    let suffixes: &[_] = match word.as_bytes() {
        [.., b'e' | b'E', _, b'2'] => &[Suffix::E32],
        [.., b'e' | b'E', _, b'4'] => &[Suffix::E64],
        [.., b'a' | b'A'] => &[Suffix::Sdwa],
        [.., b'p' | b'P'] => &[Suffix::E64Dpp, Suffix::Dpp],
        _ => &[],
    };
    let split = suffixes.iter().find_map(|&it| Some((ends_with(it)?, it)));
    let (stem, suffix) = split.unwrap_or((word, Suffix::None));
    Some((Mnemonic::from_name(stem)?, suffix))
}

#[cold]
pub(crate) fn unknown_instruction(word: &str, span: Span, target: Target) -> Diagnostic {
    let known = Mnemonic::all().filter(|it| it.opcode(target).is_some());
    Diagnostic::new(span, format!("unknown instruction `{word}`"))
        .suggesting(word, known.map(Mnemonic::name))
}

/// An instruction, or half of a pair, as it is written.
struct Statement {
    mnemonic: Mnemonic,
    suffix: Suffix,
    span: Span,
    /// Its first form, which has the operands of special syntax where all the others do.
    format: &'static Format,
    args: ArrayVec<Arg, MOST_PARTS>,
    arg_spans: ArrayVec<Span, MOST_PARTS>,
    modifiers: ArrayVec<(Modifier, i64), MOST_PARTS>,
    modifier_spans: ArrayVec<Span, MOST_PARTS>,
    /// The flags and the parts of the format that it has named.
    given: ArrayVec<&'static str, MOST_PARTS>,
    /// A bit for each `scope` that the cache hint's name goes with.
    scopes: u8,
}

/// The word that starts a [`Statement`]. It is small, and so is cheaper to return.
pub(crate) struct Name {
    mnemonic: Mnemonic,
    suffix: Suffix,
    span: Span,
    format: &'static Format,
}

impl Name {
    #[inline]
    fn read(target: Target, cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        let start = cursor.mark();
        let word = cursor.word();
        let word = word.ok_or_else(|| cursor.expected("an instruction"))?;
        Self::new(target, word, cursor.span_from(start))
    }

    #[inline]
    pub(crate) fn new(target: Target, word: &str, span: Span) -> Result<Self, Diagnostic> {
        let split = split_mnemonic(word);
        let (mnemonic, suffix) = split.ok_or_else(|| unknown_instruction(word, span, target))?;
        let Some(form) = mnemonic.forms(target).next() else {
            let error = Diagnostic::new(span, format!("`{mnemonic}` does not exist on {target}"));
            return Err(error.with_help(format!("it is on {}", mnemonic.targets())));
        };
        Ok(Self {
            mnemonic,
            suffix,
            span,
            format: form.format(),
        })
    }
}

impl Statement {
    #[inline]
    fn new(name: Name) -> Self {
        Self {
            mnemonic: name.mnemonic,
            suffix: name.suffix,
            span: name.span,
            format: name.format,
            args: ArrayVec::new(),
            arg_spans: ArrayVec::new(),
            modifiers: ArrayVec::new(),
            modifier_spans: ArrayVec::new(),
            given: ArrayVec::new(),
            scopes: u8::MAX,
        }
    }

    /// Reads up to the end of the line or a `::`.
    #[inline]
    fn read(&mut self, reader: &mut Reader) -> Result<(), Diagnostic> {
        let mut after_comma = true;
        while !reader.cursor.at_end() && !reader.cursor.rest().starts_with(b"::") {
            // `scc` is a register after a comma, and otherwise a modifier.
            let is_read = match after_comma {
                true => self.read_common_registers(reader.cursor),
                false => self.read_modifier(reader)?,
            };
            if !is_read {
                self.read_part(reader)?;
            }
            after_comma = reader.cursor.eat(b',');
        }
        if let ([field], []) = (self.format.operands, &self.args[..])
            && field.ty == Type::EndCode
        {
            self.add_arg(0.into(), self.span)?;
        }
        self.check_scope()
    }

    /// The fast path of [`Self::read_part`], for a run of operands. It says whether it read any.
    #[inline(always)]
    fn read_common_registers(&mut self, cursor: &mut Cursor) -> bool {
        let (text, mut start, mut end) = (cursor.rest(), 0, 0);
        while self.number_field().is_none()
            && let Some((register, length)) = register::common(&text[start..])
            && self.args.try_push(register.into()).is_ok()
        {
            end = start + length;
            self.arg_spans.push(cursor.span_ahead(start..end));
            if !text[end..].starts_with(b", ") {
                break;
            }
            start = end + ", ".len();
        }
        if end > 0 {
            cursor.advance(end);
        }
        end > 0
    }

    /// The next operand's field, if it takes nothing but a number.
    #[inline]
    fn number_field(&self) -> Option<&'static OperandField> {
        let field = self.format.operands.get(self.args.len());
        field.filter(|it| it.origin == Origin::Immediate && it.role != Role::Soffset)
    }

    #[inline(never)]
    fn read_part(&mut self, reader: &mut Reader) -> Result<(), Diagnostic> {
        let start = reader.cursor.mark();
        let arg = match self.number_field() {
            _ if template::eat_placeholder(reader)? => Arg::OFF,
            Some(field) => reader.number(field.ty)?.into(),
            None => match operand::register(reader)? {
                Some(register) => register,
                None if self.read_modifier(reader)? => return Ok(()),
                None if reader.cursor.peek() == b'[' && self.lists_address(reader.target) => {
                    return self.read_address(reader);
                }
                None => operand::any(reader)?,
            },
        };
        self.add_arg(arg, reader.cursor.span_from(start))
    }

    fn lists_address(&self, target: Target) -> bool {
        let mut forms = self.mnemonic.forms(target);
        forms.any(|form| {
            form.format()
                .operands
                .get(self.args.len())
                .is_some_and(|it| it.parts > 0)
        })
    }

    fn read_address(&mut self, reader: &mut Reader) -> Result<(), Diagnostic> {
        reader.cursor.expect(b'[')?;
        loop {
            let start = reader.cursor.mark();
            let part = match template::eat_placeholder(reader)? {
                true => Some(Arg::OFF),
                false => operand::register(reader)?,
            };
            let part = part.ok_or_else(|| reader.cursor.expected("a VGPR"))?;
            self.add_arg(part, reader.cursor.span_from(start))?;
            if !reader.cursor.eat(b',') {
                return reader.cursor.expect(b']');
            }
        }
    }

    #[inline]
    fn add_arg(&mut self, arg: Arg, span: Span) -> Result<(), Diagnostic> {
        let added = self.args.try_push(arg);
        added.map_err(|_| Diagnostic::new(span, "too many operands"))?;
        self.arg_spans.push(span);
        Ok(())
    }

    #[inline]
    fn request(&self) -> Request<'_> {
        let request = Request::new(self.mnemonic, &self.args);
        request.suffix(self.suffix).modifiers(&self.modifiers)
    }

    fn encode_pair(&self, second: &Self, isa: Isa) -> Result<Instruction, Diagnostic> {
        let encoded = self.request().encode_pair(&second.request(), isa);
        encoded.map_err(|error| match error.culprit {
            Culprit::Operand(index) if index >= self.args.len() => {
                let culprit = Culprit::Operand(index - self.args.len());
                diagnose(error, second.span_of(culprit))
            }
            culprit if error.mnemonic == self.mnemonic => diagnose(error, self.span_of(culprit)),
            culprit => diagnose(error, second.span_of(culprit)),
        })
    }

    fn span_of(&self, culprit: Culprit) -> Span {
        let span = match culprit {
            Culprit::Operand(index) => self.arg_spans.get(index),
            Culprit::Modifier(modifier) => {
                let index = self.modifiers.iter().rposition(|(it, _)| *it == modifier);
                index.map(|index| &self.modifier_spans[index])
            }
            _ => None,
        };
        *span.unwrap_or(&self.span)
    }
}
