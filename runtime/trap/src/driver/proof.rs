//! Makes a case's state unknown, and keeps its shadow in step with what the driver does.

use crate::shader;
use std::sync::atomic::Ordering::Relaxed;

use wavetrap_isa::RegisterFile;
use wavetrap_machine::internal::{HwBits, Region, Shadow, Tags};
use wavetrap_machine::{Memory, Wave, Workgroup};
use wavetrap_symbolic::{Bit, Tag, U32, U64};

use super::area::{self, Area, SecondLevel};
use super::program::TBA;
use crate::contract::{Contract, first_field};
use crate::facts::Part;
use crate::input::{Input, Setup, Source};
use crate::location::Location;

/// How far from a record or from TMA an address still counts as relative to it.
const RECORD_REACH: u64 = 1 << 23;
const TMA_REACH: u64 = 1 << 12;

/// For each hwreg, some of its bits.
pub(crate) type HwregMasks = [u32; 64];

/// The symbolic side of one run.
pub(crate) struct Proof {
    pub(crate) shadow: Shadow,
    /// The tags that the workgroup must have afterwards.
    pub(crate) expected: Tags,
    /// For each wave, what its inputs are taken to satisfy.
    pub(crate) assumptions: Vec<Vec<Bit>>,
    /// For each wave, the tags of the answers to its messages.
    pub(super) replies: Vec<[Tag; 2]>,
    pub(super) tma_answers: Vec<[Tag; 2]>,
    tma: U64,
}

/// The term of one word of state.
pub(crate) fn term(tags: &Tags, group: &Workgroup, wave: usize, location: Location) -> U32 {
    let tag = match location {
        Location::Hwreg(id) => return tags.hwreg(&group.waves[wave], id),
        Location::Pc(word) => tags.pc(wave)[usize::from(word)],
        Location::BarrierSignals(_) | Location::BarrierMembers(_) => Tag::CONCRETE,
        _ => Tag(location.read(&tags.group, wave)),
    };
    tag.term(location.read(group, wave))
}

fn unknown(input: Input) -> U32 {
    input.tag().term(0)
}

/// `value`, with the bits of `mask` as inputs.
fn unknown_pair(input: impl Fn(usize) -> Input, value: u64, mask: u64) -> U64 {
    let unknown = U64::from_words([0, 1].map(|word| unknown(input(word))));
    U64::constant(value).replaced(mask, unknown)
}

/// The second level's address.
pub(crate) fn second_tba(contract: &Contract) -> U64 {
    let input = |word| Input::driver(0, Setup::SecondTba, word);
    unknown_pair(input, 0, area::free_tma_bits(contract))
}

/// The address of the second level's memory. The first level only hands it on, so it may be anything.
pub(crate) fn second_tma() -> U64 {
    unknown_pair(|word| Input::driver(0, Setup::SecondTma, word), 0, u64::MAX)
}

/// Whether an address is outside the 4 GiB that has `taken`, and the 4 GiB below.
fn avoids(contract: &Contract, address: U64, taken: u64) -> Bit {
    let high = address.words()[1] & U32::constant(contract.address_hi_mask().into());
    let is =
        |block: u64| high.is_equal(U32::constant(block & u64::from(contract.address_hi_mask())));
    !is(taken >> 32) & !is((taken >> 32).wrapping_sub(1))
}

fn count_up(words: &mut [u32], first: Input) {
    let first = first.tag().0;
    for (word, index) in words.iter_mut().zip(0..) {
        *word = first + index;
    }
}

fn field(tags: &Tags, wave: &Wave, fields: HwBits) -> U32 {
    let (id, mask) = first_field(fields);
    (tags.hwreg(wave, id) & U32::constant(mask.0.into())).right_by(mask.shift() as usize)
}

impl Proof {
    /// `free` gives the bits of each wave's hwregs that may have any value.
    pub(crate) fn new(
        contract: &Contract,
        group: &Workgroup,
        (memory, area, tma): (&Memory, &Area, u64),
        free: impl Fn(&Wave) -> HwregMasks,
    ) -> Self {
        wavetrap_symbolic::trim();
        let tma_input = |word| Input::driver(0, Setup::Tma, word);
        let mut proof = Self {
            shadow: Shadow::new(group, shadow_memory(memory, area), contract.passive_bits()),
            expected: Tags::concrete(group),
            assumptions: vec![Vec::new(); group.waves.len()],
            replies: Vec::new(),
            tma_answers: Vec::new(),
            tma: unknown_pair(tma_input, tma, area::free_tma_bits(contract)),
        };
        for wave in &group.waves {
            proof.make_unknown(wave, Source::State, &free(wave));
            proof.add_pc(contract, wave, area, tma);
            proof.add_regions(contract, wave, area, tma);
        }
        proof.make_lds_unknown(Source::State);
        proof.expect_present_tags();
        proof
    }

