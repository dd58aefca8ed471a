//! `wavetrap lint`.

mod report;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wavetrap::analysis::Code;
use wavetrap::analysis::lint::Linter;
use wavetrap::asm::Assembly;
use wavetrap::isa::Isa;
use wavetrap::object::{CodeObject, SourceLine, TargetId};

use crate::findings::Places;
use crate::input::{Format, Input, LeftOut, Piece, PieceArgs, file_name, objects};
use crate::source::{LineIndex, Source};
use crate::{Outcome, output};
use report::Report;

/// Find missing waits and wait states on every path, without running the code
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if nothing is found, 1 for a finding, 2 for bad input or code that was left out.

Examples:
  wavetrap lint kernel.s --target gfx942
  wavetrap lint librocsparse.so --target gfx90a --json
  wavetrap lint kernel.hsaco --unneeded"
)]
pub(crate) struct Args {
    /// A source, a code object or any other code, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    input: PieceArgs,
    /// Also list the waits and no-ops that nothing needs
    #[arg(long)]
    unneeded: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

struct Session<'a> {
    args: &'a Args,
    linter: Linter,
    report: Report,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let input = Input::open(&args.file)?;
    ensure!(
        !input.bytes().is_empty(),
        "{}: the input is empty",
        input.name()
    );
    let mut session = Session {
        args: &args,
        linter: Linter::new().list_unneeded(args.unneeded),
        report: Report::default(),
    };
    let left_out = match args.input.format_of(&input) {
        Some(Format::Elf) => (session.objects(&input)).with_context(|| input.name().to_owned())?,
        Some(_) => {
            let (pieces, left_out) = args.input.read(&args.file, &input)?;
            pieces.iter().for_each(|piece| session.piece(piece));
            left_out
        }
        None => args
            .input
            .assemble(&args.file, &input, |name, source, assembly| {
                session.source(name, &args.file, source, assembly)?;
                Ok(Vec::new())
            })?,
    };

    let mut report = session.report;
    ensure!(
        report.instructions > 0,
        "{}: there is no instruction in it; check `--target`",
        input.name()
    );
    LeftOut::tell(&left_out, input.name());
    report.left_out = left_out.into_iter().map(|it| it.name).collect();
    let written = match args.json {
        true => output::json(&report),
        false => output::report(|out| report.write(out)),
    };
    let outcome = Outcome::found_if(!report.findings.is_empty());
    Ok(outcome.undone_if(!report.is_complete()).after(written))
}

impl Session<'_> {
    /// What `--target` says about XNACK holds where the code leaves it open.
    fn narrowed(&self, id: TargetId) -> TargetId {
        let chosen = self.args.input.code.target.target;
        chosen.map_or(id, |chosen| id.narrowed_by(chosen))
    }

    fn piece(&mut self, piece: &Piece) {
        let id = self.narrowed(piece.isa.target().into());
        let found = self.linter.code(&Code::new(piece.isa, &piece.bytes), id);
        self.report.add(found, id, &Places::of_piece(piece));
    }

    fn object(&mut self, object: &CodeObject, isa: Isa, places: &Places) -> Result<()> {
        let id = self.narrowed(object.target_id());
        let found = self.linter.object(object, id, isa.wave_size())?;
        self.report.add(found, object.target_id(), places);
        Ok(())
    }

    fn objects(&mut self, input: &Input) -> Result<Vec<LeftOut>> {
        let options = &self.args.input.code;
        options.refuse_array_options()?;
        objects::each(input, &options.target, |object| {
            let isa = options.target.isa_of(object.target());
            self.object(&object, isa, &Places::of_object(&object, isa))
        })
    }

    fn source(
        &mut self,
        name: &str,
        path: &Path,
        source: Source,
        assembly: Assembly,
    ) -> Result<()> {
        if self.args.input.is_sp3(source) {
            self.piece(&Piece::assembled(name, path, source, assembly)?);
            return Ok(());
        }
        let bytes = assembly.to_object()?;
        let object = CodeObject::parse(&bytes)?;
        let index = RefCell::new(LineIndex::new(source.text));
        let line_of = |address: u64| {
            let section = object.section_at(address)?;
            let (statements, offset) = (
                assembly.statements_in(&section.name),
                address - section.address,
            );
            let next = statements.partition_point(|it| it.bytes.end as u64 <= offset);
            let statement = statements.get(next)?;
            let line = index
                .borrow_mut()
                .line_of(statement.file.as_deref(), statement.span);
            let file = file_name(statement.file.as_ref().map_or(path, |it| &it.path));
            Some(SourceLine::new(&file, line.number as u64))
        };
        let places = Places::of_object(&object, assembly.isa()).with_lines(line_of);
        self.object(&object, assembly.isa(), &places)
    }
}
