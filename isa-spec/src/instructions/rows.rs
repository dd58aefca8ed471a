//! Reads the files of `instructions`, and expands groups and families into rows.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};

use super::InstructionSet;
use super::signature::{Signature, SignatureText, names_on};
use super::viewpoint::{On, Varying, Viewpoint};
use crate::problem::unknown;
use crate::targets::TargetSet;
use crate::{Pairs, Place, Problems, Source};

/// An instruction on the targets where all that is said of it is the same.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// Its identity on all targets.
    pub name: String,
    /// Its mnemonic on these targets.
    pub spelling: String,
    /// The other mnemonics that the assembler takes there.
    pub aliases: Vec<String>,
    /// The targets.
    pub targets: TargetSet,
    /// The opcode.
    pub op: u32,
    /// Its operands and effects.
    pub signature: Arc<Signature>,
    /// Its behaviour.
    pub run: Option<String>,
    /// The file that it is in.
    pub source: Source<'a>,
    /// The name as written there, and how many rows before it have that name.
    written: (String, usize),
}

impl Row<'_> {
    /// Its spelling, then its aliases.
    pub fn mnemonics(&self) -> impl Iterator<Item = &str> {
        let names = [&self.spelling].into_iter().chain(&self.aliases);
        names.map(String::as_str)
    }

    /// Where it is written.
    pub fn place(&self) -> Place<'_> {
        self.source.row(&self.written.0).nth(self.written.1)
    }
}

/// A group or a row: a group's keys are the defaults of its `rows`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Entry {
    name: String,
    each: Option<String>,
    op: Varying<u32>,
    on: Option<On>,
    renamed: Varying<String>,
    spelled: Varying<String>,
    aliases: Varying<String>,
    run: Varying<String>,
    format: Varying<String>,
    args: Varying<String>,
    has: Varying<String>,
    reads: Varying<String>,
    writes: Varying<String>,
    flow: Varying<String>,
    rows: Vec<Entry>,
}

/// A family member's value, which YAML may have taken for a number.
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Scalar;

        impl Visitor<'_> for Scalar {
            type Value = Text;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text or a number")
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Text, E> {
                Ok(Text(value.to_string()))
            }

            fn visit_str<E: de::Error>(self, value: &str) -> Result<Text, E> {
                Ok(Text(value.to_owned()))
            }
        }

        deserializer.deserialize_any(Scalar)
    }
}

type Member = Pairs<Varying<Text>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    families: Pairs<Vec<Member>>,
    groups: Vec<Entry>,
}

pub(super) fn read<'a>(
    sources: &[Source<'a>],
    set: &InstructionSet,
    problems: &mut Problems,
) -> Vec<Row<'a>> {
    let parse = |&source: &Source<'a>| Some((source, source.parse::<File>(problems)?));
    let files: Vec<_> = sources.iter().filter_map(parse).collect();
    if files.len() < sources.len() {
        // What follows would only report the families that a file failed to define.
        return Vec::new();
    }
    let mut reader = Reader {
        set,
        families: HashMap::new(),
        signatures: HashMap::new(),
        rows: Vec::new(),
    };
    for (source, file) in &files {
        for (name, members) in &file.families.0 {
            if reader.families.insert(name, members).is_some() {
                problems.add(source.row(name), "this family is defined twice; rename one");
            }
        }
    }
    for (source, file) in &files {
        let mut seen = HashMap::new();
        for group in &file.groups {
            for entry in &group.rows {
                let occurrence = *seen.entry(&entry.name).and_modify(|n| *n += 1).or_insert(0);
                let result = reader.expand(group, entry, *source, occurrence);
                problems.check(source.row(&entry.name).nth(occurrence), result);
            }
        }
    }
    check_duplicates(&reader.rows, set, problems);
    reader.rows
}

struct Reader<'a, 'r> {
    set: &'r InstructionSet<'r>,
    families: HashMap<&'r str, &'r [Member]>,
    signatures: HashMap<SignatureText, Arc<Signature>>,
    rows: Vec<Row<'a>>,
}

