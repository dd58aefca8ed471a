//! Formats what a kernel passes to `printf`.

use fish_printf::{Arg, printf_c_locale};
use half::f16;

/// The most text that is kept of one run.
pub(super) const MOST_BYTES: usize = 64 << 20;
/// The greatest width or precision.
const WIDEST: i64 = 4096;

/// What a kernel has printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Printed {
    /// The text, in the order of the calls. Those of different workgroups mix unless there is one thread.
    pub text: String,
    /// Whether there was more than the 64 MiB that are kept.
    pub is_cut_short: bool,
}

/// The arguments of one call.
pub(super) struct Arguments<'a> {
    pub(super) bytes: &'a [u8],
    /// The bytes of each, where the compiler gives them. Otherwise each takes whole 64-bit words.
    pub(super) sizes: Option<&'a [usize]>,
}

impl<'a> Arguments<'a> {
    fn take(&mut self, usual: usize) -> Option<&'a [u8]> {
        let size = match &mut self.sizes {
            Some(sizes) => *sizes.split_off_first()?,
            None => usual,
        };
        self.bytes.split_off(..size)
    }

    pub(super) fn string(&mut self) -> Option<String> {
        let length = |bytes: &[u8]| bytes.iter().take_while(|&&it| it != 0).count();
        // A null pointer is sent as one word, and so as an empty string.
        let bytes = self.take((length(self.bytes) + 1).next_multiple_of(8))?;
        Some(String::from_utf8_lossy(&bytes[..length(bytes)]).into())
    }
}

fn number(bytes: &[u8]) -> u64 {
    (bytes.iter().take(8).rev()).fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// One conversion, such as `%-8.3f`.
struct Conversion {
    /// Its flags, its width and its precision, with the percent sign.
    prefix: String,
    /// How many elements it has, if it is OpenCL's for a vector.
    elements: Option<usize>,
    /// The bits of an integer.
    bits: u32,
    letter: char,
}

fn split_while<'a>(text: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let (own, rest) = text.split_at(text.len() - text.trim_start_matches(wanted).len());
    *text = rest;
    own
}

impl Conversion {
    /// Takes one from after its percent sign.
    fn parse(text: &mut &str, arguments: &mut Arguments) -> Option<Self> {
        let mut prefix = format!("%{}", split_while(text, |it| "-+ #0".contains(it)));
        for mark in ["", "."] {
            let Some(rest) = text.strip_prefix(mark) else {
                break;
            };
            *text = rest.strip_prefix('*').unwrap_or(rest);
            let count = match rest.starts_with('*') {
                true => i64::from(number(arguments.take(8)?) as i32),
                false => split_while(text, |it| it.is_ascii_digit())
                    .parse()
                    .unwrap_or(0),
            };
            if (mark.is_empty() && count != 0) || (!mark.is_empty() && count >= 0) {
                prefix += &format!("{mark}{}", count.clamp(-WIDEST, WIDEST));
            }
        }
        let vector = text.strip_prefix('v').inspect(|rest| *text = rest);
        let elements =
            vector.and_then(|_| split_while(text, |it| it.is_ascii_digit()).parse().ok());
        let bits = match split_while(text, |it| "hljztL".contains(it)) {
            "hh" => 8,
            "h" => 16,
            "" | "hl" => 32,
            _ => 64,
        };
        let mut rest = text.chars();
        let letter = rest.next()?;
        *text = rest.as_str();
        Some(Self {
            prefix,
            elements,
            bits,
            letter,
        })
    }

