//! The tag of each word of a workgroup.

use wavetrap_isa::RegisterFile;
use wavetrap_symbolic::{Bit, Tag, Term, U32, U64, remember};

use crate::simd::lanes_in;
use crate::storage::Storage;
use crate::wave::scalars::{Scalar, slot};
use crate::{Wave, Workgroup};

/// The identities of work that is remembered beside that of behaviours, whose own are small.
const ZERO_TEST: u64 = u64::MAX - 1;
pub(super) const ADDRESS_CHECK: u64 = u64::MAX;

/// The tags of what a wave does not keep in plain registers.
#[derive(Clone)]
struct Special {
    /// The PC in the wave's own code, as it enters the handler or as it leaves.
    pc: [Tag; 2],
    /// A constant says that SCC is concrete, whatever its value.
    scc: Bit,
    /// Here too, a constant bit says only that the bit is concrete.
    hwregs: [Tag; 64],
}

/// The tag of each word of a workgroup.
#[derive(Clone)]
pub struct Tags {
    /// A workgroup of the same shape, whose registers and LDS hold tags.
    pub group: Workgroup,
    special: Vec<Special>,
}

pub(super) fn pair(tags: [Tag; 2], value: u64) -> U64 {
    U64::from_words([
        tags[0].term(value as u32),
        tags[1].term((value >> 32) as u32),
    ])
}

/// A word by its tag, or by its value if it is concrete.
pub(super) fn key_of(tag: Tag, value: u32) -> u64 {
    match tag.is_concrete() {
        true => value.into(),
        false => u64::from(tag.0) << 32,
    }
}

/// Whether a pair has none of the bits of `mask`.
pub(super) fn is_zero(tags: [Tag; 2], value: u64, mask: u64) -> Bit {
    let [low, high] = [0, 1].map(|word| key_of(tags[word], (value >> (32 * word)) as u32));
    let test = || (pair(tags, value) & U64::constant(mask)).is_zero();
    let key = [low, high, mask, 0, 0, 0, ZERO_TEST];
    remember(key, || ([Tag::CONCRETE; 2], test())).1
}

impl Tags {
    /// All of `group` as concrete.
    pub fn concrete(group: &Workgroup) -> Self {
        let mut group = Workgroup::new(group.waves[0].allocation(), group.waves.len());
        for wave in &mut group.waves {
            wave.scalars.words.fill(Tag::CONCRETE.0);
        }
        let special = Special {
            pc: [Tag::CONCRETE; 2],
            scc: Bit::FALSE,
            hwregs: [Tag::CONCRETE; 64],
        };
        Self {
            special: vec![special; group.waves.len()],
            group,
        }
    }

    /// Becomes a copy of `other`, and keeps its own memory.
    pub fn reset_to(&mut self, other: &Self) {
        self.group.reset_to(&other.group);
        self.special.clone_from(&other.special);
    }

    /// The tags of the PC in a wave's own code.
    pub fn pc(&self, wave: usize) -> [Tag; 2] {
        self.special[wave].pc
    }

    /// Sets the tags of the PC in a wave's own code.
    pub fn set_pc(&mut self, wave: usize, tags: [Tag; 2]) {
        self.special[wave].pc = tags;
    }

    /// Follows [`Wave::enter_trap`], which `wave` has just done.
    pub fn enter_trap(&mut self, wave: &Wave) {
        let ttmps = Scalar::fixed(slot::TTMP);
        let value = wave.scalars.pair(ttmps);
        let pc = pair(self.pc(wave.index()), value);
        let back = U64::constant(value).replaced(wave.facts.address_mask(), pc);
        self.set_scalar(wave, Storage::Pair(ttmps), back.words().map(Tag::of));
    }

    /// Follows [`Wave::install_handler`], and gives the tags of TMA as a message returns it.
    pub fn install_handler(&mut self, wave: &Wave, memory: U64) -> [Tag; 2] {
        let tma = Storage::Pair(Scalar::fixed(slot::TMA));
        self.set_scalar(wave, tma, memory.words().map(Tag::of));
        let short = memory & U64::constant(wave.facts.address_mask());
        let short = short
            .right_by(wave.facts.trap_address_shift as usize)
            .words();
        for (&(id, _), word) in wave.facts.trap_memory.0.iter().zip(short) {
            self.set_hwreg(wave, id, u32::MAX, word);
        }
        short.map(Tag::of)
    }

    /// What `s_getreg_b32` reads.
    pub fn hwreg(&self, wave: &Wave, id: u8) -> U32 {
        let own = self.special[wave.index()].hwregs[usize::from(id % 64)].term(0);
        let mut term = U32::constant(wave.hwreg(id).into()).replaced(own.unknown_bits(), own);
        let facts = wave.facts;
        let zero_flag = |mask| {
            let (tags, value) = self.operand(wave, Storage::Pair(mask), 0);
            is_zero(tags, value, wave.all_lanes)
        };
        let flags: [(_, &dyn Fn() -> Bit); 3] = [
            (facts.scc, &|| self.scc(wave)),
            (facts.execz, &|| zero_flag(Scalar::EXEC)),
            (facts.vccz, &|| zero_flag(Scalar::VCC)),
        ];
        for (field, flag) in flags {
            let mask = field.within(id);
            if mask != 0 {
                term.0[mask.trailing_zeros() as usize] = flag();
            }
        }
        term
    }

