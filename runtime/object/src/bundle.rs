//! Finds code objects: alone, in clang's offload bundles, and in host programs that hold bundles.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::vec;

use object::LittleEndian as LE;
use object::read::elf::{FileHeader, SectionHeader};

use crate::error::{Error, Result, damaged, within_limit};
use crate::{TargetId, header};

const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED: &[u8] = b"CCOB";
const HOST_SECTION: &[u8] = b".hip_fatbin";

/// The most that one compressed bundle may expand to.
const EXPANSION_LIMIT: u64 = 4 << 30;

/// Whether `bytes` begin as an ELF file or a bundle does.
pub fn is_container(bytes: &[u8]) -> bool {
    let magics = [&object::elf::ELFMAG, PLAIN, COMPRESSED];
    magics.iter().any(|magic| bytes.starts_with(magic))
}

/// The code objects in a file: itself, or the GPU entries of its bundles.
///
/// Compressed bundles are expanded one at a time, each to at most 4 GiB.
pub fn code_objects(file: &[u8]) -> Result<CodeObjects<'_>> {
    let (bundles, ready) = if file.starts_with(PLAIN) || file.starts_with(COMPRESSED) {
        (file, vec![])
    } else if header::is_for_gpu(header::parse(file)?) {
        (&[][..], vec![Embedded(file.into())])
    } else {
        (host_section(file)?, vec![])
    };
    let ready = ready.into_iter();
    Ok(CodeObjects { bundles, ready })
}

/// The bytes of one code object.
#[derive(Clone, Debug)]
pub struct Embedded<'a>(Cow<'a, [u8]>);

impl Embedded<'_> {
    /// What [`CodeObject::parse`](crate::CodeObject::parse) takes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// What it is built for. Only its header is read.
    pub fn target_id(&self) -> Result<TargetId> {
        header::target_id(header::parse(&self.0)?)
    }
}

/// What [`code_objects`] returns. It ends after an error.
#[derive(Debug)]
pub struct CodeObjects<'a> {
    /// The bundles that are not opened yet.
    bundles: &'a [u8],
    ready: vec::IntoIter<Embedded<'a>>,
}

impl<'a> Iterator for CodeObjects<'a> {
    type Item = Result<Embedded<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            // The linker pads between bundles with zeros.
            let start = self.bundles.iter().position(|&byte| byte != 0)?;
            let bundles = &std::mem::take(&mut self.bundles)[start..];
            match open(bundles) {
                Ok((objects, size)) => {
                    self.ready = objects.into_iter();
                    self.bundles = &bundles[size..];
                }
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.next().map(Ok)
    }
}

fn host_section(file: &[u8]) -> Result<&[u8]> {
    let sections = header::parse(file)?.sections(LE, file).map_err(damaged)?;
    let found = sections.section_by_name(LE, HOST_SECTION);
    let (_, section) = found.ok_or(Error::NoGpuCode)?;
    section.data(LE, file).map_err(damaged)
}

/// The code objects of the bundle that `bytes` begin with, and its size.
fn open(bytes: &[u8]) -> Result<(Vec<Embedded<'_>>, usize)> {
    if bytes.starts_with(COMPRESSED) {
        let (plain, size) = expand(bytes)?;
        let entries = Index::read(&plain)?.gpu_entries.into_iter();
        let objects = entries.map(|range| Embedded(plain[range].to_vec().into()));
        return Ok((objects.collect(), size));
    }
    let Index { gpu_entries, size } = Index::read(bytes)?;
    let entries = gpu_entries.into_iter();
    let objects = entries.map(|range| Embedded(bytes[range].into()));
    Ok((objects.collect(), size))
}

/// The table at the start of a plain bundle.
struct Index {
    gpu_entries: Vec<Range<usize>>,
    /// How far the bundle reaches.
    size: usize,
}

impl Index {
    fn read(bundle: &[u8]) -> Result<Self> {
        let table = bundle.strip_prefix(PLAIN);
        let mut fields = Fields(table.ok_or_else(|| damaged("a bundle lacks its magic string"))?);
        let mut gpu_entries = Vec::new();
        let mut end = 0;
        for _ in 0..fields.number(8)? {
            let (offset, size) = (fields.number(8)?, fields.number(8)?);
            let id_size = fields.number(8)?;
            let id = String::from_utf8_lossy(fields.take(id_size)?);
            if offset.saturating_add(size) > bundle.len() as u64 {
                let id = id.escape_debug();
                return Err(damaged(format!("the entry `{id}` overruns its bundle")));
            }
            let range = offset as usize..(offset + size) as usize;
            end = end.max(range.end);
            if id.contains("-amdgcn-") && !range.is_empty() {
                gpu_entries.push(range);
            }
        }
        let size = end.max(bundle.len() - fields.0.len());
        if gpu_entries.iter().map(Range::len).sum::<usize>() > size {
            return Err(damaged("the entries of a bundle overlap"));
        }
        Ok(Self { gpu_entries, size })
    }
}

/// The plain form of the compressed bundle that `bytes` begin with, and the compressed size.
fn expand(bytes: &[u8]) -> Result<(Vec<u8>, usize)> {
    let mut fields = Fields(&bytes[COMPRESSED.len()..]);
    let (version, method) = (fields.number(2)?, fields.number(2)?);
    // The total size is not needed, as both kinds of stream mark their end.
    let (total_size_width, plain_size_width) = match version {
        1 => (0, 4),
        2 => (4, 4),
        3 => (8, 8),
        _ => return Err(unsupported("version", version)),
    };
    fields.take(total_size_width)?;
    let plain_size = fields.number(plain_size_width)?;
    let plain_size = within_limit("an expanded bundle", plain_size, EXPANSION_LIMIT)?;
    let _hash = fields.take(8)?;

    let mut rest = fields.0;
    let plain = match method {
        0 => read_exactly(flate2::bufread::ZlibDecoder::new(&mut rest), plain_size),
        1 => {
            let decoder = ruzstd::decoding::StreamingDecoder::new(&mut rest);
            read_exactly(decoder.map_err(damaged)?, plain_size)
        }
        _ => return Err(unsupported("method", method)),
    }?;
    Ok((plain, bytes.len() - rest.len()))
}

/// Memory grows with what the stream really holds, whatever the header claims.
fn read_exactly(stream: impl Read, size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut limited = stream.take(size as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() != size {
        return Err(damaged("a bundle does not expand to its stated size"));
    }
    Ok(bytes)
}

fn unsupported(what: &str, number: u64) -> Error {
    Error::Unsupported(format!(
        "bundle compression {what} {number} is not supported; build with `--no-offload-compress`"
    ))
}

/// What is left of a bundle's header.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn take(&mut self, size: u64) -> Result<&'a [u8]> {
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        let field = self.0.split_off(..size);
        field.ok_or_else(|| damaged("a bundle ends within its header"))
    }

    fn number(&mut self, size: u64) -> Result<u64> {
        let bytes = self.take(size)?.iter().rev();
        Ok(bytes.fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }
}
