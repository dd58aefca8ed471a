//! Reads and writes a queue's save area: a header, the control stack, and the records that it lists.

use std::ops::Range;

use wavetrap_isa::registers::{Layout, gpr_alloc, lds_alloc};
use wavetrap_isa::{Feature, Isa, Register, RegisterFile, Target, WaveSize};
use wavetrap_machine::Allocation;
use wavetrap_machine::internal::Facts as MachineFacts;

use super::{DumpedWave, InvalidDump, Reading};
use crate::contract::Contract;
use crate::facts::Facts;
use crate::location::Location;
use crate::record::Record;

/// The size of Linux's `kfd_context_save_area_header`.
const HEADER_SIZE: usize = 40;
/// The records start on such a boundary, and so does the area of each chiplet.
const PAGE: usize = 4096;
/// The most bytes of a control stack.
const STACK_LIMIT: usize = 1 << 20;
/// The most chiplets of a queue.
const MOST_XCCS: usize = 64;

/// Whether the layout of `target`'s control stack is known, so that its save areas can be read and written.
pub fn has_control_stack(target: Target) -> bool {
    target.has(Feature::Cwsr) && Facts::of(target).state_words.is_some()
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(4 * index..)?.first_chunk()?))
}

/// The bytes of an area's parts. The control stack ends where the records start.
struct Header {
    stack: Range<usize>,
    records: Range<usize>,
}

impl Header {
    fn parse(area: &[u8]) -> Option<Self> {
        let [stack, stack_size, top, size] =
            [0, 1, 2, 3].map(|it| word(area, it).map(|it| it as usize));
        let stack = stack?..stack?.checked_add(stack_size?)?;
        let records = top?.checked_sub(size?)?..top?;
        let is_aligned = [stack.start, stack.end, records.end]
            .iter()
            .all(|it| it % 4 == 0);
        let is_sound = is_aligned && stack.end == records.start && stack.len() <= STACK_LIMIT;
        (is_sound && (stack.start >= HEADER_SIZE || records.end == 0))
            .then_some(Self { stack, records })
    }
}

/// The area at the start of `bytes`, and those of further chiplets.
pub(super) fn find_all(bytes: &[u8]) -> Vec<&[u8]> {
    let (mut areas, mut start) = (Vec::new(), 0);
    while let Some(area) = bytes.get(start..).filter(|_| areas.len() < MOST_XCCS) {
        match Header::parse(area).filter(|it| it.records.end > 0) {
            Some(header) => {
                areas.push(area);
                start += header.records.end.next_multiple_of(PAGE);
            }
            None if areas.is_empty() => break,
            None => start += PAGE,
        }
    }
    areas
}

pub(super) fn size_of_records(area: &[u8]) -> usize {
    Header::parse(area).map_or(0, |it| it.records.len())
}

/// How many registers a block of a state word has.
fn vgpr_block(isa: Isa) -> u32 {
    let widening = WaveSize::Wave64.lanes() / isa.wave_size().lanes();
    Facts::of(isa.target()).state_vgpr_block * widening as u32
}

fn allocation(target: Target, state: u32) -> Allocation {
    let (facts, machine) = (Facts::of(target), MachineFacts::of(target));
    let isa = match facts.state_wave32.get(state) {
        0 => Isa::wave64(target),
        _ => Isa::new(target),
    };
    let all = (facts.state_vgprs.get(state) + 1) * vgpr_block(isa);
    let (vgprs, agprs) = match gpr_alloc::ACCV_OFFSET.granule(isa) {
        Some(block) => {
            let vgprs = all.min((facts.state_accum_offset.get(state) + 1) * block);
            (vgprs, all - vgprs)
        }
        None => (all, all * u32::from(target.has(Feature::Agprs))),
    };
    let shared =
        facts.state_shared_vgprs.get(state) * lds_alloc::VGPR_SHARED_SIZE.granule(isa).unwrap_or(0);
    let sgprs = match facts.sgpr_block {
        Some(_) => machine.sgprs,
        None => facts.state_sgprs.get(state) * machine.sgpr_granule,
    };
    let lds_bytes = facts.state_lds.get(state) * facts.state_lds_block;
    Allocation::as_saved(isa, [vgprs, agprs, shared], sgprs, lds_bytes)
}

