//! Finds a dump's addresses in the code and in the handler.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use wavetrap::isa::{Instruction, Isa, Target, decode};
use wavetrap::object::{self, CodeObject};
use wavetrap::trap::dump::{Dump, DumpedWave};

use crate::input::{CodeArgs, Input, Piece, PieceArgs, TargetArgs, objects};

/// A code object is loaded at such a boundary, and a lone kernel starts at the second.
const PAGE: u64 = 4096;
const KERNEL_ALIGNMENT: u64 = 256;
/// How many different PCs are used to work out where code is loaded.
const MOST_CLUES: usize = 64;

pub(super) enum Code {
    /// The file of a code object that is known to parse.
    Object(Vec<u8>),
    Piece(Piece),
}

/// What the code has at one address.
#[derive(Clone)]
pub(super) struct Spot {
    pub instruction: Option<Instruction>,
    /// Its symbol or its handler, with the offset from that.
    pub name: String,
    pub source: Option<String>,
}

impl Code {
    /// The processor of a file that has code objects for just one.
    pub(super) fn only_target(input: &Input) -> Option<Target> {
        let mut targets = Vec::new();
        let any = TargetArgs {
            target: None,
            wave64: false,
        };
        objects::each(input, &any, |object| {
            targets.push(object.target());
            Ok(())
        })
        .ok()?;
        targets.dedup();
        <[Target; 1]>::try_from(targets)
            .ok()
            .map(|[it]| it)
            .filter(|it| !it.is_generic())
    }

    pub(super) fn read_all(path: &Path, input: &Input, target: TargetArgs) -> Result<Vec<Self>> {
        if !object::is_container(input.bytes()) {
            let options = PieceArgs {
                code: CodeArgs::for_target(target),
                source: Default::default(),
            };
            return Ok(vec![Self::Piece(options.read_one(path, input)?)]);
        }
        let mut all = Vec::new();
        objects::each(input, &target, |object| {
            all.push(Self::Object(object.bytes().to_vec()));
            Ok(())
        })?;
        Ok(all)
    }

    fn object(&self) -> Option<CodeObject<'_>> {
        match self {
            Self::Object(file) => CodeObject::parse(file).ok(),
            Self::Piece(_) => None,
        }
    }

    pub(super) fn target(&self) -> Option<Target> {
        match self {
            Self::Piece(piece) => Some(piece.isa.target()),
            Self::Object(_) => self.object().map(|it| it.target()),
        }
    }

    /// Each run of instructions, after its address.
    fn sections(&self) -> Vec<(u64, &[u8])> {
        match (self, self.object()) {
            (Self::Piece(piece), _) => vec![(0, &piece.bytes)],
            (_, object) => {
                let sections = object
                    .iter()
                    .flat_map(|it| it.sections())
                    .filter(|it| it.executable);
                sections.map(|it| (it.address, it.bytes)).collect()
            }
        }
    }

    /// The addresses at which it may be loaded, each with how many of `waves` then stand at one of its instructions.
    fn bases(&self, waves: &BTreeMap<u64, &DumpedWave>, isa: Isa) -> HashMap<u64, usize> {
        let alignment = if matches!(self, Self::Object(_)) {
            PAGE
        } else {
            KERNEL_ALIGNMENT
        };
        let mut by_offset = HashMap::<_, Vec<_>>::new();
        for (pc, wave) in waves {
            by_offset
                .entry(pc % alignment)
                .or_default()
                .push((pc, wave));
        }
        let mut bases = HashMap::new();
        for (start, bytes) in self.sections() {
            let mut offset = 0;
            while let Some(rest) = bytes.get(offset..).filter(|it| !it.is_empty()) {
                let (address, size) = (
                    start.wrapping_add(offset as u64),
                    decode(isa, rest).map(|it| it.size()),
                );
                let here = by_offset.get(&(address % alignment)).into_iter().flatten();
                for (pc, wave) in here.filter(|_| size.is_ok()) {
                    // A dump's second word is the next instruction's, or none, after one of a single word.
                    if wave
                        .code
                        .iter()
                        .zip(rest)
                        .take(size.unwrap_or(0))
                        .all(|(a, b)| a == b)
                    {
                        *bases.entry(pc.wrapping_sub(address)).or_default() += 1;
                    }
                }
                offset += size.unwrap_or(4);
            }
        }
        bases
    }
}

