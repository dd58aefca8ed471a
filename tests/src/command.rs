//! Runs the `wavetrap` binary.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

/// The binary under test: the one that `WAVETRAP` names, or else this workspace's.
static BINARY: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::var_os("WAVETRAP").map_or_else(build, PathBuf::from));

/// Cargo builds only a package's own binaries for its tests.
fn build() -> PathBuf {
    let build = Command::new(env!("CARGO"))
        // With a test among the targets, cargo chooses the features that it has just built with.
        .args(["build", "--workspace", "--bin", "wavetrap", "--test", "cli"])
        .arg("--message-format=json-render-diagnostics")
        .output()
        .expect("cargo runs");
    let errors = String::from_utf8_lossy(&build.stderr);
    assert!(build.status.success(), "{errors}");
    let messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter();
    let mut messages = messages.map(|message: Result<serde_json::Value, _>| message.unwrap());
    let binary = messages.find(|message| message["target"]["kind"][0] == "bin");
    binary.unwrap()["executable"].as_str().unwrap().into()
}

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

impl Run {
    /// Runs any command with `input` on its standard input.
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut stdin = tempfile::NamedTempFile::new().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        let output = command.stdin(stdin.reopen().unwrap()).output().unwrap();
        Self {
            status: output.status.code().expect("no signal ends the command"),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            bytes: output.stdout,
        }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output has `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no `{text}` in:\n{}",
            self.stdout
        );
        self
    }

    /// Asserts that standard error has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in:\n{}",
            self.stderr
        );
        self
    }

    /// Asserts that the input was refused, with `text` in the reason.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        self.exits(2).says(text)
    }

    /// Standard output as JSON.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The `wavetrap` command, with no arguments yet.
pub fn command() -> Command {
    let mut command = Command::new(&*BINARY);
    command.env("RUST_BACKTRACE", "0");
    command
}

/// Runs `wavetrap` with arguments that blanks part, and with `input` on standard input.
pub fn wavetrap(args: &str, input: impl AsRef<[u8]>) -> Run {
    Run::of(command().args(args.split_whitespace()), input)
}

/// A temporary folder that commands run in.
pub struct Folder(TempDir);

impl Folder {
    /// One with these files.
    pub fn with(files: &[(&str, &dyn AsRef<[u8]>)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, contents) in files {
            folder.write(name, contents.as_ref());
        }
        folder
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Adds or replaces a file.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The contents of a file.
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path().join(name)).unwrap()
    }

    /// A file's contents, as text.
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Runs `wavetrap` in it.
    pub fn wavetrap(&self, args: &str) -> Run {
        Run::of(
            command()
                .current_dir(self.path())
                .args(args.split_whitespace()),
            "",
        )
    }
}
