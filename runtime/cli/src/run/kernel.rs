//! Chooses the kernel to run, and the code object that has it.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use wavetrap::object::{CodeObject, TargetId};

use crate::input::{Input, LeftOut, TargetArgs, did_you_mean, listed, objects};
use crate::output;

pub(super) struct Chosen {
    pub name: String,
    bytes: Vec<u8>,
    /// What `--target` asks for.
    device: Option<TargetId>,
}

impl Chosen {
    /// The kernel called `name`, or else the only one.
    pub(super) fn find(input: &Input, target: &TargetArgs, name: Option<&str>) -> Result<Self> {
        let (mut names, mut builds, mut first) = (BTreeSet::new(), Vec::new(), None);
        let left_out = objects::each(input, target, |object| {
            for kernel in object.kernels()? {
                if name.is_none_or(|name| name == kernel.name) {
                    first.get_or_insert_with(|| Self {
                        name: kernel.name.clone(),
                        bytes: object.bytes().to_vec(),
                        device: target.target,
                    });
                    if !builds.contains(&object.target_id()) {
                        builds.push(object.target_id());
                    }
                }
                names.insert(kernel.name.escape_debug().to_string());
            }
            Ok(())
        })?;
        LeftOut::tell(&left_out, input.name());

        let choices = || names.iter().map(String::as_str);
        ensure!(!names.is_empty(), "there is no kernel in it");
        let Some(first) = first else {
            let name = name.unwrap_or_default();
            let hint = did_you_mean(name, choices());
            bail!(
                "there is no kernel `{name}` among {}{hint}",
                listed(choices())
            );
        };
        ensure!(
            name.is_some() || names.len() == 1,
            "there are {} kernels; choose one of {} with `--kernel`",
            names.len(),
            listed(choices())
        );
        if let [taken, _, ..] = builds[..] {
            let all: Vec<_> = builds.iter().map(TargetId::to_string).collect();
            let all = all.join(", ");
            ensure!(
                target.target.is_some() || builds.iter().all(|it| it.target == taken.target),
                "the kernel is there for several processors; choose one of {all} with `--target`"
            );
            output::tell(format_args!(
                "note: the kernel is there for {all}; {taken} is run"
            ));
        }
        Ok(first)
    }

    /// Its code object, as the chosen processor runs it.
    pub(super) fn object(&self) -> Result<CodeObject<'_>> {
        let object = CodeObject::parse(&self.bytes)?;
        Ok(match self.device {
            Some(device) => object.on(device),
            None => object,
        })
    }
}
