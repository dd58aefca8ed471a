//! What hardware requires of an instruction's operands taken together.

use super::error::{Culprit, Problem};
use super::failure::Failure;
use crate::decode::decode_again;
use crate::fields::OperandField;
use crate::instruction::Instruction;
use crate::operand::{Access, Operand, Value};
use crate::register::{Register, RegisterFile, Shape};
use crate::selector::{CONSTANT_BUS, CONSTANT_BUS_UNNAMED, SelectorKind};
use crate::target::{Feature, WaveSize};
use crate::vocabulary::{Encoding, Modifier, Role, Trait, VOPD_BANKS, VOPD3_BANKS};

/// What the encoder has seen of operands that are neither VGPRs nor inline constants.
#[derive(Clone, Copy, Default)]
pub(super) struct Scalars {
    any: bool,
    /// No more operands than this take the constant bus.
    most_on_bus: u8,
    has_lds_direct: bool,
}

impl Scalars {
    #[inline]
    pub(super) fn note_register(
        &mut self,
        field: &OperandField,
        file: RegisterFile,
        is_scalar: bool,
    ) {
        self.any |= is_scalar;
        self.most_on_bus += u8::from(is_scalar & (field.access == Access::Read));
        self.has_lds_direct |= file == RegisterFile::LdsDirect;
    }

    pub(super) fn note_literal(&mut self) {
        self.any = true;
        self.most_on_bus += 1;
    }

    /// An operand that text leaves out may be VCC.
    pub(super) fn note_omitted(&mut self) {
        self.most_on_bus += 1;
    }

    /// Whether they are too few to break a rule of the constant bus.
    #[inline]
    fn surely_fit(self, instruction: &Instruction) -> bool {
        let unnamed = instruction.format().reads.0 | instruction.partner.format().reads.0;
        unnamed & CONSTANT_BUS_UNNAMED.0 == 0
            && self.most_on_bus <= bus_limit(instruction)
            && !self.has_lds_direct
    }
}

