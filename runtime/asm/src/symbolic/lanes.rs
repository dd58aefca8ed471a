//! The lane patterns of DPP and of `ds_swizzle_b32`.

use wavetrap_isa::Target;
use wavetrap_isa::registers::{LaneControl, LanePattern, Swizzle};

use super::Reader;
use crate::Diagnostic;
use crate::print::text::Text;

/// A list that gives each of `2^n` lanes the lane that it reads, in `n` bits.
#[derive(Clone, Copy)]
pub(super) struct Selects(u32);

const QUAD: Selects = Selects(2);
pub(super) const DPP8: Selects = Selects(3);

impl Selects {
    fn lanes(self) -> u32 {
        1 << self.0
    }

    fn write(self, packed: u32, out: &mut Vec<u8>) {
        out.put_list(0..self.lanes(), ",", |out, lane| {
            out.put_decimal(((packed >> (self.0 * lane)) % self.lanes()) as i32);
        });
    }

    fn read(self, reader: &mut Reader) -> Result<u32, Diagnostic> {
        let mut packed = 0;
        for lane in 0..self.lanes() {
            if lane > 0 {
                reader.cursor.expect(b',')?;
            }
            packed |= reader.bounded("the lane", 0, self.lanes() - 1)? << (self.0 * lane);
        }
        Ok(packed)
    }
}

pub(super) fn write_selects(packed: u32, selects: Selects, out: &mut Vec<u8>) {
    out.put("[");
    selects.write(packed, out);
    out.put("]");
}

pub(super) fn read_selects(reader: &mut Reader, selects: Selects) -> Result<u32, Diagnostic> {
    reader.cursor.expect(b'[')?;
    let packed = selects.read(reader)?;
    reader.cursor.expect(b']').map(|()| packed)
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

/// The lanes of a swizzle's group, and the bits of a lane's number there.
const GROUP: u32 = 32;
const LANE_BITS: u32 = 5;
const ALL: u32 = GROUP - 1;
const ROTATE_DIRECTION: u32 = 2 * LANE_BITS;

/// A lane reads lane `(own & and | or) ^ xor` of its group.
#[derive(Clone, Copy)]
struct Masks {
    and: u32,
    or: u32,
    xor: u32,
}

impl Masks {
    fn unpack(offset: u32) -> Self {
        let [and, or, xor] = [0, 1, 2].map(|index| offset >> (index * LANE_BITS) & ALL);
        Self { and, or, xor }
    }

    fn pack(self) -> u32 {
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

type ReadSwizzle = fn(&mut Reader) -> Result<u32, Diagnostic>;

const SWIZZLES: [(&str, Swizzle, ReadSwizzle); 7] = [
    ("QUAD_PERM", Swizzle::QuadPerm, |reader| QUAD.read(reader)),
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
