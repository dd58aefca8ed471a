//! The kernels of a code object.

use std::collections::HashMap;

use wavetrap_isa::registers::KernelDescriptor;

use crate::error::{Result, damaged};
use crate::{CodeObject, KernelMetadata, Symbol, SymbolKind, v2};

/// What a descriptor's symbol ends with.
pub(crate) const SUFFIX: &str = ".kd";

/// A kernel that can be launched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its name for the linker.
    pub name: String,
    /// How to launch it.
    pub descriptor: KernelDescriptor,
    /// Where that descriptor is.
    pub descriptor_address: u64,
    /// Where its first instruction is.
    pub entry: u64,
    /// What the compiler says about it.
    pub metadata: Option<KernelMetadata>,
}

impl<'a> CodeObject<'a> {
    /// The kernels, by the address of their descriptors.
    ///
    /// # Errors
    /// If the metadata is damaged, or a descriptor is cut short.
    pub fn kernels(&self) -> Result<Vec<Kernel>> {
        let metadata = match self.version() {
            Some(2) => v2::metadata(self)?,
            _ => self.metadata()?,
        };
        let mut metadata: HashMap<_, _> = metadata
            .into_iter()
            .map(|it| (it.symbol.clone(), it))
            .collect();
        let mut kernels = Vec::new();
        for (symbol, kernel) in self.bare_kernels()? {
            kernels.push(Kernel {
                metadata: metadata.remove(&*symbol.name),
                ..kernel
            });
        }
        Ok(kernels)
    }

    /// A kernel's own instructions, before relocation, unless its entry is in no code.
    ///
    /// If its symbol has no size, they end with the section or at the next function.
    pub fn code_of(&self, kernel: &Kernel) -> Option<&'a [u8]> {
        let section = self.section_at(kernel.entry).filter(|it| it.executable)?;
        let rest = self.bytes_from(kernel.entry).filter(|it| !it.is_empty())?;
        let symbols = self.symbols_in(section).iter();
        let functions = symbols.filter(|it| it.kind == SymbolKind::Function);
        let ends = functions.map(|it| match it.address > kernel.entry {
            true => it.address,
            false => it.address.saturating_add(it.size),
        });
        let size = ends.filter(|&end| end > kernel.entry).min();
        let size = size.map_or(usize::MAX, |end| (end - kernel.entry) as usize);
        Some(&rest[..size.min(rest.len())])
    }

    /// The kernels without their metadata, each with the symbol of its descriptor.
    pub(crate) fn bare_kernels(&self) -> Result<Vec<(&Symbol<'_>, Kernel)>> {
        // It is the linker that fills in the distance from a descriptor to its code.
        let unlinked = self.symbols().iter().filter(|_| !self.is_linked());
        let unlinked: HashMap<_, _> = unlinked.map(|it| (&*it.name, it.address)).collect();
        let mut kernels = Vec::new();
        for symbol in self.symbols() {
            let (name, descriptor, entry) = match symbol.name.strip_suffix(SUFFIX) {
                _ if symbol.is_v2_kernel => {
                    (&*symbol.name, v2::descriptor(&self.bytes_of(symbol)?), None)
                }
                Some(name) => {
                    let descriptor = KernelDescriptor::from_bytes(self.bytes_of(symbol)?);
                    (name, descriptor, unlinked.get(name).copied())
                }
                None => continue,
            };
            let distance = descriptor.kernel_code_entry_byte_offset();
            let kernel = Kernel {
                name: name.to_owned(),
                descriptor,
                descriptor_address: symbol.address,
                entry: entry.unwrap_or(symbol.address.wrapping_add_signed(distance)),
                metadata: None,
            };
            kernels.push((symbol, kernel));
        }
        Ok(kernels)
    }

    pub(crate) fn bytes_of<const N: usize>(&self, symbol: &Symbol<'_>) -> Result<[u8; N]> {
        let bytes = self
            .bytes_from(symbol.address)
            .and_then(<[u8]>::first_chunk);
        let cut_short = || damaged(format!("`{}` is cut short", symbol.name.escape_debug()));
        bytes.copied().ok_or_else(cut_short)
    }
}
