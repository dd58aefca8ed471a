//! Places a signature's operands in a form.

use super::encodings::{Binding, Is};
use super::field::{Bit, Field, Reference, Run, Words};
use super::find;
use super::format::FormatBuilder;
use super::selectors::Class;
use super::signature::{Argument, SourceModifiers};
use super::vocabulary::{Role, ValueType};
use crate::mirror::mirrored;

mirrored! {
    /// Where an operand's value comes from.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub enum Origin {
        /// The field holds a selector.
        #[default]
        Selector,
        /// The field holds a VGPR's number.
        VectorIndex,
        /// The field holds a number.
        Immediate,
        /// It is always the literal.
        Literal,
        /// It is always VCC.
        Vcc,
        /// It is always `off`.
        Off,
    }
}

/// One operand of a format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct OperandField<'a> {
    /// What it is for.
    pub role: &'a str,
    /// Its type.
    pub ty: &'a str,
    /// Whether it is read.
    pub read: bool,
    /// Whether it is written.
    pub written: bool,
    /// Where its value comes from.
    pub origin: Origin,
    /// Its bits.
    pub field: Field,
    /// The field is shifted left by this.
    pub shift: u8,
    /// What it may be.
    pub takes: Class,
    /// What it may be in code that is decoded, which can be more than an assembler takes.
    pub decodes: Class,
    /// Whether it is a float to source modifiers, whatever its type.
    pub is_float: bool,
    /// Its size in registers, with 32 lanes and with 64.
    pub words: [u8; 2],
    /// Each of these bits adds a register.
    pub plus: Vec<Bit>,
    /// Which part of a listed address it is, and how many there is room for.
    pub part: Option<(u8, u8)>,
    /// Whether text may leave it out.
    pub optional: bool,
    /// The role whose top bits in MODE a VGPR gets here.
    pub msb: Option<&'a str>,
    /// The bit that negates it.
    pub neg: Option<Bit>,
    /// The bit that takes its absolute value.
    pub abs: Option<Bit>,
    /// The bit that sign-extends it.
    pub sext: Option<Bit>,
    /// The bit that chooses the upper half of a VGPR.
    pub high: Option<Bit>,
    /// The bit that turns a VGPR into an AGPR.
    pub acc: Option<Bit>,
    /// The bit that makes a VGPR's number a selector.
    pub scalar: Option<Bit>,
    /// The bit without which it is `off`.
    pub enable: Option<Bit>,
    /// The bit whose inverse is its lowest.
    pub opposite: Option<Bit>,
}

impl OperandField<'_> {
    /// Every bit that it uses.
    pub(super) fn bits(&self) -> Words {
        let flags = [
            self.neg,
            self.abs,
            self.sext,
            self.high,
            self.acc,
            self.scalar,
            self.enable,
        ];
        let flags = flags.iter().flatten().chain(&self.plus);
        Field(flags.map(|&at| Run { at, width: 1 }).collect()).mask() | self.field.mask()
    }
}

pub(super) fn lay_out<'a>(
    builder: &FormatBuilder<'a, '_>,
) -> Result<Vec<OperandField<'a>>, String> {
    let mut operands = Vec::new();
    for argument in &builder.signature.args {
        // A form that drops an operand takes its role from the traits.
        if builder.traits.contains(&argument.role.as_str()) {
            let placed = Cascade::of(argument, builder).operands();
            operands.extend(placed.map_err(|error| format!("`{}`: {error}", argument.role))?);
        }
    }
    Ok(operands)
}

/// What the clauses of a form say about one operand, each with the word that its piece starts at.
struct Cascade<'a, 'd> {
    builder: &'d FormatBuilder<'a, 'd>,
    argument: &'a Argument,
    bindings: Vec<(&'a Binding, u8)>,
}

impl<'a, 'd> Cascade<'a, 'd> {
    fn of(argument: &'a Argument, builder: &'d FormatBuilder<'a, 'd>) -> Self {
        let mut bindings = Vec::new();
        for clause in &builder.clauses {
            let all = clause.keys.operands.0.iter();
            let own = all.filter(|(role, _)| *role == argument.role);
            bindings.extend(own.map(|(_, binding)| (binding, clause.start)));
        }
        Self {
            builder,
            argument,
            bindings,
        }
    }

    /// The last value given for a key.
    fn last<T>(&self, key: impl Fn(&'a Binding) -> Option<T>) -> Option<T> {
        let mut bindings = self.bindings.iter().rev();
        bindings.find_map(|(binding, _)| key(binding))
    }

    fn field(&self, key: fn(&Binding) -> &Option<Reference>) -> Result<Field, String> {
        for &(binding, start) in self.bindings.iter().rev() {
            if let Some(reference) = key(binding) {
                return self.builder.fields.resolve(reference, start);
            }
        }
        Ok(Field::default())
    }

    fn bit(&self, key: fn(&Binding) -> &Option<Reference>) -> Result<Option<Bit>, String> {
        Ok(self.field(key)?.bit(0))
    }

    fn list(&self, key: fn(&Binding) -> &[Reference]) -> Result<Vec<Field>, String> {
        let mut fields = Vec::new();
        for &(binding, start) in &self.bindings {
            for reference in key(binding) {
                fields.push(self.builder.fields.resolve(reference, start)?);
            }
        }
        Ok(fields)
    }

    /// The operand's operand, or one for each part of a listed address.
    fn operands(&self) -> Result<Vec<OperandField<'a>>, String> {
        let parts = self.list(|binding| &binding.parts)?;
        if parts.is_empty() {
            return Ok(vec![self.operand(self.field(|binding| &binding.field)?)?]);
        }
        let count = parts.len() as u8;
        let operand = |(field, index)| {
            let part = Some((index, count));
            self.operand(field)
                .map(|operand| OperandField { part, ..operand })
        };
        parts.into_iter().zip(0..).map(operand).collect()
    }

