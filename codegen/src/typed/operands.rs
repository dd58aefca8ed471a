//! Emits the register files, and the constants for registers that have names.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use wavetrap_spec::instructions::{InstructionSet, RegisterFile, Shape};
use wavetrap_spec::registers::Registers;
use wavetrap_spec::targets::TargetSet;

use super::sets::Sets;
use crate::registers::{constant, field_path};
use crate::tokens::{camel, shouted};

pub(super) fn emit(set: &InstructionSet, registers: &Registers, sets: &mut Sets) -> TokenStream {
    let files: Vec<_> = set
        .selectors
        .files
        .iter()
        .map(|it| file(it, sets))
        .collect();
    let constants = set.selectors.files.iter().map(constants);
    let hwregs = registers
        .layouts
        .iter()
        .filter(|it| !it.hwreg.is_empty())
        .map(|layout| {
            let (name, doc) = (constant(&layout.name), &layout.doc);
            let on = sets.path(
                layout
                    .hwreg
                    .iter()
                    .fold(TargetSet::EMPTY, |all, (on, _)| all | *on),
            );
            quote! {
                #[doc = #doc]
                pub const #name: Hwreg<#on> = Hwreg::whole(&wavetrap_isa::registers::#name);
            }
        });
    quote! {
        /// The register files, as types.
        pub mod files {
            use super::*;
            #(#files)*
        }

        pub mod constants {
            use super::*;
            #(#constants)*
        }

        /// The registers of `s_getreg_b32` and `s_setreg_b32`.
        pub mod hw {
            use super::*;
            #(#hwregs)*
        }
    }
}

/// A function for each count of a wait, with the name that assembly gives it.
pub(super) fn waits(registers: &Registers) -> TokenStream {
    let operands = [
        ("WAITCNT", "", "Counters"),
        ("DEPCTR", "depctr_", "Dependencies"),
    ];
    let functions = operands.into_iter().flat_map(|(layout, prefix, kind)| {
        let layout = registers.layouts.iter().filter(move |it| it.name == layout);
        layout.flat_map(|it| &it.fields).map(move |field| {
            let name = format_ident!("{prefix}{}", field.name.to_ascii_lowercase());
            let (doc, path, kind) = (&field.doc, field_path(field), format_ident!("{kind}"));
            quote! {
                #[doc = #doc]
                pub fn #name(count: u32) -> Wait<#kind> {
                    Wait::new(&wavetrap_isa::registers::#path, count)
                }
            }
        })
    });
    quote! {
        pub mod waits {
            use crate::waits::{Counters, Dependencies, Wait};
            #(#functions)*
        }
    }
}

fn file(file: &RegisterFile, sets: &mut Sets) -> TokenStream {
    let (name, doc) = (camel(&file.name), &file.doc);
    let class = match file.vector {
        true => name.clone(),
        false => format_ident!("Sgpr"),
    };
    let ranges = file.at.values(sets.targets);
    let counts = ranges.iter().map(|(_, range)| range.0.len());
    let most = counts.fold(1, usize::max);
    let having = |count| {
        ranges
            .iter()
            .filter(|(_, range)| range.0.len() >= count)
            .fold(TargetSet::EMPTY, |all, (on, _)| all | *on)
    };
    let (any, whole) = (sets.path(having(1)), sets.path(having(most)));
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum #name {}

        impl File for #name {
            const FILE: RegisterFile = RegisterFile::#name;
            type Class = #class;
        }

        #[diagnostic::do_not_recommend]
        impl<T: Within<#any>> HasFile<#name> for T {}
        #[diagnostic::do_not_recommend]
        impl<T: Within<#whole>> HasWholeFile<#name> for T {}
    }
}

fn constants(file: &RegisterFile) -> TokenStream {
    let (ty, name, doc) = (camel(&file.name), shouted(&file.name), &file.doc);
    let (low, high) = (format_ident!("{name}_LO"), format_ident!("{name}_HI"));
    match file.shape {
        Shape::Numbered => TokenStream::new(),
        Shape::Source => quote! {
            #[doc = #doc]
            pub const #name: Fixed<files::#ty> = Fixed(core::marker::PhantomData);
        },
        Shape::Single => quote! {
            #[doc = #doc]
            pub const #name: Tuple<files::#ty, 1> = Tuple::known(0);
        },
        Shape::Pair => quote! {
            #[doc = #doc]
            pub const #name: Tuple<files::#ty, 2> = Tuple::known(0);
            #[doc = concat!("The low word of [`", stringify!(#name), "`].")]
            pub const #low: Tuple<files::#ty, 1> = #name.lo();
            #[doc = concat!("The high word of [`", stringify!(#name), "`].")]
            pub const #high: Tuple<files::#ty, 1> = #name.hi();
        },
    }
}
