//! Runs a kernel, and finds the faults that give right results on one GPU and wrong ones on the next.
//!
//! ```no_run
//! use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
//! use wavetrap::machine::sanitizer::Sanitizer;
//! use wavetrap::object::CodeObject;
//!
//! let file = std::fs::read("reverse.hsaco")?;
//! let grid = Grid::new([1024, 1, 1], [128, 1, 1])?;
//! let arguments = [Argument::Buffer(vec![1; 4096]), Argument::Buffer(vec![0; 4096])];
//! let dispatch = Dispatch::new(&CodeObject::parse(&file)?, "reverse", grid, &arguments)?;
//! for finding in Sanitizer::new(&dispatch).read_only(0).run().findings {
//!     println!("{finding:?}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod barriers;
mod bounds;
mod defined_bits;
mod finding;
mod histories;
mod history;
mod order;
mod races;
mod rules;
mod step;
mod summary;
mod trials;
mod undefined;

use std::cell::RefCell;

pub use finding::{
    AccessKind, Defect, Finding, Location, RaceSide, Report, Site, UndefinedSource, UndefinedUse,
};

use crate::Surroundings;
use crate::kernel::{Dispatch, Job};
use step::{GroupState, Run, Turn};
use summary::Summaries;

/// Runs a dispatch on one thread, and watches every instruction.
pub struct Sanitizer<'a> {
    dispatch: &'a Dispatch,
    read_only: Vec<usize>,
}

impl<'a> Sanitizer<'a> {
    /// One for which the kernel may write every buffer.
    pub fn new(dispatch: &'a Dispatch) -> Self {
        Self {
            dispatch,
            read_only: Vec::new(),
        }
    }

    /// Makes a write to the buffer of the argument `index` a finding.
    pub fn read_only(mut self, index: usize) -> Self {
        self.read_only.push(index);
        self
    }

    /// Runs every workgroup, one wave at a time. Unless the kernel has a race, the buffers end as a
    /// plain run on one thread leaves them.
    pub fn run(&self) -> Report {
        let dispatch = self.dispatch;
        let summaries = Summaries::new(dispatch);
        let run = RefCell::new(Run::new(dispatch, &summaries, &self.read_only));
        let code: Vec<_> = dispatch.code().iter().collect();
        let outcome = dispatch.run_on_this_thread(|job: Job<'_, Option<GroupState>>| {
            let run = &mut *run.borrow_mut();
            let group = (job.state).get_or_insert_with(|| run.start(job.id, job.group));
            let mut surroundings = Surroundings {
                code: &code,
                memory: dispatch.memory(),
                host: job.host,
            };
            let mut turn = Turn { run, group };
            let ran = dispatch.run_turn_by(&mut turn, job.group, &mut surroundings, job.budget);
            if job.group.has_ended() {
                turn.finish();
            }
            ran.map_err(|fault| dispatch.explain(job.id, fault))
        });
        Report {
            findings: run.into_inner().into_findings(),
            outcome,
        }
    }
}
