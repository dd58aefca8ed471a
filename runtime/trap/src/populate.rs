//! Gives waves their state: garbage at a launch, and what a case asks for before a trap.

use crate::case::WAVE_LIMIT;
use crate::driver::program::TBA;
use crate::shader::set_banks;
use rand::{Rng, RngCore};
use wavetrap_isa::RegisterFile;
use wavetrap_machine::Barrier;
use wavetrap_machine::BarrierState;
use wavetrap_machine::{Allocation, State, Wave, Workgroup};

use crate::case::{Case, Condition, LateEvent, Parameter};
use crate::contract::{Contract, fill};
use crate::input::{Source, Values};
use crate::location::Location;
use crate::random::{Random, Stream, scatter};

/// Both levels of the handler have this bit of their addresses set, so a wave's own PC has it clear.
const HANDLER_ADDRESS_BIT: u64 = 1 << TBA.ilog2();

/// Puts garbage in all that a restore must bring back, but for what would keep a handler from running.
pub(crate) fn scramble(contract: &Contract, wave: &mut Wave, random: &mut Random) {
    for &(id, bits) in &contract.kept {
        wave.overwrite(id, random.random(), bits);
    }
    let machine = contract.machine;
    for fields in [
        machine.vskip,
        machine.xnack_error,
        machine.group_barrier_complete,
        machine.trap_barrier_complete,
        machine.cluster_barrier_complete,
        machine.cluster_trap_barrier_complete,
        machine.named_barrier_complete,
        machine.named_barrier_id,
        machine.vgpr_msb,
        contract.trap.error_flags,
    ] {
        fill(wave, fields, false);
    }
    wave.set_m0(random.random());
    wave.set_exec(random.random());
    scatter(wave.file_mut(RegisterFile::Ttmp), random);
    scatter(wave.sgprs_mut(), random);
    for file in [RegisterFile::Vgpr, RegisterFile::Agpr] {
        let mut index = 0;
        while let Some(lanes) = wave.vector_mut(file, index) {
            scatter(lanes, random);
            index += 1;
        }
    }
}

/// Gives the words that `values` has for one moment, whose locations `at` picks out, their values.
pub(crate) fn assign(group: &mut Workgroup, values: &Values, at: fn(Source) -> Option<Location>) {
    for (input, value) in values {
        if let Some(location) = at(input.source) {
            location.change(group, input.wave, |word| value.over(word));
        }
    }
}

/// Clears whatever would send a running wave to the second level.
fn clear_trap_causes(contract: &Contract, wave: &mut Wave) {
    let Contract { machine, trap, .. } = contract;
    for fields in contract
        .unmaskable()
        .into_iter()
        .chain([machine.single_step, machine.halt])
    {
        fill(wave, fields, false);
    }
    // Only the first watch point may have fired, since GFX9 takes other bits for the enables of the rest.
    let first_watch = wave.get(trap.watch_flags) & 1;
    fill(wave, trap.watch_flags, false);
    wave.put(trap.watch_flags, first_watch & !wave.get(trap.watch_enable));
    wave.put(
        machine.exceptions,
        wave.get(machine.exceptions) & !wave.get(machine.exception_enables),
    );
}

/// The workgroup of a case, just before it traps.
pub(crate) fn populate(contract: &Contract, case: &Case, allocation: Allocation) -> Population {
    let mut random = Stream::Group.of(case.seed);
    let mut group = Workgroup::new(allocation, case.waves());
    let last = case.waves() - 1;
    let is_last_lost = case.has(Condition::EndedWave) || case.has(Condition::ReleasedVgprs);
    let first = random.next_u32() as usize % (last + usize::from(!is_last_lost)).max(1);
    let waves = group.waves.iter_mut().enumerate();
    let may_have_any_flags = waves
        .map(|(index, wave)| populate_wave(contract, case, wave, index == first))
        .collect();
    if case.has(Condition::EndedWave) && last > 0 {
        group.waves[last].state = State::Ended;
    } else if case.has(Condition::ReleasedVgprs) {
        fill(&mut group.waves[last], contract.machine.no_vgprs, true);
    }
    group.settle();
    approach_barrier(contract, case, &mut group, &mut random);
    use_named_barriers(contract, case, &mut group, first, &mut random);
    scatter(group.lds_mut(), &mut random);
    Population {
        group,
        first,
        may_have_any_flags,
    }
}

