# What software must put between two instructions, because hardware does not check it. effects.yaml explains conditions.
#
# A hazard is a sequence: `first`, any steps `via`, and `then`. Each step is a condition, in which a term such as `@writes`,
# `@reads:vgpr`, `@src0,src1`, `@hwreg` or `@exec` marks registers. The marked registers of all steps must overlap.
# The sequence is harmless once any of these lies between `first` and `then`:
#   states           that many wait states. Each instruction is one, and `s_nop N` is N + 1. A list has a value for each
#                    number of passes that `first` may take: 2, 4, 8 and 16
#   valus, trans     that many VALU or transcendental instructions. `valus` may be such a list too
#   unless           an instruction of this condition. If it marks registers, it cures only those
#   unless_run       a run of one instruction, before any step `via`
#   until_done       waits for zero on all the counters of `first`, `but_for` one if the row names it
#   clause           one more instruction than this quantity of `first`
# A step `via` may have its own `states`, `valus` and `unless`, which then count from it. Other keys are:
#   pairs            `first` marks the whole of each even-aligned pair that it touches
#   same_instruction   one instruction may be both `first` and this step
#   relation         how `then` must stand to the step before it: same_range, other_range, other_opcode, same_address,
#                    same_half (it does not read just the other half of a 16-bit result), or reads_both (it takes what
#                    `first` marked as one operand, and that step's result as another)
#   shortened_by     a quantity of `then`. Once that many VALU instructions lie between, it is harmless
#   given            what takes the place of `first`: unknown_code (which ran before, and left `marks`), last_vgpr,
#                    vcc_sgprs or expert_scheduling
#   needs            xnack, flat_to_lds or strict: the row applies only where that is assumed, or with `!` where it is not.
#                    `strict` marks a caution that AMD's own hand-written kernels ignore throughout
#   mend             the instruction that cures it when put before `then`. Without it, `states` implies `s_nop`
#   caution          the rule is in no manual, and rests on what compilers do
#   example          instructions that break it, from which tests are made

terms:
  sets_hwreg: "s_setreg_*"
  writes_m0: "salu writes:m0"
  cmpx: "v_cmpx_*"
  permlane: "v_permlane*"
  memory: "vmem | ds"
  # The vector unit's own instructions, which CDNA's matrix unit does not run.
  plain_valu: "valu !mfma"
  acc_move: "v_accvgpr_read_b32,v_accvgpr_write_b32"
  wide_store: "vmem data0.words=3.. !soffset:scalar !encoding:mimg | data0.words=3.. r128=1"
  overwrites_itself: "overwrites_source !trait:atomic"
  returns_data: "trait:returning | !trait:store !trait:atomic !cache_control"
  generic: "encoding:flat !cache_control"
  sampled: "trait:sampling | image_msaa_load"
  ray: "image_bvh*"
  float_atomic: "vmem trait:atomic *_f16,*_f32,*_f64,*_fmin*,*_fmax*,*_fcmpswap*"
  takes_mask: "v_cndmask_*,v_add_co_ci_u32,v_sub_co_ci_u32,v_subrev_co_ci_u32"
  waits_alu: "s_waitcnt_depctr"
  waits_sa_sdst: "waits_alu DEPCTR.SA_SDST=0"
  waits_va_sdst: "waits_alu DEPCTR.VA_SDST=0"
  waits_va_vcc: "waits_alu DEPCTR.VA_VCC=0"
  waits_va_vdst: "waits_alu DEPCTR.VA_VDST=0"
  waits_vm_vsrc: "waits_alu DEPCTR.VM_VSRC=0 | wait_vm_vsrc=0"
  # On gfx1250 these run beside the vector unit's other work.
  xdl_wmma: "wmma !v_wmma_f32_16x16x4_f32"
  replays_groups: "s_setreg_imm32_b32 hwreg:MODE.REPLAY_MODE src0[0:0]=1"
  asynchronous: "*_async_to_lds_*,*_async_from_lds_*,tensor_*"
  # Before these issue, every earlier VALU instruction has written its VGPRs.
  drains_valu: "vmem | ds | export | waits_va_vdst"
  # Before these issue, every earlier ALU instruction has written its SGPRs.
  drains_sgpr_writes: "smem | encoding:mubuf,mtbuf,mimg | s_wait_idle"

# How many passes a matrix product takes. The first row that applies counts.
passes:
  - { is: "v_mfma_f64_4x4*", passes: 4, source: CDNA3 12.10 }
  - { is: "v_mfma_f64_16x16* on:gfx950", passes: 16, source: CDNA4 12.10 }
  - { is: "v_mfma_*_4x4x*", passes: 2, source: "CDNA1 7.2, CDNA3 12.10" }
  - { is: "v_mfma_*16x16x128_f8f6f4 cbsz=..1 | v_mfma_*16x16x128_f8f6f4 blgp=..1", passes: 8, source: "LLVM, SISchedule.td" }
  - { is: "v_mfma_*32x32x64_f8f6f4 cbsz=..1 | v_mfma_*32x32x64_f8f6f4 blgp=..1", passes: 16, source: "LLVM, SISchedule.td" }
  - { is: "mfma on:cdna3+ *_16x16x* !*_16x16x1f32,*_16x16x4f*,*_16x16x4i8,*_16x16x4bf16_1k", passes: 4, source: CDNA3 and CDNA4 12.10 }
  - { is: "mfma on:cdna3+ *_32x32x* !*_32x32x1f32,*_32x32x2f32,*_32x32x4f16,*_32x32x4i8,*_32x32x4bf16_1k", passes: 8, source: CDNA3 and CDNA4 12.10 }
  - { is: "mfma *_16x16x*", passes: 8, source: "CDNA1 7.2, CDNA3 12.10" }
  - { is: "mfma *_32x32x*", passes: 16, source: "CDNA1 7.2, CDNA3 12.10" }
  # For gfx1250 the numbers stand for LLVM's four kinds of product, from the shortest. They are those of its second stepping.
  - { is: "v_wmma_*_16x16x64_fp8_*,v_wmma_*_16x16x64_bf8_* on:gfx1250 | v_wmma_*_f8f6f4 matrix_a_fmt=4 matrix_b_fmt=4 on:gfx1250", passes: 2, source: "LLVM 23, SISchedule.td" }
  - { is: "v_wmma_*_iu8 | v_wmma_*_f8f6f4 matrix_a_fmt=..1 on:gfx1251 | v_wmma_*_f8f6f4 matrix_b_fmt=..1 on:gfx1251", passes: 16, source: "CDNA5 7.12.1; LLVM, SISchedule.td" }
  - { is: "v_wmma_* | v_swmmac_*_iu8", passes: 8, source: "CDNA5 7.12.1; LLVM, SISchedule.td" }
  - { is: "v_swmmac_*", passes: 4, source: "CDNA5 7.12.1; LLVM, SISchedule.td" }

