//! Machine code written out as hexadecimal numbers.
//!
//! It reads lists of bytes or words, and what gdb, umr, xxd, hexdump, od and objdump print. A line
//! may have an address before its numbers, and characters, an instruction or a comment after them.
//! Addresses must follow on from each other, and what could be read in two ways is refused.
//!
//! ```
//! use wavetrap::asm::dump::{self, Unit};
//!
//! let bytes = dump::read("0x00,0x00,0x81,0xbf  # s_endpgm", Unit::Byte)?;
//! assert_eq!(dump::read("0x7f00: bf810000  s_endpgm", None)?, bytes);
//! # Ok::<(), dump::ReadError>(())
//! ```

mod addresses;
mod columns;
mod line;
#[cfg(test)]
mod tests;

use addresses::Addresses;
use columns::{Characters, Columns, Number, Order};
use line::{Line, Row};

/// What each number of a dump stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// One byte, as in llvm-mc's lists. Bytes without `0x` may run together.
    Byte,
    /// One little-endian 32-bit word.
    Word,
}

/// Why a dump or a C array cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ReadError {
    pub(crate) line: usize,
    pub(crate) message: String,
}

impl ReadError {
    fn new(line: usize, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { line, message }
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// Whether `text` begins as a dump does, and not as source.
pub fn is_present(text: &str) -> bool {
    let mut bodies = line::rows(text).map(|row| row.body);
    let first = bodies.find(|body| !body.is_empty() && !body.starts_with([';', '#']));
    first.and_then(Number::split).is_some_and(|(number, rest)| {
        // A name such as `add` has only hexadecimal digits too.
        let is_no_name = number
            .text
            .starts_with(|first: char| first.is_ascii_digit());
        is_no_name || (number.digits.len() % 2 == 0 && !rest.trim_start().starts_with('='))
    })
}

/// The bytes that `text` spells. Without a `unit`, the width of the first number gives it.
///
/// # Errors
/// If a line cannot be read without a guess, or its address does not follow from those before it.
pub fn read(text: &str, unit: impl Into<Option<Unit>>) -> Result<Vec<u8>, ReadError> {
    let mut reader = Reader {
        unit: unit.into(),
        has_address_column: addresses::have_a_column(text)?,
        width: None,
        bytes: Vec::new(),
        addresses: Addresses::default(),
        characters: None,
    };
    for (number, line) in line::lines(text) {
        match line {
            Line::Row(row) => reader.row(row)?,
            Line::Repeat => reader.addresses.repeat(number)?,
        }
    }
    reader.finish()
}

/// How many bytes each number has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Of(usize),
    /// Any count of bytes, in the order of memory, as `xxd -p` prints them.
    Run,
}

impl Width {
    fn of(first: Number<'_>) -> Option<Self> {
        Some(match (first.digits.len(), first.has_prefix()) {
            (digits @ (2 | 4 | 8 | 16), _) => Self::Of(digits / 2),
            (1, true) => Self::Of(1),
            (..8, true) => Self::Of(4),
            (17.., false) => Self::Run,
            _ => return None,
        })
    }

    /// Without `0x`, only the width tells hexadecimal from decimal or from a cut-off number.
    fn fits(self, number: Number<'_>) -> bool {
        let digits = number.digits.len();
        match (self, number.has_prefix()) {
            (Self::Of(size @ (1 | 4)), true) => digits <= 2 * size,
            (Self::Of(size), _) => digits == 2 * size,
            (Self::Run, true) => digits <= 2,
            (Self::Run, false) => digits.is_multiple_of(2),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Of(2) => "four hexadecimal digits",
            Self::Of(4) => "a 32-bit word such as `bf810000`",
            Self::Of(8) => "sixteen hexadecimal digits",
            _ => "a byte such as `0x7e`",
        }
    }
}

struct Reader<'a> {
    unit: Option<Unit>,
    has_address_column: bool,
    /// The width of the first number, with its line and whether it has `0x`.
    width: Option<(Width, usize, bool)>,
    /// Each number's bytes as they are written, so a little-endian number is still reversed.
    bytes: Vec<u8>,
    addresses: Addresses<'a>,
    /// The orders that agree with the characters beside the numbers, if there are any.
    characters: Option<Characters>,
}