    /// Takes the tags as they are now for those that the workgroup must have afterwards.
    pub(crate) fn expect_present_tags(&mut self) {
        self.expected.reset_to(&self.shadow.tags);
    }

    fn make_unknown(&mut self, wave: &Wave, source: fn(Location) -> Source, free: &HwregMasks) {
        let input = |location| Input {
            wave: wave.index(),
            source: source(location),
        };
        let own = &mut self.shadow.tags.group.waves[wave.index()];
        count_up(own.sgprs_mut(), input(Location::Sgpr(0)));
        for file in [RegisterFile::Ttmp, RegisterFile::Exec, RegisterFile::M0] {
            count_up(own.file_mut(file), input(Location::Scalar(file, 0)));
        }
        for file in [RegisterFile::Vgpr, RegisterFile::Agpr] {
            for index in 0.. {
                let Some(lanes) = own.vector_mut(file, index) else {
                    break;
                };
                count_up(
                    lanes,
                    input(Location::Vector {
                        file,
                        index,
                        lane: 0,
                    }),
                );
            }
        }
        for (id, &mask) in (0..).zip(free).filter(|(_, mask)| **mask != 0) {
            let bits = unknown(input(Location::Hwreg(id))) & U32::constant(mask.into());
            self.shadow.tags.set_hwreg(wave, id, u32::MAX, bits);
        }
        self.shadow.tags.install_handler(wave, self.tma);
    }

    fn make_lds_unknown(&mut self, source: fn(Location) -> Source) {
        let source = source(Location::Lds(0));
        count_up(self.shadow.tags.group.lds_mut(), Input { wave: 0, source });
    }

    fn add_pc(&mut self, contract: &Contract, wave: &Wave, area: &Area, tma: u64) {
        let input = |word| Input {
            wave: wave.index(),
            source: Source::State(Location::Pc(word as u8)),
        };
        let pc = unknown_pair(
            input,
            0,
            u64::from(contract.address_hi_mask()) << 32 | 0xffff_fffc,
        );
        self.shadow
            .tags
            .set_pc(wave.index(), pc.words().map(Tag::of));
        let assumptions = &mut self.assumptions[wave.index()];
        // Some instruction follows the one at the PC.
        let is_last = pc.is_equal(U64::constant(contract.machine.address_mask() & !3));
        assumptions.push(avoids(contract, pc, TBA) & !is_last);
        if contract.reads_shader() {
            let taken = [
                area.span().start,
                tma,
                0,
                1 << 32,
                contract.upper_half(),
                contract.upper_half() + (1 << 32),
            ];
            assumptions.extend(taken.map(|it| avoids(contract, pc, it)));
            self.shadow.regions.push(Region {
                wave: wave.index(),
                near: shader::around(wave.pc),
                base: wave.pc,
                tags: pc.words().map(Tag::of),
            });
        }
    }

    fn add_regions(&mut self, contract: &Contract, wave: &Wave, area: &Area, tma: u64) {
        let avoids = |address, taken| avoids(contract, address, taken);
        let index = wave.index();
        let start = area.records[index].start;
        let address = |word| Input::driver(index, Setup::Address, word);
        let record = unknown_pair(address, start, area::free_address_bits(contract));
        for (base, term, reach) in [(start, record, RECORD_REACH), (tma, self.tma, TMA_REACH)] {
            let base = contract.machine.canonical(base);
            self.shadow.regions.push(Region {
                wave: index,
                near: base.saturating_sub(reach)..base.saturating_add(reach),
                base,
                tags: term.words().map(Tag::of),
            });
            let is_mappable = avoids(term, 1 << 32) & avoids(term, contract.upper_half());
            self.assumptions[index].push(is_mappable);
        }
        // The handlers, the save area and what TMA points to must not overlap.
        self.assumptions[index].extend([
            avoids(record, 0),
            avoids(record, TBA),
            avoids(record, tma),
            avoids(self.tma, TBA),
            avoids(self.tma, area::top(contract, false)),
        ]);

        let noise = |_| Input::driver(index, Setup::Noise, 0);
        let reply = area.reply(contract, index, 0);
        let reply = unknown_pair(noise, reply, u64::from(area::noise_bits(contract)) << 32);
        self.replies.push(
            reply
                .replaced(area::free_address_bits(contract), record)
                .words()
                .map(Tag::of),
        );
        self.tma_answers
            .push(self.shadow.tags.install_handler(wave, self.tma));
    }

