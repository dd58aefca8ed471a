//! Reads handlers from machine code or from source, and knows the lines that they come from.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use wavetrap::asm::{Assembler, Assembly, Recipe, Syntax};
use wavetrap::isa::Isa;

use super::arrays::{self, RECIPES, short};
use super::{CodeArgs, Format, Input, LeftOut, Program, did_you_mean, listed};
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

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into()
}

impl Origin {
    fn new(path: &Path, text: &str, assembly: Assembly) -> Arc<Self> {
        let mut index = LineIndex::new(text);
        let lines = assembly.statements().iter().map(|it| {
            let line = index.line_of(it.file.as_deref(), it.span);
            (it.bytes.clone(), line.number)
        });
        Arc::new(Self {
            file: file_name(path),
            lines: lines.collect(),
            assembly,
        })
    }

    /// The source beside a header, if it gives just the bytes of the array.
    fn beside(header: &Path, program: &Program) -> Option<Arc<Self>> {
        let recipe = RECIPES.get(&program.name)?;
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

    /// A program of the file at `path`.
    pub(crate) fn of(path: &Path, program: Program) -> Self {
        Self {
            name: match program.is_array {
                true => short(&program.name).into(),
                false => file_name(path),
            },
            is_array: program.is_array,
            origin: Origin::beside(path, &program),
            isa: program.isa,
            bytes: program.bytes,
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

    /// The labels of its source, each with its offset.
    pub(crate) fn labels(&self) -> impl Iterator<Item = (&str, usize)> + Clone {
        let labels = self.origin.iter().flat_map(|it| it.assembly.labels());
        labels.map(|it| (it.name.as_str(), it.offset))
    }

    /// The first instruction of a line of its source, or else of the next line that has any.
    pub(crate) fn offset_of_line(&self, file: Option<&str>, line: usize) -> Option<usize> {
        let origin = self.origin.as_ref()?;
        let file = file.map_or(origin.file.clone(), |it| file_name(it.as_ref()));
        let is_in_file = |offset| self.position(offset).is_some_and(|it| it.file == file);
        let later = origin
            .lines
            .iter()
            .filter(|(bytes, it)| *it >= line && is_in_file(bytes.start));
        Some(later.min_by_key(|(_, it)| *it)?.0.start)
    }

    pub(crate) fn position(&self, offset: usize) -> Option<Position<'_>> {
        let origin = self.origin.as_ref()?;
        let next = origin
            .lines
            .partition_point(|(bytes, _)| bytes.end <= offset);
        let (_, line) = origin
            .lines
            .get(next)
            .filter(|(bytes, _)| bytes.contains(&offset))?;
        let labels = origin.assembly.labels();
        let label = labels[..labels.partition_point(|it| it.offset <= offset)].last();
        let included = origin.assembly.statements()[next].file.as_ref();
        let included = included.and_then(|file| file.path.file_name()?.to_str());
        Some(Position {
            file: included.unwrap_or(&origin.file),
            line: *line,
            label: label.map(|it| it.name.as_str()),
        })
    }
}

impl PieceArgs {
    /// `None` for source.
    pub(crate) fn format_of(&self, input: &Input) -> Option<Format> {
        self.code
            .format_of(input)
            .filter(|_| self.source.syntax.is_none())
    }

    /// The programs in a file that the options choose, of which there is at least one, and what is left out.
    pub(crate) fn read(&self, path: &Path, input: &Input) -> Result<(Vec<Piece>, Vec<LeftOut>)> {
        ensure!(
            !input.bytes().is_empty(),
            "{}: the input is empty",
            input.name()
        );
        if self.format_of(input).is_none() {
            let piece = self.assemble(path, input, |name, source, assembly| {
                Ok(Piece::assembled(name, path, source, assembly)?)
            });
            return Ok((vec![piece?], Vec::new()));
        }
        let programs = self.code.programs(input)?;
        let left_out = programs.left_out(input)?;
        let pieces = programs.known.into_iter().map(|it| Piece::of(path, it));
        Ok((pieces.collect(), left_out))
    }

    /// The one program in a file that is for the chosen processor.
    pub(crate) fn read_one(&self, path: &Path, input: &Input) -> Result<Piece> {
        let (mut pieces, _) = self.read(path, input)?;
        // A bundle may hold the same code for each setting of XNACK.
        pieces.dedup_by(|a, b| a.bytes == b.bytes);
        match <[Piece; 1]>::try_from(pieces) {
            Ok([piece]) => Ok(piece),
            Err(pieces) => bail!(
                "{}: any of {} could be the handler; put the one that is meant in a file of its own",
                input.name(),
                listed(pieces.iter().map(|it| it.name.as_str()))
            ),
        }
    }

    /// A source's code if it needs no linker, and its object if it is in LLVM's syntax.
    pub(crate) fn assemble_whole(
        &self,
        path: &Path,
        input: &Input,
    ) -> Result<(Option<Piece>, Option<Vec<u8>>)> {
        ensure!(
            !input.bytes().is_empty(),
            "{}: the input is empty",
            input.name()
        );
        self.assemble(path, input, |name, source, assembly| {
            let object = (!self.is_sp3(source))
                .then(|| assembly.to_object())
                .transpose()?;
            Ok((Piece::assembled(name, path, source, assembly).ok(), object))
        })
    }

    pub(crate) fn is_sp3(&self, source: Source) -> bool {
        match self.source.syntax {
            Some(syntax) => matches!(syntax, crate::source::Syntax::Sp3),
            None => Syntax::of(source.text) == Syntax::Sp3,
        }
    }

    /// Assembles a source, and gives it to `finish` with the name of its program.
    pub(crate) fn assemble<T>(
        &self,
        path: &Path,
        input: &Input,
        finish: impl FnOnce(&str, Source, Assembly) -> Result<T>,
    ) -> Result<T> {
        let (recipe, mut options) = (self.recipe(path)?, self.clone());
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
        let assembler = options.source.assembler(source, &options.code.target)?;
        let assembly = source.assemble(&assembler.keep_statements())?;
        let name = recipe.map_or_else(|| file_name(path), |it| short(&it.array).into());
        finish(&name, source, assembly)
    }

    /// One of the kernel's own sources needs only its array's name or its target.
    fn recipe(&self, path: &Path) -> Result<Option<&'static Recipe>> {
        let file = file_name(path);
        ensure!(
            self.code.skip.is_empty(),
            "{file}: `--skip` leaves out C arrays, and this is source"
        );
        let own = || RECIPES.iter().filter(|it| it.source == file);
        let names = |all: Vec<&'static Recipe>| all.into_iter().map(|it| short(&it.array));
        if let Some(name) = &self.code.array {
            let choices = match own().next() {
                Some(_) => names(own().collect()),
                None => names(RECIPES.iter().collect()),
            };
            let Some(recipe) = arrays::recipe_called(name) else {
                let (hint, choices) = (did_you_mean(name, choices.clone()), listed(choices));
                bail!("{file}: there is no array `{name}` among {choices}{hint}");
            };
            return Ok(Some(recipe));
        }
        let Some(target) = self.code.target.processor() else {
            return Ok(None);
        };
        let recipe = own().find(|it| it.target.shares_trap_handler(target));
        if recipe.is_none() && own().next().is_some() && self.source.defines.is_empty() {
            let choices = listed(names(own().collect()));
            bail!(
                "{file} gives no array for {target}; it gives {choices}, and `--array` takes one regardless"
            );
        }
        Ok(recipe)
    }
}
