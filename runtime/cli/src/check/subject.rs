//! The handlers that `check` and `replay` are given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use wavetrap::asm::print;
use wavetrap::isa::{Instruction, Target};
use wavetrap::trap::{Case, Check, Handler, Interface, Level, Site};

use crate::input::{
    CodeArgs, Format, Input, LeftOut, Located, Piece, PieceArgs, Position, TargetArgs, did_you_mean,
};

#[derive(clap::Args)]
pub(crate) struct SubjectArgs {
    /// A cwsr_trap_handler.h, an amdkfd folder, SP3 or LLVM source, ELF or raw bytes, or - for standard input [default: the built-in handlers]
    pub handler: Option<PathBuf>,
    #[command(flatten)]
    pub piece: PieceArgs,
    /// A second-level handler, such as ROCr's [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    second_level: Option<PathBuf>,
    /// The version of the interface to the second level and the debugger: 1, 2 or 3 [default: that of the baseline or of OLD, or else worked out]
    #[arg(long, value_name = "N", value_parser = parse_interface)]
    pub interface: Option<Interface>,
}

fn parse_interface(text: &str) -> Result<Interface, &'static str> {
    text.parse()
        .map_err(|_| "write 1 for Linux up to 5.17, 2 for Linux up to 6.4, or 3")
}

