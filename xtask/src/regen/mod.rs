//! Rewrites, or checks, every committed file that derives from the spec.

mod behaviour;
mod hazards;
mod instructions;
mod registers;
mod table;
mod trap;

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::oracle::workspace;

/// A generated Markdown page.
struct Page {
    /// The path below `docs/reference`.
    name: &'static str,
    text: String,
}

const NOTICE: &str = "<!-- Written by `cargo xtask regen` from isa-spec. Do not edit. -->";

pub(crate) fn run(check: bool) -> Result<()> {
    let folder = workspace().join("docs/reference");
    let pages = [
        instructions::pages()?,
        registers::pages()?,
        behaviour::pages()?,
        trap::pages()?,
        hazards::pages()?,
    ];
    let mut stale = Vec::new();
    for page in pages.into_iter().flatten() {
        let path = folder.join(page.name);
        let text = format!("{NOTICE}\n\n{}\n", page.text.trim_end());
        if fs::read_to_string(&path).is_ok_and(|present| present == text) {
            continue;
        }
        if check {
            stale.push(page.name);
        } else {
            fs::create_dir_all(&folder)?;
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
            println!("wrote docs/reference/{}", page.name);
        }
    }
    ensure!(
        stale.is_empty(),
        "stale in docs/reference: {}; run `cargo xtask regen`",
        stale.join(", ")
    );
    Ok(())
}
