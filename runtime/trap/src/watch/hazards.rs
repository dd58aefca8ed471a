//! Finds instructions that are closer together than hardware allows.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::hwreg;
use wavetrap_isa::{Encoding, Opcode, RegisterFile, Role, Target};

use super::registers::Registers;
use super::{Profile, immediate};
use crate::contract::Contract;
use crate::facts::{After, Before, HAZARDS, Hazard};

/// The registers, a bit for each, through which an instruction takes part in a hazard.
#[derive(Clone, Copy, Debug)]
struct Part {
    hazard: usize,
    states: u64,
    registers: u128,
}

/// The hazards that an instruction can start, and those that it can run into.
#[derive(Clone, Debug, Default)]
pub(super) struct Exposure {
    starts: Vec<Part>,
    meets: Vec<Part>,
}

fn any(holds: bool) -> u128 {
    if holds { u128::MAX } else { 0 }
}

impl Exposure {
    pub(super) fn of(contract: &Contract, profile: &Profile) -> Self {
        let parts = |registers: &dyn Fn(&Hazard) -> u128| {
            let parts = HAZARDS.iter().enumerate().map(|(index, hazard)| Part {
                hazard: index,
                states: hazard.states[contract.target as usize].into(),
                registers: registers(hazard),
            });
            parts
                .filter(|part| part.states > 0 && part.registers != 0)
                .collect()
        };
        Self {
            starts: parts(&|hazard| profile.before(contract, hazard.first)),
            meets: parts(&|hazard| profile.after(contract, hazard.then)),
        }
    }
}

impl Profile {
    fn is_vector_arithmetic(&self) -> bool {
        self.is_vector && self.issue.is_none()
    }

    fn hwreg(&self, target: Target) -> u128 {
        1 << hwreg::ID
            .get(target, immediate(&self.instruction) as u32)
            .unwrap_or(0)
    }

    fn before(&self, contract: &Contract, what: Before) -> u128 {
        let sets = any(matches!(
            self.instruction.opcode(),
            Opcode::SSetregB32 | Opcode::SSetregImm32B32
        )) & self.hwreg(contract.target);
        match what {
            Before::SetsHwreg => sets,
            Before::SetsMode => {
                sets & contract
                    .machine
                    .vskip
                    .0
                    .first()
                    .map_or(0, |(id, _)| 1 << id)
            }
            Before::SetsFlags => sets & 1 << contract.trapsts_register(),
            Before::ScalarWritesM0 => any(!self.is_vector
                && self
                    .instruction
                    .writes()
                    .any(|it| it.file == RegisterFile::M0)),
            Before::VectorWritesScalar => any(self.is_vector_arithmetic()) & self.writes.scalars(),
            Before::VectorReadsScalar => {
                any(self.is_vector_arithmetic())
                    & self.named_sources(contract.target, &[Role::Src0, Role::Src1, Role::Src2])
            }
        }
    }

    fn after(&self, contract: &Contract, what: After) -> u128 {
        use Opcode::*;
        let (opcode, target) = (self.instruction.opcode(), contract.target);
        match what {
            After::UsesHwreg => {
                any(matches!(opcode, SGetregB32 | SSetregB32 | SSetregImm32B32))
                    & self.hwreg(target)
            }
            After::RunsVector => any(self.is_vector),
            After::Returns => any(self.leaves),
            After::MovesRelative => any(matches!(
                opcode,
                SMovrelsB32 | SMovrelsB64 | SMovreldB32 | SMovreldB64
            )),
            After::SendsMessage => any(matches!(opcode, SSendmsg | SSendmsghalt)),
            After::MemoryReadsScalar => {
                any(self.is_vector)
                    & self.named_sources(target, &[Role::Saddr, Role::Soffset, Role::Rsrc])
            }
            After::SelectsLane => {
                any(matches!(opcode, VReadlaneB32 | VWritelaneB32))
                    & self.named_sources(target, &[Role::Src1])
            }
            After::ScalarWrites => {
                let is_arithmetic =
                    matches!(self.instruction.encoding(), Encoding::Sop1 | Encoding::Sop2)
                        && self.issue.is_none();
                any(is_arithmetic && !self.instruction.format().has(Trait::SavesExec))
                    & self.writes.scalars()
            }
        }
    }

    fn named_sources(&self, target: Target, roles: &[Role]) -> u128 {
        Registers::of(
            target,
            roles
                .iter()
                .filter_map(|&role| self.instruction.operand(role)?.register()),
        )
        .scalars()
    }
}

#[derive(Clone, Copy, Debug)]
struct Started {
    part: Part,
    /// Which instruction started it.
    index: usize,
    /// The wait state from which it is over.
    end: u64,
}

/// The hazards that one wave has started and that are not over.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recent {
    started: Vec<Started>,
    now: u64,
}

impl Recent {
    /// Notes an instruction, and gives a hazard that it runs into with the instruction that started it.
    #[inline]
    pub(crate) fn execute(
        &mut self,
        profile: &Profile,
        index: usize,
    ) -> Option<(&'static Hazard, usize)> {
        let now = self.now;
        self.now += profile.states;
        if profile.exposure.meets.is_empty() && profile.exposure.starts.is_empty() {
            return None;
        }
        self.started.retain(|it| it.end > now);
        let meets =
            |it: &&Started| {
                profile.exposure.meets.iter().any(|own| {
                    own.hazard == it.part.hazard && own.registers & it.part.registers != 0
                })
            };
        let met = self
            .started
            .iter()
            .find(meets)
            .map(|it| (&HAZARDS[it.part.hazard], it.index));
        self.started
            .extend(profile.exposure.starts.iter().map(|&part| Started {
                part,
                index,
                end: self.now + part.states,
            }));
        met
    }
}
