//! Gives items their addresses, and puts the distances between them into the instructions.

use std::collections::BTreeMap;

use wavetrap_isa::{Arg, ArgValue, Flow, Instruction, Opcode, Role};
use wavetrap_object::write::PAGE;

use crate::encode::{distance_operand, with_operand};
use crate::error::{Obstacle, Refusal};
use crate::far_branches;
use crate::item::{Addend, Bits, Destination, Item, Kind, Label, Labels, Source};
use crate::listing::Listing;
use crate::program::{Program, ensure, preload_entry};

/// Each round lengthens something, and real code comes to rest after a few.
pub(crate) const MOST_ROUNDS: usize = 64;

/// Items with addresses. Only the code ever moves, so what refers to data from data stays right.
pub(crate) struct Layout<'a> {
    pub(crate) program: &'a Program,
    pub(crate) items: Vec<Item>,
    pub(crate) labels: Labels,
    before_padding: BTreeMap<Label, Label>,
    /// The address after all the object's sections.
    free: u64,
    /// Where each item starts, and then where the last one ends.
    pub(crate) addresses: Vec<u64>,
    label_addresses: Vec<u64>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(program: &'a Program, listing: Listing, free: u64) -> Result<Self, Refusal> {
        let mut layout = Self {
            program,
            items: listing.items,
            labels: listing.labels,
            before_padding: listing.before_padding,
            free,
            addresses: Vec::new(),
            label_addresses: Vec::new(),
        };
        layout.settle()?;
        Ok(layout)
    }

    pub(crate) fn start(&self) -> u64 {
        self.addresses[0]
    }

    pub(crate) fn resolve(&self, destination: Destination) -> u64 {
        match destination {
            Destination::Code(label, offset) => self.label_addresses[label.0] + offset,
            Destination::Data(address) => address,
        }
    }

    /// Where a wave or a load now goes that went to `address`.
    pub(crate) fn moved(&self, address: u64) -> u64 {
        self.resolve(self.program.destination(address))
    }

    /// Where a symbol of the code's section now is that was at `address`.
    pub(crate) fn moved_in_code(&self, address: u64) -> u64 {
        self.resolve(self.program.in_code(address))
    }

    /// Where something now ends that ended at `address`.
    pub(crate) fn moved_end(&self, address: u64) -> u64 {
        match self.program.in_code(address) {
            Destination::Code(label, 0) => {
                let end = self.before_padding.get(&label).unwrap_or(&label);
                self.resolve((*end).into())
            }
            other => self.resolve(other),
        }
    }

    /// The position of the item that has a byte at `address`, or else of the nearest one.
    pub(crate) fn item_at(&self, address: u64) -> usize {
        let after = self.addresses.partition_point(|&it| it <= address);
        after.clamp(1, self.items.len()) - 1
    }

    /// Puts each list before the item at its position, and lays the code out again.
    pub(crate) fn insert(&mut self, lists: BTreeMap<usize, Vec<Item>>) -> Result<(), Refusal> {
        self.splice(lists);
        self.settle()
    }

    fn splice(&mut self, mut lists: BTreeMap<usize, Vec<Item>>) {
        for (position, item) in std::mem::take(&mut self.items).into_iter().enumerate() {
            self.items
                .extend(lists.remove(&position).into_iter().flatten());
            self.items.push(item);
        }
    }

    fn settle(&mut self) -> Result<(), Refusal> {
        for _ in 0..MOST_ROUNDS {
            self.remove_broken_clauses();
            self.assign_addresses();
            let (has_grown, far) = self.update_distances()?;
            if !far.is_empty() {
                let hops = far_branches::relax(self, &far)?;
                self.splice(hops);
            } else if !has_grown {
                return Ok(());
            }
        }
        Err((self.program.text.addresses.start, Obstacle::NoLayout))
    }

    /// `s_clause` is only a hint, but it must not cover instructions of another kind.
    fn remove_broken_clauses(&mut self) {
        for position in 0..self.items.len() {
            let item = &self.items[position];
            let clause = item
                .instruction()
                .filter(|it| it.opcode() == Opcode::SClause);
            let length = clause.and_then(|it| it.operand(Role::Imm)?.constant());
            if length.is_some_and(|it| self.breaks_clause(position, it + 1)) {
                self.items[position].kind = Kind::Removed;
            }
        }
    }

    fn breaks_clause(&self, position: usize, mut left: u64) -> bool {
        for item in &self.items[position + 1..] {
            if item.source != self.items[position].source {
                return true;
            }
            let Some(instruction) = item.instruction() else {
                continue;
            };
            left -= 1;
            if left == 0
                || instruction.flow() != Flow::Next
                || instruction.opcode() == Opcode::SClause
            {
                break;
            }
        }
        false
    }

    /// The code stays where it was if it fits there, and else goes after all other sections.
    fn assign_addresses(&mut self) {
        let text = &self.program.text;
        let mut address = text.addresses.start;
        self.addresses.clear();
        for item in &self.items {
            self.addresses.push(address);
            address += item.size(address);
        }
        self.addresses.push(address);
        if address > text.addresses.end {
            let alignment = self.program.object.sections[text.index].alignment.max(PAGE);
            let first_page = text.addresses.start / alignment * alignment;
            let shift = self.free.next_multiple_of(alignment) - first_page;
            self.addresses.iter_mut().for_each(|it| *it += shift);
        }
        self.label_addresses.resize(self.labels.count, 0);
        for (item, &address) in self.items.iter().zip(&self.addresses) {
            if let Kind::Label(label) = item.kind {
                self.label_addresses[label.0] = address;
            }
        }
    }

    /// Says whether an instruction has grown, and gives the positions of the branches that do not reach.
    fn update_distances(&mut self) -> Result<(bool, Vec<usize>), Refusal> {
        let (mut has_grown, mut far) = (false, Vec::new());
        for position in 0..self.items.len() {
            let Item { kind, origin, .. } = &self.items[position];
            let updated = match *kind {
                Kind::Branch(branch, destination) => {
                    let next = self.addresses[position + 1];
                    let bytes = self.resolve(destination).wrapping_sub(next).cast_signed();
                    let Ok(words) = i16::try_from(bytes / 4) else {
                        far.push(position);
                        continue;
                    };
                    with_distance(&branch, words)
                }
                Kind::Relative {
                    instruction,
                    addend,
                    pc,
                    destination,
                } => {
                    let distance =
                        (self.resolve(destination)).wrapping_sub(self.resolve(pc.into()));
                    with_addend(&instruction, addend, distance)
                }
                _ => continue,
            };
            let updated = updated.map_err(|it| (*origin, it))?;
            if let Kind::Branch(instruction, _) | Kind::Relative { instruction, .. } =
                &mut self.items[position].kind
            {
                has_grown |= updated.size() > instruction.size();
                *instruction = updated;
            }
        }
        Ok((has_grown, far))
    }

    /// Hardware finds a kernel's second entry at a fixed distance from the first.
    pub(crate) fn check_prologues(&self) -> Result<(), Refusal> {
        for kernel in self.program.kernels() {
            if let Some(second) = preload_entry(kernel, self.program.isa().target()) {
                let is_kept =
                    self.moved(second) - self.moved(kernel.entry) == second - kernel.entry;
                ensure(is_kept, kernel.entry, Obstacle::PreloadPrologue)?;
            }
        }
        Ok(())
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (item, &address) in self.items.iter().zip(&self.addresses) {
            match &item.kind {
                Kind::Data(offsets) => bytes.extend(&self.program.bytes()[offsets.clone()]),
                Kind::Padding(padding) => {
                    let filler = padding.filler.to_le_bytes().into_iter().cycle();
                    bytes.extend(filler.take(item.size(address) as usize));
                }
                _ if let Some(original) = self.with_reserved_bits(item) => bytes.extend(original),
                _ => bytes.extend(item.instruction().into_iter().flat_map(Instruction::bytes)),
            }
        }
        bytes
    }

    /// The bytes of an instruction that is as it was, if decoding has cleared some of their bits.
    fn with_reserved_bits(&self, item: &Item) -> Option<&[u8]> {
        let instruction = item.instruction()?;
        let offset = item.origin.checked_sub(self.program.text.addresses.start)?;
        let original = (self.program.bytes().get(offset as usize..))?.get(..instruction.size())?;
        let differs =
            item.source == Source::Original && !instruction.bytes().eq(original.iter().copied());
        let is_unchanged = || {
            let placed = self.program.graph().at(item.origin);
            placed.is_some_and(|it| it.instruction == *instruction)
        };
        (differs && is_unchanged()).then_some(original)
    }

    /// Whether the original or a patch has the item at `address`.
    pub(crate) fn source_at(&self, address: u64) -> Source {
        self.items[self.item_at(address)].source
    }
}

