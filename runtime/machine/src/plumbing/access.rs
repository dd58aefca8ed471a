//! Moves data between the lanes and memory or LDS.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Encoding, Modifier};

use super::lane::Function;
use crate::behaviour::{Behaviour, atomic};
use crate::context::{Context, Step, Stop};
use crate::memory::put_byte;
use crate::op::{Op, Plan};
use crate::simd::{lanes_in, widest};
use crate::wave::vectors::BLOCK;
use crate::{Access, FaultKind};

#[derive(Clone, Copy)]
pub(crate) struct AccessPlan {
    /// The constant that is added to the address. Its sign matters where the address has 64 bits.
    pub(crate) offset: u32,
    /// The two offsets of an LDS instruction that has two.
    pub(crate) offsets: [u32; 2],
    /// Whether a buffer's address starts with an index.
    pub(crate) indexed: bool,
    pub(crate) by_lane: bool,
    pub(crate) in_lds: bool,
    pub(crate) to_lds: bool,
    /// What an atomic does to the value in memory.
    pub(crate) function: Option<Function>,
}

pub(crate) fn plan_access(op: &mut Op, behaviour: Behaviour) {
    let (execute, function) = match behaviour {
        Behaviour::Whole(execute) | Behaviour::Idle(execute) => (execute, None),
        Behaviour::Lanewise(function) if op.instruction.encoding() == Encoding::Smem => {
            (atomic::scalar as _, Some(function))
        }
        Behaviour::Lanewise(function) => (atomic::vector as _, Some(function)),
    };
    op.execute = execute;
    op.plan = Plan::Access(AccessPlan {
        offset: op.modifier(Modifier::Offset),
        offsets: [Modifier::Offset0, Modifier::Offset1].map(|it| op.modifier(it)),
        indexed: op.modifier(Modifier::Idxen) != 0,
        in_lds: op.instruction.encoding() == Encoding::Ds,
        by_lane: op.has(Trait::ByLane),
        to_lds: op.modifier(Modifier::Lds) != 0 || op.has(Trait::LdsOnly),
        function,
    });
}

impl Op {
    /// The plan of an instruction that [`plan_access`] has chosen the plumbing for.
    #[inline(always)]
    pub(crate) fn access_plan(&self) -> &AccessPlan {
        match &self.plan {
            Plan::Access(plan) => plan,
            _ => unreachable!("a memory instruction has a plan"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Memory,
    Lds,
}

/// The most words that one lane moves with their own range checks.
const WORDS: usize = 4;

/// The addresses of some lanes in one space.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub(crate) space: Space,
    pub(crate) lanes: u64,
    /// For each word, the lanes that are in range. The others read zero and write nothing.
    pub(crate) in_range: [u64; WORDS],
    /// The bytes from one word of a lane to its next.
    pub(crate) interleave: u64,
    pub(crate) addresses: [u64; 64],
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            space: Space::Memory,
            lanes: 0,
            in_range: [0; WORDS],
            interleave: 4,
            addresses: [0; 64],
        }
    }
}

impl Batch {
    pub(crate) fn reset(&mut self, lanes: u64) {
        (self.space, self.lanes, self.interleave) = (Space::Memory, lanes, 4);
        self.in_range = [lanes; WORDS];
    }

    /// Narrows the lanes by a test of an address, a lane and a word.
    pub(super) fn keep_in_range(&mut self, test: impl Fn(u64, usize, u64) -> bool) {
        for lane in lanes_in(self.lanes) {
            // A later word is never in range where an earlier one is not.
            for word in (0..WORDS)
                .rev()
                .take_while(|&it| !test(self.addresses[lane], lane, it as u64))
            {
                self.in_range[word] &= !(1 << lane);
            }
        }
    }

    /// The address of a lane's `byte`th byte.
    #[inline(always)]
    pub(crate) fn byte_address(&self, lane: usize, byte: u64) -> u64 {
        let first = self.addresses[lane];
        let within = first % 4 + byte;
        (first & !3).wrapping_add(within / 4 * self.interleave + within % 4)
    }