    /// Makes the addresses unknown that the first level finds at `tma`.
    pub(crate) fn add_second_level(&mut self, contract: &Contract, tma: u64, second: SecondLevel) {
        let store = |offset: u32, term: U64| {
            let words = self.shadow.memory.words(tma + u64::from(offset), 2);
            for (word, term) in words.expect("it is mapped").iter().zip(term.words()) {
                word.store(Tag::of(term).0, Relaxed);
            }
        };
        store(contract.trap.second_tma_offset, second_tma());
        if second.tba.is_some() {
            let tba = second_tba(contract);
            store(contract.trap.second_tba_offset, tba);
            self.assumptions[0].push(avoids(contract, tba, TBA) & !tba.is_zero());
        }
    }

    /// Takes it that no flag of `wave` which is unknown is also enabled, since that would be a trap of its own.
    pub(crate) fn assume_no_exception(&mut self, contract: &Contract, wave: &Wave) {
        let Contract { machine, trap, .. } = contract;
        for (flags, enables) in [
            (machine.exceptions, machine.exception_enables),
            (trap.watch_flags, trap.watch_enable),
        ] {
            if flags.exists() && enables.exists() {
                let [flags, enables] =
                    [flags, enables].map(|it| field(&self.shadow.tags, wave, it));
                let raised = flags & enables & U32::constant(flags.unknown_bits());
                self.assumptions[wave.index()].push(raised.is_zero());
            }
        }
    }

    /// Follows the launch of the restore's waves.
    pub(super) fn launch(&mut self, contract: &Contract, group: &Workgroup) {
        for wave in &group.waves {
            self.make_unknown(wave, Source::Launch, &contract.passive_bits());
            self.shadow.answer(wave, None, self.replies[wave.index()]);
        }
        self.make_lds_unknown(Source::Launch);
    }

    /// Gives a wave the tags of its record, as [`Record::load`](crate::Record::load) has given it the `words`.
    pub(super) fn load_record(
        &mut self,
        contract: &Contract,
        area: &Area,
        wave: &Wave,
        words: &[u32],
    ) {
        let (index, tags) = (wave.index(), &mut self.shadow.tags);
        let (record, saved) = (area.record(index), area.read(&self.shadow.memory, index));
        record.load(contract, &saved, &mut tags.group.waves[index]);
        if index == area.first {
            tags.group
                .lds_mut()
                .copy_from_slice(record.part(&saved, Part::Lds));
        }
        let term = |location| {
            record
                .word_of(location)
                .map(|at| Tag(saved[at]).term(words[at]))
        };
        let pc = [0, 1].map(|word| term(Location::Pc(word)).map_or(Tag::CONCRETE, Tag::of));
        tags.set_pc(index, pc);
        for &(id, _) in &contract.kept {
            term(Location::Hwreg(id))
                .into_iter()
                .for_each(|it| tags.set_hwreg(wave, id, u32::MAX, it));
        }
        let holder = term(Location::ttmp(contract.trap.ib_sts_ttmp).as_saved());
        for (((id, mask), place), holder) in contract.ib_sts_places().zip(holder.iter().cycle()) {
            let field = holder
                .right_by(place.shift() as usize)
                .left_by(mask.shift() as usize);
            tags.set_hwreg(wave, id, mask.0, field);
        }
    }

    /// Follows a wave's write to the first word of LDS.
    pub(super) fn write_lds(&mut self, input: Input) {
        for tags in [&mut self.shadow.tags, &mut self.expected] {
            tags.group.lds_mut()[0] = input.tag().0;
        }
    }
}

/// Memory with the same regions, in which each word of a record is an input.
fn shadow_memory(memory: &Memory, area: &Area) -> Memory {
    let mut shadow = Memory::default();
    for region in memory.regions() {
        let mapped = shadow.map(region.start, region.end - region.start);
        mapped.expect("the same regions have been mapped once");
    }
    for wave in 0..area.records.len() {
        let first = Input::driver(wave, Setup::Record, 0).tag().0;
        for (word, index) in area.words(&shadow, wave).iter().zip(0..) {
            word.store(first + index, Relaxed);
        }
    }
    shadow
}
