//! The findings that a project already knows of.

use crate::contract::Interface;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::extent::Extent;
use crate::finding::{Effect, Finding, explains, split_id};

const HEADING: &str = "wavetrap baseline";
const VERSION: &str = "2";

/// Version 1 is version 2 without extents.
const VERSIONS: [&str; 2] = ["1", VERSION];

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
        "the baseline has version {0}, and this release reads up to version {VERSION}; update wavetrap"
    )]
    Version(String),
    /// The line with this number is neither an entry nor a comment.
    #[error(
        "line {0}: expected `HANDLER KIND:SUBJECT` and an extent, as `--write-baseline` writes it"
    )]
    Line(usize),
}

/// The effects of findings by handler and id, each with its [`Extent`]. As text it has one on each line, and `#` starts a comment.
/// An entry without an extent, as all of version 1 are, covers any.
///
/// Text that is read and written again keeps its comments, its order and its line ends.
///
/// ```
/// let baseline: wavetrap::trap::Baseline = "wavetrap baseline 1\ngfx8 lost:tma  # known".parse()?;
/// assert_eq!(baseline.ids("gfx8").collect::<Vec<_>>(), ["lost:tma"]);
/// # Ok::<(), wavetrap::trap::InvalidBaseline>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    /// The lines that were read, each with its entry if it is one.
    lines: Vec<(String, Option<(String, String)>)>,
    /// For each handler, its ids.
    handlers: BTreeMap<String, BTreeMap<String, Known>>,
    /// Whether it was read from a file of version 1.
    is_old: bool,
    newline: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Known {
    extent: Extent,
    remark: String,
    /// Whether its line, if it has one, shows another extent.
    has_changed: bool,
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
    /// How far it is known to reach.
    pub extent: &'a Extent,
    /// The comment after it, which may be empty.
    pub remark: &'a str,
}

/// The start of the entry that gives a handler's version of the interface.
const INTERFACE: &str = "interface:";

fn interface_in(id: &str) -> Option<Interface> {
    id.strip_prefix(INTERFACE)?.parse().ok()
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
            is_old: false,
            newline: "\n",
        }
    }
}

impl Baseline {
    /// Adds a finding of the handler called `name`, or widens the entries that it has for it.
    pub fn insert(&mut self, name: &str, finding: &Finding) {
        let (handler, further) = (&word(name), format!("part of {}", finding.id));
        for (index, Effect { id, extent }) in finding.effects.iter().enumerate() {
            let remark = if index == 0 {
                &finding.message
            } else {
                &further
            };
            self.add(
                BaselineEntry {
                    handler,
                    id,
                    extent,
                    remark,
                },
                false,
            );
        }
    }

    fn add(&mut self, entry: BaselineEntry<'_>, has_line: bool) {
        let ids = self.handlers.entry(entry.handler.into()).or_default();
        let known = ids.entry(entry.id.into()).or_insert_with(|| Known {
            extent: entry.extent.clone(),
            remark: entry.remark.into(),
            has_changed: false,
            has_line,
        });
        if !known.extent.is_empty() && !known.extent.covers(entry.extent) {
            known.extent.include(entry.extent);
            known.has_changed |= !has_line;
        }
    }

