//! Emits a struct of plain facts, with a value for each target.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use wavetrap_spec::Problems;
use wavetrap_spec::facts::{self, Directive, Evidence, Fact, Facts, Value};
use wavetrap_spec::targets::TargetSet;

use crate::conditions;
use crate::tokens::{camel, number, option, shouted, target_set};

pub(crate) fn machine() -> Result<TokenStream, Problems> {
    let spec = Facts::load(facts::MACHINE)?;
    Ok(TokenStream::from_iter([
        facts(&spec),
        uniform(&spec),
        bases(&spec),
        buffer_formats(&spec),
    ]))
}

pub(crate) fn trap() -> Result<TokenStream, Problems> {
    let spec = Facts::load(facts::TRAP)?;
    Ok(TokenStream::from_iter([
        facts(&spec),
        uniform(&spec),
        bases(&spec),
    ]))
}

/// The facts of `machine.yaml` that whoever writes a kernel must know too.
const OF_LAUNCHES: &[&str] = &[
    "first_launch_ttmp",
    "group_yz_y",
    "group_yz_z",
    "launch_ttmps",
    "lds_size",
    "most_work_items",
    "packed_work_item_id_bits",
    "preload_prologue",
    "sgprs",
    "system_sgprs",
];

pub(crate) fn toolchain() -> Result<TokenStream, Problems> {
    let mut spec = Facts::load(facts::TOOLCHAIN)?;
    let machine = Facts::load(facts::MACHINE)?;
    let of_waves = uniform(&machine);
    for mut fact in machine.facts {
        // The enums of such lists belong to the interpreter.
        if let Value::List(_, words) = fact.value {
            fact.value = Value::Words(words);
        }
        if OF_LAUNCHES.contains(&&*fact.name) {
            spec.facts.push(fact);
        }
    }
    Ok(TokenStream::from_iter([
        facts(&spec),
        directives(&spec),
        of_waves,
    ]))
}

