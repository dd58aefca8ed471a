//! Encodes a program, and gives its labels their addresses.

use alloc::vec::Vec;

use wavetrap_isa::{
    Arg, ArgValue, Instruction, Isa, Mnemonic, Modifier, Opcode, Operand, Request, Type, Value,
};

use crate::label::{Label, Labels};
use crate::source::{Item, NamedValue, Pending, Source, Statement};
use crate::{Error, ErrorKind};

const WORD: usize = size_of::<u32>();

/// A finished program, which knows where its labels are.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) code: Vec<u8>,
    offsets: Labels,
}

impl Program {
    /// Its machine code and data.
    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// How many bytes lie before a label, unless that is unbound or is another program's.
    pub fn offset_of(&self, label: Label) -> Option<usize> {
        self.offsets.place(label).ok()
    }
}

pub(crate) fn link(source: &Source) -> Result<Program, Error> {
    let mut linker = Linker {
        source,
        code: Vec::with_capacity(2 * WORD * source.entries.len()),
        starts: Vec::with_capacity(source.entries.len() + 1),
        unfinished: Vec::new(),
        args: Vec::new(),
    };
    let at = |index: usize| {
        let location = source.entries[index].location;
        move |kind| Error { location, kind }
    };
    while linker.starts.len() < source.entries.len() {
        let index = linker.starts.len();
        linker.append(index).map_err(at(index))?;
    }
    linker.starts.push(linker.code.len());
    let offsets = source.labels.moved(|index| linker.starts[index]);
    for index in core::mem::take(&mut linker.unfinished) {
        linker.fill_in(index, &offsets).map_err(at(index))?;
    }
    let code = linker.code;
    Ok(Program { code, offsets })
}

struct Linker<'a> {
    source: &'a Source,
    code: Vec<u8>,
    /// Where each entry starts.
    starts: Vec<usize>,
    /// The entries that name labels. They have their final size from the start.
    unfinished: Vec<usize>,
    args: Vec<Arg>,
}

impl Linker<'_> {
    fn append(&mut self, index: usize) -> Result<(), ErrorKind> {
        let (source, start) = (self.source, self.code.len());
        self.starts.push(start);
        match &source.entries[index].item {
            Item::Statement(_) | Item::Code(_) if !start.is_multiple_of(WORD) => {
                return Err(ErrorKind::MisalignedCode);
            }
            Item::Statement(statement) => self.append_statement(index, statement)?,
            Item::Code(range) | Item::Data(range) => self.code.extend(&source.bytes[range.clone()]),
            Item::Distance(_) => {
                self.code.extend([0; WORD]);
                self.unfinished.push(index);
            }
            Item::Align(alignment) => self.pad(start.next_multiple_of(*alignment))?,
        }
        Ok(())
    }

    fn append_statement(&mut self, index: usize, statement: &Statement) -> Result<(), ErrorKind> {
        let instruction = self.encode(index, statement, None)?;
        let mut names_label = self.check(statement, &instruction)?;
        let halves = instruction.second().zip(self.source.half_at(index + 1));
        if let Some((half, second)) = halves {
            if self.source.entries[index + 1].has_label {
                return Err(ErrorKind::LabelInsidePair);
            }
            names_label |= self.check(second, &half)?;
            self.starts.push(self.code.len());
        }
        if names_label {
            self.unfinished.push(index);
        }
        self.code.extend(instruction.bytes());
        Ok(())
    }

    /// Pads with `s_nop 0`, so that a wave can run through the gap.
    fn pad(&mut self, end: usize) -> Result<(), ErrorKind> {
        let isa = self.source.isa;
        let nop = Request::new(mnemonic_of(Opcode::SNop, isa)?, &[0.into()]).encode(isa)?;
        self.code
            .resize(self.code.len().next_multiple_of(WORD).min(end), 0);
        while self.code.len() < end {
            self.code.extend(nop.bytes());
        }
        Ok(())
    }

    fn fill_in(&mut self, index: usize, offsets: &Labels) -> Result<(), ErrorKind> {
        let bytes: Vec<u8> = match &self.source.entries[index].item {
            Item::Statement(statement) => {
                let instruction = self.encode(index, statement, Some(offsets))?;
                instruction.bytes().collect()
            }
            Item::Distance(distance) => distance.word(offsets)?.to_le_bytes().into(),
            Item::Code(_) | Item::Data(_) | Item::Align(_) => return Ok(()),
        };
        self.code[self.starts[index]..][..bytes.len()].copy_from_slice(&bytes);
        Ok(())
    }

    /// The instruction that starts with a statement. Without `offsets`, each label gives zero.
    fn encode(
        &mut self,
        index: usize,
        statement: &Statement,
        offsets: Option<&Labels>,
    ) -> Result<Instruction, ErrorKind> {
        let source = self.source;
        let second = source
            .half_at(index)
            .and_then(|_| source.half_at(index + 1));
        self.args.clear();
        for half in [Some(statement), second].into_iter().flatten() {
            for &operand in &source.operands[half.operands.clone()] {
                let arg = match (operand, offsets) {
                    (Pending::Arg(arg), _) => arg,
                    (Pending::Unsigned(number), _) => number.cast_signed().into(),
                    (Pending::Branch(_), None) => 0.into(),
                    (Pending::Branch(label), Some(offsets)) => {
                        branch(self.starts[index + 1], offsets.place(label)?)?
                    }
                    (Pending::Distance(distance), _) => {
                        let word = offsets.map_or(Ok(0), |it| distance.word(it))?;
                        Arg::new(ArgValue::Literal(word))
                    }
                };
                self.args.push(arg);
            }
        }
        let request = |half: &Statement, args| {
            Request::new(half.mnemonic, args)
                .modifiers(&source.modifiers[half.modifiers.clone()])
                .suffix(half.suffix)
        };
        let (own, later) = self.args.split_at(statement.operands.len());
        let first = request(statement, own);
        Ok(match second {
            Some(second) => first.encode_pair(&request(second, later), source.isa)?,
            None => first.encode(source.isa)?,
        })
    }

    /// Checks what the encoder saw as plain numbers, and says whether there is a label among them.
    fn check(&self, statement: &Statement, encoded: &Instruction) -> Result<bool, ErrorKind> {
        if let Some(hint) = statement.hint {
            check_hint(hint, encoded)?;
        }
        let pending = &self.source.operands[statement.operands.clone()];
        if pending.iter().all(|it| matches!(it, Pending::Arg(_))) {
            return Ok(false);
        }
        let mut names_label = false;
        for (&given, operand) in pending.iter().zip(given_operands(encoded, pending.len())) {
            let is_word = operand.ty.element().bits() == u32::BITS;
            match given {
                Pending::Arg(_) => {}
                Pending::Unsigned(number) => check_unsigned(number, &operand)?,
                Pending::Branch(_) if operand.ty == Type::Branch => names_label = true,
                Pending::Distance(_) if is_word && operand.value == Value::Literal(0) => {
                    names_label = true;
                }
                Pending::Branch(_) | Pending::Distance(_) => return Err(ErrorKind::MisplacedLabel),
            }
        }
        Ok(names_label)
    }
}

