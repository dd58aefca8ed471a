//! Emits where each form keeps its operands and modifiers.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use wavetrap_spec::instructions::{
    Bit, Field, Format, InstructionSet, ModifierField, OperandField, Origin, Shown, Vocabulary,
};

use crate::tokens::{Pool, camel, number, option};

pub(super) fn emit(set: &InstructionSet, formats: &[Format]) -> TokenStream {
    let mut emitter = Emitter {
        words: &set.vocabulary,
        operand_lists: Pool::new(),
        modifier_lists: Pool::new(),
    };
    let count = formats.len();
    let formats: Vec<_> = formats.iter().map(|each| emitter.format(each)).collect();
    let operands = lists("OPERAND_FIELD", &emitter.operand_lists.values, |each| {
        operand_field(each, set)
    });
    let modifiers = lists(
        "MODIFIER_FIELD",
        &emitter.modifier_lists.values,
        modifier_field,
    );
    quote! {
        #operands
        #modifiers
        pub(crate) static FORMATS: [Format; #count] = [#(#formats),*];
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
    operand_lists: Pool<&'a [OperandField<'a>]>,
    modifier_lists: Pool<&'a [ModifierField<'a>]>,
}

impl<'a> Emitter<'a> {
    /// Whether some value of the operand is invalid, or announces a literal.
    fn needs_validation(&self, operand: &OperandField) -> bool {
        let is_fixed_size = self
            .words
            .value_type(operand.ty)
            .ok()
            .flatten()
            .is_some_and(|it| it.sized.is_none());
        let is_one_vgpr = operand.words == [1, 1] && operand.plus.is_empty() && is_fixed_size;
        match operand.origin {
            Origin::Vcc | Origin::Off => false,
            Origin::Immediate => self.words.has_reserved_values(operand.ty, &operand.field),
            Origin::VectorIndex => !is_one_vgpr || operand.acc.or(operand.scalar).is_some(),
            Origin::Selector | Origin::Literal => true,
        }
    }

