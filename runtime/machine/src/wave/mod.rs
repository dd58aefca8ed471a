//! The state of one wave.

mod allocation;
mod hwregs;
pub(crate) mod scalars;
mod trap;
pub(crate) mod vectors;

pub use allocation::{Allocation, AllocationError};
pub use trap::TrapCause;

use wavetrap_isa::VgprMsb;
use wavetrap_isa::{Isa, Target};

use crate::facts::Facts;
use crate::footprint::Footprint;
use crate::fpu::Fpu;
use crate::simd::BLOCK;
use scalars::Scalars;
use vectors::{Vgpr, row};

/// Whether a wave can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// It runs, unless it is halted.
    Running,
    /// It has arrived at `s_barrier`, and its PC is still there.
    AtBarrier,
    /// It waits for a split barrier to complete, and its PC is on the wait.
    Waiting,
    /// It has ended.
    Ended,
}

/// The registers of a wave.
#[derive(Clone, Debug)]
pub struct Wave {
    /// The address of the next instruction.
    pub pc: u64,
    /// The scalar condition code.
    pub scc: bool,
    /// Whether it can run.
    pub state: State,
    pub(crate) scalars: Scalars,
    pub(crate) rows: Vec<Vgpr>,
    /// A bit for each of its lanes.
    pub(crate) all_lanes: u64,
    /// What an instruction may use without taking the slow path.
    pub(crate) limits: Footprint,
    /// The float unit as MODE has it.
    pub(crate) fpu: Fpu,
    /// The top bits of VGPR numbers as MODE has them.
    pub(crate) vgpr_msb: VgprMsb,
    pub(crate) facts: &'static Facts,
    /// How many instructions it has run.
    pub(crate) clock: u64,
    /// What a scratch offset counts from, where FLAT_SCRATCH holds one.
    pub(crate) scratch_origin: u64,
    /// The id of a host trap that has yet to be taken.
    host_trap: Option<u8>,
    hwregs: [u32; 64],
    allocation: Allocation,
    index: usize,
}

impl Wave {
    /// Wave `index` of `count`, with every lane active and zeros in its registers.
    pub(crate) fn new(allocation: Allocation, index: usize, count: usize) -> Self {
        let all_lanes = u64::MAX >> (64 - allocation.lanes());
        let mut wave = Self {
            pc: 0,
            scc: false,
            state: State::Running,
            scalars: Scalars::new(allocation.sgprs()),
            rows: vec![Vgpr::ZERO; vectors::rows_for(allocation)],
            all_lanes,
            limits: Footprint::default(),
            fpu: Fpu::PLAIN,
            vgpr_msb: VgprMsb::ZERO,
            facts: Facts::of(allocation.isa().target()),
            clock: 0,
            scratch_origin: 0,
            host_trap: None,
            hwregs: [0; 64],
            allocation,
            index,
        };
        wave.set_exec(all_lanes);
        wave.describe_launch(count);
        wave
    }

    /// Takes all that decides how an instruction runs, apart from the registers.
    pub(crate) fn take_modes_of(&mut self, other: &Self) {
        (self.pc, self.state, self.hwregs) = (other.pc, other.state, other.hwregs);
        (self.limits, self.fpu, self.vgpr_msb) = (other.limits, other.fpu, other.vgpr_msb);
    }

    /// Becomes a copy of `other`, and keeps its own memory.
    pub(crate) fn reset_to(&mut self, other: &Self) {
        let mut rows = std::mem::take(&mut self.rows);
        rows.resize(other.rows.len(), Vgpr::ZERO);
        let (own, theirs) = (&mut rows[row::VGPRS..], &other.rows[row::VGPRS..]);
        if other.lanes() == BLOCK {
            for (own, theirs) in own.iter_mut().zip(theirs) {
                own.0[..BLOCK].copy_from_slice(theirs.block(0));
            }
        } else {
            own.copy_from_slice(theirs);
        }
        *self = Self { rows, ..*other };
    }

    /// What it was given.
    pub const fn allocation(&self) -> Allocation {
        self.allocation
    }

    /// The top bits that MODE gives to the numbers of VGPRs.
    pub const fn vgpr_msb(&self) -> VgprMsb {
        self.vgpr_msb
    }

    /// Its place in its workgroup.
    pub const fn index(&self) -> usize {
        self.index
    }

    /// How many instructions it has run.
    pub const fn instructions_run(&self) -> u64 {
        self.clock
    }

    #[inline]
    pub(crate) const fn isa(&self) -> Isa {
        self.allocation.isa()
    }

    #[inline]
    pub(crate) const fn target(&self) -> Target {
        self.isa().target()
    }

    #[inline]
    pub(crate) const fn lanes(&self) -> usize {
        self.allocation.lanes()
    }
}
