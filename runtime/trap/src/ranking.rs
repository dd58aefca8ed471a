//! How much a finding matters.

use strum::IntoStaticStr;
use wavetrap_isa::Target;
use wavetrap_machine::Evidence;

use crate::case::{ACROSS_BOUNDARY, Condition, ON_BOUNDARY, VALUE};
use crate::contract::Contract;
use crate::facts::{Cause, basis};
use crate::finding::{Finding, Kind, is_policy, split_id};

/// Whose expectation a finding breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum ContractKind {
    /// The wave's own code and the hardware: state survives, and waits are kept.
    Hardware,
    /// The second level and the debugger, under one version of the [`Interface`](crate::Interface).
    Interface,
    /// Linux's own choice among ways that are all right. A departure from it is no fault.
    Policy,
}

/// What a fault does, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Harm {
    /// State or memory is spoilt.
    LostState,
    /// The handler does not get to its end.
    Hang,
    /// A wave, a request or a report goes the wrong way.
    WrongRoute,
    /// A result depends on how fast the hardware is.
    Timing,
    /// A debugger shows wrong values.
    Debugging,
}

/// How readily a fault's conditions come about, from the readiest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Reach {
    /// It needs no condition.
    Always,
    /// Compiled kernels and the driver bring them about.
    Ordinary,
    /// It needs a rare address or value, or code that compilers do not emit.
    Rare,
    /// The driver does not bring them about on this processor.
    NotWithThisDriver,
}

/// What a maintainer would do about a finding, from the most urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Priority {
    /// It does harm in ordinary use.
    High,
    /// It is rare, or it is a hazard that may do no harm.
    Medium,
    /// It cannot come about today, or it is only a matter of policy.
    Low,
}

/// Where a finding stands among others. The least comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Rank {
    /// What the rest comes to.
    pub priority: Priority,
    /// What it does.
    pub harm: Harm,
    /// How readily it comes about.
    pub reach: Reach,
    /// Whether no source states the rule that it breaks.
    pub is_inferred: bool,
}

impl Finding {
    /// Whose expectation it breaks.
    pub fn contract(&self) -> ContractKind {
        let of_interface = [
            basis::REACHES_SECOND_LEVEL,
            basis::RESUMES_AFTER_SECOND_LEVEL,
            basis::STOPS_WAVE,
            basis::IGNORES_DEBUG_TRAP,
            basis::PAYLOAD,
        ];
        if is_policy(self.basis) {
            ContractKind::Policy
        } else if matches!(self.kind, Kind::Layout | Kind::Chaining)
            || of_interface.contains(&self.basis)
        {
            ContractKind::Interface
        } else {
            ContractKind::Hardware
        }
    }

    /// Where it stands among the findings of a handler for `target`.
    pub fn rank(&self, target: Target) -> Rank {
        let harm = match self.kind {
            Kind::Lost | Kind::Unsaved | Kind::StrayWrite => Harm::LostState,
            Kind::Hang | Kind::Deadlock | Kind::Fault => Harm::Hang,
            Kind::LostRequest | Kind::Route | Kind::Chaining => Harm::WrongRoute,
            Kind::Unwaited | Kind::Hazard => Harm::Timing,
            Kind::Layout => Harm::Debugging,
        };
        let reach = self.reach(target);
        let priority = if reach == Reach::NotWithThisDriver || is_policy(self.basis) {
            Priority::Low
        } else if reach == Reach::Rare || self.kind == Kind::Hazard {
            Priority::Medium
        } else {
            Priority::High
        };
        let is_inferred = self.basis.evidence == Evidence::Inferred;
        Rank {
            priority,
            harm,
            reach,
            is_inferred,
        }
    }

    /// That of the effect which comes about most readily.
    fn reach(&self, target: Target) -> Reach {
        let of_condition = |name: &str| {
            let Contract { machine, trap, .. } = Contract::of(target);
            let is_never = match (name.parse(), name.parse()) {
                (Ok(Condition::XnackError), _) => {
                    machine.xnack_error.exists() && !trap.retries_page_faults
                }
                (_, Ok(Cause::HostTrapWithId)) => !trap.gives_host_traps_an_id,
                _ => false,
            };
            let is_rare = [ON_BOUNDARY, ACROSS_BOUNDARY, VALUE].contains(&name)
                || matches!(name.parse(), Ok(Condition::Vskip | Condition::PcAtBoundary));
            match (is_never, is_rare) {
                (true, _) => Reach::NotWithThisDriver,
                (false, true) => Reach::Rare,
                (false, false) => Reach::Ordinary,
            }
        };
        let of_effect = |id| {
            split_id(id)
                .1
                .into_iter()
                .map(of_condition)
                .max()
                .unwrap_or(Reach::Always)
        };
        let reaches = self.effects.iter().map(|it| of_effect(&it.id));
        reaches.min().unwrap_or(Reach::Always)
    }

    /// Whether a compiled kernel with the sizes of its case shows it when [`run_preempted`](crate::run_preempted) runs that.
    pub fn shows_in_kernels(&self) -> bool {
        let hidden = [
            basis::KEPT_HANDLER_ADDRESS,
            basis::STALE_ZERO_FLAGS,
            basis::COHERENT_RECORDS,
        ];
        let is_size = |name: &&str| {
            ["more-", "fewer-", "less-"]
                .iter()
                .any(|it| name.starts_with(it))
                || matches!(name.parse(), Ok(Condition::Wave64 | Condition::AtBarrier))
        };
        matches!(
            self.kind,
            Kind::Lost | Kind::Unsaved | Kind::Hang | Kind::Deadlock | Kind::Fault
        ) && !hidden.contains(&self.basis)
            && split_id(&self.id).1.iter().all(is_size)
    }
}