fn state_word(allocation: Allocation) -> u32 {
    let (isa, target) = (allocation.isa(), allocation.isa().target());
    let facts = Facts::of(target);
    let accum_block = gpr_alloc::ACCV_OFFSET.granule(isa);
    let all = allocation.vgprs() + accum_block.map_or(0, |_| allocation.agprs());
    let shared_block = lds_alloc::VGPR_SHARED_SIZE.granule(isa);
    facts.is_state_word.0
        | facts.state_vgprs.place(all / vgpr_block(isa) - 1)
        | facts
            .state_accum_offset
            .place(accum_block.map_or(0, |it| allocation.vgprs() / it - 1))
        | facts
            .state_sgprs
            .place(allocation.sgprs() / MachineFacts::of(target).sgpr_granule)
        | facts
            .state_lds
            .place(allocation.lds_bytes() / facts.state_lds_block)
        | facts
            .state_wave32
            .place((isa.wave_size() == WaveSize::Wave32).into())
        | facts
            .state_shared_vgprs
            .place(shared_block.map_or(0, |it| allocation.shared_vgprs() / it))
}

/// A wave that a control stack lists.
struct Listed {
    allocation: Allocation,
    is_first: bool,
    /// The workgroup's place in the stack, and the wave's in that.
    place: (usize, usize),
    /// Where its record starts. It is negative if the records do not fit.
    start: i64,
}

/// The waves in as much of the control stack as `area` has.
fn walk(area: &[u8], header: &Header, target: Target) -> Vec<Listed> {
    let facts = Facts::of(target);
    let first = header.stack.start / 4 + facts.control_stack_packets as usize;
    let mut words = (first..header.stack.end / 4).map_while(|index| word(area, index));
    let (mut waves, mut state) = (Vec::new(), 0);
    let (mut place, mut start) = ((0, 0), header.records.end as i64);
    while let Some(word) = words
        .next()
        .filter(|_| start >= header.records.start as i64)
    {
        if facts.is_event_word.get(word) != 0 {
            continue;
        }
        if facts.is_state_word.get(word) != 0 {
            state = word;
            words
                .by_ref()
                .take(facts.state_words.unwrap_or(1) as usize - 1)
                .for_each(drop);
            continue;
        }
        let (allocation, is_first) = (
            allocation(target, state),
            facts.wave_is_first.get(word) != 0,
        );
        start -= i64::from(facts.record_gap) + Record::new(allocation, is_first).size() as i64;
        waves.push(Listed {
            allocation,
            is_first,
            place,
            start,
        });
        place = match facts.wave_is_last.get(word) {
            0 => (place.0, place.1 + 1),
            _ => (place.0 + 1, 0),
        };
    }
    waves
}

fn fills(waves: &[Listed], header: &Header) -> bool {
    waves
        .last()
        .map_or(header.records.end as i64, |it| it.start)
        == header.records.start as i64
}

/// Whether the records, as `target` sizes them, take just the room that the header gives them.
pub(super) fn is_filled(area: &[u8], target: Target) -> bool {
    Header::parse(area).is_some_and(|header| fills(&walk(area, &header, target), &header))
}

