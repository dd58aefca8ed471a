# Scalar arithmetic. Where a row writes SCC and its behaviour gives no flag, SCC says that the result is not zero.

families:
  integer_tests:
    - { test: eq, op: 0, run: equal }
    - { test: lg, op: 1, run: not_equal }
    - { test: gt, op: 2, run: greater }
    - { test: ge, op: 3, run: at_least }
    - { test: lt, op: 4, run: less }
    - { test: le, op: 5, run: at_most }

groups:
  - format: sop2
    args: dst:b32 src0:b32 src1:b32
    writes: scc
    rows:
      - { name: s_add_u32, op: 0, renamed: { gfx12: s_add_co_u32 }, run: integer::add_with_carry_out<u32> }
      - { name: s_sub_u32, op: 1, renamed: { gfx12: s_sub_co_u32 }, run: integer::subtract_with_borrow_out<u32> }
      - { name: s_add_i32, op: 2, renamed: { gfx12: s_add_co_i32 }, run: integer::add_with_overflow<i32> }
      - { name: s_sub_i32, op: 3, renamed: { gfx12: s_sub_co_i32 }, run: integer::subtract_with_overflow<i32> }
      - { name: s_addc_u32, op: 4, renamed: { gfx12: s_add_co_ci_u32 }, reads: scc, run: integer::add_carrying<u32> }
      - { name: s_subb_u32, op: 5, renamed: { gfx12: s_sub_co_ci_u32 }, reads: scc, run: integer::subtract_borrowing<u32> }
      - { name: s_min_i32, op: { gfx6-10: 6, gfx11+: 18 }, run: integer::pick_less<i32> }
      - { name: s_min_u32, op: { gfx6-10: 7, gfx11+: 19 }, run: integer::pick_less<u32> }
      - { name: s_max_i32, op: { gfx6-10: 8, gfx11+: 20 }, run: integer::pick_greater<i32> }
      - { name: s_max_u32, op: { gfx6-10: 9, gfx11+: 21 }, run: integer::pick_greater<u32> }
      - { name: s_and_b32, op: { gfx6-7 gfx10: 14, gfx8-9: 12, gfx11+: 22 }, run: bits::and<u32> }
      - { name: s_or_b32, op: { gfx6-7 gfx10: 16, gfx8-9: 14, gfx11+: 24 }, run: bits::or<u32> }
      - { name: s_xor_b32, op: { gfx6-7 gfx10: 18, gfx8-9: 16, gfx11+: 26 }, run: bits::xor<u32> }
      - { name: s_andn2_b32, op: { gfx6-7 gfx10: 20, gfx8-9: 18, gfx11+: 34 }, renamed: { gfx11+: s_and_not1_b32 }, run: bits::and_not<u32> }
      - { name: s_orn2_b32, op: { gfx6-7 gfx10: 22, gfx8-9: 20, gfx11+: 36 }, renamed: { gfx11+: s_or_not1_b32 }, run: bits::or_not<u32> }
      - { name: s_nand_b32, op: { gfx6-7 gfx10: 24, gfx8-9: 22, gfx11+: 28 }, run: bits::nand<u32> }
      - { name: s_nor_b32, op: { gfx6-7 gfx10: 26, gfx8-9: 24, gfx11+: 30 }, run: bits::nor<u32> }
      - { name: s_xnor_b32, op: { gfx6-7 gfx10: 28, gfx8-9: 26, gfx11+: 32 }, run: bits::xnor<u32> }
      - { name: s_lshl_b32, op: { gfx6-7 gfx10: 30, gfx8-9: 28, gfx11+: 8 }, run: bits::shift_left<u32> }
      - { name: s_lshr_b32, op: { gfx6-7 gfx10: 32, gfx8-9: 30, gfx11+: 10 }, run: bits::shift_right<u32> }
      - { name: s_ashr_i32, op: { gfx6-7 gfx10: 34, gfx8-9: 32, gfx11+: 12 }, run: bits::shift_right<i32> }
      - { name: s_bfe_u32, op: { gfx6-7 gfx10: 39, gfx8-9: 37, gfx11+: 38 }, run: bits::extract_packed<u32> }
      - { name: s_bfe_i32, op: { gfx6-7 gfx10: 40, gfx8-9: 38, gfx11+: 39 }, run: bits::extract_packed<i32> }
      - { name: s_absdiff_i32, op: { gfx6-7 gfx10: 44, gfx8-9: 42, gfx11+: 6 }, run: integer::absolute_difference }
      - { name: s_lshl1_add_u32, op: { gfx9-10: 46, gfx11+: 14 }, run: integer::scale_and_add<1> }
      - { name: s_lshl2_add_u32, op: { gfx9-10: 47, gfx11+: 15 }, run: integer::scale_and_add<2> }
      - { name: s_lshl3_add_u32, op: { gfx9-10: 48, gfx11+: 16 }, run: integer::scale_and_add<3> }
      - { name: s_lshl4_add_u32, op: { gfx9-10: 49, gfx11+: 17 }, run: integer::scale_and_add<4> }

  - format: sop2
    args: dst:b64 src0:b64 src1:b64
    writes: scc
    rows:
      - { name: s_and_b64, op: { gfx6-7 gfx10: 15, gfx8-9: 13, gfx11+: 23 }, run: bits::and<u64> }
      - { name: s_or_b64, op: { gfx6-7 gfx10: 17, gfx8-9: 15, gfx11+: 25 }, run: bits::or<u64> }
      - { name: s_xor_b64, op: { gfx6-7 gfx10: 19, gfx8-9: 17, gfx11+: 27 }, run: bits::xor<u64> }
      - { name: s_andn2_b64, op: { gfx6-7 gfx10: 21, gfx8-9: 19, gfx11+: 35 }, renamed: { gfx11+: s_and_not1_b64 }, run: bits::and_not<u64> }
      - { name: s_orn2_b64, op: { gfx6-7 gfx10: 23, gfx8-9: 21, gfx11+: 37 }, renamed: { gfx11+: s_or_not1_b64 }, run: bits::or_not<u64> }
      - { name: s_nand_b64, op: { gfx6-7 gfx10: 25, gfx8-9: 23, gfx11+: 29 }, run: bits::nand<u64> }
      - { name: s_nor_b64, op: { gfx6-7 gfx10: 27, gfx8-9: 25, gfx11+: 31 }, run: bits::nor<u64> }
      - { name: s_xnor_b64, op: { gfx6-7 gfx10: 29, gfx8-9: 27, gfx11+: 33 }, run: bits::xnor<u64> }

  - format: sop2
    args: dst:b64 src0:b64 src1:b32
    writes: scc
    rows:
      - { name: s_lshl_b64, op: { gfx6-7 gfx10: 31, gfx8-9: 29, gfx11+: 9 }, run: bits::shift_left<u64> }
      - { name: s_lshr_b64, op: { gfx6-7 gfx10: 33, gfx8-9: 31, gfx11+: 11 }, run: bits::shift_right<u64> }
      - { name: s_ashr_i64, op: { gfx6-7 gfx10: 35, gfx8-9: 33, gfx11+: 13 }, args: dst:b64 src0:i64 src1:b32, run: bits::shift_right<i64> }
      - { name: s_bfe_u64, op: { gfx6-7 gfx10: 41, gfx8-9: 39, gfx11+: 40 }, run: bits::extract_packed<u64> }
      - { name: s_bfe_i64, op: { gfx6-7 gfx10: 42, gfx8-9: 40, gfx11+: 41 }, args: dst:b64 src0:i64 src1:b32, run: bits::extract_packed<i64> }

  - format: sop2
    args: dst:b32 src0:b32 src1:b32
    rows:
      - { name: s_cselect_b32, op: { gfx6-10: 10, gfx11+: 48 }, reads: scc, run: bits::first_if<u32> }
      - { name: s_bfm_b32, op: { gfx6-7 gfx10: 36, gfx8-9: 34, gfx11+: 42 }, run: bits::field_mask<u32> }
      - { name: s_bfm_b64, op: { gfx6-7 gfx10: 37, gfx8-9: 35, gfx11+: 43 }, args: dst:b64 src0:b32 src1:b32, run: bits::field_mask<u64> }
      - { name: s_mul_i32, op: { gfx6-7 gfx10: 38, gfx8-9: 36, gfx11+: 44 }, run: integer::multiply<u32> }
      - { name: s_mul_hi_u32, op: { gfx9: 44, gfx10: 53, gfx11+: 45 }, run: integer::multiply_high<u32> }
      - { name: s_mul_hi_i32, op: { gfx9: 45, gfx10: 54, gfx11+: 46 }, run: integer::multiply_high<i32> }
      - { name: s_pack_ll_b32_b16, op: { gfx9+: 50 }, run: "bits::pack_halves<0,0>" }
      - { name: s_pack_lh_b32_b16, op: { gfx9+: 51 }, run: "bits::pack_halves<0,1>" }
      - { name: s_pack_hh_b32_b16, op: { gfx9+: 52 }, run: "bits::pack_halves<1,1>" }
      - { name: s_pack_hl_b32_b16, op: { gfx11+: 53 }, run: "bits::pack_halves<1,0>" }

  - format: sop2
    args: dst:b64 src0:b64 src1:b64
    rows:
      - { name: s_cselect_b64, op: { gfx6-10: 11, gfx11+: 49 }, reads: scc, run: bits::first_if<u64> }
      - { name: s_add_nc_u64, op: { gfx12: 83 }, aliases: s_add_u64, run: integer::add<u64> }
      - { name: s_sub_nc_u64, op: { gfx12: 84 }, aliases: s_sub_u64, run: integer::subtract<u64> }
      - { name: s_mul_u64, op: { gfx12: 85 }, run: integer::multiply<u64> }

  - format: sop2
    args: dst:f32 src0:f32 src1:f32
    rows:
      - { name: s_add_f32, op: { rdna3.5 gfx12: 64 }, run: float::add<f32> }
      - { name: s_sub_f32, op: { rdna3.5 gfx12: 65 }, run: float::subtract<f32> }
      - { name: s_min_f32, op: { rdna3.5 gfx12: 66 }, renamed: { gfx12: s_min_num_f32 }, run: float::min<f32> }
      - { name: s_max_f32, op: { rdna3.5 gfx12: 67 }, renamed: { gfx12: s_max_num_f32 }, run: float::max<f32> }
      - { name: s_mul_f32, op: { rdna3.5 gfx12: 68 }, run: float::multiply<f32> }
      - { name: s_minimum_f32, op: { gfx12: 79 }, run: float::minimum<f32> }
      - { name: s_maximum_f32, op: { gfx12: 80 }, run: float::maximum<f32> }
      - { name: s_fmac_f32, op: { rdna3.5 gfx12: 71 }, args: dst:f32:rw src0:f32 src1:f32, run: float::fma<f32> }
      - { name: s_fmaak_f32, op: { rdna3.5 gfx12: 69 }, args: dst:f32 src0:f32 src1:f32 src2:f32, has: literal2, run: float::fma<f32> }
      - { name: s_fmamk_f32, op: { rdna3.5 gfx12: 70 }, args: dst:f32 src0:f32 src1:f32 src2:f32, has: literal1, run: float::fma<f32> }
      - { name: s_cvt_pk_rtz_f16_f32, op: { rdna3.5 gfx12: 72 }, args: dst:f16x2 src0:f32 src1:f32, run: convert::pack_toward_zero }

  - format: sop2
    args: dst:f16 src0:f16 src1:f16
    rows:
      - { name: s_add_f16, op: { rdna3.5 gfx12: 73 }, run: float::add<F16> }
      - { name: s_sub_f16, op: { rdna3.5 gfx12: 74 }, run: float::subtract<F16> }
      - { name: s_min_f16, op: { rdna3.5 gfx12: 75 }, renamed: { gfx12: s_min_num_f16 }, run: float::min<F16> }
      - { name: s_max_f16, op: { rdna3.5 gfx12: 76 }, renamed: { gfx12: s_max_num_f16 }, run: float::max<F16> }
      - { name: s_mul_f16, op: { rdna3.5 gfx12: 77 }, run: float::multiply<F16> }
      - { name: s_minimum_f16, op: { gfx12: 81 }, run: float::minimum<F16> }
      - { name: s_maximum_f16, op: { gfx12: 82 }, run: float::maximum<F16> }
      - { name: s_fmac_f16, op: { rdna3.5 gfx12: 78 }, args: dst:f16:rw src0:f16 src1:f16, run: float::fma<F16> }

  - format: sop1
    args: dst:b32 src0:b32
    rows:
      - { name: s_mov_b32, op: { gfx6-7 gfx10: 3, gfx8-9 gfx11+: 0 }, run: bits::copy<u32> }
      - { name: s_cmov_b32, op: { gfx6-7 gfx10: 5, gfx8-9 gfx11+: 2 }, args: dst:b32:rw src0:b32, reads: scc, run: bits::first_if<u32> }
      - { name: s_not_b32, op: { gfx6-7 gfx10: 7, gfx8-9: 4, gfx11+: 30 }, writes: scc, run: bits::not<u32> }
      - { name: s_wqm_b32, op: { gfx6-7 gfx10: 9, gfx8-9: 6, gfx11+: 28 }, writes: scc, run: bits::whole_quads<u32> }
      - { name: s_quadmask_b32, op: { gfx6-7 gfx10: 44, gfx8-9: 40, gfx11+: 26 }, writes: scc, run: bits::quad_mask<u32> }
      - { name: s_brev_b32, op: { gfx6-7 gfx10: 11, gfx8-9: 8, gfx11+: 4 }, run: bits::reverse<u32> }
      - { name: s_bcnt0_i32_b32, op: { gfx6-7 gfx10: 13, gfx8-9: 10, gfx11+: 22 }, writes: scc, run: bits::count_zeros<u32> }
      - { name: s_bcnt1_i32_b32, op: { gfx6-7 gfx10: 15, gfx8-9: 12, gfx11+: 24 }, writes: scc, run: bits::count_ones<u32> }
      - { name: s_ff0_i32_b32, op: { gfx6-7 gfx10: 17, gfx8-9: 14 }, run: bits::lowest_zero<u32> }
      - { name: s_ff1_i32_b32, op: { gfx6-7 gfx10: 19, gfx8-9: 16, gfx11+: 8 }, renamed: { gfx11+: s_ctz_i32_b32 }, run: bits::lowest_one<u32> }
      - { name: s_flbit_i32_b32, op: { gfx6-7 gfx10: 21, gfx8-9: 18, gfx11+: 10 }, renamed: { gfx11+: s_clz_i32_u32 }, run: bits::leading_zeros<u32> }
      - { name: s_flbit_i32, op: { gfx6-7 gfx10: 23, gfx8-9: 20, gfx11+: 12 }, renamed: { gfx11+: s_cls_i32 }, run: bits::leading_signs<i32> }
      - { name: s_sext_i32_i8, op: { gfx6-7 gfx10: 25, gfx8-9: 22, gfx11+: 14 }, run: integer::extend<i8> }
      - { name: s_sext_i32_i16, op: { gfx6-7 gfx10: 26, gfx8-9: 23, gfx11+: 15 }, run: integer::extend<i16> }
      - { name: s_abs_i32, op: { gfx6-7 gfx10: 52, gfx8-9: 48, gfx11+: 21 }, writes: scc, run: integer::absolute }
      - { name: s_bitset0_b32, op: { gfx6-7 gfx10: 27, gfx8-9: 24, gfx11+: 16 }, args: dst:b32:rw src0:b32, run: bits::clear_bit<u32> }
      - { name: s_bitset1_b32, op: { gfx6-7 gfx10: 29, gfx8-9: 26, gfx11+: 18 }, args: dst:b32:rw src0:b32, run: bits::set_bit<u32> }

  - format: sop1
    args: dst:b64 src0:b64
    rows:
      - { name: s_mov_b64, op: { gfx6-7 gfx10: 4, gfx8-9 gfx11+: 1 }, run: bits::copy<u64> }
      - { name: s_cmov_b64, op: { gfx6-7 gfx10: 6, gfx8-9 gfx11+: 3 }, args: dst:b64:rw src0:b64, reads: scc, run: bits::first_if<u64> }
      - { name: s_not_b64, op: { gfx6-7 gfx10: 8, gfx8-9: 5, gfx11+: 31 }, writes: scc, run: bits::not<u64> }
      - { name: s_wqm_b64, op: { gfx6-7 gfx10: 10, gfx8-9: 7, gfx11+: 29 }, writes: scc, run: bits::whole_quads<u64> }
      - { name: s_quadmask_b64, op: { gfx6-7 gfx10: 45, gfx8-9: 41, gfx11+: 27 }, writes: scc, run: bits::quad_mask<u64> }
      - { name: s_brev_b64, op: { gfx6-7 gfx10: 12, gfx8-9: 9, gfx11+: 5 }, run: bits::reverse<u64> }
      - { name: s_bitset0_b64, op: { gfx6-7 gfx10: 28, gfx8-9: 25, gfx11+: 17 }, args: dst:b64:rw src0:b32, run: bits::clear_bit<u64> }
      - { name: s_bitset1_b64, op: { gfx6-7 gfx10: 30, gfx8-9: 27, gfx11+: 19 }, args: dst:b64:rw src0:b32, run: bits::set_bit<u64> }
      - { name: s_bitreplicate_b64_b32, op: { gfx9: 55, gfx10: 59, gfx11+: 20 }, args: dst:b64 src0:b32, run: bits::replicate }

  - format: sop1
    args: dst:b32 src0:b64
    rows:
      - { name: s_bcnt0_i32_b64, op: { gfx6-7 gfx10: 14, gfx8-9: 11, gfx11+: 23 }, writes: scc, run: bits::count_zeros<u64> }
      - { name: s_bcnt1_i32_b64, op: { gfx6-7 gfx10: 16, gfx8-9: 13, gfx11+: 25 }, writes: scc, run: bits::count_ones<u64> }
      - { name: s_ff0_i32_b64, op: { gfx6-7 gfx10: 18, gfx8-9: 15 }, run: bits::lowest_zero<u64> }
      - { name: s_ff1_i32_b64, op: { gfx6-7 gfx10: 20, gfx8-9: 17, gfx11+: 9 }, renamed: { gfx11+: s_ctz_i32_b64 }, run: bits::lowest_one<u64> }
      - { name: s_flbit_i32_b64, op: { gfx6-7 gfx10: 22, gfx8-9: 19, gfx11+: 11 }, renamed: { gfx11+: s_clz_i32_u64 }, run: bits::leading_zeros<u64> }
      - { name: s_flbit_i32_i64, op: { gfx6-7 gfx10: 24, gfx8-9: 21, gfx11+: 13 }, renamed: { gfx11+: s_cls_i32_i64 }, args: dst:b32 src0:i64, run: bits::leading_signs<i64> }

  # The behaviour makes the new EXEC of the source and the old one. The destination gets the old one, or the new.
  - format: sop1
    args: dst:b64 src0:b64
    has: saves_exec
    reads: exec
    writes: exec scc
    rows:
      - { name: s_and_saveexec_b64, op: { gfx6-7 gfx10: 36, gfx8-9: 32, gfx11+: 33 }, run: bits::and<u64> }
      - { name: s_or_saveexec_b64, op: { gfx6-7 gfx10: 37, gfx8-9: 33, gfx11+: 35 }, run: bits::or<u64> }
      - { name: s_xor_saveexec_b64, op: { gfx6-7 gfx10: 38, gfx8-9: 34, gfx11+: 37 }, run: bits::xor<u64> }
      - { name: s_andn2_saveexec_b64, op: { gfx6-7 gfx10: 39, gfx8-9: 35, gfx11+: 49 }, renamed: { gfx11+: s_and_not1_saveexec_b64 }, run: bits::and_not<u64> }
      - { name: s_orn2_saveexec_b64, op: { gfx6-7 gfx10: 40, gfx8-9: 36, gfx11+: 51 }, renamed: { gfx11+: s_or_not1_saveexec_b64 }, run: bits::or_not<u64> }
      - { name: s_nand_saveexec_b64, op: { gfx6-7 gfx10: 41, gfx8-9: 37, gfx11+: 39 }, run: bits::nand<u64> }
      - { name: s_nor_saveexec_b64, op: { gfx6-7 gfx10: 42, gfx8-9: 38, gfx11+: 41 }, run: bits::nor<u64> }
      - { name: s_xnor_saveexec_b64, op: { gfx6-7 gfx10+: 43, gfx8-9: 39 }, run: bits::xnor<u64> }
      - { name: s_andn1_saveexec_b64, op: { gfx9: 51, gfx10: 55, gfx11+: 45 }, renamed: { gfx11+: s_and_not0_saveexec_b64 }, has: reversed, run: bits::and_not<u64> }
      - { name: s_orn1_saveexec_b64, op: { gfx9: 52, gfx10: 56, gfx11+: 47 }, renamed: { gfx11+: s_or_not0_saveexec_b64 }, has: reversed, run: bits::or_not<u64> }
      - { name: s_andn1_wrexec_b64, op: { gfx9 gfx11+: 53, gfx10: 57 }, renamed: { gfx11+: s_and_not0_wrexec_b64 }, has: reversed copies_exec, run: bits::and_not<u64> }
      - { name: s_andn2_wrexec_b64, op: { gfx9: 54, gfx10: 58, gfx11+: 55 }, renamed: { gfx11+: s_and_not1_wrexec_b64 }, has: copies_exec, run: bits::and_not<u64> }

  - format: sop1
    args: dst:b32 src0:b32
    has: saves_exec
    reads: exec
    writes: exec scc
    rows:
      - { name: s_and_saveexec_b32, op: { gfx10: 60, gfx11+: 32 }, run: bits::and<u32> }
      - { name: s_or_saveexec_b32, op: { gfx10: 61, gfx11+: 34 }, run: bits::or<u32> }
      - { name: s_xor_saveexec_b32, op: { gfx10: 62, gfx11+: 36 }, run: bits::xor<u32> }
      - { name: s_andn2_saveexec_b32, op: { gfx10: 63, gfx11+: 48 }, renamed: { gfx11+: s_and_not1_saveexec_b32 }, run: bits::and_not<u32> }
      - { name: s_orn2_saveexec_b32, op: { gfx10: 64, gfx11+: 50 }, renamed: { gfx11+: s_or_not1_saveexec_b32 }, run: bits::or_not<u32> }
      - { name: s_nand_saveexec_b32, op: { gfx10: 65, gfx11+: 38 }, run: bits::nand<u32> }
      - { name: s_nor_saveexec_b32, op: { gfx10: 66, gfx11+: 40 }, run: bits::nor<u32> }
      - { name: s_xnor_saveexec_b32, op: { gfx10: 67, gfx11+: 42 }, run: bits::xnor<u32> }
      - { name: s_andn1_saveexec_b32, op: { gfx10: 68, gfx11+: 44 }, renamed: { gfx11+: s_and_not0_saveexec_b32 }, has: reversed, run: bits::and_not<u32> }
      - { name: s_orn1_saveexec_b32, op: { gfx10: 69, gfx11+: 46 }, renamed: { gfx11+: s_or_not0_saveexec_b32 }, has: reversed, run: bits::or_not<u32> }
      - { name: s_andn1_wrexec_b32, op: { gfx10: 70, gfx11+: 52 }, renamed: { gfx11+: s_and_not0_wrexec_b32 }, has: reversed copies_exec, run: bits::and_not<u32> }
      - { name: s_andn2_wrexec_b32, op: { gfx10: 71, gfx11+: 54 }, renamed: { gfx11+: s_and_not1_wrexec_b32 }, has: copies_exec, run: bits::and_not<u32> }

  - format: sop1
    args: dst:b32 src0:b32:sreg
    reads: m0
    rows:
      - { name: s_movrels_b32, op: { gfx6-7 gfx10: 46, gfx8-9: 42, gfx11+: 64 }, run: relative::scalar_source }
      - { name: s_movrels_b64, op: { gfx6-7 gfx10: 47, gfx8-9: 43, gfx11+: 65 }, args: dst:b64 src0:b64:sreg_no_status, run: relative::scalar_source }
      - { name: s_movreld_b32, op: { gfx6-7 gfx10: 48, gfx8-9: 44, gfx11+: 66 }, args: dst:b32 src0:b32, run: relative::scalar_destination }
      - { name: s_movreld_b64, op: { gfx6-7 gfx10: 49, gfx8-9: 45, gfx11+: 67 }, args: dst:b64 src0:b64, run: relative::scalar_destination }
      - { name: s_movrelsd_2_b32, op: { gfx10: 73, gfx11+: 68 }, args: dst:b32 src0:b32, run: relative::scalar_split }

  - format: sop1
    args: dst:f32 src0:f32
    rows:
      - { name: s_ceil_f32, op: { rdna3.5 gfx12: 96 }, run: float::ceil<f32> }
      - { name: s_floor_f32, op: { rdna3.5 gfx12: 97 }, run: float::floor<f32> }
      - { name: s_trunc_f32, op: { rdna3.5 gfx12: 98 }, run: float::trunc<f32> }
      - { name: s_rndne_f32, op: { rdna3.5 gfx12: 99 }, run: float::round_even<f32> }
      - { name: s_cvt_f32_i32, op: { rdna3.5 gfx12: 100 }, args: dst:f32 src0:b32, run: "convert::from_integer<i32,f32>" }
      - { name: s_cvt_f32_u32, op: { rdna3.5 gfx12: 101 }, args: dst:f32 src0:b32, run: "convert::from_integer<u32,f32>" }
      - { name: s_cvt_i32_f32, op: { rdna3.5 gfx12: 102 }, args: dst:b32 src0:f32, run: "convert::to_integer<f32,i32>" }
      - { name: s_cvt_u32_f32, op: { rdna3.5 gfx12: 103 }, args: dst:b32 src0:f32, run: "convert::to_integer<f32,u32>" }
      - { name: s_cvt_f16_f32, op: { rdna3.5 gfx12: 104 }, args: dst:f16 src0:f32, run: "convert::resize<f32,F16>" }
      - { name: s_cvt_f32_f16, op: { rdna3.5 gfx12: 105 }, args: dst:f32 src0:f16_as_b32, run: "convert::resize<F16,f32>" }
      - { name: s_cvt_hi_f32_f16, op: { rdna3.5 gfx12: 106 }, args: dst:f32 src0:f16_as_b32, run: convert::widen_high_half }

  - format: sop1
    args: dst:f16 src0:f16_as_b32
    rows:
      - { name: s_ceil_f16, op: { rdna3.5 gfx12: 107 }, run: float::ceil<F16> }
      - { name: s_floor_f16, op: { rdna3.5 gfx12: 108 }, run: float::floor<F16> }
      - { name: s_trunc_f16, op: { rdna3.5 gfx12: 109 }, run: float::trunc<F16> }
      - { name: s_rndne_f16, op: { rdna3.5 gfx12: 110 }, run: float::round_even<F16> }

  - format: sopk
    args: dst:b32:rw imm:simm16
    rows:
      - { name: s_movk_i32, op: 0, args: dst:b32 imm:simm16, run: bits::copy<u32> }
      - { name: s_cmovk_i32, op: { gfx6-7 gfx10+: 2, gfx8-9: 1 }, reads: scc, run: bits::first_if<u32> }
      - { name: s_addk_i32, op: { gfx6-7 gfx10+: 15, gfx8-9: 14 }, renamed: { gfx12: s_addk_co_i32 }, writes: scc, run: integer::add_with_overflow<i32> }
      - { name: s_mulk_i32, op: { gfx6-7 gfx10+: 16, gfx8-9: 15 }, run: integer::multiply<u32> }

  - format: sopk
    writes: scc
    rows:
      - { name: "s_cmpk_{test}_i32", each: integer_tests, op: { gfx6-7 gfx10-11: 3, gfx8-9: 2 }, args: src0:b32 imm:simm16, run: "compare::{run}<i32>" }
      - { name: "s_cmpk_{test}_u32", each: integer_tests, op: { gfx6-7 gfx10-11: 9, gfx8-9: 8 }, args: src0:b32 imm:uimm16, run: "compare::{run}<u32>" }

  - format: sopc
    args: src0:b32 src1:b32
    writes: scc
    rows:
      - { name: "s_cmp_{test}_i32", each: integer_tests, op: 0, run: "compare::{run}<i32>" }
      - { name: "s_cmp_{test}_u32", each: integer_tests, op: 6, run: "compare::{run}<u32>" }
      - { name: s_cmp_eq_u64, op: { gfx8-10: 18, gfx11+: 16 }, args: src0:b64 src1:b64, run: compare::equal<u64> }
      - { name: s_cmp_lg_u64, op: { gfx8-10: 19, gfx11+: 17 }, args: src0:b64 src1:b64, run: compare::not_equal<u64> }
      - { name: s_bitcmp0_b32, op: 12, run: bits::is_clear<u32> }
      - { name: s_bitcmp1_b32, op: 13, run: bits::is_set<u32> }
      - { name: s_bitcmp0_b64, op: 14, args: src0:b64 src1:b32, run: bits::is_clear<u64> }
      - { name: s_bitcmp1_b64, op: 15, args: src0:b64 src1:b32, run: bits::is_set<u64> }
      - { name: "s_cmp_{test}_f32", each: float_tests, op: { rdna3.5 gfx12: 0x40 }, args: src0:f32 src1:f32, run: "compare::{run}<f32>" }
      - { name: "s_cmp_{test}_f16", each: float_tests, op: { rdna3.5 gfx12: 0x50 }, args: src0:f16_as_b16 src1:f16_as_b16, run: "compare::{run}<F16>" }
