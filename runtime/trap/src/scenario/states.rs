//! Workgroups in unusual states, or in unusual places.

use wavetrap_isa::Feature;

use super::draw::Draw;
use crate::case::Condition::{self, *};
use crate::case::{Case, Size};
use crate::contract::Contract;
use crate::facts::Part;
use crate::record::Record;

/// The sets of conditions that apply.
fn applying<const N: usize>(variants: [(bool, &[Condition]); N]) -> Vec<Vec<Condition>> {
    variants
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, conditions)| conditions.to_vec())
        .collect()
}

pub(super) fn modes(Contract { machine, trap, .. }: &Contract) -> Vec<Vec<Condition>> {
    applying([
        (true, &[EmptyExec]),
        // A halted wave may be single-stepping, and have any flag set.
        (true, &[Halted]),
        (trap.awaits_save_when_halted, &[EarlyEntry]),
        (machine.vskip.exists(), &[Vskip]),
        (machine.gpr_indexing.exists(), &[GprIndexing]),
        (trap.schedule_mode.exists(), &[ScheduleMode]),
        (machine.vgpr_msb.exists(), &[Banks]),
        (trap.may_lack_trap_enable, &[TrapsDisabled]),
        (trap.software_wait.0 != 0, &[SoftwareWait]),
        (trap.software_barrier.0 != 0, &[SoftwareBarrier]),
    ])
}

pub(super) fn barriers(contract: &Contract) -> Vec<Vec<Condition>> {
    let states = applying([
        (true, &[]),
        (true, &[AtBarrier]),
        (true, &[EndedWave]),
        (true, &[AtBarrier, EndedWave]),
        (contract.has_split_barriers(), &[BarrierComplete]),
        (contract.has_split_barriers(), &[BarrierComplete, AtBarrier]),
        (contract.trap.slow_cluster_completion, &[SlowCompletion]),
    ]);
    let schedules = [None, Some(StarvedFirstWave), Some(StarvedPeer)];
    states
        .iter()
        .flat_map(|state| schedules.map(|schedule| state.iter().copied().chain(schedule).collect()))
        .collect()
}

/// Each number of named barriers, in workgroups of a few sizes. Fewer waves go first, since they show a fault more simply.
pub(super) fn named_barriers(draw: &mut Draw) -> Vec<Case> {
    let mut cases = Vec::new();
    for waves in 2..=4 {
        for members in [None, Some(OddMembers)] {
            for count in 1..=draw.contract.machine.named_barriers {
                let case = draw.plain().sized(Size::NamedBarriers, count);
                cases.push(case.sized(Size::Waves, waves).with(members));
            }
        }
    }
    cases
}

/// A multiple of 4 GiB at the start of each part of a record, and within it.
pub(super) fn addresses(draw: &mut Draw) -> Vec<Case> {
    let mut cases = Vec::new();
    for wave_size in draw.wave_sizes() {
        let Ok(allocation) = draw.plain().with(wave_size).allocation(draw.target()) else {
            continue;
        };
        for &part in Part::ALL {
            let size = Record::new(allocation, true).range(part).len() as u32;
            for offset in [0, 32, 64, 128, 448, 2048]
                .into_iter()
                .filter(|&offset| offset < size)
            {
                cases.push(Case {
                    boundary: Some((part, offset)),
                    ..draw.plain().with(wave_size)
                });
            }
        }
    }
    if draw.contract.trap.may_save_to_upper_half {
        cases.push(draw.plain().with([UpperArea]));
    }
    cases
}

pub(super) fn xnack(draw: &mut Draw) -> Vec<Case> {
    let target = draw.target();
    let machine = draw.contract.machine;
    let sizes: [&[(Size, u32)]; 8] = [
        &[],
        &[(Size::Waves, 1), (Size::Lds, 0)],
        &[(Size::Vgprs, 4), (Size::Agprs, 0)],
        &[(Size::Vgprs, 8), (Size::Agprs, 0)],
        &[(Size::SharedVgprs, 8)],
        &[(Size::Vgprs, 4), (Size::SharedVgprs, 16)],
        &[(Size::Sgprs, 16)],
        &[
            (Size::Vgprs, 256),
            (
                Size::Agprs,
                if target.has(Feature::Agprs) { 256 } else { 0 },
            ),
            (Size::Lds, machine.lds_size),
        ],
    ];
    let mut cases = Vec::new();
    for wave_size in draw
        .wave_sizes()
        .into_iter()
        .filter(|_| machine.xnack_error.exists())
    {
        for sizes in sizes {
            let case = draw.plain().with(wave_size).with([XnackError]);
            let sized = |case: Case, &(size, value)| case.sized(size, value);
            let case = sizes.iter().fold(case, sized);
            // With no peer, what a stray write does to the wave itself shows every time.
            let alone = case.clone().sized(Size::Waves, 1);
            cases.extend((alone != case).then_some(case));
            cases.push(alone);
        }
        for condition in [
            Some(Halted),
            machine.allow_replay.exists().then_some(AllowReplay),
            machine.gpr_indexing.exists().then_some(GprIndexing),
        ]
        .into_iter()
        .flatten()
        {
            cases.push(draw.plain().with(wave_size).with([XnackError, condition]));
        }
    }
    cases.retain(|case| case.allocation(target).is_ok());
    cases
}
