//! The top bits of VGPR numbers, which gfx1250 keeps in MODE.

use crate::Feature;
use crate::registers::MODE;
use alloc::vec::Vec;

use crate::Opcode;
use crate::instruction::Instruction;
use crate::operand::Access;
use crate::register::{Register, RegisterFile};
use crate::registers::{Field, mode, vgpr_msb};
use crate::target::Target;
use crate::vocabulary::Role;

/// Bits 9:8 of the numbers of a destination VGPR and of three source VGPRs.
///
/// An instruction holds only the low eight bits, which are what a [`Register`] has.
///
/// ```
/// use wavetrap::isa::{Role, Target, VgprMsb, decode};
///
/// let target = Target::Gfx1250;
/// let msb = VgprMsb::from_immediate(target, 0x41); // s_set_vgpr_msb 0x41
/// let copy = decode(target, &0x7e00_0301u32.to_le_bytes())?; // v_mov_b32 v0, v1
/// assert_eq!(msb.offset(&copy, Role::Dst), 256);
/// # Ok::<(), wavetrap::isa::Invalid>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VgprMsb([u8; 4]);

impl VgprMsb {
    /// As a wave starts, and as it always is on other targets.
    pub const ZERO: Self = Self([0; 4]);

    fn read(target: Target, fields: [&Field; 4], word: u32) -> Self {
        Self(fields.map(|field| field.get(target, word).unwrap_or(0) as u8))
    }

    /// What `s_set_vgpr_msb` sets.
    pub fn from_immediate(target: Target, immediate: u32) -> Self {
        use vgpr_msb::{DST, SRC0, SRC1, SRC2};
        Self::read(target, [&DST, &SRC0, &SRC1, &SRC2], immediate)
    }

    /// What an instruction sets, if it holds that itself.
    pub fn set_by(instruction: &Instruction) -> Option<Self> {
        let target = instruction.isa().target();
        let constant = |role| Some(instruction.operand(role)?.constant()? as u32);
        match instruction.opcode() {
            Opcode::SSetVgprMsb => Some(Self::from_immediate(target, constant(Role::Imm)?)),
            // Compilers rely on this fault (LLVM, FeatureSetregVGPRMSBFixup).
            Opcode::SSetregImm32B32 if target.has(Feature::SetregSetsBanks) => {
                let is_mode = instruction.hwreg_operand().map(|it| it.id) == MODE.hwreg(target);
                Some(Self::from_mode(target, constant(Role::Src0)?)).filter(|_| is_mode)
            }
            _ => None,
        }
    }

    /// What a value of MODE holds.
    pub fn from_mode(target: Target, value: u32) -> Self {
        use mode::{DST_VGPR_MSB, SRC0_VGPR_MSB, SRC1_VGPR_MSB, SRC2_VGPR_MSB};
        let fields = [
            &DST_VGPR_MSB,
            &SRC0_VGPR_MSB,
            &SRC1_VGPR_MSB,
            &SRC2_VGPR_MSB,
        ];
        Self::read(target, fields, value)
    }

    /// The bits of the destination, then those of each source.
    pub const fn parts(self) -> [u8; 4] {
        self.0
    }

    /// What is added to the number of a VGPR that has `role` in `instruction`.
    pub fn offset(self, instruction: &Instruction, role: Role) -> u16 {
        let mut fields = instruction.format().operands.iter();
        let part = match fields.find(|it| it.role == role).and_then(|it| it.msb) {
            Some(Role::Dst) => self.0[0],
            Some(Role::Src0) => self.0[1],
            Some(Role::Src1) => self.0[2],
            Some(Role::Src2) => self.0[3],
            _ => 0,
        };
        u16::from(part) << u8::BITS
    }

    /// What is added to a register that `instruction` reads or writes, for each operand that names it.
    /// `access` is [`Access::Read`] or [`Access::Write`].
    pub fn offsets(
        self,
        instruction: &Instruction,
        register: Register,
        access: Access,
    ) -> Vec<u16> {
        let mut offsets = Vec::new();
        let is_banked = self != Self::ZERO && register.file == RegisterFile::Vgpr;
        for half in [Some(*instruction), instruction.second()]
            .iter()
            .flatten()
            .filter(|_| is_banked)
        {
            let named = half.operands().filter(|operand| {
                [access, Access::ReadWrite].contains(&operand.access)
                    && operand.register().is_some_and(|it| it.overlaps(register))
            });
            offsets.extend(named.map(|operand| self.offset(half, operand.role)));
        }
        if offsets.is_empty() {
            offsets.push(0);
        }
        offsets
    }
}
