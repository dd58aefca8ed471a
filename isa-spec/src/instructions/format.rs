//! Works out where everything is in one form of a signature.

use super::InstructionSet;
use super::encodings::{Piece, Recipe};
use super::field::{Field, Fields, MAX_WORDS, Reference, Words};
use super::modifiers::{self, ModifierField};
use super::operands::{self, OperandField};
use super::selectors::Class;
use super::signature::Signature;
use super::viewpoint::{Varying, Viewpoint};
use crate::{Pairs, Place};

/// The bits of a form that are no operand and no modifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The bits that identify the form.
    pub fixed: Words,
    /// Those among them that hardware ignores, although LLVM does not.
    pub strict: Words,
    /// The bits that mean nothing.
    pub ignored: Words,
    /// The values of the fixed bits, and what the assembler puts in the ignored ones.
    pub bits: Words,
}

/// All that the forms of several rows have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Format<'a> {
    /// The public encoding.
    pub encoding: &'a str,
    /// What follows the mnemonic, such as `_e32`.
    pub suffix: Option<&'a str>,
    /// The size without a literal.
    pub words: u8,
    /// The other bits. The first word's part of the opcode is left zero.
    pub pattern: Pattern,
    /// The operands in text order.
    pub operands: Vec<OperandField<'a>>,
    /// The modifiers in text order.
    pub modifiers: Vec<ModifierField<'a>>,
    /// The traits that the runtime asks about.
    pub traits: Vec<&'a str>,
    /// The files that it reads without naming them.
    pub reads: Class,
    /// The files that it writes without naming them.
    pub writes: Class,
    /// A variant of the runtime's `Flow`.
    pub flow: &'a str,
}

/// A format that still lacks an opcode.
pub(super) struct Template<'a> {
    pub(super) format: Format<'a>,
    pub(super) op_field: Field,
    /// What the form adds to a row's opcode.
    pub(super) op_base: u32,
}

/// What is wrong, and the piece or format at fault. With none, the row is.
pub(super) type Fault<'a> = (Option<Place<'a>>, String);

/// A clause that applies to the form.
#[derive(Clone, Copy)]
pub(super) struct Clause<'a> {
    pub(super) keys: &'a Piece,
    /// The word that its piece starts at.
    pub(super) start: u8,
    place: Place<'a>,
}

impl<'a> Clause<'a> {
    fn blame(&self) -> impl Fn(String) -> Fault<'a> + use<'a> {
        let place = self.place;
        move |message| (Some(place), message)
    }
}

/// One form of one signature on one target, while it is being laid out.
pub(super) struct FormatBuilder<'a, 'v> {
    pub(super) set: &'a InstructionSet<'a>,
    pub(super) viewpoint: &'v Viewpoint<'v>,
    pub(super) signature: &'a Signature,
    pub(super) traits: Vec<&'a str>,
    pub(super) clauses: Vec<Clause<'a>>,
    pub(super) fields: Fields<'a>,
    format_row: Place<'a>,
    recipes: [&'a Recipe; 2],
    words: u8,
}

/// The formats of all the forms that `signature` has on the viewpoint's target.
pub(super) fn templates<'a>(
    set: &'a InstructionSet<'a>,
    signature: &'a Signature,
    viewpoint: &Viewpoint,
) -> Result<Vec<Template<'a>>, Fault<'a>> {
    let format = set.encodings.format(&signature.format);
    let (place, format) = format.map_err(|message| (None, message))?;
    let mut templates = Vec::new();
    for form in &format.forms {
        for variant in &format.variants {
            let mut builder = FormatBuilder {
                set,
                viewpoint,
                signature,
                traits: Vec::new(),
                clauses: Vec::new(),
                fields: Fields::default(),
                format_row: place,
                recipes: [form, variant],
                words: 0,
            };
            if builder
                .applies()
                .map_err(|message| (Some(place), message))?
            {
                templates.push(builder.finish()?);
            }
        }
    }
    Ok(templates)
}

