//! Runs a kernel, and every so often saves and restores each workgroup through a handler.

use crate::dump;
use crate::handler::NoCwsr;
use std::fmt;
use std::num::NonZero;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use wavetrap_isa::RegisterFile;
use wavetrap_machine::kernel::{Dispatch, Job, KernelFault, Statistics};
use wavetrap_machine::{Code, MapError, State, Surroundings};

use crate::driver::area::{self, Area};
use crate::driver::program::{Program, TBA};
use crate::driver::round_trip::{self, GroupUnderTest};
use crate::driver::scheduler::Driver;
use crate::finding::Symptom;
use crate::handler::Handler;
use crate::location::Location;

/// Where the first thread's save area ends, and how far below it the next one's does.
const AREA_TOP: u64 = 0x7e00_8000_0000;
const AREA_SIZE: u64 = 8 << 20;

/// A preemption that did not bring a workgroup back as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The workgroup's id.
    pub group: [u32; 3],
    /// Which of its preemptions it was, counted from 1.
    pub preemption: u64,
    /// The wave.
    pub wave: usize,
    /// Where the wave was, counted from the kernel's first instruction.
    pub offset: i64,
    /// What happened.
    pub message: String,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            group,
            preemption,
            wave,
            offset,
            message,
        } = self;
        write!(
            f,
            "preemption {preemption} of workgroup {group:?}, wave {wave} at offset {offset:#x}: {message}"
        )
    }
}

/// What a preempted run has done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preempted {
    /// What the kernel itself has run.
    pub statistics: Statistics,
    /// How many times a workgroup was saved and restored.
    pub preemptions: u64,
    /// How many instructions the handler has run.
    pub handler_instructions: u64,
    /// The first change of state in the first workgroup that had one. With none, the kernel was not disturbed.
    pub first_change: Option<Change>,
    /// The save area of the first workgroup at its first preemption, with its header and its control stack.
    /// There is none where [`dump::has_control_stack`] does not hold.
    pub save_area: Option<Vec<u8>>,
}

/// Why a preempted run did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PreemptError {
    /// The kernel faulted, perhaps because a preemption had changed its state.
    #[error("{0}{after}", after = .1.as_ref().map_or(String::new(), |change| format!("; before that, {change}")))]
    Kernel(Box<KernelFault>, Option<Change>),
    /// The handler did not bring the workgroup back at all.
    #[error("{0}")]
    Handler(Change),
    /// The handler is for another target than the kernel.
    #[error("the handler is for {0}, which is not the kernel's target")]
    WrongTarget(wavetrap_isa::Target),
    /// The kernel's workgroups are in clusters.
    #[error("a kernel with clusters cannot be preempted here; run it without preemption")]
    Clusters,
    /// The target cannot save waves.
    #[error(transparent)]
    NoCwsr(#[from] NoCwsr),
    /// There is no room for the save areas, as when the dispatch has been preempted before.
    #[error("the save area cannot be mapped: {0}")]
    Memory(#[from] MapError),
}

/// Runs `dispatch`. Whenever the waves of a workgroup have each had a turn of `every` instructions,
/// `handler` saves them, their state is scrambled, and it restores them.
///
/// # Errors
/// If the kernel faults, the handler does not bring a workgroup back, or the two do not suit each other.
pub fn run_preempted(
    dispatch: &mut Dispatch,
    handler: &Handler,
    every: NonZero<u64>,
) -> Result<Preempted, PreemptError> {
    if handler.target() != dispatch.isa().target() {
        return Err(PreemptError::WrongTarget(handler.target()));
    }
    NoCwsr::check(handler.target())?;
    if dispatch.has_clusters() {
        return Err(PreemptError::Clusters);
    }
    let size = AREA_SIZE * dispatch.threads() as u64;
    dispatch.memory_mut().map(AREA_TOP - size, size + 4096)?;
    let program = Program::new(handler, &Handler::built_in_second_level(handler.target()));
    area::map_tma(
        &program.contract,
        dispatch.memory_mut(),
        area::tma(&program.contract, false),
        area::SecondLevel::ABSENT,
        false,
    )?;
    let preempter = Preempter {
        program,
        code: dispatch.code().iter().collect(),
        dispatch,
        every: every.get(),
        preemptions: AtomicU64::new(0),
        handler_instructions: AtomicU64::new(0),
        first_change: Mutex::new(None),
        save_area: OnceLock::new(),
    };
    let mut statistics = dispatch.run_with(|job| preempter.run(job))?;
    let handler_instructions = preempter.handler_instructions.into_inner();
    statistics.instructions -= handler_instructions;
    Ok(Preempted {
        statistics,
        preemptions: preempter.preemptions.into_inner(),
        handler_instructions,
        first_change: preempter
            .first_change
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner),
        save_area: preempter.save_area.into_inner().flatten(),
    })
}

struct Preempter<'a> {
    dispatch: &'a Dispatch,
    code: Vec<&'a Code>,
    program: Program,
    every: u64,
    preemptions: AtomicU64,
    handler_instructions: AtomicU64,
    first_change: Mutex<Option<Change>>,
    save_area: OnceLock<Option<Vec<u8>>>,
}

