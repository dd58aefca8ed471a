//! `wavetrap header`.

use crate::input::HEADER;
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wavetrap::asm::c_array::{self, CArray};
use wavetrap::asm::{Recipe, Recipes};

use crate::diff::{CONTEXT, Comparison};
use crate::input::{Input, Piece, arrays, assembler_of};
use crate::output::Destination;
use crate::source::Source;
use crate::{Outcome, output};

/// Rebuild Linux's cwsr_trap_handler.h from its SP3 sources
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if built or in step, 1 if --check finds drift, 2 for bad input or
if --check cannot rebuild an array.

Examples:
  wavetrap header drivers/gpu/drm/amd/amdkfd --check
  wavetrap header amdkfd -o amdkfd/cwsr_trap_handler.h"
)]
pub(crate) struct Args {
    /// The amdkfd folder
    dir: PathBuf,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT", conflicts_with = "check")]
    output: Option<PathBuf>,
    /// Compare the header with its sources, and show any drift as instructions
    #[arg(long)]
    check: bool,
    /// More recipes: a line `version 1`, then lines of `ARRAY SOURCE TARGET [NAME=VALUE]...`
    #[arg(long, value_name = "FILE")]
    recipes: Option<PathBuf>,
    /// Keep this array as it is, such as one for a chip that is not supported
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// With --check, print JSON
    #[arg(long, requires = "check")]
    json: bool,
}

/// An array that a source gives, and the one that the header has.
struct Built<'a> {
    recipe: &'a Recipe,
    new: Piece,
    old: Option<&'a CArray>,
}

fn build(dir: &Path, recipe: &Recipe) -> Result<Piece> {
    let path = dir.join(&recipe.source);
    let input = Input::open(&path)?;
    let source = Source {
        name: input.name(),
        text: &input.text()?,
    };
    let assembly = source
        .assemble(&assembler_of(recipe))
        .inspect_err(|_| output::tell(format_args!("error: {} cannot be built", recipe.array)))?;
    Ok(Piece::assembled(&recipe.array, &path, source, assembly)?)
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    ensure!(
        args.dir.is_dir(),
        "{} is no folder; name the amdkfd folder of a kernel tree",
        args.dir.display()
    );
    let (standard, mut recipes) = (&arrays::RECIPES, Recipes::default());
    if let Some(path) = &args.recipes {
        recipes
            .extend(&Input::open(path)?.text()?)
            .with_context(|| path.display().to_string())?;
    }
    let path = args.dir.join(HEADER);
    let header = (args.check || path.exists())
        .then(|| Input::open(&path))
        .transpose()?;
    let text = header
        .as_ref()
        .map(Input::exact_text)
        .transpose()?
        .unwrap_or_default();
    let arrays = c_array::read(text).with_context(|| path.display().to_string())?;

    let skipped = args.skip.iter().map(|name| arrays::position(name, &arrays));
    let skipped: HashSet<_> = skipped.collect::<Result<_>>()?;
    let (mut built, mut kept) = (Vec::new(), Vec::new());
    for (index, array) in arrays.iter().enumerate() {
        let reason = match recipes.get(&array.name) {
            _ if skipped.contains(&index) => continue,
            Some(recipe) if args.dir.join(&recipe.source).exists() => {
                let (new, old) = (build(&args.dir, recipe)?, Some(array));
                built.push(Built { recipe, new, old });
                continue;
            }
            Some(recipe) => format!("its source {} is missing; bring that back", recipe.source),
            None => "it has no recipe; give one with `--recipes`".into(),
        };
        output::tell(format_args!(
            "warning: {} is kept as it is, and not checked, since {reason}, or add `--skip {}`",
            array.name,
            array.short_name()
        ));
        kept.push(array.name.as_str());
    }
    let present: HashSet<_> = arrays.iter().map(|it| &it.name).collect();
    // An existing header gains only the arrays that the user's own recipes add.
    let is_wanted = |recipe: &&Recipe| {
        standard.get(&recipe.array).is_none()
            || (arrays.is_empty() && arrays::knows_chip(&args.dir, recipe))
    };
    for recipe in recipes
        .iter()
        .filter(|recipe| !present.contains(&recipe.array))
        .filter(is_wanted)
    {
        built.push(Built {
            recipe,
            new: build(&args.dir, recipe)?,
            old: None,
        });
    }
    ensure!(
        !built.is_empty(),
        "{} has no handler source, such as cwsr_trap_handler_gfx9.asm",
        args.dir.display()
    );
    if args.check {
        return Ok(check(&built, &kept, args.json));
    }
    let destination = Destination::updating(args.output.as_deref().unwrap_or("-".as_ref()), &path)?;
    destination.write(splice(text, &built)?.as_bytes())?;
    Ok(Outcome::Clean)
}

/// The header with new contents in its arrays, and new arrays at its end.
fn splice(old: &str, built: &[Built]) -> Result<String> {
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut new, mut copied) = (String::new(), 0);
    for Built {
        new: piece,
        old: array,
        ..
    } in built
    {
        if let Some(CArray { body, .. }) = array {
            new += &old[copied..body.start];
            new += &c_array::body(&piece.bytes).replace('\n', newline);
            copied = body.end;
        }
    }
    new += &old[copied..];
    for Built {
        recipe, new: piece, ..
    } in built.iter().filter(|it| it.old.is_none())
    {
        new += if new.is_empty() { "" } else { newline };
        new += &c_array::write(&recipe.array, &piece.bytes)?.replace('\n', newline);
    }
    Ok(new)
}

fn check(built: &[Built], kept: &[&str], as_json: bool) -> Outcome {
    let old: Vec<_> = built
        .iter()
        .map(|it| Some(Piece::new(&it.new.name, it.new.isa, it.old?.bytes.clone())))
        .collect();
    let drifted = built
        .iter()
        .zip(&old)
        .filter(|(built, old)| old.as_ref().is_none_or(|old| old.bytes != built.new.bytes));
    let drifted: Vec<_> = drifted
        .map(|(built, old)| {
            Comparison::new(
                &built.new.name,
                old.as_ref().map(Into::into),
                Some((&built.new).into()),
            )
        })
        .collect();
    let written = if as_json {
        let drifted: Vec<_> = drifted.iter().map(Comparison::summary).collect();
        output::json(&json!({ "built": built.len(), "kept": kept, "drifted": drifted }))
    } else {
        output::report(|out| {
            drifted.iter().try_for_each(|it| it.write(out, CONTEXT))?;
            let (matching, all) = (built.len() - drifted.len(), built.len() + kept.len());
            writeln!(out, "{matching} of {all} array(s) match their sources")
        })
    };
    Outcome::found_if(!drifted.is_empty())
        .undone_if(!kept.is_empty())
        .after(written)
}
