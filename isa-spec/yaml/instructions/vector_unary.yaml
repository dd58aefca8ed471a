# Vector arithmetic with one source.

groups:
  - format: vop1
    has: bare no_sdwa
    rows:
      - { name: v_nop, op: 0, has: no_dpp(gfx11+) empty_sdwa, run: wait::nothing }
      - { name: v_clrexcp, op: { gfx6-7 gfx10: 65, gfx8-9: 53 }, has: no_dpp, run: wait::nothing }
      - { name: v_pipeflush, op: { gfx10+: 27 }, has: no_dpp, run: wait::nothing }

  - format: vop1
    args: dst:b32 src0:b32
    rows:
      - { name: v_mov_b32, op: 1, run: bits::copy<u32> }
      - { name: v_mov_b64, op: { cdna3+: 56, gfx125x: 29 }, args: dst:b64 src0:b64, has: wide_dpp(cdna3+ gfx1251), run: bits::copy<u64> }
      - { name: v_mov_b16, op: { gfx11+: 28 }, aliases: v_mov_b16_t16, args: dst:b16 src0:b16, has: true16_only, run: bits::copy<u16> }
      - { name: v_not_b32, op: { gfx6-7 gfx10+: 55, gfx8-9: 43 }, run: bits::not<u32> }
      - { name: v_not_b16, op: { gfx11+: 105 }, aliases: v_not_b16_fake16 v_not_b16_t16, args: dst:b16 src0:b16, run: bits::not<u16> }
      - { name: v_bfrev_b32, op: { gfx6-7 gfx10+: 56, gfx8-9: 44 }, run: bits::reverse<u32> }
      - { name: v_ffbh_u32, op: { gfx6-7 gfx10+: 57, gfx8-9: 45 }, renamed: { gfx11+: v_clz_i32_u32 }, run: bits::leading_zeros<u32> }
      - { name: v_ffbl_b32, op: { gfx6-7 gfx10+: 58, gfx8-9: 46 }, renamed: { gfx11+: v_ctz_i32_b32 }, run: bits::lowest_one<u32> }
      - { name: v_ffbh_i32, op: { gfx6-7 gfx10+: 59, gfx8-9: 47 }, renamed: { gfx11+: v_cls_i32 }, run: bits::leading_signs<i32> }
      - { name: v_cvt_i32_i16, op: { gfx11+: 106 }, aliases: v_cvt_i32_i16_fake16 v_cvt_i32_i16_t16, args: dst:b32 src0:b16, run: integer::extend<i16> }
      - { name: v_cvt_u32_u16, op: { gfx11+: 107 }, aliases: v_cvt_u32_u16_fake16 v_cvt_u32_u16_t16, args: dst:b32 src0:b16, run: integer::extend<u16> }
      - { name: v_sat_pk_u8_i16, op: { gfx9: 79, gfx10+: 98 }, aliases: { gfx11+: v_sat_pk_u8_i16_fake16 v_sat_pk_u8_i16_t16 }, args: dst:b16 src0:b32, run: convert::saturate_to_bytes }
      - { name: v_sat_pk4_i4_i8, op: { gfx125x: 115 }, args: dst:b16 src0:b32, run: convert::saturate_to_nibbles<true> }
      - { name: v_sat_pk4_u4_u8, op: { gfx125x: 116 }, args: dst:b16 src0:b32, run: convert::saturate_to_nibbles<false> }
      - { name: v_prng_b32, op: { gfx950: 88, gfx125x: 75 }, run: bits::next_random }
      - { name: v_screen_partition_4se_b32, op: { gfx9: 55 }, has: graphics }

  - format: vop1
    args: dst:b32:rw src0:b32:vgpr:rw
    has: bare no_e64 no_sdwa no_dpp
    rows:
      - { name: v_readfirstlane_b32, op: 2, args: dst:b32:sreg_no_m0 src0:b32:vgpr_lds, run: lanes::read_first }
      - { name: v_swap_b32, op: { gfx9: 81, gfx10+: 101 }, run: lanes::swap }
      - { name: v_swap_b16, op: { gfx11+: 102 }, args: dst:b16:rw src0:b16:vgpr:rw, has: true16_only, run: lanes::swap }
      - { name: v_swaprel_b32, op: { gfx10+: 104 }, reads: m0, run: relative::vector_swap }
      - { name: v_permlane64_b32, op: { gfx11+: 103 }, args: dst:b32 src0:b32:vgpr, run: lanes::swap_halves }
      - { name: v_accvgpr_mov_b32, op: { cdna2+: 82 }, args: dst:b32:agpr src0:b32:agpr, run: bits::copy<u32> }

  - format: vop1
    args: dst:b32:rw src0:b32:vgpr:rw
    has: no_sdwa no_dpp lane_controls
    rows:
      - { name: v_permlane16_swap_b32, op: { gfx950: 89, gfx125x: 73 }, run: lanes::swap_rows<16> }
      - { name: v_permlane32_swap_b32, op: { gfx950: 90 }, run: lanes::swap_rows<32> }

  - format: vop1
    args: dst:b32 src0:b32:vgpr
    has: no_sdwa(gfx8) no_dpp(gfx8)
    reads: m0
    rows:
      - { name: v_movreld_b32, op: { gfx6-7 gfx10+: 66, gfx8: 54 }, args: dst:b32 src0:b32, has: relative_dst, run: bits::copy<u32> }
      - { name: v_movrels_b32, op: { gfx6-7 gfx10+: 67, gfx8: 55 }, has: relative_src, run: bits::copy<u32> }
      - { name: v_movrelsd_b32, op: { gfx6-7 gfx10+: 68, gfx8: 56 }, has: relative_dst relative_src, run: bits::copy<u32> }
      - { name: v_movrelsd_2_b32, op: { gfx10+: 72 }, has: relative_dst relative_src split_index, run: bits::copy<u32> }

  - format: vop1
    args: dst:f32 src0:f32
    has: clamp omod
    rows:
      - { name: v_fract_f32, op: { gfx6-7 gfx10+: 32, gfx8-9: 27 }, run: float::fraction<f32> }
      - { name: v_trunc_f32, op: { gfx6-7 gfx10+: 33, gfx8-9: 28 }, run: float::trunc<f32> }
      - { name: v_ceil_f32, op: { gfx6-7 gfx10+: 34, gfx8-9: 29 }, run: float::ceil<f32> }
      - { name: v_rndne_f32, op: { gfx6-7 gfx10+: 35, gfx8-9: 30 }, run: float::round_even<f32> }
      - { name: v_floor_f32, op: { gfx6-7 gfx10+: 36, gfx8-9: 31 }, run: float::floor<f32> }
      - { name: v_frexp_mant_f32, op: { gfx6-7 gfx10+: 64, gfx8-9: 52 }, run: float::mantissa<f32> }

  - format: vop1
    args: dst:f32 src0:f32
    has: clamp omod approximate flushes
    rows:
      - { name: v_exp_f32, op: { gfx6-7 gfx10+: 37, gfx8-9: 32 }, run: float::exp2<f32> }
      - { name: v_log_f32, op: { gfx6-7 gfx10+: 39, gfx8-9: 33 }, run: float::log2<f32> }
      - { name: v_exp_legacy_f32, op: { gfx7: 70, gfx8-9: 75 }, run: float::exp2<f32> }
      - { name: v_log_legacy_f32, op: { gfx7: 69, gfx8-9: 76 }, run: float::log2<f32> }
      - { name: v_rcp_f32, op: { gfx6-7 gfx10+: 42, gfx8-9: 34 }, run: float::reciprocal<f32> }
      - { name: v_rcp_iflag_f32, op: { gfx6-7 gfx10+: 43, gfx8-9: 35 }, run: float::integer_reciprocal }
      - { name: v_rsq_f32, op: { gfx6-7 gfx10+: 46, gfx8-9: 36 }, run: float::rsqrt<f32> }
      - { name: v_sqrt_f32, op: { gfx6-7 gfx10+: 51, gfx8-9: 39 }, run: float::sqrt<f32> }
      - { name: v_log_clamp_f32, op: { gfx6-7: 38 }, run: legacy::log2_clamped }
      - { name: v_rcp_clamp_f32, op: { gfx6-7: 40 }, run: legacy::reciprocal_clamped<f32> }
      - { name: v_rcp_legacy_f32, op: { gfx6-7: 41 }, run: legacy::reciprocal_zeroed }
      - { name: v_rsq_clamp_f32, op: { gfx6-7: 44 }, run: legacy::rsqrt_clamped<f32> }
      - { name: v_rsq_legacy_f32, op: { gfx6-7: 45 }, run: legacy::rsqrt_zeroed }

  - format: vop1
    args: dst:f32 src0:f32
    has: clamp omod approximate
    rows:
      - { name: v_sin_f32, op: { gfx6-7 gfx10+: 53, gfx8-9: 41 }, run: float::sine<f32> }
      - { name: v_cos_f32, op: { gfx6-7 gfx10+: 54, gfx8-9: 42 }, run: float::cosine<f32> }
      - { name: v_tanh_f32, op: { gfx125x: 30 }, run: float::tanh<f32> }

  - format: vop1
    args: dst:f64 src0:f64
    has: clamp omod wide_dpp(cdna2+)
    rows:
      - { name: v_fract_f64, op: { gfx6-7 gfx10+: 62, gfx8-9: 50 }, has: wide_dpp(gfx1251), run: float::fraction<f64> }
      - { name: v_trunc_f64, op: { gfx7+: 23 }, has: wide_dpp(gfx1251), run: float::trunc<f64> }
      - { name: v_ceil_f64, op: { gfx7+: 24 }, has: wide_dpp(gfx1251), run: float::ceil<f64> }
      - { name: v_rndne_f64, op: { gfx7+: 25 }, has: wide_dpp(gfx1251), run: float::round_even<f64> }
      - { name: v_floor_f64, op: { gfx7+: 26 }, has: wide_dpp(gfx1251), run: float::floor<f64> }
      - { name: v_frexp_mant_f64, op: { gfx6-7 gfx10+: 61, gfx8-9: 49 }, has: wide_dpp(gfx1251), run: float::mantissa<f64> }
      - { name: v_frexp_exp_i32_f64, op: { gfx6-7 gfx10+: 60, gfx8-9: 48 }, args: dst:b32 src0:f64, has: wide_dpp(gfx1251), run: float::exponent<f64> }
      - { name: v_rcp_f64, op: { gfx6-7 gfx10+: 47, gfx8-9: 37 }, has: approximate, run: float::reciprocal<f64> }
      - { name: v_rsq_f64, op: { gfx6-7 gfx10+: 49, gfx8-9: 38 }, has: approximate, run: float::rsqrt<f64> }
      - { name: v_sqrt_f64, op: { gfx6-7 gfx10+: 52, gfx8-9: 40 }, has: approximate, run: float::sqrt<f64> }
      - { name: v_rcp_clamp_f64, op: { gfx6-7: 48 }, has: approximate, run: legacy::reciprocal_clamped<f64> }
      - { name: v_rsq_clamp_f64, op: { gfx6-7: 50 }, has: approximate, run: legacy::rsqrt_clamped<f64> }
      - { name: v_cvt_i32_f64, op: 3, args: dst:b32 src0:f64, has: wide_dpp(gfx1251), run: "convert::to_integer<f64,i32>" }
      - { name: v_cvt_u32_f64, op: 21, args: dst:b32 src0:f64, has: wide_dpp(gfx1251), run: "convert::to_integer<f64,u32>" }
      - { name: v_cvt_f64_i32, op: 4, args: dst:f64 src0:b32, has: wide_dpp(gfx8-9) wide_dpp(gfx1251), run: "convert::from_integer<i32,f64>" }
      - { name: v_cvt_f64_u32, op: 22, args: dst:f64 src0:b32, has: wide_dpp(gfx8-9) wide_dpp(gfx1251), run: "convert::from_integer<u32,f64>" }
      - { name: v_cvt_f32_f64, op: 15, args: dst:f32 src0:f64, has: wide_dpp(gfx1251), run: "convert::resize<f64,f32>" }
      - { name: v_cvt_f64_f32, op: 16, args: dst:f64 src0:f32, has: wide_dpp(gfx8-9) wide_dpp(gfx1251), run: "convert::resize<f32,f64>" }

  - format: vop1
    args: dst:f16 src0:f16
    has: clamp omod
    rows:
      - { name: v_fract_f16, op: { gfx8-9: 72, gfx10+: 95 }, aliases: { gfx11+: v_fract_f16_fake16 v_fract_f16_t16 }, run: float::fraction<F16> }
      - { name: v_trunc_f16, op: { gfx8-9: 70, gfx10+: 93 }, aliases: { gfx11+: v_trunc_f16_fake16 v_trunc_f16_t16 }, run: float::trunc<F16> }
      - { name: v_ceil_f16, op: { gfx8-9: 69, gfx10+: 92 }, aliases: { gfx11+: v_ceil_f16_fake16 v_ceil_f16_t16 }, run: float::ceil<F16> }
      - { name: v_rndne_f16, op: { gfx8-9: 71, gfx10+: 94 }, aliases: { gfx11+: v_rndne_f16_fake16 v_rndne_f16_t16 }, run: float::round_even<F16> }
      - { name: v_floor_f16, op: { gfx8-9: 68, gfx10+: 91 }, aliases: { gfx11+: v_floor_f16_fake16 v_floor_f16_t16 }, run: float::floor<F16> }
      - { name: v_frexp_mant_f16, op: { gfx8-9: 66, gfx10+: 89 }, aliases: { gfx11+: v_frexp_mant_f16_fake16 v_frexp_mant_f16_t16 }, run: float::mantissa<F16> }
      - { name: v_exp_f16, op: { gfx8-9: 65, gfx10+: 88 }, aliases: { gfx11+: v_exp_f16_fake16 v_exp_f16_t16 }, has: approximate, run: float::exp2<F16> }
      - { name: v_log_f16, op: { gfx8-9: 64, gfx10+: 87 }, aliases: { gfx11+: v_log_f16_fake16 v_log_f16_t16 }, has: approximate, run: float::log2<F16> }
      - { name: v_rcp_f16, op: { gfx8-9: 61, gfx10+: 84 }, aliases: { gfx11+: v_rcp_f16_fake16 v_rcp_f16_t16 }, has: approximate, run: float::reciprocal<F16> }
      - { name: v_rsq_f16, op: { gfx8-9: 63, gfx10+: 86 }, aliases: { gfx11+: v_rsq_f16_fake16 v_rsq_f16_t16 }, has: approximate, run: float::rsqrt<F16> }
      - { name: v_sqrt_f16, op: { gfx8-9: 62, gfx10+: 85 }, aliases: { gfx11+: v_sqrt_f16_fake16 v_sqrt_f16_t16 }, has: approximate, run: float::sqrt<F16> }
      - { name: v_sin_f16, op: { gfx8-9: 73, gfx10+: 96 }, aliases: { gfx11+: v_sin_f16_fake16 v_sin_f16_t16 }, has: approximate, run: float::sine<F16> }
      - { name: v_cos_f16, op: { gfx8-9: 74, gfx10+: 97 }, aliases: { gfx11+: v_cos_f16_fake16 v_cos_f16_t16 }, has: approximate, run: float::cosine<F16> }
      - { name: v_tanh_f16, op: { gfx125x: 31 }, has: approximate, run: float::tanh<F16> }
      - { name: v_cvt_f16_u16, op: { gfx8-9: 57, gfx10+: 80 }, aliases: { gfx11+: v_cvt_f16_u16_fake16 v_cvt_f16_u16_t16 }, args: dst:f16 src0:b16, run: "convert::from_integer<u16,F16>" }
      - { name: v_cvt_f16_i16, op: { gfx8-9: 58, gfx10+: 81 }, aliases: { gfx11+: v_cvt_f16_i16_fake16 v_cvt_f16_i16_t16 }, args: dst:f16 src0:b16, run: "convert::from_integer<i16,F16>" }
      - { name: v_cvt_f16_f32, op: 10, aliases: { gfx11+: v_cvt_f16_f32_fake16 v_cvt_f16_f32_t16 }, args: dst:f16 src0:f32, run: "convert::resize<f32,F16>" }

  - format: vop1
    args: dst:b16 src0:f16
    has: clamp omod
    rows:
      - { name: v_cvt_u16_f16, op: { gfx8-9: 59, gfx10+: 82 }, aliases: { gfx11+: v_cvt_u16_f16_fake16 v_cvt_u16_f16_t16 }, run: "convert::to_integer<F16,u16>" }
      - { name: v_cvt_i16_f16, op: { gfx8-9: 60, gfx10+: 83 }, aliases: { gfx11+: v_cvt_i16_f16_fake16 v_cvt_i16_f16_t16 }, run: "convert::to_integer<F16,i16>" }
      - { name: v_frexp_exp_i16_f16, op: { gfx8-9: 67, gfx10+: 90 }, aliases: { gfx11+: v_frexp_exp_i16_f16_fake16 v_frexp_exp_i16_f16_t16 }, run: float::exponent<F16> }
      - { name: v_cvt_norm_i16_f16, op: { gfx9: 77, gfx10+: 99 }, aliases: { gfx11+: v_cvt_norm_i16_f16_fake16 v_cvt_norm_i16_f16_t16 }, run: "convert::normalize<F16,i16>" }
      - { name: v_cvt_norm_u16_f16, op: { gfx9: 78, gfx10+: 100 }, aliases: { gfx11+: v_cvt_norm_u16_f16_fake16 v_cvt_norm_u16_f16_t16 }, run: "convert::normalize<F16,u16>" }

  - format: vop1
    args: dst:f32 src0:b32
    has: clamp omod
    rows:
      - { name: v_cvt_f32_i32, op: 5, run: "convert::from_integer<i32,f32>" }
      - { name: v_cvt_f32_u32, op: 6, run: "convert::from_integer<u32,f32>" }
      - { name: v_cvt_off_f32_i4, op: 14, run: convert::sixteenths }
      - { name: v_cvt_f32_ubyte0, op: 17, run: convert::from_byte<0> }
      - { name: v_cvt_f32_ubyte1, op: 18, run: convert::from_byte<1> }
      - { name: v_cvt_f32_ubyte2, op: 19, run: convert::from_byte<2> }
      - { name: v_cvt_f32_ubyte3, op: 20, run: convert::from_byte<3> }
      - { name: v_cvt_f32_f16, op: 11, aliases: { gfx11+: v_cvt_f32_f16_fake16 v_cvt_f32_f16_t16 }, args: dst:f32 src0:f16, run: "convert::resize<F16,f32>" }
      - { name: v_cvt_f32_bf16, op: { gfx950: 91 }, args: dst:f32 src0:bf16, run: convert::widen_bf16 }

  - format: vop1
    args: dst:b32 src0:f32
    has: clamp
    rows:
      - { name: v_cvt_u32_f32, op: 7, has: omod, run: "convert::to_integer<f32,u32>" }
      - { name: v_cvt_i32_f32, op: 8, has: omod, run: "convert::to_integer<f32,i32>" }
      - { name: v_cvt_rpi_i32_f32, op: 12, renamed: { gfx11+: v_cvt_nearest_i32_f32 }, run: convert::nearest_integer }
      - { name: v_cvt_flr_i32_f32, op: 13, renamed: { gfx11+: v_cvt_floor_i32_f32 }, run: convert::floor_integer }
      - { name: v_frexp_exp_i32_f32, op: { gfx6-7 gfx10+: 63, gfx8-9: 51 }, run: float::exponent<f32> }

  - format: vop1
    args: dst:f32 src0:b32:plain
    has: clamp(cdna3+) omod(cdna3+) no_dst_sel
    rows:
      - { name: v_cvt_f32_fp8, op: { gfx942 gfx950: 84, gfx12: 108 }, aliases: { gfx12: v_cvt_f32_fp8_op_sel }, has: byte_sel(gfx12) clamp(gfx125x) clamp_is_e5m3(gfx125x), run: small::widen<Fp8> }
      - { name: v_cvt_f32_bf8, op: { gfx942 gfx950: 85, gfx12: 109 }, aliases: { gfx12: v_cvt_f32_bf8_op_sel }, has: byte_sel(gfx12), run: small::widen<Bf8> }

  - format: vop1
    args: { cdna3+: dst:f32x2 src0:b32:plain, gfx12: dst:f32x2 src0:f16:plain }
    has: clamp(cdna3+) omod(cdna3+) no_dst_sel wide_sdwa(cdna3+) wide_dpp(cdna3+) op_sel(gfx12)
    rows:
      - { name: v_cvt_pk_f32_fp8, op: { gfx942 gfx950: 86, gfx12: 110 }, aliases: { gfx12: v_cvt_pk_f32_fp8_fake16 v_cvt_pk_f32_fp8_t16 }, has: wide_dpp(gfx1251), run: small::widen_pair<Fp8> }
      - { name: v_cvt_pk_f32_bf8, op: { gfx942 gfx950: 87, gfx12: 111 }, aliases: { gfx12: v_cvt_pk_f32_bf8_fake16 v_cvt_pk_f32_bf8_t16 }, has: wide_dpp(gfx1251), run: small::widen_pair<Bf8> }

  # The vector unit computes these once, for a scalar register.
  - format: vop3
    args: dst:f32:sreg_no_exec src0:f32:ssrc
    has: clamp omod no_dpp approximate flushes
    rows:
      - { name: v_s_exp_f32, op: { gfx12: 640 }, run: float::exp2<f32> }
      - { name: v_s_log_f32, op: { gfx12: 642 }, run: float::log2<f32> }
      - { name: v_s_rcp_f32, op: { gfx12: 644 }, run: float::reciprocal<f32> }
      - { name: v_s_rsq_f32, op: { gfx12: 646 }, run: float::rsqrt<f32> }
      - { name: v_s_sqrt_f32, op: { gfx12: 648 }, run: float::sqrt<f32> }

  - format: vop3
    args: dst:f16:sreg_no_exec src0:f16:ssrc
    has: clamp omod no_dpp fake16 approximate
    rows:
      - { name: v_s_exp_f16, op: { gfx12: 641 }, run: float::exp2<F16> }
      - { name: v_s_log_f16, op: { gfx12: 643 }, run: float::log2<F16> }
      - { name: v_s_rcp_f16, op: { gfx12: 645 }, run: float::reciprocal<F16> }
      - { name: v_s_rsq_f16, op: { gfx12: 647 }, run: float::rsqrt<F16> }
      - { name: v_s_sqrt_f16, op: { gfx12: 649 }, run: float::sqrt<F16> }

  - format: vop1
    on: gfx125x
    args: dst:bf16 src0:bf16
    has: approximate
    rows:
      - { name: v_tanh_bf16, op: 74, run: float::tanh<Bf16> }
      - { name: v_rcp_bf16, op: 121, run: float::reciprocal<Bf16> }
      - { name: v_sqrt_bf16, op: 122, run: float::sqrt<Bf16> }
      - { name: v_rsq_bf16, op: 123, run: float::rsqrt<Bf16> }
      - { name: v_log_bf16, op: 124, run: float::log2<Bf16> }
      - { name: v_exp_bf16, op: 125, run: float::exp2<Bf16> }
      - { name: v_sin_bf16, op: 126, run: float::sine<Bf16> }
      - { name: v_cos_bf16, op: 127, run: float::cosine<Bf16> }

  - format: vop1
    on: gfx125x
    rows:
      - { name: v_cvt_f32_bf16, op: 114, args: dst:f32 src0:bf16, has: op_sel, run: convert::widen_bf16 }
      - { name: v_cvt_pk_f16_fp8, op: 117, args: dst:f16x2 src0:b16:plain, has: op_sel bare_without_dpp, run: small::widen_pair_to_halves<Fp8> }
      - { name: v_cvt_pk_f16_bf8, op: 118, args: dst:f16x2 src0:b16:plain, has: op_sel bare_without_dpp, run: small::widen_pair_to_halves<Bf8> }
      - { name: v_cvt_f16_fp8, op: 119, args: dst:f16 src0:b32:plain, has: result_op_sel byte_sel, run: small::widen_to_half<Fp8> }
      - { name: v_cvt_f16_bf8, op: 120, args: dst:f16 src0:b32:plain, has: result_op_sel byte_sel, run: small::widen_to_half<Bf8> }
