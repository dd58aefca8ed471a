//! Reads what rocr-debug-agent prints.

use super::tokens::{self, Token, Tokens, address};
use super::{DumpedWave, InvalidDump, Reading};

/// The most registers of one wave, and the most reasons for its stop.
const MOST_ITEMS: usize = 128;

/// The part of a wave's text that is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Heading,
    Reasons,
    Registers,
    Rest,
}

/// Whether it starts a wave, as `wave_1: pc=0x...` does.
fn is_heading(token: Token) -> bool {
    let number = token.text.strip_prefix("wave_");
    let is_pc_next = || {
        tokens::split(token.rest)
            .next()
            .is_none_or(|it| "pc".starts_with(it.text))
    };
    number.is_some_and(|it| it.parse::<u64>().is_ok()) && token.is_name() && is_pc_next()
}

/// Reads the value after a register's name. It fails if that is missing.
fn register(wave: &mut DumpedWave, name: &str, tokens: &mut Tokens) -> Option<()> {
    let value = |it: Token| it.digits(8).or(it.digits(16));
    let token = tokens.next_if(|it| value(*it).is_some())?;
    let (value, name) = (value(token)?, name.to_ascii_uppercase());
    if let Some(index) = name.strip_prefix('S').and_then(|it| it.parse().ok()) {
        wave.sgprs.insert(index, value as u32);
    } else if name == "EXEC" {
        wave.exec = Some(value);
    } else if wave.registers.len() >= MOST_ITEMS {
        return None;
    } else if token.word().is_some() {
        wave.registers.insert(name, value as u32);
    } else {
        // These pairs are no hwregs, though a hwreg of a later target may have the name of a half.
        wave.registers.insert(format!("{name}[0]"), value as u32);
        wave.registers
            .insert(format!("{name}[1]"), (value >> 32) as u32);
    }
    Some(())
}

/// The text in a line such as `0x7fd4f100d0e8 <+232>:    s_trap 2`.
fn instruction(after_address: &str) -> Option<String> {
    const LONGEST: usize = 300;
    let near = &after_address[..after_address.floor_char_boundary(LONGEST)];
    let (_, text) = near
        .split_once(':')
        .filter(|(offset, _)| !offset.contains('\n'))?;
    let words = text.trim_start().lines().next()?.split_whitespace();
    Some(
        words
            .take_while(|it| *it != "#")
            .collect::<Vec<_>>()
            .join(" "),
    )
}

pub(super) fn read(text: &str) -> Result<Reading, InvalidDump> {
    let mut reading = Reading::default();
    let (mut tokens, mut part) = (tokens::split(text), Part::Rest);
    while let Some(token) = tokens.next() {
        if is_heading(token) {
            let name = token.text.into();
            reading.add(DumpedWave {
                name,
                is_saved: true,
                ..DumpedWave::default()
            })?;
            part = Part::Heading;
            continue;
        }
        let Some(wave) = reading.waves.last_mut() else {
            continue;
        };
        match (part, token.text) {
            (Part::Heading, "pc") => {
                // Only what follows the number shows that it is whole.
                let pc = tokens.next_if(|it| !it.rest.trim_start().is_empty());
                wave.pc = pc.and_then(|it| address(it.text));
            }
            (Part::Heading, "reason") => part = Part::Reasons,
            (Part::Heading | Part::Reasons, "registers") => part = Part::Registers,
            (Part::Reasons, reason) if wave.reasons.len() < MOST_ITEMS => {
                wave.reasons.push(reason.to_ascii_uppercase());
                if token.rest.starts_with(')') {
                    part = Part::Heading;
                }
            }
            (Part::Registers, "vector" | "local" | "disassembly") => part = Part::Rest,
            (Part::Registers, name) if token.is_name() && name != "registers" => {
                let is_whole = register(wave, name, &mut tokens).is_some();
                if !is_whole {
                    let problem = format!("{}: {name} is cut off or damaged", wave.name);
                    reading.note(problem);
                }
            }
            (Part::Rest, "loaded") if tokens.next_if(|it| it.text == "at").is_some() => {
                let range = tokens.next().and_then(|it| it.text.split_once('-'));
                wave.load_address = range.and_then(|(start, _)| address(start));
            }
            (Part::Rest, text) if wave.pc.is_some() && address(text) == wave.pc => {
                wave.instruction = wave.instruction.take().or_else(|| instruction(token.rest));
            }
            _ => {}
        }
    }
    Ok(reading)
}
