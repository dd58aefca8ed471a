//! What the ELF header of a code object says about its target and version.

use std::ops::RangeInclusive;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::FileHeader;
use wavetrap_isa::Target;

use crate::error::{Error, Result, damaged};
use crate::{Setting, TargetId, container, v2};

pub(crate) type Header = FileHeader64<LE>;

/// The versions that are written. All from the first on are read.
pub(crate) const VERSIONS: RangeInclusive<u8> = 4..=6;
pub(crate) const HSA: elf::OsAbi = elf::OsAbi(64);
/// The ABI version in the header counts from code object version 2.
pub(crate) const FIRST_VERSION: u8 = 2;

/// Settings by their two-bit codes in `e_flags`.
const SETTINGS: [Setting; 4] = [
    Setting::Unsupported,
    Setting::Any,
    Setting::Off,
    Setting::On,
];
/// In code object v3, each feature has one bit.
const V3_XNACK: u32 = 0x100;
const V3_SRAMECC: u32 = 0x200;
const XNACK_SHIFT: u32 = 8;
const SRAMECC_SHIFT: u32 = 10;
/// Version 1 of a generic processor's definition, the only one so far.
const GENERIC_V1: u32 = 1 << 24;

/// The header of any 64-bit little-endian ELF file.
pub(crate) fn parse(bytes: &[u8]) -> Result<&Header> {
    if !bytes.starts_with(b"\x7fELF\x02\x01") {
        return Err(container::other_format(bytes).unwrap_or(Error::NotCodeObject));
    }
    Header::parse(bytes).map_err(damaged)
}

pub(crate) fn is_for_gpu(header: &Header) -> bool {
    header.e_machine(LE) == elf::EM_AMDGPU
}

/// `None` where the object is not for the HSA runtime.
pub(crate) fn version(header: &Header) -> Result<Option<u8>> {
    let ident = header.e_ident();
    let version = ident.abi_version.saturating_add(FIRST_VERSION);
    match ident.os_abi {
        HSA if version <= *VERSIONS.end() => Ok(Some(version)),
        HSA => Err(Error::Unsupported(unsupported_version(version))),
        _ => Ok(None),
    }
}

pub(crate) fn unsupported_version(version: u8) -> String {
    let (first, last) = VERSIONS.into_inner();
    format!("code object version {version} is not supported; build for {first} to {last}")
}

pub(crate) fn target_id(file: &[u8]) -> Result<TargetId> {
    let header = parse(file)?;
    if !is_for_gpu(header) {
        return Err(Error::NotCodeObject);
    }
    let flags = header.e_flags(LE).0;
    let machine = flags.to_le_bytes()[0];
    let target = Target::from_elf_machine(machine).ok_or(Error::UnknownProcessor(machine));
    Ok(match version(header)? {
        None => target?.into(),
        Some(2) => v2::target_id(file, flags, target)?,
        Some(3) => TargetId::fixed(target?, flags & V3_XNACK != 0, flags & V3_SRAMECC != 0),
        Some(_) => TargetId {
            target: target?,
            xnack: SETTINGS[(flags >> XNACK_SHIFT & 3) as usize],
            sramecc: SETTINGS[(flags >> SRAMECC_SHIFT & 3) as usize],
        },
    })
}

pub(crate) fn flags(id: TargetId) -> elf::FileFlags {
    let generic = if id.target.is_generic() {
        GENERIC_V1
    } else {
        0
    };
    let settings = (id.xnack as u32) << XNACK_SHIFT | (id.sramecc as u32) << SRAMECC_SHIFT;
    elf::FileFlags(u32::from(id.target.elf_machine()) | settings | generic)
}
