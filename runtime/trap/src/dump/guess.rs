//! Tells a dump's processor from its registers, since most dumps do not name it.

use wavetrap_isa::Target;
use wavetrap_isa::registers::Layout;
use wavetrap_machine::internal::Facts;

use super::DumpedWave;

/// How many waves are looked at.
const SAMPLE: usize = 16;

/// How much speaks against `target`: registers that it lacks, and then values that it cannot have.
pub(super) fn misfit(waves: &[DumpedWave], target: Target) -> (usize, usize) {
    let facts = Facts::of(target);
    let (mut lacking, mut impossible) = (0, 0);
    for wave in waves.iter().filter(|it| !it.has_ended).take(SAMPLE) {
        for (name, &value) in &wave.registers {
            match Layout::from_name(target, name) {
                Some(layout) => {
                    impossible += usize::from(value & !layout.defined_bits(target) != 0)
                }
                None => lacking += usize::from(Layout::all().any(|it| it.name() == name)),
            }
        }
        impossible += usize::from(wave.get(target, facts.valid) == Some(0));
    }
    (lacking, impossible)
}

/// The processors with the least misfit, of those that have one.
pub(super) fn best<T: Ord + Copy>(misfit: impl Fn(Target) -> Option<T>) -> Vec<Target> {
    // gfx8 has little that gfx9 lacks, and is much rarer, so it comes last.
    let mut targets = Target::PRINCIPAL.to_vec();
    targets.sort_by_key(|&it| !Facts::of(it).illegal_instruction.exists());
    let misfits: Vec<_> = targets
        .into_iter()
        .filter_map(|it| Some((it, misfit(it)?)))
        .collect();
    let least = misfits.iter().map(|(_, misfit)| *misfit).min();
    let fitting = misfits
        .into_iter()
        .filter(|(_, misfit)| Some(*misfit) == least);
    fitting.map(|(target, _)| target).collect()
}
