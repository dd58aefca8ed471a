//! Messages and wait counters.

use super::rows::{CounterRow, MessageRow};
use super::{ByTarget, Loader, Registers, clashes, covered};
use crate::targets::TargetSet;

/// What `s_sendmsg` sends.
#[derive(Clone, Debug)]
pub struct Message {
    /// Its name in lower case.
    pub name: String,
    /// What it does.
    pub doc: String,
    /// Its number.
    pub id: ByTarget<u8>,
    /// The operations of which it needs one.
    pub operations: Vec<Operation>,
}

/// A variant of a [`Message`].
#[derive(Clone, Debug)]
pub struct Operation {
    /// What assemblers call it.
    pub name: String,
    /// Its number.
    pub id: u8,
    /// The targets that have it.
    pub on: TargetSet,
    /// Whether a stream goes with it.
    pub stream: bool,
}

/// A count of outstanding instructions.
#[derive(Clone, Debug)]
pub struct Counter {
    /// Its name in lower case.
    pub name: String,
    /// What it counts.
    pub doc: String,
    /// Its largest value.
    pub limit: ByTarget<u32>,
}

impl Message {
    /// The targets that have it.
    pub fn on(&self) -> TargetSet {
        covered(&self.id)
    }
}

impl Registers {
    pub(super) fn add_messages(&mut self, loader: &mut Loader, rows: &[MessageRow]) {
        for row in rows {
            let place = loader.source.row(&row.name);
            loader.require_new(&row.name, self.message(&row.name).is_ok());
            let id = loader.values(place, &row.id, loader.targets.all());
            for other in &self.messages {
                let same = clashes(&id, &other.id, u8::eq);
                loader.forbid(place, same, || format!("`{}` has the same id", other.name));
            }
            let operations = row.operations.iter().map(|operation| Operation {
                name: operation.name.clone(),
                id: operation.id,
                on: covered(&id) & loader.on(place, operation.on.as_deref()),
                stream: operation.stream,
            });
            let operations: Vec<_> = operations.collect();
            for (index, operation) in operations.iter().enumerate() {
                for other in operations[..index]
                    .iter()
                    .filter(|it| it.id == operation.id)
                {
                    loader.forbid(place, operation.on & other.on, || {
                        format!("`{}` has the id of `{}`", operation.name, other.name)
                    });
                }
            }
            self.messages.push(Message {
                name: row.name.clone(),
                doc: row.doc.clone(),
                operations,
                id,
            });
        }
    }

    pub(super) fn add_counters(&mut self, loader: &mut Loader, rows: &[CounterRow]) {
        for row in rows {
            let place = loader.source.row(&row.name);
            let is_known = self.counters.iter().any(|other| other.name == row.name);
            loader.require_new(&row.name, is_known);
            let on = loader.on(place, row.on.as_deref());
            let Some(field) = loader.problems.check(place, self.field(&row.field)) else {
                continue;
            };
            let limit = field.masks.iter();
            let limit = limit.map(|&(set, mask)| (set & on, u32::MAX >> mask.count_zeros()));
            self.counters.push(Counter {
                name: row.name.clone(),
                doc: row.doc.clone(),
                limit: limit.filter(|(set, _)| !set.is_empty()).collect(),
            });
        }
    }
}