    fn operand(&self, field: Field) -> Result<OperandField<'a>, String> {
        let vocabulary = &self.builder.set.vocabulary;
        let Argument { role, ty, .. } = self.argument;
        let ty = self.last(|binding| binding.ty.as_ref()).unwrap_or(ty);
        let Role {
            written, ref msb, ..
        } = *find(&vocabulary.roles, role)?;
        let msb = self.last(|binding| binding.msb.as_ref()).or(msb.as_ref());
        let both = self.last(|binding| binding.rw);
        let both = both.unwrap_or(self.argument.read_and_written);
        let mut operand = OperandField {
            role,
            ty,
            read: both || !written,
            written: both || written,
            optional: self.last(|binding| binding.optional).unwrap_or(false),
            msb: msb
                .map(|it| find(&vocabulary.roles, it).map(|it| &*it.name))
                .transpose()?,
            ..OperandField::default()
        };
        let value = vocabulary.value_type(ty)?;
        if let Some(ty) = value {
            let words = self.last(|binding| binding.words);
            operand.words = words.map_or([ty.words, ty.wave64.unwrap_or(ty.words)], |n| [n; 2]);
        }
        match (self.last(|binding| binding.is), value) {
            (Some(Is::Literal), _) => operand.origin = Origin::Literal,
            (Some(Is::Vcc), _) => operand.origin = Origin::Vcc,
            (Some(Is::Off), _) => operand.origin = Origin::Off,
            _ if field.width() == 0 => return Err(
                "a form has no field for it; use a role that its encodings list under `operands`"
                    .to_owned(),
            ),
            (_, None) if field.0.len() <= Field::MAX_RUNS => {
                operand.origin = Origin::Immediate;
                operand.field = field;
            }
            (_, Some(ty)) if field.0.len() == 1 => {
                operand.field = field;
                self.place_registers(&mut operand, ty)?;
                self.place_modifiers(&mut operand, ty)?;
            }
            _ => return Err("its field has too many runs".to_owned()),
        }
        Ok(operand)
    }

    fn place_registers(&self, operand: &mut OperandField, ty: &ValueType) -> Result<(), String> {
        let selectors = &self.builder.set.selectors;
        let bound = ty.takes.as_ref();
        let bound = bound.or_else(|| self.last(|binding| binding.takes.as_ref()));
        operand.takes = match (self.argument.class, bound) {
            (Some(class), _) => class,
            (None, Some(class)) => selectors.class(class)?,
            (None, None) => return Err("nothing says what it takes".to_owned()),
        };
        for clause in &self.builder.clauses {
            if let Some(refused) = &clause.keys.refuses {
                operand.takes.0 &= !selectors.class(refused)?.0;
            }
        }
        let scale = self.last(|binding| binding.scale).unwrap_or(1);
        operand.shift = scale.trailing_zeros() as u8;
        operand.acc = self.bit(|binding| &binding.acc)?;
        operand.scalar = self.bit(|binding| &binding.scalar)?;
        operand.enable = self.bit(|binding| &binding.enable)?;
        operand.opposite = self.bit(|binding| &binding.opposite)?;
        let plus = self.list(|binding| &binding.plus)?;
        operand.plus = plus.iter().filter_map(|field| field.bit(0)).collect();

        // Eight bits reach the scalars or the VGPRs, but not both.
        let vector = selectors.class("vgpr agpr")?;
        let reach = operand.field.width() + operand.shift;
        if reach > 9 || operand.plus.len() > 2 {
            return Err("a selector has at most nine bits, and two under `plus`".to_owned());
        }
        if reach < 9 && operand.takes.meets(vector) {
            operand.origin = Origin::VectorIndex;
            if operand.scalar.is_none() {
                operand.takes.0 &= vector.0;
            }
        }
        if operand.acc.is_some() {
            operand.takes.0 |= vector.0;
        }
        operand.decodes = operand.takes;
        if let Some(more) = self.last(|binding| binding.decodes.as_ref()) {
            operand.decodes.0 |= selectors.class(more)?.0;
        }
        Ok(())
    }

    fn place_modifiers(&self, operand: &mut OperandField, ty: &ValueType) -> Result<(), String> {
        operand.is_float = ty.is_float() || self.argument.modifiers == SourceModifiers::Float;
        match self.argument.modifiers {
            SourceModifiers::Plain => {}
            SourceModifiers::Integer => operand.sext = self.bit(|binding| &binding.sext)?,
            SourceModifiers::Negation => operand.neg = self.bit(|binding| &binding.neg)?,
            SourceModifiers::Float => {
                operand.neg = self.bit(|binding| &binding.neg)?;
                operand.abs = self.bit(|binding| &binding.abs)?;
            }
        }
        let FormatBuilder {
            viewpoint, traits, ..
        } = self.builder;
        let is_half_dst = operand.written && traits.contains(&"half_dst");
        let halves = (ty.half && !traits.contains(&"fake16")) || is_half_dst;
        if halves && viewpoint.is_in(viewpoint.targets.set("true16")?) {
            operand.high = self.bit(|binding| &binding.high)?;
        }
        Ok(())
    }
}
