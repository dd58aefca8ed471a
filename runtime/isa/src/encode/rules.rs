//! What hardware requires of an instruction's operands taken together.

use super::draft::Failure;
use super::{Culprit, Problem};
use crate::decode::decode_again;
use crate::register::Shape;
use crate::tables::Trait;
use crate::{
    Access, Encoding, Feature, Instruction, Modifier, Operand, Register, RegisterFile, Role, Value,
    WaveSize,
};

/// The registers whose unnamed reads take the constant bus. VCC is read whole at either wave size.
const ON_THE_BUS: [Register; 2] = [
    Register::new(RegisterFile::Vcc, 0, 2),
    Register::new(RegisterFile::M0, 0, 1),
];

#[inline]
pub(super) fn check(instruction: &Instruction, reads_scalars: bool) -> Result<(), Failure> {
    let layout = instruction.layout();
    if reads_scalars && layout.has(Trait::ConstantBus) {
        constant_bus(instruction)?;
    }
    if layout.has(Trait::WholeAccumulator) {
        overlaps(instruction)?;
    }
    if layout.has(Trait::Wave64IndexKey) {
        index_key(instruction)?;
    }
    match layout.encoding {
        Encoding::Vopd => banks(instruction),
        Encoding::Mimg => image(instruction),
        Encoding::Global | Encoding::Scratch if reads_scalars => base_address(instruction),
        _ => Ok(()),
    }
}

fn at_operand<T>(index: usize, problem: Problem) -> Result<T, Failure> {
    Err(Failure::late(Culprit::Operand(index), problem))
}

/// One thing that the constant bus carries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scalar {
    Register(Register),
    /// Operands of 32 and of 64 bits read the literal separately.
    Literal {
        is_wide: bool,
    },
}

/// The distinct scalar values that an instruction reads.
struct Bus {
    values: [Option<Scalar>; 2],
    count: usize,
    limit: usize,
}

impl Bus {
    /// Whether there is room for `value`.
    fn carry(&mut self, value: Scalar) -> bool {
        if self.values.contains(&Some(value)) {
            return true;
        }
        let has_room = self.count < self.limit;
        if has_room {
            self.values[self.count] = Some(value);
            self.count += 1;
        }
        has_room
    }
}

fn constant_bus(instruction: &Instruction) -> Result<(), Failure> {
    let (isa, layout) = (instruction.isa(), instruction.layout());
    let two = isa.target().has(Feature::TwoScalarSources) && !layout.has(Trait::OneScalar);
    let mut bus = Bus {
        values: [None; 2],
        count: 0,
        limit: 1 + usize::from(two),
    };
    for register in ON_THE_BUS {
        if layout.reads(register.file) || instruction.partner.layout().reads(register.file) {
            bus.carry(Scalar::Register(register));
        }
    }
    let second = instruction.second();
    let later = second.iter().flat_map(Instruction::operands);
    for (index, operand) in instruction.operands().chain(later).enumerate() {
        let is_lane_select = operand.role == Role::Src1 && layout.has(Trait::FreeLaneSelect);
        let scalar = match operand.value {
            _ if operand.access != Access::Read => continue,
            Value::Register(register) => match register.file {
                RegisterFile::LdsDirect if layout.has(Trait::Reversed) => {
                    return at_operand(index, Problem::WrongKind("anything but `lds_direct`"));
                }
                RegisterFile::Vgpr
                | RegisterFile::Agpr
                | RegisterFile::Null
                | RegisterFile::LdsDirect => continue,
                RegisterFile::M0 if is_lane_select => continue,
                // Such a source is one value, however wide its operand is.
                file if file.shape() == Shape::Source => {
                    Scalar::Register(Register::new(file, 0, 1))
                }
                _ => Scalar::Register(register),
            },
            Value::Literal(_) => Scalar::Literal {
                is_wide: operand.ty.element().bits() == 64,
            },
            _ => continue,
        };
        if !bus.carry(scalar) {
            return at_operand(index, Problem::ConstantBus(bus.limit as u8));
        }
    }
    Ok(())
}

fn index_key(instruction: &Instruction) -> Result<(), Failure> {
    let Some(setting) = instruction.layout().setting(Modifier::IndexKey) else {
        return Ok(());
    };
    let most = (setting.present >> 1) as i32;
    if instruction.isa().wave_size() == WaveSize::Wave32 && instruction.value_of(setting) > most {
        let problem = Problem::OutOfRange { least: 0, most };
        return Err(Failure::late(
            Culprit::Modifier(Modifier::IndexKey),
            problem,
        ));
    }
    Ok(())
}

