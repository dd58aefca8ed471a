//! One call of a behaviour on all lanes, with what prepares its arguments.

use super::fill::Fill;
use super::lane::{ARGS, Lanes};
use super::source::Source;
use crate::storage::Storage;
use crate::wave::vectors::row;

/// A packed instruction has two of these, and any other has one.
#[derive(Clone)]
pub(super) struct Pass {
    /// The rows of the arguments once they are prepared, and of the result.
    pub(super) lanes: Lanes,
    /// What puts the arguments there.
    pub(super) fills: Vec<Fill>,
    pub(super) count: u8,
    pub(super) sources: [Source; ARGS],
}

impl Pass {
    pub(super) fn new(sources: &[Source], lanes: Lanes) -> Self {
        Self {
            lanes,
            fills: Vec::new(),
            count: sources.len().min(ARGS) as u8,
            sources: std::array::from_fn(|index| sources.get(index).copied().unwrap_or_default()),
        }
    }

    /// Works out the rows from the places. DPP provides the argument numbered `moved`.
    pub(super) fn connect(&mut self, moved: Option<usize>, output: usize) {
        self.fills.clear();
        for (index, mut source) in self.sources.into_iter().enumerate().take(self.count.into()) {
            if moved == Some(index) {
                source.place = Storage::Rows(row::MOVED as u16);
            }
            let spare = row::SOURCES + 2 * index;
            self.lanes.inputs[index] = source.whole_row().unwrap_or(spare) as u16;
            if source.whole_row().is_none() {
                self.fills.extend(Fill::all(source, spare));
            }
        }
        self.lanes.output = output as u16;
    }
}
