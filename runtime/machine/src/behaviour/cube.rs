//! Helpers for cube maps and lighting.

use super::float::multiply_legacy;
use crate::plumbing::Alu;

/// Where a direction meets the cube.
struct Hit {
    /// Which pair of faces it is.
    axis: u8,
    major: f32,
    s: f32,
    t: f32,
}

fn hit(alu: &mut Alu, x: f32, y: f32, z: f32) -> Hit {
    let [x, y, z] = [x, y, z].map(|it| alu.fpu.input(it));
    let flip = |value: f32, major: f32| if major < 0.0 { -value } else { value };
    let (axis, major, s, t) = if z.abs() >= x.abs() && z.abs() >= y.abs() {
        (2, z, flip(x, z), -y)
    } else if y.abs() >= x.abs() {
        (1, y, x, flip(z, y))
    } else {
        (0, x, flip(-z, x), -y)
    };
    Hit { axis, major, s, t }
}

pub(super) fn face(alu: &mut Alu, x: f32, y: f32, z: f32) -> f32 {
    let hit = hit(alu, x, y, z);
    (2 * hit.axis + u8::from(hit.major < 0.0)).into()
}

pub(super) fn s_coordinate(alu: &mut Alu, x: f32, y: f32, z: f32) -> f32 {
    hit(alu, x, y, z).s
}

pub(super) fn t_coordinate(alu: &mut Alu, x: f32, y: f32, z: f32) -> f32 {
    hit(alu, x, y, z).t
}

pub(super) fn major_axis(alu: &mut Alu, x: f32, y: f32, z: f32) -> f32 {
    2.0 * hit(alu, x, y, z).major
}

pub(super) fn multiply_for_lighting(alu: &mut Alu, a: f32, b: f32, facing: f32) -> f32 {
    if b > f32::MIN && facing > 0.0 {
        multiply_legacy(alu, a, b)
    } else {
        f32::MIN
    }
}