hazards:
  # gfx6 to gfx9.
  - name: hwreg-after-setreg
    first: sets_hwreg @hwreg
    then: sets_hwreg @hwreg | s_getreg_b32 on:gfx8-9 @hwreg
    states: { gfx6-7 gfx10: 1, gfx8-9: 2 }
    source: "Vega 4.5; LLVM, GCNSubtarget::getSetRegWaitStates; RDNA1 and RDNA2 5.8, although their 4.5 says that no s_nop is ever needed"
    doc: A hwreg cannot be written, or on gfx8 and gfx9 read, right after `s_setreg` has written it.
    example: s_setreg_b32 hwreg(HW_REG_MODE), s0; s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s1
  - name: getreg-after-setreg
    first: sets_hwreg @hwreg
    then: s_getreg_b32 @hwreg
    states: { gfx6-7: 2 }
    source: "LLVM, GCNHazardRecognizer::checkGetRegHazards"
    caution: true
    doc: A hwreg cannot be read right after `s_setreg` has written it.
    example: s_setreg_b32 hwreg(HW_REG_MODE), s0; s_getreg_b32 s1, hwreg(HW_REG_MODE)
  - name: smrd-after-write
    first: valu @writes:scalar
    then: smem @sources
    states: { gfx6: 4 }
    source: "LLVM, GCNHazardRecognizer::checkSMRDHazards"
    caution: true
    doc: A scalar load does not see an SGPR that the vector unit has just written.
    example: v_readfirstlane_b32 s0, v0; s_load_dword s4, s[0:1], 0
  - name: scalar-buffer-after-write
    first: salu @writes:scalar
    then: s_buffer_load_* @sources
    states: { gfx6: 4 }
    source: "LLVM, GCNHazardRecognizer::checkSMRDHazards"
    caution: true
    doc: A scalar load does not see a buffer descriptor that the scalar unit has just written.
    example: s_mov_b32 s3, 0; s_buffer_load_dword s4, s[0:3], 0
  - name: mode-after-setvskip
    first: s_setvskip
    then: s_getreg_b32 hwreg:MODE
    states: { gfx8-9: 2 }
    source: Vega 4.5
    doc: "`s_getreg` of MODE does not see a VSKIP that `s_setvskip` has just changed."
    example: s_setvskip s0, 0; s_getreg_b32 s1, hwreg(HW_REG_MODE)
  - name: vector-after-mode
    first: sets_hwreg hwreg:MODE.VSKIP
    then: vector
    states: { gfx8-9: 2 }
    source: Vega 4.5
    doc: A vector instruction does not see a MODE.VSKIP that `s_setreg` has just written.
    example: s_setreg_b32 hwreg(HW_REG_MODE), s0; v_mov_b32 v0, 0
  - name: return-after-flags
    first: sets_hwreg hwreg:TRAPSTS
    then: flow:return
    states: { gfx8-9: 1 }
    source: Vega 4.5
    doc: "`s_rfe` cannot directly follow a write to TRAPSTS."
    example: s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0; s_rfe_b64 s[2:3]
  - name: message-after-m0
    first: writes_m0
    then: s_sendmsg,s_sendmsghalt
    states: { gfx8-9: 1 }
    source: Vega 4.5
    doc: "`s_sendmsg` does not see an M0 that the scalar unit has just written."
    example: s_mov_b32 m0, 0; s_sendmsg sendmsg(MSG_INTERRUPT)
  - name: gds-after-m0
    first: writes_m0
    then: gds | s_ttracedata
    states: { gfx8-9: 1 }
    source: Vega 4.5
    doc: GDS instructions and `s_ttracedata` do not see an M0 that the scalar unit has just written.
    example: s_mov_b32 m0, 0; s_ttracedata
  - name: movrel-after-m0
    first: writes_m0
    then: s_movrel*
    states: { gfx9: 1 }
    source: Vega 4.5
    doc: "`s_movrel` does not see an M0 that the scalar unit has just written."
    example: s_mov_b32 m0, 0; s_movrels_b32 s0, s1
  - name: lds-after-m0
    first: writes_m0
    then: ds trait:by_lane | buffer_store_lds_dword | lds_dma !encoding:mubuf | v_interp_* | sources:lds_direct
    states: { gfx9: 1 }
    source: Vega 4.5
    doc: An instruction that takes its LDS address from M0 does not see an M0 that the scalar unit has just written.
    example: s_mov_b32 m0, 0; ds_write_addtid_b32 v0
  - name: buffer-to-lds-after-m0
    needs: strict
    first: writes_m0
    then: lds_dma encoding:mubuf
    states: { gfx9: 1 }
    caution: true
    source: "LLVM, GCNSubtarget::hasReadM0LdsDmaHazard"
    doc: A buffer load into LDS does not see an M0 that the scalar unit has just written.
    example: s_mov_b32 m0, 0; buffer_load_dword off, s[0:3], s4 lds
  - name: memory-after-vector-write
    first: valu @writes:scalar
    then: vmem @sources:scalar
    states: { gfx8-9: 5 }
    source: Vega 4.5
    doc: A vector memory instruction does not see an SGPR that the vector unit has just written.
    example: v_readfirstlane_b32 s4, v0; buffer_load_dword v1, off, s[0:3], s4
  - name: lane-after-vector-write
    first: valu @writes:scalar
    then: v_readlane_b32,v_writelane_b32 @src1:scalar
    states: { gfx6-9: 4 }
    source: Vega 4.5
    doc: A lane cannot be chosen by an SGPR that the vector unit has just written.
    example: v_readfirstlane_b32 s4, v0; v_readlane_b32 s5, v1, s4
  - name: div-fmas-after-vcc
    first: valu writes:vcc
    then: v_div_fmas_*
    states: { gfx6-9: 4 }
    source: Vega 4.5
    doc: "`v_div_fmas` does not see a VCC that the vector unit has just written."
    example: v_cmp_eq_u32 vcc, v0, v1; v_div_fmas_f32 v2, v3, v4, v5
  - name: zero-flag-after-vector-write
    first: valu writes:vcc,exec
    then: valu sources:vccz,execz
    states: { gfx8-9: 5 }
    source: Vega 4.5
    doc: VCCZ and EXECZ, as operands of the vector unit, lag behind its writes to VCC and EXEC.
    example: v_cmp_eq_u32 vcc, v0, v1; v_mov_b32 v2, src_vccz
  - name: vcc-number-after-name
    on: gfx9
    given: vcc_sgprs
    via: [{ is: valu writes:vcc, states: 1 }]
    then: valu @src0,src1 | valu !takes_mask @src2
    source: Vega 4.5
    doc: The vector unit does not see, in the SGPRs that hold VCC, what it has just written to VCC by name.
    example: v_cmp_eq_u32 vcc, v0, v1; v_mov_b32 v2, s14
  - name: vcc-name-after-number
    on: gfx9
    given: vcc_sgprs
    via: [{ is: valu @writes, states: 1 }]
    then: valu src0:vcc | valu src1:vcc | valu !takes_mask src2:vcc
    source: Vega 4.5
    doc: The vector unit does not see, in VCC, what it has just written to the SGPRs that hold VCC.
    example: v_readfirstlane_b32 s14, v0; v_mov_b32 v2, vcc_lo
  - name: dpp-after-vector-write
    first: valu @writes:vgpr
    then: dpp @src0
    states: { gfx8-9: 2 }
    source: Vega 4.5
    doc: A DPP instruction does not see a VGPR that the vector unit has just written.
    example: v_mov_b32 v0, 0; v_mov_b32_dpp v1, v0 row_shr:1
  - name: dpp-after-exec
    first: valu writes:exec
    then: dpp
    states: { gfx8-9: 5 }
    source: Vega 4.5
    doc: A DPP instruction does not see an EXEC that the vector unit has just written.
    example: v_cmpx_eq_u32 vcc, v2, v3; v_mov_b32_dpp v1, v0 row_shr:1
  - name: write-after-wide-store
    first: wide_store @data0
    then: valu @writes
    states: { gfx7-9 !cdna3+: 1, cdna3+: 2 }
    source: "Vega 4.5, CDNA3 4.5"
    doc: A store or an atomic with over 64 bits of data is still reading them, unless an SGPR holds its buffer offset.
    example: flat_store_dwordx4 v[0:1], v[4:7]; v_mov_b32 v7, 0
  - name: smem-clause-overwrites
    on: xnack !gfx125x
    needs: xnack
    first: smem @sources
    then: smem @writes
    unless: "!smem"
    mend: s_nop 0
    source: Vega 7.2.1
    doc: With XNACK, a run of scalar memory instructions may be replayed whole, so none may overwrite what an earlier one reads.
    example: s_load_dword s4, s[0:1], 0; s_load_dword s0, s[2:3], 0
  - name: vmem-clause-overwrites
    on: xnack !gfx10+
    needs: xnack
    first: vmem writes @sources
    then: vmem @writes
    unless: "!vmem"
    clause: "4"
    mend: s_nop 0
    source: "Vega 7.2.1; LLVM, GCNHazardRecognizer::checkSoftClauseHazards, which looks back five instructions, as this row does"
    doc: With XNACK, a run of vector memory instructions may be replayed whole, so none may overwrite what an earlier one reads.
    example: flat_load_dword v4, v[0:1]; flat_load_dword v0, v[2:3]
  - name: smem-clause-ends-in-overwrite
    needs: xnack
    first: smem writes
    then: smem overwrites_itself
    states: { xnack !gfx125x: 1 }
    source: Vega 7.2.1
    doc: With XNACK, a scalar load that overwrites its own address cannot join a run of scalar memory instructions.
    example: s_load_dword s4, s[2:3], 0; s_load_dword s0, s[0:1], 0
  - name: smem-clause-after-overwrite
    needs: xnack
    first: smem overwrites_itself
    then: smem
    states: { xnack !gfx125x: 1 }
    source: Vega 7.2.1
    doc: With XNACK, a scalar load that overwrites its own address cannot start a run of scalar memory instructions.
    example: s_load_dword s0, s[0:1], 0; s_load_dword s4, s[2:3], 0
  - name: vmem-clause-ends-in-overwrite
    needs: xnack
    first: vmem writes
    then: vmem overwrites_itself
    states: { xnack !gfx10+: 1 }
    source: "Vega 7.2.1; LLVM, GCNHazardRecognizer::checkSoftClauseHazards"
    doc: With XNACK, a vector load that overwrites its own address cannot join a run of vector memory instructions.
    example: flat_load_dword v4, v[2:3]; flat_load_dword v0, v[0:1]
  - name: vmem-clause-after-overwrite
    needs: xnack
    first: vmem overwrites_itself
    then: vmem
    states: { xnack !gfx10+: 1 }
    source: "Vega 7.2.1; LLVM, GCNHazardRecognizer::checkSoftClauseHazards"
    doc: With XNACK, a vector load that overwrites its own address cannot start a run of vector memory instructions.
    example: flat_load_dword v0, v[0:1]; flat_load_dword v4, v[2:3]
  - name: smem-store-in-clause
    needs: xnack
    first: smem writes
    then: smem trait:store,atomic
    states: { xnack !gfx125x: 1 }
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkSoftClauseHazards"
    doc: With XNACK, a replay of a run of scalar loads would see what a store in the same run has written.
    example: s_load_dword s4, s[2:3], 0; s_store_dword s5, s[0:1], 0
  - name: vmem-store-in-clause
    needs: xnack
    first: vmem writes
    then: vmem trait:store,atomic
    states: { xnack !gfx10+: 1 }
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkSoftClauseHazards"
    doc: With XNACK, a replay of a run of vector loads would see what a store in the same run has written.
    example: flat_load_dword v4, v[2:3]; flat_store_dword v[0:1], v5

  # CDNA 3 and 4.
  - name: valu-after-sgpr-write
    first: valu @writes:scalar
    then: valu !takes_mask @sources:scalar | takes_mask @src0,src1:scalar
    unless: salu @writes
    states: { cdna3+: 2 }
    source: CDNA3 4.5
    doc: The vector unit does not see an SGPR, VCC or EXEC that it has just written, except as a lane mask.
    example: v_readfirstlane_b32 s4, v0; v_mov_b32 v1, s4
  - name: select-after-sgpr-write
    needs: strict
    first: valu @writes:scalar
    then: v_cndmask_b32 @src2:scalar
    states: { cdna3+: 2 }
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkVALUHazards"
    doc: "`v_cndmask` may not see a lane mask that the vector unit has just written."
    example: v_cmp_eq_u32 vcc, v0, v1; v_cndmask_b32 v2, v0, v1, vcc
  - name: lane-after-exec
    first: valu writes:exec
    then: v_readlane_b32,v_readfirstlane_b32,v_writelane_b32
    states: { cdna3+: 4 }
    source: "CDNA3 4.5; LLVM, GCNHazardRecognizer::checkVALUHazards"
    doc: The instructions that move one lane do not see an EXEC that the vector unit has just written.
    example: v_cmpx_eq_u32 vcc, v2, v3; v_readfirstlane_b32 s4, v0
  - name: readlane-after-vector-write
    first: valu @writes:vgpr
    then: v_readlane_b32,v_readfirstlane_b32 @src0
    states: { cdna3+: 1 }
    source: CDNA3 4.5
    doc: "`v_readlane` and `v_readfirstlane` do not see a VGPR that the vector unit has just written."
    example: v_mov_b32 v0, 0; v_readfirstlane_b32 s4, v0
  - name: valu-after-trans
    first: trans @writes:vgpr
    then: valu !trans @sources
    states: { cdna3+: 1 }
    source: CDNA3 4.5
    doc: Other vector arithmetic does not see the result of a transcendental function at once.
    example: v_rcp_f32 v0, v1; v_mov_b32 v2, v0
  - name: valu-after-partial-write
    first: >-
      valu dst_sel=..5 @dst:vgpr | encoding:vop3 op_sel[3:3]=1 @dst:vgpr
      | v_cvt_*sr_fp8_*,v_cvt_*sr_bf8_* op_sel[2:2]=1 @dst
      | v_cvt_scalef32_pk_fp4_* op_sel[3:2]=1.. @dst | v_cvt_scalef32_sr_pk_fp4_* @dst
    then: valu @sources,writes
    states: { cdna3+: 1 }
    source: "CDNA3 4.5; LLVM, getDstSelForwardingOperand"
    doc: A result that is moved into a part of its VGPR is not there for the next vector instruction.
    example: v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:DWORD; v_mov_b32 v2, v0
  - name: valu-after-low-fp4
    needs: strict
    first: v_cvt_scalef32_pk_fp4_* op_sel[3:2]=0 @dst
    then: valu @sources,writes
    states: { gfx950: 1 }
    caution: true
    source: "LLVM, getDstSelForwardingOperand. CDNA4 4.5 asks for the wait state only if the result is moved"
    doc: A pair of fp4 numbers in the lowest byte of its VGPR may not be there for the next vector instruction.
    example: v_cvt_scalef32_pk_fp4_f32 v0, v1, v2, v3; v_mov_b32 v4, v0
  - name: swap-after-cmpx
    first: cmpx
    then: permlane
    states: { gfx950: 4 }
    source: CDNA4 4.5
    doc: "`v_permlane` does not see an EXEC that `v_cmpx` has just written."
    example: v_cmpx_eq_u32 vcc, v2, v3; v_permlane16_swap_b32 v0, v1
  - name: swap-after-vector-write
    first: valu @writes:vgpr
    then: permlane @sources
    states: { gfx950: 2 }
    source: CDNA4 4.5
    doc: "`v_permlane` does not see a VGPR that the vector unit has just written."
    example: v_mov_b32 v1, 0; v_permlane16_swap_b32 v0, v1
  - name: shift-by-last-vgpr
    on: gfx90a
    given: last_vgpr
    then: v_lshlrev_b64,v_lshrrev_b64,v_ashrrev_i64 @src0
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixShift64HighRegBug"
    doc: A 64-bit shift misreads a count in the wave's last VGPR. Keep the count in another register.
    example: v_lshlrev_b64 v[0:1], v7, v[2:3]

  # The matrix unit of every CDNA.
  - name: mfma-after-vector-write
    first: plain_valu !dot @writes:vector | dot on:gfx908 @writes:vgpr
    then: mfma on:cdna2+ @sources:vector | mfma on:gfx908 @sources:vgpr | v_accvgpr_write_b32 on:gfx908 @sources:vgpr
    states: { cdna: 2 }
    source: "CDNA1 7.2, CDNA3 7.5"
    doc: The matrix unit does not see a register that the vector unit has just written.
    example: v_mov_b32 v0, 0; v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]
  - name: mfma-after-exec
    first: plain_valu writes:exec
    then: mfma | v_accvgpr_write_b32 on:gfx908
    unless: salu dst:exec dst.words=2
    states: { cdna: 4 }
    source: "CDNA1 7.2, CDNA3 7.5"
    doc: The matrix unit does not see an EXEC that the vector unit has just written.
    example: v_cmpx_eq_u32 vcc, v2, v3; v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]

  # The matrix unit of gfx908.
  - name: overlapping-addend-after-mfma
    first: mfma @dst
    then: mfma @src2
    relation: other_range
    states: { gfx908: 2 }
    source: CDNA1 7.2
    doc: A matrix product cannot add to a part of the result of the one just before it.
    example: v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]; v_mfma_f32_4x4x1f32 a[8:11], v0, v1, a[2:5]
  - name: factor-after-mfma
    first: mfma @dst
    then: mfma @src0,src1
    states: { gfx908: 4 }
    source: CDNA1 7.2
    doc: A matrix product cannot multiply a result that is not yet in its AGPRs.
    example: v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]; v_mfma_f32_4x4x1f32 a[8:11], a0, v1, a[8:11]
  - name: accvgpr-read-after-mfma
    first: mfma @dst
    then: v_accvgpr_read_b32 @src0
    states: { gfx908: [4, 6, 10, 18] }
    unless: mfma @dst
    source: CDNA1 7.2
    doc: "`v_accvgpr_read` cannot read the result of a matrix product that is still running."
    example: v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[0:15]; v_accvgpr_read_b32 v2, a3
  - name: accvgpr-write-after-mfma
    first: mfma @dst
    then: v_accvgpr_write_b32 @dst
    states: { gfx908: [1, 3, 7, 15] }
    unless: mfma @dst
    source: CDNA1 7.2
    doc: "`v_accvgpr_write` cannot replace the result of a matrix product that is still running."
    example: v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[4:7]; v_accvgpr_write_b32 a3, v2
  - name: accvgpr-write-after-addend
    first: mfma @src2
    then: v_accvgpr_write_b32 @dst
    states: { gfx908: [0, 1, 5, 13] }
    source: CDNA1 7.2
    doc: "`v_accvgpr_write` cannot replace an addend that a matrix product is still reading."
    example: v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[4:7]; v_accvgpr_write_b32 a7, v2
  - name: addend-after-accvgpr-write
    first: v_accvgpr_write_b32 @dst
    then: mfma @src2
    states: { gfx908: 1 }
    source: CDNA1 7.2
    doc: A matrix product does not see an addend that `v_accvgpr_write` has just written.
    example: v_accvgpr_write_b32 a0, v2; v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]
  - name: read-after-accvgpr-write
    first: v_accvgpr_write_b32 @dst
    then: mfma @src0,src1 | v_accvgpr_read_b32 @src0
    states: { gfx908: 3 }
    source: CDNA1 7.2
    doc: An AGPR that `v_accvgpr_write` has just written cannot be read back, or multiplied.
    example: v_accvgpr_write_b32 a0, v2; v_accvgpr_read_b32 v3, a0
  - name: memory-after-accvgpr-read
    needs: strict
    first: v_accvgpr_read_b32 @dst
    then: memory @sources
    states: { gfx908: 2 }
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkMAILdStHazards"
    doc: A memory instruction does not see a VGPR that `v_accvgpr_read` has just written.
    example: v_accvgpr_read_b32 v3, a0; ds_write_b32 v0, v3
  - name: memory-after-accvgpr-move
    first: plain_valu !acc_move @writes:vgpr
    via: [{ is: acc_move }]
    then: memory @sources
    states: { gfx908: 2 }
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkMAILdStHazards"
    doc: A memory instruction does not see a VGPR that the vector unit has just written, if an AGPR move comes between.
    example: v_mov_b32 v3, 0; v_accvgpr_write_b32 a0, v2; ds_write_b32 v0, v3

  # The matrix unit of gfx90a and later.
  - name: other-opcode-after-dot
    first: dot @dst
    then: vector @sources,writes
    relation: other_opcode
    states: { cdna2+: 3 }
    source: "CDNA2 7.2, CDNA3 7.5"
    doc: The result of a dot product is forwarded only to the same opcode.
    example: v_dot2_i32_i16 v0, v1, v2, v0; v_mov_b32 v3, v0
  - name: factor-after-dot
    first: dot @dst
    then: dot @src0,src1
    states: { cdna2+: 3 }
    source: "CDNA2 7.2, CDNA3 7.5"
    doc: The result of a dot product is forwarded only as an addend.
    example: v_dot2_i32_i16 v0, v1, v2, v0; v_dot2_i32_i16 v3, v0, v2, v3
  - name: same-addend-after-short-mfma
    first: mfma !dgemm @dst
    then: mfma !trait:sparse @src2 | mfma trait:sparse @dst
    relation: same_range
    states: { cdna3+: [2, 0, 0, 0] }
    source: "CDNA3 7.5, CDNA4 7.6"
    doc: A matrix product cannot add to the result of one of two passes just before it.
    example: v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]; v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]
  - name: xdl-addend-after-xdl
    first: xdl @dst | sgemm on:gfx90a @dst
    then: xdl !trait:sparse @src2 | xdl trait:sparse @dst | sgemm on:gfx90a @src2
    relation: other_range
    states: { gfx90a: [2, 4, 8, 16], gfx942: [3, 5, 9, 17], gfx950 gfx9-4-generic: [4, 6, 10, 18] }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5, CDNA4 7.6"
    doc: A matrix product cannot add to a part of the result of one that is still running.
    example: v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[0:3]; v_mfma_f32_16x16x16f16 a[8:11], v[0:1], v[2:3], a[2:5]
  - name: wide-addend-after-xdl
    first: xdl @dst | sgemm on:gfx90a @dst
    then: dgemm @src2 | sgemm on:cdna3+ @src2
    relation: other_range
    states: { gfx90a gfx942: [3, 5, 9, 17], gfx950 gfx9-4-generic: [3, 6, 10, 18] }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5, CDNA4 7.6"
    doc: A matrix product of f32 or f64 cannot add to a part of the result of a narrower one that is still running.
    example: v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[0:3]; v_mfma_f64_4x4x4f64 a[8:9], v[0:1], v[2:3], a[2:3]
  - name: addend-after-sgemm
    first: sgemm @dst
    then: sgemm @src2 | dgemm @src2
    relation: other_range
    states: { cdna3+: [2, 4, 8, 16] }
    unless: mfma @dst
    source: "CDNA3 7.5, CDNA4 7.6. CDNA3 has the rule for narrower types too, but neither CDNA4 nor LLVM does"
    doc: A matrix product of f32 or f64 cannot add to a part of the result of one of f32 that is still running.
    example: v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]; v_mfma_f32_16x16x4f32 a[8:11], v0, v1, a[2:5]
  - name: use-after-xdl
    first: xdl @dst
    then: mfma @src0,src1,scale0,scale1 | mfma trait:sparse @src2 | vector !mfma @sources,writes
    states: { gfx90a gfx942: [5, 7, 11, 19], gfx950 gfx9-4-generic: [5, 8, 12, 20] }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5, CDNA4 7.6"
    doc: The result of a matrix product that is still running can only be added to.
    example: v_mfma_f32_32x32x8f16 v[0:15], v[16:17], v[18:19], v[0:15]; v_mov_b32 v20, v3
  - name: use-after-sgemm
    first: sgemm @dst
    then: mfma @src0,src1,scale0,scale1 | mfma trait:sparse @src2 | vector !mfma @sources,writes
    states: { gfx90a: [5, 7, 11, 19], cdna3+: [4, 6, 10, 18] }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5, CDNA4 7.6"
    doc: The result of a matrix product of f32 that is still running can only be added to.
    example: v_mfma_f32_16x16x4f32 v[0:3], v4, v5, v[0:3]; ds_write_b32 v6, v3
  - name: write-after-addend
    first: xdl !trait:sparse @src2:vector | xdl trait:sparse @src2 | sgemm on:gfx90a @src2:vector
    then: vector !mfma @writes
    states: { cdna2+: [1, 3, 7, 15] }
    source: "CDNA2 7.2, CDNA3 7.5, CDNA4 7.6"
    doc: An addend cannot be replaced while a matrix product is still reading it.
    example: v_mfma_f32_16x16x16f16 v[0:3], v[8:9], v[10:11], v[4:7]; v_mov_b32 v7, 0
  - name: addend-after-small-dgemm
    first: v_mfma_f64_4x4* @dst
    then: dgemm @src2 | sgemm on:cdna3+ @src2
    states: { cdna2+: 4 }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5"
    doc: A matrix product cannot add to the result of a 4x4 one of f64 that is still running.
    example: v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], v[0:1]; v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], v[0:1]
  - name: use-after-small-dgemm
    first: v_mfma_f64_4x4* @dst
    then: mfma @src0,src1 | mfma trait:sparse @src2 | plain_valu @sources | vector !mfma @writes
    states: { cdna2+: 6 }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5"
    doc: The result of a 4x4 matrix product of f64 that is still running cannot be used or replaced.
    example: v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], v[0:1]; v_mov_b32 v6, v1
  - name: memory-after-small-dgemm
    first: v_mfma_f64_4x4* @dst
    then: memory @sources
    states: { cdna2+: 9 }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5"
    doc: A memory instruction does not see the result of a 4x4 matrix product of f64 until it is in its registers.
    example: v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], v[0:1]; ds_write_b32 v6, v1
  - name: addend-after-large-dgemm
    first: v_mfma_f64_16x16* @dst
    then: dgemm @src2 | sgemm on:cdna3+ @src2
    relation: other_range
    states: { gfx90a gfx942: 9, gfx950 gfx9-4-generic: 17 }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5, CDNA4 7.6"
    doc: A matrix product cannot add to a part of the result of a 16x16 one of f64 that is still running.
    example: v_mfma_f64_16x16x4f64 v[0:7], v[8:9], v[10:11], v[0:7]; v_mfma_f64_4x4x4f64 v[12:13], v[8:9], v[10:11], v[2:3]
  - name: use-after-large-dgemm
    first: v_mfma_f64_16x16* @dst
    then: mfma @src0,src1 | mfma trait:sparse @src2 | plain_valu @sources
    states: { gfx90a gfx942: 11, gfx950 gfx9-4-generic: 19 }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5, CDNA4 7.6"
    doc: The result of a 16x16 matrix product of f64 that is still running can only be added to.
    example: v_mfma_f64_16x16x4f64 v[0:7], v[8:9], v[10:11], v[0:7]; v_mov_b32 v12, v1
  - name: write-after-large-dgemm
    first: v_mfma_f64_16x16* @dst
    then: vector !mfma @writes
    states: { cdna2+: 11 }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5; LLVM, checkMAIVALUHazards, for gfx950, where CDNA4 7.6 asks for 19"
    doc: The result of a 16x16 matrix product of f64 that is still running cannot be replaced.
    example: v_mfma_f64_16x16x4f64 v[0:7], v[8:9], v[10:11], v[0:7]; v_mov_b32 v1, 0
  - name: memory-after-large-dgemm
    first: v_mfma_f64_16x16* @dst
    then: memory @sources
    states: { cdna2+: 18 }
    unless: mfma @dst
    source: "CDNA2 7.2, CDNA3 7.5"
    doc: A memory instruction does not see the result of a 16x16 matrix product of f64 until it is in its registers.
    example: v_mfma_f64_16x16x4f64 v[0:7], v[8:9], v[10:11], v[0:7]; ds_write_b32 v12, v1
  - name: fma-after-dgemm
    first: dgemm
    then: v_fma_f64,v_fmac_f64
    states: { cdna2+: 2 }
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkMAIVALUHazards"
    doc: A fused multiply-add of f64 cannot directly follow a matrix product of f64.
    example: v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], v[0:1]; v_fma_f64 v[6:7], v[8:9], v[8:9], v[8:9]
  - name: memory-after-dgemm
    first: valu @writes:vector
    via: [{ is: dgemm }]
    then: memory @sources
    states: { gfx90a: 2 }
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkMAIVALUHazards"
    doc: A memory instruction does not see a VGPR that the vector unit has just written, if a matrix product of f64 comes between.
    example: v_mov_b32 v7, 0; v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], v[0:1]; ds_write_b32 v6, v7

  # Errata of gfx10.
  - name: scalar-write-after-memory-read
    on: rdna1
    first: memory @reads:scalar
    then: salu @dst | smem @dst
    unless: valu | waits_vm_vsrc | s_waitcnt imm=0
    until_done: true
    mend: s_waitcnt_depctr DEPCTR.VM_VSRC
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixVMEMtoScalarWriteHazards"
    doc: The scalar unit may overwrite an SGPR, M0 or EXEC that a memory instruction has yet to read.
    example: ds_write_b32 v0, v0; s_mov_b32 exec_lo, 1
  - name: vector-write-after-smem-read
    on: rdna1
    first: smem @sources
    then: valu @writes:scalar
    unless: salu !encoding:sopp !s_version,s_waitcnt_*
    until_done: true
    mend: s_mov_b32 null 0
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixSMEMtoVectorWriteHazards"
    doc: The vector unit may overwrite an SGPR that a scalar memory instruction has yet to read.
    example: s_load_dword s4, s[0:1], 0; v_readfirstlane_b32 s0, v0
  - name: exec-write-after-scalar-read
    on: rdna1
    first: salu sources:exec | salu trait:saves_exec | smem sources:exec
    then: valu writes:exec
    unless: valu writes:scalar | waits_sa_sdst
    mend: s_waitcnt_depctr DEPCTR.SA_SDST
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixVcmpxExecWARHazard"
    doc: The vector unit may overwrite an EXEC that the scalar unit has yet to read.
    example: s_mov_b32 s0, exec_lo; v_cmpx_eq_u32 v0, v1
  - name: exec-write-after-memory-read
    on: rdna1
    first: vector !valu | s_cbranch_execz,s_cbranch_execnz,s_sendmsg,s_sendmsghalt
    then: valu writes:exec
    unless: valu writes:scalar | waits_sa_sdst
    mend: s_waitcnt_depctr DEPCTR.SA_SDST
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixVcmpxExecWARHazard"
    doc: The vector unit may overwrite an EXEC that a memory instruction, an export, a branch or a message has yet to read.
    example: ds_write_b32 v0, v0; v_cmpx_eq_u32 v0, v1
  - name: vmem-after-ds-and-branch
    on: rdna1
    first: ds | lds_dma
    via: [{ is: "flow:branch,conditional" }]
    then: vmem !lds_dma !cache_control
    unless: memory | s_waitcnt_vscnt imm=0
    mend: s_waitcnt_vscnt null 0
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixLdsBranchVmemWARHazard"
    doc: A vector memory instruction may overtake an LDS instruction when a branch lies between them.
    example: ds_write_b32 v0, v0; s_branch 0; global_store_dword v[0:1], v2, off
  - name: ds-after-vmem-and-branch
    on: rdna1
    first: vmem !lds_dma !cache_control
    via: [{ is: "flow:branch,conditional" }]
    then: ds | lds_dma
    unless: memory | s_waitcnt_vscnt imm=0
    mend: s_waitcnt_vscnt null 0
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixLdsBranchVmemWARHazard"
    doc: An LDS instruction may overtake a vector memory instruction when a branch lies between them.
    example: global_store_dword v[0:1], v2, off; s_branch 0; ds_write_b32 v0, v0
  - name: permlane-after-cmpx
    on: rdna1 gfx11+
    first: cmpx
    then: permlane
    unless: valu !v_nop | v_nop on:gfx11+
    mend: v_mov_b32 v0 v0
    source: "RDNA3 and RDNA4 7.2.8; LLVM, GCNHazardRecognizer::fixVcmpxPermlaneHazards, for gfx10"
    doc: "`v_permlane` needs another vector instruction between it and a `v_cmpx`."
    example: v_cmpx_eq_u32 v2, v3; v_permlane16_b32 v0, v1, s0, s1
  - name: buffer-after-nsa
    first: encoding:mimg words=4..
    then: encoding:mubuf,mtbuf offset[2:1]=1..
    states: { rdna1: 1 }
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkNSAtoVMEMHazard"
    doc: A buffer instruction whose offset has bit 1 or 2 cannot directly follow an image instruction of four words or more.
    example: >-
      image_sample_c_d v[0:3], [v4, v6, v8, v10, v12, v14, v16], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D;
      buffer_load_dword v20, off, s[0:3], 0 offset:4
  - name: nsa-in-clause
    on: rdna1
    first: s_clause
    then: encoding:mimg trait:listed
    clause: "imm[5:0]"
    caution: true
    source: "LLVM, FeatureNSAClauseBug"
    doc: An image instruction that lists its address registers must stay out of `s_clause`.
    example: s_clause 1; image_sample v[0:3], [v4, v6], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D
  - name: scalar-load-after-store
    on: rdna1
    first: smem trait:store @saddr,rsrc
    then: smem dst:scalar @saddr,rsrc
    relation: same_address
    until_done: true
    mend: s_waitcnt WAITCNT.LGKMCNT
    source: "RDNA1 7.4"
    doc: A scalar load may overtake a scalar store to the same address.
    example: s_store_dword s4, s[0:1], 8; s_load_dword s5, s[0:1], 8
  - name: denorm-mode-after-atomic
    first: float_atomic
    then: s_denorm_mode
    states: { gfx10: 3 }
    unless: valu | s_waitcnt,s_waitcnt_*cnt,s_wait_idle
    caution: true
    source: "LLVM, GCNHazardRecognizer::checkFPAtomicToDenormModeHazard"
    doc: "`s_denorm_mode` may change the mode before a float atomic has read it."
    example: global_atomic_fmin v[0:1], v2, off; s_denorm_mode 0
  - name: branch-by-63
    on: rdna1
    then: flow:branch,conditional imm=63
    caution: true
    source: "LLVM, FeatureOffset3fBug"
    doc: A branch forward by exactly 63 words goes astray. Put an `s_nop` after it.
    example: s_branch 63
  - name: instruction-prefetch
    on: rdna1
    then: s_inst_prefetch
    caution: true
    source: "LLVM, FeatureInstFwdPrefetchBug"
    doc: "`s_inst_prefetch` can hang the wave. Leave it out."
    example: s_inst_prefetch 1
  - name: flat-offset
    on: rdna1
    then: generic offset=1..
    caution: true
    source: "LLVM, FeatureFlatSegmentOffsetBug"
    doc: A FLAT instruction ignores its offset when it reaches global memory. Add the offset to the address.
    example: flat_load_dword v2, v[0:1] offset:4

  # gfx11 and gfx12.
  - name: valu-after-recent-trans
    on: gfx11 !rdna3.5
    first: trans @writes:vgpr
    then: valu @sources
    relation: same_half
    valus: 6
    trans: 2
    unless: drains_valu
    mend: s_waitcnt_depctr DEPCTR.VA_VDST
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixVALUTransUseHazard"
    doc: The vector unit may read a VGPR before a recent transcendental function has written it.
    example: v_rcp_f32 v0, v1; v_mov_b32 v2, v0
  - name: partial-forwarding
    on: gfx11
    first: valu wave64 @writes:vgpr
    via: [{ is: salu writes:exec }, { is: valu dst:vgpr, valus: 5 }]
    then: valu @sources
    relation: reads_both
    valus: 3
    unless: drains_valu | valu @writes
    mend: s_waitcnt_depctr DEPCTR.VA_VDST
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixVALUPartialForwardingHazard"
    doc: In wave64, the vector unit cannot take two forwarded results between which the scalar unit changed EXEC.
    example: v_mov_b32 v0, 0; s_mov_b64 exec, -1; v_mov_b32 v1, 0; v_add_f32 v2, v0, v1
  - name: mask-after-scalar-write
    on: gfx11
    first: takes_mask wave64 @src2:general | v_div_fmas_* wave64 @vcc
    unless: "@writes"
    via: [{ is: salu @writes, unless: waits_sa_sdst }]
    then: salu @reads | valu @reads
    mend: s_waitcnt_depctr DEPCTR.SA_SDST
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixVALUMaskWriteHazard"
    doc: In wave64, after the vector unit has read an SGPR as a lane mask, the scalar unit's next write to it needs a wait.
    example: v_cndmask_b32 v0, v1, v2, s[0:1]; s_mov_b64 s[0:1], 0; s_mov_b32 s2, s0
  - name: mask-after-vector-write
    on: gfx11
    first: takes_mask wave64 @src2:sgpr,ttmp
    unless: "@writes"
    via: [{ is: valu @writes, unless: waits_va_sdst }]
    then: salu @reads | valu @reads
    mend: s_waitcnt_depctr DEPCTR.VA_SDST
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixVALUMaskWriteHazard"
    doc: In wave64, after the vector unit has read an SGPR as a lane mask, its next write to it needs a wait.
    example: v_cndmask_b32 v0, v1, v2, s[0:1]; v_cmp_eq_u32 s[0:1], v1, v2; v_mov_b32 v3, s0
  - name: vcc-mask-after-vector-write
    on: gfx11
    first: takes_mask wave64 @src2:vcc | v_div_fmas_* wave64 @vcc
    unless: "@writes"
    via: [{ is: valu @writes, unless: waits_va_vcc }]
    then: salu @reads | valu @reads
    mend: s_waitcnt_depctr DEPCTR.VA_VCC
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixVALUMaskWriteHazard"
    doc: In wave64, after the vector unit has read VCC as a lane mask, its next write to VCC needs a wait.
    example: v_cndmask_b32 v0, v1, v2, vcc; v_cmp_eq_u32 vcc, v1, v2; v_cndmask_b32 v3, v1, v2, vcc
  - name: wmma-after-wmma
    on: gfx11+
    first: wmma @dst
    then: wmma @src0,src1 | v_swmmac_* @src2
    valus: 1
    mend: v_nop
    source: "RDNA3 7.9, RDNA4 7.12.1"
    doc: A matrix product cannot take a factor or an index from the result of the one just before it.
    example:
      gfx11: v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]; v_wmma_f32_16x16x16_f16 v[24:31], v[0:7], v[16:23], v[24:31]
      rdna4: v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[16:19], v[0:7]; v_wmma_f32_16x16x16_f16 v[24:31], v[0:3], v[16:19], v[24:31]
      gfx125x: v_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[16:17], v[0:7]; v_wmma_f32_16x16x4_f32 v[24:31], v[0:1], v[16:17], v[24:31]
  - name: ldsdir-after-valu
    on: gfx11 rdna4
    first: valu @sources,writes:vgpr
    then: ldsdir @dst
    valus: 15
    shortened_by: wait_vdst
    unless: drains_valu | wait_vdst=0
    mend: s_waitcnt_depctr DEPCTR.VA_VDST
    source: "RDNA3 12.2.1, RDNA4 12.2.1.2"
    doc: A parameter or direct load may overwrite a VGPR that the vector unit is still using, unless its own field waits for that.
    example: { gfx11: "v_mov_b32 v1, v0; lds_direct_load v0 wait_vdst:1", rdna4: "v_mov_b32 v1, v0; ds_direct_load v0 wait_va_vdst:1 wait_vm_vsrc:1" }
  - name: ldsdir-after-trans
    on: gfx11 rdna4
    first: valu @sources,writes:vgpr
    via: [{ is: trans, same_instruction: true }]
    then: ldsdir wait_vdst=1.. @dst
    valus: 15
    unless: drains_valu | wait_vdst=0
    mend: s_waitcnt_depctr DEPCTR.VA_VDST
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixLdsDirectVALUHazard"
    doc: Transcendental functions finish out of order, so after one, a parameter or direct load must wait for all vector results.
    example:
      gfx11: v_mov_b32 v1, v0; v_rcp_f32 v2, v3; lds_direct_load v0 wait_vdst:1
      rdna4: v_mov_b32 v1, v0; v_rcp_f32 v2, v3; ds_direct_load v0 wait_va_vdst:1 wait_vm_vsrc:1
  - name: ldsdir-after-memory
    on: gfx11 rdna4
    first: memory @sources,writes:vgpr
    then: ldsdir !wait_vm_vsrc=0 @dst
    unless: valu | export | waits_vm_vsrc | s_waitcnt imm=0
    until_done: true
    mend: s_waitcnt_depctr DEPCTR.VM_VSRC
    source: "RDNA4 12.2.1.2; LLVM, GCNHazardRecognizer::fixLdsDirectVMEMHazard"
    doc: A parameter or direct load may overwrite a VGPR that a memory instruction has yet to read.
    example: { gfx11: "ds_store_b32 v0, v1; lds_direct_load v1", rdna4: "ds_store_b32 v0, v1; ds_direct_load v1 wait_va_vdst:0 wait_vm_vsrc:1" }
  - name: dealloc-without-nop
    first: "!s_nop"
    then: message:dealloc_vgprs
    states: { gfx11 rdna4: 1 }
    caution: true
    source: "LLVM, GCNSubtarget::requiresNopBeforeDeallocVGPRs"
    doc: The message that releases a wave's VGPRs needs an `s_nop` just before it.
    example: v_mov_b32 v0, 0; s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  - name: priority-after-export
    on: rdna3.5
    first: export
    then: "!export !s_setprio | s_setprio imm=1.."
    unless: "!export"
    mend: s_setprio 0
    caution: true
    source: "LLVM, GCNHazardRecognizer::fixRequiredExportPriority"
    doc: After the last export of a run, a wave must drop its priority until the exports are done.
    example: exp mrt0 v0, v1, v2, v3 done; s_endpgm
  - name: mad-overwrites-source
    on: gfx11 !rdna3.5
    then: v_mad_u64_u32,v_mad_i64_i32 overwrites_first_word
    caution: true
    source: "LLVM, FeatureMADIntraFwdBug"
    doc: The destination of a 64-bit multiply-add must not include the first register of a source. Choose other registers.
    example: v_mad_u64_u32 v[0:1], null, v0, v2, v[4:5]
  - name: sgpr-after-scalar-write
    on: rdna4
    given: unknown_code
    marks: sgpr vcc ttmp[6:9]
    first: valu @reads:general
    pairs: true
    unless_run: { of: ds_nop, wave32: 4, wave64: 8 }
    # LLVM guards no read of the return address that a call has written.
    via: [{ is: "salu flow:next @writes", unless: waits_sa_sdst | drains_sgpr_writes | @writes }]
    then: salu @reads | valu @reads
    mend: s_waitcnt_depctr DEPCTR.SA_SDST
    source: "RDNA4 5.7; LLVM, AMDGPUWaitSGPRHazards, for what ends it"
    doc: Once the vector unit has read a pair of SGPRs, what the scalar unit writes there cannot be read without `s_wait_alu 0xfffe`.
    example: v_mov_b32 v0, s1; s_mov_b32 s0, 0x42; s_mov_b32 s2, s0
  - name: sgpr-after-vector-write
    on: rdna4
    given: unknown_code
    marks: sgpr ttmp[6:9]
    first: valu @reads:sgpr,ttmp
    pairs: true
    unless_run: { of: ds_nop, wave32: 4, wave64: 8 }
    via: [{ is: valu @writes, same_instruction: true, unless: "waits_va_sdst | drains_sgpr_writes | salu sources:sgpr,ttmp" }]
    then: valu @reads
    mend: s_waitcnt_depctr DEPCTR.VA_SDST
    source: "RDNA4 5.7; LLVM, AMDGPUWaitSGPRHazards, for what ends it"
    doc: Once the vector unit has read a pair of SGPRs, it cannot read what it writes there without `s_wait_alu 0xf1ff`.
    example: v_mov_b32 v0, s1; v_readfirstlane_b32 s0, v0; v_mov_b32 v1, s0
  - name: vcc-after-vector-write
    on: rdna4
    given: unknown_code
    marks: vcc
    first: valu @reads:vcc
    pairs: true
    unless_run: { of: ds_nop, wave32: 4, wave64: 8 }
    via: [{ is: valu @writes, same_instruction: true, unless: waits_va_vcc | drains_sgpr_writes | salu reads:vcc | salu writes:vcc }]
    then: valu @reads
    mend: s_waitcnt_depctr DEPCTR.VA_VCC
    source: "RDNA4 5.7; LLVM, AMDGPUWaitSGPRHazards, for what ends it"
    doc: Once the vector unit has read VCC, it cannot read what it writes there without `s_wait_alu 0xfffd`.
    example: v_mov_b32 v0, vcc_lo; v_readfirstlane_b32 vcc_lo, v0; v_mov_b32 v1, vcc_lo
  - name: getreg-after-sethalt
    first: s_sethalt
    then: s_getreg_b32 hwreg:STATE_PRIV,STATUS
    states: { gfx12: 1 }
    source: RDNA4 5.7.2
    doc: "`s_getreg` of STATE_PRIV or STATUS cannot directly follow `s_sethalt`."
    example: s_sethalt 0; s_getreg_b32 s0, hwreg(HW_REG_STATUS)
  - name: getreg-after-setprio
    first: s_setprio
    then: s_getreg_b32 hwreg:STATE_PRIV
    states: { gfx12: 1 }
    source: RDNA4 5.7.2
    doc: "`s_getreg` of STATE_PRIV cannot directly follow `s_setprio`."
    example: s_setprio 1; s_getreg_b32 s0, hwreg(HW_REG_STATE_PRIV)
  - name: system-store-after-access
    on: gfx1200 gfx1201
    first: vmem !encoding:scratch | smem !cache_control
    then: vmem trait:store scope=3
    until_done: true
    but_for: ds
    mend: s_wait_idle
    caution: true
    source: "LLVM, SIGfx12CacheControl::insertWaitsBeforeSystemScopeStore. No other wave sees scratch memory, and LLVM's output does not always wait for it"
    doc: A store of system scope must wait until the wave's earlier memory accesses are done.
    example: global_store_b32 v[0:1], v2, off; global_store_b32 v[0:1], v2, off scope:SCOPE_SYS
  - name: expert-memory-after-valu
    on: gfx12
    given: expert_scheduling
    first: s_setreg_imm32_b32 hwreg:SCHED_MODE.DEP_MODE src0[1:0]=2
    unless: sets_hwreg hwreg:SCHED_MODE.DEP_MODE
    via: [{ is: valu @writes:vgpr, unless: waits_alu DEPCTR.VA_VDST=..14 }]
    then: memory @sources,writes
    mend: s_waitcnt_depctr DEPCTR.VA_VDST
    caution: true
    source: "LLVM, SIInsertWaitcnts, in expert scheduling mode"
    doc: With SCHED_MODE.DEP_MODE 2, a memory instruction does not wait for the vector unit to write its VGPRs.
    example: s_setreg_imm32_b32 hwreg(26, 0, 2), 2; v_mov_b32 v1, 0; ds_store_b32 v0, v1
  - name: expert-write-after-memory
    on: gfx12
    given: expert_scheduling
    first: s_setreg_imm32_b32 hwreg:SCHED_MODE.DEP_MODE src0[1:0]=2
    unless: sets_hwreg hwreg:SCHED_MODE.DEP_MODE
    via: [{ is: memory @sources:vgpr, unless: waits_alu DEPCTR.VM_VSRC=..6 }]
    then: valu @writes
    until_done: true
    mend: s_waitcnt_depctr DEPCTR.VM_VSRC
    caution: true
    source: "LLVM, SIInsertWaitcnts, in expert scheduling mode"
    doc: With SCHED_MODE.DEP_MODE 2, the vector unit does not wait for a memory instruction to read its VGPRs.
    example: s_setreg_imm32_b32 hwreg(26, 0, 2), 2; ds_store_b32 v0, v1; v_mov_b32 v1, 0

  # gfx1250.
  - name: valu-beside-trans
    on: gfx125x
    first: trans @writes
    then: valu !trans @sources
    valus: 1
    mend: v_nop
    source: CDNA5 5.7.2
    doc: The next vector instruction runs beside a transcendental function, and cannot use its result.
    example: v_rcp_f32 v0, v1; v_mov_b32 v2, v0
  - name: write-beside-trans
    on: gfx125x
    first: trans @sources
    then: valu !trans @dst
    valus: 1
    mend: v_nop
    source: CDNA5 5.7.2
    doc: The next vector instruction runs beside a transcendental function, and cannot replace its source.
    example: v_rcp_f32 v0, v1; v_mov_b32 v1, v2
  - name: factor-beside-wmma
    on: gfx125x
    first: xdl_wmma @dst
    then: xdl_wmma @src0,src1 | v_swmmac_* @src2
    valus: [2, 3, 5, 9]
    mend: v_nop
    source: "CDNA5 7.12.1; LLVM, GCNHazardRecognizer::checkWMMACoexecutionHazards"
    doc: A matrix product cannot take a factor or an index from the result of one that is still running.
    example: >-
      v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]; v_nop;
      v_wmma_f32_16x16x32_f16 v[24:31], v[0:7], v[16:23], v[24:31]
  - name: use-beside-wmma
    on: gfx125x
    first: xdl_wmma @dst
    then: valu !trans !wmma @sources,writes
    valus: [1, 2, 4, 8]
    mend: v_nop
    source: "CDNA5 7.12.1; LLVM, GCNHazardRecognizer::checkWMMACoexecutionHazards"
    doc: The vector unit cannot use or replace the result of a matrix product that is still running.
    example: v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]; v_mov_b32 v24, v3
  - name: write-beside-wmma
    on: gfx125x
    first: xdl_wmma @src0,src1 | v_swmmac_* @src2
    then: valu !trans !wmma @writes
    valus: [1, 2, 4, 8]
    mend: v_nop
    source: "CDNA5 7.12.1; LLVM, GCNHazardRecognizer::checkWMMACoexecutionHazards"
    doc: The vector unit cannot replace a factor or an index of a matrix product that is still running.
    example: v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]; v_mov_b32 v9, 0
  - name: banks-after-mode
    first: sets_hwreg hwreg:MODE
    then: s_set_vgpr_msb
    states: { gfx125x: 1 }
    source: CDNA5 5.7.2
    doc: "`s_set_vgpr_msb` cannot directly follow a write to MODE."
    example: s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), s0; s_set_vgpr_msb 1
  - name: flags-after-arithmetic
    on: gfx125x
    first: valu *_f16,*_bf16,*_f32,*_f64
    then: s_getreg_b32 hwreg:EXCP_FLAG_USER
    unless: s_wait_idle | waits_va_vdst
    mend: s_waitcnt_depctr 0
    source: "CDNA5 5.7.2, which asks for the wait before four more hwregs and does not say after what"
    doc: "`s_getreg` does not wait for vector arithmetic to raise its exception flags."
    example: v_add_f32 v0, v1, v2; s_getreg_b32 s0, hwreg(HW_REG_WAVE_EXCP_FLAG_USER)
  - name: xnack-state-after-access
    on: gfx125x
    first: vmem | smem !cache_control
    then: s_getreg_b32,s_setreg_* hwreg:XNACK_STATE_PRIV,XNACK_MASK
    until_done: true
    mend: s_wait_idle
    source: CDNA5 5.7.2
    doc: The replay state cannot be read or written while a memory access is outstanding.
    example: s_load_b32 s4, s[0:1], 0; s_getreg_b32 s5, hwreg(HW_REG_XNACK_MASK)
  - name: write-before-vector-translation
    on: gfx125x
    needs: xnack
    first: replays_groups
    unless: sets_hwreg hwreg:MODE.REPLAY_MODE
    via: [{ is: "vmem !cache_control !asynchronous @sources", unless: "s_wait_xcnt,s_wait_loadcnt*,s_getreg_b32,s_setreg_*,s_sendmsg*,s_set_vgpr_msb | smem | barrier | !flow:next" }]
    then: salu @writes | valu @writes | ds @writes
    until_done: true
    mend: s_wait_xcnt 0
    caution: true
    source: "LLVM, SIInsertWaitcnts, X_CNT. This row takes any count that is waited for as enough"
    doc: With MODE.REPLAY_MODE set, a vector access may be replayed until its address is translated, so its sources must last until then.
    example: s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1; global_store_b32 v[0:1], v2, off; v_mov_b32 v0, 0
  - name: write-before-scalar-translation
    on: gfx125x
    needs: xnack
    first: replays_groups
    unless: sets_hwreg hwreg:MODE.REPLAY_MODE
    via: [{ is: "smem !cache_control @sources", unless: "s_wait_xcnt,s_getreg_b32,s_setreg_*,s_sendmsg*,s_set_vgpr_msb | vmem | barrier | !flow:next" }]
    then: salu @writes | valu @writes
    until_done: true
    mend: s_wait_xcnt 0
    caution: true
    source: "LLVM, SIInsertWaitcnts, X_CNT"
    doc: With MODE.REPLAY_MODE set, a scalar load may be replayed until its address is translated, so its sources must last until then.
    example: s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1; s_load_b32 s4, s[0:1], 0; s_mov_b32 s0, 0

