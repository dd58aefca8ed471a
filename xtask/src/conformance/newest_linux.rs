//! The main job on the newest Linux that Debian has.
//!
//! Debian moves on, so exact results are asserted only for the arrays that Linux 7.3 has too.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wavetrap::asm::c_array;
use wavetrap::trap::Baseline;

use crate::oracle;

/// The CRC-32 of each array of Linux 7.3 whose findings docs/findings.md explains.
const EXPLAINED: &[(&str, u32)] = &[
    ("gfx8", 0x3d46_f566),
    ("gfx9", 0x2936_9fe7),
    ("nv1x", 0x0298_bd8e),
    ("arcturus", 0xb042_9a0c),
    ("aldebaran", 0x6137_ab65),
    ("gfx10", 0xec50_1d1f),
    ("gfx11", 0xc206_173b),
    ("gfx9_4_3", 0xd96a_8b06),
    ("gfx12", 0x0a3a_c126),
    ("gfx9_5_0", 0x299f_d960),
    ("gfx12_1_0", 0xa710_9324),
];

/// The JSON of a command, and its exit status.
pub(super) fn report(args: &[&str], paths: &[&Path]) -> Result<(Value, Option<i32>)> {
    let output = oracle::wavetrap()?.args(args).args(paths).output()?;
    let report = serde_json::from_slice(&output.stdout).with_context(|| {
        format!(
            "{args:?} gives no report: {}",
            String::from_utf8_lossy(&output.stderr)
        )
    })?;
    Ok((report, output.status.code()))
}

pub(super) fn texts<'a>(list: &'a Value, key: &str) -> BTreeSet<&'a str> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(|item| item[key].as_str()).collect()
}

pub(super) fn run() -> Result<()> {
    let tree = oracle::newest_linux()?;
    let version = fs::read_to_string(tree.join("version"))?;
    println!("Linux {}", version.trim());
    let folder = tree.join("drivers/gpu/drm/amd/amdkfd");
    let header = folder.join("cwsr_trap_handler.h");
    let arrays = c_array::read(&fs::read_to_string(&header)?)?;
    let baseline = oracle::workspace().join("docs/linux-7.3.baseline");
    let known: Baseline = fs::read_to_string(&baseline)?.parse()?;

    let (check, status) = report(&["check", "--json", "--baseline"], &[&baseline, &header])?;
    let (checked, not_checked) = (
        texts(&check["handlers"], "name"),
        texts(&check["not_checked"], "name"),
    );
    ensure!(
        not_checked.is_empty() || status != Some(0),
        "a check with gaps exits 0"
    );
    let mut unchanged = 0;
    for array in &arrays {
        let name = array.short_name();
        let is_explained = EXPLAINED.contains(&(name, crc32fast::hash(&array.bytes)));
        if not_checked.contains(name) && !is_explained {
            println!("{name:>12} is named as not checked");
            continue;
        }
        ensure!(
            checked.contains(name),
            "{name} is neither checked nor named"
        );
        let mut handlers = check["handlers"].as_array().into_iter().flatten();
        let handler = handlers
            .find(|it| it["name"] == name)
            .unwrap_or(&Value::Null);
        let findings = handler["findings"].as_array().into_iter().flatten();
        let found: BTreeSet<_> = findings
            .flat_map(|it| texts(&it["effects"], "id"))
            .collect();
        let expected = known.ids(name).collect();
        if is_explained {
            ensure!(
                found == expected,
                "{name}: found {found:?}, expected {expected:?}"
            );
            ensure!(
                handler["verdict"] == "known" && handler["assurance"] == "proved",
                "{name} is not proved, or a finding reaches further than the baseline says"
            );
            println!("{name:>12} is proved but for its known findings");
            unchanged += 1;
        } else {
            println!("{name:>12} has changed since Linux 7.3, and has {found:?}");
        }
    }

    let listing = oracle::wavetrap()?
        .arg("disasm")
        .arg(&header)
        .output()?
        .stdout;
    let headings = String::from_utf8(listing)?
        .lines()
        .filter(|it| it.starts_with("; "))
        .count();
    ensure!(
        headings == checked.len(),
        "`disasm` lists {headings} arrays"
    );
    let old = oracle::linux_amd()?.join("amdkfd/cwsr_trap_handler.h");
    let (diff, status) = report(&["diff", "--json"], &[&old, &header])?;
    ensure!(
        status == Some(1) && texts(&diff["programs"], "name").len() >= arrays.len(),
        "`diff` leaves out an array"
    );

    // A later source may need more of SP3, or be ahead of its header.
    match report(&["header", "--check", "--json"], &[&folder]) {
        Ok((rebuilt, _))
            if rebuilt["drifted"] == Value::Array(Vec::new())
                && rebuilt["built"] == checked.len() =>
        {
            println!("{:8} arrays rebuilt byte for byte", checked.len());
        }
        other if unchanged == EXPLAINED.len() && version.trim() == "7.3" => {
            anyhow::bail!("the header is not rebuilt: {other:?}");
        }
        _ => println!("`header --check` does not rebuild all of this later kernel's header"),
    }
    Ok(())
}
