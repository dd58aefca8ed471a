//! Emits conditions as the constants that the runtime's `Condition` evaluates.

use proc_macro2::TokenStream;
use quote::quote;
use wavetrap_spec::effects::{Condition, FileRange, Operands, Quantity, QuantityOrigin, Selection};
use wavetrap_spec::registers::Field;

use crate::registers::{constant, field_path};
use crate::tokens::{camel, number, option, target_set};

pub(crate) fn condition(spec: &Condition) -> TokenStream {
    let named = |kind: &str, name: &str| {
        let (kind, name) = (camel(kind), camel(name));
        quote! { Condition::#kind(#kind::#name) }
    };
    match spec {
        Condition::All(parts) => {
            let parts = parts.iter().map(condition);
            quote! { Condition::All(&[#(#parts),*]) }
        }
        Condition::Any(parts) => {
            let parts = parts.iter().map(condition);
            quote! { Condition::Any(&[#(#parts),*]) }
        }
        Condition::Not(inner) => {
            let inner = condition(inner);
            quote! { Condition::Not(&#inner) }
        }
        Condition::Opcodes(runs) => {
            let firsts = runs.iter().map(|run| number(*run.start()));
            let lasts = runs.iter().map(|run| number(*run.end()));
            quote! { Condition::Opcodes(&[#([#firsts, #lasts]),*]) }
        }
        Condition::Encoding(name) => named("encoding", name),
        Condition::Trait(name) => named("trait", name),
        Condition::Flow(name) => named("flow", name),
        Condition::Message(name) => named("message", name),
        Condition::On(targets) => {
            let targets = target_set(*targets);
            quote! { Condition::On(#targets) }
        }
        Condition::Wave64 => quote! { Condition::Wave64 },
        Condition::Hwreg(name) => {
            let name = constant(name);
            quote! { Condition::Hwreg(&registers::#name) }
        }
        Condition::HwregField(spec) => {
            let field = field(spec);
            quote! { Condition::HwregField(#field) }
        }
        Condition::Uses(spec) => {
            let selection = selection(spec);
            quote! { Condition::Uses(#selection) }
        }
        Condition::Half(role) => {
            let role = camel(role);
            quote! { Condition::Half(Role::#role) }
        }
        Condition::OverwritesSource => quote! { Condition::OverwritesSource },
        Condition::OverwritesFirstWord => quote! { Condition::OverwritesFirstWord },
        Condition::Within(spec, range) => {
            let (quantity, low, high) = (quantity(spec), range.start(), range.end());
            quote! { Condition::Within(#quantity, [#low, #high]) }
        }
    }
}

pub(crate) fn field(spec: &Field) -> TokenStream {
    let path = field_path(spec);
    quote! { &registers::#path }
}

pub(crate) fn selection(spec: &Selection) -> TokenStream {
    let operands = match &spec.operands {
        Operands::Reads => quote! { Reads },
        Operands::Writes => quote! { Writes },
        Operands::Sources => quote! { Sources },
        Operands::Role(role) => {
            let role = camel(role);
            quote! { Role(Role::#role) }
        }
    };
    let files = spec.files.iter().map(|name| camel(name));
    quote! { Selection { operands: Operands::#operands, files: &[#(RegisterFile::#files),*] } }
}

pub(crate) fn quantity(spec: &Quantity) -> TokenStream {
    let origin = match &spec.origin {
        QuantityOrigin::Number(number) => quote! { Number(#number) },
        QuantityOrigin::Modifier(name) => {
            let name = camel(name);
            quote! { Modifier(Modifier::#name) }
        }
        QuantityOrigin::Constant(role) => {
            let role = camel(role);
            quote! { Constant(Role::#role) }
        }
        QuantityOrigin::Field(spec) => {
            let field = field(spec);
            quote! { Field(#field) }
        }
        QuantityOrigin::Registers(role) => {
            let role = camel(role);
            quote! { Registers(Role::#role) }
        }
        QuantityOrigin::Words => quote! { Words },
    };
    let mask = number(spec.bits.map_or(u32::MAX.into(), |bits| bits.mask()));
    quote! { Quantity { origin: QuantityOrigin::#origin, mask: #mask } }
}

pub(crate) fn file_ranges(ranges: &[FileRange]) -> TokenStream {
    let ranges = ranges.iter().map(|range| {
        let file = camel(&range.file);
        let indices = option(range.indices.as_ref().map(|indices| {
            let (first, last) = (indices.start(), indices.end());
            quote! { [#first, #last] }
        }));
        quote! { FileRange { file: RegisterFile::#file, indices: #indices } }
    });
    quote! { &[#(#ranges),*] }
}
