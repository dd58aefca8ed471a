//! Splits the section of code into instructions and data.

use std::collections::BTreeSet;

use wavetrap_analysis::{BlockId, Edge};
use wavetrap_isa::registers::Message;
use wavetrap_isa::{Flow, Instruction, InstructionClass, Isa, Opcode, Role, decode};

use super::{Program, ensure, symbols_in};
use crate::error::{Obstacle, Refusal};

/// One instruction, or all the bytes between two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) start: u64,
    pub(crate) end: u64,
    /// Its block, and its place among the graph's instructions.
    pub(crate) instruction: Option<(BlockId, usize)>,
}

impl Piece {
    fn data(start: u64, end: u64) -> Option<Self> {
        (start < end).then_some(Self {
            start,
            end,
            instruction: None,
        })
    }
}

pub(super) fn split(program: &Program) -> Result<Vec<Piece>, Refusal> {
    let (graph, addresses) = (program.graph(), &program.text.addresses);
    let mut pieces = Vec::<Piece>::with_capacity(graph.instructions().len());
    let mut free = addresses.start;
    for block in program.block_ids() {
        for index in graph[block].instructions.clone() {
            let placed = &graph.instructions()[index];
            let start = placed.address;
            ensure(free <= start, start, Obstacle::InsideInstruction)?;
            let is_object = program.text.is_object(start);
            ensure(!is_object, start, Obstacle::CodeOrData(start))?;
            pieces.extend(Piece::data(free, start));
            free = placed.end();
            pieces.push(Piece {
                start,
                end: free,
                instruction: Some((block, index)),
            });
        }
    }
    pieces.extend(Piece::data(free, addresses.end));
    Ok(pieces)
}

/// Refuses paths that lead to no instruction, and places inside instructions.
pub(super) fn check(program: &Program) -> Result<(), Refusal> {
    let (graph, text) = (program.graph(), &program.text);
    for kernel in program.kernels() {
        let is_inside = text.addresses.contains(&kernel.entry);
        let obstacle = Obstacle::LeavesCode(kernel.entry);
        ensure(is_inside, kernel.descriptor_address, obstacle)?;
    }
    for &entry in &text.entries {
        let is_empty = !text.launches.contains(&entry) && is_past_code(program, entry);
        let is_sound = program.block_at(entry).is_some() || is_empty;
        ensure(is_sound, entry, Obstacle::Undecodable)?;
    }
    for id in program.block_ids() {
        let (block, address) = (&graph[id], graph.last_of(id).address);
        // A compiler puts nothing after a call or a trap that does not come back.
        let next = block.next.filter(|it| {
            let may_stop = block.calls() || block.flow == Flow::Trap;
            !(may_stop && matches!(it, Edge::NoCode(to) if text.ends.contains(to)))
        });
        for edge in [block.target, next] {
            if let Some(Edge::NoCode(to)) = edge {
                let is_inside = text.addresses.contains(&to) || to == text.addresses.end;
                ensure(is_inside, address, Obstacle::LeavesCode(to))?;
                ensure(is_past_code(program, to), to, Obstacle::Undecodable)?;
            }
        }
    }

    let symbols = symbols_in(&program.object, text.index);
    let bounds = symbols.flat_map(|(at, it)| [at, at.saturating_add(it.size)]);
    for address in bounds.filter(|&it| program.is_code(it)) {
        let is_start = program.instruction_at(address).is_some();
        ensure(is_start, address, Obstacle::InsideInstruction)?;
    }
    for relocation in &program.object.sections[text.index].relocations {
        let address = text.addresses.start + relocation.offset;
        let is_data = !program.is_code(address);
        ensure(is_data, address, Obstacle::InsideInstruction)?;
    }
    Ok(())
}

/// Whether only padding or another function is at `address`. Compilers lead there the paths that
/// no wave takes.
fn is_past_code(program: &Program, address: u64) -> bool {
    let text = &program.text;
    let offset = address.wrapping_sub(text.addresses.start);
    let word = program
        .bytes()
        .get(offset as usize..)
        .and_then(<[u8]>::first_chunk);
    let is_padding = word.is_some_and(|it| is_filler(program.isa(), *it));
    address == text.addresses.end
        || program.block_at(address).is_some()
        || (offset.is_multiple_of(4) && is_padding)
}

/// Whether assemblers or linkers fill gaps with this word.
pub(crate) fn is_filler(isa: Isa, word: [u8; 4]) -> bool {
    word == [0; 4] || decode(isa, &word).is_ok_and(|it| it.is(InstructionClass::Padding))
}

/// Whether VGPRs can be used by their numbers after an instruction, if it changes that.
pub(crate) fn leaves_vgprs(instruction: &Instruction) -> Option<bool> {
    let release = Message::DeallocVgprs.id(instruction.isa().target());
    let message = || instruction.operand(Role::Imm)?.constant();
    match instruction.opcode() {
        Opcode::SSetGprIdxOn => Some(false),
        Opcode::SSetGprIdxOff => Some(true),
        Opcode::SSendmsg if release.is_some_and(|it| message() == Some(it.into())) => Some(false),
        _ => None,
    }
}

/// The instructions that some path reaches while VGPRs are indexed, or after they were released.
pub(super) fn without_vgprs(program: &Program) -> BTreeSet<u64> {
    let graph = program.graph();
    let mut found = BTreeSet::new();
    let starts = program.pieces.iter().filter_map(|it| it.instruction);
    let leaves = |index: usize| leaves_vgprs(&graph.instructions()[index].instruction);
    let mut waiting = Vec::from_iter(starts.filter(|it| leaves(it.1) == Some(false)));
    while let Some((block, index)) = waiting.pop() {
        let next = match index + 1 < graph[block].instructions.end {
            true => vec![(block, index + 1)],
            false => Vec::from_iter(
                (graph[block].successors()).map(|it| (it, graph[it].instructions.start)),
            ),
        };
        for (block, index) in next {
            if found.insert(graph.instructions()[index].address) && leaves(index).is_none() {
                waiting.push((block, index));
            }
        }
    }
    found
}
