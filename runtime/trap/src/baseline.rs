//! The findings that a project already knows of.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::finding::{Finding, explains, split_id};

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
/// Text that is read and written again keeps its comments, its order and its line ends.
///
/// ```
/// let baseline: wavetrap_trap::Baseline = "wavetrap baseline 1\ngfx8 lost:tma  # known".parse()?;
/// assert_eq!(baseline.ids("gfx8").collect::<Vec<_>>(), ["lost:tma"]);
/// # Ok::<(), wavetrap_trap::InvalidBaseline>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    /// The lines that were read, each with its entry if it is one.
    lines: Vec<(String, Option<(String, String)>)>,
    /// For each handler, its ids.
    handlers: BTreeMap<String, BTreeMap<String, Remark>>,
    newline: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Remark {
    text: String,
    /// Whether its entry is among the lines that were read.
    has_line: bool,
}

/// One line of a [`Baseline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BaselineEntry<'a> {
    /// The handler's name, as one word in lower case.
    pub handler: &'a str,
    /// The finding's id.
    pub id: &'a str,
    /// The comment after it, which may be empty.
    pub remark: &'a str,
}

/// A handler's name as one word.
fn word(name: &str) -> String {
    name.replace(|it: char| it.is_whitespace() || it == '#', "_")
        .to_lowercase()
}

impl Default for Baseline {
    fn default() -> Self {
        Self {
            lines: vec![(format!("{HEADING} {VERSION}"), None)],
            handlers: BTreeMap::new(),
            newline: "\n",
        }
    }
}

impl Baseline {
    /// Adds a finding of the handler called `name`, unless it has that id already.
    pub fn insert(&mut self, name: &str, finding: &Finding) {
        let (handler, id, remark) = (&word(name), &finding.id, &finding.message);
        self.add(
            BaselineEntry {
                handler,
                id,
                remark,
            },
            false,
        );
    }

    fn add(&mut self, entry: BaselineEntry<'_>, has_line: bool) {
        let ids = self.handlers.entry(entry.handler.into()).or_default();
        let text = entry.remark.into();
        ids.entry(entry.id.into())
            .or_insert(Remark { text, has_line });
    }

    /// Removes those entries of the handler called `name` whose id `keep` does not take.
    pub fn retain(&mut self, name: &str, mut keep: impl FnMut(&str) -> bool) {
        if let Some(ids) = self.handlers.get_mut(&word(name)) {
            ids.retain(|id, _| keep(id));
        }
    }

    /// All its entries, by handler and id.
    pub fn entries(&self) -> impl Iterator<Item = BaselineEntry<'_>> {
        self.handlers.iter().flat_map(|(handler, ids)| {
            ids.iter().map(move |(id, remark)| BaselineEntry {
                handler,
                id,
                remark: &remark.text,
            })
        })
    }

    /// The ids that it has for a handler.
    pub fn ids(&self, name: &str) -> impl Iterator<Item = &str> {
        let ids = self.handlers.get(&word(name)).into_iter();
        ids.flat_map(|ids| ids.keys().map(String::as_str))
    }

    /// Whether it has the finding, or the same fault under fewer conditions.
    pub fn knows(&self, name: &str, finding: &Finding) -> bool {
        let (key, conditions) = split_id(&finding.id);
        self.ids(name)
            .any(|known| explains(known, key, |needed| conditions.contains(&needed)))
    }

    fn write_new_entries(&self, handler: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids = self.handlers.get(handler).into_iter().flatten();
        for (id, Remark { text, .. }) in ids.filter(|(_, remark)| !remark.has_line) {
            let gap = if text.is_empty() { "" } else { "  # " };
            write!(f, "{handler} {id}{gap}{text}{}", self.newline)?;
        }
        Ok(())
    }
}

impl<'a> Extend<BaselineEntry<'a>> for Baseline {
    fn extend<I: IntoIterator<Item = BaselineEntry<'a>>>(&mut self, entries: I) {
        entries.into_iter().for_each(|entry| self.add(entry, false));
    }
}

/// New entries follow the last line of their handler, or else come at the end.
impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.lines.iter().enumerate();
        let last_lines: BTreeMap<_, _> = entries
            .filter_map(|(index, (_, entry))| Some((&entry.as_ref()?.0, index)))
            .collect();
        for (index, (text, entry)) in self.lines.iter().enumerate() {
            let Some((handler, id)) = entry else {
                write!(f, "{text}{}", self.newline)?;
                continue;
            };
            if self.handlers[handler].get(id).is_some_and(|it| it.has_line) {
                write!(f, "{text}{}", self.newline)?;
            }
            if last_lines[handler] == index {
                self.write_new_entries(handler, f)?;
            }
        }
        let mut others = self
            .handlers
            .keys()
            .filter(|it| !last_lines.contains_key(it));
        others.try_for_each(|handler| self.write_new_entries(handler, f))
    }
}

impl FromStr for Baseline {
    type Err = InvalidBaseline;

    fn from_str(text: &str) -> Result<Self, InvalidBaseline> {
        let mut baseline = Self {
            lines: Vec::new(),
            handlers: BTreeMap::new(),
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
        };
        let mut has_heading = false;
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let (entry, remark) = line.split_once('#').unwrap_or((line, ""));
            let words: Vec<_> = entry.split_whitespace().map(str::to_lowercase).collect();
            let entry = match &words[..] {
                [] => None,
                _ if !has_heading => {
                    check_heading(&words.join(" "))?;
                    has_heading = true;
                    None
                }
                [handler, id] if id.contains(':') => {
                    let remark = remark.trim();
                    baseline.add(
                        BaselineEntry {
                            handler,
                            id,
                            remark,
                        },
                        true,
                    );
                    Some((handler.clone(), id.clone()))
                }
                _ => return Err(InvalidBaseline::Line(number)),
            };
            baseline.lines.push((line.into(), entry));
        }
        has_heading
            .then_some(baseline)
            .ok_or(InvalidBaseline::NoHeading)
    }
}

fn check_heading(heading: &str) -> Result<(), InvalidBaseline> {
    match heading.strip_prefix(HEADING).map(str::trim) {
        Some(VERSION) => Ok(()),
        Some("") | None => Err(InvalidBaseline::NoHeading),
        Some(other) => Err(InvalidBaseline::Version(other.into())),
    }
}
