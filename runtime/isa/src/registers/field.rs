//! The fields of a register.

use core::{fmt, ptr};

use super::Layout;
use crate::target::{ByTarget, Isa, Target, TargetSet};

/// How a field counts in blocks.
pub(super) struct Counts {
    pub(super) of: &'static str,
    pub(super) plus: u32,
    /// The size of a block with 32 lanes and with 64.
    pub(super) granules: ByTarget<[u32; 2]>,
}

/// Named bits of a register.
///
/// ```
/// use wavetrap::isa::registers::compute_pgm_rsrc1::VGPRS;
/// use wavetrap::isa::{Isa, Target};
///
/// let isa = Isa::new(Target::Gfx1030);
/// let rsrc1 = VGPRS.with_count(isa, 0, 33)?;
/// assert_eq!(VGPRS.get(isa.target(), rsrc1), Some(4));
/// assert_eq!(VGPRS.count(isa, rsrc1), Some(40));
/// assert!(VGPRS.with(isa.target(), 0, 64).is_err());
/// # Ok::<(), wavetrap::isa::registers::FieldError>(())
/// ```
pub struct Field {
    pub(super) layout: &'static Layout,
    pub(super) name: &'static str,
    pub(super) doc: &'static str,
    pub(super) masks: ByTarget<u32>,
    pub(super) renamed: ByTarget<&'static str>,
    pub(super) is_part: bool,
    pub(super) values: Option<&'static ByTarget<&'static [&'static str]>>,
    pub(super) counts: Option<Counts>,
}

impl Field {
    /// The register that it is in.
    pub const fn layout(&self) -> &'static Layout {
        self.layout
    }

    /// What `target`'s documents call it.
    pub const fn name(&self, target: Target) -> &'static str {
        match self.renamed.get(target) {
            Some(name) => name,
            None => self.name,
        }
    }

    /// What it means.
    pub const fn doc(&self) -> &'static str {
        self.doc
    }

    /// The targets that have it.
    pub fn targets(&self) -> TargetSet {
        self.masks.targets()
    }

    /// Whether it is some bits of a wider field, such as one exception of `EXCP_EN`.
    pub const fn is_part(&self) -> bool {
        self.is_part
    }

    /// Its bits, in place. There are none on a target that lacks it.
    #[inline]
    pub const fn mask(&self, target: Target) -> u32 {
        match self.masks.get(target) {
            Some(mask) => mask,
            None => 0,
        }
    }

    /// Its largest value.
    #[inline]
    pub const fn max(&self, target: Target) -> u32 {
        u32::MAX.unbounded_shr(self.mask(target).count_zeros())
    }

    /// Its value in `register`, if `target` has it.
    #[inline]
    pub const fn get(&self, target: Target, register: u32) -> Option<u32> {
        let Some(mut mask) = self.masks.get(target) else {
            return None;
        };
        let (mut value, mut filled) = (0, 0);
        while mask != 0 {
            let run = lowest_run(mask);
            value |= (register & run) >> run.trailing_zeros() << filled;
            filled += run.count_ones();
            mask &= !run;
        }
        Some(value)
    }

    /// `register` with this field set to `value`.
    ///
    /// # Errors
    /// If the target lacks the field, or the value is too large for it.
    pub const fn with(
        &'static self,
        target: Target,
        register: u32,
        mut value: u32,
    ) -> Result<u32, FieldError> {
        let mut mask = self.mask(target);
        if mask == 0 || value > self.max(target) {
            return Err(FieldError {
                field: self,
                attempt: Some((target, value)),
            });
        }
        let mut register = register & !mask;
        while mask != 0 {
            let run = lowest_run(mask);
            register |= value << run.trailing_zeros() & run;
            value = value.unbounded_shr(run.count_ones());
            mask &= !run;
        }
        Ok(register)
    }

    /// The names of its values from 0 on. A value without a name has an empty one.
    pub fn value_names(&self, target: Target) -> &'static [&'static str] {
        let names = self.values.and_then(|names| names.get(target));
        names.unwrap_or_default()
    }

    /// The name of one of its values.
    pub fn value_name(&self, target: Target, value: u32) -> Option<&'static str> {
        let name = self.value_names(target).get(value as usize);
        name.copied().filter(|name| !name.is_empty())
    }

    /// The value with this name, in any letter case.
    pub fn value_named(&self, target: Target, name: &str) -> Option<u32> {
        let mut names = self.value_names(target).iter();
        let position = names.position(|it| !it.is_empty() && it.eq_ignore_ascii_case(name));
        position.map(|value| value as u32)
    }

    /// What it counts in blocks, such as `VGPRs` or `bytes`.
    pub const fn unit(&self) -> Option<&'static str> {
        match &self.counts {
            Some(counts) => Some(counts.of),
            None => None,
        }
    }

    /// How many [units](Self::unit) a block has, and how many blocks zero stands for.
    const fn blocks(&self, isa: Isa) -> Option<(u32, u32)> {
        let Some(counts) = &self.counts else {
            return None;
        };
        match counts.granules.get(isa.target()) {
            Some(granules) => Some((granules[isa.wave_size() as usize], counts.plus)),
            None => None,
        }
    }

    /// How many [units](Self::unit) a block has.
    pub const fn granule(&self, isa: Isa) -> Option<u32> {
        match self.blocks(isa) {
            Some((granule, _)) => Some(granule),
            None => None,
        }
    }

    /// How many [units](Self::unit) its value in `register` stands for.
    pub const fn count(&self, isa: Isa, register: u32) -> Option<u32> {
        match (self.blocks(isa), self.get(isa.target(), register)) {
            (Some((granule, plus)), Some(value)) => Some((value + plus) * granule),
            _ => None,
        }
    }

    /// `register` with this field set to the fewest blocks that hold `count` units.
    ///
    /// # Errors
    /// If the target lacks the field, or it cannot count that many blocks.
    pub const fn with_count(
        &'static self,
        isa: Isa,
        register: u32,
        count: u32,
    ) -> Result<u32, FieldError> {
        let value = match self.blocks(isa) {
            Some((granule, plus)) => count.div_ceil(granule).saturating_sub(plus),
            None => count,
        };
        self.with(isa.target(), register, value)
    }
}

#[inline]
const fn lowest_run(mask: u32) -> u32 {
    mask & !mask.wrapping_add(mask & mask.wrapping_neg())
}

/// The runs of a mask's bits as manuals write them, such as `15:14 3:0`.
pub fn bit_ranges(mask: u32) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let mut rest = mask;
        while let Some(high) = rest.checked_ilog2() {
            let low = high + 1 - (rest << (31 - high)).leading_ones();
            write!(f, "{}{high}", if rest == mask { "" } else { " " })?;
            if low < high {
                write!(f, ":{low}")?;
            }
            rest &= (1 << low) - 1;
        }
        Ok(())
    })
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Field {}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.layout.name, self.name)
    }
}

/// A value that a field cannot hold, or a field that the target lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldError {
    field: &'static Field,
    /// There is none if the field is another register's.
    attempt: Option<(Target, u32)>,
}

impl FieldError {
    pub(super) const fn foreign(field: &'static Field) -> Self {
        let attempt = None;
        Self { field, attempt }
    }
}

impl fmt::Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = self.field;
        let Some((target, value)) = self.attempt else {
            return write!(f, "{field:?} is no field of this descriptor");
        };
        match field.max(target) {
            0 => write!(f, "{target} has no {field:?}; it is on {}", field.targets()),
            max => write!(f, "{value} does not fit in {field:?}; it holds 0 to {max}"),
        }
    }
}

impl core::error::Error for FieldError {}
