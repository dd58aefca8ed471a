//! Emits the methods that add modifiers, and an enum for each type whose values have names.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use wavetrap_spec::instructions::{Forms, InstructionSet, Modifier, Vocabulary};
use wavetrap_spec::registers::{LaneControl, Registers};

use crate::tokens::camel;

/// The modifiers whose methods the typed crate has itself, since they do more than pass a number on.
const WRITTEN_OUT: [&str; 3] = ["th", "dpp_ctrl", "dpp8"];

/// One value of a type, with its name in assembly and the part of that which tells it from the rest.
struct Variant {
    value: u8,
    text: String,
    name: String,
}

pub(super) fn emit(set: &InstructionSet, forms: &Forms, registers: &Registers) -> TokenStream {
    let words = &set.vocabulary;
    let mut types = BTreeMap::<_, BTreeSet<_>>::new();
    for field in forms.formats.iter().flat_map(|format| &format.modifiers) {
        types.entry(field.modifier).or_default().insert(field.ty);
    }
    let used: BTreeSet<_> = types.values().flatten().collect();
    let enums = used.into_iter().map(|ty| enumeration(words, ty));
    let methods = words
        .public_modifiers()
        .filter(|modifier| !WRITTEN_OUT.contains(&modifier.name.as_str()))
        .map(|modifier| method(words, modifier, types.get(modifier.name.as_str())));
    let controls = registers.lane_controls.iter().map(lane_control);
    quote! {
        pub mod named_values {
            use super::*;
            #(#enums)*
        }

        impl Modifiers<'_> {
            #(#methods)*
            #(#controls)*
        }
    }
}

fn method(words: &Vocabulary, modifier: &Modifier, types: Option<&BTreeSet<&str>>) -> TokenStream {
    let (name, variant) = (format_ident!("{}", modifier.name), camel(&modifier.name));
    let doc = modifier.doc.as_deref().unwrap_or_default();
    let (parameter, value) = match Vec::from_iter(types.into_iter().flatten().copied())[..] {
        [] | ["flag"] => (quote! {}, quote! { 1 }),
        [ty] if !variants(words, ty).is_empty() => {
            let ty = camel(ty);
            (
                quote! { value: named_values::#ty },
                quote! { value.named().value },
            )
        }
        _ => (quote! { value: impl TryInto<i64> }, quote! { value }),
    };
    quote! {
        #[doc = #doc]
        pub fn #name(self, #parameter) -> Self {
            self.with(Modifier::#variant, #value)
        }
    }
}

fn lane_control(control: &LaneControl) -> TokenStream {
    let (name, variant) = (format_ident!("{}", control.name), camel(&control.name));
    let (first, last) = control.arguments.clone().unwrap_or(0..=0).into_inner();
    let (parameter, argument, doc) = match first == last {
        true => (quote! {}, quote! { #first }, control.doc.clone()),
        false => (
            quote! { lanes: u8 },
            quote! { lanes },
            format!("{} It takes {first} to {last}.", control.doc),
        ),
    };
    quote! {
        #[doc = #doc]
        #[track_caller]
        pub fn #name(self, #parameter) -> Self {
            use wavetrap_isa::registers::{LaneControl, LanePattern};
            self.dpp_ctrl(LanePattern::Control(LaneControl::#variant, #argument))
        }
    }
}

/// The named values of a type, without second names for the same thing.
fn variants(words: &Vocabulary, ty: &str) -> Vec<Variant> {
    if ty == "dimension" {
        let dimensions = words.dimensions.iter().zip(0..);
        let variants = dimensions.map(|(dimension, value)| Variant {
            value,
            text: dimension.name.clone(),
            name: format!("img_{}", dimension.name),
        });
        return variants.collect();
    }
    let own = words.immediates.iter().filter(|it| it.name == ty);
    let mut seen = BTreeSet::new();
    let choices = own.flat_map(|it| &it.choices);
    let choices = choices.filter(|it| seen.insert((it.at, &it.scopes)));
    let named = Vec::from_iter(choices.flat_map(|it| it.values()));
    let Some((_, first)) = named.first() else {
        return Vec::new();
    };
    let prefixes = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let mut shared = prefixes.filter(|&it| named.iter().all(|(_, text)| text.starts_with(it)));
    let start = shared.next().map_or(0, str::len);
    let variants = named.iter().map(|(value, text)| Variant {
        value: *value,
        text: text.clone(),
        name: text[start..].to_owned(),
    });
    variants.collect()
}

fn enumeration(words: &Vocabulary, ty: &str) -> Option<TokenStream> {
    let doc = &words.immediates.iter().find(|it| it.name == ty)?.doc;
    let (name, variants) = (camel(ty), variants(words, ty));
    let declared = variants.iter().map(|Variant { text, name, .. }| {
        let (doc, name) = (format!("`{text}`"), camel(name));
        quote! { #[doc = #doc] #name }
    });
    let arms = variants.iter().map(|Variant { value, text, name }| {
        let name = camel(name);
        quote! { Self::#name => (#text, #value) }
    });
    let all = variants.iter().map(|it| camel(&it.name));
    (!variants.is_empty()).then(|| {
        quote! {
            #[doc = #doc]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[non_exhaustive]
            pub enum #name { #(#declared),* }

            impl #name {
                /// Every variant.
                pub const ALL: &'static [Self] = &[#(Self::#all),*];

                /// Its name in assembly.
                pub const fn text(self) -> &'static str {
                    self.named().name
                }

                pub(crate) const fn named(self) -> NamedValue {
                    let (name, value) = match self { #(#arms),* };
                    NamedValue { name, value, ty: wavetrap_isa::Type::#name }
                }
            }
        }
    })
}
