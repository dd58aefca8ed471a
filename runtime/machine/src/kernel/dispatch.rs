//! One kernel with its arguments and its grid, and the threads that run it.

use crate::facts::Facts;
use std::num::NonZero;
use std::ops::Range;

use wavetrap_isa::{Isa, Opcode};
use wavetrap_object::{CodeObject, Kernel, KernelMetadata};

use super::arguments::Segment;
use super::grid::volume;
use super::launch::{Launch, allocation};
use super::packet::{Packet, queue};
use super::regions::Regions;
use super::schedule::Schedule;
use super::{Argument, Grid, Job, KernelFault, LaunchError};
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
    grid: Grid,
    launch: Launch,
    code: Vec<Code>,
    regions: Regions,
    buffers: Vec<Option<(u64, usize)>>,
    /// The scratch memory of each thread that has been made room for.
    scratch: Vec<Range<u64>>,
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
    pub fn new(
        object: &CodeObject<'_>,
        name: &str,
        grid: Grid,
        arguments: &[Argument],
    ) -> Result<Self, LaunchError> {
        let kernel = find(object, name)?;
        let metadata = kernel.metadata.as_ref().ok_or(LaunchError::NoMetadata)?;
        check_block(metadata, grid)?;
        let facts = Facts::of(object.target_id().target);
        let cluster = cluster(metadata, grid, facts)?;
        let mut regions = Regions::default();
        let (base, code) = load(object, &mut regions)?;

        let fixed_lds = kernel.descriptor.group_segment_fixed_size();
        let queue = regions.add_read_only("the queue", &queue(facts))?;
        let mut segment = Segment::new(metadata, arguments, fixed_lds, &mut regions)?;
        segment.fill_hidden(facts, metadata, grid, fixed_lds, queue);
        let packet = Packet {
            grid,
            scratch_bytes: scratch_bytes(&kernel, metadata)?,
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
        };
        let mut dispatch = Self {
            name: kernel.name,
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
    pub fn set_threads(&mut self, threads: NonZero<usize>) -> Result<(), LaunchError> {
        let size =
            self.launch.group_scratch_bytes(self.grid.block) * volume(self.launch.cluster_size());
        let room = (TOTAL_SCRATCH / size.max(1)).clamp(1, THREAD_LIMIT as u64);
        self.threads = (volume(self.grid.groups()).min(room) as usize).min(threads.get());
        while self.scratch.len() < self.threads {
            let address = self.regions.reserve("the workgroup's scratch memory", size);
            self.regions.memory.map(address, size)?;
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

    /// The kernel's target and wave size.
    pub fn isa(&self) -> Isa {
        self.launch.allocation.isa()
    }

    /// The address of the kernel's first instruction.
    pub fn entry(&self) -> u64 {
        self.launch.entry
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

    /// Whether its workgroups are launched in clusters.
    pub fn has_clusters(&self) -> bool {
        self.launch.cluster.is_some()
    }

    /// Runs every workgroup.
    pub fn run(&self) -> Result<Statistics, Box<KernelFault>> {
        let code: Vec<_> = self.code.iter().collect();
        self.run_with(|job: Job<'_>| {
            let mut surroundings = Surroundings {
                code: &code,
                memory: self.memory(),
                host: job.host,
            };
            self.run_turn(job.group, &mut surroundings, job.budget)
                .map_err(|fault| self.explain(job.id, fault))
        })
    }

    /// Gives each workgroup to `runner`, turn after turn, until it has ended. Of several errors, the first
    /// workgroup's is returned.
    ///
    /// A runner may go past its turn's budget, but then workgroups that wait for each other may never end.
    pub fn run_with<S: Default, E: Send>(
        &self,
        runner: impl Fn(Job<'_, S>) -> Result<(), E> + Sync,
    ) -> Result<Statistics, E> {
        let scratch = &self.scratch[..self.threads];
        let schedule = Schedule::new(self.grid, &self.launch, self.memory(), scratch);
        Ok(Statistics {
            groups: volume(self.grid.groups()),
            instructions: schedule.run(runner)?,
            approximations: self.code.iter().flat_map(Code::approximations).collect(),
        })
    }

    /// Runs a workgroup until it has ended, or until its waves have run `budget` instructions on average.
    pub fn run_turn(
        &self,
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
                group.run_wave(wave, surroundings, budget.min(WAVE_TURN).min(limit))?;
            }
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
    match (fixed + DYNAMIC_STACK * u64::from(metadata.uses_dynamic_stack)).next_multiple_of(16) {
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
