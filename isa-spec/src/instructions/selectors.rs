//! What the number in an operand field selects.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::{check_unique, find, named};
use crate::mirror::mirrored;
use crate::targets::{TargetSet, Targets};
use crate::{PerTarget, Problems, Source};

/// Selectors from the first to the last, written `0-101`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct SelectorRange(pub RangeInclusive<u16>);

impl TryFrom<String> for SelectorRange {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let ends = text.split_once('-');
        match ends.map(|(first, last)| (first.parse(), last.parse())) {
            Some((Ok(first), Ok(last))) if first <= last && last < Selectors::COUNT => {
                Ok(Self(first..=last))
            }
            _ => Err(format!("`{text}` is not a range of selectors like `0-101`")),
        }
    }
}

mirrored! {
    /// How a file's registers are named and grouped.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Shape {
        /// `s5` and `s[4:7]`.
        Numbered,
        /// `vcc`, `vcc_lo` and `vcc_hi`.
        Pair,
        /// One register.
        Single,
        /// A value as wide as its operand.
        Source,
    }
}

/// A run of registers with one name.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RegisterFile {
    /// Its name in the spec.
    pub name: String,
    /// Its name in assembly, if that differs.
    pub text: Option<String>,
    /// Other names in assembly.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// How its registers are named.
    pub shape: Shape,
    /// Whether each lane has its own value.
    #[serde(default)]
    pub vector: bool,
    /// The most that a tuple's first register must be a multiple of.
    pub align: Option<u8>,
    /// The last selector that a tuple may run on to.
    #[serde(default)]
    pub overrun: PerTarget<u16>,
    /// Its selectors.
    pub at: PerTarget<SelectorRange>,
    /// What it holds.
    pub doc: String,
}

/// Inline integers at consecutive selectors.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IntegerRun {
    /// The first selector.
    pub at: u8,
    /// Its value.
    pub from: i8,
    /// The last value.
    pub to: i8,
}

/// An inline float.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FloatConstant {
    /// Its selector.
    pub at: u8,
    /// Its value at 64 bits.
    pub value: f64,
    /// Its text below 64 bits, if that differs.
    pub single: Option<String>,
    on: Option<String>,
    /// The targets that have it.
    #[serde(skip)]
    pub targets: TargetSet,
}

/// A selector that announces a further word.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Escape {
    /// Its name.
    pub name: String,
    /// Its selector.
    pub at: PerTarget<u8>,
    /// What follows.
    pub doc: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ClassRow {
    name: String,
    of: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ConstantBusRow {
    named: String,
    unnamed: String,
}

/// The register files whose reads by a vector instruction take the constant bus.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConstantBus {
    /// Those that count as operands.
    pub named: Class,
    /// Those that count where no operand names them.
    pub unnamed: Class,
}

/// What an operand may be. Bit `n` is the `n`th file; inline constants and the escapes follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Class(pub u32);

impl Class {
    /// Whether the two have a member in common.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Debug)]
struct NamedClass {
    name: String,
    class: Class,
}

named!(RegisterFile: "register file", NamedClass: "class");

/// `selectors.yaml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selectors {
    /// The registers.
    pub files: Vec<RegisterFile>,
    /// The inline integers.
    pub integers: Vec<IntegerRun>,
    /// The inline floats.
    pub floats: Vec<FloatConstant>,
    /// The selectors that announce a further word.
    pub escapes: Vec<Escape>,
    /// What the constant bus carries.
    #[serde(skip)]
    pub bus: ConstantBus,
    classes: Vec<ClassRow>,
    constant_bus: ConstantBusRow,
    #[serde(skip)]
    resolved: Vec<NamedClass>,
}

impl Selectors {
    /// How many selectors there are, with the AGPRs.
    pub const COUNT: u16 = 768;

