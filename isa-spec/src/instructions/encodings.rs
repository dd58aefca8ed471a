//! Pieces and formats, as the files of `encodings` state them.

use serde::Deserialize;

use super::field::Reference;
use super::signature::DERIVED_TRAITS;
use super::viewpoint::{On, Varying};
use super::vocabulary::Vocabulary;
use super::{find, named};
use crate::problem::unknown;
use crate::{Pairs, Place, Problems, Source};

/// Names separated by spaces.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub(super) struct Names(Vec<String>);

impl From<String> for Names {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }
}

impl Names {
    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// Traits that a form must have, and with `!` must lack.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub(super) struct Condition(Vec<(String, bool)>);

impl From<String> for Condition {
    fn from(text: String) -> Self {
        let term = |term: &str| match term.strip_prefix('!') {
            Some(name) => (name.to_owned(), false),
            None => (term.to_owned(), true),
        };
        Self(text.split_whitespace().map(term).collect())
    }
}

impl Condition {
    pub(super) fn holds(&self, traits: &[&str]) -> bool {
        let mut terms = self.0.iter();
        terms.all(|(name, wanted)| traits.contains(&name.as_str()) == *wanted)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}

/// What an operand is when no field says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Is {
    Field,
    Literal,
    Vcc,
    Off,
}

/// Where a role is. A later clause's keys replace an earlier one's; `plus` and `parts` add up.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Binding {
    pub(super) field: Option<Reference>,
    pub(super) takes: Option<String>,
    pub(super) decodes: Option<String>,
    pub(super) scale: Option<u8>,
    pub(super) is: Option<Is>,
    #[serde(rename = "type")]
    pub(super) ty: Option<String>,
    pub(super) words: Option<u8>,
    pub(super) neg: Option<Reference>,
    pub(super) abs: Option<Reference>,
    pub(super) sext: Option<Reference>,
    pub(super) high: Option<Reference>,
    pub(super) acc: Option<Reference>,
    pub(super) scalar: Option<Reference>,
    pub(super) enable: Option<Reference>,
    pub(super) opposite: Option<Reference>,
    pub(super) plus: Vec<Reference>,
    pub(super) parts: Vec<Reference>,
    pub(super) optional: Option<bool>,
    pub(super) rw: Option<bool>,
    pub(super) msb: Option<String>,
}

impl Binding {
    fn references(&self) -> impl Iterator<Item = &Reference> {
        let single = [
            &self.field,
            &self.neg,
            &self.abs,
            &self.sext,
            &self.high,
            &self.acc,
            &self.scalar,
            &self.enable,
            &self.opposite,
        ];
        let single = single.into_iter().flatten();
        single.chain(&self.plus).chain(&self.parts)
    }
}

/// A part of an encoding, or one of its cases. `docs/editing-the-spec.md` explains the keys.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Piece {
    pub(super) name: String,
    doc: Option<String>,
    unit: Option<String>,
    pub(super) on: Option<On>,
    #[serde(rename = "if")]
    pub(super) condition: Condition,
    #[serde(rename = "as")]
    pub(super) traits: Names,
    pub(super) words: Option<u8>,
    pub(super) fields: Pairs<Varying<Reference>>,
    pub(super) views: Pairs<Varying<Reference>>,
    pub(super) fixed: Pairs<Varying<u32>>,
    pub(super) fill: Pairs<Varying<u32>>,
    pub(super) ignored: Varying<Reference>,
    pub(super) strict: Reference,
    pub(super) lenient: Reference,
    pub(super) refuses: Option<String>,
    pub(super) reads: Names,
    pub(super) operands: Pairs<Binding>,
    pub(super) modifiers: Vec<String>,
    cases: Vec<Piece>,
}

impl Piece {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its description, if it is a public encoding.
    pub fn doc(&self) -> Option<&str> {
        self.doc.as_deref()
    }

    /// The unit that executes it, if it is a public encoding.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// The piece itself, then its cases.
    pub(super) fn clauses(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.cases)
    }

    fn references(&self) -> impl Iterator<Item = &Reference> {
        let bound = self.operands.0.iter();
        let bound = bound.flat_map(|(_, binding)| binding.references());
        bound.chain([&self.strict, &self.lenient])
    }
}

/// One way to encode a format's rows, or a variant of all those ways.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Recipe {
    pub(super) encoding: Names,
    pub(super) suffix: Option<String>,
    pub(super) on: Option<On>,
    #[serde(rename = "if")]
    pub(super) condition: Condition,
    #[serde(rename = "as")]
    pub(super) traits: Names,
    pub(super) fixed: Pairs<Varying<u32>>,
    pub(super) drop: Names,
    pub(super) op: Varying<u32>,
    pub(super) reads: Names,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FormatRow {
    pub(super) name: String,
    pub(super) forms: Vec<Recipe>,
    #[serde(default = "one_variant")]
    pub(super) variants: Vec<Recipe>,
}

