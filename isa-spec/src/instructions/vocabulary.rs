//! The words that rows use: roles, types, modifiers and traits.

use serde::Deserialize;

use super::field::Field;
use super::modifiers::ALWAYS_ZERO;
use super::viewpoint::Varying;
use super::{check_unique, find, named};
use crate::mirror::mirrored;
use crate::problem::unknown;
use crate::targets::{TargetSet, Targets};
use crate::{Pairs, Problems, Source};

/// What an operand is for.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Role {
    /// Its name.
    pub name: String,
    /// Whether it is a destination.
    #[serde(default)]
    pub written: bool,
    /// The role whose top bits in MODE its VGPRs get, unless an encoding names another.
    pub msb: Option<String>,
    /// Its description.
    pub doc: String,
}

/// A part of a compute unit that executes instructions.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    /// Its name.
    pub name: String,
    /// Whether it runs an instruction once for the whole wave.
    #[serde(default)]
    pub scalar: bool,
    /// Its description.
    pub doc: String,
}

/// Where a wave goes after an instruction.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    /// Its name.
    pub name: String,
    /// Its description.
    pub doc: String,
}

/// The type of a value in registers.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValueType {
    /// Its name.
    pub name: String,
    /// How a constant is read: a variant of the runtime's `Element`.
    pub element: String,
    /// How text has a constant, where that differs.
    pub written_as: Option<String>,
    /// Its size in registers.
    pub words: u8,
    /// Its size with 64 lanes, where that differs.
    pub wave64: Option<u8>,
    /// Whether it has 16 bits.
    #[serde(default)]
    pub half: bool,
    /// The class that replaces the encoding's.
    pub takes: Option<String>,
    /// What decides its size: a variant of the runtime's `Sizing`.
    pub sized: Option<String>,
    /// The sizes that this chooses among.
    #[serde(default)]
    pub sizes: Vec<u8>,
    /// Its description.
    pub doc: Option<String>,
}

impl ValueType {
    /// Whether its elements are floats.
    pub fn is_float(&self) -> bool {
        matches!(self.element.as_str(), "f16" | "bf16" | "f32" | "f64")
    }
}

mirrored! {
    /// How a number in an instruction is written and read.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Sign {
        /// It has no sign.
        #[default]
        Unsigned,
        /// It has one.
        Signed,
        /// It is written either way, and read with a sign.
        SignedOrRaw,
        /// It is written either way, and read without.
        RawOrSigned,
    }
}

/// The name of a value, or of a numbered run of values.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// The first value.
    pub at: u8,
    /// The name, which a number follows in a run.
    pub name: String,
    /// The length of the run.
    pub count: Option<u8>,
    /// The scopes that the name goes with. Empty means all.
    #[serde(default)]
    pub scopes: Vec<u8>,
    on: Option<String>,
    /// The targets that have it.
    #[serde(skip)]
    pub targets: TargetSet,
}

impl Choice {
    /// Each of its values, with the whole name.
    pub fn values(&self) -> impl Iterator<Item = (u8, String)> {
        (0..self.count.unwrap_or(1)).map(|step| match self.count {
            Some(_) => (self.at + step, format!("{}{step}", self.name)),
            None => (self.at, self.name.clone()),
        })
    }
}

/// The type of a number in an instruction.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImmediateType {
    /// Its name.
    pub name: String,
    /// How it is written and read.
    #[serde(default)]
    pub sign: Sign,
    /// Its named values. If there are any, the others are reserved.
    #[serde(default)]
    pub choices: Vec<Choice>,
    /// Whether text may give a value in place of its name.
    #[serde(default)]
    pub by_number: bool,
    /// Whether a table elsewhere leaves some of its values reserved.
    #[serde(default)]
    has_gaps: bool,
    /// Its description.
    pub doc: String,
}

impl ImmediateType {
    fn has_reserved_values(&self, field: &Field) -> bool {
        let is_named_everywhere = |value: u64| {
            let mut choices = self.choices.iter().filter(|choice| choice.on.is_none());
            choices.any(|it| value.wrapping_sub(it.at.into()) < it.count.unwrap_or(1).into())
        };
        self.has_gaps
            || !(self.choices.is_empty() || (0..1 << field.width()).all(is_named_everywhere))
    }
}

/// The shape of an image.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dimension {
    /// Its name.
    pub name: String,
    /// How many coordinates an address has.
    pub coordinates: u8,
    /// How many gradients an address has.
    pub gradients: u8,
    /// Whether each texel has several samples.
    #[serde(default)]
    pub multisampled: bool,
}

/// When a modifier appears in text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    /// When it is not at its default.
    #[default]
    Changed,
    /// In every listing.
    Always,
    /// In every listing and every source.
    Required,
}

