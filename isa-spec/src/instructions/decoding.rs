//! Sorts the forms by their first word, and finds those that cannot be told apart.

use std::collections::BTreeMap;

use super::InstructionSet;
use super::format::{Format, Pattern};
use super::forms::Form;
use super::rows::Row;
use crate::Problems;
use crate::targets::TargetSet;

/// The bits of the first word from this one up choose a [`Group`].
pub const PREFIX_SHIFT: u32 = 23;

/// The forms that start with the same bits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Group {
    /// Where the bits of the first word that choose a cell start.
    pub shift: u8,
    /// How many such bits there are.
    pub width: u8,
    /// The size of its shortest form.
    pub words: u8,
    /// For each value of those bits, indices of the forms to try.
    pub cells: Vec<Vec<usize>>,
}

/// How to find a form on some targets.
#[derive(Debug)]
pub struct DecodeTable {
    /// The targets.
    pub targets: TargetSet,
    /// A group for each prefix, and then one for the second halves of pairs.
    pub groups: Vec<Group>,
}

pub(super) fn tables(
    set: &InstructionSet,
    forms: &[Form],
    formats: &[Format],
    problems: &mut Problems,
) -> Vec<DecodeTable> {
    let all = FormIndex { forms, formats };
    let mut kinds = vec![set.targets.all()];
    let mut sets: Vec<_> = forms.iter().map(|form| form.targets).collect();
    sets.sort_unstable();
    sets.dedup();
    for set in sets {
        let halves = kinds.iter().flat_map(|&kind| [kind & set, kind - set]);
        kinds = halves.filter(|half| !half.is_empty()).collect();
    }
    let mut clashes = Vec::new();
    let table = |targets| {
        let groups = all.groups(targets);
        for cell in groups.iter().flat_map(|group| &group.cells) {
            all.find_clashes(cell, &mut clashes);
        }
        DecodeTable { targets, groups }
    };
    let tables = kinds.into_iter().map(table).collect();
    for Clash { row, other, on } in clashes {
        let (name, on, place) = (&other.name, set.targets.describe(on), other.place());
        let message = format!("it has the opcode of `{name}` ({place}) on {on}");
        let way_out = "give one a free `op`, or narrow its targets";
        problems.add(row.place(), format!("{message}; {way_out}"));
    }
    tables
}

/// Two written rows whose forms cannot be told apart.
struct Clash<'a> {
    row: &'a Row<'a>,
    other: &'a Row<'a>,
    on: TargetSet,
}

struct FormIndex<'a> {
    forms: &'a [Form<'a>],
    formats: &'a [Format<'a>],
}

impl<'a> FormIndex<'a> {
    fn format(&self, form: usize) -> &Format<'_> {
        &self.formats[self.forms[form].format]
    }

    fn pattern(&self, form: usize) -> Pattern {
        let mut pattern = self.format(form).pattern;
        pattern.bits.0[0] |= self.forms[form].op_bits;
        pattern
    }

    /// The values that the form allows in `width` bits of the first word, from `shift` up.
    fn values(&self, form: usize, shift: u32, width: u32) -> Vec<usize> {
        let Pattern { fixed, bits, .. } = self.pattern(form);
        let window = (1 << width) - 1;
        let free = !fixed.0[0] >> shift & window;
        let base = bits.0[0] >> shift & window & !free;
        let mut values = vec![base as usize];
        let mut choice = free;
        while choice != 0 {
            values.push((base | choice) as usize);
            choice = (choice - 1) & free;
        }
        values
    }

    fn groups(&self, targets: TargetSet) -> Vec<Group> {
        let width = u32::BITS - PREFIX_SHIFT;
        let mut members = vec![Vec::new(); (1 << width) + 1];
        for (index, form) in self.forms.iter().enumerate() {
            if !form.targets.covers(targets) {
                continue;
            }
            if self.format(index).traits.contains(&"second") {
                members[1 << width].push(index);
            } else {
                for prefix in self.values(index, PREFIX_SHIFT, width) {
                    members[prefix].push(index);
                }
            }
        }
        // Prefixes that differ only in an operand's bits have the same members.
        let mut built = BTreeMap::new();
        let group = |members| {
            let group = built.entry(members).or_insert_with(|| self.group(members));
            Group::clone(group)
        };
        members.iter().map(Vec::as_slice).map(group).collect()
    }

    fn group(&self, members: &[usize]) -> Group {
        let masks = members.iter().map(|&form| self.forms[form].op_mask);
        let key = masks.fold(0, |all, mask| all | mask) & ((1 << PREFIX_SHIFT) - 1);
        // Of an opcode in several runs, the highest chooses the cell.
        let width = key.unbounded_shl(key.leading_zeros()).leading_ones();
        let shift = u32::BITS - key.leading_zeros() - width;
        let mut cells = vec![Vec::new(); 1 << width];
        for &form in members {
            for value in self.values(form, shift, width) {
                cells[value].push(form);
            }
        }
        let sizes = members.iter().map(|&form| self.format(form).words);
        Group {
            shift: shift as u8,
            width: width as u8,
            words: sizes.min().unwrap_or(1),
            cells,
        }
    }

    /// Forms of one row may overlap, and so may a longer form that starts like a shorter one.
    fn find_clashes(&self, cell: &[usize], clashes: &mut Vec<Clash<'a>>) {
        let row = |form: usize| self.forms[form].row;
        let rows = cell.chunk_by(|&a, &b| std::ptr::eq(row(a), row(b)));
        let mut earlier = 0;
        for forms in rows {
            for (&a, &b) in forms
                .iter()
                .flat_map(|a| cell[..earlier].iter().map(move |b| (a, b)))
            {
                let (one, other) = (self.pattern(a), self.pattern(b));
                let both = one.fixed & other.fixed;
                let same_size = self.format(a).words == self.format(b).words;
                if same_size && one.bits & both == other.bits & both {
                    let (row, other) = (row(a), row(b));
                    let on = row.targets & other.targets;
                    let is_it = |it: &&mut Clash| {
                        it.row.place() == row.place() && it.other.place() == other.place()
                    };
                    match clashes.iter_mut().find(is_it) {
                        Some(known) => known.on |= on,
                        None => clashes.push(Clash { row, other, on }),
                    }
                }
            }
            earlier += forms.len();
        }
    }
}
