//! What instructions do. Each row of the spec names one of these functions.
//!
//! Functions of the `vectorised` and `lanewise` modules compute one lane's values, and the former
//! are also inlined into loops over all lanes. The others take the whole wave.

mod access;
pub(crate) mod atomic;
mod barrier;
mod bits;
mod compare;
mod control;
mod convert;
mod cube;
mod divergence;
mod division;
mod dot;
mod float;
mod float_atomic;
mod formatted;
mod hwreg;
mod integer;
mod lanes;
mod lds;
mod legacy;
mod matrix;
mod message;
mod packing;
mod relative;
mod small;
mod smem;
mod texel;
mod tile;
mod transfer;
mod transpose;
mod wait;
mod word;

use wavetrap_isa::Opcode;
use wavetrap_symbolic::Term;

use crate::FaultKind;
use crate::context::{Context, Step};
use crate::fpu::{Bf16, F16};
use crate::plumbing::op::{Behaviour, Op};
use crate::plumbing::{Function, LaneFunction, Loop, TermFunction};
use small::{Bf6, Bf8, Fp4, Fp6, Fp8};
use tile::{Iu4, Iu8, Mixed, Xf32};

pub(crate) fn unsupported(context: &mut Context, _: &Op) -> Step {
    context.fail(FaultKind::Unsupported)
}

wavetrap_codegen::dispatch! {
    vectorised: integer, bits, float, convert, compare, division;
    lanewise: dot, cube, small, float_atomic, legacy;
    idle: wait;
    symbolic:
        bits::copy, bits::first_if, bits::second_if, bits::not, bits::and, bits::or, bits::xor, bits::nand, bits::nor,
        bits::xnor, bits::and_not, bits::or_not, bits::shift_left, bits::shift_right, bits::extract, bits::extract_packed,
        bits::field_mask, bits::set_bit, bits::clear_bit, bits::is_set, bits::is_clear,
        integer::add, integer::subtract, integer::subtract_from, integer::add_carrying, integer::subtract_borrowing,
        integer::add_with_carry_out, integer::subtract_with_borrow_out, integer::add_with_overflow,
        integer::subtract_with_overflow, integer::multiply, integer::min, integer::max, integer::pick_less,
        integer::pick_greater,
        compare::equal, compare::not_equal, compare::less, compare::at_most, compare::greater, compare::at_least,
        compare::less_or_greater;
}
