//! Checks a kernel's arguments against its metadata, and lays them out.

use crate::facts::Facts;
use wavetrap_object::{Argument as Slot, KernelMetadata};

use super::regions::Regions;
use super::{Grid, LaunchError};

const SIZE_LIMIT: u64 = 1 << 20;
/// With the code and the scratch memory of each thread, these fit below the addresses that a dispatch leaves free.
const BUFFER_LIMIT: usize = 512;

/// What a kernel gets for one of its explicit arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// The bytes of a number or a structure. Zeros also serve as a null pointer.
    Value(Vec<u8>),
    /// A pointer to memory that starts with these contents.
    Buffer(Vec<u8>),
    /// A pointer to this many bytes of each workgroup's LDS.
    Local(u32),
}

/// A kernel's arguments as one block of bytes, with what to put into it.
#[derive(Clone, Copy, Debug)]
pub struct Kernarg<'a> {
    /// The block. The hidden arguments that the metadata names are filled in.
    pub bytes: &'a [u8],
    /// Each goes to its offset, or without one to the next pointer that the metadata names.
    pub arguments: &'a [(Option<u32>, Argument)],
}

macro_rules! values {
    ($($number:ty),*) => {$(
        impl From<$number> for Argument {
            fn from(value: $number) -> Self {
                Self::Value(value.to_le_bytes().into())
            }
        }
    )*};
}

values!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);

impl Argument {
    fn describe(&self) -> String {
        match self {
            Self::Value(bytes) => format!("a value of {} bytes", bytes.len()),
            Self::Buffer(_) => "a buffer".into(),
            Self::Local(_) => "local memory".into(),
        }
    }
}

fn explicit(metadata: &KernelMetadata) -> impl Iterator<Item = &Slot> + Clone {
    metadata.args.iter().filter(|it| !it.is_hidden())
}

fn end_of<'a>(slots: impl Iterator<Item = &'a Slot>) -> u64 {
    let ends = slots.map(|it| u64::from(it.offset) + u64::from(it.size));
    ends.max().unwrap_or(0)
}

/// A slot that takes `argument`, at `offset`.
fn slot_for(argument: &Argument, offset: u32) -> Slot {
    let (kind, size) = match argument {
        Argument::Value(bytes) => ("by_value", bytes.len() as u32),
        Argument::Buffer(_) => ("global_buffer", 8),
        Argument::Local(_) => ("dynamic_shared_pointer", 4),
    };
    let mut slot = Slot::default();
    (slot.value_kind, slot.offset, slot.size) = (kind.into(), offset, size);
    slot
}

fn describe(slot: &Slot) -> String {
    let kind = match slot.value_kind.as_str() {
        "by_value" => format!("a value of {} bytes", slot.size),
        "global_buffer" => "a buffer".into(),
        "dynamic_shared_pointer" => "local memory".into(),
        other => format!("a `{other}`, which the model leaves out"),
    };
    let declaration: Vec<_> = [&slot.type_name, &slot.name]
        .into_iter()
        .flatten()
        .cloned()
        .collect();
    if declaration.is_empty() {
        kind
    } else {
        format!("{kind} (`{}`)", declaration.join(" "))
    }
}

/// A kernel's arguments, as it reads them.
pub(super) struct Segment {
    pub(super) bytes: Vec<u8>,
    /// How many of those are arguments.
    pub(super) size: u64,
    /// The address and the size of each explicit argument that is a buffer.
    pub(super) buffers: Vec<Option<(u64, usize)>>,
    /// The LDS that the kernel and its arguments need.
    pub(super) lds_bytes: u32,
}

impl Segment {
    /// `fixed_lds` is what the kernel has without its arguments. A `Local` beyond the last is more LDS.
    pub(super) fn new(
        metadata: &KernelMetadata,
        arguments: &[Argument],
        fixed_lds: u32,
        regions: &mut Regions,
    ) -> Result<Self, LaunchError> {
        let explicit: Vec<_> = explicit(metadata).collect();
        let (arguments, more_lds) = match arguments {
            [named @ .., Argument::Local(bytes)] if named.len() == explicit.len() => {
                (named, *bytes)
            }
            all => (all, 0),
        };
        if arguments.len() != explicit.len() {
            let wanted = explicit.into_iter().map(describe).collect();
            return Err(LaunchError::ArgumentCount {
                given: arguments.len(),
                wanted,
            });
        }
        let size = end_of(metadata.args.iter()).max(metadata.kernarg_segment_size.into());
        let mut segment = Self::blank(size, arguments.iter(), fixed_lds)?;
        for (index, (slot, argument)) in explicit.into_iter().zip(arguments).enumerate() {
            segment.place(index, slot, argument, metadata, regions)?;
        }
        segment.lds_bytes = segment.lds_bytes.saturating_add(more_lds);
        Ok(segment)
    }

