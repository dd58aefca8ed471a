//! What the spec says about waves.

use wavetrap_isa::Target;

/// Bits of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(pub u32);

impl Mask {
    /// Its lowest bit.
    pub const fn shift(self) -> u32 {
        self.0.trailing_zeros() % 32
    }

    /// The number that these bits of `word` hold.
    #[inline]
    pub const fn get(self, word: u32) -> u32 {
        (word & self.0) >> self.shift()
    }

    /// As much of `value` as fits, in place.
    #[inline]
    pub const fn place(self, value: u32) -> u32 {
        value << self.shift() & self.0
    }

    /// `word` with `value` in these bits.
    #[inline]
    pub const fn replace(self, word: u32, value: u32) -> u32 {
        word & !self.0 | self.place(value)
    }
}

/// Fields of hwregs, each with its register's id. There are none where a target lacks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HwBits(pub &'static [(u8, Mask)]);

impl HwBits {
    /// Whether the target has any of the fields.
    pub const fn exists(self) -> bool {
        !self.0.is_empty()
    }

    /// The bits that are in one register.
    pub fn within(self, register: u8) -> u32 {
        let own = self.0.iter().filter(|(id, _)| *id == register);
        own.fold(0, |all, (_, mask)| all | mask.0)
    }
}

wavetrap_codegen::machine_facts!();
