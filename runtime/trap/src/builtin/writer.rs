//! The registers that the handlers use, and the steps that their parts share.

use crate::facts::Part;
use crate::record::Record;
use wavetrap_analysis::{Entry, mended};
use wavetrap_hazards::Assumptions;
use wavetrap_isa::registers::{Field, gpr_alloc, hwreg, lds_alloc};
use wavetrap_isa::{Feature, Isa, Target};
use wavetrap_machine::Allocation;
use wavetrap_machine::internal::{HwBits, Mask};
use wavetrap_typed::operands::{EXEC, Tuple, VCC, files::Ttmp};
use wavetrap_typed::targets::Gfx8To125x;
use wavetrap_typed::{Asm, Label, Modifiers, inline, ttmp};

use super::families::on;
use crate::contract::{Contract, HwField, first_field};

pub(super) type Word = Tuple<Ttmp, 1>;
pub(super) type Pair = Tuple<Ttmp, 2>;

// These TTMPs are free at entry, besides `Writer::status` and `Writer::address`.
pub(super) const PC: Pair = ttmp![0:1];
pub(super) const SPARE: Pair = ttmp![2:3];

// These TTMPs are free while those that survive are in the record.
pub(super) const IS_FIRST: Word = ttmp![4];
pub(super) const TEMP: Word = ttmp![5];
pub(super) const RECORD: Pair = ttmp![6:7];

/// These TTMPs do not survive on gfx1250, and so are free there throughout.
pub(super) const UNKEPT: [Word; 2] = [numbered(10), numbered(13)];

/// Where STATUS is copied to on a target whose second level gets no copy.
const SPARE_STATUS: Word = ttmp![8];

pub(super) struct Writer {
    pub(super) asm: Asm<Gfx8To125x>,
    pub(super) contract: Contract,
    /// The copy of STATUS, or of STATE_PRIV, as the wave had it.
    pub(super) status: Word,
    /// The pair that addresses memory, and that in the end takes the second level's TMA.
    pub(super) address: Pair,
}

/// A TTMP that the spec names.
pub(super) const fn numbered<const N: u8>(index: u32) -> Tuple<Ttmp, N> {
    match Tuple::new(index as u8) {
        Ok(ttmps) => ttmps,
        Err(_) => panic!("the spec names TTMPs that exist"),
    }
}

/// Has an access go past the caches.
pub(super) fn coherent(access: Modifiers<'_>, contract: &Contract) {
    let (modifier, value) = contract.coherence();
    access.with(modifier, value);
}

impl Writer {
    pub(super) fn new(target: Target) -> Self {
        let contract = Contract::of(target);
        let trap = contract.trap;
        Self {
            asm: Asm::for_isa(target).expect("every target is one of them"),
            status: trap.status_ttmp.map_or(SPARE_STATUS, numbered),
            address: numbered(trap.second_tma_ttmp),
            contract,
        }
    }

    /// The code, with the waits and wait states that the spec's rules ask for on any path from `entries`.
    pub(super) fn finish(mut self, entries: &[Entry]) -> Vec<u8> {
        const TESTED: &str = "the tests assemble the handlers for every target";
        let target = self.target();
        let mut code = self.asm.finish().expect(TESTED);
        // One handler serves both wave sizes, and some rules apply to only one.
        for isa in [Isa::new(target), Isa::wave64(target)] {
            code = mended(isa, Assumptions::for_target(target), &code, entries).expect(TESTED);
        }
        code
    }

    pub(super) fn target(&self) -> Target {
        self.contract.target
    }

    /// The operand that names adjacent bits of a hwreg.
    pub(super) fn bits(&self, (id, mask): HwField) -> u32 {
        let place = |field: &Field, value| Mask(field.mask(self.target())).place(value);
        place(&hwreg::ID, id.into())
            | place(&hwreg::OFFSET, mask.shift())
            | place(&hwreg::SIZE, mask.0.count_ones() - 1)
    }

    pub(super) fn get_whole(&mut self, to: Word, id: u8) {
        let whole = self.bits((id, Mask(u32::MAX)));
        self.asm.s_getreg_b32(to, whole);
    }

    /// Reads the first of some fields.
    pub(super) fn get(&mut self, to: Word, fields: HwBits) {
        let bits = self.bits(first_field(fields));
        self.asm.s_getreg_b32(to, bits);
    }

