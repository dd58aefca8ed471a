//! Turns a program and its edits into one list of items.

use std::collections::{BTreeMap, BTreeSet};

use wavetrap_analysis::Placed;
use wavetrap_object::facts::Facts;
use wavetrap_object::write::PAGE;

use crate::encode::nop;
use crate::error::{Obstacle, Refusal};
use crate::item::{Addend, Destination, Item, Kind, Label, Labels, Padding, Source};
use crate::program::{Piece, Program, ensure, is_filler, symbols_in};

/// What is to happen at one instruction.
#[derive(Debug, Default)]
pub(crate) struct Edit {
    pub(crate) before: Vec<Item>,
    pub(crate) instead: Option<Vec<Item>>,
    pub(crate) after: Vec<Item>,
}

pub(crate) struct Listing {
    pub(crate) items: Vec<Item>,
    pub(crate) labels: Labels,
    /// For a piece that has padding before it, where the piece before it ends.
    pub(crate) before_padding: BTreeMap<Label, Label>,
}

struct Builder<'a> {
    program: &'a Program,
    listing: Listing,
    /// The label after each instruction that reads the PC.
    pcs: BTreeMap<u64, Label>,
    addends: BTreeMap<u64, (Addend, Label, Destination)>,
    /// The addresses in the section that a symbol names or that something holds.
    named: BTreeSet<u64>,
    /// The word that fills new padding.
    nop: u32,
}

impl Listing {
    pub(crate) fn new(
        program: &Program,
        mut edits: BTreeMap<u64, Edit>,
        labels: Labels,
        mends: bool,
    ) -> Result<Self, Refusal> {
        let text = &program.text;
        let symbols = symbols_in(&program.object, text.index).map(|(address, _)| address);
        let mut builder = Builder {
            program,
            listing: Self {
                items: Vec::with_capacity(2 * program.pieces.len()),
                labels,
                before_padding: BTreeMap::new(),
            },
            pcs: BTreeMap::new(),
            addends: BTreeMap::new(),
            named: symbols.chain(text.taken.keys().copied()).collect(),
            nop: nop(program.isa())
                .map_err(|it| (text.addresses.start, it))?
                .words()[0],
        };
        builder.label_sums(&edits)?;
        for (index, piece) in program.pieces.iter().enumerate() {
            let Some((_, position)) = piece.instruction else {
                builder.add_data(index, piece);
                continue;
            };
            let placed = &program.graph().instructions()[position];
            let edit = edits.remove(&piece.start).unwrap_or_default();
            let is_launch = text.launches.contains(&piece.start);
            let alignment = if is_launch {
                builder.kernel_alignment()
            } else {
                1
            };
            builder.start_piece(index, alignment);
            if mends && !is_launch && !edit.before.is_empty() && text.entries.contains(&piece.start)
            {
                builder.repeat_leading_waits(index);
            }
            builder.add_instruction(placed, edit);
        }
        builder.push(text.addresses.end, Kind::Label(Label(program.pieces.len())));
        Ok(builder.listing)
    }
}

impl Builder<'_> {
    fn push(&mut self, origin: u64, kind: Kind) {
        self.listing.items.push(Item {
            kind,
            source: Source::Original,
            origin,
        });
    }

    fn kernel_alignment(&self) -> u64 {
        Facts::of(self.program.isa().target())
            .kernel_alignment
            .into()
    }

    fn label_sums(&mut self, edits: &BTreeMap<u64, Edit>) -> Result<(), Refusal> {
        let is_replaced = |address| edits.get(&address).is_some_and(|it| it.instead.is_some());
        for sum in &self.program.pc_relative {
            let pc = self.listing.labels.fresh();
            self.pcs.insert(sum.start, pc);
            let destination = self.program.destination(sum.destination);
            for &(address, addend) in &sum.addends {
                let is_alike = is_replaced(address) == is_replaced(sum.start);
                ensure(is_alike, address, Obstacle::PartOfAddress)?;
                self.addends.insert(address, (addend, pc, destination));
            }
        }
        Ok(())
    }

    /// Labels a piece, which keeps its offset from a multiple of `alignment`.
    fn start_piece(&mut self, index: usize, alignment: u64) {
        let start = self.program.pieces[index].start;
        if alignment > 1 {
            let end = self.listing.labels.fresh();
            self.listing.before_padding.insert(Label(index), end);
            self.push(start, Kind::Label(end));
            let padding = Padding {
                alignment,
                offset: start % alignment,
                extra: 0,
                filler: self.nop,
            };
            self.push(start, Kind::Padding(padding));
        }
        self.push(start, Kind::Label(Label(index)));
    }

    fn add_data(&mut self, index: usize, piece: &Piece) {
        let (program, start) = (self.program, self.program.text.addresses.start);
        let offsets = (piece.start - start) as usize..(piece.end - start) as usize;
        let is_named = self.named.range(piece.start..piece.end).next().is_some();
        let is_last = index + 1 == program.pieces.len();
        if let Some(filler) = self.filler(&program.bytes()[offsets.clone()])
            && !is_named
            && !is_last
        {
            let alignment = (1 << piece.end.trailing_zeros()).min(self.kernel_alignment());
            let padding = Padding {
                alignment,
                offset: 0,
                extra: offsets.len() as u64 / alignment * alignment,
                filler,
            };
            self.start_piece(index, 1);
            self.push(piece.start, Kind::Padding(padding));
        } else {
            let alignment = program.object.sections[program.text.index].alignment;
            self.start_piece(index, if is_named { alignment.min(PAGE) } else { 1 });
            self.push(piece.start, Kind::Data(offsets));
        }
    }

    /// The word that some bytes repeat, if they are only there to align what follows.
    fn filler(&self, bytes: &[u8]) -> Option<u32> {
        let (words, []) = bytes.as_chunks() else {
            return None;
        };
        let first = words
            .first()
            .filter(|&it| words.iter().all(|word| word == it))?;
        is_filler(self.program.isa(), *first).then(|| u32::from_le_bytes(*first))
    }

    /// A function starts by waiting for its caller's work, and no path may show who that is.
    fn repeat_leading_waits(&mut self, index: usize) {
        let program = self.program;
        let pieces = program.pieces[index..].iter();
        let following =
            pieces.map_while(|it| Some(&program.graph().instructions()[it.instruction?.1]));
        for wait in following.take_while(|it| it.instruction.waits().next().is_some()) {
            self.listing.items.push(Item {
                kind: Kind::Plain(wait.instruction),
                source: Source::Rewriter,
                origin: wait.address,
            });
        }
    }

    fn add_instruction(&mut self, placed: &Placed, edit: Edit) {
        let origin = placed.address;
        self.listing.items.extend(edit.before);
        if let Some(items) = edit.instead {
            self.listing.items.push(Item {
                kind: Kind::Removed,
                source: Source::Patch,
                origin,
            });
            self.listing.items.extend(items);
        } else {
            self.push(origin, self.kind_of(placed));
            if let Some(&pc) = self.pcs.get(&origin) {
                self.push(origin, Kind::Label(pc));
            }
        }
        self.listing.items.extend(edit.after);
    }

    fn kind_of(&self, placed: &Placed) -> Kind {
        let instruction = placed.instruction;
        if let Some(target) = instruction.branch_target(placed.address) {
            return Kind::Branch(instruction, self.program.in_code(target));
        }
        match self.addends.get(&placed.address) {
            Some(&(addend, pc, destination)) => Kind::Relative {
                instruction,
                addend,
                pc,
                destination,
            },
            None => Kind::Plain(instruction),
        }
    }
}
