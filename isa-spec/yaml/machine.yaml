# What the interpreter needs to know of waves. toolchain.yaml and trap.yaml have the same form.
#
# A fact has one of these, with a value for every target. `none` is the value where a target lacks the thing.
#   holds    true or false
#   number   a number, the name of an earlier number, or REGISTER.FIELD for the size of the blocks that it counts
#   numbers  several numbers
#   words    several words of text
#   bits     bits of a word
#   fields   fields of hwregs, of which each target must have at least one; the others are left out there
#   choice   a variant of the enum that `of` names
#   list     several such variants
# Its `evidence` says how well founded it is:
#   needed      Linux's handlers work with it and fail with a plausible alternative
#   sufficient  they work with it
#   documented  it is in AMD's manuals, driver, compiler or debugger
#   measured    others report it from hardware
#   inferred    it follows from those, but nothing states it
# Its `source` is where to read of it. "RDNA3 9.4.1" is a section of AMD's instruction set manual for that generation, and
# rocjitsu is AMD's emulator in ROCm/rocm-systems. A `conflict` names a source that says otherwise.

facts:
  # Where a wave's state is.
  - { name: scc, fields: STATUS.SCC STATE_PRIV.SCC, evidence: needed, source: "RDNA3 3.4.1, RDNA4 3.4.2", doc: "This field shows the scalar condition code, and a write to it sets that code." }
  - { name: execz, fields: STATUS.EXECZ, evidence: sufficient, source: RDNA3 3.4.1, doc: "This flag shows whether EXEC is zero at the moment when it is read." }
  - { name: vccz, fields: STATUS.VCCZ, evidence: sufficient, source: RDNA3 3.4.1, doc: "This flag shows whether VCC is zero at the moment when it is read." }
  - { name: privileged, fields: STATUS.PRIV, evidence: sufficient, source: RDNA3 3.4.1, doc: This flag says that the wave is in the trap handler. }
  - { name: trap_enabled, fields: STATUS.TRAP_EN, evidence: documented, source: RDNA3 3.4.1, doc: This flag says that the wave has a trap handler. }
  - { name: halt, fields: STATUS.HALT STATE_PRIV.HALT, evidence: sufficient, source: "RDNA3 3.4.1, RDNA4 3.4.2", doc: A halted wave does not run outside the trap handler. }
  - { name: user_priority, fields: STATUS.USER_PRIO STATE_PRIV.USER_PRIO, evidence: sufficient, source: "RDNA3 3.4.1, RDNA4 3.4.2", doc: "`s_setprio` sets the user's priority." }
  - { name: user_debug, fields: STATUS.COND_DBG_USER STATE_PRIV.COND_DBG_USER, evidence: documented, source: Vega 3.4, doc: "`s_cbranch_cdbguser` tests the user's debug flag." }
  - { name: system_debug, fields: STATUS.COND_DBG_SYS STATE_PRIV.COND_DBG_SYS, evidence: documented, source: Vega 3.4, doc: "`s_cbranch_cdbgsys` tests the system's debug flag." }
  - { name: in_group, fields: STATUS.IN_TG, evidence: documented, source: RDNA4 3.4.1, doc: This flag says that the wave's workgroup has other waves. }
  - { name: valid, fields: STATUS.VALID, evidence: documented, source: RDNA4 3.4.1, doc: This flag says that the wave has started and not ended. }
  - { name: no_vgprs, fields: { gfx6-10: none, gfx11+: STATUS.NO_VGPRS }, evidence: sufficient, source: RDNA4 3.4.1, doc: This flag says that the wave has released its VGPRs. }
  - { name: wave64, fields: { gfx6-9: none, gfx10+: IB_STS2.WAVE64 STATUS.WAVE64 }, evidence: sufficient, source: "RDNA4 3.4.1; Linux, cwsr_trap_handler_gfx10.asm", doc: This flag says that the wave has 64 lanes. }
  - { name: vskip, fields: { gfx6-9: MODE.VSKIP, gfx10+: none }, evidence: documented, source: Vega 3.5, doc: "While VSKIP is set, vector instructions are skipped. That holds in the trap handler too, which must clear it before it uses any." }
  - { name: branch_stack_depth, fields: { gfx6-9: MODE.CSP, gfx10+: none }, evidence: documented, source: CDNA4 4.6, doc: This field counts the paths of `s_cbranch_i_fork` and `s_cbranch_g_fork` that wait in SGPRs. }
  - { name: scratch_base, fields: { gfx6-9: none, gfx10+: FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA }, evidence: sufficient, source: "RDNA3 3.4.7, RDNA4 3.4.8", doc: "Two hwregs, and not two SGPRs, hold the address of the wave's scratch memory." }
  - { name: trap_base, fields: { gfx6-8 gfx11+: none, gfx9-10: TBA_LO.DATA TBA_HI.DATA }, evidence: documented, source: CDNA3 3.10, doc: Two hwregs hold the trap handler's address without its low bits. }
  - { name: trap_memory, fields: { gfx6-8 gfx11+: none, gfx9-10: TMA_LO.DATA TMA_HI.DATA }, evidence: sufficient, source: CDNA3 3.10, doc: Two hwregs hold the address of the trap handler's memory without its low bits. }
  - { name: trap_address_shift, number: 8, evidence: sufficient, source: "Linux, cwsr_trap_handler_gfx9.asm", doc: Hwregs and messages give TBA and TMA shifted right by this many bits. }
  - { name: aperture_bases, fields: { gfx6-8 gfx12: none, gfx9-11: SH_MEM_BASES.PRIVATE_BASE SH_MEM_BASES.SHARED_BASE }, evidence: documented, source: RDNA3 11.2, doc: "A hwreg holds bits 63:48 of the flat addresses of scratch memory and of LDS." }
  - { name: clock, fields: { gfx6-9 rdna1: none, rdna2 gfx11+: SHADER_CYCLES.CYCLES SHADER_CYCLES_LO.DATA }, evidence: inferred, source: RDNA3 3.4.10, doc: "This field is a clock, which in the model counts instructions." }

  # Split barriers.
  - { name: group_barrier_id, number: { gfx6-11: none, gfx12: 0xffff }, evidence: documented, source: RDNA4 5.6.2, doc: "The workgroup's split barrier has the id -1, of which 16 bits count." }
  - { name: trap_barrier_id, number: { gfx6-11: none, gfx12: 0xfffe }, evidence: documented, source: RDNA4 5.6.2, doc: "The trap handler's split barrier has the id -2, of which 16 bits count." }
  - { name: group_barrier_complete, fields: { gfx6-11: none, gfx12: STATE_PRIV.BARRIER_COMPLETE }, evidence: documented, source: RDNA4 3.4.2, doc: This flag says that the workgroup's barrier has completed since the wave last waited. }
  - { name: trap_barrier_complete, fields: { gfx6-11: none, gfx12: STATUS.TRAP_BARRIER_COMPLETE }, evidence: needed, source: RDNA4 3.4.1, doc: This flag says that the trap handler's barrier has completed since the wave last waited. }
  - { name: barrier_valid, bits: { gfx6-11: none, gfx12: "0" }, evidence: documented, source: "RDNA4, S_GET_BARRIER_STATE", doc: "`s_get_barrier_state` says in this bit that the barrier exists." }
  - { name: barrier_members, bits: { gfx6-11: none, gfx12: "10:4" }, evidence: documented, source: "RDNA4, S_GET_BARRIER_STATE", doc: "`s_get_barrier_state` says in these bits how many waves take part." }
  - { name: barrier_signals, bits: { gfx6-11: none, gfx12: "22:16" }, evidence: sufficient, source: "RDNA4, S_GET_BARRIER_STATE", doc: "`s_get_barrier_state` says in these bits how many waves have signalled." }

  - { name: cluster_barrier_id, number: { gfx6+ !clusters: none, clusters: 0xfffd }, evidence: documented, source: CDNA5 5.6.3, doc: "The cluster's barrier has the id -3, and counts workgroups." }
  - { name: cluster_trap_barrier_id, number: { gfx6+ !clusters: none, clusters: 0xfffc }, evidence: documented, source: CDNA5 5.6.3, doc: The cluster's barrier for the trap handler has the id -4. }
  - { name: cluster_barrier_complete, fields: { gfx6+ !clusters: none, clusters: STATE_PRIV.CLUSTER_BARRIER_COMPLETE }, evidence: documented, source: CDNA5 3.4.2, doc: This flag says that the cluster's barrier has completed since the wave last waited. }
  - { name: cluster_trap_barrier_complete, fields: { gfx6+ !clusters: none, clusters: STATUS.CLUSTER_TRAP_BARRIER_COMPLETE }, evidence: documented, source: CDNA5 3.4.1, doc: This flag says that the cluster's barrier for the trap handler has completed since the wave last waited. }
  - { name: cluster_trap_barrier_keeps_scc, holds: { gfx6+ !clusters: false, clusters: true }, evidence: documented, source: "Linux, cwsr_trap_handler_gfx12.asm", conflict: "CDNA5, S_BARRIER_SIGNAL_ISFIRST, has it clear SCC too.", doc: "On the cluster's barrier for the trap handler, `s_barrier_signal_isfirst` can set SCC but never clears it." }
  - { name: cluster_id, fields: { gfx6+ !clusters: none, clusters: IB_STS2.CLUSTER_ID }, evidence: documented, source: CDNA5 2.3, doc: "This field names the wave's cluster. Where it is zero, the cluster's barriers do nothing." }
  - { name: group_in_cluster, fields: { gfx6+ !clusters: none, clusters: IB_STS2.WG_IN_CLUSTER }, evidence: documented, source: CDNA5 2.3.1, doc: This field holds the workgroup's place in its cluster. }
  - { name: cluster_size, number: { gfx6+ !clusters: none, clusters: 16 }, evidence: documented, source: CDNA5 2.3, doc: A cluster has at most this many workgroups. }
  - { name: lone_waves_have_barriers, holds: { gfx6+ !gfx125x: true, gfx125x: false }, evidence: documented, source: "CDNA5 5.6 and S_BARRIER_SIGNAL", doc: "The split barriers of a workgroup of one wave complete at once. On other targets their instructions do nothing in such a wave." }
  - { name: lone_waves_are_never_first, holds: { gfx6+ !gfx125x: false, gfx125x: true }, evidence: inferred, source: "Linux, wait_trap_barriers in cwsr_trap_handler_gfx12.asm, which says that such a wave cannot use the instruction", doc: "In a wave that is in no workgroup, `s_barrier_signal_isfirst` on the trap barrier clears SCC." }
  - { name: named_barriers, number: { gfx6+ !gfx125x: 0, gfx125x: 16 }, evidence: documented, source: CDNA5 5.6.2, doc: "A workgroup has at most this many named barriers, with ids from 1 on. Instructions on any other do nothing." }
  - { name: named_barrier_granule, number: { gfx6+ !gfx125x: none, gfx125x: COMPUTE_PGM_RSRC3.NAMED_BAR_CNT }, evidence: documented, source: CDNA5 5.6.5.2, doc: Named barriers are allocated in blocks of this many. }
  - { name: named_barrier_id, fields: { gfx6+ !gfx125x: none, gfx125x: STATE_PRIV.NAMED_BARRIER_ID }, evidence: documented, source: CDNA5 5.6.1, doc: This field names the barrier that the wave has joined. }
  - { name: named_barrier_complete, fields: { gfx6+ !gfx125x: none, gfx125x: STATE_PRIV.NAMED_BARRIER_COMPLETE }, evidence: documented, source: CDNA5 5.6.1, doc: This flag says that the named barrier that the wave has joined has completed since it last waited. }
  - { name: barrier_named_blocks, bits: { gfx6+ !gfx125x: none, gfx125x: "26:24" }, evidence: documented, source: "CDNA5, S_GET_BARRIER_STATE", doc: "`s_get_barrier_state` says in these bits how many blocks of named barriers the workgroup has." }
  - { name: m0_barrier_id, bits: { gfx6+ !gfx125x: none, gfx125x: "4:0" }, evidence: documented, source: CDNA5 5.6.3, doc: "Where M0 names a barrier, these bits of M0 hold the id of a named barrier." }
  - { name: m0_barrier_members, bits: { gfx6+ !gfx125x: none, gfx125x: "22:16" }, evidence: documented, source: "CDNA5, S_BARRIER_INIT and S_BARRIER_SIGNAL", doc: "Where M0 names a barrier to initialise or to signal, these bits set its number of members unless they are zero." }

  # Indexed registers.
  - { name: vgpr_msb, fields: { gfx6+ !vgpr_msb: none, vgpr_msb: MODE.DST_VGPR_MSB MODE.SRC0_VGPR_MSB MODE.SRC1_VGPR_MSB MODE.SRC2_VGPR_MSB }, evidence: documented, source: CDNA5 3.3.2.3, doc: "MODE gives bits 9:8 of the number of each operand's first VGPR, in the trap handler too." }
  - { name: gpr_indexing, fields: { gfx8-9: MODE.GPR_IDX_EN, gfx6-7 gfx10+: none }, evidence: needed, source: CDNA3 6.6, doc: "While GPR_IDX_EN is set, M0 indexes the operands of vector arithmetic, `v_readlane_b32` included. That holds in the trap handler too." }
  - { name: gpr_index, bits: { gfx8-9: "7:0", gfx6-7 gfx10+: none }, evidence: documented, source: CDNA3 6.6.1, doc: These bits of M0 hold the index that GPR_IDX_EN adds. }
  - { name: gpr_indexed_operands, bits: { gfx8-9: "15:12", gfx6-7 gfx10+: none }, evidence: documented, source: CDNA3 6.6.1, doc: These bits of M0 say whether GPR_IDX_EN indexes each of the three sources and the destination. }
  - { name: split_source_index, bits: { gfx6-9: none, gfx10+: "9:0" }, evidence: documented, source: RDNA4 7.11, doc: "`v_movrelsd_2_b32`, `s_movrelsd_2_b32` and `v_swaprel_b32` add these bits of M0 to their source." }
  - { name: split_destination_index, bits: { gfx6-9: none, gfx10+: "25:16" }, evidence: documented, source: RDNA4 7.11, doc: "`v_movrelsd_2_b32`, `s_movrelsd_2_b32` and `v_swaprel_b32` add these bits of M0 to their destination." }

  # Registers that are out of range. Such a source reads the file's first register. A vector or memory instruction with
  # such a destination does nothing, and scalar arithmetic still sets SCC and EXEC (CDNA3 3.6.1 and 5.2, RDNA4 3.3.2.2).
  - { name: hides_ttmps, holds: { gfx6-11: true, gfx12: false }, evidence: documented, source: "CDNA3 3.10, RDNA3 3.3.1.4, RDNA4 3.3.1.3", doc: "Outside the trap handler, where no wave can write them, TTMPs read as zero." }
  - { name: ttmp_write_keeps_scc, holds: { gfx6-10: false, gfx11+: true }, evidence: documented, source: RDNA3 3.3.1.4, doc: Scalar arithmetic that fails to write a TTMP leaves SCC alone. }
  - { name: dual_source_modulus, number: { gfx6-10: none, gfx11+: 4 }, evidence: documented, source: RDNA4 3.3.2.2, doc: "In a VOPD instruction, a source VGPR that is out of range reads the VGPR whose number is its own modulo this value." }
  - name: vgprs_alias_agprs
    holds: { gfx6+ !cdna2+: false, cdna2+: true }
    evidence: inferred
    source: "CDNA3 3.6.1 and 3.6.4; AMD's gfx942 attention kernels in amd-aiter use such VGPRs"
    doc: "A VGPR from ACCUM_OFFSET on is in range up to the end of the wave's allocation, and is the AGPR that lies there."

  # Arithmetic.
  - { name: rounding, fields: MODE.FP_ROUND, evidence: documented, source: RDNA3 7.2.4, doc: "MODE chooses how single precision is rounded, and how half and double precision are." }
  - { name: denormals, fields: MODE.FP_DENORM, evidence: documented, source: RDNA3 7.2.4, doc: MODE chooses whether denormal sources and results are flushed to zero. }
  - { name: ieee, fields: { gfx6-11: MODE.IEEE, gfx12: none }, evidence: documented, source: "RDNA3, V_MIN_F32", doc: "In IEEE mode, minimum and maximum pass a signalling NaN on." }
  - { name: dx10_clamp, fields: { gfx6-11: MODE.DX10_CLAMP, gfx12: none }, evidence: documented, source: "RDNA3 3.4.2, RDNA4 7.2.3.1", doc: "Clamping turns NaN into zero if DX10_CLAMP is set, or if the target has no such field." }
  - { name: saturate_f16, fields: { gfx6-8: none, gfx9+: MODE.FP16_OVFL }, evidence: documented, source: RDNA4 3.4.3, conflict: "RDNA4 7.6.2 has it saturate an infinity that becomes fp8 too, which Mesa found that hardware does not.", doc: "While FP16_OVFL is set, a finite result that overflows 16 bits or fewer becomes the largest finite number." }
  - name: omod_in_every_mode
    holds: { gfx6-11: false, gfx12: true }
    evidence: documented
    source: RDNA3 7.2.3.1, RDNA4 7.2.3.1
    doc: "The output multiplier acts in every mode, flushes its result, and hides underflow and inexactness. On other targets it acts only outside IEEE mode while denormal results are flushed."
  - name: nan_pair
    of: nan_pair
    choice: { gfx6-10: second, gfx11: first, gfx12: first_quieted }
    evidence: documented
    source: "V_MIN_F32 in Vega, CDNA3, RDNA2 and RDNA3; V_MIN_NUM_F32 in RDNA4"
    doc: "The minimum or maximum of two NaNs is the source that the value names, unless IEEE mode passes a signalling NaN on."
  - name: min_max_denormals
    of: min_max_denormals
    choice: { gfx6-8: keep, gfx9+: flush_sources }
    evidence: documented
    source: "RDNA3, V_MIN_F32; LLVM, GCNSubtarget::supportsMinMaxDenormModes"
    doc: "Where MODE flushes denormal sources, minimum and maximum treat them in this way. They never flush a result."
  - { name: longest_address_shift, number: 4, evidence: documented, source: "CDNA3, V_LSHL_ADD_U64", doc: "`v_lshl_add_u64` reads three bits of its count, and takes a count above this value as zero." }
  - { name: bf16_inline_is_f32, holds: { gfx6+ !gfx125x: false, gfx125x: true }, evidence: documented, source: CDNA5 4.1, conflict: "LLVM 22 takes it to be in the lower half.", doc: "In a form with `op_sel`, an inline float for a bf16 source is the whole `f32`, so that the bf16 is its upper half." }
  - { name: matrix_runs, numbers: { gfx6+ !gfx125x: none, gfx125x: 2 8 8 16 32 }, evidence: documented, source: CDNA5 7.12.2 and 7.12.6.1, doc: "The two rows of lanes take turns at the elements of a matrix product's factor, in runs of this many: for 32 bits, 16 bits, 8 bits, 8 bits beside other formats, and fewer bits." }
  - { name: keeps_other_half, holds: { gfx6-9: false, gfx10+: true }, evidence: documented, source: "RDNA4 7.4; LLVM, GCNSubtarget::zeroesHigh16BitsOfDest", doc: "A 16-bit result leaves the rest of its register alone. On other targets only one with `op_sel` does." }
  - { name: matrix_rows_alternate, holds: { gfx6-10 gfx12: false, gfx11: true }, evidence: documented, source: RDNA3 7.9, doc: "The rows of a matrix product go round the groups of 16 lanes, one to a register." }
  - { name: matrix_factors_repeat, holds: { gfx6-10 gfx12: false, gfx11: true }, evidence: inferred, source: "RDNA3 7.9, which asks for equal copies; MIOpen's Winograd Fury kernels, whose copies differ", doc: "Lanes 0 to 15 and lanes 16 to 31 each hold both factors of a matrix product. Its even rows come from the first copy, and its odd rows from the second." }
  - { name: matrix_sums_keep_denormals, holds: { gfx6+ !cdna3+: false, cdna3+: true }, evidence: documented, source: "CDNA3 7.3, CDNA4 7.4; CDNA2, table 25", doc: "A product of `f32` matrices obeys MODE's denormal field for its factors, but not for its addend or result. On other targets it obeys the field for all three." }
  - { name: matrix_sums_saturate, holds: { gfx6+ !cdna3+: false, cdna3+: true }, evidence: documented, source: CDNA3 and CDNA4 7.1.2, doc: "With FP16_OVFL, an `f32` or `i32` matrix product that overflows gives the largest number." }
  - { name: scaled_fp8_saturates_infinity, holds: { gfx6+ !cdna3+: false, cdna3+: true }, evidence: documented, source: "CDNA3, FP16_OVFL rule of the FP8 conversions; CDNA5 7.6.2", doc: "With FP16_OVFL, a scaled conversion to an 8-bit float makes the largest finite number of an infinity too." }
  - { name: fp8_saturates_infinity, holds: { gfx6+ !cdna3+ !gfx125x: false, cdna3+ gfx125x: true }, evidence: documented, source: "CDNA3, FP16_OVFL rule of the FP8 conversions; CDNA5 7.6.2", doc: "With FP16_OVFL, a conversion to an 8-bit float makes the largest finite number of an infinity too." }
  - { name: permutes_within_halves, holds: { gfx6-9 gfx12: false, gfx10-11: true }, evidence: documented, source: "RDNA3 and RDNA4, LDS Lane-permute Ops", doc: "`ds_permute_b32` and `ds_bpermute_b32` treat a wave64 as two waves." }

  # Float atomics. They always round to nearest even, and raise no exception (CDNA3 9.2.1, RDNA4 chapter 13).
  - name: lds_atomic_denormals
    of: atomic_denormals
    choice: mode
    evidence: documented
    source: CDNA3 9.2.2, RDNA3 13.2, RDNA4 13.2
    conflict: A comment in LLVM's SIISelLowering.cpp says that packed sums never flush.
    doc: The float atomics of DS instructions treat denormals in this way.
  - name: flat_lds_atomic_denormals
    of: atomic_denormals
    choice: { gfx6-11: mode, gfx12: keep }
    evidence: documented
    source: CDNA3 9.2.2, RDNA4 13.2
    doc: The float atomics of FLAT instructions treat denormals in this way where their address is in LDS.
  - name: memory_atomic_denormals
    of: atomic_denormals
    choice: { gfx6-9: flush_f32_addends, gfx10-11: mode_for_comparisons, gfx12: keep }
    evidence: documented
    source: CDNA2 9.5.2, CDNA3 and CDNA4 9.2.2, RDNA3 and RDNA4 13.2
    conflict: "LLVM's FeatureMemoryAtomicFAddF32DenormalSupport has gfx942, gfx950 and gfx11 keep f32 addends. No measurement is known."
    doc: Float atomics on memory other than LDS treat denormals in this way.
  - name: atomic_min_max_denormals
    of: min_max_denormals
    choice: { gfx6-11: flush_to_compare, gfx12: flush_sources }
    evidence: documented
    source: CDNA3 9.2.2, RDNA3 13.2, RDNA4 13.2
    doc: "Where an atomic minimum or maximum flushes denormals, it treats them in this way."
  - name: atomics_pass_signalling_nans
    holds: { gfx6-11: true, gfx12: false }
    evidence: documented
    source: CDNA3 9.2.3, RDNA3 13.3, RDNA4 13.3
    doc: "An atomic minimum or maximum passes a signalling NaN on, quieted, whatever MODE says. On other targets it prefers a number to any NaN."

  # Traps.
  - { name: exceptions, fields: TRAPSTS.EXCP EXCP_FLAG_USER.ALU, evidence: documented, source: "RDNA3 3.4.9, RDNA4 3.4.10", doc: Each arithmetic exception has a sticky flag. }
  - { name: exception_enables, fields: MODE.EXCP_EN TRAP_CTRL.ALU, evidence: documented, source: "RDNA3 3.4.9, RDNA4 3.4.10", doc: "Each arithmetic exception has an enable, which makes it trap." }
  - { name: memory_violation, fields: { gfx6: none, gfx7+: TRAPSTS.EXCP_MEMVIOL EXCP_FLAG_PRIV.MEMVIOL }, evidence: documented, source: "CDNA3 3.11, RDNA4 3.3.4", doc: "This flag says that an access had no memory behind it, or that an atomic was not aligned to its size." }
  - { name: illegal_instruction, fields: { gfx6-8: none, gfx9+: TRAPSTS.ILLEGAL_INST EXCP_FLAG_PRIV.ILLEGAL_INST }, evidence: documented, source: "Vega 3.10.1, RDNA4 3.4.10", doc: This flag says that an instruction was illegal. }
  - { name: save_request, fields: { gfx6-7: none, gfx8+: TRAPSTS.SAVECTX EXCP_FLAG_PRIV.SAVE_CONTEXT }, evidence: sufficient, source: "Vega 3.10.1, RDNA4 3.4.10", doc: This flag says that the driver wants the wave saved. }
  - { name: host_trap, fields: { gfx6-10 !cdna3+: none, cdna3+ gfx11+: TRAPSTS.HOST_TRAP EXCP_FLAG_PRIV.HOST_TRAP }, evidence: documented, source: "RDNA3 3.4.9, RDNA4 3.4.10", doc: This flag says that the host has asked for a trap. }
  - { name: single_step, fields: MODE.DEBUG_EN TRAP_CTRL.TRAP_AFTER_INST, evidence: documented, source: "Vega 3.5, RDNA4 3.4.10", doc: "While single stepping is enabled, each instruction outside the handler traps." }
  - { name: stepped, fields: { gfx6-10 !cdna3+: none, cdna3+ gfx11+: TRAPSTS.TRAP_AFTER_INST EXCP_FLAG_PRIV.TRAP_AFTER_INST }, evidence: documented, source: "RDNA3 3.4.9, RDNA4 3.4.10", doc: This flag says that a single step has finished. }
  - { name: xnack_error, fields: { gfx6-8 rdna2 gfx11+: none, gfx9 rdna1: TRAPSTS.XNACK_ERROR }, evidence: inferred, source: "Linux, SAVE_AFTER_XNACK_ERROR in cwsr_trap_handler_gfx9.asm", doc: "After an XNACK error, vector stores are dropped unless they can be replayed, so a handler must save the wave without them." }
  - { name: allow_replay, fields: { gfx8-9: STATUS.ALLOW_REPLAY, gfx6-7 gfx10+: none }, evidence: documented, source: "Linux, SQ_WAVE_STATUS in gc_9_0_sh_mask.h", doc: This flag says that an access is replayed after a page fault. }
  - { name: trap_id, bits: { gfx6-11: "23:16", gfx12: "31:28" }, evidence: documented, source: "CDNA3 3.10, RDNA4 3.4.10", doc: Entry into the handler puts the trap's id in these bits of TTMP1. }
  - { name: host_trap_mark, bits: { gfx6-11: "24", gfx12: none }, evidence: documented, source: CDNA3 3.10, doc: Entry into the handler sets this bit of TTMP1 for a host trap. }

  # What `s_setreg_b32` can write. Writes to the other bits are dropped.
  - name: user_writable
    evidence: documented
    source: Vega 5.8, RDNA2 5.8, RDNA3 3.4, RDNA4 3.4
    doc: "In any wave, `s_setreg_b32` writes all of the registers that have these fields."
    fields:
      gfx6-9: MODE.FP_ROUND TRAPSTS.EXCP
      gfx10: MODE.FP_ROUND TRAPSTS.EXCP FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA POPS_PACKER.POPS_EN SCHED_MODE.DEP_MODE
      gfx11: MODE.FP_ROUND TRAPSTS.EXCP SCHED_MODE.DEP_MODE
      gfx12: MODE.FP_ROUND EXCP_FLAG_USER.ALU SCHED_MODE.DEP_MODE
  - name: handler_writable
    evidence: sufficient
    source: "RDNA4 3.4.2, 3.4.8 and 3.4.10; Linux, cwsr_trap_handler_gfx10.asm"
    doc: "In the trap handler, `s_setreg_b32` also writes all of the registers that have these fields."
    fields:
      gfx6-9: none
      gfx10+: STATE_PRIV.SCC EXCP_FLAG_PRIV.MEMVIOL TRAP_CTRL.ALU FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA XNACK_MASK.MASK XNACK_STATE_PRIV.FXPTR
  - name: handler_writable_fields
    evidence: sufficient
    source: "RDNA3 3.4.1; Linux, cwsr_trap_handler_gfx9.asm and cwsr_trap_handler_gfx10.asm"
    doc: "In the trap handler, `s_setreg_b32` writes these fields of registers that are otherwise read-only."
    fields:
      gfx6-11: >-
        STATUS.SCC STATUS.SPI_PRIO STATUS.USER_PRIO STATUS.HALT STATUS.ECC_ERR STATUS.SKIP_EXPORT
        STATUS.COND_DBG_USER STATUS.COND_DBG_SYS IB_STS.FIRST_REPLAY IB_STS.RCNT IB_STS.REPLAY_W64H
      gfx12: none

  # Allocation. A descriptor may count in smaller blocks than hardware allocates.
  - { name: vcc_end, number: 108, evidence: documented, source: "CDNA3 3.6.2, RDNA3 3.3.1.1", doc: "VCC ends at the SGPR with this number, or at the end of the wave's SGPRs if it has fewer." }
  - { name: vcc_below_end, number: 2, evidence: documented, source: CDNA3 3.6.2, doc: "VCC starts this many SGPRs before the place where it ends." }
  - { name: xnack_mask_below_end, number: 4, evidence: documented, source: "CDNA3 5.2; LLVM, IsaInfo::getNumExtraSGPRs", doc: "Where SGPRs hold XNACK_MASK, it starts this many SGPRs before the end of VCC." }
  - { name: vgprs, number: { gfx6+ !vgpr_msb: 256, vgpr_msb: 1024 }, evidence: documented, source: "RDNA4 and CDNA5 3.3.2.1", doc: A wave has at most this many VGPRs. }
  - { name: sgprs, number: { gfx6-7: 104, gfx8-9: 112, gfx10+: vcc_end }, evidence: sufficient, source: "CDNA3 3.6.2, RDNA2 3.6.2", doc: "A wave has at most this many SGPRs, counting VCC, XNACK_MASK and FLAT_SCRATCH." }
  - { name: sgpr_granule, number: { gfx6-9: GPR_ALLOC.SGPR_SIZE, gfx10+: sgprs }, evidence: sufficient, source: "CDNA3 3.6.2, RDNA2 3.6.2", doc: SGPRs are allocated in blocks of this many. }
  - name: vgpr_granule_wave64
    number: { gfx6-9 rdna1: COMPUTE_PGM_RSRC1.VGPRS, rdna2 gfx11 !gfx1100 !gfx1101 !gfx1151: 8, gfx1100 gfx1101 gfx1151 rdna4: 12, gfx125x: 16 }
    evidence: documented
    source: "Vega, CDNA3, RDNA1 and RDNA2 3.6.4; RDNA3 and RDNA4 3.3.2.1; LLVM, Feature1_5xVGPRs, for the chips with 1536 VGPRs"
    doc: "A wave64's vector registers are allocated in blocks of this many, up to the 256 that it can name."
  - name: vgpr_granule_wave32
    number: { gfx6-9: none, rdna1: 8, rdna2 gfx11 !gfx1100 !gfx1101 !gfx1151: 16, gfx1100 gfx1101 gfx1151 rdna4: 24, gfx125x: 16 }
    evidence: documented
    source: "RDNA1 and RDNA2 3.6.4; RDNA3 and RDNA4 3.3.2.1; LLVM, Feature1_5xVGPRs, for the chips with 1536 VGPRs"
    doc: "A wave32's vector registers are allocated in blocks of this many, up to the 256 that it can name."
  - { name: shared_vgprs, holds: { gfx6-9 gfx12: false, gfx10-11: true }, evidence: sufficient, source: "RDNA2 3.6.5; Linux, cwsr_trap_handler_gfx10.asm", doc: "The halves of a wave64 can share VGPRs, which are numbered after the private ones." }
  - { name: shared_vgpr_granule, number: { gfx6-9 gfx12: none, rdna1 gfx11: LDS_ALLOC.VGPR_SHARED_SIZE, rdna2: 16 }, evidence: documented, source: RDNA1 and RDNA2 3.6.5, doc: "Shared VGPRs are allocated in blocks of this many, up to the most that LDS_ALLOC can show." }
  - { name: lds_granule, number: { gfx6-9 rdna1 gfx125x: COMPUTE_PGM_RSRC2.LDS_SIZE, rdna2 gfx11 rdna4: 1024 }, evidence: documented, source: "CDNA3 and CDNA4 3.6.5, RDNA1 and RDNA2 3.6.6, RDNA4 3.3.5", doc: LDS is allocated in blocks of this many bytes. }
  - { name: lds_size, number: { gfx6: 32768, gfx7+ !gfx950 !gfx125x: 65536, gfx950: 163840, gfx125x: 327680 }, evidence: documented, source: "RDNA4 3.3.5; LLVM, FeatureAddressableLocalMemorySize163840", doc: A workgroup has at most this many bytes of LDS. }

  # Addresses. Linux's driver sets the alignment mode that lets any vector access but an atomic be unaligned (RDNA4 3.3.4).
  # The Vega and CDNA manuals describe only the mode that drops the low bits.
  - { name: address_bits, number: { gfx6+ !gfx125x: 48, gfx125x: 57 }, evidence: documented, source: RDNA4 9.6 and 11.2, doc: "An address has this many bits, of which the highest is copied upwards." }
  - { name: shared_aperture, number: { gfx6+ !gfx125x: 0x10000, gfx125x: 0x20000000 }, evidence: documented, source: "Linux, kfd_flat_memory.c", doc: "This is the high word of the flat address of LDS, which no pointer has." }
  - { name: private_aperture, number: { gfx6+ !gfx125x: 0x20000, gfx125x: 0x10000000 }, evidence: documented, source: "Linux, kfd_flat_memory.c", doc: "This is the high word of the flat address of scratch memory, which no pointer has." }
  - { name: flat_scratch_lane, bits: { gfx6+ !gfx125x: none, gfx125x: "24:20" }, evidence: documented, source: CDNA5 10.2, doc: "A flat address of scratch memory has a lane in these bits of its high word, and below them the place of a row of 32 words, so that it reaches any wave's. On other targets it is an offset in the lane's own." }
  - { name: signed_vgpr_offsets, holds: { gfx6+ !gfx125x: false, gfx125x: true }, evidence: documented, source: CDNA5 10.2, doc: The VGPR that a global or flat access adds to a base in SGPRs has a sign. }
  - { name: scratch_block_bytes, number: { gfx6-8: 256, gfx9+: none }, evidence: documented, source: "LLVM, AMDGPUUsage, Flat Scratch", doc: "FLAT_SCRATCH holds a size, then an offset in blocks of this many bytes. On other targets it holds an address." }
  - { name: flat_lds_address, bits: { gfx6-11 gfx125x: "31:0", rdna4: "16:0" }, evidence: documented, source: "RDNA3 11.2 and 11.3, RDNA4 11.2", doc: "A FLAT address whose base, without the offset, lies in the shared aperture reaches LDS with these bits." }
  - { name: scalar_scratch_unit, number: 64, evidence: documented, source: CDNA3 8.2.1.1, doc: The SGPR offset of `s_scratch_load` and `s_scratch_store` counts blocks of this many bytes. }
  - { name: scalar_records_are_bytes, holds: { gfx6+ !gfx125x: false, gfx125x: true }, evidence: documented, source: CDNA5 9.6, doc: "To a scalar buffer access, NUM_RECORDS counts bytes whatever the stride is." }
  - { name: aligns_scalar_buffer_offsets, holds: { gfx6-11: false, gfx12: true }, evidence: documented, source: "RDNA3 8.1.2, RDNA4 8.1.2", doc: "A scalar buffer access drops the low bits of each offset and of the buffer's size. On other targets it drops those of the offsets' sum." }
  - { name: scalar_buffer_offset_sign, bits: { gfx6-10: none, gfx11: "20", gfx12: "23" }, evidence: documented, source: RDNA3 and RDNA4 8.1.2, doc: "A scalar buffer access whose second word has this bit set has a negative offset, which is a memory violation." }

  # LDS. An access that is out of range reads zero and writes nothing.
  - name: m0_bounds_lds
    holds: { gfx6-8: true, gfx9+: false }
    evidence: sufficient
    source: "Mesa, src/amd/compiler/README-ISA.md"
    conflict: The Vega and CDNA manuals, 3.6.1, keep the bound. Neither LLVM nor Mesa sets M0 there.
    doc: "M0 bounds accesses to LDS: an address at or above it is out of range."
  - name: lds_loads_whole
    holds: { gfx6-10 gfx12: false, gfx11: true }
    evidence: documented
    source: RDNA3 3.3.4.1, RDNA4 3.3.5.1
    conflict: "RDNA4 3.3.5.1, and for FLAT the sections on memory errors, add a memory violation. RDNA3 3.3.4.1 makes that a setting, and Linux leaves it to debuggers (KFD_DBG_TRAP_FLAG_LDS_OUT_OF_ADDR_RANGE)."
    doc: "An LDS load of several words reads only zeros if any of them is out of range. On other targets each word is checked by itself."
  - { name: lds_stores_bytes, holds: { gfx6-11: false, gfx12: true }, evidence: documented, source: RDNA4 3.3.5.1, doc: An LDS store writes those bytes of a word that are in range. }
  - { name: m0_lds_address, bits: { gfx6+ !gfx125x: "15:0", gfx125x: "19:0" }, evidence: documented, source: RDNA4 3.4.4, doc: "The `addtid` instructions add these bits of M0 to their address." }
  - { name: buffer_to_lds_address, bits: { gfx6+ !gfx950: "15:0", gfx950: "17:0" }, evidence: documented, source: CDNA3 and CDNA4 9.1.9, doc: A buffer load that writes LDS takes the address there from these bits of M0. }
  - { name: global_to_lds_address, bits: { gfx6+ !cdna3+: "15:0", cdna3+: "17:2" }, evidence: documented, source: CDNA3 10.3, doc: A global or scratch load that writes LDS takes the address there from these bits of M0. }

  # Buffers. An access that is out of range reads zero and writes nothing. Each word is checked by itself, but atomics
  # and formatted accesses are checked whole.
  - name: unbound_buffers
    holds: true
    evidence: documented
    source: "CDNA3 9.1.4, RDNA3 9.3 and 9.6"
    conflict: "rocjitsu reports that gfx1030, gfx1100 and gfx1201 make no exception for ADD_TID_ENABLE."
    doc: "A descriptor with data format 0 is unbound: vector loads read zero and stores are dropped. An unformatted access with ADD_TID_ENABLE is exempt."
  - { name: checks_buffer_type, holds: { gfx6-10: false, gfx11+: true }, evidence: documented, source: RDNA3 9.6, doc: A vector buffer instruction does nothing if its descriptor's TYPE is not that of a buffer. }
  - name: raw_range_counts_soffset
    holds: true
    evidence: measured
    source: "RDNA1 8.1.5, RDNA3 9.4.1; rocjitsu, pull request 10928, from gfx950"
    conflict: "The Vega and CDNA manuals (CDNA3 9.1.5.1) leave the SGPR offset out. LLVM's SIInstrInfo::splitMUBUFOffset relies on its counting from gfx8 on."
    doc: The range check of a raw buffer takes the SGPR offset off NUM_RECORDS.
  - name: raw_range_counts_payload
    holds: { gfx6-9 !cdna3+: false, cdna3+ gfx10+: true }
    evidence: documented
    source: "RDNA1 8.1.5, RDNA3 9.4.1; rocjitsu, pull request 10928, from gfx950"
    conflict: "CDNA3 9.1.5.1, and for gfx10 a comment in Mesa's ac_set_buf_desc_word3, check only the first byte."
    doc: "In a raw buffer, a word is in range if its last byte is. On other targets its first byte decides."
  - { name: stride_range_counts_payload, holds: { gfx6-10: false, gfx11+: true }, evidence: documented, source: "RDNA2 8.1.5, RDNA3 9.4.1", doc: "With OOB_SELECT 0, a word is in range if its last byte is within the stride. On other targets its first byte decides." }
  - { name: records_are_bytes, holds: { gfx8 gfx125x: true, gfx6-7 gfx9+ !gfx125x: false }, evidence: inferred, source: "Mesa, whose texel buffer descriptors divide the size by the stride on all but gfx8", doc: NUM_RECORDS counts bytes even in an indexed buffer unless that is swizzled. }
  - { name: buffer_out_of_range, fields: { gfx6-9: none, gfx10+: TRAPSTS.BUFFER_OOB EXCP_FLAG_USER.BUFFER_OOB }, evidence: documented, source: "RDNA2 3.10.1, RDNA4 3.4.10", doc: "A vector buffer access that is out of range sets a sticky flag, and does not trap." }
  - { name: stride_scales, numbers: { gfx6-11: none, gfx12: 1 4 8 32 }, evidence: documented, source: RDNA4 9.6, doc: "Vector buffer accesses multiply the stride by one of these, which STRIDE_SCALE chooses." }
  - name: swizzle_elements
    numbers: { gfx6-8: 2 4 8 16, gfx9-10: 4 4, gfx11 rdna4: 4 4 8 16, gfx125x: 16 16 }
    evidence: documented
    source: "CDNA3 9.1.5, RDNA2 8.1.5, RDNA3 9.4.2"
    conflict: "RDNA4 9.4.2 swizzles the SGPR offset too. RDNA4 11.2 does not, nor does gfx1201 by rocjitsu's tests."
    doc: "A swizzled buffer interleaves elements of one of these sizes, which ELEMENT_SIZE chooses, or without that field SWIZZLE_ENABLE. The SGPR offset is not swizzled."
  - { name: d16_truncates, holds: true, evidence: documented, source: "RDNA3 and RDNA4 9.3.1; earlier manuals are silent", doc: "A D16 load of a 32-bit float format rounds towards zero, and one of any other format to nearest even." }
  - { name: format_stores_repeat_x, holds: { gfx6-11: false, gfx12: true }, evidence: documented, source: RDNA4 9.3, doc: "A formatted store of fewer values than its format has channels repeats the first value. On other targets it writes zeros." }
  - { name: ecc_d16_clears, holds: { gfx6+ !sramecc: false, sramecc: true }, evidence: documented, source: "CDNA3 9.1.6; LLVM, GCNSubtarget::d16PreservesUnusedBits", doc: "With SRAM ECC, a D16 load clears the half of its register that it does not fill." }

  # Launch.
  - name: user_sgprs
    of: user_sgpr
    list: private_segment_buffer dispatch_ptr queue_ptr kernarg_segment_ptr dispatch_id flat_scratch_init private_segment_size preloaded_kernargs
    evidence: documented
    source: "LLVM, AMDGPUUsage, Initial Kernel Execution State"
    doc: "A wave starts with these values in its first SGPRs, the user SGPRs, each if the kernel's descriptor asks for it."
  - name: system_sgprs
    of: launch_value
    list:
      gfx6-10 !cdna3+: group_x group_y group_z group_info scratch_offset
      cdna3+ gfx11: group_x group_y group_z group_info
      gfx12: group_info
    evidence: documented
    source: CDNA3 3.13, RDNA2 3.12.2, RDNA3 and RDNA4 3.5.3.4
    doc: "At launch these values follow the user SGPRs, each if COMPUTE_PGM_RSRC2 enables it."
  - { name: group_info_waves, bits: "5:0", evidence: documented, source: "RDNA1 3.12.2, RDNA4 3.5.3.4", doc: The SGPR that TG_SIZE_EN enables has the workgroup's number of waves in these bits. }
  - { name: group_info_wave_id, bits: { gfx6-9 rdna1 gfx12 !cdna3+: none, cdna3+ rdna2 gfx11: "24:20" }, evidence: documented, source: "CDNA3 3.13, RDNA1 and RDNA2 3.12.2, RDNA3 and RDNA4 3.5.3.4", doc: The SGPR that TG_SIZE_EN enables has the wave's place in its workgroup in these bits. }
  - { name: group_info_first_wave, bits: { gfx6-11: "31", gfx12: none }, evidence: documented, source: "RDNA1 3.12.2, RDNA4 3.5.3.4", doc: The SGPR that TG_SIZE_EN enables has this bit set in the workgroup's first wave. }
  - { name: first_launch_ttmp, number: { gfx6-10 !cdna3+: none, cdna3+ gfx11 gfx125x: 6, rdna4: 7 }, evidence: documented, source: "CDNA3 3.13, RDNA3.5 and RDNA4 3.5.3.4", doc: "A launch fills TTMPs from the one with this number on." }
  - name: launch_ttmps
    of: launch_value
    list:
      gfx6-10 !cdna3+: none
      cdna3+ gfx11: packet_lo packet_hi group_x group_y group_z wave_id
      rdna4: group_yz wave_info group_x
      gfx125x: cluster_place group_yz wave_info group_x
    evidence: documented
    source: CDNA3 3.13, RDNA3.5 and RDNA4 3.5.3.4
    doc: "A launch puts these values in consecutive TTMPs."
  - { name: group_yz_y, bits: { gfx6-11: none, gfx12: "15:0" }, evidence: documented, source: RDNA4 3.5.3.4, doc: "TTMP7 has the workgroup's Y in these bits, if Y or Z is enabled." }
  - { name: group_yz_z, bits: { gfx6-11: none, gfx12: "31:16" }, evidence: documented, source: RDNA4 3.5.3.4, doc: "TTMP7 has the workgroup's Z in these bits, if Z is enabled." }
  - { name: cluster_place_bits, number: { gfx6+ !clusters: none, clusters: 4 }, evidence: documented, source: CDNA5 2.3.1, doc: "In a cluster, TTMP6 has fields of this many bits: the workgroup's X, Y and Z in the cluster, the cluster's three sizes less one, and its number of workgroups less one. TTMP7 and TTMP9 then count clusters." }
  - { name: wave_info_id, bits: { gfx6-11: none, gfx12: "29:25" }, evidence: documented, source: RDNA4 3.5.3.4, doc: TTMP8 has the wave's place in its workgroup in these bits. }
  - { name: wave_info_has_yz, bits: { gfx6-11: none, gfx12: "30" }, evidence: documented, source: RDNA4 3.5.3.4, doc: TTMP8 has this bit set if TTMP7 holds the workgroup's Y and Z. }
  - { name: most_work_items, number: 1024, evidence: documented, source: "LLVM, IsaInfo::getMaxFlatWorkGroupSize", doc: A workgroup has at most this many work-items. }
  - { name: packed_work_item_id_bits, number: { gfx6-10 !cdna2+: none, cdna2+ gfx11+: 10 }, evidence: documented, source: "CDNA2 3.6.4, RDNA4 3.5.4", doc: "v0 holds all three work-item ids, of this many bits each. On other targets each id has its own VGPR." }
  - { name: scratch_enabled, fields: { gfx6-10 !cdna3+: none, cdna3+ gfx11+: STATUS.SCRATCH_EN STATE_PRIV.SCRATCH_EN }, evidence: documented, source: "CDNA3 3.4, RDNA3 3.4.1, RDNA4 3.4.2 and 3.5.2", doc: "This flag says that the launch gave the wave scratch memory. Without it, the scratch base is zero." }
  - { name: preload_prologue, number: { gfx6+ !cdna2+ !gfx125x: none, gfx125x: 0, cdna2+: 256 }, evidence: documented, source: "LLVM, AMDGPUUsage, Preloaded Kernel Arguments", doc: "A wave whose arguments are preloaded starts this many bytes into the kernel, past the code that would load them." }

# The bits of each channel, from X on, for the names of `data_format` in registers/values.yaml (RDNA4 10.7).
# A name of `unified_format` is one of these, then one of `number_format`.
data_formats:
  "8": [8]
  "16": [16]
  "32": [32]
  "8_8": [8, 8]
  "16_16": [16, 16]
  "32_32": [32, 32]
  "10_11_11": [11, 11, 10]
  "11_11_10": [10, 11, 11]
  "32_32_32": [32, 32, 32]
  "10_10_10_2": [2, 10, 10, 10]
  "2_10_10_10": [10, 10, 10, 2]
  "8_8_8_8": [8, 8, 8, 8]
  "16_16_16_16": [16, 16, 16, 16]
  "32_32_32_32": [32, 32, 32, 32]
number_formats: [UNORM, SNORM, USCALED, SSCALED, UINT, SINT, FLOAT]
