//! Sections, with the types and flags that ELF gives them.

use std::ops::{BitOr, BitOrAssign};

use object::elf;

use super::Relocation;

/// Code or data that the linker places as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// Its name, such as `.text`.
    pub name: String,
    /// What it holds.
    pub section_type: SectionType,
    /// How it is linked and loaded.
    pub flags: SectionFlags,
    /// The size of the entries that the linker may merge, or 0.
    pub entry_size: u64,
    /// Its group's position in [`Object::groups`](super::Object::groups).
    pub group: Option<usize>,
    /// The position of the section whose order the linker makes it follow.
    pub linked_to: Option<usize>,
    /// A power of two.
    pub alignment: u64,
    /// Where it must lie, if it has been linked before.
    pub address: Option<u64>,
    /// Its contents.
    pub bytes: Vec<u8>,
    /// The places in it that the linker fills in.
    pub relocations: Vec<Relocation>,
}

impl Section {
    /// An empty section, with the type and the flags that are customary for its name.
    pub fn new(name: &str) -> Self {
        use {SectionFlags as Flags, SectionType as Type};
        let data = Flags::ALLOC | Flags::WRITE;
        let family = name.strip_prefix('.').and_then(|it| it.split('.').next());
        let (section_type, flags) = match family.unwrap_or_default() {
            "text" | "init" | "fini" => (Type::PROGBITS, Flags::ALLOC | Flags::EXECUTE),
            "rodata" | "rodata1" | "eh_frame" => (Type::PROGBITS, Flags::ALLOC),
            "data" | "data1" => (Type::PROGBITS, data),
            "bss" => (Type::NOBITS, data),
            "init_array" => (Type::INIT_ARRAY, data),
            "fini_array" => (Type::FINI_ARRAY, data),
            "debug_str" | "debug_line_str" => (Type::PROGBITS, Flags::MERGE | Flags::STRINGS),
            other if other.starts_with("note") => (Type::NOTE, Flags::default()),
            _ => (Type::PROGBITS, Flags::default()),
        };
        Self {
            name: name.to_owned(),
            section_type,
            flags,
            entry_size: flags.contains(Flags::MERGE).into(),
            group: None,
            linked_to: None,
            alignment: 1,
            address: None,
            bytes: Vec::new(),
            relocations: Vec::new(),
        }
    }
}

/// What a section holds: ELF's `sh_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectionType(pub u32);

impl SectionType {
    /// Code or data.
    pub const PROGBITS: Self = Self(elf::SHT_PROGBITS.0);
    /// Zeros, which take no room in the file.
    pub const NOBITS: Self = Self(elf::SHT_NOBITS.0);
    /// Notes, such as metadata.
    pub const NOTE: Self = Self(elf::SHT_NOTE.0);
    /// The addresses of constructors.
    pub const INIT_ARRAY: Self = Self(elf::SHT_INIT_ARRAY.0);
    /// The addresses of destructors.
    pub const FINI_ARRAY: Self = Self(elf::SHT_FINI_ARRAY.0);
}

/// How a section is linked and loaded: ELF's `sh_flags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SectionFlags(pub u64);

impl SectionFlags {
    /// It is loaded.
    pub const ALLOC: Self = Self(elf::SHF_ALLOC.0);
    /// Kernels may write to it.
    pub const WRITE: Self = Self(elf::SHF_WRITE.0);
    /// It holds code.
    pub const EXECUTE: Self = Self(elf::SHF_EXECINSTR.0);
    /// The linker may merge equal entries.
    pub const MERGE: Self = Self(elf::SHF_MERGE.0);
    /// Its entries are strings that end in zero.
    pub const STRINGS: Self = Self(elf::SHF_STRINGS.0);
    /// It is ordered as [`Section::linked_to`] is.
    pub const LINK_ORDER: Self = Self(elf::SHF_LINK_ORDER.0);
    /// It is in [`Section::group`].
    pub const GROUP: Self = Self(elf::SHF_GROUP.0);
    /// The linker keeps it although nothing refers to it.
    pub const RETAIN: Self = Self(elf::SHF_GNU_RETAIN.0);
    /// The linker leaves it out, unless it has an address already.
    pub const EXCLUDE: Self = Self(elf::SHF_EXCLUDE.0);

    /// Whether all of `flags` are set.
    pub const fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}

impl BitOr for SectionFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for SectionFlags {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// Sections that the linker keeps or drops together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    /// The position in [`Object::symbols`](super::Object::symbols) of the symbol that names it.
    pub signature: usize,
    /// Whether the linker keeps only one group of that name.
    pub is_comdat: bool,
}
