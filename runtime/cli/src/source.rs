//! Assembles the sources that commands are given, and shows their faults.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Result};
use wavetrap::asm::{Assembler, Assembly, Define, Diagnostic};

use crate::input::TargetArgs;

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
        let isa = target.required().with_context(|| source.name.to_owned())?;
        let defines = self.defines.iter().cloned();
        Ok(defines.fold(Assembler::new(isa).syntax(language), Assembler::define))
    }
}

impl Source<'_> {
    pub(crate) fn assemble(self, assembler: &Assembler) -> Result<Assembly, Faults> {
        let assembly = assembler.assemble(self.text);
        assembly.map_err(|errors| self.faults(&errors))
    }

    pub(crate) fn code(self, assembly: &Assembly) -> Result<&[u8], Faults> {
        assembly.code().map_err(|error| self.faults(&[error]))
    }

    pub(crate) fn faults(self, errors: &[Diagnostic]) -> Faults {
        let lines = LineIndex::new(self.text);
        let render = |error: &Diagnostic| {
            let mut group = Group::with_title(Level::ERROR.primary_title(error.message()));
            let primary = (error.span(), None);
            let notes = error.notes().map(|(span, note)| (span, Some(note)));
            for (span, note) in [primary].into_iter().chain(notes) {
                let kind = note.map_or(AnnotationKind::Primary, |_| AnnotationKind::Context);
                let (number, start, line) = lines.around(span.range().start);
                let within = |at: usize| line.floor_char_boundary(at - start);
                let range = within(span.range().start)..within(span.range().end);
                let snippet = Snippet::source(line).line_start(number).path(self.name);
                group = group.element(snippet.annotation(kind.span(range).label(note)));
            }
            let help = error.help().map(|help| Level::HELP.message(help));
            Renderer::styled().render(&[group.elements(help)])
        };
        Faults(errors.iter().map(render).collect::<Vec<_>>().join("\n\n"))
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

/// Finds the line that an offset is in.
pub(crate) struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        let starts = [0].into_iter().chain(later).collect();
        Self { text, starts }
    }

    /// The line's number from 1, its offset and its text.
    pub(crate) fn around(&self, offset: usize) -> (usize, usize, &'a str) {
        let number = self.starts.partition_point(|&start| start <= offset);
        let start = self.starts[number - 1];
        (
            number,
            start,
            self.text[start..].lines().next().unwrap_or_default(),
        )
    }
}
