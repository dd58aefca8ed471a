//! Finds inputs for which some bits hold.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::circuit::{Bit, Gate, Input};

/// The solver gives up after this many conflicts. Unlike a time limit, that is the same on every run.
const MOST_CONFLICTS: u32 = 20_000;

/// Values for some bits of an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assignment {
    /// The bits that have a value.
    pub mask: u32,
    /// Their values.
    pub bits: u32,
}

impl Assignment {
    /// `word`, with the bits that this has a value for replaced.
    pub const fn over(self, word: u32) -> u32 {
        word & !self.mask | self.bits & self.mask
    }
}

/// What the solver says of a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// No inputs make it hold.
    Never,
    /// These do, with any values for the bits that they leave out.
    Example(Rc<BTreeMap<Input, Assignment>>),
    /// The solver has given up.
    Unknown,
}

thread_local! {
    static ANSWERS: RefCell<FxHashMap<Bit, Answer>> = RefCell::default();
    static SUPPORTS: RefCell<FxHashMap<Bit, Rc<Support>>> = RefCell::default();
}

/// What a bit depends on.
struct Support {
    inputs: BTreeSet<Input>,
    gates: usize,
}

/// How many gates a bit depends on. Questions that differ only in their inputs and constants have one size.
pub fn size(bit: Bit) -> usize {
    support(bit).gates
}

pub(crate) fn clear() {
    ANSWERS.take();
    SUPPORTS.take();
}

/// Whether `goal` can hold together with `given`.
///
/// Those of `given` that share no input with the goal are left out, so they must already hold for
/// the values that the caller will keep.
pub fn solve(goal: Bit, given: &[Bit]) -> Answer {
    if let Some(Answer::Never) = ANSWERS.with_borrow(|answers| answers.get(&goal).cloned()) {
        return Answer::Never;
    }
    let mut question = goal;
    let mut inputs = support(goal).inputs.clone();
    let mut others: Vec<_> = given.iter().map(|&it| (it, support(it))).collect();
    while let Some(at) = others
        .iter()
        .position(|it| !it.1.inputs.is_disjoint(&inputs))
    {
        let (bit, support) = others.remove(at);
        question = question & bit;
        inputs.extend(&support.inputs);
    }
    let known = ANSWERS.with_borrow(|answers| answers.get(&question).cloned());
    known.unwrap_or_else(|| {
        let answer = ask(question);
        ANSWERS.with_borrow_mut(|answers| answers.insert(question, answer.clone()));
        answer
    })
}

/// The inputs that `bit` depends on.
pub(crate) fn inputs_of(bit: Bit) -> BTreeSet<Input> {
    support(bit).inputs.clone()
}

/// The gates that `root` depends on, each after its operands.
fn cone(root: Bit) -> Vec<Bit> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack = vec![(root, false)];
    while let Some((bit, has_operands)) = stack.pop() {
        if has_operands {
            order.push(bit);
        } else if seen.insert(bit.index()) {
            stack.push((bit, true));
            if let Gate::And(one, other) | Gate::Xor(one, other) = bit.gate() {
                stack.extend([(one, false), (other, false)]);
            }
        }
    }
    order
}

fn support(root: Bit) -> Rc<Support> {
    let input = |bit: Bit| match bit.gate() {
        Gate::Input(input, _) => Some(input),
        _ => None,
    };
    SUPPORTS.with_borrow_mut(|supports| {
        let new = || {
            let cone = cone(root);
            let gates = cone.len();
            let inputs = cone.into_iter().filter_map(input).collect();
            Rc::new(Support { inputs, gates })
        };
        Rc::clone(supports.entry(root).or_insert_with(new))
    })
}

#[derive(Default)]
struct Budget {
    conflicts: u32,
}

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts += u32::from(matches!(kind, ClauseKind::Learnt));
    }

    fn stop(&self) -> bool {
        self.conflicts > MOST_CONFLICTS
    }
}

/// Gives the solver a variable for each gate, and the clauses that tie it to its operands.
fn ask(question: Bit) -> Answer {
    let mut solver = Solver::new(SolverOpts::default(), Budget::default());
    let mut outputs = FxHashMap::default();
    let mut inputs = Vec::new();
    let literal = |outputs: &FxHashMap<usize, Lit>, bit: Bit| match bit.is_negated() {
        true => !outputs[&bit.index()],
        false => outputs[&bit.index()],
    };
    for bit in cone(question) {
        let out = Lit::new(solver.new_var_default(), true);
        outputs.insert(bit.index(), out);
        let clauses = match bit.gate() {
            Gate::False => vec![vec![!out]],
            Gate::Input(input, position) => {
                inputs.push((input, position, out));
                continue;
            }
            Gate::And(one, other) => {
                let [a, b] = [one, other].map(|it| literal(&outputs, it));
                vec![vec![!out, a], vec![!out, b], vec![out, !a, !b]]
            }
            Gate::Xor(one, other) => {
                let [a, b] = [one, other].map(|it| literal(&outputs, it));
                vec![
                    vec![!out, a, b],
                    vec![!out, !a, !b],
                    vec![out, !a, b],
                    vec![out, a, !b],
                ]
            }
        };
        for mut clause in clauses {
            solver.add_clause_reuse(&mut clause);
        }
    }
    solver.add_clause_reuse(&mut vec![literal(&outputs, question)]);
    match solver.solve_limited(&[]) {
        result if result == lbool::FALSE => Answer::Never,
        result if result == lbool::TRUE => {
            let mut example = BTreeMap::<_, Assignment>::new();
            for (input, position, literal) in inputs {
                let own = example.entry(input).or_default();
                own.mask |= 1 << position;
                own.bits |= u32::from(solver.value_lit(literal) == lbool::TRUE) << position;
            }
            Answer::Example(example.into())
        }
        _ => Answer::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Tag, U32};

    fn word(number: u32) -> U32 {
        Tag::of_input(Input(number)).term(0)
    }

    #[test]
    fn it_finds_the_one_value_of_a_sum() {
        let is_wanted = word(1).plus(word(2)).is_equal(U32::constant(0xdead_beef));
        let given = [word(1).is_equal(U32::constant(7)), word(3).is_zero()];
        let Answer::Example(example) = solve(is_wanted, &given) else {
            panic!("there is an example");
        };
        let values: Vec<_> = example.values().map(|it| it.bits).collect();
        assert_eq!(values, [7, 0xdead_beef - 7]);
    }

    #[test]
    fn it_sees_that_arithmetic_is_undone() {
        let again = word(1).plus(word(2)).minus(word(2));
        assert_eq!(solve(!again.is_equal(word(1)), &[]), Answer::Never);
    }
}
