//! The waves of a dump in groups, as text and as JSON.

use std::io::{Result, Write};

use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use wavetrap::isa::Isa;
use wavetrap::isa::registers::{Layout, STATUS, status};
use wavetrap::trap::dump::{Activity, Dump, DumpedWave, Format};

use super::{Explained, Spot};
use crate::fields;
use crate::output::{DIM, HEADING};

/// The most waves of a group that the text names.
const NAMED: usize = 4;

/// Where more groups than this differ only in their PCs, the text gives each a line and no more.
const MOST_IN_FULL: usize = 3;

/// Waves that are at one PC and in one state.
pub(super) struct Group<'a> {
    first: Explained<'a>,
    /// Each, after its place in the dump.
    waves: Vec<(usize, &'a DumpedWave)>,
}

/// Those with what matters most come first, and among equals the smallest, since the odd wave out is often the cause.
pub(super) fn groups<'a>(
    dump: &'a Dump,
    explain: impl Fn(&'a DumpedWave) -> Explained<'a>,
) -> Vec<Group<'a>> {
    let mut groups = IndexMap::new();
    for (index, wave) in dump.waves.iter().enumerate() {
        let key = (
            wave.pc,
            wave.trapped_at(dump.target),
            wave.activities(dump.target, None),
        );
        let new = || Group {
            first: explain(wave),
            waves: Vec::new(),
        };
        groups
            .entry(key)
            .or_insert_with(new)
            .waves
            .push((index, wave));
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    let is_plain = |it: &Group| it.first.activities[0] == Activity::Ended;
    groups.sort_by_key(|it| (is_plain(it), it.first.activities.clone(), it.waves.len()));
    groups
}

impl Group<'_> {
    /// What each of `count` waves like its own is doing.
    fn sentence(&self, count: usize) -> String {
        let mut parts: Vec<_> = self
            .first
            .activities
            .iter()
            .map(ToString::to_string)
            .collect();
        let last = parts.pop().unwrap_or_default();
        let subject = if count == 1 { "It" } else { "Each" };
        match parts.is_empty() {
            true => format!("{subject} {last}."),
            false => format!("{subject} {} and {last}.", parts.join(", ")),
        }
    }

    fn names(&self) -> String {
        let names: Vec<_> = self
            .waves
            .iter()
            .take(NAMED)
            .map(|(_, it)| it.name.as_str())
            .collect();
        match self.waves.len() - names.len() {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    }

    fn state(&self) -> &'static str {
        (&self.first.activities[0]).into()
    }

    /// Whether its waves differ in something.
    fn varies<T: PartialEq>(&self, value: impl Fn(&DumpedWave) -> T) -> bool {
        self.waves
            .iter()
            .any(|(_, it)| value(it) != value(self.first.wave))
    }
}

/// The fields of a register that are not zero, or that count something.
fn decoded(layout: &Layout, isa: Isa, value: u32) -> String {
    let target = isa.target();
    let shown = layout
        .fields(target)
        .filter(|it| it.max(target) != u32::MAX)
        .filter_map(|field| {
            let (name, own) = (field.name(target), field.get(target, value)?);
            match fields::meaning(field, isa, value) {
                _ if own == 0 && field.count(isa, value).is_none_or(|it| it == 0) => None,
                Some(meaning) => Some(format!("{name}={meaning}")),
                None if field.max(target) == 1 => Some(name.into()),
                None => Some(format!("{name}={own:#x}")),
            }
        });
    shown.collect::<Vec<_>>().join(", ")
}

fn place(pc: u64, spot: Option<&Spot>) -> String {
    match spot {
        Some(Spot {
            name,
            source: Some(source),
            ..
        }) => format!("{pc:#x}  {name}  ({source})"),
        Some(Spot { name, .. }) => format!("{pc:#x}  {name}"),
        None => format!("{pc:#x}"),
    }
}

/// Groups that differ only in their PCs.
fn write_state(out: &mut impl Write, dump: &Dump, groups: &[Group]) -> Result<()> {
    if groups.len() <= MOST_IN_FULL {
        return groups.iter().try_for_each(|it| write_group(out, dump, it));
    }
    let count = groups.iter().map(|it| it.waves.len()).sum();
    let sentence = groups[0].sentence(count);
    writeln!(
        out,
        "\n{HEADING}{count} wave(s) at {} places. {sentence}{HEADING:#}",
        groups.len()
    )?;
    for group in groups {
        let Explained {
            wave,
            spot,
            instruction,
            ..
        } = &group.first;
        let parts = [
            wave.pc.map(|pc| place(pc, spot.as_ref())),
            instruction.clone(),
            Some(group.names()),
        ];
        writeln!(
            out,
            "  {}",
            Vec::from_iter(parts.into_iter().flatten()).join("  ")
        )?;
    }
    writeln!(
        out,
        "  These are the registers of {}:",
        groups[0].first.wave.name
    )?;
    write_registers(out, dump, &groups[0])
}

fn write_line(out: &mut impl Write, label: &str, text: &str) -> Result<()> {
    writeln!(out, "  {DIM}{label:15}{DIM:#}  {}", text.trim_end())
}

