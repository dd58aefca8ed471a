//! The corners of what a wave can be given.

use wavetrap_isa::Feature;

use super::draw::Draw;
use crate::case::{Case, Condition, Size};

pub(super) fn cases(draw: &mut Draw) -> Vec<Case> {
    let target = draw.target();
    let machine = draw.contract.machine;
    let granule = machine.lds_granule;
    let agprs: &[u32] = if target.has(Feature::UnifiedVgprs) {
        &[0, 4, 8, 12, 256]
    } else {
        &[0]
    };
    let vectors = [4, 8, 12, 20, 252, 256, 272, 512, 1008, 1024].into_iter();
    let vectors = vectors.filter(|&it| it <= machine.vgprs).flat_map(|vgprs| {
        agprs
            .iter()
            .map(move |&agprs| vec![(Size::Vgprs, vgprs), (Size::Agprs, agprs)])
    });
    let shared = [(4, 8), (8, 8), (32, 24), (136, 120)]
        .map(|(vgprs, shared)| vec![(Size::Vgprs, vgprs), (Size::SharedVgprs, shared)]);
    let sgprs = (1..=machine.sgprs / machine.sgpr_granule)
        .map(|blocks| vec![(Size::Sgprs, blocks * machine.sgpr_granule)]);
    let lds = [
        0,
        granule,
        3 * granule,
        machine.lds_size - granule,
        machine.lds_size,
    ]
    .map(|bytes| vec![(Size::Lds, bytes)]);
    let waves = [1, 16].map(|count| vec![(Size::Waves, count)]);
    let least = vec![
        (Size::Vgprs, 4),
        (Size::Agprs, 0),
        (Size::Sgprs, 16),
        (Size::Lds, 0),
        (Size::Waves, 1),
    ];
    let corners: Vec<_> = vectors
        .chain(shared)
        .chain(sgprs)
        .chain(lds)
        .chain(waves)
        .chain([least])
        .collect();

    let mut cases = Vec::new();
    for wave_size in draw.wave_sizes() {
        for sizes in &corners {
            cases.push(
                sizes
                    .iter()
                    .fold(draw.plain().with(wave_size), |case, &(size, value)| {
                        case.sized(size, value)
                    }),
            );
        }
        for waves in (1..=3).filter(|_| machine.no_vgprs.exists()) {
            cases.push(
                draw.plain()
                    .with(wave_size)
                    .with([Condition::ReleasedVgprs])
                    .sized(Size::Waves, waves),
            );
        }
    }
    cases.retain(|case| case.allocation(target).is_ok());
    cases
}
