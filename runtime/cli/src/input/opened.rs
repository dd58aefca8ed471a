//! The files that the command has read, so that it writes over none of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use same_file::Handle;

const STDIN: &str = "-";

fn paths() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn note(path: &Path) -> Result<()> {
    let is_new = paths().insert(path.into());
    ensure!(
        is_new || path != STDIN,
        "standard input can be read only once; save it to a file"
    );
    Ok(())
}

/// `None` for anything but a plain file, since opening a pipe can block.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Whether `output` is the file `input`, by any name or link.
pub(crate) fn are_one_file(output: &Path, input: &Path) -> bool {
    let input = if input == STDIN {
        Handle::stdin().ok()
    } else {
        handle(input)
    };
    output != STDIN && input.is_some() && input == handle(output)
}

/// The name of the input that is the file at `path`, if one is.
pub(crate) fn name_of(path: &Path) -> Option<String> {
    let paths = paths();
    let input = paths.iter().find(|input| are_one_file(path, input))?;
    Some(if input == STDIN {
        "<stdin>".into()
    } else {
        input.display().to_string()
    })
}
