//! Rebuilds Linux's header from its sources.

use std::fs;

use anyhow::{Result, ensure};
use wavetrap::asm::c_array;

use crate::oracle;

pub(super) fn run() -> Result<()> {
    let folder = oracle::linux_amd()?.join("amdkfd");
    let shipped = fs::read_to_string(folder.join("cwsr_trap_handler.h"))?;
    let rebuilt = oracle::output(oracle::wavetrap()?.arg("header").arg(&folder))?;
    ensure!(
        rebuilt == shipped.as_bytes(),
        "the rebuilt header is not the shipped one"
    );

    // With no header at hand, the arrays can only come from the sources.
    let sources = tempfile::tempdir()?;
    for entry in fs::read_dir(&folder)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|it| it == "asm") {
            fs::copy(entry.path(), sources.path().join(entry.file_name()))?;
        }
    }
    let fresh = String::from_utf8(oracle::output(
        oracle::wavetrap()?.arg("header").arg(sources.path()),
    )?)?;
    let contents = |text| {
        Ok::<Vec<_>, anyhow::Error>(
            c_array::read(text)?
                .into_iter()
                .map(|it| (it.name, it.bytes))
                .collect(),
        )
    };
    ensure!(
        contents(&fresh)? == contents(&shipped)?,
        "a new header has other arrays than the shipped one"
    );
    println!("{:8} arrays rebuilt byte for byte", contents(&fresh)?.len());
    Ok(())
}
