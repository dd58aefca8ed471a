//! Runs one case.

mod arrival;
mod expectation;
mod trap;

use wavetrap_machine::{Allocation, Memory};

use crate::Visits;
use crate::case::{Case, Twist};
use crate::contract::fill;
use crate::driver::{Area, BASE, Driver, Observer, Outcome, Program, Subject, area};
use crate::finding::Symptom;
use crate::populate::Population;

/// The top of the save area, far from any multiple of 4 GiB.
const AREA_TOP: u64 = 0x7e12_8765_4000;

/// A handler, and how it is tried.
pub(crate) struct Bench {
    pub(crate) program: Program,
    /// Another handler that restores what this one saves.
    pub(crate) restorer: Option<Program>,
    pub(crate) is_watching: bool,
}

/// What one case has shown.
#[derive(Default)]
pub(crate) struct Trial {
    pub(crate) symptoms: Vec<Symptom>,
    pub(crate) instructions: u64,
    pub(crate) visits: Vec<Visits>,
}

impl Bench {
    /// Runs a case. One that does not fit the target shows nothing.
    pub(crate) fn run(&self, case: &Case, observer: Option<Observer<'_>>) -> Trial {
        let allocation = case.allocation(self.program.contract.target).ok();
        allocation
            .and_then(|allocation| self.set_up_and_run(case, allocation, observer))
            .unwrap_or_default()
    }

    fn set_up_and_run(
        &self,
        case: &Case,
        allocation: Allocation,
        observer: Option<Observer<'_>>,
    ) -> Option<Trial> {
        let contract = &self.program.contract;
        let Population { mut group, first } = contract.populate(case, allocation);
        let mut area = Area::new(contract, allocation, case.waves(), first, AREA_TOP);
        if let Some((part, offset)) = case.boundary {
            area.move_to_boundary(part, offset);
        }
        let (mut memory, trap_memory) = (
            Memory::default(),
            area::trap_memory(case.has(Twist::UpperTma)),
        );
        memory
            .map(area.span().start, area.span().end - area.span().start)
            .ok()?;
        area::map_trap_memory(
            &mut memory,
            trap_memory,
            case.has(Twist::SecondLevel),
            case.has(Twist::Debugger),
        )
        .ok()?;
        area.fill(&memory);
        for wave in &mut group.waves {
            wave.install_handler(BASE, trap_memory);
            fill(
                wave,
                contract.machine.trap_enabled,
                !case.has(Twist::TrapsDisabled),
            );
        }

        let mut driver = Driver::new(
            &self.program,
            &memory,
            &area,
            &group,
            case.seed,
            self.is_watching,
        );
        let peer = (first + 1) % case.waves();
        driver.starved = [(Twist::StarvedFirst, first), (Twist::StarvedPeer, peer)]
            .into_iter()
            .find(|(twist, _)| case.has(*twist))
            .map(|(_, wave)| wave);
        driver.breakpoint = case.event.map(|(_, offset)| BASE + u64::from(offset));
        driver.observer = observer;
        let mut subject = Subject {
            event: case.event.map(|(event, _)| event),
            is_lively: true,
            ..Subject::new(group, trap_memory)
        };
        let outcome = match case.causes.is_empty() {
            true => self.round_trip(case, &mut driver, &mut subject),
            false => trap::run(self, case, &mut driver, &mut subject),
        };
        if let Err(symptom) = outcome {
            driver.monitor.report(*symptom);
        }
        Some(Trial {
            symptoms: driver.monitor.symptoms,
            instructions: subject.group.instructions_run(),
            visits: if self.restorer.is_some() {
                Vec::new()
            } else {
                driver.monitor.visits
            },
        })
    }

    fn round_trip<'a>(
        &'a self,
        case: &Case,
        driver: &mut Driver<'a, '_>,
        subject: &mut Subject,
    ) -> Outcome {
        let trap = self.program.contract.trap;
        let mark = |twist, bit: wavetrap_machine::internal::Mask| bit.place(case.has(twist).into());
        subject.marks = mark(Twist::SoftwareBarrier, trap.software_barrier)
            | mark(Twist::SoftwareWait, trap.software_wait);
        driver.owes_request =
            mark(Twist::SoftwareWait, trap.software_wait) != 0 || case.has(Twist::EarlyEntry);
        driver.save(subject)?;
        self.restore(driver, subject)
    }

    fn restore<'a>(&'a self, driver: &mut Driver<'a, '_>, subject: &mut Subject) -> Outcome {
        if let Some(restorer) = &self.restorer {
            driver
                .monitor
                .switch_to(restorer, subject.group.waves[0].allocation().isa());
        }
        driver.restore(subject)?;
        if self.is_watching {
            driver.check_layout(&subject.expected, &mut subject.group);
        }
        Ok(())
    }
}
