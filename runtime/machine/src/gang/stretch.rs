//! Instructions that follow each other, translated once for a gang in one mode.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavetrap_isa::{Instruction, InstructionClass, RegisterFile, Role};

use super::access::Access;
use super::alone::Alone;
use super::registers::{Registers, ZERO};
use super::step::{Position, Step};
use super::waves::{Mode, Waves};
use crate::plumbing::op::{Op, OpClass, Plan};
use crate::plumbing::shape::{Condition, Shape};
use crate::reach::may_reach;
use crate::storage::Storage;
use crate::{Code, Wave, behaviour};

/// The most instructions that a stretch has.
const LONGEST: usize = 256;

/// Stretches overlap, so with more than this many the translation starts afresh.
const MOST_KNOWN: usize = 1 << 14;

pub(super) struct Stretch {
    pub(super) steps: Vec<(Position, Step)>,
    /// The address of each instruction, with the exit's last.
    pub(super) pcs: Vec<u64>,
    pub(super) exit: Exit,
    /// The address after the exit.
    pub(super) end: u64,
}

/// The instruction that ends a stretch.
pub(super) enum Exit {
    /// There is none, and the next stretch follows.
    None,
    Branch(Condition, u64),
    End,
    Barrier,
    Signal,
    Wait,
    /// An atomic whose order matters.
    Atomic(Rc<Alone>),
    /// Any other that may change a wave's PC, its mode or its state.
    Alone(Alone),
    /// One that a gang cannot run.
    Disband,
}

pub(super) struct Stretches<'a> {
    code: &'a [Code],
    /// By address and mode.
    known: FxHashMap<(u64, usize), Stretch>,
    reaches_atomic: FxHashMap<u64, bool>,
}

impl<'a> Stretches<'a> {
    pub(super) fn new(code: &'a [Code]) -> Self {
        Self {
            code,
            known: FxHashMap::default(),
            reaches_atomic: FxHashMap::default(),
        }
    }

    /// The one that the selected waves are about to run.
    #[inline(always)]
    pub(super) fn next_of(&mut self, waves: &mut Waves) -> &Stretch {
        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        let key = (waves.selected.pc, waves.selected.mode);
        (self.known.entry(key)).or_insert_with(|| translate(self.code, waves))
    }

    /// The atomic that the selected waves are at, and the address after it.
    pub(super) fn atomic_at(&mut self, waves: &mut Waves) -> Option<(Rc<Alone>, u64)> {
        let stretch = self.next_of(waves);
        match &stretch.exit {
            Exit::Atomic(alone) => Some((alone.clone(), stretch.end)),
            _ => None,
        }
    }

    /// Whether a wave at `pc` may yet come to an atomic whose order matters.
    pub(super) fn may_reach_atomic(&mut self, waves: &Waves, pc: u64) -> bool {
        let isa = waves.fresh.waves[0].isa();
        let search = || may_reach(self.code, isa, pc, |it, _, _| order_matters(it));
        *self.reaches_atomic.entry(pc).or_insert_with(search)
    }
}

/// Turns instructions into steps.
pub(super) struct Translator<'a> {
    /// A wave as it starts, for what all waves have in common.
    pub(super) wave: &'a Wave,
    pub(super) mode: Mode,
    pub(super) registers: &'a mut Registers,
    /// Those of the present instruction.
    pub(super) steps: Vec<Step>,
}

#[cold]
fn translate(code: &[Code], waves: &mut Waves) -> Stretch {
    let mut translator = Translator {
        wave: &waves.fresh.waves[0],
        mode: waves.modes[waves.selected.mode],
        registers: &mut waves.registers,
        steps: Vec::new(),
    };
    let mut stretch = Stretch {
        steps: Vec::new(),
        pcs: Vec::new(),
        exit: Exit::None,
        end: waves.selected.pc,
    };
    loop {
        let (pc, index) = (stretch.end, stretch.pcs.len());
        stretch.pcs.push(pc);
        if index == LONGEST {
            return stretch;
        }
        let holder = code.iter().find(|it| it.contains(pc));
        let view = holder.and_then(|it| it.view(translator.wave.isa()));
        let Some(Ok(op)) = view.and_then(|it| it.fetch(pc, translator.mode.vgpr_msb)) else {
            stretch.exit = Exit::Disband;
            return stretch;
        };
        stretch.end = pc.wrapping_add(op.size);
        translator.note_written(op);
        if let Some(exit) = translator.exit(op, stretch.end) {
            stretch.exit = exit;
            return stretch;
        }
        translator.instruction(op);
        for step in translator.steps.drain(..) {
            match (stretch.steps.last_mut(), step) {
                (Some((_, Step::Access(last))), Step::Access(next)) if last.can_absorb(&next) => {
                    last.absorb(*next)
                }
                (_, step) => stretch.steps.push((Position { pc, index }, step)),
            }
        }
    }
}

