//! Emits the hardware registers, their fields, the messages, the counters and the lane patterns.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use wavetrap_spec::Problems;
use wavetrap_spec::registers::{Enumeration, Field, LaneControl, Layout, Registers, Swizzle};
use wavetrap_spec::targets::Targets;

use crate::tokens::{by_target, camel, open_enum, option, shouted, target_set};

pub(crate) fn emit() -> Result<TokenStream, Problems> {
    let spec = Registers::load(&Targets::load()?)?;
    let names = spec.layouts.iter().map(|layout| constant(&layout.name));
    let lists = spec.lists.iter().map(|list| {
        let name = list_name(&list.name);
        let names = by_target(&list.names, |names| quote! { &[#(#names),*] });
        quote! { static #name: ByTarget<&[&str]> = #names; }
    });
    let mut out = quote! {
        static LAYOUTS: &[&Layout] = &[#(&#names),*];
        #(#lists)*
    };
    out.extend(spec.enums.iter().map(enumeration));
    out.extend(spec.layouts.iter().map(layout));
    out.extend([messages(&spec), counters(&spec), lane_patterns(&spec)]);
    out.extend(descriptor_members(&spec));
    Ok(out)
}

/// The constant for a register or a field, whose name is in upper case already.
pub(crate) fn constant(name: &str) -> Ident {
    format_ident!("{name}")
}

/// The module of a register's fields.
pub(crate) fn module(layout: &str) -> Ident {
    format_ident!("{}", layout.to_ascii_lowercase())
}

/// The constant for `STATUS.SCC`, within the runtime's `registers`.
pub(crate) fn field_path(field: &Field) -> TokenStream {
    let (module, name) = (module(&field.layout), constant(&field.name));
    quote! { #module::#name }
}

fn list_name(name: &str) -> Ident {
    format_ident!("{}_NAMES", shouted(name))
}

fn enumeration(spec: &Enumeration) -> TokenStream {
    let (name, doc) = (camel(&spec.name), &spec.doc);
    let variants: Vec<_> = spec.values.iter().map(|value| camel(&value.name)).collect();
    let numbers: Vec<_> = spec.values.iter().map(|value| value.value).collect();
    let docs = spec.values.iter().map(|value| &value.doc);
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u32)]
        #[non_exhaustive]
        pub enum #name {
            #(#[doc = #docs] #variants = #numbers,)*
        }

        impl #name {
            /// The variant that a field's value stands for, unless the value is reserved.
            pub const fn from_value(value: u32) -> Option<Self> {
                match value {
                    #(#numbers => Some(Self::#variants),)*
                    _ => None,
                }
            }
        }
    }
}

fn layout(spec: &Layout) -> TokenStream {
    let Layout {
        name,
        doc,
        aliases,
        size,
        ..
    } = spec;
    let (constant_name, module) = (constant(name), module(name));
    let module_doc = format!("The fields of [`{name}`].");
    let targets = target_set(spec.on);
    let hwreg = by_target(&spec.hwreg, |id| id);
    let text = by_target(&spec.text, |names| quote! { &[#(#names),*] });
    let address = by_target(&spec.address, |address| address);
    let paths = spec.fields.iter().map(field_path);
    let fields = spec.fields.iter().map(field);
    quote! {
        #[doc = #doc]
        pub static #constant_name: Layout = Layout {
            name: #name,
            doc: #doc,
            aliases: &[#(#aliases),*],
            targets: #targets,
            size: #size,
            hwreg: #hwreg,
            text: #text,
            address: #address,
            fields: &[#(&#paths),*],
        };

        #[doc = #module_doc]
        pub mod #module {
            use super::*;
            #(#fields)*
        }
    }
}

fn field(spec: &Field) -> TokenStream {
    let Field { name, doc, .. } = spec;
    let (constant_name, layout) = (constant(name), constant(&spec.layout));
    let masks = by_target(&spec.masks, |mask| mask);
    let renamed = by_target(&spec.renamed, |name| name);
    let is_part = spec.whole.is_some();
    let values = spec.values.as_deref().map(list_name);
    let values = option(values.map(|name| quote! { &#name }));
    let counts = option(spec.counts.as_ref().map(|counts| {
        let (of, plus) = (&counts.of, counts.plus);
        let granules = by_target(&counts.granules, |granule| {
            let (wave32, wave64) = (granule.wave32, granule.wave64);
            quote! { [#wave32, #wave64] }
        });
        quote! { Counts { of: #of, plus: #plus, granules: #granules } }
    }));
    quote! {
        #[doc = #doc]
        pub static #constant_name: Field = Field {
            layout: &super::#layout,
            name: #name,
            doc: #doc,
            masks: #masks,
            renamed: #renamed,
            is_part: #is_part,
            values: #values,
            counts: #counts,
        };
    }
}

fn messages(spec: &Registers) -> TokenStream {
    let variants = spec.messages.iter().map(|m| (&*m.name, m.doc.clone()));
    let message_enum = open_enum("Message", "What `s_sendmsg` sends.", variants);
    let facts = spec.messages.iter().map(|message| {
        let text = format!("MSG_{}", message.name.to_ascii_uppercase());
        let id = by_target(&message.id, |id| id);
        let operations = message.operations.iter().map(|operation| {
            let (name, id, stream) = (&operation.name, operation.id, operation.stream);
            let targets = target_set(operation.on);
            quote! { Operation { name: #name, id: #id, targets: #targets, stream: #stream } }
        });
        quote! { MessageFacts { text: #text, id: #id, operations: &[#(#operations),*] } }
    });
    quote! {
        #message_enum
        static MESSAGES: [MessageFacts; Message::ALL.len()] = [#(#facts),*];
    }
}

fn counters(spec: &Registers) -> TokenStream {
    let variants = spec.counters.iter().map(|c| (&*c.name, c.doc.clone()));
    let counter_enum = open_enum("Counter", "A count of outstanding instructions.", variants);
    let limits = spec.counters.iter();
    let limits = limits.map(|counter| by_target(&counter.limit, |limit| limit));
    quote! {
        #counter_enum
        static COUNTER_LIMITS: [ByTarget<u32>; Counter::ALL.len()] = [#(#limits),*];
    }
}

fn lane_patterns(spec: &Registers) -> TokenStream {
    let variants = spec.lane_controls.iter().map(|c| (&*c.name, c.doc.clone()));
    let control_enum = open_enum("LaneControl", "A way for DPP to move lanes.", variants);
    let controls = spec.lane_controls.iter().map(|control| {
        let LaneControl { at, wide, .. } = control;
        let text = by_target(&control.text, |text| text);
        let arguments = option(control.arguments.as_ref().map(|range| {
            let (first, last) = (range.start(), range.end());
            quote! { (#first, #last) }
        }));
        let targets = target_set(control.on);
        quote! {
            ControlFacts { text: #text, at: #at, arguments: #arguments, targets: #targets, wide: #wide }
        }
    });
    let variants = spec.swizzles.iter();
    let variants = variants.map(|swizzle| (&*swizzle.name, format!("`{}`", swizzle.name)));
    let swizzle_enum = open_enum("Swizzle", "A form of `ds_swizzle_b32`'s offset.", variants);
    let swizzles = spec.swizzles.iter().map(|Swizzle { tag, mask, on, .. }| {
        let targets = target_set(*on);
        quote! { SwizzleFacts { tag: #tag, mask: #mask, targets: #targets } }
    });
    quote! {
        #control_enum
        #swizzle_enum
        static CONTROLS: [ControlFacts; LaneControl::ALL.len()] = [#(#controls),*];
        static SWIZZLES: [SwizzleFacts; Swizzle::ALL.len()] = [#(#swizzles),*];
    }
}

fn descriptor_members(spec: &Registers) -> TokenStream {
    let accessors = spec.kernel_descriptor.iter().map(|member| {
        let getter = format_ident!("{}", member.name);
        let setter = format_ident!("with_{}", member.name);
        let ty = format_ident!("{}", format!("{:?}", member.ty).to_ascii_lowercase());
        let (at, doc) = (member.at, &member.doc);
        let setter_doc = format!("The descriptor with another [`Self::{getter}`].");
        quote! {
            #[doc = #doc]
            pub const fn #getter(&self) -> #ty {
                #ty::from_le_bytes(self.member(#at))
            }

            #[doc = #setter_doc]
            #[must_use]
            pub const fn #setter(self, value: #ty) -> Self {
                self.with_member(#at, value.to_le_bytes())
            }
        }
    });
    let members = spec.kernel_descriptor.iter().map(|member| {
        let (name, doc, getter) = (&member.name, &member.doc, format_ident!("{}", member.name));
        let layout = member.layout.as_deref().map(constant);
        let layout = option(layout.map(|layout| quote! { &#layout }));
        quote! {
            Member { name: #name, doc: #doc, layout: #layout, value: self.#getter() as i64 }
        }
    });
    quote! {
        impl KernelDescriptor {
            #(#accessors)*

            /// Its members, by rising address.
            pub fn members(&self) -> impl Iterator<Item = Member> + use<> {
                [#(#members),*].into_iter()
            }
        }
    }
}
