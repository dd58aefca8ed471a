//! Takes one wave through a trap that is not simply a save.

use wavetrap_machine::{Basis, State, TrapCause};
use wavetrap_symbolic::{U32, U64};

use super::expectation::{Expectation, Resumption};
use super::{arrival, payload};
use crate::case::{Case, Condition, LateEvent};
use crate::contract::fill;
use crate::driver::program::SECOND_TBA;
use crate::driver::proof::term;
use crate::driver::round_trip::{self, GroupUnderTest, Outcome};
use crate::driver::scheduler::{Driver, Stop};
use crate::driver::step::Phase;
use crate::facts::{Cause, basis};
use crate::finding::Kind;
use crate::handler::Level;
use crate::location::Location;

pub(super) fn run(case: &Case, driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    let contract = driver.contract();
    let expectation = Expectation { contract, case };
    let index = driver.area.first;
    driver.begin(Phase::Trap, &tested.group);
    driver.owes_request = case.has(Condition::Halted);
    let wave = &mut tested.group.waves[index];
    let cause = expectation.request(wave);
    driver.enter_trap(wave, cause);
    if expectation.has(Cause::Arithmetic) {
        driver.mark(wave, contract.trap.pc_rewind.place(!case.seed as u32));
    }
    let entry = [0, 1].map(|ttmp| {
        arrival::word(driver, &tested.group, Location::ttmp(ttmp), |it| {
            &it.shadow.tags
        })
    });

    let has_save_request = case.causes.contains(&Cause::Save);
    let mut request = has_save_request.then_some(LateEvent::SaveRequest);
    let host_trap = matches!(cause, TrapCause::Host(_)).then_some(LateEvent::HostTrap);
    tested.requests.extend(request.into_iter().chain(host_trap));
    let mut has_chained = false;
    while let Some(stop) = driver.next(&mut tested.group)? {
        match stop {
            Stop::Reached(_) => request = tested.fire(index).or(request),
            Stop::Waits(_) => {
                tested.group.waves[index].request_save();
                tested.requests.push(LateEvent::SaveRequest);
            }
            Stop::Chained(_) if tested.group.waves[index].pc != SECOND_TBA => {
                let message = "the wave jumps into the middle of the second level";
                return fail(driver, "second-level", basis::REACHES_SECOND_LEVEL, message);
            }
            Stop::Chained(_) => {
                has_chained = true;
                arrival::check(case, driver, tested, entry);
            }
            Stop::Arrives(_) | Stop::Left(_) => {}
        }
    }
    tested.event = None;
    driver.owes_request = false;

    if tested.group.waves[index].state == State::Ended {
        if !has_chained && expectation.may_save() {
            return round_trip::restore_and_check_layout(driver, tested);
        }
        let message = "the wave is saved or ended, and the trap's cause is never handled";
        return fail(
            driver,
            "cause-dropped",
            basis::REACHES_SECOND_LEVEL,
            message,
        );
    }
    if expectation.must_save() {
        let message = "the wave leaves the first level, though a save goes first";
        return fail(driver, "not-saved", basis::SAVES_ON_REQUEST, message);
    }
    if !has_chained && case.has(Condition::SecondLevel) {
        let message = "the trap does not reach the second level";
        return fail(driver, "second-level", basis::REACHES_SECOND_LEVEL, message);
    }
    check_resumption(&expectation, driver, tested, has_chained)?;
    round_trip::check_return(driver, tested, index, request);
    compare(driver, tested, has_chained);
    save_if_halted(driver, tested)
}

/// Ends the case with a fault in where the wave has gone.
fn fail(driver: &Driver, subject: &str, rule: Basis, message: &str) -> Outcome {
    Err(round_trip::wrong_route(driver, driver.area.first, subject, rule, message).into())
}

