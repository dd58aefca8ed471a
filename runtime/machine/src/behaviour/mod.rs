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
use crate::plumbing::shape::{Condition, Element, Shape};
use crate::plumbing::{Function, LaneFunction, Loop, TermFunction};
pub(crate) use control::branch_target;
use small::{Bf6, Bf8, Fp4, Fp6, Fp8};
use tile::{Iu4, Iu8, Mixed, Xf32};

pub(crate) fn unsupported(context: &mut Context, _: &Op) -> Step {
    context.fail(FaultKind::Unsupported)
}

wavetrap_codegen::dispatch! {
    vectorised: integer, bits, float, convert, compare, division, dot, small;
    lanewise: cube, float_atomic, legacy;
    idle: wait;
    shapes:
        control::branch => Shape::Branch(Condition::Always),
        control::branch_on_scc<false> => Shape::Branch(Condition::Scc(false)),
        control::branch_on_scc<true> => Shape::Branch(Condition::Scc(true)),
        control::branch_on_vcc<false> => Shape::Branch(Condition::AnyVcc(false)),
        control::branch_on_vcc<true> => Shape::Branch(Condition::AnyVcc(true)),
        control::branch_on_exec<false> => Shape::Branch(Condition::AnyExec(false)),
        control::branch_on_exec<true> => Shape::Branch(Condition::AnyExec(true)),
        control::jump | control::jump_by | control::call | control::call_indirect
            | control::branch_on_system_debug | control::branch_on_user_debug
            | control::branch_on_either_debug | control::branch_on_both_debug
            | divergence::begin_subvector_loop | divergence::end_subvector_loop => Shape::Jump,
        divergence::fork | divergence::fork_indirect | divergence::join => Shape::AnyScalarsAndJump,
        relative::scalar_source | relative::scalar_destination | relative::scalar_split => Shape::AnyScalars,
        control::sleep | control::trap | control::leave_trap | relative::vector_swap
            | barrier::signal_and_test_first | barrier::init | barrier::join | barrier::leave
            | barrier::state => Shape::Disbands,
        control::end => Shape::End,
        barrier::barrier => Shape::Barrier,
        barrier::signal => Shape::Signal,
        barrier::wait => Shape::Wait,
        bits::copy<u16> => Shape::Copy,
        integer::add<u32> | integer::add<u64> | integer::subtract<u32> | integer::subtract<u64>
            | integer::min<u32> | integer::min<i32> | integer::min<u64> | integer::min<i64>
            | integer::max<u32> | integer::max<i32> | integer::max<u64> | integer::max<i64>
            | bits::and<u32> | bits::and<u64> | bits::or<u32> | bits::or<u64>
            | bits::xor<u32> | bits::xor<u64> => Shape::Commutes,
        lanes::read => Shape::ReadLane,
        lanes::read_first => Shape::ReadFirstLane,
        lanes::write => Shape::WriteLane,
        smem::load<u32> | smem::load<u16> | smem::load<i16> | smem::load<u8> | smem::load<i8> => Shape::ScalarLoad,
        access::load<u32> | access::load_wide<3> | access::load_wide<4> => Shape::LoadWords,
        access::store<u32> => Shape::StoreWords,
        lds::read2_write2<1> => Shape::TwoElements(1),
        lds::read2_write2<64> => Shape::TwoElements(64),
        access::load<u8> => Shape::LoadSmall(Element::U8),
        access::load<i8> => Shape::LoadSmall(Element::I8),
        access::load<u16> => Shape::LoadSmall(Element::U16),
        access::load<i16> => Shape::LoadSmall(Element::I16),
        access::load_half<u8, 0> => Shape::LoadSmall(Element::U8.in_half(0)),
        access::load_half<u8, 1> => Shape::LoadSmall(Element::U8.in_half(1)),
        access::load_half<i8, 0> => Shape::LoadSmall(Element::I8.in_half(0)),
        access::load_half<i8, 1> => Shape::LoadSmall(Element::I8.in_half(1)),
        access::load_half<u16, 0> => Shape::LoadSmall(Element::U16.in_half(0)),
        access::load_half<u16, 1> => Shape::LoadSmall(Element::U16.in_half(1)),
        access::store<u8> => Shape::StoreSmall(Element::U8),
        access::store<u16> => Shape::StoreSmall(Element::U16),
        access::store_high<u8> => Shape::StoreSmall(Element::U8.in_half(1)),
        access::store_high<u16> => Shape::StoreSmall(Element::U16.in_half(1));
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
