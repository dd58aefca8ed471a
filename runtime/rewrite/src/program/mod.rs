//! A code object whose code has been found safe to move.

mod addresses;
mod groups;
mod jumps;
mod pieces;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use wavetrap_analysis::{BlockId, Code, Edge, Graph, Placed};
use wavetrap_isa::registers::kernarg_preload;
use wavetrap_isa::{Isa, Target};
use wavetrap_object::facts::Facts;
use wavetrap_object::write::{self, Base, Object, Relocation, SectionFlags, SymbolKind};
use wavetrap_object::{CodeObject, Kernel};

use crate::error::{Error, Obstacle, Place, Refusal};
use crate::item::{Destination, Label};
pub(crate) use addresses::{PcRelative, uses_pc};
pub(crate) use groups::{GroupId, Groups};
pub(crate) use pieces::{Piece, is_filler, leaves_vgprs};

/// A linked code object, with all that refers to its code.
///
/// Its code is what a wave can reach from a kernel or from a function's symbol. The rest of the
/// section is kept as data.
#[derive(Debug)]
pub struct Program {
    pub(crate) object: Object,
    pub(crate) text: Text,
    kernels: Vec<Kernel>,
    graph: Graph,
    /// The instructions and the data between them, by address.
    pub(crate) pieces: Vec<Piece>,
    pub(crate) pc_relative: Vec<PcRelative>,
    /// The addresses of the instructions before which VGPRs are indexed or have been released.
    pub(crate) without_vgprs: BTreeSet<u64>,
}

/// The section of code, and what the symbols and descriptors say about it.
#[derive(Debug)]
pub(crate) struct Text {
    /// Its position among the object's sections.
    pub(crate) index: usize,
    pub(crate) addresses: Range<u64>,
    /// Where waves start.
    pub(crate) launches: BTreeSet<u64>,
    /// Where waves start and where functions or tables are entered.
    pub(crate) entries: BTreeSet<u64>,
    /// Where functions end.
    pub(crate) ends: BTreeSet<u64>,
    /// The addresses in it that data or instructions hold, each with the address of one holder.
    pub(crate) taken: BTreeMap<u64, u64>,
    functions: Extents,
    objects: Extents,
}

/// The addresses that some symbols cover.
#[derive(Debug, Default)]
struct Extents(Vec<Range<u64>>);

impl Extents {
    fn new(mut ranges: Vec<Range<u64>>) -> Self {
        ranges.sort_by_key(|it| it.start);
        ranges.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
        Self(ranges)
    }

    fn contains(&self, address: u64) -> bool {
        let after = self.0.partition_point(|it| it.start <= address);
        self.0[..after].last().is_some_and(|it| address < it.end)
    }
}

impl Program {
    /// Finds the code of `object`, and checks that it can be moved.
    ///
    /// # Errors
    ///
    /// If the object is damaged or not linked, or has no single section of code. If some code
    /// cannot be moved safely, the error has its place.
    pub fn new(source: &CodeObject<'_>) -> Result<Self, Error> {
        if !source.is_linked() {
            return Err(Error::Unlinked);
        }
        let object = source.to_object()?;
        // Linking checks that the sections are sound, which all else relies on.
        let linked = object.link()?;
        // What is written has the kernels of both symbol tables, even where those disagree.
        let kernels = CodeObject::parse(&linked)?.kernels()?;
        let [range] = &source.code()?[..] else {
            return Err(Error::NotOneSection);
        };
        let isa = range.isa(source.target().into());
        let is_text = |it: &write::Section| {
            let is_code = it.flags.contains(SectionFlags::EXECUTE);
            is_code && it.address == Some(range.address) && it.bytes.len() == range.bytes.len()
        };
        let index = object.sections.iter().position(is_text);
        let (isa, index) = isa.zip(index).ok_or(Error::NotOneSection)?;

        let mut text = Text::new(&object, index, &kernels);
        let graph = text.discover(isa, range.bytes);
        let mut program = Self {
            object,
            text,
            kernels,
            graph,
            pieces: Vec::new(),
            pc_relative: Vec::new(),
            without_vgprs: BTreeSet::new(),
        };
        program.analyse().map_err(|it| program.error(it))?;
        Ok(program)
    }

