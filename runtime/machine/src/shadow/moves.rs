//! Follows the instructions that only move words, by running them on the tags.

use std::ops::Range;

use wavetrap_isa::{RegisterFile, Role};
use wavetrap_symbolic::{Tag, U64, remember};

use super::tags::{ADDRESS_CHECK, key_of, pair};
use super::{Reliance, Shadow};
use crate::plumbing::op::Op;
use crate::simd::lanes_in;
use crate::wave::scalars::{Scalar, slot};
use crate::{Code, NoHost, Surroundings, Wave};

/// The operands of an instruction that moves words.
pub(super) struct Move {
    /// A scalar pair that holds an address, or the first two words of a buffer's descriptor.
    base: Option<Scalar>,
    /// The other scalar registers that choose what moves, and where to.
    controls: Vec<Scalar>,
    /// The rows of the lanes' addresses or offsets.
    address_rows: Range<usize>,
    /// Whether those are whole addresses.
    has_lane_bases: bool,
    /// The scalar registers that it stores, and those that it loads.
    stored: Vec<Scalar>,
    loaded: Vec<Scalar>,
    /// Whether M0 chooses among the scalar registers.
    is_indexed: bool,
    uses_exec: bool,
}

fn scalars(op: &Op, role: Role) -> Vec<Scalar> {
    let first = op.storage(role).scalar().into_iter();
    first
        .flat_map(|it| (0..op.words(role) as u8).map(move |at| it.plus(at)))
        .collect()
}

fn rows(op: &Op, role: Role) -> Range<usize> {
    op.storage(role)
        .row()
        .map_or(0..0, |row| row..row + op.words(role))
}

impl Move {
    pub(super) fn new(op: &Op) -> Self {
        let reads = |file| op.instruction.direct_reads().any(|it| it.file == file);
        let (saddr, descriptor) = (scalars(op, Role::Saddr), scalars(op, Role::Rsrc));
        let (base, mut controls) = match (&saddr[..], &descriptor[..]) {
            ([first, _], _) if *first != Scalar::ZERO => (Some(*first), Vec::new()),
            (_, [first, _, rest @ ..]) => (Some(*first), rest.to_vec()),
            _ => (None, saddr),
        };
        controls.extend(
            [Role::Soffset, Role::Src1]
                .into_iter()
                .flat_map(|it| scalars(op, it)),
        );
        let stored = scalars(op, Role::Data0);
        let m0 = Scalar::fixed(slot::M0);
        let is_lds_dma = op.instruction.is(wavetrap_isa::InstructionClass::LdsDma);
        controls.extend(((reads(RegisterFile::M0) || is_lds_dma) && stored != [m0]).then_some(m0));
        Self {
            has_lane_bases: base.is_none() && op.words(Role::Addr) == 2,
            base,
            controls,
            address_rows: rows(op, Role::Addr),
            stored,
            loaded: scalars(op, Role::Dst),
            is_indexed: !op.is_vector() && !op.accesses_memory(),
            uses_exec: op.is_vector()
                && op.instruction.opcode() != wavetrap_isa::Opcode::VReadlaneB32,
        }
    }
}

impl Shadow {
    pub(super) fn move_words(&mut self, wave: &Wave, op: &Op, operands: &Move, code: &[&Code]) {
        self.check_controls(wave, operands);
        if operands.is_indexed {
            return self.move_scalars(wave, code);
        }
        let is_control = |scalar: &Scalar| {
            let is_base = |first: Scalar| *scalar == first || *scalar == first.plus(1);
            operands.base.is_some_and(is_base) || operands.controls.contains(scalar)
        };
        if operands.stored.iter().any(is_control) {
            return self.note(wave, Reliance::Unfollowed);
        }
        let is_data = |row: usize| {
            [Role::Data0, Role::Data1]
                .iter()
                .any(|&it| rows(op, it).contains(&row))
        };
        let own = &mut self.tags.group.waves[wave.index()];
        if operands
            .address_rows
            .clone()
            .any(|row| is_data(row) || row >= own.rows.len())
        {
            return self.note(wave, Reliance::Unfollowed);
        }

        let address_tags = own.rows[operands.address_rows.clone()].to_vec();
        let real = &wave.rows[operands.address_rows.clone()];
        own.rows[operands.address_rows.clone()].copy_from_slice(real);
        // For this one instruction, the scalar registers that are not data hold their values.
        let mut tags = own.scalars;
        own.scalars = wave.scalars;
        for &scalar in &operands.stored {
            own.scalars.set_word(scalar, tags.word(scalar));
        }
        self.run_on_tags(wave, code);
        let own = &mut self.tags.group.waves[wave.index()];
        for &scalar in &operands.loaded {
            tags.set_word(scalar, own.scalars.word(scalar));
        }
        own.scalars = tags;
        for (row, tags) in operands.address_rows.clone().zip(address_tags) {
            match rows(op, Role::Dst).contains(&row) {
                true => {
                    lanes_in(!wave.active()).for_each(|lane| own.rows[row].0[lane] = tags.0[lane])
                }
                false => own.rows[row] = tags,
            }
        }
    }

