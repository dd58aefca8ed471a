//! Reads and writes of hardware registers.

use wavetrap_isa::Role;
use wavetrap_isa::VgprMsb;
use wavetrap_isa::registers::hwreg;

use crate::context::{Context, Step, Stop};
use crate::facts::{HwBits, Mask};
use crate::plumbing::op::Op;

/// The register and the bits that an instruction names.
fn named(context: &Context, op: &Op) -> (u8, Mask) {
    let get = |field: &wavetrap_isa::registers::Field| {
        let value = field.get(context.wave.target(), op.immediate());
        value.expect("every target has the three fields of a hwreg operand")
    };
    let bits = u32::MAX >> (31 - get(&hwreg::SIZE));
    (get(&hwreg::ID) as u8, Mask(bits << get(&hwreg::OFFSET)))
}

pub(super) fn get(context: &mut Context, op: &Op) -> Step {
    let (id, mask) = named(context, op);
    context.write(
        op.storage(Role::Dst),
        mask.get(context.wave.hwreg(id)).into(),
    );
    Ok(())
}

/// Yields, since the wave may now be halted, stepping or due to trap.
pub(super) fn set(context: &mut Context, op: &Op) -> Step {
    let (id, mask) = named(context, op);
    let value = context.scalar(op, Role::Src0) as u32;
    context.wave.write_hwreg(id, mask.place(value), mask.0);
    set_vgpr_msb(context, op)?;
    Err(Stop::Yield)
}

fn set_to_immediate(context: &mut Context, op: &Op, field: HwBits) -> Step {
    context.wave.put(field, op.immediate());
    Ok(())
}

pub(super) fn set_halt(context: &mut Context, op: &Op) -> Step {
    set_to_immediate(context, op, context.wave.facts.halt)?;
    Err(Stop::Yield)
}

pub(super) fn set_priority(context: &mut Context, op: &Op) -> Step {
    set_to_immediate(context, op, context.wave.facts.user_priority)
}

pub(super) fn set_rounding(context: &mut Context, op: &Op) -> Step {
    set_to_immediate(context, op, context.wave.facts.rounding)
}

pub(super) fn set_denormals(context: &mut Context, op: &Op) -> Step {
    set_to_immediate(context, op, context.wave.facts.denormals)
}

pub(super) fn set_vskip(context: &mut Context, op: &Op) -> Step {
    let [word, bit] = [Role::Src0, Role::Src1].map(|role| context.scalar(op, role) as u32);
    context
        .wave
        .put(context.wave.facts.vskip, word.wrapping_shr(bit));
    Ok(())
}

pub(super) fn set_vgpr_msb(context: &mut Context, op: &Op) -> Step {
    if let Some(msb) = VgprMsb::set_by(&op.instruction) {
        (context.wave).put_each(context.wave.facts.vgpr_msb, msb.parts().map(u32::from));
    }
    Ok(())
}
