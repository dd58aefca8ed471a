//! What the arithmetic of addresses tells about the bits of its results.

use wavetrap_isa::{Instruction, InstructionClass, Modifier, Opcode, RegisterFile, Role};

use super::{KnownBits, Values};

/// Below this, a factor of 24 bits is the same with a sign or without.
const SMALL_FACTORS: u32 = 1 << 23;

/// One word of an instruction's destination, or the SCC of a comparison.
pub(super) fn of(instruction: &Instruction, values: &Values, word: u8) -> Option<KnownBits> {
    use Opcode::*;

    let is_plain = !instruction.is(InstructionClass::Dpp)
        && instruction.modifier(Modifier::DstSel).is_none()
        && instruction.modifiers().all(|(_, value)| value == 0);
    if !is_plain {
        return None;
    }
    let operand = |role| {
        let value = instruction.operand(role).map(|it| values.of(it, word));
        value.unwrap_or_default()
    };
    let [a, b, c] = [Role::Src0, Role::Src1, Role::Src2].map(operand);
    let immediate = || Some(KnownBits::from(operand(Role::Imm).constant()? as i16 as u32));
    let small_product = || (a.most().max(b.most()) < SMALL_FACTORS).then(|| a * b);
    let field = |start, width| (a >> start) & ((KnownBits::from(1) << width) - 1.into());
    Some(match instruction.opcode() {
        SMovB32 | SMovB64 | VMovB32 | VDualMovB32 | VReadfirstlaneB32 => a,
        SMovkI32 => immediate()?,
        SAndSaveexecB32 | SAndSaveexecB64 => values.get((RegisterFile::Exec, word)),
        SCselectB32 => match values.get((RegisterFile::Scc, 0)).constant() {
            Some(0) => b,
            Some(_) => a,
            None => a.join(b),
        },
        VCndmaskB32 | VDualCndmaskB32 => a.join(b),

        SAndB32 | SAndB64 | VAndB32 | VDualAndB32 => a & b,
        SOrB32 | SOrB64 | VOrB32 => a | b,
        SXorB32 | VXorB32 => a ^ b,
        VAndOrB32 => a & b | c,
        VOr3B32 => a | b | c,
        VXor3B32 => a ^ b ^ c,

        SLshlB32 => a << b,
        SLshrB32 => a >> b,
        VLshlrevB32 | VDualLshlrevB32 => b << a,
        VLshrrevB32 => b >> a,
        VLshlOrB32 => a << b | c,
        VBfeU32 => field(b, c),

        SAddU32 | SAddI32 | VAddNcU32 | VDualAddNcU32 | VAddCoU32 => a + b,
        SAddkI32 => operand(Role::Dst) + immediate()?,
        SSubU32 | SSubI32 | VSubNcU32 | VSubCoU32 => a - b,
        VAdd3U32 => a + b + c,
        VXadU32 => (a ^ b) + c,
        VLshlAddU32 => (a << b) + c,
        VAddLshlU32 => (a + b) << c,
        SMulI32 | VMulLoU32 => a * b,
        SMulkI32 => operand(Role::Dst) * immediate()?,
        VMulI32I24 | VMulU32U24 => small_product()?,
        VMadI32I24 | VMadU32U24 => small_product()? + c,

        other => u32::from(comparison(other, a.constant()?, b.constant()?)?).into(),
    })
}

fn comparison(opcode: Opcode, a: u32, b: u32) -> Option<bool> {
    use Opcode::*;

    Some(match opcode {
        SCmpEqI32 | SCmpEqU32 => a == b,
        SCmpLgI32 | SCmpLgU32 => a != b,
        SCmpLtU32 => a < b,
        SCmpGtU32 => a > b,
        SCmpLtI32 => a.cast_signed() < b.cast_signed(),
        SCmpGtI32 => a.cast_signed() > b.cast_signed(),
        _ => return None,
    })
}
