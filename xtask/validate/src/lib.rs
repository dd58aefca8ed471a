//! Validates the spec as it is on disk, and each row against the Rust function that it names.
//!
//! Nothing here depends on the YAML at build time, so a faulty edit is reported at once.

mod behaviours;
mod fit;

pub use behaviours::Behaviours;

use wavetrap_spec::{Files, Problems};

/// Where the spec is in the workspace.
pub const SPEC_FOLDER: &str = "isa-spec/yaml";

/// Where the functions that rows name are in the workspace.
pub const BEHAVIOUR_FOLDER: &str = "runtime/machine/src/behaviour";

/// Loads every topic of the spec, and checks the rows against their behaviours.
///
/// # Errors
/// The problems of the first faulty topic, or else each row that does not fit its behaviour.
pub fn validate(files: &Files, behaviours: &Behaviours) -> Result<(), Problems> {
    let set = wavetrap_spec::validate(files)?;
    let mut problems = Problems::default();
    for row in &set.rows {
        let Some(run) = &row.run else {
            continue;
        };
        let checked = behaviours.resolve(run).and_then(|function| match function {
            Some(function) => fit::check(&set, row, &function),
            None => Ok(()),
        });
        problems.check(row.place(), checked);
    }
    problems.finish(())
}

/// The first problem as an error. One faulty edit can cause the others, so they are only counted.
pub fn report(problems: &Problems) -> String {
    let mut all = problems.iter();
    let mut text = String::from_iter(all.next().map(|first| format!("error: {first}\n")));
    let others = all.count();
    if others > 0 {
        text += &format!("  = note: {others} more may follow from this; mend it and run again\n");
    }
    text
}
