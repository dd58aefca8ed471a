//! Code to put into a program.

use std::collections::BTreeMap;

use wavetrap_isa::{Arg, ArgValue, Decoder, Instruction, Opcode, Register, Role};

use wavetrap_object::facts::Facts;

use crate::encode::{distance_operand, encode};
use crate::item::{Addend, Bits, Destination, Kind, Labels};
use crate::program::uses_pc;
use crate::{Obstacle, Program};

/// Code to insert, or to put in an instruction's place. Bytes and instructions convert into one.
///
/// Nothing is checked until a [`Rewriter`](crate::Rewriter) takes it.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    Code(Vec<u8>),
    Instruction(Instruction),
    Branch(Opcode, u64),
    Address(Register, u64),
}

impl Patch {
    /// An empty patch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds machine code. Its branches must stay inside it, or lead to its end.
    #[must_use]
    pub fn code(self, bytes: impl Into<Vec<u8>>) -> Self {
        self.with(Part::Code(bytes.into()))
    }

    /// Adds an instruction that is the same wherever it lies.
    #[must_use]
    pub fn instruction(self, instruction: Instruction) -> Self {
        self.with(Part::Instruction(instruction))
    }

    /// Adds a branch, such as [`Opcode::SCbranchScc0`], to the block that starts at an address of the original.
    #[must_use]
    pub fn branch(self, opcode: Opcode, block: u64) -> Self {
        self.with(Part::Branch(opcode, block))
    }

    /// Adds code that puts into a pair of SGPRs where an address of the original, or of a new
    /// global, is at run time. That code may overwrite SCC.
    #[must_use]
    pub fn address(self, pair: Register, address: u64) -> Self {
        self.with(Part::Address(pair, address))
    }

    fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// The addresses that it branches to.
    pub(crate) fn branch_targets(&self) -> impl Iterator<Item = u64> {
        self.parts.iter().filter_map(|part| match *part {
            Part::Branch(_, address) => Some(address),
            _ => None,
        })
    }

    /// The addresses that it puts into registers.
    pub(crate) fn addresses(&self) -> impl Iterator<Item = u64> {
        self.parts.iter().filter_map(|part| match *part {
            Part::Address(_, address) => Some(address),
            _ => None,
        })
    }

    pub(crate) fn expand(
        &self,
        program: &Program,
        labels: &mut Labels,
    ) -> Result<Vec<Kind>, Obstacle> {
        let (isa, mut kinds) = (program.isa(), Vec::new());
        for part in &self.parts {
            match *part {
                Part::Code(ref bytes) => kinds.extend(expand_code(program, bytes, labels)?),
                Part::Instruction(it) if it.isa() != isa => return Err(Obstacle::OtherIsa),
                Part::Instruction(it) if uses_pc(&it) || distance_operand(&it).is_some() => {
                    return Err(Obstacle::PatchUsesPc(0));
                }
                Part::Instruction(it) => kinds.push(Kind::Plain(it)),
                Part::Branch(opcode, address) => {
                    let branch = encode(isa, opcode, &[0.into()])?;
                    distance_operand(&branch).ok_or(Obstacle::BadTarget(address))?;
                    kinds.push(Kind::Branch(branch, program.in_code(address)));
                }
                Part::Address(pair, address) => {
                    let destination = program.destination(address);
                    kinds.extend(expand_address(program, pair, destination, labels)?);
                }
            }
        }
        Ok(kinds)
    }
}

impl From<Vec<u8>> for Patch {
    fn from(bytes: Vec<u8>) -> Self {
        Self::new().code(bytes)
    }
}

impl From<&[u8]> for Patch {
    fn from(bytes: &[u8]) -> Self {
        Self::new().code(bytes)
    }
}

impl From<Instruction> for Patch {
    fn from(instruction: Instruction) -> Self {
        Self::new().instruction(instruction)
    }
}

/// Branches get labels, since waits may yet be put between them and their targets.
fn expand_code(
    program: &Program,
    bytes: &[u8],
    labels: &mut Labels,
) -> Result<Vec<Kind>, Obstacle> {
    let mut instructions = BTreeMap::new();
    for (offset, instruction) in Decoder::new(program.isa(), bytes) {
        let instruction = instruction.map_err(|it| Obstacle::InvalidPatch(offset, it))?;
        instructions.insert(offset as u64, instruction);
    }
    let mut targets = BTreeMap::new();
    for (&offset, instruction) in &instructions {
        let target = instruction.branch_target(offset);
        let is_inside = |it: u64| it == bytes.len() as u64 || instructions.contains_key(&it);
        if uses_pc(instruction) || !target.is_none_or(is_inside) {
            return Err(Obstacle::PatchUsesPc(offset as usize));
        }
        targets.extend(target.map(|it| (it, labels.fresh())));
    }
    let label_at = |offset: u64| targets.get(&offset).copied().map(Kind::Label);
    let mut kinds = Vec::new();
    for (offset, instruction) in instructions {
        kinds.extend(label_at(offset));
        kinds.push(match instruction.branch_target(offset) {
            Some(target) => Kind::Branch(instruction, targets[&target].into()),
            None => Kind::Plain(instruction),
        });
    }
    kinds.extend(label_at(bytes.len() as u64));
    Ok(kinds)
}

fn expand_address(
    program: &Program,
    pair: Register,
    destination: Destination,
    labels: &mut Labels,
) -> Result<Vec<Kind>, Obstacle> {
    let (isa, pc) = (program.isa(), labels.fresh());
    let getpc = encode(isa, Opcode::SGetpcB64, &[pair.into()])?;
    let mut kinds = vec![Kind::Plain(getpc), Kind::Label(pc)];
    let word = |it| Arg::from(Register::new(pair.file, pair.index + it, 1));
    if Facts::of(isa.target()).getpc_needs_sign {
        let extend = encode(isa, Opcode::SSextI32I16, &[word(1), word(1)])?;
        kinds.push(Kind::Plain(extend));
    }
    let blank = Arg::new(ArgValue::Literal(0));
    for (opcode, sum, bits) in [
        (Opcode::SAddU32, word(0), Bits::Low),
        (Opcode::SAddcU32, word(1), Bits::High),
    ] {
        kinds.push(Kind::Relative {
            instruction: encode(isa, opcode, &[sum, sum, blank])?,
            addend: Addend {
                role: Role::Src1,
                bits,
                is_subtracted: false,
            },
            pc,
            destination,
        });
    }
    Ok(kinds)
}
