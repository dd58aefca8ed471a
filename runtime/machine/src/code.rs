//! Machine code, decoded once.

use std::fmt;
use std::sync::{Arc, OnceLock};
use wavetrap_isa::VgprMsb;

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Invalid, Isa, Opcode, Target};

use crate::basic_block::BasicBlock;
use crate::behaviour;
use crate::plumbing::op::Op;

/// What starts at one word.
#[derive(Default)]
struct Decoded {
    op: OnceLock<Result<Arc<Op>, Invalid>>,
    block: OnceLock<Box<BasicBlock>>,
    /// The same for other top bits of VGPR numbers, as a list. The first has zeros there.
    in_other_banks: OnceLock<Box<(VgprMsb, Decoded)>>,
}

impl Decoded {
    #[inline]
    fn in_banks(&self, msb: VgprMsb) -> &Self {
        let (mut own, mut place) = (VgprMsb::ZERO, self);
        while own != msb {
            let next = place
                .in_other_banks
                .get_or_init(|| Box::new((msb, Self::default())));
            (own, place) = (next.0, &next.1);
        }
        place
    }

    fn and_other_banks(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| Some(&it.in_other_banks.get()?.1))
    }
}

/// How many words get their places at once. A library has millions, and a kernel runs few of them.
const PAGE: usize = 256;

type Page = OnceLock<Box<[Decoded; PAGE]>>;

/// Code at an address. Each instruction is decoded when it first runs, and threads share the result.
pub struct Code {
    target: Target,
    base: u64,
    bytes: Box<[u8]>,
    /// For each wave size, a place for each word.
    ops: [OnceLock<Box<[Page]>>; 2],
}

impl Code {
    /// `bytes` at the address `base`.
    pub fn new(target: Target, base: u64, bytes: &[u8]) -> Self {
        Self {
            target,
            base,
            bytes: bytes.into(),
            ops: Default::default(),
        }
    }

    /// The address of its first byte.
    pub fn base(&self) -> u64 {
        self.base
    }

    /// Its bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether an instruction can start at `address`.
    pub fn contains(&self, address: u64) -> bool {
        let offset = address.wrapping_sub(self.base);
        offset < self.bytes.len() as u64 && offset.is_multiple_of(4)
    }

    /// The code as waves of `isa` see it, if it is for their target.
    pub(crate) fn view(&self, isa: Isa) -> Option<View<'_>> {
        let places = || {
            (0..self.bytes.len().div_ceil(4 * PAGE))
                .map(|_| Page::new())
                .collect()
        };
        (isa.target() == self.target).then(|| View {
            isa,
            base: self.base,
            bytes: &self.bytes,
            ops: self.ops[isa.wave_size() as usize].get_or_init(places),
        })
    }

    /// The instructions that have run and whose results are [approximate](Support::Approximate).
    pub fn approximations(&self) -> Vec<Opcode> {
        let pages = self.ops.iter().filter_map(OnceLock::get).flatten();
        let places = pages.filter_map(Page::get).flat_map(|page| page.iter());
        let places = places.flat_map(Decoded::and_other_banks);
        let ops = places.filter_map(|place| place.op.get()?.as_ref().ok());
        let halves = ops
            .flat_map(|op| [Some(op.instruction), op.instruction.second()])
            .flatten();
        let approximate = halves.filter(|it| it.format().has(Trait::Approximate));
        let mut opcodes: Vec<_> = approximate.map(|it| it.opcode()).collect();
        opcodes.sort_unstable();
        opcodes.dedup();
        opcodes
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} bytes for {} at {:#x}",
            self.bytes.len(),
            self.target,
            self.base
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    isa: Isa,
    base: u64,
    bytes: &'a [u8],
    ops: &'a [Page],
}

impl<'a> View<'a> {
    #[inline]
    fn index(&self, address: u64) -> usize {
        // Rotating sends a misaligned address out of range.
        address.wrapping_sub(self.base).rotate_right(2) as usize
    }

    /// The place of the word numbered `index`, if the code has that word.
    #[inline]
    fn place(&self, index: usize) -> Option<&'a Decoded> {
        let new = || Box::new(std::array::from_fn(|_| Decoded::default()));
        let is_inside = index < self.bytes.len().div_ceil(4);
        is_inside.then(|| &self.ops[index / PAGE].get_or_init(new)[index % PAGE])
    }

    /// The instruction at `address`, if that is in this code.
    #[inline]
    pub(crate) fn fetch(&self, address: u64, msb: VgprMsb) -> Option<&'a Result<Arc<Op>, Invalid>> {
        let index = self.index(address);
        let decode = || Op::decode(self.isa, msb, &self.bytes[4 * index..]).map(Arc::new);
        Some(self.place(index)?.in_banks(msb).op.get_or_init(decode))
    }

    /// The basic block that starts there. It may be empty.
    #[inline]
    pub(crate) fn block(&self, address: u64, msb: VgprMsb) -> Option<&'a BasicBlock> {
        let op_at = |offset: u32| {
            self.fetch(address.wrapping_add(offset.into()), msb)?
                .as_ref()
                .ok()
        };
        let place = &self.place(self.index(address))?.in_banks(msb).block;
        Some(place.get_or_init(|| BasicBlock::new(op_at).into()))
    }
}

/// How well the interpreter knows an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Support {
    /// It follows the manuals to the bit.
    Exact,
    /// Hardware's last bits are not documented, and may differ.
    Approximate,
    /// Running it is a [fault](crate::FaultKind::Unsupported).
    Unsupported,
    /// It does not run, because only graphics shaders use it.
    Graphics,
}

impl Support {
    /// The support for an instruction, if `target` has it.
    pub fn of(opcode: Opcode, target: Target) -> Option<Self> {
        let format = opcode.mnemonic(target)?.forms(target).next()?.format();
        Some(match behaviour::of(opcode) {
            None if format.has(Trait::Graphics) => Self::Graphics,
            None => Self::Unsupported,
            Some(_) if format.has(Trait::Approximate) => Self::Approximate,
            Some(_) => Self::Exact,
        })
    }
}
