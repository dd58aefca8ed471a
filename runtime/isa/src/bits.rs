//! The words of an instruction, and places in them.

/// An instruction, then zeros. With eight words, any `u8` is a position in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Words(pub(crate) [u32; 8]);

impl Words {
    /// The most words that an instruction has.
    pub(crate) const LONGEST: u8 = 5;

    #[inline]
    pub(crate) fn from_head(head: u128) -> Self {
        let word = |index: u32| (head >> (32 * index)) as u32;
        Self([word(0), word(1), word(2), word(3), 0, 0, 0, 0])
    }

    /// The first four words, which hold every bit that is no operand.
    #[inline]
    pub(crate) fn head(&self) -> u128 {
        let word = |index: usize| u128::from(self.0[index]) << (32 * index);
        word(0) | word(1) | word(2) | word(3)
    }

    /// The word that holds bit `at`, shifted so that this bit is its lowest.
    #[inline]
    fn at(&self, at: u8) -> u32 {
        self.0[usize::from(at / 32)] >> (at % 32)
    }
}

/// Bytes that may start with an instruction. There are as many as [`Words`] holds.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a>(pub(crate) &'a [u8; Window::SIZE]);

impl Window<'_> {
    pub(crate) const SIZE: usize = 32;

    #[inline]
    pub(crate) fn word(self, index: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[index])
    }

    #[inline]
    pub(crate) fn first_two(self) -> u64 {
        u64::from_le_bytes(self.0.as_chunks().0[0])
    }

    /// The first `count` words, of at most [`Words::LONGEST`].
    #[inline(always)]
    pub(crate) fn words(self, count: u8) -> Words {
        const KEEP: [[u32; 8]; 8] = {
            let (mut keep, mut count) = ([[0; 8]; 8], 1);
            while count < keep.len() {
                keep[count] = keep[count - 1];
                keep[count][count - 1] = u32::MAX;
                count += 1;
            }
            keep
        };
        let keep = &KEEP[usize::from(count) % KEEP.len()];
        // Whole vectors are stored, since a later load of one would stall on smaller stores.
        Words(core::array::from_fn(|index| self.word(index) & keep[index]))
    }
}

/// The position of a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bit(pub(crate) u8);

impl Bit {
    /// A flag that the form lacks. It lies past the instruction, so it reads as clear.
    pub(crate) const NONE: Self = Self(u8::MAX);

    #[inline]
    pub(crate) fn exists(self) -> bool {
        self != Self::NONE
    }

    #[inline]
    pub(crate) fn is_set(self, words: &Words) -> bool {
        words.at(self.0) & 1 == 1
    }

    /// Gives it a value, if it exists.
    pub(crate) fn set(self, words: &mut Words, value: bool) {
        if self.exists() && self.is_set(words) != value {
            words.0[usize::from(self.0 / 32)] ^= 1 << (self.0 % 32);
        }
    }
}

/// A [`Bit`] of the first two words, as a mask, which is quicker to test.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flag(u64);

impl Flag {
    pub(crate) const fn new(bit: Bit) -> Self {
        let exists = bit.0 != Bit::NONE.0;
        assert!(!exists || bit.0 < 64, "an operand's flag lies past bit 63");
        Self(if exists { 1 << bit.0 } else { 0 })
    }

    #[inline]
    pub(crate) fn exists(self) -> bool {
        self.0 != 0
    }

    #[inline]
    pub(crate) fn is_set(self, words: &Words) -> bool {
        words.head() as u64 & self.0 != 0
    }

    #[inline]
    pub(crate) fn bit(self) -> Bit {
        match self.0 {
            0 => Bit::NONE,
            mask => Bit(mask.trailing_zeros() as u8),
        }
    }
}

/// One of [`Words`]. To index with it needs no bounds check.
#[derive(Clone, Copy, Debug)]
enum WordIndex {
    First,
    Second,
    Third,
    Fourth,
    Fifth,
}

impl WordIndex {
    const ALL: [Self; Words::LONGEST as usize] = [
        Self::First,
        Self::Second,
        Self::Third,
        Self::Fourth,
        Self::Fifth,
    ];
}

/// A [`Run`] that is read shifted left, in one rotation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShiftedRun {
    word: WordIndex,
    rotation: u8,
    mask: u16,
}

impl ShiftedRun {
    pub(crate) const EMPTY: Self = Self::new(Run { at: 0, width: 0 }, 0);

    pub(crate) const fn new(run: Run, shift: u8) -> Self {
        Self {
            word: WordIndex::ALL[run.at as usize / 32],
            rotation: run.at.wrapping_sub(shift) % 32,
            mask: (run.ones() << shift) as u16,
        }
    }

    #[inline]
    pub(crate) fn get(&self, words: &Words) -> u16 {
        self.extract(words.0[self.word as usize])
    }

    #[inline]
    pub(crate) fn get_in(&self, window: Window) -> u16 {
        self.extract(window.word(self.word as usize))
    }

    /// Sets it, unless `number` does not fit or some of its bits are `known` already.
    #[inline]
    pub(crate) fn put(&self, number: u16, words: &mut Words, known: &mut Words) -> bool {
        let place = |bits: u16| u32::from(bits).rotate_left(self.rotation.into());
        let (index, mask) = (self.word as usize, place(self.mask));
        if number & !self.mask != 0 || known.0[index] & mask != 0 {
            return false;
        }
        words.0[index] = words.0[index] & !mask | place(number);
        known.0[index] |= mask;
        true
    }

    #[inline]
    fn extract(&self, word: u32) -> u16 {
        word.rotate_right(self.rotation.into()) as u16 & self.mask
    }
}

/// A number in one [`Run`] of the first two words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShortNumber {
    at: u8,
    mask: u32,
    /// Its top bit, if that is a sign.
    sign: u32,
}

impl ShortNumber {
    pub(crate) const fn new(bits: Bits, is_signed: bool) -> Option<Self> {
        let [run, second, _] = bits.0;
        if run.at as u32 >= u64::BITS || run.width == 0 || second.width != 0 {
            return None;
        }
        Some(Self {
            at: run.at,
            mask: run.ones(),
            sign: (is_signed as u32) << (run.width - 1),
        })
    }

    #[inline]
    pub(crate) fn get(&self, words: u64) -> i32 {
        let raw = words.wrapping_shr(self.at.into()) as u32 & self.mask;
        (raw ^ self.sign).wrapping_sub(self.sign) as i32
    }
}

/// Adjacent bits within one word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) at: u8,
    pub(crate) width: u8,
}

impl Run {
    #[inline]
    pub(crate) const fn ones(self) -> u32 {
        ((1u64 << self.width) - 1) as u32
    }

    #[inline]
    pub(crate) fn get(self, words: &Words) -> u32 {
        words.at(self.at) & self.ones()
    }
}

/// The bits of a number, low part first. Runs that it does not need are empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits(pub(crate) [Run; 3]);

impl Bits {
    pub(crate) const fn new(runs: &[(u8, u8)]) -> Self {
        let mut bits = Self([Run { at: 0, width: 0 }; 3]);
        let mut index = 0;
        while index < runs.len() {
            let (at, width) = runs[index];
            bits.0[index] = Run { at, width };
            index += 1;
        }
        bits
    }

    #[inline]
    pub(crate) fn width(&self) -> u8 {
        self.0.iter().map(|run| run.width).sum()
    }

    #[inline]
    pub(crate) fn get(&self, words: &Words) -> u32 {
        let [low, middle, high] = self.0;
        if middle.width == 0 {
            return low.get(words);
        }
        (high.get(words) << middle.width | middle.get(words)) << low.width | low.get(words)
    }
}