/// Says whether the wave has kept its random flags.
fn populate_wave(contract: &Contract, case: &Case, wave: &mut Wave, is_first: bool) -> bool {
    let Contract { machine, trap, .. } = contract;
    let mut random = Stream::Wave(wave.index()).of(case.seed);
    let own: u64 = if is_first { u64::MAX } else { random.random() };
    let has = |condition: Condition| case.has(condition) && own >> condition as u32 & 1 == 1;
    wave.pc = machine.canonical(random.next_u64() & !(HANDLER_ADDRESS_BIT | 3));
    if case.has(Condition::PcAtBoundary) && case.has(Condition::MidInstruction) {
        wave.pc |= u64::from(!3u32);
    }
    scramble(contract, wave, &mut random);
    let may_have_any_flags = has(Condition::Halted) && case.causes.is_empty();
    if !may_have_any_flags {
        clear_trap_causes(contract, wave);
    }
    fill(
        wave,
        machine.halt,
        has(Condition::Halted) || case.has(Condition::EarlyEntry),
    );
    fill(wave, machine.vskip, has(Condition::Vskip));
    fill(wave, machine.gpr_indexing, has(Condition::GprIndexing));
    fill(wave, machine.xnack_error, has(Condition::XnackError));
    fill(wave, machine.allow_replay, has(Condition::AllowReplay));
    fill(
        wave,
        machine.group_barrier_complete,
        has(Condition::BarrierComplete),
    );
    let relaxed_mode = 1 + case.seed as u32 % 3;
    wave.put(
        trap.schedule_mode,
        relaxed_mode * u32::from(has(Condition::ScheduleMode)),
    );
    if has(Condition::EmptyExec) {
        wave.set_exec(0);
    }
    fill(wave, trap.error_flags, has(Condition::ErrorFlag));
    if has(Condition::Banks) {
        let drawn = random.random_range(1..=u8::MAX);
        set_banks(
            contract,
            wave,
            case.parameter(Parameter::Msb).map_or(drawn, |it| it as u8),
        );
    }
    if has(Condition::BarrierComplete) && machine.named_barriers > 0 {
        // Only its own barriers can set these. But a handler cannot tell that, so any wave may have them.
        wave.put(
            machine.named_barrier_id,
            random.random_range(0..=machine.named_barriers),
        );
        wave.put(machine.named_barrier_complete, random.random_range(0..2));
        wave.put(machine.cluster_barrier_complete, random.random_range(0..2));
    }
    may_have_any_flags
}

/// Brings some waves to the barrier, and all but one if a late signal is to complete it.
fn approach_barrier(contract: &Contract, case: &Case, group: &mut Workgroup, random: &mut Random) {
    let staying = |wave: &&Wave| wave.state != State::Ended && !wave.is(contract.machine.no_vgprs);
    let most = group.waves.iter().filter(staying).count().saturating_sub(1);
    let arrived = match case.event {
        Some((LateEvent::Signal, _)) => most,
        _ if case.has(Condition::AtBarrier) && most > 0 => {
            let drawn = random.random_range(1..=most);
            case.parameter(Parameter::Signals)
                .map_or(drawn, |it| most.min(it as usize))
        }
        _ => 0,
    };
    for index in 0..arrived {
        match contract.has_split_barriers() {
            true => group.signal_barrier(Barrier::Group),
            false => group.waves[index].state = State::AtBarrier,
        }
    }
}

/// Gives each named barrier members and some of their signals, and has each wave join one.
fn use_named_barriers(
    contract: &Contract,
    case: &Case,
    group: &mut Workgroup,
    first: usize,
    random: &mut Random,
) {
    let count = group.waves[0].allocation().named_barriers();
    if count == 0 {
        return;
    }
    for wave in &mut group.waves {
        wave.put(
            contract.machine.named_barrier_id,
            random.random_range(0..=count),
        );
    }
    for id in 1..=count as u8 {
        let members = match case.has(Condition::OddMembers) {
            true => random.random_range(1..WAVE_LIMIT / 2) * 2 + 1,
            false => WAVE_LIMIT >> random.random_range(0..WAVE_LIMIT.ilog2()),
        };
        let signals = random.random_range(0..members);
        group.set_barrier(Barrier::Named(id), BarrierState { members, signals });
    }
    if let (Some((LateEvent::NamedSignal, _)), barrier @ Barrier::Named(id)) =
        (case.event, LateEvent::NAMED_BARRIER)
    {
        let members = group.barrier(barrier).members;
        group.set_barrier(
            barrier,
            BarrierState {
                members,
                signals: members - 1,
            },
        );
        group.waves[first].put(contract.machine.named_barrier_id, id.into());
    }
}

/// How many workgroups of a cluster of `members` have signalled its barrier, not counting one that completes it.
pub(crate) fn cluster_signals(case: &Case, members: u32) -> u32 {
    let is_late = case
        .event
        .is_some_and(|(it, _)| it == LateEvent::ClusterSignal);
    let most = members - 1;
    if is_late || case.has(Condition::SlowCompletion) {
        return most;
    }
    let drawn = Stream::Group.of(case.seed).random_range(0..=most);
    case.parameter(Parameter::Signals)
        .map_or(drawn, |it| it.min(most))
}

pub(crate) struct Population {
    pub(crate) group: Workgroup,
    /// The wave that moves LDS.
    pub(crate) first: usize,
    /// For each wave, whether it is halted with flags that would make a running wave trap.
    pub(crate) may_have_any_flags: Vec<bool>,
}
