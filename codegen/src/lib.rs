//! Proc macros that expand the spec into wavetrap's tables, encoders and dispatch.
//!
//! The macros name private items of the crates that invoke them, and are of no use elsewhere.

mod conditions;
mod dispatch;
mod effects;
mod facts;
mod hazards;
mod instructions;
mod registers;
mod targets;
mod tokens;
mod typed;

use proc_macro::TokenStream;
use quote::quote;
use syn::parse::Nothing;
use wavetrap_spec::instructions::InstructionSet;
use wavetrap_spec::{Files, Problems};

/// Runs an emitter. Each problem of a bad spec becomes a compile error of its own.
fn expand(
    input: TokenStream,
    emit: impl FnOnce() -> Result<proc_macro2::TokenStream, Problems>,
) -> TokenStream {
    syn::parse_macro_input!(input as Nothing);
    let report = |problems: Problems| {
        let messages = problems.iter().map(ToString::to_string);
        quote! { #(::core::compile_error!(#messages);)* }
    };
    emit().unwrap_or_else(report).into()
}

/// The `Target`, `Generation` and `Feature` enums.
#[proc_macro]
pub fn targets(input: TokenStream) -> TokenStream {
    expand(input, targets::emit)
}

/// Runs an emitter that needs no instruction's row.
fn expand_without_rows(
    input: TokenStream,
    emit: fn(&InstructionSet) -> proc_macro2::TokenStream,
) -> TokenStream {
    expand(input, || {
        Ok(emit(&InstructionSet::read_without_rows(Files::embedded())?))
    })
}

/// The inline integers and floats.
#[proc_macro]
pub fn inline_constants(input: TokenStream) -> TokenStream {
    expand_without_rows(input, instructions::selectors::constants)
}

/// The register files.
#[proc_macro]
pub fn register_files(input: TokenStream) -> TokenStream {
    expand_without_rows(input, instructions::selectors::files)
}

/// What each selector means.
#[proc_macro]
pub fn selectors(input: TokenStream) -> TokenStream {
    expand_without_rows(input, instructions::selectors::emit)
}

/// The roles, types, modifiers, traits and encodings.
#[proc_macro]
pub fn vocabulary(input: TokenStream) -> TokenStream {
    expand_without_rows(input, instructions::vocabulary::emit)
}

/// The opcodes, and the tables that decode and encode them.
#[proc_macro]
pub fn instructions(input: TokenStream) -> TokenStream {
    expand(input, instructions::emit)
}

/// The classes of instructions, their unnamed effects, and what they wait for.
#[proc_macro]
pub fn effects(input: TokenStream) -> TokenStream {
    expand(input, effects::emit)
}

/// The hazards, and the counters that instructions take.
#[proc_macro]
pub fn hazards(input: TokenStream) -> TokenStream {
    expand(input, hazards::emit)
}

/// The typed layer: targets, operands, a method for each mnemonic, and register types.
#[proc_macro]
pub fn encoders(input: TokenStream) -> TokenStream {
    expand(input, typed::emit)
}

/// A call of each of those methods, for the tests.
#[proc_macro]
pub fn encoder_samples(input: TokenStream) -> TokenStream {
    expand(input, typed::emit_samples)
}

/// The hardware registers and their fields.
#[proc_macro]
pub fn registers(input: TokenStream) -> TokenStream {
    expand(input, registers::emit)
}

/// The interpreter's dispatch from opcodes to behaviour. It takes the modules that are
/// `vectorised`, `lanewise` and `idle`, each list after its label.
#[proc_macro]
pub fn dispatch(input: TokenStream) -> TokenStream {
    let modules = syn::parse_macro_input!(input as dispatch::Modules);
    expand(TokenStream::new(), || dispatch::emit(&modules))
}

/// The facts about waves that the interpreter needs.
#[proc_macro]
pub fn machine_facts(input: TokenStream) -> TokenStream {
    expand(input, facts::machine)
}

/// The facts about saving and restoring waves.
#[proc_macro]
pub fn trap_facts(input: TokenStream) -> TokenStream {
    expand(input, facts::trap)
}

/// Expands `toolchain.yaml` into the facts of assemblers and the directives of kernel descriptors.
#[proc_macro]
pub fn toolchain_facts(input: TokenStream) -> TokenStream {
    expand(input, facts::toolchain)
}