    /// `s_movrel` runs with tags in every scalar register but M0.
    fn move_scalars(&mut self, wave: &Wave, code: &[&Code]) {
        self.tags.group.waves[wave.index()].set_m0(wave.m0());
        self.run_on_tags(wave, code);
        self.tags.group.waves[wave.index()].set_m0(Tag::CONCRETE.0);
    }

    /// Runs the wave's next instruction on the tags.
    fn run_on_tags(&mut self, wave: &Wave, code: &[&Code]) {
        let (index, flag) = (wave.index(), wave.facts.buffer_out_of_range);
        let own = &mut self.tags.group.waves[index];
        own.take_modes_of(wave);
        if own.is(flag) {
            own.clear(flag);
        }
        let mut surroundings = Surroundings {
            code,
            memory: &self.memory,
            host: &mut NoHost,
        };
        // The plain run meets the same fault next, and reports it.
        let _ = self.tags.group.run_wave(index, &mut surroundings, 1);
        if self.tags.group.waves[index].is(flag) {
            for &(id, mask) in flag.0 {
                self.tags.forget_bits(wave, id, mask.0);
            }
        }
    }

    fn check_controls(&mut self, wave: &Wave, operands: &Move) {
        if operands.uses_exec {
            self.concretise_exec(wave);
        }
        for &scalar in &operands.controls {
            self.concretise_scalar(wave, scalar);
        }
        if let Some(first) = operands.base {
            let storage = crate::storage::Storage::Pair(first);
            let (tags, value) = self.tags.operand(wave, storage, 0);
            let simpler = self.check_address(wave, tags, value);
            self.tags.set_scalar(wave, storage, simpler);
        }
        self.check_lane_addresses(wave, operands);
    }

    fn check_lane_addresses(&mut self, wave: &Wave, operands: &Move) {
        let rows = operands.address_rows.clone();
        let at = |row: usize| crate::storage::Storage::Rows(row as u16);
        if operands.has_lane_bases {
            for lane in lanes_in(wave.active()) {
                let (tags, value) = self.tags.operand(wave, at(rows.start), lane);
                let simpler = self.check_address(wave, tags, value);
                for (row, tag) in rows.clone().zip(simpler) {
                    self.tags.set_lane(wave, row, lane, tag);
                }
            }
            return;
        }
        for row in rows {
            if !self.tags.is_row_concrete(wave, row) {
                for lane in lanes_in(wave.active()) {
                    let ([tag, _], value) = self.tags.word(wave, at(row), lane);
                    self.concretise(wave, tag, value as u32);
                }
            }
        }
    }

    /// Relies on the address in a pair lying at one distance from its region, and on the bits above it
    /// being fixed. It gives the pair's tags in that simple form, so that a loop's terms do not grow.
    fn check_address(&mut self, wave: &Wave, tags: [Tag; 2], value: u64) -> [Tag; 2] {
        let (address, mask) = (wave.facts.canonical(value), wave.facts.address_mask());
        let mut regions = self.regions.iter();
        let region = regions.find(|it| it.wave == wave.index() && it.near.contains(&address));
        let (base, base_tags) = region.map_or((0, [Tag::CONCRETE; 2]), |it| (it.base, it.tags));
        let distance = address.wrapping_sub(base);
        let key = [
            key_of(tags[0], value as u32),
            key_of(tags[1], (value >> 32) as u32),
            key_of(base_tags[0], base as u32),
            key_of(base_tags[1], (base >> 32) as u32),
            distance,
            value & !mask | mask >> 32,
            ADDRESS_CHECK,
        ];
        let (simpler, holds) = remember(key, || {
            let ideal = pair(base_tags, base).plus(U64::constant(distance));
            let ideal = U64::constant(value).replaced(mask, ideal);
            let holds = pair(tags, value).is_equal(ideal);
            (ideal.words().map(Tag::of), holds)
        });
        self.note(wave, Reliance::Address(holds));
        simpler
    }
}
