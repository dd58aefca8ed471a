# gfx1250's matrix products. matrix.yaml explains the behaviour's arguments.

families:
  small_float_pairs:
    - { types: fp8_fp8, op: 0, factors: "Fp8,Fp8" }
    - { types: fp8_bf8, op: 1, factors: "Fp8,Bf8" }
    - { types: bf8_fp8, op: 2, factors: "Bf8,Fp8" }
    - { types: bf8_bf8, op: 3, factors: "Bf8,Bf8" }

groups:
  - format: vop3p
    on: gfx125x
    args: dst:b256 src0:b256:vgpr src1:b256:vgpr src2:b256:vinline
    has: matrix_reuse neg_lo neg_hi approximate
    rows:
      - { name: v_wmma_f32_16x16x4_f32, op: 93, args: dst:b256 src0:b64:vgpr src1:b64:vgpr src2:b256:vinline, run: "matrix::in_runs<f32,f32,f32,4>" }
      - { name: v_wmma_f32_16x16x32_f16, op: 96, run: "matrix::in_runs<F16,F16,f32,32>" }
      - { name: v_wmma_f32_16x16x32_bf16, op: 98, run: "matrix::in_runs<Bf16,Bf16,f32,32>" }
      - { name: v_wmma_f16_16x16x32_f16, op: 97, args: dst:f16_tile128 src0:b256:vgpr src1:b256:vgpr src2:f16_tile128:vinline, run: "matrix::in_runs<F16,F16,F16,32>" }
      - { name: v_wmma_bf16_16x16x32_bf16, op: 99, args: dst:bf16_tile128 src0:b256:vgpr src1:b256:vgpr src2:bf16_tile128:vinline, run: "matrix::in_runs<Bf16,Bf16,Bf16,32>" }
      - { name: v_wmma_bf16f32_16x16x32_bf16, op: 100, args: dst:bf16_tile128 src0:b256:vgpr src1:b256:vgpr src2:b256:vinline, run: "matrix::in_runs<Bf16,Bf16,Bf16,32>" }

  - format: vop3p
    on: gfx125x
    each: small_float_pairs
    has: matrix_reuse neg_lo_addend neg_hi_addend approximate
    rows:
      - { name: "v_wmma_f32_16x16x64_{types}", op: 106, args: dst:b256 src0:b256:vgpr src1:b256:vgpr src2:b256:vinline, run: "matrix::in_runs<{factors},f32,64>" }
      - { name: "v_wmma_f16_16x16x64_{types}", op: 110, args: dst:f16_tile128 src0:b256:vgpr src1:b256:vgpr src2:f16_tile128:vinline, run: "matrix::in_runs<{factors},F16,64>" }
      - { name: "v_wmma_f32_16x16x128_{types}", op: 128, args: dst:b256 src0:b512:vgpr src1:b512:vgpr src2:b256:vinline, run: "matrix::in_runs<{factors},f32,128>" }
      - { name: "v_wmma_f16_16x16x128_{types}", op: 132, args: dst:f16_tile128 src0:b512:vgpr src1:b512:vgpr src2:f16_tile128:vinline, run: "matrix::in_runs<{factors},F16,128>" }

  - format: vop3p
    on: gfx125x
    has: matrix_reuse clamp neg_lo_factors
    rows:
      - { name: v_wmma_i32_16x16x64_iu8, op: 114, args: dst:b256 src0:b256:vgpr src1:b256:vgpr src2:b256:vinline, run: "matrix::in_runs<Iu8,Iu8,i32,64>" }
      - { name: v_swmmac_i32_16x16x128_iu8, op: 123, args: dst:b256:rw src0:b256:vgpr src1:b512:vgpr src2:b64:vgpr, has: index_key_bit, run: "matrix::sparse_in_runs<Iu8,Iu8,i32,128>" }

  - format: vop3p
    on: gfx125x
    args: dst:b256:rw src0:b256:vgpr src1:b512:vgpr src2:b32:vgpr
    has: matrix_reuse index_key_bit neg_lo_factors neg_hi_factors approximate
    rows:
      - { name: v_swmmac_f32_16x16x64_f16, op: 101, run: "matrix::sparse_in_runs<F16,F16,f32,64>" }
      - { name: v_swmmac_f32_16x16x64_bf16, op: 102, run: "matrix::sparse_in_runs<Bf16,Bf16,f32,64>" }
      - { name: v_swmmac_f16_16x16x64_f16, op: 103, args: dst:f16_tile128:rw src0:b256:vgpr src1:b512:vgpr src2:b32:vgpr, run: "matrix::sparse_in_runs<F16,F16,F16,64>" }
      - { name: v_swmmac_bf16_16x16x64_bf16, op: 104, args: dst:bf16_tile128:rw src0:b256:vgpr src1:b512:vgpr src2:b32:vgpr, run: "matrix::sparse_in_runs<Bf16,Bf16,Bf16,64>" }
      - { name: v_swmmac_bf16f32_16x16x64_bf16, op: 105 }

  - format: vop3p
    on: gfx125x
    each: small_float_pairs
    has: matrix_reuse index_key_bit approximate
    rows:
      - { name: "v_swmmac_f32_16x16x128_{types}", op: 115, args: dst:b256:rw src0:b256:vgpr src1:b512:vgpr src2:b64:vgpr, run: "matrix::sparse_in_runs<{factors},f32,128>" }
      - { name: "v_swmmac_f16_16x16x128_{types}", op: 119, args: dst:f16_tile128:rw src0:b256:vgpr src1:b512:vgpr src2:b64:vgpr, run: "matrix::sparse_in_runs<{factors},F16,128>" }

  - format: vop3p
    on: gfx125x
    args: dst:b256 src0:matrix_a:vgpr src1:matrix_b:vgpr src2:b256:vinline
    has: mixed_formats neg_lo_addend neg_hi_addend approximate
    rows:
      - { name: v_wmma_f32_16x16x128_f8f6f4, op: 51, run: "matrix::in_runs<Mixed,Mixed,f32,128>" }
      - { name: v_wmma_scale_f32_16x16x128_f8f6f4, op: 51, args: dst:b256 src0:matrix_a:vgpr src1:matrix_b:vgpr src2:b256:vinline scale0:b32 scale1:b32, run: "matrix::in_runs<Mixed,Mixed,f32,128>" }
      - { name: v_wmma_scale16_f32_16x16x128_f8f6f4, op: 51, args: dst:b256 src0:matrix_a:vgpr src1:matrix_b:vgpr src2:b256:vinline scale0:b64 scale1:b64, has: scale16, run: "matrix::in_runs<Mixed,Mixed,f32,128>" }

  - format: vop3p
    on: gfx125x
    has: neg_lo_addend neg_hi_addend approximate
    rows:
      - { name: v_wmma_f32_32x16x128_f4, op: 136, args: dst:b512 src0:b512:vgpr src1:b256:vgpr src2:b512:vinline }
      - { name: v_wmma_scale_f32_32x16x128_f4, op: 136, args: dst:b512 src0:b512:vgpr src1:b256:vgpr src2:b512:vinline scale0:b32 scale1:b32 }
      - { name: v_wmma_scale16_f32_32x16x128_f4, op: 136, args: dst:b512 src0:b512:vgpr src1:b256:vgpr src2:b512:vinline scale0:b64 scale1:b64, has: scale16 }

  # These come last, so that the decoder first tries the products that start with them.
  - format: vop3p
    on: gfx125x
    has: loads_scales no_dpp
    rows:
      - { name: v_wmma_ld_scale_paired_b32, op: 53, args: src0:b32:no_literal src1:b32:no_literal }
      - { name: v_wmma_ld_scale16_paired_b64, op: 58, args: src0:b64:no_literal src1:b64:no_literal }
