//! Takes one wave through a trap that is not simply a save.

use wavetrap_isa::RegisterFile;
use wavetrap_machine::internal::canonical;
use wavetrap_machine::{Basis, State};

use super::arrival;
use super::expectation::{Expectation, Resumption};
use crate::case::{Case, Condition, LateEvent};
use crate::contract::fill;
use crate::driver::program::SECOND_TBA;
use crate::driver::round_trip::{self, GroupUnderTest, Outcome};
use crate::driver::scheduler::{Driver, Stage, Stop};
use crate::driver::step::Phase;
use crate::facts::{Cause, basis};
use crate::finding::{Kind, Symptom};
use crate::handler::Level;
use crate::location::{Location, differences};

pub(super) fn run(case: &Case, driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    let contract = driver.contract();
    let expectation = Expectation { contract, case };
    let index = driver.area.first;
    tested.change(|group| expectation.raise(&mut group.waves[index]));
    driver.begin(Phase::Trap, &tested.group);
    driver.stages[index] = Stage::InHandler(Level::First);
    driver.owes_request = case.has(Condition::Halted);
    let wave = &mut tested.group.waves[index];
    let cause = expectation.request(wave);
    wave.enter_trap(cause);
    let entry = [0, 1].map(|ttmp| wave.file(RegisterFile::Ttmp)[ttmp]);

    let has_save_request = case.causes.contains(&Cause::Save);
    let mut request = has_save_request.then_some(LateEvent::SaveRequest);
    let mut has_chained = false;
    while let Some(stop) = driver.next(&mut tested.group)? {
        match stop {
            Stop::Reached(_) => request = tested.fire(index).or(request),
            Stop::Waits(_) => tested.group.waves[index].request_save(),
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
    driver: &Driver,
    tested: &mut GroupUnderTest,
    has_chained: bool,
) -> Outcome {
    let index = driver.area.first;
    let halt = driver.contract().machine.halt;
    let before = &mut tested.expected.waves[index];
    let after = &tested.group.waves[index];
    let found = Resumption {
        distance: canonical(after.pc.wrapping_sub(before.pc)) as i64,
        halts: after.is(halt) && !before.is(halt),
    };
    let (allowed, rule) = if has_chained {
        check_second_level(expectation, driver, after.is(halt), found.halts)?;
        // A runtime may park a halted wave in its own code.
        let is_parked =
            after.is(halt) && driver.monitor.program.level_of(after.pc) == Some(Level::Second);
        let allowed = match is_parked {
            true => found,
            false => Resumption {
                halts: found.halts,
                ..expectation.after_second_level()
            },
        };
        (vec![allowed], basis::RESUMES_AFTER_SECOND_LEVEL)
    } else {
        (expectation.without_second_level(), basis::RESUMES_ALONE)
    };
    if !allowed.contains(&found) {
        let allowed: Vec<_> = allowed.iter().map(ToString::to_string).collect();
        let message = format!(
            "the wave {found}, where a right handler {}",
            allowed.join(" or ")
        );
        return fail(driver, "resume", rule, &message);
    }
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
    if is_newly_halted && !driver.monitor.waves[driver.area.first].has_interrupted {
        let message = "the wave is halted, and the host is not told";
        return fail(driver, "no-interrupt", basis::STOPS_WAVE, message);
    }
    Ok(())
}

fn compare(driver: &mut Driver, tested: &GroupUnderTest, has_chained: bool) {
    let contract = driver.contract();
    let index = driver.area.first;
    for difference in differences(contract, &tested.expected, &tested.group, index) {
        let is_allowed = match difference.location {
            // A second level owns the TTMPs, and may clear the flags that it has dealt with.
            Location::Scalar(RegisterFile::Ttmp, _) => {
                has_chained
                    || difference.expected ^ difference.found == contract.trap.debugger_flag.0
            }
            Location::Hwreg(id) => has_chained && id == contract.trapsts_register(),
            _ => false,
        };
        if !is_allowed {
            let wave = &tested.group.waves[index];
            let symptom = Symptom::about(Kind::Lost, difference, wave, "is changed by the trap");
            driver
                .monitor
                .report(symptom.against(basis::TRAP_KEEPS_STATE));
        }
    }
}

/// A wave that a trap has halted must survive the save that follows.
fn save_if_halted(driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    let wave = &mut tested.group.waves[driver.area.first];
    if !wave.is_halted() || !driver.monitor.symptoms.is_empty() {
        return Ok(());
    }
    wave.withdraw_requests();
    tested.expected.reset_to(&tested.group);
    round_trip::save(driver, tested)?;
    round_trip::restore_and_check_layout(driver, tested)
}
