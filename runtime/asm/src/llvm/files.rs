//! `.include` and `.incbin`.
//!
//! While a source is assembled, its files lie end to end, so that one span can name a place in any
//! of them. Spans are made relative to their own files at the end.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::{fs, io, mem};

use foldhash::{HashMap, HashMapExt};

use super::data::string;
use super::target::asks_for_register_counts;
use super::{Leaving, Pass, Source};
use crate::assembly::check_line_ends;
use crate::cursor::Cursor;
use crate::symbolic::check_range;
use crate::{Diagnostic, IncludedFile, Includes, Span, limits};

/// What a look in the file system costs of the budget for expansion.
const SEARCH: usize = 64 * limits::STEP;

struct Entry {
    file: Arc<IncludedFile>,
    /// Where it starts among the files.
    base: usize,
    /// Whether this pass has read it yet.
    was_read: bool,
    is_being_read: bool,
}

/// The files of a source. Each is read from disk once, however often it is named.
pub(super) struct Files<'a> {
    includes: Option<&'a Includes>,
    entries: Vec<Entry>,
    /// Where the next file will start.
    end: usize,
    /// By their canonical paths.
    texts: HashMap<PathBuf, usize>,
    binaries: HashMap<PathBuf, Rc<[u8]>>,
    binary_size: usize,
    ask_for_register_counts: bool,
}

impl<'a> Files<'a> {
    pub(super) fn new(includes: Option<&'a Includes>, source: &str) -> Self {
        Self {
            includes,
            entries: Vec::new(),
            end: source.len() + 1,
            texts: HashMap::new(),
            binaries: HashMap::new(),
            binary_size: 0,
            ask_for_register_counts: asks_for_register_counts(source),
        }
    }

    pub(super) fn start_pass(&mut self) {
        for entry in &mut self.entries {
            entry.was_read = false;
        }
    }

    /// Whether any so far names a symbol that counts registers. Counting slows each instruction.
    #[inline]
    pub(super) fn ask_for_register_counts(&self) -> bool {
        self.ask_for_register_counts
    }

    fn entry_at(&self, span: Span) -> Option<&Entry> {
        let start = span.range().start;
        let before = self.entries.partition_point(|entry| entry.base <= start);
        self.entries[..before].last()
    }

    /// The included file that a span is in, if any, and the span within that file.
    pub(super) fn split(&self, span: Span) -> (Option<Arc<IncludedFile>>, Span) {
        let Some(Entry { file, base, .. }) = self.entry_at(span) else {
            return (None, span);
        };
        let range = span.range();
        let within = Span::new(range.start - base, range.end - base);
        (Some(Arc::clone(file)), within)
    }

    /// Looks for the file that is named at `origin` in the files.
    fn find(&self, name: &str, origin: Span, span: Span) -> Result<Found<'a>, Diagnostic> {
        let includes = self.includes.ok_or_else(|| {
            Diagnostic::new(span, "this assembler may read no files")
                .with_help("give it `Assembler::includes`")
        })?;
        let includer = match self.entry_at(origin) {
            Some(entry) => Some(&*entry.file.path),
            None => includes.source_path.as_deref(),
        };
        let added = includes.folders.iter().map(PathBuf::as_path);
        let folders = [Path::new("")].into_iter().chain(added);
        let folders = folders.chain(includer.and_then(Path::parent));
        let paths = folders.map(|folder| folder.join(name));
        let mut present = paths.filter_map(|path| Some((fs::metadata(&path).ok()?, path)));
        let Some((metadata, path)) = present.find(|(metadata, _)| !metadata.is_dir()) else {
            let error = Diagnostic::new(span, format!("cannot find the file `{name}`"));
            return Err(error.with_help("name its folder with `-I DIR`"));
        };
        // A device or a pipe may never end.
        if !metadata.is_file() {
            let message = format!("{} is not a regular file", path.display());
            return Err(Diagnostic::new(span, message));
        }
        Ok(Found {
            canonical: fs::canonicalize(&path).map_err(|it| unreadable(&path, &it, span))?,
            size: usize::try_from(metadata.len()).unwrap_or(usize::MAX),
            path,
            includes,
        })
    }

    fn load_text(&mut self, found: Found, span: Span) -> Result<usize, Diagnostic> {
        if let Some(&index) = self.texts.get(&found.canonical) {
            return Ok(index);
        }
        check_total(self.end, found.size, span)?;
        let text = found.includes.reader.text(&found.path);
        let text = text.map_err(|error| unreadable(&found.path, &error, span))?;
        check_total(self.end, text.len(), span)?;
        let base = self.end;
        self.end += text.len() + 1;
        self.ask_for_register_counts |= asks_for_register_counts(&text);
        self.texts.insert(found.canonical, self.entries.len());
        let path = found.path;
        self.entries.push(Entry {
            file: Arc::new(IncludedFile { path, text }),
            base,
            was_read: false,
            is_being_read: false,
        });
        Ok(self.entries.len() - 1)
    }

    fn load_bytes(&mut self, found: Found, span: Span) -> Result<Rc<[u8]>, Diagnostic> {
        if let Some(bytes) = self.binaries.get(&found.canonical) {
            return Ok(Rc::clone(bytes));
        }
        check_total(self.binary_size, found.size, span)?;
        let bytes = found.includes.reader.bytes(&found.path);
        let bytes = bytes.map_err(|error| unreadable(&found.path, &error, span))?;
        self.binary_size += bytes.len();
        let stored = self.binaries.entry(found.canonical).or_insert(bytes.into());
        Ok(Rc::clone(stored))
    }
}

