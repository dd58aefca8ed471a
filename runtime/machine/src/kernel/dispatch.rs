//! One kernel with its arguments and its grid, and the threads that run it.

use crate::facts::Facts;
use std::num::NonZero;
use std::ops::Range;

use wavetrap_isa::{Isa, Opcode};
use wavetrap_object::{CodeObject, Kernel, KernelMetadata, Setting};

use super::arguments::Segment;
use super::grid::volume;
use super::hostcall::Hostcall;
use super::launch::{Launch, allocation};
use super::layout::Layout;
use super::packet::{Packet, queue};
use super::printf_buffer::PrintfBuffer;
use super::regions::Regions;
use super::schedule::Schedule;
use super::{Argument, Grid, Job, Kernarg, KernelFault, LaunchError, Printed};
use crate::run::{Plain, Stepper, Watched};
use crate::simd::Simd;
use crate::{Code, Fault, FaultKind, Memory, Surroundings, Workgroup};

/// What a work-item gets for a stack whose size the compiler does not know.
const DYNAMIC_STACK: u64 = 8 << 10;
const SCRATCH_LIMIT: u64 = 256 << 10;
/// The most scratch memory that all threads have between them.
const TOTAL_SCRATCH: u64 = 512 << 20;
const THREAD_LIMIT: usize = 256;
/// The most instructions that a wave runs before the next of its workgroup does, in case it waits for that.
const WAVE_TURN: u64 = 1 << 14;

/// A kernel that is ready to run.
#[derive(Debug)]
pub struct Dispatch {
    name: String,
    pub(super) grid: Grid,
    pub(super) launch: Launch,
    code: Vec<Code>,
    pub(super) regions: Regions,
    pub(super) buffers: Vec<Option<(u64, usize)>>,
    /// The scratch memory of each thread that has been made room for.
    pub(super) scratch: Vec<Range<u64>>,
    pub(crate) layout: Layout,
    hostcall: Option<Hostcall>,
    printf_buffer: Option<PrintfBuffer>,
    threads: usize,
    step_limit: u64,
}

/// What a run has done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many workgroups have run.
    pub groups: u64,
    /// How many instructions their waves have run.
    pub instructions: u64,
    /// The instructions among them whose last bits may differ from hardware's.
    pub approximations: Vec<Opcode>,
}

impl Dispatch {
    /// The most instructions that a workgroup runs, unless [`Self::set_step_limit`] says otherwise.
    pub const STEP_LIMIT: u64 = 1_000_000_000;

    /// Loads the kernel called `name`, to run on all cores.
    ///
    /// # Errors
    /// If the object cannot be loaded, has no such kernel or no metadata for it, the grid or the
    /// arguments do not suit the kernel, or it needs more registers or memory than there can be.
    pub fn new(
        object: &CodeObject<'_>,
        name: &str,
        grid: Grid,
        arguments: &[Argument],
    ) -> Result<Self, LaunchError> {
        let kernel = find(object, name)?;
        let metadata = kernel.metadata.as_ref().ok_or(LaunchError::NoMetadata)?;
        Self::load(object, &kernel, metadata, grid, |lds, regions| {
            Segment::new(metadata, arguments, lds, regions)
        })
    }

    /// As [`Self::new`], with the arguments as one block. The kernel then needs no metadata.
    ///
    /// # Errors
    /// As [`Self::new`], apart from missing metadata. Also if the block has the wrong size, or a
    /// pointer has no place in it.
    pub fn with_kernarg(
        object: &CodeObject<'_>,
        name: &str,
        grid: Grid,
        kernarg: Kernarg<'_>,
    ) -> Result<Self, LaunchError> {
        let kernel = find(object, name)?;
        let mut bare = KernelMetadata::default();
        let size = u32::try_from(kernarg.bytes.len()).unwrap_or(u32::MAX);
        bare.kernarg_segment_size = size.max(kernel.descriptor.kernarg_size());
        let metadata = kernel.metadata.as_ref().unwrap_or(&bare);
        Self::load(object, &kernel, metadata, grid, |lds, regions| {
            Segment::from_block(metadata, kernarg, lds, regions)
        })
    }

