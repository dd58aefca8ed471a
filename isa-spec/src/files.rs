//! The files of the `yaml` folder, compiled in or read from disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use crate::problem::Problems;
use crate::source::Source;

macro_rules! files {
    ($($path:literal,)*) => {
        const PATHS: &[&str] = &[$($path),*];

        #[cfg(feature = "embed")]
        const TEXTS: &[&str] = &[$(include_str!(concat!("../yaml/", $path))),*];
    };
}

// The files of one folder are read in this order.
files! {
    "targets.yaml",
    "selectors.yaml",
    "operands.yaml",
    "encodings/scalar.yaml",
    "encodings/vector.yaml",
    "encodings/memory.yaml",
    "encodings/graphics.yaml",
    "instructions/scalar_alu.yaml",
    "instructions/scalar_control.yaml",
    "instructions/scalar_memory.yaml",
    "instructions/vector_unary.yaml",
    "instructions/vector_binary.yaml",
    "instructions/vector_ternary.yaml",
    "instructions/vector_compare.yaml",
    "instructions/vector_packed.yaml",
    "instructions/vector_small_floats.yaml",
    "instructions/matrix.yaml",
    "instructions/matrix_gfx1250.yaml",
    "instructions/dual.yaml",
    "instructions/interpolation.yaml",
    "instructions/lds.yaml",
    "instructions/buffer.yaml",
    "instructions/flat.yaml",
    "instructions/image.yaml",
    "registers/values.yaml",
    "registers/wave.yaml",
    "registers/program.yaml",
    "registers/descriptors.yaml",
    "registers/immediates.yaml",
    "effects.yaml",
    "hazards.yaml",
    "machine.yaml",
    "toolchain.yaml",
    "trap.yaml",
}

/// The text of each file of the spec, by its path below the `yaml` folder.
#[derive(Debug, Default)]
pub struct Files {
    texts: BTreeMap<String, String>,
    /// The paths that a topic has asked for.
    read: Mutex<BTreeSet<&'static str>>,
}

impl Files {
    /// The spec that this crate was built with.
    #[cfg(feature = "embed")]
    pub fn embedded() -> &'static Self {
        static EMBEDDED: std::sync::LazyLock<Files> = std::sync::LazyLock::new(|| {
            let files = PATHS.iter().zip(TEXTS);
            Files::new(
                files
                    .map(|(&path, &text)| (path.into(), text.into()))
                    .collect(),
            )
        });
        &EMBEDDED
    }

    fn new(texts: BTreeMap<String, String>) -> Self {
        let read = Mutex::default();
        Self { texts, read }
    }

    /// The spec as it is in `folder` now.
    ///
    /// # Errors
    /// If the folder or one of its files cannot be read.
    pub fn on_disk(folder: &Path) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let mut paths = BTreeSet::from_iter(PATHS.iter().map(|&path| path.to_owned()));
        if let Err(error) = find_yaml(folder, "", &mut paths) {
            problems.at_line("", None, format!("cannot list the folder: {error}"));
        }
        let mut texts = BTreeMap::new();
        for path in paths {
            match fs::read_to_string(folder.join(&path)) {
                Ok(text) => texts.extend([(path, text)]),
                Err(error) => {
                    let way_out = format!("restore it, or take it off the list in {LIST}");
                    problems.at_line(&path, None, format!("cannot read it: {error}; {way_out}"));
                }
            }
        }
        problems.finish(Self::new(texts))
    }

    /// A copy in which the file at `path` has another text.
    #[must_use]
    pub fn with(&self, path: &str, text: String) -> Self {
        let mut texts = self.texts.clone();
        texts.insert(path.to_owned(), text);
        Self::new(texts)
    }

    fn read(&self) -> MutexGuard<'_, BTreeSet<&'static str>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file at `path`, which must be on the list above.
    pub(crate) fn source(&self, path: &'static str) -> Source<'_> {
        assert!(PATHS.contains(&path), "add {path} to the list in {LIST}");
        self.read().insert(path);
        let text = &self.texts[path];
        Source { path, text }
    }

    /// The listed files whose paths start with `folder`.
    pub(crate) fn sources(&self, folder: &str) -> Vec<Source<'_>> {
        let paths = PATHS.iter().filter(|path| path.starts_with(folder));
        paths.map(|path| self.source(path)).collect()
    }

    /// Refuses the files that no topic has asked for.
    pub(crate) fn check_all_read(&self) -> Result<(), Problems> {
        let (read, mut problems) = (self.read(), Problems::default());
        for path in self.texts.keys().filter(|it| !read.contains(it.as_str())) {
            let way_out = match PATHS.contains(&path.as_str()) {
                true => "load it in isa-spec/src/validate.rs".to_owned(),
                false => format!("add it to the list in {LIST}"),
            };
            let message = format!("nothing reads this file; {way_out}, or delete it");
            problems.at_line(path, None, message);
        }
        problems.finish(())
    }
}

/// Where messages say that the list of files is.
const LIST: &str = "isa-spec/src/files.rs";

/// Adds the YAML files in and below `folder` to `paths`, each after `prefix`.
fn find_yaml(folder: &Path, prefix: &str, paths: &mut BTreeSet<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_yaml = [".yaml", ".yml"]
            .iter()
            .any(|it| name.to_lowercase().ends_with(it));
        if entry.file_type()?.is_dir() {
            find_yaml(&entry.path(), &format!("{prefix}{name}/"), paths)?;
        } else if is_yaml && !name.starts_with('.') {
            paths.insert(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
