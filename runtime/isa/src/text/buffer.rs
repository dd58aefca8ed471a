//! Appends small pieces of text quickly.

use alloc::string::ToString;
use alloc::vec::Vec;

/// Up to eight bytes, which are copied as one word.
#[derive(Clone, Copy)]
pub struct Short {
    bytes: [u8; 8],
    length: u8,
}

impl Short {
    pub(crate) const EMPTY: Self = Self::new("");
    pub(crate) const COMMA: Self = Self::new(", ");

    pub(crate) const fn new(text: &str) -> Self {
        let mut bytes = [0; 8];
        let (start, _) = bytes.split_at_mut(text.len());
        start.copy_from_slice(text.as_bytes());
        let length = text.len() as u8;
        Self { bytes, length }
    }

    /// This, then `next`. The two must fit.
    pub(crate) const fn then(self, next: Self) -> Self {
        let moved = u64::from_le_bytes(next.bytes) << (8 * self.length);
        Self {
            bytes: (u64::from_le_bytes(self.bytes) | moved).to_le_bytes(),
            length: self.length + next.length,
        }
    }

    /// Without its first byte, if it is to be `skipped`.
    #[inline]
    pub(crate) const fn skip_first(self, skipped: bool) -> Self {
        Self {
            bytes: (u64::from_le_bytes(self.bytes) >> (8 * skipped as u8)).to_le_bytes(),
            length: self.length - skipped as u8,
        }
    }

    pub(crate) const fn decimal(mut number: u16) -> Self {
        let length = if number == 0 {
            1
        } else {
            number.ilog10() as u8 + 1
        };
        let mut bytes = [0; 8];
        let mut place = length as usize;
        while place > 0 {
            place -= 1;
            bytes[place] = b'0' + (number % 10) as u8;
            number /= 10;
        }
        Self { bytes, length }
    }
}

pub(super) static SMALL_NUMBERS: [Short; 512] = {
    let mut table = [Short::decimal(0); 512];
    let mut number = 0;
    while number < table.len() {
        table[number] = Short::decimal(number as u16);
        number += 1;
    }
    table
};

/// Text that is being built. Listings spend most of their time here, so it avoids `fmt`.
pub trait Text {
    fn put(&mut self, text: &str);
    fn put_short(&mut self, text: Short);

    #[inline]
    fn put_decimal(&mut self, number: i32) {
        match SMALL_NUMBERS.get(number as usize) {
            Some(&digits) => self.put_short(digits),
            None => self.put_long_decimal(number),
        }
    }

    fn put_long_decimal(&mut self, number: i32) {
        match u16::try_from(number.unsigned_abs()) {
            Ok(magnitude) => {
                self.put_short(Short::new("-").skip_first(number >= 0));
                self.put_short(Short::decimal(magnitude));
            }
            Err(_) => self.put(&number.to_string()),
        }
    }

    /// With `0x` and no leading zeros.
    #[inline]
    fn put_hex(&mut self, number: u32) {
        let length = (number | 1).ilog2() / 4 + 1;
        self.put("0x");
        self.put_short(Short {
            bytes: hex_digits(number << (32 - 4 * length)),
            length: length as u8,
        });
    }

    /// Eight digits, without `0x`.
    #[inline]
    fn put_word(&mut self, word: u32) {
        let bytes = hex_digits(word);
        self.put_short(Short { bytes, length: 8 });
    }

    /// Two digits, with `0x`.
    #[inline]
    fn put_byte(&mut self, byte: u8) {
        let [.., high, low] = hex_digits(byte.into());
        let bytes = [b'0', b'x', high, low, 0, 0, 0, 0];
        self.put_short(Short { bytes, length: 4 });
    }

    /// `items`, with `separator` between them.
    fn put_list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut put_item: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(separator);
            }
            put_item(self, item);
        }
    }
}

#[inline]
fn hex_digits(word: u32) -> [u8; 8] {
    core::array::from_fn(|place| b"0123456789abcdef"[(word >> (28 - 4 * place)) as usize % 16])
}

impl Text for Vec<u8> {
    #[inline]
    fn put(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn put_short(&mut self, text: Short) {
        let end = self.len() + usize::from(text.length);
        self.extend_from_slice(&text.bytes);
        self.truncate(end);
    }
}

/// Space at the end of a text. A `Vec` keeps its length in memory, where each piece would wait for the one before.
pub(crate) struct Room<'a> {
    bytes: &'a mut [u8; Room::SIZE],
    used: usize,
}

impl Room<'_> {
    const SIZE: usize = 80;

    /// Appends to `out` what `fill` puts in a room.
    #[inline(always)]
    pub(crate) fn after(out: &mut Vec<u8>, fill: impl FnOnce(&mut Room)) {
        let start = out.len();
        out.extend_from_slice(&[0; Room::SIZE]);
        let bytes = out.last_chunk_mut().expect("the room was just added");
        let mut room = Room { bytes, used: 0 };
        fill(&mut room);
        let end = start + room.used;
        out.truncate(end);
    }

    /// Adds both pieces, if there is space.
    #[inline(always)]
    pub(crate) fn put(&mut self, [first, second]: [Short; 2]) -> bool {
        let rest = self.bytes.get_mut(self.used..);
        let Some(space) = rest.and_then(|rest| rest.first_chunk_mut::<16>()) else {
            return false;
        };
        let middle = usize::from(first.length.min(8));
        space[..8].copy_from_slice(&first.bytes);
        space[middle..][..8].copy_from_slice(&second.bytes);
        self.used += middle + usize::from(second.length);
        true
    }
}
