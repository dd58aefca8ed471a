//! Compares two programs instruction by instruction, and data word by word.
//!
//! A branch counts as unchanged if it still leads to the same place, so one inserted instruction
//! is one line. Programs with different bytes always have a line that is a change.
//!
//! ```
//! use wavetrap::asm::diff::compare;
//! use wavetrap::isa::Target;
//!
//! let bytes = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
//! let old = bytes(&[0xbf82_0000, 0xbf81_0000]);
//! let new = bytes(&[0xbf82_0001, 0xbf80_0000, 0xbf81_0000]);
//! let lines = compare(Target::Gfx900, &old, &new);
//! assert_eq!(lines.iter().filter(|line| line.is_change()).count(), 1);
//! ```

use std::hash::Hash;

use similar::{Algorithm, DiffTag};
use wavetrap_isa::{Isa, decode};

use crate::print;

/// How many items of each side are aligned at once. It bounds the time that an item costs.
const WINDOW: usize = 1024;
/// How many equal items in a row are taken as a sign that two sides are back in step.
const ANCHOR: usize = 8;

/// One item of either side, or of both. Its places are byte offsets, or in a list indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its place in the old side, unless it is new.
    pub old: Option<usize>,
    /// Its place in the new side, unless it is gone.
    pub new: Option<usize>,
}

impl Line {
    /// Whether only one side has it.
    pub fn is_change(&self) -> bool {
        self.old.is_none() || self.new.is_none()
    }
}

/// Every instruction of both programs, in order.
pub fn compare(isa: impl Into<Isa>, old: &[u8], new: &[u8]) -> Vec<Line> {
    let isa = isa.into();
    let (old, new) = (Program::new(isa, old), Program::new(isa, new));
    let mut pairs = align(&old.keys, &new.keys);
    let (old_kept, new_kept): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    pairs.retain(|&(a, b)| old.destination(a, &old_kept) == new.destination(b, &new_kept));
    let mut lines = lines(&pairs, old.keys.len(), new.keys.len());
    for line in &mut lines {
        line.old = line.old.map(|index| old.offsets[index]);
        line.new = line.new.map(|index| new.offsets[index]);
    }
    lines
}

/// Every word of both sides, in order. The last may be incomplete.
pub fn compare_words(old: &[u8], new: &[u8]) -> Vec<Line> {
    let [old, new] = [old, new].map(|bytes| Vec::from_iter(bytes.chunks(4)));
    let mut lines = compare_lists(&old, &new);
    for line in &mut lines {
        line.old = line.old.map(|index| 4 * index);
        line.new = line.new.map(|index| 4 * index);
    }
    lines
}

/// Every item of both lists, in order.
pub fn compare_lists<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Line> {
    lines(&align(old, new), old.len(), new.len())
}

/// The text of the instruction at `offset`. A branch has the offset that it leads to.
pub fn instruction_text(isa: impl Into<Isa>, code: &[u8], offset: usize) -> String {
    let Ok(instruction) = decode(isa.into(), code.get(offset..).unwrap_or_default()) else {
        return word_text(code, offset);
    };
    let text = print::text(&instruction);
    match (
        instruction.branch_target(offset as u64),
        text.rsplit_once(' '),
    ) {
        (Some(to), Some((start, _))) if to.cast_signed() < 0 => {
            format!("{start} -> -{:#x}", to.wrapping_neg())
        }
        (Some(to), Some((start, _))) => format!("{start} -> {to:#x}"),
        _ if instruction.ignored_bits() != 0 => {
            format!("{text} ; {}", digits(&code[offset..][..instruction.size()]))
        }
        _ => text,
    }
}

/// The word at `offset`, as a directive.
pub fn word_text(bytes: &[u8], offset: usize) -> String {
    let rest = bytes.get(offset..).unwrap_or_default();
    match rest.get(..4) {
        Some(word) => format!(".long 0x{}", digits(word)),
        None => {
            let bytes: Vec<_> = rest.iter().map(|byte| format!("{byte:#04x}")).collect();
            format!(".byte {}", bytes.join(", "))
        }
    }
}

