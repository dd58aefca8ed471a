//! The kernels of a code object.

use std::collections::HashMap;

use wavetrap_isa::WaveSize;
use wavetrap_isa::registers::KernelDescriptor;

use crate::error::{Result, damaged};
use crate::{CodeObject, KernelMetadata, Symbol};

/// What a descriptor's symbol ends with.
const SUFFIX: &str = ".kd";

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

impl CodeObject<'_> {
    /// The kernels, by the address of their descriptors.
    pub fn kernels(&self) -> Result<Vec<Kernel>> {
        let metadata = self.metadata()?.into_iter();
        let mut metadata: HashMap<_, _> = metadata.map(|it| (it.symbol.clone(), it)).collect();
        let code = self.symbols().iter();
        let code: HashMap<_, _> = code.map(|it| (&*it.name, it.address)).collect();
        let mut kernels = Vec::new();
        for symbol in self.symbols() {
            let Some(name) = symbol.name.strip_suffix(SUFFIX) else {
                continue;
            };
            let descriptor = self.descriptor_at(symbol)?;
            let distance = descriptor.kernel_code_entry_byte_offset();
            // It is the linker that fills the distance in.
            let unlinked = code.get(name).copied().filter(|_| !self.is_linked());
            kernels.push(Kernel {
                name: name.to_owned(),
                descriptor,
                descriptor_address: symbol.address,
                entry: unlinked.unwrap_or(symbol.address.wrapping_add_signed(distance)),
                metadata: metadata.remove(&*symbol.name),
            });
        }
        Ok(kernels)
    }

    /// The wave size of its first kernel, if it has one.
    pub fn wave_size(&self) -> Result<Option<WaveSize>> {
        let first = self.symbols().iter().find(|it| it.name.ends_with(SUFFIX));
        let descriptor = first.map(|symbol| self.descriptor_at(symbol)).transpose()?;
        Ok(descriptor.map(|it| it.isa(self.target()).wave_size()))
    }

    fn descriptor_at(&self, symbol: &Symbol<'_>) -> Result<KernelDescriptor> {
        let bytes = self.sections().iter().find_map(|section| {
            let offset = usize::try_from(symbol.address.checked_sub(section.address)?).ok()?;
            section.bytes.get(offset..)?.first_chunk()
        });
        let bytes = bytes.ok_or_else(|| damaged(format!("`{}` is cut short", symbol.name)))?;
        Ok(KernelDescriptor::from_bytes(*bytes))
    }
}
