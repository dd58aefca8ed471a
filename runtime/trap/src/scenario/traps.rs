//! Every cause of a trap, alone and with each other.

use super::Draw;
use crate::case::{Case, Cause, Size, Twist};

pub(super) fn cases(draw: &mut Draw) -> Vec<Case> {
    let trap = draw.contract.trap;
    let mut sets = Vec::new();
    for (index, &first) in trap.causes.iter().enumerate() {
        for &second in &trap.causes[index..] {
            let is_missed_alone =
                [first, second].contains(&Cause::MissedStep) && first != Cause::Save;
            if !is_missed_alone && (first == second || !first.has_id() || !second.has_id()) {
                sets.push([first, second]);
            }
        }
    }
    let levels: [&[Twist]; 3] = [
        &[],
        &[Twist::SecondLevel],
        &[Twist::SecondLevel, Twist::Debugger],
    ];
    let mut cases = Vec::new();
    for (causes, level) in sets
        .into_iter()
        .flat_map(|causes| levels.map(|level| (causes, level)))
    {
        let is_single = causes[0] == causes[1];
        let reaches_halted_waves = causes
            .iter()
            .all(|cause| *cause == Cause::Save || cause.host_id().is_some());
        let variants = [
            (true, None),
            (is_single, Some(Twist::PcAtBoundary)),
            (is_single && trap.state_ttmp != 0, Some(Twist::UpperTma)),
            (
                is_single && trap.schedule_mode.exists(),
                Some(Twist::ScheduleMode),
            ),
            (is_single, Some(Twist::EmptyExec)),
            (reaches_halted_waves, Some(Twist::Halted)),
        ];
        for (_, twist) in variants.into_iter().filter(|(applies, _)| *applies) {
            let case = draw
                .any_wave_size()
                .with(level.iter().copied())
                .with(twist)
                .sized(Size::Vgprs, 8)
                .sized(Size::Lds, 0);
            cases.push(Case {
                causes: causes.into(),
                ..case
            });
        }
    }
    // What one cause shows then explains the pairs that have it.
    cases.sort_by_key(|case| (case.causes.len(), case.twists.len()));
    cases
}
