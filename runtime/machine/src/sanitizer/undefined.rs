//! Which bits of the registers, LDS and scratch memory depend on something that was never written.

use rustc_hash::FxHashMap;
use wavetrap_isa::{Register, RegisterFile};

use super::defined_bits::DefinedBits;
use crate::Wave;
use crate::lane_addresses::Space;
use crate::simd::lanes_in;
use crate::storage::Storage;
use crate::wave::scalars::{Scalar, slot};
use crate::wave::vectors::row;

/// The bits for M0 and SCC in a set of scalar registers. Below them each SGPR has its own, and
/// the other scalar registers are always defined.
const M0: u8 = slot::TTMP;
const SCC: u8 = M0 + 1;

/// A word of state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    /// By its place in the wave's storage.
    Scalar(u8),
    Scc,
    Lane {
        row: u16,
        lane: u8,
    },
    /// By the address of its first byte.
    Memory(Space, u64),
    Pc,
}

impl Word {
    pub(super) fn lane(self) -> Option<usize> {
        match self {
            Self::Lane { lane, .. } => Some(lane.into()),
            _ => None,
        }
    }

    /// The register that it is a part of.
    pub(super) fn register(self, wave: &Wave) -> Option<(RegisterFile, u16)> {
        let vcc = wave.scalars.index(Scalar::VCC) as u8;
        let has_agprs = wave.allocation().agprs() > 0;
        Some(match self {
            Self::Scc => (RegisterFile::Scc, 0),
            Self::Scalar(slot::M0) => (RegisterFile::M0, 0),
            Self::Scalar(index) if index >= vcc => (RegisterFile::Vcc, (index - vcc).into()),
            Self::Scalar(index) => (RegisterFile::Sgpr, index.into()),
            Self::Lane { row, .. } => match row.checked_sub(row::AGPRS as u16) {
                Some(index) if has_agprs => (RegisterFile::Agpr, index),
                _ => (RegisterFile::Vgpr, row - row::VGPRS as u16),
            },
            Self::Memory(..) | Self::Pc => return None,
        })
    }

    fn scalar_bit(self) -> Option<u8> {
        match self {
            Self::Scc => Some(SCC),
            Self::Scalar(slot::M0) => Some(M0),
            Self::Scalar(index) if index < M0 => Some(index),
            _ => None,
        }
    }
}

/// The first read of a word that was never written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub(super) word: Word,
    pub(super) pc: u64,
}

/// Some registers of a wave.
#[derive(Clone, Default)]
pub(super) struct RegisterList {
    scalars: u128,
    pub(super) rows: Vec<u16>,
}

impl RegisterList {
    /// Adds the `words` registers that lie `offset` after `storage`, as far as the wave has them.
    pub(super) fn add(&mut self, wave: &Wave, storage: Storage, words: u8, offset: u32) {
        let range = |first: usize| (0..words.into()).map(move |it| first + offset as usize + it);
        match storage {
            Storage::Rows(first) => {
                for row in range(first.into()).filter(|&it| it < wave.rows.len()) {
                    if !self.rows.contains(&(row as u16)) {
                        self.rows.push(row as u16);
                    }
                }
            }
            Storage::Word(first) | Storage::Pair(first) => {
                let indices = range(wave.scalars.index(first)).flat_map(u8::try_from);
                let bits = indices.filter_map(|it| Word::Scalar(it).scalar_bit());
                self.scalars |= bits.fold(0, |all, bit| all | 1 << bit);
            }
            Storage::Computed(RegisterFile::Scc, _) => self.scalars |= 1 << SCC,
            Storage::Computed(RegisterFile::Vccz, _) => self.add_file(wave, RegisterFile::Vcc),
            _ => {}
        }
    }

    /// Adds SCC, M0, or as much of VCC as has lanes.
    pub(super) fn add_file(&mut self, wave: &Wave, file: RegisterFile) {
        let words = match file {
            RegisterFile::Vcc => wave.isa().wave_size().mask_words(),
            _ => 1,
        };
        let scalar = Scalar::of(Register::new(file, 0, words), wave.target());
        self.add(
            wave,
            scalar.map_or(Storage::Computed(file, 1), Storage::Word),
            words,
            0,
        );
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.scalars & other.scalars != 0 || self.rows.iter().any(|it| other.rows.contains(it))
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        let rows = self.rows.iter().filter(|it| !other.rows.contains(it));
        Self {
            scalars: self.scalars & !other.scalars,
            rows: rows.copied().collect(),
        }
    }

    /// Its words in some lanes.
    pub(super) fn words(&self, lanes: u64) -> impl Iterator<Item = Word> {
        let rows = self.rows.iter();
        let vectors = rows.flat_map(move |&row| lane_words(row, lanes));
        scalar_words(self.scalars).chain(vectors)
    }
}

fn scalar_words(bits: u128) -> impl Iterator<Item = Word> {
    let high = lanes_in((bits >> 64) as u64).map(|it| it + 64);
    lanes_in(bits as u64)
        .chain(high)
        .map(|bit| match bit as u8 {
            SCC => Word::Scc,
            M0 => Word::Scalar(slot::M0),
            index => Word::Scalar(index),
        })
}

