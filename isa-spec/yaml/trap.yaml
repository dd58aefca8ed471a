# What the driver, the hardware, a debugger and a trap handler expect of each other.
# machine.yaml explains the keys. A finding prints the `doc` of the rule that it breaks, so each stands alone.
# Linux's files are in drivers/gpu/drm/amd/amdkfd, ROCdbgapi's symbols in src/architecture.cpp, and ROCr's
# trap_handler.s in runtime/hsa-runtime/core/runtime/trap_handler.

on: cwsr

facts:
  # The handshake of a save and a restore.
  - { name: restore_entry, number: 4, evidence: sufficient, source: "Linux, L_JUMP_TO_RESTORE in cwsr_trap_handler_gfx9.asm", doc: "A restore starts this many bytes into the handler. EXEC then holds the address of the wave's record, as it does after the save message." }
  - { name: first_wave, bits: "26", evidence: sufficient, source: "Linux, S_SAVE_SPI_INIT_FIRST_WAVE_MASK in cwsr_trap_handler_gfx9.asm", doc: "In the reply to the save message, this bit of EXEC_HI marks the one wave that saves and restores the workgroup's LDS." }
  - { name: may_save_to_upper_half, holds: { gfx8+ !gfx125x: false, gfx125x: true }, evidence: inferred, source: "Linux, ADDRESS_HI32_MASK in cwsr_trap_handler_gfx12.asm, which keeps all 57 bits of the reply", doc: The save area may lie in the upper half of the address space. }
  - { name: polls_for_reply, holds: { gfx8-9 rdna1: true, rdna2 gfx11+: false }, evidence: sufficient, source: "Linux, L_SLEEP in cwsr_trap_handler_gfx10.asm", doc: "The reply to the save message may come after any delay, and no wait counter covers it, so the handler must poll for it." }
  - { name: software_barrier, bits: { gfx8-10 gfx12: none, gfx11: "30" }, evidence: documented, source: "Linux, SW_SA_TRAP in cwsr_trap_handler_gfx10.asm", doc: This bit of TTMP1 asks the handler for a barrier at its entry. }
  - { name: software_wait, bits: { gfx8-10 gfx12: none, gfx11: "31" }, evidence: documented, source: "Linux, SW_SA_TRAP in cwsr_trap_handler_gfx10.asm", doc: This bit of TTMP1 asks the handler to wait for a save request. }
  - { name: awaits_save_when_halted, holds: { gfx8: false, gfx9+: true }, evidence: documented, source: "Linux, L_CHECK_SAVE in cwsr_trap_handler_gfx9.asm", doc: "A halted wave may enter the handler before its save request comes, and then waits for it." }
  - name: may_lack_trap_enable
    holds: { gfx1100 gfx1101 gfx1102: true, gfx8+ !gfx1100 !gfx1101 !gfx1102: false }
    evidence: documented
    source: "Linux, kfd_dbg_has_cwsr_workaround in kfd_debug.h, and trap_en in kfd_device_queue_manager.c"
    doc: A queue may run with STATUS.TRAP_EN clear.
  - name: ends_with_endpgm_saved
    holds: { gfx8: false, gfx9+: true }
    evidence: documented
    source: 'Vega 4.1, RDNA4 5.2; Linux, commit "drm/amdkfd: Use S_ENDPGM_SAVED in trap handler"'
    doc: "A saved wave ends with `s_endpgm_saved`. Plain `s_endpgm` ends it too, but performance counters then miss the save."
  - name: cache_control
    of: cache_control
    choice: { gfx8-11: glc, gfx12: scope }
    evidence: documented
    source: Vega 7.1 and 8.1.10, RDNA3 4.1.1, RDNA4 4.1.1
    doc: This modifier takes an access past the caches of the wave's own compute unit.

  # A wave's record: its part of the save area.
  - name: record_parts
    of: part
    list: { gfx8+ !gfx125x: vgprs agprs shared_vgprs sgprs hwregs ttmps lds, gfx125x: vgprs agprs shared_vgprs sgprs ttmps hwregs lds }
    evidence: documented
    source: "ROCdbgapi, cwsr_record_t::register_address; Linux, SAVE_TTMPS_IN_SGPR_BLOCK in cwsr_trap_handler_gfx12.asm"
    doc: "Debuggers read a saved wave's state from fixed places in its record, so the handler must store each part in its place and in a fixed order."
  - { name: record_bounds, holds: true, evidence: inferred, source: "ROCdbgapi, control_stack_iterate, which finds the records side by side", doc: "The first level must write no memory but the wave's own record." }
  - { name: record_gap, number: { gfx8-9: 64, gfx10+: 0 }, evidence: documented, source: "ROCdbgapi, control_stack_iterate, which starts at gfx9", doc: This many spare bytes lie above each record. }
  - { name: shared_vgpr_lanes, number: 32, evidence: documented, source: "ROCdbgapi, gfx10_architecture_t::cwsr_record_t::register_address", doc: A record has this many lanes of each shared VGPR. }
  - { name: sgpr_block, number: { gfx8-9: none, gfx10+ !gfx125x: 512, gfx125x: 448 }, evidence: documented, source: "ROCdbgapi, gfx10_architecture_t::cwsr_record_t::sgpr_count", doc: The SGPRs take this many bytes of a record. On other targets they take as many as are allocated. }
  - { name: hwreg_block, number: { gfx8+ !gfx125x: 64, gfx125x: 512 }, evidence: documented, source: "ROCdbgapi, gfx9_architecture_t::cwsr_record_t::register_address; Linux, get_hwreg_size_bytes in cwsr_trap_handler_gfx12.asm", doc: The hwreg block takes this many bytes of a record. }
  - { name: ttmp_block, number: 64, evidence: documented, source: "ROCdbgapi, gfx9_architecture_t::cwsr_record_t::register_address", doc: The TTMPs take this many bytes of a record. }
  - name: hwreg_words
    of: hwreg_word
    evidence: documented
    source: "ROCdbgapi, cwsr_record_t::register_address; Linux, L_SAVE_HWREG in cwsr_trap_handler_gfx8.asm and L_RESTORE_HWREG in cwsr_trap_handler_gfx12.asm"
    doc: "The words of a record's hwreg block hold these registers, in this order."
    list:
      gfx8: m0 pc_lo pc_hi exec_lo exec_hi status trapsts xnack_mask_lo xnack_mask_hi mode tba_lo tba_hi
      gfx9: m0 pc_lo pc_hi exec_lo exec_hi status trapsts xnack_mask_lo xnack_mask_hi mode
      rdna1: m0 pc_lo pc_hi exec_lo exec_hi status trapsts xnack_mask mode flat_scratch_lo flat_scratch_hi
      rdna2 gfx11: m0 pc_lo pc_hi exec_lo exec_hi status trapsts unused mode flat_scratch_lo flat_scratch_hi
      rdna4: m0 pc_lo pc_hi exec_lo exec_hi state_priv excp_flag_priv unused mode flat_scratch_lo flat_scratch_hi excp_flag_user trap_ctrl status barrier_state
      gfx125x: >-
        m0 pc_lo pc_hi exec_lo unused state_priv excp_flag_priv xnack_mask mode flat_scratch_lo flat_scratch_hi excp_flag_user trap_ctrl status
        barrier_state cluster_barrier_state sched_mode
  - name: named_barrier_word
    number: { gfx8+ !gfx125x: none, gfx125x: 32 }
    evidence: documented
    source: "Linux, NAMED_BARRIERS_SR_OFFSET_FROM_HWREG in cwsr_trap_handler_gfx12.asm"
    doc: "The states of the named barriers start at this word of a record's hwreg block."
  - name: debugger_fields
    evidence: inferred
    source: "ROCdbgapi, gfx12_architecture_t::cwsr_record_t::register_address, which reads STATUS there"
    doc: "A record holds these read-only fields for a debugger, though no restore needs them."
    fields: { gfx8-11: none, gfx12: STATUS.TRAP_EN STATUS.WAVE64 }

  # What must survive, besides the SGPRs, vector registers, LDS, PC, EXEC and M0. The rest may be lost.
  - { name: wave_state, holds: true, evidence: sufficient, source: "Linux, L_SAVE and L_RESTORE in cwsr_trap_handler_gfx9.asm", doc: "A wave's registers and its workgroup's LDS are the same after a save and a restore." }
  - { name: kept_ttmps, bits: { gfx8: none, gfx9+ !gfx125x: "11:4 13", gfx125x: "9:4 11" }, evidence: documented, source: "Linux, L_SAVE in cwsr_trap_handler_gfx9.asm and cwsr_trap_handler_gfx12.asm, whose fixup_instruction calls TTMP10 and TTMP13 free", doc: "The TTMPs whose bits are set in this mask survive a save and a restore." }
  - { name: kept_handler_address, holds: { gfx8: true, gfx9+: false }, evidence: inferred, source: "Linux, L_SAVE_HWREG in cwsr_trap_handler_gfx8.asm, which saves TBA", doc: "TBA and TMA are a wave's own registers, and a trap does not reload them, so they must survive a save and a restore." }
  - name: kept_registers
    evidence: sufficient
    source: "Linux, L_RESTORE_HWREG in cwsr_trap_handler_gfx10.asm and cwsr_trap_handler_gfx12.asm"
    doc: The hwregs that have these fields survive a save and a restore whole.
    fields: MODE.FP_ROUND EXCP_FLAG_USER.ALU TRAP_CTRL.ALU FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA XNACK_MASK.MASK SCHED_MODE.DISABLE_VALU_ARB_STALL
  - name: kept_fields
    evidence: sufficient
    source: "Linux, L_RESTORE_HWREG in cwsr_trap_handler_gfx10.asm and cwsr_trap_handler_gfx12.asm"
    doc: These fields of hwregs survive a save and a restore.
    fields: >-
      STATUS.SCC STATUS.USER_PRIO STATUS.HALT STATUS.COND_DBG_USER STATUS.COND_DBG_SYS
      STATE_PRIV.SCC STATE_PRIV.USER_PRIO STATE_PRIV.HALT STATE_PRIV.COND_DBG_USER STATE_PRIV.COND_DBG_SYS
      STATE_PRIV.SCRATCH_EN STATE_PRIV.BARRIER_COMPLETE
      TRAPSTS.EXCP TRAPSTS.ILLEGAL_INST TRAPSTS.EXCP_HI TRAPSTS.BUFFER_OOB TRAPSTS.XNACK_ERROR
      TRAPSTS.WAVE_START TRAPSTS.WAVE_END TRAPSTS.TRAP_AFTER_INST
      EXCP_FLAG_PRIV.ADDR_WATCH EXCP_FLAG_PRIV.MEMVIOL EXCP_FLAG_PRIV.ILLEGAL_INST EXCP_FLAG_PRIV.WAVE_START
      EXCP_FLAG_PRIV.WAVE_END EXCP_FLAG_PRIV.TRAP_AFTER_INST EXCP_FLAG_PRIV.XNACK_ERROR
  - name: kept_barrier_fields
    fields: { gfx8+ !gfx125x: none, gfx125x: STATE_PRIV.NAMED_BARRIER_ID STATE_PRIV.NAMED_BARRIER_COMPLETE STATE_PRIV.CLUSTER_BARRIER_COMPLETE }
    evidence: sufficient
    source: "Linux, L_RESTORE_HWREG in cwsr_trap_handler_gfx12.asm"
    doc: "These fields, which describe named barriers and clusters, survive a save and a restore."
  - name: dropped_fields
    fields: STATUS.SPI_PRIO STATUS.ECC_ERR STATE_PRIV.SYS_PRIO STATE_PRIV.POISON_ERR
    evidence: documented
    source: "Linux, L_SKIP_RESTORE in cwsr_trap_handler_gfx9.asm and cwsr_trap_handler_gfx12.asm"
    doc: "A handler clears the system's priority and the ECC flag on purpose."
  - name: arbitrary_fields
    evidence: documented
    source: "Vega 5.8, RDNA3 3.4, RDNA4 3.4"
    doc: "These fields give a wave's priority and its place on the chip. They may have any value, and may have another after a restore."
    fields: >-
      STATUS.SPI_PRIO STATE_PRIV.SYS_PRIO GPR_ALLOC.VGPR_BASE GPR_ALLOC.SGPR_BASE LDS_ALLOC.LDS_BASE
      HW_ID.WAVE_ID HW_ID.SIMD_ID HW_ID.PIPE_ID HW_ID.CU_ID HW_ID.SH_ID HW_ID.SE_ID HW_ID.TG_ID HW_ID.VM_ID HW_ID.QUEUE_ID HW_ID.ME_ID
      HW_ID1.WAVE_ID HW_ID1.SIMD_ID HW_ID1.WGP_ID HW_ID1.SA_ID HW_ID1.SE_ID
      HW_ID2.QUEUE_ID HW_ID2.PIPE_ID HW_ID2.ME_ID HW_ID2.WG_ID HW_ID2.VM_ID
  - name: ib_sts_fields
    evidence: documented
    source: "Linux, save_and_clear_ib_sts in cwsr_trap_handler_gfx10.asm, L_SAVE in cwsr_trap_handler_gfx8.asm and L_SKIP_RESTORE in cwsr_trap_handler_gfx12.asm"
    doc: "These fields, which hold the XNACK replay state or the scheduling mode, are clear while the handler runs. The handler saves them in a TTMP and puts them back."
    fields:
      gfx8-9 rdna1: IB_STS.FIRST_REPLAY IB_STS.RCNT IB_STS.REPLAY_W64H
      rdna2 gfx11: none
      rdna4: SCHED_MODE.DEP_MODE
      gfx125x: &replay_state XNACK_STATE_PRIV.FXPTR XNACK_STATE_PRIV.REPLAY_W64H XNACK_STATE_PRIV.FIRST_REPLAY
  - name: clear_for_accesses
    fields: { gfx8+ !gfx125x: none, gfx125x: *replay_state }
    evidence: documented
    source: "Linux, save_and_clear_xnack_state_priv in cwsr_trap_handler_gfx12.asm"
    doc: "The wave's XNACK replay state must be clear before the handler accesses memory, or it would steer the handler's own accesses."
  - name: clear_for_vector_accesses
    fields: { gfx8+ !gfx125x: none, gfx125x: XNACK_MASK.MASK }
    evidence: inferred
    source: "Linux, L_HAVE_VGPRS in cwsr_trap_handler_gfx12.asm"
    doc: "The mask of the lanes that are to be replayed must be clear before the handler's first vector memory access."
  - name: ib_sts_ttmp
    number: { gfx8: 1, gfx9+ !cdna3+: 11, cdna3+: 13 }
    evidence: documented
    source: "Linux, s_save_ib_sts in cwsr_trap_handler_gfx9.asm, L_SAVE in cwsr_trap_handler_gfx8.asm and TTMP11_SCHED_MODE_MASK in cwsr_trap_handler_gfx12.asm"
    doc: "The TTMP with this number holds the saved replay state or scheduling mode, and the flag that says a debugger is attached."
  - name: ib_sts_bits
    bits: { gfx8: "31:27", gfx9: "31:26", rdna1: "31:24", rdna2 gfx11: none, rdna4: "27:26", gfx125x: "22:14" }
    evidence: documented
    source: "Linux, TTMP_SAVE_RCNT_FIRST_REPLAY_MASK in cwsr_trap_handler_gfx9.asm, and its counterparts in the other three sources"
    doc: "The saved replay state or scheduling mode takes these bits of its TTMP, whose own values are lost."
  - { name: schedule_mode, fields: { gfx8-11 gfx125x: none, rdna4: SCHED_MODE.DEP_MODE }, evidence: documented, source: "Linux, RELAXED_SCHEDULING_IN_TRAP in cwsr_trap_handler_gfx12.asm", doc: "The scheduling mode must survive a save or a trap, and the second level must find it in TTMP1." }
  - { name: expert_scheduling, number: { gfx8-11 gfx125x: none, rdna4: 2 }, evidence: documented, source: "LLVM, SIInsertWaitcnts::setSchedulingMode; Linux, RELAXED_SCHEDULING_IN_TRAP in cwsr_trap_handler_gfx12.asm", doc: "With this scheduling mode, hardware leaves the dependences between vector arithmetic and memory instructions to software, in the handler too." }
  - { name: late_events, holds: true, evidence: documented, source: "Linux, L_RESTORE_HWREG in cwsr_trap_handler_gfx12.asm", doc: "A save request or a host trap can be raised while the handler runs, and the handler must not overwrite its flag." }
  - { name: barriers, holds: true, evidence: needed, source: RDNA4 5.6.4, doc: "Waves enter and leave the handler in any order, so the handler must use a barrier wherever one wave depends on another." }
  - { name: released_vgprs, holds: { gfx8-10: false, gfx11+: true }, evidence: documented, source: "Linux, L_HAVE_VGPRS in cwsr_trap_handler_gfx12.asm", doc: "A wave that has released its VGPRs cannot use them to save itself, and may simply end." }

  # What hardware gets wrong as it interrupts a wave.
  - name: previous_banks
    bits: { gfx8+ !gfx125x: none, gfx125x: "15:8" }
    evidence: documented
    source: "Linux, fixup_instruction in cwsr_trap_handler_gfx12.asm; LLVM, AMDGPULowerVGPREncoding"
    doc: "An `s_set_vgpr_msb` may take effect before the vector arithmetic in front of it has run. The handler must then go back to the previous banks, which that instruction's immediate holds."
  - name: interrupted_half
    number: { gfx8+ !gfx125x: none, gfx125x: 8 }
    evidence: documented
    source: "Linux, L_FIXUP_VOP3PX_MIDDLE in cwsr_trap_handler_gfx12.asm"
    doc: "A wave may trap with its PC at the second half of a scaled matrix product. The handler must then move the PC back by the bytes of the first half."
  - name: slow_cluster_completion
    holds: { gfx8+ !gfx125x: false, gfx125x: true }
    evidence: documented
    source: "Linux, CLUSTER_BARRIER_SERIALIZE_WORKAROUND in cwsr_trap_handler_gfx12.asm"
    doc: "The cluster's trap barrier may complete while a completion of its other barrier is still on its way, and the handler must not lose that completion."

  # What holds for every entry into the handler.
  - { name: handler_completes, holds: true, evidence: inferred, doc: "A handler must run only valid instructions on mapped memory, and in the end it must return or end the wave." }
  - { name: saves_on_request, holds: true, evidence: documented, source: "RDNA3 3.4.9, RDNA4 3.4.10", doc: "A wave that has a save request must save its state, unless it has also trapped for a cause that goes before a save." }
  - { name: drops_privilege, holds: true, evidence: documented, source: "Linux, L_RETURN_WITHOUT_PRIV in cwsr_trap_handler_gfx10.asm", doc: "A wave must give up its privilege as it leaves the handler, unless STATUS.TRAP_EN is clear." }

  # Traps other than a save.
  - name: causes
    of: cause
    evidence: documented
    source: "CDNA3 3.10, RDNA3 3.4.9, RDNA4 3.4.10; Linux, L_NOT_HALTED in cwsr_trap_handler_gfx9.asm, and SINGLE_STEP_MISSED_WORKAROUND"
    doc: A wave can trap for each of these causes.
    list:
      gfx8: save abort debug_trap breakpoint memory_violation arithmetic
      gfx9-10 !cdna3+: save abort debug_trap breakpoint host_trap host_trap_with_id memory_violation illegal_instruction arithmetic watch later_watch step
      cdna3+: save abort debug_trap breakpoint host_trap host_trap_with_id memory_violation illegal_instruction arithmetic watch later_watch step wave_start wave_end
      gfx11: save abort debug_trap breakpoint host_trap host_trap_with_id memory_violation illegal_instruction arithmetic watch later_watch step missed_step wave_start wave_end
      gfx12: save abort debug_trap breakpoint host_trap memory_violation illegal_instruction arithmetic watch later_watch step missed_step wave_start wave_end
  - { name: breakpoint_id, number: 1, evidence: documented, source: "LLVM, AMDGPUUsage, Trap Handler ABI; ROCdbgapi, trap_id_t", doc: A debugger's breakpoint is `s_trap` with this id. }
  - { name: abort_id, number: 2, evidence: documented, source: "LLVM, AMDGPUUsage, Trap Handler ABI", doc: "`llvm.trap`, which aborts the kernel, is `s_trap` with this id." }
  - { name: debug_trap_id, number: 3, evidence: documented, source: "LLVM, AMDGPUUsage, Trap Handler ABI", doc: "`llvm.debugtrap` is `s_trap` with this id." }
  - { name: host_trap_id, number: 4, evidence: inferred, source: "CDNA3 3.10 lets the host give an id, and LLVM's Trap Handler ABI leaves this one free", doc: "A host trap that has an id has this number as its id." }
  - { name: arithmetic_exceptions, number: 7, evidence: documented, source: "CDNA3 3.10.1, RDNA4 3.4.10", doc: "Arithmetic raises this many kinds of exception. Their flags and their enables take the lowest bits of those fields." }
  - { name: wave_start, fields: { gfx8-10 !cdna3+: none, cdna3+ gfx11+: TRAPSTS.WAVE_START EXCP_FLAG_PRIV.WAVE_START }, evidence: documented, source: "RDNA3 3.4.9, RDNA4 3.4.10; Linux, L_NOT_HALTED in cwsr_trap_handler_gfx9.asm", doc: This flag says that the wave has trapped before its first instruction. }
  - { name: wave_end, fields: { gfx8-10 !cdna3+: none, cdna3+ gfx11+: TRAPSTS.WAVE_END EXCP_FLAG_PRIV.WAVE_END }, evidence: documented, source: "RDNA3 3.4.9, RDNA4 3.4.10; Linux, L_NOT_HALTED in cwsr_trap_handler_gfx9.asm", doc: This flag says that the wave has trapped after its last instruction. }
  - { name: wave_end_enable, fields: { gfx8-10: none, gfx11+: MODE.WAVE_END TRAP_CTRL.WAVE_END }, evidence: documented, source: "RDNA3 3.4.2, RDNA4 3.4.10", doc: "This enable makes a wave trap as it ends." }
  - { name: clears_wave_end_enable, holds: { gfx8+ !rdna4: false, rdna4: true }, evidence: measured, source: "ROCm/rocm-systems, pull request 7381", doc: "When a wave traps at its end, hardware clears the enable of that trap." }
  - { name: perf_snapshot, fields: { gfx8-11 !cdna3+: none, cdna3+ gfx12: TRAPSTS.PERF_SNAPSHOT EXCP_FLAG_PRIV.PERF_SNAPSHOT }, evidence: documented, source: "RDNA4 3.4.10; ROCr, .check_stochastic in trap_handler.s", doc: This flag says that the wave has trapped because hardware has sampled it. }
  - { name: translation_error, fields: { gfx8: none, gfx9+: TRAPSTS.XNACK_ERROR EXCP_FLAG_PRIV.XNACK_ERROR }, evidence: documented, source: "RDNA4 3.4.10; ROCr, .send_interrupt in trap_handler.s", doc: This flag says that an address could not be translated. }
  - { name: pc_rewind, bits: { gfx8 gfx11+: none, gfx9: "28:25", gfx10: "30:25" }, evidence: documented, source: "Vega 3.10, RDNA2 3.10", doc: "After an arithmetic exception, these bits of TTMP1 say how many words the PC is past the instruction that raised it." }
  - { name: watch_flags, fields: TRAPSTS.EXCP_ADDR_WATCH TRAPSTS.EXCP_HI EXCP_FLAG_PRIV.ADDR_WATCH, evidence: documented, source: "CDNA3 3.10.1, RDNA4 3.4.10", doc: "Each watchpoint has a sticky flag, which an access to its address sets." }
  - { name: watch_enable, fields: MODE.EXCP_EN_ADDR_WATCH TRAP_CTRL.ADDR_WATCH, evidence: documented, source: "RDNA3 3.4.9, RDNA4 3.4.10", doc: "This one enable makes an access to any watched address trap." }
  - { name: saves_first, holds: { gfx8: true, gfx9+: false }, evidence: documented, source: "Linux, L_SKIP_RESTORE in cwsr_trap_handler_gfx8.asm and cwsr_trap_handler_gfx9.asm", doc: "A save request goes before every other cause. On other targets it does so only in a halted wave." }
  - { name: sticky_flags_hide_s_trap, holds: { gfx8: true, gfx9+: false }, evidence: documented, source: "Linux, L_NO_NEXT_TRAP in cwsr_trap_handler_gfx8.asm", doc: "With no second level, a wave that has any exception flag set is taken to have trapped for that exception." }
  - { name: trap_keeps_state, holds: true, evidence: sufficient, source: "Linux, L_EXIT_TRAP in cwsr_trap_handler_gfx9.asm", doc: "A trap that returns must leave the wave's registers as they were, apart from the PC, the halt flag and the handler's own TTMPs." }

  # What the driver can bring about.
  - { name: retries_page_faults, holds: { gfx8 gfx10+ !gfx125x: false, gfx9 gfx125x: true }, evidence: documented, source: "Linux, kfd_process_xnack_mode in kfd_process.c", doc: The driver lets a process have its page faults retried. }
  - { name: gives_host_traps_an_id, holds: { gfx8 gfx10+: false, gfx9: true }, evidence: inferred, source: "ROCr, trap_entry in trap_handler.s, which samples on such traps only on gfx9", doc: A driver raises host traps that have an id. }

  # Traps with no second level.
  - { name: resumes_alone, holds: true, evidence: documented, source: "Linux, L_NO_NEXT_TRAP in cwsr_trap_handler_gfx9.asm and cwsr_trap_handler_gfx8.asm", doc: "With no second level, a wave that is not halted must go on after its `s_trap`, or at the same instruction if it has trapped for another cause." }
  - { name: halts_alone, holds: true, evidence: documented, source: "Linux, L_NO_NEXT_TRAP in cwsr_trap_handler_gfx9.asm and cwsr_trap_handler_gfx8.asm", doc: "With no second level, Linux's handlers halt a wave only for an exception, and move its PC back a little as they do. On gfx8 they halt no wave." }
  - { name: s_trap_bytes, number: 4, evidence: documented, source: "RDNA4 5.2; Linux, L_TRAP_CASE in cwsr_trap_handler_gfx9.asm", doc: "A wave that enters the handler by `s_trap` saves the PC of that instruction, so the next instruction is this many bytes on." }
  - { name: halt_rewind, number: { gfx8: none, gfx9+: 8 }, evidence: documented, source: "Linux, L_NO_NEXT_TRAP in cwsr_trap_handler_gfx9.asm", doc: "With no second level, an exception halts the wave this many bytes before its PC." }

  # Chaining to the second level.
  - { name: reaches_second_level, holds: true, evidence: documented, source: "Linux, L_FETCH_2ND_TRAP in cwsr_trap_handler_gfx9.asm", doc: "For every cause but a save request, the first level must jump to the start of the second level if there is one." }
  - { name: chaining, holds: true, evidence: documented, source: "Linux, L_FETCH_2ND_TRAP in cwsr_trap_handler_gfx9.asm; ROCr, the ABI at the head of trap_handler.s", doc: "The first level must give the second the wave's PC and STATUS, the second level's own TMA and the debugger's flag in fixed TTMPs, and must leave the rest of the wave's state as it was." }
  - { name: second_tba_offset, number: 0, evidence: documented, source: "Linux, kfd_process_set_trap_handler in kfd_process.c", doc: The second level's address lies this many bytes from where TMA points. }
  - { name: second_tma_offset, number: 8, evidence: documented, source: "Linux, kfd_process_set_trap_handler in kfd_process.c", doc: The address of the second level's memory lies this many bytes from where TMA points. }
  - { name: debugger_flag_offset, number: 16, evidence: documented, source: "Linux, kfd_process_set_trap_debug_flag in kfd_process.c", doc: The flag that says a debugger is attached lies this many bytes from where TMA points. }
  - { name: second_tma_ttmp, number: { gfx8: 10, gfx9+: 14 }, evidence: documented, source: "ROCr, the ABI at the head of trap_handler.s; Linux, L_SKIP_RESTORE in cwsr_trap_handler_gfx8.asm", doc: The second level finds the address of its memory in the pair of TTMPs that starts at this one. }
  - { name: status_ttmp, number: { gfx8: none, gfx9+: 12 }, evidence: documented, source: "ROCr, the ABI at the head of trap_handler.s; Linux, L_SKIP_RESTORE in cwsr_trap_handler_gfx8.asm", doc: "The second level finds STATUS, or STATE_PRIV, in this TTMP. On other targets the first level puts the register back." }
  - { name: saves_ib_sts_at_entry, holds: { gfx8: false, gfx9+: true }, evidence: documented, source: "Linux, L_FETCH_2ND_TRAP in cwsr_trap_handler_gfx9.asm; ROCr, .exit_trap in trap_handler.s", doc: "The replay state or scheduling mode is saved for every trap, and whichever level leaves puts it back. On other targets only a save touches it." }
  - { name: debugger_flag, bits: { gfx8: none, gfx9+: "23" }, evidence: documented, source: "Linux, TTMP_DEBUG_TRAP_ENABLED_MASK in cwsr_trap_handler_gfx9.asm", doc: "This bit of TTMP11, or of TTMP13, tells the second level that a debugger is attached." }

  # What a second level does.
  - { name: stops_wave, holds: true, evidence: documented, source: "ROCr, .send_interrupt and .halt_wave in trap_handler.s", doc: "For a fault, an abort or a breakpoint, the second level must halt the wave and interrupt the host." }
  - { name: ignores_debug_trap, holds: true, evidence: documented, source: "LLVM, AMDGPUUsage, Trap Handler ABI", doc: "With no debugger attached, the wave must go on after `llvm.debugtrap` as if nothing had happened." }
  - { name: resumes_after_second_level, holds: true, evidence: documented, source: "ROCr, trap_entry in trap_handler.s", doc: "The second level must move the PC past an `s_trap`, and must leave it alone for any other cause. After an abort it may do either." }
  - { name: stopped_mark, bits: "30", evidence: documented, source: "ROCr, .halt_wave in trap_handler.s", doc: The second level sets this bit of TTMP6 in a wave that it stops. }
  - { name: stopped_trap_id, bits: "28:25", evidence: documented, source: "ROCr, .send_interrupt in trap_handler.s", doc: "In a wave that it stops, the second level keeps the trap's id in these bits of TTMP6." }

  # The interrupt that a second level sends.
  - { name: payload, holds: { gfx8: false, gfx9+: true }, evidence: documented, source: "ROCr, .send_interrupt in trap_handler.s; Linux, KFD_DEBUG_TRAP_CODE in kfd_int_process_v9.c", doc: "When the second level stops a wave and interrupts the host, M0 must hold the queue's doorbell, with a code for each of the wave's exceptions and for no other." }
  - { name: payload_doorbell, bits: "9:0", evidence: documented, source: &payload "Linux, kfd_dbg_trap_exception_code in kfd_ioctl.h, and kfd_int_process_v9.c", doc: These bits of the second level's interrupt payload hold the queue's doorbell. }
  - { name: payload_abort, bits: "10", evidence: documented, source: *payload, doc: This bit of the second level's interrupt payload stands for an abort. }
  - { name: payload_trap, bits: "11", evidence: documented, source: *payload, doc: "This bit of the second level's interrupt payload stands for a debugger's event, such as a breakpoint or a step." }
  - { name: payload_math_error, bits: "12", evidence: documented, source: *payload, doc: This bit of the second level's interrupt payload stands for an arithmetic exception that is enabled. }
  - { name: payload_illegal_instruction, bits: "13", evidence: documented, source: *payload, doc: This bit of the second level's interrupt payload stands for an illegal instruction. }
  - { name: payload_memory_violation, bits: "14", evidence: documented, source: *payload, doc: This bit of the second level's interrupt payload stands for an address that could not be translated. }
  - { name: payload_aperture_violation, bits: "15", evidence: documented, source: *payload, doc: This bit of the second level's interrupt payload stands for any other memory violation. }

  # The memory for PC sampling. The second level's own memory starts with two pointers to such, for host traps and for hardware's samples.
  - { name: sample_capacity_offset, number: 8, evidence: documented, source: &sampling "ROCr, pcs_sampling_data_t in amd_gpu_agent.h", doc: "The memory for PC sampling starts with the index of the next sample, in 64 bits of which the highest chooses one of two buffers. The number of samples that a buffer holds lies this many bytes into that memory." }
  - { name: samples_written_offsets, numbers: 16 32, evidence: documented, source: *sampling, doc: "For each of the two buffers, the count of whole samples lies this many bytes into the memory for PC sampling." }
  - { name: sample_watermark_offsets, numbers: 20 36, evidence: documented, source: *sampling, doc: "For each of the two buffers, the count at which the host is told lies this many bytes into the memory for PC sampling." }
  - { name: sample_signal_offsets, numbers: 24 40, evidence: documented, source: *sampling, doc: "For each of the two buffers, the address of the signal that tells the host lies this many bytes into the memory for PC sampling." }
  - { name: signal_mailbox_offset, number: 16, evidence: documented, source: &signal "ROCr, amd_signal_t in amd_hsa_signal.h", doc: "The address of an HSA signal's mailbox lies this many bytes into the signal." }
  - { name: signal_event_offset, number: 24, evidence: documented, source: *signal, doc: "The id of an HSA signal's event lies this many bytes into the signal." }

  # The control stack, which lists the records of a save area.
  - { name: state_words, number: { gfx8 gfx125x: none, gfx9: 1, gfx10+ !gfx125x: 2 }, evidence: documented, source: &stack "ROCdbgapi, control_stack_iterate and cwsr_record_t", doc: "In the control stack, this many state words give the sizes of the waves that follow. On other targets no source gives the stack's layout." }
  - { name: control_stack_packets, number: 2, evidence: documented, source: *stack, doc: This many words of packets come before the entries of the control stack. }
  - { name: is_event_word, bits: "30", evidence: documented, source: *stack, doc: An entry of the control stack with this bit set is an event. }
  - { name: is_state_word, bits: "31", evidence: documented, source: *stack, doc: "An entry of the control stack that is no event is a state word if this bit is set, and stands for a wave if it is clear." }
  - { name: state_vgprs, bits: "5:0", evidence: documented, source: *stack, doc: "These bits of a control stack's state word count blocks of vector registers, less one." }
  - { name: state_vgpr_block, number: { gfx8+ !cdna2+: 4, cdna2+: 8 }, evidence: documented, source: *stack, doc: "A state word of the control stack counts vector registers in blocks of this many of 64 lanes, or of twice as many of 32 lanes." }
  - { name: state_accum_offset, bits: { gfx8+ !cdna2+: none, cdna2+: "29:24" }, evidence: documented, source: *stack, doc: "These bits of a control stack's state word count the VGPRs below the AGPRs, as ACCV_OFFSET does." }
  - { name: state_sgprs, bits: { gfx8-9: "8:6", gfx10+: none }, evidence: documented, source: *stack, doc: These bits of a control stack's state word count the blocks of SGPRs. }
  - { name: state_lds, bits: { gfx8-9 !cdna2+: "17:9", cdna2+: "16:9", gfx10+: "17:10" }, evidence: documented, source: *stack, doc: These bits of a control stack's state word count blocks of LDS. }
  - { name: state_lds_block, number: COMPUTE_PGM_RSRC2.LDS_SIZE, evidence: inferred, source: "ROCdbgapi, cwsr_record_t::lds_size, which does not cover gfx950", doc: "A state word of the control stack counts LDS in blocks of this many bytes." }
  - { name: state_wave32, bits: { gfx8-9: none, gfx10+: "24" }, evidence: documented, source: *stack, doc: This bit of a control stack's state word says that the waves have 32 lanes. }
  - { name: state_shared_vgprs, bits: { gfx8-9: none, gfx10+: "29:26" }, evidence: documented, source: *stack, doc: "These bits of a control stack's state word count the shared VGPRs, as VGPR_SHARED_SIZE does." }
  - { name: wave_is_first, bits: { gfx8-9: "17", gfx10+: "12" }, evidence: documented, source: *stack, doc: "In the control stack, this bit of a wave's entry marks the wave whose record has the workgroup's LDS." }
  - { name: wave_is_last, bits: { gfx8-9: "16", gfx10+: "29" }, evidence: documented, source: *stack, doc: "In the control stack, this bit of a wave's entry marks the last wave of a workgroup." }

  # Waiting.
  - { name: waits, holds: true, evidence: documented, source: "Vega 4.4, RDNA3 5.6, RDNA4 5.7.1", doc: "A result must not be used until a wait on its counter shows that it has arrived. Scalar loads and messages return in any order." }
  - { name: error_flags, fields: { gfx8: none, gfx9-11: STATUS.ECC_ERR, gfx12: STATE_PRIV.POISON_ERR }, evidence: inferred, source: "Linux, the ALWAYS_CLEAR_MASK of cwsr_trap_handler_gfx9.asm and cwsr_trap_handler_gfx12.asm", doc: "A restore must not set the flag of an ECC or poison error again." }
  - { name: stale_zero_flags, holds: true, evidence: inferred, source: "Linux, L_RESTORE_HWREG in cwsr_trap_handler_gfx9.asm and cwsr_trap_handler_gfx12.asm", doc: "A write to half of EXEC, or an indexed write to VCC, leaves EXECZ or VCCZ stale, so the handler must write the whole register afterwards." }
  - { name: partial_vcc_writes_update_vccz, holds: { gfx8-9: false, gfx10+: true }, evidence: documented, source: "LLVM, GCNSubtarget::partialVCCWritesUpdateVCCZ", doc: "A write to half of VCC updates VCCZ. On other targets it leaves VCCZ stale, and so does a load or a write to the same SGPRs by number." }
  - { name: coherent_records, holds: true, evidence: inferred, source: "Linux, write_hwreg_to_mem and VMEM_MODIFIERS in cwsr_trap_handler_gfx9.asm", doc: "Other compute units and the host read a record, so each store to it must go past the wave's caches, or be written back before the wave ends." }
  - { name: raises_no_request, holds: true, evidence: inferred, source: "Linux, L_RESTORE_HWREG in cwsr_trap_handler_gfx12.asm", doc: "A wave must not leave the handler with a save request or a host trap that the driver has not raised." }
