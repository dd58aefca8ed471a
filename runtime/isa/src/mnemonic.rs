//! The names of instructions.

use core::fmt;

use crate::form::Form;
use crate::tables::{
    FIRST_NAMED_FORM, FORM_NAMES, MNEMONICS, NAMED_FORMS, Opcode, SPELLINGS, TARGET_SETS,
};
use crate::target::{Target, TargetSet};

/// A name that some target gives an instruction, without a suffix such as `_e32`.
///
/// ```
/// use wavetrap::isa::{Mnemonic, Opcode, Target};
///
/// let name = Mnemonic::from_name("v_add_u32").unwrap();
/// assert_eq!(name.opcode(Target::Gfx803), Some(Opcode::VAddCoU32));
/// assert_eq!(name.opcode(Target::Gfx900), Some(Opcode::VAddNcU32));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mnemonic(pub(crate) u16);

const BUCKETS: usize = (4 * MNEMONICS.len()).next_power_of_two();
const EMPTY: u16 = u16::MAX;

static NAMES: &[&str] = MNEMONICS;

/// An open-addressed hash table, which the compiler builds.
static BY_NAME: [u16; BUCKETS] = {
    let mut table = [EMPTY; BUCKETS];
    let mut index = 0;
    while index < MNEMONICS.len() {
        let mut bucket = hash(MNEMONICS[index].as_bytes());
        while table[bucket] != EMPTY {
            bucket = (bucket + 1) % BUCKETS;
        }
        table[bucket] = index as u16;
        index += 1;
    }
    table
};

/// Mixes eight bytes at a time, without the bit that tells letter cases apart.
#[inline]
const fn hash(mut name: &[u8]) -> usize {
    const fn mix(hash: u64, chunk: u64) -> u64 {
        (hash.rotate_left(29) ^ (chunk | 0x2020_2020_2020_2020)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
    let mut hash = name.len() as u64;
    if let Some(last) = name.last_chunk() {
        while let Some((chunk, rest)) = name.split_first_chunk() {
            hash = mix(hash, u64::from_le_bytes(*chunk));
            name = rest;
        }
        hash = mix(hash, u64::from_le_bytes(*last));
    } else {
        while let [byte, rest @ ..] = name {
            hash = mix(hash, *byte as u64);
            name = rest;
        }
    }
    (hash >> 40) as usize % BUCKETS
}

impl Mnemonic {
    /// Every mnemonic of every target, in alphabetical order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..NAMES.len() as u16).map(Self)
    }

    /// The `index`th of [`Self::all`], for generated code.
    #[doc(hidden)]
    pub const fn at(index: u16) -> Self {
        Self(index)
    }

    /// The mnemonic with this name, in any letter case.
    #[inline]
    pub fn from_name(name: &str) -> Option<Self> {
        let mut bucket = hash(name.as_bytes());
        loop {
            let known = *NAMES.get(usize::from(BY_NAME[bucket]))?;
            if known == name || known.eq_ignore_ascii_case(name) {
                return Some(Self(BY_NAME[bucket]));
            }
            bucket = (bucket + 1) % BUCKETS;
        }
    }

    /// The name, in lower case.
    #[inline]
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    /// The targets whose assembler takes it.
    pub fn targets(self) -> TargetSet {
        let sets = self.entries().map(|(_, set)| set);
        sets.fold(TargetSet::default(), TargetSet::union)
    }

    /// The instruction that it names on `target`.
    pub fn opcode(self, target: Target) -> Option<Opcode> {
        self.forms(target).next().map(Form::opcode)
    }

    /// Its forms on `target`, in the order that the assembler tries them.
    #[doc(hidden)]
    #[inline]
    pub fn forms(self, target: Target) -> impl Iterator<Item = Form> + Clone {
        let entries = self.entries();
        entries.filter_map(move |(form, set)| set.contains(target).then_some(form))
    }

    #[inline]
    fn entries(self) -> impl Iterator<Item = (Form, TargetSet)> + Clone {
        let first = |index: u16| FIRST_NAMED_FORM[usize::from(index)] as usize;
        let entries = NAMED_FORMS[first(self.0)..first(self.0 + 1)].iter();
        entries.map(|&entry| (Form(entry as u32), TARGET_SETS[(entry >> 32) as usize]))
    }
}

impl fmt::Display for Mnemonic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Mnemonic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Form {
    /// How its targets spell it.
    #[inline]
    pub fn mnemonic(self) -> Mnemonic {
        Mnemonic((FORM_NAMES[self.number()] >> 16) as u16)
    }
}

/// Its [name](Opcode::name), which is the same on all targets.
impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Opcode {
    /// How `target` spells it, if it has it.
    pub fn mnemonic(self, target: Target) -> Option<Mnemonic> {
        let mut spellings = SPELLINGS[self as usize].iter().map(|&it| Mnemonic(it));
        spellings.find(|&spelling| {
            let mut forms = spelling.forms(target);
            forms.any(|form| form.opcode() == self && form.mnemonic() == spelling)
        })
    }

    /// The targets that have it.
    pub fn targets(self) -> TargetSet {
        let all = Target::ALL.iter().copied();
        all.filter(|&target| self.mnemonic(target).is_some())
            .collect()
    }
}
