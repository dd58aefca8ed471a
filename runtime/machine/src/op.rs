//! An instruction with all that can be worked out before it runs.

use wavetrap_isa::internal::{Trait, decode_leniently};
use wavetrap_isa::{Instruction, Invalid, Isa, Modifier, Operand, RegisterFile, Role, Unit, Value};

use crate::behaviour::{self, Behaviour};
use crate::context::{Context, Step};
use crate::facts::{Facts, Mask};
use crate::fault::FaultKind;
use crate::plumbing::{self, AccessPlan, AluPlan};
use crate::wave::scalars::{Scalar, slot};
use crate::wave::vectors::{row, row_of};

/// Where an operand is in a wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Place {
    #[default]
    None,
    /// One scalar register.
    Word(Scalar),
    /// Two scalar registers or more.
    Pair(Scalar),
    /// The first of some rows.
    Rows(u16),
    Constant(u64),
    /// A source that is worked out, with its size in words.
    Computed(RegisterFile, u8),
}

impl Place {
    pub(crate) fn of(operand: &Operand) -> Self {
        let Value::Register(register) = operand.value else {
            return operand.constant().map_or(Self::None, Self::Constant);
        };
        let null = match operand.access {
            wavetrap_isa::Access::Read => slot::ZERO,
            _ => slot::SINK,
        };
        let null = (register.file == RegisterFile::Null).then_some(Scalar::fixed(null));
        match (
            row_of(register),
            null.or(Scalar::of(register)),
            register.words,
        ) {
            (Some(row), ..) => Self::Rows(row as u16),
            (_, Some(scalar), 1) => Self::Word(scalar),
            (_, Some(scalar), _) => Self::Pair(scalar),
            (_, None, words) => Self::Computed(register.file, words),
        }
    }

    /// The first row, if it is a vector register.
    #[inline(always)]
    pub(crate) fn row(self) -> Option<usize> {
        match self {
            Self::Rows(row) => Some(row.into()),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Word(scalar) | Self::Pair(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// As many scalar registers, from `first` on.
    pub(crate) fn with_scalar(self, first: Scalar) -> Self {
        match self {
            Self::Word(_) => Self::Word(first),
            _ => Self::Pair(first),
        }
    }

    /// The vector registers that lie `distance` rows away. Other places stay.
    pub(crate) fn moved(self, distance: i16) -> Self {
        match self {
            Self::Rows(row) => Self::Rows(row.wrapping_add_signed(distance)),
            other => other,
        }
    }

    /// What is left of its registers after the first `words`.
    pub(crate) fn after(self, words: usize) -> Self {
        match self {
            Self::Rows(row) => Self::Rows(row + words as u16),
            Self::Pair(first) => Self::Pair(first.plus(words as u8)),
            other => other,
        }
    }
}

/// The registers that an instruction uses, or that a wave has, packed to be compared at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Footprint(u64);

impl Footprint {
    /// More than any wave has, so that the instruction always takes the slow path.
    const BEYOND: Self = Self::new(0x7fff, 0, 0, false);

    pub(crate) const fn new(vgprs: u32, agprs: u32, sgprs: u32, privileged: bool) -> Self {
        Self(vgprs as u64 | (agprs as u64) << 16 | (sgprs as u64) << 32 | (privileged as u64) << 48)
    }

    /// What two instructions use between them.
    pub(crate) fn union(self, other: Self) -> Self {
        let most = |shift: u32| (self.0 & 0xffff << shift).max(other.0 & 0xffff << shift);
        Self([0, 16, 32, 48].map(most).iter().sum())
    }

    #[inline(always)]
    pub(crate) fn exceeds(self, limits: Self) -> bool {
        limits.0.wrapping_sub(self.0) & 0x8000_8000_8000_8000 != 0
    }
}

/// The operands of a role, for behaviours that take the whole wave.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(crate) place: Place,
    /// How many registers it has.
    pub(crate) words: u8,
    pub(crate) written: bool,
}

/// What the plumbing of each kind of instruction needs.
#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "a box would cost every instruction a load"
)]
pub(crate) enum Plan {
    None,
    Alu(AluPlan),
    Access(AccessPlan),
}

/// How an instruction fits into a [`BasicBlock`](crate::basic_block::BasicBlock).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OpClass {
    /// It can be left out.
    Idle,
    /// It computes or moves data, whatever the PC and the clock are.
    Data,
    /// It may use the PC or the clock, or change the wave's state, and so ends a block.
    Control,
}

pub(crate) type Execute = fn(&mut Context, &Op) -> Step;

/// The roles whose operands an [`Op`] keeps.
const ROLES: usize = Role::Rsrc as usize + 1;

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Op {
    pub(crate) execute: Execute,
    pub(crate) footprint: Footprint,
    pub(crate) size: u64,
    pub(crate) plan: Plan,
    pub(crate) class: OpClass,
    is_vector: bool,
    pub(crate) spans: [Span; ROLES],
    pub(crate) instruction: Instruction,
    /// The second half of a pair.
    pub(crate) second: Option<Box<Op>>,
}

impl Op {
    /// The instruction at the start of `bytes`, as hardware takes it.
    pub(crate) fn decode(isa: Isa, bytes: &[u8]) -> Result<Self, Invalid> {
        let mut op = Self::new(decode_leniently(isa, bytes)?);
        // Assemblers allow no sign here, so the decoded instruction has lost it.
        let is_scalar_buffer = !op.is_vector && op.place(Role::Rsrc) != Place::None;
        let word = bytes.get(4..).and_then(|it| it.first_chunk());
        let sign =
            |word: &[u8; 4]| u32::from_le_bytes(*word) & op.facts().scalar_buffer_offset_sign.0;
        if is_scalar_buffer && op.class == OpClass::Data && word.is_some_and(|it| sign(it) != 0) {
            op.execute = |context, _| context.fail(FaultKind::NegativeOffset);
            op.class = OpClass::Control;
        }
        Ok(op)
    }

