//! The ways in which wavetrap means to differ from LLVM. docs/llvm.md gives each one's reason.

use wavetrap::asm::{Diagnostic, assemble_line, print};
use wavetrap::isa::{Feature, Instruction, Invalid, Isa, Modifier, decode};

use super::name_in;
use crate::llvm_mc::Answer;

pub(super) const SPELLING: &str = "other spellings";
pub(super) const HALVES: &str = "halves of VGPRs";
const TRUNCATION: &str = "no truncation";
const RESERVED: &str = "reserved values";
const CORNERS: &str = "corners that LLVM mishandles";

/// A kind of instruction: those whose text has a part from each list.
type Kind = (&'static [&'static str], &'static [&'static str]);

/// Valid instructions that LLVM refuses.
const REFUSED_BY_LLVM: &[Kind] = &[];

/// Valid instructions that LLVM encodes as something else.
const MISENCODED_BY_LLVM: &[Kind] = &[];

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
        Answer::Accepted(theirs) => (name_in(theirs) == name_in(&text)).then_some("no bit lost"),
        Answer::Crashed => Some(CORNERS),
        Answer::Refused if assemble_line(instruction.isa(), &text) != Ok(*instruction) => {
            Some("decoding keeps step")
        }
        Answer::Refused => in_accepting(&text, instruction),
    }
}

/// The reason for giving other bytes than LLVM.
pub(super) fn in_bytes(line: &str, _ours: &Instruction) -> Option<&'static str> {
    is_among(MISENCODED_BY_LLVM, line).then_some(CORNERS)
}

/// The reason for taking an instruction that LLVM refuses in every spelling.
pub(super) fn in_accepting(line: &str, ours: &Instruction) -> Option<&'static str> {
    let mut constants = ours.operands().filter_map(|it| it.constant());
    if line.contains("xnack_mask") && !ours.isa().target().has(Feature::Xnack) {
        Some("xnack_mask on all of gfx8")
    } else if name_in(line).contains("_mix") && constants.any(|it| (1 << 16..1 << 32).contains(&it))
    {
        Some("the whole literal of a mixed instruction")
    } else {
        is_among(REFUSED_BY_LLVM, line).then_some(CORNERS)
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
    let is_kept = print::text(&theirs)
        .split(' ')
        .any(|word| means_the_same(word.trim_end_matches(','), blamed));
    if is_kept {
        return None;
    }
    if line.contains("lit(") && (message.contains("literal") || message.contains("`lit`")) {
        return Some("`lit` is always a literal");
    }
    let is_modifier = Modifier::ALL.iter().any(|it| it.name() == blamed);
    let has_no_room = NO_ROOM.iter().any(|part| message.contains(part))
        || (is_modifier && (message.contains("has no modifier") || message.contains("operands here")))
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
