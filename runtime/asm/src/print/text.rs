//! Appends small pieces of text quickly.

/// Up to eight bytes, which are copied as one word.
#[derive(Clone, Copy)]
pub(crate) struct Short {
    bytes: [u8; 8],
    length: u8,
}

impl Short {
    const fn decimal(mut number: u16) -> Self {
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

static SMALL_NUMBERS: [Short; 512] = {
    let mut table = [Short::decimal(0); 512];
    let mut number = 0;
    while number < table.len() {
        table[number] = Short::decimal(number as u16);
        number += 1;
    }
    table
};

/// Text that is being built. Listings spend most of their time here, so it avoids `fmt`.
pub(crate) trait Text {
    fn put(&mut self, text: &str);
    fn put_short(&mut self, text: Short);

    #[inline]
    fn put_decimal(&mut self, number: i32) {
        match SMALL_NUMBERS.get(number as usize) {
            Some(&digits) => self.put_short(digits),
            None => self.put(itoa::Buffer::new().format(number)),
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
    std::array::from_fn(|place| b"0123456789abcdef"[(word >> (28 - 4 * place)) as usize % 16])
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