/// Code, and the address that its own count from.
pub(super) struct Loaded {
    pub code: Code,
    pub base: u64,
}

impl Loaded {
    /// The one of `all` that has the most of the dump's PCs, at the address that gives it those.
    pub(super) fn among(
        all: Vec<Code>,
        dump: &Dump,
        base: Option<u64>,
        handler: Option<&Self>,
    ) -> Result<Self, String> {
        // Where the waves run several code objects, the dump does not say which is meant.
        let mut named = dump.waves.iter().filter_map(|it| it.load_address);
        let base = base.or_else(|| named.next().filter(|&first| named.all(|it| it == first)));
        let isa = dump
            .waves
            .first()
            .map_or(dump.target.into(), |it| it.isa(dump.target));
        let mut clues = BTreeMap::new();
        let trapped = DumpedWave::default();
        for wave in &dump.waves {
            let clue = wave
                .trapped_at(dump.target)
                .map(|pc| (pc, &trapped))
                .or(wave.pc.map(|pc| (pc, wave)));
            let clue = clue.filter(|(pc, _)| {
                clues.len() < MOST_CLUES && !handler.is_some_and(|it| it.has(*pc))
            });
            clues.extend(clue);
        }
        if let (Some(base), 1) = (base, all.len()) {
            return Ok(Self {
                code: all.into_iter().next().ok_or("there is no code")?,
                base,
            });
        }
        let mut fits = Vec::new();
        for (index, code) in all.iter().enumerate() {
            let bases = code.bases(&clues, isa).into_iter();
            let bases = bases.filter(|(it, _)| base.is_none_or(|base| base == *it));
            fits.extend(bases.map(|(base, count)| (count, index, base)));
        }
        let most = fits.iter().map(|(count, ..)| *count).max();
        fits.retain(|(count, ..)| Some(*count) == most);
        match fits[..] {
            [(_, index, base)] => Ok(Self { code: { all }.swap_remove(index), base }),
            [] => Err("no wave's PC fits `--code`; check that file, or give its load address with `--base`".into()),
            _ => Err(format!(
                "the PCs fit `--code` in {} ways; name the one code object, and give its load address with `--base`",
                fits.len()
            )),
        }
    }

    fn bytes_at(&self, pc: u64) -> Option<&[u8]> {
        let address = pc.wrapping_sub(self.base);
        self.code.sections().into_iter().find_map(|(start, bytes)| {
            let offset = usize::try_from(address.checked_sub(start)?).ok()?;
            bytes.get(offset..).filter(|it| !it.is_empty())
        })
    }

    fn has(&self, pc: u64) -> bool {
        self.bytes_at(pc).is_some()
    }

    pub(super) fn spot(&self, isa: Isa, pc: u64) -> Option<Spot> {
        let (instruction, address) = (
            decode(isa, self.bytes_at(pc)?).ok(),
            pc.wrapping_sub(self.base),
        );
        let (name, source) = match &self.code {
            Code::Piece(piece) => {
                let position = piece.position(address as usize);
                (
                    format!("{}+{address:#x}", piece.name),
                    position.map(|it| it.to_string()),
                )
            }
            Code::Object(_) => {
                let object = self.code.object()?;
                let symbol = object.symbols().iter().rfind(|it| it.address <= address);
                let name = symbol
                    .map(|it| format!("{}+{:#x}", it.name.escape_debug(), address - it.address));
                let line = object.source_line(address);
                (
                    name.unwrap_or(format!("{address:#x}")),
                    line.map(|it| it.to_string()),
                )
            }
        };
        Some(Spot {
            instruction,
            name,
            source,
        })
    }
}