    fn format(&mut self, format: &'a Format<'a>) -> TokenStream {
        let Format { words, pattern, .. } = format;
        let encoding = camel(format.encoding);
        let suffix = camel(format.suffix.unwrap_or("none"));
        let flow = camel(format.flow);
        let operands = format_ident!(
            "OPERAND_FIELDS_{}",
            self.operand_lists.index(&format.operands)
        );
        let modifiers = format_ident!(
            "MODIFIER_FIELDS_{}",
            self.modifier_lists.index(&format.modifiers)
        );
        let known = self.words.runtime_traits().enumerate();
        let traits = known.filter(|(_, known)| format.traits.contains(&known.name.as_str()));
        let traits = number(traits.map(|(bit, _)| 1 << bit).sum::<u128>());
        let strict = number(pattern.strict.head());
        let [fixed, bits, ignored] = [pattern.fixed, pattern.bits, pattern.ignored];
        let [fixed, bits, ignored] = [fixed, bits, ignored].map(|words| words.head());

        let (mut modifier_set, mut required, mut checked) = (0u128, 0u128, false);
        let (mut modifier_bits, mut defaults, mut always_shown) = (0, 0, false);
        for modifier in &format.modifiers {
            let mut public = self.words.public_modifiers();
            let position = public.position(|known| known.name == modifier.modifier);
            let member = 1 << position.expect("the validator checks each modifier's `is`");
            let own = modifier.bits().head();
            let default = modifier.field.spread(modifier.default.into()).head();
            modifier_set |= member;
            if modifier.shown == Shown::Required || (default ^ bits) & fixed & own != 0 {
                required |= member;
            }
            modifier_bits |= own;
            defaults |= default;
            always_shown |= modifier.shown != Shown::Changed;
            checked |= self.words.has_reserved_values(modifier.ty, &modifier.field);
        }
        let validated = format
            .operands
            .iter()
            .enumerate()
            .filter(|(_, operand)| self.needs_validation(operand));
        let validated = number(validated.map(|(index, _)| 1 << index).sum::<u32>());
        let [fixed, bits, ignored, modifier_bits, defaults] =
            [fixed, bits, ignored, modifier_bits, defaults].map(number);
        let [modifier_set, required] = [modifier_set, required].map(number);
        let [reads, writes] = [format.reads, format.writes].map(|class| number(class.0));
        quote! {
            Format {
                fixed: #fixed, strict: #strict, bits: #bits, ignored: #ignored,
                modifier_bits: #modifier_bits, defaults: #defaults,
                operands: #operands, modifiers: #modifiers,
                modifier_set: ModifierSet(#modifier_set), required: ModifierSet(#required),
                traits: #traits, reads: Class(#reads), writes: Class(#writes),
                encoding: Encoding::#encoding, suffix: Suffix::#suffix, flow: Flow::#flow,
                words: #words, always_shown: #always_shown, has_choices: #checked,
                validated: #validated,
            }
        }
    }
}

fn field(field: &Field) -> TokenStream {
    let runs = field.0.iter().map(|run| {
        let (at, width) = (run.at, run.width);
        quote! { (#at, #width) }
    });
    quote! { Bits::new(&[#(#runs),*]) }
}

fn bit(bit: Option<Bit>) -> TokenStream {
    bit.map_or(quote! { Bit::NONE }, |at| quote! { Bit(#at) })
}

/// These bits, if they all lie in the first two words.
fn mask(mut bits: impl Iterator<Item = Bit>) -> Option<u64> {
    bits.try_fold(0, |mask, at| Some(mask | 1u64.checked_shl(at.into())?))
}

fn operand_field(operand: &OperandField, set: &InstructionSet) -> TokenStream {
    let (role, ty, field) = (
        camel(operand.role),
        camel(operand.ty),
        field(&operand.field),
    );
    let access = camel(match (operand.read, operand.written) {
        (true, true) => "read_write",
        (false, true) => "write",
        _ => "read",
    });
    let origin = camel(&format!("{:?}", operand.origin));
    let [takes, decodes] = [operand.takes, operand.decodes].map(|class| number(class.0));
    let [wave32, wave64] = operand.words;
    let OperandField {
        shift,
        optional,
        is_float,
        ..
    } = operand;
    let signs = [operand.neg, operand.abs, operand.sext, operand.high];
    let [neg, abs, sext, high] = signs.map(bit).map(|bit| quote! { Flag::new(#bit) });
    let flags = [
        operand.acc,
        operand.scalar,
        operand.enable,
        operand.opposite,
    ];
    let [acc, scalar, enable, opposite] = flags.map(bit);
    let plus = [0, 1].map(|index| bit(operand.plus.get(index).copied()));
    let (part, parts) = operand.part.unwrap_or_default();

    let value_type = set.vocabulary.value_type(operand.ty).ok().flatten();
    let in_field = |at| operand.field.0.iter().any(|run| at == run.at + 7);
    let half_in_field = operand.high.is_some_and(in_field);
    // Where only AGPRs will do, the VGPRs' selectors mean them.
    let only_agprs = set.selectors.class("agpr") == Ok(operand.takes);
    let moves_base = only_agprs && operand.decodes == operand.takes;
    let is_fixed = matches!(operand.origin, Origin::Selector | Origin::VectorIndex)
        && operand.enable.or(operand.opposite).is_none()
        && only_agprs == moves_base
        && value_type.is_some_and(|ty| ty.sized.is_none());
    let half = operand.high.filter(|_| half_in_field);
    let changes = [operand.acc, operand.scalar, half].into_iter().flatten();
    let plain_unless = mask(changes.chain(operand.plus.iter().copied()))
        .filter(|_| is_fixed && !operand.words.contains(&0));
    let plain = plain_unless == Some(0);
    let base = match (operand.origin, moves_base) {
        (Origin::VectorIndex, true) => quote! { FIRST_VGPR + AGPR_DISTANCE },
        (Origin::VectorIndex, false) => quote! { FIRST_VGPR },
        (_, true) => quote! { AGPR_DISTANCE },
        (_, false) => quote! { 0 },
    };
    let place = match (operand.origin, plain_unless) {
        (Origin::Off, _) => quote! { Place::OFF },
        (Origin::Vcc, _) => quote! { Place::VCC },
        (_, Some(_)) => {
            quote! { Place::of_selector(#field.0[0], #shift, #base, [#wave32, #wave64]) }
        }
        (_, None) => quote! { Place::NONE },
    };
    let exceptions = mask(signs.into_iter().flatten()).unwrap_or(u64::MAX);
    let exceptions = exceptions | plain_unless.unwrap_or(0);
    let immediate = match (operand.origin, exceptions) {
        (Origin::Immediate, 0) => quote! { ShortNumber::new(#field, Type::#ty.is_signed()) },
        _ => quote! { None },
    };
    let plain_unless = option(plain_unless);
    let msb = option(operand.msb.map(camel).map(|role| quote! { Role::#role }));
    let [part, parts] = [part, parts].map(Literal::u8_unsuffixed);
    quote! {
        OperandField {
            role: Role::#role, ty: Type::#ty, access: Access::#access,
            origin: Origin::#origin, bits: #field, shift: #shift, base: #base,
            number: ShiftedRun::new(#field.0[0], #shift),
            takes: Class(#takes), decodes: Class(#decodes), is_float: #is_float,
            words: [#wave32, #wave64], plus: [#(#plus),*],
            part: #part, parts: #parts, optional: #optional, msb: #msb,
            neg: #neg, abs: #abs, sext: #sext, high: #high, half_in_field: #half_in_field,
            acc: #acc, scalar: #scalar, enable: #enable, opposite: #opposite, plain: #plain,
            plain_unless: #plain_unless, immediate: #immediate,
            lookup: Lookup::new(Role::#role, Type::#ty, Access::#access, #exceptions, #place),
        }
    }
}

fn modifier_field(modifier: &ModifierField) -> TokenStream {
    let ModifierField {
        text,
        present,
        listed,
        default,
        ..
    } = modifier;
    let (name, ty) = (camel(modifier.modifier), camel(modifier.ty));
    let field = field(&modifier.field);
    let always_shown = modifier.shown != Shown::Changed;
    quote! {
        ModifierField {
            modifier: Modifier::#name, text: #text, ty: Type::#ty, bits: #field,
            present: #present, listed: #listed, default: #default,
            always_shown: #always_shown,
        }
    }
}