    /// Copies the bits of `mask` from `from` to a hwreg, run by run. It changes `scratch` and SCC.
    pub(super) fn set_bits(&mut self, id: u8, mut mask: u32, from: Word, scratch: Word) {
        while mask != 0 {
            let run = Mask(mask & !mask.wrapping_add(mask & mask.wrapping_neg()));
            mask &= !run.0;
            let bits = self.bits((id, run));
            self.asm.s_lshr_b32(scratch, from, run.shift());
            self.asm.s_setreg_b32(bits, scratch);
        }
    }

    /// Waits for stores too, which no rule asks for since they have no result.
    pub(super) fn wait_for_all(&mut self) {
        on! { self, |asm|
            Gfx8To11 => asm.s_waitcnt(0),
            Gfx12To125x => asm.s_wait_idle(),
        }
    }

    /// Waits until every wave of the workgroup, and of its cluster, is here. In a cluster it changes SCC and the second spare register.
    pub(super) fn barrier(&mut self) {
        let in_group = self.bits(first_field(self.contract.machine.in_group));
        on! { self, |asm|
            Gfx8To11 => asm.s_barrier(),
            Gfx12 => {
                asm.s_barrier_signal(inline!(-2));
                asm.s_barrier_wait(-2)
            },
            Gfx125x => {
                // One wave signals for each workgroup. A wave that is alone has no barrier to choose that by.
                let [signal, wait] = [(); 2].map(|()| asm.label());
                asm.s_getreg_b32(SPARE.hi(), in_group);
                asm.s_cmp_eq_u32(SPARE.hi(), 0);
                asm.s_cbranch_scc1(signal);
                asm.s_barrier_signal_isfirst(inline!(-2));
                asm.s_barrier_wait(-2);
                asm.s_cbranch_scc0(wait);
                asm.bind(signal);
                asm.s_barrier_signal(inline!(-4));
                asm.bind(wait);
                asm.s_barrier_wait(-4)
            },
        }
    }

    /// Takes a field out of a word. SCC then says whether it is not zero.
    pub(super) fn extract(&mut self, to: Word, from: Word, field: Mask) {
        self.asm
            .s_bfe_u32(to, from, field.0.count_ones() << 16 | field.shift());
    }

    /// Branches if `word` has any bit of `mask`. It changes the first spare register.
    pub(super) fn branch_if_any(&mut self, word: Word, mask: u32, to: Label) {
        self.asm.s_and_b32(SPARE.lo(), word, mask);
        self.asm.s_cbranch_scc1(to);
    }

    /// Branches if the first of some fields is not zero. It changes the first spare register.
    pub(super) fn branch_if_set(&mut self, fields: HwBits, to: Label) {
        if fields.exists() {
            self.get(SPARE.lo(), fields);
            self.asm.s_cmp_lg_u32(SPARE.lo(), 0);
            self.asm.s_cbranch_scc1(to);
        }
    }

    pub(super) fn add_to(&mut self, pair: Pair, bytes: i32) {
        self.asm.s_add_u32(pair.lo(), pair.lo(), bytes);
        self.asm.s_addc_u32(pair.hi(), pair.hi(), bytes >> 31);
    }

    /// Reads how many things an allocation field stands for, each counted as `unit`.
    pub(super) fn count(&mut self, to: Word, field: &'static Field, unit: u32) {
        let isa = Isa::wave64(self.target());
        let blocks = field.count(isa, 0).zip(field.granule(isa));
        let (least, granule) = blocks.expect("the field counts blocks on this target");
        self.asm.s_getreg_b32(to, field);
        self.asm.s_mul_i32(to, to, granule * unit);
        if least > 0 {
            self.asm.s_add_u32(to, to, least * unit);
        }
    }

    pub(super) fn has_shared_vgprs(&self) -> bool {
        self.contract.machine.shared_vgprs
    }

    pub(super) fn sgpr_count(&mut self, to: Word) {
        match self.contract.trap.sgpr_block {
            None => self.count(to, &gpr_alloc::SGPR_SIZE, 1),
            Some(_) => drop(self.asm.s_mov_b32(to, self.contract.machine.sgprs)),
        }
    }

    /// The bytes from the start of the hwreg block to that of a part whose size is fixed.
    pub(super) fn distance_to(&self, part: Part) -> i32 {
        let record = Record::new(Allocation::smallest(self.target().into()), true);
        record.range(part).start as i32 - record.range(Part::Hwregs).start as i32
    }

