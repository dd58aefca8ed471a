//! Merges the forms of each mnemonic into the signatures of its methods.

use std::collections::{BTreeMap, BTreeSet};

use wavetrap_spec::instructions::{Form, Format, Forms, InstructionSet, OperandField, Origin};
use wavetrap_spec::targets::TargetSet;

/// What an operand can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Vgpr,
    Agpr,
    Sgpr,
    Inline,
    Label,
    Hwreg,
    Message,
    Sendmsg,
    Waitcnt,
    Depctr,
    DelayAlu,
    Version,
    GprIdx,
    Off,
    Number,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    Words(u8),
    LaneMask,
    Any,
}

pub(super) struct Parameter<'a> {
    pub(super) role: &'a str,
    pub(super) values: BTreeSet<Value>,
    /// The targets on which it can be any number.
    pub(super) numbers: TargetSet,
    /// It has none if it is never a register.
    pub(super) size: Option<Size>,
}

pub(super) struct Method<'a> {
    pub(super) name: String,
    pub(super) mnemonic: &'a str,
    pub(super) targets: TargetSet,
    pub(super) parameters: Vec<Parameter<'a>>,
    pub(super) forms: Vec<(TargetSet, &'a Format<'a>)>,
}

/// The operands that a method has. A listed address is one, and the code of `s_endpgm` is none.
fn operands<'a>(format: &'a Format<'a>) -> impl Iterator<Item = &'a OperandField<'a>> {
    let is_left_out = |operand: &OperandField| operand.ty == "end_code";
    format.operands.iter().filter(move |operand| {
        operand.part.is_none_or(|(part, _)| part == 0) && !is_left_out(operand)
    })
}

/// Whether it is the form of a flat access that has a base address, which gets methods of its own.
fn has_flat_base(format: &Format) -> bool {
    format.encoding == "flat" && format.operands.iter().any(|it| it.role == "saddr")
}

pub(super) fn methods<'a>(set: &'a InstructionSet, forms: &'a Forms<'a>) -> Vec<Method<'a>> {
    let mut by_name = BTreeMap::<_, BTreeMap<_, Vec<&Form>>>::new();
    for form in &forms.forms {
        let format = &forms.formats[form.format];
        let count = (has_flat_base(format), operands(format).count());
        for name in form.row.mnemonics() {
            by_name
                .entry(name)
                .or_default()
                .entry(count)
                .or_default()
                .push(form);
        }
    }
    let mut methods = Vec::new();
    for (mnemonic, by_count) in by_name {
        for (with_base, suffix) in [(false, ""), (true, "_saddr")] {
            let groups = by_count.iter().filter(|((it, _), _)| *it == with_base);
            let own = groups.map(|(_, group)| Method::new(set, forms, mnemonic, group));
            let mut own = Vec::from_iter(own);
            own.iter_mut().for_each(|method| method.name += suffix);
            add_suffixes(&mut own);
            methods.append(&mut own);
        }
    }
    methods
}

/// Tells apart the methods of one mnemonic, which come by rising count of operands.
fn add_suffixes(methods: &mut [Method]) {
    let [short, longer @ ..] = methods else {
        return;
    };
    for long in longer {
        let is_new = |role| {
            long.parameters.iter().any(|it| it.role == role)
                && !short.parameters.iter().any(|it| it.role == role)
        };
        let format = long.forms[0].1;
        let suffix = match () {
            () if short
                .forms
                .iter()
                .all(|(_, it)| it.modifiers.iter().any(|it| it.modifier == "lds"))
                && is_new("dst") =>
            {
                short.name += "_lds";
                continue;
            }
            () if format.traits.contains(&"atomic") => "_rtn".into(),
            () if is_new("carry_out") => "_co".into(),
            () if is_new("dst") => "_dst".into(),
            () => format!("_{}", long.parameters.len()),
        };
        long.name += &suffix;
    }
}

impl<'a> Method<'a> {
    fn new(set: &InstructionSet, forms: &'a Forms<'a>, mnemonic: &'a str, group: &[&Form]) -> Self {
        let mut method = Self {
            name: mnemonic.into(),
            mnemonic,
            targets: TargetSet::EMPTY,
            parameters: Vec::new(),
            forms: group
                .iter()
                .map(|form| (form.targets, &forms.formats[form.format]))
                .collect(),
        };
        for &(targets, format) in &method.forms {
            method.targets |= targets;
            for (index, operand) in operands(format).enumerate() {
                if index == method.parameters.len() {
                    let (values, numbers) = (BTreeSet::new(), TargetSet::EMPTY);
                    method.parameters.push(Parameter {
                        role: operand.role,
                        values,
                        numbers,
                        size: None,
                    });
                }
                method.parameters[index].admit(set, operand, targets);
            }
        }
        method
    }
}

impl Parameter<'_> {
    fn admit(&mut self, set: &InstructionSet, operand: &OperandField, targets: TargetSet) {
        let takes = |class: &&str| {
            set.selectors
                .class(class)
                .is_ok_and(|it| it.meets(operand.takes))
        };
        let values = match (operand.origin, operand.ty) {
            (Origin::Off, _) => vec![Value::Off],
            (Origin::Vcc, _) => vec![Value::Sgpr],
            (Origin::Immediate, "branch") => vec![Value::Label, Value::Number],
            (Origin::Immediate, "hwreg") => vec![Value::Hwreg, Value::Number],
            (Origin::Immediate, "sendmsg") => vec![Value::Message, Value::Sendmsg, Value::Number],
            (Origin::Immediate, "waitcnt") => vec![Value::Waitcnt, Value::Number],
            (Origin::Immediate, "depctr") => vec![Value::Depctr, Value::Number],
            (Origin::Immediate, "delay_alu") => vec![Value::DelayAlu, Value::Number],
            (Origin::Immediate, "version") => vec![Value::Version, Value::Number],
            (Origin::Immediate, "gpr_idx") => vec![Value::GprIdx, Value::Number],
            (Origin::Immediate | Origin::Literal, _) => vec![Value::Number],
            _ => {
                let classes = [
                    ("vgpr", Value::Vgpr),
                    ("agpr", Value::Agpr),
                    ("sreg", Value::Sgpr),
                    ("inline", Value::Inline),
                    ("literal", Value::Number),
                ];
                let taken = classes
                    .into_iter()
                    .filter(|(class, _)| takes(class))
                    .map(|(_, value)| value);
                taken
                    .chain(
                        (operand.enable.is_some() || operand.words[0] == 0).then_some(Value::Off),
                    )
                    .collect()
            }
        };
        if values.contains(&Value::Number) {
            self.numbers |= targets;
        }
        if values.iter().any(|&value| value <= Value::Sgpr) {
            let size = size(set, operand);
            self.size = Some(if self.size.is_none_or(|known| known == size) {
                size
            } else {
                Size::Any
            });
        }
        self.values.extend(values);
    }
}

fn size(set: &InstructionSet, operand: &OperandField) -> Size {
    let ty = set.vocabulary.value_type(operand.ty).ok().flatten();
    match operand.words {
        _ if operand.ty == "mask" => Size::LaneMask,
        _ if ty.is_some_and(|it| it.sized.is_some()) || !operand.plus.is_empty() => Size::Any,
        [words, wave64] if words == wave64 => Size::Words(words),
        _ => Size::Any,
    }
}
