//! Tells which version of the interface a handler was written for.

use crate::case::{Case, Condition, Size};
use crate::contract::Interface;
use crate::driver::program::Program;
use crate::facts::{Cause, Facts};
use crate::finding::Kind;
use crate::handler::{Handler, NoCwsr};
use crate::harness::{Harness, Tracing};

/// Enough that a random bit does not pass for a flag.
const SEEDS: u64 = 12;

/// Whether the handler takes a wave where the latest interface has it go, with all that it needs.
fn copes(
    harness: &Harness,
    causes: &[Cause],
    conditions: &[Condition],
    needs: Option<&str>,
) -> bool {
    let seeds = if needs.is_some() { SEEDS } else { 1 };
    (0..seeds).all(|seed| {
        let case = Case::plain(seed).with(conditions.iter().copied());
        let case = Case {
            causes: causes.iter().copied().collect(),
            ..case.sized(Size::Vgprs, 8).sized(Size::Lds, 0)
        };
        let symptoms = harness.run(&case, Tracing::Off, None).symptoms;
        !symptoms.iter().any(|it| {
            matches!(it.kind, Kind::Route | Kind::Fault | Kind::Hang) || Some(&*it.subject) == needs
        })
    })
}

impl Interface {
    /// The latest version that `handler` shows any sign of. Each version has several, so that one fault does not hide it.
    pub fn of(handler: &Handler) -> Self {
        use Condition::{Debugger, EarlyEntry, SecondLevel, UpperTma};
        let target = handler.target();
        if NoCwsr::check(target).is_err() || Facts::of(target).debugger_flag.0 == 0 {
            return Self::LATEST;
        }
        let harness = Harness {
            program: Program::new(handler, &Handler::built_in_second_level(target)),
            restorer: None,
            is_watching: false,
        };
        let breakpoint = [Cause::Breakpoint];
        let after_save = |cause| copes(&harness, &[Cause::Save, cause], &[SecondLevel], None);
        if copes(&harness, &breakpoint, &[SecondLevel, UpperTma], None)
            || copes(&harness, &[Cause::MemoryViolation], &[UpperTma], None)
            || copes(
                &harness,
                &breakpoint,
                &[SecondLevel, Debugger],
                Some("debugger-flag"),
            )
        {
            Self::V3
        } else if after_save(Cause::Breakpoint)
            || after_save(Cause::MemoryViolation)
            || copes(&harness, &[], &[EarlyEntry], None)
        {
            Self::V2
        } else {
            Self::V1
        }
    }
}