/// A named value after the operands.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modifier {
    /// Its name.
    pub name: String,
    /// The public modifier that it is a variant of.
    pub is: Option<String>,
    /// Its description.
    pub doc: Option<String>,
    #[serde(rename = "type", default = "flag")]
    pub(super) ty: String,
    #[serde(default)]
    pub(super) text: Varying<String>,
    #[serde(default)]
    pub(super) default: u32,
    #[serde(default)]
    pub(super) shown: Shown,
    #[serde(default)]
    pub(super) opt_in: bool,
    #[serde(default)]
    pub(super) roles: Vec<String>,
}

fn flag() -> String {
    "flag".to_owned()
}

/// A property of a row or of a form.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trait {
    /// Its name.
    pub name: String,
    /// Whether the decoder or the encoder asks about it.
    #[serde(default)]
    pub runtime: bool,
    /// Its description.
    pub doc: String,
}

named!(Role: "role", ValueType: "type", ImmediateType: "type", Modifier: "modifier", Trait: "trait");
named!(Unit: "unit", Flow: "flow");

/// `operands.yaml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    /// What operands are for.
    pub roles: Vec<Role>,
    /// How many VGPR banks the sources of each role have in a VOPD pair.
    pub vopd_banks: Pairs<u8>,
    /// The same for a VOPD3 pair.
    pub vopd3_banks: Pairs<u8>,
    /// What executes instructions.
    pub units: Vec<Unit>,
    /// Where a wave can go after an instruction.
    pub flows: Vec<Flow>,
    /// The types of values in registers.
    pub values: Vec<ValueType>,
    /// The types of numbers in instructions.
    pub immediates: Vec<ImmediateType>,
    /// The values of `dim`.
    pub dimensions: Vec<Dimension>,
    /// What can follow the operands.
    pub modifiers: Vec<Modifier>,
    /// The properties of rows and forms.
    pub traits: Vec<Trait>,
}

impl Vocabulary {
    pub(super) fn read(source: Source, targets: &Targets, problems: &mut Problems) -> Option<Self> {
        let mut words: Self = source.parse(problems)?;
        check_unique(&words.roles, source, problems);
        check_unique(&words.units, source, problems);
        check_unique(&words.flows, source, problems);
        check_unique(&words.values, source, problems);
        check_unique(&words.immediates, source, problems);
        check_unique(&words.modifiers, source, problems);
        check_unique(&words.traits, source, problems);
        for choice in words.immediates.iter_mut().flat_map(|ty| &mut ty.choices) {
            let on = choice.on.as_deref();
            let set = on.map_or(Ok(targets.all()), |on| targets.set(on));
            let set = problems.check(source.row(&choice.name), set);
            choice.targets = set.unwrap_or_default();
        }
        for (role, _) in words.vopd_banks.0.iter().chain(&words.vopd3_banks.0) {
            problems.check(source.row("vopd_banks"), find(&words.roles, role));
        }
        for modifier in &words.modifiers {
            let place = source.row(&modifier.name);
            problems.check(place, find(&words.immediates, &modifier.ty));
            if let Some(public) = &modifier.is {
                let public = problems.check(place, find(&words.modifiers, public));
                if let Some(other) = public.and_then(|it| it.is.as_ref()) {
                    problems.add(
                        place,
                        format!("`is` names a variant; name `{other}` instead"),
                    );
                }
            } else if modifier.doc.is_none() {
                problems.add(place, "a public modifier needs a `doc`; give it one");
            }
            for role in modifier.roles.iter().filter(|role| *role != ALWAYS_ZERO) {
                problems.check(place, find(&words.roles, role));
            }
        }
        Some(words)
    }

    /// The type called `name` if it is a value's, and none if it is an immediate's.
    ///
    /// # Errors
    /// If no type has that name.
    pub fn value_type(&self, name: &str) -> Result<Option<&ValueType>, String> {
        let value = self.values.iter().find(|ty| ty.name == name);
        if value.is_some() || self.immediates.iter().any(|ty| ty.name == name) {
            return Ok(value);
        }
        let values = self.values.iter().map(|ty| ty.name.as_str());
        let immediates = self.immediates.iter().map(|ty| ty.name.as_str());
        Err(unknown("type", name, values.chain(immediates)))
    }

    /// The modifiers that are no variant of another.
    pub fn public_modifiers(&self) -> impl Iterator<Item = &Modifier> {
        self.modifiers.iter().filter(|known| known.is.is_none())
    }

    /// The traits that the runtime asks about.
    pub fn runtime_traits(&self) -> impl Iterator<Item = &Trait> {
        self.traits.iter().filter(|known| known.runtime)
    }

    /// Whether `field` can hold a value that has no meaning in the type called `name`.
    pub fn has_reserved_values(&self, name: &str, field: &Field) -> bool {
        let mut types = self.immediates.iter();
        types.any(|ty| ty.name == name && ty.has_reserved_values(field))
    }

    /// What a row may list under `has`.
    pub(super) fn trait_names(&self) -> impl Iterator<Item = &str> + Clone {
        let opt_in = self.modifiers.iter().filter(|modifier| modifier.opt_in);
        let traits = self.traits.iter().map(|known| known.name.as_str());
        traits.chain(opt_in.map(|modifier| modifier.name.as_str()))
    }
}
