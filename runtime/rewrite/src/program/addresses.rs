//! Finds the instructions that work out an address from the PC.

use wavetrap_analysis::{Edge, Placed};
use wavetrap_isa::{Flow, Instruction, InstructionClass, Opcode, Register, RegisterFile, Role};

use super::{Program, ensure, has_unknown_edges};
use crate::error::{Obstacle, Refusal};
use crate::item::{Addend, Bits};

/// How many instructions are searched for the uses of an address that comes from the PC.
const MOST_SEARCHED: usize = 256;

/// Instructions that add a constant to the PC.
#[derive(Clone, Debug)]
pub(crate) struct PcRelative {
    /// The address of the one that reads the PC.
    pub(crate) start: u64,
    /// The addresses of those that hold the constant.
    pub(crate) addends: Vec<(u64, Addend)>,
    pub(crate) destination: u64,
    /// The first instruction of its block that does more with the result than to pass it on.
    first_use: Option<Placed>,
}

/// Whether what an instruction does depends on its address, though it is no branch.
pub(crate) fn uses_pc(instruction: &Instruction) -> bool {
    matches!(
        instruction.opcode(),
        Opcode::SGetpcB64
            | Opcode::SAddPcI64
            | Opcode::SPrefetchInstPcRel
            | Opcode::SPrefetchDataPcRel
    )
}

pub(super) fn find(program: &Program) -> Result<Vec<PcRelative>, Refusal> {
    let mut found = Vec::new();
    for block in program.blocks() {
        for (index, placed) in block.iter().enumerate() {
            let rest = &block[index + 1..];
            let sum = match placed.instruction.opcode() {
                Opcode::SGetpcB64 => after_getpc(placed, &rest[..rest.len().min(MOST_SEARCHED)]),
                Opcode::SAddPcI64 => jump_by_constant(placed),
                _ if uses_pc(&placed.instruction) => None,
                _ => continue,
            };
            found.push(sum.ok_or((placed.address, Obstacle::UsesPc))?);
        }
    }
    Ok(found)
}

fn jump_by_constant(jump: &Placed) -> Option<PcRelative> {
    let distance = jump.instruction.operand(Role::Src0)?.constant()?;
    let addend = Addend {
        role: Role::Src0,
        bits: Bits::All,
        is_subtracted: false,
    };
    Some(PcRelative {
        start: jump.address,
        addends: vec![(jump.address, addend)],
        destination: jump.end().wrapping_add(distance),
        first_use: None,
    })
}

fn register(instruction: &Instruction, role: Role) -> Option<Register> {
    instruction.operand(role)?.register()
}

fn reads(placed: &Placed, register: Register) -> bool {
    placed.instruction.reads().any(|it| it.overlaps(register))
}

fn writes(placed: &Placed, register: Register) -> bool {
    placed.instruction.writes().any(|it| it.overlaps(register))
}

/// The constant that an instruction adds to `sum` in place or subtracts from it.
fn constant_step(
    placed: &Placed,
    sum: Register,
    bits: Bits,
    is_subtracted: bool,
) -> Option<(u64, (u64, Addend))> {
    let instruction = &placed.instruction;
    let role = match [Role::Dst, Role::Src0, Role::Src1].map(|it| register(instruction, it)) {
        [dst, first, None] if [dst, first] == [Some(sum); 2] => Role::Src1,
        [dst, None, second] if [dst, second] == [Some(sum); 2] && !is_subtracted => Role::Src0,
        _ => return None,
    };
    let addend = Addend {
        role,
        bits,
        is_subtracted,
    };
    let constant = instruction.operand(role)?.constant()?;
    Some((constant, (placed.address, addend)))
}

