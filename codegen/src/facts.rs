//! Emits a struct of plain facts, with a value for each target.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use wavetrap_spec::Problems;
use wavetrap_spec::facts::{self, Evidence, Fact, Facts, Value};
use wavetrap_spec::targets::TargetSet;

use crate::tokens::{camel, number, shouted};

pub(crate) fn machine() -> Result<TokenStream, Problems> {
    Ok(facts(&Facts::load(facts::MACHINE)?))
}

pub(crate) fn trap() -> Result<TokenStream, Problems> {
    let spec = Facts::load(facts::TRAP)?;
    Ok(TokenStream::from_iter([facts(&spec), hazards(&spec)]))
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
        Value::Number(_) => quote! { u32 },
        Value::Mask(_) => quote! { Mask },
        Value::Fields(_) => quote! { HwBits },
        Value::List(of, _) => {
            let of = camel(of);
            quote! { &'static [#of] }
        }
    });
    let tables = (0..spec.targets.targets.len()).map(|target| {
        let values = spec.facts.iter().map(|fact| value(spec, fact, target));
        quote! { Facts { #(#names: #values),* } }
    });
    let bases = spec.facts.iter().map(|fact| {
        let (name, doc, basis) = (
            shouted(&fact.name),
            &fact.doc,
            basis(fact.evidence, &fact.doc),
        );
        quote! { #[doc = #doc] pub const #name: Basis = #basis; }
    });
    quote! {
        /// What each fact rests on.
        #[allow(dead_code, reason = "findings cite only some")]
        pub mod basis {
            use super::{Basis, Evidence};
            #(#bases)*
        }

        /// What the spec says of one target.
        #[allow(dead_code, reason = "some are only cited")]
        #[derive(Debug)]
        pub struct Facts {
            #(#[doc = #docs] pub #names: #types,)*
        }

        impl Facts {
            /// The facts of `target`.
            pub fn of(target: Target) -> &'static Self {
                static ALL: [Facts; Target::ALL.len()] = [#(#tables),*];
                &ALL[target as usize]
            }
        }
    }
}

fn basis(evidence: Evidence, rule: &str) -> TokenStream {
    let evidence = camel(&format!("{evidence:?}"));
    quote! { Basis::new(Evidence::#evidence, #rule) }
}

fn pick<T: Clone + Default>(values: &[(TargetSet, T)], target: usize) -> T {
    let found = values.iter().find(|(on, _)| on.contains(target));
    found.map(|(_, value)| value.clone()).unwrap_or_default()
}

fn value(spec: &Facts, fact: &Fact, target: usize) -> TokenStream {
    match &fact.value {
        Value::Switch(on) => {
            let holds = on.contains(target);
            quote! { #holds }
        }
        Value::Number(values) => {
            let value = number(pick(values, target));
            quote! { #value }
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

fn hazards(spec: &Facts) -> TokenStream {
    let hazards = spec.hazards.iter().map(|hazard| {
        let (name, basis) = (&hazard.name, basis(hazard.evidence, &hazard.doc));
        let (first, then) = (camel(&hazard.first), camel(&hazard.then));
        let states = (0..spec.targets.targets.len()).map(|target| {
            hazard
                .states
                .on(&spec.targets, target)
                .copied()
                .unwrap_or(0)
        });
        quote! {
            Hazard {
                name: #name,
                basis: #basis,
                first: Before::#first,
                then: After::#then,
                states: [#(#states),*],
            }
        }
    });
    quote! { pub(crate) static HAZARDS: &[Hazard] = &[#(#hazards),*]; }
}
