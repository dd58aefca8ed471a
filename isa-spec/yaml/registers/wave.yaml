# The registers that a wave reads with `s_getreg_b32`. values.yaml explains the keys.

groups:
  - name: word
    fields: [{ name: DATA, bits: "31:0", doc: The whole word. }]

registers:
  - name: MODE
    doc: How the wave computes, and which exceptions trap.
    hwreg: 1
    text: { gfx6-11: HW_REG_MODE, gfx12: HW_REG_WAVE_MODE HW_REG_MODE }
    fields:
      - { name: FP_ROUND, bits: "3:0", parts: rounding, doc: The rounding modes. }
      - { name: FP_DENORM, bits: "7:4", parts: flushing, doc: The subnormal modes. }
      - { name: DX10_CLAMP, bits: "8", on: gfx6-11, doc: Clamping turns NaN into zero. }
      - { name: IEEE, bits: "9", on: gfx6-11, doc: Signalling NaNs are quieted and passed on. }
      - { name: LOD_CLAMPED, bits: "10", on: gfx6-11, doc: A texture access had its level of detail clamped. }
      - { name: DEBUG_EN, bits: "11", on: gfx6-11, renamed: { gfx11: TRAP_AFTER_INST_EN }, doc: Trap after each instruction. }
      - { name: EXCP_EN, bits: { gfx6: "18:12", gfx7-11: "20:12" }, parts: exceptions, doc: The exceptions that trap. }
      - { name: WAVE_END, bits: "21", on: gfx11, doc: Trap before the wave ends. }
      - { name: DST_VGPR_MSB, bits: "13:12", on: gfx125x, doc: "Bits 9:8 of the number of a destination VGPR." }
      - { name: SRC0_VGPR_MSB, bits: "15:14", on: gfx125x, doc: "Bits 9:8 of the number of a VGPR that is the first source." }
      - { name: SRC1_VGPR_MSB, bits: "17:16", on: gfx125x, doc: "Bits 9:8 of the number of a VGPR that is the second source." }
      - { name: SRC2_VGPR_MSB, bits: "19:18", on: gfx125x, doc: "Bits 9:8 of the number of a VGPR that is the third source." }
      - { name: FP16_OVFL, bits: "23", on: gfx9+, doc: A 16-bit overflow gives the largest finite number. }
      - { name: POPS_PACKER0, bits: "24", on: gfx9, doc: The wave uses the first packer for ordered pixels. }
      - { name: SCALAR_PREFETCH_EN, bits: "24", on: gfx12, doc: Scalar prefetch instructions take effect. }
      - { name: POPS_PACKER1, bits: "25", on: gfx9, doc: The wave uses the second packer for ordered pixels. }
      - { name: REPLAY_MODE, bits: "25", on: gfx125x, doc: Several groups of vector memory instructions may wait for their addresses to be translated. }
      - { name: FLAT_SCRATCH_IS_NV, bits: "26", on: gfx125x, doc: Flat accesses to scratch memory are not volatile. }
      - { name: DISABLE_PERF, bits: { gfx9: "26", gfx10+: "27" }, doc: Performance counters skip this wave. }
      - { name: GPR_IDX_EN, bits: "27", on: gfx8-9, doc: M0 indexes vector operands. }
      - { name: VSKIP, bits: "28", on: gfx6-9 rdna1, doc: Vector instructions are skipped. }
      - { name: CSP, bits: "31:29", on: gfx6-9 rdna1, doc: The depth of the fork-and-join stack. }

  - name: STATUS
    doc: The state of the wave.
    hwreg: 2
    text: { gfx6-11: HW_REG_STATUS, gfx12: HW_REG_WAVE_STATUS HW_REG_STATUS }
    fields:
      - { name: SCC, bits: "0", on: gfx6-11, doc: The scalar condition code. }
      - { name: SPI_PRIO, bits: "2:1", on: gfx6-11, doc: The priority given at launch. }
      - { name: USER_PRIO, bits: "4:3", on: gfx6-11, doc: The priority that `s_setprio` gave. }
      - { name: PRIV, bits: "5", doc: "The wave has the trap handler's privilege. With TRAP_EN set, it is in the handler." }
      - { name: TRAP_EN, bits: "6", doc: There is a trap handler. }
      - { name: TTRACE_EN, bits: "7", on: gfx6-11, doc: The wave is traced. }
      - { name: EXPORT_RDY, bits: "8", on: gfx6+ !gfx125x, doc: Export space has been allocated. }
      - { name: EXECZ, bits: "9", doc: No lane is active. }
      - { name: VCCZ, bits: "10", doc: VCC is zero. }
      - { name: IN_TG, bits: "11", renamed: { gfx12: IN_WG }, doc: The workgroup has other waves. }
      - { name: IN_BARRIER, bits: "12", on: gfx6-11, doc: The wave is waiting at a barrier. }
      - { name: HALT, bits: "13", on: gfx6-11, doc: The wave is halted outside the trap handler. }
      - { name: TRAP, bits: "14", doc: The wave is about to enter the trap handler. }
      - { name: TTRACE_CU_EN, bits: "15", on: gfx6-11, renamed: { gfx10-11: TTRACE_SIMD_EN }, doc: The unit that runs the wave is traced. }
      - { name: TRAP_BARRIER_COMPLETE, bits: "15", on: gfx12, doc: Every wave has signalled the trap barrier. }
      - { name: VALID, bits: "16", doc: The wave has started and has not ended. }
      - { name: ECC_ERR, bits: "17", on: gfx6-11, doc: An ECC error has occurred. }
      - { name: CLUSTER_TRAP_BARRIER_COMPLETE, bits: "17", on: gfx125x, doc: The cluster's trap barrier has completed since the wave last waited for it. }
      - { name: SKIP_EXPORT, bits: "18", on: gfx6+ !gfx125x, doc: Exports are skipped. }
      - { name: PERF_EN, bits: "19", on: gfx6-11, doc: Performance counters count this wave. }
      - { name: COND_DBG_USER, bits: "20", on: gfx6-11, doc: What `s_cbranch_cdbguser` tests. }
      - { name: COND_DBG_SYS, bits: "21", on: gfx6-11, doc: What `s_cbranch_cdbgsys` tests. }
      - { name: ALLOW_REPLAY, bits: "22", on: gfx8-9, doc: An access is replayed after a page fault. }
      - { name: OREO_CONFLICT, bits: "22", on: gfx11 rdna4, doc: The wave's pixels overlap an earlier wave's. }
      - { name: INST_ATC, bits: "23", on: gfx7-8, doc: Instructions are fetched through the ATC. }
      - { name: FATAL_HALT, bits: "23", on: gfx9+, doc: An error has halted the wave for good. }
      - { name: NO_VGPRS, bits: "24", on: gfx11+, doc: The wave has released its VGPRs. }
      - { name: LDS_PARAM_READY, bits: "25", on: gfx11 rdna4, doc: The vertex attributes are in LDS. }
      - { name: MUST_GS_ALLOC, bits: "26", on: gfx11 rdna4, doc: The wave must request geometry space before it ends. }
      - { name: MUST_EXPORT, bits: "27", on: gfx6+ !gfx125x, doc: The wave must export before it ends. }
      - { name: SCRATCH_EN, bits: { cdna3+: "28", gfx11: "29" }, doc: The wave has scratch memory. }
      - { name: IDLE, bits: { cdna3+: "31", gfx11+: "28" }, doc: No instruction is outstanding. }
      - { name: WAVE64, bits: "29", on: gfx12, doc: The wave has 64 lanes. }
      - { name: DVGPR_EN, bits: "30", on: gfx12, doc: The wave allocates its VGPRs as it runs. }
      - { name: WGP_TAKEOVER, bits: "31", on: gfx12, doc: The workgroup has its processor to itself. }

  - name: TRAPSTS
    doc: Why the wave trapped.
    hwreg: { gfx6-11: 3 }
    text: HW_REG_TRAPSTS
    fields:
      - { name: EXCP, bits: { gfx6: "6:0", gfx7-11: "8:0" }, parts: exceptions, doc: The exceptions that have occurred. }
      - { name: SAVECTX, bits: "10", on: gfx8+, doc: The driver wants the wave saved. }
      - { name: ILLEGAL_INST, bits: "11", on: gfx9+, doc: An instruction was illegal. }
      - { name: EXCP_HI, bits: "14:12", on: gfx9+, doc: Watchpoints 1 to 3 were hit. }
      - { name: BUFFER_OOB, bits: "15", on: gfx10+, doc: A buffer access was out of range. }
      - { name: EXCP_CYCLE, bits: { gfx6-9: "21:16", gfx10: "19:16" }, doc: The cycle of the instruction in which the exception arose. }
      - { name: EXCP_GROUP_MASK, bits: "23:20", on: gfx10, doc: The groups of lanes in which the exception arose. }
      - { name: EXCP_WAVE64HI, bits: "24", on: gfx10, doc: The exception arose in the upper 32 lanes. }
      - { name: HOST_TRAP, bits: { cdna3+: "22", gfx11: "16" }, doc: The host asked for a trap. }
      - { name: WAVE_START, bits: { cdna3+: "23", gfx11: "17" }, renamed: { gfx11: WAVESTART }, doc: The wave has just started. }
      - { name: WAVE_END, bits: { cdna3+: "24", gfx11: "18" }, doc: The wave is about to end. }
      - { name: TRAP_AFTER_INST, bits: { cdna3+: "25", gfx11: "20" }, doc: A single step has finished. }
      - { name: PERF_SNAPSHOT, bits: { cdna3+: "26", gfx11: "19" }, doc: A profiling sample was taken. }
      - { name: XNACK_ERROR, bits: "28", on: gfx9+, renamed: { rdna2 gfx11: UTC_ERROR }, doc: An address could not be translated. }
      - { name: DP_RATE, bits: "31:29", on: gfx6-10, doc: "The rate of 64-bit arithmetic, which gives EXCP_CYCLE its meaning." }

  - name: STATE_PRIV
    doc: The state of the wave that the trap handler may write.
    hwreg: { gfx12: 4 }
    text: HW_REG_WAVE_STATE_PRIV HW_REG_STATE_PRIV
    fields:
      - { name: WG_RR_EN, bits: "0", doc: Workgroups take turns to issue. }
      - { name: SLEEP_WAKEUP, bits: "1", doc: A wake-up is pending. }
      - { name: BARRIER_COMPLETE, bits: "2", doc: Every wave has signalled the workgroup's barrier. }
      - { name: NAMED_BARRIER_COMPLETE, bits: "3", doc: Every member has signalled the named barrier. }
      - { name: NAMED_BARRIER_ID, bits: "8:4", doc: The named barrier that the wave has joined. }
      - { name: SCC, bits: "9", doc: The scalar condition code. }
      - { name: SYS_PRIO, bits: "11:10", doc: The priority given at launch. }
      - { name: USER_PRIO, bits: "13:12", doc: The priority that `s_setprio` gave. }
      - { name: HALT, bits: "14", doc: The wave is halted outside the trap handler. }
      - { name: POISON_ERR, bits: "15", doc: The wave has read corrupt data. }
      - { name: CLUSTER_BARRIER_COMPLETE, bits: "16", on: gfx125x, doc: The cluster's barrier has completed since the wave last waited for it. }
      - { name: COND_DBG_USER, bits: { rdna4: "16", gfx125x: "21" }, doc: The user's debugging condition. }
      - { name: COND_DBG_SYS, bits: "17", doc: The system's debugging condition. }
      - { name: SCRATCH_EN, bits: "18", doc: The wave has scratch memory. }
      - { name: PERF_EN, bits: "19", doc: Performance counters count this wave. }
      - { name: TTRACE_EN, bits: "20", doc: The wave is traced. }

  - name: HW_ID
    doc: Where the wave runs.
    hwreg: { gfx6-9: 4 }
    text: HW_REG_HW_ID
    fields:
      - { name: WAVE_ID, bits: "3:0", doc: The wave's slot in its SIMD. }
      - { name: SIMD_ID, bits: "5:4", doc: The SIMD in its compute unit. }
      - { name: PIPE_ID, bits: "7:6", doc: The pipe that launched the wave. }
      - { name: CU_ID, bits: "11:8", doc: The compute unit in its array. }
      - { name: SH_ID, bits: "12", doc: The array in its shader engine. }
      - { name: SE_ID, bits: { gfx6: "13", gfx7-9 !cdna: "14:13", cdna: "15:13" }, doc: The shader engine. }
      - { name: TG_ID, bits: "19:16", doc: The workgroup's slot. }
      - { name: VM_ID, bits: "23:20", doc: The address space. }
      - { name: QUEUE_ID, bits: "26:24", doc: The queue in its pipe. }
      - { name: STATE_ID, bits: "29:27", doc: The graphics state. }
      - { name: ME_ID, bits: "31:30", on: gfx7+, doc: The micro-engine that launched the wave. }

  - name: GPR_ALLOC
    doc: The registers that the wave was given.
    hwreg: 5
    text: { gfx6-11: HW_REG_GPR_ALLOC, gfx12: HW_REG_WAVE_GPR_ALLOC HW_REG_GPR_ALLOC }
    fields:
      - { name: VGPR_BASE, bits: { gfx6-9: "5:0", gfx10 gfx125x: "7:0", gfx11 rdna4: "8:0" }, doc: Where its VGPRs start in the file. }
      - name: VGPR_SIZE
        bits: { gfx6-9 !cdna2+: "13:8", cdna2+: "11:6", gfx10: "15:8", gfx11+: "19:12" }
        counts: { of: VGPRs, plus: 1, each: { gfx6+ !cdna2+: 4, cdna2+: 8 } }
        doc: The wave's vector registers. From gfx90a on they include the AGPRs.
      - { name: ACCV_OFFSET, bits: "17:12", on: cdna2+, counts: { of: VGPRs, plus: 1, each: 4 }, doc: The vector registers below its AGPRs. }
      - { name: SGPR_BASE, bits: { gfx6-9 !cdna2+: "21:16", cdna2+: "23:18", gfx10: "23:16" }, doc: Where its SGPRs start in the file. }
      - { name: SGPR_SIZE, bits: "27:24", on: gfx6-10, counts: { of: SGPRs, plus: 1, each: { gfx6-7: 8, gfx8-9: 16 } }, doc: "The wave's scalar registers, without the TTMPs." }

  - name: LDS_ALLOC
    doc: The LDS that the workgroup was given.
    hwreg: 6
    text: { gfx6-11: HW_REG_LDS_ALLOC, gfx12: HW_REG_WAVE_LDS_ALLOC HW_REG_LDS_ALLOC }
    fields:
      - { name: LDS_BASE, bits: { gfx6-9 rdna4: "7:0", gfx10-11 gfx125x: "8:0" }, doc: Where it starts. }
      - { name: LDS_SIZE, bits: { gfx6+ !gfx950: "20:12", gfx950: "22:12" }, counts: { of: bytes, each: { gfx6-11: 256, rdna4: 512, gfx125x: 1024 } }, doc: The size of the workgroup's LDS. }
      - { name: VGPR_SHARED_SIZE, bits: "27:24", on: gfx10+, counts: { of: VGPRs, each: 8 }, doc: The VGPRs that the halves of a wave64 share. }

  - name: IB_STS
    doc: The instructions that are outstanding.
    hwreg: 7
    text: HW_REG_IB_STS
    fields:
      - { name: VM_CNT, bits: { gfx6-10: "3:0", gfx11: "15:10" }, doc: Vector memory accesses. }
      - { name: EXP_CNT, bits: { gfx6-10: "6:4", gfx11+: "2:0" }, doc: Exports. }
      - { name: LGKM_CNT_BIT4, bits: "7", on: gfx10, doc: Bit 4 of LGKM_CNT. }
      - { name: LGKM_CNT, bits: { gfx6: "12:8", gfx7-10: "11:8", gfx11: "9:4" }, doc: "LDS and scalar memory accesses, and messages." }
      - { name: VALU_CNT, bits: { gfx6: "15:13", gfx7-10: "14:12" }, doc: Vector arithmetic. }
      - { name: FIRST_REPLAY, bits: "15", on: gfx8-9 rdna1, doc: The next access is the first of a replay. }
      - { name: RCNT, bits: { gfx8: "19:16", gfx9: "20:16", rdna1: "21:16" }, doc: The accesses left to replay. }
      - { name: VM_CNT_HI, bits: "23:22", on: gfx9-10, doc: Bits 5 and 4 of VM_CNT. }
      - { name: LGKM_CNT_BIT5, bits: "24", on: gfx10, doc: Bit 5 of LGKM_CNT. }
      - { name: REPLAY_W64H, bits: "25", on: rdna1, doc: The replay starts in the upper 32 lanes. }
      - { name: VS_CNT, bits: "31:26", on: gfx10-11, doc: Vector stores. }
      - { name: DS_CNT, bits: "8:3", on: gfx12, doc: LDS accesses. }
      - { name: LOAD_CNT, bits: "14:9", on: gfx12, doc: Vector loads. }
      - { name: SAMPLE_CNT, bits: "20:15", on: gfx12, doc: Image samples. }
      - { name: BVH_CNT, bits: "23:21", on: gfx12, doc: Ray intersections. }
      - { name: STORE_CNT, bits: "29:24", on: gfx12, doc: Vector stores. }

  - name: SH_MEM_BASES
    doc: Where scratch and LDS are in the flat address space.
    hwreg: { gfx9-11: 15 }
    text: HW_REG_SH_MEM_BASES
    fields:
      - { name: PRIVATE_BASE, bits: "15:0", doc: Bits 63:48 of scratch's addresses. }
      - { name: SHARED_BASE, bits: "31:16", doc: Bits 63:48 of LDS's addresses. }

  - { name: TBA_LO, hwreg: { gfx9-10: 16 }, text: HW_REG_TBA_LO, aliases: [SQ_SHADER_TBA_LO], like: [word], doc: "Bits 39:8 of the trap handler's address." }
  - { name: TBA_HI, hwreg: { gfx9-10: 17 }, text: HW_REG_TBA_HI, aliases: [SQ_SHADER_TBA_HI], like: [word], doc: "Bits 47:40 of the trap handler's address." }
  - { name: TMA_LO, hwreg: { gfx9-10: 18 }, text: HW_REG_TMA_LO, aliases: [SQ_SHADER_TMA_LO], like: [word], doc: "Bits 39:8 of the address of the trap handler's memory." }
  - { name: TMA_HI, hwreg: { gfx9-10: 19 }, text: HW_REG_TMA_HI, aliases: [SQ_SHADER_TMA_HI], like: [word], doc: "Bits 47:40 of the address of the trap handler's memory." }

  - name: EXCP_FLAG_PRIV
    doc: The causes of a trap that only the handler may clear.
    hwreg: { gfx12: 17 }
    text: HW_REG_WAVE_EXCP_FLAG_PRIV HW_REG_EXCP_FLAG_PRIV
    fields:
      - { name: ADDR_WATCH, bits: "3:0", doc: The watchpoints that were hit. }
      - { name: MEMVIOL, bits: "4", doc: A memory violation. }
      - { name: SAVE_CONTEXT, bits: "5", doc: The driver wants the wave saved. }
      - { name: ILLEGAL_INST, bits: "6", doc: An instruction was illegal. }
      - { name: HOST_TRAP, bits: "7", doc: The host asked for a trap. }
      - { name: WAVE_START, bits: "8", doc: The wave has just started. }
      - { name: WAVE_END, bits: "9", doc: The wave is about to end. }
      - { name: PERF_SNAPSHOT, bits: "10", doc: A profiling sample was taken. }
      - { name: TRAP_AFTER_INST, bits: "11", doc: A single step has finished. }
      - { name: XNACK_ERROR, bits: "12", doc: An address could not be translated. }
      - { name: FIRST_MEMVIOL_SOURCE, bits: "31:30", doc: The unit that caused the first memory violation. }

  - name: EXCP_FLAG_USER
    doc: The exceptions that have occurred and that the program may clear.
    hwreg: { gfx12: 18 }
    text: HW_REG_WAVE_EXCP_FLAG_USER HW_REG_EXCP_FLAG_USER
    fields:
      - { name: ALU, bits: "6:0", parts: exceptions, doc: Arithmetic exceptions. }
      - { name: BUFFER_OOB, bits: "30", doc: A buffer access was out of range. }
      - { name: LOD_CLAMPED, bits: "31", doc: A texture access had its level of detail clamped. }

  - name: TRAP_CTRL
    doc: The events that trap.
    hwreg: { gfx12: 19 }
    text: HW_REG_WAVE_TRAP_CTRL HW_REG_TRAP_CTRL
    fields:
      - { name: ALU, bits: "6:0", parts: exceptions, doc: Arithmetic exceptions. }
      - { name: ADDR_WATCH, bits: "7", doc: An access to a watched address. }
      - { name: WAVE_END, bits: "8", doc: The end of the wave. }
      - { name: TRAP_AFTER_INST, bits: "9", doc: Each instruction. }

  - name: FLAT_SCRATCH_LO
    doc: The low word of the address of the wave's scratch memory.
    hwreg: { gfx10+: 20 }
    text: { gfx10-11: HW_REG_FLAT_SCR_LO, gfx12: HW_REG_WAVE_SCRATCH_BASE_LO HW_REG_SCRATCH_BASE_LO }
    aliases: [SHADER_FLAT_SCRATCH_LO]
    like: [word]

  - name: FLAT_SCRATCH_HI
    doc: The high word of the address of the wave's scratch memory.
    hwreg: { gfx10+: 21 }
    text: { gfx10-11: HW_REG_FLAT_SCR_HI, gfx12: HW_REG_WAVE_SCRATCH_BASE_HI HW_REG_SCRATCH_BASE_HI }
    aliases: [SHADER_FLAT_SCRATCH_HI]
    like: [word]

  - name: XCC_ID
    doc: The chiplet that runs the wave.
    hwreg: { cdna3+: 20 }
    text: HW_REG_XCC_ID
    fields: [{ name: XCC_ID, bits: "3:0", doc: The chiplet's number. }]

  - name: XNACK_MASK
    doc: The lanes whose memory access must be replayed.
    hwreg: { rdna1: 22, gfx125x: 34 }
    text: HW_REG_XNACK_MASK
    aliases: [WAVE_XNACK_MASK, FLAT_XNACK_MASK, SHADER_XNACK_MASK]
    fields: [{ name: MASK, bits: "31:0", doc: A bit for each lane. }]

  - name: XNACK_STATE_PRIV
    hwreg: { gfx125x: 33 }
    text: HW_REG_XNACK_STATE_PRIV
    aliases: [WAVE_XNACK_STATE_PRIV]
    doc: Where the replay of memory instructions stands after a page fault.
    fields:
      - { name: FXPTR, bits: "6:0", doc: The first instruction whose translation failed. }
      - { name: RPTR, bits: "14:8", doc: The instruction that is being replayed. }
      - { name: REPLAY_W64H, bits: "16", doc: The replay starts with the second pass of an instruction. }
      - { name: GOT_XNACK, bits: "17", doc: A translation has failed. }
      - { name: FIRST_REPLAY, bits: "18", doc: The next memory instruction is the first to be replayed. }

  - name: HW_ID1
    doc: Where the wave runs.
    hwreg: { gfx10+: 23 }
    text: { gfx10: HW_REG_HW_ID1 HW_REG_HW_ID, gfx11: HW_REG_HW_ID1, gfx12: HW_REG_WAVE_HW_ID1 HW_REG_HW_ID1 }
    fields:
      - { name: WAVE_ID, bits: "4:0", doc: The wave's slot in its SIMD. }
      - { name: SIMD_ID, bits: "9:8", doc: The SIMD in its workgroup processor. }
      - { name: WGP_ID, bits: "13:10", doc: The workgroup processor in its array. }
      - { name: SA_ID, bits: "16", doc: The array in its shader engine. }
      - { name: SE_ID, bits: { gfx10: "19:18", gfx11 rdna4: "20:18" }, doc: The shader engine. }
      - { name: DP_RATE, bits: "31:29", on: gfx11+, doc: The rate of 64-bit arithmetic. }

  - name: HW_ID2
    doc: Where the wave came from.
    hwreg: { gfx10+: 24 }
    text: { gfx10-11: HW_REG_HW_ID2, gfx12: HW_REG_WAVE_HW_ID2 HW_REG_HW_ID2 }
    fields:
      - { name: QUEUE_ID, bits: "3:0", doc: The queue in its pipe. }
      - { name: PIPE_ID, bits: "5:4", doc: The pipe in its micro-engine. }
      - { name: ME_ID, bits: "9:8", doc: The micro-engine. }
      - { name: STATE_ID, bits: "14:12", doc: The graphics state. }
      - { name: WG_ID, bits: "20:16", doc: The workgroup's slot. }
      - { name: VM_ID, bits: "27:24", doc: The address space. }
      - { name: COMPAT_LEVEL, bits: "30:29", on: rdna1, doc: The compatibility level. }

  - name: POPS_PACKER
    doc: The packer that orders the wave's pixels.
    hwreg: { gfx10: 25 }
    text: HW_REG_POPS_PACKER
    fields:
      - { name: POPS_EN, bits: "0", doc: Pixels are ordered. }
      - { name: POPS_PACKER_ID, bits: "2:1", doc: The packer. }

  - name: SCHED_MODE
    doc: Which dependencies the hardware checks.
    hwreg: { gfx10+: 26 }
    text: { gfx12: HW_REG_WAVE_SCHED_MODE }
    fields:
      - { name: DEP_MODE, bits: "1:0", doc: "Zero checks them all; otherwise the program waits for some itself." }
      - { name: DISABLE_VALU_ARB_STALL, bits: "2", on: gfx125x, doc: The wave may issue other instructions while a matrix product runs. }

  - name: IB_STS2
    doc: How the wave issues instructions.
    hwreg: { gfx10+: 28 }
    text: { gfx125x: HW_REG_IB_STS2 }
    fields:
      - { name: KM_CNT, bits: "4:0", on: gfx12, doc: Outstanding scalar memory accesses and messages. }
      - { name: CLUSTER_ID, bits: "9:6", on: gfx125x, doc: "The wave's cluster, or zero if it is in none." }
      - { name: ASYNC_CNT, bits: "17:12", on: gfx125x, doc: Outstanding asynchronous transfers between memory and LDS. }
      - { name: TENSOR_CNT, bits: "19:18", on: gfx125x, doc: Outstanding transfers of tensors. }
      - { name: WG_IN_CLUSTER, bits: "24:21", on: gfx125x, doc: The workgroup's place in its cluster. }
      - { name: MWAIT, bits: "25", on: gfx125x, doc: The wave waits for memory that it monitors. }
      - { name: INST_PREFETCH, bits: { gfx10-11: "1:0", gfx12: "29:28" }, doc: How far ahead instructions are fetched. }
      - { name: RESOURCE_OVERRIDE, bits: "7", on: gfx10, doc: The resource level of descriptors is overridden. }
      - { name: MEM_ORDER, bits: "9:8", on: gfx10-11, doc: The order in which memory accesses complete. }
      - { name: FWD_PROGRESS, bits: { gfx10-11: "10", gfx12: "30" }, doc: Waves are scheduled so that each makes progress. }
      - { name: WAVE64, bits: "11", on: gfx10-11, doc: The wave has 64 lanes. }
      - { name: WAVE64HI, bits: "12", on: rdna1, doc: The upper 32 lanes are running. }
      - { name: SUBV_LOOP, bits: "13", on: rdna1, doc: The wave is in a subvector loop. }
      - { name: TTRACE_EN_SPI, bits: "31", on: gfx12, doc: The wave was launched with tracing on. }

  - name: SHADER_CYCLES
    doc: A clock.
    hwreg: { rdna2 gfx11: 29 }
    text: HW_REG_SHADER_CYCLES
    fields: [{ name: CYCLES, bits: "19:0", doc: "Shader cycles, wrapping around." }]

  - { name: SHADER_CYCLES_LO, hwreg: { gfx12: 29 }, text: HW_REG_SHADER_CYCLES_LO, like: [word], doc: The low word of a clock. }
  - { name: SHADER_CYCLES_HI, hwreg: { gfx12: 30 }, text: HW_REG_SHADER_CYCLES_HI, like: [word], doc: The high word of a clock. }

  - name: DVGPR_ALLOC_LO
    doc: Where the first four blocks of a changing VGPR allocation are.
    hwreg: { gfx12: 31 }
    text: HW_REG_WAVE_DVGPR_ALLOC_LO HW_REG_DVGPR_ALLOC_LO
    fields:
      - { name: SEGMENT0, bits: "6:0", doc: Block 0. }
      - { name: SEGMENT1, bits: "14:8", doc: Block 1. }
      - { name: SEGMENT2, bits: "22:16", doc: Block 2. }
      - { name: SEGMENT3, bits: "30:24", doc: Block 3. }

  - name: DVGPR_ALLOC_HI
    doc: Where the last four blocks of a changing VGPR allocation are.
    hwreg: { gfx12: 32 }
    text: HW_REG_WAVE_DVGPR_ALLOC_HI HW_REG_DVGPR_ALLOC_HI
    fields:
      - { name: SEGMENT4, bits: "6:0", doc: Block 4. }
      - { name: SEGMENT5, bits: "14:8", doc: Block 5. }
      - { name: SEGMENT6, bits: "22:16", doc: Block 6. }
      - { name: SEGMENT7, bits: "30:24", doc: Block 7. }

  - name: PERF_SNAPSHOT_DATA
    doc: The first word of a profiling sample.
    hwreg: { cdna3+: 21, gfx11: 27, gfx12: 10 }
    text: { cdna3+: HW_REG_SQ_PERF_SNAPSHOT_DATA, gfx11+: HW_REG_PERF_SNAPSHOT_DATA }
    like: [word]

  - name: PERF_SNAPSHOT_DATA1
    doc: The second word of a profiling sample.
    hwreg: { cdna3+: 22, gfx12: 15 }
    text: { cdna3+: HW_REG_SQ_PERF_SNAPSHOT_DATA1, gfx12: HW_REG_PERF_SNAPSHOT_DATA1 }
    like: [word]

  - name: PERF_SNAPSHOT_DATA2
    doc: The third word of a profiling sample.
    hwreg: { gfx12: 16 }
    text: HW_REG_PERF_SNAPSHOT_DATA2
    like: [word]

  - name: PERF_SNAPSHOT_PC_LO
    doc: The low word of a profiling sample's address.
    hwreg: { cdna3+: 23, gfx11: 18, gfx12: 11 }
    text: { cdna3+: HW_REG_SQ_PERF_SNAPSHOT_PC_LO, gfx11+: HW_REG_PERF_SNAPSHOT_PC_LO }
    like: [word]

  - name: PERF_SNAPSHOT_PC_HI
    doc: The high word of a profiling sample's address.
    hwreg: { cdna3+: 24, gfx11: 19, gfx12: 12 }
    text: { cdna3+: HW_REG_SQ_PERF_SNAPSHOT_PC_HI, gfx11+: HW_REG_PERF_SNAPSHOT_PC_HI }
    like: [word]
