//! Collects instructions, data and labels.

use alloc::vec::Vec;
use core::panic::Location;

use wavetrap_isa::{Arg, Feature, Instruction, Isa, Mnemonic, Modifier, Opcode, Suffix, Type};

use crate::checks::File;
use crate::link::{self, mnemonic_of};
use crate::operands::Tuple;
use crate::source::{Entry, Item, NamedValue, Source, Statement};
use crate::targets::Targets;
use crate::{Asm, Distance, Error, ErrorKind, Input, Label, Modifiers, Program};

/// Writes a program for a target that is chosen at run time.
///
/// No method that adds to it fails. The first fault is kept, and [`Self::finish`] returns it.
///
/// ```
/// use wavetrap::isa::{Mnemonic, Target};
/// use wavetrap::typed::{Assembler, s, targets::Gfx9Plus};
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
    source: Source,
    /// Whether a label has been bound since the last entry.
    has_label: bool,
    error: Option<Error>,
}

impl Assembler {
    /// The most bytes that [`Self::align`] takes.
    pub const LARGEST_ALIGNMENT: usize = 1 << 24;

    /// An empty program.
    pub fn new(isa: impl Into<Isa>) -> Self {
        Self {
            source: Source::new(isa.into()),
            has_label: false,
            error: None,
        }
    }

    /// Its target and wave size.
    pub const fn isa(&self) -> Isa {
        self.source.isa
    }

    /// Has `write` add code that is checked against `T`, if the target is one of those.
    pub fn on<T: Targets>(&mut self, write: impl FnOnce(&mut Asm<T>)) -> &mut Self {
        if T::admits(self.isa()) {
            let mut asm = Asm::wrap(core::mem::replace(self, Self::new(self.isa())));
            write(&mut asm);
            core::mem::swap(self, &mut asm);
        }
        self
    }

    /// A label that has no place yet.
    pub fn label(&mut self) -> Label {
        self.source.labels.add(None)
    }

    /// Puts a label before whatever comes next.
    #[track_caller]
    pub fn bind(&mut self, label: Label) {
        self.has_label = true;
        let bound = self.source.labels.bind(label, self.source.entries.len());
        self.check(bound);
    }

