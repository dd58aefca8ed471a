//! What a wave may yet come to, whichever way its branches go.

use rustc_hash::FxHashSet;
use wavetrap_isa::internal::decode_leniently;
use wavetrap_isa::{Instruction, Isa};

use crate::plumbing::shape::{Condition, Shape};
use crate::{Code, behaviour};

/// The most instructions that a search looks at.
const LONGEST_SEARCH: usize = 1 << 16;

/// Whether a wave at `start` may come to an instruction that `is_wanted`, which also gets its code and
/// its address. Where the search cannot follow the wave, it may.
pub(crate) fn may_reach(
    code: &[Code],
    isa: Isa,
    start: u64,
    is_wanted: impl Fn(&Instruction, &Code, u64) -> bool,
) -> bool {
    let (mut seen, mut open) = (FxHashSet::default(), vec![start]);
    while let Some(pc) = open.pop() {
        let Some(holder) = code.iter().find(|it| it.contains(pc)) else {
            continue;
        };
        // `Code` would list what it has decoded as having run.
        let bytes = &holder.bytes()[(pc - holder.base()) as usize..];
        let (true, Ok(instruction)) = (seen.insert(pc), decode_leniently(isa, bytes)) else {
            continue;
        };
        if is_wanted(&instruction, holder, pc) || seen.len() > LONGEST_SEARCH {
            return true;
        }
        let next = pc.wrapping_add(instruction.size() as u64);
        match behaviour::shape_of(instruction.opcode()) {
            Shape::Jump | Shape::AnyScalarsAndJump => return true,
            Shape::End => {}
            Shape::Branch(Condition::Always) => open.extend(instruction.branch_target(pc)),
            Shape::Branch(_) => {
                open.extend(instruction.branch_target(pc).into_iter().chain([next]))
            }
            _ => open.push(next),
        }
    }
    false
}
