//! One call of a behaviour on all lanes, with what prepares its arguments.

use super::fill::Fill;
use super::lane::ARGS;
use super::source::Source;
use super::sweep::{Input, Lanes};
use crate::storage::Storage;
use crate::wave::vectors::row;

/// A packed instruction has two of these, and any other has one.
#[derive(Clone)]
pub(crate) struct Pass {
    /// Where the arguments are once they are prepared, and where the result goes.
    pub(crate) lanes: Lanes,
    /// What puts the arguments there.
    pub(super) fills: Vec<Fill>,
    pub(super) count: u8,
    pub(crate) sources: [Source; ARGS],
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
            self.lanes.inputs[index] = Input::of_wave(source.whole_row().unwrap_or(spare));
            if source.whole_row().is_none() {
                self.fills.extend(Fill::all(source, spare));
            }
        }
        self.lanes.output = Input::of_wave(output).first;
    }

    /// The sources that the behaviour takes.
    pub(crate) fn arguments(&self) -> &[Source] {
        &self.sources[..self.count.into()]
    }
}