fn digits(bytes: &[u8]) -> String {
    bytes
        .iter()
        .rev()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

struct Program<'a> {
    isa: Isa,
    code: &'a [u8],
    /// Where each instruction starts.
    offsets: Vec<usize>,
    /// Whether each is a branch, and its bytes without a branch's distance.
    keys: Vec<(bool, &'a [u8])>,
}

/// Where a branch leads, in terms that outlast an insertion.
#[derive(PartialEq)]
enum Destination {
    /// This far before the start.
    Before(u64),
    /// This far into an instruction that has this many unchanged ones before it.
    Within { kept_before: usize, offset: usize },
    /// This far past the end.
    After(usize),
}

impl<'a> Program<'a> {
    fn new(isa: Isa, code: &'a [u8]) -> Self {
        let (mut offsets, mut keys, mut offset) = (Vec::new(), Vec::new(), 0);
        while offset < code.len() {
            let instruction = decode(isa, &code[offset..]).ok();
            let end = code
                .len()
                .min(offset + instruction.map_or(4, |it| it.size()));
            let is_branch = instruction.is_some_and(|it| it.branch_target(0).is_some());
            let distance_size = if is_branch { size_of::<i16>() } else { 0 };
            offsets.push(offset);
            keys.push((is_branch, &code[offset + distance_size..end]));
            offset = end;
        }
        Self {
            isa,
            code,
            offsets,
            keys,
        }
    }

    /// `kept` are the indices of the instructions that both programs have.
    fn destination(&self, index: usize, kept: &[usize]) -> Option<Destination> {
        let (is_branch, _) = self.keys[index];
        let offset = is_branch.then_some(self.offsets[index])?;
        let branch = decode(self.isa, &self.code[offset..]).ok()?;
        let to = branch.branch_target(offset as u64)?.cast_signed();
        Some(match usize::try_from(to) {
            Err(_) => Destination::Before(to.unsigned_abs()),
            Ok(to) if to > self.code.len() => Destination::After(to - self.code.len()),
            Ok(to) if to == self.code.len() => Destination::Within {
                kept_before: kept.len(),
                offset: 0,
            },
            Ok(to) => {
                let index = self.offsets.partition_point(|&start| start <= to) - 1;
                Destination::Within {
                    kept_before: kept.partition_point(|&it| it < index),
                    offset: to - self.offsets[index],
                }
            }
        })
    }
}

/// The indices of the items that both sides have, in time that grows as the sides do.
fn align<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
    loop {
        while a < old.len() && new.get(b) == Some(&old[a]) {
            pairs.push((a, b));
            (a, b) = (a + 1, b + 1);
        }
        let (old, new) = (&old[a..], &new[b..]);
        if old.len().max(new.len()) <= WINDOW || old.is_empty() || new.is_empty() {
            pairs.extend(align_exactly(old, new).map(|(x, y)| (a + x, b + y)));
            return pairs;
        }
        let (old_size, new_size) = next_anchor(old, new);
        for start in (0..old_size.min(new_size)).step_by(WINDOW) {
            let window = |size: usize| start..size.min(start + WINDOW);
            let found = align_exactly(&old[window(old_size)], &new[window(new_size)]);
            pairs.extend(found.map(|(x, y)| (a + start + x, b + start + y)));
        }
        (a, b) = (a + old_size, b + new_size);
    }
}

/// How many items of each side come before the nearest run that both have, or else all of them.
fn next_anchor<T: Hash + Eq>(old: &[T], new: &[T]) -> (usize, usize) {
    let mut seen = [foldhash::HashMap::default(), foldhash::HashMap::default()];
    for distance in 0..old.len().max(new.len()) {
        if let Some(run) = old.get(distance..distance + ANCHOR) {
            if let Some(&other) = seen[1].get(run) {
                return (distance, other);
            }
            seen[0].entry(run).or_insert(distance);
        }
        if let Some(run) = new.get(distance..distance + ANCHOR) {
            if let Some(&other) = seen[0].get(run) {
                return (other, distance);
            }
            seen[1].entry(run).or_insert(distance);
        }
    }
    (old.len(), new.len())
}

fn align_exactly<T: Hash + Ord>(
    old: &[T],
    new: &[T],
) -> impl Iterator<Item = (usize, usize)> + use<T> {
    let operations = similar::capture_diff_slices(Algorithm::Myers, old, new);
    let equal = operations
        .into_iter()
        .filter(|it| it.tag() == DiffTag::Equal);
    equal.flat_map(|it| it.old_range().zip(it.new_range()))
}

/// A line for each of `pairs`, and for each index that is in none.
fn lines(pairs: &[(usize, usize)], old_count: usize, new_count: usize) -> Vec<Line> {
    let (mut lines, mut next) = (Vec::new(), (0, 0));
    let line = |old, new| Line { old, new };
    for &(a, b) in pairs.iter().chain([&(old_count, new_count)]) {
        lines.extend((next.0..a).map(|a| line(Some(a), None)));
        lines.extend((next.1..b).map(|b| line(None, Some(b))));
        lines.extend((a < old_count).then(|| line(Some(a), Some(b))));
        next = (a + 1, b + 1);
    }
    lines
}
