//! The loop that runs one wave.

use crate::basic_block::{BasicBlock, Progress};
use crate::code::View;
use crate::context::{Context, Step, Stop};
use crate::plumbing::op::Op;
use crate::{Action, Code, Fault, FaultKind, Pause, TrapCause, Wave, WaveView, plumbing};

/// What runs each instruction that is not a part of a whole basic block.
pub(crate) trait Stepper {
    /// Whether basic blocks may run without it.
    const SKIPS_BLOCKS: bool = false;

    fn step(&mut self, context: &mut Context, op: &Op) -> Step;
}

pub(crate) struct Plain;

impl Stepper for Plain {
    const SKIPS_BLOCKS: bool = true;

    #[inline(always)]
    fn step(&mut self, context: &mut Context, op: &Op) -> Step {
        context.step(op)
    }
}

/// It shows each instruction to the host.
pub(crate) struct Watched;

impl Stepper for Watched {
    #[inline(always)]
    fn step(&mut self, context: &mut Context, op: &Op) -> Step {
        // An instruction has been decoded for these.
        let basis = |wave: &Wave| (wave.pc, wave.isa(), wave.vgpr_msb, wave.state);
        let before = basis(context.wave);
        let view = WaveView {
            wave: context.wave,
            lds: &mut context.common.lds,
            memory: context.memory,
        };
        match context.host.intercept(view, &op.instruction) {
            Action::Stop => return context.fail(FaultKind::Stopped),
            _ if basis(context.wave) != before => {}
            Action::Skip => context.wave.pc = context.wave.pc.wrapping_add(op.size),
            Action::Run => {
                context.host.executing(context.wave, &op.instruction);
                return context.step(op);
            }
        }
        // It counts all the same, so that the step limit ends any loop that the host makes.
        context.wave.clock += 1;
        Err(Stop::Yield)
    }
}

impl Context<'_> {
    /// Runs the instruction at the PC, which is `op`.
    #[inline(always)]
    pub(crate) fn step(&mut self, op: &Op) -> Step {
        self.wave.clock += 1;
        self.wave.pc = self.wave.pc.wrapping_add(op.size);
        let execute = match op.footprint.exceeds(self.wave.limits) {
            true => plumbing::slow_path,
            false => op.execute,
        };
        execute(self, op)
    }

    pub(crate) fn run(
        &mut self,
        stepper: &mut impl Stepper,
        code: &[&Code],
        budget: u64,
    ) -> Result<Pause, Fault> {
        let end = self.wave.clock.saturating_add(budget);
        while self.wave.clock < end {
            let pc = self.wave.pc;
            let holder = code.iter().find(|code| code.contains(pc));
            let Some(view) = holder.and_then(|code| code.view(self.wave.isa())) else {
                self.fault = FaultKind::NoCode;
                return Err(self.report(pc, None));
            };
            if let Some(stopped) = self.run_within(stepper, view, end) {
                return stopped;
            }
        }
        Ok(Pause::Spent)
    }

    /// Runs until the clock reaches `end` or the PC leaves the code, unless something stops it.
    #[inline]
    fn run_within<S: Stepper>(
        &mut self,
        stepper: &mut S,
        view: View,
        end: u64,
    ) -> Option<Result<Pause, Fault>> {
        while self.wave.clock < end {
            let has_time = end - self.wave.clock > BasicBlock::LONGEST.into();
            if S::SKIPS_BLOCKS
                && !self.watches_memory
                && has_time
                && let Err(stopped) = self.run_block(view.block(self.wave.pc, self.wave.vgpr_msb)?)
            {
                return Some(stopped);
            }
            let pc = self.wave.pc;
            let op = match view.fetch(pc, self.wave.vgpr_msb)? {
                Ok(op) => op,
                Err(invalid) => {
                    self.fault = FaultKind::Invalid(*invalid);
                    return Some(Err(self.report(pc, None)));
                }
            };
            if let Err(stop) = stepper.step(self, op) {
                return Some(self.explain(stop, pc, op));
            }
        }
        None
    }

    /// Runs all of a basic block, or none of it if some instruction needs the slow path.
    #[inline]
    fn run_block(&mut self, block: &BasicBlock) -> Result<(), Result<Pause, Fault>> {
        if block.footprint.exceeds(self.wave.limits) {
            return Ok(());
        }
        for (op, progress) in &block.ops {
            if let Err(stop) = (op.execute)(self, op) {
                self.advance(*progress);
                return Err(self.explain(stop, self.wave.pc.wrapping_sub(op.size), op));
            }
        }
        self.advance(block.whole);
        Ok(())
    }

    #[inline]
    fn advance(&mut self, progress: Progress) {
        self.wave.pc = self.wave.pc.wrapping_add(progress.bytes.into());
        self.wave.clock += u64::from(progress.instructions);
    }

    #[inline]
    fn explain(&mut self, stop: Stop, pc: u64, op: &Op) -> Result<Pause, Fault> {
        match stop {
            Stop::Yield => Ok(Pause::Yielded),
            Stop::Fault => Err(self.report(pc, Some(op))),
        }
    }

    /// Sets the fault's flag, and enters the handler where hardware would.
    #[cold]
    fn report(&mut self, pc: u64, op: Option<&Op>) -> Fault {
        let (facts, wave) = (self.wave.facts, &mut *self.wave);
        let (flag, back) = match self.fault {
            FaultKind::Memory { .. } | FaultKind::Misaligned { .. } | FaultKind::NegativeOffset => {
                (Some(facts.memory_violation), wave.pc)
            }
            FaultKind::Invalid(_) | FaultKind::Illegal => (Some(facts.illegal_instruction), pc),
            FaultKind::Exception(_) | FaultKind::Stopped => (None, wave.pc),
            _ => (None, pc),
        };
        let traps = flag.is_some() || matches!(self.fault, FaultKind::Exception(_));
        let trapped = traps && wave.can_trap() && !wave.is_privileged();
        if let Some(flag) = flag {
            wave.put(flag, 1);
        }
        wave.pc = back;
        if trapped {
            wave.enter_trap(TrapCause::Flags);
        }
        Fault {
            wave: wave.index(),
            pc,
            instruction: op.map(|op| op.instruction),
            kind: self.fault,
            trapped,
        }
    }
}
