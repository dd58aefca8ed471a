//! Runs an instruction, and follows undefined bits through it.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Flow, Role};

use super::Turn;
use crate::Wave;
use crate::buffer::is_unbound;
use crate::context::{Context, Step};
use crate::journal::Journal;
use crate::plumbing::op::Op;
use crate::sanitizer::bounds::Area;
use crate::sanitizer::finding::{Defect, Key, Site, UndefinedSource, UndefinedUse};
use crate::sanitizer::summary::Summary;
use crate::sanitizer::trials::{Input, Output};
use crate::sanitizer::undefined::{Origin, RegisterList, Registers, Word};
use crate::wave::scalars::slot;

const EXEC: [Word; 2] = [Word::Scalar(slot::EXEC), Word::Scalar(slot::EXEC + 1)];

/// The words of EXEC that have lanes.
fn exec(wave: &Wave) -> &'static [Word] {
    &EXEC[..wave.isa().wave_size().mask_words().into()]
}

/// Whether an access has no buffer, whatever its undefined bits are. Kernels skip accesses that way.
fn is_switched_off(context: &Context, op: &Op, registers: &Registers) -> bool {
    let Some(first) = op.storage(Role::Rsrc).scalar().filter(|_| op.is_vector()) else {
        return false;
    };
    let format = Word::Scalar(context.wave.scalars.index(first.plus(3)) as u8);
    let (descriptor, is_formatted) = (context.descriptor(op), op.has(Trait::Formatted));
    registers.get(format).0 == 0 && is_unbound(descriptor, context.wave.facts, is_formatted)
}

impl Turn<'_, '_> {
    pub(super) fn execute(
        &mut self,
        context: &mut Context,
        op: &Op,
        summary: &Summary,
        site: Site,
    ) -> Step {
        let (active, all) = (context.wave.active(), context.wave.all_lanes);
        self.check_addresses(context, op, summary, site);
        let lanes = if summary.is_cross_lane { all } else { active };
        let registers = &self.group.waves[site.wave].registers;
        // Only running it shows which lanes such an instruction writes.
        let may_keep = summary.is_cross_lane && active != all;
        let mut has_undefined = registers.any(&summary.reads, lanes)
            || (may_keep && registers.any(&summary.writes, lanes));

        self.run.trials.clear();
        // A load may turn out to need another run, so it must be possible to undo it.
        if has_undefined || summary.access.is_some() {
            self.add_outputs(context, summary, lanes, has_undefined);
        }
        if summary.access.is_some() {
            let mut journal = self.run.journal.take().unwrap_or_default();
            journal.clear();
            context.common.journal = Some(journal);
        }
        let step = context.step(op);
        let journal = context.common.journal.take();
        if step.is_ok() {
            if let Some((journal, access)) = journal.as_deref().zip(summary.access) {
                has_undefined |= self.check_accesses(context, journal, access, site);
            }
            match has_undefined {
                true => self.follow(context, op, summary, journal.as_deref(), site, lanes),
                false => {
                    self.group.waves[site.wave]
                        .registers
                        .define(&summary.writes, lanes);
                    journal
                        .iter()
                        .for_each(|it| self.define_written(context.wave, it));
                }
            }
        } else {
            self.group.waves[site.wave]
                .registers
                .define(&summary.writes, lanes);
        }
        self.run.journal = journal.or(self.run.journal.take());
        step
    }

    /// Reports an address with undefined bits, and goes on as if it had none.
    fn check_addresses(&mut self, context: &Context, op: &Op, summary: &Summary, site: Site) {
        let wave = &*context.wave;
        let (registers, lanes) = (&mut self.group.waves[site.wave].registers, wave.active());
        let is_used = lanes != 0 || summary.profile.instruction().encoding().is_scalar();
        if !is_used
            || !registers.any(&summary.addresses, lanes)
            || is_switched_off(context, op, registers)
        {
            return;
        }
        let first = registers.words(&summary.addresses, lanes).next();
        let origin = first.and_then(|word| registers.get(word).1);
        registers.define(&summary.addresses, lanes);
        if let Some(word) = first {
            let origin = origin.unwrap_or(Origin { word, pc: site.pc });
            self.report_undefined(
                wave,
                site.in_lane(word.lane()),
                UndefinedUse::Address,
                origin,
            );
        }
    }

