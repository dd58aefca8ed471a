//! The signatures of the interpreter's behaviours, read from their source.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use syn::{FnArg, GenericParam, Item, ReturnType, Signature, Type, Visibility};
use wavetrap_spec::unknown;

use crate::BEHAVIOUR_FOLDER;

/// The Rust types of one lane's values.
const LANE_TYPES: &[LaneType] = &[
    LaneType::FLAG,
    LaneType::integer("u8", 8),
    LaneType::integer("i8", 8),
    LaneType::integer("u16", 16),
    LaneType::integer("i16", 16),
    LaneType::integer("u32", 32),
    LaneType::integer("i32", 32),
    LaneType::integer("u64", 64),
    LaneType::integer("i64", 64),
    LaneType::float("F16", 16, "f16"),
    LaneType::float("Bf16", 16, "bf16"),
    LaneType::float("f32", 32, "f32"),
    LaneType::float("f64", 64, "f64"),
];

/// The Rust type of one lane's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LaneType {
    pub(crate) name: &'static str,
    pub(crate) bits: u32,
    /// The `element` that the spec calls it, if it is a float.
    pub(crate) float: Option<&'static str>,
}

impl LaneType {
    pub(crate) const FLAG: Self = Self::integer("bool", 1);

    const fn integer(name: &'static str, bits: u32) -> Self {
        let float = None;
        Self { name, bits, float }
    }

    const fn float(name: &'static str, bits: u32, element: &'static str) -> Self {
        let float = Some(element);
        Self { name, bits, float }
    }
}

/// A behaviour that computes one lane's values, with its type arguments filled in.
pub(crate) struct LaneFunction<'a> {
    /// The row's `run`.
    pub(crate) name: &'a str,
    pub(crate) parameters: Vec<LaneType>,
    /// A value, a flag, or both.
    pub(crate) results: Vec<LaneType>,
}

/// The functions that a row may name, by `module::function`.
pub struct Behaviours(BTreeMap<String, Signature>);

impl Behaviours {
    /// Parses the modules in `folder`.
    ///
    /// # Errors
    /// If the folder or a module cannot be read, or a module is not valid Rust.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut functions = BTreeMap::new();
        let unreadable = |path: &Path| format!("cannot read {}", path.display());
        for entry in fs::read_dir(folder).with_context(|| unreadable(folder))? {
            let mut path = entry?.path();
            let module = String::from_iter(path.file_stem().and_then(|it| it.to_str()));
            if path.is_dir() {
                path.push("mod.rs");
            } else if path.extension().is_none_or(|it| it != "rs") {
                continue;
            }
            let source = fs::read_to_string(&path).with_context(|| unreadable(&path))?;
            let file = syn::parse_file(&source).with_context(|| unreadable(&path))?;
            for item in file.items {
                if let Item::Fn(function) = item
                    && !matches!(function.vis, Visibility::Inherited)
                {
                    functions.insert(format!("{module}::{}", function.sig.ident), function.sig);
                }
            }
        }
        Ok(Self(functions))
    }

    /// The function that `run` names, or none if that takes the whole wave and so fetches its own operands.
    pub(crate) fn resolve<'a>(&self, run: &'a str) -> Result<Option<LaneFunction<'a>>, String> {
        let (path, arguments) = run.split_once('<').unwrap_or((run, ""));
        let Some(signature) = self.0.get(path) else {
            let message = unknown("behaviour", path, self.0.keys().map(String::as_str));
            return Err(format!("{message} Behaviours are in {BEHAVIOUR_FOLDER}"));
        };
        let generics = generics(signature);
        let arguments = Vec::from_iter(arguments.trim_end_matches('>').split_terminator(','));
        if arguments.len() != generics.len() {
            return Err(match generics.is_empty() {
                true => format!("`{path}` is not generic; leave out the `<..>`"),
                false => format!("`{path}` is generic; give it `<{}>`", generics.join(",")),
            });
        }

        // A function of one lane may take the ALU's state by reference. A function of the whole
        // wave takes the wave and the instruction that way.
        let (references, values): (Vec<_>, Vec<_>) =
            parameters(signature).partition(|ty| matches!(ty, Type::Reference(_)));
        if references.len() > 1 {
            return Ok(None);
        }
        let lane_types = |types: Vec<&Type>| {
            let lane_type = |ty| lane_type(ty, &generics, &arguments);
            types.into_iter().map(lane_type).collect::<Result<_, _>>()
        };
        Ok(Some(LaneFunction {
            name: run,
            parameters: lane_types(values)?,
            results: lane_types(results(signature))?,
        }))
    }
}

fn generics(signature: &Signature) -> Vec<String> {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Type(parameter) => Some(parameter.ident.to_string()),
        GenericParam::Const(parameter) => Some(parameter.ident.to_string()),
        _ => None,
    };
    signature.generics.params.iter().filter_map(name).collect()
}

fn parameters(signature: &Signature) -> impl Iterator<Item = &Type> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(&*parameter.ty),
        _ => None,
    })
}

fn results(signature: &Signature) -> Vec<&Type> {
    let ReturnType::Type(_, ty) = &signature.output else {
        return Vec::new();
    };
    match &**ty {
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        single => vec![single],
    }
}

fn lane_type(ty: &Type, generics: &[String], arguments: &[&str]) -> Result<LaneType, String> {
    let name = match ty {
        // A behaviour that also takes terms names a flag and a count through its type.
        Type::Path(path) => path
            .path
            .segments
            .last()
            .map(|last| match &*last.ident.to_string() {
                "Flag" => LaneType::FLAG.name.to_owned(),
                "Count" => "u32".to_owned(),
                name => name.to_owned(),
            }),
        _ => None,
    };
    let name = name.ok_or("its behaviour must take and give numbers such as `u32`, or flags")?;
    let position = generics.iter().position(|generic| *generic == name);
    let name = position.map_or(name.as_str(), |index| arguments[index]);
    let found = LANE_TYPES.iter().find(|it| it.name == name).copied();
    found.ok_or_else(|| unknown("Rust type", name, LANE_TYPES.iter().map(|it| it.name)))
}
