//! Writes results to files and to standard output.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Goes up when a key of any JSON report is removed or changes its meaning.
const SCHEMA: u32 = 1;

/// Standard output for reports. Styles are dropped unless a terminal wants them.
///
/// Flush it at the end, or a full disk goes unnoticed.
pub(crate) fn stdout() -> impl Write {
    BufWriter::new(anstream::stdout().lock())
}

/// Standard output for long listings. The usual one searches all that it is given for a newline.
pub(crate) fn raw_stdout() -> io::Result<impl Write> {
    #[cfg(unix)]
    return Ok(File::from(
        std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?,
    ));
    #[cfg(not(unix))]
    return Ok(io::stdout().lock());
}

/// Prints `report`, a struct or a map, as JSON that opens with the schema's version.
pub(crate) fn json(report: &impl Serialize) -> Result<()> {
    write(None, json_text(report)?.as_bytes())
}

/// What [`json`] prints.
pub(crate) fn json_text(report: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Versioned<T> {
        schema: u32,
        #[serde(flatten)]
        report: T,
    }
    let schema = SCHEMA;
    Ok(serde_json::to_string_pretty(&Versioned { schema, report })? + "\n")
}

/// Writes `bytes` to the file at `path`, or to standard output for `-` or none.
///
/// A file is replaced whole or left as it was.
pub(crate) fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path.filter(|&path| path != Path::new("-")) {
        Some(path) => {
            replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
        }
        None => {
            let mut stdout = io::stdout().lock();
            stdout.write_all(bytes)?;
            Ok(stdout.flush()?)
        }
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Renaming would put a file in the place of a device or a pipe.
        return fs::write(path, bytes);
    }
    // A symbolic link stays, and what it points to is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut new = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    new.write_all(bytes)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.persist(&path)?;
    Ok(())
}
