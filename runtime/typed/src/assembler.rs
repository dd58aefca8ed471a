//! Collects instructions and labels, and encodes them.

use alloc::vec::Vec;
use core::ops::Range;
use core::panic::Location;

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Arg, Instruction, Isa, Mnemonic, Modifier, Request, Suffix};

use crate::input::{Value, field_operand, hwreg_operand, message_operand};
use crate::targets::Targets;
use crate::{Asm, Error, ErrorKind, Input, Modifiers};

/// A place in a program, which branches can name before it is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(usize);

#[derive(Clone, Debug)]
struct Statement {
    mnemonic: Mnemonic,
    suffix: Suffix,
    args: Range<usize>,
    modifiers: Range<usize>,
    /// The label that it names, and which of all the operands that is.
    label: Option<(Label, usize)>,
    location: &'static Location<'static>,
}

/// Writes a program for a target that is chosen at run time. Nothing is checked until it is finished.
///
/// ```
/// use wavetrap_isa::{Mnemonic, Target};
/// use wavetrap_typed::{Assembler, s, targets::Gfx9Plus};
///
/// let mut program = Assembler::new("gfx906".parse::<Target>()?);
/// program.on::<Gfx9Plus>(|asm| {
///     asm.s_mul_hi_u32(s![0], s![1], s![2]);
/// });
/// program.emit(Mnemonic::from_name("s_nop").unwrap(), [3.into()]);
/// assert_eq!(program.finish()?.len(), 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assembler {
    isa: Isa,
    statements: Vec<Statement>,
    args: Vec<Arg>,
    modifiers: Vec<(Modifier, i64)>,
    /// The statement that each label stands before.
    labels: Vec<Option<usize>>,
    error: Option<Error>,
}

impl Assembler {
    /// An empty program.
    pub fn new(isa: impl Into<Isa>) -> Self {
        Self {
            isa: isa.into(),
            statements: Vec::new(),
            args: Vec::new(),
            modifiers: Vec::new(),
            labels: Vec::new(),
            error: None,
        }
    }

    /// Its target and wave size.
    pub const fn isa(&self) -> Isa {
        self.isa
    }

    /// Has `write` add code that is checked against `T`, if the target is one of those.
    pub fn on<T: Targets>(&mut self, write: impl FnOnce(&mut Asm<T>)) -> &mut Self {
        if T::admits(self.isa) {
            let mut asm = Asm::wrap(core::mem::replace(self, Self::new(self.isa)));
            write(&mut asm);
            core::mem::swap(self, &mut asm);
        }
        self
    }

    /// A label that has no place yet.
    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    /// Puts a label before the next instruction.
    #[track_caller]
    pub fn bind(&mut self, label: Label) {
        match self.labels.get_mut(label.0) {
            Some(place @ None) => *place = Some(self.statements.len()),
            _ => self.fail(ErrorKind::LabelNotFree),
        }
    }

    /// A new label before the next instruction.
    pub fn here(&mut self) -> Label {
        self.labels.push(Some(self.statements.len()));
        Label(self.labels.len() - 1)
    }

    #[track_caller]
    fn fail(&mut self, kind: ErrorKind) {
        let location = Location::caller();
        self.error.get_or_insert(Error { location, kind });
    }

    /// Adds an instruction. Two `v_dual_` instructions in a row are one pair.
    #[track_caller]
    pub fn emit<const N: usize>(
        &mut self,
        mnemonic: Mnemonic,
        operands: [Input; N],
    ) -> Modifiers<'_> {
        self.add_statement(mnemonic, &operands);
        Modifiers(self)
    }

    #[track_caller]
    fn add_statement(&mut self, mnemonic: Mnemonic, operands: &[Input]) {
        let (first, mut label) = (self.args.len(), None);
        for Input(value) in operands {
            let arg = match *value {
                Value::Arg(arg) => Ok(arg),
                Value::Message(message) => message_operand(self.isa, message),
                Value::Field(field) => field_operand(self.isa, field),
                Value::Hwreg(layout, offset, size) => hwreg_operand(self.isa, layout, offset, size),
                Value::Label(named) => {
                    label = Some((named, self.args.len()));
                    Ok(0.into())
                }
                Value::List(ref registers) => {
                    self.args
                        .extend(registers.iter().map(|&register| Arg::from(register)));
                    continue;
                }
            };
            match arg {
                Ok(arg) => self.args.push(arg),
                Err(kind) => self.fail(kind),
            }
        }
        self.statements.push(Statement {
            mnemonic,
            suffix: Suffix::None,
            args: first..self.args.len(),
            modifiers: self.modifiers.len()..self.modifiers.len(),
            label,
            location: Location::caller(),
        });
    }

    pub(crate) fn add_modifier(&mut self, modifier: Modifier, value: i64) {
        if let Some(last) = self.statements.last_mut() {
            self.modifiers.push((modifier, value));
            last.modifiers.end += 1;
        }
    }

    pub(crate) fn set_suffix(&mut self, suffix: Suffix) {
        if let Some(last) = self.statements.last_mut() {
            last.suffix = suffix;
        }
    }

    /// The program's machine code.
    pub fn finish(&mut self) -> Result<Vec<u8>, Error> {
        self.error.map_or(Ok(()), Err)?;
        let mut words = Vec::with_capacity(2 * self.statements.len());
        // Where each statement starts, in words, and then where the last ends.
        let mut starts = Vec::with_capacity(self.statements.len() + 1);
        while starts.len() < self.statements.len() {
            let instruction = self.encode(starts.len())?;
            starts.extend(core::iter::repeat_n(
                words.len(),
                1 + usize::from(instruction.second().is_some()),
            ));
            words.extend_from_slice(instruction.words());
        }
        starts.push(words.len());
        for (index, span) in starts.windows(2).enumerate() {
            let Statement {
                label: Some((label, arg)),
                location,
                ..
            } = self.statements[index]
            else {
                continue;
            };
            let fail = |kind| Error { location, kind };
            let place = self
                .labels
                .get(label.0)
                .copied()
                .flatten()
                .ok_or(fail(ErrorKind::UnboundLabel))?;
            let distance = starts[place] as i64 - span[1] as i64;
            self.args[arg] = i16::try_from(distance)
                .map_err(|_| fail(ErrorKind::BranchTooFar(distance)))?
                .into();
            let branch = self.encode(index)?;
            words[span[0]..span[1]]
                .iter_mut()
                .zip(branch.words())
                .for_each(|(word, new)| *word = *new);
        }
        Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }

    fn request(&self, statement: &Statement) -> Request<'_> {
        Request::new(statement.mnemonic, &self.args[statement.args.clone()])
            .modifiers(&self.modifiers[statement.modifiers.clone()])
            .suffix(statement.suffix)
    }

    /// The instruction that starts with a statement.
    fn encode(&self, index: usize) -> Result<Instruction, Error> {
        let is_half = |statement: &&Statement| {
            let first = statement.mnemonic.forms(self.isa.target()).next();
            first.is_some_and(|form| {
                form.format().has(Trait::First) || form.format().has(Trait::Second)
            })
        };
        let statement = &self.statements[index];
        let request = self.request(statement);
        let encoded = match self
            .statements
            .get(index + 1)
            .filter(|next| is_half(&statement) && is_half(next))
        {
            Some(second) => request.encode_pair(&self.request(second), self.isa),
            None => request.encode(self.isa),
        };
        encoded.map_err(|error| Error {
            location: statement.location,
            kind: error.into(),
        })
    }
}
