//! Takes sections out of an object, and renumbers what is left.

use super::{Base, Error, Object, Place, Section, elf};

/// The position that each item has once only the kept ones are left.
fn positions(is_kept: impl Iterator<Item = bool>) -> Vec<Option<usize>> {
    let mut free = 0..;
    is_kept.map(|it| it.then(|| free.next())?).collect()
}

fn retain<T>(items: &mut Vec<T>, positions: &[Option<usize>]) -> Vec<T> {
    let all = std::mem::take(items).into_iter().zip(positions);
    let mut removed = Vec::new();
    for (item, position) in all {
        match position {
            Some(_) => items.push(item),
            None => removed.push(item),
        }
    }
    removed
}

pub(super) fn remove_sections(
    object: &mut Object,
    unwanted: impl Fn(&Section) -> bool,
) -> Result<Vec<String>, Error> {
    elf::check(object)?;
    let sections = positions(object.sections.iter().map(|it| !unwanted(it)));
    let symbols = positions(object.symbols.iter().map(|symbol| match symbol.place {
        Place::Section { index, .. } => sections[index].is_some(),
        _ => true,
    }));
    let renumbered = |base| match base {
        Base::Absolute => Some(base),
        Base::Symbol(index) => symbols[index].map(Base::Symbol),
        Base::Section(index) => sections[index].map(Base::Section),
    };
    for section in object.sections.iter().filter(|it| !unwanted(it)) {
        let signature = section.group.map(|it| object.groups[it].signature);
        let mut bases = (section.relocations.iter().map(|it| it.base))
            .chain(section.linked_to.map(Base::Section))
            .chain(signature.map(Base::Symbol));
        if bases.any(|it| renumbered(it).is_none()) {
            let name = &section.name;
            return Err(Error::new(format!(
                "the section {name:?} refers to one that is to be removed"
            )));
        }
    }

    let removed = retain(&mut object.sections, &sections);
    retain(&mut object.symbols, &symbols);
    let groups = positions((object.groups.iter()).map(|it| symbols[it.signature].is_some()));
    retain(&mut object.groups, &groups);
    for section in &mut object.sections {
        section.linked_to = section.linked_to.and_then(|it| sections[it]);
        section.group = section.group.and_then(|it| groups[it]);
        for relocation in &mut section.relocations {
            relocation.base = renumbered(relocation.base).unwrap_or(relocation.base);
        }
    }
    for symbol in &mut object.symbols {
        if let Place::Section { index, .. } = &mut symbol.place {
            *index = sections[*index].unwrap_or(*index);
        }
    }
    for group in &mut object.groups {
        group.signature = symbols[group.signature].unwrap_or(group.signature);
    }
    if let Some(significant) = &mut object.address_significant {
        *significant = significant.iter().filter_map(|&it| symbols[it]).collect();
    }
    Ok(removed.into_iter().map(|it| it.name).collect())
}
