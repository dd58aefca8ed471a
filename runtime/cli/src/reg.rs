//! `wavetrap reg`.

use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, json};
use wavetrap::isa::Target;
use wavetrap::isa::registers::Layout;

use crate::input::{TargetArgs, did_you_mean};
use crate::output::{self, HEADING};
use crate::{Outcome, fields};

/// Explain a register's value, or build one from its fields
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wavetrap reg STATUS 0x12064 --target gfx900
  wavetrap reg 0xb848 0x00af0042 --target gfx1030
  wavetrap reg MODE FP_DENORM=15 IEEE=1 --target gfx90a --json")]
pub(crate) struct Args {
    /// The register's name or byte address [default: list the names]
    name: Option<String>,
    /// A number, or fields to set, or a number and then fields to change in it. Eight digits are hexadecimal, as in dumps
    #[arg(value_name = "VALUE | FIELD=VALUE")]
    values: Vec<String>,
    #[command(flatten)]
    target: TargetArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A number in decimal, or after `0x` or `0b`.
pub(crate) fn number(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    match text.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16).ok(),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2).ok(),
        _ => text.parse().ok(),
    }
}

fn word(text: &str) -> Result<u32> {
    let value = number(text)
        .with_context(|| format!("`{text}` is no number; write it as 42, 0x2a or 0b101010"))?;
    u32::try_from(value).map_err(|_| anyhow!("{text} has more than 32 bits"))
}

/// A register's value or address. umr and the debug agent print eight digits without `0x`.
fn dumped_word(text: &str) -> Result<u32> {
    let is_dumped = text.len() == 8 && text.bytes().all(|it| it.is_ascii_hexdigit());
    match u32::from_str_radix(text, 16) {
        Ok(value) if is_dumped => Ok(value),
        _ => word(text),
    }
}

/// Says how a value without `0x` was read, if another radix would give another value.
fn tell_radix(text: &str, value: u32) {
    let hexadecimal = u32::from_str_radix(text, 16).ok();
    match (hexadecimal, word(text).ok()) {
        (Some(hexadecimal), Some(other)) if hexadecimal != other && value == other => {
            let radix = if text.parse::<u32>().is_ok() {
                "decimal"
            } else {
                "binary"
            };
            output::tell(format_args!(
                "note: {text} is read as {radix}; if it is hexadecimal, write 0x{text}"
            ));
        }
        (Some(hexadecimal), Some(other)) if hexadecimal != other => output::tell(format_args!(
            "note: {text} is read as hexadecimal, as eight digits are in dumps; \
             if it is decimal or binary, write {other:#x}"
        )),
        _ => {}
    }
}

fn find(target: Target, name: &str) -> Result<&'static Layout> {
    // Linux's headers and umr put one of these before a name.
    let prefixes = ["", "ix", "reg", "mm"];
    let stems = prefixes.map(|it| name.trim_end_matches(':').strip_prefix(it));
    let on = |target| match dumped_word(name) {
        Ok(address) => Layout::from_address(target, address),
        Err(_) => stems
            .iter()
            .flatten()
            .find_map(|it| Layout::from_name(target, it)),
    };
    match (on(target), Target::ALL.iter().find_map(|&other| on(other))) {
        (Some(layout), _) => Ok(layout),
        (None, Some(elsewhere)) => bail!(
            "{} does not exist on {target}; it is on {}",
            elsewhere.name(),
            elsewhere.targets()
        ),
        (None, None) => bail!(
            "there is no register `{name}` (`wavetrap reg --target {target}` lists them){}",
            did_you_mean(name, Layout::on(target).map(Layout::name))
        ),
    }
}

fn build(layout: &Layout, target: Target, values: &[String]) -> Result<u32> {
    let mut register = 0;
    for (index, text) in values.iter().enumerate() {
        let Some((name, value)) = text.split_once('=') else {
            ensure!(
                index == 0,
                "`{text}` is a second value; give one, and then fields as FIELD=VALUE"
            );
            register = dumped_word(text)?;
            tell_radix(text, register);
            ensure!(
                u64::from(register) >> layout.size() == 0,
                "{text} has more than the {} bits of {}",
                layout.size(),
                layout.name()
            );
            continue;
        };
        let names = layout.fields(target).map(|it| it.name(target));
        let field = layout.field(target, name).with_context(|| {
            format!(
                "{} has no field `{name}` on {target}{}",
                layout.name(),
                did_you_mean(name, names)
            )
        })?;
        let value = word(value).or_else(|error| field.value_named(target, value).ok_or(error))?;
        register = field.with(target, register, value)?;
    }
    Ok(register)
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let isa = args
        .target
        .isa()
        .context("registers differ between processors; name one, as in `--target gfx900`")?;
    let (target, mut out) = (isa.target(), output::stdout());
    let Some(name) = &args.name else {
        match args.json {
            true => output::json(
                &json!({ "registers": Layout::on(target).map(Layout::name).collect::<Vec<_>>() }),
            )?,
            false => Layout::on(target)
                .try_for_each(|it| writeln!(out, "{:28} {}", it.name(), it.doc()))?,
        }
        out.flush()?;
        return Ok(Outcome::Clean);
    };
    let layout = find(target, name)?;
    let value = build(layout, target, &args.values)?;
    if args.json {
        let meanings: Map<_, _> = layout
            .fields(target)
            .filter_map(|it| {
                Some((
                    it.name(target).into(),
                    fields::meaning(it, isa, value)?.into(),
                ))
            })
            .collect();
        output::json(&json!({
            "register": layout.name(),
            "target": target.name(),
            "value": value,
            "fields": fields::values(layout, isa, value),
            "meanings": meanings,
            "reserved": value & !layout.defined_bits(target),
        }))?;
    } else {
        writeln!(
            out,
            "{HEADING}{} = {value:#010x}{HEADING:#} on {target}. {}",
            layout.name(),
            layout.doc()
        )?;
        fields::write(&mut out, "", layout, isa, value, |_, _| true)?;
    }
    out.flush()?;
    Ok(Outcome::Clean)
}
