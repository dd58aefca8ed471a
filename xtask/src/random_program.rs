//! Writes seeded random C programs whose behaviour is fully defined. `c/random.h` is their frame.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const INTEGERS: [&str; 8] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"];
const FLOATS: [&str; 3] = ["f16", "f32", "f64"];

/// How many variables of each type a function has.
const VARIABLES: usize = 2;

/// Code reaches `numbers` by its distance, `weights` through the linker's table, and the functions by pointers.
const TABLES: &str = r#"
static const u32 numbers[8] = {2, 3, 5, 7, 11, 13, 17, 19};
__attribute__((visibility("default"))) u64 weights[4] = {23, 29, 31, 37};
static u64 (*const functions[2])(const u64 *, u64) = {helper, other};
static u64 chosen(const u64 *in, u64 seed) {
    return functions[seed % 2](in, seed + numbers[seed / 2 % 8]) * weights[seed / 16 % 4];
}
"#;

struct Writer {
    random: Xoshiro256PlusPlus,
    /// The functions that the present one may call.
    callable: &'static [&'static str],
}

fn types() -> impl Iterator<Item = &'static str> {
    INTEGERS.into_iter().chain(FLOATS)
}

fn width(ty: &str) -> u32 {
    ty[1..].parse().unwrap_or(0)
}

/// A program whose two main functions have that many statements each.
pub(crate) fn source(seed: u64, statements: usize) -> String {
    let mut writer = Writer {
        random: Xoshiro256PlusPlus::seed_from_u64(seed),
        callable: &[],
    };
    let helper = writer.function(
        "__attribute__((noinline)) static u64 helper",
        statements / 4,
    );
    writer.callable = &["helper"];
    let (first, second) = (
        writer.function("static u64 first", statements),
        writer.function("static u64 second", statements),
    );
    format!("#include \"random.h\"\n{helper}{first}{second}")
}

/// As [`source`], with tables of numbers and of functions that both main functions go through.
pub(crate) fn source_with_tables(seed: u64, statements: usize) -> String {
    let mut writer = Writer {
        random: Xoshiro256PlusPlus::seed_from_u64(seed),
        callable: &[],
    };
    let mut text = "#include \"random.h\"\n".to_owned();
    let mut add = |name: &str, callable, statements| {
        writer.callable = callable;
        writer.function(
            &format!("__attribute__((noinline)) static u64 {name}"),
            statements,
        )
    };
    text += &add("helper", &[], statements / 4);
    text += &add("other", &["helper"], statements / 4);
    text += TABLES;
    text += &add("third", &["helper", "chosen"], statements);
    text + "static u64 first(const u64 *in, u64 seed) { return third(in, chosen(in, seed)); }\n\
            static u64 second(const u64 *in, u64 seed) { return chosen(in, helper(in, seed)); }\n"
}

