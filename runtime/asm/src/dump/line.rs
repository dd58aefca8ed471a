//! Sorts the lines of a dump, and takes off the addresses that are marked as such.

use super::columns::Number;

/// How the lines begin that shells, gdb and the binary utilities print around a dump.
const REMARKS: &[&str] = &[
    "#",
    "//",
    "$ ",
    "(gdb)",
    "Dump of assembler code",
    "End of assembler dump",
    "Contents of section",
    "Disassembly of section",
    "Hex dump of section",
];

pub(super) enum Line<'a> {
    Row(Row<'a>),
    /// A `*`, which stands for copies of the row before it.
    Repeat,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub line: usize,
    pub address: Option<Address<'a>>,
    /// What follows the address.
    pub body: &'a str,
    /// Whether all after the numbers is known to be a disassembly.
    pub ends_with_text: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Address<'a> {
    /// Digits of any radix.
    Digits(&'a str),
    Value(u64),
}

impl<'a> From<Number<'a>> for Address<'a> {
    fn from(number: Number<'a>) -> Self {
        let value = number.value().filter(|_| number.has_prefix());
        value.map_or(Self::Digits(number.digits), Self::Value)
    }
}

impl Address<'_> {
    pub fn value(self, radix: u32) -> Option<u64> {
        match self {
            Self::Digits(digits) => u64::from_str_radix(digits, radix).ok(),
            Self::Value(value) => Some(value),
        }
    }
}

/// The lines that matter, each with its number.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, Line<'_>)> {
    // A lone carriage return ends a line too, or one comment would swallow the file.
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = (1..).zip(lines);
    lines.filter_map(|(number, line)| Some((number, sort(number, line.trim())?)))
}

pub(super) fn rows(text: &str) -> impl Iterator<Item = Row<'_>> {
    lines(text).filter_map(|(_, line)| match line {
        Line::Row(row) => Some(row),
        Line::Repeat => None,
    })
}

fn sort(line: usize, text: &str) -> Option<Line<'_>> {
    if text == "*" {
        return Some(Line::Repeat);
    }
    // gdb and umr mark the line of the PC.
    let unmarked = text
        .trim_start_matches("=>")
        .trim_start_matches('*')
        .trim_start();
    let umr = after_umr_address(unmarked);
    let (address, body) = match umr.or_else(|| after_address(unmarked)) {
        Some((address, body)) => (Some(address), body.trim_start()),
        None if is_remark(text) => return None,
        None => (None, unmarked),
    };
    Some(Line::Row(Row {
        line,
        address,
        body,
        ends_with_text: umr.is_some(),
    }))
}

fn is_remark(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or(text);
    let is_heading = first_word.ends_with(':')
        && (first_word == text
            || text[first_word.len()..]
                .trim_start()
                .starts_with("file format"))
        && !first_word.contains(',');
    text.is_empty() || is_heading || REMARKS.iter().any(|start| text.starts_with(start))
}

/// Splits `7f00:` or `0x7f00 <name+8>:` off.
fn after_address(text: &str) -> Option<(Address<'_>, &str)> {
    let end = text.find([':', ' ', '\t', '<'])?;
    let address = Number::parse(&text[..end])?;
    let rest = text[end..].trim_start();
    let body = match rest.strip_prefix('<') {
        Some(symbol) => symbol.split_once(">:")?.1,
        None => rest.strip_prefix(':')?,
    };
    // In `bf800000:bf810000`, the colon only parts two words.
    let is_twin = |(next, _): (Number<'_>, &str)| next.text.len() == address.text.len();
    let parts_words = !body.starts_with([' ', '\t']) && Number::split(body).is_some_and(is_twin);
    (!parts_words).then_some((address.into(), body))
}

/// Splits `pgm[VMID@0xBASE + 0xOFFSET] =` off.
fn after_umr_address(text: &str) -> Option<(Address<'_>, &str)> {
    let (place, rest) = text.strip_prefix("pgm[")?.split_once(']')?;
    let (base, offset) = place.rsplit('@').next()?.split_once('+')?;
    let value = |text: &str| Number::parse(text.trim())?.value();
    let address = value(base)?.checked_add(value(offset)?)?;
    Some((
        Address::Value(address),
        rest.trim_start().strip_prefix('=')?,
    ))
}
