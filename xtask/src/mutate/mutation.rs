//! The kinds of edit.

use std::fmt;
use std::sync::LazyLock;

use clap::ValueEnum;
use regex_lite::{Captures, Regex};
use wavetrap::isa::{Flow, Instruction, InstructionClass, RegisterFile};

use super::source::{Edit, Line, Source};

/// The entries for a trap and for a restore, which must stay where they are.
const ENTRIES: usize = 2;

/// Each word of a condition, and what it is changed to.
const CONDITIONS: [(&str, &str); 12] = [
    ("scc0", "scc1"),
    ("scc1", "scc0"),
    ("execz", "execnz"),
    ("execnz", "execz"),
    ("vccz", "vccnz"),
    ("vccnz", "vccz"),
    ("bitcmp0", "bitcmp1"),
    ("bitcmp1", "bitcmp0"),
    ("_eq_", "_le_"),
    ("_lg_", "_gt_"),
    ("_lt_", "_le_"),
    ("_gt_", "_ge_"),
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static CONSTANT: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ (](\d+)\b"));
static MASK: LazyLock<Regex> = LazyLock::new(|| pattern(r" 0x([0-9a-f]+)"));
static OFFSET: LazyLock<Regex> = LazyLock::new(|| pattern(r"offset:(\d+)"));
static REGISTER: LazyLock<Regex> = LazyLock::new(|| pattern(r" (?:s|v|a|ttmp)(\d+)\b"));

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Mutation {
    /// Removes an instruction.
    Removal,
    /// Adds 1 to a small number.
    Constant,
    /// Flips one bit of a hexadecimal number.
    Mask,
    /// Adds 4 to an offset.
    Offset,
    /// Takes the next register.
    Register,
    /// Negates a branch, or moves the edge of a comparison.
    Condition,
    /// Swaps an instruction with the next.
    Swap,
    /// Spoils a result when it has one rare value, such as one size gives.
    OneValue,
    /// Harmless: adds a no-op.
    Nop,
    /// Harmless: moves an instruction to the end, with branches there and back.
    Move,
    /// Harmless: adds to a result, and takes that off again.
    Undone,
}

impl fmt::Display for Mutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value().ok_or(fmt::Error)?;
        f.write_str(value.get_name())
    }
}

/// `text` with one of the numbers that `pattern` captures changed, for each of them from the last.
fn with_number(
    text: &str,
    pattern: &Regex,
    radix: u32,
    change: impl Fn(u64) -> u64,
) -> Vec<String> {
    let changed = |found: Captures| {
        let digits = found.get(1)?;
        let number = change(u64::from_str_radix(digits.as_str(), radix).ok()?);
        let new = match radix {
            16 => format!("{number:x}"),
            _ => number.to_string(),
        };
        Some([&text[..digits.start()], &new, &text[digits.end()..]].concat())
    };
    let mut all: Vec<_> = pattern.captures_iter(text).filter_map(changed).collect();
    all.reverse();
    all
}

/// Whether the lines after `at` write SCC before they read it or branch.
fn is_scc_dead_after(lines: &[Line], at: usize) -> bool {
    let decides = |it: &Instruction| {
        let is_needed =
            it.flow() != Flow::Next || it.reads().any(|it| it.file == RegisterFile::Scc);
        let is_written = it.writes().any(|it| it.file == RegisterFile::Scc);
        (is_needed || is_written).then_some(!is_needed)
    };
    let mut later = lines[at + 1..].iter();
    later.find_map(|it| decides(&it.instruction)) == Some(true)
}

impl Mutation {
    pub(super) fn is_harmless(self) -> bool {
        matches!(self, Self::Nop | Self::Move | Self::Undone)
    }

    /// The edits that it might make at one line. The first that assembles is tried.
    pub(super) fn edits(self, source: &Source, at: usize) -> Vec<Edit> {
        let (line, next) = (&source.lines[at], source.lines.get(at + 1));
        let edit = |count: usize, text| Edit {
            lines: at..at + count,
            text,
            appendix: String::new(),
        };
        match (self, next) {
            _ if at < ENTRIES => Vec::new(),
            (Self::Swap, Some(next)) => vec![edit(2, format!("{}\n{}", next.text, line.text))],
            (Self::Move, _) => vec![Edit {
                appendix: format!("moved: {}\ns_branch back", line.text),
                ..edit(1, "s_branch moved\nback:".into())
            }],
            _ => (self.replacements(source, at).into_iter())
                .map(|text| edit(1, text))
                .collect(),
        }
    }

    fn replacements(self, source: &Source, at: usize) -> Vec<String> {
        let line = &source.lines[at];
        let text = &line.text;
        // Code can be added only where the result is there at once, and where it may spoil SCC.
        let is_at_once =
            !line.instruction.is(InstructionClass::Smem) && line.instruction.message().is_none();
        let result = line
            .result
            .filter(|_| is_at_once && is_scc_dead_after(&source.lines, at));
        match (self, result) {
            (Self::Removal, _) => vec![String::new()],
            (Self::Constant, _) => with_number(text, &CONSTANT, 10, |it| it + 1),
            (Self::Mask, _) => with_number(text, &MASK, 16, |it| {
                it ^ 1 << (at as u32 % (it.max(1).ilog2() + 1))
            }),
            (Self::Offset, _) => with_number(text, &OFFSET, 10, |it| it + 4),
            (Self::Register, _) => with_number(text, &REGISTER, 10, |it| it + 1),
            (Self::Condition, _) => CONDITIONS
                .map(|(old, new)| text.replacen(old, new, 1))
                .into(),
            (Self::Nop, _) => vec![format!("{text}\ns_nop 0")],
            (Self::OneValue, Some((register, value))) => vec![format!(
                "{text}\ns_cmp_eq_u32 {register}, {value:#x}\ns_cmov_b32 {register}, {:#x}",
                value ^ 0x104
            )],
            (Self::Undone, Some((register, _))) => vec![format!(
                "{text}\ns_add_u32 {register}, {register}, 0x1234\ns_sub_u32 {register}, {register}, 0x1234"
            )],
            _ => Vec::new(),
        }
    }
}