    /// What the addresses of `lanes` have in common.
    #[inline(always)]
    fn survey(&self, lanes: u64, count: usize) -> Survey {
        let first = self.addresses[lanes.trailing_zeros() as usize % 64];
        let addresses = self.addresses[..count].iter().zip(0..);
        let scatter = addresses.clone().fold(0, |all, (address, lane)| {
            all | address.wrapping_sub(first) ^ (4 * lane)
        });
        if scatter == 0 && lanes.count_ones() as usize == count {
            return Survey {
                least: first,
                spread: 4 * (count as u64 - 1),
                is_aligned: first.is_multiple_of(4),
                is_run: true,
            };
        }
        // Distances of 32 bits are far quicker to compare, and `beyond` shows any that has more.
        let (mut least, mut most, mut bits, mut beyond) = (0, 0, 0, 0);
        for (address, lane) in addresses {
            let distance = address.wrapping_sub(first) & (lanes >> lane & 1).wrapping_neg();
            let short = distance as i32;
            (least, most, bits) = (least.min(short), most.max(short), bits | short);
            beyond |= distance.wrapping_add(1 << 31) >> 32;
        }
        Survey {
            least: first.wrapping_add_signed(least.into()),
            spread: if beyond == 0 {
                most.abs_diff(least).into()
            } else {
                u64::MAX
            },
            is_aligned: (first | bits as u64).is_multiple_of(4),
            is_run: false,
        }
    }
}

struct Survey {
    least: u64,
    /// From the least address to the greatest.
    spread: u64,
    is_aligned: bool,
    /// Whether every lane is active, and has the word after the previous lane's.
    is_run: bool,
}

/// Words of memory that hold all that an instruction moves, and the first one's address.
struct Window<'a> {
    words: &'a [AtomicU32],
    start: u64,
    is_run: bool,
}

impl<'a> Context<'a> {
    /// Does `work` for each space that the active lanes point into.
    #[inline(always)]
    pub(crate) fn for_each_batch(
        &mut self,
        op: &Op,
        mut work: impl FnMut(&mut Self, &Batch) -> Step,
    ) -> Step {
        self.with_batch(|context, batch| {
            let mut lanes = context.wave.active();
            while lanes != 0 {
                lanes = context.aim(op, lanes, batch);
                work(context, batch)?;
            }
            Ok(())
        })
    }

    #[inline(always)]
    pub(crate) fn with_batch(&mut self, work: impl FnOnce(&mut Self, &mut Batch) -> Step) -> Step {
        let mut batch = self.common.batch.take().unwrap_or_default();
        let step = work(self, &mut batch);
        self.common.batch = Some(batch);
        step
    }

