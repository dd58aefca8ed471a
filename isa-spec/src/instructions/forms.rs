//! Crosses the rows with the forms of their formats.

use std::collections::HashMap;
use std::sync::Arc;

use super::InstructionSet;
use super::decoding::{self, DecodeTable};
use super::field::{Field, Words};
use super::format::{self, Fault, Format, Template};
use super::rows::Row;
use super::signature::Signature;
use super::viewpoint::Viewpoint;
use crate::Problems;
use crate::targets::TargetSet;

/// One way to encode one row.
#[derive(Clone, Debug)]
pub struct Form<'a> {
    /// The row.
    pub row: &'a Row<'a>,
    /// The targets of the row that have this form.
    pub targets: TargetSet,
    /// An index into [`Forms::formats`].
    pub format: usize,
    /// The part of the opcode that is in the first word, in its place.
    pub op_bits: u32,
    /// The bits that this part takes.
    pub op_mask: u32,
}

/// Every form of every row.
#[derive(Debug)]
pub struct Forms<'a> {
    /// The forms. On any one target, a row's are in the order that the assembler tries them.
    pub forms: Vec<Form<'a>>,
    /// The distinct formats.
    pub formats: Vec<Format<'a>>,
    /// A table for each set of targets that have the same forms.
    pub tables: Vec<DecodeTable>,
}

/// A template whose format has been given its index.
struct Outline {
    format: usize,
    op_field: Field,
    op_base: u32,
}

/// A signature's forms on each kind of target.
type Outlines<'a> = Vec<(TargetSet, Result<Vec<Outline>, Fault<'a>>)>;

#[derive(Default)]
struct Builder<'a> {
    forms: Vec<Form<'a>>,
    formats: Vec<Format<'a>>,
    indices: HashMap<Format<'a>, usize>,
}

impl<'a> Forms<'a> {
    pub(super) fn of(set: &'a InstructionSet<'a>) -> Result<Self, Problems> {
        let identity = |row: &Row| Arc::as_ptr(&row.signature);
        let mut users = HashMap::<_, TargetSet>::new();
        for row in &set.rows {
            *users.entry(identity(row)).or_default() |= row.targets;
        }
        let mut problems = Problems::default();
        let mut builder = Builder::default();
        let mut outlines = HashMap::new();
        for row in &set.rows {
            let outlines = outlines
                .entry(identity(row))
                .or_insert_with(|| builder.outline(set, &row.signature, users[&identity(row)]));
            if let Err((place, message)) = builder.add_row(row, outlines) {
                problems.add(place.unwrap_or(row.place()), message);
            }
        }
        let Builder { forms, formats, .. } = builder;
        let tables = decoding::tables(set, &forms, &formats, &mut problems);
        problems.finish(Self {
            forms,
            formats,
            tables,
        })
    }
}

impl<'a> Builder<'a> {
    fn outline(
        &mut self,
        set: &'a InstructionSet<'a>,
        signature: &'a Signature,
        targets: TargetSet,
    ) -> Outlines<'a> {
        Viewpoint::partition(&set.targets, targets, |viewpoint| {
            let templates = format::templates(set, signature, viewpoint)?;
            let outline = |template: Template<'a>| Outline {
                format: self.index_of(template.format),
                op_field: template.op_field,
                op_base: template.op_base,
            };
            Ok(templates.into_iter().map(outline).collect())
        })
    }

    fn index_of(&mut self, format: Format<'a>) -> usize {
        *self.indices.entry(format).or_insert_with_key(|format| {
            self.formats.push(format.clone());
            self.formats.len() - 1
        })
    }

    fn add_row(&mut self, row: &'a Row<'a>, outlines: &Outlines<'a>) -> Result<(), Fault<'a>> {
        let first = self.forms.len();
        for (targets, outlines) in outlines {
            let targets = *targets & row.targets;
            if targets.is_empty() {
                continue;
            }
            let outlines = outlines.as_ref().map_err(Clone::clone)?;
            if outlines.is_empty() {
                return Err((None, "its format gives it no form; check its `args` and `has` against the format's `if`s".to_owned()));
            }
            // Sharing a form with other targets must not change the order of this one's forms.
            let mut from = first;
            for outline in outlines {
                let form = self.form(row, targets, outline)?;
                let equal = self.forms[from..]
                    .iter()
                    .position(|other| (other.format, other.op_bits) == (form.format, form.op_bits));
                match equal {
                    Some(index) => {
                        self.forms[from + index].targets |= targets;
                        from += index + 1;
                    }
                    None => {
                        self.forms.push(form);
                        from = self.forms.len();
                    }
                }
            }
        }
        Ok(())
    }

    fn form(
        &mut self,
        row: &'a Row<'a>,
        targets: TargetSet,
        outline: &Outline,
    ) -> Result<Form<'a>, Fault<'a>> {
        let op = outline
            .op_field
            .place(row.op.saturating_add(outline.op_base));
        let op = op.map_err(|message| {
            (
                None,
                format!("the opcode {message}; check its `op` and its `format`"),
            )
        })?;
        let mut format = outline.format;
        // The few opcodes that reach past the first word get formats of their own.
        let beyond = op - Words::first(1);
        if !beyond.is_empty() {
            let mut own = self.formats[format].clone();
            own.pattern.bits |= beyond;
            format = self.index_of(own);
        }
        Ok(Form {
            row,
            targets,
            format,
            op_bits: op.0[0],
            op_mask: outline.op_field.mask().0[0],
        })
    }
}
