//! Finds, in the changelog, the item that a breaking change is about.

use std::collections::BTreeSet;

/// The words after which cargo-semver-checks puts a name that may look like any other word.
const KINDS: [&str; 6] = ["feature", "field", "function", "macro", "method", "mod"];

/// The names in code spans, for each line of the changelog's newest section.
pub(super) struct Changelog<'a>(Vec<BTreeSet<&'a str>>);

impl<'a> Changelog<'a> {
    pub(super) fn unreleased(text: &'a str) -> Self {
        let section = text.split("\n## ").find(|it| it.starts_with("Unreleased"));
        let names_in = |line: &'a str| line.split('`').skip(1).step_by(2).flat_map(names).collect();
        Self(section.unwrap_or_default().lines().map(names_in).collect())
    }

    /// Whether one line names the item that `report` is about, and the type that it belongs to.
    pub(super) fn lists(&self, report: &str) -> bool {
        let wanted = item_in(report);
        !wanted.is_empty() && self.0.iter().any(|line| line.is_superset(&wanted))
    }
}

fn names(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let parts = text.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
    parts.filter(|name| !name.is_empty())
}

/// The names in a line of the program's report, without their modules and the place in the source.
fn item_in(report: &str) -> BTreeSet<&str> {
    let is_type = |name: &&str| name.starts_with(char::is_uppercase) && *name != "Self";
    let words = report.split(' ').take_while(|word| !word.contains(".rs:"));
    let (mut item, mut previous) = (BTreeSet::new(), "");
    for word in words {
        if word.contains([':', '.', '_']) || KINDS.contains(&previous) {
            item.extend(names(word).next_back());
        }
        item.extend(names(word).filter(is_type));
        previous = word;
    }
    item
}

#[cfg(test)]
mod tests {
    use super::Changelog;

    #[test]
    fn a_break_is_listed_only_with_its_type_in_the_newest_section() {
        let text = "# Changelog\n\n## Unreleased\n\n\
            | `machine::Host::waiting`, `dump::unit_of` | Call `run`. Wave is prose. |\n\
            | `Basis` | It has a `source`. |\n\n\
            ## 0.1.0\n\n`Wave::halt`\n";
        let changelog = Changelog::unreleased(text);
        let reports = [
            (
                "method waiting of trait Host, previously in file /a/host.rs:9",
                true,
            ),
            (
                "function wavetrap_asm::dump::unit_of, previously in file /a/b.rs:1",
                true,
            ),
            ("field Basis.source in /a/facts.rs:3", true),
            (
                "method running of trait Host, previously in file /a/host.rs:9",
                false,
            ),
            ("field Host.source in /a/host.rs:3", false),
            ("Wave::run, previously in file /a/wave.rs:7", false),
            ("Wave::halt, previously in file /a/wave.rs:7", false),
            ("something else in /a/wave.rs:7", false),
        ];
        for (report, is_listed) in reports {
            assert_eq!(changelog.lists(report), is_listed, "{report}");
        }
    }
}
