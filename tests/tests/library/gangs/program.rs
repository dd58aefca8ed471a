//! Random kernels with no race in them, in which lanes, waves and workgroups go their own ways.
//!
//! The first registers keep addresses and masks, and random instructions write only the others:
//!
//! | Register | Holds |
//! |---|---|
//! | `s[4:5]`, `s[6:7]`, `s[8:9]` | The inputs, the outputs and the counters |
//! | `s2`, `s3` | The workgroup's number, and zero |
//! | `s[12:15]` | A buffer descriptor of some of the inputs |
//! | `s16` to `s31` | For each depth, a saved EXEC and a loop's count |
//! | `v0`, `v1` | The work-item's number in its workgroup, and its place among the outputs |
//! | `v2` to `v7` | Addresses |

use std::fmt::Write;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::isa::{
    Feature, Flow, Generation, Instruction, InstructionClass, Isa, Register, RegisterFile, Target,
    Unit, decode,
};
use wavetrap::machine::Support;

pub const INPUT_BYTES: u32 = 1 << 13;
/// The outputs of one work-item.
pub const OUTPUT_BYTES: u32 = 64;
pub const COUNTER_BYTES: u32 = 1 << 10;
const LDS_BYTES: u32 = 1 << 13;

const FIRST_FREE_VGPR: u8 = 8;
const FIRST_FREE_SGPR: u8 = 32;
const VGPRS: u8 = 64;
const SGPRS: u8 = 96;
const DEEPEST: usize = 3;

/// What a program does besides what all do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Nothing,
    /// Atomics whose order shows in the results.
    OrderedAtomics,
    /// Loads that fault in a few lanes.
    Faults,
    /// Each workgroup waits for the next, which may not have started.
    Spinning,
}

/// Arithmetic that random words turn out to be, and that writes only free registers.
pub fn random_arithmetic(isa: Isa, count: usize) -> Vec<Instruction> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let is_allocated = |it: Register| match it.file {
        RegisterFile::Vgpr => u32::from(it.index) + u32::from(it.words) <= VGPRS.into(),
        RegisterFile::Sgpr => u32::from(it.index) + u32::from(it.words) <= SGPRS.into(),
        // A trap handler need not keep the upper word in wave32.
        RegisterFile::Exec => usize::from(it.index + it.words) <= isa.wave_size().lanes() / 32,
        RegisterFile::Agpr | RegisterFile::Ttmp | RegisterFile::LdsDirect => false,
        _ => true,
    };
    let is_free = |it: Register| match it.file {
        RegisterFile::Vgpr => it.index >= FIRST_FREE_VGPR,
        RegisterFile::Sgpr => it.index >= FIRST_FREE_SGPR,
        file => [RegisterFile::Vcc, RegisterFile::Scc, RegisterFile::Null].contains(&file),
    };
    // Those with the names that are left out read the clock, talk to the host or are refused.
    let suits = |it: &Instruction| {
        let name = it.opcode().name();
        let support = Support::of(it.opcode(), isa.target());
        matches!(it.encoding().unit(), Unit::Salu | Unit::Valu)
            && matches!(support, Some(Support::Exact | Support::Approximate))
            && it.flow() == Flow::Next
            && !it.is(InstructionClass::Barrier)
            && !["reg", "msg", "cycles", "alloc"]
                .iter()
                .any(|part| name.contains(part))
            && it.writes().next().is_some()
            && it.reads().chain(it.writes()).all(is_allocated)
            && it.writes().all(is_free)
    };
    let mut word = || {
        // Sparse bits leave most modifiers off, and these choose low vector registers, DPP or SDWA.
        let sparse = random.random::<u64>() & random.random::<u64>() & !0x0301_80c0_0000_00c0;
        let dense =
            random.random::<u64>() & *[0xffff_0000, 0xfe7e_7e3f].choose(&mut random).unwrap();
        let sources = [
            0,
            1 << 8,
            0x100 << 32,
            0x2_0100 << 32,
            0x402_0100 << 32,
            0xff << 56 | 0xfa,
            0xf9,
        ];
        let bits = sparse | dense | sources.choose(&mut random).unwrap();
        decode(
            isa,
            &(u128::from(bits) | random.random::<u128>() << 64).to_le_bytes(),
        )
    };
    // Each encoding gets its share, though some are far likelier than others.
    let mut by_encoding = std::collections::BTreeMap::<_, Vec<_>>::new();
    for instruction in (0..100 * count).filter_map(|_| word().ok()).filter(suits) {
        let own = by_encoding
            .entry((instruction.encoding() as u8, instruction.size()))
            .or_default();
        own.extend((own.len() < count / 10).then_some(instruction));
    }
    by_encoding.into_values().flatten().collect()
}

