//! Every size and count, and every pair of conditions. A proof runs these for all values.

use wavetrap_isa::Feature;

use super::draw::Draw;
use super::{Scenario, traps};
use crate::case::Condition::*;
use crate::case::{Case, Condition, Parameter, Size, WAVE_LIMIT};
use crate::contract::Contract;
use crate::facts::{Cause, Part};

/// One way in which a case departs from the small one.
#[derive(Clone, Copy)]
enum Departure {
    Condition(Condition),
    Size(Size, u32),
    Boundary(Part, u32),
}

impl Departure {
    fn apply(self, case: Case) -> Case {
        match self {
            Self::Condition(condition) => case.with([condition]),
            Self::Size(size, value) => case.sized(size, value),
            Self::Boundary(part, offset) => Case {
                boundary: Some((part, offset)),
                ..case
            },
        }
    }
}

pub(super) fn cases(scenario: Scenario, draw: &mut Draw) -> Vec<Case> {
    let mut cases = match scenario {
        Scenario::Allocations => sizes(draw),
        Scenario::Modes => [saves(draw), banks(draw)].concat(),
        Scenario::Barriers => [barrier_counts(draw), clusters(draw)].concat(),
        Scenario::Traps => other_traps(draw),
        _ => Vec::new(),
    };
    cases.retain(|case| case.allocation(draw.target()).is_ok());
    cases
}

/// Just enough of everything for each loop to turn.
fn small(draw: &mut Draw) -> Case {
    let granule = draw.contract.machine.lds_granule;
    let case = draw.plain().sized(Size::Vgprs, 8).sized(Size::Agprs, 8);
    case.sized(Size::Sgprs, 32).sized(Size::Lds, granule)
}

/// Each value of each size, beside the least of the other sizes and beside the most.
fn sizes(draw: &mut Draw) -> Vec<Case> {
    let (target, machine) = (draw.target(), draw.contract.machine);
    let registers = machine.vgprs;
    let agprs = registers * u32::from(target.has(Feature::UnifiedVgprs));
    // No granule is finer than this, and sizes that come out equal are run once.
    let ranges = [
        (Size::Vgprs, registers, 4),
        (Size::Agprs, agprs, 4),
        (Size::Sgprs, machine.sgprs, 4),
        (Size::Lds, machine.lds_size, machine.lds_granule),
        (
            Size::SharedVgprs,
            registers * u32::from(machine.shared_vgprs),
            8,
        ),
    ];
    let mut cases: Vec<Case> = Vec::new();
    // One wave shows a fault most cheaply. Then the largest workgroup settles the leads that the others have.
    for waves in [1].into_iter().chain((2..=WAVE_LIMIT).rev()) {
        for wave_size in draw.wave_sizes() {
            cases.push(small(draw).with(wave_size).sized(Size::Waves, waves));
        }
    }
    for (wave_size, is_large) in draw
        .wave_sizes()
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let mut seen = Vec::new();
        for (size, most, step) in ranges {
            for value in (0..=most).step_by(step as usize) {
                let mut case = draw
                    .plain()
                    .with(wave_size)
                    .sized(Size::Waves, if is_large { 1 } else { 2 });
                for (other, most, _) in ranges.into_iter().filter(|it| it.0 != Size::SharedVgprs) {
                    case = case.sized(other, most * u32::from(is_large));
                }
                if size == Size::SharedVgprs && is_large {
                    case = case.sized(Size::Vgprs, (registers - value) / 16 * 16);
                }
                let case = case.sized(size, value).as_allocated(target);
                if !seen.contains(&case.sizes) {
                    seen.push(case.sizes);
                    cases.push(case);
                }
            }
        }
    }
    cases
}

/// The largest count of arrivals in each size of workgroup. Where a handler can read the count, also each in the largest.
fn barrier_counts(draw: &mut Draw) -> Vec<Case> {
    let is_readable = draw.contract.has_split_barriers();
    let in_largest = (1..WAVE_LIMIT - 1).filter(|_| is_readable);
    let counts = (1..WAVE_LIMIT).map(|signals| (signals + 1, signals));
    let counts = counts.chain(in_largest.map(|signals| (WAVE_LIMIT, signals)));
    let case = |(waves, signals)| {
        let case = small(draw).with([AtBarrier]).sized(Size::Waves, waves);
        case.with_parameter(Parameter::Signals, signals)
    };
    counts.map(case).collect()
}

/// Each choice of banks.
fn banks(draw: &mut Draw) -> Vec<Case> {
    let has_banks = draw.contract.machine.vgpr_msb.exists();
    let case = |banks: u8| {
        let case = small(draw).with([Banks]).sized(Size::Waves, 1);
        case.with_parameter(Parameter::Msb, banks.into())
    };
    (1..=u8::MAX).filter(|_| has_banks).map(case).collect()
}

/// Each count of signals in each size of cluster, and each number of named barriers.
fn clusters(draw: &mut Draw) -> Vec<Case> {
    let machine = draw.contract.machine;
    let mut cases = Vec::new();
    for members in 1..=machine.cluster_size.unwrap_or(0) {
        for signals in 0..members {
            let case = small(draw)
                .sized(Size::Cluster, members)
                .sized(Size::Waves, 1 + signals % 2);
            cases.push(case.with_parameter(Parameter::Signals, signals));
        }
        cases.push(
            small(draw)
                .sized(Size::Cluster, members)
                .with([SlowCompletion]),
        );
    }
    for count in 1..=machine.named_barriers {
        for members in [None, Some(OddMembers)] {
            cases.push(small(draw).sized(Size::NamedBarriers, count).with(members));
        }
    }
    cases
}

