//! Takes one wave through a trap that is not simply a save.

use wavetrap_isa::RegisterFile;
use wavetrap_machine::State;
use wavetrap_machine::internal::canonical;

use super::expectation::{Expectation, Resumption};
use super::{Bench, arrival};
use crate::case::{Case, Cause, Event, Twist};
use crate::contract::fill;
use crate::driver::{Driver, Outcome, Presence, SECOND_BASE, Stop, Subject};
use crate::finding::Symptom;
use crate::location::Location;
use crate::{Kind, Level, Phase};

pub(super) fn run<'a>(
    bench: &'a Bench,
    case: &Case,
    driver: &mut Driver<'a, '_>,
    subject: &mut Subject,
) -> Outcome {
    let (expectation, index) = (
        Expectation {
            contract: driver.contract(),
            case,
        },
        driver.area.first,
    );
    subject.change(|group| expectation.raise(&mut group.waves[index]));
    driver.begin(Phase::Trap, &subject.group);
    driver.presence[index] = Presence::Inside(Level::First);
    driver.owes_request = case.has(Twist::Halted);
    let wave = &mut subject.group.waves[index];
    let cause = expectation.request(wave);
    wave.enter_trap(cause);
    let entry = [0, 1].map(|ttmp| wave.file(RegisterFile::Ttmp)[ttmp]);

    let mut request = case
        .causes
        .contains(&Cause::Save)
        .then_some(Event::SaveRequest);
    let mut has_chained = false;
    while let Some(stop) = driver.next(&mut subject.group)? {
        match stop {
            Stop::Reached(_) => request = subject.fire(index).or(request),
            Stop::Waits(_) => subject.group.waves[index].request_save(),
            Stop::Chained(_) if subject.group.waves[index].pc != SECOND_BASE => {
                return Err(wrong_route(
                    driver,
                    "second-level",
                    "the wave jumps into the middle of the second level",
                ));
            }
            Stop::Chained(_) => {
                has_chained = true;
                arrival::check(case, driver, subject, index, entry);
            }
            Stop::Arrives(_) | Stop::Left(_) => {}
        }
    }
    subject.event = None;
    driver.owes_request = false;

    let has_ended = subject.group.waves[index].state == State::Ended;
    match (has_ended, has_chained) {
        (true, false) if expectation.may_save() => return bench.restore(driver, subject),
        (true, _) => {
            return Err(wrong_route(
                driver,
                "cause-dropped",
                "the wave is saved or ended, and the trap's cause is never handled",
            ));
        }
        _ if expectation.must_save() => {
            return Err(wrong_route(
                driver,
                "not-saved",
                "the wave leaves the first level, though a save goes first",
            ));
        }
        (_, false) if case.has(Twist::SecondLevel) => {
            return Err(wrong_route(
                driver,
                "second-level",
                "the trap does not reach the second level",
            ));
        }
        _ => {}
    }
    check_resumption(&expectation, driver, subject, has_chained)?;
    driver.check_return(subject, index, request);
    compare(driver, subject, has_chained);
    save_if_halted(bench, driver, subject)
}

fn wrong_route(driver: &Driver, subject: &str, message: &str) -> Box<Symptom> {
    let index = driver.area.first;
    Symptom::new(Kind::Route, subject, index, message)
        .at(driver.monitor.last_site(index, "left by"))
        .into()
}

/// Checks the PC and the halt, and then takes them as expected.
fn check_resumption(
    expectation: &Expectation,
    driver: &Driver,
    subject: &mut Subject,
    has_chained: bool,
) -> Outcome {
    let (index, halt) = (driver.area.first, driver.contract().machine.halt);
    let (before, after) = (
        &mut subject.expected.waves[index],
        &subject.group.waves[index],
    );
    let found = Resumption {
        distance: canonical(after.pc.wrapping_sub(before.pc)) as i64,
        halts: after.is(halt) && !before.is(halt),
    };
    let allowed = match has_chained {
        false => expectation.without_second_level(),
        true if expectation.must_stop() && !after.is(halt) => {
            return Err(wrong_route(
                driver,
                "not-halted",
                "the wave runs on, though it has trapped for a fault or a breakpoint",
            ));
        }
        true if expectation.must_resume() && found.halts => {
            return Err(wrong_route(
                driver,
                "halted",
                "the wave is halted at a debug trap, though no debugger is attached",
            ));
        }
        true if found.halts && !driver.monitor.waves[index].has_interrupted => {
            return Err(wrong_route(
                driver,
                "no-interrupt",
                "the wave is halted, and the host is not told",
            ));
        }
        // A runtime may park a halted wave in its own code.
        true if after.is(halt)
            && driver.monitor.program.level_of(after.pc) == Some(Level::Second) =>
        {
            vec![found]
        }
        true => vec![Resumption {
            halts: found.halts,
            ..expectation.after_second_level()
        }],
    };
    if !allowed.contains(&found) {
        let describe = |it: &Resumption| {
            format!(
                "{} at PC{:+}",
                if it.halts { "halts" } else { "resumes" },
                it.distance
            )
        };
        let allowed: Vec<_> = allowed.iter().map(describe).collect();
        let message = format!(
            "the wave {}, where a right handler {}",
            describe(&found),
            allowed.join(" or ")
        );
        return Err(wrong_route(driver, "resume", &message));
    }
    before.pc = after.pc;
    if found.halts {
        fill(before, halt, true);
    }
    Ok(())
}

fn compare(driver: &mut Driver, subject: &Subject, has_chained: bool) {
    let (contract, index) = (driver.contract(), driver.area.first);
    for difference in contract.differences(&subject.expected, &subject.group, index) {
        let is_allowed = match difference.location {
            // A second level owns the TTMPs, and may clear the flags that it has dealt with.
            Location::Scalar(RegisterFile::Ttmp, _) => {
                has_chained
                    || difference.expected ^ difference.found == contract.trap.debugger_flag.0
            }
            Location::Hwreg(id) => has_chained && id == contract.flag_register(),
            _ => false,
        };
        if !is_allowed {
            driver.monitor.report(Symptom::about(
                Kind::Lost,
                difference,
                &subject.group.waves[index],
                "is changed by the trap",
            ));
        }
    }
}

/// A wave that a trap has halted must survive the save that follows.
fn save_if_halted<'a>(
    bench: &'a Bench,
    driver: &mut Driver<'a, '_>,
    subject: &mut Subject,
) -> Outcome {
    let wave = &mut subject.group.waves[driver.area.first];
    if !wave.is_halted() || !driver.monitor.symptoms.is_empty() {
        return Ok(());
    }
    wave.withdraw_requests();
    subject.expected.reset_to(&subject.group);
    driver.save(subject)?;
    bench.restore(driver, subject)
}
