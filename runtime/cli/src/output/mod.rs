//! Writes results to files and to standard output, and all else to standard error.

mod files;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde::Serialize;

pub(crate) use files::{Batch, Destination, ensure_distinct};

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Goes up when a key of any JSON report is removed or changes its meaning.
const SCHEMA: u32 = 1;

static HAS_LOST_A_MESSAGE: AtomicBool = AtomicBool::new(false);

/// Writes a line to standard error.
pub(crate) fn tell(message: impl Display) {
    let line = format!("{message}\n");
    if anstream::stderr().write_all(line.as_bytes()).is_err() {
        HAS_LOST_A_MESSAGE.store(true, Ordering::Relaxed);
    }
}

/// Whether standard error has refused a line, so that the user knows less than they should.
pub(crate) fn has_lost_a_message() -> bool {
    HAS_LOST_A_MESSAGE.load(Ordering::Relaxed)
}

/// Writes a report to [`stdout`].
pub(crate) fn report(write: impl FnOnce(&mut Stdout) -> io::Result<()>) -> Result<()> {
    let mut out = stdout();
    write(&mut out)?;
    Ok(out.flush()?)
}

pub(crate) type Stdout = BufWriter<anstream::AutoStream<io::StdoutLock<'static>>>;

/// Standard output for reports. Styles are dropped unless a terminal wants them.
///
/// Flush it at the end, or a full disk goes unnoticed.
pub(crate) fn stdout() -> Stdout {
    BufWriter::new(anstream::stdout().lock())
}

/// Standard output for long listings. The usual one searches all that it is given for a newline.
pub(crate) fn raw_stdout() -> io::Result<impl Write> {
    #[cfg(unix)]
    return Ok(std::fs::File::from(
        std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?,
    ));
    #[cfg(not(unix))]
    return Ok(io::stdout().lock());
}

/// Prints `report`, a struct or a map, as JSON that opens with the schema's version.
pub(crate) fn json(report: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        schema: u32,
        #[serde(flatten)]
        report: T,
    }
    let schema = SCHEMA;
    let mut out = BufWriter::new(raw_stdout()?);
    serde_json::to_writer_pretty(&mut out, &Versioned { schema, report })
        .map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

fn print(bytes: &[u8]) -> io::Result<()> {
    let mut out = raw_stdout()?;
    out.write_all(bytes)?;
    out.flush()
}

/// Writes `bytes` to the file at `path`, or to standard output for `-` or none.
pub(crate) fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path {
        Some(path) => Destination::new(path)?.write(bytes),
        None => Ok(print(bytes)?),
    }
}