# The work that an instruction leaves outstanding. An instruction takes the counter of every row that picks it.
#   is               its marked registers are the results, which nothing may use until a wait covers them
#   holds            the marked registers are not results, but sources that nothing may overwrite until then
#   order            rows with one name here complete in the order of issue. Without it, only a wait for zero proves anything
#   overwrites       the targets where results of one `order` also arrive in order, so that one may replace another
#   also_done_by     an instruction that waits for it, besides those that wait for its counter
#   example          the instruction, then one that needs it done, if any does
counters:
  - name: vector-load
    is: vmem !generic returns_data !lds_dma !asynchronous !cache_control !sampled !ray @writes | global_inv
    counter: { gfx6-11: vm, gfx12: load }
    order: { gfx6-9: vmem, gfx10+: load }
    overwrites: gfx6-11
    source: "Vega 4.4, RDNA4 5.7.1"
    doc: The result of a vector load or an atomic cannot be used or replaced until a wait covers it. They complete in order, though on gfx12 their data may arrive in any order.
    example: buffer_load_dword v1, off, s[0:3], s4; v_mov_b32 v2, v1
  - name: vector-store
    is: vmem !generic !returns_data !cache_control !asynchronous | global_wb,global_wbinv
    counter: { gfx6-9: vm, gfx10-11: vs, gfx12: store }
    order: { gfx6-9: vmem, gfx10+: store }
    source: "Vega 4.4, RDNA2 4.4, RDNA4 5.7.1"
    doc: Vector stores, and atomics that return nothing, complete in order. Before gfx10 that order includes the loads.
    example: buffer_store_dword v1, off, s[0:3], s4
  - name: image-sample
    is: sampled @writes
    counter: { gfx6-11 !cdna3+: vm, rdna4: sample }
    order: { gfx6-9: vmem, gfx10+: sample }
    overwrites: gfx6-11
    source: "Vega 4.4, RDNA4 5.7.1"
    doc: An image sample cannot be used or replaced until a wait covers it. Samples complete in order, from gfx10 on only among themselves.
    example:
      gfx6-9: image_sample v0, v[4:5], s[0:7], s[8:11] dmask:1; v_mov_b32 v2, v0
      gfx10-11 rdna4: image_sample v0, v4, s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_1D; v_mov_b32 v2, v0
  - name: ray-intersection
    is: ray @writes
    counter: { gfx1013 rdna2 gfx11: vm, rdna4: bvh }
    order: ray
    overwrites: gfx6-11
    source: RDNA4 5.7.1
    doc: A ray intersection cannot be used or replaced until a wait covers it. They complete in order among themselves.
    example:
      gfx10: image_bvh_intersect_ray v[0:3], v[4:14], s[0:3]; v_mov_b32 v20, v0
      gfx11 rdna4: image_bvh_intersect_ray v[0:3], [v4, v5, v[6:8], v[9:11], v[12:14]], s[0:3]; v_mov_b32 v20, v0
  - name: lds-dma
    is: lds_dma
    counter: { gfx6-10: vm }
    order: { gfx6-9: vmem, gfx10: load }
    source: "Vega 4.4; LLVM, SIInsertWaitcnts"
    doc: A load into LDS counts as a vector load, and LDS instructions do not wait for it.
    example: { gfx9-10: "buffer_load_dword off, s[0:3], s4 lds; ds_read_b32 v1, v0" }
  - name: store-data
    holds: vmem trait:store,atomic @data0,data1
    counter: { gfx6: exp }
    order: store_data
    source: "LLVM, GCNSubtarget::vmemWriteNeedsExpWaitcnt"
    doc: A vector store reads its data late, and the export counter says when.
    example: buffer_store_dword v1, off, s[0:3], s4; v_mov_b32 v1, 0
  - name: asynchronous-transfer
    is: asynchronous !tensor_*
    counter: { gfx125x: async }
    source: CDNA5 5.7.1
    doc: Transfers between memory and LDS have a counter of their own. The model does not know which LDS accesses need them done.
    example: global_load_async_to_lds_b32 v0, v[2:3], off
  - name: tensor-transfer
    is: tensor_load_*,tensor_store_*
    counter: { gfx125x: tensor }
    order: tensor
    source: CDNA5 5.7.1 and 10.11
    doc: Transfers of tensors have a counter of their own, and complete in order.
    example: tensor_load_to_lds s[0:3], s[4:11]
  - name: flat-load
    needs: flat_to_lds
    is: generic returns_data @writes
    counter: { gfx7-11: vm, gfx12: load }
    order: { gfx10+: load }
    overwrites: gfx10-11
    source: "Vega 9.2.1, RDNA4 5.7.1.3"
    doc: A FLAT load counts as a vector load for the lanes that reach memory. Before gfx10 it completes in any order.
    example: flat_load_dword v2, v[0:1]; v_mov_b32 v3, v2
  - name: flat-store
    needs: flat_to_lds
    is: generic !returns_data
    counter: { gfx7-9: vm, gfx10-11: vs, gfx12: store }
    order: { gfx10+: store }
    source: "Vega 9.2.1, RDNA4 5.7.1.3"
    doc: A FLAT store counts as a vector store for the lanes that reach memory. Before gfx10 it completes in any order.
    example: flat_store_dword v[0:1], v2
  - name: flat-lds-load
    needs: flat_to_lds
    is: generic returns_data @writes
    counter: { gfx7-11: lgkm, gfx12: ds }
    order: { gfx10+: lds }
    source: "Vega 9.2.1, RDNA4 5.7.1.3"
    doc: A FLAT load also counts as an LDS access, for the lanes that reach LDS, and both counters must cover it.
    example: flat_load_dword v2, v[0:1]; v_mov_b32 v3, v2
  - name: flat-lds-store
    needs: flat_to_lds
    is: generic !returns_data
    counter: { gfx7-11: lgkm, gfx12: ds }
    order: { gfx10+: lds }
    source: "Vega 9.2.1, RDNA4 5.7.1.3"
    doc: A FLAT store also counts as an LDS access, for the lanes that reach LDS.
    example: { gfx7-11: "flat_store_dword v[0:1], v2; s_barrier", gfx12: "flat_store_b32 v[0:1], v2; s_barrier_signal -1" }
  - name: flat-global-load
    needs: "!flat_to_lds"
    is: generic returns_data @writes
    counter: { gfx7-11: vm, gfx12: load }
    order: { gfx7-9: vmem, gfx10+: load }
    overwrites: gfx7-11
    source: "LLVM, SIInsertWaitcnts, for accesses of one address space"
    doc: A FLAT load that cannot reach LDS counts as any other vector load does.
    example: flat_load_dword v2, v[0:1]; v_mov_b32 v3, v2
  - name: flat-global-store
    needs: "!flat_to_lds"
    is: generic !returns_data
    counter: { gfx7-9: vm, gfx10-11: vs, gfx12: store }
    order: { gfx7-9: vmem, gfx10+: store }
    source: "LLVM, SIInsertWaitcnts, for accesses of one address space"
    doc: A FLAT store that cannot reach LDS counts as any other vector store does.
    example: flat_store_dword v[0:1], v2
  - name: flat-global-counted
    needs: "!flat_to_lds"
    is: generic
    counter: { gfx10-11: lgkm, gfx12: ds }
    order: lds
    source: RDNA4 5.7.1.3
    doc: A FLAT access that cannot reach LDS still has its place among the LDS accesses that a wait counts.
    example: flat_store_dword v[0:1], v2
  - name: lds-load
    is: ds !gds writes:vector @writes
    counter: { gfx6-11: lgkm, gfx12: ds }
    order: lds
    overwrites: gfx6+
    source: "Vega 4.4, RDNA4 5.7.1.4"
    doc: The result of an LDS instruction cannot be used or replaced until a wait covers it. LDS instructions complete in order.
    example: ds_read_b32 v1, v0; v_mov_b32 v2, v1
  - name: lds-store
    is: ds !gds !ds_nop !writes:vector
    counter: { gfx6-11: lgkm, gfx12: ds }
    order: lds
    source: "Vega 4.4, RDNA4 5.7.1.4"
    doc: Other waves cannot rely on a write to LDS unless a wait covers it before the barrier. LDS instructions complete in order.
    example: { gfx6-11: "ds_write_b32 v0, v1; s_barrier", gfx12: "ds_store_b32 v0, v1; s_barrier_signal -1" }
  - name: gds
    is: gds @writes
    counter: { gfx6-11: lgkm }
    order: gds
    source: Vega 4.4
    doc: The result of a GDS instruction cannot be used until a wait covers it. They complete in order among themselves, but not with LDS instructions.
    example: ds_append v1 gds; v_mov_b32 v2, v1
  - name: gds-data
    holds: gds @data0,data1
    counter: { gfx6-11: exp }
    order: gds
    source: Vega 4.4
    doc: A GDS instruction reads its data late, and the export counter says when.
    example: ds_gws_init v2 gds; v_mov_b32 v2, 0
  - name: scalar-memory
    is: smem @writes
    counter: { gfx6-11: lgkm, gfx12: km }
    source: "Vega 4.4, RDNA4 5.7.1.1"
    doc: The result of a scalar load cannot be used or replaced before a wait for zero, since such loads complete in any order.
    example: s_load_dword s4, s[0:1], 0; s_mov_b32 s5, s4
  - name: message
    is: s_sendmsg_rtn_* @dst | message:savewave on:rdna2 @exec | s_sendmsg,s_sendmsghalt !message:interrupt
    counter: { gfx6-11: lgkm, gfx12: km }
    source: "Vega 4.4, RDNA4 5.7.1.6; Linux, cwsr_trap_handler_gfx10.asm, for the answer in EXEC, which earlier chips poll for"
    doc: The answer to a message arrives when its counter says so, in any order with other kinds of instruction.
    example: { rdna2: "s_sendmsg sendmsg(4); s_mov_b32 s0, exec_lo", gfx11+: "s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL); s_mov_b32 s1, s0" }
  - name: interrupt
    is: message:interrupt
    counter: { gfx6-11: lgkm, gfx12: km }
    source: "Vega 4.4, RDNA4 5.7.1.6"
    doc: An interrupt has left the wave when its counter says so.
    example: s_sendmsg sendmsg(MSG_INTERRUPT); s_rfe_b64 s[0:1]
  - name: barrier-state
    is: s_get_barrier_state @dst
    counter: { gfx12: km }
    source: "RDNA4 16.3"
    doc: The state of a barrier arrives as the result of a scalar load does.
    example: s_get_barrier_state s0, -1; s_mov_b32 s1, s0
  - name: barrier-is-first
    is: s_barrier_signal_isfirst @writes
    counter: { gfx12: km }
    also_done_by: s_barrier_wait
    source: "LLVM, SIInsertWaitcnts, SCC_WRITE"
    doc: The SCC of `s_barrier_signal_isfirst` arrives as the result of a scalar load does.
    example: s_barrier_signal_isfirst -1; s_cselect_b32 s0, 1, 0
  - name: color-export
    holds: export imm=..9 @reads
    counter: { gfx6+ !cdna2+ !gfx125x: exp }
    order: color
    source: "Vega 4.4, RDNA4 5.7.1.5"
    doc: An export of color or depth reads its VGPRs and EXEC late, in order with others of its kind.
    example: exp mrt0 v0, v1, v2, v3; v_mov_b32 v0, 0
  - name: position-export
    holds: export imm=12..16 @reads
    counter: { gfx6+ !cdna2+ !gfx125x: exp }
    order: position
    source: "Vega 4.4, RDNA4 5.7.1.5"
    doc: An export of a position reads its VGPRs and EXEC late, in order with others of its kind.
    example: exp pos0 v0, v1, v2, v3; v_mov_b32 v0, 0
  - name: parameter-export
    holds: export imm=32.. @reads
    counter: { gfx6-10 !cdna2+: exp }
    order: parameter
    source: Vega 4.4
    doc: An export of a parameter reads its VGPRs and EXEC late, in order with others of its kind.
    example: exp param0 v0, v1, v2, v3; v_mov_b32 v0, 0
  - name: other-export
    holds: export imm=17..31 @reads
    counter: { gfx10-11 rdna4: exp }
    source: RDNA4 5.7.1.5
    doc: An export of a primitive or for dual-source blending reads its VGPRs and EXEC late.
    example: exp prim v0, off, off, off; v_mov_b32 v0, 0
  - name: lds-parameter
    is: ldsdir @writes
    counter: { gfx11 rdna4: exp }
    order: ldsdir
    overwrites: gfx11 rdna4
    source: RDNA4 5.7.1
    doc: Parameter and direct loads from LDS take the export counter, and complete in order among themselves.
    example: { gfx11: "lds_direct_load v1; v_mov_b32 v2, v1", rdna4: "ds_direct_load v1; v_mov_b32 v2, v1" }

