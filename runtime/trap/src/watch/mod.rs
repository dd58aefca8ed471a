//! Checks that watch a handler run: waits and hazards.

mod hazards;
mod registers;
mod waits;

use wavetrap_isa::{Flow, Instruction, Opcode, Role};

pub(crate) use hazards::Recent;
pub(crate) use waits::Outstanding;

use crate::contract::Contract;
use hazards::Exposure;
use registers::Registers;
use waits::Issue;

/// What the checks need of one instruction, worked out once.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub(crate) instruction: Instruction,
    pub(crate) is_vector: bool,
    /// Whether it returns to the wave's own code.
    leaves: bool,
    /// Whether it lets other waves go on.
    releases_peers: bool,
    reads: Registers,
    writes: Registers,
    issue: Option<Issue>,
    /// How many wait states it takes.
    states: u64,
    exposure: Exposure,
}

impl Profile {
    pub(crate) fn new(contract: &Contract, instruction: Instruction) -> Self {
        use wavetrap_isa::Encoding::{Smem, Sop1, Sop2, Sopc, Sopk, Sopp};
        let target = contract.target;
        let mut profile = Self {
            instruction,
            is_vector: !matches!(
                instruction.encoding(),
                Sop1 | Sop2 | Sopc | Sopk | Sopp | Smem
            ),
            leaves: instruction.flow() == Flow::Return,
            releases_peers: matches!(
                instruction.opcode(),
                Opcode::SBarrier | Opcode::SBarrierSignal
            ),
            reads: Registers::of(target, instruction.reads()),
            writes: Registers::of(target, instruction.writes()),
            issue: None,
            states: 1 + if instruction.opcode() == Opcode::SNop {
                immediate(&instruction) % 16
            } else {
                0
            },
            exposure: Exposure::default(),
        };
        profile.issue = Issue::of(contract, &profile);
        profile.exposure = Exposure::of(contract, &profile);
        profile
    }
}

fn immediate(instruction: &Instruction) -> u64 {
    instruction
        .operand(Role::Imm)
        .and_then(|it| it.constant())
        .unwrap_or(0)
}
