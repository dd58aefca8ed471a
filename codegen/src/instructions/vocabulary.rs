//! Emits the roles, types, modifiers, traits and encodings.

use proc_macro2::TokenStream;
use quote::quote;
use wavetrap_spec::instructions::{
    Choice, Dimension, InstructionSet, Origin, Piece, Sign, ValueType, Vocabulary,
};

use crate::tokens::{camel, mirror, open_enum, target_set};

pub(crate) fn emit(set: &InstructionSet) -> TokenStream {
    let words = &set.vocabulary;
    let roles = words.roles.iter().map(|r| (&*r.name, r.doc.clone()));
    let flows = words.flows.iter().map(|f| (&*f.name, f.doc.clone()));
    let modifiers = words.public_modifiers();
    let modifiers = modifiers.map(|m| (&*m.name, m.doc.clone().unwrap_or_default()));
    let traits = words.runtime_traits().map(|t| (&*t.name, t.doc.clone()));
    let [vopd_banks, vopd3_banks] = [&words.vopd_banks, &words.vopd3_banks].map(|banks| {
        let banks = banks.0.iter().map(|(role, banks)| {
            let role = camel(role);
            quote! { (Role::#role, #banks) }
        });
        quote! { &[#(#banks),*] }
    });
    TokenStream::from_iter([
        open_enum("Role", "What an operand is for.", roles),
        open_enum("Flow", "Where a wave goes after an instruction.", flows),
        open_enum("Modifier", "A named value after the operands.", modifiers),
        open_enum("Trait", "A property of an instruction's form.", traits),
        mirror::<Origin>(),
        mirror::<Sign>(),
        encodings(set),
        types(words),
        dimensions(&words.dimensions),
        quote! {
            /// How many VGPR banks the sources of each role have in a VOPD pair.
            pub(crate) const VOPD_BANKS: &[(Role, u8)] = #vopd_banks;
            /// The same for a VOPD3 pair.
            pub(crate) const VOPD3_BANKS: &[(Role, u8)] = #vopd3_banks;
        },
    ])
}

fn encodings(set: &InstructionSet) -> TokenStream {
    let units = &set.vocabulary.units;
    let variants = units.iter().map(|unit| (&*unit.name, unit.doc.clone()));
    let unit_enum = open_enum("Unit", "What executes an instruction.", variants);
    let scalar = units.iter().map(|unit| unit.scalar);
    let variants = set.public_encodings();
    let variants = variants.filter_map(|piece| Some((piece.name(), piece.doc()?.to_owned())));
    let encoding_enum = open_enum(
        "Encoding",
        "An arrangement of an instruction's bits.",
        variants,
    );
    let units = set.public_encodings().filter_map(Piece::unit).map(camel);
    quote! {
        #unit_enum
        #encoding_enum
        const UNITS: [Unit; Encoding::ALL.len()] = [#(Unit::#units),*];
        const SCALAR_UNITS: [bool; Unit::ALL.len()] = [#(#scalar),*];
    }
}

fn types(words: &Vocabulary) -> TokenStream {
    let values = words.values.iter().map(|ty| (&*ty.name, describe(ty)));
    let immediates = words
        .immediates
        .iter()
        .map(|ty| (&*ty.name, ty.doc.clone()));
    let doc = "The type of an operand or a modifier.";
    let type_enum = open_enum("Type", doc, values.chain(immediates));
    let values = words.values.iter().map(|ty| {
        let ValueType { half, sizes, .. } = ty;
        let element = camel(&ty.element);
        let written_as = camel(ty.written_as.as_ref().unwrap_or(&ty.element));
        let sizing = camel(ty.sized.as_deref().unwrap_or("fixed"));
        quote! {
            TypeFacts {
                element: Element::#element,
                written_as: Element::#written_as,
                half: #half,
                sizing: Sizing::#sizing,
                sizes: &[#(#sizes),*],
                ..TypeFacts::PLAIN
            }
        }
    });
    let immediates = words.immediates.iter().map(|ty| {
        let sign = camel(&format!("{:?}", ty.sign));
        let choices = ty.choices.iter().flat_map(choices);
        let by_number = ty.by_number;
        quote! {
            TypeFacts {
                sign: Sign::#sign,
                choices: &[#(#choices),*],
                by_number: #by_number,
                ..TypeFacts::PLAIN
            }
        }
    });
    quote! {
        #type_enum
        static TYPES: [TypeFacts; Type::ALL.len()] = [#(#values,)* #(#immediates,)*];
    }
}

fn describe(ty: &ValueType) -> String {
    let registers = if ty.words == 1 {
        "register"
    } else {
        "registers"
    };
    let plain = || format!("`{}`, in {} {registers}.", ty.name, ty.words);
    ty.doc.clone().unwrap_or_else(plain)
}

fn choices(choice: &Choice) -> impl Iterator<Item = TokenStream> {
    let targets = target_set(choice.targets);
    let scopes = match choice.scopes.as_slice() {
        [] => u8::MAX,
        scopes => scopes.iter().map(|scope| 1 << scope).sum(),
    };
    choice.values().map(move |(value, name)| {
        quote! { Choice { value: #value, name: #name, scopes: #scopes, targets: #targets } }
    })
}

fn dimensions(dimensions: &[Dimension]) -> TokenStream {
    let dimensions = dimensions.iter().map(|dimension| {
        let Dimension {
            name,
            coordinates,
            gradients,
            multisampled,
        } = dimension;
        quote! {
            Dimension {
                name: #name,
                coordinates: #coordinates,
                gradients: #gradients,
                multisampled: #multisampled,
            }
        }
    });
    quote! {
        /// The values of `dim`, from 0.
        pub static DIMENSIONS: &[Dimension] = &[#(#dimensions),*];
    }
}
