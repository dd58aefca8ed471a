//! Gives waves their state: garbage at a launch, and what a case asks for before a trap.

use rand::{Rng, RngCore};
use wavetrap_isa::RegisterFile;
use wavetrap_machine::internal::canonical;
use wavetrap_machine::internal::uniform::ADDRESS_BITS;
use wavetrap_machine::{Allocation, State, Wave, Workgroup};

use crate::case::{Case, Condition, LateEvent, Parameter};
use crate::contract::{Contract, fill};
use crate::input::{Source, Values};
use crate::location::Location;
use crate::random::{Random, Stream, scatter};

/// Both levels of the handler have this bit of their addresses set, so a wave's own PC has it clear.
const HANDLER_ADDRESS_BIT: u64 = 1 << (ADDRESS_BITS - 2);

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
    wave.pc = canonical(random.next_u64() & !(HANDLER_ADDRESS_BIT | 3));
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
            true => group.signal_barrier(),
            false => group.waves[index].state = State::AtBarrier,
        }
    }
}

pub(crate) struct Population {
    pub(crate) group: Workgroup,
    /// The wave that moves LDS.
    pub(crate) first: usize,
    /// For each wave, whether it is halted with flags that would make a running wave trap.
    pub(crate) may_have_any_flags: Vec<bool>,
}
