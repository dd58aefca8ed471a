//! The names and the functions that SP3 has from the start.

use wavetrap_isa::registers::{Layout, Message, WAITCNT, sendmsg};
use wavetrap_isa::{Target, Type};

use crate::symbolic::{check_range, pack_hwreg};
use crate::{Diagnostic, Span};

/// Each name of a hwreg, a message, a scope or a cache hint, with its value.
pub(super) fn constants(target: Target) -> Vec<(String, i64)> {
    let hwregs = Layout::on(target)
        .filter_map(|layout| Some((layout, layout.hwreg(target)?)))
        .flat_map(|(layout, id)| {
            let own = layout
                .aliases()
                .iter()
                .copied()
                .flat_map(|alias| [alias, alias.trim_start_matches("SQ_")])
                .chain([layout.name()])
                .map(|name| format!("HW_REG_{name}"));
            own.chain(
                layout
                    .assembly_names(target)
                    .iter()
                    .map(ToString::to_string),
            )
            .map(move |name| (name, id.into()))
        });
    let messages = Message::ALL
        .iter()
        .filter_map(|message| Some((message.text().into(), message.id(target)?.into())));
    let choices = Type::ALL
        .iter()
        .flat_map(|ty| ty.choices(target))
        .filter(|it| it.name.starts_with("SCOPE_") || it.name.starts_with("TH_"));
    hwregs
        .chain(messages)
        .chain(choices.map(|it| (it.name.into(), it.value.into())))
        .collect()
}

pub(super) const FUNCTIONS: [&str; 5] = ["hwreg", "sendmsg", "vmcnt", "expcnt", "lgkmcnt"];

/// Calls one of [`FUNCTIONS`].
pub(super) fn call(
    target: Target,
    name: &str,
    arguments: &[i64],
    span: Span,
) -> Result<i64, Diagnostic> {
    let packed = match (name, arguments, WAITCNT.field(target, name)) {
        ("hwreg", &[id], _) => pack_hwreg(target, id, None, span)?,
        ("hwreg", &[id, offset, size], _) => pack_hwreg(target, id, Some((offset, size)), span)?,
        ("sendmsg", &[id], _) => check_range("the message", id, 0, sendmsg::ID.max(target), span)?,
        // The other counters are all ones, so that `&` joins two of these.
        (_, &[count], Some(field)) => {
            let count = check_range("the count", count, 0, field.max(target), span)?;
            field
                .with(target, WAITCNT.defined_bits(target), count)
                .unwrap_or_default()
        }
        ("hwreg", ..) => {
            return Err(Diagnostic::new(
                span,
                "`hwreg` takes a register, or a register, its lowest bit and a size",
            ));
        }
        _ => return Err(Diagnostic::new(span, format!("`{name}` takes 1 argument"))),
    };
    Ok(packed.into())
}