    /// Makes `findings` all that it knows of the handler called `name`. Entries that stay keep their comments.
    pub fn replace<'f>(&mut self, name: &str, findings: impl IntoIterator<Item = &'f Finding>) {
        let mut fresh = Self::default();
        findings.into_iter().for_each(|it| fresh.insert(name, it));
        let mut fresh = fresh.handlers.remove(&word(name)).unwrap_or_default();
        let old = self.handlers.remove(&word(name)).unwrap_or_default();
        for (id, old) in old {
            if interface_in(&id).is_some() {
                fresh.insert(id, old);
                continue;
            }
            if let Some(new) = fresh.get_mut(&id) {
                let has_changed = old.has_changed || old.extent != new.extent;
                let extent = std::mem::take(&mut new.extent);
                *new = Known {
                    extent,
                    has_changed,
                    ..old
                };
            }
        }
        self.handlers.insert(word(name), fresh);
    }

    /// The version of the interface that it holds the handler called `name` to. Without an entry, that is the latest.
    pub fn interface(&self, name: &str) -> Interface {
        let ids = self.handlers.get(&word(name)).into_iter().flatten();
        let versions = ids.filter_map(|(id, _)| interface_in(id));
        versions.max().unwrap_or(Interface::LATEST)
    }

    /// Holds the handler called `name` to a version of the interface.
    pub fn set_interface(&mut self, name: &str, interface: Interface) {
        let ids = self.handlers.entry(word(name)).or_default();
        ids.retain(|id, _| interface_in(id).is_none_or(|it| it == interface));
        if interface != Interface::LATEST {
            let entry = BaselineEntry {
                handler: &word(name),
                id: &format!("{INTERFACE}{interface}"),
                extent: &Extent::default(),
                remark: "the version that it is checked against",
            };
            self.add(entry, false);
        }
    }

    /// Whether it was read from a file of version 1 that has entries. Those cover a fault however far it reaches.
    pub fn lacks_extents(&self) -> bool {
        self.is_old && self.entries().any(|it| it.extent.is_empty())
    }

    /// All its entries, by handler and id.
    pub fn entries(&self) -> impl Iterator<Item = BaselineEntry<'_>> {
        self.handlers.iter().flat_map(|(handler, ids)| {
            ids.iter().map(move |(id, known)| BaselineEntry {
                handler,
                id,
                extent: &known.extent,
                remark: &known.remark,
            })
        })
    }

    /// The ids that it has for a handler.
    pub fn ids(&self, name: &str) -> impl Iterator<Item = &str> {
        let ids = self.handlers.get(&word(name)).into_iter();
        let ids = ids.flat_map(|ids| ids.keys().map(String::as_str));
        ids.filter(|id| interface_in(id).is_none())
    }

    /// Whether it has each effect of the finding, under the same conditions or fewer, and reaching as far.
    /// An entry with no extent also covers what else its fault does under its conditions.
    pub fn knows(&self, name: &str, finding: &Finding) -> bool {
        let entries = self.handlers.get(&word(name));
        let own_key = split_id(&finding.id).0;
        finding.effects.iter().all(|effect| {
            let (key, conditions) = split_id(&effect.id);
            let holds = |needed: &str| conditions.contains(&needed);
            let covers = |(id, known): (&String, &Known)| match known.extent.is_empty() {
                true => explains(id, key, holds) || explains(id, own_key, holds),
                false => explains(id, key, holds) && known.extent.covers(&effect.extent),
            };
            entries.into_iter().flatten().any(covers)
        })
    }

    fn write_entry(&self, handler: &str, id: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Known { extent, remark, .. } = &self.handlers[handler][id];
        let gap = if extent.is_empty() { "" } else { " " };
        let mark = if remark.is_empty() { "" } else { "  # " };
        write!(
            f,
            "{handler} {id}{gap}{extent}{mark}{remark}{}",
            self.newline
        )
    }

    fn write_new_entries(&self, handler: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids = self.handlers.get(handler).into_iter().flatten();
        let mut new = ids.filter(|(_, known)| !known.has_line);
        new.try_for_each(|(id, _)| self.write_entry(handler, id, f))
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
            match self.handlers[handler].get(id).filter(|it| it.has_line) {
                Some(known) if known.has_changed => self.write_entry(handler, id, f)?,
                Some(_) => write!(f, "{text}{}", self.newline)?,
                None => {}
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
            is_old: false,
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
        };
        let mut has_heading = false;
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            // A stray CR would be written back as half of a line end.
            let line = line.trim_end_matches('\r');
            let (entry, remark) = line.split_once('#').unwrap_or((line, ""));
            let words: Vec<_> = entry.split_whitespace().map(str::to_lowercase).collect();
            let entry = match &words[..] {
                [] => None,
                _ if !has_heading => {
                    baseline.is_old = version(&words.join(" "))? != VERSION;
                    has_heading = true;
                    let comment = &line[entry.trim_end().len()..];
                    baseline
                        .lines
                        .push((format!("{HEADING} {VERSION}{comment}"), None));
                    continue;
                }
                [handler, id, sets @ ..] if id.contains(':') => {
                    let extent = &Extent::parse(sets).ok_or(InvalidBaseline::Line(number))?;
                    let remark = remark.trim();
                    baseline.add(
                        BaselineEntry {
                            handler,
                            id,
                            extent,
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

fn version(heading: &str) -> Result<&str, InvalidBaseline> {
    match heading.strip_prefix(HEADING).map(str::trim) {
        Some(version) if VERSIONS.contains(&version) => Ok(version),
        Some("") | None => Err(InvalidBaseline::NoHeading),
        Some(other) => Err(InvalidBaseline::Version(other.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_carriage_return_does_not_change_the_line_ends() {
        let text = "wavetrap baseline 2\ngfx8 lost:tma # known";
        let baseline: Baseline = format!("{text}\r").parse().unwrap();
        assert_eq!(baseline.to_string(), format!("{text}\n"));
    }
}
