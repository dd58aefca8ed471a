//! Logic, shifts and bit fields.

use super::integer::Integer;
use super::word::Word;
use crate::plumbing::Alu;

/// What a search gives when it finds no bit.
const NOT_FOUND: u32 = u32::MAX;

pub(super) fn copy<T: Word>(a: T) -> T {
    a
}

pub(super) fn second<T: Integer>(_: T, b: T) -> T {
    b
}

pub(super) fn first_if<T: Word>(a: T, b: T, condition: T::Flag) -> T {
    T::select(condition, a, b)
}

pub(super) fn second_if<T: Word>(a: T, b: T, condition: T::Flag) -> T {
    T::select(condition, b, a)
}

pub(super) fn not<T: Word>(a: T) -> T {
    !a
}

pub(super) fn and<T: Word>(a: T, b: T) -> T {
    a & b
}

pub(super) fn or<T: Word>(a: T, b: T) -> T {
    a | b
}

pub(super) fn xor<T: Word>(a: T, b: T) -> T {
    a ^ b
}

pub(super) fn nand<T: Word>(a: T, b: T) -> T {
    !(a & b)
}

pub(super) fn nor<T: Word>(a: T, b: T) -> T {
    !(a | b)
}

pub(super) fn xnor<T: Word>(a: T, b: T) -> T {
    !(a ^ b)
}

pub(super) fn and_not<T: Word>(a: T, b: T) -> T {
    a & !b
}

pub(super) fn or_not<T: Word>(a: T, b: T) -> T {
    a | !b
}

pub(super) fn or3(a: u32, b: u32, c: u32) -> u32 {
    a | b | c
}

pub(super) fn xor3(a: u32, b: u32, c: u32) -> u32 {
    a ^ b ^ c
}

pub(super) fn and_then_or(a: u32, b: u32, c: u32) -> u32 {
    a & b | c
}

pub(super) fn mask_then_or<T: Integer>(old: T, cleared: T, set: T) -> T {
    old & !cleared | set
}

pub(super) fn insert(mask: u32, inside: u32, outside: u32) -> u32 {
    mask & inside | !mask & outside
}

#[inline(always)]
pub(super) fn truth_table<T: Integer>(alu: &mut Alu, a: T, b: T, c: T) -> T {
    let literal = |value: T, bit: u8| if bit == 0 { !value } else { value };
    let mut all = T::zero();
    for row in 0..8 {
        let is_true = T::select(alu.table >> row & 1 == 1, !T::zero(), T::zero());
        all = all | is_true & literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1);
    }
    all
}

pub(super) fn shift_left<T: Word>(a: T, count: T::Count) -> T {
    a.shifted_left(count)
}

pub(super) fn shift_right<T: Word>(a: T, count: T::Count) -> T {
    a.shifted_right(count)
}

pub(super) fn shift_then_or(a: u32, count: u32, c: u32) -> u32 {
    shift_left(a, count) | c
}

/// Shifts two words right by `count` units of bits.
pub(super) fn align<const UNIT: u32>(high: u32, low: u32, count: u32) -> u32 {
    ((u64::from(high) << 32 | u64::from(low)) >> (count.wrapping_mul(UNIT) % 32)) as u32
}

pub(super) fn extract<T: Word>(a: T, offset: T::Count, width: T::Count) -> T {
    let width = width & Word::constant((T::BITS - 1).into());
    a.shifted_right(offset).low_bits(width)
}

/// The offset is in the low half of `field`, and the width in the high half.
pub(super) fn extract_packed<T: Word>(a: T, field: T::Count) -> T {
    let width = field.shifted_right(Word::constant(16)) & Word::constant(0x7f);
    a.shifted_right(field).low_bits(width)
}

pub(super) fn field_mask<T: Word>(width: T::Count, offset: T::Count) -> T {
    let one = T::constant(1);
    one.shifted_left(width).minus(one).shifted_left(offset)
}

pub(super) fn set_bit<T: Word>(index: T::Count, a: T) -> T {
    a | T::constant(1).shifted_left(index)
}

pub(super) fn clear_bit<T: Word>(index: T::Count, a: T) -> T {
    a & !T::constant(1).shifted_left(index)
}

pub(super) fn is_set<T: Word>(a: T, index: T::Count) -> T::Flag {
    !is_clear(a, index)
}

