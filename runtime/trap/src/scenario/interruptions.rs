//! Something that happens at each instruction of the handler in turn.

use super::draw::Draw;
use crate::case::{Case, Condition, LateEvent, Size};
use crate::facts::Cause;
use crate::handler::Handler;

pub(super) fn cases(draw: &mut Draw, handler: &Handler) -> Vec<Case> {
    let contract = draw.contract;
    let events = [
        (LateEvent::SaveRequest, true),
        (LateEvent::HostTrap, contract.machine.host_trap.exists()),
        (LateEvent::Signal, contract.has_split_barriers()),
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
                let small = if event == LateEvent::Signal {
                    small
                } else {
                    small.sized(Size::Waves, 1)
                };
                cases.push(Case {
                    event: Some((event, offset as u32)),
                    ..small
                });
            }
        }
    }
    // A trap that returns must not undo what happens meanwhile either.
    let returning = [LateEvent::SaveRequest, LateEvent::Signal]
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
                event: Some((event, offset as u32)),
                causes: [Cause::DebugTrap].into(),
                ..small
            });
        }
    }
    cases
}
