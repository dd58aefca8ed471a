//! Every cause of a trap, alone and with each other.

use super::draw::Draw;
use crate::case::{Case, Condition, Size};
use crate::contract::Contract;
use crate::facts::Cause;

/// The first level alone, with a second level, and with a debugger too.
pub(super) const LEVELS: [&[Condition]; 3] = [
    &[],
    &[Condition::SecondLevel],
    &[Condition::SecondLevel, Condition::Debugger],
];

/// A halted wave runs no instruction, so only a request makes it trap.
pub(super) fn reaches_halted_waves(contract: &Contract, cause: Cause) -> bool {
    cause == Cause::Save || contract.host_trap_id(cause).is_some()
}

/// Each kind of sample, for each state of the second level's buffers, alone and beside a fault.
fn samples(draw: &mut Draw) -> Vec<Case> {
    use Condition::{SampleRoom, SampleWatermark, SecondLevel, SecondSampleBuffer};
    const BUFFERS: [&[Condition]; 4] = [
        &[],
        &[SampleRoom],
        &[SampleRoom, SampleWatermark],
        &[SampleRoom, SampleWatermark, SecondSampleBuffer],
    ];
    let contract = draw.contract;
    let causes = contract.trap.causes.iter().copied();
    let causes = causes
        .filter(|&it| contract.host_trap_id(it).is_some())
        .chain(
            contract
                .trap
                .perf_snapshot
                .exists()
                .then_some(Cause::PerfSnapshot),
        );
    let mut cases = Vec::new();
    for cause in causes {
        for buffers in BUFFERS {
            for beside in [cause, Cause::MemoryViolation] {
                let case = draw
                    .any_wave_size()
                    .with([SecondLevel])
                    .with(buffers.iter().copied());
                cases.push(Case {
                    causes: [cause, beside].into(),
                    ..case.sized(Size::Vgprs, 8).sized(Size::Lds, 0)
                });
            }
        }
    }
    cases
}

pub(super) fn cases(draw: &mut Draw) -> Vec<Case> {
    let contract = draw.contract;
    let trap = contract.trap;
    // TTMP1 has room for the id of only one cause.
    let has_id = |cause| {
        contract
            .s_trap_id(cause)
            .or(contract.host_trap_id(cause))
            .is_some()
    };
    let mut sets = Vec::new();
    for (index, &first) in trap.causes.iter().enumerate() {
        for &second in &trap.causes[index..] {
            let is_missed_alone =
                [first, second].contains(&Cause::MissedStep) && first != Cause::Save;
            if !is_missed_alone && (first == second || !has_id(first) || !has_id(second)) {
                sets.push([first, second]);
            }
        }
    }
    let mut cases = Vec::new();
    for (causes, level) in sets
        .into_iter()
        .flat_map(|causes| LEVELS.map(|level| (causes, level)))
    {
        let is_single = causes[0] == causes[1];
        let reaches_halted_waves = causes
            .iter()
            .all(|&cause| reaches_halted_waves(contract, cause));
        let variants = [
            (true, None),
            (is_single, Some(Condition::PcAtBoundary)),
            (is_single, Some(Condition::UpperTma)),
            (
                is_single && trap.schedule_mode.exists(),
                Some(Condition::ScheduleMode),
            ),
            (is_single, Some(Condition::EmptyExec)),
            (
                is_single && trap.translation_error.exists(),
                Some(Condition::XnackError),
            ),
            (
                is_single && contract.machine.vgpr_msb.exists(),
                Some(Condition::Banks),
            ),
            (
                is_single && contract.machine.named_barriers > 0,
                Some(Condition::BarrierComplete),
            ),
            (reaches_halted_waves, Some(Condition::Halted)),
        ];
        for (_, condition) in variants.into_iter().filter(|(applies, _)| *applies) {
            let case = draw
                .any_wave_size()
                .with(level.iter().copied())
                .with(condition)
                .sized(Size::Vgprs, 8)
                .sized(Size::Lds, 0);
            cases.push(Case {
                causes: causes.into(),
                ..case
            });
        }
    }
    cases.extend(samples(draw));
    // What one cause shows then explains the pairs that have it.
    cases.sort_by_key(|case| (case.causes.len(), case.conditions.len()));
    cases
}
