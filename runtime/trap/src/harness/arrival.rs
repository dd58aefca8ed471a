//! Checks what the first level hands to the second.

use wavetrap_isa::RegisterFile;
use wavetrap_machine::Wave;

use crate::case::{Case, Condition};
use crate::contract::Contract;
use crate::driver::area::SECOND_TMA;
use crate::driver::round_trip::GroupUnderTest;
use crate::driver::scheduler::Driver;
use crate::finding::{Kind, Symptom};
use crate::location::{Difference, Location};

/// Bits of a word that the second level relies on: the subject of a finding about them, the word,
/// the bits and their value.
type Promise = (&'static str, Location, u32, u32);

/// `before` is the wave before it trapped, and `entry` is TTMP0 and TTMP1 as the trap set them.
fn promises(contract: &Contract, case: &Case, before: &Wave, entry: [u32; 2]) -> Vec<Promise> {
    let trap = contract.trap;
    let ttmp = Location::ttmp;
    let status = contract.status_register();
    // A peer may complete the barrier after the copy is made.
    let status_bits =
        contract.kept_bits(status) & !contract.machine.group_barrier_complete.within(status);
    let status_place = trap.status_ttmp.map_or(Location::Hwreg(status), ttmp);
    let ib_sts = contract.saved_ib_sts(before);
    let ib_sts_bits = if trap.saves_ib_sts_at_entry {
        trap.ib_sts_bits.0
    } else {
        0
    };
    let in_pc = if trap.schedule_mode.exists() {
        ib_sts_bits
    } else {
        0
    };
    let debugger = trap
        .debugger_flag
        .place(case.has(Condition::Debugger).into());
    let [tma_lo, tma_hi] = [0, 1].map(|word| ttmp(trap.second_tma_ttmp + word));
    let shared_ttmp = ttmp(trap.ib_sts_ttmp);
    let mut promises = vec![
        ("pc", ttmp(0), u32::MAX, entry[0]),
        ("pc", ttmp(1), !in_pc, entry[1]),
        ("schedule-mode", ttmp(1), in_pc, ib_sts),
        ("memory", tma_lo, u32::MAX, SECOND_TMA as u32),
        ("memory", tma_hi, u32::MAX, (SECOND_TMA >> 32) as u32),
        ("status", status_place, status_bits, before.hwreg(status)),
        ("debugger-flag", shared_ttmp, trap.debugger_flag.0, debugger),
        ("parked-fields", shared_ttmp, ib_sts_bits, ib_sts),
    ];
    if trap.saves_ib_sts_at_entry {
        for &(id, mask) in trap.ib_sts_fields.0 {
            promises.push(("parked-fields", Location::Hwreg(id), mask.0, 0));
        }
    }
    for index in contract.kept_ttmps() {
        let location = ttmp(index.into());
        let reused = if location == shared_ttmp {
            ib_sts_bits | trap.debugger_flag.0
        } else {
            0
        };
        let value = before.file(RegisterFile::Ttmp)[usize::from(index)];
        promises.push(("ttmps", location, !reused, value));
    }
    promises
}

/// Checks a wave that has just reached the second level. `entry` is TTMP0 and TTMP1 as the trap set them.
pub(super) fn check(case: &Case, driver: &mut Driver, tested: &GroupUnderTest, entry: [u32; 2]) {
    let wave = driver.area.first;
    let before = &tested.expected.waves[wave];
    for (subject, location, mask, expected) in promises(driver.contract(), case, before, entry) {
        let found = location.read(&tested.group, wave);
        if let Some(difference) = Difference::of(location, mask, expected, found) {
            let what = match subject {
                "parked-fields" => "saved replay state or scheduling mode".into(),
                _ => subject.replace('-', " "),
            };
            let predicate = format!("does not give the second level its {what}");
            let mut symptom = Symptom::about(Kind::Chaining, difference, before, &predicate);
            symptom.subject = subject.into();
            driver.monitor.report(symptom);
        }
    }
}
