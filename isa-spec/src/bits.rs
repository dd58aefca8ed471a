//! Bit positions, written as the manuals write them.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer, Visitor};

/// Adjacent bits: `22:16`, or `5` for a single one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BitRange {
    /// The lowest bit.
    pub low: u8,
    /// The highest bit, inclusive.
    pub high: u8,
}

impl BitRange {
    /// How many bits there are.
    pub fn width(self) -> u8 {
        self.high - self.low + 1
    }

    /// The bits in place.
    pub fn mask(self) -> u128 {
        (u128::MAX >> (128 - self.width())) << self.low
    }
}

impl FromStr for BitRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (high, low) = text.split_once(':').unwrap_or((text, text));
        match (high.parse(), low.parse()) {
            (Ok(high @ 0..128), Ok(low)) if low <= high => Ok(Self { low, high }),
            _ => Err(format!(
                "`{text}` is not a bit or a `high:low` range below bit 128"
            )),
        }
    }
}

impl fmt::Display for BitRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.low == self.high {
            write!(f, "{}", self.low)
        } else {
            write!(f, "{}:{}", self.high, self.low)
        }
    }
}

impl<'de> Deserialize<'de> for BitRange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;

        impl Visitor<'_> for Text {
            type Value = BitRange;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a bit or a `high:low` range")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<BitRange, E> {
                text.parse().map_err(E::custom)
            }
        }

        deserializer.deserialize_str(Text)
    }
}
