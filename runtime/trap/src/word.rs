//! Words of a wave's state or of memory, as a user names them in a trace.

use wavetrap_isa::registers::Layout;
use wavetrap_isa::{Register, RegisterFile, Target};

use crate::driver::area::word_at;
use crate::driver::step::Step;
use crate::location::Location;

/// Text that names no register and no address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is no register of {1} and no address; write one such as s4, ttmp1, exec, scc, pc, MODE, a0, v3[17], lds:0x40, record:0x100 or 0x7e1287654000"
)]
pub struct UnknownWord(String, Target);

/// One word of a wave's state, of LDS or of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word(pub(crate) Place);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    State(Location),
    Scc,
    /// This many bytes into the wave's record.
    Record(u64),
    Memory(u64),
}

/// The address of the word that has the byte which `text` gives.
fn address(text: &str) -> Option<u64> {
    let byte = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => text.parse().ok()?,
    };
    Some(byte & !3)
}

/// The registers that a name such as `s4`, `ttmp[2:3]`, `exec` or `vcc_lo` stands for.
fn registers(name: &str, target: Target) -> Option<(RegisterFile, std::ops::Range<u32>)> {
    RegisterFile::ALL.iter().find_map(|&file| {
        let count = u32::from(file.count(target));
        let indices = match name.strip_prefix(file.text())? {
            "" if count <= 2 => 0..count,
            "_lo" if count == 2 => 0..1,
            "_hi" if count == 2 => 1..2,
            rest if count > 2 => {
                let rest = rest.trim_start_matches('[').trim_end_matches(']');
                let (first, last) = rest.split_once(':').unwrap_or((rest, rest));
                first.parse::<u16>().ok()?.into()..u32::from(last.parse::<u16>().ok()?) + 1
            }
            _ => return None,
        };
        // Banks take VGPRs past the numbers that instructions hold.
        let exists = count > 0 && (indices.end <= count || file == RegisterFile::Vgpr);
        (exists && !indices.is_empty()).then_some((file, indices))
    })
}

impl Word {
    /// The words that `text` names. A vector register without a lane, as in `v3[17]`, is taken in lane 0.
    ///
    /// # Errors
    /// If it names nothing that `target` has.
    pub fn parse(text: &str, target: Target) -> Result<Vec<Self>, UnknownWord> {
        let words = Self::named(&text.trim().to_ascii_lowercase(), target);
        words.ok_or_else(|| UnknownWord(text.into(), target))
    }

    fn named(name: &str, target: Target) -> Option<Vec<Self>> {
        let state = |location| Self(Place::State(location));
        let single = match name.split_once(':') {
            Some(("lds", at)) => Some(state(Location::Lds(
                usize::try_from(address(at)? / 4).ok()?,
            ))),
            Some(("record", at)) => Some(Self(Place::Record(address(at)?))),
            _ if name.starts_with("0x") => Some(Self(Place::Memory(address(name)?))),
            _ if name == "pc" => return Some([0, 1].map(Location::Pc).map(state).into()),
            _ => None,
        };
        let with_lane = name.strip_suffix(']').and_then(|it| it.split_once('['));
        let with_lane =
            with_lane.filter(|(register, _)| register.ends_with(|it: char| it.is_ascii_digit()));
        let (register, lane) = match with_lane {
            Some((register, lane)) => (register, lane.parse().ok()?),
            None => (name, 0),
        };
        if let Some((file, indices)) = registers(register, target) {
            return Some(indices.map(|index| Self::of(file, index, lane)).collect());
        }
        let hwreg = || Layout::from_name(target, name)?.hwreg(target);
        Some(vec![
            single.or_else(|| Some(state(Location::Hwreg(hwreg()?))))?,
        ])
    }

    pub(crate) fn of(file: RegisterFile, index: u32, lane: usize) -> Self {
        Self(match file {
            RegisterFile::Scc => Place::Scc,
            RegisterFile::Sgpr => Place::State(Location::Sgpr(index as u8)),
            _ if file.is_vector() => Place::State(Location::Vector { file, index, lane }),
            _ => Place::State(Location::Scalar(file, index as u8)),
        })
    }

    /// Each word of a register, in one lane.
    pub(crate) fn each_of(register: Register, lane: usize) -> impl Iterator<Item = Self> {
        let first = u32::from(register.index);
        (first..first + u32::from(register.words))
            .map(move |index| Self::of(register.file, index, lane))
    }
}

impl Step<'_> {
    pub(crate) fn address_of(&self, word: Word, wave: usize) -> Option<u64> {
        match word.0 {
            Place::Record(offset) => self.area.records.get(wave)?.start.checked_add(offset),
            Place::Memory(address) => Some(address),
            Place::State(_) | Place::Scc => None,
        }
    }

    /// The value that a word has for a wave after this step, if it has such a word.
    pub fn read(&self, word: Word, wave: usize) -> Option<u32> {
        let own = self.group.waves.get(wave)?;
        match word.0 {
            Place::Scc => Some(own.scc.into()),
            Place::Record(_) | Place::Memory(_) => {
                word_at(self.memory, self.address_of(word, wave)?)
            }
            Place::State(Location::Sgpr(index)) => own.sgprs().get(usize::from(index)).copied(),
            Place::State(Location::Scalar(file, index)) => {
                own.file(file).get(usize::from(index)).copied()
            }
            Place::State(Location::Vector { file, index, lane }) => {
                own.vector(file, index)?.get(lane).copied()
            }
            Place::State(Location::Lds(index)) => self.group.lds().get(index).copied(),
            Place::State(location) => Some(location.read(self.group, wave)),
        }
    }

    /// What a word of a wave is called.
    pub fn name(&self, word: Word, wave: usize) -> String {
        match (word.0, self.group.waves.get(wave)) {
            (Place::State(location), Some(own)) => location.name(own).to_string(),
            (Place::Scc, _) => "scc".into(),
            _ => self.name_of_address(self.address_of(word, wave).unwrap_or_default(), wave),
        }
    }

    /// An address as an offset into a record, where it is in one.
    pub fn name_of_address(&self, address: u64, wave: usize) -> String {
        let mut records = self.area.records.iter().enumerate();
        match records.find(|(_, it)| it.contains(&address)) {
            Some((owner, record)) if owner == wave => {
                format!("record:{:#x}", address - record.start)
            }
            Some((owner, record)) => format!("record:{:#x} of w{owner}", address - record.start),
            None => format!("{address:#x}"),
        }
    }
}
