//! The handlers that Linux ships.

use anyhow::{Context, Result};
use std::path::Path;
use wavetrap::asm::{Recipes, c_array};
use wavetrap::isa::Target;
use wavetrap::trap::Handler;

use crate::oracle;

/// Each handler, with the middle of its array's name.
pub(crate) fn handlers() -> Result<Vec<(String, Handler)>> {
    read(&oracle::linux_amd()?)
}

/// The handler for `target` in the newest Linux that Debian has.
pub(crate) fn newest_handler(target: Target) -> Result<Handler> {
    let handlers = read(&oracle::newest_linux()?.join("drivers/gpu/drm/amd"))?;
    let own = handlers.into_iter().find(|(_, it)| it.target() == target);
    Ok(own
        .with_context(|| format!("the newest Linux has no handler for {target}"))?
        .1)
}

/// The handlers of a tree that have a recipe.
fn read(amd: &Path) -> Result<Vec<(String, Handler)>> {
    let header = std::fs::read_to_string(amd.join("amdkfd/cwsr_trap_handler.h"))?;
    let recipes = Recipes::default();
    let handlers = c_array::read(&header)?.into_iter().filter_map(|array| {
        let (name, target) = (array.short_name().into(), recipes.get(&array.name)?.target);
        Some(
            Handler::new(target, array.bytes)
                .map(|it| (name, it))
                .map_err(Into::into),
        )
    });
    handlers.collect()
}