impl<'a> Reader<'a, '_> {
    /// Adds the rows that one written row stands for.
    fn expand(
        &mut self,
        group: &Entry,
        entry: &Entry,
        source: Source<'a>,
        occurrence: usize,
    ) -> Result<(), String> {
        let members = match entry.each.as_ref().or(group.each.as_ref()) {
            None => vec![None],
            Some(family) => match self.families.get(family.as_str()) {
                Some(members) => members.iter().map(Some).collect(),
                None => return Err(unknown("family", family, self.families.keys().copied())),
            },
        };
        let family = members.iter().flatten().flat_map(|member| &member.0);
        let keys = Vec::from_iter(family.map(|(key, _)| key.as_str()));
        let before = self.rows.len();
        let targets = &self.set.targets;
        for member in members {
            let first = self.rows.len();
            let rows = Viewpoint::partition(targets, targets.all(), |viewpoint| {
                let reading = Reading {
                    viewpoint,
                    group,
                    entry,
                    member,
                    keys: &keys,
                };
                self.row(&reading, source, occurrence)
            });
            for (targets, row) in rows {
                if let Some(row) = row? {
                    self.add(Row { targets, ..row }, first);
                }
            }
        }
        if self.rows.len() == before {
            return Err(
                "it has an opcode on no target; give it an `op` for some of its `on`".to_owned(),
            );
        }
        Ok(())
    }

    /// Adds `row`, or its targets to an equal row from `first` on.
    fn add(&mut self, row: Row<'a>, first: usize) {
        let equal = self.rows[first..].iter_mut().find(|other| {
            Arc::ptr_eq(&other.signature, &row.signature)
                && (other.op, &other.name, &other.run) == (row.op, &row.name, &row.run)
                && other.mnemonics().eq(row.mnemonics())
        });
        match equal {
            Some(other) => other.targets |= row.targets,
            None => self.rows.push(row),
        }
    }

    fn row(
        &mut self,
        reading: &Reading,
        source: Source<'a>,
        occurrence: usize,
    ) -> Result<Option<Row<'a>>, String> {
        let Some(op) = reading.op()? else {
            return Ok(None);
        };
        let text = reading.signature()?;
        let signature = match self.signatures.get(&text) {
            Some(signature) => signature.clone(),
            None => {
                let signature = Arc::new(Signature::read(&text, self.set)?);
                self.signatures.insert(text, signature.clone());
                signature
            }
        };
        let (name, _) = reading.fill(&reading.entry.name)?;
        let renamed = reading.if_complete(|entry| &entry.renamed)?;
        let old_name = renamed.as_ref().map(|_| name.as_str());
        let spelling = renamed.or(reading.if_complete(|entry| &entry.spelled)?);
        let spelling = spelling.unwrap_or_else(|| name.clone());
        let aliases = reading.if_complete(|entry| &entry.aliases)?;
        let aliases = aliases.iter().flat_map(|text| text.split_whitespace());
        let aliases = aliases.chain(old_name).filter(|alias| *alias != spelling);
        let aliases = aliases.map(str::to_owned).collect();
        let row = Row {
            name,
            aliases,
            spelling,
            targets: TargetSet::EMPTY,
            op,
            signature,
            run: reading.if_complete(|entry| &entry.run)?,
            source,
            written: (reading.entry.name.clone(), occurrence),
        };
        let mut names = row.mnemonics().chain([row.name.as_str()]);
        if let Some(name) = names.find(|name| !is_mnemonic(name)) {
            return Err(format!(
                "`{name}` is no mnemonic: use a-z, then digits and `_` too"
            ));
        }
        drop(names);
        Ok(Some(row))
    }
}

fn is_mnemonic(name: &str) -> bool {
    let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    name.starts_with(|c: char| c.is_ascii_lowercase()) && name.bytes().all(allowed)
}

fn is_path(run: &str) -> bool {
    let (path, arguments) = run.split_once('<').unwrap_or((run, ">"));
    let in_arguments = |it: char| it.is_ascii_alphanumeric() || ",-".contains(it);
    let names = path.split_once("::");
    names.is_some_and(|(module, function)| is_mnemonic(module) && is_mnemonic(function))
        && arguments
            .strip_suffix('>')
            .is_some_and(|list| list.chars().all(in_arguments))
}

/// One written row, for one member of its family, as one target sees it.
struct Reading<'r> {
    viewpoint: &'r Viewpoint<'r>,
    group: &'r Entry,
    entry: &'r Entry,
    member: Option<&'r Member>,
    /// The keys that any member of the family has.
    keys: &'r [&'r str],
}

type Key = fn(&Entry) -> &Varying<String>;

