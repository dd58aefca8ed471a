//! Joins sections, and gives each an address.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use object::elf;

use crate::image::SIZE_LIMIT;
use crate::write::{Error, Section, SectionFlags, SectionType};

/// Memory with different permissions lies on different pages of this many bytes.
pub const PAGE: u64 = 4096;

/// Sections whose names start with one of these and a dot are joined under it.
const FAMILIES: [&str; 5] = [".text", ".rodata", ".data.rel.ro", ".data", ".bss"];

/// A section of the linked object.
pub(super) struct Output {
    pub(super) name: String,
    pub(super) section_type: SectionType,
    pub(super) flags: SectionFlags,
    pub(super) entry_size: u64,
    pub(super) alignment: u64,
    pub(super) link: Option<OutputId>,
    pub(super) info: u32,
    pub(super) address: Option<u64>,
    pub(super) size: u64,
    /// There are none in a section of zeros.
    pub(super) bytes: Vec<u8>,
}

impl Output {
    pub(super) fn new(
        name: &str,
        section_type: SectionType,
        flags: SectionFlags,
        alignment: u64,
    ) -> Self {
        Self {
            name: name.to_owned(),
            section_type,
            flags,
            entry_size: 0,
            alignment,
            link: None,
            info: 0,
            address: None,
            size: 0,
            bytes: Vec::new(),
        }
    }

    /// Its address, or zero if it has none.
    pub(super) fn start(&self) -> u64 {
        self.address.unwrap_or(0)
    }

    pub(super) fn is_loaded(&self) -> bool {
        self.flags.contains(SectionFlags::ALLOC)
    }

    pub(super) fn permissions(&self) -> elf::ProgramFlags {
        let mut permissions = elf::PF_R;
        if self.flags.contains(SectionFlags::WRITE) {
            permissions |= elf::PF_W;
        }
        if self.flags.contains(SectionFlags::EXECUTE) {
            permissions |= elf::PF_X;
        }
        permissions
    }

    pub(super) fn set(&mut self, bytes: Vec<u8>) {
        self.size = bytes.len() as u64;
        self.bytes = bytes;
    }

    /// Returns the offset of what was added.
    pub(super) fn append(&mut self, bytes: &[u8]) -> u64 {
        let offset = self.size;
        if self.section_type != SectionType::NOBITS {
            self.bytes.resize(offset as usize, 0);
            self.bytes.extend(bytes);
        }
        self.size += bytes.len() as u64;
        offset
    }
}

/// The place of an [`Output`] in its [`Layout`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct OutputId(usize);

/// The sections of the linked object.
#[derive(Default)]
pub(super) struct Layout {
    outputs: Vec<Output>,
    /// Where each of the object's sections has gone, unless it is left out.
    places: Vec<Option<(OutputId, u64)>>,
    /// The index of each output's header, once addresses are assigned.
    indices: Vec<u32>,
}

fn too_large(section: &str) -> Error {
    let limit = SIZE_LIMIT >> 30;
    Error::new(format!(
        "the section {section:?} would end past the limit of {limit} GiB"
    ))
}

