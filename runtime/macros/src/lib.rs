//! The proc macro behind `wavetrap::amdgpu_asm!`, which documents it.

mod expand;
mod kind;
mod lines;
mod target;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

/// Takes the library's path, the assembler and the target, each in brackets, and then the code.
#[doc(hidden)]
#[proc_macro]
pub fn inline_asm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut tokens = TokenStream::from(input).into_iter();
    let [library, asm, target] = [(); 3].map(|()| match tokens.next() {
        Some(TokenTree::Group(group)) => group.stream(),
        _ => TokenStream::new(),
    });
    let expanded = target::read(target).and_then(|target| {
        let lines = lines::split(tokens.collect())?;
        expand::block(&library, &asm, &target, &lines)
    });
    let statements = expanded.unwrap_or_else(syn::Error::into_compile_error);
    quote! { { #statements } }.into()
}
