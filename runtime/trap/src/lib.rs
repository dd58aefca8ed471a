//! Runs AMD GPU trap handlers on emulated waves, and finds their faults.
//!
//! A [`Check`] plays the driver's part for a [`Handler`]. Its findings hold in the model: nothing
//! here runs on a GPU.
//!
//! ```
//! use wavetrap::isa::Target;
//! use wavetrap::trap::{Check, Handler, Scenario};
//!
//! let handler = Handler::built_in(Target::Gfx1100);
//! let report = Check::new(&handler).scenarios(&[Scenario::Ordinary]).cases(10).run();
//! assert!(report.findings.is_empty());
//! ```

// The modules read in this order, and each uses only earlier ones: facts, random, extent, contract, location, input,
// record, builtin, handler, coverage, case, populate, scenario, finding, assurance, baseline, driver, harness, word, derivation,
// check, ranking, dump, preempt.
mod assurance;
mod baseline;
mod builtin;
mod case;
mod check;
mod contract;
mod coverage;
mod derivation;
mod driver;
pub mod dump;
mod extent;
mod facts;
mod finding;
mod handler;
mod harness;
mod input;
mod location;
mod populate;
mod preempt;
mod random;
mod ranking;
mod record;
mod scenario;
mod shader;
mod word;

pub use assurance::{Assurance, Doubt, PROOF_SCOPE, Reason};
pub use baseline::{Baseline, BaselineEntry, InvalidBaseline};
pub use case::{Case, InvalidCase};
pub use check::{Check, Report, ScenarioReport};
pub use contract::Interface;
pub use coverage::{Coverage, Visits};
pub use derivation::{Derivation, Link};
pub use driver::step::{Phase, Step};
pub use extent::Extent;
pub use facts::Part;
pub use finding::{Effect, Finding, Kind, Site};
pub use handler::{Handler, InvalidHandler, Level, NoCwsr, WrongTarget};
pub use preempt::{Change, PreemptError, Preempted, run_preempted};
pub use ranking::{ContractKind, Harm, Priority, Rank, Reach};
pub use record::{Record, SavedWave, ShortRecord};
pub use scenario::{Scenario, UnknownScenario};
pub use word::{UnknownWord, Word};

/// What the model leaves out. A handler that passes may still be wrong in these.
pub const NOT_MODELLED: &[&str] = &[
    "caches, beyond the scope of the stores to a record",
    "timing, beyond wait counters and the listed hazards",
    "real XNACK replay",
    "the effects of priorities",
    "the control stack, and the driver's sizing of the save area",
    "firmware",
];
