//! The host's side of the calls that HIP's and Triton's `printf` make.
//!
//! A wave takes a packet from a stack of free ones, fills it, pushes it on a stack of ready ones and
//! waits for the answer. The layouts are those that ROCm's device library `ockl` uses.

use std::collections::HashMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::LaunchError;
use super::printf::{Arguments, MOST_BYTES, Printed};
use super::regions::Regions;
use crate::Memory;
use crate::simd::lanes_in;

/// One for each wave that the most threads can run at once.
const PACKETS: u64 = 1 << 13;

/// The offsets in the region, which starts with the structure that the kernel is given.
const READY_STACK: u64 = 32;
const DOORBELL: u64 = 64;
const HEADERS: u64 = 256;
const PAYLOADS: u64 = HEADERS + PACKETS * HEADER_SIZE;

/// A header has the next packet, the active lanes, the service, and a flag that the answer clears.
const HEADER_SIZE: u64 = 24;
const CONTROL: u64 = 20;
/// What each lane sends, and where it gets its answer.
const SLOT_SIZE: u64 = 64;
const PAYLOAD_SIZE: u64 = 64 * SLOT_SIZE;

const PRINTF: u32 = 2;

/// The first word of a slot has these flags, how many words follow it, and the id of their message.
const BEGINS: u64 = 1;
const ENDS: u64 = 2;
const LENGTH_SHIFT: u32 = 5;
const ID_SHIFT: u32 = 8;

#[derive(Debug, Default)]
struct Messages {
    /// Those that have begun, by their ids.
    open: HashMap<u64, Vec<u8>>,
    begun: u64,
    /// How many bytes those have.
    held: usize,
    printed: Printed,
}

#[derive(Debug)]
pub(super) struct Hostcall {
    address: u64,
    messages: Mutex<Messages>,
}

fn words<const N: usize>(memory: &Memory, address: u64) -> Option<[u64; N]> {
    let bytes = memory.read(address, 8 * N).ok()?;
    Some(bytes.as_chunks().0.first_chunk()?.map(u64::from_le_bytes))
}

impl Hostcall {
    /// One with every packet free, and its address.
    pub(super) fn new(regions: &mut Regions) -> Result<(u64, Self), LaunchError> {
        let address =
            regions.add_zeros("the buffer of hostcalls", PAYLOADS + PACKETS * PAYLOAD_SIZE)?;
        let [headers, payloads, doorbell] = [HEADERS, PAYLOADS, DOORBELL].map(|it| address + it);
        // Zero ends a stack, so the first packet is not used.
        let root = [headers, payloads, doorbell, PACKETS - 1, 0, PACKETS - 1];
        let links = (0..PACKETS).flat_map(|packet| [packet.saturating_sub(1), 0, 0]);
        let links = Vec::from_iter(links.map(u64::to_le_bytes));
        let _just_mapped =
            (regions.memory).write(address, root.map(u64::to_le_bytes).as_flattened());
        let _just_mapped = regions.memory.write(headers, links.as_flattened());
        let messages = Mutex::default();
        Ok((address, Self { address, messages }))
    }

    fn messages(&self) -> MutexGuard<'_, Messages> {
        self.messages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn printed(&self) -> Printed {
        self.messages().printed.clone()
    }

    /// Answers every packet that is ready.
    pub(super) fn serve(&self, memory: &Memory) {
        let stack = memory
            .words(self.address + READY_STACK, 2)
            .unwrap_or_default();
        if stack.iter().all(|it| it.load(SeqCst) == 0) {
            return;
        }
        let mut messages = self.messages();
        let header_of = |packet: u64| self.address + HEADERS + packet % PACKETS * HEADER_SIZE;
        let below = |&packet: &u64| Some(words::<1>(memory, header_of(packet))?[0]);
        let ready = std::iter::successors(Some(memory.update(stack, |_| 0)), below);
        let ready = Vec::from_iter(ready.take_while(|&it| it != 0).take(PACKETS as usize));
        for &packet in ready.iter().rev() {
            let [_, lanes, service] = words(memory, header_of(packet)).unwrap_or_default();
            for lane in lanes_in(lanes) {
                let payload = self.address + PAYLOADS + packet % PACKETS * PAYLOAD_SIZE;
                let slot = payload + lane as u64 * SLOT_SIZE;
                // The other services, such as `malloc`, fail.
                let request = words(memory, slot).filter(|_| service as u32 == PRINTF);
                let answer = request.map_or(0, |it| messages.take(it));
                let _is_mapped = memory.write(slot, &u128::from(answer).to_le_bytes());
            }
            if let Ok([control]) = memory.words(header_of(packet) + CONTROL, 1) {
                control.store(0, SeqCst);
            }
        }
    }
}

impl Messages {
    /// Takes a part of a message, and gives the answer.
    fn take(&mut self, [mut descriptor, words @ ..]: [u64; 8]) -> u64 {
        if descriptor & BEGINS != 0 {
            self.begun += 1;
            descriptor = self.begun << ID_SHIFT | descriptor & !BEGINS & ((1 << ID_SHIFT) - 1);
        }
        self.printed.is_cut_short |= self.held > MOST_BYTES;
        if self.printed.is_cut_short {
            return descriptor;
        }
        let (id, length) = (
            descriptor >> ID_SHIFT,
            (descriptor >> LENGTH_SHIFT) as usize % 8,
        );
        let message = self.open.entry(id).or_default();
        message.extend(words[..length].iter().flat_map(|it| it.to_le_bytes()));
        self.held += 8 * length;
        if descriptor & ENDS == 0 {
            return descriptor;
        }
        let message = self.open.remove(&id).unwrap_or_default();
        self.held -= message.len();
        // The first word chooses between standard output and standard error.
        let bytes = message.get(8..).unwrap_or_default();
        let mut arguments = Arguments { bytes, sizes: None };
        let format = arguments.string().unwrap_or_default();
        self.printed.print(&format, arguments) as u64
    }
}
