//! Emits, for the tests, a call of every method with operands of the types that it asks for.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use wavetrap_spec::instructions::{InstructionSet, OperandField};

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
        let last = method
            .targets
            .iter()
            .last()
            .expect("each row is on some target");
        let target = camel(&set.targets.targets[last].name);
        let args = method
            .parameters
            .iter()
            .enumerate()
            .map(|(index, parameter)| argument(set, method, last, index, parameter));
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

fn argument(
    set: &InstructionSet,
    method: &Method,
    target: usize,
    index: usize,
    parameter: &Parameter,
) -> TokenStream {
    let forms = method
        .forms
        .iter()
        .filter(|(targets, _)| targets.contains(target));
    let operands = forms.flat_map(|(_, format)| &format.operands);
    let mut operands = operands.filter(|operand| operand.role == parameter.role);
    if operands.clone().any(|operand| operand.part.is_some()) {
        return quote! { &list(&args[#index])[..] };
    }
    let takes_sgprs = |operand: &OperandField| {
        set.selectors
            .class("sgpr")
            .is_ok_and(|it| it.meets(operand.takes))
    };
    let file = match parameter.values.first() {
        // Two addresses that may be `off` cannot always both be registers.
        _ if parameter.values.contains(&Value::Off) => None,
        Some(Value::Vgpr) => Some(quote! { Vgpr }),
        Some(Value::Sgpr) if operands.any(takes_sgprs) => Some(quote! { Sgpr }),
        _ => None,
    };
    match (file, parameter.size) {
        (Some(file), Some(Size::Words(count))) => {
            quote! { tuple::<files::#file, #count>(args[#index][0])? }
        }
        _ => quote! { args[#index][0] },
    }
}
