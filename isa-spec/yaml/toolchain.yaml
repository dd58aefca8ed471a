# What assemblers know of each target besides its instructions. machine.yaml explains the form of `facts`.

facts:
  - { name: fixed_sgprs, number: { fixed_sgprs: 96, gfx6+ !fixed_sgprs: none }, evidence: documented, source: "LLVM, FIXED_NUM_SGPRS_FOR_INIT_BUG", doc: "Every kernel must ask for this many SGPRs, because of a fault in the launch." }
  - { name: kernel_alignment, number: 256, evidence: documented, source: "LLVM, AMDGPUUsage, Kernel Descriptor", doc: "A kernel's first instruction lies at a multiple of this many bytes." }
  - { name: code_end_padding, number: { gfx6-9 !cdna2+: 0, cdna2+: 1024, gfx10: 192, gfx11+: 384 }, evidence: sufficient, source: "LLVM, AMDGPUTargetELFStreamer::EmitCodeEnd", doc: "This many bytes follow the cache line of an object's last instruction, since a wave fetches ahead." }
  - { name: code_end_alignment, number: { gfx6-9 !cdna2+: 4, cdna2+ gfx10: 64, gfx11+: 128 }, evidence: sufficient, source: "LLVM, AMDGPUTargetELFStreamer::EmitCodeEnd", doc: "The padding after an object's last instruction starts at a multiple of this many bytes, which is a cache line." }
  - { name: getpc_needs_sign, holds: { gfx6-11 gfx125x: false, rdna4: true }, evidence: sufficient, source: "LLVM, GCNSubtarget::hasGetPCZeroExtension", doc: "`s_getpc_b64` leaves the top 16 bits clear, so code must copy the address's highest bit into them." }
  - { name: sp3_chips, words: { gfx6: GFX6 SI, gfx7: GFX7 CI, gfx8: GFX8 VI, gfx9: GFX9 MI, gfx10: GFX10, gfx11: GFX11, gfx12: GFX12 }, evidence: sufficient, source: "Linux, the `asic` statements of cwsr_trap_handler_*.asm", doc: "SP3's `asic` names the target with a word that starts in one of these ways." }
  - { name: sp3_setreg_imm_fill, bits: { gfx6-8 gfx10+: none, gfx9: "22:16" }, evidence: needed, source: "Linux, cwsr_trap_handler.h", doc: "SP3 sets these bits of `s_setreg_imm32_b32`, which hardware ignores." }

