//! One run of a handler, described in full.

mod conditions;
mod text;

use std::collections::BTreeSet;

use wavetrap_isa::{Feature, Isa, Target};
use wavetrap_machine::{Allocation, AllocationError};

pub(crate) use conditions::{Cause, Event, Twist};
pub use text::InvalidCase;

use crate::Part;

/// A size of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Waves,
    Lds,
    Vgprs,
    Agprs,
    SharedVgprs,
    Sgprs,
}

impl Size {
    pub(crate) const ALL: [Self; 6] = [
        Self::Waves,
        Self::Lds,
        Self::Vgprs,
        Self::Agprs,
        Self::SharedVgprs,
        Self::Sgprs,
    ];

    pub(crate) const fn name(self) -> &'static str {
        ["waves", "lds", "vgprs", "agprs", "shared-vgprs", "sgprs"][self as usize]
    }

    /// Its value in the plain case, which has some of everything and no corner.
    pub(crate) const fn plain(self) -> u32 {
        [2, 5120, 32, 16, 0, 48][self as usize]
    }

    /// Values that a case might do with, from the least.
    pub(crate) const fn smaller(self) -> &'static [u32] {
        match self {
            Self::Waves => &[1, 2],
            Self::Lds => &[0, 512, 1024],
            Self::Vgprs | Self::Agprs | Self::SharedVgprs => &[0, 4, 8, 16],
            Self::Sgprs => &[16, 32],
        }
    }
}

/// A workgroup, its state, and what happens to it. Its text, which `wavetrap replay` takes, says all.
///
/// ```
/// let case: wavetrap_trap::Case = "waves=1,vgprs=4,halted,seed=7".parse()?;
/// assert_eq!(case.to_string(), "waves=1,vgprs=4,halted,seed=7");
/// # Ok::<(), wavetrap_trap::InvalidCase>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// Decides the values and the order in which waves run.
    pub(crate) seed: u64,
    /// What is asked for. Hardware rounds it up, and ignores what the target lacks.
    pub(crate) sizes: [u32; Size::ALL.len()],
    pub(crate) twists: BTreeSet<Twist>,
    /// With none, the wave is simply saved.
    pub(crate) causes: BTreeSet<Cause>,
    /// The part of the first wave's record, and the byte in it, that lies on a multiple of 4 GiB.
    pub(crate) boundary: Option<(Part, u32)>,
    /// What happens when the first wave first reaches an offset of the handler.
    pub(crate) event: Option<(Event, u32)>,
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
            sizes: Size::ALL.map(Size::plain),
            twists: BTreeSet::new(),
            causes: BTreeSet::new(),
            boundary: None,
            event: None,
        }
    }

    /// What decides its values, and the order in which its waves run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many waves it has.
    pub fn waves(&self) -> usize {
        // Peers would be saved, or not, by a route of their own.
        if self.causes.is_empty() || self.event.is_some_and(|(event, _)| event == Event::Signal) {
            self.size(Size::Waves) as usize
        } else {
            1
        }
    }

    /// What each of them has on `target`.
    pub fn allocation(&self, target: Target) -> Result<Allocation, AllocationError> {
        let isa = if self.has(Twist::Wave64) {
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
            .with_lds_bytes(self.size(Size::Lds))
    }

    pub(crate) fn size(&self, size: Size) -> u32 {
        self.sizes[size as usize]
    }

    pub(crate) fn has(&self, twist: Twist) -> bool {
        self.twists.contains(&twist)
    }

    pub(crate) fn sized(mut self, size: Size, value: u32) -> Self {
        self.sizes[size as usize] = value;
        self
    }

    pub(crate) fn with(mut self, twists: impl IntoIterator<Item = Twist>) -> Self {
        self.twists.extend(twists);
        self
    }

    /// How it departs from the plain case, in the words of a finding's id.
    pub(crate) fn conditions(&self) -> BTreeSet<String> {
        let sizes = Size::ALL
            .into_iter()
            .filter(|&size| self.size(size) != size.plain())
            .map(|size| match size {
                Size::SharedVgprs => size.name().into(),
                Size::Lds if self.size(size) < size.plain() => "less-lds".into(),
                _ if self.size(size) < size.plain() => format!("fewer-{}", size.name()),
                _ => format!("more-{}", size.name()),
            });
        let boundary = self.boundary.map(|it| {
            if it == (Part::Vgprs, 0) {
                "on-boundary"
            } else {
                "across-boundary"
            }
        });
        let causes = self.causes.iter().map(|it| it.name());
        let names = self
            .twists
            .iter()
            .map(|it| it.name())
            .chain(causes)
            .chain(boundary)
            .chain(self.event.map(|(it, _)| it.name()));
        names.map(String::from).chain(sizes).collect()
    }
}
