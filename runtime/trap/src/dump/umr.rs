//! Reads what `umr --waves` prints: named registers, or the table of its older versions.

use super::tokens::{self, Token, Tokens, address, next_word};
use super::{DumpedWave, InvalidDump, Reading};

/// What a register reads as when its wave, or the register itself, is not there.
const ABSENT: u32 = 0xbebe_beef;
/// The most registers of one wave, and the most columns of a table.
const MOST_REGISTERS: usize = 128;
/// How many numbers give a wave's place.
const LEVELS: usize = 5;

/// The table's names for registers, where they are not the registers' own.
const COLUMNS: [(&str, &str); 5] = [
    ("wave_status", "status"),
    ("gpralloc", "gpr_alloc"),
    ("ldsalloc", "lds_alloc"),
    ("ibsts", "ib_sts"),
    ("ibsts2", "ib_sts2"),
];

/// Whether it is like `se0.sa0.wgp3.simd1.wave0`.
fn is_place(text: &str) -> bool {
    let names = text
        .split('.')
        .map(|it| it.trim_end_matches(|it: char| it.is_ascii_digit()));
    text.starts_with("se")
        && matches!(
            names.collect::<Vec<_>>()[..],
            ["se", "sh" | "sa", "cu" | "wgp", "simd", "wave"]
        )
}

fn set(wave: &mut DumpedWave, name: &str, value: u32) {
    if wave.registers.len() < MOST_REGISTERS {
        wave.registers
            .entry(name.to_ascii_uppercase())
            .or_insert(value);
    }
}

fn pair(wave: &mut DumpedWave, names: [&str; 2]) -> Option<u64> {
    let [low, high] = names.map(|it| wave.registers.shift_remove(it));
    Some(u64::from(high?) << 32 | u64::from(low?))
}

/// One wave, while its text is read.
#[derive(Default)]
struct Open {
    wave: DumpedWave,
    /// The words of its listing, each after its address.
    listing: Vec<(u64, u32)>,
}

impl Open {
    fn named(name: String) -> Self {
        let wave = DumpedWave {
            name,
            ..DumpedWave::default()
        };
        Self {
            wave,
            listing: Vec::new(),
        }
    }

    fn close(self) -> DumpedWave {
        let Self { mut wave, listing } = self;
        let of_every_wave = ["STATUS", "PC_HI", "GPR_ALLOC", "LDS_ALLOC", "MODE"];
        wave.has_ended = of_every_wave
            .iter()
            .any(|it| wave.registers.get(*it) == Some(&ABSENT));
        // Some registers then read as that word without their reserved bits.
        let is_masked = |value: u32| {
            wave.has_ended && value & !ABSENT == 0 && value.count_ones() >= u32::BITS / 3
        };
        wave.registers
            .retain(|_, value| *value != ABSENT && !is_masked(*value));
        wave.pc = pair(&mut wave, ["PC_LO", "PC_HI"]);
        wave.exec = pair(&mut wave, ["EXEC_LO", "EXEC_HI"]);
        let fetched = pair(&mut wave, ["INST_DW0", "INST_DW1"]);
        let from_pc = listing
            .iter()
            .skip_while(|(address, _)| Some(*address) != wave.pc);
        wave.code = from_pc.flat_map(|(_, word)| word.to_le_bytes()).collect();
        if wave.code.is_empty() {
            wave.code
                .extend(fetched.into_iter().flat_map(u64::to_le_bytes));
        }
        wave
    }

    /// Reads what follows `SGPRS` or `TTMP`, such as `[4..7] = { ... }`. It fails if a value is missing.
    fn scalars(&mut self, file: &str, tokens: &mut Tokens) -> Option<()> {
        let Some(range) = tokens.next_if(|it| it.text.contains("..")) else {
            return Some(());
        };
        let (first, last) = range.text.split_once("..")?;
        for index in first.parse::<u8>().ok()?..=last.parse().ok()? {
            let value = next_word(tokens)?;
            match file {
                "sgprs" => _ = self.wave.sgprs.insert(index, value),
                _ => set(&mut self.wave, &format!("ttmp{index}"), value),
            }
        }
        Some(())
    }

