//! The addresses of a dump: whether it has them, and whether rows are missing between them.

use std::ops::Range;

use super::ReadError;
use super::columns::{Columns, Number};
use super::line::{self, Address, Row};

/// How many rows decide whether the first column holds addresses.
const SAMPLE: usize = 64;
/// The most bytes that all the `*` of a dump may stand for.
const REPEAT_LIMIT: u64 = 64 << 20;
/// hexdump's addresses have seven hexadecimal digits, and od's seven octal or decimal ones.
const UNTELLING_DIGITS: usize = 7;

/// The ways to count: a radix, and how many bytes one step is.
const SCHEMES: [(u32, u64); 5] = [(16, 1), (8, 1), (10, 1), (16, 4), (10, 4)];

/// A row whose first number may be its address.
struct Candidate<'a> {
    line: usize,
    first: Number<'a>,
    /// What follows that number.
    rest: &'a str,
    others: Vec<Number<'a>>,
}

impl Candidate<'_> {
    fn is_low(&self) -> bool {
        self.first.digits.starts_with("00")
    }

    fn leads_to(&self, next: &Self) -> bool {
        let size: usize = self.others.iter().map(|it| it.size()).sum();
        [16, 8, 10].into_iter().any(|radix| {
            let value = |row: &Self| Address::from(row.first).value(radix);
            let step = value(next)
                .zip(value(self))
                .and_then(|(next, own)| next.checked_sub(own));
            step == Some(size as u64)
        })
    }

    /// Whether more blanks follow the first number than the second.
    fn stands_apart(&self) -> bool {
        let blanks = |text: &str| {
            let blanks = text.chars().take_while(|it| it.is_whitespace());
            blanks
                .map(|it| if it == '\t' { 2 } else { 1 })
                .sum::<usize>()
        };
        let after_second = Number::split(self.rest).filter(|_| self.others.len() > 1);
        blanks(self.rest) > after_second.map_or(1, |(_, rest)| blanks(rest))
    }
}

/// Whether each row starts with its address, though no colon says so.
pub(super) fn have_a_column(text: &str) -> Result<bool, ReadError> {
    let mut rows = Vec::new();
    for row in line::rows(text).take(SAMPLE) {
        if row.address.is_some() {
            return Ok(false);
        }
        rows.extend(Number::split(row.body).map(|(first, rest)| Candidate {
            line: row.line,
            first,
            rest,
            others: Columns::of(rest).numbers,
        }));
    }
    let Some(row) = rows.iter().find(|it| !it.others.is_empty()) else {
        return Ok(false);
    };
    let (digits, second) = (row.first.digits.len(), row.others[0]);
    if digits < 4 || row.rest.trim_start().starts_with(',') {
        return Ok(false);
    }
    let is_marked = !row.first.is_like(second) || row.stands_apart();
    let steps = rows.windows(2).filter(|it| it[0].leads_to(&it[1])).count();
    if rows.len() > 1 && 2 * steps >= rows.len() {
        let message = "the first column counts as addresses do, but looks like code; \
                       put a colon after addresses, or a comma after words";
        return match is_marked || row.is_low() {
            true => Ok(true),
            false => Err(ReadError::new(row.line, message)),
        };
    }
    // With rows missing, or only one, the look of the column must do.
    let rises = rows.len() > 1
        && rows.is_sorted_by(|a, b| a.first.value() < b.first.value())
        && rows
            .iter()
            .all(|it| it.is_low() && it.first.value().is_some_and(|at| at % 4 == 0));
    let is_too_wide = (9..=16).contains(&digits) && second.digits.len() <= 8;
    let is_short_word = second.has_prefix() && second.digits.len() < digits && !row.stands_apart();
    Ok(rises || is_too_wide || (row.is_low() && is_marked && !is_short_word))
}

/// A row that has an address.
struct Mark<'a> {
    line: usize,
    address: Address<'a>,
    /// Where its bytes are among those that are written out.
    bytes: Range<usize>,
    is_repeated: bool,
}

/// What the addresses add to the bytes that are written out.
#[derive(Default, PartialEq)]
struct Repairs {
    /// Rows, each with how many copies follow it.
    copies: Vec<(Range<usize>, usize)>,
    /// How many bytes only fill up the last number.
    padding: usize,
}

#[derive(Default)]
pub(super) struct Addresses<'a>(Vec<Mark<'a>>);