fn family(name: &str) -> &str {
    let is_member = |family: &&str| {
        let rest = name.strip_prefix(family);
        rest.is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    FAMILIES.into_iter().find(is_member).unwrap_or(name)
}

impl Layout {
    pub(super) fn of(sections: &[Section]) -> Result<Self, Error> {
        let kept = SectionFlags::ALLOC | SectionFlags::WRITE | SectionFlags::EXECUTE;
        let (mut layout, mut joined) = (Self::default(), HashMap::new());
        let mut total = 0u64;
        for section in sections {
            // A section that an earlier link has placed may be in use, whatever its flags say.
            if section.flags.contains(SectionFlags::EXCLUDE) && section.address.is_none() {
                layout.places.push(None);
                continue;
            }
            total = total.saturating_add(section.alignment + section.bytes.len() as u64);
            if total > SIZE_LIMIT {
                return Err(too_large(&section.name));
            }
            let flags = SectionFlags(section.flags.0 & kept.0);
            let mut add = |name| {
                layout.add(Output {
                    address: section
                        .address
                        .filter(|_| flags.contains(SectionFlags::ALLOC)),
                    ..Output::new(name, section.section_type, flags, 1)
                })
            };
            let id = match (section.address, family(&section.name)) {
                (Some(_), _) => add(&section.name),
                (None, name) => *joined
                    .entry((name, section.section_type.0, flags.0))
                    .or_insert_with(|| add(name)),
            };
            let output = &mut layout[id];
            output.alignment = output.alignment.max(section.alignment);
            output.size = output.size.next_multiple_of(section.alignment);
            let offset = output.append(&section.bytes);
            layout.places.push(Some((id, offset)));
        }
        Ok(layout)
    }

    pub(super) fn add(&mut self, output: Output) -> OutputId {
        self.outputs.push(output);
        self.indices.push(self.outputs.len() as u32);
        OutputId(self.outputs.len() - 1)
    }

    pub(super) fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The outputs in the order of their headers.
    pub(super) fn in_order(&self) -> Vec<&Output> {
        let mut numbered = Vec::from_iter(self.indices.iter().zip(&self.outputs));
        numbered.sort_by_key(|&(index, _)| index);
        numbered.into_iter().map(|(_, output)| output).collect()
    }

    pub(super) fn header_index(&self, output: OutputId) -> u32 {
        self.indices[output.0]
    }

    pub(super) fn place_of(&self, section: usize) -> Option<(OutputId, u64)> {
        self.places[section]
    }

    pub(super) fn address_of(&self, section: usize, offset: u64) -> Option<u64> {
        let (output, start) = self.place_of(section)?;
        Some((self[output].start().wrapping_add(start)).wrapping_add(offset))
    }

    /// Puts the sections that have no address after those that have one.
    pub(super) fn assign_addresses(&mut self) -> Result<(), Error> {
        let ends = self.outputs.iter();
        let ends = ends.map(|it| it.start().saturating_add(it.size));
        let fixed = ends
            .zip(&self.outputs)
            .filter(|(_, it)| it.address.is_some());
        let mut free = fixed.map(|(end, _)| end).fold(PAGE, u64::max);

        let is_waiting = |it: &&mut Output| it.is_loaded() && it.address.is_none();
        let mut waiting = Vec::from_iter(self.outputs.iter_mut().filter(is_waiting));
        waiting.sort_by_key(|it| (it.permissions().0, it.section_type == SectionType::NOBITS));
        let mut permissions = None;
        for output in waiting {
            let alignment = match permissions.replace(output.permissions()) {
                Some(last) if last == output.permissions() => output.alignment,
                _ => output.alignment.max(PAGE),
            };
            let address = free.checked_next_multiple_of(alignment);
            let address = address.ok_or_else(|| too_large(&output.name))?;
            output.address = Some(address);
            free = address.saturating_add(output.size);
        }

        let mut order = Vec::from_iter(0..self.outputs.len());
        order.sort_by_key(|&it| self.outputs[it].address.unwrap_or(u64::MAX));
        for (position, index) in order.into_iter().zip(1..) {
            self.indices[position] = index;
        }
        self.check_addresses()
    }

    fn check_addresses(&self) -> Result<(), Error> {
        let mut free = super::encoder().file_header_size();
        for output in self.in_order().into_iter().filter(|it| it.is_loaded()) {
            let (name, start) = (&output.name, output.start());
            if start.saturating_add(output.size) > SIZE_LIMIT {
                return Err(too_large(name));
            }
            if (start < free && output.size > 0) || !start.is_multiple_of(output.alignment) {
                return Err(Error::new(format!(
                    "the section {name:?} at {start:#x} overlaps another or is misaligned; clear its address"
                )));
            }
            free = free.max(start + output.size);
        }
        Ok(())
    }
}

impl Index<OutputId> for Layout {
    type Output = Output;

    fn index(&self, id: OutputId) -> &Output {
        &self.outputs[id.0]
    }
}

impl IndexMut<OutputId> for Layout {
    fn index_mut(&mut self, id: OutputId) -> &mut Output {
        &mut self.outputs[id.0]
    }
}