/// A wave's scalar state, as far as `bytes` have it. They start at its record.
fn saved_wave(contract: &Contract, listed: &Listed, bytes: &[u8]) -> DumpedWave {
    let record = Record::new(listed.allocation, listed.is_first);
    let read = |location| word(bytes, record.word_of(location)?);
    let pair =
        |[low, high]: [Location; 2]| Some(u64::from(read(high)?) << 32 | u64::from(read(low)?));
    let lanes = u64::MAX >> (u64::BITS as usize - listed.allocation.lanes());
    let sgprs =
        (0..listed.allocation.sgprs() as u8).filter_map(|it| Some((it, read(Location::Sgpr(it))?)));

    let ttmps = contract.kept_ttmps().map(|it| Location::ttmp(it.into()));
    let named = record
        .hwreg_locations()
        .flatten()
        .chain(ttmps)
        .filter_map(|location| {
            let name = match location {
                Location::Hwreg(id) => Layout::from_hwreg(contract.target, id)?.name().into(),
                Location::Scalar(RegisterFile::Exec, _) => return None,
                Location::Scalar(file, index) => Register::new(file, index, 1)
                    .to_string()
                    .to_ascii_uppercase(),
                _ => return None,
            };
            Some((name, read(location)?))
        });
    DumpedWave {
        pc: pair([0, 1].map(Location::Pc)).map(|it| contract.machine.canonical(it)),
        exec: pair([0, 1].map(|it| Location::Scalar(RegisterFile::Exec, it))).map(|it| it & lanes),
        registers: named.collect(),
        sgprs: sgprs.collect(),
        is_saved: true,
        ..DumpedWave::default()
    }
}

/// Adds the waves of one area, whose names start with `place`.
pub(super) fn read(
    area: &[u8],
    target: Target,
    place: &str,
    reading: &mut Reading,
) -> Result<(), InvalidDump> {
    if !has_control_stack(target) {
        return Err(InvalidDump::UnknownLayout(target));
    }
    let whose = match place.trim_end_matches('.') {
        "" => "the save area".to_owned(),
        place => format!("the save area of {place}"),
    };
    let Some(header) = Header::parse(area) else {
        reading.note(format!("{whose} is missing, or its header is damaged"));
        return Ok(());
    };
    reading.stack_bytes += header.stack.len();
    if reading.stack_bytes > MOST_XCCS * STACK_LIMIT {
        return Err(InvalidDump::TooManyWaves);
    }
    let (contract, waves) = (Contract::of(target), walk(area, &header, target));
    if area.len() < header.records.end {
        reading.note(format!(
            "{whose} is cut off after {} of its {} bytes",
            area.len(),
            header.records.end
        ));
    }
    if area.len() >= header.stack.end && !fills(&waves, &header) {
        reading.note(format!(
            "the records that the control stack lists do not fill {whose}, so its waves may be misread; it is damaged, or not for {target}"
        ));
    }
    for listed in &waves {
        let start = usize::try_from(listed.start)
            .ok()
            .filter(|it| *it >= header.records.start);
        let bytes = start.and_then(|it| area.get(it..)).unwrap_or_default();
        let name = format!("{place}group{}.wave{}", listed.place.0, listed.place.1);
        reading.add(DumpedWave {
            name,
            ..saved_wave(&contract, listed, bytes)
        })?;
    }
    Ok(())
}

/// The save area of one workgroup. Each of `records` says whether it is the first wave's, and has its words.
pub(crate) fn write(allocation: Allocation, records: Vec<(bool, Vec<u32>)>) -> Option<Vec<u8>> {
    let facts = Facts::of(allocation.isa().target());
    let mut stack = vec![0; facts.control_stack_packets as usize];
    stack.push(state_word(allocation));
    stack.extend((1..facts.state_words?).map(|_| 0));
    stack.extend(records.iter().enumerate().map(|(index, (is_first, _))| {
        let is_last = index + 1 == records.len();
        facts.wave_is_first.place((*is_first).into()) | facts.wave_is_last.place(is_last.into())
    }));
    let gap = vec![0; facts.record_gap as usize / 4];
    let records = records
        .into_iter()
        .rev()
        .flat_map(|(_, words)| words.into_iter().chain(gap.clone()));
    let records: Vec<_> = records.collect();

    let (stack_size, size) = (4 * stack.len(), 4 * records.len());
    let mut words = [PAGE - stack_size, stack_size, PAGE + size, size]
        .map(|it| it as u32)
        .to_vec();
    words.resize((PAGE - stack_size) / 4, 0);
    Some(
        words
            .into_iter()
            .chain(stack)
            .chain(records)
            .flat_map(u32::to_le_bytes)
            .collect(),
    )
}
