//! Processors, and sets of them.

use std::collections::HashMap;
use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};

use serde::Deserialize;

use crate::problem::unknown;
use crate::{Files, Pairs, Problems};

/// A set of processors: bit `n` stands for the `n`th of [`Targets::targets`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TargetSet(u64);

impl TargetSet {
    /// No target.
    pub const EMPTY: Self = Self(0);

    /// The set of one target.
    pub fn of(index: usize) -> Self {
        Self(1 << index)
    }

    /// The set as the runtime's `TargetSet` stores it.
    pub fn bits(self) -> u64 {
        self.0
    }

    /// Whether there is no member.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the target at `index` is a member.
    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    /// Whether every member of `other` is one of this set.
    pub fn covers(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    /// The members' indices.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..u64::BITS as usize).filter(move |&index| self.contains(index))
    }
}

impl BitAnd for TargetSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for TargetSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for TargetSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for TargetSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// One processor.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// LLVM's name for it.
    pub name: String,
    /// One of [`Targets::generations`].
    pub generation: String,
    /// The machine number in a code object's `e_flags`.
    pub elf: u8,
    /// Other names.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Whether it stands for its kind in the built-in handlers and the conformance runs.
    #[serde(default)]
    pub principal: bool,
    /// For a generic target, the set of processors that run its code.
    pub covers: Option<String>,
    /// The major version, the minor version and the stepping, which its name gives.
    #[serde(skip)]
    pub version: [u8; 3],
}

impl Target {
    fn check_apart_from(&self, other: &Self) -> Result<(), String> {
        let name = &other.name;
        let is_taken = |alias: &&String| *alias == name || other.aliases.contains(alias);
        match self.aliases.iter().find(is_taken) {
            Some(alias) => Err(format!(
                "{name} is called `{alias}` too; give each its own aliases"
            )),
            None if self.elf == other.elf => Err(format!(
                "{name} has this `elf` number too; give each its own"
            )),
            None => Ok(()),
        }
    }

    /// Reads `gfx90a` as 9, 0 and 10, and `gfx10-3-generic` as 10, 3 and 0.
    fn version_in_name(&self) -> Option<[u8; 3]> {
        let major = self.generation.strip_prefix("gfx")?.parse().ok()?;
        let rest = self.name.strip_prefix(&self.generation)?;
        let digit = |digit: &u8| Some(char::from(*digit).to_digit(16)? as u8);
        match (
            rest.strip_suffix("-generic").map(str::as_bytes),
            rest.as_bytes(),
        ) {
            (Some([]), _) => Some([major, 0, 0]),
            (Some([b'-', minor]), _) => Some([major, digit(minor)?, 0]),
            (None, [minor, stepping]) => Some([major, digit(minor)?, digit(stepping)?]),
            _ => None,
        }
    }
}

/// A version by which code object v2 names a processor.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IsaVersion {
    /// The major version, the minor version and the stepping.
    pub version: [u32; 3],
    /// The processor's name.
    pub target: String,
    /// Whether it says that XNACK is on.
    #[serde(default)]
    pub xnack: bool,
}

