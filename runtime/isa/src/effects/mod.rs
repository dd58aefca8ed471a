//! All that an instruction reads and writes, what it waits for, and the classes that it is in.

#[allow(missing_docs, reason = "only the sibling crates see it")]
pub(crate) mod condition;
mod tables;

use alloc::vec::Vec;

pub use condition::HwregBits;
pub use tables::{AddressSpace, InstructionClass};

use crate::registers::Counter;
use crate::{Instruction, Register, RegisterFile};
use condition::FileRange;
use tables::{CLASSES, EFFECTS, Effect, HwregUse, WAITS};

impl Instruction {
    /// Whether it is in a class. A pair is in the classes of both its halves.
    ///
    /// ```
    /// use wavetrap::isa::{InstructionClass, Target, decode};
    ///
    /// let reciprocal = decode(Target::Gfx900, &[0x01, 0x45, 0x00, 0x7e])?;
    /// assert!(reciprocal.is(InstructionClass::Valu) && reciprocal.is(InstructionClass::Trans));
    /// # Ok::<(), wavetrap::isa::Invalid>(())
    /// ```
    pub fn is(&self, class: InstructionClass) -> bool {
        CLASSES[class as usize].holds(self)
    }

    /// Every register whose value can matter to it, named or not, in both halves of a pair.
    ///
    /// With [`Self::writes`] it is sound for liveness: a register that it may leave unchanged, in
    /// whole or in part, is among these too. So are the destination of a DPP instruction that
    /// can skip lanes, and the whole of a file that M0 indexes. Two things are left to the caller:
    /// a vector instruction writes only the lanes that EXEC has, and a register that the wave has
    /// not allocated stands for another.
    pub fn reads(&self) -> impl Iterator<Item = Register> + use<> {
        let mut registers = self.with_unnamed(self.direct_reads(), |effect| effect.reads);
        for half in self.halves() {
            let rows = half.effects(|effect| effect.keeps.is_some());
            let kept = rows.filter_map(|effect| half.operand(effect.keeps?)?.register());
            kept.for_each(|register| add(&mut registers, register));
        }
        registers.into_iter()
    }

    /// Every register that it can change, named or not, in both halves of a pair.
    pub fn writes(&self) -> impl Iterator<Item = Register> + use<> {
        let registers = self.with_unnamed(self.direct_writes(), |effect| effect.writes);
        registers.into_iter()
    }

    /// The bits of hardware registers that can matter to it.
    pub fn hwreg_reads(&self) -> impl Iterator<Item = HwregBits> + use<> {
        self.hwregs(|effect| effect.gets)
    }

    /// The bits of hardware registers that it can change.
    pub fn hwreg_writes(&self) -> impl Iterator<Item = HwregBits> + use<> {
        self.hwregs(|effect| effect.sets)
    }

    /// Whether it can read memory of this kind.
    pub fn loads_from(&self, space: AddressSpace) -> bool {
        let mut rows = self.effects(|effect| effect.loads.contains(&space));
        rows.next().is_some()
    }

    /// Whether it can write memory of this kind.
    pub fn stores_to(&self, space: AddressSpace) -> bool {
        let mut rows = self.effects(|effect| effect.stores.contains(&space));
        rows.next().is_some()
    }

    /// The counters that it waits for, each with the count that may remain. A wait that names an
    /// SGPR adds that register's value to the count.
    pub fn waits(&self) -> impl Iterator<Item = (Counter, u32)> + use<> {
        let instruction = *self;
        let row = WAITS.iter().find(|it| it.condition.holds_for_half(self));
        let counts = row.into_iter().flat_map(|wait| wait.counts);
        counts.filter_map(move |(counter, count)| {
            let limit = counter.limit(instruction.isa().target())?;
            Some((*counter, count.of(&instruction)? & limit))
        })
    }

    /// The rows that apply to it, among those that are `wanted`.
    fn effects<F: Fn(&Effect) -> bool>(
        &self,
        wanted: F,
    ) -> impl Iterator<Item = &'static Effect> + use<F> {
        let instruction = *self;
        (EFFECTS.iter()).filter(move |it| wanted(it) && it.condition.holds(&instruction))
    }

    fn with_unnamed(
        &self,
        direct: impl Iterator<Item = Register>,
        unnamed: fn(&Effect) -> &'static [FileRange],
    ) -> Vec<Register> {
        let target = self.isa().target();
        let ranges = self.effects(|it| !unnamed(it).is_empty()).flat_map(unnamed);
        let all = direct.chain(ranges.flat_map(|range| range.registers(target)));
        let mut registers = Vec::new();
        all.filter(|it| it.file != RegisterFile::Null && it.file.count(target) > 0)
            .for_each(|register| add(&mut registers, register));
        registers
    }

    fn hwregs(
        &self,
        uses: fn(&Effect) -> &'static [HwregUse],
    ) -> impl Iterator<Item = HwregBits> + use<> {
        let instruction = *self;
        let uses = self.effects(move |it| !uses(it).is_empty()).flat_map(uses);
        uses.filter_map(move |it| match it {
            HwregUse::Operand => instruction.hwreg_operand(),
            HwregUse::Field(field) => HwregBits::of_field(field, instruction.isa().target()),
        })
    }
}

/// Adds a register to a list in which none lies inside another.
fn add(registers: &mut Vec<Register>, new: Register) {
    let end = |it: Register| u16::from(it.index) + u16::from(it.words);
    let covers = |outer: Register, inner: Register| {
        outer.file == inner.file && outer.index <= inner.index && end(inner) <= end(outer)
    };
    if !registers.iter().any(|&known| covers(known, new)) {
        registers.retain(|&known| !covers(new, known));
        registers.push(new);
    }
}