fn write_group(out: &mut impl Write, dump: &Dump, group: &Group) -> Result<()> {
    let Explained {
        wave,
        instruction,
        spot,
        trapped_at,
        ..
    } = &group.first;
    let count = group.waves.len();
    writeln!(
        out,
        "\n{HEADING}{count} wave(s). {}{HEADING:#}",
        group.sentence(count)
    )?;
    let mut line = |label: &str, text: &str| write_line(out, label, text);
    line("waves", &group.names())?;
    wave.pc
        .map_or(Ok(()), |pc| line("pc", &place(pc, spot.as_ref())))?;
    instruction
        .as_ref()
        .map_or(Ok(()), |it| line("instruction", it))?;
    if let Some((pc, spot)) = trapped_at {
        line("trapped at", &place(*pc, spot.as_ref()))?;
    }
    write_registers(out, dump, group)
}

fn write_registers(out: &mut impl Write, dump: &Dump, group: &Group) -> Result<()> {
    let (wave, target) = (group.first.wave, dump.target);
    let mut line = |label: &str, text: &str| write_line(out, label, text);
    let remark = |varies| {
        if varies {
            "(in the first; others differ)  "
        } else {
            ""
        }
    };
    if let Some(exec) = wave.exec {
        line(
            "exec",
            &format!("{exec:#x}  {}", remark(group.varies(|it| it.exec))),
        )?;
    }
    for (name, &value) in &wave.registers {
        let fields = Layout::from_name(target, name).map(|it| decoded(it, wave.isa(target), value));
        let varies = group.varies(|it| it.registers.get(name).copied());
        if value != 0 || varies {
            line(
                name,
                &format!(
                    "{value:08x}  {}{}",
                    remark(varies),
                    fields.unwrap_or_default()
                ),
            )?;
        }
    }
    let flags = wave
        .register(&STATUS)
        .map(|it| [&status::PRIV, &status::TRAP_EN].map(|flag| flag.get(target, it)));
    if flags == Some([Some(1), Some(0)])
        && !wave.is_saved
        && group.first.activities[0] != Activity::InHandler
    {
        line(
            "note",
            "With TRAP_EN clear, a wave keeps PRIV in its own code. `--handler` and `--tba` tell the two apart.",
        )?;
    }
    Ok(())
}

pub(super) fn write(
    out: &mut impl Write,
    dump: &Dump,
    groups: &[Group],
    base: Option<u64>,
) -> Result<()> {
    let format = match dump.format {
        Format::Umr => "umr's dump",
        Format::DebugAgent => "The debug agent's dump",
        Format::CoreFile => "The core file",
        _ => "The save area",
    };
    let mut states = groups.chunk_by(|a, b| a.first.activities == b.first.activities);
    writeln!(
        out,
        "{format} has {} wave(s) in {} state(s), on {}.",
        dump.waves.len(),
        states.clone().count(),
        dump.target
    )?;
    if let [_, others @ ..] = &dump.guesses[..] {
        let others: Vec<_> = others.iter().map(|it| it.name()).collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!(", and {} would fit too", others.join(", "))
        };
        writeln!(
            out,
            "That processor is worked out from the registers{also}; `--target` names another."
        )?;
    }
    if let Some(base) = base {
        writeln!(out, "The code is loaded at {base:#x}.")?;
    }
    states.try_for_each(|it| write_state(out, dump, it))
}

fn wave_json(dump: &Dump, number: usize, group: &Group, wave: &DumpedWave) -> Value {
    let decode = |(name, &value): (&String, &u32)| {
        let layout = Layout::from_name(dump.target, name)?;
        Some((
            name.clone(),
            fields::values(layout, wave.isa(dump.target), value).into(),
        ))
    };
    let spot = group.first.spot.as_ref();
    json!({
        "name": wave.name,
        "pc": wave.pc,
        "exec": wave.exec,
        "group": number,
        "state": group.state(),
        "instruction": group.first.instruction,
        "symbol": spot.map(|it| &it.name),
        "source": spot.map(|it| &it.source),
        "registers": wave.registers.iter().map(|(name, &value)| (name.clone(), value.into())).collect::<Map<_, _>>(),
        "fields": wave.registers.iter().filter_map(decode).collect::<Map<_, _>>(),
        "sgprs": wave.sgprs,
    })
}

pub(super) fn json(dump: &Dump, groups: &[Group], base: Option<u64>) -> Value {
    let mut waves = vec![Value::Null; dump.waves.len()];
    for (number, group) in groups.iter().enumerate() {
        for &(index, wave) in &group.waves {
            waves[index] = wave_json(dump, number, group, wave);
        }
    }
    let groups = groups.iter().map(|it| {
        json!({
            "pc": it.first.wave.pc,
            "state": it.state(),
            "sentence": it.sentence(it.waves.len()),
            "trapped_at": it.first.trapped_at.as_ref().map(|(pc, _)| pc),
            "waves": it.waves.iter().map(|(index, _)| *index).collect::<Value>(),
        })
    });
    json!({
        "format": <&str>::from(dump.format),
        "target": dump.target.name(),
        "guessed_targets": dump.guesses.iter().map(|it| it.name()).collect::<Value>(),
        "base": base,
        "groups": groups.collect::<Value>(),
        "waves": waves,
        "problems": dump.problems,
    })
}