    /// A new label before whatever comes next.
    pub fn here(&mut self) -> Label {
        self.has_label = true;
        self.source.labels.add(Some(self.source.entries.len()))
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

    /// Adds a decoded instruction bit for bit, with both halves if it is a pair. It must be for
    /// this target and wave size.
    ///
    /// A branch keeps its distance. [`Self::push_branch`] gives it a label instead.
    #[track_caller]
    pub fn push(&mut self, instruction: Instruction) {
        self.check_isa(&instruction);
        self.push_words(instruction.words());
    }

    /// Adds a decoded branch or call, which goes to `label` now.
    #[track_caller]
    pub fn push_branch(&mut self, branch: Instruction, label: Label) {
        self.check_isa(&branch);
        if !branch.operands().any(|it| it.ty == Type::Branch) {
            self.fail(ErrorKind::MisplacedLabel);
        }
        let operands = branch.operands().map(|operand| match operand.ty {
            Type::Branch => Input::from(label),
            _ => Arg::from(operand).into(),
        });
        self.add_statement(branch.mnemonic(), &Vec::from_iter(operands));
    }

    /// Adds an instruction that inline assembly has encoded.
    #[doc(hidden)]
    #[track_caller]
    pub fn push_words(&mut self, words: &[u32]) {
        let bytes = &mut self.source.bytes;
        let start = bytes.len();
        bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        self.add(Item::Code(start..self.source.bytes.len()));
    }

    /// Adds bytes as they are. If their number is no multiple of 4, call [`Self::align`] before the
    /// next instruction.
    #[track_caller]
    pub fn data(&mut self, bytes: &[u8]) {
        let start = self.source.bytes.len();
        self.source.bytes.extend(bytes);
        self.add(Item::Data(start..self.source.bytes.len()));
    }

    /// Adds the distance between two labels as four bytes of data, as a jump table needs.
    #[track_caller]
    pub fn data_distance(&mut self, distance: Distance) {
        self.add(Item::Distance(distance));
    }

    /// Pads the program to a multiple of `bytes`, which must be a power of two.
    ///
    /// The padding is zeros up to the next word, and then `s_nop 0`.
    #[track_caller]
    pub fn align(&mut self, bytes: usize) {
        match bytes.is_power_of_two() && bytes <= Self::LARGEST_ALIGNMENT {
            true => self.add(Item::Align(bytes)),
            false => self.fail(ErrorKind::Alignment(bytes)),
        }
    }

    /// The program's machine code and data.
    ///
    /// # Errors
    /// If the program has a fault that only values show, such as a label that is unbound or an
    /// offset that is too large. The error names the call that is at fault.
    pub fn finish(&mut self) -> Result<Vec<u8>, Error> {
        self.link().map(|program| program.code)
    }

    /// The same bytes as [`Self::finish`] gives, with the offset of each label.
    ///
    /// # Errors
    /// As for [`Self::finish`].
    pub fn link(&self) -> Result<Program, Error> {
        self.error.map_or(Ok(()), Err)?;
        link::link(&self.source)
    }

    /// What [`Asm::address_of`] adds, on any target.
    #[track_caller]
    pub(crate) fn add_address<F: File, const HIGH: bool>(
        &mut self,
        to: Tuple<F, 2, HIGH>,
        label: Label,
    ) {
        let (low, high) = (Input::from(to.lo()), Input::from(to.hi()));
        self.add_opcode(Opcode::SGetpcB64, &[to.into()]);
        let distance = label - self.here();
        if self.isa().target().has(Feature::ZeroExtendedPc) {
            self.add_opcode(Opcode::SSextI32I16, &[high.clone(), high.clone()]);
        }
        self.add_opcode(Opcode::SAddU32, &[low.clone(), low, distance.into()]);
        self.add_opcode(
            Opcode::SAddcU32,
            &[high.clone(), high, distance.hi().into()],
        );
    }

    #[track_caller]
    fn add_opcode(&mut self, opcode: Opcode, operands: &[Input]) {
        match mnemonic_of(opcode, self.isa()) {
            Ok(mnemonic) => self.add_statement(mnemonic, operands),
            Err(kind) => self.fail(kind),
        }
    }

    #[track_caller]
    fn add_statement(&mut self, mnemonic: Mnemonic, operands: &[Input]) {
        let first = self.source.operands.len();
        for operand in operands {
            let added = operand.resolve(self.isa(), &mut self.source.operands);
            self.check(added);
        }
        let modifiers = self.source.modifiers.len();
        self.add(Item::Statement(Statement {
            mnemonic,
            suffix: Suffix::None,
            operands: first..self.source.operands.len(),
            modifiers: modifiers..modifiers,
            hint: None,
        }));
    }

    #[track_caller]
    fn add(&mut self, item: Item) {
        self.source.entries.push(Entry {
            item,
            location: Location::caller(),
            has_label: core::mem::take(&mut self.has_label),
        });
    }

    fn last_statement(&mut self) -> Option<&mut Statement> {
        match &mut self.source.entries.last_mut()?.item {
            Item::Statement(statement) => Some(statement),
            _ => None,
        }
    }

    pub(crate) fn add_modifier(&mut self, modifier: Modifier, value: i64) {
        if let Some(last) = self.last_statement() {
            last.modifiers.end += 1;
            self.source.modifiers.push((modifier, value));
        }
    }

    pub(crate) fn set_hint(&mut self, hint: NamedValue) {
        if let Some(last) = self.last_statement() {
            last.hint = Some(hint);
        }
    }

    pub(crate) fn set_suffix(&mut self, suffix: Suffix) {
        if let Some(last) = self.last_statement() {
            last.suffix = suffix;
        }
    }

    #[track_caller]
    fn check_isa(&mut self, instruction: &Instruction) {
        if instruction.isa() != self.isa() {
            self.fail(ErrorKind::ForeignInstruction(instruction.isa()));
        }
    }

    #[track_caller]
    fn check(&mut self, result: Result<(), ErrorKind>) {
        if let Err(kind) = result {
            self.fail(kind);
        }
    }

    #[track_caller]
    pub(crate) fn fail(&mut self, kind: ErrorKind) {
        let location = Location::caller();
        self.error.get_or_insert(Error { location, kind });
    }
}