fn after_getpc(getpc: &Placed, rest: &[Placed]) -> Option<PcRelative> {
    let pair = register(&getpc.instruction, Role::Dst)?;
    let low = Register::new(pair.file, pair.index, 1);
    let high = Register::new(pair.file, pair.index.checked_add(1)?, 1);
    let scc = Register::new(RegisterFile::Scc, 0, 1);
    let touches = |it: &Placed| reads(it, pair) || writes(it, pair);
    let extends_sign = |it: &Placed| {
        let operands = [Role::Dst, Role::Src0].map(|role| register(&it.instruction, role));
        it.instruction.opcode() == Opcode::SSextI32I16 && operands == [Some(high); 2]
    };

    let mut rest = rest.iter();
    let first = rest.find(|it| touches(it) && !extends_sign(it))?;
    let (distance, addends) = match first.instruction.opcode() {
        Opcode::SAddNcU64 => {
            let (distance, addend) = constant_step(first, pair, Bits::All, false)?;
            (distance, vec![addend])
        }
        opcode => {
            let second = rest.find(|it| touches(it) || reads(it, scc) || writes(it, scc))?;
            let is_subtracted = match (opcode, second.instruction.opcode()) {
                (Opcode::SAddU32, Opcode::SAddcU32) => false,
                (Opcode::SSubU32, Opcode::SSubbU32) => true,
                _ => return None,
            };
            let low = constant_step(first, low, Bits::Low, is_subtracted)?;
            let high = constant_step(second, high, Bits::High, is_subtracted)?;
            let constant = high.0 << 32 | u64::from(low.0 as u32);
            match is_subtracted {
                true => (constant.wrapping_neg(), vec![low.1, high.1]),
                false => (constant, vec![low.1, high.1]),
            }
        }
    };
    Some(PcRelative {
        start: getpc.address,
        addends,
        destination: getpc.end().wrapping_add(distance),
        first_use: first_use(pair, rest.as_slice()),
    })
}

fn first_use(pair: Register, rest: &[Placed]) -> Option<Placed> {
    for placed in rest.iter().take(MOST_SEARCHED) {
        // An indexed operand stands for its whole file in `reads`.
        let mut named = placed.instruction.direct_reads();
        if named.any(|it| it.overlaps(pair)) && !passes_on(&placed.instruction) {
            return Some(*placed);
        }
        if writes(placed, pair) {
            break;
        }
    }
    None
}

/// Whether an instruction only copies, compares or jumps to the addresses that it reads.
fn passes_on(instruction: &Instruction) -> bool {
    let copies = matches!(
        instruction.opcode(),
        Opcode::SMovB32
            | Opcode::SMovB64
            | Opcode::SCselectB32
            | Opcode::SCselectB64
            | Opcode::VMovB32
            | Opcode::VMovB64
            | Opcode::VPkMovB32
            | Opcode::VCndmaskB32
            | Opcode::VWritelaneB32
            | Opcode::VAccvgprWriteB32
    );
    // One half of a pair says nothing of what the other half reads.
    let is_pair = instruction.second().is_some();
    let compares = instruction.is(InstructionClass::Comparison);
    copies || is_pair || compares || instruction.flow() != Flow::Next
}

/// Refuses addresses in the section of which it is not clear how they must follow.
pub(super) fn check(program: &Program) -> Result<(), Refusal> {
    check_return_addresses(program)?;
    let text = &program.text;
    let may_jump_there = has_unknown_edges(program.graph());
    let held = text.taken.iter().map(|(&to, &at)| (at, to, None));
    let computed = program.pc_relative.iter();
    let computed = computed.map(|it| (it.start, it.destination, it.first_use));
    for (holder, address, first_use) in held.chain(computed) {
        if program.is_code(address) {
            if let Some(user) = first_use {
                return Err((user.address, Obstacle::ComputedAddress));
            }
            let is_block = program.block_at(address).is_some();
            ensure(is_block, holder, Obstacle::CodeOrData(address))?;
        } else if text.addresses.contains(&address) {
            let is_empty_function = text.entries.contains(&address);
            let is_data = text.is_object(address) || first_use.is_some() || !may_jump_there;
            ensure(
                is_data || is_empty_function,
                holder,
                Obstacle::CodeOrData(address),
            )?;
        }
    }
    Ok(())
}

/// A call is another way to read the PC.
fn check_return_addresses(program: &Program) -> Result<(), Refusal> {
    let graph = program.graph();
    for block in program.block_ids().filter(|&it| graph[it].calls()) {
        let pair = register(&graph.last_of(block).instruction, Role::Dst);
        let callee = graph[block].target.and_then(Edge::block);
        let user = pair
            .zip(callee)
            .and_then(|(pair, callee)| first_use(pair, graph.instructions_of(callee)));
        if let Some(user) = user {
            return Err((user.address, Obstacle::ComputedAddress));
        }
    }
    Ok(())
}
