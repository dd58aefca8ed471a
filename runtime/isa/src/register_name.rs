//! Reads the names of registers.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

use crate::register::{Register, RegisterFile, Shape};

/// For each byte, a bit for each file with a name that starts with it.
static FILES_BY_INITIAL: [u32; 256] = {
    let (mut table, mut index) = ([0; 256], 0);
    while index < RegisterFile::ALL.len() {
        let file = RegisterFile::ALL[index];
        table[file.text().as_bytes()[0] as usize] |= 1 << index;
        let mut aliases = file.aliases();
        while let [alias, rest @ ..] = aliases {
            table[alias.as_bytes()[0] as usize] |= 1 << index;
            aliases = rest;
        }
        index += 1;
    }
    table
};

/// The register that a whole word names. A numbered file's name alone has no words.
pub fn named_register(word: &str) -> Option<Register> {
    let mut files = FILES_BY_INITIAL[usize::from(*word.as_bytes().first()?)];
    let files = core::iter::from_fn(|| {
        let file = RegisterFile::ALL.get(files.trailing_zeros() as usize)?;
        files &= files - 1;
        Some(*file)
    });
    files.into_iter().find_map(|file| {
        let mut names = file.aliases().iter().copied().chain([file.text()]);
        let (index, words) =
            names.find_map(|name| match (file.shape(), word.strip_prefix(name)?) {
                (Shape::Numbered, "") => Some((0, 0)),
                (Shape::Numbered, digits) => Some((digits.parse().ok()?, 1)),
                (Shape::Pair, "") => Some((0, 2)),
                (Shape::Pair, "_hi") => Some((1, 1)),
                (Shape::Pair, "_lo") | (_, "") => Some((0, 1)),
                _ => None,
            })?;
        Some(Register::new(file, index, words))
    })
}

/// Reads a register as assembly has it. It need not exist on any target.
///
/// ```
/// use wavetrap::isa::{Register, RegisterFile};
///
/// assert_eq!("s[4:7]".parse(), Ok(Register::new(RegisterFile::Sgpr, 4, 4)));
/// assert_eq!("vcc_hi".parse(), Ok(Register::new(RegisterFile::Vcc, 1, 1)));
/// assert!("v256".parse::<Register>().is_err());
/// ```
impl FromStr for Register {
    type Err = UnknownRegister;

    fn from_str(text: &str) -> Result<Self, UnknownRegister> {
        let register = match text.split_once('[') {
            Some((name, range)) => tuple(name, range),
            None => named_register(text).filter(|it| it.words > 0),
        };
        // Rust reads a number that has a plus sign.
        let register = register.filter(|_| !text.contains('+'));
        register.ok_or_else(|| UnknownRegister(text.into()))
    }
}

/// The registers for a file's name and `4:7]` or `4]`.
fn tuple(name: &str, range: &str) -> Option<Register> {
    let file = named_register(name).filter(|it| it.words == 0)?.file;
    let range = range.strip_suffix(']')?;
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let first = index(first)?;
    // With banks of VGPRs, the last may be past 255.
    let words = index(last)?.checked_sub(first)?.checked_add(1)?;
    Some(Register::new(
        file,
        first.try_into().ok()?,
        words.try_into().ok()?,
    ))
}

/// A decimal number. One with a leading zero is refused, since assemblers read that as octal.
fn index(text: &str) -> Option<u16> {
    let digits = text.trim();
    let is_octal = digits.len() > 1 && digits.starts_with('0');
    digits.parse().ok().filter(|_| !is_octal)
}

/// Text that names no register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownRegister(String);

impl fmt::Display for UnknownRegister {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = &self.0;
        write!(
            f,
            "`{text}` is no register; write one such as `v7`, `s[4:5]` or `vcc_lo`"
        )
    }
}

impl core::error::Error for UnknownRegister {}
