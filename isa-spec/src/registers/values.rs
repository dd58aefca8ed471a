//! Names for the values of fields.

use super::rows::{EnumRow, ListRow};
use super::{ByTarget, Loader, Registers};

/// Value names that are the same on every target, and become a Rust enum.
#[derive(Clone, Debug)]
pub struct Enumeration {
    /// Its name, and that of its [`NameList`].
    pub name: String,
    /// What the values say.
    pub doc: String,
    /// The values, rising.
    pub values: Vec<EnumValue>,
}

/// One value of an [`Enumeration`].
#[derive(Clone, Debug)]
pub struct EnumValue {
    /// Its name in upper case.
    pub name: String,
    /// The number.
    pub value: u32,
    /// What it means.
    pub doc: String,
}

/// The names of a field's values.
#[derive(Clone, Debug)]
pub struct NameList {
    /// What a field's `values` calls it.
    pub name: String,
    /// The names from value 0 on. A value without a name has an empty one.
    pub names: ByTarget<Vec<String>>,
}

impl Registers {
    pub(super) fn add_values(
        &mut self,
        loader: &mut Loader,
        enums: Vec<EnumRow>,
        lists: &[ListRow],
    ) {
        let all = loader.targets.all();
        for row in enums {
            let mut names = Vec::new();
            let mut values = Vec::new();
            for value in row.values {
                let at = value.at.map_or(names.len(), usize::from);
                if at < names.len() {
                    let message = format!("the value of `{}` is not above the last", value.name);
                    loader.problems.add(loader.source.row(&row.name), message);
                }
                names.resize(at, String::new());
                names.push(value.name.clone());
                values.push(EnumValue {
                    name: value.name,
                    value: at as u32,
                    doc: value.doc,
                });
            }
            self.add_list(loader, &row.name, vec![(all, names)]);
            self.enums.push(Enumeration {
                name: row.name,
                doc: row.doc,
                values,
            });
        }
        for row in lists {
            let texts = loader.values(loader.source.row(&row.name), &row.names, all);
            let names = texts.into_iter().map(|(on, text)| (on, expand(&text)));
            self.add_list(loader, &row.name, names.collect());
        }
    }

    fn add_list(&mut self, loader: &mut Loader, name: &str, names: ByTarget<Vec<String>>) {
        loader.require_new(name, self.lists.iter().any(|list| list.name == name));
        for (_, names) in &names {
            let named = names
                .iter()
                .enumerate()
                .filter(|(_, name)| !name.is_empty());
            for (_, twice) in named.filter(|(index, name)| names[..*index].contains(name)) {
                let message = format!("two values are called `{twice}`");
                loader.problems.add(loader.source.row(name), message);
            }
        }
        self.lists.push(NameList {
            name: name.to_owned(),
            names,
        });
    }
}

/// Reads `A - B_{C,D}` as `A`, a gap, `B_C` and `B_D`.
fn expand(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for word in text.split_whitespace() {
        match word.trim_end_matches('}').split_once('{') {
            Some((stem, ends)) => names.extend(ends.split(',').map(|end| format!("{stem}{end}"))),
            None if word == "-" => names.push(String::new()),
            None => names.push(word.to_owned()),
        }
    }
    names
}
