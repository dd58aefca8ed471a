//! A dump of waves is refused or read, as text and as bytes, and quoting its text changes nothing.

#![no_main]

use wavetrap::trap::dump::Dump;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let quoted: String = text.split_inclusive('\n').map(|it| format!("> {it}")).collect();
    let of_text = Dump::from_text(&text, None);
    assert_eq!(of_text, Dump::from_text(&quoted, None));
    for dump in [of_text, Dump::from_bytes(bytes, None)].into_iter().flatten() {
        for wave in &dump.waves {
            assert!(!wave.activities(dump.target, None).is_empty());
        }
    }
});