#[inline]
pub(super) fn check(instruction: &Instruction, scalars: Scalars) -> Result<(), Failure> {
    let (format, reads_scalars) = (instruction.format(), scalars.any);
    if reads_scalars && format.has(Trait::ConstantBus) && !scalars.surely_fit(instruction) {
        constant_bus(instruction)?;
    }
    if format.has(Trait::WholeAccumulator) {
        overlaps(instruction)?;
    }
    if format.has(Trait::Wave64IndexKey) {
        index_key(instruction)?;
    }
    if reads_scalars && format.has(Trait::OneScalarWord) {
        scalar_words(instruction)?;
    }
    match format.encoding {
        Encoding::Vopd => banks(instruction),
        Encoding::Mimg => image(instruction),
        Encoding::Scratch => scaled_offset(instruction).and_then(|()| base_address(instruction)),
        Encoding::Flat | Encoding::Global if reads_scalars => base_address(instruction),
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

#[inline]
fn bus_limit(instruction: &Instruction) -> u8 {
    let has_two = instruction.isa().target().has(Feature::TwoScalarSources);
    1 + u8::from(has_two && !instruction.format().has(Trait::OneScalar))
}

fn constant_bus(instruction: &Instruction) -> Result<(), Failure> {
    let (isa, format) = (instruction.isa(), instruction.format());
    let mut bus = Bus {
        values: [None; 2],
        count: 0,
        limit: bus_limit(instruction).into(),
    };
    for file in CONSTANT_BUS_UNNAMED.files() {
        if format.reads(file) || instruction.partner.format().reads(file) {
            // The whole file is read, at either wave size.
            let words = file.count(isa.target()) as u8;
            bus.carry(Scalar::Register(Register::new(file, 0, words)));
        }
    }
    let second = instruction.second();
    let later = second.iter().flat_map(Instruction::operands);
    for (index, operand) in instruction.operands().chain(later).enumerate() {
        let is_lane_select = operand.role == Role::Src1 && format.has(Trait::FreeLaneSelect);
        let scalar = match operand.value {
            _ if operand.access != Access::Read => continue,
            Value::Register(register) => match register.file {
                RegisterFile::LdsDirect if format.has(Trait::Reversed) => {
                    return at_operand(index, Problem::WrongKind("anything but `lds_direct`"));
                }
                file if !CONSTANT_BUS.contains(SelectorKind::of(file)) => continue,
                RegisterFile::M0 if is_lane_select => continue,
                // Such a source is one value, however wide its operand is.
                file if file.shape() == Shape::Source => {
                    Scalar::Register(Register::new(file, 0, 1))
                }
                _ => Scalar::Register(register),
            },
            Value::Literal(_) | Value::Literal64(_) => Scalar::Literal {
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
    let Some(field) = instruction.format().modifier(Modifier::IndexKey) else {
        return Ok(());
    };
    let most = (field.present >> 1) as i32;
    if instruction.isa().wave_size() == WaveSize::Wave32 && instruction.value_of(field) > most {
        let problem = Problem::OutOfRange { least: 0, most };
        return Err(Failure::late(
            Culprit::Modifier(Modifier::IndexKey),
            problem,
        ));
    }
    Ok(())
}

fn scalar_words(instruction: &Instruction) -> Result<(), Failure> {
    let sources = instruction
        .operands()
        .filter(|it| it.access == Access::Read);
    let is_scalar = |operand: &Operand| {
        let file = operand.register().map(|it| SelectorKind::of(it.file));
        file.is_some_and(|it| CONSTANT_BUS.contains(it))
    };
    for (index, _) in sources.enumerate().filter(|(_, it)| is_scalar(it)) {
        for modifier in [Modifier::OpSel, Modifier::OpSelHi] {
            if instruction.modifier(modifier).unwrap_or(0) >> index & 1 == 1 {
                let wanted = "a VGPR, unless its `op_sel` and `op_sel_hi` are 0";
                return at_operand(index + 1, Problem::WrongKind(wanted));
            }
        }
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
    let Some(second) = first.second() else {
        return Ok(());
    };
    let vgpr = |operand: Operand| {
        operand
            .register()
            .filter(|it| it.file == RegisterFile::Vgpr)
    };
    let [dst, other_dst] = [first, &second].map(|half| half.operand(Role::Dst).and_then(vgpr));
    if dst.zip(other_dst).is_some_and(|(a, b)| a.overlaps(b)) {
        return at_operand(first.operands().count(), Problem::Overlap);
    }
    let is_vopd3 = first.format().has(Trait::Vopd3);
    let moves = [first, &second].map(|half| half.operand(Role::Src1).is_none());
    if moves == [true; 2] && first.isa().target().has(Feature::SharedDualMove) {
        return Ok(());
    }
    let source = |half: &Instruction, role| {
        // A destination that is also read takes the place of the third source.
        let dst = half.operand(Role::Dst);
        let accumulator = dst.filter(|it| role == Role::Src2 && it.access != Access::Write);
        half.operand(role).or(accumulator).and_then(vgpr)
    };
    for &(role, banks) in if is_vopd3 { VOPD3_BANKS } else { VOPD_BANKS } {
        let (one, other) = (source(first, role), source(&second, role));
        let may_share = match role {
            Role::Src2 => Trait::SharedAddend,
            _ => Trait::SharedReads,
        };
        let is_shared = one == other && first.format().has(may_share);
        let bank_set = |it: Register| {
            let numbers = (0..it.words).map(|word| it.index.wrapping_add(word));
            numbers.fold(0u8, |set, number| set | 1 << (number % banks))
        };
        if !is_shared
            && one
                .zip(other)
                .is_some_and(|(a, b)| bank_set(a) & bank_set(b) != 0)
        {
            let index = second.operands().position(|it| it.role == role);
            // The accumulator has no operand of that role. It is the destination, which comes first.
            let index = first.operands().count() + index.unwrap_or(0);
            return at_operand(index, Problem::SameBank(banks));
        }
    }
    Ok(())
}

fn image(instruction: &Instruction) -> Result<(), Failure> {
    let format = instruction.format();
    let refuse = |modifier| {
        Err(Failure::late(
            Culprit::Modifier(modifier),
            Problem::Reserved,
        ))
    };
    // Only the intersection of a ray has no `dmask`, and none of these rules.
    let Some(dmask) = instruction.modifier(Modifier::Dmask) else {
        return Ok(());
    };
    let data = instruction
        .operand(Role::Data0)
        .and_then(|it| it.register());
    let sizes = if format.has(Trait::Compares) {
        2..=5
    } else {
        1..=3
    };
    let has_whole_values =
        matches!(dmask, 0b1 | 0b11 | 0b1111) && data.is_some_and(|it| sizes.contains(&it.words));
    if (format.has(Trait::Atomic) && !has_whole_values)
        || (format.has(Trait::Gather) && dmask.count_ones() != 1)
    {
        return refuse(Modifier::Dmask);
    }
    let dimension = instruction.sizer().dimension();
    if format.has(Trait::Multisampled) && !dimension.is_some_and(|it| it.multisampled) {
        return refuse(Modifier::Dim);
    }
    Ok(())
}

/// Only an offset in a VGPR can be scaled.
fn scaled_offset(instruction: &Instruction) -> Result<(), Failure> {
    let has_none = || {
        instruction
            .operand(Role::Addr)
            .is_some_and(|it| it.value == Value::Off)
    };
    match instruction.modifier(Modifier::ScaleOffset) {
        Some(1) if has_none() => Err(Failure::late(
            Culprit::Modifier(Modifier::ScaleOffset),
            Problem::NotInThisForm,
        )),
        _ => Ok(()),
    }
}

/// Some selectors of a base address mean `off`, and so cannot name their registers.
fn base_address(instruction: &Instruction) -> Result<(), Failure> {
    let mut operands = instruction.operands().enumerate();
    let found = operands.find(|(_, it)| it.role == Role::Saddr);
    let Some((index, Some(saddr))) = found.map(|(index, it)| (index, it.register())) else {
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
    at_operand(
        index,
        Problem::WrongKind("another scalar register, or `off`"),
    )
}
