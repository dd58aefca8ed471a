//! The commonest operands, ready made, so that to decode one is to copy it.

use crate::bits::Run;
use crate::constant::InlineConstant;
use crate::operand::{Access, Operand, Value};
use crate::register::{Register, RegisterFile};
use crate::selector::{MEANING_TABLES, Meanings, Selector, SelectorKind, TABLE_OF_TARGET};
use crate::target::{Target, WaveSize};
use crate::vocabulary::{Role, Type};

/// Longer tuples are too rare to be worth their room.
const LONGEST: u8 = 4;

/// The places in [`Values`] that follow those of the selectors.
const OFF: u16 = LONGEST as u16 * Selector::COUNT;
const VCC: [u16; 2] = [OFF + 1, OFF + 2];
const END: u16 = OFF + 3;

/// What each selector gives an operand of each size on one target. The literal has no entry.
pub(crate) struct Values([Option<Value>; END as usize]);

static TABLES: [Values; MEANING_TABLES.len()] = {
    let (mut tables, mut index) = ([const { Values([None; _]) }; _], 0);
    while index < MEANING_TABLES.len() {
        tables[index] = Values::new(&MEANING_TABLES[index]);
        index += 1;
    }
    tables
};

const BY_TARGET: [&Values; Target::ALL.len()] = {
    let (mut tables, mut index) = ([&TABLES[0]; _], 0);
    while index < Target::ALL.len() {
        tables[index] = &TABLES[TABLE_OF_TARGET[index]];
        index += 1;
    }
    tables
};

impl Values {
    const fn new(meanings: &Meanings) -> Self {
        const fn vcc(wave_size: WaveSize) -> Option<Value> {
            let register = Register::new(RegisterFile::Vcc, 0, wave_size.mask_words());
            Some(Value::Register(register))
        }
        let (mut values, mut selector) = ([None; END as usize], 0);
        while selector < Selector::COUNT {
            let meaning = meanings.of(selector);
            let (file, mut size) = (meaning.kind.file(), 1);
            while size <= LONGEST {
                values[(row(size) + selector) as usize] = match (file, meaning.kind) {
                    (Some(file), _) => {
                        let first = meaning.first(size);
                        Some(Value::Register(Register::new(file, first, size)))
                    }
                    (_, SelectorKind::INLINE) => {
                        Some(Value::Inline(InlineConstant(selector as u8)))
                    }
                    _ => None,
                };
                size += 1;
            }
            selector += 1;
        }
        values[OFF as usize] = Some(Value::Off);
        values[VCC[0] as usize] = vcc(WaveSize::Wave32);
        values[VCC[1] as usize] = vcc(WaveSize::Wave64);
        Self(values)
    }

    #[inline]
    pub(crate) fn of(target: Target) -> &'static Self {
        BY_TARGET[target as usize]
    }
}

/// Where the values of operands of `size` registers start.
const fn row(size: u8) -> u16 {
    match size {
        1..=LONGEST => (size as u16 - 1) * Selector::COUNT,
        _ => END,
    }
}

/// Where [`Values`] has the value of one operand field.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// These two take the field's number from the first two words.
    rotation: u8,
    mask: u64,
    /// The place of the number 0, by wave size.
    starts: [u64; 2],
}

impl Place {
    pub(crate) const NONE: Self = Self::fixed([END; 2]);
    pub(crate) const OFF: Self = Self::fixed([OFF; 2]);
    pub(crate) const VCC: Self = Self::fixed(VCC);

    const fn fixed(starts: [u16; 2]) -> Self {
        Self {
            rotation: 0,
            mask: 0,
            starts: [starts[0] as u64, starts[1] as u64],
        }
    }

    /// For a field whose selector is `run`, shifted left, plus `base`.
    pub(crate) const fn of_selector(run: Run, shift: u8, base: u16, sizes: [u8; 2]) -> Self {
        let mask = (run.ones() as u64) << shift;
        if run.at as u32 >= u64::BITS || base as u64 + mask >= Selector::COUNT as u64 {
            return Self::NONE;
        }
        Self {
            rotation: run.at.wrapping_sub(shift),
            mask,
            ..Self::fixed([row(sizes[0]) + base, row(sizes[1]) + base])
        }
    }

    /// Only while the bits of `exceptions` are clear. They join the number, and so push it past the table's end.
    const fn unless(mut self, exceptions: u64) -> Self {
        let rotated = exceptions.rotate_right(self.rotation as u32);
        if !rotated.is_multiple_of(END.next_power_of_two() as u64) {
            return Self::NONE;
        }
        self.mask |= rotated;
        self
    }
}

/// How to make the operand of one field from [`Values`].
#[derive(Debug)]
pub(crate) struct Lookup {
    /// The operand with no source modifier, and a value that is to be replaced.
    pub(crate) blank: Operand,
    place: Place,
}

impl Lookup {
    /// `exceptions` are the bits that modify the operand, or that change what its field means.
    pub(crate) const fn new(
        role: Role,
        ty: Type,
        access: Access,
        exceptions: u64,
        place: Place,
    ) -> Self {
        let blank = Operand {
            role,
            ty,
            access,
            value: Value::Off,
            neg: false,
            abs: false,
            sext: false,
            high: false,
        };
        let place = place.unless(exceptions);
        Self { blank, place }
    }

    /// The value that the first two words give. To find none proves nothing.
    #[inline(always)]
    pub(crate) fn value(
        &self,
        values: &'static Values,
        size: WaveSize,
        words: u64,
    ) -> Option<&'static Value> {
        let place = &self.place;
        let number = words.rotate_right(place.rotation.into()) & place.mask;
        let index = usize::try_from(number + place.starts[size as usize]);
        values.0.get(index.ok()?)?.as_ref()
    }

    #[inline(always)]
    pub(crate) fn operand(&self, value: &Value) -> Operand {
        let mut operand = self.blank;
        operand.value = *value;
        operand
    }
}
