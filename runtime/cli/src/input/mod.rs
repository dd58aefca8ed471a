//! Reads the files that commands are given.

pub(crate) mod arrays;
mod code;
pub(crate) mod objects;
mod opened;
mod pieces;
mod target;
mod tree;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use memmap2::Mmap;
use serde::Serialize;

use crate::output;

pub(crate) use code::{CodeArgs, Format, Program};
pub(crate) use opened::{are_one_file, name_of};
pub(crate) use pieces::{Piece, PieceArgs, Position, assembler_of, file_name};
pub(crate) use target::TargetArgs;
pub(crate) use tree::{HEADER, Located};

/// The most that is taken from a pipe or a device, which may never end.
const STREAM_LIMIT: u64 = 2 << 30;
/// The longest source, header or dump.
const TEXT_LIMIT: usize = 1 << 30;
/// Files of this size are mapped, not copied.
const MAPPED_FROM: u64 = 1 << 20;
/// How much of a file is looked at to tell text from machine code.
const SAMPLE: usize = 4096;
/// Text has at least this many ordinary characters for each control character.
const TYPED_PER_STRAY: usize = 8;

/// The contents of a file or of standard input.
pub(crate) struct Input {
    name: String,
    contents: Contents,
}

enum Contents {
    Copied(Vec<u8>),
    Mapped(Mmap),
}

impl Input {
    /// Reads the file at `path`, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        opened::note(path)?;
        let (name, contents) = if path == Path::new("-") {
            ("<stdin>".into(), copy(io::stdin().lock(), 0))
        } else {
            (path.display().to_string(), read_file(path))
        };
        let contents = contents.with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, contents })
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.contents {
            Contents::Copied(bytes) => bytes,
            Contents::Mapped(map) => map,
        }
    }

    /// The contents without a byte order mark. Bytes that are not UTF-8 become U+FFFD.
    pub(crate) fn text(&self) -> Result<Cow<'_, str>> {
        ensure!(
            self.bytes().len() <= TEXT_LIMIT,
            "{} is over the limit of {} GiB of text; split it",
            self.name,
            TEXT_LIMIT >> 30
        );
        let text = encoding_rs::UTF_8.decode(self.bytes()).0;
        if let Some(at) = wavetrap::asm::lone_carriage_return(&text) {
            let line = text[..at].matches('\n').count() + 1;
            let name = &self.name;
            bail!("{name}:{line}: a line ends with CR alone; save the file with LF or CRLF");
        }
        Ok(text)
    }

    /// The contents as they are, for text that is to be written back.
    pub(crate) fn exact_text(&self) -> Result<&str> {
        str::from_utf8(self.bytes())
            .with_context(|| format!("{} is not UTF-8; save it as that", self.name))
    }

    /// Whether it looks like something a person could have typed, and not like machine code.
    pub(crate) fn is_text(&self) -> bool {
        let bytes = self.bytes();
        let (sample, _, malformed) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(SAMPLE)]);
        // What is copied from a terminal may have its colours still.
        let sample = sample.replace("\x1b[", "");
        let has_lines = sample.contains('\n');
        let is_binary = |c: char| c.is_ascii_control() && !c.is_ascii_whitespace();
        if !sample.contains(is_binary) {
            return !malformed || has_lines;
        }
        // Damaged text must be refused as text, and not be decoded as instructions.
        // Zeros tell nothing, since they also pad files and make half of UTF-16.
        let typed = sample.matches(|c| !is_binary(c)).count();
        let stray = sample.matches(|c| is_binary(c) && c != '\0').count();
        !malformed && has_lines && typed >= TYPED_PER_STRAY * stray.max(1)
    }
}

/// A part of an input that a command cannot work on, and goes on without.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct LeftOut {
    pub name: String,
    pub reason: String,
}

impl LeftOut {
    /// Says on standard error what was left out of the input called `file`.
    pub(crate) fn tell(all: &[Self], file: &str) {
        for Self { name, reason } in all {
            output::tell(format_args!(
                "warning: {file}: {name} is left out: {reason}"
            ));
        }
    }
}

fn read_file(path: &Path) -> Result<Contents> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() || metadata.len() < MAPPED_FROM {
        return copy(file, metadata.len());
    }
    // Of a library of a gigabyte, one target's code is a few percent, and only that is touched.
    // SAFETY: the map is only read. If another program shortens the file meanwhile, the process
    // ends with SIGBUS, as linkers and debuggers do.
    #[allow(unsafe_code)]
    Ok(Contents::Mapped(unsafe { Mmap::map(&file) }?))
}

fn copy(stream: impl Read, expected_size: u64) -> Result<Contents> {
    let mut bytes = Vec::with_capacity(expected_size.min(MAPPED_FROM) as usize);
    let mut limited = stream.take(STREAM_LIMIT);
    limited.read_to_end(&mut bytes)?;
    ensure!(
        limited.limit() > 0,
        "a stream must be shorter than {} GiB; save it to a file",
        STREAM_LIMIT >> 30
    );
    Ok(Contents::Copied(bytes))
}

/// The choices that a message offers.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 64;
    let mut names = names.into_iter();
    let shown = Vec::from_iter(names.by_ref().take(SHOWN)).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The end of a message about a misspelt `word`: the nearest of `known`, if one is near.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    let distances = known.into_iter().map(|name| {
        let distance = strsim::damerau_levenshtein(&word, &name.to_lowercase());
        (distance, name)
    });
    distances
        .filter(|&(distance, name)| distance <= name.len().div_ceil(3))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| format!("; did you mean `{name}`?"))
        .unwrap_or_default()
}