pub(crate) fn mnemonic_of(opcode: Opcode, isa: Isa) -> Result<Mnemonic, ErrorKind> {
    let missing = ErrorKind::NotOnTarget(opcode.name(), isa.target());
    opcode.mnemonic(isa.target()).ok_or(missing)
}

/// The operand of a branch that ends at `from`.
fn branch(from: usize, to: usize) -> Result<Arg, ErrorKind> {
    if !to.is_multiple_of(WORD) {
        return Err(ErrorKind::MisalignedCode);
    }
    let words = (to as i64 - from as i64) / WORD as i64;
    let words = i16::try_from(words).map_err(|_| ErrorKind::BranchTooFar(words))?;
    Ok(words.into())
}

/// The operands that stand for `count` given ones, which may leave out those that are optional.
fn given_operands(encoded: &Instruction, count: usize) -> impl Iterator<Item = Operand> {
    let has_all = encoded.operands().count() == count;
    let fields = encoded.format().operands.iter();
    let given = fields.filter(move |field| has_all || !field.optional);
    given.filter_map(|field| encoded.operand_in(field))
}

/// The encoder would take a large number for a negative one, and may extend a literal's sign.
fn check_unsigned(number: u64, operand: &Operand) -> Result<(), ErrorKind> {
    let is_exact = match operand.ty.element().bits() {
        u64::BITS => operand.constant() == Some(number),
        _ => i64::try_from(number).is_ok(),
    };
    is_exact
        .then_some(())
        .ok_or(ErrorKind::InexactConstant(number))
}

/// Loads, stores and atomics give the same values other meanings, and so does the scope.
fn check_hint(hint: NamedValue, encoded: &Instruction) -> Result<(), ErrorKind> {
    let field = encoded.format().modifier(Modifier::Th);
    if field.is_none_or(|field| field.ty != hint.ty) {
        return Err(ErrorKind::HintOfOtherAccess(hint.name));
    }
    let scope = encoded.modifier(Modifier::Scope).unwrap_or_default();
    let mut choices = hint.ty.choices(encoded.isa().target());
    match choices.any(|it| it.name == hint.name && it.scopes >> scope & 1 == 1) {
        true => Ok(()),
        false => Err(ErrorKind::HintOfOtherScope(hint.name)),
    }
}
