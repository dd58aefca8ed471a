//! Collects the code, with what SP3 adds that its source does not say.

use wavetrap_isa::registers::version;
use wavetrap_isa::{Instruction, Isa, Opcode, Request, WaveSize};
use wavetrap_object::facts::Facts;

use crate::{Assembly, Diagnostic, Label, Span, Statement};

/// How many `s_code_end` follow the code, where there is such an instruction.
const CODE_ENDS: usize = 5;

/// One label of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place(usize);

pub(super) struct Output {
    pub(super) isa: Isa,
    words: Vec<u32>,
    /// The word that each label stands before.
    places: Vec<Option<usize>>,
    /// The word of each branch, its label and its source.
    branches: Vec<(usize, Place, Span)>,
    has_version: bool,
    statements: Vec<Statement>,
    labels: Vec<Label>,
}

impl Output {
    pub(super) fn new(isa: Isa) -> Self {
        Self {
            isa,
            words: Vec::new(),
            places: Vec::new(),
            branches: Vec::new(),
            has_version: false,
            statements: Vec::new(),
            labels: Vec::new(),
        }
    }

    pub(super) fn new_place(&mut self) -> Place {
        self.places.push(None);
        Place(self.places.len() - 1)
    }

    pub(super) fn bind(&mut self, place: Place, name: &str, span: Span) -> Result<(), Diagnostic> {
        if self.places[place.0].replace(self.words.len()).is_some() {
            let error = Diagnostic::new(span, format!("the label `{name}` is defined twice"));
            return Err(error.with_help("each call of a function has labels of its own"));
        }
        self.labels.push(Label {
            name: name.into(),
            offset: 4 * self.words.len(),
        });
        Ok(())
    }

    /// The words of an instruction with at most a number for its operand, if the target has it.
    fn implied(&self, opcode: Opcode, number: Option<u32>) -> Vec<u32> {
        let args: Vec<_> = number.into_iter().map(Into::into).collect();
        let encoded = opcode
            .mnemonic(self.isa.target())
            .and_then(|it| Request::new(it, &args).encode(self.isa).ok());
        encoded.map_or(Vec::new(), |it| it.words().to_vec())
    }

    fn version(&self) -> Vec<u32> {
        let target = self.isa.target();
        let code = version::CODE.value_named(target, target.generation().name());
        let lanes = if self.isa.wave_size() == WaveSize::Wave32 {
            &version::W32
        } else {
            &version::W64
        };
        self.implied(Opcode::SVersion, code.map(|code| code | lanes.mask(target)))
    }

    fn append(&mut self, words: &[u32], span: Span) {
        let start = 4 * self.words.len();
        self.words.extend(words);
        self.statements
            .extend((!words.is_empty()).then(|| Statement {
                bytes: start..4 * self.words.len(),
                file: None,
                span,
            }));
    }

    pub(super) fn emit(
        &mut self,
        instruction: Instruction,
        label: Option<Place>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        // The branches at the start are entry points, and must stay where they are.
        if instruction.opcode() != Opcode::SBranch
            && !std::mem::replace(&mut self.has_version, true)
            && instruction.opcode() != Opcode::SVersion
        {
            self.append(&self.version(), span);
        }
        if label.is_some() && instruction.branch_target(0).is_none() {
            return Err(Diagnostic::new(span, "only a branch can name a label"));
        }
        let start = self.words.len();
        self.branches
            .extend(label.map(|label| (start, label, span)));
        self.append(instruction.words(), span);
        if instruction.opcode() == Opcode::SSetregImm32B32 {
            self.words[start] |= Facts::of(self.isa.target()).sp3_setreg_imm_fill.0;
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Assembly, Diagnostic> {
        for &(word, place, span) in &self.branches {
            let to = self.places[place.0].ok_or_else(|| {
                Diagnostic::new(span, "this branch's label is in code that is left out")
            })?;
            let distance = i16::try_from(to as i64 - word as i64 - 1);
            let distance = distance.map_err(|_| {
                Diagnostic::new(span, "this branch's label is more than 32,767 words away")
            })?;
            self.words[word] |= u32::from(distance.cast_unsigned());
        }
        self.words
            .extend(self.implied(Opcode::SCodeEnd, None).repeat(CODE_ENDS));
        // SP3 prints two words a line.
        self.words.resize(self.words.len().next_multiple_of(2), 0);
        let bytes = self.words.into_iter().flat_map(u32::to_le_bytes).collect();
        Ok(Assembly {
            statements: [(0, self.statements)].into(),
            labels: self.labels,
            ..Assembly::of_code(self.isa, bytes)
        })
    }
}