impl<'a> FormatBuilder<'a, '_> {
    /// Gathers the traits, and says whether the signature has this form.
    fn applies(&mut self) -> Result<bool, String> {
        let Signature { traits, args, .. } = self.signature;
        self.traits.extend(traits.iter().map(String::as_str));
        self.traits.extend(args.iter().map(|arg| arg.role.as_str()));
        self.traits.extend(self.recipes[0].encoding.iter());
        for recipe in self.recipes {
            if !recipe.condition.holds(&self.traits) || !self.viewpoint.is_on(recipe.on.as_ref())? {
                return Ok(false);
            }
            self.traits.extend(recipe.traits.iter());
            for role in recipe.drop.iter() {
                self.traits.retain(|name| *name != role);
            }
        }
        Ok(true)
    }

    fn finish(mut self) -> Result<Template<'a>, Fault<'a>> {
        let format_row = self.format_row;
        let in_format = |message| (Some(format_row), message);
        let encoding = self.gather_clauses()?;
        self.define_fields()?;
        let operands = operands::lay_out(&self).map_err(|message| (None, message))?;
        let modifiers = modifiers::lay_out(&self).map_err(in_format)?;
        let op_field = self.fields.get("op").cloned().unwrap_or_default();

        let mut used = Words::default();
        operands.iter().for_each(|operand| used |= operand.bits());
        modifiers
            .iter()
            .for_each(|modifier| used |= modifier.bits());
        let mut pattern = self.pattern(used | op_field.mask())?;
        pattern.fixed |= op_field.mask();

        let mut op_base = 0;
        for recipe in self.recipes {
            let step = self.viewpoint.pick(&recipe.op).map_err(in_format)?;
            op_base += step.copied().unwrap_or(0);
        }
        let runtime = self.set.vocabulary.runtime_traits();
        let runtime = runtime.map(|known| &*known.name);
        let format = Format {
            encoding,
            suffix: self.recipes[0].suffix.as_deref(),
            words: self.words,
            pattern,
            operands,
            modifiers,
            traits: runtime.filter(|name| self.traits.contains(name)).collect(),
            reads: self.reads().map_err(in_format)?,
            writes: self.signature.writes,
            flow: &self.signature.flow,
        };
        Ok(Template {
            format,
            op_field,
            op_base,
        })
    }

    /// Finds the clauses that apply, and returns the public encoding.
    fn gather_clauses(&mut self) -> Result<&'a str, Fault<'a>> {
        let mut encoding = None;
        for name in self.recipes[0].encoding.iter() {
            let (start, count) = (self.words, self.clauses.len());
            for (place, piece) in self.set.encodings.pieces_called(name) {
                encoding = piece.doc().map(|_| name).or(encoding);
                for (index, keys) in piece.clauses().enumerate() {
                    let clause = Clause { keys, start, place };
                    let on = || self.viewpoint.is_on(keys.on.as_ref());
                    if keys.condition.holds(&self.traits) && on().map_err(clause.blame())? {
                        self.traits.extend(keys.traits.iter());
                        self.words = keys.words.map_or(self.words, |n| start.saturating_add(n));
                        self.clauses.push(clause);
                    } else if index == 0 {
                        break;
                    }
                }
            }
            if self.clauses.len() == count {
                return Err((
                    None,
                    format!("`{name}` is not on all of its targets; narrow the row's `on`"),
                ));
            }
            if usize::from(self.words) > MAX_WORDS {
                let message = format!("a form has more than {MAX_WORDS} words");
                return Err((Some(self.format_row), message));
            }
        }
        let no_doc = || {
            (
                Some(self.format_row),
                "no piece of a form has a `doc`".into(),
            )
        };
        encoding.ok_or_else(no_doc)
    }

    /// Names the fields and views, and checks that each bit is accounted for once.
    fn define_fields(&mut self) -> Result<(), Fault<'a>> {
        let mut covered = Words::default();
        for clause in self.clauses.clone() {
            let claimed = self.define_own_fields(clause).map_err(clause.blame())?;
            for (name, bits) in claimed {
                if !(covered & bits).is_empty() {
                    let overlap = (covered & bits).describe();
                    let message = format!(
                        "`{name}` overlaps other fields at {overlap}; move it, or make it a view"
                    );
                    return Err(clause.blame()(message));
                }
                covered |= bits;
            }
        }
        let all = Words::first(self.words);
        for (bits, fault) in [
            (
                all - covered,
                "in no field; add them to one, or to `ignored`",
            ),
            (covered - all, "too high; raise `words`"),
        ] {
            if !bits.is_empty() {
                let clauses = self.clauses.iter();
                let mut owners = clauses.filter(|clause| clause.keys.words.is_some());
                let owner = owners.rfind(|clause| (bits & Words::first(clause.start)).is_empty());
                let message = format!("bits {} are {fault}", bits.describe());
                return Err((owner.map(|clause| clause.place), message));
            }
        }
        for clause in self.clauses.clone() {
            for (name, view) in &clause.keys.views.0 {
                if let Some(field) = self.field(view, clause).map_err(clause.blame())? {
                    self.fields.define(name, field);
                }
            }
        }
        Ok(())
    }

    /// Defines the clause's fields, and returns all the bits that it accounts for.
    fn define_own_fields(&mut self, clause: Clause<'a>) -> Result<Vec<(&'a str, Words)>, String> {
        let mut claimed = Vec::new();
        for (name, bits) in &clause.keys.fields.0 {
            if let Some(field) = self.field(bits, clause)? {
                claimed.push((name.as_str(), field.mask()));
                self.fields.define(name, field);
            }
        }
        if let Some(field) = self.field(&clause.keys.ignored, clause)? {
            claimed.push(("ignored", field.mask()));
        }
        for (bits, value) in &clause.keys.fixed.0 {
            let unnamed = bits.starts_with(|c: char| c.is_ascii_digit());
            if unnamed && self.viewpoint.pick(value)?.is_some() {
                let field = self.fields.resolve(&bits.parse()?, clause.start)?;
                claimed.push((bits, field.mask()));
            }
        }
        Ok(claimed)
    }

    fn field(&self, bits: &Varying<Reference>, clause: Clause) -> Result<Option<Field>, String> {
        let bits = self.viewpoint.pick(bits)?;
        let field = bits.map(|bits| self.fields.resolve(bits, clause.start));
        Ok(field.transpose()?.filter(|field| field.width() > 0))
    }

    /// Sorts the bits that are not `used` into fixed and ignored ones.
    fn pattern(&self, used: Words) -> Result<Pattern, Fault<'a>> {
        let [mut fixed, mut fill] = [Values::default(); 2];
        let mut strict = Words::default();
        for clause in &self.clauses {
            let Clause { keys, start, .. } = *clause;
            let mut apply = || {
                fixed.set(&keys.fixed, start, self)?;
                fill.set(&keys.fill, start, self)?;
                strict |= self.fields.resolve(&keys.strict, start)?.mask();
                strict = strict - self.fields.resolve(&keys.lenient, start)?.mask();
                Ok(())
            };
            apply().map_err(clause.blame())?;
        }
        for recipe in self.recipes {
            let result = fixed.set(&recipe.fixed, 0, self);
            result.map_err(|message| (Some(self.format_row), message))?;
        }
        let unused = Words::first(self.words) - used - fixed.mask;
        Ok(Pattern {
            fixed: fixed.mask | (unused & strict),
            strict: unused & strict,
            ignored: unused - strict,
            bits: fixed.bits | (fill.bits & unused),
        })
    }

    fn reads(&self) -> Result<Class, String> {
        let clauses = self.clauses.iter().map(|clause| &clause.keys.reads);
        let lists = clauses.chain(self.recipes.map(|recipe| &recipe.reads));
        let mut reads = self.signature.reads;
        for name in lists.flat_map(|list| list.iter()) {
            reads.0 |= self.set.selectors.file(name)?.0;
        }
        Ok(reads)
    }
}

/// Values given to fields. A later one replaces an earlier one.
#[derive(Clone, Copy, Default)]
struct Values {
    mask: Words,
    bits: Words,
}

impl Values {
    fn set(
        &mut self,
        values: &Pairs<Varying<u32>>,
        start: u8,
        builder: &FormatBuilder,
    ) -> Result<(), String> {
        for (name, value) in &values.0 {
            let Some(&value) = builder.viewpoint.pick(value)? else {
                continue;
            };
            let field = builder.fields.resolve(&name.parse()?, start)?;
            if field.width() == 0 {
                return Err(format!("`{name}` has a value where there is no such field"));
            }
            self.mask |= field.mask();
            self.bits = (self.bits - field.mask()) | field.place(value)?;
        }
        Ok(())
    }
}
