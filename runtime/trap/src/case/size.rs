//! The sizes that a case asks for.

use super::Case;
use strum::{EnumString, IntoStaticStr, VariantArray};
use wavetrap_machine::Allocation;

/// A size of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Size {
    Waves,
    Lds,
    Vgprs,
    Agprs,
    SharedVgprs,
    Sgprs,
    NamedBarriers,
    /// The workgroups of its cluster, or none if it is in no cluster.
    Cluster,
}

impl Size {
    pub(crate) const ALL: &[Self] = Self::VARIANTS;

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// Its value in the plain case, which has some of everything and no corner.
    pub(crate) const fn plain(self) -> u32 {
        match self {
            Self::Waves => 2,
            Self::Lds => 5120,
            Self::Vgprs => 32,
            Self::Agprs => 16,
            Self::SharedVgprs | Self::NamedBarriers | Self::Cluster => 0,
            Self::Sgprs => 48,
        }
    }

    /// Its value in `case`, which has `allocation`.
    pub(crate) fn allocated(self, allocation: Allocation, case: &Case) -> u32 {
        match self {
            Self::Waves => case.waves() as u32,
            Self::Cluster => case.cluster(allocation.isa().target()),
            Self::NamedBarriers => allocation.named_barriers(),
            Self::Lds => allocation.lds_bytes(),
            Self::Vgprs => allocation.vgprs(),
            Self::Agprs => allocation.agprs(),
            Self::SharedVgprs => allocation.shared_vgprs(),
            Self::Sgprs => allocation.sgprs(),
        }
    }

    /// Values that a case might do with, from the least.
    pub(crate) const fn smaller(self) -> &'static [u32] {
        match self {
            Self::Waves | Self::Cluster => &[1, 2],
            Self::NamedBarriers => &[4],
            Self::Lds => &[0, 512, 1024],
            Self::Vgprs | Self::Agprs | Self::SharedVgprs => &[0, 4, 8, 16],
            Self::Sgprs => &[16, 32],
        }
    }

    /// The condition that a value other than the plain one is in a finding's id.
    pub(crate) fn condition_name(self, value: u32) -> Option<String> {
        let name = self.name();
        Some(match self {
            _ if value == self.plain() => return None,
            Self::SharedVgprs | Self::NamedBarriers | Self::Cluster => name.into(),
            _ if value > self.plain() => format!("more-{name}"),
            Self::Lds => format!("less-{name}"),
            _ => format!("fewer-{name}"),
        })
    }
}