/// Whether it is an atomic whose order shows in a kernel's results, as it does if it returns a value or adds floats.
fn order_matters(instruction: &Instruction) -> bool {
    let commutes = || matches!(behaviour::shape_of(instruction.opcode()), Shape::Commutes);
    let returns = || (instruction.operands()).any(|it| it.access != wavetrap_isa::Access::Read);
    instruction.is(InstructionClass::Atomic) && (returns() || !commutes())
}

fn writes(op: &Op, file: RegisterFile) -> bool {
    op.instruction.writes().any(|it| it.file == file)
}

impl Translator<'_> {
    /// What `op` is as the end of a stretch, if it has to end one.
    fn exit(&self, op: &Arc<Op>, end: u64) -> Option<Exit> {
        let id = match op.storage(Role::Src0) {
            Storage::Constant(id) => id as u32,
            _ => op.immediate(),
        };
        let facts = self.wave.facts;
        let has_barrier = self.wave.is(facts.in_group) || facts.lone_waves_have_barriers;
        let is_group_barrier = facts.group_barrier_id == Some((id as u16).into());
        Some(match op.shape() {
            Shape::Branch(condition) => Exit::Branch(condition, behaviour::branch_target(op, end)),
            Shape::End => Exit::End,
            Shape::Barrier => Exit::Barrier,
            Shape::Signal | Shape::Wait if !is_group_barrier => Exit::Disband,
            Shape::Signal | Shape::Wait if !has_barrier => Exit::Branch(Condition::Always, end),
            Shape::Signal => Exit::Signal,
            Shape::Wait => Exit::Wait,
            Shape::Disbands => Exit::Disband,
            _ if order_matters(&op.instruction) => Exit::Atomic(self.alone(op).into()),
            _ if op.class == OpClass::Control && !op.is_vector() => Exit::Alone(self.alone(op)),
            _ => return None,
        })
    }

    fn instruction(&mut self, op: &Arc<Op>) {
        if op.class == OpClass::Idle {
            return;
        }
        if !self.is_as_named(op) || self.in_lock_step(op).is_none() {
            self.steps = vec![Step::Alone(self.alone(op).into())];
        }
        if writes(op, RegisterFile::Exec) {
            self.steps.push(Step::NoteExec);
        }
    }

    /// Gives nothing if the instruction has no steps of its own.
    fn in_lock_step(&mut self, op: &Arc<Op>) -> Option<()> {
        match (&op.plan, op.shape()) {
            (Plan::Alu(plan), _) if plan.is_scalar => self.scalar(op)?,
            (Plan::Alu(_), _) => self.vector(op)?,
            (_, Shape::ReadLane | Shape::ReadFirstLane | Shape::WriteLane) => self.one_lane(op)?,
            (Plan::Access(_), Shape::ScalarLoad) if op.class == OpClass::Data => {
                self.steps.push(Step::ScalarLoad(self.alone(op).into()));
            }
            (Plan::Access(_), _) => {
                let access = Access::new(self, op)?;
                self.steps.push(Step::Access(access.into()));
            }
            (Plan::None, _) => return None,
        }
        Some(())
    }

    /// Whether an instruction uses just the registers that it names, as they are.
    pub(super) fn is_as_named(&self, op: &Op) -> bool {
        // Outside the handler, a TTMP is never written, and on some targets it reads as zero.
        let limits = match writes(op, RegisterFile::Ttmp) || self.wave.facts.hides_ttmps {
            true => self.mode.limits,
            false => self.mode.limits.with_privilege(),
        };
        !op.footprint.exceeds(limits)
    }

    /// The slots of the scalar registers that an instruction names, and either writes or only reads.
    pub(super) fn slots(&self, op: &Op, written: bool) -> impl Iterator<Item = usize> {
        let spans = op.all_spans().filter(move |it| it.written == written);
        spans.flat_map(|span| {
            let first = self.slot(span.place);
            first.map_or(0..0, |first| first..first + usize::from(span.words))
        })
    }

    /// The slot of a place's first scalar register.
    pub(super) fn slot(&self, place: Storage) -> Option<usize> {
        Some(self.wave.scalars.index(place.scalar()?))
    }

    /// The block that has an operand's low word for each wave, if it is a scalar register or a constant.
    pub(super) fn scalar_word(&mut self, place: Storage) -> Option<usize> {
        match place {
            Storage::None => Some(ZERO),
            Storage::Constant(value) => Some(self.registers.constant(value).index(0, 0)),
            _ => self.slot(place),
        }
    }
}
