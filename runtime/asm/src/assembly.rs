//! Assembles a whole source, in either syntax.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use wavetrap_isa::Isa;
use wavetrap_object::TargetId;
use wavetrap_object::write::{self, Object, Place};

use crate::{Define, Diagnostic, IncludedFile, Includes, Span, limits, llvm, sp3};

/// A language of assembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// What LLVM reads and prints.
    #[default]
    Llvm,
    /// What Linux's trap handlers are written in.
    Sp3,
}

impl Syntax {
    /// The syntax that a source is in: SP3 if a line opens a `shader`.
    pub fn of(source: &str) -> Self {
        let opens_shader = |at: usize| {
            let before = source[..at].trim_end_matches([' ', '\t', '\u{feff}']);
            let mut after = source[at..].split_whitespace();
            (before.is_empty() || before.ends_with('\n'))
                && after.next() == Some("shader")
                && after
                    .next()
                    .is_some_and(|name| !name.starts_with(['=', ':']))
        };
        match memchr::memmem::find_iter(source.as_bytes(), "shader").any(opens_shader) {
            true => Self::Sp3,
            false => Self::Llvm,
        }
    }
}

/// The settings of an assembler.
///
/// ```
/// use wavetrap::asm::Assembler;
/// use wavetrap::isa::Target;
///
/// let source = "again: s_sleep DELAY \n s_branch again";
/// let assembler = Assembler::new(Target::Gfx900).define("DELAY=2".parse().unwrap());
/// let assembly = assembler.assemble(source).unwrap();
/// assert_eq!(assembly.code().unwrap(), [2, 0, 0x8e, 0xbf, 0xfe, 0xff, 0x82, 0xbf]);
/// ```
#[derive(Clone, Debug)]
pub struct Assembler {
    pub(crate) isa: Isa,
    pub(crate) target_id: TargetId,
    pub(crate) defines: Vec<Define>,
    pub(crate) includes: Option<Includes>,
    pub(crate) keeps_statements: bool,
    syntax: Syntax,
}

impl Assembler {
    /// An assembler of LLVM's syntax.
    pub fn new(isa: impl Into<Isa>) -> Self {
        let isa = isa.into();
        Self {
            isa,
            target_id: isa.target().into(),
            defines: Vec::new(),
            includes: None,
            keeps_statements: false,
            syntax: Syntax::default(),
        }
    }

    /// The target that a source in LLVM's syntax names in `.amdgcn_target`, if it names just one.
    pub fn target_named_in(source: &str) -> Option<TargetId> {
        llvm::target_named_in(source)
    }

    /// For the processor and the XNACK and SRAM ECC settings of `target_id`.
    #[must_use]
    pub fn target_id(mut self, target_id: TargetId) -> Self {
        if target_id.target != self.isa.target() {
            self.isa = target_id.target.into();
        }
        Self { target_id, ..self }
    }

    /// With leave to read the files that `.include` and `.incbin` name. Without it they are errors.
    #[must_use]
    pub fn includes(mut self, includes: Includes) -> Self {
        self.includes = Some(includes);
        self
    }

    /// For another syntax.
    #[must_use]
    pub fn syntax(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }

    /// With a name defined before the source starts.
    #[must_use]
    pub fn define(mut self, define: Define) -> Self {
        self.defines.push(define);
        self
    }

    /// Notes which [statement](Assembly::statements) made which bytes.
    #[must_use]
    pub fn keep_statements(mut self) -> Self {
        self.keeps_statements = true;
        self
    }

    /// Assembles `source`.
    ///
    /// # Errors
    /// The faults of the source: those in included files, and then its own in the order of their places.
    pub fn assemble(&self, source: &str) -> Result<Assembly, Vec<Diagnostic>> {
        if source.len() > limits::SOURCE {
            let message = format!("a source is at most {} GiB", limits::SOURCE >> 30);
            return Err(vec![Diagnostic::new(Span::default(), message)]);
        }
        check_line_ends(source).map_err(|error| vec![error])?;
        let result = match self.syntax {
            Syntax::Llvm => llvm::assemble(self, source),
            Syntax::Sp3 => sp3::assemble(self, source).map(|mut assembly| {
                assembly.object.target_id = self.target_id;
                assembly
            }),
        };
        result.map_err(|mut errors| {
            errors.sort_by_key(|error| error.file().is_none().then(|| error.span()));
            let mut seen = HashSet::new();
            errors.retain(|error| {
                let file = error.file().map(|file| file.path.clone());
                seen.insert((file, error.span(), error.message().to_owned()))
            });
            errors
        })
    }
}