fn overlaps(instruction: &Instruction) -> Result<(), Failure> {
    let Some(dst) = instruction.operand(Role::Dst).and_then(|it| it.register()) else {
        return Ok(());
    };
    let clashes = |operand: Operand| {
        let source = operand.register().filter(|_| operand.role == Role::Src2);
        source.is_some_and(|source| source.overlaps(dst) && source != dst)
    };
    match instruction.operands().position(clashes) {
        Some(index) => at_operand(index, Problem::Overlap),
        None => Ok(()),
    }
}

/// The halves of a pair read their VGPRs at once, so those in one field must be in different banks.
fn banks(first: &Instruction) -> Result<(), Failure> {
    const BANKS: u8 = 4;
    let Some(second) = first.second() else {
        return Ok(());
    };
    let vgpr = |operand: Operand| {
        let register = operand
            .register()
            .filter(|it| it.file == RegisterFile::Vgpr);
        register.map(|register| register.index)
    };
    let moves = [first, &second].map(|half| half.operand(Role::Src1).is_none());
    if moves == [true; 2] && first.isa().target().has(Feature::SharedDualMove) {
        return Ok(());
    }
    let addend = |half: &Instruction| {
        let accumulator = half
            .operand(Role::Dst)
            .filter(|it| it.access != Access::Write);
        half.operand(Role::Src2).or(accumulator).and_then(vgpr)
    };
    let source = |role| move |half: &Instruction| half.operand(role).and_then(vgpr);
    let reads = [
        (
            source(Role::Src0)(first),
            source(Role::Src0)(&second),
            BANKS,
            Role::Src0,
        ),
        (
            source(Role::Src1)(first),
            source(Role::Src1)(&second),
            BANKS,
            Role::Src1,
        ),
        (addend(first), addend(&second), 2, Role::Src2),
    ];
    for (one, other, banks, role) in reads {
        let is_shared =
            one == other && role != Role::Src2 && first.layout().has(Trait::SharedReads);
        if !is_shared && one.zip(other).is_some_and(|(a, b)| a % banks == b % banks) {
            let index = second.operands().position(|it| it.role == role);
            let index = first.operands().count() + index.unwrap_or(0);
            return at_operand(index, Problem::SameBank(banks));
        }
    }
    Ok(())
}

fn image(instruction: &Instruction) -> Result<(), Failure> {
    let layout = instruction.layout();
    let refuse = |modifier| {
        Err(Failure::late(
            Culprit::Modifier(modifier),
            Problem::Reserved,
        ))
    };
    let dmask = instruction.modifier(Modifier::Dmask).unwrap_or_default();
    let data = instruction
        .operand(Role::Data0)
        .and_then(|it| it.register());
    let sizes = if layout.has(Trait::Compares) {
        2..=5
    } else {
        1..=3
    };
    let has_whole_values =
        matches!(dmask, 0b1 | 0b11 | 0b1111) && data.is_some_and(|it| sizes.contains(&it.words));
    if (layout.has(Trait::Atomic) && !has_whole_values)
        || (layout.has(Trait::Gather) && dmask.count_ones() != 1)
    {
        return refuse(Modifier::Dmask);
    }
    let dimension = instruction.sizer().dimension();
    if layout.has(Trait::Multisampled) && !dimension.is_some_and(|it| it.multisampled) {
        return refuse(Modifier::Dim);
    }
    Ok(())
}

/// Some selectors of a base address mean `off`, and so cannot name their registers.
fn base_address(instruction: &Instruction) -> Result<(), Failure> {
    let saddr = instruction.operand(Role::Saddr);
    let Some(saddr) = saddr.and_then(|it| it.register()) else {
        return Ok(());
    };
    let is_valid = match saddr.file {
        RegisterFile::Sgpr => true,
        RegisterFile::Exec if saddr.index == 1 => false,
        // It adds nothing, and so may stand for `off` unless that changes the other address.
        RegisterFile::Null => decode_again(instruction)
            .is_some_and(|it| it.operand(Role::Addr) == instruction.operand(Role::Addr)),
        _ => decode_again(instruction) == Some(*instruction),
    };
    if is_valid {
        return Ok(());
    }
    let mut slots = instruction.layout().slots.iter();
    let position = slots.position(|it| it.role == Role::Saddr);
    let problem = Problem::WrongKind("another scalar register, or `off`");
    at_operand(position.unwrap_or_default(), problem)
}
