//! Assembles the sources that commands are given, and shows their faults.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Result, ensure};
use wavetrap::asm::{
    Assembler, Assembly, Define, Diagnostic, FileReader, IncludedFile, Includes, Severity, Span,
};

use crate::input::{Input, TargetArgs};
use crate::output;

/// How much of a long line is shown on either side of where its fault starts.
const CONTEXT: usize = 500;

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
pub(crate) enum Syntax {
    /// What LLVM reads and prints
    Llvm,
    /// What Linux's trap handlers are written in
    Sp3,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct SourceArgs {
    /// The source's language [default: by content]
    #[arg(long, value_enum, ignore_case = true)]
    pub syntax: Option<Syntax>,
    /// Define a name before the source starts
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    pub defines: Vec<Define>,
    /// Look for the files of .include and .incbin in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    pub include_folders: Vec<PathBuf>,
}

/// A source, and what messages call it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl SourceArgs {
    pub(crate) fn assembler(&self, source: Source, target: &TargetArgs) -> Result<Assembler> {
        use wavetrap::asm::Syntax as Language;
        let language = match self.syntax {
            Some(Syntax::Llvm) => Language::Llvm,
            Some(Syntax::Sp3) => Language::Sp3,
            None => Language::of(source.text),
        };
        let named = || Assembler::target_named_in(source.text);
        let id = target.target.or_else(named);
        let target = TargetArgs {
            target: id,
            ..*target
        };
        let isa = target.required().with_context(|| source.name.to_owned())?;
        let assembler = Assembler::new(isa)
            .target_id(id.unwrap_or(isa.target().into()))
            .syntax(language)
            .includes(self.includes(source)?);
        let defines = self.defines.iter().cloned();
        Ok(defines.fold(assembler, Assembler::define))
    }

    fn includes(&self, source: Source) -> Result<Includes> {
        let mut includes = Includes::new().source_path(source.name).reader(Inputs);
        for folder in &self.include_folders {
            let name = folder.display();
            ensure!(
                !folder.is_file(),
                "-I {name}: this is a file; name its folder"
            );
            includes = includes.folder(folder);
        }
        Ok(includes)
    }
}

/// Reads included files as inputs of the command, which no output may replace.
#[derive(Debug)]
struct Inputs;

impl Inputs {
    fn read<T>(path: &Path, take: impl FnOnce(&Input) -> Result<T>) -> io::Result<T> {
        // A file that is called `-` is not standard input.
        let input = Input::open(&Path::new(".").join(path));
        let taken = input.and_then(|input| take(&input));
        taken.map_err(|error| io::Error::other(error.root_cause().to_string()))
    }
}

impl FileReader for Inputs {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        Self::read(path, |input| Ok(input.bytes().to_vec()))
    }

    fn text(&self, path: &Path) -> io::Result<String> {
        Self::read(path, |input| Ok(input.text()?.into_owned()))
    }
}

impl Source<'_> {
    /// Assembles it, and shows its warnings.
    pub(crate) fn assemble(self, assembler: &Assembler) -> Result<Assembly, Faults> {
        let assembly = assembler.assemble(self.text);
        let assembly = assembly.map_err(|errors| self.faults(&errors))?;
        if !assembly.remarks().is_empty() {
            output::tell(self.render(assembly.remarks()));
        }
        Ok(assembly)
    }

    pub(crate) fn code(self, assembly: &Assembly) -> Result<&[u8], Faults> {
        assembly.code().map_err(|error| self.faults(&[error]))
    }

    pub(crate) fn faults(self, errors: &[Diagnostic]) -> Faults {
        Faults(self.render(errors))
    }

    fn render(self, diagnostics: &[Diagnostic]) -> String {
        let mut lines = LineIndex::new(self.text);
        let mut rendered = Vec::new();
        for diagnostic in diagnostics {
            let level = match diagnostic.severity() {
                Severity::Warning => Level::WARNING,
                Severity::Note => Level::NOTE,
                _ => Level::ERROR,
            };
            let mut group = Group::with_title(level.primary_title(diagnostic.message()));
            let notes = diagnostic.notes().iter().map(|it| (it, Some(it.message())));
            for (place, label) in [(diagnostic, None)].into_iter().chain(notes) {
                let kind = label.map_or(AnnotationKind::Primary, |_| AnnotationKind::Context);
                let line = lines.line_of(place.file(), place.span());
                let (text, range) = line.excerpt(place.span());
                let path = place.file().map(|file| file.path.to_string_lossy());
                let snippet = Snippet::source(text).line_start(line.number);
                let snippet = snippet.path(path.unwrap_or(self.name.into()));
                group = group.element(snippet.annotation(kind.span(range).label(label)));
            }
            let help = diagnostic.help().map(|help| Level::HELP.message(help));
            rendered.push(Renderer::styled().render(&[group.elements(help)]));
        }
        rendered.join("\n\n")
    }
}

/// The faults of a source, ready to be shown.
#[derive(Debug)]
pub(crate) struct Faults(String);

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Faults {}

/// Finds the lines of a source and of the files that it includes.
pub(crate) struct LineIndex<'a> {
    source: &'a str,
    /// Where the lines start, for each included file that was asked about and for the source.
    starts: HashMap<Option<&'a Path>, Vec<usize>>,
}

pub(crate) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    start: usize,
}

impl<'a> LineIndex<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        Self {
            source,
            starts: HashMap::new(),
        }
    }

    /// The line that `span` starts in, in `file` or else in the source.
    pub(crate) fn line_of(&mut self, file: Option<&'a IncludedFile>, span: Span) -> Line<'a> {
        let text = file.map_or(self.source, |file| &file.text);
        let starts = self.starts.entry(file.map(|file| &*file.path));
        let starts = starts.or_insert_with(|| {
            let later = text.match_indices('\n').map(|(at, _)| at + 1);
            [0].into_iter().chain(later).collect()
        });
        let number = starts.partition_point(|&start| start <= span.range().start);
        let (start, end) = (starts[number - 1], starts.get(number));
        Line {
            number,
            text: text[start..*end.unwrap_or(&text.len())].trim_end_matches(['\r', '\n']),
            start,
        }
    }
}

impl<'a> Line<'a> {
    /// The part of it around `span`, and where `span` is in that.
    fn excerpt(&self, span: Span) -> (&'a str, std::ops::Range<usize>) {
        let floor = |at: usize| self.text.floor_char_boundary(at);
        let start = floor(span.range().start - self.start);
        let (from, to) = (floor(start.saturating_sub(CONTEXT)), floor(start + CONTEXT));
        let end = floor(span.range().end - self.start).min(to);
        (&self.text[from..to], start - from..end - from)
    }
}