pub(crate) fn check_line_ends(text: &str) -> Result<(), Diagnostic> {
    crate::lone_carriage_return(text).map_or(Ok(()), |at| {
        let error = Diagnostic::new(Span::new(at, at), "a line ends with CR alone");
        Err(error.with_help("save the file with LF or CRLF"))
    })
}

/// What made some bytes of the code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// Where the bytes are in the code.
    pub bytes: Range<usize>,
    /// The included file that the statement is in, or `None` for the source itself.
    pub file: Option<Arc<IncludedFile>>,
    /// Where the statement is in that text. In a macro or a function, that is its body.
    pub span: Span,
}

/// A name for a place in the code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The name.
    pub name: String,
    /// The bytes from the code's start.
    pub offset: usize,
}

/// An assembled source.
#[derive(Clone, Debug)]
pub struct Assembly {
    pub(crate) isa: Isa,
    /// Its first section is the code.
    pub(crate) object: Object,
    /// By the number of their section.
    pub(crate) statements: BTreeMap<usize, Vec<Statement>>,
    pub(crate) labels: Vec<Label>,
    pub(crate) remarks: Vec<Diagnostic>,
    pub(crate) raw_code: RawCode,
}

/// The code as it runs with no linker.
#[derive(Clone, Debug)]
pub(crate) enum RawCode {
    /// The code is the object's own.
    Same,
    /// The object's code, with the distances that it leaves to the linker filled in.
    Filled(Vec<u8>),
    /// There is none, for this reason.
    NeedsLinker(Diagnostic),
}

impl Assembly {
    /// Code with no data and no symbols.
    pub(crate) fn of_code(isa: Isa, bytes: Vec<u8>) -> Self {
        let mut object = Object::new(isa.target().into());
        object.sections.push(Self::text_section(bytes));
        Self {
            isa,
            object,
            statements: BTreeMap::new(),
            labels: Vec::new(),
            remarks: Vec::new(),
            raw_code: RawCode::Same,
        }
    }

    pub(crate) fn text_section(bytes: Vec<u8>) -> write::Section {
        let mut section = write::Section::new(".text");
        section.alignment = 4;
        section.bytes = bytes;
        section
    }

    /// The processor and the wave size, which a source may have set.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// The machine code.
    ///
    /// # Errors
    /// If it is in several sections, or names what only a linker knows. [`Self::to_object`] takes both.
    pub fn code(&self) -> Result<&[u8], Diagnostic> {
        match &self.raw_code {
            RawCode::Same => Ok(&self.object.sections[0].bytes),
            RawCode::Filled(bytes) => Ok(bytes),
            RawCode::NeedsLinker(reason) => Err(reason.clone()),
        }
    }

    /// The warnings, and what the source printed with `.print`.
    pub fn remarks(&self) -> &[Diagnostic] {
        &self.remarks
    }

    /// All of it, as a relocatable code object.
    ///
    /// # Errors
    /// If its sections, symbols or metadata cannot be written as an ELF file.
    pub fn to_object(&self) -> Result<Vec<u8>, write::Error> {
        self.object.to_bytes()
    }

    /// The statements that made the code, in its order, if the assembler was told to keep them.
    pub fn statements(&self) -> &[Statement] {
        self.statements.get(&0).map_or(&[], Vec::as_slice)
    }

    /// The same for the section called `name`, with their bytes counted from its start.
    pub fn statements_in(&self, name: &str) -> &[Statement] {
        let index = self.object.sections.iter().position(|it| it.name == name);
        (index.and_then(|it| self.statements.get(&it))).map_or(&[], Vec::as_slice)
    }

    /// The labels in the code, in its order.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }
}

impl Label {
    pub(crate) fn in_code(name: &str, place: Place) -> Option<Self> {
        let Place::Section { index: 0, offset } = place else {
            return None;
        };
        Some(Self {
            name: name.to_owned(),
            offset: offset as usize,
        })
    }
}
