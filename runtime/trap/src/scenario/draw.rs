//! Draws random cases.

use rand::{Rng, RngCore};
use wavetrap_isa::Target;

use crate::case::{Case, Condition, Size};
use crate::contract::Contract;
use crate::random::Random;

/// Draws cases for one target.
pub(super) struct Draw<'a> {
    pub(super) contract: &'a Contract,
    pub(super) random: Random,
}

impl Draw<'_> {
    pub(super) fn target(&self) -> Target {
        self.contract.target
    }

    pub(super) fn plain(&mut self) -> Case {
        Case::plain(self.random.next_u32().into())
    }

    /// The conditions that give each wave size.
    pub(super) fn wave_sizes(&self) -> Vec<Option<Condition>> {
        if self.contract.has_both_wave_sizes() {
            vec![None, Some(Condition::Wave64)]
        } else {
            vec![None]
        }
    }

    pub(super) fn any_wave_size(&mut self) -> Case {
        let is_wave64 = self.contract.has_both_wave_sizes() && self.random.random();
        self.plain().with(is_wave64.then_some(Condition::Wave64))
    }

    /// The plain sizes, with two to four waves of either size.
    pub(super) fn modest(&mut self) -> Case {
        let case = self
            .any_wave_size()
            .sized(Size::Waves, self.random.random_range(2..=4));
        if self.contract.machine.cluster_size.is_some() && self.random.random() {
            return case.sized(Size::Cluster, self.random.random_range(1..=3));
        }
        case
    }

    pub(super) fn ordinary(&mut self) -> Case {
        let mut case = self.any_wave_size();
        let machine = self.contract.machine;
        let most_registers = machine.vgprs;
        let random = &mut self.random;
        let has_shared = machine.shared_vgprs && case.has(Condition::Wave64) && random.random();
        let shared: u32 = if has_shared {
            8 * random.random_range(1..=15)
        } else {
            0
        };
        let lds = if random.random_ratio(1, 4) {
            0
        } else {
            random.random_range(1..=machine.lds_size)
        };
        let agprs = if random.random_ratio(1, 4) {
            0
        } else {
            random.random_range(1..=most_registers)
        };
        let room = most_registers - shared.next_multiple_of(16);
        // Whole blocks of private VGPRs must leave room for the shared ones.
        let most = if has_shared {
            room - room % machine.vgpr_granule_wave64
        } else {
            room
        };
        for (size, value) in [
            (Size::Waves, random.random_range(1..=4)),
            (Size::Vgprs, most.min(4 * random.random_range(2..=room / 4))),
            (Size::Agprs, agprs),
            (Size::SharedVgprs, shared),
            (Size::Sgprs, random.random_range(1..=machine.sgprs)),
            (Size::Lds, lds),
        ] {
            case = case.sized(size, value);
        }
        let case = case.with(random.random_ratio(1, 4).then_some(Condition::Halted));
        let has_banks = machine.vgpr_msb.exists() && random.random();
        case.with(has_banks.then_some(Condition::Banks))
    }
}
