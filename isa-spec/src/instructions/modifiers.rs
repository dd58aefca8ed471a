//! Places the modifiers of a form.

use super::field::{Field, Words};
use super::find;
use super::format::FormatBuilder;
use super::vocabulary::Shown;

/// In place of a role, an entry that text lists and that has no bit.
pub(super) const ALWAYS_ZERO: &str = "_";

/// One modifier of a format.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModifierField<'a> {
    /// The public modifier.
    pub modifier: &'a str,
    /// Its name in text.
    pub text: &'a str,
    /// Its type.
    pub ty: &'a str,
    /// Its bits.
    pub field: Field,
    /// The bits of its value that this form has.
    pub present: u32,
    /// The bits of its value that a list in text has.
    pub listed: u32,
    /// Its value when text leaves it out.
    pub default: u32,
    /// When it appears in text.
    pub shown: Shown,
}

impl ModifierField<'_> {
    /// Every bit that it uses.
    pub fn bits(&self) -> Words {
        self.field.spread(self.present.into())
    }
}

pub(super) fn lay_out<'a>(
    builder: &FormatBuilder<'a, '_>,
) -> Result<Vec<ModifierField<'a>>, String> {
    let mut modifiers = Vec::new();
    for name in builder.clauses.iter().flat_map(|c| &c.keys.modifiers) {
        let modifier = find(&builder.set.vocabulary.modifiers, name)?;
        if modifier.opt_in && !builder.traits.contains(&name.as_str()) {
            continue;
        }
        let public = modifier.is.as_ref().unwrap_or(name);
        let Some(field) = builder.fields.get(name).or(builder.fields.get(public)) else {
            continue;
        };
        if field.0.len() > Field::MAX_RUNS || field.width() >= 32 {
            return Err(format!("the field of `{name}` is too large"));
        }
        let mut present = (1 << field.width()) - 1;
        let mut listed = present;
        if !modifier.roles.is_empty() {
            let roles = modifier.roles.iter().enumerate();
            let bits = |holds: &dyn Fn(&str) -> bool| {
                let held = roles.clone().filter(|(_, role)| holds(role));
                held.map(|(bit, _)| 1 << bit).sum::<u32>()
            };
            present &= bits(&|role| builder.traits.contains(&role));
            listed = present | bits(&|role| role == ALWAYS_ZERO);
        }
        modifiers.push(ModifierField {
            modifier: public,
            text: builder.viewpoint.pick(&modifier.text)?.unwrap_or(public),
            ty: &modifier.ty,
            field: field.clone(),
            present,
            listed,
            default: modifier.default & present,
            shown: modifier.shown,
        });
    }
    Ok(modifiers)
}
