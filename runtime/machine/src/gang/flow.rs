//! The loop that runs a gang, from one stretch to the next.

use super::alone::Alone;
use super::registers::EXEC;
use super::step::Position;
use super::stretch::{Exit, Stretch, Stretches};
use super::waves::{Waves, each_of};
use crate::plumbing::shape::Condition;
use crate::simd::Simd;
use crate::wave::scalars::Scalar;
use crate::{Barrier, State};

pub(super) enum Progress {
    /// It has run as many instructions as it was allowed.
    Spent,
    /// No wave can go on in the gang.
    Stopped,
}

/// What becomes of the selected waves after a stretch.
enum Next {
    /// They all go on from [`Selection::pc`](super::waves::Selection::pc).
    Together,
    /// Those that are still selected stay there, and others may run.
    Select,
    /// They stay there too, and the gang stops.
    Stop,
    /// They are at an atomic whose order matters.
    Ordered,
}

pub(super) fn run(waves: &mut Waves, stretches: &mut Stretches, budget: u64) -> Progress {
    let end = waves.instructions + budget;
    waves.fresh.simd.run(
        #[inline(always)]
        |simd| {
            while waves.select(simd) {
                let count = u64::from(waves.selected.waves.count_ones());
                let next = loop {
                    let stretch = stretches.next_of(waves);
                    let next = match waves.run_stretch(simd, stretch) {
                        Next::Ordered => run_atomic(waves, stretches),
                        next => next,
                    };
                    let selected = &waves.selected;
                    let has_time = waves.instructions + selected.ran * count < end;
                    if !(matches!(next, Next::Together) && selected.pc < selected.join && has_time)
                    {
                        break next;
                    }
                };
                waves.retire(waves.selected.waves, waves.selected.pc, 0);
                match next {
                    Next::Stop => break,
                    _ if waves.instructions >= end => return Progress::Spent,
                    _ => {}
                }
            }
            Progress::Stopped
        },
    )
}

/// Runs an atomic whose order matters, unless that would differ from the order of one wave at a time.
fn run_atomic(waves: &mut Waves, stretches: &mut Stretches) -> Next {
    let Some((alone, after)) = stretches.atomic_at(waves) else {
        return Next::Stop;
    };
    let others = each_of(waves.live & !waves.selected.waves).map(|wave| waves.pcs[wave]);
    let mut continuations = others.chain([after]);
    if !waves.one_at_a_time && continuations.any(|pc| stretches.may_reach_atomic(waves, pc)) {
        waves.one_at_a_time = true;
        return Next::Select;
    }
    let (pc, index) = (waves.selected.pc, 0);
    match waves.run_alone(&alone, waves.selected.waves, Position { pc, index }) {
        Ok(()) => waves.go_to(after),
        Err(done) => {
            waves.retire(done.0, after, 1);
            Next::Stop
        }
    }
}

impl Waves<'_> {
    #[inline(always)]
    fn run_stretch(&mut self, simd: Simd, stretch: &Stretch) -> Next {
        let last = stretch.pcs.len() - 1;
        let joins = stretch.pcs[last] >= self.selected.join;
        let count = match joins {
            true => stretch.pcs[..last].partition_point(|&pc| pc < self.selected.join),
            false => last,
        };
        let mut reached = count;
        for (position, step) in &stretch.steps {
            if position.index >= count {
                break;
            }
            if let Err(done) = self.run_step(simd, step, *position) {
                reached = position.index;
                self.retire(done.0, stretch.pcs[reached + 1], reached as u64 + 1);
                break;
            }
        }
        self.selected.pc = stretch.pcs[reached];
        self.selected.ran += reached as u64;
        match reached < count {
            true => Next::Stop,
            false if joins => Next::Select,
            false => self.run_exit(simd, &stretch.exit, stretch.end),
        }
    }

    /// `end` is the address after the exit's instruction.
    #[inline(always)]
    fn run_exit(&mut self, simd: Simd, exit: &Exit, end: u64) -> Next {
        let selected = self.selected.waves;
        match *exit {
            Exit::None => Next::Together,
            Exit::Disband => Next::Stop,
            Exit::Atomic(_) => Next::Ordered,
            Exit::Alone(ref alone) => self.run_control(alone),
            Exit::Branch(condition, target) => match self.takers(simd, condition) & selected {
                0 => self.go_to(end),
                takers if takers == selected => self.go_to(target),
                takers => {
                    self.retire(takers, target, 1);
                    self.go_to(end);
                    Next::Select
                }
            },
            Exit::End => {
                self.live &= !selected;
                self.settle(end)
            }
            Exit::Barrier => {
                self.barriers.arrived |= selected;
                self.settle(end)
            }
            // The masks cannot count a second signal of one wave.
            Exit::Signal if self.barriers.signalled & selected != 0 => Next::Stop,
            Exit::Signal => {
                self.barriers.signalled |= selected;
                self.settle(end)
            }
            Exit::Wait => {
                let early = selected & !self.barriers.completed;
                self.barriers.waiting |= early;
                self.barriers.completed &= !selected;
                self.retire(early, self.selected.pc, 0);
                let next = self.go_to(end);
                if early == 0 { next } else { Next::Select }
            }
        }
    }

    /// Counts the exit's instruction.
    #[inline(always)]
    fn go_to(&mut self, pc: u64) -> Next {
        self.selected.pc = pc;
        self.selected.ran += 1;
        Next::Together
    }

    #[inline(always)]
    fn settle(&mut self, end: u64) -> Next {
        self.barriers.settle(self.live);
        let next = self.go_to(end);
        let all_go_on = self.selected.waves == self.live && self.barriers.held() == 0;
        if all_go_on { next } else { Next::Select }
    }

    /// The waves in which a condition holds.
    #[inline(always)]
    fn takers(&self, simd: Simd, condition: Condition) -> u32 {
        let (first, wanted) = match condition {
            Condition::Always => return u32::MAX,
            Condition::Scc(true) => return self.scc,
            Condition::Scc(false) => return !self.scc,
            Condition::AnyVcc(wanted) => (self.fresh.waves[0].scalars.index(Scalar::VCC), wanted),
            Condition::AnyExec(wanted) => (EXEC, wanted),
        };
        let mut any = 0;
        for words in &self.registers.blocks()[first..][..self.registers.layout.halves] {
            any |= simd.mask_of(words);
        }
        if wanted { any } else { !any }
    }

    /// Runs an instruction that may change a wave's PC, its mode or its state.
    fn run_control(&mut self, alone: &Alone) -> Next {
        let (pc, index) = (self.selected.pc, 0);
        for wave in each_of(self.selected.waves) {
            let has_completed = self.barriers.completed >> wave & 1 == 1;
            let home = self.home(wave);
            let flag = Barrier::Group.completion(home);
            if home.is(flag) != has_completed {
                home.put(flag, has_completed.into());
            }
            if self
                .run_alone(alone, 1 << wave, Position { pc, index })
                .is_err()
            {
                return Next::Stop;
            }
            let home = self.home(wave);
            let (next, state, is_halted) = (home.pc, home.state, home.is_halted());
            self.retire(1 << wave, next, 1);
            self.note_mode(wave);
            if is_halted {
                return Next::Stop;
            }
            if state == State::Ended {
                self.live &= !(1 << wave);
                self.barriers.settle(self.live);
            }
        }
        Next::Select
    }
}