impl<'a> Addresses<'a> {
    pub fn add(&mut self, row: &Row<'a>, bytes: Range<usize>) {
        self.0.extend(row.address.map(|address| Mark {
            line: row.line,
            address,
            bytes,
            is_repeated: false,
        }));
    }

    /// Notes a `*`.
    pub fn repeat(&mut self, line: usize) -> Result<(), ReadError> {
        let last = self.0.last_mut().filter(|it| !it.bytes.is_empty());
        last.ok_or_else(|| unknown_count(line))?.is_repeated = true;
        Ok(())
    }

    /// Checks the addresses, and fills in repeated rows. The last number has `last_size` bytes.
    pub fn apply(&self, written: Vec<u8>, last_size: usize) -> Result<Vec<u8>, ReadError> {
        let Repairs { copies, padding } = self.repairs(last_size)?;
        let (mut bytes, mut taken) = (Vec::new(), 0);
        for (row, count) in copies {
            bytes.extend_from_slice(&written[taken..row.end]);
            taken = row.end;
            bytes.extend(written[row].repeat(count));
        }
        bytes.extend_from_slice(&written[taken..]);
        bytes.truncate(bytes.len().saturating_sub(padding));
        Ok(bytes)
    }

    fn repairs(&self, last_size: usize) -> Result<Repairs, ReadError> {
        let Some(last) = self.0.last() else {
            return Ok(Repairs::default());
        };
        if last.is_repeated {
            return Err(unknown_count(last.line + 1));
        }
        let results = SCHEMES.map(|(radix, step)| self.follow(radix, step, last_size));
        let is_untelling =
            matches!(last.address, Address::Digits(it) if it.len() == UNTELLING_DIGITS);
        let mut by_bytes = results
            .iter()
            .zip(SCHEMES)
            .filter(|(_, (_, step))| *step == 1)
            .flat_map(|(it, _)| it);
        if is_untelling
            && by_bytes
                .next()
                .is_some_and(|first| by_bytes.any(|it| it != first))
        {
            let message = "this address may be octal or decimal, so the length is unknown; \
                           dump the code again with `od -Ax`";
            return Err(match self.0.iter().find(|it| it.is_repeated) {
                Some(repeated) => unknown_count(repeated.line + 1),
                None => ReadError::new(last.line, message),
            });
        }
        // Of the schemes that fail, the one that gets furthest has the real fault.
        let ranked = results.into_iter().rev();
        let best = ranked.max_by_key(|it| it.as_ref().map_or_else(ReadError::line, |_| usize::MAX));
        best.unwrap_or_else(|| Ok(Repairs::default()))
    }

    fn follow(&self, radix: u32, step: u64, last_size: usize) -> Result<Repairs, ReadError> {
        let (mut repairs, mut repeated) = (Repairs::default(), 0u64);
        for (index, pair) in self.0.windows(2).enumerate() {
            let (row, next) = (&pair[0], &pair[1]);
            let gap = || {
                let message = "this address does not follow from the row before, so rows are \
                               missing, repeated or of another width; paste one run of code";
                ReadError::new(next.line, message)
            };
            let addresses = next.address.value(radix).zip(row.address.value(radix));
            let distance =
                addresses.and_then(|(next, own)| next.checked_sub(own)?.checked_mul(step));
            let distance = distance.ok_or_else(gap)?;
            let written = (next.bytes.start - row.bytes.start) as u64;
            let is_end = index + 2 == self.0.len() && next.bytes.is_empty();
            if row.is_repeated
                && distance > written
                && distance.is_multiple_of(written)
                && written == row.bytes.len() as u64
            {
                repeated = repeated.saturating_add(distance - written);
                if repeated > REPEAT_LIMIT {
                    let limit = REPEAT_LIMIT >> 20;
                    let message =
                        format!("`*` stands for more than {limit} MiB; read the file itself");
                    return Err(ReadError::new(next.line, message));
                }
                repairs
                    .copies
                    .push((row.bytes.clone(), (distance / written - 1) as usize));
            } else if is_end && distance < written && written - distance < last_size as u64 {
                repairs.padding = (written - distance) as usize;
            } else if distance != written || row.is_repeated {
                return Err(gap());
            }
        }
        Ok(repairs)
    }
}

fn unknown_count(line: usize) -> ReadError {
    let message = "`*` stands for repeated rows, and the addresses do not tell how many; \
                   dump the code again with `-v`";
    ReadError::new(line, message)
}
