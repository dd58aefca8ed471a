//! Emits the classes of instructions, their unnamed effects, and what they wait for.

use proc_macro2::TokenStream;
use quote::quote;
use wavetrap_spec::Problems;
use wavetrap_spec::effects::{Effect, Effects, HwregUse, Wait};

use crate::conditions::{condition, field, file_ranges, quantity};
use crate::tokens::{camel, open_enum, option};

pub(crate) fn emit() -> Result<TokenStream, Problems> {
    let spec = Effects::load()?;
    let variants = spec.classes.iter().map(|it| (&*it.name, it.doc.clone()));
    let doc = "A set of instructions that hardware treats alike. An instruction may be in several.";
    let class_enum = open_enum("InstructionClass", doc, variants);
    let classes = spec.classes.iter().map(|it| condition(&it.condition));
    let effects = spec.effects.iter().map(effect);
    let waits = spec.waits.iter().map(wait);
    Ok(quote! {
        #class_enum
        pub(super) static CLASSES: [Condition; InstructionClass::ALL.len()] = [#(#classes),*];
        pub(super) static EFFECTS: &[Effect] = &[#(#effects),*];
        pub(super) static WAITS: &[Wait] = &[#(#waits),*];
    })
}

fn effect(spec: &Effect) -> TokenStream {
    let hwregs = |uses: &[HwregUse]| {
        let uses = uses.iter().map(|it| match it {
            HwregUse::Operand => quote! { HwregUse::Operand },
            HwregUse::Field(spec) => {
                let field = field(spec);
                quote! { HwregUse::Field(#field) }
            }
        });
        quote! { &[#(#uses),*] }
    };
    let spaces = |names: &[String]| {
        let names = names.iter().map(|name| camel(name));
        quote! { &[#(AddressSpace::#names),*] }
    };
    let condition = condition(&spec.condition);
    let keeps = option(
        spec.keeps
            .as_deref()
            .map(camel)
            .map(|it| quote! { Role::#it }),
    );
    let (reads, writes) = (file_ranges(&spec.reads), file_ranges(&spec.writes));
    let (gets, sets) = (hwregs(&spec.gets), hwregs(&spec.sets));
    let (loads, stores) = (spaces(&spec.loads), spaces(&spec.stores));
    quote! {
        Effect {
            condition: #condition,
            keeps: #keeps,
            reads: #reads,
            writes: #writes,
            gets: #gets,
            sets: #sets,
            loads: #loads,
            stores: #stores,
        }
    }
}

fn wait(spec: &Wait) -> TokenStream {
    let condition = condition(&spec.condition);
    let counters = spec.counts.iter().map(|(name, _)| camel(name));
    let counts = spec.counts.iter().map(|(_, count)| quantity(count));
    quote! { Wait { condition: #condition, counts: &[#((Counter::#counters, #counts)),*] } }
}
