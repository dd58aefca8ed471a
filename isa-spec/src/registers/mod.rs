//! Registers and their fields, descriptors, messages, wait counters and lane patterns.

mod fields;
mod lanes;
mod layouts;
mod messages;
mod rows;
mod values;

#[cfg(all(test, feature = "embed"))]
mod tests;

pub use fields::{Counts, Field, Granule};
pub use lanes::{LaneControl, Swizzle};
pub use layouts::{DescriptorMember, Layout, MemberType};
pub use messages::{Counter, Message, Operation};
pub use values::{EnumValue, Enumeration, NameList};

use crate::problem::unknown;
use crate::targets::{TargetSet, Targets};
use crate::{Files, PerTarget, Place, Problems, Source};
use rows::File;

/// Values with the targets that have them. No two entries share a target.
pub type ByTarget<T> = Vec<(TargetSet, T)>;

/// Everything in the `registers` folder.
#[derive(Clone, Debug, Default)]
pub struct Registers {
    /// The value names that are also Rust enums.
    pub enums: Vec<Enumeration>,
    /// The value names of every enum and list.
    pub lists: Vec<NameList>,
    /// The registers and packed operands.
    pub layouts: Vec<Layout>,
    /// The members of a kernel descriptor.
    pub kernel_descriptor: Vec<DescriptorMember>,
    /// What `s_sendmsg` sends.
    pub messages: Vec<Message>,
    /// What waves wait for.
    pub counters: Vec<Counter>,
    /// The values of `dpp_ctrl`.
    pub lane_controls: Vec<LaneControl>,
    /// The forms of `ds_swizzle_b32`'s offset.
    pub swizzles: Vec<Swizzle>,
}

impl Registers {
    /// Loads the project's own files.
    ///
    /// # Errors
    /// As [`Self::read`].
    #[cfg(feature = "embed")]
    pub fn load(targets: &Targets) -> Result<Self, Problems> {
        Self::read(Files::embedded(), targets)
    }

    /// Loads the `registers` folder of `files`.
    ///
    /// # Errors
    /// The problems of the files in that folder.
    pub fn read(files: &Files, targets: &Targets) -> Result<Self, Problems> {
        Self::from_sources(targets, &files.sources("registers/"))
    }

    /// Loads any files of that form. A name must be defined before it is used.
    fn from_sources(targets: &Targets, sources: &[Source<'_>]) -> Result<Self, Problems> {
        let mut all = Self::default();
        let mut problems = Problems::default();
        let mut groups = Vec::new();
        for &source in sources {
            let Some(file) = source.parse::<File>(&mut problems) else {
                // What follows would only report the names that this file failed to define.
                return Err(problems);
            };
            let mut loader = Loader {
                targets,
                source,
                problems: &mut problems,
            };
            all.add_values(&mut loader, file.enums, &file.lists);
            groups.extend(file.groups);
            for row in &file.registers {
                all.add_layout(&mut loader, row, &groups);
            }
            all.add_kernel_descriptor(&mut loader, &file.kernel_descriptor);
            all.add_messages(&mut loader, &file.messages);
            all.add_counters(&mut loader, &file.counters);
            all.add_lane_patterns(&mut loader, &file.lane_controls, &file.swizzles);
        }
        problems.finish(all)
    }

    /// The register called `name`, such as `STATUS`.
    ///
    /// # Errors
    /// If no register has that name.
    pub fn layout(&self, name: &str) -> Result<&Layout, String> {
        find("register", name, &self.layouts, |layout| &layout.name)
    }

    /// The field at `path`, such as `STATUS.SCC`.
    ///
    /// # Errors
    /// If the path is not of that form, or names no field.
    pub fn field(&self, path: &str) -> Result<&Field, String> {
        let (layout, name) = path
            .split_once('.')
            .ok_or_else(|| format!("`{path}` is not of the form `REGISTER.FIELD`"))?;
        let fields = &self.layout(layout)?.fields;
        find("field", name, fields, |field| &field.name)
    }

    /// The message called `name`, such as `savewave`.
    ///
    /// # Errors
    /// If no message has that name.
    pub fn message(&self, name: &str) -> Result<&Message, String> {
        find("message", name, &self.messages, |message| &message.name)
    }
}

fn find<'a, T>(
    kind: &str,
    name: &str,
    rows: &'a [T],
    name_of: fn(&T) -> &str,
) -> Result<&'a T, String> {
    let found = rows.iter().find(|row| name_of(row) == name);
    found.ok_or_else(|| unknown(kind, name, rows.iter().map(name_of)))
}

/// The targets that have a value.
fn covered<T>(values: &[(TargetSet, T)]) -> TargetSet {
    let sets = values.iter().map(|(set, _)| *set);
    sets.fold(TargetSet::EMPTY, |all, set| all | set)
}

/// The targets on which a value of `a` and a value of `b` clash.
fn clashes<T>(a: &ByTarget<T>, b: &ByTarget<T>, clash: fn(&T, &T) -> bool) -> TargetSet {
    let mut found = TargetSet::EMPTY;
    for (a_on, a) in a {
        for (b_on, _) in b.iter().filter(|(_, b)| clash(a, b)) {
            found |= *a_on & *b_on;
        }
    }
    found
}

/// Resolves the rows of one file. A faulty key is reported and then read as empty.
struct Loader<'a> {
    targets: &'a Targets,
    source: Source<'a>,
    problems: &'a mut Problems,
}

impl Loader<'_> {
    /// The targets that an optional `on` key names.
    fn on(&mut self, place: Place<'_>, on: Option<&str>) -> TargetSet {
        let set = on.map_or(Ok(self.targets.all()), |on| self.targets.set(on));
        self.problems.check(place, set).unwrap_or_default()
    }

    /// The values that `key` gives to the targets of `on`.
    fn values<T: Clone>(
        &mut self,
        place: Place<'_>,
        key: &PerTarget<T>,
        on: TargetSet,
    ) -> ByTarget<T> {
        let values = self.problems.check(place, key.resolve(self.targets));
        let values = values.into_iter().flatten();
        values
            .map(|(set, value)| (set & on, value.clone()))
            .filter(|(set, _)| !set.is_empty())
            .collect()
    }

    /// Reports `what` if it holds on any target.
    fn forbid(&mut self, place: Place<'_>, on: TargetSet, what: impl FnOnce() -> String) {
        if !on.is_empty() {
            let message = format!(
                "{} on {}; change one, or narrow its targets",
                what(),
                self.targets.describe(on)
            );
            self.problems.add(place, message);
        }
    }

    fn require_new(&mut self, name: &str, is_known: bool) {
        if is_known {
            let place = self.source.row(name);
            self.problems
                .add(place, "this name is defined twice; rename one");
        }
    }
}
