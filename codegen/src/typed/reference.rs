//! Emits the pages of rustdoc that list the methods, which are too many for the page of `Asm`.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::signatures::{Method, Parameter, Size, Value};

/// Methods that share their first two words get a page of their own if there are this many.
const OWN_PAGE: usize = 25;

/// A module for each prefix of the methods' names. `docs` has the doc comment of each method.
pub(super) fn emit(methods: &[Method], docs: &[String]) -> TokenStream {
    let mut counts = BTreeMap::<_, usize>::new();
    for method in methods {
        *counts.entry(prefix(&method.name, 2)).or_default() += 1;
    }
    let mut pages = BTreeMap::<_, Vec<_>>::new();
    for (method, doc) in methods.iter().zip(docs) {
        let long = prefix(&method.name, 2);
        let name = match counts[long] >= OWN_PAGE {
            true => long,
            false => prefix(&method.name, 1),
        };
        pages.entry(name).or_default().push((method, doc));
    }
    let modules = pages.iter().map(|(name, entries)| {
        let mut page = summary(name, pages.keys().copied());
        page.extend(entries.iter().map(|(method, doc)| entry(method, doc)));
        // Rustc refuses an alias that is the module's own name.
        let names = entries.iter().map(|(method, _)| &method.name);
        let aliases = names.filter(|alias| alias != name);
        let name = format_ident!("{name}");
        quote! {
            #[doc = #page]
            #[doc(alias(#(#aliases),*))]
            pub mod #name {}
        }
    });
    quote! { pub mod instructions { #(#modules)* } }
}

/// The first `words` words of a name.
fn prefix(name: &str, words: usize) -> &str {
    let end = name.match_indices('_').nth(words - 1);
    end.map_or(name, |(end, _)| &name[..end])
}

fn summary<'a>(name: &str, pages: impl Iterator<Item = &'a str>) -> String {
    let narrower = pages.filter(|page| *page != name && prefix(page, 1) == name);
    let narrower = Vec::from_iter(narrower.map(|page| format!("`{page}`")));
    let but = match narrower.is_empty() {
        true => String::new(),
        false => format!(", apart from {}", narrower.join(", ")),
    };
    format!("The methods whose names start with `{name}`{but}.\n")
}

fn entry(method: &Method, doc: &str) -> String {
    let mut entry = format!("\n# `{}`\n\n{doc}\n", method.name);
    if !method.parameters.is_empty() {
        entry += "\n| Operand | Can be | Registers |\n|---|---|---|\n";
        entry.extend(method.parameters.iter().map(row));
    }
    entry
}

fn row(parameter: &Parameter) -> String {
    let values = Vec::from_iter(parameter.values.iter().copied().map(describe));
    let size = match parameter.size {
        Some(Size::Words(count)) => count.to_string(),
        Some(Size::LaneMask) => "a lane mask".into(),
        Some(Size::Any) => "it depends on the form".into(),
        None => String::new(),
    };
    format!(
        "| `{}` | {} | {size} |\n",
        parameter.role,
        values.join(", ")
    )
}

fn describe(value: Value) -> &'static str {
    match value {
        Value::Vgpr => "VGPR",
        Value::Agpr => "AGPR",
        Value::Sgpr => "scalar register",
        Value::Inline => "inline constant",
        Value::Label => "`Label`",
        Value::Hwreg => "`Hwreg`",
        Value::Message => "`Message`",
        Value::Sendmsg => "`Sendmsg`",
        Value::Waitcnt => "`Waitcnt`",
        Value::Depctr => "`Depctr`",
        Value::DelayAlu => "`DelayAlu`",
        Value::Version => "`Version`",
        Value::GprIdx => "`GprIdx`",
        Value::Off => "`OFF`",
        Value::Number => "number",
    }
}
