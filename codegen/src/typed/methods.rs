//! Emits the methods that write instructions.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use wavetrap_spec::instructions::InstructionSet;
use wavetrap_spec::targets::TargetSet;

use super::sets::Sets;
use super::signatures::{Method, Parameter, Size};
use super::{kinds, reference};
use crate::tokens::number;

pub(super) fn emit(set: &InstructionSet, methods: &[Method], sets: &mut Sets) -> TokenStream {
    let mnemonics = set.mnemonics();
    let mut described = BTreeMap::new();
    let mut describe = |targets: TargetSet| {
        described
            .entry(targets.bits())
            .or_insert_with(|| set.targets.describe(targets))
            .clone()
    };
    let docs = Vec::from_iter(methods.iter().map(|method| doc(method, &mut describe)));
    let reference = reference::emit(methods, &docs);
    let methods = methods.iter().zip(&docs).map(|(method, doc)| {
        let name = format_ident!("{}", method.name);
        let index = number(mnemonics.partition_point(|known| *known < method.mnemonic));
        let names: Vec<_> = method
            .parameters
            .iter()
            .map(|it| format_ident!("{}", it.role))
            .collect();
        let bounds: Vec<_> = method
            .parameters
            .iter()
            .map(|it| bound(it, method.targets, sets))
            .collect();
        let targets = sets.path(method.targets);
        let left_out = (names.is_empty() && !method.forms[0].1.operands.is_empty())
            .then(|| quote! { 0.into() });
        quote! {
            #[doc = #doc]
            #[track_caller]
            pub fn #name(&mut self, #(#names: impl #bounds),*) -> Modifiers<'_>
            where
                T: HasInstruction<#targets>,
            {
                self.emit(Mnemonic::at(#index), [#(#names.into(),)* #left_out])
            }
        }
    });
    quote! {
        // The methods are public, and the reference lists them in place of the page of `Asm`.
        // A comparison of APIs must still see them.
        #[cfg_attr(not(compare_api), doc(hidden))]
        #[allow(clippy::too_many_arguments)]
        impl<T> Asm<T> { #(#methods)* }

        #reference
    }
}

fn bound(parameter: &Parameter, targets: TargetSet, sets: &mut Sets) -> TokenStream {
    let kind = kinds::name(&parameter.values);
    let numbers = parameter.numbers;
    let on = (!numbers.is_empty() && numbers != targets)
        .then(|| sets.path(numbers))
        .into_iter();
    let size = match parameter.size {
        Some(Size::Words(count)) => quote! { Words<#count> },
        Some(Size::LaneMask) => quote! { LaneMask },
        Some(Size::Any) | None => quote! { AnySize },
    };
    quote! { Operand<T, kinds::#kind #(<#on>)*, #size> }
}

fn doc(method: &Method, mut describe: impl FnMut(TargetSet) -> String) -> String {
    let mut forms = BTreeMap::<_, (TargetSet, BTreeSet<_>)>::new();
    for (targets, format) in &method.forms {
        let (on, modifiers) = forms
            .entry((format.encoding, format.suffix))
            .or_insert((TargetSet::EMPTY, BTreeSet::new()));
        *on |= *targets;
        modifiers.extend(format.modifiers.iter().map(|field| field.modifier));
    }
    let roles: Vec<_> = method.parameters.iter().map(|it| it.role).collect();
    let text = format!("{} {}", method.mnemonic, roles.join(", "));
    let mut doc = format!("`{}` on {}.\n", text.trim_end(), describe(method.targets));
    for ((encoding, suffix), (on, modifiers)) in forms {
        let suffix = suffix.map_or(String::new(), |suffix| format!(" (`{suffix}`)"));
        let with = if modifiers.is_empty() {
            String::new()
        } else {
            format!(", with `{}`", Vec::from_iter(modifiers).join("`, `"))
        };
        doc += &format!(
            "\n- {}{suffix} on {}{with}",
            encoding.to_uppercase(),
            describe(on)
        );
    }
    doc
}
