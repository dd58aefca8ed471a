//! Reads the type that names the target.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{Error, Result};
use wavetrap_isa::{Isa, Target, WaveSize};

pub(crate) struct NamedTarget {
    pub(crate) isa: Isa,
    name: Ident,
    /// Whether it is written `Wave64<..>`.
    is_wrapped: bool,
}

pub(crate) fn read(ty: TokenStream) -> Result<NamedTarget> {
    let tokens = ungrouped(ty);
    let ty = TokenStream::from_iter(tokens.clone());
    let (name, is_wrapped) = match &tokens[..] {
        [TokenTree::Ident(name)] => (name.clone(), false),
        [TokenTree::Ident(wrapper), _, TokenTree::Ident(name), _] if wrapper == "Wave64" => {
            (name.clone(), true)
        }
        _ => return Err(unknown(ty)),
    };
    // A target's type has the name of its variant.
    let mut targets = Target::ALL.iter().copied();
    let target = targets.find(|target| name == format!("{target:?}"));
    let target = target.ok_or_else(|| unknown(ty.clone()))?;
    let isa = match is_wrapped {
        true => Isa::with_wave_size(target, WaveSize::Wave64),
        false => Some(Isa::new(target)),
    };
    let no_wave64 = || Error::new_spanned(ty, format!("{target} has no waves of 64 lanes"));
    Ok(NamedTarget {
        isa: isa.ok_or_else(no_wave64)?,
        name,
        is_wrapped,
    })
}

fn unknown(ty: TokenStream) -> Error {
    let message = "this names no single target; write one such as `Gfx900` or `Wave64<Gfx1100>`, \
                   with no path";
    Error::new_spanned(ty, message)
}

/// The tokens without the invisible groups that `macro_rules!` puts around a fragment.
fn ungrouped(tokens: TokenStream) -> Vec<TokenTree> {
    let flat = tokens.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            ungrouped(group.stream())
        }
        token => vec![token],
    });
    flat.collect()
}

impl NamedTarget {
    /// The library's own type, whatever the name means where the macro is used.
    pub(crate) fn path(&self, library: &TokenStream) -> TokenStream {
        let name = &self.name;
        let plain = quote_spanned! { name.span()=> #library::typed::targets::#name };
        match self.is_wrapped {
            true => quote! { #library::typed::targets::Wave64<#plain> },
            false => plain,
        }
    }
}
