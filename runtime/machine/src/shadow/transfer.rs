//! How an instruction changes tags, worked out once.

use wavetrap_isa::{
    Access, AddressSpace, Flow, HwregBits, Instruction, InstructionClass, Opcode, Register,
    RegisterFile, Role, Unit, VgprMsb,
};

use super::moves::Move;
use crate::plumbing::Formula;
use crate::plumbing::op::{Op, OpClass};
use crate::storage::Storage;
use crate::wave::scalars::Scalar;
use crate::wave::vectors::row_of;

/// How an instruction changes tags.
pub struct Transfer {
    pub(super) op: Op,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Nothing,
    /// It moves whole words, and does not look at them.
    Move(Move),
    Scalar(Formula),
    Lanes(Formula),
    WriteLane,
    SetGprIndex,
    GetHwreg(HwregBits),
    SetHwreg(HwregBits),
    /// A branch on whether this is zero.
    Branch(Storage),
    /// A jump to the address that this holds.
    Jump(Storage),
    Unknown(Unknown),
}

/// What the spec's effects say of an instruction that has no symbolic form.
pub(super) struct Unknown {
    /// One word each.
    pub(super) reads: Vec<Storage>,
    pub(super) writes: Vec<Storage>,
    /// The bits of hwregs that its result depends on.
    pub(super) gets: Vec<HwregBits>,
    pub(super) sets: Vec<HwregBits>,
    /// Whether it reaches memory.
    pub(super) moves_data: bool,
}

/// Each word of some registers that an instruction reads or writes.
fn words(
    instruction: &Instruction,
    msb: VgprMsb,
    registers: impl Iterator<Item = Register>,
    access: Access,
) -> Vec<Storage> {
    let target = instruction.isa().target();
    let mut words = Vec::new();
    for register in registers {
        for offset in msb.offsets(instruction, register, access) {
            words.extend((0..register.words).map(|at| {
                match (row_of(register), Scalar::of(register, target)) {
                    (Some(row), _) => Storage::Rows(row as u16 + offset + u16::from(at)),
                    (_, Some(first)) => Storage::Word(first.plus(at)),
                    _ => Storage::Computed(register.file, 1),
                }
            }));
        }
    }
    words
}

impl Unknown {
    fn of(instruction: &Instruction, msb: VgprMsb) -> Self {
        let is_float = instruction.operands().any(|it| it.ty.element().is_float());
        let is_scalar = instruction.encoding().unit() == Unit::Salu;
        let spaces = [
            AddressSpace::Global,
            AddressSpace::Scratch,
            AddressSpace::Lds,
        ];
        let is_on_hwregs = is_float || instruction.flow() == Flow::Conditional;
        Self {
            reads: words(instruction, msb, instruction.reads(), Access::Read),
            writes: words(instruction, msb, instruction.writes(), Access::Write),
            gets: instruction.hwreg_reads().filter(|_| is_on_hwregs).collect(),
            sets: instruction
                .hwreg_writes()
                .filter(|_| is_scalar && !is_float)
                .collect(),
            moves_data: (spaces.into_iter())
                .any(|it| instruction.loads_from(it) || instruction.stores_to(it)),
        }
    }

    /// A message's data goes to the host, and its answer comes from there.
    fn of_message(instruction: &Instruction) -> Self {
        let dst = instruction.operand(Role::Dst).and_then(|it| it.register());
        Self {
            reads: Vec::new(),
            writes: words(instruction, VgprMsb::ZERO, dst.into_iter(), Access::Write),
            ..Self::of(instruction, VgprMsb::ZERO)
        }
    }
}

impl Transfer {
    /// How `instruction` changes tags.
    pub fn new(instruction: Instruction, msb: VgprMsb) -> Self {
        let op = Op::new(instruction, msb);
        let kind = Kind::of(&op, msb);
        Self { op, kind }
    }
}

impl Kind {
    fn of(op: &Op, msb: VgprMsb) -> Self {
        let instruction = &op.instruction;
        if op.class == OpClass::Idle || instruction.flow() == Flow::Trap {
            return Self::Nothing;
        }
        if instruction.is(InstructionClass::WordMove) && op.second.is_none() {
            return Self::Move(Move::new(op));
        }
        if let Some(formula) = op.formula() {
            return match op.is_vector() {
                true => Self::Lanes(formula),
                false => Self::Scalar(formula),
            };
        }
        if let Some(bits) = instruction.hwreg_operand() {
            return match op.storage(Role::Dst) {
                Storage::None => Self::SetHwreg(bits),
                _ => Self::GetHwreg(bits),
            };
        }
        let has_one_operand = instruction.operands().count() == 1;
        let tested = instruction.direct_reads().find_map(|it| match it.file {
            RegisterFile::Scc => Some(Storage::Computed(it.file, 1)),
            RegisterFile::Vcc | RegisterFile::Exec => {
                Scalar::of(it, op.instruction.isa().target()).map(Storage::Pair)
            }
            _ => None,
        });
        match (instruction.flow(), instruction.opcode()) {
            (Flow::Conditional, _) if let Some(tested) = tested.filter(|_| has_one_operand) => {
                Self::Branch(tested)
            }
            (Flow::Return, _) | (_, Opcode::SSetpcB64) => Self::Jump(op.storage(Role::Src0)),
            (_, Opcode::VWritelaneB32) => Self::WriteLane,
            (_, Opcode::SSetGprIdxOff) => Self::Nothing,
            (_, Opcode::SSetGprIdxOn | Opcode::SSetGprIdxIdx | Opcode::SSetGprIdxMode) => {
                Self::SetGprIndex
            }
            _ if instruction.message().is_some() => Self::Unknown(Unknown::of_message(instruction)),
            _ => Self::Unknown(Unknown::of(instruction, msb)),
        }
    }
}