# Instructions that need the work of some rows done, whatever registers they use. `results` is all work that has any.
fences:
  - { is: "ds !gds !ds_nop,ds_swizzle_b32,ds_permute_b32,ds_bpermute_* | buffer_store_lds_dword", after: lds-dma }
  - { is: "s_barrier,s_barrier_signal,s_barrier_signal_isfirst", after: lds-dma lds-store flat-lds-store }
  - { is: "flow:return", after: results lds-dma lds-store flat-lds-store interrupt }

# The instruction that waits for a counter to reach zero. A field stands for an immediate of all ones but for that field.
waits:
  vm: s_waitcnt WAITCNT.VMCNT
  exp: { gfx6-11: s_waitcnt WAITCNT.EXPCNT, rdna4: s_wait_expcnt 0 }
  lgkm: s_waitcnt WAITCNT.LGKMCNT
  vs: s_waitcnt_vscnt null 0
  load: s_wait_loadcnt 0
  store: s_wait_storecnt 0
  sample: s_wait_samplecnt 0
  bvh: s_wait_bvhcnt 0
  ds: s_wait_dscnt 0
  km: s_wait_kmcnt 0
  async: s_wait_asynccnt 0
  tensor: s_wait_tensorcnt 0

# `s_nop` takes one more wait state than these bits of its immediate say.
nop: { bits: "3:0", source: "Vega 12.5, RDNA4 16.5" }
