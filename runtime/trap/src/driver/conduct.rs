//! Rules about what a handler does that no value of the model shows: stale flags, caches, barriers, and how a wave ends.

use crate::facts::basis;
use std::collections::BTreeSet;
use wavetrap_machine::Basis;
use wavetrap_machine::internal::HwBits;

use wavetrap_isa::{Instruction, InstructionClass, Opcode, RegisterFile, Role};
use wavetrap_machine::Wave;

use crate::contract::Contract;
use crate::location::used_sgprs;

/// How much of VCC or of EXEC an instruction writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Write {
    Nothing,
    /// Some of it, in a way that leaves its zero flag stale.
    Part,
    Whole,
}

/// What the rules need of one instruction.
#[derive(Clone, Debug)]
pub(super) struct Traits {
    /// What it does to each of [`MASKS`].
    writes: [Write; 2],
    /// The end of the SGPRs that it writes by number in a way that would leave VCCZ stale, and whether M0 is added.
    sgprs_end: Option<(u32, bool)>,
    pub(super) is_coherent: bool,
    is_write_back: bool,
    is_barrier: bool,
    pub(super) ends_saved: bool,
    /// The fields that must be clear when it runs, each with the rule that says so.
    pub(super) needs_clear: Vec<(HwBits, Basis)>,
}

/// The lane masks that have a zero flag, with the flags' names.
pub(super) const MASKS: [(RegisterFile, &str); 2] =
    [(RegisterFile::Vcc, "vccz"), (RegisterFile::Exec, "execz")];

impl Traits {
    pub(super) fn new(contract: &Contract, instruction: &Instruction) -> Self {
        let mask_words = instruction.isa().wave_size().lanes() as u8 / 32;
        let is_strict = !contract.trap.partial_vcc_writes_update_vccz;
        let is_load = instruction.is(InstructionClass::Smem);
        let write = |file| match instruction.direct_writes().find(|it| it.file == file) {
            None => Write::Nothing,
            Some(it) if it.index >= mask_words => Write::Nothing,
            Some(_) if file == RegisterFile::Vcc && !is_strict => Write::Whole,
            Some(it) if it.words < mask_words || is_load => Write::Part,
            Some(_) => Write::Whole,
        };
        let is_indexed = matches!(
            instruction.opcode(),
            Opcode::SMovreldB32 | Opcode::SMovreldB64 | Opcode::SMovrelsd2B32
        );
        let dst = instruction.operand(Role::Dst).and_then(|it| it.register());
        let numbered = dst.filter(|it| it.file == RegisterFile::Sgpr && (is_strict || is_indexed));
        let (modifier, value) = contract.coherence();
        let is_vector_access = instruction.is(InstructionClass::Vmem);
        let needs_clear = [
            (
                is_load || is_vector_access,
                contract.trap.clear_for_accesses,
                basis::CLEAR_FOR_ACCESSES,
            ),
            (
                is_vector_access,
                contract.trap.clear_for_vector_accesses,
                basis::CLEAR_FOR_VECTOR_ACCESSES,
            ),
        ];
        let needs_clear = needs_clear
            .into_iter()
            .filter(|(applies, fields, _)| *applies && fields.exists());
        Self {
            needs_clear: needs_clear
                .map(|(_, fields, rule)| (fields, rule))
                .collect(),
            writes: MASKS.map(|(file, _)| write(file)),
            sgprs_end: numbered.map(|it| (u32::from(it.index) + u32::from(it.words), is_indexed)),
            is_coherent: instruction.modifier(modifier) == Some(value),
            is_write_back: instruction.is(InstructionClass::WriteBack),
            is_barrier: instruction.is(InstructionClass::Barrier),
            ends_saved: instruction.opcode() == Opcode::SEndpgmSaved,
        }
    }
}

/// The instructions of one wave that have left something undone.
#[derive(Clone, Debug, Default)]
pub(super) struct Conduct {
    /// For each of [`MASKS`], the write that has left its zero flag stale.
    pub(super) stale: [Option<usize>; 2],
    /// The stores to the record that may still be in a cache.
    pub(super) cached_stores: BTreeSet<usize>,
    /// The stores that have gone outside the record.
    pub(super) stray_stores: BTreeSet<usize>,
    /// The first instruction that has used a barrier.
    pub(super) barrier: Option<usize>,
    /// Whether it has reached memory while the replay state of its own code was in force.
    pub(super) has_accessed_in_replay: bool,
}

impl Conduct {
    /// Notes the instruction at the word `index`, which `wave` is about to run.
    #[inline]
    pub(super) fn execute(&mut self, wave: &Wave, traits: &Traits, index: usize) {
        for (stale, write) in self.stale.iter_mut().zip(traits.writes) {
            match write {
                Write::Nothing => {}
                Write::Part => *stale = Some(index),
                Write::Whole => *stale = None,
            }
        }
        if let Some((end, is_indexed)) = traits.sgprs_end {
            let end = end.wrapping_add(if is_indexed { wave.m0() } else { 0 });
            let top = used_sgprs(wave).len() as u32;
            if (top - 1..=top).contains(&end) {
                self.stale[0] = Some(index);
            }
        }
        if traits.is_barrier {
            self.barrier.get_or_insert(index);
        }
        if traits.is_write_back {
            self.cached_stores.clear();
        }
    }
}
