//! Follows the addresses that code works out from its own PC.

use std::collections::BTreeMap;

use wavetrap_isa::{Flow, Opcode, Register, RegisterFile, Role, Value};

use super::{Graph, Placed};

/// One word of the scalar registers, or SCC.
type Location = (RegisterFile, u8);

const SCC: Location = (RegisterFile::Scc, 0);

/// The words that hold the same part of an address on every path.
#[derive(Clone, Default)]
struct Known(BTreeMap<Location, u32>);

fn words_of(register: Register) -> impl Iterator<Item = Location> {
    (0..register.words).map(move |word| (register.file, register.index.wrapping_add(word)))
}

impl Known {
    fn register(&self, register: Register) -> Option<u64> {
        let mut words = words_of(register).take(2).zip([0, 32]);
        words.try_fold(0, |value, (word, shift)| {
            Some(value | u64::from(*self.0.get(&word)?) << shift)
        })
    }

    fn operand(&self, placed: &Placed, role: Role) -> Option<u64> {
        let operand = placed.instruction.operand(role)?;
        match operand.register() {
            Some(register) => self.register(register),
            None => operand.constant(),
        }
    }

    /// What an instruction gives its destination and SCC, if it is a step in working out an address.
    fn result(&self, placed: &Placed) -> Option<(u64, Option<bool>)> {
        let instruction = &placed.instruction;
        let [first, second] = [Role::Src0, Role::Src1].map(|role| self.operand(placed, role));
        let carry = || self.0.get(&SCC).copied().map(u64::from);
        let low = |value: u64| u64::from(value as u32);
        let sum = |carry: u64| Some(low(first?) + low(second?) + carry);
        let difference = |borrow: u64| Some(low(first?).wrapping_sub(low(second?) + borrow));
        let with_carry = |wide: u64| (wide, Some(wide >> 32 != 0));
        // A literal that could have been an inline zero is one that the linker has yet to fill in.
        let is_blank = |value| matches!(value, Value::Literal(0) | Value::Literal64(0));
        let is_unlinked = instruction.operands().any(|it| is_blank(it.value));
        Some(match instruction.opcode() {
            Opcode::SGetpcB64 => (placed.end(), None),
            Opcode::SAddcU32 => with_carry(sum(carry()?)?),
            Opcode::SSubbU32 => with_carry(difference(carry()?)?),
            _ if is_unlinked => return None,
            Opcode::SAddU32 => with_carry(sum(0)?),
            Opcode::SSubU32 => with_carry(difference(0)?),
            Opcode::SAddI32 => (sum(0)?, None),
            Opcode::SAddNcU64 => (first?.wrapping_add(second?), None),
            Opcode::SSextI32I16 => (i64::from(first? as i16).cast_unsigned(), None),
            Opcode::SMovB32 | Opcode::SMovB64 => (
                self.register(instruction.operand(Role::Src0)?.register()?)?,
                None,
            ),
            _ => return None,
        })
    }

    fn execute(&mut self, placed: &Placed) {
        let instruction = &placed.instruction;
        if self.0.is_empty() && instruction.opcode() != Opcode::SGetpcB64 {
            return;
        }
        let result = self.result(placed);
        for register in instruction
            .direct_writes()
            .filter(|it| !it.file.is_vector())
        {
            words_of(register).for_each(|word| _ = self.0.remove(&word));
        }
        let dst = instruction.operand(Role::Dst).and_then(|it| it.register());
        if let Some(((value, carry), dst)) = result.zip(dst) {
            (self.0).extend(words_of(dst).zip([value as u32, (value >> 32) as u32]));
            self.0.extend(carry.map(|it| (SCC, it.into())));
        }
    }

    /// Where a jump or a call through registers leads.
    fn destination(&self, placed: &Placed) -> Option<u64> {
        let source = self.operand(placed, Role::Src0)?;
        match placed.instruction.opcode() {
            Opcode::SSetpcB64 | Opcode::SSwappcB64 => Some(source),
            Opcode::SAddPcI64 => Some(placed.end().wrapping_add(source)),
            _ => None,
        }
    }

    fn join(&mut self, other: &Self) -> bool {
        let before = self.0.len();
        self.0
            .retain(|word, value| other.0.get(word) == Some(value));
        self.0.len() < before
    }
}

/// The destination of each jump and call through registers that has just one, by its address.
///
/// A function is taken to keep the addresses that its caller uses afterwards.
pub(super) fn jumps(graph: &Graph) -> BTreeMap<u64, u64> {
    let is_indirect = |flow| matches!(flow, Flow::Indirect | Flow::IndirectCall);
    let mut jumps = BTreeMap::new();
    if !graph.blocks().iter().any(|it| is_indirect(it.flow)) {
        return jumps;
    }
    let run = |block, known: &mut Known| {
        for placed in graph.instructions_of(block) {
            if is_indirect(placed.instruction.flow()) {
                jumps.remove(&placed.address);
                jumps.extend(known.destination(placed).map(|it| (placed.address, it)));
            }
            known.execute(placed);
        }
    };
    let predecessors = graph.predecessors();
    let orphans = graph.ids().filter(|it| predecessors[it.index()].is_empty());
    let starts = orphans.chain(graph.entries().iter().copied());
    graph.flow_forwards(starts.map(|it| (it, Known::default())), run, Known::join);
    jumps
}
