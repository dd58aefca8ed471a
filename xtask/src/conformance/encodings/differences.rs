//! The ways in which wavetrap means to differ from LLVM. docs/llvm.md gives each one's reason.

use wavetrap::asm::{Diagnostic, assemble_line, print};
use wavetrap::isa::{Feature, Instruction, Invalid, Isa};

use crate::llvm_mc::Answer;

pub(super) const SPELLING: &str = "other spellings";
const TRUNCATION: &str = "no truncation";
const HALVES: &str = "halves on gfx12";

const CORNERS: &str = "corners that LLVM mishandles";

/// Valid instructions that LLVM refuses or encodes otherwise: those with a word of each list.
const MISHANDLED: &[(&[&str], &[&str])] = &[
    (&["TH_ATOMIC_NT_RETURN"], &["SCOPE_SYS"]),
    (&["image_"], &["2D_MSAA_ARRAY"]),
    (&["v_fmac_f16"], &[".h,"]),
    (
        &["i16", "u16", "b16", "v_ldexp_f16", "v_align"],
        &["0.15915494"],
    ),
    (
        &[
            "s_setpc",
            "s_rfe",
            "s_movrels",
            "s_cbranch_join",
            "v_dot4_f32",
        ],
        &["src_"],
    ),
    (&["v_dot2_f16", "v_dot2_bf16"], &["op_sel"]),
    (&["v_cvt_f32_", "v_cvt_pk_f32_", "v_ldexp_f16"], &["sext("]),
    (
        &["v_dot2c", "v_dot2acc", "v_pk_fmac", "v_cndmask"],
        &["lit(", ".0", ".5", "0.15915494"],
    ),
    (&["_class_f16"], &["src0_sel"]),
    (
        &[
            "_atomic_add_f",
            "_atomic_min_f64",
            "_atomic_max_f64",
            "_atomic_pk_add",
        ],
        &[" a"],
    ),
    (&["s_load_b96", "s_buffer_load_b96"], &["b96 ttmp"]),
    (&["v_dot4_f32"], &["dpp8", "row_mask"]),
    (&["v_mqsad", "v_qsad"], &["lit("]),
];

/// What wavetrap does not yet treat as LLVM does, although LLVM is right or may be.
const GAPS: &[(&[&str], &[&str])] = &[
    (&["v_swmmac"], &["index_key"]),
    (&["s_buffer_prefetch_data"], &[", -"]),
    (&["v_div_fmas"], &["vcc"]),
    (&["scratch_load"], &["off, off"]),
    (&["_mix"], &["lit("]),
];

const GAP: &str = "known gaps";

fn is_among(list: &[(&[&str], &[&str])], text: &str) -> bool {
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    list.iter().any(|(one, other)| has(one) && has(other))
}

fn is_corner(text: &str) -> bool {
    is_among(MISHANDLED, text)
}

/// The name of the gap that one of two texts for an instruction falls into.
pub(super) fn gap(texts: &[&str]) -> Option<&'static str> {
    texts.iter().any(|text| is_among(GAPS, text)).then_some(GAP)
}

fn has_gfx12_halves(isa: Isa, text: &str) -> bool {
    !isa.target().has(Feature::True16Text) && (text.contains(".h") || text.contains("op_sel"))
}

/// The reason for decoding otherwise than LLVM, whose own text does not give these bytes back.
pub(super) fn in_decoding(
    ours: &Result<Instruction, Invalid>,
    theirs: &Answer<String>,
) -> Option<&'static str> {
    let Ok(instruction) = ours else {
        return Some("reserved values");
    };
    let (isa, text) = (instruction.isa(), print::text(instruction));
    let mnemonic = |text: &str| text.split(' ').next().map(str::to_owned);
    match theirs {
        Answer::Accepted(theirs) => (mnemonic(theirs) == mnemonic(&text)).then_some("no bit lost"),
        _ if has_gfx12_halves(isa, &text) => Some(HALVES),
        _ if is_corner(&text) => Some(CORNERS),
        _ => (assemble_line(isa, &text) != Ok(*instruction)).then_some("decoding keeps step"),
    }
}

/// The reason for assembling `text` otherwise than LLVM.
pub(super) fn in_assembling(
    isa: Isa,
    text: &str,
    ours: &Result<Instruction, Diagnostic>,
    theirs: &Answer<Vec<u8>>,
) -> Option<&'static str> {
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    match (ours, theirs) {
        (_, Answer::Accepted(_)) if has(&["lit("]) => Some("`lit` is always a literal"),
        (Ok(_), Answer::Refused) if has(&["xnack_mask"]) && !isa.target().has(Feature::Xnack) => {
            Some("xnack_mask on all of gfx8")
        }
        (Ok(_), Answer::Refused) if has_gfx12_halves(isa, text) => Some(HALVES),
        (Ok(_), _) if has(&["_mix"]) => Some("the whole literal of a mixed instruction"),
        (Ok(_), Answer::Refused | Answer::Accepted(_)) if is_corner(text) => Some(CORNERS),
        (Ok(_), Answer::Accepted(_)) => (has(&[" compr", "s_setreg_imm32"])
            || (has(&["v_cmp"]) && has(&["op_sel"])))
        .then_some(TRUNCATION),
        (Err(_), Answer::Accepted(bytes)) => {
            drops_something(isa, text, bytes).then_some(TRUNCATION)
        }
        _ => None,
    }
}

/// Whether LLVM's bytes for `text` lack one of its words.
fn drops_something(isa: Isa, text: &str, bytes: &[u8]) -> bool {
    let kept = wavetrap::isa::decode(isa, bytes).map(|it| print::text(&it));
    let words = |text: &str| -> Vec<_> {
        let words = text
            .split([' ', ','])
            .skip(1)
            .filter(|word| !word.is_empty());
        words.map(str::to_owned).collect()
    };
    let kept = words(&kept.unwrap_or_default());
    words(text).iter().any(|word| !kept.contains(word))
}