/// The conditions of a wave's own state that the target has.
fn states(contract: &Contract) -> impl Iterator<Item = Departure> + use<> {
    let Contract { machine, trap, .. } = contract;
    applying([
        (true, EmptyExec),
        (machine.vskip.exists(), Vskip),
        (machine.gpr_indexing.exists(), GprIndexing),
        (trap.schedule_mode.exists(), ScheduleMode),
        (machine.xnack_error.exists(), XnackError),
        (machine.allow_replay.exists(), AllowReplay),
        (machine.no_vgprs.exists(), ReleasedVgprs),
        (contract.has_split_barriers(), BarrierComplete),
        (machine.vgpr_msb.exists(), Banks),
    ])
}

fn applying<const N: usize>(all: [(bool, Condition); N]) -> impl Iterator<Item = Departure> {
    let own = all.into_iter().filter(|(applies, _)| *applies);
    own.map(|(_, condition)| Departure::Condition(condition))
}

/// `base` with none of `departures`, with each, and then with each two.
fn pairs(departures: &[Departure], mut base: impl FnMut() -> Case) -> Vec<Case> {
    let mut cases = vec![base()];
    cases.extend(departures.iter().map(|it| it.apply(base())));
    for (index, first) in departures.iter().enumerate() {
        cases.extend(
            departures[index + 1..]
                .iter()
                .map(|it| it.apply(first.apply(base()))),
        );
    }
    cases
}

fn saves(draw: &mut Draw) -> Vec<Case> {
    let contract = draw.contract;
    let trap = contract.trap;
    let of_saves = applying([
        (true, Halted),
        (trap.error_flags.exists(), ErrorFlag),
        (true, AtBarrier),
        (true, EndedWave),
        (true, StarvedFirstWave),
        (true, StarvedPeer),
        (trap.awaits_save_when_halted, EarlyEntry),
        (trap.may_lack_trap_enable, TrapsDisabled),
        (trap.software_wait.0 != 0, SoftwareWait),
        (trap.software_barrier.0 != 0, SoftwareBarrier),
        (trap.may_save_to_upper_half, UpperArea),
    ]);
    let others = [
        Departure::Size(Size::Vgprs, 4),
        Departure::Size(Size::Vgprs, 40),
        Departure::Size(Size::Agprs, 0),
        Departure::Size(Size::SharedVgprs, 8),
        Departure::Size(Size::Sgprs, 16),
        Departure::Size(Size::Sgprs, contract.machine.sgprs),
        Departure::Size(Size::Lds, 0),
        Departure::Size(Size::Lds, 6144),
        Departure::Size(Size::Waves, 1),
        Departure::Size(Size::Waves, 4),
        Departure::Boundary(Part::Vgprs, 0),
        Departure::Boundary(Part::Sgprs, 32),
    ];
    let of_clusters = [
        Departure::Size(Size::NamedBarriers, 8),
        Departure::Size(Size::Cluster, 2),
    ];
    let of_clusters = of_clusters
        .into_iter()
        .filter(|_| contract.machine.cluster_size.is_some());
    let departures: Vec<_> = states(contract)
        .chain(of_saves)
        .chain(others)
        .chain(of_clusters)
        .collect();
    let each = draw.wave_sizes().into_iter();
    each.flat_map(|wave_size| pairs(&departures, || small(draw).with(wave_size)))
        .collect()
}

fn other_traps(draw: &mut Draw) -> Vec<Case> {
    let contract = draw.contract;
    let mut cases = traps::cases(draw);
    for (&cause, level) in contract
        .trap
        .causes
        .iter()
        .flat_map(|it| traps::LEVELS.map(|level| (it, level)))
    {
        if cause == Cause::MissedStep {
            continue;
        }
        let of_traps = applying([
            (true, UpperTma),
            (contract.has_both_wave_sizes(), Wave64),
            (traps::reaches_halted_waves(contract, cause), Halted),
        ]);
        let departures: Vec<_> = states(contract).chain(of_traps).collect();
        let mut base = || Case {
            causes: [cause].into(),
            ..small(draw).with(level.iter().copied())
        };
        cases.extend(pairs(&departures, &mut base));
        for (parameter, value) in parameters(contract, cause) {
            let case = base().sized(Size::Agprs, 0).sized(Size::Lds, 0);
            let mut case = case.sized(Size::Sgprs, 16).with_parameter(parameter, value);
            cases.push(case.clone());
            // A cause that the handler overlooks goes to the second level anyway, unless a save is due.
            if level == [SecondLevel] {
                case.causes.insert(Cause::Save);
                cases.push(case);
            }
        }
    }
    cases
}

/// Each trap id or flag that a cause can have.
fn parameters(contract: &Contract, cause: Cause) -> Vec<(Parameter, u32)> {
    let ids = 1..=contract.machine.trap_id.get(u32::MAX);
    let (parameter, values): (_, Vec<_>) = match cause {
        Cause::Breakpoint => (
            Parameter::TrapId,
            ids.filter(|&id| id != contract.trap.debug_trap_id)
                .collect(),
        ),
        Cause::HostTrapWithId => (Parameter::TrapId, ids.collect()),
        Cause::Arithmetic => (
            Parameter::Flag,
            (0..contract.trap.arithmetic_exceptions).collect(),
        ),
        Cause::LaterWatch => (
            Parameter::Flag,
            (1..contract.watch_flags().count() as u32).collect(),
        ),
        _ => return Vec::new(),
    };
    values.into_iter().map(|value| (parameter, value)).collect()
}
