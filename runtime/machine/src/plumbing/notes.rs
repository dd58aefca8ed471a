//! Notes accesses in the journal, just before they are made.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use crate::context::Context;
use crate::journal::{Journal, Stride, is_masked};
use crate::lane_addresses::{LaneAddresses, Space};
use crate::simd::lanes_in;
use crate::wave::vectors::row;

impl Context<'_> {
    /// The word that has `address`, or zero if there is none.
    pub(crate) fn peek(&self, space: Space, address: u64) -> u32 {
        let word = match space {
            Space::Lds => self.common.lds.get(address as usize / 4).copied(),
            Space::Memory => {
                (self.memory.region(address)).map(|it| it.words_from(address)[0].load(Relaxed))
            }
        };
        word.unwrap_or(0)
    }

    /// Sets the word that has `address`, if there is one.
    pub(crate) fn poke(&mut self, space: Space, address: u64, value: u32) {
        match space {
            Space::Lds if let Some(word) = self.common.lds.get_mut(address as usize / 4) => {
                *word = value;
            }
            Space::Memory if let Some(region) = self.memory.region(address) => {
                region.words_from(address)[0].store(value, Relaxed);
            }
            _ => {}
        }
    }

    /// Appends the word of each access of a stride.
    pub(crate) fn peek_all(&self, stride: &Stride, words: &mut Vec<u32>) {
        let extent = 4 * u64::from(stride.count);
        let region = (stride.space == Space::Memory && stride.step == 4)
            .then(|| self.memory.region(stride.address))
            .flatten();
        let in_lds = (self.common.lds.get(stride.address as usize / 4..))
            .filter(|_| stride.space == Space::Lds && stride.step == 4)
            .and_then(|it| it.get(..stride.count.into()));
        match region.filter(|it| it.holds(stride.address, extent)) {
            Some(region) => {
                let run = &region.words_from(stride.address)[..stride.count.into()];
                words.extend(run.iter().map(|it| it.load(Relaxed)));
            }
            None if let Some(run) = in_lds => words.extend(run),
            None => words.extend(stride.addresses().map(|it| self.peek(stride.space, it))),
        }
    }

    /// Notes one lane's access within a word, or a scalar access of any size.
    #[inline]
    pub(crate) fn note_bytes(
        &mut self,
        space: Space,
        address: u64,
        size: u32,
        lane: Option<usize>,
        is_write: bool,
    ) {
        if self.common.journal.is_none() || (space == Space::Lds && is_masked(address)) {
            return;
        }
        self.with_journal(|context, journal| {
            for offset in (0..size).step_by(4) {
                let address = address.wrapping_add(offset.into());
                journal.push(Stride {
                    address,
                    step: 0,
                    count: 1,
                    size: size.min(4) as u8,
                    lane: lane.map(|it| it as u8),
                    space,
                    is_write,
                });
                (journal.replaced).extend(is_write.then(|| context.peek(space, address)));
            }
        });
    }

    /// Notes `size` aligned bytes of memory for each lane.
    #[cold]
    pub(super) fn note_layers(&mut self, access: &LaneAddresses, size: usize, is_write: bool) {
        let first = Stride {
            address: 0,
            step: 0,
            count: 1,
            size: size.min(4) as u8,
            lane: None,
            space: Space::Memory,
            is_write,
        };
        let offsets = (0..size.div_ceil(4) as u64).map(|word| word * access.interleave);
        self.with_journal(|context, journal| {
            context.note_lanes(
                journal,
                first,
                access.lanes,
                |lane| access.addresses[lane],
                offsets,
            );
        });
    }

    /// Notes the words of LDS that lie these many words after those of the row of indices.
    #[cold]
    pub(super) fn note_lds_rows(&mut self, distances: Range<usize>, is_write: bool) {
        let first = Stride {
            address: 0,
            step: 0,
            count: 1,
            size: 4,
            lane: None,
            space: Space::Lds,
            is_write,
        };
        let offsets = distances.map(|it| 4 * it as u64);
        self.with_journal(|context, journal| {
            let indices = &context.wave.rows[row::INDICES].0;
            let address_of = |lane: usize| 4 * u64::from(indices[lane]);
            context.note_lanes(journal, first, context.wave.active(), address_of, offsets);
        });
    }

    /// Notes an access of the kind of `model` at each of `offsets` from each lane's address.
    fn note_lanes(
        &self,
        journal: &mut Journal,
        model: Stride,
        lanes: u64,
        address_of: impl Fn(usize) -> u64,
        mut offsets: impl Iterator<Item = u64>,
    ) {
        let (start, first) = (journal.strides.len(), offsets.next().unwrap_or(0));
        let mut rest = lanes;
        while let Some(lane) = lanes_in(rest).next() {
            let mut others = lane + 1..lane + (rest >> lane).trailing_ones() as usize;
            let distance = |to: usize| {
                address_of(to)
                    .wrapping_sub(address_of(to - 1))
                    .cast_signed()
            };
            let step = others.clone().next().map_or(0, |it| distance(it) as i32);
            let end = others.end;
            let count = others
                .find(|&it| distance(it) != i64::from(step))
                .unwrap_or(end)
                - lane;
            let stride = Stride {
                address: address_of(lane).wrapping_add(first),
                step,
                count: count as u8,
                lane: Some(lane as u8),
                ..model
            };
            // A read of the same bytes as the one before it shows nothing new.
            let reach = |it: &Stride| (it.address, it.step, it.count);
            let before = journal.strides[start..].last();
            if stride.is_write || before.map(reach) != Some(reach(&stride)) {
                journal.strides.push(stride);
            }
            rest &= u64::MAX << 1 << (lane + count - 1);
        }
        let layer = start..journal.strides.len();
        for offset in offsets {
            let end = journal.strides.len();
            journal.strides.extend_from_within(layer.clone());
            for stride in &mut journal.strides[end..] {
                stride.address = stride.address.wrapping_add(offset - first);
            }
        }
        for stride in journal.strides[start..].iter().filter(|it| it.is_write) {
            self.peek_all(stride, &mut journal.replaced);
        }
    }

    #[cold]
    fn with_journal(&mut self, note: impl FnOnce(&Self, &mut Journal)) {
        if let Some(mut journal) = self.common.journal.take() {
            note(self, &mut journal);
            self.common.journal = Some(journal);
        }
    }
}
