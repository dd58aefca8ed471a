//! Reads handlers from machine code or from source, and knows the lines that they come from.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use wavetrap::asm::{Assembler, Assembly, Recipe, Recipes, Syntax};
use wavetrap::isa::Isa;

use super::{CodeArgs, Format, Input, Program, are_akin};
use crate::source::{Faults, LineIndex, Source, SourceArgs};

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct PieceArgs {
    #[command(flatten)]
    pub code: CodeArgs,
    #[command(flatten)]
    pub source: SourceArgs,
}

/// A handler, or any other short program.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// The middle of its array's name, or else its file's name.
    pub name: String,
    /// Whether it is one of a C file's arrays.
    pub is_array: bool,
    pub isa: Isa,
    pub bytes: Vec<u8>,
    origin: Option<Arc<Origin>>,
}

#[derive(Debug)]
struct Origin {
    file: String,
    /// The offset and the line number of each instruction.
    lines: Vec<(std::ops::Range<usize>, usize)>,
    assembly: Assembly,
}

/// Where an instruction is in its source.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Position<'a> {
    pub file: &'a str,
    pub line: usize,
    /// The last label before it.
    pub label: Option<&'a str>,
}

impl std::fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.label
            .map_or(Ok(()), |label| write!(f, ", after {label}"))
    }
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into()
}

/// `gfx9` for `cwsr_trap_gfx9_hex`.
fn short(name: &str) -> &str {
    name.strip_prefix("cwsr_trap_")
        .and_then(|it| it.strip_suffix("_hex"))
        .unwrap_or(name)
}

impl Origin {
    fn new(path: &Path, text: &str, assembly: Assembly) -> Arc<Self> {
        let index = LineIndex::new(text);
        let lines = assembly
            .statements()
            .iter()
            .map(|it| (it.bytes.clone(), index.around(it.span.range().start).0));
        Arc::new(Self {
            file: file_name(path),
            lines: lines.collect(),
            assembly,
        })
    }

    /// The source beside a header, if it gives just the bytes of the array.
    fn beside(header: &Path, program: &Program) -> Option<Arc<Self>> {
        let recipes = Recipes::default();
        let recipe = recipes.get(&program.name)?;
        let path = header.with_file_name(&recipe.source);
        let input = Input::open(&path).ok()?;
        let text = input.text().ok()?;
        let assembly = assembler_of(recipe).assemble(&text).ok()?;
        (assembly.code().ok()? == program.bytes).then(|| Self::new(&path, &text, assembly))
    }
}

pub(crate) fn assembler_of(recipe: &Recipe) -> Assembler {
    recipe.defines.iter().cloned().fold(
        Assembler::new(recipe.target).syntax(Syntax::Sp3),
        Assembler::define,
    )
}

impl Piece {
    pub(crate) fn new(name: &str, isa: Isa, bytes: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            is_array: false,
            isa,
            bytes,
            origin: None,
        }
    }

    pub(crate) fn assembled(
        name: &str,
        path: &Path,
        source: Source,
        assembly: Assembly,
    ) -> Result<Self, Faults> {
        let piece = Self::new(name, assembly.isa(), source.code(&assembly)?.to_vec());
        Ok(Self {
            origin: Some(Origin::new(path, source.text, assembly)),
            ..piece
        })
    }

    pub(crate) fn position(&self, offset: usize) -> Option<Position<'_>> {
        let origin = self.origin.as_ref()?;
        let (_, line) = origin
            .lines
            .iter()
            .find(|(bytes, _)| bytes.contains(&offset))?;
        let label = origin
            .assembly
            .labels()
            .iter()
            .rfind(|label| label.offset <= offset);
        Some(Position {
            file: &origin.file,
            line: *line,
            label: label.map(|it| it.name.as_str()),
        })
    }
}

impl PieceArgs {
    /// The programs in a file that the options choose. There is at least one.
    pub(crate) fn load(&self, path: &Path) -> Result<Vec<Piece>> {
        let input = Input::open(path)?;
        let format = self
            .code
            .format_of(&input)
            .filter(|_| self.source.syntax.is_none());
        if format.is_none() && !input.bytes().is_empty() {
            return self.assemble(path, &input).map(|piece| vec![piece]);
        }
        let is_array = format == Some(Format::C);
        let pieces = self
            .code
            .programs(&input)?
            .into_iter()
            .map(|program| Piece {
                name: if is_array {
                    short(&program.name).into()
                } else {
                    file_name(path)
                },
                is_array,
                origin: Origin::beside(path, &program),
                isa: program.isa,
                bytes: program.bytes,
            });
        Ok(pieces.collect())
    }

    fn assemble(&self, path: &Path, input: &Input) -> Result<Piece> {
        // One of the kernel's own sources needs only its array's name or its target.
        let (recipes, mut options) = (Recipes::default(), self.clone());
        let (array, target) = (self.code.array.as_deref(), self.code.target.processor());
        let named = recipes.iter().find(|it| {
            array.is_some_and(|name| short(name).eq_ignore_ascii_case(short(&it.array)))
        });
        let mut own = recipes.iter().filter(|it| it.source == file_name(path));
        let recipe = named
            .or_else(|| own.find(|it| target.is_some_and(|target| are_akin(it.target, target))));
        if let Some(recipe) = recipe {
            options
                .code
                .target
                .target
                .get_or_insert(recipe.target.into());
            options
                .source
                .defines
                .splice(..0, recipe.defines.iter().cloned());
        }
        let source = Source {
            name: input.name(),
            text: &input.text()?,
        };
        let assembly = source.assemble(
            &options
                .source
                .assembler(source, &options.code.target)?
                .keep_statements(),
        )?;
        let name = recipe.map_or_else(|| file_name(path), |it| short(&it.array).into());
        Ok(Piece::assembled(&name, path, source, assembly)?)
    }
}