    /// Sets the bits of `mask` in a hwreg, whatever the rules.
    pub fn set_hwreg(&mut self, wave: &Wave, id: u8, mask: u32, term: U32) {
        let special = &mut self.special[wave.index()];
        let scc = wave.facts.scc.within(id) & mask;
        if scc != 0 {
            special.scc = term.0[scc.trailing_zeros() as usize];
        }
        let own = &mut special.hwregs[usize::from(id % 64)];
        let new = own.term(0).replaced((mask & !scc).into(), term);
        *own = Tag::of(new & U32::constant(new.unknown_bits()));
    }

    pub(super) fn unknown_bits(&self, wave: &Wave, id: u8) -> u32 {
        let own = self.special[wave.index()].hwregs[usize::from(id % 64)];
        own.term(0).unknown_bits() as u32
    }

    /// Makes some bits of a hwreg concrete.
    pub fn forget_bits(&mut self, wave: &Wave, id: u8, mask: u32) {
        self.set_hwreg(wave, id, mask, U32::constant(0));
    }

    pub(super) fn scc(&self, wave: &Wave) -> Bit {
        let own = self.special[wave.index()].scc;
        own.constant().map_or(own, |_| wave.scc.into())
    }

    pub(super) fn set_scc(&mut self, wave: &Wave, bit: Bit) {
        self.special[wave.index()].scc = bit;
    }

    pub(super) fn scalar(&self, wave: &Wave, scalar: Scalar) -> Tag {
        Tag(self.group.waves[wave.index()].scalars.word(scalar))
    }

    pub(super) fn set_scalar(&mut self, wave: &Wave, storage: Storage, tags: [Tag; 2]) {
        let scalars = &mut self.group.waves[wave.index()].scalars;
        match storage {
            Storage::Word(scalar) => scalars.set_word(scalar, tags[0].0),
            Storage::Pair(scalar) => {
                scalars.set_word(scalar, tags[0].0);
                scalars.set_word(scalar.plus(1), tags[1].0);
            }
            Storage::Computed(RegisterFile::Scc, _) => self.set_scc(wave, tags[0].term(0).0[0]),
            _ => {}
        }
    }

    pub(super) fn is_row_concrete(&self, wave: &Wave, row: usize) -> bool {
        let row = self.group.waves[wave.index()].rows.get(row);
        let tags = row.map_or(&[][..], |it| &it.0[..wave.lanes()]);
        // With no early exit, this is a few vector instructions.
        tags.iter().fold(0, |any, tag| any | tag) == Tag::CONCRETE.0
    }

    pub(super) fn set_lane(&mut self, wave: &Wave, row: usize, lane: usize, tag: Tag) {
        if let Some(row) = self.group.waves[wave.index()].rows.get_mut(row) {
            row.0[lane] = tag.0;
        }
    }

    pub(super) fn clear_lanes(&mut self, wave: &Wave, row: usize, lanes: u64) {
        if !self.is_row_concrete(wave, row) {
            lanes_in(lanes).for_each(|lane| self.set_lane(wave, row, lane, Tag::CONCRETE));
        }
    }

    /// The tag and the value of an operand's first word in one lane.
    pub(super) fn word(&self, wave: &Wave, storage: Storage, lane: usize) -> ([Tag; 2], u64) {
        let ([tag, _], value) = self.operand(wave, storage, lane);
        ([tag, Tag::CONCRETE], (value as u32).into())
    }

    /// The tags and the value of an operand's first two words in one lane.
    pub(super) fn operand(&self, wave: &Wave, storage: Storage, lane: usize) -> ([Tag; 2], u64) {
        let flag = |bit: Bit, value: bool| {
            let tag = match bit.constant() {
                Some(_) => Tag::CONCRETE,
                None => Tag::of(Term::<1, false>([bit]).resized()),
            };
            ([tag, Tag::CONCRETE], value.into())
        };
        let zero_flag = |mask| {
            let (tags, value) = self.operand(wave, Storage::Pair(mask), 0);
            let bit = is_zero(tags, value, wave.all_lanes);
            flag(bit, value & wave.all_lanes == 0)
        };
        match storage {
            Storage::Word(it) => (
                [self.scalar(wave, it), Tag::CONCRETE],
                wave.scalars.word(it).into(),
            ),
            Storage::Pair(it) => (
                [it, it.plus(1)].map(|it| self.scalar(wave, it)),
                wave.scalars.pair(it),
            ),
            Storage::Rows(row) => {
                let own = &self.group.waves[wave.index()];
                let [tags, words] = [own, wave].map(|wave| {
                    let word = |at: usize| {
                        wave.rows
                            .get(usize::from(row) + at)
                            .map_or(0, |it| it.0[lane])
                    };
                    [word(0), word(1)]
                });
                (
                    tags.map(Tag),
                    u64::from(words[1]) << 32 | u64::from(words[0]),
                )
            }
            Storage::Computed(RegisterFile::Scc, _) => {
                flag(self.special[wave.index()].scc, wave.scc)
            }
            Storage::Computed(RegisterFile::Vccz, _) => zero_flag(Scalar::VCC),
            Storage::Computed(RegisterFile::Execz, _) => zero_flag(Scalar::EXEC),
            Storage::Computed(file, words) => (
                [Tag::CONCRETE; 2],
                crate::context::computed(wave, file, words),
            ),
            Storage::Constant(value) => ([Tag::CONCRETE; 2], value),
            Storage::None => ([Tag::CONCRETE; 2], 0),
        }
    }
}