/// A file that exists.
struct Found<'a> {
    path: PathBuf,
    canonical: PathBuf,
    size: usize,
    includes: &'a Includes,
}

fn unreadable(path: &Path, error: &io::Error, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("cannot read {}: {error}", path.display()))
}

fn check_total(so_far: usize, more: usize, span: Span) -> Result<(), Diagnostic> {
    if so_far.saturating_add(more) <= limits::SOURCE {
        return Ok(());
    }
    let message = format!("the files pass the limit of {} GiB", limits::SOURCE >> 30);
    Err(Diagnostic::new(span, message))
}

impl<'a> Pass<'a> {
    /// Takes a file's name, and finds the file. Without it, the rest of the source makes no sense.
    fn named_file(
        &mut self,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(Found<'a>, Span), Diagnostic> {
        let start = cursor.mark();
        let name = String::from_utf8_lossy(&string(cursor)?).into_owned();
        let span = cursor.span_from(start);
        if self.depth > 0 {
            self.budget.spend(SEARCH, span)?;
        }
        match self.files.find(&name, source.locate(span), span) {
            Ok(found) => Ok((found, span)),
            Err(error) => Err(self.fatal(error)),
        }
    }

    pub(super) fn include(
        &mut self,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let (found, span) = self.named_file(cursor, source)?;
        cursor.expect_end()?;
        let was_counting = self.files.ask_for_register_counts;
        let loaded = self.files.load_text(found, span);
        let index = loaded.map_err(|error| self.fatal(error))?;
        if self.files.ask_for_register_counts != was_counting {
            self.leaving = Some(Leaving::ToCountRegisters);
            return Ok(());
        }

        let entry = &mut self.files.entries[index];
        let file = Arc::clone(&entry.file);
        let included = Source::file(&file.text, entry.base, source.call);
        if !mem::replace(&mut entry.was_read, true) {
            self.budget.allow_for(&file.text);
            self.symbols.allow_for(&file.text);
            if let Err(error) = check_line_ends(&file.text) {
                let error = self.fatal(included.blame(error));
                self.report(error);
            }
        }
        self.budget.spend(file.text.len(), span)?;
        // A file may include itself, as long as a condition ends that.
        let is_cycle = mem::replace(&mut self.files.entries[index].is_being_read, true);
        let outcome = self.read_nested(&included, span);
        self.files.entries[index].is_being_read = is_cycle;
        outcome.map_err(|error| match is_cycle {
            true => error.with_help(format!("{} includes itself", file.path.display())),
            false => error,
        })
    }

    /// Handles `.incbin "file", skip, count`.
    pub(super) fn include_bytes(
        &mut self,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let (found, span) = self.named_file(cursor, source)?;
        let [skip, count] = self.further_numbers(cursor)?;
        let bytes = self.files.load_bytes(found, span)?;
        let most = bytes.len() as u32;
        let skip = check_range("the offset", skip.unwrap_or(0), 0, most, span)?;
        let rest = &bytes[skip as usize..];
        let count = count.unwrap_or(rest.len() as i64);
        let count = check_range("the count", count, 0, u32::MAX, span)? as usize;
        if count > rest.len() {
            let message = format!("the file has only {} of these bytes", rest.len());
            self.warn(source, span, &message);
        }
        self.emit(&rest[..count.min(rest.len())], span)
    }
}
