//! Baselines and cases are refused, or written back as what they were read as.

#![no_main]

use wavetrap::asm::Recipes;
use wavetrap::isa::Target;
use wavetrap::trap::{Baseline, Case, Check, Handler};

libfuzzer_sys::fuzz_target!(|text: &str| {
    drop(Recipes::default().extend(text));
    if let Ok(baseline) = text.parse::<Baseline>() {
        assert_eq!(baseline.to_string().parse(), Ok(baseline));
    }
    if let Ok(case) = text.parse::<Case>() {
        assert_eq!(case.to_string().parse().as_ref(), Ok(&case));
        let handler = Handler::built_in(Target::PRINCIPAL[text.len() % Target::PRINCIPAL.len()]);
        drop(Check::new(&handler).replay(&case, |_| {}));
    }
});
