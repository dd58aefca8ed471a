//! Baselines and cases are refused, or written back as what they were read as.

#![no_main]

use wavetrap::asm::Recipes;
use wavetrap::isa::Target;
use wavetrap::trap::{Baseline, Case, Check, Handler};

libfuzzer_sys::fuzz_target!(|text: &str| {
    drop(Recipes::default().extend(text));
    if let Ok(baseline) = text.parse::<Baseline>() {
        // An old version is written as the present one, so only the texts can be compared.
        let written = baseline.to_string();
        assert_eq!(written.parse::<Baseline>().unwrap().to_string(), written);
    }
    if let Ok(case) = text.parse::<Case>() {
        assert_eq!(case.to_string().parse().as_ref(), Ok(&case));
        let handler = Handler::built_in(Target::PRINCIPAL[text.len() % Target::PRINCIPAL.len()]);
        drop(Check::new(&handler).replay(&case, |_| {}));
    }
});
