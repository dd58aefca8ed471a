//! Loads that transpose a matrix on its way to the registers.
//!
//! Hardware needs every lane to be active. In the model the others load zeros and receive nothing.

use wavetrap_isa::Role;

use crate::context::{Context, Step};
use crate::plumbing::op::Op;
use crate::simd::{BLOCK, lanes_in};
use crate::wave::vectors::{Vgpr, row};

/// The most words that a lane loads.
const WORDS: usize = 4;

/// The side of the squares that some loads transpose.
const SIDE: usize = 8;

/// The rows that hold what each lane has loaded from its own address.
const LOADED: usize = row::SOURCES;

/// Gives each lane elements of `WIDTH` bits. `source` takes a lane and an item to those that loaded it.
fn distribute<const WIDTH: usize>(
    context: &mut Context,
    op: &Op,
    source: impl Fn(usize, usize) -> (usize, usize),
) {
    let (dst, words, active) = (
        op.row(Role::Dst),
        op.words(Role::Dst),
        context.wave.active(),
    );
    let rows = &mut context.wave.rows;
    let loaded: [u128; 64] = std::array::from_fn(|lane| {
        (0..WORDS).fold(0, |bits, word| {
            bits | u128::from(rows[LOADED + word].0[lane]) << (32 * word)
        })
    });
    for lane in lanes_in(active) {
        let mut bits = 0;
        for item in 0..32 * words / WIDTH {
            let (holder, held) = source(lane, item);
            bits |= (loaded[holder] >> (WIDTH * held) & ((1 << WIDTH) - 1)) << (WIDTH * item);
        }
        for word in 0..words {
            rows[dst + word].0[lane] = (bits >> (32 * word)) as u32;
        }
    }
}

/// Each 16 lanes load rows of 16 elements, `COUNT` to a lane, and each of those lanes gets a column.
pub(super) fn from_lds<const WIDTH: usize, const COUNT: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    const COLUMNS: usize = 16;
    load_lds(context, op)?;
    distribute::<WIDTH>(context, op, |lane, item| {
        let column = lane % COLUMNS;
        let element = item * COLUMNS + column;
        (lane - column + element / COUNT, element % COUNT)
    });
    Ok(())
}

/// Each eight of the first 32 lanes load eight rows of eight elements, and each of them gets a column.
/// In a wave64, the lane that is 32 further on gets the column's second half.
pub(super) fn from_memory<const WIDTH: usize>(context: &mut Context, op: &Op) -> Step {
    context.wave.rows[LOADED..][..WORDS].fill(Vgpr::ZERO);
    context.for_each_space(op, |context, access| {
        for lane in lanes_in(access.lanes).take_while(|&lane| lane < BLOCK) {
            for word in 0..SIDE * WIDTH / 32 {
                context.wave.rows[LOADED + word].0[lane] =
                    context.load_bytes(access, lane, word, 4)?;
            }
        }
        Ok(())
    })?;
    distribute::<WIDTH>(context, op, in_squares);
    Ok(())
}

/// Where an item of a lane comes from, if each eight lanes transpose eight rows of eight elements.
fn in_squares(lane: usize, item: usize) -> (usize, usize) {
    let (half, column) = (lane / BLOCK, lane % SIDE);
    (lane % BLOCK - column + half * SIDE / 2 + item, column)
}

/// As [`from_memory`], from LDS.
pub(super) fn squares_from_lds<const WIDTH: usize>(context: &mut Context, op: &Op) -> Step {
    load_lds(context, op)?;
    distribute::<WIDTH>(context, op, in_squares);
    Ok(())
}

/// As [`squares_from_lds`], but each sixteen lanes load two squares, and take turns in fours to name their rows.
pub(super) fn paired_squares_from_lds(context: &mut Context, op: &Op) -> Step {
    const RUN: usize = SIDE / 2;
    load_lds(context, op)?;
    distribute::<8>(context, op, |lane, row| {
        let (pair, square) = (lane - lane % (2 * SIDE), lane / SIDE % 2);
        (
            pair + row / RUN * SIDE + square * RUN + row % RUN,
            lane % SIDE,
        )
    });
    Ok(())
}

fn load_lds(context: &mut Context, op: &Op) -> Step {
    context.wave.rows[LOADED..][..WORDS].fill(Vgpr::ZERO);
    let offset = op.access_plan().offset;
    let located = context.lds_addresses(op, offset);
    context.load_lds(op, located, offset, LOADED, op.words(Role::Dst))
}
