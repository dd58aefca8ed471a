//! Something that happens at each instruction of the handler in turn, and each kind of instruction that it can interrupt.

use super::draw::Draw;
use crate::case::Condition::{Banks, EarlyBanks, MidInstruction, PcAtBoundary};
use crate::case::{Case, Condition, LateEvent, Size};
use crate::facts::Cause;
use crate::handler::Handler;
use crate::shader::samples;

pub(super) fn cases(draw: &mut Draw, handler: &Handler) -> Vec<Case> {
    let contract = draw.contract;
    let events = [
        (LateEvent::SaveRequest, true),
        (LateEvent::HostTrap, contract.machine.host_trap.exists()),
        (LateEvent::Signal, contract.has_split_barriers()),
        (LateEvent::NamedSignal, contract.machine.named_barriers > 0),
        (
            LateEvent::ClusterSignal,
            contract.machine.cluster_size.is_some(),
        ),
    ];
    // One seed serves all moments, so that an added instruction changes no other case.
    let plain = draw.plain();
    let mut cases = Vec::new();
    for (offset, _) in handler.instructions() {
        for (event, _) in events.into_iter().filter(|(_, applies)| *applies) {
            for wave_size in draw.wave_sizes() {
                let small = plain
                    .clone()
                    .with(wave_size)
                    .sized(Size::Vgprs, 8)
                    .sized(Size::Lds, 512);
                let small = if event.is_signal() {
                    small
                } else {
                    small.sized(Size::Waves, 1)
                };
                cases.push(with_event(small, event, offset));
            }
        }
    }
    // A trap that returns must not undo what happens meanwhile either.
    let returning = [
        LateEvent::SaveRequest,
        LateEvent::Signal,
        LateEvent::NamedSignal,
        LateEvent::ClusterSignal,
    ]
    .into_iter()
    .filter(|event| events.contains(&(*event, true)));
    for (event, second_level) in
        returning.flat_map(|event| [(event, None), (event, Some(Condition::SecondLevel))])
    {
        for (offset, _) in handler.instructions() {
            let small = plain
                .clone()
                .with(second_level)
                .sized(Size::Vgprs, 8)
                .sized(Size::Lds, 0);
            cases.push(Case {
                causes: [Cause::DebugTrap].into(),
                ..with_event(small, event, offset)
            });
        }
    }
    cases
}

/// `case`, with an event at an offset of the handler, and with the barrier that the event needs.
fn with_event(case: Case, event: LateEvent, offset: usize) -> Case {
    let case = match event {
        LateEvent::NamedSignal => case.sized(Size::NamedBarriers, 4),
        LateEvent::ClusterSignal => case.sized(Size::Cluster, 2),
        _ => case,
    };
    Case {
        event: Some((event, offset as u32)),
        ..case
    }
}

/// Instructions of each length at the PC, in a save and in a trap that the first level returns from by itself.
pub(super) fn instructions(draw: &mut Draw) -> Vec<Case> {
    if !draw.contract.reads_shader() {
        return Vec::new();
    }
    let half = draw.contract.trap.interrupted_half;
    let mut cases = Vec::new();
    for instruction in samples::with_neighbours(draw.target()) {
        let mut variants: Vec<&[Condition]> = vec![&[], &[EarlyBanks]];
        if half == Some(instruction.size() as u32 / 2) {
            variants.extend([&[MidInstruction][..], &[MidInstruction, EarlyBanks]]);
        }
        for conditions in variants {
            for cause in [None, Some(Cause::HostTrap)] {
                let case = draw.plain().with([Banks]).with(conditions.iter().copied());
                cases.push(Case {
                    causes: cause.into_iter().collect(),
                    instruction: instruction.words().to_vec(),
                    ..case
                        .sized(Size::Waves, 1)
                        .sized(Size::Vgprs, 8)
                        .sized(Size::Lds, 0)
                });
            }
        }
    }
    // Going back to the start of an instruction may borrow from the PC's high word.
    let within = cases.iter().filter(|it| it.has(MidInstruction));
    let borrowing: Vec<_> = within.map(|it| it.clone().with([PcAtBoundary])).collect();
    cases.extend(borrowing);
    cases
}
