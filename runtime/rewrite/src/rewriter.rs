//! Collects the edits of a program.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;

use wavetrap_analysis::{BlockId, Liveness, Placed};
use wavetrap_isa::{InstructionClass, VgprMsb};
use wavetrap_object::write::{
    Binding, Object, PAGE, Place, RegisterCounts, Section, Symbol, SymbolKind, Visibility,
};

use crate::encode::set_banks;
use crate::item::{Item, Kind, Labels, Source};
use crate::layout::Layout;
use crate::listing::{Edit, Listing};
use crate::program::{GroupId, Groups, leaves_vgprs};
use crate::{Error, FreeRegisters, Obstacle, Patch, Program, Rewritten, output, waits};

const MOST_GLOBAL_BYTES: u32 = 1 << 30;

/// When missing waits and wait states are inserted. They are those that `lint` would report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mending {
    /// If any instruction has been inserted, removed or replaced.
    #[default]
    IfEdited,
    /// Even if nothing has been edited.
    Always,
    /// Never. The patches must then bring their own, and must not undo the original's.
    Never,
}

/// Where a patch goes, relative to an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Before,
    Instead,
    After,
}

/// The edits of one [`Program`].
///
/// Every address that it takes or gives is one of the original, whatever has been edited so far.
/// An edit that fails changes nothing.
pub struct Rewriter<'a> {
    program: &'a Program,
    object: Object,
    edits: BTreeMap<u64, Edit>,
    labels: Labels,
    mending: Mending,
    /// The registers that the patches name.
    counts: BTreeMap<GroupId, RegisterCounts>,
    groups: OnceCell<Groups>,
    liveness: OnceCell<Liveness<'a>>,
}

