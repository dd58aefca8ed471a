//! The conditions with which the spec picks instructions. effects.yaml explains them.

use crate::VgprMsb;
use crate::form::Form;
use crate::internal::Trait;
use crate::registers::{self, Field, Message, hwreg, sendmsg};
use crate::{
    Access, Encoding, Flow, Instruction, Modifier, Register, RegisterFile, Role, Target, TargetSet,
    Type, WaveSize,
};

/// Some bits of a hardware register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct HwregBits {
    /// The register's number, as [`registers::Layout::from_hwreg`] takes it.
    pub id: u8,
    /// The bits.
    pub mask: u32,
}

impl HwregBits {
    /// Where a field is, if `target` has it in a hwreg.
    pub(super) fn of_field(field: &Field, target: Target) -> Option<Self> {
        let (id, mask) = (field.layout().hwreg(target)?, field.mask(target));
        (mask != 0).then_some(Self { id, mask })
    }

    /// Whether the two have a bit in common.
    pub const fn overlaps(self, other: Self) -> bool {
        self.id == other.id && self.mask & other.mask != 0
    }
}

impl Instruction {
    fn immediate_of(&self, ty: Type) -> Option<u32> {
        let immediate = self.operand(Role::Imm).filter(|it| it.ty == ty)?;
        Some(immediate.constant()? as u32)
    }

    /// The bits that the operand of `s_getreg_b32` or `s_setreg_b32` names.
    pub fn hwreg_operand(&self) -> Option<HwregBits> {
        let (operand, target) = (self.immediate_of(Type::Hwreg)?, self.isa().target());
        let bits = u32::MAX >> (31 - hwreg::SIZE.get(target, operand)?);
        Some(HwregBits {
            id: hwreg::ID.get(target, operand)? as u8,
            mask: bits << hwreg::OFFSET.get(target, operand)?,
        })
    }

    /// The message that it sends, if it sends one that has a name.
    pub fn message(&self) -> Option<Message> {
        let target = self.isa().target();
        let id = sendmsg::ID.get(target, self.immediate_of(Type::Sendmsg)?)?;
        Message::from_id(target, id as u8)
    }

    /// The instruction, or the two halves of a pair.
    #[doc(hidden)]
    pub fn halves(&self) -> impl Iterator<Item = Self> + use<> {
        [Some(*self), self.second()].into_iter().flatten()
    }
}