pub(super) fn is_clear<T: Word>(a: T, index: T::Count) -> T::Flag {
    (a.shifted_right(index) & T::constant(1)).is_equal(T::constant(0))
}

pub(super) fn reverse<T: Integer>(a: T) -> T {
    a.reverse_bits()
}

pub(super) fn count_ones<T: Integer>(a: T) -> u32 {
    a.count_ones()
}

pub(super) fn count_zeros<T: Integer>(a: T) -> u32 {
    a.count_zeros()
}

pub(super) fn count_ones_and_add(a: u32, b: u32) -> u32 {
    a.count_ones().wrapping_add(b)
}

/// `mask` has the bits of the 32 lanes from `FIRST` on.
pub(super) fn count_lanes_below<const FIRST: u32>(alu: &mut Alu, mask: u32, b: u32) -> u32 {
    let below = (1u64 << alu.lane) - 1;
    count_ones_and_add(mask & (below >> FIRST) as u32, b)
}

pub(super) fn lowest_one<T: Integer>(a: T) -> u32 {
    if a.is_zero() {
        NOT_FOUND
    } else {
        a.trailing_zeros()
    }
}

pub(super) fn lowest_zero<T: Integer>(a: T) -> u32 {
    lowest_one(!a)
}

pub(super) fn leading_zeros<T: Integer>(a: T) -> u32 {
    if a.is_zero() {
        NOT_FOUND
    } else {
        a.leading_zeros()
    }
}

pub(super) fn leading_signs<T: Integer>(a: T) -> u32 {
    leading_zeros(if a < T::zero() { !a } else { a })
}

/// The numbers of the groups of four bits that are not zero.
fn occupied_quads<T: Integer>(a: T) -> impl Iterator<Item = u32> {
    (0..T::WIDTH / 4).filter(move |quad| a.to_lane() >> (4 * quad) & 0xf != 0)
}

pub(super) fn whole_quads<T: Integer>(a: T) -> T {
    T::from_lane(occupied_quads(a).map(|quad| 0xf << (4 * quad)).sum())
}

pub(super) fn quad_mask<T: Integer>(a: T) -> T {
    T::from_lane(occupied_quads(a).map(|quad| 1 << quad).sum())
}

/// Each bit twice.
#[inline(always)]
pub(super) fn replicate(a: u32) -> u64 {
    (0..32)
        .filter(|&bit| is_set(a, bit))
        .map(|bit| 3 << (2 * bit))
        .sum()
}

pub(super) fn pack_halves<const A: u32, const B: u32>(a: u32, b: u32) -> u32 {
    a >> (16 * A) & 0xffff | b >> (16 * B) << 16
}

#[inline(always)]
pub(super) fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let byte = |index: u32| first_if(low, high, index < 4) >> (8 * (index % 4));
    let mut picked = 0;
    for shift in [0, 8, 16, 24] {
        let selector = selectors >> shift & 0xff;
        // The sign of one of the four halves.
        let sign = (byte(2 * (selector % 4) + 1) >> 7 & 1).wrapping_neg();
        let constant = first_if(0, 0xff, selector == 12);
        let own = first_if(
            byte(selector),
            first_if(sign, constant, selector < 12),
            selector < 8,
        );
        picked |= (own & 0xff) << shift;
    }
    picked
}

/// One step of a linear feedback shift register.
pub(super) fn next_random(a: u32) -> u32 {
    a << 1 ^ first_if(197, 0, is_set(a, 31))
}

/// Takes each word of `new` whose top bit is set, without that bit.
pub(super) fn exchange_flagged_words(old: u64, new: u64) -> u64 {
    [0, 32]
        .into_iter()
        .filter(|shift| is_set(new, shift + 31))
        .fold(old, |value, shift| {
            mask_then_or(value, 0xffff_ffff << shift, new & 0x7fff_ffff << shift)
        })
}

/// A truth table whose third input is zero.
#[inline(always)]
pub(super) fn truth_table_of_two(alu: &mut Alu, a: u32, b: u32) -> u32 {
    truth_table(alu, a, b, 0)
}

/// The address with which `ds_bpermute_b32` reads a lane of the same group of `width` lanes.
pub(super) fn lane_in_group(alu: &mut Alu, index: u32, width: u32) -> u32 {
    let within = width.wrapping_sub(1);
    ((index % 64) & within | alu.lane & !within) << 2
}
