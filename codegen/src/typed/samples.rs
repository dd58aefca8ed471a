//! Emits, for the tests, a call of every method with operands of the types that it asks for.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use wavetrap_spec::instructions::InstructionSet;

use super::signatures::{Method, Parameter, Size, Value};
use crate::tokens::camel;

/// An array of `Sample`s. The caller defines that type, and `tuple` and `list`, which type operands.
pub(super) fn emit(set: &InstructionSet, methods: &[Method]) -> TokenStream {
    let samples = methods.iter().map(|method| {
        let (name, mnemonic, count) = (
            format_ident!("{}", method.name),
            method.mnemonic,
            method.parameters.len(),
        );
        let last = method.targets.iter().last().unwrap_or_default();
        let target = camel(&set.targets.targets[last].name);
        let args = method
            .parameters
            .iter()
            .enumerate()
            .map(|(index, parameter)| argument(index, parameter));
        quote! {
            Sample {
                mnemonic: #mnemonic,
                target: Target::#target,
                operands: #count,
                call: |args, rest| {
                    let mut asm = Asm::<targets::#target>::new();
                    rest(asm.#name(#(#args),*));
                    Some(Assembler::clone(&asm))
                },
            }
        }
    });
    quote! { [#(#samples),*] }
}

fn argument(index: usize, parameter: &Parameter) -> TokenStream {
    if parameter.is_listed {
        return quote! { &list(&args[#index])[..] };
    }
    let file = parameter
        .values
        .first()
        .filter(|it| matches!(it, Value::Vgpr | Value::Sgpr));
    match (file, parameter.size) {
        (Some(file), Some(Size::Words(count))) => {
            let file = format_ident!("{}", format!("{file:?}"));
            quote! { tuple::<files::#file, #count>(args[#index][0])? }
        }
        _ => quote! { args[#index][0] },
    }
}
