//! The state of a gang's waves. A set of them is a mask with a bit for each.

use std::ops::Range;

use wavetrap_isa::VgprMsb;

use super::barriers::Barriers;
use super::registers::{EXEC, Layout, Registers, STATE_SLOTS};
use crate::footprint::Footprint;
use crate::fpu::Fpu;
use crate::polling::Probe;
use crate::simd::{BLOCK, Block, Simd, block_of, lanes_in};
use crate::wave::vectors::row;
use crate::{Memory, State, Wave, Workgroup};

/// The numbers of the waves in a set, from the lowest.
#[inline(always)]
pub(super) fn each_of(waves: u32) -> impl Iterator<Item = usize> {
    lanes_in(waves.into()).map(|wave| wave % BLOCK)
}

/// All in a wave's hwregs that decides how its instructions are translated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mode {
    pub(super) fpu: Fpu,
    pub(super) limits: Footprint,
    pub(super) vgpr_msb: VgprMsb,
    pub(super) drops_stores: bool,
}

impl Mode {
    fn of(wave: &Wave) -> Self {
        Self {
            fpu: wave.fpu,
            limits: wave.limits,
            vgpr_msb: wave.vgpr_msb,
            drops_stores: wave.drops_stores(),
        }
    }
}

/// The waves that run now. They have one PC and one mode.
#[derive(Clone, Copy, Default)]
pub(super) struct Selection {
    pub(super) waves: u32,
    pub(super) pc: u64,
    /// A place in [`Waves::modes`].
    pub(super) mode: usize,
    /// The next PC at which other waves are, and can be joined.
    pub(super) join: u64,
    /// How many instructions they have run that their clocks do not show yet.
    pub(super) ran: u64,
}

/// A word for each block of a row, with room to take a whole block from any of them on.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct BlockMasks(pub(super) [u32; 2 * BLOCK]);

impl BlockMasks {
    /// Those of one half of each wave.
    #[inline(always)]
    pub(super) fn half(&self, layout: Layout, half: usize) -> Block {
        let own = &self.0[layout.block(0, half)..][..BLOCK];
        block_of(|wave| own[wave])
    }
}

pub(super) struct Waves<'a> {
    /// The active lanes of the selected waves.
    pub(super) active: BlockMasks,
    /// The flags of the latest vector instruction that had any.
    pub(super) flags: BlockMasks,
    /// The blocks that have any active lane.
    pub(super) chosen: u64,
    /// For the next vector step, as [`Sweep::shared`](crate::plumbing::Sweep::shared).
    pub(super) shared: u8,
    pub(super) selected: Selection,
    pub(super) registers: Registers,
    pub(super) scc: u32,
    pub(super) live: u32,
    pub(super) barriers: Barriers,
    pub(super) pcs: [u64; BLOCK],
    pub(super) clocks: [u64; BLOCK],
    /// What the clocks add up to.
    pub(super) instructions: u64,
    /// Each mode that a wave has had, and the place of each wave's own among them.
    pub(super) modes: Vec<Mode>,
    mode_of: [usize; BLOCK],
    /// Those that run while any of them can, and those that have run since those were chosen.
    favoured: u32,
    advanced: u32,
    /// Whether each wave runs as far as it can before the next does.
    pub(super) one_at_a_time: bool,

    pub(super) fresh: Workgroup,
    /// The scalar registers and the first VGPRs as a launch leaves them.
    fresh_blocks: Vec<Block>,
    pub(super) homes: Vec<Workgroup>,
    /// For each wave, its workgroup and its place there.
    pub(super) places: [(u8, u8); BLOCK],
    /// Those whose homes may no longer be as a launch leaves them.
    pub(super) touched: u32,
    /// One for each workgroup while the gang is probed, and otherwise none.
    pub(super) probes: Vec<Probe>,
    pub(super) memory: &'a Memory,
    pub(super) shares_memory: bool,
}

impl<'a> Waves<'a> {
    pub(super) fn new(
        fresh: Workgroup,
        groups: usize,
        memory: &'a Memory,
        shares_memory: bool,
    ) -> Self {
        let (first, count) = (&fresh.waves[0], fresh.waves.len());
        let layout = Layout {
            waves: groups * count,
            halves: first.lanes() / BLOCK,
        };
        let mut registers = Registers::new(layout, first.rows.len());
        let ids = id_rows(&fresh);
        for (wave, home) in (0..layout.waves).zip(fresh.waves.iter().cycle()) {
            registers.copy_from(home, wave, 0..STATE_SLOTS, ids.clone());
        }
        Self {
            active: BlockMasks([0; 2 * BLOCK]),
            flags: BlockMasks([0; 2 * BLOCK]),
            chosen: 0,
            shared: 0,
            selected: Selection::default(),
            fresh_blocks: registers.blocks()[..layout.row(ids.end)].to_vec(),
            registers,
            scc: 0,
            live: 0,
            barriers: Barriers::new(count),
            pcs: [0; BLOCK],
            clocks: [0; BLOCK],
            instructions: 0,
            modes: vec![Mode::of(first)],
            mode_of: [0; BLOCK],
            favoured: 0,
            advanced: 0,
            one_at_a_time: false,
            homes: Vec::new(),
            places: std::array::from_fn(|wave| ((wave / count) as u8, (wave % count) as u8)),
            touched: 0,
            probes: Vec::new(),
            fresh,
            memory,
            shares_memory,
        }
    }

