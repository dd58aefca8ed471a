//! The bits of registers that are the same in every lane of every wave, as far as addresses need them.

mod known_bits;
mod results;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use wavetrap_isa::{Instruction, Operand, Register, RegisterFile, Role};

pub(crate) use known_bits::KnownBits;

/// One word of a register file.
type Location = (RegisterFile, u8);

fn location(register: Register, word: u8) -> Location {
    (register.file, register.index.wrapping_add(word))
}

/// What is known of the registers at one point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Values(FxHashMap<Location, KnownBits>);

impl Values {
    /// A wave that starts with this in its first VGPR.
    pub(crate) fn at_launch(work_item_id: KnownBits) -> Self {
        Self(FxHashMap::from_iter([
            ((RegisterFile::Exec, 0), u32::MAX.into()),
            ((RegisterFile::Exec, 1), u32::MAX.into()),
            ((RegisterFile::Vgpr, 0), work_item_id),
        ]))
    }

    fn get(&self, location: Location) -> KnownBits {
        self.0.get(&location).copied().unwrap_or_default()
    }

    /// One word of an operand.
    pub(crate) fn of(&self, operand: Operand, word: u8) -> KnownBits {
        let constant = |it: u64| (it.unbounded_shr(u32::BITS * u32::from(word)) as u32).into();
        match operand.register() {
            _ if operand.neg || operand.abs => KnownBits::default(),
            Some(register) => self.get(location(register, word)),
            None => operand.constant().map(constant).unwrap_or_default(),
        }
    }

    pub(crate) fn execute(&mut self, instruction: &Instruction) {
        let mut results = Vec::new();
        for half in instruction.halves() {
            let dst = half.operand(Role::Dst).and_then(|it| it.register());
            let dst = dst.unwrap_or(Register::new(RegisterFile::Scc, 0, 1));
            for word in 0..dst.words {
                let Some(mut value) = results::of(&half, self, word) else {
                    break;
                };
                if dst.file.is_vector() && !self.has_all_lanes(instruction) {
                    value = value.join(self.get(location(dst, word)));
                }
                results.push((location(dst, word), value));
            }
        }
        for register in instruction.writes() {
            for word in 0..register.words {
                self.0.remove(&location(register, word));
            }
        }
        let is_kept = |file| file != RegisterFile::Null;
        results.retain(|&((file, _), value)| is_kept(file) && value != KnownBits::default());
        self.0.extend(results);
    }

    fn has_all_lanes(&self, instruction: &Instruction) -> bool {
        let words = instruction.isa().wave_size().lanes() as u32 / u32::BITS;
        (0..words as u8).all(|word| self.get((RegisterFile::Exec, word)) == u32::MAX.into())
    }

    /// Keeps what also holds on another path, and says whether anything was lost.
    pub(crate) fn join(&mut self, other: &Self) -> bool {
        self.merge(other, KnownBits::join)
    }

    /// A join with a later turn of a loop, which gives up on its counters at once.
    pub(crate) fn widen(&mut self, later: &Self) -> bool {
        self.merge(later, KnownBits::widen)
    }

    fn merge(&mut self, other: &Self, merge: fn(KnownBits, KnownBits) -> KnownBits) -> bool {
        let mut has_changed = false;
        self.0.retain(|&location, value| {
            let merged = merge(*value, other.get(location));
            has_changed |= std::mem::replace(value, merged) != merged;
            merged != KnownBits::default()
        });
        has_changed
    }
}
