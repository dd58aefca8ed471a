use proc_macro2::TokenStream;
use wavetrap_spec::Problems;

pub(crate) fn emit() -> Result<TokenStream, Problems> {
    Ok(TokenStream::new())
}
