//! The lane patterns of DPP and of `ds_swizzle_b32`.

use wavetrap_isa::internal::text::lanes::{
    ALL, GROUP, LANE_BITS, Masks, QUAD, ROTATE_DIRECTION, Selects,
};
use wavetrap_isa::registers::{LaneControl, LanePattern, Swizzle};

use super::Reader;
use crate::Diagnostic;

fn read_lanes(reader: &mut Reader, selects: Selects) -> Result<u32, Diagnostic> {
    let mut packed = 0;
    for lane in 0..selects.lanes() {
        if lane > 0 {
            reader.cursor.expect(b',')?;
        }
        packed |= reader.bounded("the lane", 0, selects.lanes() - 1)? << (selects.0 * lane);
    }
    Ok(packed)
}

pub(super) fn read_selects(reader: &mut Reader, selects: Selects) -> Result<u32, Diagnostic> {
    reader.cursor.expect(b'[')?;
    let packed = read_lanes(reader, selects)?;
    reader.cursor.expect(b']').map(|()| packed)
}

/// Reads a value of `dpp_ctrl`, if the next word starts one.
pub(crate) fn read_lane_pattern(reader: &mut Reader) -> Result<Option<u32>, Diagnostic> {
    let (target, start) = (reader.target, reader.cursor.mark());
    if reader.cursor.eat_word("quad_perm") {
        reader.cursor.expect(b':')?;
        return read_selects(reader, QUAD).map(Some);
    }
    let word = reader.cursor.peek_word();
    let controls = LaneControl::ALL.iter().copied();
    let mut controls = controls
        .filter(|it| it.text(target) == Some(word))
        .peekable();
    let Some(first) = controls.peek() else {
        return Ok(None);
    };
    reader.cursor.advance(word.len());
    let mut argument = 0;
    if first.arguments().is_some() {
        reader.cursor.expect(b':')?;
        argument = reader.bounded("the argument", 0, u8::MAX.into())? as u8;
    }
    let ranges = controls.clone().filter_map(LaneControl::arguments);
    let value = controls.find_map(|it| LanePattern::Control(it, argument).value(target));
    let value = value.ok_or_else(|| {
        let ranges: Vec<_> = ranges
            .map(|it| format!("{} to {}", it.start(), it.end()))
            .collect();
        Diagnostic::new(
            reader.cursor.span_from(start),
            "the argument is out of range",
        )
        .with_help(format!("`{word}` takes {}", ranges.join(" or ")))
    });
    value.map(|value| Some(value.into()))
}

type ReadSwizzle = fn(&mut Reader) -> Result<u32, Diagnostic>;

const SWIZZLES: [(&str, Swizzle, ReadSwizzle); 7] = [
    ("QUAD_PERM", Swizzle::QuadPerm, |reader| {
        read_lanes(reader, QUAD)
    }),
    ("BITMASK_PERM", Swizzle::BitmaskPerm, read_letters),
    ("SWAP", Swizzle::BitmaskPerm, |reader| {
        let xor = power_of_two(reader, 1, GROUP / 2)?;
        Ok(Masks {
            and: ALL,
            or: 0,
            xor,
        }
        .pack())
    }),
    ("REVERSE", Swizzle::BitmaskPerm, |reader| {
        let xor = power_of_two(reader, 2, GROUP)? - 1;
        Ok(Masks {
            and: ALL,
            or: 0,
            xor,
        }
        .pack())
    }),
    ("BROADCAST", Swizzle::BitmaskPerm, |reader| {
        let size = power_of_two(reader, 2, GROUP)?;
        reader.cursor.expect(b',')?;
        let or = reader.bounded("the lane", 0, size - 1)?;
        Ok(Masks {
            and: GROUP - size,
            or,
            xor: 0,
        }
        .pack())
    }),
    ("FFT", Swizzle::Fft, |reader| {
        reader.bounded("the mask", 0, ALL)
    }),
    ("ROTATE", Swizzle::Rotate, |reader| {
        let direction = reader.bounded("the direction", 0, 1)?;
        reader.cursor.expect(b',')?;
        let distance = reader.bounded("the distance", 0, ALL)?;
        Ok(direction << ROTATE_DIRECTION | distance << LANE_BITS)
    }),
];

pub(super) fn read_swizzle(reader: &mut Reader) -> Result<u32, Diagnostic> {
    let target = reader.target;
    let forms = SWIZZLES.iter();
    let forms = forms.filter_map(|&(name, form, read)| Some((name, (form.tag(target)?, read))));
    let (tag, read) = reader.name(forms)?;
    reader.cursor.expect(b',')?;
    let offset = u32::from(tag) | read(reader)?;
    reader.cursor.expect(b')').map(|()| offset)
}

fn power_of_two(reader: &mut Reader, least: u32, most: u32) -> Result<u32, Diagnostic> {
    let start = reader.cursor.mark();
    let size = reader.bounded("the group's size", least, most)?;
    let error = || {
        Diagnostic::new(
            reader.cursor.span_from(start),
            "this must be a power of two",
        )
    };
    size.is_power_of_two().then_some(size).ok_or_else(error)
}

fn read_letters(reader: &mut Reader) -> Result<u32, Diagnostic> {
    let start = reader.cursor.mark();
    let letters = reader.cursor.quoted()?;
    if letters.len() != LANE_BITS as usize || !letters.chars().all(|it| "01pi".contains(it)) {
        let error = Diagnostic::new(reader.cursor.span_from(start), "this is no mask");
        return Err(error.with_help("give five of `0`, `1`, `p` (preserve) and `i` (invert)"));
    }
    let bits = |set: &str| {
        letters
            .chars()
            .fold(0, |bits, it| bits << 1 | u32::from(set.contains(it)))
    };
    let (and, or, xor) = (bits("pi"), bits("1"), bits("i"));
    Ok(Masks { and, or, xor }.pack())
}
