//! What the end-to-end tests share.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// The `wavetrap` binary. Cargo builds only a package's own binaries for its tests.
static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = Command::new(env!("CARGO"))
        .args(["build", "--workspace", "--bin", "wavetrap"])
        .arg("--message-format=json-render-diagnostics")
        .output()
        .expect("cargo runs");
    assert!(
        build.status.success(),
        "{}",
        String::from_utf8_lossy(&build.stderr)
    );
    let messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter();
    let mut messages = messages.map(|message: Result<serde_json::Value, _>| message.unwrap());
    let binary = messages.find_map(|message| message["executable"].as_str().map(PathBuf::from));
    binary.expect("cargo names the binary")
});

/// What a run of `wavetrap` printed, and how it ended.
#[derive(Debug)]
pub struct Run {
    /// The exit status.
    pub status: i32,
    /// Standard output.
    pub bytes: Vec<u8>,
    /// Standard output as text.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

/// The `wavetrap` command, with no arguments yet.
pub fn command() -> Command {
    Command::new(&*BINARY)
}

/// Runs `wavetrap` with `input` on standard input.
pub fn wavetrap(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut stdin = tempfile::NamedTempFile::new().unwrap();
    stdin.write_all(input.as_ref()).unwrap();
    let stdin = Stdio::from(stdin.reopen().unwrap());
    let output = command().args(args).stdin(stdin).output().unwrap();
    Run {
        status: output.status.code().expect("no signal ends wavetrap"),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        bytes: output.stdout,
    }
}
