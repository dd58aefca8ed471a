//! `wavetrap run`.

mod argument;
mod kernel;
mod summary;
mod trace;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;
use wavetrap::trap::dump;

use anyhow::{Context, Result};
use wavetrap::isa::Target;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid, KernelFault};
use wavetrap::trap::{Handler, Level, PreemptError, run_preempted};

use crate::input::{CodeArgs, Input, PieceArgs, TargetArgs};
use crate::output::{Batch, Destination};
use crate::{Outcome, output};
use argument::{Arg, parse_sizes};
use kernel::Chosen;
use summary::Summary;

/// Run a compiled kernel on emulated waves
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if the kernel ends, 1 if it faults or a preemption changes its result, 2 for bad input.

Example:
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
    /// The next argument: u32:7, i64:-1, f32:0.5, bytes:HEX, in:FILE, out:FILE:BYTES, inout:IN:OUT, local:BYTES or null
    #[arg(long = "arg", value_name = "KIND:VALUE")]
    args: Vec<Arg>,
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
    /// Print that as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn dispatch(&self, kernel: &Chosen, arguments: &[Argument]) -> Result<Dispatch> {
        let grid = Grid::new(self.grid, self.block)?;
        let mut dispatch = Dispatch::new(&kernel.object()?, &kernel.name, grid, arguments)?;
        if let Some(threads) = if self.trace {
            Some(NonZero::<usize>::MIN)
        } else {
            self.threads
        } {
            dispatch.set_threads(threads)?;
        }
        dispatch.set_step_limit(self.step_limit);
        Ok(dispatch)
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
            if undisturbed.run().is_err()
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
    let mut arguments: Vec<_> = args.args.iter().map(Arg::load).collect::<Result<_>>()?;
    let mut dispatch = args.dispatch(&kernel, &arguments).with_context(in_file)?;
    let preemption = match args.preempt_every {
        Some(every) => Some((every, args.handler(dispatch.isa().target())?)),
        None => {
            // Only a run that is compared with another needs a second copy of the buffers.
            arguments.clear();
            None
        }
    };
    let destinations: Vec<_> = args
        .args
        .iter()
        .map(Arg::destination)
        .collect::<Result<_>>()?;
    let save_area = args
        .save_area
        .as_deref()
        .map(Destination::new)
        .transpose()?;
    output::ensure_distinct(destinations.iter().chain([&save_area]).flatten())?;
    let target = dispatch.isa().target();
    anyhow::ensure!(
        save_area.is_none() || dump::has_control_stack(target),
        dump::InvalidDump::UnknownLayout(target)
    );

    let start = Instant::now();
    let mut summary = match &preemption {
        Some((every, handler)) => args.run_preempted(&mut dispatch, *every, handler, || {
            args.dispatch(&kernel, &arguments)
        })?,
        None if args.trace => trace::run(&dispatch)
            .map(Summary::from)
            .or_else(|error| error.downcast::<KernelFault>().map(Summary::failed))?,
        None => dispatch.run().map_or_else(Summary::failed, Summary::from),
    };
    summary.seconds = start.elapsed().as_secs_f64();
    if let Some(fault) = &summary.fault {
        output::tell(format_args!("fault: {fault}"));
        return Ok(Outcome::Found.after(if args.json {
            output::json(&summary)
        } else {
            Ok(())
        }));
    }
    let mut batch = Batch::default();
    if let Some(destination) = &save_area {
        let missing = "the first workgroup ended before any preemption, so it has no save area; lower `--preempt-every`";
        batch.add(destination, summary.save_area.as_ref().context(missing)?)?;
    }
    if args.json {
        output::json(&summary)?;
    } else if args.stats {
        output::write(None, format!("{summary}\n").as_bytes())?;
    }
    write_buffers(batch, &dispatch, &destinations)?;
    if !summary.approximate.is_empty() {
        output::tell(format_args!(
            "note: the last bits of these approximate instructions may differ from a GPU's: {}",
            summary.approximate.join(", ")
        ));
    }
    Ok(Outcome::Clean)
}

/// `destinations` has an entry for each argument.
fn write_buffers<'a>(
    mut batch: Batch<'a>,
    dispatch: &Dispatch,
    destinations: &'a [Option<Destination>],
) -> Result<()> {
    for (index, destination) in destinations.iter().enumerate() {
        if let Some(destination) = destination {
            let buffer = dispatch.buffer(index);
            batch.add(
                destination,
                &buffer.with_context(|| format!("argument {index} is no buffer"))?,
            )?;
        }
    }
    batch.write()
}
