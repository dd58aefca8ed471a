//! Compares two programs instruction by instruction.
//!
//! A branch counts as unchanged if it still leads to the same place, so one inserted instruction
//! is one line.
//!
//! ```
//! # use wavetrap_asm::diff::compare;
//! # use wavetrap_isa::Target;
//! let bytes = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
//! let old = bytes(&[0xbf82_0000, 0xbf81_0000]);
//! let new = bytes(&[0xbf82_0001, 0xbf80_0000, 0xbf81_0000]);
//! let lines = compare(Target::Gfx900, &old, &new);
//! assert_eq!(lines.iter().filter(|line| line.is_change()).count(), 1);
//! ```

use similar::{Algorithm, DiffTag};
use wavetrap_isa::{Isa, decode};

use crate::print;

/// The most words of a program that are aligned. What differs between longer ones is one change.
pub const ALIGNED_WORDS: usize = 32 << 10;

/// One instruction of either program, or of both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its offset in the old program, unless it is new.
    pub old: Option<usize>,
    /// Its offset in the new program, unless it is gone.
    pub new: Option<usize>,
    /// Its text. A branch has the offset that it leads to, in the new program if it is there.
    pub text: String,
}

impl Line {
    /// Whether only one program has it.
    pub fn is_change(&self) -> bool {
        self.old.is_none() || self.new.is_none()
    }
}

struct Item {
    offset: usize,
    text: String,
    /// Its bytes, without a branch's distance.
    key: Vec<u8>,
    leads_to: Option<u64>,
}

fn items(isa: Isa, code: &[u8]) -> Vec<Item> {
    let (mut items, mut offset) = (Vec::new(), 0);
    while offset < code.len() {
        let instruction = decode(isa, &code[offset..]).ok();
        let bytes = &code[offset
            ..code
                .len()
                .min(offset + instruction.map_or(4, |it| it.size()))];
        let leads_to = instruction.and_then(|it| it.branch_target(offset as u64));
        let word = || {
            bytes
                .iter()
                .rev()
                .map(|byte| format!("{byte:02x}"))
                .collect::<String>()
        };
        let mut text =
            instruction.map_or_else(|| format!(".long 0x{}", word()), |it| print::text(&it));
        if let (Some(to), Some((start, _))) = (leads_to, text.rsplit_once(' ')) {
            text = format!("{start} -> {:#x}", to as i64);
        } else if instruction.is_some_and(|it| it.ignored_bits() != 0) {
            text += &format!(" ; {}", word());
        }
        items.push(Item {
            offset,
            text,
            key: bytes[2 * usize::from(leads_to.is_some())..].to_vec(),
            leads_to,
        });
        offset += bytes.len();
    }
    items
}

/// The indices of the items that both programs have.
fn align(old: &[Item], new: &[Item]) -> Vec<(usize, usize)> {
    fn keys(items: &[Item]) -> Vec<&[u8]> {
        items.iter().map(|item| item.key.as_slice()).collect()
    }
    let (old, new) = (keys(old), keys(new));
    if old.len().max(new.len()) > ALIGNED_WORDS {
        let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let ends = (same..old.len())
            .rev()
            .zip((same..new.len()).rev())
            .take_while(|&(a, b)| old[a] == new[b])
            .count();
        return (0..same)
            .zip(0..)
            .chain((old.len() - ends..old.len()).zip(new.len() - ends..))
            .collect();
    }
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let equal = operations.iter().filter(|it| it.tag() == DiffTag::Equal);
    equal
        .flat_map(|it| it.old_range().zip(it.new_range()))
        .collect()
}

/// Every instruction of both programs, in order.
pub fn compare(isa: impl Into<Isa>, old: &[u8], new: &[u8]) -> Vec<Line> {
    let isa = isa.into();
    let (old, new) = (items(isa, old), items(isa, new));
    let pairs = align(&old, &new);
    // A place is known by the first instruction at or after it that both programs have.
    let leads_alike = |&(a, b): &(usize, usize)| {
        let old_place = old[a]
            .leads_to
            .map(|to| pairs.partition_point(|&(a, _)| (old[a].offset as u64) < to));
        let new_place = new[b]
            .leads_to
            .map(|to| pairs.partition_point(|&(_, b)| (new[b].offset as u64) < to));
        old_place == new_place
            && (old_place < Some(pairs.len())
                || old.len() != new.len()
                || old[a].leads_to == new[b].leads_to)
    };
    let (mut lines, mut next) = (Vec::new(), (0, 0));
    for (a, b) in pairs
        .iter()
        .copied()
        .filter(leads_alike)
        .chain([(old.len(), new.len())])
    {
        lines.extend(old[next.0..a].iter().map(|it| Line {
            old: Some(it.offset),
            new: None,
            text: it.text.clone(),
        }));
        lines.extend(new[next.1..b].iter().map(|it| Line {
            old: None,
            new: Some(it.offset),
            text: it.text.clone(),
        }));
        lines.extend(old.get(a).zip(new.get(b)).map(|(old, new)| Line {
            old: Some(old.offset),
            new: Some(new.offset),
            text: new.text.clone(),
        }));
        next = (a + 1, b + 1);
    }
    lines
}
