//! Code that differs between families of targets.

use wavetrap_isa::Feature;
use wavetrap_isa::{Target, TargetSet};

/// Writes typed code for each family of targets, as a `match` would choose it. The build fails
/// unless every target is in exactly one arm.
///
/// Arms name closed runs such as `Gfx11To12`, and never `Gfx11Plus`, so that the compiler lists
/// each place that a new generation must be looked at.
macro_rules! on {
    ($writer:expr, |$asm:ident| $($($family:ident)|+ => $code:expr,)+) => {{
        use wavetrap_typed::targets::{self, Targets};
        const _: () = assert!(
            $crate::builtin::families::is_partition(&[$($(targets::$family::TARGETS),+),+]),
            "the built-in handler needs exactly one arm here for every target",
        );
        $($($writer.asm.on::<targets::$family>(|$asm| {
            let _ = &$asm;
            let _ = $code;
        });)+)+
    }};
}

pub(super) use on;

/// Whether every target is in exactly one of `families`.
pub(super) const fn is_partition(families: &[TargetSet]) -> bool {
    let mut targets = Target::ALL;
    while let [target, later @ ..] = targets {
        let mut count = 0;
        let mut rest = families;
        while let [family, others @ ..] = rest {
            count += family.contains(*target) as u32;
            rest = others;
        }
        if count != target.has(Feature::Cwsr) as u32 {
            return false;
        }
        targets = later;
    }
    true
}

#[cfg(test)]
mod tests {
    use wavetrap_typed::targets::{Gfx8To9, Gfx8To10, Gfx10To125x, Gfx11To125x, Targets};

    use super::is_partition;

    #[test]
    fn a_gap_or_an_overlap_is_no_partition() {
        assert!(is_partition(&[Gfx8To9::TARGETS, Gfx10To125x::TARGETS]));
        assert!(!is_partition(&[Gfx8To9::TARGETS, Gfx11To125x::TARGETS]));
        assert!(!is_partition(&[Gfx8To10::TARGETS, Gfx10To125x::TARGETS]));
    }
}
