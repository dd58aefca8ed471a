//! The memory into which a second level writes samples of the PC.

use wavetrap_machine::Memory;

use super::area::SECOND_TMA;
use crate::case::{Case, Condition};
use crate::facts::Facts;

// These lie in the second level's memory, with room for both buffers between the first two.
const SAMPLES: u64 = SECOND_TMA + 0x100;
const SIGNAL: u64 = SECOND_TMA + 0x800;
const MAILBOX: u64 = SECOND_TMA + 0x900;

const CAPACITY: u32 = 4;
const EVENT_ID: u32 = 0x15;

/// Sets up the buffers as `case` has them. Both kinds of sample go to the same ones.
pub(crate) fn fill(facts: &Facts, case: &Case, memory: &Memory) {
    let store = |base: u64, offset: u32, bytes: &[u8]| {
        let stored = memory.write(base + u64::from(offset), bytes);
        stored.expect("the second level's memory is mapped");
    };
    let written = if case.has(Condition::SampleRoom) {
        1
    } else {
        CAPACITY
    };
    let watermark = if case.has(Condition::SampleWatermark) {
        written
    } else {
        CAPACITY - 1
    };
    let buffer = u64::from(case.has(Condition::SecondSampleBuffer));
    let index = buffer << (u64::BITS - 1) | u64::from(written);

    store(
        SECOND_TMA,
        0,
        [SAMPLES; 2].map(u64::to_le_bytes).as_flattened(),
    );
    store(SAMPLES, 0, &index.to_le_bytes());
    store(
        SAMPLES,
        facts.sample_capacity_offset,
        &CAPACITY.to_le_bytes(),
    );
    for buffer in 0..facts.sample_signal_offsets.len() {
        store(
            SAMPLES,
            facts.samples_written_offsets[buffer],
            &written.to_le_bytes(),
        );
        store(
            SAMPLES,
            facts.sample_watermark_offsets[buffer],
            &watermark.to_le_bytes(),
        );
        store(
            SAMPLES,
            facts.sample_signal_offsets[buffer],
            &SIGNAL.to_le_bytes(),
        );
    }
    store(SIGNAL, facts.signal_mailbox_offset, &MAILBOX.to_le_bytes());
    store(SIGNAL, facts.signal_event_offset, &EVENT_ID.to_le_bytes());
}
