//! A processor with its XNACK and SRAM ECC settings.

use std::fmt;
use std::str::FromStr;

use wavetrap_isa::{Feature, Target, UnknownTarget};

/// What code assumes of a feature that the driver can switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Setting {
    /// The processor lacks the feature.
    Unsupported,
    /// The code runs either way.
    Any,
    /// The feature must be off.
    Off,
    /// The feature must be on.
    On,
}

/// What a code object is built for, as in `gfx90a:sramecc+:xnack-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct TargetId {
    /// The processor.
    pub target: Target,
    /// Replay of memory accesses after a page fault.
    pub xnack: Setting,
    /// ECC for the register files.
    pub sramecc: Setting,
}

impl Setting {
    fn is_fixed(self) -> bool {
        matches!(self, Self::On | Self::Off)
    }
}

impl TargetId {
    /// Whether code that is built for this runs on `device`.
    ///
    /// The processor must be the same, or be one that generic code covers. A feature that both
    /// switch on or off must agree.
    pub fn runs_on(self, device: Self) -> bool {
        let agree = |a: Setting, b: Setting| a == b || !a.is_fixed() || !b.is_fixed();
        self.target.runs_on(device.target)
            && agree(self.xnack, device.xnack)
            && agree(self.sramecc, device.sramecc)
    }

    /// This, with the settings that it leaves open taken from `other`.
    #[must_use]
    pub fn narrowed_by(self, other: Self) -> Self {
        let narrowed = |own, other: Setting| match own {
            Setting::Any if other.is_fixed() => other,
            _ => own,
        };
        Self {
            target: self.target,
            xnack: narrowed(self.xnack, other.xnack),
            sramecc: narrowed(self.sramecc, other.sramecc),
        }
    }

    pub(crate) fn settings_unlike(self, other: Self) -> usize {
        usize::from(self.xnack != other.xnack) + usize::from(self.sramecc != other.sramecc)
    }

    /// `target` with each feature that it has switched on or off, as before code object v4.
    pub(crate) fn fixed(target: Target, xnack: bool, sramecc: bool) -> Self {
        let setting = |is_on| if is_on { Setting::On } else { Setting::Off };
        Self::from(target).narrowed_by(Self {
            target,
            xnack: setting(xnack),
            sramecc: setting(sramecc),
        })
    }
}

/// Assumes nothing of either feature.
impl From<Target> for TargetId {
    fn from(target: Target) -> Self {
        let setting = |feature| match target.has(feature) {
            true => Setting::Any,
            false => Setting::Unsupported,
        };
        Self {
            target,
            xnack: setting(Feature::Xnack),
            sramecc: setting(Feature::Sramecc),
        }
    }
}

/// Reads a target id, with or without `amdgcn-amd-amdhsa--` before it.
///
/// A setting that the processor lacks stays [`Setting::Unsupported`].
impl FromStr for TargetId {
    type Err = UnknownTarget;

    fn from_str(text: &str) -> Result<Self, UnknownTarget> {
        let text = text.split_once("--").map_or(text, |(_triple, id)| id);
        let mut id = Self::from(text.parse::<Target>()?);
        for part in text.to_ascii_lowercase().split(':').skip(1) {
            let setting = match part.starts_with("xnack") {
                true => &mut id.xnack,
                false => &mut id.sramecc,
            };
            *setting = match *setting {
                Setting::Unsupported => Setting::Unsupported,
                _ if part.ends_with('+') => Setting::On,
                _ => Setting::Off,
            };
        }
        Ok(id)
    }
}

impl fmt::Display for TargetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::from(self.target.name());
        for (name, setting) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            match setting {
                Setting::On => text += &format!(":{name}+"),
                Setting::Off => text += &format!(":{name}-"),
                Setting::Unsupported | Setting::Any => {}
            }
        }
        f.pad(&text)
    }
}
