//! Writes files: never over an input, each one whole, and several all or none.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::{NamedTempFile, TempPath};

use crate::input;

/// Where one result goes.
#[derive(Debug)]
pub(crate) struct Destination {
    /// The path as the user gave it.
    name: PathBuf,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Stdout,
    /// A device or a pipe, which a renamed file would take the place of.
    Stream,
    /// A file, by a path without symbolic links, so that those stay.
    File(PathBuf),
}

impl Destination {
    /// The file at `path`, or standard output for `-`. Open the command's inputs first.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        if let Some(input) = input::name_of(path) {
            bail!(
                "writing {} would overwrite the input {input}; choose another file",
                path.display()
            );
        }
        Self::unguarded(path)
    }

    /// A destination for a new version of `original`, which may be that very file.
    pub(crate) fn updating(path: &Path, original: &Path) -> Result<Self> {
        match input::are_one_file(path, original) {
            true => Self::unguarded(path),
            false => Self::new(path),
        }
    }

    fn unguarded(path: &Path) -> Result<Self> {
        let kind = kind_of(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self {
            name: path.into(),
            kind,
        })
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut batch = Batch::default();
        batch.add(self, bytes)?;
        batch.write()
    }

    fn context(&self) -> String {
        format!("cannot write {}", self.name.display())
    }
}

fn kind_of(path: &Path) -> Result<Kind> {
    if path == Path::new("-") {
        return Ok(Kind::Stdout);
    }
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => bail!("it is a folder"),
        Ok(old) if old.is_file() => Ok(Kind::File(fs::canonicalize(path)?)),
        Ok(_) => Ok(Kind::Stream),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            let parts = path.parent().zip(path.file_name()).filter(|_| !is_folder);
            let (folder, name) = parts.context("it names no file")?;
            Ok(Kind::File(fs::canonicalize(folder)?.join(name)))
        }
        Err(error) => Err(error.into()),
    }
}

/// Refuses destinations of which one would replace another.
pub(crate) fn ensure_distinct<'a>(all: impl IntoIterator<Item = &'a Destination>) -> Result<()> {
    let mut seen = HashSet::new();
    for destination in all {
        if let Kind::File(path) = &destination.kind {
            let name = destination.name.display();
            ensure!(
                seen.insert(path),
                "{name} is named for two outputs; give each its own file"
            );
        }
    }
    Ok(())
}

/// Results that are written together. No file changes unless all can be written.
#[derive(Default)]
pub(crate) struct Batch<'a> {
    files: Vec<(&'a Destination, &'a Path, NamedTempFile)>,
    streams: Vec<(&'a Destination, Vec<u8>)>,
}

impl<'a> Batch<'a> {
    pub(crate) fn add(&mut self, destination: &'a Destination, bytes: &[u8]) -> Result<()> {
        match &destination.kind {
            Kind::File(path) => {
                let new = beside(path, bytes).with_context(|| destination.context())?;
                self.files.push((destination, path, new));
            }
            Kind::Stdout | Kind::Stream => self.streams.push((destination, bytes.to_vec())),
        }
        Ok(())
    }

    pub(crate) fn write(self) -> Result<()> {
        // What a stream has taken cannot be taken back, so streams go first.
        for (destination, bytes) in self.streams {
            match destination.kind {
                Kind::Stdout => super::print(&bytes)?,
                _ => fs::write(&destination.name, bytes).with_context(|| destination.context())?,
            }
        }
        let (count, mut replaced) = (self.files.len(), Vec::new());
        for (index, (destination, path, new)) in self.files.into_iter().enumerate() {
            let replace = || -> io::Result<()> {
                if index + 1 < count {
                    replaced.push((path, set_aside(path)?));
                }
                Ok(new.persist(path).map(drop)?)
            };
            if let Err(error) = replace() {
                replaced
                    .into_iter()
                    .for_each(|(path, old)| put_back(path, old));
                return Err(error).with_context(|| destination.context());
            }
        }
        Ok(())
    }
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().make_in(folder, |name| File::create_new(name))
}

/// A file that can take the place of the one at `path`.
fn beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut new = temporary_beside(path)?;
    new.write_all(bytes)?;
    if let Ok(old) = fs::metadata(path) {
        new.as_file().set_permissions(old.permissions())?;
    }
    Ok(new)
}

/// Moves the file at `path`, if there is one, to where it is deleted unless it is put back.
fn set_aside(path: &Path) -> io::Result<Option<TempPath>> {
    if !path.exists() {
        return Ok(None);
    }
    let old = temporary_beside(path)?.into_temp_path();
    fs::rename(path, &old)?;
    Ok(Some(old))
}

fn put_back(path: &Path, old: Option<TempPath>) {
    let Some(mut old) = old else {
        // A file that was never made cannot be removed, and that is as good.
        return drop(fs::remove_file(path));
    };
    old.disable_cleanup(true);
    if let Err(error) = fs::rename(&old, path) {
        let (path, old) = (path.display(), old.display());
        super::tell(format_args!(
            "error: the old {path} is left as {old}: {error}"
        ));
    }
}
