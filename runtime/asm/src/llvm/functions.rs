//! The functions that LLVM adds to expressions, with which compilers count a kernel's registers.

use wavetrap_isa::Target;
use wavetrap_isa::registers::compute_pgm_rsrc3::ACCUM_OFFSET;
use wavetrap_object::write::reserved_sgprs;

use crate::{Diagnostic, Span};

#[derive(Clone, Copy)]
pub(super) enum Function {
    Max,
    Or,
    AlignTo,
    ExtraSgprs,
    TotalNumVgprs,
    Occupancy,
}

/// Each with its name and how many values it takes, if that is fixed.
const FUNCTIONS: [(&str, Function, Option<usize>); 6] = [
    ("max", Function::Max, None),
    ("or", Function::Or, None),
    ("alignto", Function::AlignTo, Some(2)),
    ("extrasgprs", Function::ExtraSgprs, Some(3)),
    ("totalnumvgprs", Function::TotalNumVgprs, Some(2)),
    ("occupancy", Function::Occupancy, Some(7)),
];

impl Function {
    /// The function that is called with `count` values.
    pub(super) fn named(name: &str, count: usize, span: Span) -> Result<Self, Diagnostic> {
        match FUNCTIONS.iter().find(|it| it.0 == name) {
            Some((_, _, Some(wanted))) if *wanted != count => {
                let message = format!("`{name}` takes {wanted} values");
                Err(Diagnostic::new(span, message))
            }
            Some((_, function, _)) => Ok(*function),
            None => {
                let error = Diagnostic::new(span, format!("`{name}` is no function"));
                let names = FUNCTIONS.map(|it| it.0).join(", ");
                Err(error.with_help(format!("the functions are {names}")))
            }
        }
    }

    pub(super) fn apply(
        self,
        target: Target,
        values: &[i64],
        span: Span,
    ) -> Result<i64, Diagnostic> {
        let unsigned = |position: usize| values[position].cast_unsigned();
        let result = match self {
            Self::Max => return Ok(values.iter().copied().fold(i64::MIN, i64::max)),
            Self::Or => return Ok(values.iter().fold(0, |all, value| all | value)),
            Self::AlignTo => unsigned(0).checked_next_multiple_of(unsigned(1)),
            Self::ExtraSgprs => {
                let [vcc, flat_scratch, xnack_mask] = [0, 1, 2].map(|it| values[it] != 0);
                Some(reserved_sgprs(target, vcc, flat_scratch, xnack_mask).into())
            }
            Self::TotalNumVgprs => total_vgprs(target, unsigned(0), unsigned(1)),
            Self::Occupancy => occupancy(std::array::from_fn(unsigned)),
        };
        let fault = || Diagnostic::new(span, "this aligns to zero, or overflows");
        result.map(u64::cast_signed).ok_or_else(fault)
    }
}

/// Where AGPRs share the VGPRs' allocation, they start at the next offset that can be named.
fn total_vgprs(target: Target, agprs: u64, vgprs: u64) -> Option<u64> {
    match ACCUM_OFFSET.granule(target.into()).filter(|_| agprs > 0) {
        Some(granule) => vgprs
            .checked_next_multiple_of(granule.into())?
            .checked_add(agprs),
        None => Some(vgprs.max(agprs)),
    }
}

/// How many waves fit in a SIMD. The call describes the processor, so the target plays no part.
fn occupancy(values: [u64; 7]) -> Option<u64> {
    let [most, granule, file, generation, start, sgprs, vgprs] = values;
    // By LLVM's number for the generation: the most SGPRs with which 10, 9, 8 and so on waves fit.
    let steps: &[u64] = match generation {
        ..=6 => &[48, 56, 64, 72, 80],
        7..=8 => &[80, 88, 100],
        9.. => &[],
    };
    let by_sgprs = match (sgprs, steps) {
        (0, _) => start,
        (_, []) => most,
        _ => 10 - steps.partition_point(|&step| step < sgprs) as u64,
    };
    let by_vgprs = match vgprs {
        0 => start,
        _ if vgprs < granule => most,
        _ => most.min((file / vgprs.checked_next_multiple_of(granule)?).max(1)),
    };
    Some(start.min(by_sgprs).min(by_vgprs))
}
