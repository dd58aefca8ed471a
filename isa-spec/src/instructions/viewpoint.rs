//! Reading the spec as one target sees it, and learning which other targets see the same.

use std::cell::Cell;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::PerTarget;
use crate::targets::{TargetSet, Targets};

/// A set of targets as written, which is looked up when first used.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct On {
    text: String,
    set: OnceLock<Result<TargetSet, String>>,
}

impl From<String> for On {
    fn from(text: String) -> Self {
        let set = OnceLock::new();
        Self { text, set }
    }
}

impl On {
    pub(crate) fn set(&self, targets: &Targets) -> Result<TargetSet, String> {
        self.set.get_or_init(|| targets.set(&self.text)).clone()
    }
}

/// A [`PerTarget`] whose keys are looked up when first used.
#[derive(Debug, Deserialize)]
#[serde(from = "PerTarget<T>")]
pub(crate) struct Varying<T> {
    values: PerTarget<T>,
    sets: OnceLock<Result<Vec<TargetSet>, String>>,
}

impl<T> From<PerTarget<T>> for Varying<T> {
    fn from(values: PerTarget<T>) -> Self {
        let sets = OnceLock::new();
        Self { values, sets }
    }
}

impl<T> Default for Varying<T> {
    fn default() -> Self {
        PerTarget::default().into()
    }
}

/// One target. Each question narrows the set of targets that would have got the same answers.
pub(crate) struct Viewpoint<'a> {
    pub(crate) targets: &'a Targets,
    target: usize,
    alike: Cell<TargetSet>,
}

impl Viewpoint<'_> {
    /// Runs `read` once for each kind of target `among` those given that it can tell apart.
    pub(crate) fn partition<T>(
        targets: &Targets,
        among: TargetSet,
        mut read: impl FnMut(&Viewpoint<'_>) -> T,
    ) -> Vec<(TargetSet, T)> {
        let mut results = Vec::new();
        let mut left = among;
        while !left.is_empty() {
            let viewpoint = Viewpoint {
                targets,
                target: left.bits().trailing_zeros() as usize,
                alike: Cell::new(left),
            };
            let result = read(&viewpoint);
            left = left - viewpoint.alike.get();
            results.push((viewpoint.alike.get(), result));
        }
        results
    }

    pub(crate) fn is_in(&self, set: TargetSet) -> bool {
        let member = set.contains(self.target);
        let alike = self.alike.get();
        self.alike
            .set(if member { alike & set } else { alike - set });
        member
    }

    /// Whether an `on` key names the target. Leaving it out names all.
    pub(crate) fn is_on(&self, on: Option<&On>) -> Result<bool, String> {
        on.map_or(Ok(true), |on| Ok(self.is_in(on.set(self.targets)?)))
    }

    /// The target's value, if it has one.
    pub(crate) fn pick<'v, T>(&self, varying: &'v Varying<T>) -> Result<Option<&'v T>, String> {
        let pairs = match &varying.values {
            PerTarget::All(value) => return Ok(Some(value)),
            PerTarget::Each(pairs) => &pairs.0,
        };
        let sets = varying.sets.get_or_init(|| {
            let values = varying.values.resolve(self.targets)?;
            Ok(values.into_iter().map(|(set, _)| set).collect())
        });
        let index = sets.as_ref()?.iter().position(|&set| self.is_in(set));
        Ok(index.map(|index| &pairs[index].1))
    }
}