/// What has happened to one workgroup in its turns so far.
#[derive(Default)]
struct History {
    preemptions: u64,
    handler_instructions: u64,
    first_change: Option<Change>,
}

impl Preempter<'_> {
    fn run(&self, job: Job<'_, History>) -> Result<(), PreemptError> {
        let mut tested =
            GroupUnderTest::new(job.group.clone(), area::tma(&self.program.contract, false));
        let history = job.state;
        let budget = job.budget.saturating_mul(tested.group.waves.len() as u64);
        let start = tested.group.instructions_run() - history.handler_instructions;
        while tested.group.instructions_run() - history.handler_instructions - start < budget {
            let limit = self.dispatch.step_limit();
            let mut surroundings = Surroundings {
                code: &self.code,
                memory: self.dispatch.memory(),
                host: &mut *job.host,
            };
            let turns = tested
                .group
                .check_progress(limit.saturating_add(history.handler_instructions), limit)
                .and_then(|()| {
                    (0..tested.group.waves.len()).try_for_each(|wave| {
                        tested
                            .group
                            .run_wave(wave, &mut surroundings, self.every)
                            .map(drop)
                    })
                });
            turns.map_err(|fault| {
                PreemptError::Kernel(
                    self.dispatch.explain(job.id, fault),
                    history.first_change.take(),
                )
            })?;
            self.dispatch.serve_hostcalls();
            if tested.group.has_ended() {
                self.record(history);
                break;
            }
            history.preemptions += 1;
            let preemption = history.preemptions;
            let before = tested.group.instructions_run();
            let outcome = self.preempt(&mut tested, job.thread, preemption, job.id == [0; 3]);
            let describe = |symptom: Symptom| Change {
                group: job.id,
                preemption,
                wave: symptom.wave,
                offset: tested.expected.waves[symptom.wave]
                    .pc
                    .wrapping_sub(self.dispatch.entry()) as i64,
                message: symptom.message,
            };
            let changed = outcome.map_err(|symptom| PreemptError::Handler(describe(*symptom)))?;
            history.first_change = history.first_change.take().or(changed.map(describe));
            history.handler_instructions += tested.group.instructions_run() - before;
        }
        *job.group = tested.group;
        Ok(())
    }

    /// Adds a workgroup that has ended to the totals.
    fn record(&self, history: &mut History) {
        self.preemptions.fetch_add(history.preemptions, Relaxed);
        self.handler_instructions
            .fetch_add(history.handler_instructions, Relaxed);
        let mut first = self
            .first_change
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *first = first
            .take()
            .into_iter()
            .chain(history.first_change.take())
            .min_by_key(
                |Change {
                     group: [x, y, z], ..
                 }| [*z, *y, *x],
            );
    }

    /// Saves and restores the workgroup, and gives a change that the kernel could notice.
    fn preempt(
        &self,
        tested: &mut GroupUnderTest,
        thread: usize,
        seed: u64,
        keeps_save_area: bool,
    ) -> Result<Option<Symptom>, Box<Symptom>> {
        let contract = &self.program.contract;
        let group = &mut tested.group;
        let stays = |wave: &wavetrap_machine::Wave| {
            wave.state != State::Ended && !wave.is(contract.machine.no_vgprs)
        };
        // If every wave is about to end, none moves LDS and any may be the first.
        let first = group.waves.iter().position(stays).unwrap_or(0);
        let area = Area::new(
            contract,
            group.waves[0].allocation(),
            group.waves.len(),
            first,
            AREA_TOP - AREA_SIZE * thread as u64,
        );
        for wave in &mut group.waves {
            wave.install_handler(TBA, tested.tma);
        }
        tested.expected.reset_to(group);
        area.fill(self.dispatch.memory());
        let mut driver = Driver::new(
            &self.program,
            self.dispatch.memory(),
            &area,
            group,
            seed,
            false,
        );
        round_trip::save(&mut driver, tested)?;
        if keeps_save_area {
            let saved = (0..area.records.len()).filter(|&it| driver.monitor.waves[it].has_asked);
            let records = saved.map(|it| (it == first, area.read(self.dispatch.memory(), it)));
            let allocation = tested.group.waves[0].allocation();
            self.save_area
                .get_or_init(|| dump::save_area::write(allocation, records.collect()));
        }
        round_trip::restore(&mut driver, tested)?;
        // The kernel's own faults are to be reported, not handled.
        for wave in &mut tested.group.waves {
            wave.put(contract.machine.trap_enabled, 0);
        }
        let is_hidden = |it: &Symptom| {
            matches!(
                it.difference.map(|it| it.location),
                Some(Location::Scalar(RegisterFile::Tba | RegisterFile::Tma, _))
            )
        };
        Ok(driver
            .monitor
            .symptoms
            .into_iter()
            .find(|symptom| !is_hidden(symptom)))
    }
}