    /// The one region that has `words` aligned words for every lane, as is usual.
    fn window(&mut self, batch: &Batch, words: usize, write: bool) -> Option<Window<'a>> {
        let count = self.wave.lanes();
        let survey = widest(
            self.wide,
            #[inline(always)]
            || batch.survey(batch.lanes, count),
        );
        let size = survey
            .spread
            .checked_add((words as u64 - 1) * batch.interleave + 4)?;
        let region = self.memory.region(survey.least)?;
        let is_whole = batch.in_range[(words - 1).min(WORDS - 1)] == batch.lanes;
        if !(is_whole
            && survey.is_aligned
            && region.holds(survey.least, size)
            && (region.writable || !write))
        {
            return None;
        }
        if self.watches_memory {
            self.show_words(batch, words, survey.is_run, write);
        }
        Some(Window {
            words: region.words_from(survey.least),
            start: survey.least,
            is_run: survey.is_run,
        })
    }

    fn show_words(&mut self, batch: &Batch, words: usize, is_run: bool, write: bool) {
        let (lanes, size) = if is_run {
            (1, 4 * self.wave.lanes() as u32)
        } else {
            (batch.lanes, 4)
        };
        for lane in lanes_in(lanes) {
            for word in 0..words as u64 {
                self.show(batch.byte_address(lane, 4 * word), size, write);
            }
        }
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
    pub(crate) fn load_words(&mut self, batch: &Batch, row: usize, words: usize) -> Step {
        let count = self.wave.lanes();
        let window = (batch.space == Space::Memory).then(|| self.window(batch, words, false));
        let Some(window) = window.flatten() else {
            for lane in lanes_in(batch.lanes) {
                for word in 0..words {
                    self.wave.rows[row + word].0[lane] = self.load_bytes(batch, lane, word, 4)?;
                }
            }
            return Ok(());
        };
        for word in 0..words {
            let from = &window.words[word * batch.interleave as usize / 4..];
            let to = &mut self.wave.rows[row + word].0[..count];
            if window.is_run {
                for (to, from) in to.as_chunks_mut::<BLOCK>().0.iter_mut().zip(blocks(from)) {
                    (0..BLOCK).for_each(|lane| to[lane] = from[lane].load(Relaxed));
                }
            } else {
                let load = |address: u64| from[(address - window.start) as usize / 4].load(Relaxed);
                match batch.lanes == self.wave.all_lanes {
                    true => to
                        .iter_mut()
                        .zip(&batch.addresses)
                        .for_each(|(to, &address)| *to = load(address)),
                    false => lanes_in(batch.lanes)
                        .for_each(|lane| to[lane] = load(batch.addresses[lane])),
                }
            }
        }
        Ok(())
    }

    /// Stores `words` words from the rows from `row` on.
    pub(crate) fn store_words(&mut self, batch: &Batch, row: usize, words: usize) -> Step {
        let count = self.wave.lanes();
        let is_direct = batch.space == Space::Memory && !self.drops_stores();
        let Some(window) = is_direct.then(|| self.window(batch, words, true)).flatten() else {
            for lane in lanes_in(batch.lanes) {
                for word in 0..words {
                    self.store_bytes(batch, lane, word, 4, self.wave.rows[row + word].0[lane])?;
                }
            }
            return Ok(());
        };
        for word in 0..words {
            let to = &window.words[word * batch.interleave as usize / 4..];
            let from = &self.wave.rows[row + word].0[..count];
            if window.is_run {
                for (to, from) in blocks(to).zip(blocks(from)) {
                    (0..BLOCK).for_each(|lane| to[lane].store(from[lane], Relaxed));
                }
            } else {
                for lane in lanes_in(batch.lanes) {
                    to[(batch.addresses[lane] - window.start) as usize / 4]
                        .store(from[lane], Relaxed);
                }
            }
        }
        Ok(())
    }

    fn drops_stores(&self) -> bool {
        let (wave, facts) = (&*self.wave, self.wave.facts);
        wave.is(facts.xnack_error) && !wave.is(facts.allow_replay)
    }

    /// The words from `address` on, if there are `size` bytes there.
    pub(crate) fn reach(
        &mut self,
        address: u64,
        size: u32,
        lane: Option<usize>,
        write: bool,
    ) -> Result<&'a [AtomicU32], Stop> {
        self.show(address, size, write);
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

    /// Loads the first `size` bytes of one lane's `word`th word.
    pub(crate) fn load_bytes(
        &mut self,
        batch: &Batch,
        lane: usize,
        word: usize,
        size: u32,
    ) -> Result<u32, Stop> {
        let mut value = 0;
        for (done, address, size) in pieces(batch, lane, word, size) {
            let whole = match batch.space {
                Space::Lds => self
                    .common
                    .lds
                    .get(address as usize / 4)
                    .copied()
                    .unwrap_or(0),
                Space::Memory => self.reach(address, size, Some(lane), false)?[0].load(Relaxed),
            };
            value |= (whole >> (8 * (address % 4)) & u32::MAX >> (32 - 8 * size)) << (8 * done);
        }
        Ok(value)
    }

    /// Stores the first `size` bytes of one lane's `word`th word.
    pub(crate) fn store_bytes(
        &mut self,
        batch: &Batch,
        lane: usize,
        word: usize,
        size: u32,
        value: u32,
    ) -> Step {
        for (done, address, size) in pieces(batch, lane, word, size) {
            let value = value >> (8 * done);
            match batch.space {
                Space::Lds => {
                    let shift = 8 * (address % 4);
                    let mask = u32::MAX >> (32 - 8 * size) << shift;
                    if let Some(whole) = self.common.lds.get_mut(address as usize / 4) {
                        *whole = *whole & !mask | value << shift & mask;
                    }
                }
                Space::Memory if self.drops_stores() => {}
                Space::Memory if size == 4 => {
                    self.reach(address, 4, Some(lane), true)?[0].store(value, Relaxed)
                }
                Space::Memory => {
                    let whole = &self.reach(address, size, Some(lane), true)?[0];
                    for byte in 0..size {
                        put_byte(
                            whole,
                            address + u64::from(byte),
                            (value >> (8 * byte)) as u8,
                        );
                    }
                }
            }
        }
        Ok(())
    }
}

/// A loop over a block has a known length, and so is unrolled.
fn blocks<T>(lanes: &[T]) -> impl Iterator<Item = &[T; BLOCK]> {
    lanes.as_chunks().0.iter()
}

/// The one or two parts of an access that each lie within a word: the bytes before it, its address
/// and its size. An access that is out of range has none.
#[inline(always)]
fn pieces(
    batch: &Batch,
    lane: usize,
    word: usize,
    size: u32,
) -> impl Iterator<Item = (u32, u64, u32)> + use<> {
    let size = if batch.in_range[word.min(WORDS - 1)] >> lane & 1 == 1 {
        size
    } else {
        0
    };
    let address = |byte: u32| batch.byte_address(lane, 4 * word as u64 + u64::from(byte));
    let first = size.min(4 - address(0) as u32 % 4);
    let pieces = [
        (0, address(0), first),
        (first, address(first), size - first),
    ];
    pieces.into_iter().filter(|piece| piece.2 > 0)
}
