# What instructions do besides what their operands and rows say, and the classes that they fall into.
#
# Here and in hazards.yaml, a condition picks instructions. It is alternatives joined by `|`, each a list of terms that must
# all hold. `!` negates a term, and a comma lists values of which any will do. The terms are:
#   valu                      a class from below, or a term that the file defines
#   v_div_fmas_*              opcodes by their names in the spec, where `*` stands for any text
#   unit:valu  encoding:flat  trait:store  flow:return  message:savewave  on:gfx9,!cdna  wave64
#   hwreg:MODE  hwreg:MODE.VSKIP   its operand names that register, or bits of that field
#   reads:exec  writes:m0     it uses a register of those files. Without `:`, of any file
#   sources:vector            the same, for the operands that it names and reads
#   dst:vgpr                  the same, for the operand with that role
#   half:dst                  that operand has 16 bits
#   overwrites_source         its destination overlaps an operand that it reads
#   overwrites_first_word     its destination includes the first register of such an operand
#   QUANTITY=1..3             a number is in that range, and either end may be left out. A QUANTITY is a modifier, a role
#                             with a constant, REGISTER.FIELD of the immediate, `ROLE.words` or the instruction's `words`.
#                             `[5:0]` after it takes those bits. The term is false where the instruction has no such number.
#
# A source such as "RDNA4 5.7" is a section of AMD's instruction set manual for that generation.

# Sets of register files.
files:
  general: sgpr ttmp vcc
  scalar: general flat_scratch xnack_mask tba tma m0 exec
  vector: vgpr agpr

