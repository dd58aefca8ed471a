//! Finds the bundles in a file: a host's object, program or library, or an archive of those.

use std::collections::VecDeque;
use std::vec;

use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectSection};

use crate::bundle::{self, Bundle, Embedded};
use crate::error::{Error, Result, damaged};
use crate::header;

/// The sections that hold bundles. A linked Windows program keeps eight letters of a name.
const HOST_SECTIONS: [&[u8]; 4] = [
    b".hip_fatbin",
    b".hip_fat",
    b".llvm.offloading",
    b".llvm.of",
];
/// With `-fgpu-rdc`, each processor's bitcode is in a section that is named like this.
const ENTRY_SECTION: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// Files that people mistake for code objects: how each begins, and what to do about it.
const OTHER_FORMATS: &[(&[u8], &str)] = &[
    (
        b"BC\xc0\xde",
        "LLVM bitcode; compile and link it to a code object",
    ),
    (b"\x03\x02\x23\x07", "SPIR-V; compile it to a code object"),
    (b"\0asm\x01\0\0\0", "WebAssembly, and holds no GPU code"),
    (b"!<thin>\n", "a thin archive; name the files that it lists"),
    (b"\x1f\x8b\x08", "compressed by gzip; unpack it"),
    (b"\xfd7zXZ\0", "compressed by xz; unpack it"),
    (b"\x28\xb5\x2f\xfd", "compressed by zstd; unpack it"),
    (b"PK\x03\x04", "a zip file; unpack it"),
];

/// Whether `bytes` are a file of some known format, and so not raw machine code.
pub fn is_container(bytes: &[u8]) -> bool {
    match FileKind::parse(bytes) {
        // Only two bytes mark COFF, and an instruction can begin with them.
        Ok(FileKind::Coff) => object::File::parse(bytes).is_ok() || names_a_section(bytes),
        Ok(_) => true,
        Err(_) => {
            bundle::is_bundle(bytes)
                || bytes.starts_with(&object::elf::ELFMAG)
                || bytes.starts_with(&object::archive::MAGIC)
                || other_format(bytes).is_some()
        }
    }
}

/// Whether a COFF header is followed by a section's name, though the rest may be cut off.
fn names_a_section(coff: &[u8]) -> bool {
    const HEADER: usize = size_of::<object::pe::ImageFileHeader>();
    coff.get(HEADER - 4..HEADER - 2) == Some(&[0, 0]) && coff.get(HEADER) == Some(&b'.')
}

/// The error for a file in one of the formats that are known but not read.
pub(crate) fn other_format(bytes: &[u8]) -> Option<Error> {
    let mut formats = OTHER_FORMATS.iter();
    let (_, what) = formats.find(|(magic, _)| bytes.starts_with(magic))?;
    Some(Error::Unsupported(format!("this is {what}")))
}

/// The bundles in a file. A code object that stands alone counts as a bundle of one.
///
/// Compressed bundles are expanded one at a time, each to at most 4 GiB.
///
/// # Errors
/// If the file is of another kind, is damaged, or is for a host and has no GPU code. A fault within
/// one bundle is an error of the iterator.
pub fn bundles(file: &[u8]) -> Result<Bundles<'_>> {
    let mut places = VecDeque::new();
    if file.starts_with(&object::archive::MAGIC) {
        for member in ArchiveFile::parse(file).map_err(damaged)?.members() {
            let bytes = member.and_then(|it| it.data(file)).map_err(damaged)?;
            // Most members are for the host alone.
            if is_container(bytes) && FileKind::parse(bytes) != Ok(FileKind::CoffImport) {
                find_places(bytes, &mut places)?;
            }
        }
    } else if let Some(error) = other_format(file) {
        return Err(error);
    } else if is_container(file) {
        find_places(file, &mut places)?;
    } else {
        return Err(Error::NotCodeObject);
    }
    match places.is_empty() {
        true => Err(Error::NoGpuCode),
        false => Ok(Bundles { places }),
    }
}