fn lane_words(row: u16, lanes: u64) -> impl Iterator<Item = Word> {
    lanes_in(lanes).map(move |lane| Word::Lane {
        row,
        lane: lane as u8,
    })
}

/// The undefined bits of one wave's registers.
#[derive(Clone)]
pub(super) struct Registers {
    /// Those that have any.
    scalars: u128,
    /// For each row, the lanes that have any.
    lanes: Vec<u64>,
    /// The bits of those that have been written with an undefined value. In the others all are.
    derived_scalars: FxHashMap<u8, (u32, Origin)>,
    derived_rows: Vec<Option<Box<DerivedRow>>>,
}

/// The undefined bits of each lane, and where they came from.
type DerivedRow = ([u32; 64], Origin);

impl Registers {
    /// Those of a wave that has been given the SGPRs of `sgprs` and the first `vgprs` VGPRs.
    pub(super) fn at_launch(wave: &Wave, sgprs: u128, vgprs: usize) -> Self {
        let mut lanes = vec![wave.all_lanes; wave.rows.len()];
        lanes[..(row::VGPRS + vgprs).min(wave.rows.len())].fill(0);
        // Hardware sets these up, or else they are not used.
        let mut given = RegisterList::default();
        for file in [RegisterFile::FlatScratch, RegisterFile::XnackMask] {
            if let Some(first) = Scalar::of(Register::new(file, 0, 2), wave.target())
                && file.count(wave.target()) > 0
            {
                given.add(wave, Storage::Pair(first), 2, 0);
            }
        }
        Self {
            scalars: !(sgprs | given.scalars) & (u128::MAX >> (127 - SCC)),
            lanes,
            derived_scalars: FxHashMap::default(),
            derived_rows: Vec::new(),
        }
    }

    #[inline]
    fn lanes_of(&self, row: u16) -> u64 {
        self.lanes.get(usize::from(row)).copied().unwrap_or(0)
    }

    /// Whether some registers have an undefined bit in any of `lanes`.
    #[inline]
    pub(super) fn any(&self, list: &RegisterList, lanes: u64) -> bool {
        let rows = list.rows.iter();
        let undefined = rows.fold(0, |all, &row| all | self.lanes_of(row));
        self.scalars & list.scalars != 0 || undefined & lanes != 0
    }

    #[inline]
    pub(super) fn define(&mut self, list: &RegisterList, lanes: u64) {
        self.scalars &= !list.scalars;
        for &row in &list.rows {
            if let Some(own) = self.lanes.get_mut(usize::from(row)) {
                *own &= !lanes;
            }
        }
    }

    /// The words of some registers that have an undefined bit.
    pub(super) fn words(&self, list: &RegisterList, lanes: u64) -> impl Iterator<Item = Word> {
        let rows = list.rows.iter();
        let vectors = rows.flat_map(move |&row| lane_words(row, lanes & self.lanes_of(row)));
        scalar_words(list.scalars & self.scalars).chain(vectors)
    }

    /// A word's undefined bits, with their origin unless that is the word itself.
    #[inline]
    pub(super) fn get(&self, word: Word) -> (u32, Option<Origin>) {
        let derived = match (word, word.scalar_bit()) {
            (Word::Lane { row, lane }, _) if self.lanes_of(row) >> lane & 1 == 1 => {
                let derived = self
                    .derived_rows
                    .get(usize::from(row))
                    .and_then(Option::as_ref);
                derived.map(|it| (it.0[usize::from(lane)], it.1))
            }
            (_, Some(bit)) if self.scalars >> bit & 1 == 1 => {
                self.derived_scalars.get(&bit).copied()
            }
            _ => return (0, None),
        };
        derived.map_or((u32::MAX, None), |(bits, origin)| (bits, Some(origin)))
    }

    #[inline]
    pub(super) fn set(&mut self, word: Word, bits: u32, origin: Origin) {
        if let Some(bit) = word.scalar_bit() {
            self.scalars = self.scalars & !(1 << bit) | u128::from(bits != 0) << bit;
            self.derived_scalars.insert(bit, (bits, origin));
        } else if let Word::Lane { row, lane } = word
            && let Some(lanes) = self.lanes.get_mut(usize::from(row))
        {
            *lanes = *lanes & !(1 << lane) | u64::from(bits != 0) << lane;
            if bits != 0 {
                let row = usize::from(row);
                if self.derived_rows.len() <= row {
                    self.derived_rows.resize(row + 1, None);
                }
                let derived = &mut self.derived_rows[row];
                let derived = derived.get_or_insert_with(|| Box::new(([u32::MAX; 64], origin)));
                (derived.0[usize::from(lane)], derived.1) = (bits, origin);
            }
        }
    }
}

/// The undefined bits of a workgroup's LDS, or of its scratch memory.
#[derive(Default)]
pub(super) struct Words {
    pub(super) defined: DefinedBits,
    /// For the words that an undefined value has been stored in, by their numbers.
    pub(super) origins: FxHashMap<usize, Origin>,
}
