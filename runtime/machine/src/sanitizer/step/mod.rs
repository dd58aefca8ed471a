//! Takes each instruction of a run through the sanitizer's checks.

mod memory;
mod values;

use rustc_hash::FxHashSet;
use wavetrap_isa::{Flow, Opcode, RegisterFile, Role};

use super::barriers::Attendance;
use super::bounds::Bounds;
use super::finding::{AccessKind, Defect, Finding, Findings, Key, Site, UndefinedSource};
use super::histories::Histories;
use super::order::Order;
use super::races::Races;
use super::rules::{Position, Rules};
use super::summary::{Summaries, Summary, may_acquire};
use super::trials::Trials;
use super::undefined::{Registers, Words};
use crate::context::{Context, Step, Stop};
use crate::journal::Journal;
use crate::kernel::Dispatch;
use crate::lane_addresses::Space;
use crate::plumbing::op::Op;
use crate::run::Stepper;
use crate::{FaultKind, State, Wave, Workgroup};

/// What the sanitizer keeps for the whole run.
pub(super) struct Run<'a> {
    dispatch: &'a Dispatch,
    summaries: &'a Summaries<'a>,
    bounds: Bounds<'a>,
    findings: Findings,
    rules: Rules,
    races: Races,
    may_acquire: bool,
    /// By the number of the region.
    histories: Vec<Histories>,
    trials: Trials,
    journal: Option<Box<Journal>>,
    /// Room for the words that a store has written.
    written: Vec<u32>,
}

struct WaveState {
    registers: Registers,
    position: Position,
    /// Whether its last instruction was `s_barrier`.
    is_at_barrier: bool,
}

/// What the sanitizer keeps for one workgroup.
pub(super) struct GroupState {
    id: [u32; 3],
    waves: Vec<WaveState>,
    order: Order,
    attendance: Attendance,
    lds: Words,
    scratch: Words,
    lds_histories: Histories,
}

/// A workgroup as it runs.
pub(super) struct Turn<'a, 'b> {
    pub(super) run: &'a mut Run<'b>,
    pub(super) group: &'a mut GroupState,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        dispatch: &'a Dispatch,
        summaries: &'a Summaries,
        read_only: &[usize],
    ) -> Self {
        Self {
            dispatch,
            summaries,
            bounds: Bounds::new(dispatch, read_only),
            findings: Findings::default(),
            rules: Rules::default(),
            races: Races::default(),
            may_acquire: may_acquire(dispatch),
            histories: Vec::new(),
            trials: Trials::default(),
            journal: None,
            written: Vec::new(),
        }
    }

    pub(super) fn start(&self, id: [u32; 3], group: &Workgroup) -> GroupState {
        let (sgprs, vgprs) = self.dispatch.layout.given_registers;
        let waves = group.waves.iter().map(|wave| WaveState {
            registers: Registers::at_launch(wave, sgprs, vgprs),
            position: self.rules.start(wave.pc),
            is_at_barrier: false,
        });
        let target = self.dispatch.isa().target();
        let shares_a_cache = !self.dispatch.descriptor().spans_compute_units(target);
        GroupState {
            id,
            waves: waves.collect(),
            order: Order::new(id, group.waves.len(), shares_a_cache, self.may_acquire),
            attendance: Attendance::new(group.waves.len()),
            lds: Words::default(),
            scratch: Words::default(),
            lds_histories: Histories::default(),
        }
    }

    pub(super) fn into_findings(mut self) -> Vec<Finding> {
        self.findings.all.retain(|it| !self.races.excuses(it));
        // A read that comes too early finds nothing written, and the race says why.
        let sides = self.findings.all.iter().filter_map(|it| match it.defect {
            Defect::Race { other, .. } => Some([it.site.pc, other.site.pc]),
            _ => None,
        });
        let racing = FxHashSet::from_iter(sides.flatten());
        self.findings.all.retain(|it| {
            !matches!(it.defect, Defect::Undefined { source: UndefinedSource::Memory(_), read_at, .. } if racing.contains(&read_at))
        });
        self.findings.all
    }
}

impl Stepper for Turn<'_, '_> {
    #[inline(always)]
    fn step(&mut self, context: &mut Context, op: &Op) -> Step {
        self.run.findings.step += 1;
        let (wave, summaries) = (&*context.wave, self.run.summaries);
        let own = &mut self.group.waves[wave.index()];
        let lanes = wave.active();
        if let Some(summary) = summaries.get(wave.pc)
            && summary.is_plain
            && !summary.is_cross_lane
            && summary.banks == wave.vgpr_msb
            && !own.is_at_barrier
            && !op.footprint.exceeds(wave.limits)
            && !own.registers.any(&summary.reads, lanes)
        {
            own.registers.define(&summary.writes, lanes);
            return context.step(op);
        }
        self.step_slowly(context, op)
    }
}

