//! What the targets that run the command share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use tempfile::TempDir;

/// A file in a folder that belongs to this process.
pub fn scratch(name: &str) -> PathBuf {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    FOLDER.path().join(name)
}

/// Runs `wavetrap` with the words of `line`, in which `@` stands for the scratch folder.
pub fn run(line: &str) -> std::process::ExitCode {
    let folder = scratch("");
    let words = line.split(' ');
    let words = words.map(|word| word.replace('@', folder.to_str().unwrap()));
    let program = OsString::from("wavetrap");
    wavetrap_cli::run([program].into_iter().chain(words.map(OsString::from)))
}
