//! Emits the function from an opcode to its behaviour.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Token, Type};
use wavetrap_spec::Problems;
use wavetrap_spec::instructions::InstructionSet;

use crate::tokens::{camel, option};

/// The rows that share one behaviour.
#[derive(Default)]
struct Users<'a> {
    opcodes: BTreeSet<&'a str>,
    /// Whether arithmetic is among them, which needs a loop over lanes or over waves.
    any_arithmetic: bool,
}

/// Some behaviours, and what a gang needs to know of them: `a::b | a::c<u8> => Shape::D`.
struct ShapeRow {
    behaviours: Punctuated<Type, Token![|]>,
    shape: Expr,
}

impl Parse for ShapeRow {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let behaviours = Punctuated::parse_separated_nonempty(input)?;
        input.parse::<Token![=>]>()?;
        let shape = input.parse()?;
        Ok(Self { behaviours, shape })
    }
}

/// The modules whose functions need more than a call with the whole wave.
pub(crate) struct Modules {
    vectorised: Vec<Ident>,
    lanewise: Vec<Ident>,
    idle: Vec<Ident>,
    shapes: Vec<ShapeRow>,
    /// The functions that take terms as well as integers.
    symbolic: Vec<String>,
}

impl Parse for Modules {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let list = |label: &str| {
            if input.parse::<Ident>()? != label {
                return Err(input.error(format!("expected `{label}:` before this")));
            }
            input.parse::<Token![:]>()?;
            let names = Punctuated::<Ident, Token![,]>::parse_separated_nonempty(input)?;
            input.parse::<Token![;]>()?;
            Ok(names.into_iter().collect())
        };
        Ok(Self {
            vectorised: list("vectorised")?,
            lanewise: list("lanewise")?,
            idle: list("idle")?,
            shapes: shapes(input)?,
            symbolic: functions(input)?,
        })
    }
}

fn shapes(input: ParseStream) -> syn::Result<Vec<ShapeRow>> {
    input.parse::<Ident>()?;
    input.parse::<Token![:]>()?;
    let rows = Punctuated::<ShapeRow, Token![,]>::parse_separated_nonempty(input)?;
    input.parse::<Token![;]>()?;
    Ok(rows.into_iter().collect())
}

/// The arm for one behaviour of a row. One that no instruction runs is an error.
fn shape_arm(behaviour: &Type, shape: &Expr, all: &BTreeMap<&str, Users>) -> TokenStream {
    let name = behaviour.to_token_stream().to_string().replace(' ', "");
    let Some((_, users)) = all.iter().find(|(run, _)| run.replace(' ', "") == name) else {
        let error = syn::Error::new_spanned(behaviour, "no row of the spec runs this");
        let error = error.into_compile_error();
        return quote! { _ => { #error } };
    };
    let opcodes = users.opcodes.iter().map(|name| camel(name));
    quote! { #(Opcode::#opcodes)|* => #shape }
}

fn functions(input: ParseStream) -> syn::Result<Vec<String>> {
    input.parse::<Ident>()?;
    input.parse::<Token![:]>()?;
    let mut paths = Vec::new();
    while !input.is_empty() {
        let module = input.parse::<Ident>()?;
        input.parse::<Token![::]>()?;
        paths.push(format!("{module}::{}", input.parse::<Ident>()?));
        input.parse::<proc_macro2::Punct>()?;
    }
    Ok(paths)
}

/// The call of `run` on terms, if it is among `symbolic` and its type is an integer.
fn on_terms(run: &str, symbolic: &[String]) -> Option<TokenStream> {
    let (path, ty) = run.strip_suffix('>')?.split_once('<')?;
    let bits: usize = ty.strip_prefix(['u', 'i'])?.parse().ok()?;
    let is_signed = ty.starts_with('i');
    let function: TokenStream = symbolic.iter().find(|it| *it == path)?.parse().ok()?;
    Some(
        quote! { |alu, args| TermFunction::call(&#function::<Term<#bits, #is_signed>>, alu, args) },
    )
}

pub(crate) fn emit(modules: &Modules) -> Result<TokenStream, Problems> {
    let set = InstructionSet::load()?;
    let mut behaviours = BTreeMap::<_, Users>::new();
    for row in &set.rows {
        if let Some(run) = &row.run {
            let users = behaviours.entry(run.as_str()).or_default();
            users.opcodes.insert(&row.name);
            users.any_arithmetic |= matches!(set.unit_of(row), Some("valu" | "salu"));
        }
    }
    let arms = behaviours.iter().map(|(run, users)| {
        let opcodes = users.opcodes.iter().map(|name| camel(name));
        let function = run.replacen('<', "::<", 1).parse::<TokenStream>();
        let function =
            function.unwrap_or_else(|error| syn::Error::from(error).into_compile_error());
        let module = run.split("::").next().unwrap_or_default();
        let is_in = |modules: &[Ident]| modules.iter().any(|it| it == module);
        let is_lanewise = is_in(&modules.vectorised) || is_in(&modules.lanewise);
        let all = match users.any_arithmetic && is_in(&modules.vectorised) {
            true => quote! {
                Some(|simd, sweep, lanes| {
                    simd.run_loop(
                        #[inline(always)]
                        move |simd| Loop::of(#function).run(#function, simd, sweep, lanes),
                    )
                })
            },
            false => quote! { None },
        };
        let symbolic = option(on_terms(run, &modules.symbolic));
        let behaviour = match is_lanewise {
            true => quote! {
                Behaviour::Lanewise(Function {
                    words: LaneFunction::fills(&#function),
                    has_flag: LaneFunction::has_flag(&#function),
                    one: |alu, args| LaneFunction::call(&#function, alu, args),
                    all: #all,
                    symbolic: #symbolic,
                })
            },
            false if is_in(&modules.idle) => quote! { Behaviour::Idle(#function) },
            false => quote! { Behaviour::Whole(#function) },
        };
        quote! { #(Opcode::#opcodes)|* => #behaviour }
    });
    let shapes = modules.shapes.iter().flat_map(|row| {
        let listed = row.behaviours.iter();
        listed.map(|behaviour| shape_arm(behaviour, &row.shape, &behaviours))
    });
    Ok(quote! {
        pub(crate) fn shape_of(opcode: Opcode) -> Shape {
            match opcode {
                #(#shapes,)*
                _ => Shape::Other,
            }
        }

        /// What an instruction does, unless the model leaves it out.
        pub(crate) fn of(opcode: Opcode) -> Option<Behaviour> {
            Some(match opcode {
                #(#arms,)*
                _ => return None,
            })
        }
    })
}
