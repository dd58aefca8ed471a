//! Emits where each form keeps its operands and modifiers.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use wavetrap_spec::instructions::{
    Bit, Field, InstructionSet, Layout, Origin, Setting, Shown, Slot, Vocabulary,
};

use crate::tokens::{Pool, camel, number};

pub(super) fn emit(set: &InstructionSet, layouts: &[Layout]) -> TokenStream {
    let mut emitter = Emitter {
        words: &set.vocabulary,
        slot_lists: Pool::new(),
        setting_lists: Pool::new(),
    };
    let count = layouts.len();
    let layouts: Vec<_> = layouts.iter().map(|each| emitter.layout(each)).collect();
    let slots = lists("SLOT", &emitter.slot_lists.values, |each| slot(each, set));
    let settings = lists("SETTING", &emitter.setting_lists.values, setting);
    quote! {
        #slots
        #settings
        pub(crate) static LAYOUTS: [Layout; #count] = [#(#layouts),*];
    }
}

/// Constants for lists and for their distinct members, which keeps the expansion small.
fn lists<T: Eq + std::hash::Hash>(
    kind: &str,
    lists: &[&[T]],
    tokens: impl Fn(&T) -> TokenStream,
) -> TokenStream {
    let ty = camel(kind);
    let mut members = Pool::new();
    let mut out = TokenStream::new();
    for (index, list) in lists.iter().enumerate() {
        let name = format_ident!("{kind}S_{index}");
        let list = list.iter().map(|member| members.index(member));
        let list = list.map(|index| format_ident!("{kind}_{index}"));
        out.extend(quote! { const #name: &[#ty] = &[#(#list),*]; });
    }
    for (index, member) in members.values.into_iter().enumerate() {
        let (name, value) = (format_ident!("{kind}_{index}"), tokens(member));
        out.extend(quote! { const #name: #ty = #value; });
    }
    out
}

struct Emitter<'a> {
    words: &'a Vocabulary,
    slot_lists: Pool<&'a [Slot<'a>]>,
    setting_lists: Pool<&'a [Setting<'a>]>,
}

impl<'a> Emitter<'a> {
    /// Whether some value of the operand is invalid, or announces a literal.
    fn needs_judging(&self, slot: &Slot) -> bool {
        let is_fixed_size = self
            .words
            .value_type(slot.ty)
            .ok()
            .flatten()
            .is_some_and(|it| it.sized.is_none());
        let is_one_vgpr = slot.words == [1, 1] && slot.plus.is_empty() && is_fixed_size;
        match slot.origin {
            Origin::Vcc | Origin::Off => false,
            Origin::Immediate => self.words.has_reserved_values(slot.ty, &slot.field),
            Origin::VectorIndex => !is_one_vgpr || slot.acc.or(slot.scalar).is_some(),
            Origin::Selector | Origin::Literal => true,
        }
    }

    fn layout(&mut self, layout: &'a Layout<'a>) -> TokenStream {
        let Layout { words, pattern, .. } = layout;
        let encoding = camel(layout.encoding);
        let suffix = camel(layout.suffix.unwrap_or("none"));
        let flow = camel(layout.flow);
        let slots = format_ident!("SLOTS_{}", self.slot_lists.index(&layout.slots));
        let settings = format_ident!("SETTINGS_{}", self.setting_lists.index(&layout.settings));
        let known = self.words.runtime_traits().enumerate();
        let traits = known.filter(|(_, known)| layout.traits.contains(&known.name.as_str()));
        let traits = number(traits.map(|(bit, _)| 1 << bit).sum::<u64>());
        let strict = number(pattern.strict.head());
        let [fixed, bits, ignored] = [pattern.fixed, pattern.bits, pattern.ignored];
        let [fixed, bits, ignored] = [fixed, bits, ignored].map(|words| words.head());

        let (mut modifiers, mut required, mut checked) = (0u64, 0u64, false);
        let (mut setting_bits, mut defaults, mut always_shown) = (0, 0, false);
        for setting in &layout.settings {
            let mut public = self.words.public_modifiers();
            let position = public.position(|known| known.name == setting.modifier);
            let member = 1 << position.unwrap_or_default();
            let own = setting.bits().head();
            let default = setting.field.spread(setting.default.into()).head();
            modifiers |= member;
            if setting.shown == Shown::Required || (default ^ bits) & fixed & own != 0 {
                required |= member;
            }
            setting_bits |= own;
            defaults |= default;
            always_shown |= setting.shown != Shown::Changed;
            checked |= self.words.has_reserved_values(setting.ty, &setting.field);
        }
        let judged = layout
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| self.needs_judging(slot));
        let judged = number(judged.map(|(index, _)| 1 << index).sum::<u32>());
        let screen = match checked || layout.encoding == "vopd" {
            true => quote! { Screen::CLOSED },
            false => quote! { Screen::new(#slots, #judged) },
        };
        let [fixed, bits, ignored, setting_bits, defaults] =
            [fixed, bits, ignored, setting_bits, defaults].map(number);
        let [modifiers, required] = [modifiers, required].map(number);
        let [reads, writes] = [layout.reads, layout.writes].map(|class| number(class.0));
        quote! {
            Layout {
                fixed: #fixed, strict: #strict, bits: #bits, ignored: #ignored,
                setting_bits: #setting_bits, defaults: #defaults,
                slots: #slots, settings: #settings,
                modifiers: Modifiers(#modifiers), required: Modifiers(#required),
                traits: #traits, reads: Class(#reads), writes: Class(#writes),
                encoding: Encoding::#encoding, suffix: Suffix::#suffix, flow: Flow::#flow,
                words: #words, always_shown: #always_shown, has_choices: #checked,
                judged: #judged, screen: #screen,
            }
        }
    }
}

fn field(field: &Field) -> TokenStream {
    let runs = field.0.iter().map(|run| {
        let (at, width) = (run.at, run.width);
        quote! { (#at, #width) }
    });
    quote! { Field::new(&[#(#runs),*]) }
}

fn bit(bit: Option<Bit>) -> TokenStream {
    bit.map_or(quote! { Bit::NONE }, |at| quote! { Bit(#at) })
}

fn slot(slot: &Slot, set: &InstructionSet) -> TokenStream {
    let (role, ty, field) = (camel(slot.role), camel(slot.ty), field(&slot.field));
    let access = camel(match (slot.read, slot.written) {
        (true, true) => "read_write",
        (false, true) => "write",
        _ => "read",
    });
    let origin = camel(&format!("{:?}", slot.origin));
    let [takes, decodes] = [slot.takes, slot.decodes].map(|class| number(class.0));
    let [wave32, wave64] = slot.words;
    let Slot {
        shift,
        optional,
        is_float,
        ..
    } = slot;
    let signs = [slot.neg, slot.abs, slot.sext, slot.high].map(bit);
    let [neg, abs, sext, high] = signs.map(|bit| quote! { Flag::new(#bit) });
    let flags = [slot.acc, slot.scalar, slot.enable, slot.opposite];
    let [acc, scalar, enable, opposite] = flags.map(bit);
    let plus = [0, 1].map(|index| bit(slot.plus.get(index).copied()));
    let (part, parts) = slot.part.unwrap_or_default();

    let value_type = set.vocabulary.value_type(slot.ty).ok().flatten();
    let in_field = |at| slot.field.0.iter().any(|run| at == run.at + 7);
    let half_in_field = slot.high.is_some_and(in_field);
    // Where only AGPRs will do, the VGPRs' selectors mean them.
    let only_agprs = set.selectors.class("agpr") == Ok(slot.takes);
    let moves_base = only_agprs && slot.decodes == slot.takes;
    let plain = matches!(slot.origin, Origin::Selector | Origin::VectorIndex)
        && flags == [None; 4]
        && slot.plus.is_empty()
        && !half_in_field
        && only_agprs == moves_base
        && value_type.is_some_and(|ty| ty.sized.is_none());
    let base = match (slot.origin, moves_base) {
        (Origin::VectorIndex, true) => quote! { FIRST_VGPR + AGPR_DISTANCE },
        (Origin::VectorIndex, false) => quote! { FIRST_VGPR },
        (_, true) => quote! { AGPR_DISTANCE },
        (_, false) => quote! { 0 },
    };
    let [part, parts] = [part, parts].map(Literal::u8_unsuffixed);
    quote! {
        Slot {
            role: Role::#role, ty: Type::#ty, access: Access::#access,
            origin: Origin::#origin, field: #field, shift: #shift, base: #base,
            number: ShiftedRun::new(#field.0[0], #shift),
            takes: Class(#takes), decodes: Class(#decodes), is_float: #is_float,
            words: [#wave32, #wave64], plus: [#(#plus),*],
            part: #part, parts: #parts, optional: #optional,
            neg: #neg, abs: #abs, sext: #sext, high: #high, half_in_field: #half_in_field,
            acc: #acc, scalar: #scalar, enable: #enable, opposite: #opposite, plain: #plain,
        }
    }
}

fn setting(setting: &Setting) -> TokenStream {
    let Setting {
        text,
        present,
        listed,
        default,
        ..
    } = setting;
    let (modifier, ty) = (camel(setting.modifier), camel(setting.ty));
    let field = field(&setting.field);
    let always_shown = setting.shown != Shown::Changed;
    quote! {
        Setting {
            modifier: Modifier::#modifier, text: #text, ty: Type::#ty, field: #field,
            present: #present, listed: #listed, default: #default,
            always_shown: #always_shown,
        }
    }
}
