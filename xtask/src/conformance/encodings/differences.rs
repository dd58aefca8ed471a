//! The ways in which wavetrap means to differ from LLVM. docs/llvm.md gives each one's reason.

use wavetrap::asm::{Diagnostic, assemble_line, print};
use wavetrap::isa::{
    Escape, Feature, Generation, Instruction, Invalid, Isa, Modifier, Role, decode,
};

use super::name_in;
use crate::llvm_mc::Answer;

pub(super) const SPELLING: &str = "other spellings";
pub(super) const HALVES: &str = "halves of VGPRs";
const TRUNCATION: &str = "no truncation";
const RESERVED: &str = "reserved values";
const LITERAL: &str = "`lit` is always a literal";
pub(super) const CORNERS: &str = "corners that LLVM mishandles";

/// A kind of instruction: those whose text has a part from each list.
type Kind = (&'static [&'static str], &'static [&'static str]);

/// Valid instructions that LLVM refuses.
const REFUSED_BY_LLVM: &[Kind] = &[
    (
        &["_i16", "_u16", "_b16", "v_ldexp_f16", "v_alignb"],
        &["0.15915494"],
    ),
    (&["TH_ATOMIC_NT_RETURN"], &["SCOPE_SYS"]),
    (&["global_"], &[", null"]),
    (&["global_atomic_"], &["f32 a", "f64 a", "f16 a"]),
    (&["s_load_b96", "s_buffer_load_b96"], &["ttmp["]),
    (&["v_fmac_f16"], &["op_sel:"]),
    (&["lit64("], &[".h"]),
    (&["v_dual_dot2acc"], &["::"]),
    (
        &["v_cvt_f32_f16_e64"],
        &[
            ", -", ", 0", ", 1", ", 2", ", 3", ", 4", ", 5", ", 6", ", 7", ", 8", ", 9", "|",
            "neg(",
        ],
    ),
    (&["v_cvt_pk_f32_"], &["row_share:"]),
    (&["v_cvt_f16_f32", "v_sat_pk"], &["op_sel:[1"]),
    (&["image_load_mip", "image_store_mip"], &["MSAA"]),
];

/// Instructions that LLVM takes, though they do not say what it encodes.
const TOLERATED_BY_LLVM: &[Kind] = &[
    (&["scratch_", "s_barrier_"], &["null"]),
    (&["flat_atomic_", "global_atomic_"], &[" scc"]),
    (&["v_pk_fmac_f16"], &["dst_sel:"]),
    (&["global_load_lds_"], &[", exec"]),
    (&["v_wmma_"], &[", null"]),
    (&["image_sample"], &["a16", " off,"]),
    (
        &["v[2:3]"],
        &["row_mask:", "quad_perm:", "row_newbcast:", "dpp8:"],
    ),
    (
        &["flat_", "_async_", "_prefetch_b8"],
        &[", null", "scale_offset th:TH_ATOMIC_RETURN"],
    ),
    (
        &["v_lshrrev_b64", "v_ashrrev_i64"],
        &[", s", ", ttmp", ", vcc", ", exec", ", src_", ", 0x", ", m0"],
    ),
    (&["v_dual_dot2acc"], &["::"]),
    (&["_f64"], &["abs(1.", "0.15915494,"]),
];

/// Valid instructions that LLVM encodes as something else.
const MISENCODED_BY_LLVM: &[Kind] = &[
    (&["s_setreg_imm32_b32"], &[".0", ".5", "0.15915494"]),
    (&["class_f16"], &["0x3f800000"]),
    (&["compr"], &["off"]),
    (&["v_dual_dot2acc"], &["::"]),
    (&["v_pk_fmac_f16"], &["op_sel:"]),
];

/// Instructions whose literal LLVM prints in another way, which gives the same bytes.
const PRINTED_OTHERWISE: &[Kind] = &[
    (&["v_cvt_pk_fp8_f16", "v_cvt_pk_bf8_f16"], &["lit("]),
    (&["v_fmaak_f64", "v_fmamk_f64"], &[".0", ".5"]),
];

/// Parts of wavetrap's messages which say that an operand or a modifier has no room in the bytes.
const NO_ROOM: &[&str] = &[
    "is out of range",
    "does not fit in",
    "is too large or too small",
    "would lose bits",
    "is not a valid integer",
    "cannot take",
    "has a value that is not valid",
    "is not available in this form",
];

fn is_among(kinds: &[Kind], text: &str) -> bool {
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    kinds.iter().any(|(one, other)| has(one) && has(other))
}

