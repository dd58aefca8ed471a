//! Clang's offload bundles, plain or compressed, and the offload binaries of its newer driver.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use crate::error::{Error, Result, damaged, within_limit};
use crate::{TargetId, header};

const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED: &[u8] = b"CCOB";
const OFFLOAD_BINARY: &[u8] = b"\x10\xff\x10\xad";

/// The most that one compressed bundle may expand to.
const EXPANSION_LIMIT: u64 = 4 << 30;

/// The same code, built for several processors.
#[derive(Clone, Debug)]
pub struct Bundle<'a>(Vec<Embedded<'a>>);

impl<'a> Bundle<'a> {
    pub(crate) fn of(entry: Embedded<'a>) -> Self {
        Self(vec![entry])
    }

    /// Its entries, without the host's.
    pub fn entries(&self) -> &[Embedded<'a>] {
        &self.0
    }

    pub(crate) fn into_entries(self) -> Vec<Embedded<'a>> {
        self.0
    }

    /// The entries that [run on](TargetId::runs_on) `device`, the closest fit first.
    ///
    /// As in the runtime, generic code serves only where the processor has no code of its own.
    pub fn entries_for(&self, device: TargetId) -> Vec<&Embedded<'a>> {
        let known = self
            .0
            .iter()
            .filter_map(|it| Some((it, it.target_id().ok()?)));
        let mut fitting: Vec<_> = known.filter(|(_, id)| id.runs_on(device)).collect();
        if fitting.iter().any(|(_, id)| id.target == device.target) {
            fitting.retain(|(_, id)| id.target == device.target);
        }
        fitting.sort_by_key(|(_, id)| id.settings_unlike(device));
        fitting.into_iter().map(|(entry, _)| entry).collect()
    }
}

/// One entry of a [`Bundle`]. It is usually a code object, but may be bitcode or SPIR-V.
#[derive(Clone, Debug)]
pub struct Embedded<'a> {
    id: Option<String>,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Embedded<'a> {
    pub(crate) fn new(id: Option<&[u8]>, bytes: Cow<'a, [u8]>) -> Self {
        let id = id.map(|id| String::from_utf8_lossy(id).into_owned());
        Self { id, bytes }
    }

    /// What [`CodeObject::parse`](crate::CodeObject::parse) takes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What its bundle says that it is for, such as `gfx90a:xnack-`.
    pub fn name(&self) -> Option<&str> {
        let id = self.id.as_deref()?;
        // An id is a kind and a triple, whose last part may be empty or left out, and then this.
        let rest = id.splitn(5, '-').last()?;
        Some(rest.trim_start_matches("unknown").trim_start_matches('-'))
    }

    /// What it is built for. Its sections and symbols are not read.
    ///
    /// # Errors
    /// If the entry is no AMD GPU code object, its header is damaged, or its processor or its
    /// version is unknown.
    pub fn target_id(&self) -> Result<TargetId> {
        let built = header::target_id(&self.bytes)?;
        // The runtime goes by the bundle, which knows more than an old header can say.
        let named = self.name().and_then(|name| name.parse::<TargetId>().ok());
        Ok(named
            .filter(|it| it.target == built.target)
            .map_or(built, |it| it.narrowed_by(built)))
    }
}

pub(crate) fn is_bundle(bytes: &[u8]) -> bool {
    let magics = [PLAIN, COMPRESSED, OFFLOAD_BINARY];
    magics.iter().any(|magic| bytes.starts_with(magic))
}

pub(crate) fn is_for_device(id: &[u8]) -> bool {
    !id.starts_with(b"host-")
}

/// Where the first bundle is in any bytes. A program may also hold the magic as a mere string.
pub(crate) fn find(bytes: &[u8]) -> Option<usize> {
    let has_count = |after: &[u8]| matches!(after, [1..=255, 0, 0, 0, 0, 0, 0, 0, ..]);
    let has_method = |after: &[u8]| matches!(after, [1..=3, 0, 0..=1, 0, ..]);
    memchr::memchr2_iter(PLAIN[0], COMPRESSED[0], bytes).find(|&at| {
        bytes[at..].strip_prefix(PLAIN).is_some_and(has_count)
            || bytes[at..].strip_prefix(COMPRESSED).is_some_and(has_method)
    })
}

