//! Makes code objects, for a linker or ready to load.
//!
//! An [`Object`] starts empty or comes from [`CodeObject::to_object`](crate::CodeObject::to_object).
//! [`KernelBuilder`] describes a kernel to add to it.
//!
//! ```
//! use wavetrap::isa::Target;
//! use wavetrap::object::{CodeObject, write};
//!
//! let mut object = write::Object::new(Target::Gfx900.into());
//! let mut text = write::Section::new(".text");
//! text.alignment = 256;
//! text.bytes = vec![0x00, 0x00, 0x81, 0xbf];
//! object.sections.push(text);
//! let file = object.to_bytes()?;
//! assert_eq!(CodeObject::parse(&file)?.target(), Target::Gfx900);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod descriptor;
mod elf;
mod kernel;
mod link;
mod note;
mod registers;
mod removal;
mod section;

pub use crate::SymbolKind;
pub use crate::relocation::RelocationKind;
use crate::{TargetId, header};
pub use descriptor::{DescriptorBuilder, ENTRY_OFFSET, reserved_sgprs};
pub(crate) use elf::{SHN_AMDGPU_LDS, SHT_LLVM_ADDRSIG};
pub use kernel::{Axis, KernelBuilder, LaunchBits};
pub use link::PAGE;
pub use note::metadata_note;
pub use registers::RegisterCounts;
pub use section::{Group, Section, SectionFlags, SectionType};

/// The contents of a code object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// What it is for.
    pub target_id: TargetId,
    /// The code object version, from 4 to 6.
    pub version: u8,
    /// Its code and data.
    pub sections: Vec<Section>,
    /// The groups that its sections are in.
    pub groups: Vec<Group>,
    /// The names for the linker.
    pub symbols: Vec<Symbol>,
    /// The positions of the symbols whose addresses matter, if the linker is told. It may fold the
    /// others into equal ones.
    pub address_significant: Option<Vec<usize>>,
}

impl Object {
    /// An empty object of the newest version.
    pub fn new(target_id: TargetId) -> Self {
        Self {
            target_id,
            version: *header::VERSIONS.end(),
            sections: Vec::new(),
            groups: Vec::new(),
            symbols: Vec::new(),
            address_significant: None,
        }
    }

    /// The relocatable ELF file, which a linker takes.
    ///
    /// # Errors
    ///
    /// If the object contradicts itself, or if a section has an address.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        elf::write(self)
    }

    /// The shared object, which a runtime loads. No other object is linked in.
    ///
    /// # Errors
    ///
    /// If the object contradicts itself or would take over 2 GiB, if a relocation is out of reach
    /// or needs a symbol that is not defined, or if a symbol is common or in LDS.
    pub fn link(&self) -> Result<Vec<u8>, Error> {
        link::link(self)
    }

    /// Removes the sections that are `unwanted`, with their symbols, and gives their names.
    ///
    /// # Errors
    ///
    /// If another section refers to one of them. The object is then unchanged.
    pub fn remove_sections(
        &mut self,
        unwanted: impl Fn(&Section) -> bool,
    ) -> Result<Vec<String>, Error> {
        removal::remove_sections(self, unwanted)
    }
}

/// A name for the linker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The name.
    pub name: String,
    /// What it stands for.
    pub place: Place,
    /// The size of what is there.
    pub size: u64,
    /// What is there.
    pub kind: SymbolKind,
    /// Whether other objects see it.
    pub binding: Binding,
    /// Whether the runtime sees it.
    pub visibility: Visibility,
}

/// What a symbol stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// Something in another object.
    Undefined,
    /// A number.
    Absolute(u64),
    /// A place in this object.
    Section {
        /// The position in [`Object::sections`].
        index: usize,
        /// The bytes from that section's start.
        offset: u64,
    },
    /// Zeroed memory that the linker allocates.
    Common {
        /// A power of two.
        alignment: u64,
    },
    /// LDS that the linker allocates.
    Lds {
        /// A power of two.
        alignment: u64,
    },
}

/// Whether other objects see a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    /// They do not.
    #[default]
    Local,
    /// They do.
    Global,
    /// They do, and may replace it.
    Weak,
}

/// Whether the runtime sees a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visibility {
    /// It does, and may replace it.
    #[default]
    Default,
    /// It does not, and no other code object gets its address.
    Internal,
    /// It does not.
    Hidden,
    /// It does.
    Protected,
}

/// A place that the linker fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// The bytes from its section's start.
    pub offset: u64,
    /// What is put there.
    pub kind: RelocationKind,
    /// What it refers to.
    pub base: Base,
    /// What is added to that.
    pub addend: i64,
}

/// The address that a relocation starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// Zero.
    Absolute,
    /// The address of the symbol at this position in [`Object::symbols`].
    Symbol(usize),
    /// The start of the section at this position in [`Object::sections`].
    Section(usize),
}

/// Why an object, a descriptor or metadata cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    line: Option<usize>,
}

impl Error {
    fn new(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            line: None,
        }
    }

    fn in_kernel(self, name: &str) -> Self {
        Self::new(format!("the kernel `{}`: {self}", name.escape_debug()))
    }

    /// The line of the metadata that is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}