/// Values to compute with: random bits, small numbers, and the edges of each type.
pub(crate) fn inputs(seed: u64) -> Vec<u8> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(!seed);
    let edges = [
        0,
        1,
        u64::MAX,
        1 << 63,
        1 << 31,
        1 << 15,
        0x7ff << 52,
        0x7f80_0000,
        0x7c00,
        0x7f7f_ffff,
        0x80_0000,
        0x7fef << 48,
    ];
    let mut value = |index: usize| match index % 8 {
        0 => edges[random.random_range(0..edges.len())],
        1 => random.random::<u64>() >> random.random_range(0..64),
        2 | 3 => {
            random.random_range(-100.0..100.0f64).to_bits() >> 32 << 32
                | u64::from(random.random_range(-100.0..100.0f32).to_bits())
        }
        _ => random.random(),
    };
    (0..256)
        .flat_map(|index| value(index).to_le_bytes())
        .collect()
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(&mut self.random).unwrap_or(&"")
    }

    fn any_type(&mut self) -> &'static str {
        if self.random.random_ratio(2, 5) {
            self.pick(&FLOATS)
        } else {
            self.pick(&INTEGERS)
        }
    }

    fn function(&mut self, head: &str, statements: usize) -> String {
        let mut text = format!(
            "{head}(const u64 *in, u64 seed) {{\nu64 hash = seed; u32 words[8] = {{1, 2, 3}}; i8 bytes[16] = {{-4}};\n"
        );
        for (number, (ty, index)) in types()
            .flat_map(|ty| (0..VARIABLES).map(move |index| (ty, index)))
            .enumerate()
        {
            let convert = if FLOATS.contains(&ty) {
                format!("as_{ty}")
            } else {
                String::new()
            };
            text += &format!(
                "{ty} {ty}_{index} = {convert}(in[(seed * {} + {number}) % INPUTS]);\n",
                2 * number + 1
            );
        }
        text.extend((0..statements).map(|_| self.statement(2)));
        text + "return hash;\n}\n"
    }

    fn variable(&mut self, ty: &str) -> String {
        format!("{ty}_{}", self.random.random_range(0..VARIABLES))
    }

    fn statement(&mut self, depth: u32) -> String {
        let ty = self.any_type();
        match self.random.random_range(if depth == 0 { 3 } else { 0 }..14) {
            0 | 1 => format!(
                "if ({}) {{\n{}{}}} else {{\n{}}}\n",
                self.condition(1),
                self.statement(depth - 1),
                self.statement(depth - 1),
                self.statement(depth - 1)
            ),
            2 => format!(
                "for (u32 i = {} % 4; i > 0; i--) {{\n{}{}}}\n",
                self.value("u32", 1),
                self.statement(depth - 1),
                self.statement(depth - 1)
            ),
            3 => format!(
                "words[{} % 8] = {};\n",
                self.value("u32", 1),
                self.value("u32", 2)
            ),
            4 => format!(
                "bytes[{} % 16] = {};\n",
                self.value("u32", 1),
                self.value("i8", 2)
            ),
            5 if !self.callable.is_empty() => format!(
                "hash ^= {}(in, {});\n",
                self.pick(self.callable),
                self.value("u64", 1)
            ),
            _ => {
                let (name, bits) = (
                    self.variable(ty),
                    if FLOATS.contains(&ty) {
                        format!("of_{ty}")
                    } else {
                        String::new()
                    },
                );
                format!(
                    "{name} = {};\nhash = (hash << 7 | hash >> 57) + {bits}({name});\n",
                    self.value(ty, 3)
                )
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let ty = self.any_type();
        format!(
            "({} {} {})",
            self.value(ty, depth),
            self.pick(&["<", "<=", "==", "!=", ">", ">="]),
            self.value(ty, depth)
        )
    }

    fn value(&mut self, ty: &'static str, depth: u32) -> String {
        let inner = match self.random.random_range(0..10) {
            _ if depth == 0 => self.leaf(ty),
            0 => format!(
                "{} ? {} : {}",
                self.condition(depth - 1),
                self.value(ty, depth - 1),
                self.value(ty, depth - 1)
            ),
            1 | 2 => self.conversion(ty, depth - 1),
            _ if FLOATS.contains(&ty) => self.float(ty, depth - 1),
            _ => self.integer(ty, depth - 1),
        };
        match ty {
            "f16" => format!("ROUNDED((f16)({inner}))"),
            _ => format!("(({ty})({inner}))"),
        }
    }

    fn leaf(&mut self, ty: &'static str) -> String {
        match self.random.random_range(0..10) {
            // There is no `0.0`, since LLVM takes `0.0 - x` for `-x`.
            0 if FLOATS.contains(&ty) => self
                .pick(&["0.5", "-1.0", "4.0", "2.0", "-0.0", "0.3", "1e-7", "1234.5"])
                .into(),
            0 => self
                .pick(&[
                    "0",
                    "1",
                    "-1",
                    "7",
                    "64",
                    "255",
                    "0x8000",
                    "0x12345678",
                    "0x8000000000000000",
                ])
                .into(),
            1 if INTEGERS.contains(&ty) => self
                .pick(&[
                    "words[hash % 8]",
                    "bytes[hash % 16]",
                    "((const i16 *)in)[hash % 999]",
                    "((const u8 *)in)[hash % 999]",
                ])
                .into(),
            _ => self.variable(ty),
        }
    }

    fn conversion(&mut self, ty: &'static str, depth: u32) -> String {
        let from = self.any_type();
        let value = self.value(from, depth);
        match (FLOATS.contains(&from), FLOATS.contains(&ty)) {
            (true, false) => {
                let (least, most) = (
                    if ty.starts_with('i') { "-0x1p" } else { "0x0p" },
                    width(ty) - 2,
                );
                format!(
                    "({{ {from} x = {value}; (f64)x > {least}{most} && (f64)x < 0x1p{most} ? ({ty})x : ({ty})3; }})"
                )
            }
            // The GPU's compiler rounds these twice.
            _ if ty == "f16" && width(from) > 16 => format!("({{ volatile f32 x = {value}; x; }})"),
            _ => value,
        }
    }

    fn float(&mut self, ty: &'static str, depth: u32) -> String {
        let suffix = match ty {
            "f16" => "f16",
            "f32" => "f",
            _ => "",
        };
        let (a, b) = (self.value(ty, depth), self.value(ty, depth));
        match self.random.random_range(0..10) {
            0 if ty != "f16" => {
                format!("__builtin_fma{suffix}({a}, {b}, {})", self.value(ty, depth))
            }
            // A constant that is rounded while compiling could become the `0.0` that `leaf` avoids.
            1 | 2 => format!(
                "__builtin_{}{suffix}((volatile {ty}){{{a}}})",
                self.pick(&["fabs", "floor", "ceil", "trunc", "rint", "sqrt"])
            ),
            3 => format!("-{a}"),
            _ => format!("{a} {} {b}", self.pick(&["+", "-", "*", "/"])),
        }
    }

    fn integer(&mut self, ty: &'static str, depth: u32) -> String {
        let (a, b, bits) = (self.value(ty, depth), self.value(ty, depth), width(ty));
        let unsigned = if bits == 64 { "u64" } else { "u32" };
        match self.random.random_range(0..12) {
            0 | 1 => format!(
                "({{ {ty} d = {b}; d == 0 || d == ({ty})-1 ? 5 : {a} {} d; }})",
                self.pick(&["/", "%"])
            ),
            2 => format!("({unsigned}){a} << ({b} & {})", bits - 1),
            3 => format!("{a} >> ({b} & {})", bits - 1),
            4 => format!(
                "__builtin_elementwise_{}({a}, {b})",
                self.pick(&["min", "max", "add_sat", "sub_sat"])
            ),
            // LLVM 22 miscompiles a 64-bit byte swap at -O0 where registers have halves.
            5 => format!(
                "__builtin_{}{bits}({a})",
                if matches!(bits, 16 | 32) {
                    self.pick(&["bswap", "bitreverse"])
                } else {
                    "bitreverse"
                }
            ),
            6 => format!(
                "__builtin_{}l(({unsigned}){a} | 16)",
                self.pick(&["popcount", "clz", "ctz"])
            ),
            7 => format!("__builtin_rotateleft{bits}({a}, {b})"),
            _ => format!(
                "({unsigned}){a} {} ({unsigned}){b}",
                self.pick(&["+", "-", "*", "&", "|", "^", "& ~"])
            ),
        }
    }
}
