//! All that a row says about its operands and effects. Rows with one signature share their formats.

use super::selectors::Class;
use super::viewpoint::Viewpoint;
use super::{InstructionSet, find};
use crate::problem::unknown;

/// The traits that follow from the operands' types.
pub(super) const DERIVED_TRAITS: &[&str] = &["float", "float_dst", "half", "wide"];

/// The source modifiers that an operand takes where its encoding has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceModifiers {
    /// None.
    Plain,
    /// Sign extension.
    Integer,
    /// Negation.
    Negation,
    /// Negation and absolute value.
    Float,
}

/// One operand of a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    /// What it is for.
    pub role: String,
    /// Its type.
    pub ty: String,
    /// The class that replaces the encoding's.
    pub class: Option<Class>,
    /// Whether it is both read and written.
    pub read_and_written: bool,
    /// What may be applied to it.
    pub modifiers: SourceModifiers,
}

impl Argument {
    fn read(text: &str, set: &InstructionSet) -> Result<Self, String> {
        let mut parts = text.split(':');
        let (Some(role), Some(ty)) = (parts.next(), parts.next()) else {
            return Err(format!("`{text}` is not an operand like `src0:f32`"));
        };
        find(&set.vocabulary.roles, role)?;
        if ty.is_empty() {
            let way_out = "give one, to each member of the family too";
            return Err(format!("`{role}` has no type; {way_out}"));
        }
        let mut argument = Self {
            role: role.to_owned(),
            ty: ty.to_owned(),
            class: None,
            read_and_written: false,
            modifiers: match set.vocabulary.value_type(ty)? {
                Some(ty) if ty.is_float() => SourceModifiers::Float,
                Some(ty) if ty.takes.is_none() => SourceModifiers::Integer,
                _ => SourceModifiers::Plain,
            },
        };
        for part in parts {
            match part {
                "rw" => argument.read_and_written = true,
                "plain" => argument.modifiers = SourceModifiers::Plain,
                "integer" => argument.modifiers = SourceModifiers::Integer,
                "neg" => argument.modifiers = SourceModifiers::Negation,
                "float" => argument.modifiers = SourceModifiers::Float,
                class => argument.class = Some(set.selectors.class(class)?),
            }
        }
        Ok(argument)
    }
}

/// A signature as written, with a family's keys filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SignatureText {
    pub(super) format: String,
    pub(super) args: String,
    pub(super) has: Vec<String>,
    pub(super) reads: Vec<String>,
    pub(super) writes: Vec<String>,
    pub(super) flow: String,
}

/// A row's operands and effects on some targets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The format that gives it its forms.
    pub format: String,
    /// The operands in text order.
    pub args: Vec<Argument>,
    /// The traits that it lists, and those that follow from its types.
    pub traits: Vec<String>,
    /// The files that it reads without naming them.
    pub reads: Class,
    /// The files that it writes without naming them.
    pub writes: Class,
    /// A variant of the runtime's `Flow`.
    pub flow: String,
}

impl Signature {
    pub(super) fn read(text: &SignatureText, set: &InstructionSet) -> Result<Self, String> {
        set.encodings.format(&text.format)?;
        find(&set.vocabulary.flows, &text.flow)?;
        let known = set.vocabulary.trait_names();
        let is_known = |name: &str| known.clone().any(|known| known == name);
        if let Some(name) = text.has.iter().find(|name| !is_known(name)) {
            return Err(unknown("trait", name, known));
        }
        let args = text.args.split_whitespace();
        let args = args.map(|arg| Argument::read(arg, set));
        let args = args.collect::<Result<Vec<_>, _>>()?;
        let files = |names: &[String]| {
            let mut files = names.iter().map(|name| set.selectors.file(name));
            files.try_fold(Class(0), |all, file| {
                Ok::<_, String>(Class(all.0 | file?.0))
            })
        };
        Ok(Self {
            format: text.format.clone(),
            traits: [text.has.clone(), derived_traits(&args, set)?].concat(),
            args,
            reads: files(&text.reads)?,
            writes: files(&text.writes)?,
            flow: text.flow.clone(),
        })
    }
}

fn derived_traits(args: &[Argument], set: &InstructionSet) -> Result<Vec<String>, String> {
    let mut traits = Vec::new();
    for (index, arg) in args.iter().enumerate() {
        if args[..index].iter().any(|other| other.role == arg.role) {
            return Err(format!(
                "two operands have the role `{}`; give each its own",
                arg.role
            ));
        }
        let Some(ty) = set.vocabulary.value_type(&arg.ty)? else {
            continue;
        };
        let written = find(&set.vocabulary.roles, &arg.role)?.written;
        let float = ty.is_float();
        let holds = [float && !written, float && written, ty.half, ty.words > 1];
        let derived = DERIVED_TRAITS.iter().zip(holds).filter(|(_, holds)| *holds);
        traits.extend(derived.map(|(name, _)| (*name).to_owned()));
    }
    Ok(traits)
}

/// The names in `clamp op_sel(gfx9+ !cdna)` that hold on the viewpoint's target.
pub(super) fn names_on(text: &str, viewpoint: &Viewpoint) -> Result<Vec<String>, String> {
    let mut names = Vec::new();
    for stretch in text.split(')') {
        let (words, on) = stretch.split_once('(').unzip();
        let words = words.unwrap_or(stretch).split_ascii_whitespace();
        names.extend(words.map(str::to_owned));
        if let Some(on) = on
            && !viewpoint.is_in(viewpoint.targets.set(on)?)
        {
            names.pop();
        }
    }
    Ok(names)
}
