//! Checks that jumps and calls through registers still arrive once the code has moved.
//!
//! They do if the address was copied whole: from a call, from memory, or from a sum with the PC.

use std::collections::BTreeSet;

use wavetrap_analysis::{BlockId, Edge, Placed};
use wavetrap_isa::{Flow, InstructionClass, Opcode, Register, Role};

use super::{Program, ensure};
use crate::error::{Obstacle, Refusal};

/// One word of the scalar registers, before the instruction at some place in the graph.
type Use = (BlockId, usize, Register);

fn words(register: Register) -> impl Iterator<Item = Register> {
    let indices = (0..register.words).map(move |it| register.index.wrapping_add(it));
    indices.map(move |index| Register::new(register.file, index, 1))
}

pub(super) fn check(program: &Program) -> Result<(), Refusal> {
    let graph = program.graph();
    let mut waiting: Vec<Use> = Vec::new();
    for block in program.block_ids() {
        let jump = &graph.last_of(block).instruction;
        let role = match jump.opcode() {
            Opcode::SCbranchJoin => continue,
            Opcode::SCbranchGFork => Role::Src1,
            _ if matches!(jump.flow(), Flow::Indirect | Flow::IndirectCall) => Role::Src0,
            _ if graph[block].target == Some(Edge::Unknown) => Role::Src0,
            _ => continue,
        };
        let index = graph[block].instructions.end - 1;
        let source = jump.operand(role).and_then(|it| it.register());
        waiting.extend(
            source
                .into_iter()
                .flat_map(words)
                .map(|it| (block, index, it)),
        );
    }
    if waiting.is_empty() {
        return Ok(());
    }

    let sums = program.pc_relative.iter().flat_map(|it| &it.addends);
    let sums = BTreeSet::from_iter(sums.map(|&(address, _)| address));
    let (predecessors, mut seen) = (graph.predecessors(), BTreeSet::new());
    while let Some((block, end, word)) = waiting.pop() {
        if !graph[block].is_reached || !seen.insert((block, end, word)) {
            continue;
        }
        let writes = |&index: &usize| {
            let mut written = graph.instructions()[index].instruction.direct_writes();
            written.any(|it| it.overlaps(word))
        };
        let Some(index) = (graph[block].instructions.start..end).rfind(writes) else {
            let earlier = predecessors[block.index()].iter();
            waiting.extend(earlier.map(|&it| (it, graph[it].instructions.end, word)));
            continue;
        };
        let writer = &graph.instructions()[index];
        let sources = sources(writer, word);
        let is_sound = sources.is_some() || sums.contains(&writer.address);
        ensure(is_sound, writer.address, Obstacle::ComputedAddress)?;
        waiting.extend(sources.into_iter().flatten().map(|it| (block, index, it)));
    }
    Ok(())
}

/// The scalar words that an instruction copies to `word`, unless it computes that.
fn sources(writer: &Placed, word: Register) -> Option<Vec<Register>> {
    let instruction = &writer.instruction;
    match instruction.opcode() {
        Opcode::SMovB32 | Opcode::SMovB64 | Opcode::SCselectB32 | Opcode::SCselectB64 => {
            let register = |role| instruction.operand(role)?.register();
            let position = words(register(Role::Dst)?).position(|it| it == word)?;
            let sources = [Role::Src0, Role::Src1].into_iter().filter_map(register);
            Some(sources.filter_map(|it| words(it).nth(position)).collect())
        }
        Opcode::VReadlaneB32 | Opcode::VReadfirstlaneB32 => Some(Vec::new()),
        _ if matches!(instruction.flow(), Flow::Call | Flow::IndirectCall) => Some(Vec::new()),
        _ => instruction.is(InstructionClass::Smem).then(Vec::new),
    }
}