    fn analyse(&mut self) -> Result<(), Refusal> {
        self.pieces = pieces::split(self)?;
        pieces::check(self)?;
        self.pc_relative = addresses::find(self)?;
        let inside = self.pc_relative.iter();
        let inside = inside.filter(|it| self.text.addresses.contains(&it.destination));
        let inside = Vec::from_iter(inside.map(|it| (it.destination, it.start)));
        addresses::check(self)?;
        self.text.taken.extend(inside);
        jumps::check(self)?;
        self.without_vgprs = pieces::without_vgprs(self);
        Ok(())
    }

    /// The processor and the wave size that patches must be for.
    pub fn isa(&self) -> Isa {
        self.graph.isa()
    }

    /// The object's kernels.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// The control-flow graph. Its blocks that are not reached count as data.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The instructions of each basic block, by rising address.
    pub fn blocks(&self) -> impl Iterator<Item = &[Placed]> {
        self.block_ids().map(|it| self.graph.instructions_of(it))
    }

    /// The instructions that can be edited, by rising address.
    pub fn instructions(&self) -> impl Iterator<Item = &Placed> {
        self.blocks().flatten()
    }

    pub(crate) fn block_ids(&self) -> impl Iterator<Item = BlockId> {
        self.graph.ids().filter(|&it| self.graph[it].is_reached)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.object.sections[self.text.index].bytes
    }

    /// The position of the piece that holds `address`.
    pub(crate) fn piece_at(&self, address: u64) -> Option<usize> {
        let after = self.pieces.partition_point(|it| it.start <= address);
        (self.text.addresses.contains(&address)).then(|| after - 1)
    }

    /// The instruction that starts at `address`, with its block.
    pub(crate) fn instruction_at(&self, address: u64) -> Option<(BlockId, &Placed)> {
        let piece = &self.pieces[self.piece_at(address)?];
        let (block, index) = piece.instruction.filter(|_| piece.start == address)?;
        Some((block, &self.graph.instructions()[index]))
    }

    /// The block that starts at `address`.
    pub(crate) fn block_at(&self, address: u64) -> Option<BlockId> {
        let (block, _) = self.instruction_at(address)?;
        (self.graph.addresses_of(block).start == address).then_some(block)
    }

    /// Whether `address` is that of a byte of an instruction.
    pub(crate) fn is_code(&self, address: u64) -> bool {
        (self.piece_at(address)).is_some_and(|it| self.pieces[it].instruction.is_some())
    }

    /// What a pointer to `address` means. The end of the code may also be the start of some data.
    pub(crate) fn destination(&self, address: u64) -> Destination {
        let starts_there =
            |it: &write::Section| it.address == Some(address) && !it.bytes.is_empty();
        match address == self.text.addresses.end && self.object.sections.iter().any(starts_there) {
            true => Destination::Data(address),
            false => self.in_code(address),
        }
    }

    /// What `address` means to a branch, or to a symbol of the code's own section.
    pub(crate) fn in_code(&self, address: u64) -> Destination {
        match self.piece_at(address) {
            Some(index) => Destination::Code(Label(index), address - self.pieces[index].start),
            None if address == self.text.addresses.end => Label(self.pieces.len()).into(),
            None => Destination::Data(address),
        }
    }

    pub(crate) fn place(&self, address: u64) -> Place {
        let symbols = symbols_in(&self.object, self.text.index);
        let earlier = symbols.filter(|&(at, it)| at <= address && !it.name.is_empty());
        let nearest = earlier.max_by_key(|&(at, it)| (at, it.kind == SymbolKind::Function));
        let nearest = nearest.filter(|_| self.text.addresses.contains(&address));
        Place {
            address,
            symbol: nearest.map(|(at, it)| (it.name.clone(), address - at)),
        }
    }

    pub(crate) fn error(&self, (address, obstacle): Refusal) -> Error {
        let place = self.place(address);
        Error::At { place, obstacle }
    }
}