    fn value(&self, bytes: &[u8]) -> Option<Arg<'static>> {
        let raw = number(bytes);
        let unused = 64 - self.bits.min(8 * bytes.len().clamp(1, 8) as u32);
        Some(match (self.letter, bytes.len()) {
            ('d' | 'i', _) => Arg::SInt((raw << unused).cast_signed() >> unused, 64),
            ('u' | 'o' | 'x' | 'X', _) => Arg::UInt(raw << unused >> unused),
            ('p', _) => Arg::UInt(raw),
            ('c', _) => Arg::UInt(raw & 0xff),
            (letter, _) if !"aefg".contains(letter.to_ascii_lowercase()) => return None,
            (_, 2) => Arg::Float(f16::from_bits(raw as u16).into()),
            (_, 4) => Arg::Float(f32::from_bits(raw as u32).into()),
            _ => Arg::Float(f64::from_bits(raw)),
        })
    }

    fn write(&self, arguments: &mut Arguments, out: &mut String) -> Option<()> {
        let format = format!("{}{}", self.prefix, self.letter);
        let write = |value, out: &mut String| printf_c_locale(out, &*format, &mut [value]).ok();
        match (self.letter, self.elements) {
            ('%', _) => out.push('%'),
            ('s', _) => _ = write(Arg::String(arguments.string()?), out)?,
            (_, None) => _ = write(self.value(arguments.take(8)?)?, out)?,
            (_, Some(count)) => {
                let bytes = arguments.take(8)?;
                // A vector of three has the size of one of four.
                let size = bytes.len() / count.checked_next_power_of_two()?;
                for (index, element) in bytes.chunks(size.max(1)).take(count).enumerate() {
                    out.extend((index > 0).then_some(','));
                    write(self.value(element)?, out)?;
                }
            }
        }
        Some(())
    }
}

impl Printed {
    /// Prints one call, and gives the length of its text. From a conversion that is wrong, the format is printed as it stands.
    pub(super) fn print(&mut self, mut format: &str, mut arguments: Arguments) -> usize {
        let start = self.text.len();
        while !format.is_empty() && !self.is_cut_short {
            self.text += split_while(&mut format, |it| it != '%');
            if let Some(mut rest) = format.strip_prefix('%') {
                let conversion = Conversion::parse(&mut rest, &mut arguments);
                match conversion.and_then(|it| it.write(&mut arguments, &mut self.text)) {
                    Some(()) => format = rest,
                    None => self.text += std::mem::take(&mut format),
                }
            }
            self.is_cut_short = self.text.len() > MOST_BYTES;
        }
        self.text.len() - start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(format: &str, bytes: &[u8], sizes: Option<&[usize]>) -> String {
        let mut printed = Printed::default();
        printed.print(format, Arguments { bytes, sizes });
        printed.text
    }

    #[test]
    fn arguments_of_whole_words_print_as_in_c() {
        let text = u64::from_le_bytes(*b"hey\0\0\0\0\0");
        let words = [
            0xffff_fffe,
            1.5f64.to_bits(),
            text,
            6,
            0x1ff,
            u64::MAX,
            65,
            0.25f64.to_bits(),
        ];
        let bytes = words.map(u64::to_le_bytes);
        let found = printed(
            "%d|%-6.2f|%s|%*hhx|%lu|%c|%e 100%%",
            bytes.as_flattened(),
            None,
        );
        assert_eq!(
            found,
            "-2|1.50  |hey|    ff|18446744073709551615|A|2.500000e-01 100%"
        );
    }

    #[test]
    fn a_vector_prints_its_elements() {
        let bytes = [1f32, 2.0, 3.0, 0.0].map(f32::to_le_bytes);
        assert_eq!(
            printed("%.1v3hlf", bytes.as_flattened(), Some(&[16])),
            "1.0,2.0,3.0"
        );
    }

    #[test]
    fn a_wrong_format_is_printed_as_it_stands() {
        assert_eq!(
            printed("%d and %d!", &[7, 0, 0, 0, 0, 0, 0, 0], None),
            "7 and %d!"
        );
        assert_eq!(printed("%n %", &[0; 8], None), "%n %");
        assert_eq!(
            printed("%99999999999d", &[0; 8], None).len(),
            WIDEST as usize
        );
    }
}