pub struct Program<'a> {
    isa: Isa,
    arithmetic: &'a [Instruction],
    extra: Extra,
    random: Xoshiro256PlusPlus,
    text: String,
    labels: usize,
}

macro_rules! emit {
    ($program:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        writeln!($program.text, "{line}").unwrap()
    }};
}

impl<'a> Program<'a> {
    /// The source of a kernel `random`, for `groups` workgroups of at most `block` work-items.
    pub fn source(
        isa: Isa,
        arithmetic: &'a [Instruction],
        extra: Extra,
        seed: u64,
        [groups, block]: [u32; 2],
    ) -> String {
        let mut program = Self {
            isa,
            arithmetic,
            extra,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            text: String::new(),
            labels: 0,
        };
        program.prologue(block);
        for part in 0..3 {
            program.statements(0, 25);
            program.exchange_through_lds();
            if part == 1 && extra == Extra::Spinning {
                program.wait_for_next_group(groups);
            }
        }
        program.epilogue();
        program.text
    }

    fn since(&self, generation: Generation) -> bool {
        self.isa.target().generation() >= generation
    }

    fn lanes(&self) -> usize {
        self.isa.wave_size().lanes()
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!(".L{}", self.labels)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    /// The first of `words` free VGPRs.
    fn vgpr(&mut self, words: u8) -> u8 {
        self.random.random_range(FIRST_FREE_VGPR..=VGPRS - words) & !1
    }

    fn vgprs(&mut self, words: u8) -> String {
        let first = self.vgpr(words);
        format!("v[{first}:{}]", first + words - 1)
    }

    fn prologue(&mut self, block: u32) {
        emit!(
            self,
            ".text\n.globl random\n.p2align 8\n.type random,@function\nrandom:"
        );
        if self.since(Generation::Gfx12) {
            emit!(self, "s_mov_b32 s2, ttmp9");
        }
        emit!(
            self,
            "s_load_dwordx4 s[4:7], s[0:1], 0\ns_load_dwordx2 s[8:9], s[0:1], 16"
        );
        let size = INPUT_BYTES / 2 - 6;
        let (size, format) = match self.isa.target() {
            // The low seven bits of its size are in the word before, and it has no format.
            Target::Gfx1250 => (size >> 7, 0),
            _ if self.since(Generation::Gfx10) => (size, 0x3101_6000),
            _ => (size, 0x2_7000),
        };
        emit!(self, "s_mov_b64 s[12:13], s[4:5]\ns_mov_b32 s14, {size}");
        emit!(
            self,
            "s_mov_b32 s15, {format:#x}\ns_mov_b32 s3, 0\ns_mul_i32 s10, s2, {block}"
        );
        emit!(
            self,
            "v_add3_u32 v1, s10, v0, 0\nv_mul_u32_u24 v1, {OUTPUT_BYTES}, v1"
        );
        emit!(
            self,
            "v_lshrrev_b32 v2, 4, v1\nv_and_b32 v2, {}, v2",
            INPUT_BYTES / 2 - 4
        );
        for index in FIRST_FREE_VGPR..VGPRS {
            emit!(
                self,
                "global_load_dword v{index}, v2, s[4:5] offset:{}",
                28 * u32::from(index)
            );
        }
        for index in FIRST_FREE_SGPR..SGPRS {
            match self.pick(&[0, 1, 2]) {
                0 => emit!(
                    self,
                    "s_load_dword s{index}, s[4:5], {}",
                    4 * u32::from(index)
                ),
                1 => emit!(
                    self,
                    "s_mul_i32 s{index}, s2, {}",
                    self.random.random::<i32>()
                ),
                _ => emit!(self, "v_readfirstlane_b32 s{index}, v{}", self.vgpr(1)),
            }
        }
    }

    /// Folds every free register into the outputs.
    fn epilogue(&mut self) {
        emit!(
            self,
            "s_cselect_b32 s10, 1, 0\nv_mov_b32 v2, s10\nv_mov_b32 v3, vcc_lo"
        );
        let vgprs = (FIRST_FREE_VGPR..VGPRS).map(|it| format!("v{it}"));
        for register in vgprs.chain((FIRST_FREE_SGPR..SGPRS).map(|it| format!("s{it}"))) {
            emit!(
                self,
                "v_lshl_add_u32 v2, v2, 5, v2\nv_xor_b32 v2, {register}, v2"
            );
        }
        emit!(
            self,
            "global_store_dwordx2 v1, v[2:3], s[6:7] offset:{}\ns_endpgm",
            OUTPUT_BYTES - 8
        );
        let lanes = self.lanes();
        emit!(self, ".rodata\n.p2align 6\n.amdhsa_kernel random");
        emit!(
            self,
            ".amdhsa_next_free_vgpr {VGPRS}\n.amdhsa_next_free_sgpr {SGPRS}"
        );
        if self.isa.target().has(Feature::UnifiedVgprs) {
            emit!(self, ".amdhsa_accum_offset {VGPRS}");
        }
        if self.since(Generation::Gfx10) && self.isa.target().has(Feature::Wave64) {
            emit!(self, ".amdhsa_wavefront_size32 {}", u8::from(lanes == 32));
        }
        emit!(
            self,
            ".amdhsa_float_denorm_mode_32 {}",
            self.pick(&[0, 3, 3, 1])
        );
        emit!(
            self,
            ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_kernarg_size 24"
        );
        emit!(
            self,
            ".amdhsa_group_segment_fixed_size {LDS_BYTES}\n.end_amdhsa_kernel"
        );
    }

    fn statements(&mut self, depth: usize, count: usize) {
        for _ in 0..count {
            match self.random.random_range(0..40) {
                0..3 if depth < DEEPEST => self.branch_by_lane(depth),
                3..5 if depth < DEEPEST => self.loop_by_wave(depth),
                5..9 => self.load(),
                9..11 => self.store(),
                11 => self.atomic(),
                12 => self.rare(depth),
                _ => {
                    let instruction = self.pick(self.arithmetic);
                    let words = instruction.words().iter().map(u32::to_string);
                    let text = wavetrap::asm::print::text(&instruction);
                    emit!(self, ".long {} // {text}", Vec::from_iter(words).join(", "));
                }
            }
        }
    }

    fn branch_by_lane(&mut self, depth: usize) {
        let (first, lanes, end) = (16 + 4 * depth, self.lanes(), self.label());
        let (saved, vcc, exec) = match lanes {
            32 => (format!("s{first}"), "vcc_lo", "exec_lo"),
            _ => (format!("s[{first}:{}]", first + 1), "vcc", "exec"),
        };
        // Some conditions part neighbouring lanes, and some only waves.
        let (source, bit) = self.pick(&[
            (0, 1),
            (0, 32),
            (1, 64 * OUTPUT_BYTES),
            (FIRST_FREE_VGPR, 1 << 9),
        ]);
        emit!(
            self,
            "v_and_b32 v2, {bit}, v{source}\nv_cmp_ne_u32 {vcc}, 0, v2"
        );
        emit!(self, "s_and_saveexec_b{lanes} {saved}, {vcc}");
        emit!(
            self,
            "s_cbranch_{} {end}",
            self.pick(&["execz", "execz", "vccz"])
        );
        self.statements(depth + 1, 5);
        emit!(self, "{end}:\ns_mov_b{lanes} {exec}, {saved}");
    }

    fn loop_by_wave(&mut self, depth: usize) {
        let (count, top) = (18 + 4 * depth, self.label());
        emit!(
            self,
            "v_readfirstlane_b32 s{count}, v1\ns_bfe_u32 s{count}, s{count}, 0x2000b\n{top}:"
        );
        self.statements(depth + 1, 4);
        emit!(
            self,
            "s_sub_u32 s{count}, s{count}, 1\ns_cbranch_scc0 {top}"
        );
    }

    /// Puts an offset below `bytes` in `v2`, in one of the patterns that have paths of their own, or in none.
    fn offsets(&mut self, bytes: u32, unit: u32) {
        match self.random.random_range(0..5) {
            0 => emit!(self, "v_mul_u32_u24 v2, {unit}, v0"),
            1 => emit!(self, "v_and_b32 v2, 7, v0\nv_lshlrev_b32 v2, 2, v2"),
            2 => emit!(
                self,
                "v_and_b32 v2, -8, v0\nv_lshl_add_u32 v2, v2, 2, v0\nv_lshlrev_b32 v2, 2, v2"
            ),
            3 => emit!(self, "v_lshrrev_b32 v2, 3, v0\nv_lshlrev_b32 v2, 5, v2"),
            _ => emit!(self, "v_mov_b32 v2, v{}", self.vgpr(1)),
        }
        let alignment = self.pick(&[unit, unit, unit, 1]).min(4);
        emit!(self, "v_and_b32 v2, {}, v2", bytes - alignment);
    }

    fn load(&mut self) {
        let kinds = [
            ("dword", 4),
            ("dword", 4),
            ("dwordx2", 8),
            ("dwordx4", 16),
            ("ubyte", 1),
            ("sshort", 2),
            ("short_d16_hi", 2),
            ("sbyte_d16", 1),
        ];
        let (kind, bytes): (_, u32) = self.pick(&kinds);
        self.offsets(INPUT_BYTES / 2, bytes);
        if self.extra == Extra::Faults {
            // One work-item in some hundreds gets a bit that is far beyond the inputs.
            emit!(self, "v_and_b32 v3, {}, v1", 511 * OUTPUT_BYTES);
            emit!(
                self,
                "v_xor_b32 v3, {}, v3",
                self.random.random_range(0..512) * OUTPUT_BYTES
            );
            emit!(
                self,
                "v_add3_u32 v3, v3, -1, 0\nv_lshrrev_b32 v3, 31, v3\nv_lshl_add_u32 v2, v3, 20, v2"
            );
        }
        let (dst, offset) = (
            self.vgprs(bytes.div_ceil(4) as u8),
            self.pick(&[0, 4, 1024]),
        );
        match self.random.random_range(0..4) {
            0 => emit!(self, "global_load_{kind} {dst}, v2, s[4:5] offset:{offset}"),
            1 => emit!(
                self,
                "buffer_load_{kind} {dst}, v2, s[12:15], s3 offen offset:{offset}"
            ),
            form => {
                emit!(self, "v_add3_u32 v2, s4, v2, 0\nv_mov_b32 v3, s5");
                match form {
                    2 => emit!(
                        self,
                        "global_load_{kind} {dst}, v[2:3], off offset:{offset}"
                    ),
                    _ => emit!(self, "flat_load_{kind} {dst}, v[2:3] offset:{offset}"),
                }
            }
        }
    }

    fn store(&mut self) {
        let (kind, words) = self.pick(&[
            ("dword", 1),
            ("dwordx3", 3),
            ("byte", 1),
            ("short_d16_hi", 1),
        ]);
        let (data, offset) = (self.vgprs(words), self.pick(&[0, 6, 12, 24, 40]));
        emit!(
            self,
            "global_store_{kind} v1, {data}, s[6:7] offset:{offset}"
        );
    }

    fn atomic(&mut self) {
        self.offsets(COUNTER_BYTES / 4, 4);
        emit!(self, "v_and_b32 v2, -4, v2");
        let (data, dst) = (self.vgpr(1), self.vgpr(1));
        let returns = match () {
            _ if self.since(Generation::Gfx12) => "th:TH_ATOMIC_RETURN",
            _ if self.isa.target().has(Feature::UnifiedVgprs) => "sc0",
            _ => "glc",
        };
        emit!(self, "global_atomic_add v2, v{data}, s[8:9]");
        if self.extra == Extra::OrderedAtomics {
            let kind = self.pick(&["add", "swap"]);
            emit!(
                self,
                "global_atomic_{kind} v{dst}, v2, v{data}, s[8:9] offset:256 {returns}"
            );
        }
    }

    fn rare(&mut self, depth: usize) {
        let (dst, source, end) = (self.vgpr(1), self.vgpr(1), self.label());
        match self.random.random_range(0..6) {
            0 => emit!(self, "ds_bpermute_b32 v{dst}, v{source}, v{}", self.vgpr(1)),
            1 => emit!(
                self,
                "s_and_b32 s10, s{}, 0xffc\ns_load_dwordx4 s[40:43], s[4:5], s10",
                self.pick(&[32, 33, 34])
            ),
            2 if self.since(Generation::Gfx10) => emit!(
                self,
                "s_and_b32 m0, s2, 3\nv_movrels_b32 v{dst}, v{FIRST_FREE_VGPR}"
            ),
            // The waves then have different rounding. A wave that runs by itself also lets the next run here.
            3 if self.extra != Extra::OrderedAtomics => emit!(
                self,
                "s_setreg_b32 hwreg(1, 0, 2), s{}",
                self.pick(&[2, 32, 33])
            ),
            4 if depth > 0 && self.extra != Extra::Spinning => {
                emit!(
                    self,
                    "v_readfirstlane_b32 s10, v1\ns_bfe_u32 s10, s10, 0x3000c"
                );
                emit!(self, "s_cbranch_scc1 {end}\ns_endpgm\n{end}:");
            }
            _ => emit!(
                self,
                "s_call_b64 s[10:11], {end}\ns_branch {end}_on\n{end}:\ns_setpc_b64 s[10:11]\n{end}_on:"
            ),
        }
    }

    fn barrier(&mut self) {
        match self.since(Generation::Gfx12) {
            true => emit!(self, "s_barrier_signal -1\ns_barrier_wait -1"),
            false => emit!(self, "s_barrier"),
        }
    }

    fn exchange_through_lds(&mut self) {
        let (first, second) = (self.vgpr(1), self.vgpr(1));
        emit!(self, "v_lshlrev_b32 v4, 2, v0\nv_lshlrev_b32 v5, 1, v0");
        emit!(
            self,
            "ds_write2st64_b32 v4, v{first}, v{second} offset1:8\nds_write_b16 v5, v{first} offset:4096"
        );
        self.barrier();
        for _ in 0..2 {
            self.offsets(LDS_BYTES, 4);
            for _ in 0..3 {
                let (kind, words) = self.pick(&[
                    ("_b32", 1),
                    ("_b128", 4),
                    ("2_b32", 2),
                    ("_i8", 1),
                    ("_u16_d16", 1),
                ]);
                let offset = if words == 2 {
                    "offset0:9 offset1:1"
                } else {
                    self.pick(&["", "offset:16", "offset:4096"])
                };
                emit!(self, "ds_read{kind} {}, v2 {offset}", self.vgprs(words));
            }
        }
        self.barrier();
    }

    /// Each workgroup sets a flag of its own, and waits for that of the next.
    fn wait_for_next_group(&mut self, groups: u32) {
        let (top, end, flags) = (self.label(), self.label(), COUNTER_BYTES / 2);
        emit!(
            self,
            "s_lshl_b32 s10, s2, 2\nv_mov_b32 v2, s10\nv_mov_b32 v3, 1"
        );
        emit!(self, "global_store_dword v2, v3, s[8:9] offset:{flags}");
        emit!(
            self,
            "s_cmp_eq_u32 s2, {}\ns_cbranch_scc1 {end}\n{top}:",
            groups - 1
        );
        emit!(
            self,
            "global_load_dword v3, v2, s[8:9] offset:{}",
            flags + 4
        );
        emit!(
            self,
            "v_readfirstlane_b32 s10, v3\ns_cmp_eq_u32 s10, 0\ns_cbranch_scc1 {top}\n{end}:"
        );
    }
}
