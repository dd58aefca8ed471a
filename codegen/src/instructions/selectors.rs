//! Emits the register files, the inline constants and what each selector means.

use half::f16;
use proc_macro2::TokenStream;
use quote::quote;
use wavetrap_spec::instructions::{ConstantBus, InstructionSet, Selectors, Shape};

use crate::tokens::{Pool, by_target, camel, mirror, number, open_enum};

pub(crate) fn emit(set: &InstructionSet) -> TokenStream {
    let ConstantBus { named, unnamed } = set.selectors.bus;
    let [named, unnamed] = [named.0, unnamed.0];
    let (escapes, meanings) = (escapes(set), meanings(set));
    quote! {
        #escapes
        #meanings
        /// The files that take the constant bus as operands.
        pub(crate) const CONSTANT_BUS: Class = Class(#named);
        /// The files that take the constant bus where no operand names them.
        pub(crate) const CONSTANT_BUS_UNNAMED: Class = Class(#unnamed);
    }
}

fn escapes(set: &InstructionSet) -> TokenStream {
    let escapes = &set.selectors.escapes;
    let variants = escapes.iter().map(|word| (&*word.name, word.doc.clone()));
    let escape_enum = open_enum("Escape", "A word that a selector announces.", variants);
    let selectors = escapes.iter().map(|escape| {
        let selectors = escape.at.values(&set.targets);
        by_target(&selectors, |&&at| u16::from(at))
    });
    quote! {
        #escape_enum
        static ESCAPES: [ByTarget<u16>; Escape::ALL.len()] = [#(#selectors),*];
    }
}

pub(crate) fn files(set: &InstructionSet) -> TokenStream {
    let files = &set.selectors.files;
    let shape_enum = mirror::<Shape>();
    let variants = files.iter().map(|file| (&*file.name, file.doc.clone()));
    let file_enum = open_enum(
        "RegisterFile",
        "A run of registers with one name.",
        variants,
    );
    let facts = files.iter().map(|file| {
        let text = file.text.as_ref().unwrap_or(&file.name);
        let (aliases, is_vector) = (&file.aliases, file.vector);
        let shape = camel(&format!("{:?}", file.shape));
        let alignment = file.align.unwrap_or(1);
        let ranges = file.at.values(&set.targets);
        let selectors = by_target(&ranges, |range| {
            let (first, last) = (range.0.start(), range.0.end());
            quote! { (#first, #last) }
        });
        quote! {
            FileFacts {
                text: #text,
                aliases: &[#(#aliases),*],
                shape: Shape::#shape,
                is_vector: #is_vector,
                alignment: #alignment,
                selectors: #selectors,
            }
        }
    });
    quote! {
        #file_enum
        #shape_enum
        static FILES: [FileFacts; RegisterFile::ALL.len()] = [#(#facts),*];
    }
}

pub(crate) fn constants(set: &InstructionSet) -> TokenStream {
    let selectors = &set.selectors;
    let runs = selectors.integers.iter().map(|run| {
        let (at, from, to) = (run.at, run.from, run.to);
        quote! { IntegerRun { at: #at, from: #from, to: #to } }
    });
    let floats = selectors.floats.iter().map(|float| {
        let at = float.at;
        let double = float.value.to_bits();
        let single = (float.value as f32).to_bits();
        let half = f16::from_f32(float.value as f32).to_bits();
        let long_text = format!("{:?}", float.value);
        let text = float.single.as_ref().unwrap_or(&long_text);
        quote! {
            InlineFloat {
                at: #at,
                half: #half,
                single: #single,
                double: #double,
                text: #text,
                long_text: #long_text,
            }
        }
    });
    quote! {
        const INLINE_INTEGERS: &[IntegerRun] = &[#(#runs),*];
        const INLINE_FLOATS: &[InlineFloat] = &[#(#floats),*];
    }
}

/// The bytes of the runtime's `Meaning`: kind, index, room and alignment less one.
type Meaning = [u8; 4];

const RESERVED: Meaning = [31, 0, 0, 0];

fn meanings(set: &InstructionSet) -> TokenStream {
    let mut tables = Pool::new();
    let targets = 0..set.targets.targets.len();
    let choices: Vec<_> = targets
        .map(|target| number(tables.index(meanings_on(set, target))))
        .collect();
    let count = tables.values.len();
    let tables = tables.values.iter().map(|table| {
        let entries = table.iter().map(|&entry| number(u32::from_le_bytes(entry)));
        quote! { Meanings::new([#(#entries),*]) }
    });
    quote! {
        pub(crate) const TABLE_OF_TARGET: [usize; Target::ALL.len()] = [#(#choices),*];
        pub(crate) static MEANING_TABLES: [Meanings; #count] = [#(#tables),*];
        pub(crate) static MEANINGS: [&Meanings; Target::ALL.len()] =
            [#(&MEANING_TABLES[#choices]),*];
    }
}

fn meanings_on(set: &InstructionSet, target: usize) -> Vec<Meaning> {
    let selectors = &set.selectors;
    let mut table = vec![RESERVED; Selectors::COUNT.into()];
    for (file, kind) in selectors.files.iter().zip(0..) {
        let Some(range) = file.at.on(&set.targets, target) else {
            continue;
        };
        let first = *range.0.start();
        let last = file
            .overrun
            .on(&set.targets, target)
            .unwrap_or(range.0.end());
        for at in range.0.clone() {
            let room = match file.shape {
                Shape::Source => u8::MAX,
                _ => u8::try_from(last + 1 - at).unwrap_or(u8::MAX),
            };
            let alignment = file.align.unwrap_or(1);
            table[usize::from(at)] = [kind, (at - first) as u8, room, alignment - 1];
        }
    }
    let inline = selectors.files.len() as u8;
    let floats = selectors.floats.iter();
    let floats = floats.filter_map(|it| it.targets.contains(target).then_some(it.at));
    for at in selectors.inline_integers().map(|(at, _)| at).chain(floats) {
        table[usize::from(at)] = [inline, 0, u8::MAX, 0];
    }
    for (escape, kind) in selectors.escapes.iter().zip(inline + 1..) {
        if let Some(&at) = escape.at.on(&set.targets, target) {
            table[usize::from(at)] = [kind, 0, u8::MAX, 0];
        }
    }
    table
}
