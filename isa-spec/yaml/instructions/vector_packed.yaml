# Arithmetic on both halves of a register at once, mixed precision, and dot products.

groups:
  - format: vop3p
    args: dst:b16x2 src0:b16x2 src1:b16x2
    has: pairwise clamp op_sel_sources op_sel_hi neg_lo neg_hi no_dpp
    rows:
      - { name: v_pk_add_i16, op: { gfx9+: 2 }, run: integer::add<i16> }
      - { name: v_pk_sub_i16, op: { gfx9+: 3 }, run: integer::subtract<i16> }
      - { name: v_pk_add_u16, op: { gfx9+: 10 }, run: integer::add<u16> }
      - { name: v_pk_sub_u16, op: { gfx9+: 11 }, run: integer::subtract<u16> }
      - { name: v_pk_mul_lo_u16, op: { gfx9+: 1 }, run: integer::multiply<u16> }
      - { name: v_pk_lshlrev_b16, op: { gfx9+: 4 }, has: reversed, run: bits::shift_left<u16> }
      - { name: v_pk_lshrrev_b16, op: { gfx9+: 5 }, has: reversed, run: bits::shift_right<u16> }
      - { name: v_pk_ashrrev_i16, op: { gfx9+: 6 }, has: reversed, run: bits::shift_right<i16> }
      - { name: v_pk_max_i16, op: { gfx9+: 7 }, run: integer::max<i16> }
      - { name: v_pk_min_i16, op: { gfx9+: 8 }, run: integer::min<i16> }
      - { name: v_pk_max_u16, op: { gfx9+: 12 }, run: integer::max<u16> }
      - { name: v_pk_min_u16, op: { gfx9+: 13 }, run: integer::min<u16> }
      - { name: v_pk_mad_i16, op: { gfx9+: 0 }, args: dst:b16x2 src0:b16x2 src1:b16x2 src2:b16x2, run: "integer::multiply_add<i16,i16>" }
      - { name: v_pk_mad_u16, op: { gfx9+: 9 }, args: dst:b16x2 src0:b16x2 src1:b16x2 src2:b16x2, run: "integer::multiply_add<u16,u16>" }

  - format: vop3p
    args: dst:f16x2 src0:f16x2 src1:f16x2
    has: pairwise clamp op_sel_sources op_sel_hi neg_lo neg_hi no_dpp
    rows:
      - { name: v_pk_add_f16, op: { gfx9+: 15 }, run: float::add<F16> }
      - { name: v_pk_mul_f16, op: { gfx9+: 16 }, run: float::multiply<F16> }
      - { name: v_pk_min_f16, op: { gfx9-11: 17, gfx12: 27 }, renamed: { gfx12: v_pk_min_num_f16 }, run: float::min<F16> }
      - { name: v_pk_max_f16, op: { gfx9-11: 18, gfx12: 28 }, renamed: { gfx12: v_pk_max_num_f16 }, run: float::max<F16> }
      - { name: v_pk_minimum_f16, op: { gfx12: 29 }, run: float::minimum<F16> }
      - { name: v_pk_maximum_f16, op: { gfx12: 30 }, run: float::maximum<F16> }
      - { name: v_pk_fma_f16, op: { gfx9+: 14 }, args: dst:f16x2 src0:f16x2 src1:f16x2 src2:f16x2, run: float::fma<F16> }
      - { name: v_pk_minimum3_f16, op: { gfx950: 27, gfx125x: 54 }, args: dst:f16x2 src0:f16x2 src1:f16x2 src2:f16x2, run: float::minimum3<F16> }
      - { name: v_pk_maximum3_f16, op: { gfx950: 28, gfx125x: 55 }, args: dst:f16x2 src0:f16x2 src1:f16x2 src2:f16x2, run: float::maximum3<F16> }
      - { name: v_pk_min3_num_f16, op: { gfx125x: 56 }, args: dst:f16x2 src0:f16x2 src1:f16x2 src2:f16x2, run: float::min3<F16> }
      - { name: v_pk_max3_num_f16, op: { gfx125x: 57 }, args: dst:f16x2 src0:f16x2 src1:f16x2 src2:f16x2, run: float::max3<F16> }

  - format: vop3p
    args: dst:f32x2 src0:f32x2 src1:f32x2
    has: clamp op_sel_sources op_sel_hi neg_lo neg_hi one_scalar_word(gfx125x)
    rows:
      - { name: v_pk_add_f32, op: { cdna2+: 50, gfx125x: 41 }, has: pairwise, run: float::add<f32> }
      - { name: v_pk_mul_f32, op: { cdna2+: 49, gfx125x: 40 }, has: pairwise, run: float::multiply<f32> }
      - { name: v_pk_fma_f32, op: { cdna2+: 48, gfx125x: 31 }, args: dst:f32x2 src0:f32x2 src1:f32x2 src2:f32x2, has: pairwise, run: float::fma<f32> }
      - { name: v_pk_mov_b32, op: { cdna2+: 51 }, args: dst:b32x2 src0:b32x2 src1:b32x2, run: lanes::move_pair }

  # `op_sel_hi` says which sources have 16 bits. The others have 32.
  - format: vop3p
    args: dst:f16 src0:f16x2 src1:f16x2 src2:f16x2
    has: clamp op_sel_sources mix mixed fake16
    rows:
      - { name: v_mad_mix_f32, op: { mad_mix: 32 }, args: dst:f32 src0:f16x2 src1:f16x2 src2:f16x2, has: flushes, run: float::multiply_add<f32> }
      - { name: v_mad_mixlo_f16, op: { mad_mix: 33 }, has: flushes, run: float::multiply_add_to_half }
      - { name: v_mad_mixhi_f16, op: { mad_mix: 34 }, has: flushes upper_dst, run: float::multiply_add_to_half }
      - { name: v_fma_mix_f32, op: { gfx9+ !gfx9-generic !mad_mix: 32 }, aliases: { gfx125x: v_fma_mix_f32_f16 }, args: dst:f32 src0:f16x2 src1:f16x2 src2:f16x2, run: float::fma<f32> }
      - { name: v_fma_mixlo_f16, op: { gfx9+ !gfx9-generic !mad_mix: 33 }, run: float::fma_to_half }
      - { name: v_fma_mixhi_f16, op: { gfx9+ !gfx9-generic !mad_mix: 34 }, has: upper_dst, run: float::fma_to_half }

  - format: vop3p
    args: dst:b32 src0:b16x2 src1:b16x2 src2:b32
    has: clamp neg_lo neg_hi op_sel_sources(gfx9+ !cdna3+) op_sel_hi(gfx9+ !cdna3+)
    rows:
      # The CDNA2 to CDNA4 manuals (6.4) say that float dot products flush. LLVM's pull request 205101 measured that only gfx90a does.
      # From gfx11 on they ignore `clamp` (RDNA3 7.2.3.1), though LLVM 22 folds one into them.
      - { name: v_dot2_f32_f16, op: { gfx906 cdna: 35, gfx1011 gfx1012 rdna2 gfx11 rdna4: 19 }, args: dst:f32 src0:f16x2 src1:f16x2 src2:f32, has: approximate flushes(gfx90a) ignores_clamp(gfx11+), run: "dot::floats<F16,f32>" }
      # RDNA3 7.5.1 gives the rule for inline constants.
      - { name: v_dot2_f32_bf16, op: { gfx950 gfx11 rdna4: 26 }, args: dst:f32 src0:bf16x2 src1:bf16x2 src2:f32, has: approximate ignores_clamp(gfx11+) repeats_inline(gfx11+), run: "dot::floats<Bf16,f32>" }
      - { name: v_dot2_i32_i16, op: { gfx906 cdna: 38, gfx1011 gfx1012 rdna2: 20 }, run: "dot::integers<16,i32>" }
      - { name: v_dot2_u32_u16, op: { gfx906 cdna: 39, gfx1011 gfx1012 rdna2: 21 }, run: "dot::integers<16,u32>" }

  # From gfx11 on, `neg_lo` says which sources of a mixed product are signed.
  # RDNA4 7.2.3.1 says that the products of four bytes ignore `clamp`. Mesa relies on it to saturate them, and here it does.
  - format: vop3p
    args: dst:b32 src0:b32 src1:b32 src2:b32
    has: clamp neg_lo neg_hi no_dpp
    rows:
      - { name: v_dot4_i32_i8, op: { gfx906 cdna: 40, gfx1011 gfx1012 rdna2: 22 }, run: "dot::integers<8,i32>" }
      - { name: v_dot8_i32_i4, op: { gfx906 cdna: 42, gfx1011 gfx1012 rdna2: 24 }, run: "dot::integers<4,i32>" }
      - { name: v_dot4_u32_u8, op: { gfx906 cdna: 41, gfx1011 gfx1012 rdna2 gfx11+: 23 }, run: "dot::integers<8,u32>" }
      - { name: v_dot8_u32_u4, op: { gfx906 cdna: 43, gfx1011 gfx1012 rdna2 gfx11+: 25 }, run: "dot::integers<4,u32>" }
      - { name: v_dot4_i32_iu8, op: { gfx11+: 22 }, aliases: v_dot4_i32_i8, run: dot::mixed_signs<8> }
      - { name: v_dot8_i32_iu4, op: { gfx11+: 24 }, aliases: v_dot8_i32_i4, run: dot::mixed_signs<4> }

  - format: vop3p
    args: dst:f32 src0:b32 src1:b32 src2:f32
    has: neg_lo_addend neg_hi_addend neg_hi_is_abs approximate
    rows:
      - { name: v_dot4_f32_fp8_bf8, op: { rdna4: 36 }, run: "dot::small_floats<Fp8,Bf8>" }
      - { name: v_dot4_f32_bf8_fp8, op: { rdna4: 37 }, run: "dot::small_floats<Bf8,Fp8>" }
      - { name: v_dot4_f32_fp8_fp8, op: { rdna4: 38 }, run: "dot::small_floats<Fp8,Fp8>" }
      - { name: v_dot4_f32_bf8_bf8, op: { rdna4: 39 }, run: "dot::small_floats<Bf8,Bf8>" }

  - format: vop3p
    rows:
      - { name: v_accvgpr_read_b32, op: { cdna: 88 }, aliases: v_accvgpr_read, args: dst:b32 src0:b32:agpr, run: bits::copy<u32> }
      - { name: v_accvgpr_write_b32, op: { cdna: 89 }, aliases: v_accvgpr_write, args: { gfx908: dst:b32:agpr src0:b32:vinline, cdna2+: dst:b32:agpr src0:b32:no_literal }, run: bits::copy<u32> }

  - format: vop3p
    on: gfx125x
    args: dst:b16x2 src0:b16x2 src1:b16x2 src2:b16x2
    has: pairwise clamp op_sel_sources op_sel_hi no_dpp
    rows:
      - { name: v_pk_add_max_i16, op: 20, run: integer::add_then_max<i16> }
      - { name: v_pk_add_max_u16, op: 21, run: integer::add_then_max<u16> }
      - { name: v_pk_add_min_i16, op: 45, run: integer::add_then_min<i16> }
      - { name: v_pk_add_min_u16, op: 46, run: integer::add_then_min<u16> }
      - { name: v_pk_max3_i16, op: 47, run: integer::max3<i16> }
      - { name: v_pk_max3_u16, op: 48, run: integer::max3<u16> }
      - { name: v_pk_min3_i16, op: 49, run: integer::min3<i16> }
      - { name: v_pk_min3_u16, op: 50, run: integer::min3<u16> }

  - format: vop3p
    on: gfx125x
    args: dst:bf16x2 src0:bf16x2 src1:bf16x2
    has: pairwise clamp op_sel_sources op_sel_hi neg_lo neg_hi no_dpp
    rows:
      - { name: v_pk_add_bf16, op: 35, run: float::add<Bf16> }
      - { name: v_pk_mul_bf16, op: 42, run: float::multiply<Bf16> }
      - { name: v_pk_min_num_bf16, op: 43, run: float::min<Bf16> }
      - { name: v_pk_max_num_bf16, op: 44, run: float::max<Bf16> }
      - { name: v_pk_fma_bf16, op: 17, args: dst:bf16x2 src0:bf16x2 src1:bf16x2 src2:bf16x2, run: float::fma<Bf16> }

  - format: vop3p
    on: gfx125x
    args: dst:bf16 src0:bf16x2 src1:bf16x2 src2:bf16x2
    has: clamp op_sel_sources mix mixed fake16
    rows:
      - { name: v_fma_mix_f32_bf16, op: 61, args: dst:f32 src0:bf16x2 src1:bf16x2 src2:bf16x2, run: float::fma<f32> }
      - { name: v_fma_mixlo_bf16, op: 62, run: float::fma_to_bf16 }
      - { name: v_fma_mixhi_bf16, op: 63, has: upper_dst, run: float::fma_to_bf16 }
