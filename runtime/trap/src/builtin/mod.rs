//! The project's own handlers: one program for every target, steered by the spec.
//!
//! They move one register at a time, and are written to be read, not to be fast.

mod entry;
mod families;
mod restore;
mod rows;
mod save;
mod second_level;
mod writer;

use wavetrap_isa::Target;

use writer::Writer;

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
    out.finish()
}

pub(crate) fn second_level(target: Target) -> Vec<u8> {
    let mut out = Writer::new(target);
    second_level::handle(&mut out);
    out.finish()
}