    pub(super) fn read(source: Source, targets: &Targets, problems: &mut Problems) -> Option<Self> {
        let mut selectors: Self = source.parse(problems)?;
        let files = selectors.files.iter().map(|file| file.name.as_str());
        let escapes = selectors.escapes.iter().map(|escape| escape.name.as_str());
        for (bit, name) in files.chain(["inline"]).chain(escapes).enumerate() {
            // The last bit stands for reserved selectors.
            if bit >= 31 {
                problems.add(source.row(name), "a class has room for 31 kinds of operand");
                return None;
            }
            let (name, class) = (name.to_owned(), Class(1 << bit));
            selectors.resolved.push(NamedClass { name, class });
        }
        for ClassRow { name, of } in &selectors.classes {
            let class = problems.check(source.row(name), selectors.class(of));
            let (name, class) = (name.clone(), class.unwrap_or_default());
            selectors.resolved.push(NamedClass { name, class });
        }
        for float in &mut selectors.floats {
            let on = float.on.as_deref();
            let set = on.map_or(Ok(targets.all()), |on| targets.set(on));
            float.targets = problems.check(source.row("floats"), set)?;
        }
        let ConstantBusRow { named, unnamed } = &selectors.constant_bus;
        let place = source.row("constant_bus");
        selectors.bus = ConstantBus {
            named: problems.check(place, selectors.class(named))?,
            unnamed: problems.check(place, selectors.class(unnamed))?,
        };
        check_unique(&selectors.resolved, source, problems);
        selectors.check_overlaps(source, targets, problems);
        Some(selectors)
    }

    fn check_overlaps(&self, source: Source, targets: &Targets, problems: &mut Problems) {
        let mut taken = vec![TargetSet::EMPTY; Self::COUNT.into()];
        let mut take = |name: &str, set, selector: u16, problems: &mut Problems| {
            let taken = &mut taken[usize::from(selector)];
            if !(*taken & set).is_empty() {
                let on = targets.describe(*taken & set);
                let message = format!(
                    "selector {selector} has another meaning on {on}; move one, or narrow its targets"
                );
                problems.add(source.row(name), message);
            }
            *taken |= set;
        };
        let floats = self.floats.iter().map(|float| float.at);
        for at in self.inline_integers().map(|(at, _)| at).chain(floats) {
            take("inline", targets.all(), at.into(), problems);
        }
        for RegisterFile { name, at, .. } in &self.files {
            let ranges = problems.check(source.row(name), at.resolve(targets));
            for (set, range) in ranges.into_iter().flatten() {
                range.0.clone().for_each(|at| take(name, set, at, problems));
            }
        }
        for Escape { name, at, .. } in &self.escapes {
            let places = problems.check(source.row(name), at.resolve(targets));
            for (set, &at) in places.into_iter().flatten() {
                take(name, set, at.into(), problems);
            }
        }
    }

    /// Each inline integer's selector and value.
    pub fn inline_integers(&self) -> impl Iterator<Item = (u8, i8)> {
        self.integers.iter().flat_map(|run| {
            let direction = run.to.cmp(&run.from) as i8;
            (0..=run.from.abs_diff(run.to)).map(move |step| {
                let value = run.from.wrapping_add(direction.wrapping_mul(step as i8));
                (run.at.wrapping_add(step), value)
            })
        })
    }

    /// Reads a class such as `sreg inline !m0`.
    ///
    /// # Errors
    /// If a term names no register file or class.
    pub fn class(&self, text: &str) -> Result<Class, String> {
        let mut class = Class::default();
        for term in text.split_ascii_whitespace() {
            match term.strip_prefix('!') {
                Some(removed) => class.0 &= !find(&self.resolved, removed)?.class.0,
                None => class.0 |= find(&self.resolved, term)?.class.0,
            }
        }
        Ok(class)
    }

    /// The class of one register file.
    pub(super) fn file(&self, name: &str) -> Result<Class, String> {
        find(&self.files, name)?;
        self.class(name)
    }
}