fn with_distance(branch: &Instruction, words: i16) -> Result<Instruction, Obstacle> {
    match distance_operand(branch) {
        Some(old) if old.constant() != Some(i64::from(words).cast_unsigned()) => {
            with_operand(branch, old.role, words)
        }
        _ => Ok(*branch),
    }
}

/// The result is never shorter than `instruction`, so that the layout comes to rest.
fn with_addend(
    instruction: &Instruction,
    addend: Addend,
    distance: u64,
) -> Result<Instruction, Obstacle> {
    let constant = match addend.is_subtracted {
        true => distance.wrapping_neg(),
        false => distance,
    };
    let (constant, mask) = match addend.bits {
        Bits::Low => (constant, u32::MAX.into()),
        Bits::High => (constant >> u32::BITS, u32::MAX.into()),
        Bits::All => (constant, u64::MAX),
    };
    let suits = |candidate: &Instruction| {
        let held = candidate.operand(addend.role).and_then(|it| it.constant());
        held.is_some_and(|it| (it ^ constant) & mask == 0) && candidate.size() >= instruction.size()
    };
    let literals = [
        ArgValue::Literal(constant as u32),
        ArgValue::Literal64(constant),
    ];
    let others = literals.into_iter().map(Arg::new);
    let others = others.filter_map(|it| with_operand(instruction, addend.role, it).ok());
    let mut candidates = [*instruction].into_iter().chain(others);
    candidates.find(suits).ok_or(Obstacle::NoLayout)
}