impl<'a> Reader<'a> {
    fn row(&mut self, mut row: Row<'a>) -> Result<(), ReadError> {
        if self.has_address_column
            && let Some((address, rest)) = Number::split(row.body)
        {
            (row.address, row.body) = (Some(address.into()), rest);
        }
        let Columns {
            numbers,
            characters,
            rest,
        } = Columns::of(row.body);
        let start = self.bytes.len();
        for (index, &number) in numbers.iter().enumerate() {
            let width = self.width_for(number, row.line)?;
            // The characters vouch for a last group that the file's end has cut short.
            let is_tail = characters.is_some() && index + 1 == numbers.len();
            let size = match width {
                Width::Of(size) if width.fits(number) => size,
                Width::Of(size) if is_tail && number.digits.len() < 2 * size => number.size(),
                Width::Run if width.fits(number) => number.size(),
                _ => return Err(expected(width.description(), number.text, row.line)),
            };
            self.bytes
                .resize(self.bytes.len() + size - number.size(), 0);
            self.bytes.extend(number.bytes());
        }
        if let Some(characters) = characters {
            self.characters = Some(self.characters.map_or(characters, |it| it.and(characters)));
        }
        if !row.ends_with_text {
            let what = self
                .width
                .map_or("a hexadecimal number", |it| it.0.description());
            columns::check_text(rest, numbers.last().copied(), what)
                .map_err(|message| ReadError::new(row.line, message))?;
        }
        self.addresses.add(&row, start..self.bytes.len());
        Ok(())
    }

    fn width_for(&mut self, number: Number<'_>, line: usize) -> Result<Width, ReadError> {
        if let Some((width, ..)) = self.width {
            return Ok(width);
        }
        let width = match self.unit {
            Some(Unit::Byte) if self.has_address_column => Width::Of(1),
            Some(Unit::Byte) => Width::Run,
            Some(Unit::Word) => Width::Of(4),
            None => Width::of(number).ok_or_else(|| {
                let message = format!(
                    "`{:.40}` is no byte and no word in hexadecimal; it may be octal, decimal or cut \
                     short, so dump the code with `od -v -tx4` or `xxd`",
                    number.text
                );
                ReadError::new(line, message)
            })?,
        };
        self.width = Some((width, line, number.has_prefix()));
        Ok(width)
    }

    /// Whether numbers of `size` bytes are values, or show the bytes as memory has them.
    fn order(&self, size: usize, has_prefix: bool) -> Option<Order> {
        let Some(characters) = self.characters else {
            let is_value = size == 4 || has_prefix || self.has_address_column;
            return is_value.then_some(Order::LittleEndian);
        };
        match (
            characters.allow(Order::Memory),
            characters.allow(Order::LittleEndian),
        ) {
            (true, false) => Some(Order::Memory),
            (false, true) => Some(Order::LittleEndian),
            (false, false) => None,
            // Of the tools that print characters, only `xxd -e` prints values, and by default words.
            _ if size == 2 || self.has_address_column => Some(Order::Memory),
            _ => self.unit.map(|_| Order::LittleEndian),
        }
    }

    fn finish(mut self) -> Result<Vec<u8>, ReadError> {
        let mut last_size = 1;
        if let Some((Width::Of(size @ 2..), line, has_prefix)) = self.width {
            let order = self.order(size, has_prefix).ok_or_else(|| {
                let message = format!(
                    "these groups of {size} bytes could be in either byte order; dump the code with \
                     `xxd` or `od -v -tx4`, or say `--format bytes` or `--format words`"
                );
                ReadError::new(line, message)
            })?;
            if order == Order::LittleEndian {
                self.bytes.chunks_mut(size).for_each(<[u8]>::reverse);
            }
            last_size = size;
        }
        self.addresses.apply(self.bytes, last_size)
    }
}

fn expected(what: &str, found: &str, line: usize) -> ReadError {
    ReadError::new(line, columns::expected(what, found))
}
