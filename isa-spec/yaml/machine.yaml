# What the interpreter needs to know of waves. trap.yaml has the same form.
#
# A fact has one of these:
#   on       the targets where it holds
#   number   a number, which is zero on targets that are not named
#   bits     bits of a word
#   fields   fields of hwregs; one that a target lacks is left out there
#   list     variants of the enum that `of` names
# Its `evidence` says how well founded it is:
#   needed      Linux's handlers work with it and fail with a plausible alternative
#   sufficient  they work with it
#   documented  it is in AMD's manuals, driver or debugger
#   inferred    it follows from those, but nothing states it

facts:
  # Where a wave's state is.
  - { name: scc, fields: STATUS.SCC STATE_PRIV.SCC, evidence: needed, doc: "The scalar condition code, which a write to its register sets." }
  - { name: execz, fields: STATUS.EXECZ, evidence: sufficient, doc: "Whether no lane is active. It is worked out on each read." }
  - { name: vccz, fields: STATUS.VCCZ, evidence: sufficient, doc: "Whether VCC is zero. It is worked out on each read." }
  - { name: privileged, fields: STATUS.PRIV, evidence: sufficient, doc: The wave is in the trap handler. }
  - { name: trap_enabled, fields: STATUS.TRAP_EN, evidence: documented, doc: The wave has a trap handler. }
  - { name: halt, fields: STATUS.HALT STATE_PRIV.HALT, evidence: sufficient, doc: The wave does not run outside the handler. }
  - { name: user_priority, fields: STATUS.USER_PRIO STATE_PRIV.USER_PRIO, evidence: sufficient, doc: What `s_setprio` sets. }
  - { name: user_debug, fields: STATUS.COND_DBG_USER STATE_PRIV.COND_DBG_USER, evidence: documented, doc: What `s_cbranch_cdbguser` tests. }
  - { name: system_debug, fields: STATUS.COND_DBG_SYS STATE_PRIV.COND_DBG_SYS, evidence: documented, doc: What `s_cbranch_cdbgsys` tests. }
  - { name: in_group, fields: STATUS.IN_TG, evidence: inferred, doc: The workgroup has other waves. }
  - { name: valid, fields: STATUS.VALID, evidence: inferred, doc: The wave exists. }
  - { name: no_vgprs, fields: STATUS.NO_VGPRS, evidence: sufficient, doc: The wave has released its VGPRs. }
  - { name: wave64, fields: IB_STS2.WAVE64 STATUS.WAVE64, evidence: sufficient, doc: The wave has 64 lanes. }
  - { name: vskip, fields: { gfx8-9: MODE.VSKIP }, evidence: documented, doc: "Vector instructions are skipped, in the handler too." }
  - { name: gpr_indexing, fields: MODE.GPR_IDX_EN, evidence: needed, doc: "M0 indexes the operands of vector arithmetic, `v_readlane_b32` included." }
  - { name: scratch_base, fields: FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA, evidence: sufficient, doc: "The address of the wave's scratch memory, where a hwreg holds it." }
  - { name: trap_base, fields: TBA_LO.DATA TBA_HI.DATA, evidence: documented, doc: "The handler's address shifted right by 8, where a hwreg holds it." }
  - { name: trap_memory, fields: TMA_LO.DATA TMA_HI.DATA, evidence: sufficient, doc: "The address of the handler's memory shifted right by 8, where a hwreg holds it." }
  - { name: aperture_bases, fields: SH_MEM_BASES.PRIVATE_BASE SH_MEM_BASES.SHARED_BASE, evidence: documented, doc: "Bits 63:48 of the flat addresses of scratch memory, then of LDS." }
  - { name: clock, fields: SHADER_CYCLES.CYCLES SHADER_CYCLES_LO.DATA, evidence: inferred, doc: "A clock, which in the model counts instructions." }
  - { name: group_barrier_complete, fields: STATE_PRIV.BARRIER_COMPLETE, evidence: documented, doc: The workgroup's barrier has completed since the wave last waited. }
  - { name: trap_barrier_complete, fields: STATUS.TRAP_BARRIER_COMPLETE, evidence: needed, doc: The handler's barrier has completed since the wave last waited. }
  - { name: barrier_valid, bits: { gfx12: "0" }, evidence: documented, doc: Where `s_get_barrier_state` says that the barrier exists. }
  - { name: barrier_members, bits: { gfx12: "10:4" }, evidence: documented, doc: Where it says how many waves take part. }
  - { name: barrier_signals, bits: { gfx12: "22:16" }, evidence: sufficient, doc: Where it says how many have signalled. }

  # Arithmetic.
  - { name: rounding, fields: MODE.FP_ROUND, evidence: documented, doc: The rounding modes. }
  - { name: denormals, fields: MODE.FP_DENORM, evidence: documented, doc: The subnormal modes. }
  - { name: ieee, fields: MODE.IEEE, evidence: documented, doc: Minimum and maximum pass signalling NaNs on. }
  - { name: dx10_clamp, fields: MODE.DX10_CLAMP, evidence: documented, doc: "Clamping turns NaN into zero, as it always does without this field." }
  - { name: saturate_f16, fields: MODE.FP16_OVFL, evidence: documented, doc: A 16-bit overflow gives the largest finite number. }
  - { name: keeps_other_half, on: gfx10+, evidence: documented, doc: "A 16-bit result leaves the rest of its register alone. Elsewhere only one with `op_sel` does." }
  - { name: matrix_rows_alternate, on: gfx11, evidence: documented, doc: "The rows of a matrix product go round the groups of 16 lanes, one to a register." }
  - { name: matrix_sums_keep_denormals, on: cdna3+, evidence: documented, doc: "A product of `f32` matrices obeys MODE's denormal field for its factors, but not for its addend or result. Elsewhere it does for all." }
  - { name: matrix_sums_saturate, on: cdna3+, evidence: documented, doc: "With FP16_OVFL, an `f32` or `i32` matrix product that overflows gives the largest number." }
  - { name: fp8_saturates_infinity, on: cdna3+, evidence: documented, doc: "With FP16_OVFL, a conversion to an 8-bit float makes the largest finite number of an infinity too." }
  - { name: branch_stack_depth, fields: MODE.CSP, evidence: documented, doc: A field counts the paths of `s_cbranch_i_fork` and `s_cbranch_g_fork` that wait in SGPRs. }
  - { name: permutes_within_halves, on: gfx10-11, evidence: documented, doc: "`ds_permute_b32` and its kin treat a wave64 as two waves." }

  # Traps.
  - { name: exceptions, fields: TRAPSTS.EXCP EXCP_FLAG_USER.ALU, evidence: documented, doc: "The flags of the arithmetic exceptions, from bit 0." }
  - { name: exception_enables, fields: MODE.EXCP_EN TRAP_CTRL.ALU, evidence: documented, doc: "Which of those trap, from bit 0." }
  - { name: memory_violation, fields: TRAPSTS.EXCP_MEMVIOL EXCP_FLAG_PRIV.MEMVIOL, evidence: documented, doc: An access had no memory behind it. }
  - { name: illegal_instruction, fields: TRAPSTS.ILLEGAL_INST EXCP_FLAG_PRIV.ILLEGAL_INST, evidence: documented, doc: An instruction was illegal. }
  - { name: save_request, fields: TRAPSTS.SAVECTX EXCP_FLAG_PRIV.SAVE_CONTEXT, evidence: sufficient, doc: The driver wants the wave saved. }
  - { name: host_trap, fields: TRAPSTS.HOST_TRAP EXCP_FLAG_PRIV.HOST_TRAP, evidence: documented, doc: The host has asked for a trap. }
  - { name: single_step, fields: MODE.DEBUG_EN TRAP_CTRL.TRAP_AFTER_INST, evidence: documented, doc: Each instruction outside the handler traps. }
  - { name: stepped, fields: TRAPSTS.TRAP_AFTER_INST EXCP_FLAG_PRIV.TRAP_AFTER_INST, evidence: documented, doc: A single step has finished. }
  - { name: xnack_error, fields: { gfx9 rdna1: TRAPSTS.XNACK_ERROR }, evidence: inferred, doc: "Vector stores are dropped, unless they can be replayed." }
  - { name: allow_replay, fields: STATUS.ALLOW_REPLAY, evidence: documented, doc: An access is replayed after a page fault. }
  - { name: trap_id, bits: { gfx8-11: "23:16", gfx12: "31:28" }, evidence: documented, doc: Where entry puts the trap's id in TTMP1. }
  - { name: host_trap_mark, bits: { gfx8-11: "24" }, evidence: documented, doc: The bit of TTMP1 that marks a host trap. }
  - { name: hides_ttmps, on: gfx8-11, evidence: documented, doc: "TTMPs read as zero outside the handler. They are never written there." }

  # Writes to the other bits are dropped.
  - name: user_writable
    evidence: documented
    doc: "The registers that `s_setreg_b32` writes in any wave, each named by one of its fields."
    fields:
      gfx8-9: MODE.FP_ROUND TRAPSTS.EXCP
      gfx10: MODE.FP_ROUND TRAPSTS.EXCP FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA POPS_PACKER.POPS_EN SCHED_MODE.DEP_MODE
      gfx11: MODE.FP_ROUND TRAPSTS.EXCP SCHED_MODE.DEP_MODE
      gfx12: MODE.FP_ROUND EXCP_FLAG_USER.ALU SCHED_MODE.DEP_MODE
  - name: handler_writable
    evidence: sufficient
    doc: The further registers that it writes in the handler.
    fields: STATE_PRIV.SCC EXCP_FLAG_PRIV.MEMVIOL TRAP_CTRL.ALU FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA XNACK_MASK.MASK
  - name: handler_writable_fields
    evidence: sufficient
    doc: "The fields that it writes in the handler, in registers whose other fields are read-only."
    fields:
      gfx8-11: >-
        STATUS.SCC STATUS.SPI_PRIO STATUS.USER_PRIO STATUS.HALT STATUS.ECC_ERR STATUS.SKIP_EXPORT
        STATUS.COND_DBG_USER STATUS.COND_DBG_SYS IB_STS.FIRST_REPLAY IB_STS.RCNT IB_STS.REPLAY_W64H

  # Allocation.
  - { name: sgprs, number: { gfx8-9: 112, gfx10+: 108 }, evidence: sufficient, doc: "The most scalar registers of a wave, with VCC and its kin." }
  - { name: sgpr_granule, number: { gfx8-9: 16, gfx10+: 108 }, evidence: sufficient, doc: "How many are allocated at a time. VCC and its kin move down with the allocation's top." }
  - { name: vgpr_granule_wave64, number: { gfx8-11 !cdna2+: 4, cdna2+ gfx12: 8 }, evidence: documented, doc: How many vector registers a wave64 is allocated at a time. }
  - { name: vgpr_granule_wave32, number: { gfx10-11: 8, gfx12: 16 }, evidence: documented, doc: How many a wave32 is allocated at a time. }
  - { name: shared_vgprs, on: gfx10-11, evidence: sufficient, doc: "The halves of a wave64 can share VGPRs, which are numbered after the private ones." }
  - { name: lds_granule, number: { gfx8+ !gfx950: 512, gfx950: 1280 }, evidence: documented, doc: How many bytes of LDS are allocated at a time. }
  - { name: lds_size, number: { gfx8+ !gfx950: 65536, gfx950: 163840 }, evidence: documented, doc: The most LDS of a workgroup. }

  # Memory.
  - { name: m0_bounds_lds, on: gfx8, evidence: sufficient, doc: An LDS address must be below M0. }
  - { name: scratch_in_blocks, on: gfx8, evidence: documented, doc: "FLAT_SCRATCH holds a size, then an offset in blocks of 256 bytes." }

  # Launch.
  - { name: packs_work_item_ids, on: cdna2+ gfx11+, evidence: documented, doc: "v0 holds all three work-item ids, ten bits each." }
  - { name: group_ids_in_ttmps, on: gfx12, evidence: documented, doc: "The workgroup's ids are in TTMP9 and TTMP7, and not in SGPRs." }
