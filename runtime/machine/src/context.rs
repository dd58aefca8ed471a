//! All that one instruction can touch.

use wavetrap_isa::RegisterFile;

use crate::common::Common;
use crate::simd::Simd;
use crate::storage::Storage;
use crate::{FaultKind, Host, Memory, Wave};

/// Why a wave does not go straight on to its next instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Something has changed that its workgroup must look at.
    Yield,
    /// [`Context::fault`] says what is wrong.
    Fault,
}

pub(crate) type Step = Result<(), Stop>;

pub(crate) struct Context<'a> {
    /// Its PC is that of the next instruction already.
    pub(crate) wave: &'a mut Wave,
    pub(crate) common: &'a mut Common,
    pub(crate) memory: &'a Memory,
    pub(crate) host: &'a mut dyn Host,
    pub(crate) watches_memory: bool,
    /// Whether another thread may use the memory meanwhile, so that atomics must lock.
    pub(crate) shares_memory: bool,
    pub(crate) simd: Simd,
    pub(crate) fault: FaultKind,
}

/// The word in which an element starts, and its lowest bit there.
fn element_position(index: usize, width: u32) -> (usize, u32) {
    let bit = index * width as usize;
    (bit / 32, bit as u32 % 32)
}

/// The value of a source that no register holds.
pub(crate) fn computed(wave: &Wave, file: RegisterFile, words: u8) -> u64 {
    let facts = wave.facts;
    let [shared, private] =
        [facts.shared_aperture, facts.private_aperture].map(|high| u64::from(high) << 32);
    // It counts rows of a word for each lane, as if each were one word.
    let flat_scratch_base = || {
        let base = wave.get_wide(facts.scratch_base) & facts.address_mask();
        private | (base / wave.lanes() as u64)
    };
    let address = match file {
        RegisterFile::Scc => return wave.scc.into(),
        RegisterFile::Vccz => return (wave.vcc() == 0).into(),
        RegisterFile::Execz => return (wave.active() == 0).into(),
        RegisterFile::SharedBase => shared,
        RegisterFile::SharedLimit => shared | u64::from(u32::MAX),
        RegisterFile::PrivateBase => private,
        RegisterFile::PrivateLimit => private | u64::from(u32::MAX),
        RegisterFile::FlatScratchBaseLo => flat_scratch_base(),
        RegisterFile::FlatScratchBaseHi => flat_scratch_base() >> 32,
        _ => 0,
    };
    if words == 1 {
        (address as u32).into()
    } else {
        address
    }
}

impl Context<'_> {
    #[cold]
    pub(crate) fn fail<T>(&mut self, fault: FaultKind) -> Result<T, Stop> {
        self.fault = fault;
        Err(Stop::Fault)
    }

    /// The value of a place that all lanes share.
    #[inline]
    pub(crate) fn read(&self, place: Storage) -> u64 {
        match place {
            Storage::Word(scalar) => self.wave.scalars.word(scalar).into(),
            Storage::Pair(scalar) => self.wave.scalars.pair(scalar),
            Storage::Constant(value) => value,
            Storage::Computed(file, words) => computed(self.wave, file, words),
            Storage::None | Storage::Rows(_) => 0,
        }
    }

    #[inline]
    pub(crate) fn write(&mut self, place: Storage, value: u64) {
        match place {
            Storage::Word(scalar) => self.wave.scalars.set_word(scalar, value as u32),
            Storage::Pair(scalar) => self.wave.scalars.set_pair(scalar, value),
            _ => {}
        }
    }

    /// One word of an operand in one lane, whatever kind of place it is.
    #[inline]
    pub(crate) fn lane_word(&self, place: Storage, word: usize, lane: usize) -> u32 {
        match place {
            Storage::Rows(row) => self.wave.rows[usize::from(row) + word].0[lane],
            Storage::Pair(first) => self.wave.scalars.word(first.plus(word as u8)),
            _ => (self.read(place) >> (32 * (word % 2))) as u32,
        }
    }

    /// The `index`th of the elements of `width` bits that an operand has in one lane.
    pub(crate) fn lane_element(
        &self,
        place: Storage,
        lane: usize,
        index: usize,
        width: u32,
    ) -> u64 {
        let (word, shift) = element_position(index, width);
        let words = (shift + width).div_ceil(32) as usize;
        let bits =
            (0..words).map(|at| u64::from(self.lane_word(place, word + at, lane)) << (32 * at));
        bits.sum::<u64>() >> shift & u64::MAX >> (64 - width)
    }

    pub(crate) fn set_lane_element(
        &mut self,
        row: usize,
        lane: usize,
        index: usize,
        width: u32,
        bits: u64,
    ) {
        let (word, shift) = element_position(index, width);
        let words = (shift + width).div_ceil(32) as usize;
        let old = self.lane_value(Storage::Rows((row + word) as u16), words, lane);
        let mask = u64::MAX >> (64 - width) << shift;
        self.set_lane_value(row + word, words, lane, old & !mask | bits << shift & mask);
    }

    /// Up to two words of an operand in one lane.
    #[inline]
    pub(crate) fn lane_value(&self, place: Storage, words: usize, lane: usize) -> u64 {
        let high = if words > 1 {
            self.lane_word(place, 1, lane)
        } else {
            0
        };
        u64::from(high) << 32 | u64::from(self.lane_word(place, 0, lane))
    }

    /// Sets up to two words of a vector register in one lane.
    #[inline]
    pub(crate) fn set_lane_value(&mut self, row: usize, words: usize, lane: usize, value: u64) {
        for word in 0..words.min(2) {
            self.wave.rows[row + word].0[lane] = (value >> (32 * word)) as u32;
        }
    }
}
