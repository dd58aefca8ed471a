//! Says what a dumped wave is doing.

use std::fmt;

use wavetrap_isa::registers::{IB_STS, Layout, STATUS, status};
use wavetrap_isa::{Feature, Instruction, InstructionClass, Isa, Target, WaveSize};
use wavetrap_machine::internal::{Facts as MachineFacts, HwBits};

use super::DumpedWave;
use crate::facts::{Facts, uniform};

/// One thing that a wave is doing, or that has happened to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Activity {
    /// It ended while it was being read.
    Ended,
    /// It runs the trap handler.
    InHandler,
    /// It has had this fault.
    Faulted(&'static str),
    /// The second level has stopped it for this reason.
    Stopped(String),
    /// It waits at a barrier.
    AtBarrier,
    /// It is halted.
    Halted,
    /// The driver has asked it to save itself.
    AskedToSave,
    /// These counters have work outstanding.
    Waiting(Vec<&'static str>),
    /// It lies in a save area, with nothing else to say of it.
    Saved,
    /// It runs its own code, with nothing else to say of it.
    Running,
    /// The dump has too little of it.
    Unknown,
}

/// What follows "it" in a sentence.
impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ended => f.write_str("ended while it was being read"),
            Self::InHandler => f.write_str("is in the trap handler"),
            Self::Faulted(fault) => write!(f, "has faulted with {fault}"),
            Self::Stopped(reason) => write!(f, "was stopped for {reason}"),
            Self::AtBarrier => f.write_str("is waiting at a barrier"),
            Self::Halted => f.write_str("is halted"),
            Self::AskedToSave => f.write_str("has been asked to save itself"),
            Self::Waiting(counters) => {
                write!(f, "has accesses outstanding ({})", counters.join(", "))
            }
            Self::Saved => f.write_str("was running its own code when it was saved"),
            Self::Running => f.write_str("is running its own code"),
            Self::Unknown => f.write_str("has no STATUS in the dump, so its state is unknown"),
        }
    }
}

impl DumpedWave {
    /// The value of a hwreg, if the dump has it.
    pub fn register(&self, layout: &Layout) -> Option<u32> {
        let mut names = [layout.name()]
            .into_iter()
            .chain(layout.aliases().iter().copied());
        names.find_map(|it| self.registers.get(it).copied())
    }

    /// The first of some fields whose register the dump has.
    pub(super) fn get(&self, target: Target, fields: HwBits) -> Option<u32> {
        let read = |&(id, mask): &(u8, wavetrap_machine::internal::Mask)| {
            Some(mask.get(self.register(Layout::from_hwreg(target, id)?)?))
        };
        fields.0.iter().find_map(read)
    }

    fn is(&self, target: Target, fields: HwBits) -> bool {
        self.get(target, fields).is_some_and(|it| it != 0)
    }

    /// `target` at the wave's size, as far as the dump shows that.
    pub fn isa(&self, target: Target) -> Isa {
        let has_upper_lanes = self
            .exec
            .is_some_and(|it| it >> WaveSize::Wave32.lanes() != 0);
        match self
            .get(target, MachineFacts::of(target).wave64)
            .map_or(has_upper_lanes, |it| it != 0)
        {
            true => Isa::wave64(target),
            false => Isa::new(target),
        }
    }

    /// Where the wave had been when it entered the handler, if it is there and the dump has its TTMPs.
    pub fn trapped_at(&self, target: Target) -> Option<u64> {
        let machine = MachineFacts::of(target);
        let [low, high] =
            ["TTMP0", "TTMP1"].map(|it| self.registers.get(it).copied().map(u64::from));
        Some(machine.canonical(high? << 32 | low?)).filter(|_| self.is_in_handler(target))
    }

    /// Where traps are disabled, a wave keeps its privilege in its own code.
    fn is_in_handler(&self, target: Target) -> bool {
        let machine = MachineFacts::of(target);
        !self.is_saved
            && self.is(target, machine.privileged)
            && self.is(target, machine.trap_enabled)
    }

