//! Splits a row of a dump into its numbers and what stands beside them.

/// No tool prints more bytes than this beside their characters.
const WIDEST_ROW: usize = 256;

/// Hexadecimal digits, with or without `0x`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number<'a> {
    pub text: &'a str,
    pub digits: &'a str,
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '[' | ']')
}

/// The first word of `text`, and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_separator);
    let end = text.find(|c| is_separator(c) || matches!(c, '#' | ';' | '/'));
    text.split_at(end.unwrap_or(text.len()))
}

impl<'a> Number<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let digits = digits.unwrap_or(text);
        let is_valid = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_hexdigit());
        is_valid.then_some(Self { text, digits })
    }

    /// The number that `text` begins with, and what follows it.
    pub fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let (word, rest) = split_word(text);
        Some((Self::parse(word)?, rest))
    }

    pub fn has_prefix(self) -> bool {
        self.text.len() > self.digits.len()
    }

    pub fn value(self) -> Option<u64> {
        u64::from_str_radix(self.digits, 16).ok()
    }

    pub fn size(self) -> usize {
        self.digits.len().div_ceil(2)
    }

    /// Its bytes from left to right.
    pub fn bytes(self) -> impl DoubleEndedIterator<Item = u8> + use<'a> {
        let nibble = |digit: &u8| char::from(*digit).to_digit(16).map_or(0, |it| it as u8);
        let pairs = self.digits.as_bytes().rchunks(2).rev();
        pairs.map(move |pair| pair.iter().fold(0, |byte, digit| byte << 4 | nibble(digit)))
    }

    /// Whether it could stand in one list with `other`.
    pub fn is_like(self, other: Self) -> bool {
        self.has_prefix() == other.has_prefix() && self.digits.len() == other.digits.len()
    }
}

/// How the digits of a number lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// From left to right.
    Memory,
    LittleEndian,
}

/// The orders in which numbers give the characters that stand beside them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Characters([bool; 2]);

impl Characters {
    pub fn allow(self, order: Order) -> bool {
        self.0[order as usize]
    }

    pub fn and(self, other: Self) -> Self {
        Self([self.0[0] && other.0[0], self.0[1] && other.0[1]])
    }

    /// `None` unless `text` is the characters of `numbers`, bare, or framed as by hexdump or od.
    fn beside(numbers: &[Number<'_>], text: &str) -> Option<Self> {
        let shows = |text: &str, bytes: &mut dyn Iterator<Item = u8>| {
            let printed = bytes.map(|it| {
                if it == b' ' || it.is_ascii_graphic() {
                    it
                } else {
                    b'.'
                }
            });
            printed
                .filter(|&it| it != b' ')
                .eq(text.bytes().filter(|&it| it != b' '))
        };
        let in_memory = |text| shows(text, &mut numbers.iter().flat_map(|it| it.bytes()));
        let as_values = |text| shows(text, &mut numbers.iter().flat_map(|it| it.bytes().rev()));
        let framed = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        let orders = [
            in_memory(text) || framed('|', '|').is_some_and(in_memory),
            as_values(text) || framed('>', '<').is_some_and(as_values),
        ];
        orders.contains(&true).then_some(Self(orders))
    }
}

/// A row without its address.
pub(super) struct Columns<'a> {
    pub numbers: Vec<Number<'a>>,
    pub characters: Option<Characters>,
    /// Any other text after the numbers.
    pub rest: &'a str,
}

