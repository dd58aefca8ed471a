# Branches, waits, barriers, messages, modes and hardware registers.

groups:
  - format: sopp
    args: imm:branch
    flow: conditional
    rows:
      - { name: s_branch, op: { gfx6-10: 2, gfx11+: 32 }, flow: branch, run: control::branch }
      - { name: s_cbranch_scc0, op: { gfx6-10: 4, gfx11+: 33 }, reads: scc, run: control::branch_on_scc<false> }
      - { name: s_cbranch_scc1, op: { gfx6-10: 5, gfx11+: 34 }, reads: scc, run: control::branch_on_scc<true> }
      - { name: s_cbranch_vccz, op: { gfx6-10: 6, gfx11+: 35 }, reads: vcc, run: control::branch_on_vcc<false> }
      - { name: s_cbranch_vccnz, op: { gfx6-10: 7, gfx11+: 36 }, reads: vcc, run: control::branch_on_vcc<true> }
      - { name: s_cbranch_execz, op: { gfx6-10: 8, gfx11+: 37 }, reads: exec, run: control::branch_on_exec<false> }
      - { name: s_cbranch_execnz, op: { gfx6-10: 9, gfx11+: 38 }, reads: exec, run: control::branch_on_exec<true> }
      - { name: s_cbranch_cdbgsys, op: { gfx6-10: 23, gfx11: 39 }, run: control::branch_on_system_debug }
      - { name: s_cbranch_cdbguser, op: { gfx6-10: 24, gfx11: 40 }, run: control::branch_on_user_debug }
      - { name: s_cbranch_cdbgsys_or_user, op: { gfx6-10: 25, gfx11: 41 }, run: control::branch_on_either_debug }
      - { name: s_cbranch_cdbgsys_and_user, op: { gfx6-10: 26, gfx11: 42 }, run: control::branch_on_both_debug }

  - format: sop1
    args: src0:b64:sreg_no_status
    rows:
      - { name: s_getpc_b64, op: { gfx6-7 gfx10: 31, gfx8-9: 28, gfx11+: 71 }, renamed: { gfx125x: s_get_pc_i64 }, args: dst:b64, run: control::get_pc }
      - { name: s_setpc_b64, op: { gfx6-7 gfx10: 32, gfx8-9: 29, gfx11+: 72 }, renamed: { gfx125x: s_set_pc_i64 }, flow: indirect, run: control::jump }
      - { name: s_add_pc_i64, op: { gfx125x: 75 }, args: src0:i64, flow: indirect, run: control::jump_by }
      - { name: s_swappc_b64, op: { gfx6-7 gfx10: 33, gfx8-9: 30, gfx11+: 73 }, renamed: { gfx125x: s_swap_pc_i64 }, args: dst:b64 src0:b64, flow: indirect_call, run: control::call_indirect }
      - { name: s_rfe_b64, op: { gfx6-7 gfx10: 34, gfx8-9: 31, gfx11+: 74 }, renamed: { gfx125x: s_rfe_i64 }, flow: return, run: control::leave_trap }
      - { name: s_rfe_restore_b64, op: { gfx8-9: 43 }, format: sop2, args: src0:b64 src1:b32, flow: return, run: control::leave_trap }
      - { name: s_call_b64, op: { gfx9: 21, gfx10: 22, gfx11+: 20 }, renamed: { gfx125x: s_call_i64 }, format: sopk, args: dst:b64 imm:branch, flow: call, run: control::call }

  # Divergence that hardware keeps track of. No compiler emits these.
  - format: sopk
    args: dst:b32:rw imm:branch
    reads: exec
    writes: exec
    flow: conditional
    rows:
      - { name: s_subvector_loop_begin, op: { gfx10: 27, gfx11: 22 }, run: divergence::begin_subvector_loop }
      - { name: s_subvector_loop_end, op: { gfx10: 28, gfx11: 23 }, run: divergence::end_subvector_loop }
      - { name: s_cbranch_i_fork, op: { gfx6-7: 17, gfx8-9: 16 }, args: src0:b64 imm:branch, run: divergence::fork }
      - { name: s_cbranch_g_fork, op: { gfx6-7: 43, gfx8-9: 41 }, format: sop2, args: src0:b64:sinline src1:b64:sinline, flow: indirect, run: divergence::fork_indirect }
      - { name: s_cbranch_join, op: { gfx6-7: 50, gfx8-9: 46 }, format: sop1, args: src0:b32:sreg, flow: indirect, run: divergence::join }

  - format: sopp
    flow: end
    rows:
      - { name: s_endpgm, op: { gfx6-10: 1, gfx11+: 48 }, args: imm:end_code, run: control::end }
      - { name: s_endpgm_saved, op: { gfx8-10: 27, gfx11+: 49 }, run: control::end }
      - { name: s_endpgm_ordered_ps_done, op: { gfx9-10: 30, gfx11: 50 }, run: control::end }
      - { name: s_code_end, op: { gfx10+: 31 }, run: control::illegal }

  - format: sopp
    args: imm:count
    rows:
      - { name: s_trap, op: { gfx6-10: 18, gfx11+: 16 }, flow: trap, run: control::trap }
      - { name: s_nop, op: 0, run: wait::nothing }
      - { name: s_sleep, op: { gfx6-10: 14, gfx11+: 3 }, run: control::sleep }
      - { name: s_sleep_var, op: { gfx12: 88 }, format: sop1, args: src0:b32, run: control::sleep }
      - { name: s_monitor_sleep, op: { gfx125x: 4 }, run: control::sleep }
      - { name: s_set_vgpr_msb, op: { gfx125x: 6 }, run: hwreg::set_vgpr_msb }
      - { name: s_setprio_inc_wg, op: { gfx125x: 62 } }
      - { name: s_get_shader_cycles_u64, op: { gfx125x: 6 }, format: sop1, args: dst:b64, run: smem::clock }
      - { name: s_sethalt, op: { gfx6-10: 13, gfx11+: 2 }, run: hwreg::set_halt }
      - { name: s_setprio, op: { gfx6-10: 15, gfx11+: 53 }, run: hwreg::set_priority }
      - { name: s_setkill, op: { gfx6-10: 11, gfx11 rdna4: 1 }, run: control::kill }
      - { name: s_round_mode, op: { gfx10: 36, gfx11+: 17 }, args: imm:bits16, run: hwreg::set_rounding }
      - { name: s_denorm_mode, op: { gfx10: 37, gfx11+: 18 }, run: hwreg::set_denormals }
      - { name: s_sendmsg, op: { gfx6-10: 16, gfx11+: 54 }, args: imm:sendmsg, reads: m0 exec, run: message::sendmsg }
      - { name: s_sendmsghalt, op: { gfx6-10: 17, gfx11+: 55 }, args: imm:sendmsg, reads: m0 exec, run: message::sendmsghalt }
      - { name: s_sendmsg_rtn_b32, op: { gfx11+: 76 }, format: sop1, args: dst:b32 imm:sendmsg, run: message::sendmsg_rtn }
      - { name: s_sendmsg_rtn_b64, op: { gfx11+: 77 }, format: sop1, args: dst:b64 imm:sendmsg, run: message::sendmsg_rtn }
      # No wave of the model is launched with dynamic VGPRs, and without them this is illegal (RDNA4 manual, S_ALLOC_VGPR).
      - { name: s_alloc_vgpr, op: { gfx12: 83 }, format: sop1, args: src0:b32, writes: scc, run: control::illegal }

  # Hints and tools, which change nothing that a program can see.
  - format: sopp
    args: imm:bits16
    rows:
      - { name: s_inst_prefetch, op: { gfx10: 32, gfx11: 4 }, renamed: { gfx11: s_set_inst_prefetch_distance }, run: wait::nothing }
      - { name: s_clause, op: { gfx10: 33, gfx11+: 5 }, run: wait::nothing }
      - { name: s_delay_alu, op: { gfx11+: 7 }, args: imm:delay_alu, run: wait::nothing }
      - { name: s_version, op: { gfx10+: 1 }, format: sopk, args: imm:version, run: wait::nothing }
      - { name: s_incperflevel, op: { gfx6-10: 20, gfx11+: 56 }, args: imm:count, run: wait::nothing }
      - { name: s_decperflevel, op: { gfx6-10: 21, gfx11+: 57 }, args: imm:count, run: wait::nothing }
      - { name: s_ttracedata_imm, op: { gfx10: 40, gfx11+: 59 }, run: wait::nothing }
      - { name: s_ttracedata, op: { gfx6-10: 22, gfx11+: 58 }, args: "", reads: m0, run: wait::nothing }
      - { name: s_icache_inv, op: { gfx6-10: 19, gfx11+: 60 }, args: "", run: wait::nothing }
      - { name: s_wakeup, op: { gfx8-10: 3, gfx11+: 52 }, args: "", run: wait::nothing }

  - format: sopp
    args: imm:bits16
    rows:
      - { name: s_waitcnt, op: { gfx6-10: 12, gfx11 rdna4: 9 }, args: imm:waitcnt, run: wait::nothing }
      - { name: s_waitcnt_depctr, op: { gfx10: 35, gfx11+: 8 }, renamed: { gfx12: s_wait_alu }, args: imm:depctr, run: wait::nothing }
      - { name: s_wait_idle, op: { gfx10: 34, gfx11+: 10 }, args: "", run: wait::nothing }
      - { name: s_wait_event, op: { gfx11 rdna4: 11 }, run: wait::nothing }
      - { name: s_wait_loadcnt, op: { gfx12: 64 }, run: wait::nothing }
      - { name: s_wait_storecnt, op: { gfx12: 65 }, run: wait::nothing }
      - { name: s_wait_samplecnt, op: { rdna4: 66 }, run: wait::nothing }
      - { name: s_wait_bvhcnt, op: { rdna4: 67 }, run: wait::nothing }
      - { name: s_wait_expcnt, op: { rdna4: 68 }, run: wait::nothing }
      - { name: s_wait_xcnt, op: { gfx125x: 69 }, run: wait::nothing }
      - { name: s_wait_asynccnt, op: { gfx125x: 74 }, run: wait::nothing }
      - { name: s_wait_tensorcnt, op: { gfx125x: 75 }, run: wait::nothing }
      - { name: s_wait_dscnt, op: { gfx12: 70 }, run: wait::nothing }
      - { name: s_wait_kmcnt, op: { gfx12: 71 }, run: wait::nothing }
      - { name: s_wait_loadcnt_dscnt, op: { gfx12: 72 }, run: wait::nothing }
      - { name: s_wait_storecnt_dscnt, op: { gfx12: 73 }, run: wait::nothing }

  - format: sopk
    args: { gfx10: src0:b32 imm:simm16, gfx11: src0:b32:null imm:simm16 }
    rows:
      - { name: s_waitcnt_vscnt, op: { gfx10: 23, gfx11: 24 }, run: wait::nothing }
      - { name: s_waitcnt_vmcnt, op: { gfx10: 24, gfx11: 25 }, run: wait::nothing }
      - { name: s_waitcnt_expcnt, op: { gfx10: 25, gfx11: 26 }, run: wait::nothing }
      - { name: s_waitcnt_lgkmcnt, op: { gfx10: 26, gfx11: 27 }, run: wait::nothing }

  - format: sop1
    args: src0:b32:barrier
    rows:
      - { name: s_barrier, op: { gfx6-10: 10, gfx11: 61 }, format: sopp, args: "", run: barrier::barrier }
      - { name: s_barrier_signal, op: { gfx12: 78 }, run: barrier::signal }
      - { name: s_barrier_signal_isfirst, op: { gfx12: 79 }, writes: scc, run: barrier::signal_and_test_first }
      - { name: s_barrier_wait, op: { gfx12: 20 }, format: sopp, args: imm:count, run: barrier::wait }
      - { name: s_get_barrier_state, op: { gfx12: 80 }, args: dst:b32 src0:b32:barrier, run: barrier::state }
      - { name: s_barrier_init, op: { gfx12: 81 }, reads: m0, run: barrier::init }
      - { name: s_barrier_join, op: { gfx12: 82 }, run: barrier::join }
      - { name: s_wakeup_barrier, op: { gfx125x: 87 }, run: wait::nothing }
      - { name: s_barrier_leave, op: { gfx12: 21 }, format: sopp, args: "", writes: scc, run: barrier::leave }

  - format: sopk
    rows:
      - { name: s_getreg_b32, op: { gfx6-7 gfx10: 18, gfx8-9 gfx11+: 17 }, args: dst:b32 imm:hwreg, run: hwreg::get }
      - { name: s_setreg_b32, op: { gfx6-7 gfx10: 19, gfx8-9 gfx11+: 18 }, args: imm:hwreg src0:b32, run: hwreg::set }
      - { name: s_setreg_imm32_b32, op: { gfx6-7 gfx10: 21, gfx8-9: 20, gfx11+: 19 }, args: imm:hwreg src0:b32, has: literal1, run: hwreg::set }
      - { name: s_setvskip, op: { gfx6-9: 16 }, format: sopc, args: src0:b32 src1:b32, run: hwreg::set_vskip }
      - { name: s_set_gpr_idx_on, op: { gfx8-9: 17 }, format: sopc, args: src0:b32 imm:gpr_idx, reads: m0, writes: m0, run: relative::index_on }
      - { name: s_set_gpr_idx_off, op: { gfx8-9: 28 }, format: sopp, run: relative::index_off }
      - { name: s_set_gpr_idx_idx, op: { gfx8-9: 50 }, format: sop1, args: src0:b32, reads: m0, writes: m0, run: relative::set_index }
      - { name: s_set_gpr_idx_mode, op: { gfx8-9: 29 }, format: sopp, args: imm:gpr_idx, reads: m0, writes: m0, run: relative::set_indexed_operands }
