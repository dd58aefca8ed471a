//! One run of a handler, described in full.

mod conditions;
mod size;
mod text;

use crate::contract::Interface;
use crate::shader;
use std::collections::{BTreeMap, BTreeSet};
use wavetrap_machine::internal::Facts;

use wavetrap_isa::{Feature, Isa, Target};
use wavetrap_machine::{Allocation, AllocationError};

pub(crate) use conditions::{Condition, LateEvent, Parameter};
pub(crate) use size::Size;
pub use text::InvalidCase;

use crate::extent::Extent;
use crate::facts::{Cause, Part};
use crate::input::Values;

/// The most waves of a workgroup.
pub(crate) const WAVE_LIMIT: u32 = 32;

/// The condition of a case in which the solver has chosen some values.
pub(crate) const VALUE: &str = "value";

/// The condition of a case that has a particular instruction at the PC.
const INSTRUCTION: &str = "instruction";
/// The conditions of a record that starts on a multiple of 4 GiB, and of one that has such an address within it.
pub(crate) const ON_BOUNDARY: &str = "on-boundary";
pub(crate) const ACROSS_BOUNDARY: &str = "across-boundary";

/// A workgroup, its state, and what happens to it. Its text, which `wavetrap replay` takes, says all.
///
/// ```
/// let case: wavetrap::trap::Case = "waves=1,vgprs=4,halted,seed=7".parse()?;
/// assert_eq!(case.to_string(), "waves=1,vgprs=4,halted,seed=7");
/// # Ok::<(), wavetrap::trap::InvalidCase>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// What decides the values, and the order in which waves run.
    pub(crate) seed: u64,
    /// The sizes that are asked for. Hardware rounds them up, and ignores what the target lacks.
    pub(crate) sizes: [u32; Size::ALL.len()],
    pub(crate) conditions: BTreeSet<Condition>,
    /// Why the wave traps. With no cause, the workgroup is simply saved.
    pub(crate) causes: BTreeSet<Cause>,
    /// The part of the first wave's record, and the byte in it, that lies on a multiple of 4 GiB.
    pub(crate) boundary: Option<(Part, u32)>,
    /// What happens when the first wave first reaches an offset of the handler.
    pub(crate) event: Option<(LateEvent, u32)>,
    pub(crate) parameters: BTreeMap<Parameter, u32>,
    /// The words of the instruction at the first wave's PC, if it is not a no-op.
    pub(crate) instruction: Vec<u32>,
    pub(crate) values: Values,
}

/// Two waves with some of everything, in no unusual state.
impl Default for Case {
    fn default() -> Self {
        Self::plain(0)
    }
}

impl Case {
    pub(crate) fn plain(seed: u64) -> Self {
        Self {
            seed,
            sizes: std::array::from_fn(|index| Size::ALL[index].plain()),
            conditions: BTreeSet::new(),
            causes: BTreeSet::new(),
            boundary: None,
            event: None,
            parameters: BTreeMap::new(),
            instruction: Vec::new(),
            values: Values::new(),
        }
    }

    /// What decides its values, and the order in which its waves run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many waves it has.
    pub fn waves(&self) -> usize {
        // Peers would be saved, or not, by a route of their own.
        if self.causes.is_empty() || self.event.is_some_and(|(event, _)| event.is_signal()) {
            self.size(Size::Waves) as usize
        } else {
            1
        }
    }

    /// How many workgroups its cluster has on `target`, or zero if it is in none.
    pub(crate) fn cluster(&self, target: Target) -> u32 {
        let is_signalled = self
            .event
            .is_some_and(|(it, _)| it == LateEvent::ClusterSignal);
        let most = Facts::of(target)
            .cluster_size
            .filter(|_| self.causes.is_empty() || is_signalled);
        self.size(Size::Cluster).min(most.unwrap_or(0))
    }

    /// What each of its waves has on `target`.
    ///
    /// # Errors
    /// If the target cannot allocate what the case asks for.
    pub fn allocation(&self, target: Target) -> Result<Allocation, AllocationError> {
        let isa = if self.has(Condition::Wave64) {
            Isa::wave64(target)
        } else {
            Isa::new(target)
        };
        let agprs = if target.has(Feature::UnifiedVgprs) {
            self.size(Size::Agprs)
        } else {
            0
        };
        Allocation::smallest(isa)
            .with_vector_registers(self.size(Size::Vgprs), agprs)?
            .with_shared_vgprs(self.size(Size::SharedVgprs))?
            .with_sgprs(self.size(Size::Sgprs))?
            // A wave that is alone is in no workgroup, and gets no barriers.
            .with_named_barriers(self.size(Size::NamedBarriers) * u32::from(self.waves() > 1))?
            .with_lds_bytes(self.size(Size::Lds))
    }

    /// The same run, described by the sizes that `target` allocates and not by those that were asked for.
    pub(crate) fn as_allocated(&self, target: Target) -> Self {
        let mut case = self.clone();
        let Ok(allocation) = self.allocation(target) else {
            return case;
        };
        for &size in Size::ALL {
            // The plain value goes first, since a case's text leaves it out.
            let values = [size.plain(), size.allocated(allocation, self)];
            let mut candidates = values.into_iter().map(|it| case.clone().sized(size, it));
            let is_same = |it: &Self| {
                it.allocation(target) == Ok(allocation)
                    && (it.waves(), it.cluster(target)) == (self.waves(), self.cluster(target))
            };
            if let Some(same) = candidates.find(is_same) {
                case = same;
            }
        }
        case
    }

    pub(crate) fn size(&self, size: Size) -> u32 {
        self.sizes[size as usize]
    }

