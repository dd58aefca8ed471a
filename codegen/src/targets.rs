//! Emits the processors, their generations and their features.

use proc_macro2::TokenStream;
use quote::quote;
use wavetrap_spec::Problems;
use wavetrap_spec::targets::{Target, Targets};

use crate::tokens::{camel, target_set};

pub(crate) fn emit() -> Result<TokenStream, Problems> {
    let spec = Targets::load()?;
    Ok(TokenStream::from_iter([
        targets(&spec),
        generations(&spec),
        features(&spec),
    ]))
}

fn targets(spec: &Targets) -> TokenStream {
    let variants: Vec<_> = spec.targets.iter().map(|t| camel(&t.name)).collect();
    let docs = spec.targets.iter().map(|target| {
        let names = [std::slice::from_ref(&target.name), &target.aliases].concat();
        format!("`{}`", names.join("`, `"))
    });
    let principal = spec.targets.iter().filter(|target| target.principal);
    let principal = principal.map(|target| camel(&target.name));
    let processors = spec.targets.iter().filter(|target| target.covers.is_none());
    let mut processors = processors.map(|target| camel(&target.name));
    let (oldest, newest) = (processors.next(), processors.next_back());
    let handlers = spec.trap_handlers.iter().copied().map(target_set);
    let isa_versions = spec.isa_versions.iter().map(|row| {
        let (version, target, xnack) = (row.version, camel(&row.target), row.xnack);
        quote! { ([#(#version),*], Target::#target, #xnack) }
    });
    let facts = spec
        .targets
        .iter()
        .zip(&spec.runs_on)
        .map(|(target, &runs_on)| {
            let runs_on = target_set(runs_on);
            let is_generic = target.covers.is_some();
            let Target {
                name,
                aliases,
                elf,
                version,
                ..
            } = target;
            let generation = camel(&target.generation);
            quote! {
                Facts {
                    name: #name,
                    aliases: &[#(#aliases),*],
                    generation: Generation::#generation,
                    version: [#(#version),*],
                    elf_machine: #elf,
                    is_generic: #is_generic,
                    runs_on: #runs_on,
                }
            }
        });
    quote! {
        /// An AMD GPU processor.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Target {
            #(#[doc = #docs] #variants,)*
        }

        impl Target {
            /// Every processor, oldest generation first.
            pub const ALL: &'static [Self] = &[#(Self::#variants),*];

            /// One processor of each kind that has its own built-in trap handler.
            pub const PRINCIPAL: &'static [Self] = &[#(Self::#principal),*];

            const OLDEST: Self = Self::#oldest;
            const NEWEST: Self = Self::#newest;
        }

        static FACTS: [Facts; Target::ALL.len()] = [#(#facts),*];
        static TRAP_HANDLERS: &[TargetSet] = &[#(#handlers),*];
        static ISA_VERSIONS: &[([u32; 3], Target, bool)] = &[#(#isa_versions),*];
    }
}

fn generations(spec: &Targets) -> TokenStream {
    let names = &spec.generations;
    let variants: Vec<_> = names.iter().map(|name| camel(name)).collect();
    quote! {
        /// Processors that share their instruction encodings.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Generation {
            #(#[doc = #names] #variants,)*
        }

        impl Generation {
            /// The name in lower case, such as `gfx9`.
            pub const fn name(self) -> &'static str {
                match self {
                    #(Self::#variants => #names,)*
                }
            }
        }
    }
}

fn features(spec: &Targets) -> TokenStream {
    let public = spec.features.iter().filter(|feature| feature.doc.is_some());
    let variants: Vec<_> = public.clone().map(|feature| camel(&feature.name)).collect();
    let docs = public.clone().map(|feature| &feature.doc);
    let sets = public.map(|feature| target_set(feature.on));
    quote! {
        /// Something that only some processors have.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            #(#[doc = #docs] #variants,)*
        }

        impl Feature {
            /// The processors that have it.
            pub const fn targets(self) -> TargetSet {
                match self {
                    #(Self::#variants => #sets,)*
                }
            }
        }
    }
}
