//! Emits the forms, and the ways to find one: by its bits, its mnemonic or its opcode.
//!
//! These tables are long, so they are packed numbers, which the compiler reads quickly.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::TokenStream;
use quote::quote;
use wavetrap_spec::instructions::{Forms, InstructionSet, PREFIX_SHIFT, Row};
use wavetrap_spec::targets::TargetSet;

use super::fast_path::Chains;
use crate::tokens::{Pool, number, open_enum, target_set};

pub(super) fn emit(set: &InstructionSet, forms: &Forms) -> TokenStream {
    let names = Names::of(set);
    TokenStream::from_iter([
        opcodes(set, &names),
        mnemonics(forms, &names),
        form_table(forms, &names),
        decode_tables(set, forms),
    ])
}

struct Names<'a> {
    opcodes: Vec<&'a str>,
    mnemonics: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn of(set: &'a InstructionSet) -> Self {
        Self {
            opcodes: set.opcodes(),
            mnemonics: set.mnemonics(),
        }
    }

    fn mnemonic(&self, name: &str) -> usize {
        self.mnemonics.partition_point(|known| *known < name)
    }
}

fn opcodes(set: &InstructionSet, names: &Names) -> TokenStream {
    let mut spellings = HashMap::<_, BTreeMap<_, TargetSet>>::new();
    for Row {
        name,
        spelling,
        targets,
        ..
    } in &set.rows
    {
        let own = spellings.entry(name.as_str()).or_default();
        *own.entry(spelling.as_str()).or_default() |= *targets;
    }
    let variants = names.opcodes.iter().map(|&name| {
        let own = spellings[name].iter();
        let own = own.map(|(text, &on)| format!("`{text}` on {}", set.targets.describe(on)));
        (name, own.collect::<Vec<_>>().join("; "))
    });
    let doc = "An instruction, by a name that is the same on all targets.";
    let opcode_enum = open_enum("Opcode", doc, variants);
    let lists = names.opcodes.iter().map(|name| {
        let own = spellings[name].keys();
        let own = own.map(|spelling| number(names.mnemonic(spelling)));
        quote! { &[#(#own),*] }
    });
    quote! {
        #opcode_enum
        pub(crate) static SPELLINGS: [&[u16]; Opcode::ALL.len()] = [#(#lists),*];
    }
}

/// The runtime's `Form`: the form's number, and its format's above that.
pub(super) fn handle(forms: &Forms, index: usize) -> u64 {
    (index | forms.forms[index].format << 16) as u64
}

/// Each mnemonic has a run of `NAMED_FORMS`. An entry is a form and a set of targets.
fn mnemonics(forms: &Forms, names: &Names) -> TokenStream {
    let mut sets = Pool::new();
    let mut lists = vec![Vec::new(); names.mnemonics.len()];
    for (index, form) in forms.forms.iter().enumerate() {
        let entry = handle(forms, index) | (sets.index(form.targets) as u64) << 32;
        for name in form.row.mnemonics() {
            lists[names.mnemonic(name)].push(number(entry));
        }
    }
    let ends = lists.iter().scan(0, |end, list| {
        *end += list.len();
        Some(number(*end))
    });
    let entries = lists.iter().flatten();
    let sets = sets.values.into_iter().map(target_set);
    let names = &names.mnemonics;
    quote! {
        pub(crate) const MNEMONICS: &[&str] = &[#(#names),*];
        pub(crate) static FIRST_NAMED_FORM: &[u32] = &[0, #(#ends),*];
        pub(crate) static NAMED_FORMS: &[u64] = &[#(#entries),*];
        pub(crate) static TARGET_SETS: &[TargetSet] = &[#(#sets),*];
    }
}

/// A form has its opcode bits in one table, and its opcode and its spelling in a second.
fn form_table(forms: &Forms, names: &Names) -> TokenStream {
    let opcodes: HashMap<_, _> = names.opcodes.iter().copied().zip(0..).collect();
    let bits = forms.forms.iter().map(|form| number(form.op_bits));
    let identities = forms.forms.iter().map(|form| {
        number(opcodes[form.row.name.as_str()] | names.mnemonic(&form.row.spelling) << 16)
    });
    let (count, formats) = (forms.forms.len(), forms.formats.len());
    quote! {
        const _: () = assert!(#count | #formats < 1 << 16, "a form's two numbers have 16 bits each");
        pub(crate) static FORM_BITS: [u32; #count] = [#(#bits),*];
        pub(crate) static FORM_NAMES: [u32; #count] = [#(#identities),*];
    }
}

/// A prefix gives a group, which gives a cell, which is a run of `CANDIDATES`.
fn decode_tables(set: &InstructionSet, forms: &Forms) -> TokenStream {
    let mut candidates = Vec::new();
    let mut runs = HashMap::new();
    let mut cells = Vec::new();
    let mut first_cells = HashMap::new();
    let mut tables = Vec::new();
    let mut chains = Chains::new(forms);
    for table in &forms.tables {
        let groups = table.groups.iter().map(|group| {
            let first_cell = *first_cells.entry(group).or_insert_with(|| {
                let first_cell = cells.len();
                chains.add(group);
                cells.extend(group.cells.iter().map(|cell| {
                    let start = *runs.entry(cell).or_insert_with(|| {
                        candidates.extend(cell.iter().map(|&form| number(handle(forms, form))));
                        candidates.len() - cell.len()
                    });
                    number(start << 8 | cell.len())
                }));
                first_cell
            });
            let mask = (1u64 << group.width) - 1;
            let (shift, words) = (u64::from(group.shift), u64::from(group.words));
            number(shift | words << 8 | mask << 16 | (first_cell as u64) << 32)
        });
        tables.push(quote! { Group::unpack([#(#groups),*]) });
    }
    let choices = (0..set.targets.targets.len()).map(|target| {
        let mut tables = forms.tables.iter();
        let position = tables.position(|table| table.targets.contains(target));
        number(position.expect("the tables divide all targets among them"))
    });
    let (count, chains) = (tables.len(), chains.emit());
    quote! {
        #chains
        pub(crate) const PREFIX_SHIFT: u32 = #PREFIX_SHIFT;
        pub(crate) type Groups = [Group; SECOND_HALVES + 1];
        static GROUP_TABLES: [Groups; #count] = [#(#tables),*];
        pub(crate) static GROUPS: [&Groups; Target::ALL.len()] = [#(&GROUP_TABLES[#choices]),*];
        pub(crate) static CELLS: &[u32] = &[#(#cells),*];
        pub(crate) static CANDIDATES: &[u32] = &[#(#candidates),*];
    }
}
