//! The project's own handlers: one program for every target, steered by the spec.
//!
//! They move one register at a time, and are written to be read, not to be fast. Their waits and
//! wait states come from the spec's rules.

mod barriers;
mod entry;
mod families;
mod fixup;
mod restore;
mod rows;
mod save;
mod second_level;
mod writer;

use wavetrap_analysis::Entry;
use wavetrap_hazards::Given;
use wavetrap_isa::Target;

use writer::Writer;

/// A trap interrupts any code, in any scheduling mode.
const TRAP_ENTRY: Entry = Entry {
    address: 0,
    given: &[Given::UnknownCode, Given::ExpertScheduling],
};

pub(crate) fn first_level(target: Target) -> Vec<u8> {
    let mut out = Writer::new(target);
    let [entry, save, restore] = [(); 3].map(|()| out.asm.label());
    out.asm.s_branch(entry);
    out.asm.s_branch(restore);
    out.asm.bind(entry);
    entry::route(&mut out, save);
    out.asm.bind(save);
    save::save(&mut out);
    out.asm.bind(restore);
    restore::restore(&mut out);
    let restore_entry = Entry {
        address: out.contract.trap.restore_entry.into(),
        given: &[],
    };
    out.finish(&[TRAP_ENTRY, restore_entry])
}

pub(crate) fn second_level(target: Target) -> Vec<u8> {
    // The rules must see how the first level ends, so its last steps are written too and then cut off.
    let [handover, mut out] = [(); 2].map(|()| {
        let mut out = Writer::new(target);
        entry::hand_over(&mut out);
        out
    });
    second_level::handle(&mut out);
    let start = handover.finish(&[TRAP_ENTRY]).len();
    out.finish(&[TRAP_ENTRY]).split_off(start)
}
