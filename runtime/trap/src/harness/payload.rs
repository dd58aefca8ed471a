//! Checks what a second level tells the host of a wave that it stops.

use wavetrap_machine::Wave;
use wavetrap_symbolic::U32;

use super::expectation::Expectation;
use crate::driver::scheduler::Driver;
use crate::facts::{Cause, basis};
use crate::finding::{Kind, Symptom};

/// The codes that a wave's causes and flags call for.
fn codes(expectation: &Expectation, before: &Wave) -> u32 {
    let trap = expectation.contract.trap;
    let is_untranslated = before.is(trap.translation_error);
    let is_outside = expectation.has(Cause::MemoryViolation) && !is_untranslated;
    let faults = [
        (trap.payload_abort, expectation.is_abort()),
        (trap.payload_math_error, expectation.has(Cause::Arithmetic)),
        (
            trap.payload_illegal_instruction,
            expectation.has(Cause::IllegalInstruction),
        ),
        (trap.payload_memory_violation, is_untranslated),
        (trap.payload_aperture_violation, is_outside),
    ];
    match faults
        .iter()
        .map(|&(code, holds)| code.place(holds.into()))
        .sum()
    {
        0 => trap.payload_trap.0,
        codes => codes,
    }
}

/// `before` is the wave as it trapped.
pub(super) fn check(expectation: &Expectation, driver: &mut Driver, before: &Wave) {
    let (trap, wave) = (expectation.contract.trap, before.index());
    let Some(interrupt) = driver.monitor.waves[wave]
        .interrupt
        .filter(|_| trap.payload)
    else {
        return;
    };
    let codes = codes(expectation, before);
    let expected = codes | trap.payload_doorbell.place(driver.monitor.doorbell);
    // Beside a fault, a debugger's event may be told or not.
    let is_optional = codes != trap.payload_trap.0 && expectation.has_debugger_event();
    let mask = !trap.payload_trap.place(is_optional.into());

    let wrong = (interrupt.payload ^ expected) & mask;
    if wrong == 0 {
        if driver.monitor.proof.is_some() {
            let found = interrupt.tag.term(interrupt.payload) & U32::constant(mask.into());
            let is_right = found.is_equal(U32::constant(expected.into()));
            driver.monitor.claim(wave, [Some(is_right)]);
        }
        return;
    }
    let (subject, what) = match trap.payload_doorbell.get(wrong) {
        0 => ("payload", "codes"),
        _ => ("doorbell", "doorbell"),
    };
    let message = format!(
        "the interrupt has the wrong {what}: M0 is {:#x}, and should be {expected:#x}",
        interrupt.payload
    );
    let mut symptom = Symptom::new(Kind::Route, subject, wave, message).against(basis::PAYLOAD);
    let wrong_codes = wrong & !trap.payload_doorbell.0;
    for bit in (0..u32::BITS).filter(|bit| wrong_codes >> bit & 1 == 1) {
        symptom.extent.add_numbers("m0-bits", bit..=bit);
    }
    driver.monitor.report(symptom.at(interrupt.site));
}
