//! Machine code written out as hexadecimal numbers.
//!
//! Numbers are separated by spaces, commas or brackets. A line may open with an address and a
//! colon, as debuggers print it, and `#`, `;` or `//` starts a comment.
//!
//! ```
//! use wavetrap_asm::dump::{self, Unit};
//!
//! let bytes = dump::read("0x00,0x00,0x81,0xbf  # s_endpgm", Unit::Byte)?;
//! assert_eq!(dump::read("0x7f00: bf810000", Unit::Word)?, bytes);
//! # Ok::<(), dump::ReadError>(())
//! ```

/// What each number of a dump stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// One byte, as in llvm-mc's lists.
    Byte,
    /// One little-endian 32-bit word.
    Word,
}

impl Unit {
    const fn size(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Word => 4,
        }
    }

    const fn description(self) -> &'static str {
        match self {
            Self::Byte => "a byte such as `0x7e`",
            Self::Word => "a 32-bit word such as `bf810000`",
        }
    }

    fn parse(self, number: &str) -> Option<u32> {
        let full_width = 2 * self.size();
        // Without `0x`, only the width tells hexadecimal from decimal or from a cut-off number.
        let fits = match without_prefix(number) {
            Some(digits) => digits.len() <= full_width,
            None => number.len() == full_width,
        };
        let digits = hex_digits(number).filter(|_| fits)?;
        u32::from_str_radix(digits, 16).ok()
    }
}

/// Why a dump or a C array cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ReadError {
    pub(crate) line: usize,
    pub(crate) message: String,
}

impl ReadError {
    /// The line at fault, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// The unit of `text` going by its first number, or `None` if it does not begin as a dump.
pub fn unit_of(text: &str) -> Option<Unit> {
    let (_, first) = numbers(text).next()?;
    match hex_digits(first)?.len() {
        1..=2 => Some(Unit::Byte),
        _ if first.starts_with(|c: char| c.is_ascii_digit()) => Some(Unit::Word),
        _ => Unit::Word.parse(first).map(|_| Unit::Word),
    }
}

/// The bytes that `text` spells.
pub fn read(text: &str, unit: Unit) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    for (line, number) in numbers(text) {
        let value = unit.parse(number).ok_or_else(|| ReadError {
            line,
            message: format!("expected {}, found `{number:.40}`", unit.description()),
        })?;
        bytes.extend_from_slice(&value.to_le_bytes()[..unit.size()]);
    }
    Ok(bytes)
}

/// What should be numbers, each with its line.
fn numbers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | '[' | ']');
    // A lone carriage return ends a line too, or one comment would swallow the file.
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).flat_map(move |(number, line)| {
        let items = without_address(without_comment(line)).split(is_separator);
        items
            .filter(|item| !item.is_empty())
            .map(move |item| (number, item))
    })
}

fn without_comment(line: &str) -> &str {
    let line = line.split(['#', ';']).next().unwrap_or(line);
    line.split("//").next().unwrap_or(line)
}

/// Drops `0x7f00:` or `0x7f00 <name+8>:`.
fn without_address(line: &str) -> &str {
    let Some((place, rest)) = line.rsplit_once(':') else {
        return line;
    };
    let address = place.split('<').next().unwrap_or(place);
    hex_digits(address.trim()).map_or(line, |_| rest)
}

fn without_prefix(number: &str) -> Option<&str> {
    number.strip_prefix("0x").or(number.strip_prefix("0X"))
}

fn hex_digits(number: &str) -> Option<&str> {
    let digits = without_prefix(number).unwrap_or(number);
    let valid = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    valid.then_some(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_bytes() {
        for text in [
            "0x01,0x00,0x82,0xbf,0x00,0x00,0x81,0xbf",
            "# two\r\n[0x1, 0x0, 0x82, 0xBF]\r\n\r\n0X00 0x00\t0x81 0xbf ; end: 0x11",
            "# two\r01 00 82 bf\r00 00 81 bf\r",
            "bf820001 BF810000",
            "0xbf820001, 0xbf810000, // tail\n",
            "0x7f00 <a::b+4>:\t0xbf820001\n0x7f04 <a::b+8>:\t0xbf810000\n",
            "00000000: bf820001\n00000004: bf810000\n",
        ] {
            let bytes = read(text, unit_of(text).expect(text));
            assert_eq!(bytes.unwrap(), [1, 0, 0x82, 0xbf, 0, 0, 0x81, 0xbf]);
        }
    }

    #[test]
    fn source_is_no_dump() {
        for text in ["", "s_endpgm", "face:\n add", "/* 00 */", ".long 0x1"] {
            assert_eq!(unit_of(text), None, "{text}");
        }
    }

    #[test]
    fn a_number_of_another_width_is_refused_with_its_line() {
        for (text, found) in [
            ("bf820001\nbf8100", "`bf8100`"),
            ("0x01\n0xbf810000", "`0xbf810000`"),
            ("0x01\n112", "`112`"),
            ("0x01\n0x+1", "`0x+1`"),
            ("bf820001\nbf810000 rest: bf810000", "`rest:`"),
        ] {
            let error = read(text, unit_of(text).unwrap()).unwrap_err();
            assert_eq!(error.line(), 2);
            assert!(error.to_string().ends_with(found), "{error}");
        }
    }
}
