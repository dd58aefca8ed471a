//! The handlers that `check` and `replay` are given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use wavetrap::asm::print;
use wavetrap::isa::{Instruction, Target};
use wavetrap::trap::{Case, Check, Handler, Level, Site};

use crate::input::{CodeArgs, Input, LeftOut, Piece, PieceArgs, Position, TargetArgs};

#[derive(clap::Args)]
pub(crate) struct SubjectArgs {
    /// A cwsr_trap_handler.h, SP3 or LLVM source, ELF or raw bytes, or - for standard input [default: the built-in handlers]
    pub handler: Option<PathBuf>,
    #[command(flatten)]
    pub piece: PieceArgs,
    /// A second-level handler, such as ROCr's [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    second_level: Option<PathBuf>,
}

/// Both levels of a handler.
pub(crate) struct Subject {
    pieces: [Piece; 2],
    handlers: [Handler; 2],
    /// The arguments that choose it again.
    arguments: Vec<String>,
}

fn handler_of(piece: &Piece, target: Target, level: Level) -> Result<Handler> {
    let handler =
        Handler::new(target, piece.bytes.clone()).and_then(|it| it.validate(level).map(|()| it));
    handler.with_context(|| piece.name.clone())
}

fn built_in(name: &str, handler: &Handler) -> Piece {
    Piece::new(name, handler.target().into(), handler.bytes().to_vec())
}

impl SubjectArgs {
    /// The handlers, and what their file has besides that cannot be run.
    pub(crate) fn load(&self) -> Result<(Vec<Subject>, Vec<LeftOut>)> {
        let chosen = self.piece.code.target.processor();
        let (pieces, left_out) = match &self.handler {
            Some(path) => self.piece.load(path)?,
            None => {
                let code = &self.piece.code;
                anyhow::ensure!(
                    code.array.is_none() && code.skip.is_empty(),
                    "`--array` and `--skip` need a file; choose a built-in handler with `--target`"
                );
                let targets = if chosen.is_some() {
                    chosen.as_slice()
                } else {
                    Target::PRINCIPAL
                };
                let piece = |&target: &Target| built_in(target.name(), &Handler::built_in(target));
                (targets.iter().map(piece).collect(), Vec::new())
            }
        };
        let second_level = self.second_level.as_deref().map(Input::open).transpose()?;
        let subjects = pieces
            .into_iter()
            .map(|it| self.subject(it, second_level.as_ref()));
        Ok((subjects.collect::<Result<_>>()?, left_out))
    }

    fn subject(&self, first: Piece, second_level: Option<&Input>) -> Result<Subject> {
        let target = first.isa.target();
        let second = match self.second_level.as_deref().zip(second_level) {
            Some((path, input)) => self.second_level(path, input, target)?,
            None => built_in(
                "the built-in second level",
                &Handler::built_in_second_level(target),
            ),
        };
        Ok(Subject {
            handlers: [
                handler_of(&first, target, Level::First)?,
                handler_of(&second, target, Level::Second)?,
            ],
            arguments: self.arguments(&first),
            pieces: [first, second],
        })
    }

    fn second_level(&self, path: &Path, input: &Input, target: Target) -> Result<Piece> {
        let mut options = self.piece.clone();
        options.code = CodeArgs::for_target(TargetArgs {
            target: options.code.target.target.or(Some(target.into())),
            ..options.code.target
        });
        options.source.syntax = None;
        let piece = options.read_one(path, input)?;
        let found = piece.isa.target();
        anyhow::ensure!(
            found == target,
            "the second level {} is for {found}, and the first level for {target}; choose a first level with `--array` or `--target`",
            piece.name
        );
        Ok(piece)
    }

    fn arguments(&self, piece: &Piece) -> Vec<String> {
        let PieceArgs { code, source } = &self.piece;
        let path = |path: &PathBuf| path.display().to_string();
        let options = [
            (
                "--array",
                if piece.is_array {
                    Some(piece.name.clone())
                } else {
                    code.array.clone()
                },
            ),
            (
                "--target",
                (!piece.is_array || code.target.target.is_some()).then(|| {
                    code.target
                        .target
                        .unwrap_or(piece.isa.target().into())
                        .to_string()
                }),
            ),
            (
                "--format",
                code.format
                    .and_then(|it| it.to_possible_value())
                    .map(|it| it.get_name().into()),
            ),
            (
                "--syntax",
                source
                    .syntax
                    .and_then(|it| it.to_possible_value())
                    .map(|it| it.get_name().into()),
            ),
            ("--second-level", self.second_level.as_ref().map(path)),
        ];
        let options = options.into_iter().chain(
            source
                .defines
                .iter()
                .map(|define| ("-D", Some(define.to_string()))),
        );
        let options = options
            .filter_map(|(name, value)| Some([name.to_owned(), value?]))
            .flatten();
        self.handler.iter().map(path).chain(options).collect()
    }
}

impl Subject {
    pub(crate) fn name(&self) -> &str {
        &self.pieces[0].name
    }

    pub(crate) fn target(&self) -> Target {
        self.handlers[0].target()
    }

    pub(crate) fn check(&self) -> Check<'_> {
        let check = Check::new(&self.handlers[0]).second_level(&self.handlers[1]);
        check.expect("both levels are loaded for one target")
    }

    pub(crate) fn instruction(&self, level: Level, offset: usize) -> Option<Instruction> {
        self.handlers[level as usize].instruction_at(offset)
    }

    pub(crate) fn text(&self, level: Level, offset: usize) -> String {
        self.instruction(level, offset)
            .map_or("(no instruction)".into(), |it| print::text(&it))
    }

    pub(crate) fn position(&self, level: Level, offset: usize) -> Option<Position<'_>> {
        self.pieces[level as usize].position(offset)
    }

    /// An instruction with its offset, and its source line if that is known.
    pub(crate) fn describe(&self, Site { level, offset, .. }: Site) -> String {
        let place = match (self.position(level, offset), level) {
            (Some(position), _) => format!("  ({position})"),
            (None, Level::Second) => format!("  ({})", self.pieces[1].name),
            (None, Level::First) => String::new(),
        };
        format!("{offset:#06x}  {}{place}", self.text(level, offset))
    }

    /// The shell command that traces a case.
    pub(crate) fn replay_command(&self, case: &Case) -> String {
        let words = self
            .arguments
            .iter()
            .cloned()
            .chain(["--case".into(), case.to_string()]);
        let words: Vec<_> = words.map(|word| quote(&word)).collect();
        format!("wavetrap replay {}", words.join(" "))
    }

    /// The waves of a case, and what each has.
    pub(crate) fn configuration(&self, case: &Case) -> String {
        let allocation = case
            .allocation(self.target())
            .map_or_else(|error| error.to_string(), |it| it.to_string());
        format!("{} wave(s), {allocation}", case.waves())
    }
}

/// A word as a POSIX shell needs it.
fn quote(word: &str) -> String {
    match word
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || "_-+=,./:".contains(it))
    {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
