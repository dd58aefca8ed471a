//! The ways in which an address is put into code or data.

/// How a relocation turns an address into bits. `Rel` is relative to the place itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RelocationKind {
    /// Nothing is written. It only keeps its symbol from being dropped.
    None = 0,
    /// `@abs32@lo`
    Abs32Lo = 1,
    /// `@abs32@hi`
    Abs32Hi = 2,
    /// A 64-bit address.
    Abs64 = 3,
    /// A 32-bit distance.
    Rel32 = 4,
    /// A 64-bit distance.
    Rel64 = 5,
    /// A 32-bit address.
    Abs32 = 6,
    /// `@gotpcrel`
    GotPcRel = 7,
    /// `@gotpcrel32@lo`
    GotPcRel32Lo = 8,
    /// `@gotpcrel32@hi`
    GotPcRel32Hi = 9,
    /// `@rel32@lo`
    Rel32Lo = 10,
    /// `@rel32@hi`
    Rel32Hi = 11,
    /// The image's base plus the addend. Only linkers write it.
    Relative64 = 13,
    /// A branch's distance in words.
    Rel16 = 14,
}

/// The low `size` bytes of `value` replace those at the place.
pub(crate) struct Patch {
    pub value: u64,
    pub size: usize,
}

impl RelocationKind {
    /// The kinds that the loader resolves. The others need the linker's table of addresses.
    pub(crate) const LOADABLE: [Self; 10] = [
        Self::Abs32Lo,
        Self::Abs32Hi,
        Self::Abs64,
        Self::Rel32,
        Self::Rel64,
        Self::Abs32,
        Self::Rel32Lo,
        Self::Rel32Hi,
        Self::Relative64,
        Self::Rel16,
    ];

    /// The kind that ELF gives this number.
    pub(crate) fn from_number(number: u32) -> Option<Self> {
        let others = [
            Self::None,
            Self::GotPcRel,
            Self::GotPcRel32Lo,
            Self::GotPcRel32Hi,
        ];
        let mut all = Self::LOADABLE.into_iter().chain(others);
        all.find(|&kind| kind as u32 == number)
    }

    /// Whether it holds an address, and not a distance.
    pub(crate) fn is_absolute(self) -> bool {
        matches!(
            self,
            Self::Abs32Lo | Self::Abs32Hi | Self::Abs32 | Self::Abs64
        )
    }

    /// How it refers to its entry in the table of addresses, if it has one.
    pub(crate) fn through_got(self) -> Option<Self> {
        match self {
            Self::GotPcRel => Some(Self::Rel32),
            Self::GotPcRel32Lo => Some(Self::Rel32Lo),
            Self::GotPcRel32Hi => Some(Self::Rel32Hi),
            _ => None,
        }
    }

    /// How many bytes it fills.
    pub(crate) fn size(self) -> u64 {
        let patch = self.through_got().unwrap_or(self).patch(0, 0);
        patch.map_or(0, |it| it.size as u64)
    }

    /// What makes `place` refer to `address`, or `None` if that is out of reach.
    pub(crate) fn patch(self, place: u64, address: u64) -> Option<Patch> {
        let distance = address.wrapping_sub(place);
        let (value, size) = match self {
            Self::Abs32Lo => (address, 4),
            Self::Abs32Hi => (address >> 32, 4),
            Self::Abs32 => (u32::try_from(address).ok()?.into(), 4),
            Self::Abs64 | Self::Relative64 => (address, 8),
            Self::Rel32Lo => (distance, 4),
            Self::Rel32Hi => (distance >> 32, 4),
            Self::Rel32 => (i32::try_from(distance.cast_signed()).ok()? as u64, 4),
            Self::Rel64 => (distance, 8),
            Self::Rel16 => (
                i16::try_from(distance.cast_signed() / 4 - 1).ok()? as u64,
                2,
            ),
            Self::None | Self::GotPcRel | Self::GotPcRel32Lo | Self::GotPcRel32Hi => return None,
        };
        Some(Patch { value, size })
    }
}
