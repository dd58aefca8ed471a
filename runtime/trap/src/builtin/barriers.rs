//! Saves and restores the counts of split barriers.

use wavetrap_isa::Arg;
use wavetrap_isa::registers::Message;
use wavetrap_machine::Barrier;
use wavetrap_typed::inline;
use wavetrap_typed::operands::M0;

use super::families::on;
use super::restore::fetch;
use super::save::{flush, put};
use super::writer::{IS_FIRST, SPARE, TEMP, Writer};
use crate::facts::HwregWord;

/// Puts the state of a barrier in `TEMP`.
pub(super) fn read_state(out: &mut Writer, barrier: Barrier) {
    on! { out, |asm|
        Gfx8To11 => (),
        Gfx12To125x => match barrier {
            Barrier::Cluster => asm.s_sendmsg_rtn_b32(TEMP, Message::RtnGetClusterBarrierState),
            Barrier::Named(id) => asm.s_get_barrier_state(TEMP, Arg::from(u32::from(id))),
            _ => asm.s_get_barrier_state(TEMP, inline!(-1)),
        },
    }
}

/// Waits until no peer can signal any more, and adds the barriers that have completed to the copy of STATE_PRIV.
pub(super) fn await_last_signal(out: &mut Writer) {
    let (machine, status) = (out.contract.machine, out.contract.status_register());
    if !out.contract.has_split_barriers() {
        return;
    }
    out.barrier();
    if out.contract.trap.slow_cluster_completion {
        // The high word of EXEC means nothing here, so its copy is free.
        let (members, again, done) = (SPARE.hi(), out.asm.here(), out.asm.label());
        read_state(out, Barrier::Cluster);
        out.extract(members, TEMP, machine.barrier_members);
        out.asm.s_cbranch_scc0(done);
        out.extract(TEMP, TEMP, machine.barrier_signals);
        out.asm.s_cmp_eq_u32(TEMP, members);
        out.asm.s_cbranch_scc1(again);
        out.asm.bind(done);
    }
    out.get_whole(TEMP, status);
    out.asm
        .s_and_b32(TEMP, TEMP, out.contract.completion_bits());
    out.asm.s_or_b32(out.status, out.status, TEMP);
}

pub(super) fn save_named(out: &mut Writer) {
    let Some(first) = out.contract.trap.named_barrier_word else {
        return;
    };
    let count = out.contract.machine.named_barriers;
    for index in 0..count {
        read_state(out, Barrier::Named(index as u8 + 1));
        put(out, index, TEMP.register());
    }
    flush(out, count, 4 * first as i32);
}

/// Has the first wave restore the counts from the hwreg block at `Writer::address`. It changes M0.
pub(super) fn restore(out: &mut Writer) {
    let (machine, trap) = (out.contract.machine, out.contract.trap);
    let place = |wanted| trap.hwreg_words.iter().position(|&it| it == wanted);
    let Some(group) = place(HwregWord::BarrierState) else {
        return;
    };
    let done = out.asm.label();
    out.asm.s_cmp_eq_u32(IS_FIRST, 0);
    out.asm.s_cbranch_scc1(done);
    fetch(out, TEMP, group as i32);
    repeat_signals(out, Arg::from(-1));
    for (id, word) in (1..=machine.named_barriers).zip(trap.named_barrier_word.unwrap_or(0)..) {
        fetch(out, TEMP, word as i32);
        out.extract(SPARE.lo(), TEMP, machine.barrier_members);
        out.asm
            .s_lshl_b32(SPARE.lo(), SPARE.lo(), machine.m0_barrier_members.shift());
        out.asm.s_or_b32(M0, SPARE.lo(), id);
        on! { out, |asm|
            Gfx8To12 => (),
            Gfx125x => asm.s_barrier_init(M0),
        }
        repeat_signals(out, Arg::from(id));
    }
    if let Some(cluster) = place(HwregWord::ClusterBarrierState) {
        // Of the first waves, the one that reaches the cluster's trap barrier first acts for all.
        on! { out, |asm|
            Gfx8To12 => (),
            Gfx125x => {
                asm.s_cmp_lg_u32(0, 0);
                asm.s_barrier_signal_isfirst(inline!(-4));
                asm.s_cbranch_scc0(done)
            },
        }
        fetch(out, TEMP, cluster as i32);
        repeat_signals(out, Arg::from(-3));
    }
    out.asm.bind(done);
    on! { out, |asm|
        Gfx8To12 => (),
        Gfx125x => asm.s_barrier_wait(-4),
    }
}

/// Signals a barrier as often as the state in `TEMP` says.
fn repeat_signals(out: &mut Writer, id: Arg) {
    out.extract(TEMP, TEMP, out.contract.machine.barrier_signals);
    on! { out, |asm|
        Gfx8To11 => (),
        Gfx12To125x => {
            let (again, done) = (asm.here(), asm.label());
            asm.s_sub_u32(TEMP, TEMP, 1);
            asm.s_cbranch_scc1(done);
            asm.s_barrier_signal(id);
            asm.s_branch(again);
            asm.bind(done)
        },
    }
}
