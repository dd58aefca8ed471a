//! The core files that ROCr writes when a GPU faults.

use object::LittleEndian as LE;
use object::elf;
use object::read::elf::{FileHeader, ProgramHeader};
use wavetrap_isa::Target;

use crate::error::{Error, Result, damaged};
use crate::header;

const NOTE_OWNER: &[u8] = b"AMDGPU";
const NT_AMDGPU_CORE_STATE: elf::NoteType = elf::NoteType(33);
const NOTE_VERSION: u64 = 1;

// The offsets of fields in the note, which ROCr's amd_core_dump.cpp writes.
const RUNTIME_INFO_SIZE: usize = 16;
const AGENT_TABLE: usize = 24;
const QUEUE_TABLE: usize = 32;
const NOTE_HEADER_SIZE: usize = 40;
// The offsets in Linux's kfd_dbg_device_info_entry.
const AGENT_GPU_ID: usize = 56;
const AGENT_GFX_VERSION: usize = 88;
const AGENT_XCCS: usize = 108;
// The offsets in Linux's kfd_queue_snapshot_entry.
const QUEUE_SAVE_AREA: usize = 32;
const QUEUE_ID: usize = 40;
const QUEUE_GPU_ID: usize = 44;
const QUEUE_SAVE_AREA_SIZE: usize = 56;

/// The most agents, and the most queues, that a note may list.
const MOST_ENTRIES: usize = 4096;
/// The most chiplets of one agent.
const MOST_XCCS: u32 = 64;

/// A queue of the process that a [`CoreFile`] is of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Queue {
    /// The driver's number for it.
    pub id: u32,
    /// Its processor, if that is known.
    pub target: Option<Target>,
    /// The address of its save area on each chiplet.
    pub save_areas: Vec<u64>,
}

/// The memory and the queues of a process. The file may be cut short.
#[derive(Clone, Debug)]
pub struct CoreFile<'a> {
    /// What the file has of each segment, after its address, by address.
    segments: Vec<(u64, &'a [u8])>,
    queues: Vec<Queue>,
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Result<[u8; N]> {
    let field = bytes.get(offset..).and_then(<[u8]>::first_chunk);
    field
        .copied()
        .ok_or_else(|| damaged("the note about the GPU's state is too short"))
}

fn word(bytes: &[u8], offset: usize) -> Result<u32> {
    field(bytes, offset).map(u32::from_le_bytes)
}

/// Takes a block, and its padding, off the front of `rest`.
fn block<'a>(rest: &mut &'a [u8], size: u64) -> Result<&'a [u8]> {
    let block = usize::try_from(size).ok().and_then(|size| rest.get(..size));
    let block =
        block.ok_or_else(|| damaged("a table lies outside the note about the GPU's state"))?;
    *rest = rest
        .get(block.len().next_multiple_of(8)..)
        .unwrap_or_default();
    Ok(block)
}

/// The entries of the table whose count and entry size lie at `offset` of the note.
fn table<'a>(note: &[u8], offset: usize, rest: &mut &'a [u8]) -> Result<Vec<&'a [u8]>> {
    let (count, size) = (word(note, offset)?, word(note, offset + 4)?);
    if count as usize > MOST_ENTRIES {
        return Err(damaged(format!(
            "it lists {count} agents or queues, and the limit is {MOST_ENTRIES}"
        )));
    }
    let entries = block(rest, u64::from(count) * u64::from(size))?;
    Ok(entries.chunks(size.max(1) as usize).collect())
}

/// The driver writes gfx90a as 90010.
fn target_of(version: u32) -> Option<Target> {
    let version = [version / 10_000, version / 100 % 100, version % 100];
    let mut real = Target::ALL.iter().copied().filter(|it| !it.is_generic());
    real.find(|it| it.version().map(u32::from) == version)
}

fn queues(note: &[u8]) -> Result<Vec<Queue>> {
    let version = field(note, 0).map(u64::from_le_bytes)?;
    if version != NOTE_VERSION {
        return Err(Error::Unsupported(format!(
            "the core file has version {version}, and only version {NOTE_VERSION} is known; open it with rocgdb"
        )));
    }
    let mut rest = note.get(NOTE_HEADER_SIZE..).unwrap_or_default();
    block(
        &mut rest,
        field(note, RUNTIME_INFO_SIZE).map(u64::from_le_bytes)?,
    )?;
    let agents = table(note, AGENT_TABLE, &mut rest)?;
    let queue = |entry: &[u8]| {
        let gpu = word(entry, QUEUE_GPU_ID)?;
        let agent = agents.iter().find(|it| word(it, AGENT_GPU_ID) == Ok(gpu));
        let of_agent = |offset| word(agent?, offset).ok();
        let first = field(entry, QUEUE_SAVE_AREA).map(u64::from_le_bytes)?;
        let size = u64::from(word(entry, QUEUE_SAVE_AREA_SIZE)?);
        // A queue that only copies memory has no save area.
        let xccs = of_agent(AGENT_XCCS).unwrap_or(1).clamp(1, MOST_XCCS) * u32::from(first != 0);
        Ok(Queue {
            id: word(entry, QUEUE_ID)?,
            target: of_agent(AGENT_GFX_VERSION).and_then(target_of),
            save_areas: (0..xccs)
                .map(|xcc| first.wrapping_add(size * u64::from(xcc)))
                .collect(),
        })
    };
    table(note, QUEUE_TABLE, &mut rest)?
        .into_iter()
        .map(queue)
        .collect()
}

impl<'a> CoreFile<'a> {
    /// Whether `file` starts as a core file does.
    pub fn is_present(file: &[u8]) -> bool {
        header::parse(file).is_ok_and(|it| it.e_type(LE) == elf::ET_CORE)
    }

    /// Reads a GPU's core file, or a host's that has been merged with one.
    ///
    /// # Errors
    /// If it has no whole note about the GPU's state.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let all = header::parse(file)?
            .program_headers(LE, file)
            .map_err(damaged)?;
        let mut segments = Vec::new();
        for segment in all.iter().filter(|it| it.p_type(LE) == elf::PT_LOAD) {
            let (offset, size) = segment.file_range(LE);
            let [start, end] =
                [offset, offset.saturating_add(size)].map(|it| it.min(file.len() as u64) as usize);
            segments.push((segment.p_vaddr(LE), &file[start..end]));
        }
        segments.sort_by_key(|(address, _)| *address);

        let lists = crate::tables::segments(file, elf::PT_NOTE)?.into_iter();
        for list in lists.map(|it| it.notes(LE, file)) {
            for note in list.map_err(damaged)?.into_iter().flatten() {
                let note = note.map_err(damaged)?;
                if note.name() == NOTE_OWNER && note.n_type(LE) == NT_AMDGPU_CORE_STATE {
                    return Ok(Self {
                        segments,
                        queues: queues(note.desc())?,
                    });
                }
            }
        }
        Err(Error::Unsupported(
            "this core file has nothing of a GPU; name the `gpucore` file that ROCr wrote beside it".into(),
        ))
    }

    /// The process's queues.
    pub fn queues(&self) -> &[Queue] {
        &self.queues
    }

    /// The memory from `address` to the end of its segment. It is empty where the file has none.
    pub fn memory(&self, address: u64) -> &'a [u8] {
        let below = self
            .segments
            .partition_point(|(start, _)| *start <= address);
        let segment = self.segments[..below].last();
        let rest =
            segment.and_then(|(start, bytes)| bytes.get(usize::try_from(address - start).ok()?..));
        rest.unwrap_or_default()
    }
}
