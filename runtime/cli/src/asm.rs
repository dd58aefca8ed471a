//! `wavetrap asm`.

use std::fmt::Write;
use std::mem;
use std::path::{Path, PathBuf};

use anyhow::Result;
use wavetrap::asm::{Assembly, c_array};

use crate::input::{Input, TargetArgs};
use crate::source::{LineIndex, Source, SourceArgs};
use crate::{Outcome, output};

/// Assemble LLVM-syntax or SP3 source
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wavetrap asm kernel.s --target gfx90a --emit obj -o kernel.o
  wavetrap asm conv.s --target gfx906:xnack- -I include -D batch_size=8 --emit obj -o conv.o
  wavetrap asm cwsr_trap_handler_gfx9.asm --target gfx908 -D ASIC_FAMILY=CHIP_ARCTURUS --emit c")]
pub(crate) struct Args {
    /// The source, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    source: SourceArgs,
    /// What to write
    #[arg(long, value_enum, ignore_case = true, default_value_t = Emit::Bin)]
    emit: Emit,
    /// The name of the C array [default: from the source's]
    #[arg(long, value_name = "NAME")]
    array: Option<String>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Emit {
    /// Raw machine code
    Bin,
    /// A C array, laid out as in Linux's header
    C,
    /// An ELF object for ld.lld
    Obj,
    /// Offsets and words beside the source's lines
    Listing,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let input = Input::open(&args.file)?;
    let (name, text) = (input.name(), &*input.text()?);
    let source = Source { name, text };
    let mut assembler = args.source.assembler(source, &args.target)?;
    if args.emit == Emit::Listing {
        assembler = assembler.keep_statements();
    }
    let assembly = source.assemble(&assembler)?;
    let write = |bytes: &[u8]| output::write(args.output.as_deref(), bytes);
    match args.emit {
        Emit::Bin => write(source.code(&assembly)?),
        Emit::Obj => write(&assembly.to_object()?),
        Emit::Listing => write(listing(&assembly, source)?.as_bytes()),
        Emit::C => {
            let name = args.array.clone().unwrap_or_else(|| array_name(&args.file));
            write(c_array::write(&name, source.code(&assembly)?)?.as_bytes())
        }
    }?;
    Ok(Outcome::Clean)
}

fn array_name(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    match stem.trim_start_matches(|it: char| !it.is_ascii_alphabetic()) {
        "" => "code_hex".to_owned(),
        stem => format!("{stem}_hex"),
    }
}

fn listing(assembly: &Assembly, source: Source) -> Result<String> {
    const BYTES_A_LINE: usize = 12;
    // A loop shows its lines once for each turn.
    const LONGEST_REMARK: usize = 500;
    let code = source.code(assembly)?;
    let mut lines = LineIndex::new(source.text);
    let mut last_path = None;
    let mut labels = assembly.labels().iter().peekable();
    let mut out = String::new();
    for statement in assembly.statements() {
        let start = statement.bytes.start;
        while let Some(label) = labels.next_if(|label| label.offset <= start) {
            writeln!(out, "{:06x}  {}:", label.offset, label.name)?;
        }
        let file = statement.file.as_deref();
        let path = file.map(|file| &file.path);
        if mem::replace(&mut last_path, path) != path {
            let name = path.map_or(source.name.into(), |path| path.to_string_lossy());
            writeln!(out, "{:34}  ; {name}", "")?;
        }
        let line = lines.line_of(file, statement.span);
        let text = line.text.trim();
        let text = &text[..text.floor_char_boundary(LONGEST_REMARK)];
        let mut remark = format!("{:5}  {text}", line.number);
        for (index, bytes) in code[statement.bytes.clone()]
            .chunks(BYTES_A_LINE)
            .enumerate()
        {
            let word = |word: &[u8]| {
                word.iter()
                    .rev()
                    .map(|byte| format!("{byte:02x}"))
                    .collect()
            };
            let words = bytes.chunks(4).map(word).collect::<Vec<String>>().join(" ");
            let line = format!("{:06x}  {words:26}  {remark}", start + index * BYTES_A_LINE);
            writeln!(out, "{}", line.trim_end())?;
            remark.clear();
        }
    }
    Ok(out)
}