    /// As [`Self::new`], from a block of bytes.
    pub(super) fn from_block(
        metadata: &KernelMetadata,
        Kernarg { bytes, arguments }: Kernarg,
        fixed_lds: u32,
        regions: &mut Regions,
    ) -> Result<Self, LaunchError> {
        let size = end_of(metadata.args.iter()).max(metadata.kernarg_segment_size.into());
        // A structure may be padded at its end.
        let (least, most) = (end_of(explicit(metadata)), size.next_multiple_of(16));
        if !(least..=most).contains(&(bytes.len() as u64)) {
            let placed = |it: &Slot| format!("{} at {}", describe(it), it.offset);
            return Err(LaunchError::KernargSize {
                given: bytes.len(),
                least,
                most,
                wanted: explicit(metadata).map(placed).collect(),
            });
        }
        let mut segment = Self::blank(size, arguments.iter().map(|it| &it.1), fixed_lds)?;
        segment.bytes[..bytes.len()].copy_from_slice(bytes);
        let mut pointers = explicit(metadata).filter(|it| it.value_kind != "by_value");
        for (index, (offset, argument)) in arguments.iter().enumerate() {
            let slot = match offset {
                Some(offset) => Some(slot_for(argument, *offset)),
                None if matches!(argument, Argument::Local(_)) && index + 1 == arguments.len() => {
                    pointers
                        .find(|it| it.value_kind == "dynamic_shared_pointer")
                        .cloned()
                }
                None => pointers.next().cloned(),
            };
            match (slot, argument) {
                (Some(slot), _) if end_of([&slot].into_iter()) <= size => {
                    segment.place(index, &slot, argument, metadata, regions)?;
                }
                (None, Argument::Local(more)) => {
                    segment.lds_bytes = segment.lds_bytes.saturating_add(*more);
                }
                _ => return Err(LaunchError::Misplaced { index, size }),
            }
        }
        Ok(segment)
    }

    fn blank<'a>(
        size: u64,
        arguments: impl ExactSizeIterator<Item = &'a Argument>,
        fixed_lds: u32,
    ) -> Result<Self, LaunchError> {
        let count = arguments.len();
        if arguments
            .filter(|it| matches!(it, Argument::Buffer(_)))
            .count()
            > BUFFER_LIMIT
        {
            return Err(LaunchError::TooManyBuffers(BUFFER_LIMIT));
        }
        if size > SIZE_LIMIT {
            return Err(LaunchError::TooLarge {
                what: "arguments",
                asked: size,
                most: SIZE_LIMIT,
            });
        }
        Ok(Self {
            // Compilers load whole runs of words, which may reach past the last argument.
            bytes: vec![0; size as usize + 64],
            size,
            buffers: vec![None; count],
            lds_bytes: fixed_lds,
        })
    }

    fn place(
        &mut self,
        index: usize,
        slot: &Slot,
        argument: &Argument,
        metadata: &KernelMetadata,
        regions: &mut Regions,
    ) -> Result<(), LaunchError> {
        match (slot.value_kind.as_str(), argument) {
            ("by_value", Argument::Value(bytes)) if bytes.len() == slot.size as usize => {
                self.put(slot, bytes)
            }
            ("global_buffer", Argument::Value(bytes)) if *bytes == vec![0; slot.size as usize] => {}
            ("global_buffer", Argument::Buffer(bytes)) => {
                let name = slot
                    .name
                    .as_ref()
                    .map_or(String::new(), |name| format!(" (`{name}`)"));
                let address = regions.add(&format!("argument {index}{name}"), bytes)?;
                self.buffers[index] = Some((address, bytes.len()));
                self.put(slot, &address.to_le_bytes());
            }
            ("dynamic_shared_pointer", Argument::Local(bytes)) => {
                let alignment = slot.pointee_align.unwrap_or(16).max(1);
                let start = self
                    .lds_bytes
                    .checked_next_multiple_of(alignment)
                    .unwrap_or(u32::MAX);
                self.lds_bytes = start.saturating_add(*bytes);
                self.put(slot, &start.to_le_bytes());
            }
            _ => {
                return Err(LaunchError::WrongArgument {
                    index,
                    given: argument.describe(),
                    wanted: describe(slot),
                    all: explicit(metadata).map(describe).collect(),
                });
            }
        }
        Ok(())
    }

    fn put(&mut self, slot: &Slot, bytes: &[u8]) {
        let room = self
            .bytes
            .iter_mut()
            .skip(slot.offset as usize)
            .take(slot.size as usize);
        room.zip(bytes).for_each(|(to, from)| *to = *from);
    }

    /// Sets the hidden argument of a kind to what `value` gives, if the kernel has one.
    pub(super) fn provide<T>(
        &mut self,
        metadata: &KernelMetadata,
        kind: &str,
        value: impl FnOnce() -> Result<(u64, T), LaunchError>,
    ) -> Result<Option<T>, LaunchError> {
        let Some(slot) = metadata.args.iter().find(|it| it.value_kind == kind) else {
            return Ok(None);
        };
        let (address, service) = value()?;
        self.put(slot, &address.to_le_bytes());
        Ok(Some(service))
    }

    /// Fills the arguments that a runtime supplies. The pointers to its services become null.
    pub(super) fn fill_hidden(
        &mut self,
        facts: &Facts,
        metadata: &KernelMetadata,
        grid: Grid,
        fixed_lds: u32,
        queue: u64,
    ) {
        for slot in metadata.args.iter().filter(|it| it.is_hidden()) {
            let name = slot.value_kind.trim_start_matches("hidden_");
            let along = ["_x", "_y", "_z"]
                .iter()
                .zip(0..)
                .find_map(|(suffix, axis)| Some((name.strip_suffix(suffix)?, axis)));
            let value: u64 = match along.unwrap_or((name, 0)) {
                ("block_count", axis) => (grid.items[axis] / grid.block[axis]).into(),
                ("group_size", axis) => grid.block[axis].into(),
                ("remainder", axis) => (grid.items[axis] % grid.block[axis]).into(),
                ("grid_dims", _) => grid.dimensions().into(),
                ("dynamic_lds_size", _) => (self.lds_bytes - fixed_lds).into(),
                ("private_base", _) => facts.private_aperture.into(),
                ("shared_base", _) => facts.shared_aperture.into(),
                ("queue_ptr", _) => queue,
                _ => 0,
            };
            self.put(slot, &value.to_le_bytes());
        }
    }
}