/// A named set of processors.
#[derive(Clone, Debug)]
pub struct Feature {
    /// The name that sets use.
    pub name: String,
    /// The members.
    pub on: TargetSet,
    /// What the members have in common, if the feature is public.
    pub doc: Option<String>,
    /// Whether it is a line of products, which the typed layer has a type for.
    pub family: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    generations: Vec<String>,
    targets: Vec<Target>,
    trap_handlers: Vec<String>,
    families: FamiliesRow,
    isa_versions: Vec<IsaVersion>,
    features: Vec<FeatureRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FamiliesRow {
    steps: Pairs<String>,
    any: [String; 2],
}

/// The sets of processors that the typed layer's families are runs of.
#[derive(Clone, Debug, Default)]
pub struct Families {
    /// Each set's name and members, oldest first.
    pub steps: Vec<(String, TargetSet)>,
    /// The steps that `AnyTarget` stands for.
    pub any: Range<usize>,
}

impl Families {
    fn read(row: &FamiliesRow, targets: &Targets) -> Result<Self, String> {
        let steps = row.steps.0.iter();
        let steps = steps.map(|(name, on)| Ok((name.clone(), targets.set(on)?)));
        let steps = steps.collect::<Result<Vec<_>, String>>()?;
        let position = |name: &String| {
            let names = steps.iter().map(|(name, _)| name.as_str());
            let found = names.clone().position(|known| known == name);
            found.ok_or_else(|| unknown("step", name, names))
        };
        let any = position(&row.any[0])?..position(&row.any[1])? + 1;
        Ok(Self { steps, any })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FeatureRow {
    name: String,
    on: String,
    doc: Option<String>,
    #[serde(default)]
    family: bool,
}

/// Every processor, and the names of sets of them.
#[derive(Clone, Debug)]
pub struct Targets {
    /// The generations, oldest first.
    pub generations: Vec<String>,
    /// The processors.
    pub targets: Vec<Target>,
    /// The named sets.
    pub features: Vec<Feature>,
    /// For each target, those that run its code.
    pub runs_on: Vec<TargetSet>,
    /// The sets of processors that share a trap handler. Each target with `cwsr` is in one.
    pub trap_handlers: Vec<TargetSet>,
    /// What the typed layer's families are made of.
    pub families: Families,
    /// The versions of code object v2 that need a table.
    pub isa_versions: Vec<IsaVersion>,
    terms: HashMap<String, TargetSet>,
}

impl Targets {
    /// Loads the project's own `targets.yaml`.
    ///
    /// # Errors
    /// As [`Self::read`].
    #[cfg(feature = "embed")]
    pub fn load() -> Result<Self, Problems> {
        Self::read(Files::embedded())
    }

    /// Loads the `targets.yaml` of `files`.
    ///
    /// # Errors
    /// The problems of that file.
    pub fn read(files: &Files) -> Result<Self, Problems> {
        let source = files.source("targets.yaml");
        let mut problems = Problems::default();
        let Some(file) = source.parse::<File>(&mut problems) else {
            return Err(problems);
        };
        if let Some(excess) = file.targets.get(u64::BITS as usize) {
            problems.add(
                source.row(&excess.name),
                "a set holds at most 64 targets; widen `TargetSet`",
            );
            return Err(problems);
        }
        let mut all = Self {
            generations: file.generations,
            targets: file.targets.clone(),
            features: Vec::new(),
            runs_on: Vec::new(),
            trap_handlers: Vec::new(),
            families: Families::default(),
            isa_versions: file.isa_versions,
            terms: HashMap::new(),
        };
        for (index, target) in file.targets.iter().enumerate() {
            let place = source.row(&target.name);
            problems.check(place, all.define(&target.name, TargetSet::of(index)));
            if !all.generations.contains(&target.generation) {
                let known = all.generations.iter().map(String::as_str);
                problems.add(place, unknown("generation", &target.generation, known));
            } else if let Some(version) = target.version_in_name() {
                all.targets[index].version = version;
            } else {
                let generation = &target.generation;
                let way_out =
                    format!("write `{generation}` and two digits, or `{generation}-generic`");
                problems.add(place, format!("its name gives no version; {way_out}"));
            }
        }
        all.define_generations();
        for FeatureRow {
            name,
            on,
            doc,
            family,
        } in file.features
        {
            let place = source.row(&name);
            let on = problems.check(place, all.set(&on)).unwrap_or_default();
            problems.check(place, all.define(&name, on));
            all.features.push(Feature {
                name,
                on,
                doc,
                family,
            });
        }
        for text in &file.trap_handlers {
            let set = problems.check(source.row("trap_handlers"), all.set(text));
            all.trap_handlers.extend(set);
        }
        let families = Families::read(&file.families, &all);
        let families = problems.check(source.row("families"), families);
        all.families = families.unwrap_or_default();
        let with_cwsr = problems.check(source.row("features"), all.set("cwsr"));
        for (index, target) in file.targets.iter().enumerate() {
            let place = source.row(&target.name);
            let covers = target.covers.as_ref().unwrap_or(&target.name);
            let runs_on = problems.check(place, all.set(covers)).unwrap_or_default();
            all.runs_on.push(runs_on | TargetSet::of(index));
            let handlers = all.trap_handlers.iter().filter(|it| it.contains(index));
            if with_cwsr.is_some_and(|it| handlers.count() != usize::from(it.contains(index))) {
                problems.add(place, "it must be in just one set of `trap_handlers`; add it to one, or remove it with `!`");
            }
            for other in &file.targets[..index] {
                problems.check(place, target.check_apart_from(other));
            }
        }
        for (index, row) in all.isa_versions.iter().enumerate() {
            let place = source.row("version").nth(index);
            problems.check(place, all.set(&row.target));
            if all.isa_versions[..index]
                .iter()
                .any(|it| it.version == row.version)
            {
                let message = format!("another row has the version {:?}; remove one", row.version);
                problems.add(place, message);
            }
        }
        problems.finish(all)
    }

    fn define(&mut self, name: &str, set: TargetSet) -> Result<(), String> {
        match self.terms.insert(name.to_owned(), set) {
            Some(_) => Err("this name is defined twice; rename one".to_owned()),
            None => Ok(()),
        }
    }

    /// Defines `gfx9`, `gfx9-11` and `gfx9+` for every generation and run of them.
    fn define_generations(&mut self) {
        for (index, first) in self.generations.iter().enumerate() {
            let mut run = self.generation(first);
            self.terms.insert(first.clone(), run);
            for last in &self.generations[index + 1..] {
                run |= self.generation(last);
                let number = last.trim_start_matches("gfx");
                self.terms.insert(format!("{first}-{number}"), run);
            }
            self.terms.insert(format!("{first}+"), run);
        }
    }

    /// The processors of a generation.
    pub fn generation(&self, name: &str) -> TargetSet {
        self.filter(|target| target.generation == name)
    }

    /// Every processor.
    pub fn all(&self) -> TargetSet {
        self.filter(|_| true)
    }

    /// The processors that satisfy `keep`.
    pub fn filter(&self, keep: impl Fn(&Target) -> bool) -> TargetSet {
        let members = self.targets.iter().enumerate();
        members
            .filter(|(_, target)| keep(target))
            .fold(TargetSet::EMPTY, |set, (index, _)| {
                set | TargetSet::of(index)
            })
    }

    /// Reads a set such as `gfx9-10 !cdna`.
    ///
    /// # Errors
    /// If a term is unknown, or the set is empty.
    pub fn set(&self, text: &str) -> Result<TargetSet, String> {
        let lookup = |term: &str| {
            let known = self.terms.keys().map(String::as_str);
            let set = self.terms.get(term).copied();
            set.ok_or_else(|| unknown("target", term, known))
        };
        let mut set = TargetSet::EMPTY;
        for term in text.split_whitespace() {
            set = match term.strip_prefix('!') {
                Some(removed) => set - lookup(removed)?,
                None => set | lookup(term)?,
            };
        }
        if set.is_empty() {
            return Err(format!("`{text}` names no target"));
        }
        Ok(set)
    }

    /// A set in words: whole generations by their names, the rest by processor.
    pub fn describe(&self, set: TargetSet) -> String {
        let mut names = Vec::new();
        for generation in &self.generations {
            let members = self.generation(generation);
            if set.covers(members) {
                names.push(generation.as_str());
            } else {
                let present = (set & members).iter();
                names.extend(present.map(|index| self.targets[index].name.as_str()));
            }
        }
        names.join(", ")
    }
}
