//! The buffer that OpenCL's `printf` fills, as does HIP's with `-mprintf-kind=buffered`.
//!
//! The layouts are those of LLVM's AMDGPUUsage, `amdhsa.printf`, and of its AMDGPUEmitPrintf.

use std::collections::HashMap;

use super::LaunchError;
use super::printf::{Arguments, MOST_BYTES, Printed};
use super::regions::Regions;
use crate::Memory;

/// The buffer starts with how many bytes its records take, and with its own size.
const HEADER: usize = 8;
/// A kernel drops a record that does not fit, and says nothing. Few are longer than this.
const LONG_RECORD: usize = 4096;

/// In HIP's first word of a record, the flag that a hash stands for the format, and where the record's size starts.
const IS_HASHED: u32 = 2;
const SIZE_SHIFT: u32 = 2;

#[derive(Debug, Default)]
pub(super) struct PrintfBuffer {
    address: u64,
    /// OpenCL's formats by their ids, each with the sizes of its arguments.
    numbered: HashMap<u32, (Vec<usize>, String)>,
    /// HIP's by their hashes.
    hashed: HashMap<u64, String>,
}

impl PrintfBuffer {
    /// One for the formats of a code object, with its address.
    pub(super) fn new(
        formats: &[String],
        regions: &mut Regions,
    ) -> Result<(u64, Self), LaunchError> {
        let address = regions.add_zeros("the buffer of printf", MOST_BYTES as u64)?;
        let _just_mapped = (regions.memory).write(address + 4, &(MOST_BYTES as u32).to_le_bytes());
        let mut buffer = Self {
            address,
            ..Self::default()
        };
        for format in formats {
            buffer.add_format(format);
        }
        Ok((address, buffer))
    }

    fn add_format(&mut self, entry: &str) -> Option<()> {
        let mut rest = entry;
        let mut field = || {
            let (own, after) = rest.split_once(':')?;
            rest = after;
            own.parse::<u32>().ok()
        };
        let (id, count) = (field()?, field()?);
        let sizes: Option<Vec<_>> = (0..count).map(|_| Some(field()? as usize)).collect();
        if id == 0 {
            let (hash, format) = rest.split_once(',')?;
            (self.hashed).insert(u64::from_str_radix(hash, 16).ok()?, format.into());
        } else {
            self.numbered.insert(id, (sizes?, unescaped(rest)));
        }
        Some(())
    }

    pub(super) fn print(&self, memory: &Memory, printed: &mut Printed) {
        let header = memory.read(self.address, 4).unwrap_or_default();
        let used = header.first_chunk().map_or(0, |&it| u32::from_le_bytes(it)) as usize;
        let records = memory.read(self.address + HEADER as u64, used.min(MOST_BYTES - HEADER));
        let mut rest = records.as_deref().unwrap_or_default();
        while self.print_record(&mut rest, printed).is_some() {}
        printed.is_cut_short |= used + LONG_RECORD > MOST_BYTES;
    }

    fn print_record(&self, records: &mut &[u8], printed: &mut Printed) -> Option<()> {
        let first = u32::from_le_bytes(*records.split_off(..4)?.first_chunk()?);
        if !self.numbered.is_empty() {
            let (sizes, format) = self.numbered.get(&first)?;
            let bytes = records.split_off(..sizes.iter().sum::<usize>())?;
            let sizes = Some(&sizes[..]);
            printed.print(format, Arguments { bytes, sizes });
            return Some(());
        }
        let bytes = records.split_off(..((first >> SIZE_SHIFT) as usize).checked_sub(4)?)?;
        let mut arguments = Arguments { bytes, sizes: None };
        let format = match first & IS_HASHED {
            0 => arguments.string()?,
            _ => {
                let hash = u64::from_le_bytes(*arguments.bytes.split_off(..8)?.first_chunk()?);
                self.hashed.get(&hash)?.clone()
            }
        };
        printed.print(&format, arguments);
        Some(())
    }
}

/// The compiler writes some characters of an OpenCL format as escapes.
fn unescaped(format: &str) -> String {
    let escapes = [
        ("\\72", ":"),
        ("\\n", "\n"),
        ("\\r", "\r"),
        ("\\a", "\x07"),
        ("\\b", "\x08"),
        ("\\v", "\x0b"),
        ("\\f", "\x0c"),
    ];
    (escapes.iter()).fold(format.into(), |text, (escape, plain)| {
        text.replace(escape, plain)
    })
}
