//! `wavetrap run`.

mod argument;
mod kernel;
mod npy;
mod sanitize;
mod summary;
mod trace;

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;
use wavetrap::trap::dump;

use anyhow::{Context, Result, bail};
use wavetrap::isa::Target;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid, Kernarg, KernelFault};
use wavetrap::trap::{Handler, Level, PreemptError, run_preempted};

use crate::input::{CodeArgs, Input, PieceArgs, TargetArgs};
use crate::output::{Batch, Destination};
use crate::{Outcome, findings, output};
use argument::{Output, PlacedArg, parse_sizes};
use kernel::Chosen;
use summary::Summary;

/// Run a compiled kernel on emulated waves
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if the kernel ends, 1 if it faults, the sanitizer finds something or a preemption changes its result, 2 for bad input.

Examples:
  wavetrap run scan.hsaco --sanitize --grid 1024 --block 256 --arg in:x.npy --arg out:y.npy:f32:1024
  wavetrap run saxpy.hsaco --kernel saxpy --grid 1024 --block 256 \\
    --arg f32:2 --arg in:x.bin --arg inout:y.bin:result.bin --preempt-every 10"
)]
pub(crate) struct Args {
    /// A code object, an offload bundle or a host program, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    target: TargetArgs,
    /// The kernel's name [default: the only one]
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The size of the dispatch, in work-items
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_sizes)]
    grid: [u32; 3],
    /// The size of a workgroup
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_sizes)]
    block: [u32; 3],
    /// The next argument: u32:7, i64:-1, f32:0.5, bytes:HEX, in:FILE, out:FILE:BYTES, inout:IN:OUT, local:BYTES or null.
    /// A file may be numpy's, as in out:FILE.npy:f32:64,64
    #[arg(long = "arg", value_name = "KIND:VALUE")]
    args: Vec<PlacedArg>,
    /// All arguments as one block of bytes. Each --arg is then the next pointer, or says where it goes, as in 16=in:FILE
    #[arg(long, value_name = "FILE")]
    kernarg: Option<PathBuf>,
    /// Also find races, missing waits, stray accesses and uses of what was never written, on one thread
    #[arg(long, conflicts_with_all = ["preempt_every", "trace"])]
    sanitize: bool,
    /// How many workgroups run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// The most instructions that a workgroup may run
    #[arg(long, value_name = "N", default_value_t = Dispatch::STEP_LIMIT)]
    step_limit: u64,
    /// Save, scramble and restore each workgroup whenever its waves have run N instructions
    #[arg(long, value_name = "N")]
    preempt_every: Option<NonZero<u64>>,
    /// The handler that does so, such as Linux's cwsr_trap_handler.h [default: the built-in one]
    #[arg(long, value_name = "FILE", requires = "preempt_every")]
    handler: Option<PathBuf>,
    /// Write the first workgroup's save area at its first preemption to this file, which `explain` reads
    #[arg(long, value_name = "FILE", requires = "preempt_every")]
    save_area: Option<PathBuf>,
    /// Print each instruction, on one thread
    #[arg(long, conflicts_with_all = ["preempt_every", "json"])]
    trace: bool,
    /// Print what has run, and how fast
    #[arg(long)]
    stats: bool,
    /// Print the results, and any findings, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn dispatch(
        &self,
        kernel: &Chosen,
        block: Option<&Input>,
        arguments: &[Argument],
    ) -> Result<Dispatch> {
        let (object, grid) = (kernel.object()?, Grid::new(self.grid, self.block)?);
        let offsets = self.args.iter().map(|it| it.offset);
        let mut dispatch = match block {
            Some(block) => {
                let kernarg = Kernarg {
                    bytes: block.bytes(),
                    arguments: &Vec::from_iter(offsets.zip(arguments.iter().cloned())),
                };
                Dispatch::with_kernarg(&object, &kernel.name, grid, kernarg)?
            }
            None if offsets.flatten().next().is_some() => {
                bail!(
                    "only an argument of `--kernarg` has an offset; give that block, or leave the offset out"
                )
            }
            None => Dispatch::new(&object, &kernel.name, grid, arguments)?,
        };
        if let Some(threads) = if self.trace || self.sanitize {
            Some(NonZero::<usize>::MIN)
        } else {
            self.threads
        } {
            dispatch.set_threads(threads)?;
        }
        dispatch.set_step_limit(self.step_limit);
        Ok(dispatch)
    }

    fn report(&self, summary: &Summary) -> Result<()> {
        if self.json {
            return output::json(summary);
        }
        let mut text = summary.printed.clone();
        if let Some(all) = summary.findings.as_ref().filter(|it| !it.is_empty()) {
            text.extend(all.iter().map(|it| format!("{it}\n")));
            text += &format!("{}\n", findings::count(all.len()));
        }
        if self.args.iter().any(|it| it.arg.writes_to_stdout()) && !text.is_empty() {
            output::tell(std::mem::take(&mut text).trim_end());
        }
        if self.stats && summary.fault.is_none() {
            text += &format!("{summary}\n");
        }
        match text.is_empty() {
            true => Ok(()),
            false => output::report(|out| out.write_all(text.as_bytes())),
        }
    }

    fn handler(&self, target: Target) -> Result<Handler> {
        let Some(path) = &self.handler else {
            return Ok(Handler::built_in(target));
        };
        let code = CodeArgs::for_target(TargetArgs {
            target: Some(target.into()),
            wave64: false,
        });
        let source = Default::default();
        let piece = PieceArgs { code, source }.read_one(path, &Input::open(path)?)?;
        let handler =
            Handler::new(target, piece.bytes).and_then(|it| it.validate(Level::First).map(|()| it));
        handler.with_context(|| path.display().to_string())
    }

    fn run_preempted(
        &self,
        dispatch: &mut Dispatch,
        every: NonZero<u64>,
        handler: &Handler,
        undisturbed: impl FnOnce() -> Result<Dispatch>,
    ) -> Result<Summary> {
        let run = match run_preempted(dispatch, handler, every) {
            Err(error @ (PreemptError::Kernel(..) | PreemptError::Handler(_))) => {
                return Ok(Summary::failed(error));
            }
            other => other?,
        };
        // With no change of state, the kernel cannot have been disturbed.
        if let Some(change) = &run.first_change {
            let undisturbed = undisturbed()?;
            if undisturbed.run_wave_by_wave().is_err()
                || (0..self.args.len())
                    .any(|index| dispatch.buffer(index) != undisturbed.buffer(index))
            {
                return Ok(Summary::failed(format!(
                    "the result differs from an undisturbed run's; the first change of state was in {change}"
                )));
            }
            output::tell(format_args!(
                "warning: the result is right, but state changed in {change}"
            ));
        }
        Ok(Summary {
            save_area: run.save_area,
            preemptions: run.preemptions,
            handler_instructions: run.handler_instructions,
            ..run.statistics.into()
        })
    }
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let input = Input::open(&args.file)?;
    let in_file = || input.name().to_owned();
    let kernel =
        Chosen::find(&input, &args.target, args.kernel.as_deref()).with_context(in_file)?;
    let block = args.kernarg.as_deref().map(Input::open).transpose()?;
    let loaded = args.args.iter().map(|it| it.arg.load());
    let (mut arguments, headers): (Vec<_>, Vec<_>) = loaded.collect::<Result<_>>()?;
    let mut dispatch =
        (args.dispatch(&kernel, block.as_ref(), &arguments)).with_context(in_file)?;
    let preemption = match args.preempt_every {
        Some(every) => Some((every, args.handler(dispatch.isa().target())?)),
        None => {
            // Only a run that is compared with another needs a second copy of the buffers.
            arguments.clear();
            None
        }
    };
    let outputs = args.args.iter().zip(headers);
    let outputs: Vec<_> =
        (outputs.map(|(it, header)| it.arg.output(header))).collect::<Result<_>>()?;
    let save_area = args
        .save_area
        .as_deref()
        .map(Destination::new)
        .transpose()?;
    let destinations = outputs.iter().flatten().map(|it| &it.destination);
    output::ensure_distinct(destinations.chain(&save_area))?;
    let target = dispatch.isa().target();
    anyhow::ensure!(
        save_area.is_none() || dump::has_control_stack(target),
        dump::InvalidDump::UnknownLayout(target)
    );

    let start = Instant::now();
    let mut summary = match &preemption {
        Some((every, handler)) => args.run_preempted(&mut dispatch, *every, handler, || {
            args.dispatch(&kernel, block.as_ref(), &arguments)
        })?,
        None if args.sanitize => sanitize::run(&dispatch, &kernel.object()?, &args.args),
        None if args.trace => trace::run(&dispatch)
            .map(Summary::from)
            .or_else(|error| error.downcast::<KernelFault>().map(Summary::failed))?,
        None => dispatch.run().map_or_else(Summary::failed, Summary::from),
    };
    summary.seconds = start.elapsed().as_secs_f64();
    let printed = dispatch.printed();
    summary.printed = printed.text;
    if printed.is_cut_short {
        output::tell("warning: the kernel has printed more than 64 MiB, and the rest is lost");
    }
    if let Some(fault) = &summary.fault {
        output::tell(format_args!("fault: {fault}"));
    }
    if summary.fault.is_some() || summary.findings.iter().any(|it| !it.is_empty()) {
        return Ok(Outcome::Found.after(args.report(&summary)));
    }
    let mut batch = Batch::default();
    if let Some(destination) = &save_area {
        let missing = "the first workgroup ended before any preemption, so it has no save area; lower `--preempt-every`";
        batch.add(destination, summary.save_area.as_ref().context(missing)?)?;
    }
    args.report(&summary)?;
    write_buffers(batch, &dispatch, &outputs)?;
    if !summary.approximate.is_empty() {
        output::tell(format_args!(
            "note: the last bits of these approximate instructions may differ from a GPU's: {}",
            summary.approximate.join(", ")
        ));
    }
    Ok(Outcome::Clean)
}

/// `outputs` has an entry for each argument.
fn write_buffers<'a>(
    mut batch: Batch<'a>,
    dispatch: &Dispatch,
    outputs: &'a [Option<Output>],
) -> Result<()> {
    for (index, output) in outputs.iter().enumerate() {
        if let Some(output) = output {
            let buffer = dispatch.buffer(index);
            let mut bytes = buffer.with_context(|| format!("argument {index} is no buffer"))?;
            bytes.splice(..0, output.header.iter().copied());
            batch.add(&output.destination, &bytes)?;
        }
    }
    batch.write()
}
