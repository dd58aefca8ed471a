//! Float atomics. Each takes the value in memory, then the instruction's data.

use super::float;
use crate::choices::AtomicDenormals;
use crate::fpu::{Denormals, Float, Fpu};
use crate::plumbing::Alu;

/// A unit that treats the denormals of every format in one way.
fn with_denormals(alu: &Alu, denormals: Denormals) -> Alu {
    let fpu = Fpu::new(alu.fpu.mode().denormals(denormals));
    Alu { fpu, ..*alu }
}

pub(super) fn add<F: Float>(alu: &mut Alu, old: F, data: F) -> F {
    let denormals = match alu.atomic_denormals {
        AtomicDenormals::Mode if F::SINGLE => alu.fpu.mode().denormals_single,
        AtomicDenormals::FlushF32Addends | AtomicDenormals::ModeForComparisons if F::SINGLE => {
            Denormals {
                keep_inputs: false,
                keep_outputs: true,
            }
        }
        _ => Denormals::KEEP,
    };
    float::add(&mut with_denormals(alu, denormals), old, data)
}

pub(super) fn add_pair<F: Float>(alu: &mut Alu, old: u32, data: u32) -> u32 {
    let denormals = match alu.atomic_denormals {
        AtomicDenormals::Mode => alu.fpu.mode().denormals_wide,
        _ => Denormals::KEEP,
    };
    float::add_pair::<F>(&mut with_denormals(alu, denormals), old, data)
}

/// The unit that minimum, maximum and compare-and-swap use. Only its treatment of sources matters.
fn comparing(alu: &Alu) -> Fpu {
    let mode = alu.fpu.mode();
    Fpu::new(match alu.atomic_denormals {
        AtomicDenormals::Mode | AtomicDenormals::ModeForComparisons => mode,
        AtomicDenormals::Keep | AtomicDenormals::FlushF32Addends => mode.denormals(Denormals::KEEP),
    })
}

pub(super) fn min<F: Float>(alu: &mut Alu, old: F, data: F) -> F {
    comparing(alu).min(data, old)
}

pub(super) fn max<F: Float>(alu: &mut Alu, old: F, data: F) -> F {
    comparing(alu).max(data, old)
}

/// Where denormals are flushed, so is the value that memory is left with.
pub(super) fn swap_if_equal<F: Float>(alu: &mut Alu, old: F, new: F, expected: F) -> F {
    let mut fpu = comparing(alu);
    let [old, new, expected] = [old, new, expected].map(|value| fpu.input(value));
    if old.widen() == expected.widen() {
        new
    } else {
        old
    }
}
