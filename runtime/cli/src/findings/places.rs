//! Says where an instruction is, in its function and in its source.

use std::cell::{LazyCell, OnceCell};
use std::fmt;

use serde::Serialize;
use wavetrap::asm::print;
use wavetrap::isa::internal::decode_leniently;
use wavetrap::isa::{Instruction, Isa};
use wavetrap::object::{CodeObject, LineTable, SourceLine, SymbolKind};

use crate::input::Piece;

/// An instruction, and in a run the wave that has executed it.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Place {
    /// Its address in its code object, or its offset in plain code.
    pub address: u64,
    /// The function or the program that it is in.
    pub function: String,
    /// How far into that it is.
    pub offset: u64,
    pub instruction: String,
    pub file: Option<String>,
    pub line: Option<u64>,
    #[serde(flatten)]
    pub wave: Option<Wave>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Wave {
    pub workgroup: [u32; 3],
    pub wave: usize,
    pub lane: Option<usize>,
}

impl Place {
    pub(crate) fn mnemonic(&self) -> &str {
        self.instruction.split(' ').next().unwrap_or_default()
    }

    pub(crate) fn name(&self) -> String {
        format!("{}+{:#x}", self.function.escape_debug(), self.offset)
    }

    pub(crate) fn by(self, workgroup: [u32; 3], wave: usize, lane: Option<usize>) -> Self {
        let wave = Some(Wave {
            workgroup,
            wave,
            lane,
        });
        Self { wave, ..self }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = self.file.as_ref().zip(self.line) {
            write!(f, "{}:{line}, ", file.escape_debug())?;
        }
        write!(f, "{}: `{}`", self.name(), self.instruction)?;
        if let Some(Wave {
            workgroup,
            wave,
            lane,
        }) = &self.wave
        {
            write!(f, ", workgroup {workgroup:?}, wave {wave}")?;
            lane.map_or(Ok(()), |lane| write!(f, ", lane {lane}"))?;
        }
        Ok(())
    }
}

type LineOf<'a> = Box<dyn Fn(u64) -> Option<SourceLine> + 'a>;

/// The places of some code.
pub(crate) struct Places<'a> {
    code: Code<'a>,
    line_of: LineOf<'a>,
}

enum Code<'a> {
    Piece(&'a Piece),
    /// An object, with the instruction set of each of its parts from its address on.
    Object(&'a CodeObject<'a>, Isa, OnceCell<Vec<(u64, Isa)>>),
}

impl<'a> Places<'a> {
    pub(crate) fn of_piece(piece: &'a Piece) -> Self {
        let line_of = |address: u64| {
            let position = piece.position(address as usize)?;
            Some(SourceLine::new(position.file, position.line as u64))
        };
        Self {
            code: Code::Piece(piece),
            line_of: Box::new(line_of),
        }
    }

    /// `isa` serves where the object does not give the wave size.
    pub(crate) fn of_object(object: &'a CodeObject<'a>, isa: Isa) -> Self {
        let table: LazyCell<LineTable, _> = LazyCell::new(|| object.line_table());
        Self {
            code: Code::Object(object, isa, OnceCell::new()),
            line_of: Box::new(move |address| table.at(address)),
        }
    }

    /// With the lines of the assembly that the code is from.
    pub(crate) fn with_lines(self, line_of: impl Fn(u64) -> Option<SourceLine> + 'a) -> Self {
        let line_of = Box::new(line_of);
        Self { line_of, ..self }
    }

    pub(crate) fn at(&self, address: u64) -> Place {
        let (function, start) = self.function_at(address);
        let line = (self.line_of)(address);
        let instruction = self.instruction_at(address);
        Place {
            address,
            function: function.into(),
            offset: address.wrapping_sub(start),
            instruction: instruction.map_or("no instruction".into(), |it| print::text(&it)),
            line: line.as_ref().map(|it| it.line),
            file: line.map(|it| it.file),
            wave: None,
        }
    }

    /// The name and the address of the function that has `address`, or else of its section.
    pub(crate) fn function_at(&self, address: u64) -> (&str, u64) {
        let object = match self.code {
            Code::Piece(piece) => return (&piece.name, 0),
            Code::Object(object, ..) => object,
        };
        let Some(section) = object.section_at(address) else {
            return ("", 0);
        };
        let symbols = object.symbols_in(section);
        let mut before = symbols[..symbols.partition_point(|it| it.address <= address)].iter();
        match before.rfind(|it| it.kind == SymbolKind::Function) {
            Some(symbol) => (&symbol.name, symbol.address),
            None => (&section.name, section.address),
        }
    }

    fn instruction_at(&self, address: u64) -> Option<Instruction> {
        let (isa, bytes) = match &self.code {
            Code::Piece(piece) => (piece.isa, piece.bytes.get(address as usize..)?),
            Code::Object(object, usual, isas) => {
                let isas = isas.get_or_init(|| {
                    let ranges = object.code().unwrap_or_default().into_iter();
                    ranges
                        .filter_map(|it| Some((it.address, it.isa(*usual)?)))
                        .collect()
                });
                let own = isas
                    .iter()
                    .filter(|it| it.0 <= address)
                    .max_by_key(|it| it.0)?;
                let section = object.section_at(address)?;
                (
                    own.1,
                    section.bytes.get((address - section.address) as usize..)?,
                )
            }
        };
        decode_leniently(isa, bytes).ok()
    }
}