#[derive(Debug)]
pub enum Condition {
    All(&'static [Condition]),
    Any(&'static [Condition]),
    Not(&'static Condition),
    /// Runs of opcodes, each by the numbers of its first and its last.
    Opcodes(&'static [[u16; 2]]),
    Encoding(Encoding),
    Trait(Trait),
    Flow(Flow),
    Message(Message),
    On(TargetSet),
    Wave64,
    Hwreg(&'static registers::Layout),
    HwregField(&'static Field),
    Uses(Selection),
    Half(Role),
    OverwritesSource,
    OverwritesFirstWord,
    Within(Quantity, [u32; 2]),
}

impl Condition {
    /// Whether it picks the instruction, or either half of a pair.
    pub fn holds(&self, instruction: &Instruction) -> bool {
        instruction.halves().any(|half| self.holds_for_half(&half))
    }

    /// Whether it holds for every instruction of a form or for none, unless that depends on their bits.
    pub fn holds_for_form(&self, form: Form, target: Target) -> Option<bool> {
        let fold = |parts: &[Self], deciding: bool| {
            let mut all = Some(!deciding);
            for answer in parts.iter().map(|it| it.holds_for_form(form, target)) {
                if answer == Some(deciding) {
                    return answer;
                }
                all = all.and(answer);
            }
            all
        };
        match self {
            Self::All(parts) => fold(parts, false),
            Self::Any(parts) => fold(parts, true),
            Self::Not(inner) => inner.holds_for_form(form, target).map(|it| !it),
            Self::Opcodes(runs) => Some(has_opcode(runs, form)),
            Self::Encoding(encoding) => Some(form.format().encoding == *encoding),
            Self::Trait(wanted) => Some(form.format().has(*wanted)),
            Self::Flow(flow) => Some(form.format().flow == *flow),
            Self::On(targets) => Some(targets.contains(target)),
            _ => None,
        }
    }

    pub fn holds_for_half(&self, it: &Instruction) -> bool {
        let target = it.isa().target();
        match self {
            Self::All(parts) => parts.iter().all(|part| part.holds_for_half(it)),
            Self::Any(parts) => parts.iter().any(|part| part.holds_for_half(it)),
            Self::Not(inner) => !inner.holds_for_half(it),
            Self::Opcodes(runs) => has_opcode(runs, it.form),
            Self::Encoding(encoding) => it.encoding() == *encoding,
            Self::Trait(wanted) => it.format().has(*wanted),
            Self::Flow(flow) => it.flow() == *flow,
            Self::Message(message) => it.message() == Some(*message),
            Self::On(targets) => targets.contains(target),
            Self::Wave64 => it.isa().wave_size() == WaveSize::Wave64,
            Self::Hwreg(layout) => it
                .hwreg_operand()
                .is_some_and(|named| layout.hwreg(target) == Some(named.id)),
            Self::HwregField(field) => (it.hwreg_operand())
                .zip(HwregBits::of_field(field, target))
                .is_some_and(|(named, field)| named.overlaps(field)),
            Self::Uses(selection) => {
                let mut is_found = false;
                selection.for_each(it, |_| is_found = true);
                is_found
            }
            Self::Half(role) => it.operand(*role).is_some_and(|it| it.ty.is_half()),
            Self::OverwritesSource => overwrites(it, |source| source),
            Self::OverwritesFirstWord => overwrites(it, |source| Register { words: 1, ..source }),
            Self::Within(quantity, [low, high]) => quantity
                .of(it)
                .is_some_and(|value| (*low..=*high).contains(&value)),
        }
    }
}

fn has_opcode(runs: &[[u16; 2]], form: Form) -> bool {
    let number = form.opcode() as u16;
    runs.iter()
        .any(|&[first, last]| (first..=last).contains(&number))
}

/// Whether the destination overlaps some `part` of a source.
fn overwrites(instruction: &Instruction, part: fn(Register) -> Register) -> bool {
    let Some(dst) = instruction.operand(Role::Dst).and_then(|it| it.register()) else {
        return false;
    };
    let sources = instruction
        .operands()
        .filter(|it| it.access == Access::Read);
    let mut sources = sources.filter_map(|it| it.register());
    dst.file != RegisterFile::Null && sources.any(|source| part(source).overlaps(dst))
}

/// Some of the registers of an instruction.
#[derive(Debug)]
pub struct Selection {
    pub operands: Operands,
    /// The files that count. None stands for all.
    pub files: &'static [RegisterFile],
}

#[derive(Debug)]
pub enum Operands {
    Reads,
    Writes,
    Sources,
    Role(Role),
}

impl Selection {
    pub fn for_each(&self, instruction: &Instruction, mut visit: impl FnMut(Register)) {
        let visit = |register: Register| {
            let is_wanted = self.files.is_empty() || self.files.contains(&register.file);
            if is_wanted && register.file != RegisterFile::Null {
                visit(register);
            }
        };
        let operands = instruction.operands();
        match self.operands {
            Operands::Reads => instruction.direct_reads().for_each(visit),
            Operands::Writes => instruction.direct_writes().for_each(visit),
            Operands::Sources => (operands.filter(|it| it.access != Access::Write))
                .filter_map(|it| it.register())
                .for_each(visit),
            Operands::Role(role) => (operands.filter(|it| it.role == role))
                .filter_map(|it| it.register())
                .for_each(visit),
        }
    }
}

impl Selection {
    /// Visits each register with what `msb` adds to its number.
    pub fn for_each_in_bank(
        &self,
        instruction: &Instruction,
        msb: VgprMsb,
        mut visit: impl FnMut(Register, u16),
    ) {
        self.for_each(instruction, |register| {
            if msb == VgprMsb::ZERO || register.file != RegisterFile::Vgpr {
                return visit(register, 0);
            }
            let offsets = match self.operands {
                Operands::Role(role) => alloc::vec![msb.offset(instruction, role)],
                Operands::Writes => msb.offsets(instruction, register, Access::Write),
                _ => msb.offsets(instruction, register, Access::Read),
            };
            offsets.into_iter().for_each(|it| visit(register, it));
        });
    }
}

/// A number that an instruction may have.
#[derive(Debug)]
pub struct Quantity {
    pub origin: QuantityOrigin,
    /// The bits of it that count.
    pub mask: u32,
}

#[derive(Debug)]
pub enum QuantityOrigin {
    Number(u32),
    Modifier(Modifier),
    Constant(Role),
    Field(&'static Field),
    Registers(Role),
    Words,
}

impl Quantity {
    pub fn of(&self, instruction: &Instruction) -> Option<u32> {
        let constant = |role| Some(instruction.operand(role)?.constant()? as u32);
        let whole = match self.origin {
            QuantityOrigin::Number(number) => number,
            QuantityOrigin::Modifier(modifier) => instruction.modifier(modifier)?.cast_unsigned(),
            QuantityOrigin::Constant(role) => constant(role)?,
            QuantityOrigin::Field(field) => {
                field.get(instruction.isa().target(), constant(Role::Imm)?)?
            }
            QuantityOrigin::Registers(role) => instruction.operand(role)?.register()?.words.into(),
            QuantityOrigin::Words => instruction.words().len() as u32,
        };
        Some((whole & self.mask) >> self.mask.trailing_zeros())
    }
}

/// Registers of one file.
#[derive(Debug)]
pub struct FileRange {
    pub file: RegisterFile,
    /// The first and the last, unless it is the whole file.
    pub indices: Option<[u8; 2]>,
}

impl FileRange {
    /// The registers, in pieces that a [`Register`] can hold. There are none where `target` lacks the file.
    pub fn registers(&self, target: Target) -> impl Iterator<Item = Register> + use<> {
        const PIECE: u16 = 128;
        let (file, count) = (self.file, self.file.count(target));
        let (first, end) = match self.indices {
            Some([first, last]) => (first.into(), count.min(u16::from(last) + 1)),
            None => (0, count),
        };
        let starts = (first..end).step_by(PIECE.into());
        starts.map(move |start| Register::new(file, start as u8, PIECE.min(end - start) as u8))
    }
}