impl<'a> Columns<'a> {
    pub fn of(mut rest: &'a str) -> Self {
        let (mut numbers, mut size) = (Vec::<Number<'a>>::new(), 0);
        while let Some((number, after)) = Number::split(rest) {
            if numbers
                .last()
                .is_some_and(|&last| is_line_number(number, last, after))
            {
                rest = "";
                break;
            }
            numbers.push(number);
            (rest, size) = (after, size + number.size());
            // Characters can look like digits, so a mere blank before digits does not start them.
            let stands_apart = rest.starts_with("  ") || Number::split(rest).is_none();
            let text = rest.trim();
            if stands_apart
                && size <= WIDEST_ROW
                && (1..=size + 2).contains(&text.len())
                && let characters @ Some(_) = Characters::beside(&numbers, text)
            {
                return Self {
                    numbers,
                    characters,
                    rest: "",
                };
            }
        }
        Self {
            numbers,
            characters: None,
            rest,
        }
    }
}

/// An assembler's listing has the number of a line between the words and that line's source.
fn is_line_number(number: Number<'_>, last: Number<'_>, after: &str) -> bool {
    let (word, _) = split_word(after);
    number.text.bytes().all(|it| it.is_ascii_digit())
        && number.text.len() < last.digits.len().saturating_sub(1)
        && after.starts_with("  ")
        && (is_statement(word) || word.ends_with(':'))
}

/// Whether a word is a mnemonic or a directive.
fn is_statement(word: &str) -> bool {
    let name = word.strip_prefix('.').unwrap_or(word);
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(crate::cursor::in_word)
        && (name != word
            || name.contains('_')
            || name.eq_ignore_ascii_case("exp")
            || name.eq_ignore_ascii_case("export"))
        && name
            .split('_')
            .all(|part| part.len() < 8 || Number::parse(part).is_none())
}

pub(super) fn expected(what: &str, found: &str) -> String {
    format!(
        "expected {what}, found `{:.40}`",
        found.escape_debug().to_string()
    )
}

/// Checks that the text after a row's numbers, of which `last` is the last, holds no more code.
pub(super) fn check_text(text: &str, last: Option<Number<'_>>, what: &str) -> Result<(), String> {
    let text = text.trim_start_matches(is_separator);
    let (first, _) = split_word(text);
    let words =
        |text| str::split(text, |c| is_separator(c) || c == ';').filter(|it| !it.is_empty());
    let is_code = |word: &str| {
        Number::parse(word).is_some_and(|number| match last {
            Some(last) => number.is_like(last) || number.digits.len() == 8,
            None => number.digits.len() == 8,
        })
    };
    let hidden = |marker: &str, word: &str| {
        Err(format!(
            "`{word:.40}` looks like code, but follows {marker}; put it on a line of its own, or remove it"
        ))
    };

    if let Some(comment) = text.strip_prefix('#').or(text.strip_prefix("//")) {
        return match words(comment)
            .next()
            .filter(|_| words(comment).all(is_code))
        {
            Some(word) => hidden("the start of a comment", word),
            None => Ok(()),
        };
    }
    if text.starts_with(';') {
        let mut starts = text.split(';').filter_map(|part| words(part).next());
        return starts
            .find(|word| is_code(word))
            .map_or(Ok(()), |word| hidden("`;`, which starts a comment", word));
    }
    if text.is_empty() || (last.is_none() && first == text && text.ends_with(':')) {
        return Ok(());
    }
    if last.is_none() || !is_statement(first) {
        return Err(expected(
            what,
            text.split_whitespace().next().unwrap_or(text),
        ));
    }
    // Operands hold numbers too, but always with `0x`, and never just before a mnemonic.
    let statement = text.split("//").next().unwrap_or(text);
    let nexts = words(statement).skip(1).map(Some).chain([None]);
    for (word, next) in words(statement).zip(nexts) {
        let is_bare_word =
            word.len() == 8 && Number::parse(word).is_some_and(|it| !it.has_prefix());
        if is_bare_word || (is_code(word) && next.is_some_and(|it| is_mnemonic_like(it, first))) {
            return hidden("an instruction's text", word);
        }
    }
    Ok(())
}

/// Modifiers such as `row_mirror` have underscores too, but no mnemonic's short first part.
fn is_mnemonic_like(word: &str, mnemonic: &str) -> bool {
    let class = word.split('_').next().unwrap_or(word);
    is_statement(word) && (class.len() <= 2 || mnemonic.starts_with(class))
}