impl Reading<'_> {
    fn op(&self) -> Result<Option<u32>, String> {
        let Self { viewpoint, .. } = self;
        if !viewpoint.is_on(self.entry.on.as_ref().or(self.group.on.as_ref()))? {
            return Ok(None);
        }
        let Some(&op) = viewpoint.pick(&self.entry.op)? else {
            return Ok(None);
        };
        if self.member.is_none() {
            return Ok(Some(op));
        }
        let add = |text: &str| match text.parse::<u16>() {
            Ok(step) => Ok(op.saturating_add(step.into())),
            Err(_) => Err(format!("a member's `op` is `{text}`, not a number")),
        };
        self.member_value("op")?.map(add).transpose()
    }

    fn signature(&self) -> Result<SignatureText, String> {
        let value = |key: Key| Ok::<_, String>(self.value(key)?.map(|(text, _)| text));
        Ok(SignatureText {
            format: value(|entry| &entry.format)?
                .ok_or("it has no `format`; give it or its group one")?,
            args: value(|entry| &entry.args)?.unwrap_or_default(),
            has: self.names(|entry| &entry.has)?,
            reads: self.names(|entry| &entry.reads)?,
            writes: self.names(|entry| &entry.writes)?,
            flow: value(|entry| &entry.flow)?.unwrap_or_else(|| "next".to_owned()),
        })
    }

    /// The row's value or else the group's, and whether the member had every key that it uses.
    fn value(&self, key: Key) -> Result<Option<(String, bool)>, String> {
        for entry in [self.entry, self.group] {
            if let Some(template) = self.viewpoint.pick(key(entry))? {
                return self.fill(template).map(Some);
            }
        }
        Ok(None)
    }

    fn if_complete(&self, key: Key) -> Result<Option<String>, String> {
        let value = self.value(key)?.filter(|(_, complete)| *complete);
        Ok(value.map(|(text, _)| text))
    }

    /// The group's names and the row's together.
    fn names(&self, key: Key) -> Result<Vec<String>, String> {
        let mut names = Vec::new();
        for entry in [self.group, self.entry] {
            if let Some(template) = self.viewpoint.pick(key(entry))? {
                names.extend(names_on(&self.fill(template)?.0, self.viewpoint)?);
            }
        }
        Ok(names)
    }

    fn fill(&self, template: &str) -> Result<(String, bool), String> {
        let (mut text, mut complete, mut rest) = (String::new(), true, template);
        while let Some((before, after)) = rest.split_once('{') {
            let unclosed = || format!("a `{{` is not closed in `{template}`");
            let (key, after) = after.split_once('}').ok_or_else(unclosed)?;
            let value = self.member_value(key)?;
            complete &= value.is_some();
            text.push_str(before);
            text.push_str(value.unwrap_or_default());
            rest = after;
        }
        Ok((text + rest, complete))
    }

    fn member_value(&self, key: &str) -> Result<Option<&str>, String> {
        let no_family = || format!("`{{{key}}}` needs a family; name one with `each`");
        let member = self.member.ok_or_else(no_family)?;
        match member.0.iter().find(|(known, _)| known == key) {
            Some((_, value)) => Ok(self.viewpoint.pick(value)?.map(|text| text.0.as_str())),
            None if self.keys.contains(&key) => Ok(None),
            None => Err(unknown("key", key, self.keys.iter().copied())),
        }
    }
}

fn check_duplicates(rows: &[Row], set: &InstructionSet, problems: &mut Problems) {
    let mut names = HashMap::<_, TargetSet>::new();
    let mut behaviours = HashMap::new();
    'rows: for row in rows {
        if let Some(run) = row.run.as_ref().filter(|run| !is_path(run)) {
            problems.add(
                row.place(),
                format!("`{run}` is no behaviour; write it like `module::function<u32>`"),
            );
        }
        for (kind, name) in [("name", &row.name), ("spelling", &row.spelling)] {
            let seen = names.entry((kind, name)).or_default();
            let both = *seen & row.targets;
            *seen |= row.targets;
            if !both.is_empty() {
                let on = set.targets.describe(both);
                let message = format!(
                    "another row has the {kind} `{name}` on {on}; rename one, or narrow its targets"
                );
                problems.add(row.place(), message);
                continue 'rows;
            }
        }
        if *behaviours.entry(&row.name).or_insert(&row.run) != &row.run {
            let message = "another row of this name has another `run`; give both the same";
            problems.add(row.place(), message);
        }
    }
}