# The directives of an `.amdhsa_kernel` block, without `.amdhsa_`. Their source is "AMDHSA Kernel Assembler Directives" in
# LLVM's AMDGPUUsage. One with a `field` sets it, and exists where that does. Fields are worked out from the others, which
# may have a `most`. `on` limits a directive to some targets, and `default` is 0 unless it is given.
directives:
  - { name: user_sgpr_private_segment_buffer, field: KERNEL_CODE_PROPERTIES.ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, on: gfx6+ !architected_scratch }
  - { name: user_sgpr_dispatch_ptr, field: KERNEL_CODE_PROPERTIES.ENABLE_SGPR_DISPATCH_PTR }
  - { name: user_sgpr_queue_ptr, field: KERNEL_CODE_PROPERTIES.ENABLE_SGPR_QUEUE_PTR }
  - { name: user_sgpr_kernarg_segment_ptr, field: KERNEL_CODE_PROPERTIES.ENABLE_SGPR_KERNARG_SEGMENT_PTR }
  - { name: user_sgpr_dispatch_id, field: KERNEL_CODE_PROPERTIES.ENABLE_SGPR_DISPATCH_ID }
  - { name: user_sgpr_flat_scratch_init, field: KERNEL_CODE_PROPERTIES.ENABLE_SGPR_FLAT_SCRATCH_INIT, on: gfx6+ !architected_scratch }
  - { name: user_sgpr_private_segment_size, field: KERNEL_CODE_PROPERTIES.ENABLE_SGPR_PRIVATE_SEGMENT_SIZE }
  - { name: user_sgpr_kernarg_preload_length, field: KERNARG_PRELOAD.LENGTH }
  - { name: user_sgpr_kernarg_preload_offset, field: KERNARG_PRELOAD.OFFSET }
  - { name: uses_dynamic_stack, field: KERNEL_CODE_PROPERTIES.USES_DYNAMIC_STACK }
  - { name: enable_private_segment, field: COMPUTE_PGM_RSRC2.SCRATCH_EN, on: architected_scratch }
  - { name: system_sgpr_private_segment_wavefront_offset, field: COMPUTE_PGM_RSRC2.SCRATCH_EN, on: gfx6+ !architected_scratch }
  - { name: system_sgpr_workgroup_id_x, field: COMPUTE_PGM_RSRC2.TGID_X_EN, default: 1 }
  - { name: system_sgpr_workgroup_id_y, field: COMPUTE_PGM_RSRC2.TGID_Y_EN }
  - { name: system_sgpr_workgroup_id_z, field: COMPUTE_PGM_RSRC2.TGID_Z_EN }
  - { name: system_sgpr_workgroup_info, field: COMPUTE_PGM_RSRC2.TG_SIZE_EN }
  - { name: system_vgpr_workitem_id, field: COMPUTE_PGM_RSRC2.TIDIG_COMP_CNT }
  - { name: float_round_mode_32, field: COMPUTE_PGM_RSRC1.FLOAT_MODE_ROUND_F32 }
  - { name: float_round_mode_16_64, field: COMPUTE_PGM_RSRC1.FLOAT_MODE_ROUND_F64 }
  - { name: float_denorm_mode_32, field: COMPUTE_PGM_RSRC1.FLOAT_MODE_DENORM_F32 }
  - { name: float_denorm_mode_16_64, field: COMPUTE_PGM_RSRC1.FLOAT_MODE_DENORM_F64, default: 3 }
  - { name: dx10_clamp, field: COMPUTE_PGM_RSRC1.DX10_CLAMP, default: 1 }
  - { name: ieee_mode, field: COMPUTE_PGM_RSRC1.IEEE_MODE, default: 1 }
  - { name: fp16_overflow, field: COMPUTE_PGM_RSRC1.FP16_OVFL }
  - { name: workgroup_processor_mode, field: COMPUTE_PGM_RSRC1.WGP_MODE, default: 1, on: gfx10+ !gfx125x }
  - { name: memory_ordered, field: COMPUTE_PGM_RSRC1.MEM_ORDERED, default: 1 }
  - { name: forward_progress, field: COMPUTE_PGM_RSRC1.FWD_PROGRESS, default: 1 }
  - { name: round_robin_scheduling, field: COMPUTE_PGM_RSRC1.WG_RR_EN }
  - { name: tg_split, field: COMPUTE_PGM_RSRC3.TG_SPLIT }
  - { name: shared_vgpr_count, field: COMPUTE_PGM_RSRC3.SHARED_VGPR_CNT }
  - { name: named_barrier_count, field: COMPUTE_PGM_RSRC3.NAMED_BAR_CNT }
  - { name: inst_pref_size, field: COMPUTE_PGM_RSRC3.INST_PREF_SIZE }
  - { name: exception_fp_ieee_invalid_op, field: COMPUTE_PGM_RSRC2.EXCP_EN_INVALID }
  - { name: exception_fp_denorm_src, field: COMPUTE_PGM_RSRC2.EXCP_EN_INPUT_DENORM }
  - { name: exception_fp_ieee_div_zero, field: COMPUTE_PGM_RSRC2.EXCP_EN_FLOAT_DIV0 }
  - { name: exception_fp_ieee_overflow, field: COMPUTE_PGM_RSRC2.EXCP_EN_OVERFLOW }
  - { name: exception_fp_ieee_underflow, field: COMPUTE_PGM_RSRC2.EXCP_EN_UNDERFLOW }
  - { name: exception_fp_ieee_inexact, field: COMPUTE_PGM_RSRC2.EXCP_EN_INEXACT }
  - { name: exception_int_div_zero, field: COMPUTE_PGM_RSRC2.EXCP_EN_INT_DIV0 }
  - { name: wavefront_size32, field: KERNEL_CODE_PROPERTIES.ENABLE_WAVEFRONT_SIZE32 }
  - { name: user_sgpr_count, field: COMPUTE_PGM_RSRC2.USER_SGPR }
  - { name: group_segment_fixed_size }
  - { name: private_segment_fixed_size }
  - { name: kernarg_size }
  - { name: next_free_vgpr }
  - { name: next_free_sgpr }
  - { name: accum_offset, on: unified_vgprs }
  - { name: reserve_vcc, most: 1, default: 1 }
  - { name: reserve_flat_scratch, most: 1, default: 1, on: gfx7+ !architected_scratch }
  - { name: reserve_xnack_mask, most: 1, on: gfx8+ }