    fn faults(&self, target: Target) -> impl Iterator<Item = Activity> {
        let machine = MachineFacts::of(target);
        let is = |fields| self.is(target, fields);
        let has_reason = |part: &str| self.reasons.iter().any(|it| it.contains(part));
        let is_untranslated = target.has(Feature::Cwsr) && is(Facts::of(target).translation_error);
        let [flags, enables] = [machine.exceptions, machine.exception_enables]
            .map(|it| self.get(target, it).unwrap_or(0));
        let is_arithmetic = flags & enables & ((1 << uniform::ARITHMETIC_EXCEPTIONS) - 1) != 0;
        let is_fatal = self
            .register(&STATUS)
            .and_then(|it| status::FATAL_HALT.get(target, it))
            == Some(1);
        let faults = [
            (is_untranslated, "an address that could not be translated"),
            (
                !is_untranslated
                    && (is(machine.memory_violation)
                        || has_reason("VIOLATION")
                        || has_reason("ADDRESS_ERROR")),
                "a memory violation",
            ),
            (
                is(machine.illegal_instruction) || has_reason("ILLEGAL"),
                "an illegal instruction",
            ),
            (is_arithmetic, "an arithmetic exception"),
            (is_fatal, "an error that halts it for good"),
        ];
        faults
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, fault)| Activity::Faulted(fault))
    }

    /// Why it was stopped, by the debug agent's word or by the second level's marks.
    fn stop(&self, target: Target) -> Option<String> {
        if !self.reasons.is_empty() {
            return Some(self.reasons.join(" and "));
        }
        let is_halted = self.is_saved && self.is(target, MachineFacts::of(target).halt);
        let trap = (is_halted && target.has(Feature::Cwsr)).then(|| Facts::of(target))?;
        let marks = self
            .registers
            .get("TTMP6")
            .filter(|&&it| trap.stopped_mark.get(it) != 0)?;
        Some(match trap.stopped_trap_id.get(*marks) {
            0 => return None,
            id if id == trap.abort_id => "an abort".into(),
            id if id == trap.debug_trap_id => "a debug trap".into(),
            id => format!("a breakpoint, `s_trap {id}`"),
        })
    }

    fn counters(&self, target: Target) -> Vec<&'static str> {
        let value = self.register(&IB_STS).unwrap_or(0);
        let busy = IB_STS
            .fields(target)
            .filter(|it| it.get(target, value) != Some(0));
        let names = busy.map(|it| it.name(target));
        names
            .filter(|it| it.contains("_CNT") && !it.starts_with("VALU"))
            .collect()
    }

    /// All that can be said of it, with what matters most first. `instruction` is the one at its PC.
    pub fn activities(&self, target: Target, instruction: Option<&Instruction>) -> Vec<Activity> {
        let (Some(value), false) = (self.register(&STATUS), self.has_ended) else {
            return vec![if self.has_ended {
                Activity::Ended
            } else {
                Activity::Unknown
            }];
        };
        let machine = MachineFacts::of(target);
        let waits = |it: &Instruction| {
            it.is(InstructionClass::Barrier)
                && matches!(it.mnemonic().name(), "s_barrier" | "s_barrier_wait")
        };
        let is_at_barrier =
            status::IN_BARRIER.get(target, value) == Some(1) || instruction.is_some_and(waits);
        let counters = self.counters(target);
        // A saved wave's record has the request that it was saved for.
        let is_asked = !self.is_saved && self.is(target, machine.save_request);

        let mut all = Vec::from_iter(self.is_in_handler(target).then_some(Activity::InHandler));
        all.extend(self.faults(target));
        all.extend(self.stop(target).map(Activity::Stopped));
        all.extend(is_at_barrier.then_some(Activity::AtBarrier));
        all.extend(self.is(target, machine.halt).then_some(Activity::Halted));
        all.extend(is_asked.then_some(Activity::AskedToSave));
        all.extend((!counters.is_empty()).then_some(Activity::Waiting(counters)));
        if all.is_empty() {
            all.push(if self.is_saved {
                Activity::Saved
            } else {
                Activity::Running
            });
        }
        all
    }
}
