//! `wavetrap disasm`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use wavetrap::asm::print::{Labels, Listing};
use wavetrap::isa::Isa;
use wavetrap::object::{CodeObject, Section};

use crate::Outcome;
use crate::input::{CodeArgs, Format, Input, objects};

/// Print machine code as LLVM does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wavetrap disasm cwsr_trap_handler.h --array gfx9 --labels
  wavetrap disasm librocsparse.so --target gfx1030
  echo bf8c0070 bf810000 | wavetrap disasm - --target gfx900")]
pub(crate) struct Args {
    /// The code, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    code: CodeArgs,
    /// Give the targets of branches names
    #[arg(long)]
    labels: bool,
    /// Follow each instruction with its bytes
    #[arg(long)]
    show_encoding: bool,
    /// Use .long wherever the text would not assemble to the very bytes
    #[arg(long)]
    exact: bool,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let input = Input::open(&args.file)?;
    let mut lister = Lister {
        args: &args,
        out: crate::output::raw_stdout()?,
        pieces: 0,
        invalid: 0,
    };
    if args.code.format_of(&input) == Some(Format::Elf) {
        let listed = objects::each(&input, &args.code.target, |object| lister.object(object));
        listed.with_context(|| input.name().to_owned())?;
    } else {
        let programs = args.code.programs(&input)?;
        for program in &programs {
            if programs.len() > 1 {
                lister.heading(&format!("{}, for {}", program.name, program.isa.target()))?;
            }
            lister.list(program.isa, &program.bytes, Labels::default())?;
        }
    }
    if lister.invalid > 0 {
        let (name, count) = (input.name(), lister.invalid);
        eprintln!("warning: {name}: {count} places hold no instruction, and are listed as data");
    }
    Ok(Outcome::Clean)
}

struct Lister<'a, W> {
    args: &'a Args,
    out: W,
    /// How many runs of code have been listed.
    pieces: usize,
    invalid: usize,
}

impl<W: Write> Lister<'_, W> {
    fn heading(&mut self, text: &str) -> io::Result<()> {
        let gap = if self.pieces == 0 { "" } else { "\n" };
        let line = format!("{gap}; {}\n", text.escape_debug());
        self.out.write_all(line.as_bytes())
    }

    fn list(&mut self, isa: Isa, code: &[u8], mut labels: Labels) -> io::Result<()> {
        if self.args.labels {
            let prefix = match self.pieces {
                0 => ".L_".to_owned(),
                piece => format!(".L{piece}_"),
            };
            labels.name_branch_targets(isa, code, &prefix);
        }
        let listing = Listing::new(isa)
            .labels(&labels)
            .branches_by_name(self.args.labels)
            .show_encoding(self.args.show_encoding)
            .exact(self.args.exact);
        self.invalid += listing.write(code, &mut self.out)?;
        self.pieces += 1;
        Ok(())
    }

    fn object(&mut self, object: &CodeObject) -> Result<()> {
        let isa = objects::isa_of(object, &self.args.code.target)?;
        let is_code = |section: &&Section| section.executable && !section.bytes.is_empty();
        for section in object.sections().iter().filter(is_code) {
            let (name, id, lanes) = (&section.name, object.target_id(), isa.wave_size());
            self.heading(&format!("{name}, for {id}, {lanes}"))?;
            let mut labels = Labels::default();
            for symbol in object.symbols_in(section) {
                labels.insert((symbol.address - section.address) as usize, &symbol.name);
            }
            self.list(isa, section.bytes, labels)?;
        }
        Ok(())
    }
}
