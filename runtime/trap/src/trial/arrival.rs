//! Checks what the first level hands to the second.

use wavetrap_isa::RegisterFile;

use crate::Kind;
use crate::case::{Case, Twist};
use crate::driver::area::SECOND_MEMORY;
use crate::driver::{Driver, Subject};
use crate::finding::Symptom;
use crate::location::{Difference, Location};

/// `entry` is TTMP0 and TTMP1 as the trap set them.
pub(super) fn check(
    case: &Case,
    driver: &mut Driver,
    subject: &Subject,
    index: usize,
    entry: [u32; 2],
) {
    let contract = driver.contract();
    let (trap, before) = (contract.trap, &subject.expected.waves[index]);
    let ttmp = |index: u32| Location::Scalar(RegisterFile::Ttmp, index as u8);
    let state = contract.state_register();
    // A peer may complete the barrier after the copy is made.
    let state_bits =
        contract.kept_bits(state) & !contract.machine.group_barrier_complete.within(state);
    let has_copy = trap.state_ttmp != 0;
    let parked = if has_copy { trap.parked_bits.0 } else { 0 };
    let in_pc = if trap.schedule_mode.exists() {
        parked
    } else {
        0
    };
    let promised = [
        ("pc", ttmp(0), u32::MAX, entry[0]),
        ("pc", ttmp(1), !in_pc, entry[1]),
        ("schedule-mode", ttmp(1), in_pc, contract.park(before)),
        (
            "memory",
            ttmp(trap.memory_ttmp),
            u32::MAX,
            SECOND_MEMORY as u32,
        ),
        (
            "memory",
            ttmp(trap.memory_ttmp + 1),
            u32::MAX,
            (SECOND_MEMORY >> 32) as u32,
        ),
        (
            "status",
            if has_copy {
                ttmp(trap.state_ttmp)
            } else {
                Location::Hwreg(state)
            },
            state_bits,
            before.hwreg(state),
        ),
        (
            "debugger-flag",
            ttmp(trap.parking_ttmp),
            trap.debugger_flag.0,
            trap.debugger_flag.place(case.has(Twist::Debugger).into()),
        ),
        (
            "parked-fields",
            ttmp(trap.parking_ttmp),
            parked,
            contract.park(before),
        ),
    ];
    let cleared = trap
        .parked_fields
        .0
        .iter()
        .filter(|_| has_copy)
        .map(|&(id, mask)| ("parked-fields", Location::Hwreg(id), mask.0, 0));
    let kept = contract.kept_ttmps().map(|index| {
        let reused = if u32::from(index) == trap.parking_ttmp {
            parked | trap.debugger_flag.0
        } else {
            0
        };
        (
            "ttmps",
            ttmp(index.into()),
            !reused,
            ttmp(index.into()).read(&subject.expected, before.index()),
        )
    });
    for (name, location, mask, expected) in promised.into_iter().chain(cleared).chain(kept) {
        let difference = Difference {
            location,
            mask,
            expected: expected & mask,
            found: location.read(&subject.group, index) & mask,
        };
        if difference.expected != difference.found {
            let predicate = format!(
                "does not give the second level its {}",
                name.replace('-', " ")
            );
            let symptom = Symptom::about(Kind::Chaining, difference, before, &predicate);
            driver.monitor.report(Symptom {
                subject: name.into(),
                ..symptom
            });
        }
    }
}
