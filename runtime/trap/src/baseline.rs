//! The findings that a project already knows of.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::Finding;
use crate::finding::{explains, split_id};

const HEADING: &str = "wavetrap baseline";
const VERSION: &str = "1";

/// Text that is no baseline.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidBaseline {
    /// It does not start as one.
    #[error(
        "this is no baseline, which starts with `{HEADING} {VERSION}`; make one with `--write-baseline`"
    )]
    NoHeading,
    /// A later release wrote it.
    #[error(
        "the baseline has version {0}, and this release reads version {VERSION}; update wavetrap"
    )]
    Version(String),
    /// The line with this number is neither an entry nor a comment.
    #[error("line {0}: expected `HANDLER KIND:SUBJECT`, as `--write-baseline` writes it")]
    Line(usize),
}

/// Findings by handler and id. As text it has one on each line, and `#` starts a comment.
///
/// ```
/// let baseline: wavetrap_trap::Baseline = "wavetrap baseline 1\ngfx8 lost:tma  # known".parse()?;
/// assert_eq!(baseline.ids("gfx8").collect::<Vec<_>>(), ["lost:tma"]);
/// # Ok::<(), wavetrap_trap::InvalidBaseline>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline(BTreeMap<(String, String), String>);

/// A handler's name as one word.
fn word(name: &str) -> String {
    name.replace(|it: char| it.is_whitespace() || it == '#', "_")
        .to_lowercase()
}

impl Baseline {
    /// Adds a finding of the handler called `name`.
    pub fn insert(&mut self, name: &str, finding: &Finding) {
        self.0
            .insert((word(name), finding.id.clone()), finding.message.clone());
    }

    /// The ids that it has for a handler.
    pub fn ids(&self, name: &str) -> impl Iterator<Item = &str> {
        let name = word(name);
        self.0
            .keys()
            .filter(move |(handler, _)| *handler == name)
            .map(|(_, id)| id.as_str())
    }

    /// Whether it has the finding, or the same fault under fewer conditions.
    pub fn knows(&self, name: &str, finding: &Finding) -> bool {
        let (key, conditions) = split_id(&finding.id);
        self.ids(name)
            .any(|known| explains(known, key, |needed| conditions.contains(&needed)))
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING} {VERSION}")?;
        self.0
            .iter()
            .try_for_each(|((handler, id), remark)| match remark.as_str() {
                "" => writeln!(f, "{handler} {id}"),
                _ => writeln!(f, "{handler} {id}  # {remark}"),
            })
    }
}

impl FromStr for Baseline {
    type Err = InvalidBaseline;

    fn from_str(text: &str) -> Result<Self, InvalidBaseline> {
        let lines = (1..)
            .zip(text.trim_start_matches('\u{feff}').lines())
            .map(|(number, line)| {
                let (entry, remark) = line.split_once('#').unwrap_or((line, ""));
                (
                    number,
                    entry
                        .split_whitespace()
                        .map(str::to_lowercase)
                        .collect::<Vec<_>>(),
                    remark.trim(),
                )
            });
        let mut lines = lines.filter(|(_, words, _)| !words.is_empty());
        let heading = lines
            .next()
            .map(|(_, words, _)| words.join(" "))
            .unwrap_or_default();
        match heading.strip_prefix(HEADING).map(str::trim) {
            Some(VERSION) => {}
            Some("") | None => return Err(InvalidBaseline::NoHeading),
            Some(other) => return Err(InvalidBaseline::Version(other.into())),
        }
        let entries = lines.map(
            |(number, words, remark)| match <[String; 2]>::try_from(words) {
                Ok([handler, id]) if id.contains(':') => Ok(((handler, id), remark.into())),
                _ => Err(InvalidBaseline::Line(number)),
            },
        );
        entries.collect::<Result<_, _>>().map(Self)
    }
}