    /// The bytes from the first SGPR of a record to its hwreg block.
    pub(super) fn sgpr_bytes(&mut self, to: Word) {
        match self.contract.trap.sgpr_block {
            None => self.count(to, &gpr_alloc::SGPR_SIZE, 4),
            Some(_) => {
                let bytes = -self.distance_to(Part::Sgprs);
                self.asm.s_mov_b32(to, bytes);
            }
        }
    }

    /// Puts the offset of the hwreg block in the low word of `to`, and changes its high word.
    pub(super) fn hwreg_offset(&mut self, to: Pair) {
        let target = self.target();
        let [sum, term] = [to.lo(), to.hi()];
        let files = if target.has(Feature::Agprs) && !target.has(Feature::UnifiedVgprs) {
            2
        } else {
            1
        };
        self.count(
            sum,
            &gpr_alloc::VGPR_SIZE,
            files * 4 * target.default_wave_size().lanes() as u32,
        );
        if target.has(Feature::Wave32) {
            self.get(term, self.contract.machine.wave64);
            self.asm.s_lshl_b32(sum, sum, term);
        }
        if self.has_shared_vgprs() {
            let row_bytes = 4 * self.contract.trap.shared_vgpr_lanes;
            self.count(term, &lds_alloc::VGPR_SHARED_SIZE, row_bytes);
            self.asm.s_add_u32(sum, sum, term);
        }
        self.sgpr_bytes(term);
        self.asm.s_add_u32(sum, sum, term);
    }

    /// Takes the record's address and the first wave's flag from the reply in EXEC.
    pub(super) fn take_reply(&mut self) {
        self.asm.s_mov_b32(RECORD.lo(), EXEC.lo());
        self.asm
            .s_and_b32(RECORD.hi(), EXEC.hi(), self.contract.address_hi_mask());
        self.asm
            .s_and_b32(IS_FIRST, EXEC.hi(), self.contract.trap.first_wave.0);
    }

    pub(super) fn ib_sts_ttmp(&self) -> Word {
        numbered(self.contract.trap.ib_sts_ttmp)
    }

    /// Moves the replay state or the scheduling mode, which must be clear while the handler runs, into a TTMP.
    pub(super) fn save_and_clear_ib_sts(&mut self) {
        let Some(&(id, _)) = self.contract.trap.ib_sts_fields.0.first() else {
            return;
        };
        let ttmp = self.ib_sts_ttmp();
        self.asm
            .s_andn2_b32(ttmp, ttmp, self.contract.trap.ib_sts_bits.0);
        for (field, place) in self.contract.ib_sts_places() {
            let field = self.bits(field);
            self.asm.s_getreg_b32(SPARE.lo(), field);
            self.asm.s_lshl_b32(SPARE.lo(), SPARE.lo(), place.shift());
            self.asm.s_or_b32(ttmp, ttmp, SPARE.lo());
        }
        let whole = self.bits((id, Mask(u32::MAX)));
        self.asm.s_setreg_imm32_b32(whole, 0);
    }

    pub(super) fn restore_ib_sts(&mut self) {
        let ttmp = self.ib_sts_ttmp();
        for (field, place) in self.contract.ib_sts_places() {
            let field = self.bits(field);
            self.asm.s_lshr_b32(SPARE.lo(), ttmp, place.shift());
            self.asm.s_setreg_b32(field, SPARE.lo());
        }
    }

    /// The bits of STATUS, or of STATE_PRIV, from SCC up to the next that a peer may change by completing a barrier.
    pub(super) fn undisturbed_status(&self) -> Mask {
        let from_scc = u32::MAX << first_field(self.contract.machine.scc).1.shift();
        let above = self.contract.completion_bits() & from_scc;
        Mask(from_scc & !(above | above.wrapping_neg()))
    }

    /// Puts back adjacent bits of STATUS, or of STATE_PRIV. Nothing after this may change SCC.
    pub(super) fn put_status_back(&mut self, mask: Mask) {
        let first = mask.shift();
        // Hardware works EXECZ and VCCZ out only when those registers are written.
        self.asm.s_mov_b64(EXEC, EXEC);
        self.asm.s_mov_b64(VCC, VCC);
        let bits = self.bits((self.contract.status_register(), mask));
        if first > 0 {
            self.asm.s_lshr_b32(self.status, self.status, first);
        }
        self.asm.s_setreg_b32(bits, self.status);
    }
}
