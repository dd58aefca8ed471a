//! Operands that have lost their types.

use alloc::boxed::Box;
use alloc::vec::Vec;

use wavetrap_isa::registers::{Field, Layout, Message, hwreg};
use wavetrap_isa::{Arg, Isa, Register};

use crate::ErrorKind;
use crate::source::Pending;

/// Any operand. Each of [`crate::operands`] converts into it.
#[derive(Clone, Debug)]
pub struct Input(pub(crate) Value);

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// One that is the same on all targets.
    Pending(Pending),
    /// The registers of an image's address, which need not be adjacent.
    List(Box<[Register]>),
    /// A pair, or in wave32 its low word.
    LaneMask(Register),
    Message(Message),
    Field(&'static Field),
    /// A register, an offset and a size.
    Hwreg(&'static Layout, u32, u32),
    /// Some counts of a wait. It waits for none of the others.
    Wait(&'static Layout, Box<[(&'static Field, u32)]>),
}

impl Value {
    pub(crate) fn arg(arg: impl Into<Arg>) -> Self {
        Self::Pending(Pending::Arg(arg.into()))
    }
}

impl Input {
    /// Adds what it is on `isa` to `operands`.
    pub(crate) fn resolve(&self, isa: Isa, operands: &mut Vec<Pending>) -> Result<(), ErrorKind> {
        let arg = match self.0 {
            Value::Pending(pending) => {
                operands.push(pending);
                return Ok(());
            }
            Value::List(ref registers) => {
                operands.extend(registers.iter().map(|&it| Pending::Arg(it.into())));
                return Ok(());
            }
            Value::LaneMask(pair) => {
                Register::new(pair.file, pair.index, isa.wave_size().mask_words()).into()
            }
            Value::Message(message) => message_operand(isa, message)?,
            Value::Field(field) => field_operand(isa, field)?,
            Value::Hwreg(layout, offset, size) => hwreg_operand(isa, layout, offset, size)?,
            Value::Wait(layout, ref counts) => wait_operand(isa, layout, counts)?,
        };
        operands.push(Pending::Arg(arg));
        Ok(())
    }
}

fn message_operand(isa: Isa, message: Message) -> Result<Arg, ErrorKind> {
    let (target, name) = (isa.target(), message.text());
    let id = message
        .id(target)
        .ok_or(ErrorKind::NotOnTarget(name, target))?;
    match message.operations(target).next() {
        Some(_) => Err(ErrorKind::NeedsOperation(name)),
        None => Ok(id.into()),
    }
}

fn field_operand(isa: Isa, field: &'static Field) -> Result<Arg, ErrorKind> {
    let (target, name) = (isa.target(), field.name(isa.target()));
    let mask = field.mask(target);
    if mask == 0 {
        return Err(ErrorKind::NotOnTarget(name, target));
    }
    let (offset, size) = (mask.trailing_zeros(), mask.count_ones());
    hwreg_operand(isa, field.layout(), offset, size)
}

fn hwreg_operand(isa: Isa, layout: &Layout, offset: u32, size: u32) -> Result<Arg, ErrorKind> {
    let target = isa.target();
    let id = layout
        .hwreg(target)
        .ok_or(ErrorKind::NotOnTarget(layout.name(), target))?;
    if size == 0 || offset.saturating_add(size) > u32::BITS {
        return Err(ErrorKind::BitsOutOfRange { offset, size });
    }
    let operand = hwreg::OFFSET.with(target, id.into(), offset)?;
    Ok(hwreg::SIZE.with_count(isa, operand, size)?.into())
}

fn wait_operand(
    isa: Isa,
    layout: &Layout,
    counts: &[(&'static Field, u32)],
) -> Result<Arg, ErrorKind> {
    let target = isa.target();
    let mut packed = layout.defined_bits(target);
    for &(field, count) in counts {
        let with_count = field.with(target, packed, count)?;
        // Of two counts for one field, the smaller meets both.
        if field.get(target, with_count) < field.get(target, packed) {
            packed = with_count;
        }
    }
    Ok(packed.into())
}