impl Text {
    fn new(object: &Object, index: usize, kernels: &[Kernel]) -> Self {
        let section = &object.sections[index];
        let start = section.address.unwrap_or(0);
        let addresses = start..start + section.bytes.len() as u64;
        let extents = |kind| {
            let symbols = symbols_in(object, index).filter(move |(_, it)| it.kind == kind);
            symbols.map(|(at, it)| at..at.saturating_add(it.size))
        };
        let target = object.target_id.target;
        let second_entries = kernels.iter().filter_map(|it| preload_entry(it, target));
        let launches = BTreeSet::from_iter(kernels.iter().map(|it| it.entry).chain(second_entries));
        let functions = extents(SymbolKind::Function);
        let starts = functions.clone().map(|it| it.start);
        let ends = functions.clone().filter(|it| !it.is_empty());

        let mut taken = BTreeMap::new();
        for section in &object.sections {
            for relocation in &section.relocations {
                let address = relocated_address(object, relocation);
                let holder = section.address.unwrap_or(0) + relocation.offset;
                let address = address.filter(|it| addresses.contains(it));
                taken.extend(address.map(|it| (it, holder)));
            }
        }
        Self {
            index,
            entries: (starts.filter(|it| addresses.contains(it)))
                .chain(launches.iter().copied())
                .collect(),
            ends: (ends.map(|it| it.end))
                .chain(kernels.iter().map(|it| it.entry))
                .collect(),
            addresses,
            launches,
            taken,
            functions: Extents::new(functions.collect()),
            objects: Extents::new(extents(SymbolKind::Object).collect()),
        }
    }

    /// Follows the code from its entries, and from the tables that it may jump through.
    fn discover(&mut self, isa: Isa, bytes: &[u8]) -> Graph {
        let follow = |text: &Self| {
            let mut code = Code::new(isa, bytes);
            code.address = text.addresses.start;
            code.entries = text.entries.iter().copied().collect();
            code.ends = text.ends.iter().copied().collect();
            Graph::new(&code)
        };
        let graph = follow(self);
        let is_case = |&it: &u64| {
            !self.entries.contains(&it) && self.functions.contains(it) && !self.objects.contains(it)
        };
        let cases = Vec::from_iter(self.taken.keys().copied().filter(is_case));
        if cases.is_empty() || !has_unknown_edges(&graph) {
            return graph;
        }
        self.entries.extend(cases);
        follow(self)
    }

    /// Whether a symbol says that data is at `address`.
    pub(crate) fn is_object(&self, address: u64) -> bool {
        self.objects.contains(address)
    }
}

/// Whether a wave can go to an address that it has in registers, and that the graph does not know.
fn has_unknown_edges(graph: &Graph) -> bool {
    let mut blocks = graph.blocks().iter();
    blocks.any(|it| it.is_reached && it.target == Some(Edge::Unknown))
}

/// Where a kernel's waves start if their arguments are preloaded.
pub(crate) fn preload_entry(kernel: &Kernel, target: Target) -> Option<u64> {
    let words = kernarg_preload::LENGTH.get(target, kernel.descriptor.kernarg_preload().into())?;
    let prologue = Facts::of(target).preload_prologue.filter(|_| words > 0)?;
    Some(kernel.entry.wrapping_add(prologue.into()))
}

/// The symbols of one section, each with its address.
pub(crate) fn symbols_in(
    object: &Object,
    section: usize,
) -> impl Iterator<Item = (u64, &write::Symbol)> + Clone {
    object.symbols.iter().filter_map(move |symbol| {
        let is_inside =
            matches!(symbol.place, write::Place::Section { index, .. } if index == section);
        Some((
            address_of(object, symbol.place).filter(|_| is_inside)?,
            symbol,
        ))
    })
}

fn address_of(object: &Object, place: write::Place) -> Option<u64> {
    match place {
        write::Place::Section { index, offset } => {
            Some(object.sections[index].address?.wrapping_add(offset))
        }
        _ => None,
    }
}

/// The address in the object that a relocation starts from.
pub(crate) fn base_address(object: &Object, base: Base) -> Option<u64> {
    match base {
        Base::Absolute => None,
        Base::Section(index) => object.sections[index].address,
        Base::Symbol(index) => address_of(object, object.symbols[index].place),
    }
}

/// The address in the object that a relocation refers to.
pub(crate) fn relocated_address(object: &Object, relocation: &Relocation) -> Option<u64> {
    Some(base_address(object, relocation.base)?.wrapping_add_signed(relocation.addend))
}

/// Refuses at `address` unless something holds.
pub(crate) fn ensure(holds: bool, address: u64, obstacle: Obstacle) -> Result<(), Refusal> {
    match holds {
        true => Ok(()),
        false => Err((address, obstacle)),
    }
}
