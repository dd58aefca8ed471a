//! Emits a type for each register, with accessors for its fields.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use wavetrap_spec::registers::{Field, Registers};

use super::sets::Sets;
use crate::registers::{constant, field_path};
use crate::tokens::camel;

pub(super) fn emit(spec: &Registers, sets: &mut Sets) -> TokenStream {
    let types = spec.layouts.iter().map(|layout| {
        let (name, untyped, doc) = (camel(&layout.name), constant(&layout.name), &layout.doc);
        let on = sets.path(layout.on);
        let accessors = layout
            .fields
            .iter()
            .map(|field| accessors(spec, field, sets));
        quote! {
            crate::registers::register!(#[doc = #doc] #name, #untyped, #on);
            impl<T: OneTarget> #name<T> { #(#accessors)* }
        }
    });
    quote! {
        pub mod registers {
            use wavetrap_isa::registers::{self as untyped, FieldError};
            use super::*;
            #(#types)*
        }
    }
}

fn accessors(spec: &Registers, field: &Field, sets: &mut Sets) -> TokenStream {
    let lower = field.name.to_ascii_lowercase();
    let (getter, setter) = (
        Ident::new_raw(&lower, Span::call_site()),
        format_ident!("with_{lower}"),
    );
    let (doc, path, on) = (&field.doc, field_path(field), sets.path(field.on()));
    let (path, bound) = (
        quote! { &untyped::#path },
        quote! { where T: HasField<#on> },
    );
    let value = quote! { self.0.get(#path, T::TARGET) };
    let with = |value| quote! { Self::new(self.0.with(#path, T::TARGET, #value)) };
    let setter_doc = format!("With another {}.", field.name);
    let fallible = |name: Ident, doc: &str, call: TokenStream| {
        quote! {
            #[doc = #doc]
            ///
            /// # Errors
            /// If the field cannot hold that.
            pub const fn #name(self, value: u32) -> Result<Self, FieldError> #bound {
                match #call {
                    Ok(bits) => Ok(Self::new(bits)),
                    Err(error) => Err(error),
                }
            }
        }
    };
    let enumeration = spec
        .enums
        .iter()
        .find(|it| Some(&it.name) == field.values.as_ref());
    let (ty, read, write) = match enumeration.map(|it| camel(&it.name)) {
        Some(ty) => {
            let write = with(quote! { value as u32 });
            (
                quote! { Option<untyped::#ty> },
                quote! { untyped::#ty::from_value(#value) },
                quote! { (self, value: untyped::#ty) -> Self #bound { #write } },
            )
        }
        None if field.masks.iter().all(|(_, mask)| mask.is_power_of_two()) => {
            let write = with(quote! { value as u32 });
            (
                quote! { bool },
                quote! { #value != 0 },
                quote! { (self, value: bool) -> Self #bound { #write } },
            )
        }
        None => {
            let write = with(quote! { VALUE });
            let checked = quote! { const { Untyped::check(#path, T::TARGET, VALUE) }; #write };
            (
                quote! { u32 },
                value,
                quote! { <const VALUE: u32>(self) -> Self #bound { #checked } },
            )
        }
    };
    let computed = (ty.to_string() == "u32").then(|| {
        fallible(
            format_ident!("try_with_{lower}"),
            &setter_doc,
            quote! { self.0.try_with(#path, T::TARGET, value) },
        )
    });
    let counts = field.counts.as_ref().map(|counts| {
        let (getter, doc) = (
            format_ident!("{lower}_count"),
            format!("How many {} {} stands for.", counts.of, field.name),
        );
        let setter_doc = format!(
            "With a {} for at least that many {}.",
            field.name, counts.of
        );
        let setter = fallible(
            format_ident!("try_with_{lower}_count"),
            &setter_doc,
            quote! { (#path).with_count(T::ISA, self.raw(), value) },
        );
        quote! {
            #[doc = #doc]
            pub const fn #getter(self) -> Option<u32> #bound {
                (#path).count(T::ISA, self.raw())
            }
            #setter
        }
    });
    quote! {
        #[doc = #doc]
        pub const fn #getter(self) -> #ty #bound { #read }
        #[doc = #setter_doc]
        #[must_use]
        pub const fn #setter #write
        #computed
        #counts
    }
}
