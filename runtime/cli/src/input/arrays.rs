//! Chooses among the arrays of a C file, and tells which processor each is for.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use wavetrap::asm::c_array::CArray;
use wavetrap::asm::{Recipe, Recipes};
use wavetrap::isa::Target;

use super::{did_you_mean, listed};

pub(crate) static RECIPES: LazyLock<Recipes> = LazyLock::new(Recipes::default);

/// `gfx9` for `cwsr_trap_gfx9_hex`.
pub(super) fn short(name: &str) -> &str {
    let middle = name.strip_prefix("cwsr_trap_");
    middle
        .and_then(|it| it.strip_suffix("_hex"))
        .unwrap_or(name)
}

/// The built-in recipe of the array with a full or a short name.
pub(crate) fn recipe_called(name: &str) -> Option<&'static Recipe> {
    let name = name.to_ascii_lowercase();
    RECIPES.iter().find(|it| short(&it.array) == short(&name))
}

/// Whether the source in `folder` knows the chip of a recipe, which an older one may not.
pub(crate) fn knows_chip(folder: &std::path::Path, recipe: &Recipe) -> bool {
    let input = super::Input::open(&folder.join(&recipe.source));
    let text = input.and_then(|input| Ok(input.text()?.into_owned()));
    text.is_ok_and(|text| {
        let mut values = recipe.defines.iter().map(|it| it.value());
        values.all(|it| it.parse::<i64>().is_ok() || text.contains(it))
    })
}

/// The processor that an array's name stands for.
pub(super) fn target_of(array: &CArray) -> Option<Target> {
    let recipe = RECIPES.get(&array.name).map(|it| it.target);
    recipe.or_else(|| array.short_name().parse().ok())
}

fn choices(arrays: &[CArray]) -> String {
    listed(arrays.iter().map(CArray::short_name))
}

/// The position of the array with a full or a short name.
pub(crate) fn position(name: &str, arrays: &[CArray]) -> Result<usize> {
    let exact = arrays.iter().position(|array| array.name == name);
    let mut called = (0..arrays.len()).filter(|&index| arrays[index].is_called(name));
    match (exact, called.next(), called.next()) {
        (Some(index), ..) | (None, Some(index), None) => Ok(index),
        (None, Some(one), Some(other)) => {
            let (one, other) = (&arrays[one].name, &arrays[other].name);
            bail!("`{name}` could be {one} or {other}; give the full name")
        }
        (None, None, _) => {
            let names = arrays.iter().flat_map(|it| [it.short_name(), &it.name]);
            let hint = did_you_mean(name, names);
            bail!("there is no array `{name}` among {}{hint}", choices(arrays))
        }
    }
}

/// The arrays that are meant for `target`. There is at least one.
pub(super) fn suited_to(target: Target, mut arrays: Vec<CArray>) -> Result<Vec<CArray>> {
    let choices = choices(&arrays);
    let has_own = arrays.iter().any(|it| target_of(it) == Some(target));
    let is_header = arrays.iter().any(|it| target_of(it).is_some());
    arrays.retain(|array| match target_of(array) {
        Some(named) if has_own => named == target,
        Some(named) => named.shares_trap_handler(target),
        None => !is_for_an_unknown_chip(array, is_header),
    });
    ensure!(
        !arrays.is_empty(),
        "no array is for {target}; there are {choices}, and `--array` takes one regardless"
    );
    Ok(arrays)
}

/// Linux adds an array for each new chip. Any other unknown name says nothing of a processor.
fn is_for_an_unknown_chip(array: &CArray, is_among_known: bool) -> bool {
    let version = array.short_name().strip_prefix("gfx");
    let is_version = |text: &str| text.bytes().all(|it| it.is_ascii_digit() || it == b'_');
    array.name.starts_with("cwsr_trap_") && (is_among_known || version.is_some_and(is_version))
}
