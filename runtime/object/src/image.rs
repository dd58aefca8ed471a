//! Lays a code object out in memory and applies its relocations.

use std::ops::Range;

use object::elf::{self, Rela64};
use object::read::elf::{FileHeader, ProgramHeader, Rela, SectionHeader, Sym};
use object::{LittleEndian as LE, SymbolIndex};

use crate::error::{Error, Result, damaged, within_limit};
use crate::relocation::RelocationKind;
use crate::tables::{Dynamic, SymbolTable};
use crate::{CodeObject, Section};

pub(crate) const SIZE_LIMIT: u64 = 2 << 30;

/// A code object as it lies in memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Image {
    /// The memory from the base address on.
    pub bytes: Vec<u8>,
    /// The parts of it that are in use, in rising order.
    pub segments: Vec<Segment>,
}

/// A part of an [`Image`] that has one set of permissions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// Where it lies, counted from the base address.
    pub addresses: Range<u64>,
    /// Whether kernels may write to it.
    pub writable: bool,
    /// Whether it holds code.
    pub executable: bool,
}

impl<'a> CodeObject<'a> {
    /// The object as it must be to run at the address `base`. It may take up to 2 GiB.
    ///
    /// # Errors
    /// If its segments are damaged or too large, a symbol is undefined, or a relocation needs a
    /// linker or cannot reach its address.
    pub fn load(&self, base: u64) -> Result<Image> {
        let mut parts = match self.is_linked() {
            true => self.linked_segments()?,
            false => self.sections().iter().map(section_as_segment).collect(),
        };
        parts.retain(|(segment, _)| !segment.addresses.is_empty());
        if !parts.is_sorted_by(|(a, _), (b, _)| a.addresses.end <= b.addresses.start) {
            return Err(damaged("the segments overlap"));
        }
        // Code costs many times its size to run, so a small file must not stand for much of it.
        let is_hollow = |(segment, contents): &(Segment, &[u8])| {
            let Range { start, end } = segment.addresses;
            segment.executable && end - start > contents.len() as u64
        };
        if parts.iter().any(is_hollow) {
            return Err(damaged(
                "a segment of code is longer than its bytes in the file",
            ));
        }
        let size = parts.last().map_or(0, |(segment, _)| segment.addresses.end);
        let mut bytes = vec![0; within_limit("the loaded code object", size, SIZE_LIMIT)?];
        for (segment, contents) in &parts {
            let memory = &mut bytes[segment.addresses.start as usize..];
            memory[..contents.len()].copy_from_slice(contents);
        }
        self.relocate(&mut bytes, base)?;
        let segments = parts.into_iter().map(|(segment, _)| segment).collect();
        Ok(Image { bytes, segments })
    }

    fn linked_segments(&self) -> Result<Vec<(Segment, &'a [u8])>> {
        let headers = self.header.program_headers(LE, self.file);
        let headers = headers.map_err(damaged)?.iter();
        let loaded = headers.filter(|header| header.p_type(LE) == elf::PT_LOAD);
        let segments = loaded.map(|header| {
            let (start, size) = (header.p_vaddr(LE), header.p_memsz(LE));
            let contents = header.data(LE, self.file).ok();
            let contents = contents.filter(|contents| contents.len() as u64 <= size);
            let segment = Segment {
                addresses: start..start.checked_add(size)?,
                writable: header.p_flags(LE).contains(elf::PF_W),
                executable: header.p_flags(LE).contains(elf::PF_X),
            };
            Some((segment, contents?))
        });
        let segments: Option<_> = segments.collect();
        segments.ok_or_else(|| damaged("a segment has a wrong size"))
    }

    fn relocate(&self, image: &mut [u8], base: u64) -> Result<()> {
        // The loader takes a linked object's relocations from its dynamic tables alone.
        let kind = match self.is_linked() {
            true => elf::SHT_DYNSYM,
            false => elf::SHT_SYMTAB,
        };
        let symbols = self.symbol_table(kind)?;
        let mut apply_all = |entries: &[Rela64<LE>], origin: u64| {
            entries.iter().try_for_each(|entry| {
                let place = origin.wrapping_add(entry.r_offset(LE));
                let symbol = match entry.symbol(LE, false) {
                    Some(index) => self.value_of(&symbols, index, base)?,
                    None => 0,
                };
                apply(entry, image, base, place, symbol)
            })
        };
        if self.table.is_empty() {
            let dynamic = Dynamic::read(self)?;
            if dynamic.has_short_relocations() {
                return Err(needs_linking("relocations that are not in RELA form"));
            }
            return apply_all(dynamic.relocations()?, 0);
        }
        for (index, header) in self.table.enumerate() {
            let patched = match self.is_linked() {
                true => self.section(index),
                false => self.section(header.info_link(LE)),
            };
            let Some(section) = patched else { continue };
            if matches!(
                header.sh_type(LE),
                elf::SHT_REL | elf::SHT_RELR | elf::SHT_CREL
            ) {
                return Err(needs_linking("relocations that are not in RELA form"));
            }
            if let Some((entries, _)) = header.rela(LE, self.file).map_err(damaged)? {
                apply_all(entries, self.address_in(section, 0))?;
            }
        }
        Ok(())
    }

    fn value_of(&self, symbols: &SymbolTable<'a>, index: SymbolIndex, base: u64) -> Result<u64> {
        let symbol = symbols.symbol(index)?;
        match self.address_of(symbols, index)? {
            Some(address) => Ok(base.wrapping_add(address)),
            None if symbol.is_absolute(LE) => Ok(symbol.st_value(LE)),
            None if symbol.is_weak() && symbol.is_undefined(LE) => Ok(0),
            None => {
                let name = symbols.name(symbol).map_err(damaged)?;
                Err(Error::Undefined(name.escape_ascii().to_string()))
            }
        }
    }
}

fn section_as_segment<'a>(section: &Section<'a>) -> (Segment, &'a [u8]) {
    let segment = Segment {
        addresses: section.address..section.address + section.size,
        writable: section.writable,
        executable: section.executable,
    };
    (segment, section.bytes)
}

fn apply(entry: &Rela64<LE>, image: &mut [u8], base: u64, place: u64, symbol: u64) -> Result<()> {
    let number = entry.r_type(LE, false).0;
    let mut kinds = RelocationKind::LOADABLE.into_iter();
    let (kind, origin) = match kinds.find(|&kind| kind as u32 == number) {
        Some(kind @ RelocationKind::Relative64) => (kind, base),
        Some(kind) => (kind, symbol),
        None if number == 0 => return Ok(()),
        None => return Err(needs_linking(&format!("a relocation of type {number}"))),
    };
    let address = origin.wrapping_add_signed(entry.r_addend(LE));
    let patch = kind
        .patch(base.wrapping_add(place), address)
        .ok_or_else(|| {
            Error::Unsupported(format!(
                "the {kind:?} relocation at {place:#x} cannot reach {address:#x}; use a wider one"
            ))
        })?;
    let from_place = usize::try_from(place)
        .ok()
        .and_then(|at| image.get_mut(at..));
    let bytes = from_place.and_then(|rest| rest.get_mut(..patch.size));
    let bytes = bytes.ok_or_else(|| damaged("a relocation lies outside the image"))?;
    bytes.copy_from_slice(&patch.value.to_le_bytes()[..patch.size]);
    Ok(())
}

pub(crate) fn needs_linking(what: &str) -> Error {
    Error::Unsupported(format!(
        "the object has {what}; link it with a plain `ld.lld -shared` first"
    ))
}
