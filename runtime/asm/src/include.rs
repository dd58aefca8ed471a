//! Where `.include` and `.incbin` find their files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

/// Reads the files that a source names, once they are found.
pub trait FileReader: fmt::Debug + Send + Sync {
    /// The contents of a file for `.incbin`.
    ///
    /// # Errors
    /// If the file is missing or cannot be read.
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The contents of a file for `.include`.
    ///
    /// # Errors
    /// If the file is missing or cannot be read.
    fn text(&self, path: &Path) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(path)?).into_owned())
    }
}

#[derive(Debug)]
struct FileSystem;

impl FileReader for FileSystem {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }
}

/// Leave to read files, and where to look for them.
///
/// A name is tried in the working folder, then in each added folder, and then beside the file
/// that names it. A source can name any file that the program may read.
///
/// ```no_run
/// use wavetrap::asm::{Assembler, Includes};
/// use wavetrap::isa::Target;
///
/// let includes = Includes::new().source_path("kernels/sum.s").folder("common");
/// let assembler = Assembler::new(Target::Gfx900).includes(includes);
/// let assembly = assembler.assemble(&std::fs::read_to_string("kernels/sum.s")?);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Includes {
    pub(crate) folders: Vec<PathBuf>,
    pub(crate) source_path: Option<PathBuf>,
    pub(crate) reader: Arc<dyn FileReader>,
}

impl Includes {
    /// Looks in the working folder.
    pub fn new() -> Self {
        Self {
            folders: Vec::new(),
            source_path: None,
            reader: Arc::new(FileSystem),
        }
    }

    /// Looks in one more folder, as `-I` asks.
    #[must_use]
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Says which file the source came from, so that those beside it are found.
    #[must_use]
    pub fn source_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.source_path = Some(path.into());
        self
    }

    /// Reads through `reader`, which may record or refuse what it is asked for.
    #[must_use]
    pub fn reader(mut self, reader: impl FileReader + 'static) -> Self {
        self.reader = Arc::new(reader);
        self
    }
}

impl Default for Includes {
    fn default() -> Self {
        Self::new()
    }
}

/// A file that a source included.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IncludedFile {
    /// Where it was found.
    pub path: PathBuf,
    /// Its contents.
    pub text: String,
}