/// The reason for decoding otherwise than LLVM, whose own text does not give these bytes back.
pub(super) fn in_decoding(
    ours: &Result<Instruction, Invalid>,
    theirs: &Answer<String>,
) -> Option<&'static str> {
    let Ok(instruction) = ours else {
        return Some(RESERVED);
    };
    let text = print::text(instruction);
    match theirs {
        Answer::Accepted(theirs) if theirs.contains("/*Invalid register") => Some(RESERVED),
        Answer::Accepted(theirs) => (name_in(theirs) == name_in(&text)).then_some("no bit lost"),
        Answer::Crashed => Some(CORNERS),
        Answer::Refused if assemble_line(instruction.isa(), &text) != Ok(*instruction) => {
            Some("decoding keeps step")
        }
        Answer::Refused => in_accepting(&text, instruction),
    }
}

/// The reason for calling bytes invalid that LLVM prints as `text` and assembles again.
pub(super) fn in_not_decoding(text: &str) -> Option<&'static str> {
    is_among(TOLERATED_BY_LLVM, text).then_some(CORNERS)
}

/// The reason for printing `text` where LLVM prints something else that gives the same bytes.
pub(super) fn in_printing(text: &str) -> Option<&'static str> {
    is_among(PRINTED_OTHERWISE, text).then_some(SPELLING)
}

fn has_literal64(isa: Isa) -> bool {
    Escape::Literal64.selector(isa.target()).is_some()
}

/// The reason for giving other bytes than LLVM.
pub(super) fn in_bytes(line: &str, ours: &Instruction, theirs: &[u8]) -> Option<&'static str> {
    let has_other_width = line.contains("lit") && ours.size().abs_diff(theirs.len()) == 4;
    if line.contains("_co_u32") && ours.isa().target().generation() < Generation::Gfx8 {
        return Some(SPELLING);
    }
    match line.contains("|lit(") || has_other_width && has_literal64(ours.isa()) {
        true => Some(LITERAL),
        false => is_among(MISENCODED_BY_LLVM, line).then_some(CORNERS),
    }
}

/// Whether both halves of a pair take one VGPR as the same source.
fn shares_a_source(pair: &Instruction) -> bool {
    let vgpr = |half: &Instruction, role| {
        let register = half.operand(role)?.register();
        register.filter(|it| it.file.is_vector())
    };
    pair.second().is_some_and(|second| {
        let mut sources = [Role::Src0, Role::Src1].into_iter();
        sources.any(|role| vgpr(pair, role).is_some_and(|it| Some(it) == vgpr(&second, role)))
    })
}

/// The reason for taking an instruction that LLVM refuses in every spelling.
pub(super) fn in_accepting(line: &str, ours: &Instruction) -> Option<&'static str> {
    let mut constants = ours.operands().filter_map(|it| it.constant());
    if line.contains("xnack_mask") && !ours.isa().target().has(Feature::Xnack) {
        Some("xnack_mask on all of gfx8")
    } else if name_in(line).contains("_mix") && constants.any(|it| (1 << 16..1 << 32).contains(&it))
    {
        Some("the whole literal of a mixed instruction")
    } else if shares_a_source(ours)
        && ours.isa().target().generation() == Generation::Gfx12
        && !has_literal64(ours.isa())
    {
        Some("one VGPR for both halves of a pair")
    } else if is_among(&[(&["v_dot2c_", "v_pk_fmac_"], &["lit("])], line) {
        Some(LITERAL)
    } else {
        let is_corner = |text: &str| is_among(REFUSED_BY_LLVM, text);
        (is_corner(line) || is_corner(&print::text(ours))).then_some(CORNERS)
    }
}

/// The reason for refusing `line`, which LLVM gives `bytes` for: those must lack the very operand
/// or modifier that `error` blames.
pub(super) fn in_refusing(
    isa: Isa,
    line: &str,
    error: &Diagnostic,
    bytes: &[u8],
) -> Option<&'static str> {
    let Some(theirs) = decode(isa, bytes)
        .ok()
        .filter(|it| it.size() == bytes.len())
    else {
        return Some(RESERVED);
    };
    let (blamed, message) = (&line[error.span().range()], error.message());
    if line.contains("lit(") && (message.contains("literal") || message.contains("`lit`")) {
        return Some(LITERAL);
    }
    if is_among(TOLERATED_BY_LLVM, line) {
        return Some(CORNERS);
    }
    let is_kept = print::text(&theirs)
        .split(' ')
        .any(|word| means_the_same(word.trim_end_matches(','), blamed));
    if is_kept {
        return None;
    }
    let is_modifier = Modifier::ALL.iter().any(|it| it.name() == blamed);
    let has_no_room = NO_ROOM.iter().any(|part| message.contains(part))
        || (message.contains("has no modifier") && is_modifier)
        || (message.contains("is invalid") && (blamed.starts_with("src_") || blamed == "scc"));
    has_no_room.then_some(TRUNCATION)
}

/// Whether two words are equal, or are one integer in two bases.
fn means_the_same(one: &str, other: &str) -> bool {
    let integer = |word: &str| match word.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    };
    one == other || (integer(one).is_some() && integer(one) == integer(other))
}
