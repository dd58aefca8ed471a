//! `wavetrap explain`.

mod code;
mod report;

use std::path::PathBuf;

use anyhow::{Context, Result};
use wavetrap::isa::{Instruction, Target, decode};
use wavetrap::trap::dump::{Activity, Dump, DumpedWave};

use crate::input::{CodeArgs, Input, PieceArgs, TargetArgs};
use crate::{Outcome, output};
use code::{Code, Loaded, Spot};

/// Say what the waves of a dump are doing
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if the whole dump was read, 2 for bad input or if a part could not be read.

Examples:
  umr -O halt_waves --waves gfx_0.0.0 | wavetrap explain -
  wavetrap explain gpucore.4242 --code kernel.hsaco
  wavetrap explain waves.txt --handler amdkfd/cwsr_trap_handler.h --array gfx11 --tba 0x7f0000000000"
)]
pub(crate) struct Args {
    /// The text of `umr --waves` or of rocr-debug-agent, a raw CWSR save area or a GPU core file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    target: TargetArgs,
    /// The waves' own code: a code object, a program that holds one, source or raw bytes
    #[arg(long, value_name = "FILE")]
    code: Option<PathBuf>,
    /// Where that code was loaded [default: worked out from the dump]
    #[arg(long, value_name = "ADDRESS", requires = "code", value_parser = parse_address)]
    base: Option<u64>,
    /// The trap handler, such as Linux's cwsr_trap_handler.h
    #[arg(long, value_name = "FILE", requires = "tba")]
    handler: Option<PathBuf>,
    /// The handler's array, by its full name (cwsr_trap_gfx9_hex) or its middle (gfx9)
    #[arg(long, value_name = "NAME", requires = "handler")]
    array: Option<String>,
    /// The address of the handler's first instruction
    #[arg(long, value_name = "ADDRESS", requires = "handler", value_parser = parse_address)]
    tba: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Dumps print addresses with `0x` and without.
fn parse_address(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    let address = u64::from_str_radix(text.trim_start_matches("0x"), 16);
    address.map_err(|_| "write an address in hexadecimal, as in 0x7f0000000000")
}

/// A wave, and what has been worked out about it.
struct Explained<'a> {
    wave: &'a DumpedWave,
    activities: Vec<Activity>,
    instruction: Option<String>,
    /// Where its PC is in the code or in the handler.
    spot: Option<Spot>,
    /// Where it had been before it entered the handler.
    trapped_at: Option<(u64, Option<Spot>)>,
}

impl<'a> Explained<'a> {
    fn new(
        wave: &'a DumpedWave,
        target: Target,
        code: Option<&Loaded>,
        handler: Option<&Loaded>,
    ) -> Self {
        let isa = wave.isa(target);
        let in_handler = wave.pc.zip(handler).and_then(|(pc, it)| it.spot(isa, pc));
        let is_in_handler = in_handler.is_some();
        let spot = in_handler.or_else(|| code?.spot(isa, wave.pc?));
        // What the wave has fetched counts for more than a file that may be another version.
        let instruction: Option<Instruction> = decode(isa, &wave.code)
            .ok()
            .or(spot.as_ref().and_then(|it| it.instruction));
        let mut activities = wave.activities(target, instruction.as_ref());
        if is_in_handler && !activities.contains(&Activity::InHandler) {
            activities.retain(|it| !matches!(it, Activity::Running | Activity::Saved));
            activities.insert(0, Activity::InHandler);
        }
        let text = instruction.map(|it| wavetrap::asm::print::text(&it));
        Self {
            wave,
            activities,
            instruction: text.or_else(|| wave.instruction.clone()),
            spot,
            trapped_at: wave
                .trapped_at(target)
                .map(|pc| (pc, code.and_then(|it| it.spot(isa, pc)))),
        }
    }
}

impl Args {
    fn handler(&self, target: Option<Target>) -> Result<Option<Code>> {
        let Some(path) = &self.handler else {
            return Ok(None);
        };
        let target = TargetArgs {
            target: target.map(Into::into),
            ..self.target
        };
        let code = CodeArgs {
            array: self.array.clone(),
            ..CodeArgs::for_target(target)
        };
        let options = PieceArgs {
            code,
            source: Default::default(),
        };
        Ok(Some(Code::Piece(
            options.read_one(path, &Input::open(path)?)?,
        )))
    }
}

fn read(input: &Input, target: Option<Target>) -> Result<Dump> {
    let dump = match input.is_text() {
        true => Dump::from_text(&input.text()?, target),
        false => Dump::from_bytes(input.bytes(), target),
    };
    dump.with_context(|| input.name().to_owned())
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let input = Input::open(&args.file)?;
    let code = args
        .code
        .as_deref()
        .map(|path| Input::open(path).map(|it| (path, it)))
        .transpose()?;
    let mut handler = args
        .array
        .as_ref()
        .map_or(Ok(None), |_| args.handler(args.target.processor()))?;
    let named = (args.target.processor())
        .or_else(|| Code::only_target(&code.as_ref()?.1))
        .or_else(|| handler.as_ref()?.target());
    let mut dump = read(&input, named)?;
    let target = dump.target;
    if handler.is_none() {
        handler = args.handler(Some(target))?;
    }

    let handler = handler
        .zip(args.tba)
        .map(|(code, base)| Loaded { code, base });
    let chosen = TargetArgs {
        target: args.target.target.or(Some(target.into())),
        ..args.target
    };
    let code = code
        .as_ref()
        .map(|(path, input)| Code::read_all(path, input, chosen))
        .transpose()?;
    let code = code.and_then(|all| {
        let loaded = Loaded::among(all, &dump, args.base, handler.as_ref());
        loaded.map_err(|problem| dump.problems.push(problem)).ok()
    });

    let groups = report::groups(&dump, |wave| {
        Explained::new(wave, target, code.as_ref(), handler.as_ref())
    });
    let base = code.as_ref().map(|it| it.base);
    let written = match args.json {
        true => output::json(&report::json(&dump, &groups, base)),
        false => output::report(|out| report::write(out, &dump, &groups, base)),
    };
    for problem in &dump.problems {
        output::tell(format_args!("warning: {}: {problem}", input.name()));
    }
    Ok(Outcome::Clean
        .undone_if(!dump.problems.is_empty())
        .after(written))
}