/// Both levels of a handler.
#[derive(Clone)]
pub(crate) struct Subject {
    pieces: [Piece; 2],
    handlers: [Handler; 2],
    /// The first level's file and its array.
    located: (Option<PathBuf>, Option<String>),
    /// The arguments that choose it again.
    arguments: Vec<String>,
    /// The version that it shows signs of.
    own_interface: Interface,
    /// The version that it is held to.
    pub interface: Interface,
    pub has_built_in_second_level: bool,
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
            Some(path) => self.piece.locate(path)?,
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
                let piece = |&target: &Target| Located {
                    path: None,
                    array: None,
                    piece: built_in(target.name(), &Handler::built_in(target)),
                };
                (targets.iter().map(piece).collect(), Vec::new())
            }
        };
        let second_level = self.second_level.as_deref().map(Input::open).transpose()?;
        let subjects = pieces
            .into_iter()
            .map(|it| self.subject(it, second_level.as_ref()));
        Ok((subjects.collect::<Result<_>>()?, left_out))
    }

    /// The handlers at `path`, which are earlier versions of some of `new`.
    pub(super) fn load_old(&self, path: &Path, new: &[Subject]) -> Result<Vec<Located>> {
        let mut options = self.piece.clone();
        options.code.skip.clear();
        if path.is_dir() {
            return Ok(options.locate(path)?.0);
        }
        let input = Input::open(path)?;
        let format = options.format_of(&input);
        if format == Some(Format::C) || (format.is_none() && options.means_every_array(path)) {
            return Ok(options.locate_in(path, &input)?.0);
        }
        // Nothing in such a file says what it is, so it is read as each new handler was.
        let is_one_source = new
            .iter()
            .all(|it| it.located.0 == new[0].located.0 && !it.pieces[0].is_array);
        anyhow::ensure!(
            new.len() == 1 || (format.is_none() && is_one_source),
            "{} is one handler; choose the new one with `--array` or `--target`",
            input.name()
        );
        let mut old = Vec::new();
        for subject in new {
            options.code.array = subject.located.1.clone().filter(|_| format.is_none());
            options.code.target.target = self
                .piece
                .code
                .target
                .target
                .or(Some(subject.target().into()));
            old.extend(options.locate_in(path, &input)?.0);
        }
        Ok(old)
    }

    fn subject(&self, located: Located, second_level: Option<&Input>) -> Result<Subject> {
        let arguments = self.arguments(&located);
        let Located {
            path,
            array,
            piece: first,
        } = located;
        let target = first.isa.target();
        let second = match self.second_level.as_deref().zip(second_level) {
            Some((path, input)) => self.second_level(path, input, target)?,
            None => built_in(
                "the built-in second level",
                &Handler::built_in_second_level(target),
            ),
        };
        let handler = handler_of(&first, target, Level::First)?;
        let own_interface = Interface::of(&handler);
        Ok(Subject {
            handlers: [handler, handler_of(&second, target, Level::Second)?],
            located: (path, array),
            arguments,
            own_interface,
            interface: self.interface.unwrap_or(own_interface),
            has_built_in_second_level: second_level.is_none(),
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

    fn arguments(
        &self,
        Located {
            path: file,
            array,
            piece,
        }: &Located,
    ) -> Vec<String> {
        let PieceArgs { code, source } = &self.piece;
        let path = |path: &PathBuf| path.display().to_string();
        let options = [
            ("--array", array.clone()),
            (
                "--target",
                (array.is_none() || code.target.target.is_some()).then(|| {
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
        file.iter().map(path).chain(options).collect()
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
        let check = check.expect("both levels are loaded for one target");
        check.interface(self.interface)
    }

    /// The first level without the padding at its end.
    pub(super) fn code(&self) -> &[u8] {
        let instructions = self.handlers[0].instructions();
        &self.bytes()[..instructions
            .last()
            .map_or(0, |(offset, it)| offset + it.size())]
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.handlers[0].bytes()
    }

    /// The one of `old` that it is a later version of.
    pub(super) fn forerunner<'a>(&self, old: &'a [Located]) -> Option<&'a Located> {
        let array = &self.located.1;
        let alike = || {
            old.iter()
                .filter(|it| it.piece.isa.target().shares_trap_handler(self.target()))
        };
        (alike().find(|it| it.piece.name == self.name()))
            .or_else(|| alike().find(|it| array.is_some() && it.array == *array))
            .or_else(|| alike().find(|it| array.is_none() || it.array.is_none()))
    }

    /// It with another first level.
    pub(super) fn with_first_level(&self, piece: &Piece) -> Result<Self> {
        let handler = handler_of(piece, self.target(), Level::First)?;
        let own_interface = Interface::of(&handler);
        Ok(Self {
            pieces: [piece.clone(), self.pieces[1].clone()],
            handlers: [handler, self.handlers[1].clone()],
            own_interface,
            interface: own_interface,
            ..self.clone()
        })
    }

    /// The instruction that a label, a line such as `120` or `file.s:120`, or an offset such as `0x1c` names.
    pub(crate) fn place(&self, text: &str) -> Result<(Level, usize)> {
        let (file, line) = text
            .rsplit_once(':')
            .map_or((None, text), |(file, line)| (Some(file), line));
        let file = file.filter(|it| !it.is_empty());
        let offset = text
            .to_ascii_lowercase()
            .strip_prefix("0x")
            .and_then(|it| usize::from_str_radix(it, 16).ok());
        let find = |level: Level| {
            let piece = &self.pieces[level as usize];
            let labelled = piece
                .labels()
                .find(|(name, _)| name.eq_ignore_ascii_case(text.trim_end_matches(':')));
            let found = labelled.map(|(_, offset)| offset).or(offset);
            let found = found.or_else(|| piece.offset_of_line(file, line.parse().ok()?))?;
            let instructions = self.handlers[level as usize].instructions();
            instructions
                .iter()
                .any(|(it, _)| *it == found)
                .then_some((level, found))
        };
        let labels = self
            .pieces
            .iter()
            .flat_map(|it| it.labels())
            .map(|(name, _)| name);
        let found =
            find(Level::First).or_else(|| offset.map_or_else(|| find(Level::Second), |_| None));
        found.with_context(|| {
            format!(
                "no instruction of {} is at `{text}`; give an offset such as 0x1c, or where there is source a label or a line{}",
                self.name(),
                did_you_mean(text, labels)
            )
        })
    }

    /// The options of `run` that have this handler preempt a kernel.
    pub(super) fn run_options(&self) -> String {
        let handler = self
            .located
            .0
            .iter()
            .map(|it| format!(" --handler {}", quote(&it.display().to_string())));
        format!("--preempt-every 10{}", handler.collect::<String>())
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
    pub(crate) fn describe(&self, site: Site) -> String {
        self.describe_at(site.level, site.offset)
    }

    pub(super) fn describe_at(&self, level: Level, offset: usize) -> String {
        let place = match (self.position(level, offset), level) {
            (Some(position), _) => format!("  ({position})"),
            (None, Level::Second) => format!("  ({})", self.pieces[1].name),
            (None, Level::First) => String::new(),
        };
        format!("{offset:#06x}  {}{place}", self.text(level, offset))
    }

    /// The shell command that traces a case.
    pub(crate) fn replay_command(&self, case: &Case) -> String {
        let interface = (self.interface != self.own_interface)
            .then(|| ["--interface".into(), self.interface.to_string()]);
        let words = self
            .arguments
            .iter()
            .cloned()
            .chain(interface.into_iter().flatten())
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
