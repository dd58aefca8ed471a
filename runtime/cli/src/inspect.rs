//! `wavetrap inspect`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use wavetrap::isa::Target;
use wavetrap::object::{CodeObject, Kernel};

use crate::input::{Input, LeftOut, TargetArgs, objects};
use crate::output::{self, HEADING};
use crate::{Outcome, fields};

/// Explain a code object's kernels, descriptors and arguments
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wavetrap inspect kernel.hsaco
  wavetrap inspect librocsparse.so --target gfx90a --kernel csrmv --json")]
pub(crate) struct Args {
    /// A code object, an offload bundle or a host program, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    target: TargetArgs,
    /// Only the kernels whose names contain this
    #[arg(long, value_name = "TEXT")]
    kernel: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let input = Input::open(&args.file)?;
    let (mut out, mut described, mut count) = (output::stdout(), Vec::new(), 0);
    let visit = |object: CodeObject| {
        let mut kernels = object.kernels()?;
        kernels.retain(|it| {
            args.kernel
                .as_ref()
                .is_none_or(|part| it.name.contains(part))
        });
        count += kernels.len();
        if kernels.is_empty() && args.kernel.is_some() {
            return Ok(());
        }
        if args.json {
            let kernels: Value = kernels
                .iter()
                .map(|it| to_json(it, object.target()))
                .collect();
            described.push(json!({
                "target": object.target_id().to_string(),
                "version": object.version(),
                "linked": object.is_linked(),
                "kernels": kernels,
            }));
            return Ok(());
        }
        let version = object
            .version()
            .map_or(String::new(), |it| format!(" v{it}"));
        writeln!(
            out,
            "{HEADING}code object{version} for {}: {} kernel(s){HEADING:#}\n",
            object.target_id(),
            kernels.len()
        )?;
        Ok(kernels
            .iter()
            .try_for_each(|it| write(&mut out, it, object.target()))?)
    };
    let left_out =
        objects::each(&input, &args.target, visit).with_context(|| input.name().to_owned())?;
    LeftOut::tell(&left_out, input.name());
    ensure!(
        count > 0 || args.kernel.is_none(),
        "{}: no kernel's name contains that text",
        input.name()
    );
    out.flush()?;
    if args.json {
        output::json(&json!({ "objects": described, "left_out": left_out }))?;
    }
    Ok(Outcome::Clean.undone_if(!left_out.is_empty()))
}

fn to_json(kernel: &Kernel, target: Target) -> Value {
    let (descriptor, isa) = (kernel.descriptor, kernel.descriptor.isa(target));
    let members = descriptor.members().map(|member| {
        let fields = member.layout.map(|layout| {
            let fields = fields::values(layout, isa, member.value as u32);
            json!({ "value": member.value, "fields": fields })
        });
        (member.name.into(), fields.unwrap_or(member.value.into()))
    });
    let arguments = kernel.metadata.iter().flat_map(|it| &it.args).map(|it| {
        json!({
            "name": it.name,
            "type": it.type_name,
            "kind": it.value_kind,
            "offset": it.offset,
            "size": it.size,
        })
    });
    json!({
        "name": kernel.name,
        "entry": kernel.entry,
        "wave_size": isa.wave_size().lanes(),
        "vgprs": descriptor.vgprs(target),
        "sgprs": descriptor.sgprs(target),
        "descriptor": members.collect::<Map<_, _>>(),
        "arguments": arguments.collect::<Value>(),
    })
}

fn write(out: &mut impl Write, kernel: &Kernel, target: Target) -> io::Result<()> {
    let (descriptor, isa) = (kernel.descriptor, kernel.descriptor.isa(target));
    writeln!(
        out,
        "{HEADING}{}{HEADING:#} at {:#x}, {}",
        kernel.name.escape_debug(),
        kernel.entry,
        isa.wave_size()
    )?;
    for member in descriptor.members() {
        match member.layout {
            Some(layout) if member.value != 0 || layout.targets().contains(target) => {
                writeln!(out, "  {} = {:#x}", member.name, member.value)?;
                let counts_some = |field: &wavetrap::isa::registers::Field| {
                    field.count(isa, member.value as u32) > Some(0)
                };
                fields::write(
                    out,
                    "    ",
                    layout,
                    isa,
                    member.value as u32,
                    |field, value| !field.is_part() && (value != 0 || counts_some(field)),
                )?;
            }
            Some(_) => {}
            None => writeln!(out, "  {} = {}", member.name, member.value)?,
        }
    }
    for argument in kernel.metadata.iter().flat_map(|it| &it.args) {
        let names: Vec<_> = [&argument.type_name, &argument.name]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        let line = format!(
            "  argument at {:3}, {:2} bytes: {} {}",
            argument.offset,
            argument.size,
            argument.value_kind,
            names.join(" ")
        );
        writeln!(
            out,
            "{}",
            line.trim_end().replace(char::is_control, "\u{fffd}")
        )?;
    }
    writeln!(out)
}
