//! Messages to the hardware around a wave.

use wavetrap_isa::registers::{Message, sendmsg};
use wavetrap_isa::{RegisterFile, Role};

use crate::FaultKind;
use crate::barriers::Barrier;
use crate::context::{Context, Step, Stop};
use crate::plumbing::op::Op;

fn deliver(context: &mut Context, op: &Op) -> Result<Option<u64>, Stop> {
    let target = context.wave.target();
    let id = sendmsg::ID.get(target, op.immediate());
    let Some(message) = id.and_then(|id| Message::from_id(target, id as u8)) else {
        return context.fail(FaultKind::Unsupported);
    };
    let answer = context.host.message(context.wave, message);
    let wave = &mut *context.wave;
    match message {
        Message::RtnGetTma => return Ok(Some(wave.handler_address(RegisterFile::Tma))),
        Message::RtnGetTba => return Ok(Some(wave.handler_address(RegisterFile::Tba))),
        Message::RtnGetRealtime => return Ok(Some(wave.clock)),
        Message::RtnGetClusterBarrierState => {
            return Ok(Some(
                super::barrier::state_word(context, Barrier::Cluster).into(),
            ));
        }
        Message::RtnGetTbaToPc => wave.start_in_handler(0),
        Message::DeallocVgprs => wave.put(wave.facts.no_vgprs, 1),
        _ => {}
    }
    Ok(answer)
}

/// An answer comes in EXEC.
pub(super) fn sendmsg(context: &mut Context, op: &Op) -> Step {
    if let Some(answer) = deliver(context, op)? {
        context.wave.set_exec(answer);
    }
    Ok(())
}

pub(super) fn sendmsghalt(context: &mut Context, op: &Op) -> Step {
    sendmsg(context, op)?;
    context.wave.put(context.wave.facts.halt, 1);
    Err(Stop::Yield)
}

pub(super) fn sendmsg_rtn(context: &mut Context, op: &Op) -> Step {
    let answer = deliver(context, op)?;
    context.write(op.storage(Role::Dst), answer.unwrap_or(0));
    // A wave may be polling the cluster's barrier, which only changes while it yields.
    match context.wave.is(context.wave.facts.cluster_id) {
        true => Err(Stop::Yield),
        false => Ok(()),
    }
}
