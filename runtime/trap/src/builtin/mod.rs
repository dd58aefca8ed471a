//! The project's own handlers: one program for every target, steered by the spec.
//!
//! They move one register at a time, and are written to be read, not to be fast.

/// Writes the same typed code for each of several families of targets.
macro_rules! on {
    ($writer:expr, $($family:ident)|+, |$asm:ident| $code:expr) => {{
        $($writer.asm.on::<wavetrap_typed::targets::$family>(|$asm| { $code; });)+
    }};
}

mod entry;
mod restore;
mod rows;
mod save;
mod second_level;
mod writer;

use wavetrap_isa::Target;

use writer::Writer;

pub(crate) fn first_level(target: Target) -> Vec<u8> {
    let mut writer = Writer::new(target);
    let [entry, save, restore] = [(); 3].map(|()| writer.asm.label());
    writer.asm.s_branch(entry);
    writer.asm.s_branch(restore);
    writer.asm.bind(entry);
    writer.route(save);
    writer.asm.bind(save);
    writer.save();
    writer.asm.bind(restore);
    writer.restore();
    writer.finish()
}

pub(crate) fn second_level(target: Target) -> Vec<u8> {
    let mut writer = Writer::new(target);
    writer.second_level();
    writer.finish()
}
