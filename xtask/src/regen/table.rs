//! Markdown tables, and cells that differ between targets.

use wavetrap::isa::{Target, TargetSet};
use wavetrap_spec::registers::ByTarget;

pub(super) fn table<R: AsRef<[String]>>(
    heading: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> String {
    let mut text = format!(
        "| {} |\n|{}\n",
        heading.join(" | "),
        "---|".repeat(heading.len())
    );
    for row in rows {
        let cells: Vec<_> = row
            .as_ref()
            .iter()
            .map(|cell| cell.replace('|', "\\|"))
            .collect();
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}

/// Each value that some of `targets` have, with those targets.
pub(super) fn grouped<T: PartialEq>(
    targets: impl IntoIterator<Item = Target>,
    value: impl Fn(Target) -> Option<T>,
) -> Vec<(T, TargetSet)> {
    let mut groups: Vec<(T, TargetSet)> = Vec::new();
    for (value, target) in targets
        .into_iter()
        .filter_map(|target| Some((value(target)?, target)))
    {
        let own = TargetSet::from_iter([target]);
        match groups.iter_mut().find(|(known, _)| *known == value) {
            Some((_, set)) => *set = set.union(own),
            None => groups.push((value, own)),
        }
    }
    groups
}

/// A value by target. One that all of `among` share is given alone.
pub(super) fn by_target(among: TargetSet, value: impl Fn(Target) -> Option<String>) -> String {
    let parts = grouped(among.iter(), value).into_iter().map(|(value, on)| {
        if on == among {
            value
        } else {
            format!("{value} ({on})")
        }
    });
    parts.collect::<Vec<_>>().join("; ")
}

pub(super) fn all_targets() -> TargetSet {
    Target::ALL.iter().copied().collect()
}

/// The value that the spec gives `target`.
pub(super) fn on<T>(values: &ByTarget<T>, target: Target) -> Option<&T> {
    let own = values.iter().find(|(set, _)| set.contains(target as usize));
    own.map(|(_, value)| value)
}
