//! Assembles a whole source, in either syntax.

use std::ops::Range;

use wavetrap_isa::Isa;
use wavetrap_object::write::{self, Object, Place, SectionKind};

use crate::{Define, Diagnostic, Span, limits, llvm, sp3};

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
/// # use wavetrap_asm::Assembler;
/// # use wavetrap_isa::Target;
/// let source = "again: s_sleep DELAY \n s_branch again";
/// let assembler = Assembler::new(Target::Gfx900).define("DELAY=2".parse().unwrap());
/// let assembly = assembler.assemble(source).unwrap();
/// assert_eq!(assembly.code().unwrap(), [2, 0, 0x8e, 0xbf, 0xfe, 0xff, 0x82, 0xbf]);
/// ```
#[derive(Clone, Debug)]
pub struct Assembler {
    pub(crate) isa: Isa,
    pub(crate) defines: Vec<Define>,
    pub(crate) keeps_statements: bool,
    syntax: Syntax,
}

impl Assembler {
    /// An assembler of LLVM's syntax.
    pub fn new(isa: impl Into<Isa>) -> Self {
        Self {
            isa: isa.into(),
            defines: Vec::new(),
            keeps_statements: false,
            syntax: Syntax::default(),
        }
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

    /// Assembles `source`, or gives its faults in the order of their places.
    pub fn assemble(&self, source: &str) -> Result<Assembly, Vec<Diagnostic>> {
        if source.len() > limits::SOURCE {
            let message = format!("a source is at most {} GiB", limits::SOURCE >> 30);
            return Err(vec![Diagnostic::new(Span::default(), message)]);
        }
        if let Some(at) = crate::lone_carriage_return(source) {
            let error = Diagnostic::new(Span::new(at, at), "a line ends with CR alone");
            return Err(vec![error.with_help("save the file with LF or CRLF")]);
        }
        let result = match self.syntax {
            Syntax::Llvm => llvm::assemble(self, source),
            Syntax::Sp3 => sp3::assemble(self, source),
        };
        result.map_err(|mut errors| {
            errors.sort_by_key(Diagnostic::span);
            errors.dedup_by(|a, b| (a.span(), a.message()) == (b.span(), b.message()));
            errors
        })
    }
}

/// What made some bytes of the code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// Where the bytes are in the code.
    pub bytes: Range<usize>,
    /// Where the statement is in the source. In a macro or a function, that is its body.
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
    pub(crate) statements: Vec<Statement>,
    pub(crate) labels: Vec<Label>,
    /// Why the code cannot do without a linker.
    pub(crate) needs_linker: Option<Diagnostic>,
}

impl Assembly {
    /// Code with no data and no symbols.
    pub(crate) fn of_code(isa: Isa, bytes: Vec<u8>) -> Self {
        let mut object = Object::new(isa.target().into());
        object.sections.push(write::Section {
            bytes,
            ..Self::text_section()
        });
        Self {
            isa,
            object,
            statements: Vec::new(),
            labels: Vec::new(),
            needs_linker: None,
        }
    }

    pub(crate) fn text_section() -> write::Section {
        write::Section {
            name: ".text".into(),
            kind: SectionKind::Code,
            alignment: 4,
            bytes: Vec::new(),
            relocations: Vec::new(),
        }
    }

    /// The processor and the wave size, which a source may have set.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// The machine code, unless it is in several sections or names what only a linker knows.
    pub fn code(&self) -> Result<&[u8], Diagnostic> {
        match &self.needs_linker {
            Some(reason) => Err(reason.clone()),
            None => Ok(&self.object.sections[0].bytes),
        }
    }

    /// All of it, as a relocatable code object.
    pub fn to_object(&self) -> Result<Vec<u8>, write::Error> {
        self.object.to_bytes()
    }

    /// The statements that made the code, in its order, if the assembler was told to keep them.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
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
