//! Runs AMD GPU trap handlers on emulated waves, and finds their faults.
//!
//! A [`Check`] plays the driver's part for a [`Handler`]. Its findings hold in the model: nothing
//! here runs on a GPU.
//!
//! ```
//! use wavetrap_isa::Target;
//! use wavetrap_trap::{Check, Handler, Scenario};
//!
//! let handler = Handler::built_in(Target::Gfx1100);
//! let report = Check::new(&handler).scenarios(&[Scenario::Ordinary]).cases(10).run();
//! assert!(report.findings.is_empty());
//! ```

mod baseline;
mod builtin;
mod case;
mod check;
mod contract;
mod driver;
mod finding;
mod handler;
mod location;
mod populate;
mod preempt;
mod record;
mod scenario;
mod trial;
mod watch;

pub use baseline::{Baseline, BaselineEntry, InvalidBaseline};
pub use case::{Case, InvalidCase};
pub use check::{Check, Coverage, Report, ScenarioReport, Visits};
pub use driver::{Phase, Step};
pub use finding::{Finding, Kind, Site};
pub use handler::{Handler, InvalidHandler, Level};
pub use preempt::{Change, PreemptError, Preempted, run_preempted};
pub use record::{Part, Record, SavedWave, ShortRecord};
pub use scenario::{Scenario, UnknownScenario};

/// What the model leaves out. A handler that passes may still be wrong in these.
pub const NOT_MODELLED: &[&str] = &[
    "caches and their coherence",
    "timing, beyond wait counters and the listed hazards",
    "real XNACK replay",
    "the control stack, and the driver's sizing of the save area",
    "firmware",
];
