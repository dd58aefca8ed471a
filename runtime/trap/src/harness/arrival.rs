//! Checks what the first level hands to the second.

use super::expectation::Expectation;
use wavetrap_machine::Workgroup;
use wavetrap_machine::internal::Tags;
use wavetrap_symbolic::{Tag, U32, U64};

use crate::case::{Case, Condition};
use crate::contract::Contract;
use crate::driver::area::SECOND_TMA;
use crate::driver::proof::{Proof, second_tba, second_tma, term};
use crate::driver::round_trip::GroupUnderTest;
use crate::driver::scheduler::Driver;
use crate::finding::Kind;
use crate::location::Location;

/// A word's value in this run, and its term, which is constant if the run is not traced.
pub(super) type Word = (u32, U32);

/// Bits of a word that the second level relies on.
struct Promise {
    /// The subject of a finding about them.
    subject: &'static str,
    location: Location,
    mask: u32,
    value: Word,
}

/// A word of the trapping wave in `group`, whose tags `tags` picks out.
pub(super) fn word(
    driver: &Driver,
    group: &Workgroup,
    location: Location,
    tags: fn(&Proof) -> &Tags,
) -> Word {
    let (wave, proof) = (driver.area.first, driver.monitor.proof.as_ref());
    let value = location.read(group, wave);
    proof.map_or(constant(value), |it| {
        (value, term(tags(it), group, wave, location))
    })
}

fn constant(value: u32) -> Word {
    (value, U32::constant(value.into()))
}

/// The replay state or the scheduling mode, as a handler saves it in a TTMP.
fn saved_ib_sts(contract: &Contract, before: impl Fn(Location) -> Word) -> Word {
    contract
        .ib_sts_places()
        .fold(constant(0), |(value, term), ((id, mask), place)| {
            let (own_value, own_term) = before(Location::Hwreg(id));
            let moved = own_term
                .right_by(mask.shift() as usize)
                .left_by(place.shift() as usize);
            (
                value | place.place(mask.get(own_value)),
                term.replaced(place.0.into(), moved),
            )
        })
}

/// `before` gives the wave's words before it trapped, and `entry` is TTMP0 and TTMP1 as the trap set them.
fn promises(
    contract: &Contract,
    case: &Case,
    before: impl Fn(Location) -> Word,
    entry: [Word; 2],
    memory: u64,
) -> Vec<Promise> {
    let trap = contract.trap;
    let ttmp = Location::ttmp;
    let status = contract.status_register();
    // A peer may complete a barrier after the copy is made.
    let status_bits = contract.kept_bits(status) & !contract.completion_bits();
    let (status_bits, pc_bits) = match (Expectation { contract, case }).first_level_may_halt() {
        true => (status_bits & !contract.machine.halt.within(status), 0),
        false => (status_bits, u32::MAX),
    };
    let status_place = trap.status_ttmp.map_or(Location::Hwreg(status), ttmp);
    let ib_sts = saved_ib_sts(contract, &before);
    let ib_sts_bits = trap.ib_sts_bits.0 * u32::from(trap.saves_ib_sts_at_entry);
    let in_pc = ib_sts_bits * u32::from(trap.schedule_mode.exists());
    let debugger = constant(
        trap.debugger_flag
            .place(case.has(Condition::Debugger).into()),
    );
    let [tma_lo, tma_hi] = [0, 1].map(|word| ttmp(trap.second_tma_ttmp + word));
    let memory_terms = second_tma().words();
    let shared_ttmp = ttmp(trap.ib_sts_ttmp);
    let mut promises = vec![
        ("pc", ttmp(0), pc_bits, entry[0]),
        ("pc", ttmp(1), pc_bits & !in_pc, entry[1]),
        ("schedule-mode", ttmp(1), in_pc, ib_sts),
        ("memory", tma_lo, u32::MAX, (memory as u32, memory_terms[0])),
        (
            "memory",
            tma_hi,
            u32::MAX,
            ((memory >> 32) as u32, memory_terms[1]),
        ),
        (
            "status",
            status_place,
            status_bits,
            before(Location::Hwreg(status)),
        ),
        (
            "debugger-flag",
            shared_ttmp,
            contract.debugger_flag().0,
            debugger,
        ),
        ("parked-fields", shared_ttmp, ib_sts_bits, ib_sts),
    ];
    for &(id, mask) in trap
        .ib_sts_fields
        .0
        .iter()
        .filter(|_| trap.saves_ib_sts_at_entry)
    {
        promises.push(("parked-fields", Location::Hwreg(id), mask.0, constant(0)));
    }
    for location in contract.kept_ttmps().map(|index| ttmp(index.into())) {
        let reused = (ib_sts_bits | trap.debugger_flag.0) * u32::from(location == shared_ttmp);
        promises.push(("ttmps", location, !reused, before(location)));
    }
    let promise = |(subject, location, mask, value)| Promise {
        subject,
        location,
        mask,
        value,
    };
    promises.into_iter().map(promise).collect()
}

/// Checks a wave that has just reached the second level. `entry` is TTMP0 and TTMP1 as the trap set them.
pub(super) fn check(
    case: &Case,
    driver: &mut Driver,
    tested: &mut GroupUnderTest,
    entry: [Word; 2],
) {
    check_promises(case, driver, tested, entry);
    let (index, first) = (driver.area.first, driver.contract().trap.second_tma_ttmp);
    // The second level's memory lies at one place, whatever address the first level was given for it.
    let [low, high] = [first, first + 1].map(Location::ttmp);
    let found = [low, high].map(|it| u64::from(it.read(&tested.group, index)));
    let is_right = found[1] << 32 | found[0] == driver.second_level.tma;
    for (location, word) in [(low, SECOND_TMA), (high, SECOND_TMA >> 32)] {
        if is_right {
            location.write(&mut tested.group.waves[index], word as u32);
        }
        if let Some(proof) = &mut driver.monitor.proof {
            location.write(&mut proof.shadow.tags.group.waves[index], Tag::CONCRETE.0);
        }
    }
    let reaches = driver.monitor.proof.as_ref().map(|proof| {
        let target = proof.shadow.tags.pc(index);
        let given = driver.second_level.tba.unwrap_or(0);
        let words = [0, 1].map(|word| target[word].term((given >> (32 * word)) as u32));
        Some(U64::from_words(words).is_equal(second_tba(driver.contract())))
    });
    driver.monitor.claim(index, reaches);
}

fn check_promises(case: &Case, driver: &mut Driver, tested: &GroupUnderTest, entry: [Word; 2]) {
    let wave = driver.area.first;
    let before = |location| word(driver, &tested.expected, location, |it| &it.expected);
    for Promise {
        subject,
        location,
        mask,
        value,
    } in promises(
        driver.contract(),
        case,
        before,
        entry,
        driver.second_level.tma,
    ) {
        let mut comparison = driver
            .monitor
            .comparison([&tested.expected, &tested.group], wave);
        comparison.word(location, mask, value.0, Some(value.1));
        let (mismatches, claims) = comparison.finish();
        driver.monitor.claim(wave, claims);
        if mismatches.is_empty() {
            continue;
        }
        let what = match subject {
            "parked-fields" => "saved replay state or scheduling mode".into(),
            _ => subject.replace('-', " "),
        };
        let predicate = format!("does not give the second level its {what}");
        for mut symptom in driver.symptoms(&tested.expected.waves[wave], &mismatches, |_| {
            (Kind::Chaining, &predicate)
        }) {
            symptom.subject = subject.into();
            driver.monitor.report(symptom);
        }
    }
}
