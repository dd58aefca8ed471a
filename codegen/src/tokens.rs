//! Pieces of Rust that several emitters write.

use std::collections::HashMap;
use std::hash::Hash;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use wavetrap_spec::Mirrored;
use wavetrap_spec::targets::TargetSet;

/// The type or variant for a name of the spec: `s_mov_b32` is `SMovB32`.
pub(crate) fn camel(name: &str) -> Ident {
    format_ident!("{}", name.to_upper_camel_case())
}

/// The constant for a name of the spec.
pub(crate) fn shouted(name: &str) -> Ident {
    format_ident!("{}", name.to_shouty_snake_case())
}

/// A number that takes its type from where it stands.
pub(crate) fn number(value: impl TryInto<u128>) -> Literal {
    let value = value.try_into().ok();
    Literal::u128_unsuffixed(value.expect("counts and indices have no sign"))
}

/// A `TargetSet` constant. That type must be in scope where the macro is invoked.
pub(crate) fn target_set(set: TargetSet) -> TokenStream {
    let bits = number(set.bits());
    quote! { TargetSet::from_bits(#bits) }
}

/// A `ByTarget` constant. That type must be in scope too.
pub(crate) fn by_target<'a, T: 'a, U: ToTokens>(
    values: impl IntoIterator<Item = &'a (TargetSet, T)>,
    tokens: impl Fn(&'a T) -> U,
) -> TokenStream {
    let pairs = values.into_iter().map(|(set, value)| {
        let (set, value) = (target_set(*set), tokens(value));
        quote! { (#set, #value) }
    });
    quote! { ByTarget::new(&[#(#pairs),*]) }
}

/// `Some(value)` or `None`.
pub(crate) fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote! { None }, |value| quote! { Some(#value) })
}

/// A public enum that will grow, with a variant for each name and its description.
pub(crate) fn open_enum<'a>(
    name: &str,
    doc: &str,
    variants: impl IntoIterator<Item = (&'a str, String)>,
) -> TokenStream {
    let name = format_ident!("{name}");
    let (names, docs): (Vec<_>, Vec<_>) = variants.into_iter().unzip();
    let variants: Vec<_> = names.iter().map(|name| camel(name)).collect();
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum #name {
            #(#[doc = #docs] #variants,)*
        }

        impl #name {
            /// Every variant.
            pub const ALL: &'static [Self] = &[#(Self::#variants),*];

            /// Its name in the spec, in lower case.
            pub const fn name(self) -> &'static str {
                const NAMES: &[&str] = &[#(#names),*];
                NAMES[self as usize]
            }
        }
    }
}

/// The runtime's copy of one of the spec's enums.
pub(crate) fn mirror<T: Mirrored>() -> TokenStream {
    let (name, doc) = (format_ident!("{}", T::NAME), T::DOC);
    let variants = T::VARIANTS.iter().map(|(name, doc)| {
        let name = format_ident!("{name}");
        quote! { #[doc = #doc] #name }
    });
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum #name { #(#variants),* }
    }
}

/// Numbers the distinct values of a table that others point into.
pub(crate) struct Pool<T> {
    pub(crate) values: Vec<T>,
    indices: HashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Pool<T> {
    pub(crate) fn new() -> Self {
        Self {
            values: Vec::new(),
            indices: HashMap::new(),
        }
    }

    pub(crate) fn index(&mut self, value: T) -> usize {
        *self.indices.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}
