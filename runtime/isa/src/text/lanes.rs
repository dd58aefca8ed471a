//! The lane patterns of DPP and of `ds_swizzle_b32`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::buffer::Text;
use crate::registers::{LanePattern, Swizzle};
use crate::target::Target;

/// A list that gives each of `2^n` lanes the lane that it reads, in `n` bits.
#[derive(Clone, Copy)]
pub struct Selects(pub u32);

pub const QUAD: Selects = Selects(2);
pub const DPP8: Selects = Selects(3);

impl Selects {
    pub fn lanes(self) -> u32 {
        1 << self.0
    }

    fn write(self, packed: u32, out: &mut Vec<u8>) {
        out.put_list(0..self.lanes(), ",", |out, lane| {
            out.put_decimal(((packed >> (self.0 * lane)) % self.lanes()) as i32);
        });
    }
}

pub(super) fn write_selects(packed: u32, selects: Selects, out: &mut Vec<u8>) {
    out.put("[");
    selects.write(packed, out);
    out.put("]");
}

pub(super) fn write_lane_pattern(target: Target, value: u16, out: &mut Vec<u8>) {
    if let Some(LanePattern::Control(control, argument)) = LanePattern::from_value(target, value) {
        out.put(control.text(target).unwrap_or_default());
        if control.arguments().is_some() {
            out.put(":");
            out.put_decimal(argument.into());
        }
    } else {
        out.put("quad_perm:");
        write_selects(value.into(), QUAD, out);
    }
}

/// The lanes of a swizzle's group, and the bits of a lane's number there.
pub const GROUP: u32 = 32;
pub const LANE_BITS: u32 = 5;
pub const ALL: u32 = GROUP - 1;
pub const ROTATE_DIRECTION: u32 = 2 * LANE_BITS;

/// A lane reads lane `(own & and | or) ^ xor` of its group.
#[derive(Clone, Copy)]
pub struct Masks {
    pub and: u32,
    pub or: u32,
    pub xor: u32,
}

impl Masks {
    fn unpack(offset: u32) -> Self {
        let [and, or, xor] = [0, 1, 2].map(|index| offset >> (index * LANE_BITS) & ALL);
        Self { and, or, xor }
    }

    pub fn pack(self) -> u32 {
        self.and | self.or << LANE_BITS | self.xor << (2 * LANE_BITS)
    }

    fn text(self) -> String {
        let Self { and, or, xor } = self;
        let size = GROUP - and;
        match (and, or, xor) {
            (ALL, 0, _) if xor.is_power_of_two() => format!("SWAP,{xor}"),
            (ALL, 0, 1..) if (xor + 1).is_power_of_two() => format!("REVERSE,{}", xor + 1),
            (_, _, 0) if size > 1 && size.is_power_of_two() && or < size => {
                format!("BROADCAST,{size},{or}")
            }
            _ => {
                let (from_clear, from_set) = (or ^ xor, (and | or) ^ xor);
                let letter = |bit| {
                    ['0', 'p', 'i', '1']
                        [((from_clear >> bit & 1) * 2 + (from_set >> bit & 1)) as usize]
                };
                let letters: String = (0..LANE_BITS).rev().map(letter).collect();
                format!("BITMASK_PERM,\"{letters}\"")
            }
        }
    }
}

pub(super) fn write_swizzle(target: Target, offset: u16, out: &mut Vec<u8>) {
    let Some(form) = Swizzle::of(target, offset) else {
        return out.put_decimal(offset.into());
    };
    let offset = u32::from(offset);
    out.put("swizzle(");
    match form {
        Swizzle::Fft => out.put(&format!("FFT,{}", offset & ALL)),
        Swizzle::Rotate => {
            let (direction, distance) = (offset >> ROTATE_DIRECTION & 1, offset >> LANE_BITS & ALL);
            out.put(&format!("ROTATE,{direction},{distance}"));
        }
        Swizzle::QuadPerm => {
            out.put("QUAD_PERM,");
            QUAD.write(offset, out);
        }
        _ => out.put(&Masks::unpack(offset).text()),
    }
    out.put(")");
}