# These are the variants of `InstructionClass`. Every instruction is in exactly one of the first seven.
classes:
  - { name: salu, is: "unit:salu", doc: Scalar arithmetic and program control. }
  - { name: smem, is: "unit:smem", doc: Scalar memory. }
  - { name: valu, is: "unit:valu", doc: "Vector arithmetic, with comparisons, lane moves and matrix products." }
  - { name: vmem, is: "unit:vmem", doc: "Vector memory: buffer, image, flat, global and scratch." }
  - { name: ds, is: "encoding:ds", doc: The local and global data shares. }
  - { name: ldsdir, is: "encoding:ldsdir", doc: Parameter and direct loads from LDS. }
  - { name: export, is: "unit:export", doc: Exports to the graphics pipeline. }
  - { name: vector, is: "!salu !smem", doc: Any instruction that works on lanes. }
  - { name: dpp, is: "dpp_ctrl=0.. | dpp8=0..", doc: Vector arithmetic that reads other lanes through DPP. }
  - { name: trans, is: "v_exp_*,v_log_*,v_rcp_*,v_rsq_*,v_sqrt_*,v_sin_*,v_cos_*,v_tanh_*,v_s_*", doc: Transcendental functions. }
  - { name: dot, is: "v_dot*,v_dual_dot*", doc: Dot products. }
  - { name: mfma, is: "encoding:mfma", doc: "CDNA's matrix products, dense and sparse." }
  - { name: dgemm, is: "v_mfma_f64_*", doc: Matrix products of f64. }
  - { name: sgemm, is: "v_mfma_f32_*x1f32,v_mfma_f32_*x2f32,v_mfma_f32_*x4f32", doc: Matrix products of f32. }
  - { name: xdl, is: "mfma !dgemm !sgemm", doc: CDNA's matrix products of types narrower than f32. }
  - { name: wmma, is: "v_wmma_*,v_swmmac_*", doc: "The matrix products of RDNA and gfx1250, dense and sparse." }
  - { name: gds, is: "ds gds=1", doc: Instructions of the global data share and of global wave sync. }
  - { name: lds_dma, is: "vmem !trait:store lds=1 | vmem !trait:store trait:lds_only", doc: Loads from memory straight into LDS. }
  - name: cache_control
    is: "buffer_wb*,buffer_inv*,buffer_gl*_inv,global_inv,global_wb*,s_dcache_*,s_gl1_inv,s_icache_inv,s_atc_probe*,*_prefetch*"
    doc: "Invalidations, write-backs and prefetches of caches."
  - { name: write_back, is: "buffer_wb*,global_wb*,s_dcache_wb*", doc: Write-backs of caches. }
  - { name: barrier, is: "s_barrier,s_barrier_signal*,s_barrier_wait", doc: Instructions that arrive at a barrier or wait at one. }
  - { name: atomic, is: "trait:atomic | ds_append,ds_consume,ds_wrxchg2*", doc: Instructions that read and change memory in one step. }
  - { name: exchange, is: "trait:atomic *swap*,ds_cmpst*,ds_wrxchg*", doc: "Atomics that put a new value in place of the old, always or if that is as expected." }
  - name: coherent
    is: "vmem !cache_control !trait:atomic glc=1 | vmem !cache_control !trait:atomic scc=1 | vmem !cache_control !trait:atomic scope=1.. | smem !trait:atomic glc=1"
    doc: "Loads and stores that go past the nearest cache, as atomic and volatile ones do (LLVM, AMDGPUUsage, Memory Model)."
  - { name: comparison, is: "v_cmp_*,v_cmpx_*,v_cmps_*,v_cmpsx_*,s_cmp_*,s_cmpk_*", doc: Comparisons of two numbers. }
  - name: cross_lane
    is: >-
      dpp | mfma | wmma | v_readlane_b32,v_readfirstlane_b32,v_writelane_b32,v_permlane*,v_cvt_scale_pk*
      | ds_swizzle_b32,ds_permute_b32,ds_bpermute_* | trait:sampling | encoding:vinterp
    doc: "Instructions that may read or write the registers of other lanes, even inactive ones."
  - { name: low_half_load, is: "*load_*byte_d16,*load_short_d16,*load_format_d16_x,ds_read_*_d16", doc: Loads into the lower half of a VGPR. }
  - { name: high_half_load, is: "*load_*_d16_hi*,ds_read_*_d16_hi", doc: Loads into the upper half of a VGPR. }
  - { name: stride64, is: "ds_*2st64_*", doc: Accesses to two places in LDS whose offsets count 64 elements each. }
  - { name: padding, is: "s_nop,s_code_end", doc: What assemblers fill the gaps between functions with. }
  - name: word_move
    is: >-
      *_load_dword*,*_store_dword*,*_lds_dword*,ds_read_b32,ds_read_b64,ds_read_b96,ds_read_b128,ds_read2*,ds_read_addtid_b32 !tfe=1
      | ds_write_b32,ds_write_b64,ds_write_b96,ds_write_b128,ds_write2*,ds_write_addtid_b32
      | v_mov_b32,v_movrel*,v_accvgpr_*,v_readlane_b32,v_readfirstlane_b32,v_swap_b32,v_swaprel_b32 src0:vector !dst_sel=0.. !dpp
      | s_movrel* src0:general
    doc: "Loads, stores and moves of whole words between registers, which do not look at the words."

terms:
  changes_memory: "trait:store,atomic"
  fetches: "!trait:store !cache_control !s_memtime,s_memrealtime,s_get_waveid_in_workgroup | ds_wrxchg2*"
  # These pass through the LDS hardware without touching LDS.
  shuffles: "ds_nop,ds_swizzle_b32,ds_permute_b32,ds_bpermute_*"
  changes_share: "changes_memory | ds_append,ds_consume,ds_gws_*,ds_ordered_count,ds_*_gs_reg_rtn,ds_bvh_*,ds_*barrier_arrive*"
  scalar_floats: "salu s_*_f16,s_*_f32,s_cvt_*"
  sets_hwreg: "s_setreg_*"

# A row applies to every instruction that its condition picks. It may have:
#   keeps            the role of a destination that is written only in part, so that its old value is read
#   reads, writes    registers: whole files, or `exec[0:1]`. What is only sometimes written is also read
#   gets, sets       fields of hwregs, on the targets that have them, or `operand` for the bits that the instruction names
#   loads, stores    address spaces
effects:
  # Destinations that are written in part.
  - { is: "dpp_ctrl=0.. dst:vector !row_mask=15 | dpp_ctrl=0.. dst:vector !bank_mask=15 | dpp_ctrl=0.. dst:vector bound_ctrl=0", keeps: dst, source: Vega 13.3.9 }
  - { is: "dst_unused=2 !dst_sel=6", keeps: dst, source: Vega 13.3.7 }
  - { is: "half:dst dst:vector on:gfx10+ | half:dst on:gfx9 op_sel=0..", keeps: dst, source: "Vega 6.2.2, RDNA3 7.4" }
  - { is: "v_wmma_f16_*,v_wmma_bf16_* on:gfx11", keeps: dst, source: RDNA3 7.9 }
  - { is: "*buffer_load_format_d16_x,*buffer_load_format_d16_xyz | encoding:mimg d16=1 | tfe=1 | lwe=1", keeps: dst, source: "RDNA3 9.3.1, RDNA3 10.1" }
  - { is: "*buffer_load_format_d16_* on:gfx8", keeps: dst, source: "LLVM, FeatureUnpackedD16VMem" }
  - { is: "global_load_block,scratch_load_block", keeps: dst, source: RDNA4 11.5 }
  # Destinations that are not written at all.
  - { is: "v_permlane64_b32 !wave64", keeps: dst, source: "RDNA3, V_PERMLANE64_B32" }
  - { is: "dst:scc", keeps: dst, source: Vega 6.2.1 }
  - { is: "carry_out:scc", keeps: carry_out, source: Vega 6.2.1 }

  # Registers that M0 chooses. GPR indexing changes the instructions between its two ends, so both ends read all that it can reach.
  - { is: "s_movrels_*", reads: sgpr ttmp vcc flat_scratch xnack_mask, source: Vega 12.3 }
  - { is: "s_movreld_*,s_movrelsd_*", reads: sgpr ttmp vcc flat_scratch xnack_mask, writes: sgpr ttmp vcc flat_scratch xnack_mask, source: Vega 12.3 }
  - { is: v_movrels_b32, reads: vgpr, source: RDNA2 6.6 }
  - { is: "v_movreld_b32,v_movrelsd_*,v_swaprel_b32", reads: vgpr, writes: vgpr, source: RDNA2 6.6 }
  - { is: "s_set_gpr_idx_on,s_set_gpr_idx_off", reads: vgpr agpr m0, sets: MODE.GPR_IDX_EN, source: Vega 6.6 }

  # Branches that keep EXEC in SGPRs.
  - { is: "s_subvector_loop_*", reads: "exec[0:1]", writes: "exec[0:1]", source: RDNA2 12.2 }
  - { is: "s_cbranch_*_fork", reads: sgpr exec, writes: sgpr exec, gets: MODE.CSP, sets: MODE.CSP, source: Vega 4.6 }
  - { is: s_cbranch_join, reads: sgpr exec, writes: exec, gets: MODE.CSP, sets: MODE.CSP, source: Vega 4.6 }

  # Registers that other registers stand for.
  - { is: "trait:saves_exec dst.words=2", reads: "exec[0:1]", writes: "exec[0:1]", source: RDNA3 6.7 }
  - { is: "sources:vccz | s_getreg_b32 hwreg:STATUS.VCCZ", reads: vcc, source: Vega 3.9 }
  - { is: "sources:execz | s_getreg_b32 hwreg:STATUS.EXECZ", reads: exec, source: Vega 3.3 }
  - { is: "sources:lds_direct", reads: m0, loads: lds, source: Vega 10.3.1 }
  - { is: "s_getreg_b32 hwreg:STATUS.SCC,STATE_PRIV.SCC", reads: scc, source: "Vega 3.4, RDNA4 3.4.2" }
  - { is: "sets_hwreg hwreg:STATUS.SCC,STATE_PRIV.SCC", reads: scc, writes: scc, source: "Vega 3.4, RDNA4 3.4.2" }
  - { is: "message:savewave,get_doorbell,get_ddid", reads: "exec[0:1]", writes: "exec[0:1]", source: "Linux, cwsr_trap_handler_gfx9.asm; ROCr, trap_handler.s" }
  - { is: "flow:trap", reads: "ttmp[0:1] tba", writes: "ttmp[0:1]", gets: STATUS.TRAP_EN STATUS.PRIV, sets: STATUS.PRIV, source: Vega 3.10 }

  # Hardware registers.
  - { is: s_getreg_b32, gets: operand, source: Vega 5.8 }
  - { is: sets_hwreg, sets: operand, source: Vega 5.8 }
  - { is: "flow:return", sets: STATUS.PRIV, source: Vega 4.1 }
  - { is: s_round_mode, sets: MODE.FP_ROUND, source: RDNA2 12.5 }
  - { is: s_denorm_mode, sets: MODE.FP_DENORM, source: RDNA2 12.5 }
  - { is: s_setvskip, sets: MODE.VSKIP, source: Vega 12.4 }
  - { is: s_setprio, sets: STATUS.USER_PRIO STATE_PRIV.USER_PRIO, source: "Vega 12.5, RDNA4 3.4.2" }
  - { is: "s_sethalt,s_sendmsghalt", sets: STATUS.HALT STATE_PRIV.HALT, source: "Vega 12.5, RDNA4 3.4.2" }
  - { is: "message:dealloc_vgprs", sets: STATUS.NO_VGPRS, source: RDNA3 3.4.1 }
  - { is: "s_cbranch_cdbg*", gets: STATUS.COND_DBG_USER STATUS.COND_DBG_SYS, source: Vega 4.2 }
  - is: "s_barrier_signal*,s_barrier_wait,s_barrier_join,s_barrier_leave"
    gets: &barrier_state >-
      STATE_PRIV.BARRIER_COMPLETE STATE_PRIV.NAMED_BARRIER_COMPLETE STATE_PRIV.NAMED_BARRIER_ID STATE_PRIV.CLUSTER_BARRIER_COMPLETE
      STATUS.TRAP_BARRIER_COMPLETE STATUS.CLUSTER_TRAP_BARRIER_COMPLETE
    sets: *barrier_state
    source: "RDNA4 5.6, CDNA5 5.6"
  - { is: s_barrier_signal_isfirst, reads: scc, source: "CDNA5 5.6.6; it leaves SCC alone for a barrier that the wave lacks" }
  - { is: "s_set_vgpr_msb | s_setreg_imm32_b32 hwreg:MODE on:setreg_sets_banks", sets: MODE.DST_VGPR_MSB MODE.SRC0_VGPR_MSB MODE.SRC1_VGPR_MSB MODE.SRC2_VGPR_MSB, source: CDNA5 3.3.2.3 }
  - { is: vector, gets: MODE.VSKIP MODE.GPR_IDX_EN MODE.DST_VGPR_MSB MODE.SRC0_VGPR_MSB MODE.SRC1_VGPR_MSB MODE.SRC2_VGPR_MSB, source: "Vega 3.5, CDNA5 3.3.2.3" }
  - is: "valu | scalar_floats"
    gets: MODE.FP_ROUND MODE.FP_DENORM MODE.DX10_CLAMP MODE.IEEE MODE.FP16_OVFL MODE.EXCP_EN TRAP_CTRL.ALU
    sets: TRAPSTS.EXCP EXCP_FLAG_USER.ALU
    source: "Vega 3.5 and 3.10.1, RDNA4 3.4.10"
  - { is: "ds trait:atomic | vmem trait:atomic", gets: MODE.FP_ROUND MODE.FP_DENORM, source: RDNA3 13 }
  - is: "vmem | smem | ds"
    sets: TRAPSTS.EXCP_MEMVIOL TRAPSTS.EXCP_ADDR_WATCH TRAPSTS.EXCP_HI TRAPSTS.BUFFER_OOB EXCP_FLAG_PRIV.MEMVIOL EXCP_FLAG_PRIV.ADDR_WATCH EXCP_FLAG_USER.BUFFER_OOB
    source: "Vega 3.11, RDNA4 3.4.10"
  - { is: "encoding:flat,scratch | s_scratch_* | sources:flat_scratch_base_lo,flat_scratch_base_hi", gets: FLAT_SCRATCH_LO.DATA FLAT_SCRATCH_HI.DATA, source: RDNA3 3.4.7 }

  # Memory. A buffer's descriptor may point at scratch.
  - { is: "smem fetches | vmem fetches !encoding:scratch", loads: global, source: "Vega 7, 8 and 9" }
  - { is: "smem changes_memory | vmem changes_memory !encoding:scratch", stores: global, source: "Vega 7, 8 and 9" }
  - { is: "encoding:flat,scratch,mubuf,mtbuf fetches | s_scratch_load_*", loads: scratch, source: Vega 9 }
  - { is: "encoding:flat,scratch,mubuf,mtbuf changes_memory | s_scratch_store_*", stores: scratch, source: Vega 9 }
  - { is: "ds !gds !shuffles fetches | encoding:flat fetches | ldsdir | encoding:vintrp | v_interp_* reads:m0 !encoding:vinterp | buffer_store_lds_dword,*_from_lds*", loads: lds, source: "Vega 9 and 10" }
  - { is: "ds !gds changes_share | encoding:flat changes_memory | lds_dma | *_to_lds*", stores: lds, source: "Vega 9 and 10" }
  - { is: gds, reads: m0, source: Vega 3.7 }
  - { is: "gds fetches", loads: gds, source: Vega 10 }
  - { is: "gds changes_share", stores: gds, source: Vega 10 }

# What an instruction waits for: each counter must fall to that QUANTITY, or to that number. `all` is every counter.
waits:
  - { is: "s_waitcnt on:gfx6-11", for: { vm: WAITCNT.VMCNT, exp: WAITCNT.EXPCNT, lgkm: WAITCNT.LGKMCNT }, source: Vega 12.5 }
  - { is: "s_wait_idle | s_waitcnt on:gfx12", for: { all: "0" }, source: RDNA4 16.5 }
  - { is: s_waitcnt_vmcnt, for: { vm: imm }, source: RDNA2 12.2 }
  - { is: s_waitcnt_vscnt, for: { vs: imm }, source: RDNA2 12.2 }
  - { is: s_waitcnt_lgkmcnt, for: { lgkm: imm }, source: RDNA2 12.2 }
  - { is: "s_waitcnt_expcnt,s_wait_expcnt", for: { exp: imm }, source: "RDNA2 12.2, RDNA4 5.7" }
  - { is: s_wait_loadcnt, for: { load: imm }, source: RDNA4 5.7 }
  - { is: s_wait_storecnt, for: { store: imm }, source: RDNA4 5.7 }
  - { is: s_wait_samplecnt, for: { sample: imm }, source: RDNA4 5.7 }
  - { is: s_wait_bvhcnt, for: { bvh: imm }, source: RDNA4 5.7 }
  - { is: s_wait_dscnt, for: { ds: imm }, source: RDNA4 5.7 }
  - { is: s_wait_kmcnt, for: { km: imm }, source: RDNA4 5.7 }
  - { is: s_wait_asynccnt, for: { async: imm }, source: CDNA5 5.7 }
  - { is: s_wait_tensorcnt, for: { tensor: imm }, source: CDNA5 5.7 }
  - { is: s_wait_loadcnt_dscnt, for: { load: "imm[15:8]", ds: "imm[7:0]" }, source: RDNA4 5.7 }
  - { is: s_wait_storecnt_dscnt, for: { store: "imm[15:8]", ds: "imm[7:0]" }, source: RDNA4 5.7 }
  - { is: "encoding:vinterp", for: { exp: wait_exp }, source: RDNA3 12.3 }