    /// `arguments` lays them out, given the LDS that the kernel has without them.
    fn load(
        object: &CodeObject<'_>,
        kernel: &Kernel,
        metadata: &KernelMetadata,
        grid: Grid,
        arguments: impl FnOnce(u32, &mut Regions) -> Result<Segment, LaunchError>,
    ) -> Result<Self, LaunchError> {
        check_block(metadata, grid)?;
        let facts = Facts::of(object.target_id().target);
        let cluster = cluster(metadata, grid, facts)?;
        let mut regions = Regions::default();
        let (base, code) = load(object, &mut regions)?;

        let fixed_lds = kernel.descriptor.group_segment_fixed_size();
        let queue = regions.add_read_only("the queue", &queue(facts))?;
        let mut segment = arguments(fixed_lds, &mut regions)?;
        segment.fill_hidden(facts, metadata, grid, fixed_lds, queue);
        let hostcall = segment.provide(metadata, "hidden_hostcall_buffer", || {
            Hostcall::new(&mut regions)
        })?;
        let printf_buffer = segment.provide(metadata, "hidden_printf_buffer", || {
            PrintfBuffer::new(&object.printf_formats()?, &mut regions)
        })?;
        let scratch_bytes = scratch_bytes(kernel, metadata)?;
        let packet = Packet {
            grid,
            scratch_bytes: scratch_bytes.next_multiple_of(16),
            lds_bytes: segment.lds_bytes,
            descriptor: base.wrapping_add(kernel.descriptor_address),
            arguments: regions.add_read_only("the arguments", &segment.bytes)?,
        };
        let launch = Launch {
            descriptor: kernel.descriptor,
            cluster,
            allocation: allocation(&kernel.descriptor, object.target_id(), segment.lds_bytes)?,
            entry: base.wrapping_add(kernel.entry),
            packet: regions.add_read_only("the dispatch packet", &packet.to_bytes())?,
            queue,
            arguments: packet.arguments,
            argument_bytes: segment.bytes,
            scratch_bytes: packet.scratch_bytes,
            simd: Simd::widest(),
        };
        let layout = Layout {
            base,
            arguments: packet.arguments..packet.arguments + segment.size,
            lds_bytes: segment.lds_bytes,
            scratch_bytes,
            given_registers: launch.given_registers(),
            may_replay: object.target_id().xnack != Setting::Off,
        };
        let mut dispatch = Self {
            name: kernel.name.clone(),
            layout,
            hostcall,
            printf_buffer,
            grid,
            launch,
            code,
            regions,
            buffers: segment.buffers,
            scratch: Vec::new(),
            threads: 1,
            step_limit: Self::STEP_LIMIT,
        };
        dispatch
            .set_threads(std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN))?;
        Ok(dispatch)
    }

    /// Sets how many workgroups run at once: up to 256, and as many as 512 MiB of scratch memory serve.
    ///
    /// # Errors
    /// If the scratch memory for the further threads cannot be mapped.
    pub fn set_threads(&mut self, threads: NonZero<usize>) -> Result<(), LaunchError> {
        let size =
            self.launch.group_scratch_bytes(self.grid.block) * volume(self.launch.cluster_size());
        let room = (TOTAL_SCRATCH / size.max(1)).clamp(1, THREAD_LIMIT as u64);
        self.threads = (volume(self.grid.groups()).min(room) as usize).min(threads.get());
        while self.scratch.len() < self.threads {
            let address = (self.regions).add_zeros("the workgroup's scratch memory", size)?;
            self.scratch.push(address..address + size);
        }
        Ok(())
    }

    /// How many workgroups run at once.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Sets the most instructions that a workgroup runs.
    pub fn set_step_limit(&mut self, limit: u64) {
        self.step_limit = limit;
    }

    /// The most instructions that a workgroup runs.
    pub fn step_limit(&self) -> u64 {
        self.step_limit
    }

    /// Chooses the host's vector instructions, for tests and benchmarks.
    #[doc(hidden)]
    pub fn set_simd(&mut self, simd: Simd) {
        self.launch.simd = simd;
    }

    /// The kernel's target and wave size.
    pub fn isa(&self) -> Isa {
        self.launch.allocation.isa()
    }

    /// The address of the kernel's first instruction.
    pub fn entry(&self) -> u64 {
        self.launch.entry
    }

    pub(crate) fn first_pc(&self) -> u64 {
        self.launch.first_pc()
    }

    /// What is added to the addresses of the code object.
    pub fn base(&self) -> u64 {
        self.layout.base
    }

    /// The kernel's code.
    pub fn code(&self) -> &[Code] {
        &self.code
    }

    /// The memory that the kernel sees. It leaves the addresses from 2^46 up free.
    pub fn memory(&self) -> &Memory {
        &self.regions.memory
    }

    /// The kernel's memory, to map more regions in.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.regions.memory
    }

    /// The present contents of the explicit argument `index`, if it is a buffer.
    pub fn buffer(&self, index: usize) -> Option<Vec<u8>> {
        let (address, size) = (*self.buffers.get(index)?)?;
        self.memory().read(address, size).ok()
    }

    /// What the kernel has printed so far.
    pub fn printed(&self) -> Printed {
        let mut printed = self
            .hostcall
            .as_ref()
            .map(Hostcall::printed)
            .unwrap_or_default();
        if let Some(buffer) = &self.printf_buffer {
            buffer.print(self.memory(), &mut printed);
        }
        printed
    }

    /// Answers the waves that wait for the host, as they do in `printf`.
    /// A runner that does not use [`Self::run_turn`] must call it between their turns.
    pub fn serve_hostcalls(&self) {
        if let Some(hostcall) = &self.hostcall {
            hostcall.serve(self.memory());
        }
    }

    /// Whether its workgroups are launched in clusters.
    pub fn has_clusters(&self) -> bool {
        self.launch.cluster.is_some()
    }

    /// Runs every workgroup. The waves of neighbouring workgroups run in lock step.
    ///
    /// # Errors
    ///
    /// The fault of the first workgroup that has one.
    pub fn run(&self) -> Result<Statistics, Box<KernelFault>> {
        self.run_on(&self.schedule().in_gangs(&self.code, self.step_limit))
    }

    /// As [`Self::run`], but each wave runs as far as it can before the next does. That is several
    /// times slower, and gives other results only if the kernel has a race.
    ///
    /// # Errors
    ///
    /// The fault of the first workgroup that has one.
    pub fn run_wave_by_wave(&self) -> Result<Statistics, Box<KernelFault>> {
        self.run_on(&self.schedule())
    }

    fn schedule(&self) -> Schedule<'_> {
        let scratch = &self.scratch[..self.threads];
        Schedule::new(self.grid, &self.launch, self.memory(), scratch)
    }

    fn run_on(&self, schedule: &Schedule) -> Result<Statistics, Box<KernelFault>> {
        let code: Vec<_> = self.code.iter().collect();
        let instructions = schedule.run(|job: Job<'_>| {
            let mut surroundings = Surroundings {
                code: &code,
                memory: self.memory(),
                host: job.host,
            };
            self.run_turn(job.group, &mut surroundings, job.budget)
                .map_err(|fault| self.explain(job.id, fault))
        })?;
        self.serve_hostcalls();
        Ok(self.statistics(instructions))
    }

    /// Gives each workgroup to `runner`, turn after turn, until it has ended.
    ///
    /// A runner may go past its turn's budget, but then workgroups that wait for each other may never end.
    ///
    /// # Errors
    /// The error of `runner`, for the first workgroup that has one.
    pub fn run_with<S: Default, E: Send>(
        &self,
        runner: impl Fn(Job<'_, S>) -> Result<(), E> + Sync,
    ) -> Result<Statistics, E> {
        Ok(self.statistics(self.schedule().run(runner)?))
    }

    /// As [`Self::run_with`], on one thread.
    pub(crate) fn run_on_this_thread<S: Default, E>(
        &self,
        runner: impl Fn(Job<'_, S>) -> Result<(), E>,
    ) -> Result<Statistics, E> {
        let schedule = Schedule::new(self.grid, &self.launch, self.memory(), &self.scratch[..1]);
        Ok(self.statistics(schedule.run_on_this_thread(runner)?))
    }

    fn statistics(&self, instructions: u64) -> Statistics {
        Statistics {
            groups: volume(self.grid.groups()),
            instructions,
            approximations: self.code.iter().flat_map(Code::approximations).collect(),
        }
    }

    /// Runs a workgroup until it has ended, or until its waves have run `budget` instructions on average.
    ///
    /// # Errors
    /// If a wave faults, no wave can go on, or the workgroup reaches the [step
    /// limit](Self::step_limit).
    pub fn run_turn(
        &self,
        group: &mut Workgroup,
        surroundings: &mut Surroundings<'_>,
        budget: u64,
    ) -> Result<(), Fault> {
        match surroundings.host.watches_instructions() {
            true => self.run_turn_by(&mut Watched, group, surroundings, budget),
            false => self.run_turn_by(&mut Plain, group, surroundings, budget),
        }
    }

    pub(crate) fn run_turn_by(
        &self,
        stepper: &mut impl Stepper,
        group: &mut Workgroup,
        surroundings: &mut Surroundings<'_>,
        budget: u64,
    ) -> Result<(), Fault> {
        let (waves, limit) = (group.waves.len(), self.step_limit);
        let end = group
            .instructions_run()
            .saturating_add(budget.saturating_mul(waves as u64));
        while !group.has_ended() && !group.waits_for_cluster() && group.instructions_run() < end {
            group.check_progress(limit, limit)?;
            for wave in 0..waves {
                group.run_wave_by(
                    stepper,
                    wave,
                    surroundings,
                    budget.min(WAVE_TURN).min(limit),
                )?;
            }
            self.serve_hostcalls();
        }
        Ok(())
    }

    /// Says where in the kernel and its buffers a workgroup's fault lies.
    pub fn explain(&self, group: [u32; 3], fault: Fault) -> Box<KernelFault> {
        Box::new(KernelFault {
            kernel: self.name.clone(),
            group,
            offset: fault.pc.wrapping_sub(self.launch.entry) as i64,
            fault,
            nearest: match fault.kind {
                FaultKind::Memory { address, .. } => self.regions.nearest(address),
                _ => None,
            },
        })
    }
}

fn find(object: &CodeObject<'_>, name: &str) -> Result<Kernel, LaunchError> {
    let mut kernels = object.kernels()?;
    match kernels.iter().position(|kernel| kernel.name == name) {
        Some(index) => Ok(kernels.swap_remove(index)),
        None => Err(LaunchError::UnknownKernel {
            name: name.into(),
            known: kernels.into_iter().map(|kernel| kernel.name).collect(),
        }),
    }
}

/// The size of the kernel's clusters, if it has any.
fn cluster(
    metadata: &KernelMetadata,
    grid: Grid,
    facts: &Facts,
) -> Result<Option<[u32; 3]>, LaunchError> {
    let Some(size) = metadata.cluster_dims.filter(|&it| volume(it) > 0) else {
        return Ok(None);
    };
    let (asked, most) = (volume(size), facts.cluster_size.unwrap_or(0).into());
    if asked > most {
        return Err(LaunchError::ClusterTooLarge { asked, most });
    }
    let mut axes = grid.groups().into_iter().zip(size);
    match axes.all(|(groups, size)| groups.is_multiple_of(size)) {
        true => Ok(Some(size)),
        false => Err(LaunchError::PartialCluster(size)),
    }
}

fn check_block(metadata: &KernelMetadata, grid: Grid) -> Result<(), LaunchError> {
    let (asked, most) = (volume(grid.block), metadata.max_flat_workgroup_size.into());
    match metadata.reqd_workgroup_size {
        Some(required) if required != grid.block && volume(required) > 0 => {
            Err(LaunchError::WrongBlock(required))
        }
        _ if most > 0 && asked > most => Err(LaunchError::GroupTooLarge { asked, most }),
        _ => Ok(()),
    }
}

fn scratch_bytes(kernel: &Kernel, metadata: &KernelMetadata) -> Result<u32, LaunchError> {
    let fixed = u64::from(kernel.descriptor.private_segment_fixed_size());
    match fixed + DYNAMIC_STACK * u64::from(metadata.uses_dynamic_stack) {
        asked if asked > SCRATCH_LIMIT => Err(LaunchError::TooLarge {
            what: "scratch memory",
            asked,
            most: SCRATCH_LIMIT,
        }),
        bytes => Ok(bytes as u32),
    }
}

/// Maps the object, and gives its base address and its code.
fn load(object: &CodeObject<'_>, regions: &mut Regions) -> Result<(u64, Vec<Code>), LaunchError> {
    let image = object.load(regions.next_address())?;
    let base = regions.reserve("the code object", image.bytes.len() as u64);
    let mut code = Vec::new();
    for segment in &image.segments {
        let start = segment.addresses.start & !3;
        let (address, bytes) = (
            base + start,
            &image.bytes[start as usize..segment.addresses.end as usize],
        );
        regions.fill(address, bytes)?;
        if !segment.writable {
            regions.memory.protect(address);
        }
        if segment.executable {
            code.push(Code::new(object.target(), address, bytes));
        }
    }
    Ok((base, code))
}
