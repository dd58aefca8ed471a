//! Emits a type for each combination of things that an operand can be.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::signatures::{Method, Value};

pub(super) fn name(values: &BTreeSet<Value>) -> Ident {
    let names: Vec<_> = values.iter().map(|value| format!("{value:?}")).collect();
    format_ident!("{}Operand", names.join("Or"))
}

/// What `Takes` calls a value, and the parameter that this name has.
fn taken(value: Value) -> Option<(TokenStream, TokenStream)> {
    let ty = match value {
        Value::Vgpr => quote! { files::Vgpr },
        Value::Agpr => quote! { files::Agpr },
        Value::Sgpr => quote! { files::Sgpr },
        Value::Inline => quote! { wavetrap_isa::InlineConstant },
        Value::Label => quote! { crate::Label },
        Value::Hwreg => quote! { wavetrap_isa::registers::Layout },
        Value::Message => quote! { wavetrap_isa::registers::Message },
        Value::Off => quote! { crate::operands::Off },
        Value::Number => return None,
        Value::Sendmsg
        | Value::Waitcnt
        | Value::Depctr
        | Value::DelayAlu
        | Value::Version
        | Value::GprIdx => {
            let register = format_ident!("{}", format!("{value:?}"));
            return Some((quote! { registers::#register<T> }, quote! { T }));
        }
    };
    Some((ty, quote! {}))
}

fn declare(values: &BTreeSet<Value>) -> TokenStream {
    let name = name(values);
    let (taken, parameters): (Vec<_>, Vec<_>) = values.iter().copied().filter_map(taken).unzip();
    match values.contains(&Value::Number) {
        true => quote! {
            /// It is what its name says. Only the targets `On` take any number.
            pub struct #name<On = sets::EveryTarget>(core::marker::PhantomData<On>);
            #(#[diagnostic::do_not_recommend] impl<On, #parameters> Takes<#taken> for #name<On> {})*
            #[diagnostic::do_not_recommend]
            impl<T: Within<On>, On> TakesNumbers<T> for #name<On> {}
        },
        false => quote! {
            /// It is what its name says.
            pub enum #name {}
            #(#[diagnostic::do_not_recommend] impl<#parameters> Takes<#taken> for #name {})*
        },
    }
}

pub(super) fn emit(methods: &[Method]) -> TokenStream {
    let kinds: BTreeSet<_> = methods
        .iter()
        .flat_map(|method| &method.parameters)
        .map(|it| &it.values)
        .collect();
    let kinds = kinds.into_iter().map(declare);
    quote! {
        /// What operands can be. `Sgpr` stands for any scalar register.
        pub mod kinds {
            use super::*;
            #(#kinds)*
        }
    }
}
