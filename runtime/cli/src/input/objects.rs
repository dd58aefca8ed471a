//! Finds the code objects that the options choose.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use wavetrap::isa::{Isa, WaveSize};
use wavetrap::object::{self, CodeObject, Embedded, TargetId, bundles};

use super::{Input, LeftOut, TargetArgs, listed};

/// What messages call an entry.
pub(crate) fn name_of(entry: &Embedded) -> String {
    match (entry.target_id(), entry.name()) {
        (Ok(id), _) => id.to_string(),
        (Err(_), Some(name)) => name.escape_debug().to_string(),
        (Err(object::Error::UnknownProcessor(number)), None) => format!("processor {number:#04x}"),
        (Err(_), None) => "an unnamed entry".into(),
    }
}

/// Whether an entry that cannot be read could be what `device` runs.
fn may_be_for(entry: &Embedded, device: TargetId) -> bool {
    match (entry.target_id(), entry.name()) {
        (Ok(_) | Err(object::Error::UnknownProcessor(_)), _) => false,
        (Err(_), Some(name)) => name.parse().is_ok_and(|id: TargetId| id.runs_on(device)),
        (Err(_), None) => true,
    }
}

/// Visits each entry in `input`, or each for `--target`. There is at least one.
pub(crate) fn each_entry<'a>(
    input: &'a Input,
    chosen: &TargetArgs,
    mut visit: impl FnMut(&Embedded<'a>) -> Result<()>,
) -> Result<()> {
    let (mut others, mut visited) = (BTreeSet::new(), false);
    for bundle in bundles(input.bytes())? {
        let bundle = bundle?;
        let all = bundle.entries().iter();
        let entries = match chosen.target.map(|it| (it, bundle.entries_for(it))) {
            Some((device, fitting)) if fitting.is_empty() => {
                others.extend(all.clone().map(name_of));
                all.filter(|it| may_be_for(it, device)).collect()
            }
            Some((_, fitting)) => fitting,
            None => all.collect(),
        };
        visited |= !entries.is_empty();
        entries.into_iter().try_for_each(&mut visit)?;
    }
    match chosen.target {
        _ if visited => Ok(()),
        Some(target) if !others.is_empty() => {
            let others = listed(others.iter().map(String::as_str));
            bail!("there is no code for {target}; there is for {others}")
        }
        _ => bail!("there is no AMD GPU code in it"),
    }
}

/// Visits each code object among those entries, of which there is at least one, and gives the rest.
pub(crate) fn each(
    input: &Input,
    chosen: &TargetArgs,
    mut visit: impl FnMut(CodeObject) -> Result<()>,
) -> Result<Vec<LeftOut>> {
    let (mut left_out, mut visited) = (BTreeSet::new(), false);
    each_entry(input, chosen, |entry| {
        match CodeObject::parse(entry.bytes()) {
            Ok(object) => {
                visited = true;
                visit(object)
            }
            Err(error) => {
                left_out.insert((name_of(entry), error.to_string()));
                Ok(())
            }
        }
    })?;
    let left_out = left_out
        .into_iter()
        .map(|(name, reason)| LeftOut { name, reason });
    let left_out: Vec<_> = left_out.collect();
    match left_out.first() {
        Some(first) if !visited => bail!("{}", first.reason),
        _ => Ok(left_out),
    }
}

/// The object's processor, at the wave size that it gives unless `--wave64` overrides that.
pub(crate) fn isa_of(object: &CodeObject, size: Option<WaveSize>, chosen: &TargetArgs) -> Isa {
    match size {
        Some(WaveSize::Wave64) => Isa::wave64(object.target()),
        _ => chosen.isa_of(object.target()),
    }
}
