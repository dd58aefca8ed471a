//! Operands whose size other fields decide.

use crate::bits::Words;
use crate::fields::OperandField;
use crate::format::Format;
use crate::target::{Feature, Isa, Target};
use crate::vocabulary::{DIMENSIONS, Dimension, Modifier, Sizing, Trait};

/// Tuples have up to this many registers, and then [`LONGEST_TUPLE`].
const LONGEST_EXACT_TUPLE: u8 = 12;
pub(crate) const LONGEST_TUPLE: u8 = 16;

impl Modifier {
    /// Whether it has a number that the size of some operand follows from.
    #[doc(hidden)]
    pub const fn decides_sizes(self) -> bool {
        use Modifier::{Blgp, Cbsz, Dim, Dmask, MatrixAFmt, MatrixBFmt};
        matches!(self, Blgp | Cbsz | Dim | Dmask | MatrixAFmt | MatrixBFmt)
    }
}

/// An instruction whose modifiers are in place.
pub(crate) struct Sizer<'a> {
    pub(crate) isa: Isa,
    pub(crate) format: &'static Format,
    pub(crate) words: &'a Words,
}

impl Sizer<'_> {
    /// How many registers the field names: none if it is `off` or is a part that is not needed.
    /// There is no answer where the fields contradict each other.
    pub(crate) fn size(&self, field: &OperandField) -> Option<u8> {
        let facts = field.ty.facts();
        let choose = |modifier| facts.sizes.get(self.raw(modifier) as usize).copied();
        let size = match facts.sizing {
            Sizing::Fixed => field.size(self.isa.wave_size()),
            Sizing::Cbsz => choose(Modifier::Cbsz)?,
            Sizing::Blgp => choose(Modifier::Blgp)?,
            Sizing::MatrixAFmt => choose(Modifier::MatrixAFmt)?,
            Sizing::MatrixBFmt => choose(Modifier::MatrixBFmt)?,
            Sizing::Texels => self.texels(),
            Sizing::Address => self.part_of(self.address(), field)?,
            Sizing::Ray => self.ray(facts.sizes, field)?,
        };
        let more = field.plus.iter().filter(|bit| bit.is_set(self.words));
        Some(size + more.count() as u8)
    }

    fn target(&self) -> Target {
        self.isa.target()
    }

    fn raw(&self, modifier: Modifier) -> u32 {
        self.format.raw(modifier, self.words)
    }

    fn is_set(&self, modifier: Modifier) -> bool {
        self.raw(modifier) != 0
    }

    fn texels(&self) -> u8 {
        let mut channels = match self.format.has(Trait::Gather) {
            true => 4,
            false => self.raw(Modifier::Dmask).count_ones().max(1) as u8,
        };
        if self.is_set(Modifier::D16) && self.target().has(Feature::PackedD16) {
            channels = channels.div_ceil(2);
        }
        channels + u8::from(self.is_set(Modifier::Tfe))
    }

    /// The shape, where the instruction states it. Before that the descriptor alone does.
    pub(crate) fn dimension(&self) -> Option<&'static Dimension> {
        let field = self.format.modifier(Modifier::Dim)?;
        DIMENSIONS.get(field.raw(self.words) as usize)
    }

    fn address(&self) -> u8 {
        let has = |wanted| self.format.has(wanted);
        let extras = [Trait::TexelOffset, Trait::Bias, Trait::Compare];
        let extras = extras.into_iter().filter(|&extra| has(extra)).count() as u8;
        let Some(dimension) = self.dimension() else {
            return extras + 1 + u8::from(has(Trait::Gradients));
        };
        let mut coordinates = match has(Trait::LevelOnly) {
            true => 1,
            false => dimension.coordinates + u8::from(has(Trait::Level)),
        };
        if self.is_set(Modifier::A16) {
            coordinates = coordinates.div_ceil(2);
        }
        let gradients = match (has(Trait::Gradients), has(Trait::G16)) {
            (false, _) => 0,
            (true, false) => dimension.gradients,
            (true, true) => (dimension.gradients / 2).next_multiple_of(2),
        };
        extras + coordinates + gradients
    }

    /// The share of an address of `total` registers that a field has.
    fn part_of(&self, total: u8, field: &OperandField) -> Option<u8> {
        let left = total.saturating_sub(field.part);
        match field.parts {
            0 if total > LONGEST_EXACT_TUPLE => Some(LONGEST_TUPLE),
            0 => Some(total),
            parts if field.part + 1 < parts || left <= 1 => Some(left.min(1)),
            _ => self.target().has(Feature::PartialNsa).then_some(left),
        }
    }

    fn ray(&self, sizes: &[u8], field: &OperandField) -> Option<u8> {
        let sizes = &sizes[..sizes.len() - usize::from(self.is_set(Modifier::A16))];
        if field.parts > 0 && self.target().has(Feature::PartialNsa) {
            return Some(sizes.get(usize::from(field.part)).copied().unwrap_or(0));
        }
        self.part_of(sizes.iter().sum(), field)
    }
}