/// Checks the PC and the halt, and then takes them as expected.
fn check_resumption(
    expectation: &Expectation,
    driver: &mut Driver,
    tested: &mut GroupUnderTest,
    has_chained: bool,
) -> Outcome {
    let index = driver.area.first;
    let halt = driver.contract().machine.halt;
    let before = &tested.expected.waves[index];
    let after = &tested.group.waves[index];
    let found = Resumption {
        distance: driver
            .contract()
            .machine
            .canonical(after.pc.wrapping_sub(before.pc)) as i64,
        halts: after.is(halt) && !before.is(halt),
    };
    let (allowed, rule) = if has_chained {
        check_second_level(expectation, driver, after.is(halt), found.halts)?;
        if found.halts {
            payload::check(expectation, driver, before);
        }
        // A runtime may park a halted wave in its own code.
        let is_parked =
            after.is(halt) && driver.monitor.program.level_of(after.pc) == Some(Level::Second);
        let distances = match is_parked {
            true => vec![found.distance],
            false => expectation.distances_after_second_level(after.is(halt)),
        };
        let allowed = distances
            .into_iter()
            .map(|distance| Resumption { distance, ..found });
        (allowed.collect(), basis::RESUMES_AFTER_SECOND_LEVEL)
    } else if expectation.is_other_policy(found) {
        (expectation.without_second_level(), basis::HALTS_ALONE)
    } else {
        (expectation.without_second_level(), basis::RESUMES_ALONE)
    };
    let allowed_here = allowed.contains(&found);
    if !allowed_here {
        let allowed: Vec<_> = allowed.iter().map(ToString::to_string).collect();
        let whose = if rule == basis::HALTS_ALONE {
            "Linux's"
        } else {
            "a right"
        };
        let message = format!(
            "the wave {found}, where {whose} handler {}",
            allowed.join(" or ")
        );
        let mut symptom = round_trip::wrong_route(driver, index, "resume", rule, &message);
        symptom
            .extent
            .add_word("how", found.to_string().replace(' ', "-").to_lowercase());
        driver.monitor.report(symptom);
    }
    let is_in_handler = driver.monitor.program.level_of(after.pc).is_some();
    if let Some(proof) = &mut driver.monitor.proof {
        let [old, new] = [
            (&proof.expected, &tested.expected),
            (&proof.shadow.tags, &tested.group),
        ]
        .map(|(tags, group)| {
            U64::from_words([0, 1].map(|word| term(tags, group, index, Location::Pc(word))))
        });
        let error = (old.plus(U64::constant(found.distance as u64)) ^ new).words();
        let is_right = (error[0]
            | error[1] & U32::constant(expectation.contract.address_hi_mask().into()))
        .is_zero();
        proof.expected.set_pc(index, proof.shadow.tags.pc(index));
        let is_claimed = (allowed_here || rule == basis::HALTS_ALONE) && !is_in_handler;
        driver
            .monitor
            .claim(index, is_claimed.then_some(Some(is_right)));
    }
    let before = &mut tested.expected.waves[index];
    before.pc = after.pc;
    if found.halts {
        fill(before, halt, true);
    }
    Ok(())
}

/// Checks that the second level has halted the wave, and has told the host, just when it should.
fn check_second_level(
    expectation: &Expectation,
    driver: &Driver,
    is_halted: bool,
    is_newly_halted: bool,
) -> Outcome {
    if expectation.must_stop() && !is_halted {
        let message = "the wave runs on, though it has trapped for a fault or a breakpoint";
        return fail(driver, "not-halted", basis::STOPS_WAVE, message);
    }
    if expectation.must_resume() && is_newly_halted {
        let message = "the wave is halted at a debug trap, though no debugger is attached";
        return fail(driver, "halted", basis::IGNORES_DEBUG_TRAP, message);
    }
    if is_newly_halted && driver.monitor.waves[driver.area.first].interrupt.is_none() {
        let message = "the wave is halted, and the host is not told";
        return fail(driver, "no-interrupt", basis::STOPS_WAVE, message);
    }
    Ok(())
}

fn compare(driver: &mut Driver, tested: &GroupUnderTest, has_chained: bool) {
    let contract = driver.contract();
    let index = driver.area.first;
    let (trap, flags) = (contract.trap, Location::Hwreg(contract.trapsts_register()));
    let mut comparison = driver
        .monitor
        .comparison([&tested.expected, &tested.group], index);
    comparison.kept_state(contract, |location| match location {
        // A second level owns the TTMPs.
        Location::Scalar(wavetrap_isa::RegisterFile::Ttmp, _) if has_chained => u32::MAX,
        _ if location == Location::ttmp(trap.ib_sts_ttmp) => trap.debugger_flag.0,
        _ if location == flags && has_chained => u32::MAX,
        _ => 0,
    });
    if has_chained {
        // It may clear the flags that it has dealt with, and must set none.
        let (value, before) = comparison.expected(flags);
        let after = driver
            .monitor
            .proof
            .as_ref()
            .map(|it| term(&it.shadow.tags, &tested.group, index, flags));
        let kept = value & flags.read(&tested.group, index);
        let mask = contract.kept_bits(contract.trapsts_register());
        comparison.word(
            flags,
            mask,
            kept,
            before.zip(after).map(|(before, after)| before & after),
        );
    }
    let (mismatches, claims) = comparison.finish();
    driver.monitor.claim(index, claims);
    let wave = &tested.group.waves[index];
    for symptom in driver.symptoms(wave, &mismatches, |_| {
        (Kind::Lost, "is changed by the trap")
    }) {
        driver
            .monitor
            .report(symptom.against(basis::TRAP_KEEPS_STATE));
    }
}

/// A wave that a trap has halted must survive the save that follows.
fn save_if_halted(driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    let wave = &mut tested.group.waves[driver.area.first];
    if !wave.is_halted() || wave.is_privileged() {
        return Ok(());
    }
    wave.withdraw_requests();
    driver.monitor.is_after_halt = true;
    tested.requests.clear();
    tested.expected.reset_to(&tested.group);
    if let Some(proof) = &mut driver.monitor.proof {
        proof.expect_present_tags();
    }
    round_trip::save(driver, tested)?;
    round_trip::restore_and_check_layout(driver, tested)
}
