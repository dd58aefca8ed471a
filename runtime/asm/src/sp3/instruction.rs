//! Fits SP3's loose operands to an instruction's own.

use wavetrap_isa::internal::{Format, Shape};
use wavetrap_isa::{
    Arg, Culprit, Encoding, Isa, Mnemonic, Modifier, Register, Request, Role, Type,
};

use super::evaluate::{Evaluator, Value};
use super::statement::Instruction;
use super::token::Token;
use crate::parse::{diagnose, split_mnemonic, unknown_instruction};
use crate::{Diagnostic, Span};

impl<'a> Evaluator<'a> {
    pub(super) fn instruction(
        &mut self,
        instruction: &'a Instruction<'a>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let (isa, word) = (self.output.isa, instruction.mnemonic);
        let unknown = || {
            unknown_instruction(word.text, word.span, isa.target())
                .suggesting(word.text, self.function_names())
        };
        let (mnemonic, suffix) = split_mnemonic(word.text).ok_or_else(unknown)?;
        let values: Vec<_> = instruction
            .operands
            .iter()
            .map(|operand| self.value(operand))
            .collect::<Result<_, _>>()?;
        let mut modifiers = Vec::new();
        for (name, value) in &instruction.modifiers {
            let (modifier, ty) = modifier_called(isa, mnemonic, *name)?;
            let value = value.as_ref().map_or(Ok(1), |value| self.integer(value))?;
            modifiers.extend((value != 0 || ty != Type::Flag).then_some((modifier, value)));
        }

        // A load to LDS names a register that it does not use.
        let skipped =
            usize::from(modifiers.iter().any(|(it, _)| *it == Modifier::Lds) && values.len() == 4);
        let encode = |format: Option<&Format>| {
            let args = fit(isa, format, &values[skipped..], &modifiers);
            Request::new(mnemonic, &args)
                .modifiers(&modifiers)
                .suffix(suffix)
                .encode(isa)
        };
        let formats = mnemonic.forms(isa.target()).map(|form| form.format());
        let mut fitting = formats
            .clone()
            .filter(|format| format.operands.len() == values.len() - skipped);
        let first = encode(fitting.next().or(formats.clone().next()));
        let encoded = first.or_else(|error| {
            fitting
                .find_map(|format| encode(Some(format)).ok())
                .ok_or(error)
        });
        let encoded = encoded.map_err(|error| {
            let operand = if let Culprit::Operand(index) = error.culprit {
                instruction.operands.get(index + skipped)
            } else {
                None
            };
            diagnose(error, operand.map_or(span, |it| it.span))
        })?;
        let label = values.iter().find_map(|value| {
            if let Value::Label(place) = value {
                Some(*place)
            } else {
                None
            }
        });
        self.output.emit(encoded, label, span)
    }
}

/// Both the target's own name for a modifier and its usual one count.
fn modifier_called(
    isa: Isa,
    mnemonic: Mnemonic,
    name: Token,
) -> Result<(Modifier, Type), Diagnostic> {
    let fields = mnemonic
        .forms(isa.target())
        .flat_map(|form| form.format().modifiers);
    let text = name.text.trim_start_matches("inst_");
    let found = fields
        .clone()
        .find(|it| it.text == text)
        .or(fields.clone().find(|it| it.modifier.name() == text));
    found.map(|it| (it.modifier, it.ty)).ok_or_else(|| {
        Diagnostic::new(
            name.span,
            format!(
                "`{mnemonic}` has no modifier `{}` on {}",
                name.text,
                isa.target()
            ),
        )
        .suggesting(text, fields.map(|it| it.text))
    })
}

fn fit(
    isa: Isa,
    format: Option<&Format>,
    values: &[Value],
    modifiers: &[(Modifier, i64)],
) -> Vec<Arg> {
    let operands = format.map_or(&[][..], |it| it.operands);
    if values.is_empty()
        && operands
            .first()
            .is_some_and(|field| field.ty == Type::EndCode)
    {
        return vec![0.into()];
    }
    let is_buffer =
        format.is_some_and(|it| matches!(it.encoding, Encoding::Mubuf | Encoding::Mtbuf));
    let address_words = modifiers
        .iter()
        .filter(|(it, _)| matches!(it, Modifier::Offen | Modifier::Idxen))
        .count() as u8;
    let args =
        values
            .iter()
            .enumerate()
            .map(|(index, value)| match (*value, operands.get(index)) {
                (Value::Registers(register), Some(field))
                    if is_buffer && field.role == Role::Addr =>
                {
                    match address_words {
                        0 => Arg::OFF,
                        words => widened(register, words).into(),
                    }
                }
                (Value::Registers(register), Some(field)) if field.ty == Type::Mask => Register {
                    words: field.size(isa.wave_size()),
                    ..register
                }
                .into(),
                (Value::Registers(register), field) => {
                    widened(register, field.map_or(1, |it| it.size(isa.wave_size()))).into()
                }
                (Value::Integer(value), _) => value.into(),
                (Value::Float(value), _) => value.into(),
                (Value::Label(_), _) => 0.into(),
                (Value::Off, _) => Arg::OFF,
            });
    args.collect()
}

/// One register stands for as many as the operand has.
fn widened(register: Register, words: u8) -> Register {
    match register.file.shape() {
        Shape::Numbered | Shape::Pair if register.words == 1 => Register {
            words: words.max(1),
            ..register
        },
        _ => register,
    }
}
