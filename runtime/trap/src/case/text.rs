//! A case as text: what departs from the plain case, with commas between.

use super::INSTRUCTION;
use std::fmt;
use std::str::FromStr;

use wavetrap_symbolic::Assignment;

use super::{Case, Parameter, Size, WAVE_LIMIT};
use crate::facts::Part;
use crate::input::Input;

/// Text that does not describe a case.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not valid in a case; copy the case whole from a finding")]
pub struct InvalidCase(String);

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &size in Size::ALL {
            if self.size(size) != size.plain() {
                write!(f, "{}={},", size.name(), self.size(size))?;
            }
        }
        for name in self.flag_names() {
            write!(f, "{name},")?;
        }
        if let Some((part, offset)) = self.boundary {
            write!(f, "boundary={}+{offset},", part.name())?;
        }
        if let Some((event, offset)) = self.event {
            write!(f, "{}={offset},", <&str>::from(event))?;
        }
        for (parameter, value) in &self.parameters {
            write!(f, "{}={value},", <&str>::from(parameter))?;
        }
        if !self.instruction.is_empty() {
            let words: Vec<_> = self
                .instruction
                .iter()
                .map(|it| format!("{it:08x}"))
                .collect();
            write!(f, "{INSTRUCTION}={},", words.join(":"))?;
        }
        for (input, Assignment { mask, bits }) in &self.values {
            match *mask {
                u32::MAX => write!(f, "{input}={bits:#x},")?,
                _ => write!(f, "{input}={bits:#x}/{mask:#x},")?,
            }
        }
        write!(f, "seed={}", self.seed)
    }
}

/// Reads `0xBITS`, or `0xBITS/0xMASK`.
fn assignment(text: &str) -> Option<Assignment> {
    let number = |text: &str| u32::from_str_radix(text.strip_prefix("0x")?, 16).ok();
    let (bits, mask) = match text.split_once('/') {
        Some((bits, mask)) => (number(bits)?, number(mask)?),
        None => (number(text)?, u32::MAX),
    };
    Some(Assignment { mask, bits })
}

impl Case {
    fn add(&mut self, item: &str) -> Option<()> {
        match item.split_once('=') {
            None => match item.parse().ok() {
                Some(condition) => _ = self.conditions.insert(condition),
                None => _ = self.causes.insert(item.parse().ok()?),
            },
            Some(("seed", seed)) => self.seed = seed.parse().ok()?,
            Some((INSTRUCTION, words)) => {
                let words = words.split(':').map(|it| u32::from_str_radix(it, 16).ok());
                self.instruction = words.collect::<Option<_>>()?;
            }
            Some(("boundary", place)) => {
                let (name, offset) = place.split_once('+')?;
                let part = *Part::ALL.iter().find(|part| part.name() == name)?;
                let offset: u32 = offset.parse().ok()?;
                self.boundary = Some(offset.is_multiple_of(4).then_some((part, offset))?);
            }
            Some((name, value)) if name.contains('.') => {
                self.values.insert(Input::parse(name)?, assignment(value)?);
            }
            Some((name, value)) if let Ok(parameter) = name.parse::<Parameter>() => {
                self.parameters
                    .insert(parameter, value.parse::<u8>().ok()?.into());
            }
            Some((name, value)) => match name.parse::<Size>().ok() {
                Some(size) => self.sizes[size as usize] = value.parse().ok()?,
                None => self.event = Some((name.parse().ok()?, value.parse().ok()?)),
            },
        }
        (1..=WAVE_LIMIT)
            .contains(&self.size(Size::Waves))
            .then_some(())
    }
}

impl FromStr for Case {
    type Err = InvalidCase;

    fn from_str(text: &str) -> Result<Self, InvalidCase> {
        let mut case = Self::plain(0);
        for item in text.split(',').map(str::trim) {
            case.add(&item.to_ascii_lowercase())
                .ok_or_else(|| InvalidCase(item.into()))?;
        }
        Ok(case)
    }
}
