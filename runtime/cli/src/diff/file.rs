//! What `diff` takes out of a file.

use std::path::Path;

use anyhow::{Context, Result};
use wavetrap::object::Embedded;

use super::comparison::Side;
use crate::input::{Format, Input, Piece, PieceArgs, objects};

pub(super) enum File<'a> {
    /// C arrays, or one program that is nothing but code.
    Programs(Vec<Program>),
    /// Source in LLVM's syntax, as the object that it gives. Its code is a piece if it needs no linker.
    Source {
        object: Vec<u8>,
        code: Option<Piece>,
    },
    /// The entries of a container, each with its name.
    Entries(Vec<(String, Embedded<'a>)>),
}

pub(super) enum Program {
    Known(Piece),
    /// An array for a processor that is not known, by its name.
    Unknown(String, Vec<u8>),
}

impl Program {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Known(piece) => &piece.name,
            Self::Unknown(name, _) => name,
        }
    }

    pub(super) fn is_array(&self) -> bool {
        !matches!(self, Self::Known(piece) if !piece.is_array)
    }

    pub(super) fn side(&self) -> Side<'_> {
        match self {
            Self::Known(piece) => piece.into(),
            Self::Unknown(_, bytes) => Side::Words(bytes),
        }
    }
}

impl<'a> File<'a> {
    pub(super) fn read(path: &Path, input: &'a Input, options: &PieceArgs) -> Result<Self> {
        match options.format_of(input) {
            None => options
                .assemble_whole(path, input)
                .map(|whole| match whole {
                    (Some(piece), None) => Self::Programs(vec![Program::Known(piece)]),
                    (code, object) => Self::Source {
                        object: object.unwrap_or_default(),
                        code,
                    },
                }),
            Some(Format::Elf) => {
                let mut entries = Vec::new();
                let read = options.code.refuse_array_options().and_then(|()| {
                    objects::each_entry(input, &options.code.target, |entry| {
                        entries.push((objects::name_of(entry), entry.clone()));
                        Ok(())
                    })
                });
                read.with_context(|| input.name().to_owned())?;
                Ok(Self::Entries(entries))
            }
            Some(_) => {
                let programs = options.code.programs(input)?;
                let unknown = programs.unknown_arrays.into_iter();
                let unknown = unknown.map(|it| Program::Unknown(it.short_name().into(), it.bytes));
                let known = programs.known.into_iter();
                let known = known.map(|it| Program::Known(Piece::of(path, it)));
                Ok(Self::Programs(known.chain(unknown).collect()))
            }
        }
    }

    /// The bytes of each object, with its name and the piece that knows its source.
    pub(super) fn objects(&self) -> Vec<(&str, &[u8], Option<&Piece>)> {
        match self {
            Self::Programs(_) => Vec::new(),
            Self::Source { object, code } => vec![("", object, code.as_ref())],
            Self::Entries(entries) => {
                let entries = entries.iter();
                entries
                    .map(|(name, entry)| (name.as_str(), entry.bytes(), None))
                    .collect()
            }
        }
    }
}
