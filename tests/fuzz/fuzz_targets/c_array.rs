//! C arrays and dumps are read or refused, and an array's body lies in its text.

#![no_main]

use wavetrap::asm::{c_array, dump};

libfuzzer_sys::fuzz_target!(|text: &str| {
    c_array::is_present(text);
    for array in c_array::read(text).unwrap_or_default() {
        assert!(text.get(array.body).is_some());
    }
    for unit in [None, Some(dump::Unit::Byte), Some(dump::Unit::Word)] {
        drop(dump::read(text, unit));
    }
});
