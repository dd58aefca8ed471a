//! Which bytes of a code object are instructions, and for which wave size.

use std::collections::BTreeMap;

use object::LittleEndian as LE;
use object::read::elf::FileHeader;
use wavetrap_isa::{Isa, WaveSize};

use crate::error::Result;
use crate::{CodeObject, Section, pal, v2};

/// A part of an executable section.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CodeRange<'a> {
    /// The section.
    pub section: &'a Section<'a>,
    /// Where it starts.
    pub address: u64,
    /// Its contents, before relocation.
    pub bytes: &'a [u8],
    /// What those are.
    pub kind: CodeKind,
}

/// What a [`CodeRange`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CodeKind {
    /// Instructions, with their wave size if the object gives one.
    Instructions(Option<WaveSize>),
    /// The descriptor before a kernel of code object v2, or the file's own headers and tables.
    Data,
}

impl CodeRange<'_> {
    /// The instruction set of its instructions, unless it is data. `usual` serves if it has no wave size.
    pub fn isa(&self, usual: Isa) -> Option<Isa> {
        let CodeKind::Instructions(size) = self.kind else {
            return None;
        };
        Some((size.and_then(|it| Isa::with_wave_size(usual.target(), it))).unwrap_or(usual))
    }
}

impl CodeObject<'_> {
    /// The wave size of its first kernel or shader, if it gives one.
    ///
    /// # Errors
    /// If a kernel's descriptor is cut short, or a shader's notes are damaged.
    pub fn wave_size(&self) -> Result<Option<WaveSize>> {
        Ok(self.wave_sizes()?.first().map(|&(_, size)| size))
    }

    /// Where each kernel or shader starts, with its wave size, by address.
    fn wave_sizes(&self) -> Result<Vec<(u64, WaveSize)>> {
        let mut sizes = Vec::new();
        for (_, kernel) in self.bare_kernels()? {
            let isa = kernel.descriptor.isa(self.target());
            sizes.push((kernel.entry, isa.wave_size()));
        }
        if self.version().is_none() {
            let stages = pal::wave_sizes(self)?.into_iter();
            sizes.extend(stages.map(|(address, size)| (address.unwrap_or(0), size)));
        }
        sizes.sort_by_key(|&(address, _)| address);
        Ok(sizes)
    }

    /// The executable sections, split wherever the wave size changes or data lies in them.
    ///
    /// A function that is no kernel has the wave size of the kernel before it, or else of the first.
    ///
    /// # Errors
    /// As [`Self::wave_size`].
    pub fn code(&self) -> Result<Vec<CodeRange<'_>>> {
        let sizes = self.wave_sizes()?;
        let first = CodeKind::Instructions(sizes.first().map(|&(_, size)| size));
        let mut kinds = BTreeMap::from([(0, first)]);
        let instructions = |(address, size)| (address, CodeKind::Instructions(Some(size)));
        kinds.extend(sizes.into_iter().map(instructions));
        for symbol in self.symbols().iter().filter(|it| it.is_v2_kernel) {
            let end = symbol.address.saturating_add(v2::KERNEL_CODE_SIZE as u64);
            kinds.insert(symbol.address, CodeKind::Data);
            kinds.entry(end).or_insert(first);
        }

        let mut ranges = Vec::new();
        for section in self.sections() {
            if !section.executable || section.bytes.is_empty() {
                continue;
            }
            let end = section.address.saturating_add(section.bytes.len() as u64);
            let start = self.first_instruction(section).min(end);
            let kind = kinds
                .range(..=start)
                .next_back()
                .map_or(first, |(_, &it)| it);
            let mut changes = vec![(section.address, CodeKind::Data), (start, kind)];
            changes.extend(kinds.range(start..end).map(|(&at, &kind)| (at, kind)));
            changes.dedup_by_key(|&mut (_, kind)| kind);
            let ends = changes.iter().skip(1).map(|&(at, _)| at).chain([end]);
            for (&(address, kind), end) in changes.iter().zip(ends) {
                let offset = |address| (address - section.address) as usize;
                let bytes = &section.bytes[offset(address)..offset(end)];
                if !bytes.is_empty() {
                    ranges.push(CodeRange {
                        section,
                        address,
                        bytes,
                        kind,
                    });
                }
            }
        }
        Ok(ranges)
    }

    /// A segment that starts with the ELF header has tables before its first function.
    fn first_instruction(&self, section: &Section<'_>) -> u64 {
        if section.bytes.as_ptr() != self.file.as_ptr() {
            return section.address;
        }
        let mut symbols = self.symbols_in(section).iter();
        let function = symbols.find(|it| it.kind == crate::SymbolKind::Function);
        function
            .map_or(self.header.e_entry(LE), |it| it.address)
            .max(section.address)
    }
}