    /// Reads what follows `pgm`, such as `[5@0x1000 + 0x4] = 0xbf810000`.
    fn listed_word(&mut self, tokens: &mut Tokens) -> Option<()> {
        let base = address(
            tokens
                .next_if(|it| it.text.contains('@'))?
                .text
                .split_once('@')?
                .1,
        )?;
        tokens.next_if(|it| it.text == "+")?;
        let offset = address(tokens.next()?.text)?;
        let word = address(
            tokens
                .next_if(|it| it.text.len() == "0x12345678".len())?
                .text,
        )?;
        self.listing.push((base.wrapping_add(offset), word as u32));
        Some(())
    }
}

/// The heading of a table: the names of the levels of a place, and then those of the registers.
fn heading<'a>(first: Token<'a>) -> Option<Vec<&'a str>> {
    let names = tokens::split(first.rest).map(|it| it.text);
    let names = names.take_while(|it| it.starts_with(|it: char| it.is_ascii_alphabetic()));
    let names: Vec<_> = [first.text]
        .into_iter()
        .chain(names.take(MOST_REGISTERS))
        .collect();
    (names.get(LEVELS - 1) == Some(&"wave#")).then_some(names)
}

/// The wave of the table's row that starts at `first`, if one does.
fn row(first: Token, heading: &[&str]) -> Option<Open> {
    let (levels, columns) = heading.split_at_checked(LEVELS)?;
    let mut tokens = tokens::split(first.rest);
    let numbers = [first].into_iter().chain(tokens.by_ref());
    let level = |(name, number): (&&str, Token)| {
        let number = number
            .text
            .parse::<u8>()
            .ok()
            .filter(|_| number.text.len() <= 2)?;
        Some(format!("{}{number}", name.trim_end_matches('#')))
    };
    let place: Vec<_> = levels
        .iter()
        .zip(numbers)
        .map(level)
        .collect::<Option<_>>()?;
    tokens.peek()?.word()?;
    let mut open = Open::named(place.join("."));
    for (column, value) in columns
        .iter()
        .zip(std::iter::from_fn(|| next_word(&mut tokens)))
    {
        let name = COLUMNS
            .iter()
            .find(|(it, _)| it == column)
            .map_or(*column, |(_, name)| name);
        set(&mut open.wave, name, value);
    }
    Some(open)
}

pub(super) fn read(text: &str) -> Result<Reading, InvalidDump> {
    let (mut reading, mut open, mut table) = (Reading::default(), None::<Open>, Vec::new());
    let mut tokens = tokens::split(text);
    while let Some(token) = tokens.next() {
        let next = match token.text {
            place if is_place(place) => Some(Open::named(place.into())),
            "se" if let Some(heading) = heading(token) => {
                table = heading;
                None
            }
            text if text.len() <= 2 => row(token, &table),
            _ => None,
        };
        if let Some(next) = next {
            open.replace(next)
                .map_or(Ok(()), |it| reading.add(it.close()))?;
            continue;
        }
        let register = token
            .text
            .strip_prefix("ixsq_wave_")
            .or(token.text.strip_prefix("sq_wave_"));
        let Some(open) = &mut open else {
            if register == Some("pc_lo") && token.is_name() {
                reading
                    .note("registers that come before the first wave's place are left out".into());
            }
            continue;
        };
        let damaged = match (token.text, register) {
            (_, Some(name)) if token.is_name() => match next_word(&mut tokens) {
                Some(_) if name == "pc_lo" && open.wave.registers.contains_key("PC_LO") => {
                    Some("the place of the wave after it".into())
                }
                Some(value) => {
                    set(&mut open.wave, name, value);
                    None
                }
                None => Some(name.to_ascii_uppercase()),
            },
            (file @ ("sgprs" | "ttmp"), _) => open
                .scalars(file, &mut tokens)
                .is_none()
                .then(|| "a row of scalar registers".into()),
            ("pgm", _) => open
                .listed_word(&mut tokens)
                .is_none()
                .then(|| "a line of the listing".into()),
            _ => None,
        };
        if let Some(what) = damaged {
            reading.note(format!("{}: {what} is cut off or damaged", open.wave.name));
        }
    }
    open.map_or(Ok(()), |it| reading.add(it.close()))?;
    Ok(reading)
}
