//! What the sanitizer needs of each instruction, worked out when that first runs.

use std::cell::OnceCell;

use wavetrap_hazards::{Assumptions, Engine, LdsOverlap, Profile};
use wavetrap_isa::registers::Counter;
use wavetrap_isa::{
    Access, AddressSpace, Decoder, Flow, Instruction, InstructionClass as Class, Opcode, Register,
    RegisterFile, Role, VgprMsb,
};

use super::undefined::RegisterList;
use crate::kernel::Dispatch;
use crate::plumbing::op::Op;
use crate::plumbing::{slow_path, split_index};
use crate::reach::may_reach;
use crate::{Code, Wave};

const ADDRESS_ROLES: [Role; 5] = [
    Role::Addr,
    Role::Saddr,
    Role::Soffset,
    Role::Rsrc,
    Role::LdsAddress,
];

/// The most instructions of a loop that only waits for a word to change.
const LONGEST_POLL: usize = 24;

pub(super) struct Summary {
    pub(super) reads: RegisterList,
    pub(super) writes: RegisterList,
    /// The registers that choose what it accesses.
    pub(super) addresses: RegisterList,
    pub(super) is_cross_lane: bool,
    pub(super) is_barrier: bool,
    pub(super) writes_exec: bool,
    /// Whether it needs nothing but its registers to be followed.
    pub(super) is_plain: bool,
    /// Whether M0 chooses its registers.
    pub(super) is_relative: bool,
    pub(super) access: Option<AccessSummary>,
    pub(super) banks: VgprMsb,
    pub(super) profile: Profile,
}

/// How an instruction accesses memory.
#[derive(Clone, Copy)]
pub(super) struct AccessSummary {
    pub(super) is_atomic: bool,
    pub(super) is_exchange: bool,
    /// Whether it may be an atomic load or store.
    pub(super) is_coherent: bool,
    pub(super) returns: bool,
    /// Whether it moves data between memory and LDS, beside the wave's other accesses to LDS.
    pub(super) is_transfer: bool,
    /// What counts its access to memory, and its access to LDS.
    pub(super) memory_counter: Option<Counter>,
    pub(super) lds_counter: Option<Counter>,
}

pub(super) struct Summaries<'a> {
    pub(super) engine: Engine,
    /// For each piece of code, a place for each word.
    known: Vec<(&'a Code, Vec<OnceCell<Box<Summary>>>)>,
}

impl<'a> Summaries<'a> {
    pub(super) fn new(dispatch: &'a Dispatch) -> Self {
        let target = dispatch.isa().target();
        let mut assumptions = Assumptions::for_kernels(target);
        assumptions.xnack &= dispatch.layout.may_replay;
        assumptions.lds_overlap = LdsOverlap::Never;
        let places = |code: &Code| (0..code.bytes().len().div_ceil(4)).map(|_| OnceCell::new());
        let known = dispatch.code().iter();
        Self {
            engine: Engine::new(target, assumptions),
            known: known.map(|code| (code, places(code).collect())).collect(),
        }
    }

    /// The place for the instruction at `pc`, with its code.
    #[inline]
    fn place(&self, pc: u64) -> (&Code, &OnceCell<Box<Summary>>) {
        let mut all = self.known.iter();
        let found = all.find_map(|(code, places)| {
            Some((
                *code,
                places.get(pc.wrapping_sub(code.base()) as usize / 4)?,
            ))
        });
        found.expect("a wave runs only the dispatch's code")
    }

    /// That of an instruction which has run.
    #[inline]
    pub(super) fn get(&self, pc: u64) -> Option<&Summary> {
        self.place(pc).1.get().map(|it| &**it)
    }

    /// That of the instruction at the wave's PC, with the registers that it names.
    pub(super) fn of(&self, wave: &Wave, op: &Op) -> &Summary {
        (self.place(wave.pc).1).get_or_init(|| self.summarise(wave, op, [0; 2]).into())
    }

    /// That of the instruction at the wave's PC, with the registers that MODE and M0 choose now.
    #[cold]
    pub(super) fn as_indexed(&self, wave: &Wave, op: &Op) -> Summary {
        let offsets = match op.instruction.opcode() {
            Opcode::SMovrelsB32 | Opcode::SMovrelsB64 => [wave.m0(), 0],
            Opcode::SMovreldB32 | Opcode::SMovreldB64 => [0, wave.m0()],
            Opcode::SMovrelsd2B32 | Opcode::VSwaprelB32 => split_index(wave),
            _ => [0; 2],
        };
        let indexed = slow_path::indexed(wave, op);
        self.summarise(wave, indexed.as_ref().unwrap_or(op), offsets)
    }

    /// `offsets` are added to the numbers of the first source and of the destination.
    fn summarise(&self, wave: &Wave, op: &Op, offsets: [u32; 2]) -> Summary {
        let instruction = &op.instruction;
        let profile = self.engine.profile_in_banks(*instruction, wave.vgpr_msb);
        let access = AccessSummary::new(&profile, self.place(wave.pc).0, wave.pc);
        // Only an index makes an instruction read a whole file.
        let reads_file = |it: Register| it.words > 32;
        let is_relative = instruction.flow() == Flow::Next
            && instruction.hwreg_writes().all(|_| op.is_vector())
            && instruction.reads().any(reads_file);
        let writes_exec = (instruction.direct_writes()).any(|it| it.file == RegisterFile::Exec);
        let is_barrier = instruction.is(Class::Barrier);
        let is_plain = access.is_none()
            && instruction.flow() == Flow::Next
            && profile.waits().is_empty()
            && profile.counters().next().is_none()
            && !is_barrier
            && !is_relative;
        let mut summary = Summary {
            reads: RegisterList::default(),
            writes: RegisterList::default(),
            addresses: RegisterList::default(),
            is_cross_lane: instruction.is(Class::CrossLane),
            is_barrier,
            writes_exec,
            is_plain,
            is_relative,
            access,
            banks: wave.vgpr_msb,
            profile,
        };
        for half in [Some(op), op.second.as_deref()].into_iter().flatten() {
            summary.add_operands(wave, half, offsets);
            summary.add_unnamed(wave, half);
        }
        summary
    }
}

