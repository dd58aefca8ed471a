//! Finds the code objects that the options choose.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use wavetrap::isa::{Isa, WaveSize};
use wavetrap::object::{CodeObject, code_objects};

use super::{Input, TargetArgs};

/// Visits each code object in `input`, or each for `--target`. There is at least one.
pub(crate) fn each(
    input: &Input,
    chosen: &TargetArgs,
    mut visit: impl FnMut(&CodeObject) -> Result<()>,
) -> Result<()> {
    let (mut others, mut visited) = (BTreeSet::new(), false);
    for embedded in code_objects(input.bytes())? {
        let embedded = embedded?;
        let target = embedded.target_id()?.target;
        if chosen.processor().is_none_or(|chosen| chosen == target) {
            visit(&CodeObject::parse(embedded.bytes())?)?;
            visited = true;
        } else {
            others.insert(target.name());
        }
    }
    if let Some(target) = chosen
        .processor()
        .filter(|_| !visited && !others.is_empty())
    {
        let others = Vec::from_iter(others).join(", ");
        bail!("there is no code for {target}; there is for {others}");
    }
    ensure!(visited, "there is no AMD GPU code in it");
    Ok(())
}

/// The object's processor, at the wave size of its kernels.
pub(crate) fn isa_of(object: &CodeObject, chosen: &TargetArgs) -> Result<Isa> {
    let target = object.target();
    Ok(match object.wave_size()? {
        Some(WaveSize::Wave64) => Isa::wave64(target),
        _ => chosen.isa_of(target),
    })
}
