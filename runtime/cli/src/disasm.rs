//! `wavetrap disasm`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use wavetrap::asm::print::{Labels, Listing};
use wavetrap::isa::Isa;
use wavetrap::object::{CodeKind, CodeObject};

use crate::input::{CodeArgs, Format, Input, LeftOut, objects};
use crate::{Outcome, output};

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
        out: output::raw_stdout()?,
        pieces: 0,
        invalid: 0,
    };
    let left_out = match args.code.format_of(&input) {
        Some(Format::Elf) => lister
            .objects(&input)
            .with_context(|| input.name().to_owned())?,
        _ => lister.programs(&input)?,
    };
    lister.out.flush()?;
    if lister.invalid > 0 {
        let (name, count) = (input.name(), lister.invalid);
        output::tell(format_args!(
            "warning: {name}: {count} places hold no instruction, and are listed as data"
        ));
    }
    LeftOut::tell(&left_out, input.name());
    Ok(Outcome::Clean.undone_if(!left_out.is_empty()))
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

    /// Lists words that are known to be no instructions.
    fn list_data(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (words, rest) = bytes.as_chunks();
        let mut text = String::new();
        for row in words.chunks(4) {
            let row = row
                .iter()
                .map(|&it| format!("{:#010x}", u32::from_le_bytes(it)));
            text += &format!("\t.long {}\n", Vec::from_iter(row).join(", "));
        }
        text.extend(rest.iter().map(|byte| format!("\t.byte {byte:#04x}\n")));
        self.pieces += 1;
        self.out.write_all(text.as_bytes())
    }

    fn programs(&mut self, input: &Input) -> Result<Vec<LeftOut>> {
        let programs = self.args.code.programs(input)?;
        let left_out = programs.left_out(input)?;
        for program in &programs.known {
            if programs.known.len() + left_out.len() > 1 {
                self.heading(&format!("{}, for {}", program.name, program.isa.target()))?;
            }
            self.list(program.isa, &program.bytes, Labels::default())?;
        }
        Ok(left_out)
    }

    fn objects(&mut self, input: &Input) -> Result<Vec<LeftOut>> {
        let options = &self.args.code;
        options.refuse_array_options()?;
        let left_out = objects::each(input, &options.target, |object| self.object(&object))?;
        ensure!(self.pieces > 0, "no section or segment holds code");
        Ok(left_out)
    }

    fn object(&mut self, object: &CodeObject) -> Result<()> {
        for range in object.code()? {
            let (name, id) = (&range.section.name, object.target_id());
            let symbols = object.symbols_in(range.section);
            let from = |address| symbols.partition_point(|it| it.address < address);
            let symbols =
                &symbols[from(range.address)..from(range.address + range.bytes.len() as u64)];
            let mut labels = Labels::default();
            for symbol in symbols {
                labels.insert((symbol.address - range.address) as usize, &symbol.name);
            }
            if let CodeKind::Instructions(size) = range.kind {
                let isa = objects::isa_of(object, size, &self.args.code.target);
                self.heading(&format!("{name}, for {id}, {}", isa.wave_size()))?;
                self.list(isa, range.bytes, labels)?;
            } else {
                self.heading(&format!("{name}, for {id}, data"))?;
                if let Some(label) = labels.at(0) {
                    self.out.write_all(format!("{label}:\n").as_bytes())?;
                }
                self.list_data(range.bytes)?;
            }
        }
        Ok(())
    }
}