    pub(crate) fn new(instruction: Instruction) -> Self {
        let mut op = Self::half(instruction);
        if let Some(second) = instruction.second() {
            plumbing::pair_up(&mut op, Self::half(second));
        }
        op
    }

    fn half(instruction: Instruction) -> Self {
        let mut op = Self {
            execute: behaviour::unsupported,
            footprint: footprint(&instruction),
            size: instruction.size() as u64,
            plan: Plan::None,
            class: OpClass::Control,
            is_vector: is_vector(&instruction),
            spans: Default::default(),
            instruction,
            second: None,
        };
        for operand in instruction.operands() {
            if let Some(span) = op.spans.get_mut(operand.role as usize) {
                *span = Span {
                    place: Place::of(&operand),
                    words: operand.register().map_or(0, |register| register.words),
                    written: operand.access != wavetrap_isa::Access::Read,
                };
            }
        }
        // The model has no global data share, and no memory that is only partly resident.
        let is_left_out = op.modifier(Modifier::Gds) | op.modifier(Modifier::Tfe) != 0;
        let reads_lds = op
            .spans
            .iter()
            .any(|it| matches!(it.place, Place::Computed(RegisterFile::LdsDirect, _)));
        match behaviour::of(instruction.opcode()).filter(|_| !is_left_out && !reads_lds) {
            Some(Behaviour::Idle(execute)) => (op.execute, op.class) = (execute, OpClass::Idle),
            Some(behaviour) if op.accesses_memory() => plumbing::plan_access(&mut op, behaviour),
            Some(Behaviour::Whole(execute)) => op.execute = execute,
            Some(Behaviour::Lanewise(function)) => plumbing::plan_alu(&mut op, function),
            None => {}
        }
        // Of scalar accesses, only the clocks have no address.
        let has_address = [Role::Saddr, Role::Rsrc].map(|it| op.place(it)) != [Place::None; 2];
        match op.plan {
            Plan::Alu(_) => op.class = OpClass::Data,
            Plan::Access(_) if op.is_vector() || has_address => op.class = OpClass::Data,
            _ => {}
        }
        op
    }

    /// What the spec says of its target.
    pub(crate) fn facts(&self) -> &'static Facts {
        Facts::of(self.instruction.isa().target())
    }

    pub(crate) fn accesses_memory(&self) -> bool {
        let unit = self.instruction.encoding().unit();
        matches!(unit, Unit::Smem | Unit::Lds | Unit::Vmem)
    }

    #[inline(always)]
    pub(crate) fn place(&self, role: Role) -> Place {
        self.spans[role as usize].place
    }

    #[inline(always)]
    pub(crate) fn words(&self, role: Role) -> usize {
        self.spans[role as usize].words.into()
    }

    /// The first row of a vector operand. One that is none reads and writes a spare row.
    #[inline(always)]
    pub(crate) fn row(&self, role: Role) -> usize {
        self.place(role).row().unwrap_or(row::SOURCES)
    }

    /// The bits of its register that an operand of at most one word has.
    pub(crate) fn bits(&self, role: Role) -> Mask {
        match self.instruction.operand(role).filter(|it| it.ty.is_half()) {
            Some(half) => Mask(0xffff << (16 * u32::from(half.high))),
            None => Mask(u32::MAX),
        }
    }

    /// A value after its operand's absolute value and negation.
    pub(crate) fn with_signs(&self, role: Role, value: f64) -> f64 {
        let (abs, neg) = self
            .instruction
            .operand(role)
            .map_or((false, false), |it| (it.abs, it.neg));
        let value = if abs { value.abs() } else { value };
        if neg { -value } else { value }
    }

    /// The number in the instruction.
    #[inline(always)]
    pub(crate) fn immediate(&self) -> u32 {
        match self.place(Role::Imm) {
            Place::Constant(number) => number as u32,
            _ => 0,
        }
    }

    /// A modifier's value, or zero where the form lacks it.
    pub(crate) fn modifier(&self, modifier: Modifier) -> u32 {
        self.instruction.modifier(modifier).unwrap_or_default() as u32
    }

    pub(crate) fn has(&self, wanted: Trait) -> bool {
        self.instruction.format().has(wanted)
    }

    pub(crate) fn is_vector(&self) -> bool {
        self.is_vector
    }
}

fn is_vector(instruction: &Instruction) -> bool {
    !instruction.encoding().is_scalar()
}

fn footprint(instruction: &Instruction) -> Footprint {
    let format = instruction.format();
    if format.has(Trait::RelativeDst) || format.has(Trait::RelativeSrc) {
        return Footprint::BEYOND;
    }
    let end = |file| {
        let own = instruction
            .direct_reads()
            .chain(instruction.direct_writes())
            .filter(|it| it.file == file);
        own.map(|it| u32::from(it.index) + u32::from(it.words))
            .max()
            .unwrap_or(0)
    };
    let vgprs = end(RegisterFile::Vgpr).max(is_vector(instruction).into());
    let privileged = end(RegisterFile::Ttmp) > 0;
    Footprint::new(
        vgprs,
        end(RegisterFile::Agpr),
        end(RegisterFile::Sgpr),
        privileged,
    )
}