    pub(crate) fn has(&self, condition: Condition) -> bool {
        self.conditions.contains(&condition)
    }

    pub(crate) fn sized(mut self, size: Size, value: u32) -> Self {
        self.sizes[size as usize] = value;
        self
    }

    pub(crate) fn with(mut self, conditions: impl IntoIterator<Item = Condition>) -> Self {
        self.conditions.extend(conditions);
        self
    }

    pub(crate) fn parameter(&self, parameter: Parameter) -> Option<u32> {
        self.parameters.get(&parameter).copied()
    }

    pub(crate) fn with_parameter(mut self, parameter: Parameter, value: u32) -> Self {
        self.parameters.insert(parameter, value);
        self
    }

    pub(crate) fn with_values(mut self, values: &Values) -> Self {
        // The records lie together, so only one of them can be placed.
        if values.keys().any(|it| it.is_address()) {
            self.values
                .retain(|it, _| !it.is_address() || values.contains_key(it));
        }
        for (&input, new) in values {
            let own = self.values.entry(input).or_default();
            (own.mask, own.bits) = (own.mask | new.mask, new.over(own.bits));
        }
        self
    }

    /// Whether a driver and a runtime with this version of the interface can bring it about.
    pub(crate) fn arises_under(&self, interface: Interface) -> bool {
        let has_any = |conditions: &[Condition]| conditions.iter().any(|&it| self.has(it));
        let is_sample = |it: &Cause| {
            matches!(
                it,
                Cause::HostTrap | Cause::HostTrapWithId | Cause::PerfSnapshot
            )
        };
        let has_host_trap = self.causes.iter().any(is_sample)
            || self.event.is_some_and(|(it, _)| it == LateEvent::HostTrap);
        let earliest = if has_any(&[Condition::Debugger, Condition::UpperTma]) {
            Interface::V3
        } else if has_host_trap || has_any(&[Condition::EarlyEntry]) {
            Interface::V2
        } else {
            Interface::V1
        };
        earliest <= interface
    }

    /// The same sizes and causes, with just the other conditions that are `needed`.
    pub(crate) fn with_only(&self, needed: &[&str]) -> Self {
        let mut case = self.clone();
        let is_needed = |name: &str| needed.contains(&name);
        let has_address = is_needed(ON_BOUNDARY) || is_needed(ACROSS_BOUNDARY);
        (case.conditions).retain(|it| *it == Condition::Wave64 || is_needed(it.into()));
        case.event.take_if(|(event, _)| !is_needed((*event).into()));
        case.boundary.take_if(|_| !has_address);
        case.instruction.retain(|_| is_needed(INSTRUCTION));
        (case.values).retain(|it, _| is_needed(VALUE) || (has_address && it.is_address()));
        case
    }

    /// The values that it gives to the conditions that a finding needs.
    pub(crate) fn extent(&self, target: Target, needed: &[&str]) -> Extent {
        let mut extent = Extent::default();
        for &size in Size::ALL {
            let name = size.condition_name(self.size(size));
            if name.is_some_and(|it| needed.contains(&it.as_str())) {
                extent.add_numbers(
                    &Extent::condition_key(size.name()),
                    self.sizes_alike(target, size),
                );
            }
        }
        for (parameter, &value) in &self.parameters {
            if needed.contains(&parameter.into()) {
                extent.add_numbers(&Extent::condition_key(parameter.into()), value..=value);
            }
        }
        if let Some(it) =
            shader::instruction(target, self).filter(|_| needed.contains(&INSTRUCTION))
        {
            extent.add_word(&Extent::condition_key(INSTRUCTION), it.mnemonic().name());
        }
        for input in self.values.keys().filter(|_| needed.contains(&VALUE)) {
            extent.add_word(&Extent::condition_key(VALUE), input.source.to_string());
        }
        extent
    }

    /// The values of a size that hardware rounds up as it does this case's.
    fn sizes_alike(&self, target: Target, size: Size) -> std::ops::RangeInclusive<u32> {
        let allocated = |value| {
            let case = Self {
                sizes: self.sizes,
                conditions: self.conditions.clone(),
                ..Self::plain(0)
            };
            let case = case.sized(size, value);
            Some(size.allocated(case.allocation(target).ok()?, &case))
        };
        let own = self.size(size);
        let most = allocated(own).unwrap_or(own).max(own);
        let smaller: Vec<_> = (0..own).collect();
        smaller.partition_point(|&value| allocated(value) != allocated(own)) as u32..=most
    }

    /// The names of its conditions and its causes.
    fn flag_names(&self) -> impl Iterator<Item = &'static str> {
        let conditions = self.conditions.iter().map(Into::into);
        conditions.chain(self.causes.iter().map(Into::into))
    }

    /// How it departs from the plain case, in the words of a finding's id.
    pub(crate) fn condition_names(&self) -> BTreeSet<String> {
        let sizes = Size::ALL.iter();
        let sizes = sizes.filter_map(|&size| size.condition_name(self.size(size)));
        let boundary = self.boundary.map(|it| match it {
            (Part::Vgprs, 0) => ON_BOUNDARY,
            _ => ACROSS_BOUNDARY,
        });
        let event = self.event.map(|(event, _)| event.into());
        let names = self.flag_names().chain(boundary).chain(event);
        let names = names.chain(self.parameters.keys().map(Into::into));
        let names = names.chain(Some(VALUE).filter(|_| !self.values.is_empty()));
        let names = names.chain(Some(INSTRUCTION).filter(|_| !self.instruction.is_empty()));
        names.map(String::from).chain(sizes).collect()
    }
}
