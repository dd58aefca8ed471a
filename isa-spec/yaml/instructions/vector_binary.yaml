# Vector arithmetic with two sources. A destination that is also read is the behaviour's last argument.

groups:
  - format: vop2
    has: no_e64 no_sdwa no_dpp
    rows:
      - { name: v_illegal, op: { gfx10+: 0 }, run: control::illegal }

  - format: vop2
    args: dst:f32 src0:f32 src1:f32
    has: clamp omod
    rows:
      - { name: v_add_f32, op: { gfx6-7 gfx10+: 3, gfx8-9: 1 }, run: float::add<f32> }
      - { name: v_sub_f32, op: { gfx6-7 gfx10+: 4, gfx8-9: 2 }, run: float::subtract<f32> }
      - { name: v_subrev_f32, op: { gfx6-7 gfx10+: 5, gfx8-9: 3 }, has: reversed, run: float::subtract<f32> }
      - { name: v_mul_f32, op: { gfx6-7 gfx10+: 8, gfx8-9: 5 }, run: float::multiply<f32> }
      - { name: v_mul_legacy_f32, op: { gfx6-7 gfx10+: 7, gfx8-9 !cdna2+: 4, cdna2+: 673 }, format: { gfx6+ !cdna2+: vop2, cdna2+: vop3 }, renamed: { gfx11+: v_mul_dx9_zero_f32 }, run: float::multiply_legacy }
      - { name: v_min_f32, op: { gfx6-7 gfx10-11: 15, gfx8-9: 10, gfx12: 21 }, renamed: { gfx12: v_min_num_f32 }, run: float::min<f32> }
      - { name: v_max_f32, op: { gfx6-7 gfx10-11: 16, gfx8-9: 11, gfx12: 22 }, renamed: { gfx12: v_max_num_f32 }, run: float::max<f32> }
      - { name: v_minimum_f32, op: { gfx12: 869 }, format: vop3, run: float::minimum<f32> }
      - { name: v_maximum_f32, op: { gfx12: 870 }, format: vop3, run: float::maximum<f32> }
      - { name: v_ldexp_f32, op: { gfx6-7: 43, gfx8-9: 648, gfx10: 866, gfx11+: 796 }, format: { gfx6-7: vop2, gfx8+: vop3 }, args: dst:f32 src0:f32 src1:b32, run: "float::scale<f32,i32>" }
      - { name: v_min_legacy_f32, op: { gfx6-7: 13 }, run: legacy::min }
      - { name: v_max_legacy_f32, op: { gfx6-7: 14 }, run: legacy::max }

  - format: vop2
    args: dst:f16 src0:f16 src1:f16
    has: clamp omod
    rows:
      - { name: v_add_f16, op: { gfx8-9: 31, gfx10+: 50 }, run: float::add<F16> }
      - { name: v_sub_f16, op: { gfx8-9: 32, gfx10+: 51 }, run: float::subtract<F16> }
      - { name: v_subrev_f16, op: { gfx8-9: 33, gfx10+: 52 }, has: reversed, run: float::subtract<F16> }
      - { name: v_mul_f16, op: { gfx8-9: 34, gfx10+: 53 }, run: float::multiply<F16> }
      - { name: v_min_f16, op: { gfx8-9: 46, gfx10-11: 58, gfx12: 48 }, renamed: { gfx12: v_min_num_f16 }, run: float::min<F16> }
      - { name: v_max_f16, op: { gfx8-9: 45, gfx10-11: 57, gfx12: 49 }, renamed: { gfx12: v_max_num_f16 }, run: float::max<F16> }
      - { name: v_minimum_f16, op: { gfx12: 871 }, format: vop3, has: op_sel, run: float::minimum<F16> }
      - { name: v_maximum_f16, op: { gfx12: 872 }, format: vop3, has: op_sel, run: float::maximum<F16> }
      - { name: v_ldexp_f16, op: { gfx8-9: 51, gfx10+: 59 }, args: dst:f16 src0:f16 src1:f16:integer, run: "float::scale<F16,i16>" }

  - format: vop3
    args: dst:f64 src0:f64 src1:f64
    has: clamp omod
    rows:
      - { name: v_add_f64, op: { gfx6-7 gfx10: 356, gfx8-9: 640, gfx11: 807, gfx12: 2 }, format: { gfx6-11: vop3, gfx12: vop2 }, has: wide_dpp(gfx1251), run: float::add<f64> }
      - { name: v_mul_f64, op: { gfx6-7 gfx10: 357, gfx8-9: 641, gfx11: 808, gfx12: 6 }, format: { gfx6-11: vop3, gfx12: vop2 }, has: wide_dpp(gfx1251), run: float::multiply<f64> }
      - { name: v_min_f64, op: { gfx6-7 gfx10: 358, gfx8-9: 642, gfx11: 809, gfx12: 13 }, format: { gfx6-11: vop3, gfx12: vop2 }, renamed: { gfx12: v_min_num_f64 }, has: wide_dpp(gfx1251), run: float::min<f64> }
      - { name: v_max_f64, op: { gfx6-7 gfx10: 359, gfx8-9: 643, gfx11: 810, gfx12: 14 }, format: { gfx6-11: vop3, gfx12: vop2 }, renamed: { gfx12: v_max_num_f64 }, has: wide_dpp(gfx1251), run: float::max<f64> }
      - { name: v_minimum_f64, op: { gfx12: 833 }, has: wide_dpp(gfx1251), run: float::minimum<f64> }
      - { name: v_maximum_f64, op: { gfx12: 834 }, has: wide_dpp(gfx1251), run: float::maximum<f64> }
      - { name: v_ldexp_f64, op: { gfx6-7 gfx10: 360, gfx8-9: 644, gfx11+: 811 }, args: dst:f64 src0:f64 src1:b32, has: wide_dpp(gfx1251), run: "float::scale<f64,i32>" }
      - { name: v_trig_preop_f64, op: { gfx6-7 gfx10: 372, gfx8-9: 658, gfx11+: 815 }, args: dst:f64 src0:f64 src1:b32, run: division::two_over_pi }

  - format: vop2
    args: dst:f32:rw src0:f32 src1:f32
    has: clamp omod no_sdwa(gfx9+)
    rows:
      - { name: v_mac_f32, op: { gfx6-7 rdna1: 31, gfx8-9 !cdna3+: 22 }, has: flushes whole_dst, run: float::multiply_add<f32> }
      - { name: v_mac_f16, op: { gfx8-9: 35 }, args: dst:f16:rw src0:f16 src1:f16, has: flushes whole_dst, run: float::multiply_add<F16> }
      - { name: v_mac_legacy_f32, op: { gfx6-7 rdna1: 6 }, has: no_dpp flushes, run: float::multiply_add_legacy }
      - { name: v_fmac_f32, op: { gfx906 cdna: 59, gfx10+: 43 }, run: float::fma<f32> }
      - { name: v_fmac_f16, op: { gfx10+: 54 }, args: dst:f16:rw src0:f16 src1:f16, has: accumulator_op_sel(gfx11+), run: float::fma<F16> }
      - { name: v_fmac_f64, op: { cdna2+: 4, gfx125x: 23 }, args: dst:f64:rw src0:f64 src1:f64, has: wide_dpp(cdna2+ gfx1251), run: float::fma<f64> }
      - { name: v_fmac_legacy_f32, op: { rdna2 gfx11: 6 }, renamed: { gfx11: v_fmac_dx9_zero_f32 }, has: no_dpp, run: float::fma_legacy }

  - format: vop2
    args: dst:f32 src0:f32 src1:f32 src2:f32
    has: no_e64 no_sdwa no_dpp
    rows:
      - { name: v_madmk_f32, op: { gfx6-7 rdna1: 32, gfx8-9 !cdna3+: 23 }, has: literal1 flushes, run: float::multiply_add<f32> }
      - { name: v_madak_f32, op: { gfx6-7 rdna1: 33, gfx8-9 !cdna3+: 24 }, has: literal2 flushes, run: float::multiply_add<f32> }
      - { name: v_fmamk_f32, op: { cdna3+: 23, gfx10+: 44 }, has: literal1, run: float::fma<f32> }
      - { name: v_fmaak_f32, op: { cdna3+: 24, gfx10+: 45 }, has: literal2, run: float::fma<f32> }
      - { name: v_fmamk_f64, op: { gfx125x: 35 }, args: dst:f64 src0:f64 src1:f64 src2:f64, has: literal1 wide_literal, run: float::fma<f64> }
      - { name: v_fmaak_f64, op: { gfx125x: 36 }, args: dst:f64 src0:f64 src1:f64 src2:f64, has: literal2 wide_literal, run: float::fma<f64> }

  - format: vop2
    args: dst:f16 src0:f16 src1:f16 src2:f16
    has: no_e64 no_sdwa no_dpp
    rows:
      - { name: v_madmk_f16, op: { gfx8-9: 36 }, has: literal1 flushes, run: float::multiply_add<F16> }
      - { name: v_madak_f16, op: { gfx8-9: 37 }, has: literal2 flushes, run: float::multiply_add<F16> }
      - { name: v_fmamk_f16, op: { gfx10+: 55 }, has: literal1, run: float::fma<F16> }
      - { name: v_fmaak_f16, op: { gfx10+: 56 }, has: literal2, run: float::fma<F16> }

  - format: vop2
    args: dst:b32 src0:b32 src1:b32
    rows:
      - { name: v_cndmask_b32, op: { gfx6-9: 0, gfx10+: 1 }, args: dst:b32 src0:b32:float src1:b32:float src2:mask, run: bits::second_if<u32> }
      - { name: v_cndmask_b16, op: { gfx11+: 605 }, format: vop3, args: dst:b16 src0:b16:float src1:b16:float src2:mask, has: no_op_sel, run: bits::second_if<u16> }
      - { name: v_add_nc_u32, op: { gfx9: 52, gfx10+: 37 }, spelled: { gfx9: v_add_u32 }, aliases: { gfx11+: v_add_u32 }, has: clamp, run: integer::add<u32> }
      - { name: v_sub_nc_u32, op: { gfx9: 53, gfx10+: 38 }, spelled: { gfx9: v_sub_u32 }, aliases: { gfx11+: v_sub_u32 }, has: clamp, run: integer::subtract<u32> }
      - { name: v_subrev_nc_u32, op: { gfx9: 54, gfx10+: 39 }, spelled: { gfx9: v_subrev_u32 }, aliases: { gfx11+: v_subrev_u32 }, has: clamp reversed, run: integer::subtract<u32> }
      - { name: v_add_nc_i32, op: { gfx9: 668, gfx10: 895, gfx11+: 806 }, format: vop3, spelled: { gfx9: v_add_i32 }, aliases: { gfx11+: v_add_i32 }, has: clamp, run: integer::add<i32> }
      - { name: v_sub_nc_i32, op: { gfx9: 669, gfx10: 886, gfx11+: 805 }, format: vop3, spelled: { gfx9: v_sub_i32 }, aliases: { gfx11+: v_sub_i32 }, has: clamp, run: integer::subtract<i32> }
      - { name: v_mul_i32_i24, op: { gfx6-7 gfx10+: 9, gfx8-9: 6 }, has: clamp, run: integer::multiply_24<i32> }
      - { name: v_mul_u32_u24, op: { gfx6-7 gfx10+: 11, gfx8-9: 8 }, has: clamp, run: integer::multiply_24<u32> }
      - { name: v_mul_hi_i32_i24, op: { gfx6-7 gfx10+: 10, gfx8-9: 7 }, run: integer::multiply_24_high<i32> }
      - { name: v_mul_hi_u32_u24, op: { gfx6-7 gfx10+: 12, gfx8-9: 9 }, run: integer::multiply_24_high<u32> }
      - { name: v_min_i32, op: { gfx6-7 gfx10+: 17, gfx8-9: 12 }, run: integer::min<i32> }
      - { name: v_max_i32, op: { gfx6-7 gfx10+: 18, gfx8-9: 13 }, run: integer::max<i32> }
      - { name: v_min_u32, op: { gfx6-7 gfx10+: 19, gfx8-9: 14 }, run: integer::min<u32> }
      - { name: v_max_u32, op: { gfx6-7 gfx10+: 20, gfx8-9: 15 }, run: integer::max<u32> }
      - { name: v_lshrrev_b32, op: { gfx6-7 gfx10: 22, gfx8-9: 16, gfx11+: 25 }, has: reversed, run: bits::shift_right<u32> }
      - { name: v_ashrrev_i32, op: { gfx6-7 gfx10: 24, gfx8-9: 17, gfx11+: 26 }, has: reversed, run: bits::shift_right<i32> }
      - { name: v_lshlrev_b32, op: { gfx6-7 gfx10: 26, gfx8-9: 18, gfx11+: 24 }, has: reversed, run: bits::shift_left<u32> }
      - { name: v_lshr_b32, op: { gfx6-7: 21 }, run: bits::shift_right<u32> }
      - { name: v_ashr_i32, op: { gfx6-7: 23 }, run: bits::shift_right<i32> }
      - { name: v_lshl_b32, op: { gfx6-7: 25 }, run: bits::shift_left<u32> }
      - { name: v_and_b32, op: { gfx6-7 gfx10+: 27, gfx8-9: 19 }, run: bits::and<u32> }
      - { name: v_or_b32, op: { gfx6-7 gfx10+: 28, gfx8-9: 20 }, run: bits::or<u32> }
      - { name: v_xor_b32, op: { gfx6-7 gfx10+: 29, gfx8-9: 21 }, run: bits::xor<u32> }
      - { name: v_xnor_b32, op: { gfx906 cdna: 61, gfx10+: 30 }, run: bits::xnor<u32> }

  - format: vop3
    args: dst:b32 src0:b32 src1:b32
    rows:
      - { name: v_mul_lo_u32, op: { gfx6-7 gfx10: 361, gfx8-9: 645, gfx11+: 812 }, aliases: { gfx8-9: v_mul_lo_i32 }, has: no_dpp wide_dpp(gfx1251), run: integer::multiply<u32> }
      - { name: v_mul_lo_i32, op: { gfx6-7 rdna1: 363 }, run: integer::multiply<u32> }
      - { name: v_mul_hi_u32, op: { gfx6-7 gfx10: 362, gfx8-9: 646, gfx11+: 813 }, has: no_dpp wide_dpp(gfx1251), run: integer::multiply_high<u32> }
      - { name: v_mul_hi_i32, op: { gfx6-7 gfx10: 364, gfx8-9: 647, gfx11+: 814 }, has: no_dpp wide_dpp(gfx1251), run: integer::multiply_high<i32> }
      - { name: v_bcnt_u32_b32, op: { gfx6-7: 34, gfx8-9: 651, gfx10: 868, gfx11+: 798 }, format: { gfx6-7: vop2, gfx8+: vop3 }, run: bits::count_ones_and_add }
      - { name: v_mbcnt_lo_u32_b32, op: { gfx6-7: 35, gfx8-9: 652, gfx10: 869, gfx11+: 799 }, format: { gfx6-7: vop2, gfx8+: vop3 }, run: bits::count_lanes_below<0> }
      - { name: v_mbcnt_hi_u32_b32, op: { gfx6-7: 36, gfx8-9: 653, gfx10: 870, gfx11+: 800 }, format: { gfx6-7: vop2, gfx8+: vop3 }, run: bits::count_lanes_below<32> }
      - { name: v_bfm_b32, op: { gfx6-7: 30, gfx8-9: 659, gfx10: 867, gfx11+: 797 }, format: { gfx6-7: vop2, gfx8+: vop3 }, run: bits::field_mask<u32> }
      - { name: v_cvt_pk_u16_u32, op: { gfx6-7: 48, gfx8-9: 663, gfx10: 874, gfx11+: 803 }, format: { gfx6-7: vop2, gfx8+: vop3 }, run: "convert::pack_saturated<u32,u16>" }
      - { name: v_cvt_pk_i16_i32, op: { gfx6-7: 49, gfx8-9: 664, gfx10: 875, gfx11+: 804 }, format: { gfx6-7: vop2, gfx8+: vop3 }, run: "convert::pack_saturated<i32,i16>" }

  - format: vop3
    args: dst:b64 src0:b32 src1:b64
    has: reversed one_scalar
    rows:
      - { name: v_lshlrev_b64, op: { gfx8-9: 655, gfx10: 767, gfx11: 828, gfx12: 31 }, format: { gfx6-11: vop3, gfx12: vop2 }, has: wide_dpp(gfx1251), run: bits::shift_left<u64> }
      - { name: v_lshrrev_b64, op: { gfx8-9: 656, gfx10: 768, gfx11+: 829 }, has: wide_dpp(gfx1251), run: bits::shift_right<u64> }
      - { name: v_ashrrev_i64, op: { gfx8-9: 657, gfx10: 769, gfx11+: 830 }, args: dst:b64 src0:b32 src1:i64, has: wide_dpp(gfx1251), run: bits::shift_right<i64> }

  - format: vop3
    args: dst:b64 src0:b64 src1:b32
    rows:
      - { name: v_lshl_b64, op: { gfx6-7: 353 }, run: bits::shift_left<u64> }
      - { name: v_lshr_b64, op: { gfx6-7: 354 }, run: bits::shift_right<u64> }
      - { name: v_ashr_i64, op: { gfx6-7: 355 }, args: dst:b64 src0:i64 src1:b32, run: bits::shift_right<i64> }

  - format: vop2
    on: gfx125x
    args: dst:b64 src0:b64 src1:b64
    rows:
      - { name: v_add_nc_u64, op: 40, has: clamp wide_dpp(gfx1251), run: integer::add<u64> }
      - { name: v_sub_nc_u64, op: 41, has: clamp wide_dpp(gfx1251), run: integer::subtract<u64> }
      - { name: v_mul_u64, op: 42, run: integer::multiply<u64> }
      - { name: v_min_u64, op: 792, format: vop3, has: wide_dpp(gfx1251), run: integer::min<u64> }
      - { name: v_max_u64, op: 793, format: vop3, has: wide_dpp(gfx1251), run: integer::max<u64> }
      - { name: v_min_i64, op: 794, format: vop3, args: dst:b64 src0:i64 src1:i64, has: wide_dpp(gfx1251), run: integer::min<i64> }
      - { name: v_max_i64, op: 795, format: vop3, args: dst:b64 src0:i64 src1:i64, has: wide_dpp(gfx1251), run: integer::max<i64> }

  - format: vop2
    args: dst:b32 carry_out:mask src0:b32 src1:b32
    has: clamp
    rows:
      - { name: v_add_co_u32, op: { gfx6-7: 37, gfx8-9: 25, gfx10: 783, gfx11+: 768 }, format: { gfx6-9: vop2, gfx10+: vop3 }, renamed: { gfx6-7: v_add_i32 }, spelled: { gfx8: v_add_u32 }, run: integer::add_with_carry_out<u32> }
      - { name: v_sub_co_u32, op: { gfx6-7: 38, gfx8-9: 26, gfx10: 784, gfx11+: 769 }, format: { gfx6-9: vop2, gfx10+: vop3 }, renamed: { gfx6-7: v_sub_i32 }, spelled: { gfx8: v_sub_u32 }, run: integer::subtract_with_borrow_out<u32> }
      - { name: v_subrev_co_u32, op: { gfx6-7: 39, gfx8-9: 27, gfx10: 793, gfx11+: 770 }, format: { gfx6-9: vop2, gfx10+: vop3 }, renamed: { gfx6-7: v_subrev_i32 }, spelled: { gfx8: v_subrev_u32 }, has: reversed, run: integer::subtract_with_borrow_out<u32> }

  - format: vop2
    args: dst:b32 carry_out:mask src0:b32 src1:b32 src2:mask
    has: clamp
    rows:
      - { name: v_add_co_ci_u32, op: { gfx6-7 gfx10: 40, gfx8-9: 28, gfx11+: 32 }, spelled: { gfx6-8: v_addc_u32, gfx9: v_addc_co_u32 }, run: integer::add_carrying<u32> }
      - { name: v_sub_co_ci_u32, op: { gfx6-7 gfx10: 41, gfx8-9: 29, gfx11+: 33 }, spelled: { gfx6-8: v_subb_u32, gfx9: v_subb_co_u32 }, run: integer::subtract_borrowing<u32> }
      - { name: v_subrev_co_ci_u32, op: { gfx6-7 gfx10: 42, gfx8-9: 30, gfx11+: 34 }, spelled: { gfx6-8: v_subbrev_u32, gfx9: v_subbrev_co_u32 }, has: reversed, run: integer::subtract_borrowing<u32> }

  - format: vop2
    args: dst:b16 src0:b16 src1:b16
    has: op_sel(gfx10)
    rows:
      - { name: v_add_nc_u16, op: { gfx8-9: 38, gfx10+: 771 }, format: { gfx8-9: vop2, gfx10+: vop3 }, spelled: { gfx8-9: v_add_u16 }, has: clamp op_sel(gfx12), run: integer::add<u16> }
      - { name: v_sub_nc_u16, op: { gfx8-9: 39, gfx10+: 772 }, format: { gfx8-9: vop2, gfx10+: vop3 }, spelled: { gfx8-9: v_sub_u16 }, has: clamp op_sel(gfx12), run: integer::subtract<u16> }
      - { name: v_subrev_u16, op: { gfx8-9: 40 }, has: clamp reversed, run: integer::subtract<u16> }
      - { name: v_add_nc_i16, op: { gfx9: 670, gfx10+: 781 }, format: vop3, spelled: { gfx9: v_add_i16 }, has: clamp op_sel(gfx9 gfx12), run: integer::add<i16> }
      - { name: v_sub_nc_i16, op: { gfx9: 671, gfx10+: 782 }, format: vop3, spelled: { gfx9: v_sub_i16 }, has: clamp op_sel(gfx9 gfx12), run: integer::subtract<i16> }
      - { name: v_mul_lo_u16, op: { gfx8-9: 41, gfx10+: 773 }, format: { gfx8-9: vop2, gfx10+: vop3 }, has: clamp(gfx10), run: integer::multiply<u16> }
      - { name: v_lshlrev_b16, op: { gfx8-9: 42, gfx10: 788, gfx11+: 824 }, format: { gfx8-9: vop2, gfx10+: vop3 }, has: clamp(gfx10) reversed, run: bits::shift_left<u16> }
      - { name: v_lshrrev_b16, op: { gfx8-9: 43, gfx10: 775, gfx11+: 825 }, format: { gfx8-9: vop2, gfx10+: vop3 }, has: clamp(gfx10) reversed, run: bits::shift_right<u16> }
      - { name: v_ashrrev_i16, op: { gfx8-9: 44, gfx10: 776, gfx11+: 826 }, format: { gfx8-9: vop2, gfx10+: vop3 }, has: clamp(gfx10) reversed, run: bits::shift_right<i16> }
      - { name: v_max_u16, op: { gfx8-9: 47, gfx10+: 777 }, format: { gfx8-9: vop2, gfx10+: vop3 }, has: clamp(gfx10), run: integer::max<u16> }
      - { name: v_max_i16, op: { gfx8-9: 48, gfx10+: 778 }, format: { gfx8-9: vop2, gfx10+: vop3 }, has: clamp(gfx10), run: integer::max<i16> }
      - { name: v_min_u16, op: { gfx8-9: 49, gfx10+: 779 }, format: { gfx8-9: vop2, gfx10+: vop3 }, has: clamp(gfx10), run: integer::min<u16> }
      - { name: v_min_i16, op: { gfx8-9: 50, gfx10+: 780 }, format: { gfx8-9: vop2, gfx10+: vop3 }, has: clamp(gfx10), run: integer::min<i16> }
      - { name: v_and_b16, op: { gfx11+: 866 }, format: vop3, run: bits::and<u16> }
      - { name: v_or_b16, op: { gfx11+: 867 }, format: vop3, run: bits::or<u16> }
      - { name: v_xor_b16, op: { gfx11+: 868 }, format: vop3, run: bits::xor<u16> }

  - format: vop3
    args: dst:b16x2 src0:f32 src1:f32
    has: clamp
    rows:
      # Packed results ignore the multiplier (RDNA3 7.2.3.1). LLVM's issue 60591 reports that gfx10.3 ignores `clamp` here too.
      - { name: v_cvt_pkrtz_f16_f32, op: { gfx6-7 gfx10+: 47, gfx8-9: 662 }, format: { gfx8-9: vop3, gfx6-7 gfx10+: vop2 }, renamed: { gfx11+: v_cvt_pk_rtz_f16_f32 }, args: dst:f16x2 src0:f32 src1:f32, has: omod ignores_omod(rdna2 gfx11+) ignores_clamp(rdna2), run: convert::pack_toward_zero }
      - { name: v_cvt_pk_f16_f32, op: { gfx950: 615, gfx125x: 879 }, args: dst:f16x2 src0:f32 src1:f32, has: omod, run: convert::pack<F16> }
      - { name: v_cvt_pk_bf16_f32, op: { gfx950: 616, gfx125x: 877 }, args: dst:bf16x2 src0:f32 src1:f32, has: omod, run: convert::pack<Bf16> }
      - { name: v_cvt_sr_pk_f16_f32, op: { gfx125x: 880 }, args: dst:f16x2 src0:f32 src1:f32 src2:b32, has: omod stochastic }
      - { name: v_cvt_sr_pk_bf16_f32, op: { gfx125x: 878 }, args: dst:bf16x2 src0:f32 src1:f32 src2:b32, has: omod stochastic }
      - { name: v_cvt_pknorm_i16_f32, op: { gfx6-7: 45, gfx8-9: 660, gfx10: 872, gfx11+: 801 }, format: { gfx6-7: vop2, gfx8+: vop3 }, renamed: { gfx11+: v_cvt_pk_norm_i16_f32 }, run: "convert::pack_normalized<f32,i16>" }
      - { name: v_cvt_pknorm_u16_f32, op: { gfx6-7: 46, gfx8-9: 661, gfx10: 873, gfx11+: 802 }, format: { gfx6-7: vop2, gfx8+: vop3 }, renamed: { gfx11+: v_cvt_pk_norm_u16_f32 }, run: "convert::pack_normalized<f32,u16>" }
      - { name: v_cvt_pk_i16_f32, op: { gfx11+: 774 }, run: convert::pack_integers<i16> }
      - { name: v_cvt_pk_u16_f32, op: { gfx11+: 775 }, run: convert::pack_integers<u16> }
      - { name: v_cvt_pkaccum_u8_f32, op: { gfx6-7: 44, gfx8-9: 496 }, format: { gfx6-7: vop2, gfx8+: vop3 }, args: dst:b32:rw src0:f32 src1:b32, run: convert::insert_byte }

  - format: vop3
    args: dst:b16x2 src0:f16 src1:f16
    has: clamp op_sel(gfx9-10 gfx12)
    rows:
      - { name: v_cvt_pknorm_i16_f16, op: { gfx9: 665, gfx10+: 786 }, renamed: { gfx11+: v_cvt_pk_norm_i16_f16 }, run: "convert::pack_normalized<F16,i16>" }
      - { name: v_cvt_pknorm_u16_f16, op: { gfx9: 666, gfx10+: 787 }, renamed: { gfx11+: v_cvt_pk_norm_u16_f16 }, run: "convert::pack_normalized<F16,u16>" }
      # The manuals name no flushing here. LLVM and Mesa both use it as a move only where no denormal can be flushed.
      - { name: v_pack_b32_f16, op: { gfx9: 672, gfx10+: 785 }, run: convert::pack_halves }

  - format: vop3
    has: no_dpp bare
    rows:
      - { name: v_readlane_b32, op: { gfx6-7: 1, gfx8-9: 649, gfx10+: 864 }, format: { gfx6-7: vop2, gfx8+: vop3 }, args: dst:b32:sreg_no_m0 src0:b32:vgpr_lds src1:b32:sinline, has: no_e64(gfx6-7), run: lanes::read }
      - { name: v_writelane_b32, op: { gfx6-7: 2, gfx8-9: 650, gfx10+: 865 }, format: { gfx6-7: vop2, gfx8+: vop3 }, args: { gfx8-9: dst:b32:rw src0:b32:ssrc src1:b32:sinline, gfx6-7 gfx10+: dst:b32:rw src0:b32:ssrc_lds src1:b32:sinline }, has: free_lane_select no_e64(gfx6-7), run: lanes::write }

  - format: vop2
    args: dst:f32:rw src0:f16x2 src1:f16x2
    has: clamp(cdna) no_sdwa no_e64(gfx10+)
    rows:
      # vector_packed.yaml has the sources for flushing and for inline constants.
      - { name: v_dot2c_f32_f16, op: { cdna: 55, gfx1011 gfx1012 rdna2 gfx11: 2 }, renamed: { gfx11: v_dot2acc_f32_f16 }, has: omod approximate flushes(gfx90a) repeats_inline(gfx11), run: "dot::floats<F16,f32>" }
      - { name: v_dot2c_f32_bf16, op: { gfx950: 22 }, args: dst:f32:rw src0:bf16x2 src1:bf16x2, has: omod approximate, run: "dot::floats<Bf16,f32>" }
      - { name: v_dot2c_i32_i16, op: { cdna: 56 }, args: dst:b32:rw src0:b32 src1:b32, run: "dot::integers<16,i32>" }
      - { name: v_dot4c_i32_i8, op: { cdna: 57, gfx1011 gfx1012 rdna2: 13 }, args: dst:b32:rw src0:b32 src1:b32, run: "dot::integers<8,i32>" }
      - { name: v_dot8c_i32_i4, op: { cdna: 58 }, args: dst:b32:rw src0:b32 src1:b32, run: "dot::integers<4,i32>" }

  - format: vop2
    args: { gfx9-10: dst:f16x2:rw src0:f16x2 src1:f16x2, gfx11+: dst:f16x2:rw src0:f16_splat src1:f16x2 }
    has: clamp(cdna) omod(cdna) op_sel(cdna) no_sdwa(gfx10) no_e64(gfx10+) no_dpp(gfx11+)
    rows:
      - { name: v_pk_fmac_f16, op: { cdna gfx10+: 60 }, has: pairwise, run: float::fma<F16> }
