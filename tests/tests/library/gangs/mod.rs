//! Waves that run in lock step give the same bits as waves that run one at a time.

mod program;

use std::num::NonZero;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::asm::Assembler;
use wavetrap::isa::{Generation, Instruction, Isa, Target};
use wavetrap::machine::internal::Simd;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid, Kernarg};
use wavetrap::object::CodeObject;
use wavetrap::trap::{Handler, run_preempted};

use program::{COUNTER_BYTES, Extra, INPUT_BYTES, OUTPUT_BYTES, Program, random_arithmetic};

struct Case {
    name: String,
    file: Vec<u8>,
    grid: Grid,
    arguments: [(Option<u32>, Argument); 3],
    simd: Simd,
}

impl Case {
    fn new(isa: Isa, arithmetic: &[Instruction], extra: Extra, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        // Some have a last wave that is not full, and some a last workgroup that is not.
        let block: u32 = *[32, 64, 100, 128, 256].choose(&mut random).unwrap();
        let items: u32 = random.random_range(400..700);
        let source = Program::source(isa, arithmetic, extra, seed, [items.div_ceil(block), block]);
        let assembly = Assembler::new(isa)
            .assemble(&source)
            .unwrap_or_else(|errors| {
                panic!(
                    "{isa:?}: {} at `{}`",
                    errors[0],
                    &source[errors[0].span().range()]
                )
            });
        let inputs = (0..INPUT_BYTES).map(|_| random.random()).collect();
        let buffers = [
            inputs,
            vec![0; (items * OUTPUT_BYTES) as usize],
            vec![0; COUNTER_BYTES as usize],
        ];
        let mut offsets = (0..).step_by(8);
        let levels: Vec<_> = Simd::available().collect();
        let simd = levels[seed as usize % levels.len()];
        Self {
            name: format!(
                "{} {}, {extra:?}, seed {seed}, {simd:?}",
                isa.target(),
                isa.wave_size()
            ),
            file: assembly.to_object().unwrap(),
            grid: Grid::new([items, 1, 1], [block, 1, 1]).unwrap(),
            arguments: buffers.map(|it| (offsets.next(), Argument::Buffer(it))),
            simd,
        }
    }

    fn dispatch(&self, threads: usize) -> Dispatch {
        let object = CodeObject::parse(&self.file).unwrap();
        let kernarg = Kernarg {
            bytes: &[0; 24],
            arguments: &self.arguments,
        };
        let mut dispatch = Dispatch::with_kernarg(&object, "random", self.grid, kernarg).unwrap();
        dispatch
            .set_threads(NonZero::new(threads).unwrap())
            .unwrap();
        dispatch.set_simd(self.simd);
        dispatch
    }

    #[track_caller]
    fn assert_same_buffers(&self, found: &Dispatch, expected: &Dispatch) {
        for index in 0..self.arguments.len() {
            let [found, expected] = [found, expected].map(|it| it.buffer(index).unwrap());
            let first = found.iter().zip(expected).position(|(a, b)| *a != b);
            assert_eq!(first, None, "{}: buffer {index} differs", self.name);
        }
    }
}

/// `count` cases for each of some targets. `WAVETRAP_FULL` asks for thirty times as many.
fn cases(extra: Extra, count: u64) -> impl Iterator<Item = Case> {
    let count = count * std::env::var_os("WAVETRAP_FULL").map_or(1, |_| 30);
    let isas = [
        Isa::new(Target::Gfx900),
        Isa::new(Target::Gfx950),
        Isa::new(Target::Gfx1030),
        Isa::new(Target::Gfx1100),
        Isa::wave64(Target::Gfx1100),
        Isa::new(Target::Gfx1200),
        Isa::new(Target::Gfx1250),
    ];
    isas.into_iter().zip(0..).flat_map(move |(isa, index)| {
        let arithmetic = random_arithmetic(isa, 1500);
        assert!(arithmetic.len() > 500, "{isa:?}: {}", arithmetic.len());
        let seeds = index * count..(index + 1) * count;
        seeds.map(move |seed| Case::new(isa, &arithmetic, extra, seed))
    })
}

#[test]
fn results_and_counts_agree_on_any_number_of_threads() {
    for (case, threads) in cases(Extra::Nothing, 12).zip([1, 3].into_iter().cycle()) {
        let (found, expected) = (case.dispatch(threads), case.dispatch(1));
        let counted = expected.run_wave_by_wave().expect(&case.name);
        let statistics = found.run().expect(&case.name);
        // By itself, a wave that has to wait at a split barrier runs the wait a second time.
        if found.isa().target().generation() < Generation::Gfx12 {
            assert_eq!(statistics, counted, "{}", case.name);
        }
        case.assert_same_buffers(&found, &expected);
    }
}

#[test]
fn atomics_keep_their_order_on_one_thread() {
    for case in cases(Extra::OrderedAtomics, 6) {
        let (found, expected) = (case.dispatch(1), case.dispatch(1));
        expected.run_wave_by_wave().expect(&case.name);
        found.run().expect(&case.name);
        case.assert_same_buffers(&found, &expected);
    }
}

#[test]
fn a_fault_names_the_first_workgroup_and_lane() {
    let mut faults = 0;
    for (case, threads) in cases(Extra::Faults, 6).zip([1, 3].into_iter().cycle()) {
        let expected = case.dispatch(1).run_wave_by_wave();
        assert_eq!(case.dispatch(threads).run(), expected, "{}", case.name);
        faults += usize::from(expected.is_err());
    }
    assert!(faults > 20, "only {faults} cases fault");
}

#[test]
fn workgroups_that_spin_on_each_other_agree() {
    for (case, threads) in cases(Extra::Spinning, 2).zip([1, 2].into_iter().cycle()) {
        let (found, expected) = (case.dispatch(threads), case.dispatch(1));
        expected.run_wave_by_wave().expect(&case.name);
        found.run().expect(&case.name);
        case.assert_same_buffers(&found, &expected);
    }
}

#[test]
fn a_preempted_run_agrees() {
    for case in cases(Extra::Nothing, 2) {
        let (found, mut expected) = (case.dispatch(1), case.dispatch(1));
        let handler = Handler::built_in(found.isa().target());
        let run =
            run_preempted(&mut expected, &handler, NonZero::new(211).unwrap()).expect(&case.name);
        assert!(
            run.first_change.is_none() && run.preemptions > 0,
            "{}",
            case.name
        );
        found.run().expect(&case.name);
        case.assert_same_buffers(&found, &expected);
    }
}
