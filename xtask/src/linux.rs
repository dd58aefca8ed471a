//! The handlers that Linux ships.

use anyhow::{Context, Result};
use wavetrap::asm::{Recipes, c_array};
use wavetrap::trap::Handler;

use crate::oracle;

/// Each handler, with the middle of its array's name.
pub(crate) fn handlers() -> Result<Vec<(String, Handler)>> {
    let header = std::fs::read_to_string(oracle::linux_amd()?.join("amdkfd/cwsr_trap_handler.h"))?;
    let recipes = Recipes::default();
    let handlers = c_array::read(&header)?.into_iter().map(|array| {
        let recipe = recipes
            .get(&array.name)
            .with_context(|| format!("{} has no recipe", array.name))?;
        Ok((
            array.short_name().into(),
            Handler::new(recipe.target, array.bytes)?,
        ))
    });
    handlers.collect()
}