    /// Notes what the registers that it writes hold. Those that cannot matter to it need not be known.
    fn add_outputs(
        &mut self,
        context: &Context,
        summary: &Summary,
        lanes: u64,
        has_undefined: bool,
    ) {
        let trials = &mut self.run.trials;
        let overwrites = summary.writes.overlaps(&summary.reads);
        if has_undefined || overwrites {
            (summary.writes.words(lanes)).for_each(|word| trials.add_output(context, word));
        }
        for word in EXEC.into_iter().filter(|_| summary.writes_exec) {
            trials.add_output(context, word);
        }
    }

    fn add_inputs(&mut self, list: &RegisterList, site: Site, lanes: u64) {
        let registers = &self.group.waves[site.wave].registers;
        self.run
            .trials
            .inputs
            .extend(registers.words(list, lanes).map(|word| {
                let (bits, origin) = registers.get(word);
                let origin = origin.unwrap_or(Origin { word, pc: site.pc });
                Input { word, bits, origin }
            }));
    }

    /// Works out the undefined bits of all that an instruction has just written.
    fn follow(
        &mut self,
        context: &mut Context,
        op: &Op,
        summary: &Summary,
        journal: Option<&Journal>,
        site: Site,
        lanes: u64,
    ) {
        if self.run.trials.outputs.is_empty() {
            (summary.writes.words(lanes))
                .for_each(|word| self.run.trials.add_output(context, word));
        }
        if op.instruction.flow() != Flow::Next {
            self.run.trials.add_output(context, Word::Pc);
        }
        if let Some(journal) = journal {
            self.add_memory(context.wave, journal, site);
        }
        if self.run.trials.outputs.is_empty() {
            return;
        }
        self.add_inputs(&summary.reads, site, lanes);
        if summary.is_cross_lane {
            self.add_inputs(&summary.writes.without(&summary.reads), site, lanes);
        }
        let Some(origin) = self.run.trials.run(context, op, site.pc) else {
            return;
        };
        let registers = &self.group.waves[site.wave].registers;
        self.run
            .trials
            .widen_comparison(context, op, registers, lanes);

        let outputs = std::mem::take(&mut self.run.trials.outputs);
        let mut written = journal.iter().flat_map(|it| it.accesses(true));
        for &Output { word, bits, .. } in &outputs {
            match word {
                Word::Memory(..) if let Some((stride, address)) = written.next() => {
                    let own = stride.bits_at(address);
                    let area =
                        self.set_memory(context.wave, stride.space, address, own, bits, origin);
                    if bits & own != 0 && matches!(area, Area::Shared | Area::ReadOnly) {
                        let site = site.in_lane(stride.lane_at(address).flatten());
                        self.report_undefined(context.wave, site, UndefinedUse::Store, origin);
                    }
                }
                _ if bits != 0 && (word == Word::Pc || exec(context.wave).contains(&word)) => {
                    let half = EXEC.iter().position(|it| *it == word);
                    let lane = half.map(|it| 32 * it + bits.trailing_zeros() as usize);
                    self.report_undefined(
                        context.wave,
                        site.in_lane(lane),
                        UndefinedUse::Branch,
                        origin,
                    );
                }
                _ => self.group.waves[site.wave]
                    .registers
                    .set(word, bits, origin),
            }
        }
        self.run.trials.outputs = outputs;
    }

    #[cold]
    fn report_undefined(&mut self, wave: &Wave, site: Site, usage: UndefinedUse, origin: Origin) {
        let bounds = &self.run.bounds;
        self.run.findings.add(Key::Undefined(site.pc, usage), || {
            let source = match (origin.word, origin.word.register(wave)) {
                (_, Some((file, index))) => UndefinedSource::Register(file, index),
                (Word::Memory(space, address), _) => {
                    UndefinedSource::Memory(bounds.locate(wave, space, address))
                }
                _ => unreachable!("the PC is no input"),
            };
            let read_at = origin.pc;
            (
                site,
                Defect::Undefined {
                    usage,
                    source,
                    read_at,
                },
            )
        });
    }
}
