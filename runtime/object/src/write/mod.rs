//! Makes relocatable code objects, which `ld.lld -shared` links.
//!
//! ```
//! use wavetrap_isa::Target;
//! use wavetrap_object::{CodeObject, write};
//!
//! let mut object = write::Object::new(Target::Gfx900.into());
//! object.sections.push(write::Section {
//!     name: ".text".into(),
//!     kind: write::SectionKind::Code,
//!     alignment: 256,
//!     bytes: vec![0x00, 0x00, 0x81, 0xbf],
//!     relocations: Vec::new(),
//! });
//! let file = object.to_bytes()?;
//! assert_eq!(CodeObject::parse(&file)?.target(), Target::Gfx900);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod descriptor;
mod elf;
mod note;

pub use crate::SymbolKind;
pub use crate::relocation::RelocationKind;
use crate::{TargetId, header};
pub use descriptor::{DescriptorBuilder, ENTRY_OFFSET};
pub use note::metadata;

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
    /// The names for the linker, no two alike.
    pub symbols: Vec<Symbol>,
    /// What [`metadata`] returns.
    pub metadata: Option<Vec<u8>>,
}

impl Object {
    /// An empty object of the newest version.
    pub fn new(target_id: TargetId) -> Self {
        Self {
            target_id,
            version: *header::VERSIONS.end(),
            sections: Vec::new(),
            symbols: Vec::new(),
            metadata: None,
        }
    }

    /// The ELF file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        elf::write(self)
    }
}

/// Code or data that the linker places as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// Its name, such as `.text`.
    pub name: String,
    /// How it is loaded.
    pub kind: SectionKind,
    /// A power of two.
    pub alignment: u64,
    /// Its contents.
    pub bytes: Vec<u8>,
    /// The places in it that the linker fills in.
    pub relocations: Vec<Relocation>,
}

/// How a section is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SectionKind {
    /// Instructions.
    Code,
    /// Constants.
    ReadOnly,
    /// Variables.
    Data,
    /// Variables that start as zero and take no room in the file.
    Zeroed,
    /// Not loaded.
    Other,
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
    /// It does not.
    Hidden,
    /// It does.
    Protected,
}

/// A place that the linker fills in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// The bytes from its section's start.
    pub offset: u64,
    /// What is put there.
    pub kind: RelocationKind,
    /// What it refers to. A name not in [`Object::symbols`] is global and undefined.
    pub symbol: String,
    /// What is added to the symbol's value.
    pub addend: i64,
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

    /// The line of the metadata that is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}