fn one_variant() -> Vec<Recipe> {
    vec![Recipe::default()]
}

named!(FormatRow: "format");

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    encodings: Vec<Piece>,
    formats: Vec<FormatRow>,
}

#[derive(Debug)]
pub(super) struct Encodings<'a>(Vec<(Source<'a>, File)>);

impl<'a> Encodings<'a> {
    pub(super) fn read(sources: &[Source<'a>], problems: &mut Problems) -> Option<Self> {
        let parse = |&source: &Source<'a>| Some((source, source.parse(problems)?));
        let files: Vec<_> = sources.iter().map(parse).collect();
        files.into_iter().collect::<Option<_>>().map(Self)
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = &Piece> + Clone {
        self.0.iter().flat_map(|(_, file)| &file.encodings)
    }

    /// The pieces called `name`, which are for different targets.
    pub(super) fn pieces_called(&self, name: &str) -> Vec<(Place<'_>, &Piece)> {
        let mut found = Vec::new();
        for (source, file) in &self.0 {
            let pieces = file.encodings.iter().filter(|piece| piece.name == name);
            for (occurrence, piece) in pieces.enumerate() {
                found.push((source.row(&piece.name).nth(occurrence), piece));
            }
        }
        found
    }

    pub(super) fn format(&self, name: &str) -> Result<(Place<'_>, &FormatRow), String> {
        for (source, file) in &self.0 {
            if let Some(format) = file.formats.iter().find(|format| format.name == name) {
                let pieces = file.encodings.iter().filter(|piece| piece.name == name);
                return Ok((source.row(&format.name).nth(pieces.count()), format));
            }
        }
        let formats = self.0.iter().flat_map(|(_, file)| &file.formats);
        let names = formats.map(|format| format.name.as_str());
        Err(unknown("format", name, names))
    }

    /// Finds misspelt names. Laying out a form cannot: it takes them for ones that do not apply.
    pub(super) fn check_names(&self, vocabulary: &Vocabulary, problems: &mut Problems) {
        let pieces: Vec<_> = self.pieces().map(Piece::name).collect();
        let clauses = self.pieces().flat_map(Piece::clauses);
        let fields = clauses.flat_map(|clause| clause.fields.0.iter().chain(&clause.views.0));
        let fields: Vec<_> = fields.map(|(name, _)| name.as_str()).collect();
        let roles: Vec<_> = vocabulary.roles.iter().map(|role| &*role.name).collect();
        let traits: Vec<_> = vocabulary.trait_names().collect();
        let traits = [&traits, &roles, &pieces, DERIVED_TRAITS].concat();

        for (source, file) in &self.0 {
            for piece in &file.encodings {
                let place = source.row(&piece.name);
                match (&piece.doc, &piece.unit) {
                    (Some(_), Some(unit)) => {
                        problems.check(place, find(&vocabulary.units, unit));
                    }
                    (None, None) => {}
                    _ => problems.add(
                        place,
                        "a public encoding has a `doc` and a `unit`; give both",
                    ),
                }
                for clause in piece.clauses() {
                    let used = clause.references().flat_map(Reference::names);
                    check_known("field", used, &fields, place, problems);
                    let used = clause.condition.names().chain(clause.traits.iter());
                    check_known("trait", used, &traits, place, problems);
                    let used = clause.operands.0.iter().map(|(role, _)| role.as_str());
                    check_known("role", used, &roles, place, problems);
                    for modifier in &clause.modifiers {
                        problems.check(place, find(&vocabulary.modifiers, modifier));
                    }
                }
            }
            for format in &file.formats {
                let place = self.format(&format.name);
                let place = place.map_or(source.row(&format.name), |(place, _)| place);
                for recipe in format.forms.iter().chain(&format.variants) {
                    check_known("encoding", recipe.encoding.iter(), &pieces, place, problems);
                    let used = recipe.condition.names().chain(recipe.traits.iter());
                    check_known("trait", used, &traits, place, problems);
                    check_known("role", recipe.drop.iter(), &roles, place, problems);
                }
            }
        }
    }
}

fn check_known<'a>(
    kind: &str,
    used: impl IntoIterator<Item = &'a str>,
    known: &[&str],
    place: Place<'_>,
    problems: &mut Problems,
) {
    for name in used.into_iter().filter(|name| !known.contains(name)) {
        problems.add(place, unknown(kind, name, known.iter().copied()));
    }
}