impl Turn<'_, '_> {
    /// Reports on a workgroup that has ended.
    pub(super) fn finish(&mut self) {
        self.run.findings.step += 1;
        self.group.attendance.finish(&mut self.run.findings);
    }

    fn site(&self, wave: &Wave) -> Site {
        Site {
            pc: wave.pc,
            group: self.group.id,
            wave: wave.index(),
            lane: None,
        }
    }

    fn step_slowly(&mut self, context: &mut Context, op: &Op) -> Step {
        let (wave, summaries) = (&*context.wave, self.run.summaries);
        let site = self.site(wave);
        let is_new = summaries.get(wave.pc).is_none();
        let mut summary = summaries.of(wave, op);
        let is_unusual = op.footprint.exceeds(wave.limits);
        if is_new || is_unusual {
            self.check_register_counts(summary, site);
        }
        let indexed;
        let is_indexing = is_unusual && op.is_vector() && wave.is(wave.facts.gpr_indexing);
        if summary.is_relative || summary.banks != wave.vgpr_msb || is_indexing {
            indexed = summaries.as_indexed(wave, op);
            summary = &indexed;
        }
        if std::mem::take(&mut self.group.waves[site.wave].is_at_barrier) {
            self.group.order.depart(site.wave);
        }
        self.group.order.count(site.wave, &summary.profile);

        let step = self.execute(context, op, summary, site);
        if summary.access.is_none() && summary.is_barrier {
            self.pass_barrier(context, op, site, step.is_ok());
        }
        if context.wave.state == State::Ended {
            self.group.order.end(site.wave);
        }
        let has_failed = matches!(step, Err(Stop::Fault));
        if has_failed || op.instruction.flow() != Flow::Next {
            let Run {
                rules, findings, ..
            } = &mut *self.run;
            let position = &mut self.group.waves[site.wave].position;
            rules.advance(summaries, position, site, context.wave.pc, findings);
        }
        if has_failed
            && let FaultKind::Memory {
                address,
                lane,
                write,
            } = context.fault
        {
            let kind = if write {
                AccessKind::Write
            } else {
                AccessKind::Read
            };
            self.report_stray(
                context.wave,
                site.in_lane(lane),
                Space::Memory,
                address,
                kind,
            );
        }
        step
    }

    fn check_register_counts(&mut self, summary: &Summary, site: Site) {
        let (descriptor, target) = (
            self.run.dispatch.descriptor(),
            self.run.dispatch.isa().target(),
        );
        for file in [RegisterFile::Sgpr, RegisterFile::Vgpr, RegisterFile::Agpr] {
            let needed = summary.profile.register_end(file);
            if let Some(available) = descriptor
                .register_count(target, file)
                .filter(|&it| it < needed)
            {
                let defect = Defect::RegisterCount {
                    file,
                    needed,
                    available,
                };
                (self.run.findings).add(Key::RegisterCount(site.pc, file), || (site, defect));
            }
        }
    }

    /// `has_passed` says whether the wave goes straight on.
    fn pass_barrier(&mut self, context: &Context, op: &Op, site: Site, has_passed: bool) {
        let (facts, now) = (context.wave.facts, self.run.findings.step);
        let GroupState {
            order,
            attendance,
            waves,
            ..
        } = &mut *self.group;
        let opcode = op.instruction.opcode();
        let id = match opcode {
            Opcode::SBarrier => facts.group_barrier_id,
            Opcode::SBarrierWait => Some(op.immediate() & 0xffff),
            _ => Some(context.scalar(op, Role::Src0) as u32 & 0xffff),
        };
        // A named barrier is taken to order all that its workgroup has released, and a cluster's all of the grid's.
        let reach = if id == facts.cluster_barrier_id {
            Space::Memory
        } else {
            Space::Lds
        };
        match (opcode, id == facts.group_barrier_id) {
            (Opcode::SBarrierWait, _) if !has_passed => {}
            (Opcode::SBarrierWait, true) => order.depart(site.wave),
            (Opcode::SBarrierWait, false) => order.acquire_all(site.wave, reach, now),
            (_, true) => {
                order.arrive(site.wave);
                attendance.arrive(site);
                waves[site.wave].is_at_barrier = opcode == Opcode::SBarrier;
            }
            (_, false) => order.release(site.wave, reach, now),
        }
    }

    fn report_stray(
        &mut self,
        wave: &Wave,
        site: Site,
        space: Space,
        address: u64,
        kind: AccessKind,
    ) {
        let location = self.run.bounds.locate(wave, space, address);
        let key = Key::out_of_bounds(site, &location);
        (self.run.findings).add(key, || (site, Defect::OutOfBounds { location, kind }));
    }
}
