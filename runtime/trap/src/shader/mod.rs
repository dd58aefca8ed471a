//! The code that a wave is interrupted in, on targets whose handlers read it.

pub(crate) mod samples;

use std::ops::Range;

use wavetrap_isa::registers::{Field, vgpr_msb};
use wavetrap_isa::{Flow, Instruction, InstructionClass, Target};
use wavetrap_machine::internal::Mask;
use wavetrap_machine::{MapError, Memory, Wave};

use crate::case::{Case, Condition};
use crate::contract::Contract;
use samples::assemble;

/// Code is mapped in blocks of this many bytes, and at least as far on each side of a PC.
const BLOCK: u64 = 64;

/// The addresses around a PC that hold code.
pub(crate) const fn around(pc: u64) -> Range<u64> {
    pc.saturating_sub(2 * BLOCK)..pc.saturating_add(2 * BLOCK)
}

/// The two addresses at which a handler finds code: with copies of the highest bit, and without, as TTMP1 has it.
fn aliases(contract: &Contract, address: u64) -> [u64; 2] {
    [
        contract.machine.canonical(address),
        address & contract.machine.address_mask(),
    ]
}

/// Maps no-ops around a wave's PC, unless the wave has a memory violation, which may be for that very address.
pub(crate) fn map(contract: &Contract, memory: &mut Memory, wave: &Wave) -> Result<(), MapError> {
    if !contract.reads_shader() || wave.is(contract.machine.memory_violation) {
        return Ok(());
    }
    let nop = assemble(contract.target, "s_nop 0").words()[0].to_le_bytes();
    let code = nop.repeat(3 * BLOCK as usize / nop.len());
    for start in aliases(contract, (wave.pc / BLOCK * BLOCK).wrapping_sub(BLOCK)) {
        // Waves may be at the same place.
        if memory.write(start, &code).is_err() {
            memory.map(start, code.len() as u64)?;
            let _just_mapped = memory.write(start, &code);
        }
    }
    Ok(())
}

/// The instruction that a case puts at the first wave's PC.
pub(crate) fn instruction(target: Target, case: &Case) -> Option<Instruction> {
    samples::decoded(target, &case.instruction)
}

/// The bits that each bank has in MODE, and in the immediate of `s_set_vgpr_msb`.
pub(crate) fn bank_fields(contract: &Contract) -> impl Iterator<Item = (u8, Mask, Mask)> + use<> {
    let in_immediate: [&Field; 4] = [
        &vgpr_msb::DST,
        &vgpr_msb::SRC0,
        &vgpr_msb::SRC1,
        &vgpr_msb::SRC2,
    ];
    let target = contract.target;
    let both = contract.machine.vgpr_msb.0.iter().zip(in_immediate);
    both.map(move |(&(id, in_mode), field)| (id, in_mode, Mask(field.mask(target))))
}

/// A wave's banks, as `s_set_vgpr_msb` has them.
fn banks(contract: &Contract, wave: &Wave) -> u8 {
    let each = bank_fields(contract).map(|(id, from, to)| to.place(from.get(wave.hwreg(id))));
    each.sum::<u32>() as u8
}

pub(crate) fn set_banks(contract: &Contract, wave: &mut Wave, banks: u8) {
    for (id, to, from) in bank_fields(contract) {
        wave.overwrite(id, to.place(from.get(banks.into())), to.0);
    }
}

/// Writes a case's instruction and its successors `ahead` bytes after the PC. If that is at the PC, the
/// wave then gets the wrong banks or the wrong PC that the case asks for.
pub(crate) fn interrupt(
    contract: &Contract,
    case: &Case,
    memory: &Memory,
    wave: &mut Wave,
    ahead: u32,
) {
    let target = contract.target;
    let Some(first) = instruction(target, case).filter(|_| contract.reads_shader()) else {
        return;
    };
    let change = |from: u8, to: u8| {
        let immediate = contract.trap.previous_banks.place(from.into()) | u32::from(to);
        assemble(target, &format!("s_set_vgpr_msb {immediate}"))
    };
    let own = banks(contract, wave);
    let next = !own;
    // What follows a branch is reached from elsewhere, with other banks.
    let unrelated = change(next, own);
    let is_early = case.has(Condition::EarlyBanks) && first.flow() == Flow::Next;
    let second = match (is_early, first.flow()) {
        (true, _) => change(own, next),
        (false, Flow::Next | Flow::Conditional) => assemble(
            target,
            &format!("s_branch {}", i16::from_le_bytes([0, next])),
        ),
        (false, _) => unrelated,
    };
    let code: Vec<_> = [first, second, unrelated, change(own ^ 1, own)]
        .iter()
        .flat_map(Instruction::bytes)
        .collect();
    let write = |start: u64| memory.write(start, &code).is_ok();
    let starts = aliases(contract, wave.pc.wrapping_add(ahead.into()));
    if !starts.into_iter().all(write) || ahead > 0 {
        return;
    }
    let half = contract
        .trap
        .interrupted_half
        .filter(|&it| first.size() == 2 * it as usize);
    let is_within = case.has(Condition::MidInstruction);
    if is_early && first.is(InstructionClass::Valu) && (half.is_none() || is_within) {
        set_banks(contract, wave, next);
    }
    if let (true, Some(half)) = (is_within, half) {
        wave.pc = wave.pc.wrapping_add(half.into());
    }
}