    pub(super) fn start(&mut self, groups: usize) {
        let count = self.fresh.waves.len();
        for wave in each_of(std::mem::take(&mut self.touched)) {
            let fresh = &self.fresh.waves[wave % count];
            self.homes[wave / count].waves[wave % count].take_modes_of(fresh);
        }
        self.homes.resize_with(groups, || self.fresh.clone());
        self.homes.iter_mut().for_each(|it| it.lds_mut().fill(0));
        self.registers.reset_to(&self.fresh_blocks);
        self.live = u32::MAX >> (BLOCK - groups * count);
        self.barriers = Barriers::new(count);
        self.pcs = [self.fresh.waves[0].pc; BLOCK];
        (self.clocks, self.mode_of) = ([0; BLOCK], [0; BLOCK]);
        (self.scc, self.instructions, self.one_at_a_time) = (0, 0, false);
        (self.favoured, self.advanced) = (u32::MAX, 0);
    }

    pub(super) fn disband(&mut self) -> Vec<Workgroup> {
        let (mut homes, count) = (std::mem::take(&mut self.homes), self.fresh.waves.len());
        self.touched = 0;
        for (home, wave) in homes.iter_mut().flat_map(|it| &mut it.waves).zip(0..) {
            let rows = own_rows(home).into_iter().flatten();
            self.registers.copy_to(home, wave, 0..STATE_SLOTS, rows);
            (home.pc, home.clock) = (self.pcs[wave], self.clocks[wave]);
            home.scc = self.scc >> wave & 1 == 1;
            if self.live >> wave & 1 == 0 {
                home.state = State::Ended;
            }
        }
        for (index, group) in homes.iter_mut().enumerate() {
            self.barriers.copy_to(group, index * count);
        }
        homes
    }

    /// The waves that may be given any value, besides those of `waves`. A whole block is quicker to store.
    #[inline(always)]
    pub(super) fn and_ended(&self, waves: u32) -> u32 {
        waves | !self.live
    }

    pub(super) fn note_mode(&mut self, wave: usize) {
        let (group, index) = self.places[wave];
        let mode = Mode::of(&self.homes[usize::from(group)].waves[usize::from(index)]);
        let known = self.modes.iter().position(|it| *it == mode);
        self.mode_of[wave] = known.unwrap_or_else(|| {
            self.modes.push(mode);
            self.modes.len() - 1
        });
    }

    /// Lets the waves that could have run lately, and have not, go first. It gives those.
    pub(super) fn favour_the_starved(&mut self) -> u32 {
        let starved = self.live & !self.barriers.held() & !std::mem::take(&mut self.advanced);
        self.favoured = starved;
        starved
    }

    /// Selects the waves that are to run next, and says whether there are any.
    #[inline(always)]
    pub(super) fn select(&mut self, simd: Simd) -> bool {
        let runnable = self.live & !self.barriers.held();
        if runnable & self.favoured == 0 {
            self.favoured = u32::MAX;
        }
        let candidates = match runnable & self.favoured {
            0 => return false,
            all if self.one_at_a_time => 1 << all.trailing_zeros(),
            all => all,
        };
        let pcs = || each_of(candidates).map(|wave| self.pcs[wave]);
        let pc = pcs().min().unwrap_or_default();
        let (mut there, mut join) = (0, u64::MAX);
        for (wave, own) in each_of(candidates).zip(pcs()) {
            there |= u32::from(own == pc) << wave;
            join = join.min(if own == pc { u64::MAX } else { own });
        }
        let mode = self.mode_of[there.trailing_zeros() as usize % BLOCK];
        if self.modes.len() > 1 {
            let alike = each_of(there).filter(|&wave| self.mode_of[wave] == mode);
            there = alike.map(|wave| 1 << wave).sum();
        }
        self.selected = Selection {
            waves: there,
            pc,
            mode,
            join,
            ran: 0,
        };
        self.advanced |= there;
        self.note_exec(simd);
        true
    }

    /// Takes some waves out of the selection, at `pc` and after `more` further instructions.
    #[inline(always)]
    pub(super) fn retire(&mut self, waves: u32, pc: u64, more: u64) {
        let ran = self.selected.ran + more;
        for wave in each_of(waves) {
            self.pcs[wave] = pc;
            self.clocks[wave] += ran;
        }
        self.instructions += ran * u64::from(waves.count_ones());
        self.selected.waves &= !waves;
    }

    /// Brings the active lanes up to date with EXEC.
    #[inline(always)]
    pub(super) fn note_exec(&mut self, simd: Simd) {
        let (layout, selected) = (self.registers.layout, simd.flags_of(self.selected.waves));
        self.chosen = 0;
        for half in 0..layout.halves {
            let (exec, first) = (&self.registers.blocks()[EXEC + half], layout.block(0, half));
            let active = block_of(|wave| exec[wave] & selected[wave]);
            self.active.0[first..][..BLOCK].copy_from_slice(&active);
            self.chosen |= u64::from(simd.mask_of(&active)) << first;
        }
    }
}

/// The rows of a wave's own VGPRs, and of its AGPRs.
pub(super) fn own_rows(wave: &Wave) -> [Range<usize>; 2] {
    let (vgprs, agprs) = (wave.allocation().vgprs(), wave.allocation().agprs());
    let agprs = match agprs as usize {
        0 => 0..0,
        count => row::AGPRS..row::AGPRS + count,
    };
    [row::VGPRS..row::VGPRS + vgprs as usize, agprs]
}

/// The rows of the work-items' ids, up to the last that is not zero in every wave.
fn id_rows(group: &Workgroup) -> Range<usize> {
    let is_filled = |row: &usize| group.waves.iter().any(|it| it.rows[*row].0 != [0; 64]);
    let [mut vgprs, _] = own_rows(&group.waves[0]);
    row::VGPRS..vgprs.rfind(is_filled).map_or(row::VGPRS, |last| last + 1)
}
