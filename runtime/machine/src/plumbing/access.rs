//! Moves data between the lanes and memory or LDS.

use crate::journal::is_masked;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use wavetrap_isa::Role;

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Encoding, Modifier};

use super::lane::Function;
use super::op::Execute;
use super::op::{Op, Plan};
use crate::context::{Context, Step, Stop};
use crate::lane_addresses::low_bytes;
use crate::lane_addresses::{LaneAddresses, Space};
use crate::memory::put_bits;
use crate::simd::lanes_in;
use crate::{Access, FaultKind};

#[derive(Clone, Copy)]
pub(crate) struct AccessPlan {
    /// The constant that is added to the address. Its sign matters where the address has 64 bits.
    pub(crate) offset: u32,
    /// The two offsets of an LDS instruction that has two.
    pub(crate) offsets: [u32; 2],
    /// Whether a buffer's address starts with an index.
    pub(crate) indexed: bool,
    /// What an offset in a register is multiplied by.
    pub(crate) scale: u32,
    /// Whether a buffer's address has 64 bits.
    pub(crate) addr64: bool,
    pub(crate) by_lane: bool,
    pub(crate) in_lds: bool,
    pub(crate) to_lds: bool,
    /// What an atomic does to the value in memory.
    pub(crate) function: Option<Function>,
}

/// The size of what each lane moves: that of its registers, unless the row says that it is another.
fn bytes_per_lane(op: &Op) -> u32 {
    let sizes = [
        (Trait::OneByte, 1),
        (Trait::TwoBytes, 2),
        (Trait::FourBytes, 4),
        (Trait::EightBytes, 8),
        (Trait::SixteenBytes, 16),
    ];
    let stated = sizes.into_iter().find(|(it, _)| op.has(*it));
    let sent = op.words(Role::Data0) >> u32::from(op.has(Trait::Compares));
    stated.map_or(4 * op.words(Role::Dst).max(sent) as u32, |it| it.1)
}

pub(crate) fn plan_access(op: &mut Op, execute: Execute, function: Option<Function>) {
    op.execute = execute;
    op.plan = Plan::Access(AccessPlan {
        offset: op.modifier(Modifier::Offset),
        offsets: [Modifier::Offset0, Modifier::Offset1].map(|it| op.modifier(it)),
        indexed: op.modifier(Modifier::Idxen) != 0,
        in_lds: op.instruction.encoding() == Encoding::Ds,
        scale: match op.modifier(Modifier::ScaleOffset) {
            0 => 1,
            _ => bytes_per_lane(op),
        },
        addr64: op.modifier(Modifier::Addr64) != 0,
        by_lane: op.has(Trait::ByLane),
        to_lds: op.modifier(Modifier::Lds) != 0 || op.has(Trait::LdsOnly),
        function,
    });
}

impl Op {
    /// The plan of an instruction that [`plan_access`] has chosen the plumbing for.
    #[inline]
    pub(crate) fn access_plan(&self) -> &AccessPlan {
        match &self.plan {
            Plan::Access(plan) => plan,
            _ => unreachable!("a memory instruction has a plan"),
        }
    }
}

impl<'a> Context<'a> {
    /// Does `work` for each space that the active lanes point into.
    #[inline(always)]
    pub(crate) fn for_each_space(
        &mut self,
        op: &Op,
        mut work: impl FnMut(&mut Self, &LaneAddresses) -> Step,
    ) -> Step {
        self.with_addresses(|context, access| {
            let mut lanes = context.wave.active();
            while lanes != 0 {
                lanes = context.generate_addresses(op, lanes, access);
                if access.lanes != 0 {
                    work(context, access)?;
                }
            }
            Ok(())
        })
    }

    #[inline(always)]
    pub(crate) fn with_addresses(
        &mut self,
        work: impl FnOnce(&mut Self, &mut LaneAddresses) -> Step,
    ) -> Step {
        let mut access = self.common.addresses.take().unwrap_or_default();
        let step = work(self, &mut access);
        self.common.addresses = Some(access);
        step
    }

    #[inline]
    pub(crate) fn show(&mut self, address: u64, size: u32, write: bool) {
        if self.watches_memory {
            self.host.accessing(
                self.wave,
                Access {
                    address,
                    size,
                    write,
                },
            );
        }
    }

    /// Loads `words` words into the rows from `row` on.
    pub(crate) fn load_words(&mut self, access: &LaneAddresses, row: usize, words: usize) -> Step {
        if let Some(window) = self.window(access, 4 * words, false) {
            window.load_words(self.wave, row, words);
            return Ok(());
        }
        let is_whole = access.space == Space::Lds && self.wave.facts.lds_loads_whole;
        for lane in lanes_in(access.lanes) {
            let reads_zero = is_whole && !self.check_range(access, lane, 4 * words as u32);
            for word in 0..words {
                self.wave.rows[row + word].0[lane] = match reads_zero {
                    true => 0,
                    false => self.load_bytes(access, lane, word, 4)?,
                };
            }
        }
        Ok(())
    }

    /// Stores `words` words from the rows from `row` on.
    pub(crate) fn store_words(&mut self, access: &LaneAddresses, row: usize, words: usize) -> Step {
        if let Some(window) = self.window(access, 4 * words, true) {
            window.store_words(self.wave, row, words);
            return Ok(());
        }
        for lane in lanes_in(access.lanes) {
            for word in 0..words {
                self.store_bytes(access, lane, word, 4, self.wave.rows[row + word].0[lane])?;
            }
        }
        Ok(())
    }