/// The bundle that `bytes` begin with, and its size.
pub(crate) fn open(bytes: &[u8]) -> Result<(Bundle<'_>, usize)> {
    if bytes.starts_with(COMPRESSED) {
        let (plain, size) = expand(bytes)?;
        let bundle = Index::read(&plain)?.bundle(|range| plain[range].to_vec().into());
        return Ok((bundle, size));
    }
    let index = Index::read(bytes)?;
    Ok((index.bundle(|range| bytes[range].into()), index.size))
}

/// The table at the start of a plain bundle.
struct Index<'a> {
    entries: Vec<(Option<&'a [u8]>, Range<usize>)>,
    /// How far the bundle reaches.
    size: usize,
}

impl<'a> Index<'a> {
    fn read(bundle: &'a [u8]) -> Result<Self> {
        let index = match bundle.starts_with(OFFLOAD_BINARY) {
            true => Self::of_offload_binary(bundle)?,
            false => Self::of_bundle(bundle)?,
        };
        let sizes = index.entries.iter().map(|(_, range)| range.len());
        if sizes.sum::<usize>() > index.size {
            return Err(damaged("the entries of a bundle overlap"));
        }
        Ok(index)
    }

    fn of_bundle(bundle: &'a [u8]) -> Result<Self> {
        let table = bundle.strip_prefix(PLAIN);
        let mut fields = Fields(table.ok_or_else(|| damaged("a bundle lacks its magic string"))?);
        let mut entries = Vec::new();
        let mut end = 0;
        for _ in 0..fields.number(8)? {
            let range = fields.range_in(bundle);
            let id_size = fields.number(8)?;
            let id = fields.take(id_size)?;
            let range = range.map_err(|_| {
                damaged(format!(
                    "the entry `{}` overruns its bundle",
                    id.escape_ascii()
                ))
            })?;
            end = end.max(range.end);
            if is_for_device(id) && !range.is_empty() {
                entries.push((Some(id), range));
            }
        }
        let size = end.max(bundle.len() - fields.0.len());
        Ok(Self { entries, size })
    }

    /// The layout is that of LLVM's `OffloadBinary`, which has one image.
    fn of_offload_binary(binary: &'a [u8]) -> Result<Self> {
        let mut header = Fields(&binary[OFFLOAD_BINARY.len()..]);
        let version = header.number(4)?;
        if version != 1 {
            return Err(Error::Unsupported(format!(
                "offload binary version {version} is not supported; unpack it with `llvm-objdump --offloading`"
            )));
        }
        let size = usize::try_from(header.number(8)?).ok();
        let binary = size.and_then(|size| binary.get(..size));
        let binary = binary.ok_or_else(|| damaged("an offload binary is shorter than it says"))?;
        let mut entry = Fields(&binary[header.range_in(binary)?]);
        let _kinds_flags_and_strings = entry.take(24)?;
        Ok(Self {
            entries: vec![(None, entry.range_in(binary)?)],
            size: binary.len(),
        })
    }

    fn bundle<'b>(&self, bytes_at: impl Fn(Range<usize>) -> Cow<'b, [u8]>) -> Bundle<'b> {
        let entries = self.entries.iter();
        let entries = entries.map(|(id, range)| Embedded::new(*id, bytes_at(range.clone())));
        Bundle(entries.collect())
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

    /// An offset and a size, which must lie within `whole`.
    fn range_in(&mut self, whole: &[u8]) -> Result<Range<usize>> {
        let (offset, size) = (self.number(8)?, self.number(8)?);
        if offset.saturating_add(size) > whole.len() as u64 {
            return Err(damaged("an entry overruns its bundle"));
        }
        Ok(offset as usize..(offset + size) as usize)
    }

    fn number(&mut self, size: u64) -> Result<u64> {
        let bytes = self.take(size)?.iter().rev();
        Ok(bytes.fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }
}