impl<'a> Rewriter<'a> {
    /// A rewriter with no edits.
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            object: program.object.clone(),
            edits: BTreeMap::new(),
            labels: Labels {
                count: program.pieces.len() + 1,
            },
            mending: Mending::default(),
            counts: BTreeMap::new(),
            groups: OnceCell::new(),
            liveness: OnceCell::new(),
        }
    }

    /// Chooses when missing waits and wait states are inserted.
    pub fn set_mending(&mut self, mending: Mending) {
        self.mending = mending;
    }

    /// The registers whose values the original no longer needs before the instruction at `address`.
    ///
    /// # Errors
    ///
    /// If no instruction starts there.
    pub fn free_registers(&self, address: u64) -> Result<FreeRegisters, Error> {
        let (block, _) = self.instruction_at(address)?;
        let liveness = (self.liveness).get_or_init(|| Liveness::new(self.program.graph()));
        let used = self.groups().used(block);
        let busy = liveness.before(address).map_or(used, |live| live & used);
        Ok(FreeRegisters::all_but(self.program.isa().target(), busy))
    }

    /// The registers that nothing uses in any wave that can get to `address`. Patches can keep
    /// values in them.
    ///
    /// # Errors
    ///
    /// If no instruction starts there.
    pub fn unused_registers(&self, address: u64) -> Result<FreeRegisters, Error> {
        let used = self.groups().used(self.instruction_at(address)?.0);
        Ok(FreeRegisters::all_but(self.program.isa().target(), used))
    }

    /// Adds a variable of `size` zero bytes that the runtime can look up, and gives an address
    /// for [`Patch::address`].
    ///
    /// # Errors
    ///
    /// If the name is empty or in use, if the size is over 1 GiB, or if the alignment is no power of two.
    pub fn add_global(&mut self, name: &str, size: u32, alignment: u32) -> Result<u64, Error> {
        let is_used = self.object.symbols.iter().any(|it| it.name == name);
        if is_used || name.is_empty() || size > MOST_GLOBAL_BYTES || !alignment.is_power_of_two() {
            return Err(Error::Global(name.to_owned()));
        }
        // The end of the code counts as a part of it.
        let address = (end_of(&self.object) + 1).next_multiple_of(PAGE.max(alignment.into()));
        let mut section = Section::new(&format!(".bss.{name}"));
        section.alignment = alignment.into();
        section.address = Some(address);
        section.bytes = vec![0; size as usize];
        self.object.symbols.push(Symbol {
            name: name.to_owned(),
            place: Place::Section {
                index: self.object.sections.len(),
                offset: 0,
            },
            size: size.into(),
            kind: SymbolKind::Object,
            binding: Binding::Global,
            visibility: Visibility::Protected,
        });
        self.object.sections.push(section);
        Ok(address)
    }

    /// Has a patch run whenever a wave gets to the instruction at `address`, by a branch or not.
    /// Several patches for one place run in the order that they were given.
    ///
    /// # Errors
    ///
    /// If no instruction starts there, or if the patch is invalid or cannot run there.
    pub fn insert_before(&mut self, address: u64, patch: impl Into<Patch>) -> Result<(), Error> {
        self.edit(address, Position::Before, &patch.into())
    }

    /// Has a patch run whenever a wave goes on from the instruction at `address` to the next.
    ///
    /// # Errors
    ///
    /// As [`Self::insert_before`], or if the instruction never goes on.
    pub fn insert_after(&mut self, address: u64, patch: impl Into<Patch>) -> Result<(), Error> {
        self.edit(address, Position::After, &patch.into())
    }

    /// Puts a patch in the place of the instruction at `address`.
    ///
    /// # Errors
    ///
    /// As [`Self::insert_before`], or if the instruction has been removed or replaced already.
    pub fn replace(&mut self, address: u64, patch: impl Into<Patch>) -> Result<(), Error> {
        self.edit(address, Position::Instead, &patch.into())
    }

    /// Removes the instruction at `address`. Branches to it then lead to what follows.
    ///
    /// # Errors
    ///
    /// If no instruction starts there, or if it has been removed or replaced already.
    pub fn remove(&mut self, address: u64) -> Result<(), Error> {
        self.replace(address, Patch::new())
    }

    /// Lays the code out, and writes the new object.
    ///
    /// # Errors
    ///
    /// If a patch breaks a rule that no wait mends, if only a part of the code that works out an
    /// address was replaced, or if a kernel cannot have the registers that the patches name.
    pub fn finish(mut self) -> Result<Rewritten, Error> {
        let program = self.program;
        let mut counts = BTreeMap::new();
        for kernel in program.kernels().iter().filter(|_| !self.counts.is_empty()) {
            let group = self.groups().at(program, kernel.entry);
            let named = group.and_then(|it| self.counts.get(&it));
            counts.extend(named.map(|&it| (kernel.name.clone(), it)));
        }
        let mends = match self.mending {
            Mending::IfEdited => !self.edits.is_empty(),
            Mending::Always => true,
            Mending::Never => false,
        };
        let (edits, mut notices) = (std::mem::take(&mut self.edits), Vec::new());
        let lay_out = || {
            let listing = Listing::new(program, edits, self.labels, mends)?;
            let mut layout = Layout::new(program, listing, end_of(&self.object))?;
            if mends {
                notices = waits::mend(&mut layout)?;
            }
            layout.check_prologues()?;
            Ok(layout)
        };
        let layout = lay_out().map_err(|it| program.error(it))?;
        output::write(self.object, &layout, &counts, notices)
    }

    fn groups(&self) -> &Groups {
        self.groups.get_or_init(|| Groups::new(self.program))
    }

    fn instruction_at(&self, address: u64) -> Result<(BlockId, &'a Placed), Error> {
        let found = self.program.instruction_at(address);
        found.ok_or_else(|| self.program.error((address, Obstacle::NoInstruction)))
    }

    fn edit(&mut self, address: u64, position: Position, patch: &Patch) -> Result<(), Error> {
        let (block, placed) = self.instruction_at(address)?;
        let prepared = self.prepare(block, placed, position, patch);
        let (items, counts) = prepared.map_err(|it| self.program.error((address, it)))?;
        if counts != RegisterCounts::default() {
            let known = self.counts.entry(self.groups().of(block)).or_default();
            *known = known.max(counts);
        }
        let edit = self.edits.entry(address).or_default();
        match position {
            Position::Before => edit.before.extend(items),
            Position::Instead => edit.instead = Some(items),
            Position::After => edit.after.extend(items),
        }
        Ok(())
    }

    /// The items of a patch, and the registers that they may add to a kernel's.
    fn prepare(
        &mut self,
        block: BlockId,
        placed: &Placed,
        position: Position,
        patch: &Patch,
    ) -> Result<(Vec<Item>, RegisterCounts), Obstacle> {
        let (program, origin) = (self.program, placed.address);
        self.check_position(block, placed, position)?;
        self.check_targets(block, patch)?;
        let item = |kind| Item {
            kind,
            source: Source::Patch,
            origin,
        };
        let kinds = patch.expand(program, &mut self.labels)?;
        let mut items = Vec::from_iter(kinds.into_iter().map(item));

        let mut has_vgprs = !program.without_vgprs.contains(&origin);
        let mut banks = placed.banks;
        if position == Position::After {
            has_vgprs = leaves_vgprs(&placed.instruction).unwrap_or(has_vgprs);
            banks = VgprMsb::set_by(&placed.instruction).unwrap_or(banks);
        }
        // A replacement sees the VGPRs as its instruction did. An insertion sees the first 256.
        let mut instructions = items.iter().filter_map(Item::instruction);
        if position != Position::Instead && instructions.any(|it| it.is(InstructionClass::Vector)) {
            if !has_vgprs {
                return Err(Obstacle::NoVgprs);
            }
            if banks != VgprMsb::ZERO {
                if let Some(address) = patch.branch_targets().next() {
                    return Err(Obstacle::BadTarget(address));
                }
                let switch = |old, new| set_banks(program.isa(), old, new).map(Kind::Plain);
                items.insert(0, item(switch(banks, VgprMsb::ZERO)?));
                items.push(item(switch(VgprMsb::ZERO, banks)?));
            }
        }

        let mut counts = RegisterCounts::default();
        for instruction in items.iter().filter_map(Item::instruction) {
            counts = counts.max(RegisterCounts::of(instruction, banks));
            banks = VgprMsb::set_by(instruction).unwrap_or(banks);
        }
        // Any wave that gets here has the registers of the original instruction.
        let known = RegisterCounts::of(&placed.instruction, placed.banks);
        Ok((items, counts.beyond(known)))
    }

    fn check_position(
        &self,
        block: BlockId,
        placed: &Placed,
        position: Position,
    ) -> Result<(), Obstacle> {
        let graph = self.program.graph();
        let is_replaced = |it: &Edit| it.instead.is_some();
        match position {
            Position::Instead if self.edits.get(&placed.address).is_some_and(is_replaced) => {
                Err(Obstacle::ReplacedTwice)
            }
            Position::After if graph.last_of(block) == placed && graph[block].next.is_none() => {
                Err(Obstacle::NeverGoesOn)
            }
            _ => Ok(()),
        }
    }

    /// Code of another group may need registers that this one's kernels lack.
    fn check_targets(&self, block: BlockId, patch: &Patch) -> Result<(), Obstacle> {
        let program = self.program;
        let is_own = |address| {
            let other = program.block_at(address);
            other.is_some_and(|it| self.groups().of(it) == self.groups().of(block))
        };
        let is_data = |address| {
            let is_inside = |section: &Section| {
                let offset = section.address.and_then(|it| u64::checked_sub(address, it));
                offset.is_some_and(|it| it <= section.bytes.len() as u64)
            };
            !program.is_code(address) && self.object.sections.iter().any(is_inside)
        };
        let branches = patch.branch_targets().filter(|&it| !is_own(it));
        let addresses = patch.addresses().filter(|&it| !is_data(it) && !is_own(it));
        match branches.chain(addresses).next() {
            Some(address) => Err(Obstacle::BadTarget(address)),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Rewriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Rewriter");
        out.field("edits", &self.edits).finish_non_exhaustive()
    }
}

/// The address after an object's last section.
fn end_of(object: &Object) -> u64 {
    let sections = object.sections.iter();
    let ends = sections.filter_map(|it| Some(it.address? + it.bytes.len() as u64));
    ends.fold(0, u64::max)
}
