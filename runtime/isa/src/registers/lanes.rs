//! The patterns in which lanes read each other.

use core::ops::RangeInclusive;

use super::{CONTROLS, LaneControl, SWIZZLES, Swizzle};
use crate::target::{ByTarget, Target, TargetSet};

pub(super) struct ControlFacts {
    pub(super) text: ByTarget<&'static str>,
    pub(super) at: u16,
    pub(super) arguments: Option<(u8, u8)>,
    pub(super) targets: TargetSet,
    pub(super) wide: bool,
}

pub(super) struct SwizzleFacts {
    pub(super) tag: u16,
    pub(super) mask: u16,
    pub(super) targets: TargetSet,
}

impl LaneControl {
    /// Its name in assembly, if `target` has it.
    pub fn text(self, target: Target) -> Option<&'static str> {
        let facts = &CONTROLS[self as usize];
        let text = || facts.text.get(target).unwrap_or(self.name());
        facts.targets.contains(target).then(text)
    }

    /// The numbers that follow its name, if any does.
    pub fn arguments(self) -> Option<RangeInclusive<u8>> {
        let arguments = CONTROLS[self as usize].arguments;
        arguments.map(|(first, last)| first..=last)
    }
}

/// A value of the `dpp_ctrl` modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LanePattern {
    /// Two bits for each lane of a quad: the lane that it reads.
    QuadPerm(u8),
    /// A control and its argument, which is zero where it takes none.
    Control(LaneControl, u8),
}

impl LanePattern {
    /// The pattern that `value` stands for, unless it is reserved on `target`.
    pub fn from_value(target: Target, value: u16) -> Option<Self> {
        if let Ok(lanes) = value.try_into() {
            return Some(Self::QuadPerm(lanes));
        }
        let mut controls = LaneControl::ALL.iter().zip(&CONTROLS);
        let (&control, facts) = controls.rfind(|(_, facts)| facts.at <= value)?;
        let (first, _) = facts.arguments.unwrap_or_default();
        let argument = u8::try_from(value - facts.at).ok()?.checked_add(first)?;
        let pattern = Self::Control(control, argument);
        pattern.value(target).map(|_| pattern)
    }

    /// Its value, if `target` has it.
    pub fn value(self, target: Target) -> Option<u16> {
        match self {
            Self::QuadPerm(lanes) => Some(lanes.into()),
            Self::Control(control, argument) => {
                let facts = &CONTROLS[control as usize];
                let (first, last) = facts.arguments.unwrap_or_default();
                let valid = facts.targets.contains(target) && (first..=last).contains(&argument);
                valid.then(|| facts.at + u16::from(argument - first))
            }
        }
    }

    /// Whether operands of 64 bits may use it.
    pub(crate) fn moves_pairs(self) -> bool {
        matches!(self, Self::Control(control, _) if CONTROLS[control as usize].wide)
    }
}

/// The value of `quad_perm` or `dpp8` for a list of lanes, if each is within their group.
pub fn pack_lanes(lanes: &[u8]) -> Option<u32> {
    let count = lanes.len() as u32;
    let mut highest_first = lanes.iter().rev().copied().map(u32::from);
    highest_first.try_fold(0, |packed, lane| {
        (lane < count).then(|| packed * count + lane)
    })
}

impl Swizzle {
    /// The form that an offset of `ds_swizzle_b32` has.
    pub fn of(target: Target, offset: u16) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|&form| form.tag(target) == Some(offset & SWIZZLES[form as usize].mask))
    }

    /// The bits that mark an offset as this form, if `target` has it.
    pub fn tag(self, target: Target) -> Option<u16> {
        let facts = &SWIZZLES[self as usize];
        facts.targets.contains(target).then_some(facts.tag)
    }
}
