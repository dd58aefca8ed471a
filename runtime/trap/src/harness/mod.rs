//! Sets up one case, and runs it.

mod arrival;
mod expectation;
mod trap;

use wavetrap_machine::{Allocation, Memory};

use crate::case::{Case, Condition};
use crate::contract::fill;
use crate::coverage::Visits;
use crate::driver::area::{self, Area};
use crate::driver::program::{Program, TBA};
use crate::driver::round_trip::{self, GroupUnderTest, Outcome};
use crate::driver::scheduler::Driver;
use crate::driver::step::Observer;
use crate::finding::Symptom;
use crate::populate::{Population, populate};

/// The top of the save area, far from any multiple of 4 GiB.
const AREA_TOP: u64 = 0x7e12_8765_4000;

/// A handler, and how it is tried.
pub(crate) struct Harness {
    pub(crate) program: Program,
    /// Another handler that restores what this one saves.
    pub(crate) restorer: Option<Program>,
    pub(crate) is_watching: bool,
}

/// What one case has shown.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) symptoms: Vec<Symptom>,
    pub(crate) instructions: u64,
    pub(crate) visits: Vec<Visits>,
}

impl Harness {
    /// Runs a case. One that asks for more than the target has shows nothing.
    pub(crate) fn run(&self, case: &Case, observer: Option<Observer<'_>>) -> Run {
        match case.allocation(self.program.contract.target) {
            Ok(allocation) => self.run_allocated(case, allocation, observer),
            Err(_) => Run::default(),
        }
    }

    /// The save area, filled, and what TMA points to.
    fn memory(&self, case: &Case, area: &Area, tma: u64) -> Memory {
        let mut memory = Memory::default();
        let span = area.span();
        let has_second_level = case.has(Condition::SecondLevel);
        let has_debugger = case.has(Condition::Debugger);
        area::map_tma(
            &self.program.contract,
            &mut memory,
            tma,
            has_second_level,
            has_debugger,
        )
        .and_then(|()| memory.map(span.start, span.end - span.start))
        .expect("the regions are small, aligned and far apart");
        area.fill(&memory);
        memory
    }

    fn run_allocated(
        &self,
        case: &Case,
        allocation: Allocation,
        observer: Option<Observer<'_>>,
    ) -> Run {
        let contract = &self.program.contract;
        let Population { mut group, first } = populate(contract, case, allocation);
        let mut area = Area::new(contract, allocation, case.waves(), first, AREA_TOP);
        if let Some((part, offset)) = case.boundary {
            area.move_to_boundary(part, offset);
        }
        let tma = area::tma(case.has(Condition::UpperTma));
        let memory = self.memory(case, &area, tma);
        for wave in &mut group.waves {
            wave.install_handler(TBA, tma);
            let can_trap = !case.has(Condition::TrapsDisabled);
            fill(wave, contract.machine.trap_enabled, can_trap);
        }

        let mut driver = Driver::new(
            &self.program,
            &memory,
            &area,
            &group,
            case.seed,
            self.is_watching,
        );
        if case.has(Condition::StarvedFirstWave) {
            driver.starved = Some(first);
        } else if case.has(Condition::StarvedPeer) {
            driver.starved = Some((first + 1) % case.waves());
        }
        driver.event_address = case.event.map(|(_, offset)| TBA + u64::from(offset));
        driver.restorer = self.restorer.as_ref();
        driver.observer = observer;
        let mut tested = GroupUnderTest {
            event: case.event.map(|(event, _)| event),
            writes_lds_before_trap: true,
            ..GroupUnderTest::new(group, tma)
        };
        let outcome = match case.causes.is_empty() {
            true => save_and_restore(case, &mut driver, &mut tested),
            false => trap::run(case, &mut driver, &mut tested),
        };
        if let Err(symptom) = outcome {
            driver.monitor.report(*symptom);
        }
        if self.restorer.is_some() {
            driver.monitor.visits.clear();
        }
        Run {
            symptoms: driver.monitor.symptoms,
            instructions: tested.group.instructions_run(),
            visits: driver.monitor.visits,
        }
    }
}

fn save_and_restore(case: &Case, driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    let trap = driver.contract().trap;
    let barrier = trap
        .software_barrier
        .place(case.has(Condition::SoftwareBarrier).into());
    let wait = trap
        .software_wait
        .place(case.has(Condition::SoftwareWait).into());
    tested.marks = barrier | wait;
    driver.owes_request = wait != 0 || case.has(Condition::EarlyEntry);
    round_trip::save(driver, tested)?;
    round_trip::restore_and_check_layout(driver, tested)
}
