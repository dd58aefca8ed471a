//! Pieces of Rust that several emitters write.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use wavetrap_spec::targets::TargetSet;

/// The type or variant for a name of the spec: `s_mov_b32` is `SMovB32`.
pub(crate) fn camel(name: &str) -> Ident {
    format_ident!("{}", name.to_upper_camel_case())
}

/// A `TargetSet` constant. That type must be in scope where the macro is invoked.
pub(crate) fn target_set(set: TargetSet) -> TokenStream {
    let bits = Literal::u64_unsuffixed(set.bits());
    quote! { TargetSet::from_bits(#bits) }
}
