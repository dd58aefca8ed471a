//! `wavetrap run`.

mod argument;
mod summary;
mod trace;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use wavetrap::isa::Target;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid, KernelFault};
use wavetrap::object::CodeObject;
use wavetrap::trap::{Handler, Level, PreemptError, run_preempted};

use crate::input::{CodeArgs, Input, PieceArgs, TargetArgs, objects};
use crate::{Outcome, output};
use argument::{Arg, parse_sizes};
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
    /// The next argument: u32:7, i64:-1, f32:0.5, bytes:HEX, in:FILE, out:FILE:BYTES, inout:IN:OUT or local:BYTES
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
    fn dispatch(&self, input: &Input) -> Result<Dispatch> {
        let grid = Grid::new(self.grid, self.block)?;
        let arguments: Vec<Argument> = self.args.iter().map(Arg::load).collect::<Result<_>>()?;
        let (mut found, mut missing) = (None::<Dispatch>, None);
        let visit = |object: &CodeObject| {
            let kernels = object.kernels()?;
            let name = match (&self.kernel, &kernels[..]) {
                (Some(name), _) => name,
                (None, [only]) => &only.name,
                (None, _) => bail!(
                    "there are {} kernels; choose one with `--kernel`",
                    kernels.len()
                ),
            };
            match &found {
                _ if kernels.iter().all(|it| it.name != *name) => {
                    missing = missing
                        .take()
                        .or_else(|| Dispatch::new(object, name, grid, &[]).err())
                }
                Some(first) => ensure!(
                    first.isa().target() == object.target(),
                    "the kernel is there for several processors; choose one with `--target`"
                ),
                None => found = Some(Dispatch::new(object, name, grid, &arguments)?),
            }
            Ok(())
        };
        objects::each(input, &self.target, visit)?;
        let mut dispatch = found.ok_or_else(|| {
            missing.map_or(anyhow::anyhow!("there is no such kernel"), Into::into)
        })?;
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
        let code = CodeArgs {
            target: TargetArgs {
                target: Some(target.into()),
                wave64: false,
            },
            format: None,
            array: None,
        };
        let piece = PieceArgs {
            code,
            source: Default::default(),
        }
        .load(path)?
        .swap_remove(0);
        let handler =
            Handler::new(target, piece.bytes).and_then(|it| it.validate(Level::First).map(|()| it));
        handler.with_context(|| path.display().to_string())
    }

    fn run_preempted(
        &self,
        dispatch: &mut Dispatch,
        every: NonZero<u64>,
        input: &Input,
    ) -> Result<Summary> {
        let run = match run_preempted(dispatch, &self.handler(dispatch.isa().target())?, every) {
            Err(error @ (PreemptError::Kernel(..) | PreemptError::Handler(_))) => {
                return Ok(Summary::failed(error));
            }
            other => other?,
        };
        // With no change of state, the kernel cannot have been disturbed.
        if let Some(change) = &run.first_change {
            let undisturbed = self.dispatch(input)?;
            if undisturbed.run().is_err()
                || (0..self.args.len())
                    .any(|index| dispatch.buffer(index) != undisturbed.buffer(index))
            {
                return Ok(Summary::failed(format!(
                    "the result differs from an undisturbed run's; the first change of state was in {change}"
                )));
            }
            eprintln!("warning: the result is right, but state changed in {change}");
        }
        Ok(Summary {
            preemptions: run.preemptions,
            handler_instructions: run.handler_instructions,
            ..run.statistics.into()
        })
    }
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let input = Input::open(&args.file)?;
    let mut dispatch = args
        .dispatch(&input)
        .with_context(|| input.name().to_owned())?;
    let start = Instant::now();
    let mut summary = match args.preempt_every {
        Some(every) => args.run_preempted(&mut dispatch, every, &input)?,
        None if args.trace => trace::run(&dispatch)
            .map(Summary::from)
            .or_else(|error| error.downcast::<KernelFault>().map(Summary::failed))?,
        None => dispatch.run().map_or_else(Summary::failed, Summary::from),
    };
    summary.seconds = start.elapsed().as_secs_f64();
    if args.json {
        output::json(&summary)?;
    }
    if let Some(fault) = &summary.fault {
        eprintln!("fault: {fault}");
        return Ok(Outcome::Found);
    }
    for (index, path) in args
        .args
        .iter()
        .enumerate()
        .filter_map(|(index, arg)| Some((index, arg.output()?)))
    {
        output::write(Some(path), &dispatch.buffer(index).unwrap_or_default())?;
    }
    if !summary.approximate.is_empty() {
        eprintln!(
            "note: the last bits of these approximate instructions may differ from a GPU's: {}",
            summary.approximate.join(", ")
        );
    }
    if args.stats && !args.json {
        output::write(None, format!("{summary}\n").as_bytes())?;
    }
    Ok(Outcome::Clean)
}
