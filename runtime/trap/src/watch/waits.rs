//! Finds results that are used before a wait covers them.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::{Counter, Message, sendmsg};
use wavetrap_isa::{Encoding, Modifier, Opcode, Register, RegisterFile};

use super::registers::Registers;
use super::{Profile, immediate};
use crate::contract::Contract;

/// The work that an instruction leaves outstanding.
#[derive(Clone, Debug)]
pub(super) struct Issue {
    counter: Counter,
    /// The most that the counter holds. Beyond it, the wave waits for the oldest.
    limit: u32,
    is_ordered: bool,
    results: Registers,
    writes_lds: bool,
    /// Whether the wave's own code must not start before it is done.
    must_finish: bool,
}

impl Issue {
    pub(super) fn of(contract: &Contract, profile: &Profile) -> Option<Self> {
        use Encoding::{Ds, Flat, Global, Mtbuf, Mubuf, Scratch, Smem};
        let (instruction, trap) = (&profile.instruction, contract.trap);
        let is_store = instruction.format().has(Trait::Store)
            || (instruction.format().has(Trait::Atomic) && profile.writes.is_empty());
        let to_lds = instruction.modifier(Modifier::Lds) == Some(1)
            || instruction.format().has(Trait::LdsOnly);
        let message = matches!(
            instruction.opcode(),
            Opcode::SSendmsg | Opcode::SSendmsgRtnB32 | Opcode::SSendmsgRtnB64
        )
        .then(|| {
            Message::from_id(
                contract.target,
                sendmsg::ID.get(contract.target, immediate(instruction) as u32)? as u8,
            )
        });
        let (counters, is_ordered) = match instruction.encoding() {
            Mubuf | Mtbuf | Flat | Global | Scratch => (
                if is_store {
                    trap.store_counter
                } else {
                    trap.load_counter
                },
                true,
            ),
            Ds => (trap.lds_counter, true),
            Smem => (trap.scalar_counter, false),
            _ if message.is_some() || instruction.opcode() == Opcode::SGetBarrierState => {
                (trap.scalar_counter, false)
            }
            _ => return None,
        };
        let results = match message.flatten() {
            Some(Message::Savewave) if !trap.polls_for_reply => {
                Registers::of(contract.target, [Register::new(RegisterFile::Exec, 0, 2)])
            }
            _ => profile.writes,
        };
        let (counter, writes_lds) = (
            *counters.first()?,
            to_lds || (is_store && instruction.encoding() == Ds),
        );
        Some(Self {
            counter,
            limit: counter.limit(contract.target)?,
            is_ordered,
            results,
            writes_lds,
            must_finish: writes_lds
                || !results.is_empty()
                || message == Some(Some(Message::Interrupt)),
        })
    }

    /// Whether `consumer` must wait for it.
    fn holds_up(&self, consumer: &Profile) -> bool {
        // Results that return in order may overwrite each other.
        let follows = consumer
            .issue
            .as_ref()
            .is_some_and(|it| self.is_ordered && it.is_ordered && it.counter == self.counter);
        consumer.leaves
            || (self.writes_lds && consumer.releases_peers)
            || self.results.meets(&consumer.reads)
            || (!follows && self.results.meets(&consumer.writes))
    }
}

#[derive(Clone, Copy, Debug)]
struct Pending<'a> {
    issue: &'a Issue,
    /// Which instruction it is.
    producer: usize,
    /// How many ordered instructions its counter had seen, itself included.
    number: u32,
}

/// What one wave has outstanding.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outstanding<'a> {
    pending: Vec<Pending<'a>>,
    issued: [u32; Counter::ALL.len()],
}

impl<'a> Outstanding<'a> {
    /// Notes an instruction, and gives an earlier one that it should have waited for.
    #[inline]
    pub(crate) fn execute(&mut self, profile: &'a Profile, index: usize) -> Option<usize> {
        let blocker = self
            .pending
            .iter()
            .position(|it| it.issue.holds_up(profile));
        let producer = blocker.map(|at| self.pending.remove(at).producer);
        if let Some(issue) = &profile.issue {
            let issued = &mut self.issued[issue.counter as usize];
            *issued += u32::from(issue.is_ordered);
            let number = *issued;
            // Only the latest run of an instruction matters, which keeps the list short in a loop.
            self.pending.retain(|it| it.producer != index);
            if issue.must_finish {
                self.pending.push(Pending {
                    issue,
                    producer: index,
                    number,
                });
            }
            self.wait(issue.counter, issue.limit);
        }
        producer
    }

    /// Retires what must be done once `counter` is at most `count`.
    #[inline]
    pub(crate) fn wait(&mut self, counter: Counter, count: u32) {
        let issued = self.issued[counter as usize];
        let is_done =
            |it: &Pending| count == 0 || (it.issue.is_ordered && issued - it.number >= count);
        self.pending
            .retain(|it| it.issue.counter != counter || !is_done(it));
    }

    /// An instruction whose work is not done, for a wave that leaves by a jump.
    pub(crate) fn unfinished(&self) -> Option<usize> {
        self.pending.first().map(|it| it.producer)
    }
}
