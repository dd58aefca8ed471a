//! Messages and wait counters.

use super::{COUNTER_LIMITS, Counter, MESSAGES, Message};
use crate::target::{ByTarget, Target, TargetSet};

pub(super) struct MessageFacts {
    pub(super) text: &'static str,
    pub(super) id: ByTarget<u8>,
    pub(super) operations: &'static [Operation],
}

/// A variant of a message.
#[derive(Debug)]
pub struct Operation {
    /// Its name in assembly.
    pub name: &'static str,
    /// Its number.
    pub id: u8,
    /// Whether a stream goes with it.
    pub stream: bool,
    pub(super) targets: TargetSet,
}

impl Message {
    /// The message with this number.
    pub fn from_id(target: Target, id: u8) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|message| message.id(target) == Some(id))
    }

    /// Its number, if `target` has it.
    pub const fn id(self, target: Target) -> Option<u8> {
        MESSAGES[self as usize].id.get(target)
    }

    /// Its name in assembly, such as `MSG_INTERRUPT`.
    pub const fn text(self) -> &'static str {
        MESSAGES[self as usize].text
    }

    /// The operations of which it needs one.
    #[doc(hidden)]
    pub fn operations(self, target: Target) -> impl Iterator<Item = &'static Operation> + Clone {
        let all = MESSAGES[self as usize].operations.iter();
        all.filter(move |operation| operation.targets.contains(target))
    }
}

impl Counter {
    /// The most that it counts, if `target` has it.
    pub const fn limit(self, target: Target) -> Option<u32> {
        COUNTER_LIMITS[self as usize].get(target)
    }
}