impl Summary {
    fn add_operands(&mut self, wave: &Wave, op: &Op, offsets: [u32; 2]) {
        for operand in op.instruction.operands() {
            let Some(register) = operand.register() else {
                continue;
            };
            let offset = match operand.role {
                Role::Src0 => offsets[0],
                Role::Dst => offsets[1],
                _ => 0,
            };
            let is_kept =
                !self.is_relative && op.instruction.reads().any(|it| it.overlaps(register));
            let lists = [
                (&mut self.reads, operand.access != Access::Write || is_kept),
                (&mut self.writes, operand.access != Access::Read),
                (
                    &mut self.addresses,
                    self.access.is_some() && ADDRESS_ROLES.contains(&operand.role),
                ),
            ];
            for (list, _) in lists.into_iter().filter(|(_, is_in)| *is_in) {
                list.add(wave, op.storage(operand.role), register.words, offset);
            }
        }
    }

    fn add_unnamed(&mut self, wave: &Wave, op: &Op) {
        let format = op.instruction.format();
        let uses_m0 = format.reads(RegisterFile::M0) || op.instruction.is(Class::LdsDma);
        for file in [RegisterFile::Scc, RegisterFile::Vcc, RegisterFile::M0] {
            if format.reads(file) {
                self.reads.add_file(wave, file);
            }
            if format.writes(file) {
                self.writes.add_file(wave, file);
            }
        }
        if self.is_relative || (uses_m0 && self.access.is_some()) {
            self.addresses.add_file(wave, RegisterFile::M0);
        }
    }
}

impl AccessSummary {
    fn new(profile: &Profile, code: &Code, pc: u64) -> Option<Self> {
        let instruction = profile.instruction();
        let (loads, stores) = (loads(instruction), stores(instruction));
        if !loads && !stores {
            return None;
        }
        let counters = || profile.counters().map(|(counter, _)| counter);
        let counts_lds = |it: &Counter| matches!(it, Counter::Lgkm | Counter::Ds);
        // A scalar load is taken to be done at once.
        let first = counters().next().filter(|_| !instruction.is(Class::Smem));
        let is_atomic = instruction.is(Class::Atomic);
        Some(Self {
            is_atomic,
            is_exchange: instruction.is(Class::Exchange),
            is_coherent: instruction.is(Class::Coherent)
                || (!stores && polls(instruction, code, pc)),
            returns: instruction.operands().any(|it| it.access != Access::Read),
            is_transfer: loads && stores && !is_atomic,
            memory_counter: first,
            lds_counter: counters().find(counts_lds).or(first),
        })
    }
}

/// Whether a kernel has any instruction by which a wave may learn what another workgroup has done.
pub(super) fn may_acquire(dispatch: &Dispatch) -> bool {
    let acquires = |instruction: &Instruction, code: &Code, pc| {
        let returns = instruction.operands().any(|it| it.access != Access::Read);
        let is_atomic = instruction.is(Class::Atomic) || instruction.is(Class::Coherent);
        returns && loads(instruction) && (is_atomic || polls(instruction, code, pc))
    };
    let (code, isa) = (dispatch.code(), dispatch.isa());
    dispatch.has_clusters() || may_reach(code, isa, dispatch.first_pc(), acquires)
}

const SPACES: [AddressSpace; 3] = [
    AddressSpace::Global,
    AddressSpace::Scratch,
    AddressSpace::Lds,
];

fn loads(instruction: &Instruction) -> bool {
    SPACES.into_iter().any(|it| instruction.loads_from(it))
}

fn stores(instruction: &Instruction) -> bool {
    SPACES.into_iter().any(|it| instruction.stores_to(it))
}

/// Whether a load is all that a short loop accesses, always at one address. Only an atomic or a
/// volatile load stays in such a loop, though its bits may not show it.
fn polls(load: &Instruction, code: &Code, pc: u64) -> bool {
    let from = |address: u64| {
        let bytes = code
            .bytes()
            .get(address.wrapping_sub(code.base()) as usize..);
        let decoded = Decoder::new(load.isa(), bytes.unwrap_or_default()).take(LONGEST_POLL);
        decoded.map_while(move |(offset, it)| Some((address + offset as u64, it.ok()?)))
    };
    let back =
        from(pc).find_map(|(at, it)| Some((it.branch_target(at).filter(|&to| to <= pc)?, at)));
    let Some((top, bottom)) = back else {
        return false;
    };
    let addresses = ADDRESS_ROLES.map(|role| load.operand(role).and_then(|it| it.register()));
    let disturbs = |it: &Instruction| {
        let moves = |written: Register| addresses.iter().flatten().any(|it| it.overlaps(written));
        loads(it) || stores(it) || it.is(Class::Barrier) || it.direct_writes().any(moves)
    };
    let mut body = from(top).take_while(|(at, it)| *at == pc || !disturbs(it));
    body.any(|(at, _)| at == bottom)
}
