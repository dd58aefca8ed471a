# What the driver, the hardware, a debugger and a trap handler expect of each other.
# machine.yaml explains the keys.

facts:
  # The handshake.
  - { name: restore_entry, number: 4, evidence: sufficient, doc: "A restore starts this many bytes into the handler, with the save's reply in EXEC." }
  - { name: first_wave, bits: "26", evidence: sufficient, doc: "The bit of the reply's high word that marks the wave which moves LDS." }
  - { name: polls_for_reply, on: gfx8-9 rdna1, evidence: sufficient, doc: "The reply to a save message comes after any delay, and no counter covers it." }
  - { name: software_barrier, bits: { gfx11: "30" }, evidence: documented, doc: The bit of TTMP1 that asks for a barrier at entry. }
  - { name: software_wait, bits: { gfx11: "31" }, evidence: documented, doc: The bit of TTMP1 that makes the wave wait for a save request. }
  - { name: may_lack_trap_enable, on: gfx1100 gfx1101 gfx1102, evidence: documented, doc: "A queue may run with TRAP_EN clear, and its waves may then stay privileged." }

  # A wave's record: vector registers, SGPRs, hwregs, TTMPs, and in the first wave's LDS.
  - { name: record, on: gfx8+, evidence: documented, doc: "A wave owns one record of the save area, which debuggers read by its layout." }
  - { name: record_gap, number: { gfx8-9: 64 }, evidence: documented, doc: The spare bytes above each record. }
  - { name: sgpr_block, number: { gfx10+: 512 }, evidence: documented, doc: "The bytes that the SGPRs take, where that is fixed." }
  - { name: hwreg_block, number: 64, evidence: documented, doc: The bytes that the hwregs take. }
  - { name: ttmp_block, number: 64, evidence: documented, doc: The bytes that the TTMPs take. }
  - name: slots
    of: slot
    evidence: documented
    doc: What each word of the hwreg block holds.
    list:
      gfx8: m0 pc_lo pc_hi exec_lo exec_hi state flags xnack_lo xnack_hi mode tba_lo tba_hi
      gfx9: m0 pc_lo pc_hi exec_lo exec_hi state flags xnack_lo xnack_hi mode
      rdna1: m0 pc_lo pc_hi exec_lo exec_hi state flags xnack_mask mode scratch_lo scratch_hi
      rdna2 gfx11: m0 pc_lo pc_hi exec_lo exec_hi state flags unused mode scratch_lo scratch_hi
      gfx12: m0 pc_lo pc_hi exec_lo exec_hi state flags unused mode scratch_lo scratch_hi user_flags trap_control status barrier
  - name: shown_fields
    evidence: inferred
    doc: The read-only fields that no restore needs, and that a record holds for a debugger.
    fields: { gfx12: STATUS.TRAP_EN STATUS.WAVE64 }

  # What must survive, besides the SGPRs, vector registers, LDS, PC, EXEC and M0. The rest may be lost.
  - { name: wave_state, on: gfx8+, evidence: sufficient, doc: "A wave's registers and its workgroup's LDS are the same after a save and a restore." }
  - { name: kept_ttmps, bits: { gfx9+: "11:4 13" }, evidence: documented, doc: "The TTMPs that survive, a bit for each." }
  - { name: kept_handler_address, on: gfx8, evidence: inferred, doc: "TBA and TMA are a wave's own registers, and a trap does not reload them." }
  - name: kept_registers
    evidence: sufficient
    doc: "The hwregs that survive whole, each named by one of its fields."
    fields: MODE.FP_ROUND EXCP_FLAG_USER.ALU TRAP_CTRL.ALU FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA XNACK_MASK.MASK
  - name: kept_fields
    evidence: sufficient
    doc: The fields of other hwregs that survive.
    fields: >-
      STATUS.SCC STATUS.USER_PRIO STATUS.HALT STATUS.COND_DBG_USER STATUS.COND_DBG_SYS
      STATE_PRIV.SCC STATE_PRIV.USER_PRIO STATE_PRIV.HALT STATE_PRIV.COND_DBG_USER STATE_PRIV.COND_DBG_SYS
      STATE_PRIV.SCRATCH_EN STATE_PRIV.BARRIER_COMPLETE
      TRAPSTS.EXCP TRAPSTS.ILLEGAL_INST TRAPSTS.EXCP_HI TRAPSTS.BUFFER_OOB TRAPSTS.XNACK_ERROR
      TRAPSTS.WAVE_START TRAPSTS.WAVE_END TRAPSTS.TRAP_AFTER_INST
      EXCP_FLAG_PRIV.ADDR_WATCH EXCP_FLAG_PRIV.MEMVIOL EXCP_FLAG_PRIV.ILLEGAL_INST EXCP_FLAG_PRIV.WAVE_START
      EXCP_FLAG_PRIV.WAVE_END EXCP_FLAG_PRIV.TRAP_AFTER_INST EXCP_FLAG_PRIV.XNACK_ERROR
  - { name: dropped_fields, fields: STATUS.SPI_PRIO STATUS.ECC_ERR STATE_PRIV.SYS_PRIO STATE_PRIV.POISON_ERR, evidence: documented, doc: The fields that a handler clears on purpose. }
  - name: parked_fields
    evidence: documented
    doc: "The fields that a handler clears while it runs. It keeps them side by side in a TTMP, and they survive."
    fields: { gfx8-10: IB_STS.FIRST_REPLAY IB_STS.RCNT IB_STS.REPLAY_W64H, gfx12: SCHED_MODE.DEP_MODE }
  - { name: parking_ttmp, number: { gfx8: 1, gfx9+ !cdna3+: 11, cdna3+: 13 }, evidence: documented, doc: That TTMP. It also gets the debugger's flag. }
  - { name: parked_bits, bits: { gfx8: "31:27", gfx9: "31:26", rdna1: "31:24", gfx12: "27:26" }, evidence: documented, doc: "Its bits that they take, whose own values are lost." }
  - { name: schedule_mode, fields: { gfx12: SCHED_MODE.DEP_MODE }, evidence: documented, doc: "The scheduling mode survives, and reaches the second level in TTMP1." }
  - { name: late_events, on: gfx8+, evidence: inferred, doc: "A request that is raised while the handler runs stays pending, unless the handler overwrites its flag." }
  - { name: barriers, on: gfx8+, evidence: needed, doc: "Waves enter and leave the handler in any order, and only a barrier holds them together." }

  # Traps other than a save.
  - name: causes
    of: cause
    evidence: documented
    doc: "Why a wave can trap. Each has its route, and its place to resume at."
    list:
      gfx8: save abort debug_trap breakpoint memory_violation arithmetic
      gfx9-10 !cdna3+: save abort debug_trap breakpoint host host_with_id memory_violation illegal_instruction arithmetic watch later_watch step
      cdna3+: save abort debug_trap breakpoint host host_with_id memory_violation illegal_instruction arithmetic watch later_watch step wave_start wave_end
      gfx11: save abort debug_trap breakpoint host host_with_id memory_violation illegal_instruction arithmetic watch later_watch step missed_step wave_start wave_end
      gfx12: save abort debug_trap breakpoint host memory_violation illegal_instruction arithmetic watch later_watch step missed_step wave_start wave_end
  - { name: saves_first, on: gfx8, evidence: documented, doc: "A save request goes before every other cause. Elsewhere it does so only in a halted wave." }
  - { name: wave_start, fields: TRAPSTS.WAVE_START EXCP_FLAG_PRIV.WAVE_START, evidence: documented, doc: The wave has trapped as it started. }
  - { name: wave_end, fields: TRAPSTS.WAVE_END EXCP_FLAG_PRIV.WAVE_END, evidence: documented, doc: The wave has trapped as it ended. }
  - { name: wave_end_enable, fields: MODE.WAVE_END TRAP_CTRL.WAVE_END, evidence: documented, doc: It is to do so. }
  - { name: watch_flags, fields: TRAPSTS.EXCP_ADDR_WATCH TRAPSTS.EXCP_HI EXCP_FLAG_PRIV.ADDR_WATCH, evidence: documented, doc: An access has met a watched address. }
  - { name: watch_enable, fields: MODE.EXCP_EN_ADDR_WATCH TRAP_CTRL.ADDR_WATCH, evidence: documented, doc: That traps. }
  - { name: halt_rewind, number: { gfx9+: 8 }, evidence: documented, doc: "With no second level, an exception halts the wave this many bytes before its PC." }

  # Chaining. TMA points to the second level's address, its memory's address and the debugger's flag.
  - { name: chaining, on: gfx8+, evidence: documented, doc: "The first level hands the second its PC, its STATUS, its memory and the debugger's flag in TTMPs." }
  - { name: memory_ttmp, number: { gfx8: 10, gfx9+: 14 }, evidence: documented, doc: The pair of TTMPs that gets the address of the second level's memory. }
  - { name: state_ttmp, number: { gfx9+: 12 }, evidence: documented, doc: "The TTMP that gets the register with SCC. Where there is none, that register is put back." }
  - { name: debugger_flag, bits: { gfx9+: "23" }, evidence: documented, doc: The bit of the parking TTMP that says a debugger is attached. }

  # Waiting.
  - { name: waits, on: gfx8+, evidence: documented, doc: "A result arrives when its counter says so. Scalar loads and messages return in any order." }
  - { name: load_counter, of: counter, list: { gfx8-11: vm, gfx12: load }, evidence: documented, doc: What counts vector loads. }
  - { name: store_counter, of: counter, list: { gfx8-9: vm, gfx10-11: vs, gfx12: store }, evidence: documented, doc: What counts vector stores. }
  - { name: lds_counter, of: counter, list: { gfx8-11: lgkm, gfx12: ds }, evidence: documented, doc: What counts LDS accesses. }
  - { name: scalar_counter, of: counter, list: { gfx8-11: lgkm, gfx12: km }, evidence: documented, doc: What counts scalar accesses and messages. }

# `states` instructions must lie between `first` and `then` when they touch the same register.
hazards:
  - { name: hwreg-after-setreg, first: sets_hwreg, then: uses_hwreg, states: { gfx8-9: 2 }, evidence: documented, doc: A hwreg cannot be read or written right after `s_setreg`. }
  - { name: vector-after-mode, first: sets_mode, then: runs_vector, states: { gfx8-9: 2 }, evidence: documented, doc: VSKIP takes a while to act. }
  - { name: return-after-flags, first: sets_flags, then: returns, states: { gfx8-9: 1 }, evidence: documented, doc: "`s_rfe` cannot follow a write to TRAPSTS." }
  - { name: movrel-after-m0, first: scalar_writes_m0, then: moves_relative, states: { gfx9: 1 }, evidence: documented, doc: "`s_movrel` does not see an M0 that was just written." }
  - { name: message-after-m0, first: scalar_writes_m0, then: sends_message, states: { gfx8-9: 1 }, evidence: documented, doc: "`s_sendmsg` does not see an M0 that was just written." }
  - { name: memory-after-vector-write, first: vector_writes_scalar, then: memory_reads_scalar, states: { gfx8-9: 5 }, evidence: documented, doc: A vector memory instruction does not see an SGPR that the vector unit just wrote. }
  - { name: lane-after-vector-write, first: vector_writes_scalar, then: selects_lane, states: { gfx8-9: 4 }, evidence: documented, doc: A lane cannot be chosen by an SGPR that the vector unit just wrote. }
  - { name: write-after-vector-read, first: vector_reads_scalar, then: scalar_writes, states: { gfx12: 8 }, evidence: inferred, doc: Scalar arithmetic cannot write an SGPR that the vector unit is still reading. }