/// The code objects in a file: the entries of all its [`bundles`].
///
/// # Errors
/// As [`bundles`].
pub fn code_objects(file: &[u8]) -> Result<CodeObjects<'_>> {
    Ok(CodeObjects {
        bundles: bundles(file)?,
        entries: Vec::new().into_iter(),
    })
}

/// A part of a file that holds GPU code.
#[derive(Debug)]
enum Place<'a> {
    /// One entry, which is in no bundle.
    Alone(Embedded<'a>),
    /// Bundles in a row, with zeros between them.
    Bundles(&'a [u8]),
    /// A host program without a section table, in which a bundle can be anywhere.
    Unmarked(&'a [u8]),
}

fn find_places<'a>(file: &'a [u8], places: &mut VecDeque<Place<'a>>) -> Result<()> {
    if bundle::is_bundle(file) {
        places.push_back(Place::Bundles(file));
        return Ok(());
    }
    if header::parse(file).is_ok_and(header::is_for_gpu) || other_format(file).is_some() {
        places.push_back(Place::Alone(Embedded::new(None, file.into())));
        return Ok(());
    }
    let host = match FileKind::parse(file) {
        Ok(FileKind::MachOFat32 | FileKind::MachOFat64) => return Ok(()),
        _ => object::File::parse(file).map_err(damaged)?,
    };
    if host.sections().next().is_none() {
        places.push_back(Place::Unmarked(file));
    }
    let mut total = 0;
    for section in host.sections() {
        let name = section.name_bytes().map_err(damaged)?;
        let entry = name.strip_prefix(ENTRY_SECTION);
        let entry = entry.filter(|id| bundle::is_for_device(id));
        if entry.is_none() && !HOST_SECTIONS.contains(&name) {
            continue;
        }
        let bytes = section.data().map_err(damaged)?;
        total += bytes.len() + name.len();
        if total > file.len() {
            return Err(damaged("the sections are larger than the file"));
        }
        places.push_back(match entry {
            Some(id) => Place::Alone(Embedded::new(Some(id), bytes.into())),
            None => Place::Bundles(bytes),
        });
    }
    Ok(())
}

/// What [`bundles`] returns. It ends after an error.
#[derive(Debug)]
pub struct Bundles<'a> {
    /// What is not opened yet.
    places: VecDeque<Place<'a>>,
}

impl<'a> Bundles<'a> {
    fn open(&mut self, bytes: &'a [u8], rest: fn(&'a [u8]) -> Place<'a>) -> Result<Bundle<'a>> {
        let (bundle, size) = bundle::open(bytes).inspect_err(|_| self.places.clear())?;
        self.places.push_front(rest(&bytes[size..]));
        Ok(bundle)
    }
}

impl<'a> Iterator for Bundles<'a> {
    type Item = Result<Bundle<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.places.pop_front()? {
                Place::Alone(entry) => return Some(Ok(Bundle::of(entry))),
                Place::Bundles(bytes) => {
                    if let Some(start) = bytes.iter().position(|&byte| byte != 0) {
                        return Some(self.open(&bytes[start..], Place::Bundles));
                    }
                }
                Place::Unmarked(bytes) => {
                    if let Some(start) = bundle::find(bytes) {
                        return Some(self.open(&bytes[start..], Place::Unmarked));
                    }
                }
            }
        }
    }
}

/// What [`code_objects`] returns. It ends after an error.
#[derive(Debug)]
pub struct CodeObjects<'a> {
    bundles: Bundles<'a>,
    entries: vec::IntoIter<Embedded<'a>>,
}

impl<'a> Iterator for CodeObjects<'a> {
    type Item = Result<Embedded<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.entries.len() == 0 {
            match self.bundles.next()? {
                Ok(bundle) => self.entries = bundle.into_entries().into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.entries.next().map(Ok)
    }
}
