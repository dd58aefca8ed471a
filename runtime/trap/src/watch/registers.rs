//! Sets of registers.

use wavetrap_isa::{Register, RegisterFile, Target};

/// The selectors below this are scalar registers with storage.
const SCALARS: u16 = 128;
const FIRST_VECTOR: u16 = 256;

/// A bit for each scalar register, and then for each VGPR and AGPR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Registers([u128; 5]);

impl Registers {
    pub(super) fn of(target: Target, registers: impl IntoIterator<Item = Register>) -> Self {
        let mut set = Self::default();
        for register in registers
            .into_iter()
            .filter(|it| it.file != RegisterFile::Null)
        {
            let first = Register {
                words: 1,
                ..register
            }
            .selector(target)
            .unwrap_or(SCALARS);
            for selector in first..first + u16::from(register.words) {
                let word = match selector {
                    ..SCALARS => 0,
                    SCALARS..FIRST_VECTOR => continue,
                    _ => usize::from(selector / 128 - 1).min(4),
                };
                set.0[word] |= 1 << (selector % 128);
            }
        }
        set
    }

    pub(super) fn scalars(&self) -> u128 {
        self.0[0]
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }
}
