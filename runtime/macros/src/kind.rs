//! Works out, from the fields that an operand has in each form, what Rust may give for it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use wavetrap_isa::internal::{OperandField, Origin};
use wavetrap_isa::registers::Layout;
use wavetrap_isa::{RegisterFile, Type, WaveSize};

/// One thing that an operand can be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Vgpr,
    Agpr,
    Sgpr,
    Inline,
    Label,
    Hwreg,
    Message,
    /// The typed register that has this type's name.
    Packed(Type),
    Off,
    Number,
}

fn values(field: &OperandField) -> Vec<Value> {
    let is_packed = |ty: Type| Layout::all().any(|it| it.name().eq_ignore_ascii_case(ty.name()));
    match (field.origin, field.ty) {
        (Origin::Off, _) => vec![Value::Off],
        (Origin::Vcc, _) => vec![Value::Sgpr],
        (Origin::Immediate, Type::Branch) => vec![Value::Label, Value::Number],
        (Origin::Immediate, Type::Hwreg) => vec![Value::Hwreg, Value::Number],
        (Origin::Immediate, ty @ Type::Sendmsg) => {
            vec![Value::Message, Value::Packed(ty), Value::Number]
        }
        (Origin::Immediate, ty) if is_packed(ty) => vec![Value::Packed(ty), Value::Number],
        (Origin::Immediate | Origin::Literal, _) => vec![Value::Number],
        (Origin::Selector | Origin::VectorIndex, _) => {
            let mut scalars = RegisterFile::ALL.iter().filter(|file| !file.is_vector());
            let choices = [
                (field.takes(RegisterFile::Vgpr), Value::Vgpr),
                (field.takes(RegisterFile::Agpr), Value::Agpr),
                (scalars.any(|&file| field.takes(file)), Value::Sgpr),
                (field.takes_inline(), Value::Inline),
                (field.takes_off(), Value::Off),
                (field.takes_literal(), Value::Number),
            ];
            let taken = choices.into_iter().filter(|&(is_taken, _)| is_taken);
            taken.map(|(_, value)| value).collect()
        }
    }
}

impl Value {
    /// Its part of the kind's name, and the trait by which a kind takes it on `target`.
    fn describe(self, library: &TokenStream, target: &TokenStream) -> (String, TokenStream) {
        let (typed, isa) = (quote! { #library::typed }, quote! { #library::isa });
        let takes = |name: &str, ty| (name.into(), quote! { #typed::checks::Takes<#ty> });
        match self {
            Self::Vgpr => takes("Vgpr", quote! { #typed::operands::files::Vgpr }),
            Self::Agpr => takes("Agpr", quote! { #typed::operands::files::Agpr }),
            Self::Sgpr => takes("Sgpr", quote! { #typed::operands::files::Sgpr }),
            Self::Inline => takes("Inline", quote! { #isa::InlineConstant }),
            Self::Label => takes("Label", quote! { #typed::Label }),
            Self::Hwreg => takes("Hwreg", quote! { #isa::registers::Layout }),
            Self::Message => takes("Message", quote! { #isa::registers::Message }),
            Self::Packed(ty) => {
                let name = format!("{ty:?}");
                let register = format_ident!("{name}");
                takes(&name, quote! { #typed::registers::#register<#target> })
            }
            Self::Off => takes("Off", quote! { #typed::operands::Off }),
            Self::Number => (
                "Number".into(),
                quote! { #typed::checks::TakesNumbers<#target> },
            ),
        }
    }
}

/// The types that stand for the kinds of a block's operands. Compile errors show their names.
pub(crate) struct Kinds<'a> {
    library: &'a TokenStream,
    target: &'a TokenStream,
    wave_size: WaveSize,
    /// The traits of each, by its name.
    declared: BTreeMap<String, Vec<TokenStream>>,
}

impl<'a> Kinds<'a> {
    pub(crate) fn new(
        library: &'a TokenStream,
        target: &'a TokenStream,
        wave_size: WaveSize,
    ) -> Self {
        Self {
            library,
            target,
            wave_size,
            declared: BTreeMap::new(),
        }
    }

    /// `expression` as an operand, which compiles only if one of `fields` takes its type.
    pub(crate) fn check(
        &mut self,
        expression: &TokenStream,
        span: Span,
        fields: &[&OperandField],
    ) -> TokenStream {
        let (library, target) = (self.library, self.target);
        let all = BTreeSet::from_iter(fields.iter().flat_map(|field| values(field)));
        let (names, traits): (Vec<_>, _) =
            all.iter().map(|it| it.describe(library, target)).unzip();
        let name = names.join("Or") + "Operand";
        let (kind, size) = (format_ident!("{name}"), self.size(fields));
        self.declared.insert(name, traits);
        quote_spanned! {span=>
            #library::typed::checks::operand::<#target, #kind, #library::typed::checks::#size>(#expression)
        }
    }

    fn size(&self, fields: &[&OperandField]) -> TokenStream {
        let is_register = |value: &Value| *value <= Value::Sgpr;
        let registers = fields
            .iter()
            .filter(|field| values(field).iter().any(is_register));
        if registers.clone().any(|field| field.ty == Type::Mask) {
            return quote! { LaneMask };
        }
        let sizes = BTreeSet::from_iter(registers.map(|field| field.fixed_size(self.wave_size)));
        match Vec::from_iter(sizes)[..] {
            [Some(words)] => quote! { Words<#words> },
            _ => quote! { AnySize },
        }
    }

    pub(crate) fn declarations(&self) -> TokenStream {
        let declarations = self.declared.iter().map(|(name, traits)| {
            let name = format_ident!("{name}");
            quote! {
                enum #name {}
                #(#[diagnostic::do_not_recommend] impl #traits for #name {})*
            }
        });
        declarations.collect()
    }
}