    /// Loads one or two bytes. `merge` makes a register's new value from its old one and those.
    #[inline]
    pub(crate) fn load_small(
        &mut self,
        access: &LaneAddresses,
        row: usize,
        size: u32,
        merge: impl Fn(u32, u32) -> u32,
    ) -> Step {
        let window = self.window(access, size as usize, false);
        for lane in lanes_in(access.lanes) {
            let bits = match &window {
                Some(window) => window.load_small(lane, size),
                None => self.load_bytes(access, lane, 0, size)?,
            };
            let register = &mut self.wave.rows[row].0[lane];
            *register = merge(*register, bits);
        }
        Ok(())
    }

    /// Stores one or two bytes, which lie `shift` bits up in `row`.
    pub(crate) fn store_small(
        &mut self,
        access: &LaneAddresses,
        row: usize,
        size: u32,
        shift: u32,
    ) -> Step {
        let values = self.wave.rows[row].0.map(|word| word >> shift);
        if let Some(window) = self.window(access, size as usize, true) {
            window.store_small(&values, size);
            return Ok(());
        }
        lanes_in(access.lanes)
            .try_for_each(|lane| self.store_bytes(access, lane, 0, size, values[lane]))
    }

    /// Whether the first `bytes` bytes of a lane are in range. If not, the wave gets the flag for it.
    #[inline]
    pub(crate) fn check_range(&mut self, access: &LaneAddresses, lane: usize, bytes: u32) -> bool {
        let (is_in_range, flag) = (access.is_in_range(lane, bytes), access.out_of_range_flag);
        if !is_in_range
            && access.space == Space::Lds
            && let Some(journal) = &mut self.common.journal
            && !is_masked(access.addresses[lane])
        {
            let last = access.addresses[lane] + u64::from(bytes) - 1;
            journal.dropped.get_or_insert((lane, last));
        }
        if !is_in_range && flag.exists() && !self.wave.is(flag) {
            self.wave.put(flag, 1);
        }
        is_in_range
    }

    /// The words from `address` on, if there are `size` bytes there.
    pub(crate) fn words_at(
        &mut self,
        address: u64,
        size: u32,
        lane: Option<usize>,
        write: bool,
    ) -> Result<&'a [AtomicU32], Stop> {
        self.show(address, size, write);
        self.note_bytes(Space::Memory, address, size, lane, write);
        let region = self
            .memory
            .region(address)
            .filter(|it| it.writable || !write);
        match region {
            Some(region) if region.holds(address, size.into()) => Ok(region.words_from(address)),
            _ => self.fail(FaultKind::Memory {
                address: region.map_or(address, |it| it.base.wrapping_add(it.size)),
                lane,
                write,
            }),
        }
    }

    /// The word of LDS that has the `size` bytes at `address`, for one lane to read or to write.
    pub(crate) fn lds_word(
        &mut self,
        address: u64,
        size: u32,
        lane: usize,
        write: bool,
    ) -> Option<&mut u32> {
        self.note_bytes(Space::Lds, address, size, Some(lane), write);
        self.common.lds.get_mut(address as usize / 4)
    }

    /// Loads the first `size` bytes of one lane's `word`th word.
    pub(crate) fn load_bytes(
        &mut self,
        access: &LaneAddresses,
        lane: usize,
        word: usize,
        size: u32,
    ) -> Result<u32, Stop> {
        if !self.check_range(access, lane, 4 * word as u32 + size) {
            return Ok(0);
        }
        let mut value = 0;
        for (done, address, size) in access.pieces(lane, word, size) {
            let whole = match access.space {
                Space::Lds => (self.lds_word(address, size, lane, false)).map_or(0, |it| *it),
                Space::Memory => self.words_at(address, size, Some(lane), false)?[0].load(Relaxed),
            };
            value |= (whole >> (8 * (address % 4)) & low_bytes(size)) << (8 * done);
        }
        Ok(value)
    }

    /// Stores the first `size` bytes of one lane's `word`th word.
    pub(crate) fn store_bytes(
        &mut self,
        access: &LaneAddresses,
        lane: usize,
        word: usize,
        size: u32,
        value: u32,
    ) -> Step {
        // LDS ends on a word, so its own end drops just the bytes that are out of range.
        let is_bytewise = access.space == Space::Lds && self.wave.facts.lds_stores_bytes;
        if !is_bytewise && !self.check_range(access, lane, 4 * word as u32 + size) {
            return Ok(());
        }
        for (done, address, size) in access.pieces(lane, word, size) {
            let shift = 8 * (address % 4);
            let (mask, bits) = (low_bytes(size) << shift, value >> (8 * done) << shift);
            match access.space {
                Space::Lds => {
                    if let Some(whole) = self.lds_word(address, size, lane, true) {
                        *whole = *whole & !mask | bits & mask;
                    }
                }
                Space::Memory if self.wave.drops_stores() => {}
                Space::Memory => put_bits(
                    &self.words_at(address, size, Some(lane), true)?[0],
                    mask,
                    bits,
                ),
            }
        }
        Ok(())
    }
}