fn directives(spec: &Facts) -> TokenStream {
    let rows = spec.directives.iter().map(|row| {
        let Directive { name, default, most, .. } = row;
        let field = option(row.field.as_ref().map(conditions::field));
        let targets = target_set(row.targets);
        quote! { Directive { name: #name, field: #field, targets: #targets, default: #default, most: #most } }
    });
    quote! { pub(crate) static DIRECTIVES: &[Directive] = &[#(#rows),*]; }
}

fn bases(spec: &Facts) -> TokenStream {
    let bases = spec.facts.iter().map(|fact| {
        let (name, doc) = (shouted(&fact.name), &fact.doc);
        let basis = basis(fact.evidence, doc, fact.source.as_deref());
        quote! { #[doc = #doc] pub const #name: Basis = #basis; }
    });
    quote! {
        /// What each fact rests on.
        #[allow(dead_code, reason = "findings cite only some")]
        pub mod basis {
            use super::{Basis, Evidence};
            #(#bases)*
        }
    }
}

fn uniform(spec: &Facts) -> TokenStream {
    let constants = spec.facts.iter().filter_map(|fact| match &fact.value {
        Value::Number(values) if values.len() == 1 && is_everywhere(spec, values) => {
            let (name, doc, value) = (shouted(&fact.name), &fact.doc, values[0].1);
            Some(quote! { #[doc = #doc] pub const #name: u32 = #value; })
        }
        _ => None,
    });
    quote! {
        /// The numbers that are the same on every target. One that comes to differ leaves this module.
        #[allow(dead_code, reason = "most are read for a target")]
        pub mod uniform {
            #(#constants)*
        }
    }
}

fn facts(spec: &Facts) -> TokenStream {
    let names: Vec<_> = spec
        .facts
        .iter()
        .map(|it| format_ident!("{}", it.name))
        .collect();
    let docs = spec.facts.iter().map(|fact| &fact.doc);
    let types = spec.facts.iter().map(|fact| match &fact.value {
        Value::Switch(_) => quote! { bool },
        Value::Number(values) if is_everywhere(spec, values) => quote! { u32 },
        Value::Number(_) => quote! { Option<u32> },
        Value::Numbers(_) => quote! { &'static [u32] },
        Value::Words(_) => quote! { &'static [&'static str] },
        Value::Choice(of, _) => camel(of).into_token_stream(),
        Value::Mask(_) => quote! { Mask },
        Value::Fields(_) => quote! { HwBits },
        Value::List(of, _) => {
            let of = camel(of);
            quote! { &'static [#of] }
        }
    });
    let count = spec.on.iter().count();
    let tables = spec.on.iter().map(|target| {
        let values = spec.facts.iter().map(|fact| value(spec, fact, target));
        quote! { Facts { #(#names: #values),* } }
    });
    let targets = 0..spec.targets.targets.len();
    let places = targets.map(|target| spec.on.iter().position(|it| it == target).unwrap_or(count));
    let index = match spec.on == spec.targets.all() {
        true => quote! { target as usize },
        // For a target that the file leaves out, which callers refuse first, this is out of bounds.
        false => quote! { [#(#places),*][target as usize] },
    };
    quote! {
        /// What the spec says of one target.
        #[allow(dead_code, reason = "some are only cited")]
        #[derive(Debug)]
        pub struct Facts {
            #(#[doc = #docs] pub #names: #types,)*
        }

        impl Facts {
            /// The facts of `target`.
            pub fn of(target: Target) -> &'static Self {
                static ALL: [Facts; #count] = [#(#tables),*];
                &ALL[#index]
            }
        }
    }
}

fn basis(evidence: Evidence, rule: &str, source: Option<&str>) -> TokenStream {
    let evidence = camel(&format!("{evidence:?}"));
    let source = option(source.map(ToTokens::into_token_stream));
    quote! { Basis::new(Evidence::#evidence, #rule, #source) }
}

fn find<T>(values: &[(TargetSet, T)], target: usize) -> Option<&T> {
    let found = values.iter().find(|(on, _)| on.contains(target));
    found.map(|(_, value)| value)
}

fn is_everywhere<T>(spec: &Facts, values: &[(TargetSet, T)]) -> bool {
    let mut targets = spec.on.iter();
    targets.all(|target| find(values, target).is_some())
}

/// A list or a mask, which is empty where the spec says `none`.
fn pick<T: Clone + Default>(values: &[(TargetSet, T)], target: usize) -> T {
    find(values, target).cloned().unwrap_or_default()
}

fn value(spec: &Facts, fact: &Fact, target: usize) -> TokenStream {
    match &fact.value {
        Value::Switch(on) => {
            let holds = on.contains(target);
            quote! { #holds }
        }
        Value::Number(values) => {
            let value = find(values, target).map(|&value| number(value));
            match is_everywhere(spec, values) {
                true => quote! { #value },
                false => option(value),
            }
        }
        Value::Numbers(values) => {
            let numbers = pick(values, target);
            quote! { &[#(#numbers),*] }
        }
        Value::Words(values) => {
            let words = pick(values, target);
            quote! { &[#(#words),*] }
        }
        Value::Choice(of, names) => {
            let (of, variant) = (camel(of), find(names, target).map(|name| camel(name)));
            quote! { #of::#variant }
        }
        Value::Mask(values) => {
            let mask = pick(values, target);
            quote! { Mask(#mask) }
        }
        Value::Fields(paths) => {
            // A field that the target lacks is left out.
            let parts = pick(paths, target).into_iter().filter_map(|path| {
                let field = spec.registers.field(&path).ok()?;
                let ids = &spec.registers.layout(&field.layout).ok()?.hwreg;
                let (id, mask) = (pick(ids, target), field.mask(target)?);
                Some(quote! { (#id, Mask(#mask)) })
            });
            quote! { HwBits(&[#(#parts),*]) }
        }
        Value::List(of, names) => {
            let of = camel(of);
            let variants = pick(names, target).into_iter().map(|name| camel(&name));
            quote! { &[#(#of::#variants),*] }
        }
    }
}

/// Emits what each value of a buffer's format fields stands for. A reserved value has `None`.
fn buffer_formats(spec: &Facts) -> TokenStream {
    let data = |name: &str| {
        let (_, widths) = spec.data_formats.iter().find(|(own, _)| own == name)?;
        let widths = widths.iter().copied().chain([0; 4]).take(4);
        Some(quote! { [#(#widths),*] })
    };
    let number = |name: &str| {
        let variant = camel(spec.number_formats.iter().find(|own| *own == name)?);
        Some(quote! { NumberFormat::#variant })
    };
    let unified = |name: &str| {
        let (first, last) = name.rsplit_once('_')?;
        let (data, number) = (data(first)?, number(last)?);
        Some(quote! { (#data, #number) })
    };
    let table = |list: &str, read: &dyn Fn(&str) -> Option<TokenStream>| {
        let lists = spec.registers.lists.iter().filter(|it| it.name == list);
        let arms = lists.flat_map(|list| &list.names).map(|(on, names)| {
            let (on, entries) = (on.bits(), names.iter().map(|name| option(read(name))));
            quote! { if #on >> target as u32 & 1 == 1 { return &[#(#entries),*]; } }
        });
        quote! { #(#arms)* &[] }
    };
    let data = table("data_format", &data);
    let number = table("number_format", &number);
    let unified = table("unified_format", &unified);
    quote! {
        /// The bits of each channel, for each value of DATA_FORMAT.
        pub(crate) fn data_formats(target: Target) -> &'static [Option<[u32; 4]>] { #data }

        /// What each value of NUM_FORMAT stands for.
        pub(crate) fn number_formats(target: Target) -> &'static [Option<NumberFormat>] { #number }

        /// The bits of each channel and their number format, for each value of FORMAT.
        pub(crate) fn unified_formats(target: Target) -> &'static [Option<([u32; 4], NumberFormat)>] {
            #unified
        }
    }
}
