//! Operands that have lost their types.

use alloc::boxed::Box;

use wavetrap_isa::registers::{Field, Layout, Message, hwreg};
use wavetrap_isa::{Arg, Isa, Register};

use crate::{ErrorKind, Label};

/// Any operand. Each of [`crate::operands`] converts into it.
#[derive(Clone, Debug)]
pub struct Input(pub(crate) Value);

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Arg(Arg),
    /// The registers of an image's address, which need not be adjacent.
    List(Box<[Register]>),
    Label(Label),
    Message(Message),
    Field(&'static Field),
    /// A register, an offset and a size.
    Hwreg(&'static Layout, u32, u32),
}

pub(crate) fn message_operand(isa: Isa, message: Message) -> Result<Arg, ErrorKind> {
    let id = message
        .id(isa.target())
        .ok_or(ErrorKind::NotOnTarget(message.text(), isa.target()))?;
    Ok(u32::from(id).into())
}

pub(crate) fn field_operand(isa: Isa, field: &'static Field) -> Result<Arg, ErrorKind> {
    match field.mask(isa.target()) {
        0 => Err(ErrorKind::NotOnTarget(
            field.name(isa.target()),
            isa.target(),
        )),
        mask => hwreg_operand(
            isa,
            field.layout(),
            mask.trailing_zeros(),
            mask.count_ones(),
        ),
    }
}

pub(crate) fn hwreg_operand(
    isa: Isa,
    layout: &Layout,
    offset: u32,
    size: u32,
) -> Result<Arg, ErrorKind> {
    let target = isa.target();
    let id = layout
        .hwreg(target)
        .ok_or(ErrorKind::NotOnTarget(layout.name(), target))?;
    let operand = hwreg::OFFSET.with(target, id.into(), offset)?;
    Ok(hwreg::SIZE.with_count(isa, operand, size)?.into())
}
