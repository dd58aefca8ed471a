//! Sets and reads a wave's state by name, as in `v[0:1]@3=1.5`.
//!
//! A name is a register, `scc`, `pc`, a hwreg or `HWREG.FIELD`, `mem[N]` or `lds[N]`. `@N` is one
//! lane. A value is an integer, a float as wide as its register, `lane` or `lane*N`.

use wavetrap::isa::registers::{Field, Layout};
use wavetrap::isa::{Feature, Isa, Register, RegisterFile};
use wavetrap::machine::{Allocation, Code, FaultKind, Memory, NoHost, Surroundings, Workgroup};

const MEMORY: u64 = 0x10000;

pub struct Bench {
    isa: Isa,
    group: Workgroup,
    memory: Memory,
}

#[derive(Clone, Copy)]
enum Place {
    Scc,
    Pc,
    Scalar(Register),
    Lane(Register, usize),
    Hwreg(&'static Layout, Option<&'static Field>),
    Memory(u64),
    Lds(usize),
}

impl Place {
    fn words(self) -> u8 {
        match self {
            Self::Scalar(register) | Self::Lane(register, _) => register.words,
            _ => 1,
        }
    }

    fn value(self, text: &str) -> u64 {
        let value = match (self, text.strip_prefix("lane"), text.strip_prefix("0x")) {
            (Self::Lane(_, lane), Some(factor), _) => {
                lane as u64 * factor.trim_start_matches('*').parse().unwrap_or(1)
            }
            (_, _, Some(digits)) => u64::from_str_radix(digits, 16).unwrap(),
            _ if !text.contains('.') => text.parse::<i64>().unwrap().cast_unsigned(),
            _ if self.words() == 2 => text.parse::<f64>().unwrap().to_bits(),
            _ => text.parse::<f32>().unwrap().to_bits().into(),
        };
        value & u64::MAX >> (64 - 32 * self.words())
    }
}

fn register(name: &str) -> Option<Register> {
    let files = RegisterFile::ALL.iter();
    let shapes = (0..128).flat_map(|index| [(index, 1), (index, 2)]);
    let mut all = shapes.flat_map(|(index, words)| {
        files
            .clone()
            .map(move |&file| Register::new(file, index, words))
    });
    all.find(|it| name.starts_with(it.file.text()) && it.to_string() == name)
}

impl Bench {
    /// The options are `wave64`, which `isa` has already, `sramecc`, and `sgprs=16`.
    pub fn with_options(isa: Isa, options: &[&str]) -> Self {
        let sgprs = if options.contains(&"sgprs=16") {
            16
        } else {
            100
        };
        let agprs = if isa.target().has(Feature::Agprs) {
            8
        } else {
            0
        };
        let vgprs = if options.contains(&"vgprs=1024") {
            1024
        } else {
            40
        };
        let has_named_barriers = options.contains(&"named-barriers");
        let allocation = Allocation::smallest(isa)
            .with_sram_ecc(options.contains(&"sramecc"))
            .with_vector_registers(vgprs, agprs)
            .and_then(|it| it.with_named_barriers(has_named_barriers.into()))
            .and_then(|it| it.with_sgprs(sgprs))
            .and_then(|it| it.with_lds_bytes(1024));
        let mut bench = Self {
            isa,
            group: Workgroup::new(allocation.unwrap(), 1),
            memory: Memory::default(),
        };
        bench.memory.map(MEMORY, 4096).unwrap();
        bench.establish("MODE.FP_DENORM=15");
        if has_named_barriers {
            bench.establish("STATUS.IN_WG=1");
        }
        bench
    }

    pub fn run(&mut self, code: &[u8]) -> Option<FaultKind> {
        let mut surroundings = Surroundings {
            code: &[&Code::new(self.isa.target(), 0, code)],
            memory: &self.memory,
            host: &mut NoHost,
        };
        let result = self.group.run(&mut surroundings, 100);
        result.err().map(|fault| fault.kind)
    }

    fn places(&self, name: &str) -> Vec<Place> {
        let target = self.isa.target();
        let index = |prefix| {
            name.strip_prefix(prefix)?
                .strip_suffix(']')?
                .parse::<usize>()
                .ok()
        };
        let (whole, part) = name.split_once(['@', '.']).unwrap_or((name, ""));
        vec![
            match (name, index("mem["), index("lds["), register(whole)) {
                ("scc", ..) => Place::Scc,
                ("pc", ..) => Place::Pc,
                (_, Some(offset), ..) => Place::Memory(MEMORY + offset as u64),
                (_, _, Some(offset), _) => Place::Lds(offset / 4),
                (.., Some(register)) if !register.file.is_vector() => Place::Scalar(register),
                (.., Some(register)) if part.is_empty() => {
                    let lanes = 0..self.isa.wave_size().lanes();
                    return lanes.map(|lane| Place::Lane(register, lane)).collect();
                }
                (.., Some(register)) => Place::Lane(register, part.parse().unwrap()),
                _ => {
                    let layout = Layout::from_name(target, whole).expect(name);
                    let field = (!part.is_empty()).then(|| layout.field(target, part).expect(name));
                    Place::Hwreg(layout, field)
                }
            },
        ]
    }

    fn read(&self, place: Place, word: u8) -> u32 {
        let wave = &self.group.waves[0];
        match place {
            Place::Scc => wave.scc.into(),
            Place::Pc => wave.pc as u32,
            Place::Scalar(register) => wave.scalar(register).unwrap()[usize::from(word)],
            Place::Lane(Register { file, index, .. }, lane) => {
                wave.vector(file, (index + word).into()).unwrap()[lane]
            }
            Place::Hwreg(layout, field) => {
                let whole = wave.register(layout).unwrap();
                field.map_or(whole, |it| it.get(self.isa.target(), whole).unwrap())
            }
            Place::Memory(address) => {
                u32::from_le_bytes(self.memory.read(address, 4).unwrap().try_into().unwrap())
            }
            Place::Lds(index) => self.group.lds()[index],
        }
    }

    fn write(&mut self, place: Place, word: u8, value: u32) {
        let wave = &mut self.group.waves[0];
        match place {
            Place::Scc => wave.scc = value != 0,
            Place::Pc => wave.pc = value.into(),
            Place::Scalar(register) => {
                wave.scalar_mut(register).unwrap()[usize::from(word)] = value
            }
            Place::Lane(Register { file, index, .. }, lane) => {
                wave.vector_mut(file, (index + word).into()).unwrap()[lane] = value;
            }
            Place::Hwreg(layout, field) => {
                let old = wave.register(layout).unwrap();
                let new = field.map_or(value, |it| it.with(self.isa.target(), old, value).unwrap());
                wave.set_register(layout, new);
            }
            Place::Memory(address) => self.memory.write(address, &value.to_le_bytes()).unwrap(),
            Place::Lds(index) => self.group.lds_mut()[index] = value,
        }
    }

    pub fn establish(&mut self, fact: &str) {
        let (name, text) = fact.split_once('=').unwrap();
        for place in self.places(name) {
            for word in 0..place.words() {
                self.write(place, word, (place.value(text) >> (32 * word)) as u32);
            }
        }
    }

    /// What there is instead, if `fact` does not hold.
    pub fn refute(&self, fact: &str) -> Option<String> {
        let (name, text) = fact.split_once('=').unwrap();
        self.places(name).into_iter().find_map(|place| {
            let words = (0..place.words()).map(|it| u64::from(self.read(place, it)) << (32 * it));
            let found: u64 = words.sum();
            (found != place.value(text)).then(|| format!("{name} is {found:#x}, not {text}"))
        })
    }
}
