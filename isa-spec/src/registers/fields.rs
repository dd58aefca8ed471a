//! The fields of a register.

use super::rows::{CountsRow, FieldRow, Group};
use super::{ByTarget, Layout, Loader, Registers, clashes, covered, find};
use crate::targets::TargetSet;
use crate::{BitRange, Place};

/// Named bits of a register.
#[derive(Clone, Debug)]
pub struct Field {
    /// The name of its register.
    pub layout: String,
    /// Its identity on all targets.
    pub name: String,
    /// What it means.
    pub doc: String,
    /// Its bits, in place.
    pub masks: ByTarget<u32>,
    /// Its name where that is another.
    pub renamed: ByTarget<String>,
    /// The name of the field that it is a part of.
    pub whole: Option<String>,
    /// The [`NameList`](super::NameList) of its values.
    pub values: Option<String>,
    /// What its value counts.
    pub counts: Option<Counts>,
}

/// How a field counts in blocks.
#[derive(Clone, Debug)]
pub struct Counts {
    /// What is counted, in the plural.
    pub of: String,
    /// The blocks that a value of zero stands for.
    pub plus: u32,
    /// The size of a block.
    pub granules: ByTarget<Granule>,
}

/// The size of a block at each wave size.
#[derive(Clone, Copy, Debug)]
pub struct Granule {
    /// With 32 lanes.
    pub wave32: u32,
    /// With 64 lanes.
    pub wave64: u32,
}

impl Field {
    /// The targets that have it.
    pub fn on(&self) -> TargetSet {
        covered(&self.masks)
    }

    /// Its bits on the target at `index`.
    pub fn mask(&self, index: usize) -> Option<u32> {
        let found = self.masks.iter().find(|(on, _)| on.contains(index));
        found.map(|&(_, mask)| mask)
    }
}

impl Registers {
    /// Adds the field of `row` to `layout`, and then its parts.
    pub(super) fn add_field(
        &self,
        loader: &mut Loader,
        layout: &mut Layout,
        row: &FieldRow,
        groups: &[Group],
    ) {
        let field = self.field_of(loader, layout, row);
        let place = loader.source.row(&layout.name);
        for other in layout.fields.iter().filter(|other| other.whole.is_none()) {
            let overlap = clashes(&field.masks, &other.masks, |a, b| a & b != 0);
            loader.forbid(place, overlap, || {
                format!("`{}` overlaps `{}`", field.name, other.name)
            });
        }
        let group = row.parts.as_ref().and_then(|name| {
            let group = find("group", name, groups, |group| &group.name);
            loader.problems.check(place, group)
        });
        let parts = group.into_iter().flat_map(|group| &group.fields);
        let parts: Vec<_> = parts
            .map(|part| self.field_of(loader, layout, part).within(&field))
            .filter(|part| !part.masks.is_empty())
            .collect();
        for field in [field].into_iter().chain(parts) {
            if layout.fields.iter().any(|other| other.name == field.name) {
                let message = format!("two fields are called `{}`", field.name);
                loader.problems.add(place, message);
            }
            layout.fields.push(field);
        }
    }

    fn field_of(&self, loader: &mut Loader, layout: &Layout, row: &FieldRow) -> Field {
        let place = loader.source.row(&layout.name);
        let on = layout.on & loader.on(place, row.on.as_deref());
        let mut masks = Vec::new();
        for (on, text) in loader.values(place, &row.bits, on) {
            let mask = mask_of(&text, layout.size).map_err(|why| format!("`{}`: {why}", row.name));
            masks.extend(loader.problems.check(place, mask).map(|mask| (on, mask)));
        }
        if let Some(values) = &row.values {
            let fits = self.check_values_fit(&row.name, values, &masks);
            loader.problems.check(place, fits);
        }
        let on = covered(&masks);
        let counts = row.counts.as_ref();
        Field {
            layout: layout.name.clone(),
            name: row.name.clone(),
            doc: row.doc.clone(),
            masks,
            renamed: loader.values(place, &row.renamed, on),
            whole: None,
            values: row.values.clone(),
            counts: counts.map(|counts| counts_of(loader, place, counts, on)),
        }
    }

    fn check_values_fit(
        &self,
        field: &str,
        list: &str,
        masks: &ByTarget<u32>,
    ) -> Result<(), String> {
        let list = find("list of values", list, &self.lists, |list| &list.name)?;
        for (on, mask) in masks {
            let mut lists = list
                .names
                .iter()
                .filter(|(set, _)| !(*set & *on).is_empty());
            if lists.any(|(_, names)| names.len() as u64 > 1 << mask.count_ones()) {
                return Err(format!("`{field}` is too narrow for `{}`", list.name));
            }
        }
        Ok(())
    }
}

impl Field {
    /// This field as a part of `whole`, on the targets where it fits in.
    fn within(self, whole: &Field) -> Field {
        let mut masks = Vec::new();
        for &(whole_on, whole_mask) in &whole.masks {
            for &(on, mask) in &self.masks {
                let placed = u64::from(mask) << whole_mask.trailing_zeros();
                if placed & !u64::from(whole_mask) == 0 && !(on & whole_on).is_empty() {
                    masks.push((on & whole_on, placed as u32));
                }
            }
        }
        Field {
            name: format!("{}_{}", whole.name, self.name),
            whole: Some(whole.name.clone()),
            masks,
            ..self
        }
    }
}

/// Reads runs of bits, such as `3:0 15:14`, in a register of `size` bits.
fn mask_of(text: &str, size: u8) -> Result<u32, String> {
    let mut mask = 0;
    for run in text.split_whitespace() {
        let run: BitRange = run.parse()?;
        if run.high >= size {
            return Err(format!("bit {} is outside {size} bits", run.high));
        }
        if mask >> run.low != 0 {
            return Err(format!("the runs of `{text}` do not rise"));
        }
        mask |= run.mask() as u32;
    }
    if mask == 0 {
        return Err("it has no bits".to_owned());
    }
    Ok(mask)
}

fn counts_of(loader: &mut Loader, place: Place<'_>, row: &CountsRow, on: TargetSet) -> Counts {
    let mut granules = Vec::new();
    for (on, wave64) in loader.values(place, &row.each, on) {
        let wave32 = wave64 << u32::from(row.twice_in_wave32);
        if wave64 == 0 {
            loader.problems.add(place, "a block cannot be empty");
        }
        granules.push((on, Granule { wave32, wave64 }));
    }
    Counts {
        of: row.of.clone(),
        plus: row.plus,
        granules,
    }
}
