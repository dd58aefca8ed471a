# Vector arithmetic with three sources.

groups:
  - format: vop3
    args: dst:f32 src0:f32 src1:f32 src2:f32
    has: clamp omod
    rows:
      - { name: v_mad_f32, op: { gfx6-7 rdna1: 321, gfx8-9 !cdna3+: 449 }, has: flushes, run: float::multiply_add<f32> }
      - { name: v_mad_legacy_f32, op: { gfx6-7 rdna1: 320, gfx8-9 !cdna3+: 448 }, has: flushes, run: float::multiply_add_legacy }
      - { name: v_fma_f32, op: { gfx6-7 gfx10: 331, gfx8-9: 459, gfx11+: 531 }, run: float::fma<f32> }
      # RDNA4 7.2.4 says that this one and the cube instructions flush.
      - { name: v_fma_legacy_f32, op: { rdna2: 320, gfx11+: 521 }, renamed: { gfx11+: v_fma_dx9_zero_f32 }, has: no_dpp flushes(gfx12), run: float::fma_legacy }
      - { name: v_min3_f32, op: { gfx6-7 gfx10: 337, gfx8-9: 464, gfx11: 537, gfx12: 553 }, renamed: { gfx12: v_min3_num_f32 }, run: float::min3<f32> }
      - { name: v_max3_f32, op: { gfx6-7 gfx10: 340, gfx8-9: 467, gfx11: 540, gfx12: 554 }, renamed: { gfx12: v_max3_num_f32 }, run: float::max3<f32> }
      - { name: v_med3_f32, op: { gfx6-7 gfx10: 343, gfx8-9: 470, gfx11: 543, gfx12: 561 }, renamed: { gfx12: v_med3_num_f32 }, run: float::median<f32> }
      - { name: v_maxmin_f32, op: { gfx11: 606, gfx12: 617 }, renamed: { gfx12: v_maxmin_num_f32 }, run: float::max_then_min<f32> }
      - { name: v_minmax_f32, op: { gfx11: 607, gfx12: 616 }, renamed: { gfx12: v_minmax_num_f32 }, run: float::min_then_max<f32> }
      - { name: v_minimum3_f32, op: { gfx950: 680, gfx12: 557 }, run: float::minimum3<f32> }
      - { name: v_maximum3_f32, op: { gfx950: 681, gfx12: 558 }, run: float::maximum3<f32> }
      - { name: v_minimummaximum_f32, op: { gfx12: 620 }, run: float::minimum_then_maximum<f32> }
      - { name: v_maximumminimum_f32, op: { gfx12: 621 }, run: float::maximum_then_minimum<f32> }
      - { name: v_cubeid_f32, op: { gfx6-7 gfx10: 324, gfx8-9: 452, gfx11+: 524 }, has: flushes(gfx12), run: cube::face }
      - { name: v_cubesc_f32, op: { gfx6-7 gfx10: 325, gfx8-9: 453, gfx11+: 525 }, has: flushes(gfx12), run: cube::s_coordinate }
      - { name: v_cubetc_f32, op: { gfx6-7 gfx10: 326, gfx8-9: 454, gfx11+: 526 }, has: flushes(gfx12), run: cube::t_coordinate }
      - { name: v_cubema_f32, op: { gfx6-7 gfx10: 327, gfx8-9: 455, gfx11+: 527 }, has: flushes(gfx12), run: cube::major_axis }
      - { name: v_mullit_f32, op: { gfx6-7 gfx10: 336, gfx11+: 536 }, run: cube::multiply_for_lighting }
      - { name: v_div_fixup_f32, op: { gfx6-7 gfx10: 351, gfx8-9: 478, gfx11+: 551 }, has: no_dpp, run: division::fix_up<f32> }
      - { name: v_div_fmas_f32, op: { gfx6-7 gfx10: 367, gfx8-9: 482, gfx11+: 567 }, has: no_dpp, reads: vcc, run: division::fma_and_rescale<f32> }
      - { name: v_div_scale_f32, op: { gfx6-7 gfx10: 365, gfx8-9: 480, gfx11+: 764 }, args: dst:f32 carry_out:mask src0:f32 src1:f32 src2:f32, has: no_dpp, run: division::scale<f32> }

  - format: vop3
    args: dst:f64 src0:f64 src1:f64 src2:f64
    has: clamp omod
    rows:
      - { name: v_fma_f64, op: { gfx6-7 gfx10: 332, gfx8-9: 460, gfx11+: 532 }, has: wide_dpp(gfx1251), run: float::fma<f64> }
      - { name: v_div_fixup_f64, op: { gfx6-7 gfx10: 352, gfx8-9: 479, gfx11+: 552 }, has: wide_dpp(gfx1251), run: division::fix_up<f64> }
      - { name: v_div_fmas_f64, op: { gfx6-7 gfx10: 368, gfx8-9: 483, gfx11+: 568 }, reads: vcc, has: wide_dpp(gfx1251), run: division::fma_and_rescale<f64> }
      - { name: v_div_scale_f64, op: { gfx6-7 gfx10: 366, gfx8-9: 481, gfx11+: 765 }, args: dst:f64 carry_out:mask src0:f64 src1:f64 src2:f64, has: wide_dpp(gfx1251), run: division::scale<f64> }

  - format: vop3
    args: dst:f16 src0:f16 src1:f16 src2:f16
    has: clamp omod op_sel(gfx9-10 gfx12)
    rows:
      - { name: v_mad_f16, op: { gfx8: 490, gfx9: 515 }, has: flushes, run: float::multiply_add<F16> }
      - { name: v_fma_f16, op: { gfx8: 494, gfx9: 518, gfx10: 843, gfx11+: 584 }, run: float::fma<F16> }
      - { name: v_div_fixup_f16, op: { gfx8: 495, gfx9: 519, gfx10: 863, gfx11+: 596 }, run: division::fix_up<F16> }
      - { name: v_min3_f16, op: { gfx9: 500, gfx10: 849, gfx11: 585, gfx12: 555 }, renamed: { gfx12: v_min3_num_f16 }, run: float::min3<F16> }
      - { name: v_max3_f16, op: { gfx9: 503, gfx10: 852, gfx11: 588, gfx12: 556 }, renamed: { gfx12: v_max3_num_f16 }, run: float::max3<F16> }
      - { name: v_med3_f16, op: { gfx9: 506, gfx10: 855, gfx11: 591, gfx12: 562 }, renamed: { gfx12: v_med3_num_f16 }, run: float::median<F16> }
      - { name: v_maxmin_f16, op: { gfx11: 608, gfx12: 619 }, renamed: { gfx12: v_maxmin_num_f16 }, run: float::max_then_min<F16> }
      - { name: v_minmax_f16, op: { gfx11: 609, gfx12: 618 }, renamed: { gfx12: v_minmax_num_f16 }, run: float::min_then_max<F16> }
      - { name: v_minimum3_f16, op: { gfx12: 559 }, run: float::minimum3<F16> }
      - { name: v_maximum3_f16, op: { gfx12: 560 }, run: float::maximum3<F16> }
      - { name: v_minimummaximum_f16, op: { gfx12: 622 }, run: float::minimum_then_maximum<F16> }
      - { name: v_maximumminimum_f16, op: { gfx12: 623 }, run: float::maximum_then_minimum<F16> }

  # As on gfx8, these clear the upper half of the destination.
  - format: vop3
    args: dst:f16 src0:f16 src1:f16 src2:f16
    has: clamp
    rows:
      - { name: v_mad_legacy_f16, op: { gfx9: 490 }, has: omod flushes, run: float::multiply_add<F16> }
      - { name: v_fma_legacy_f16, op: { gfx9: 494 }, has: omod, run: float::fma<F16> }
      - { name: v_div_fixup_legacy_f16, op: { gfx9: 495 }, has: omod, run: division::fix_up<F16> }
      - { name: v_mad_legacy_u16, op: { gfx9: 491 }, args: dst:b16 src0:b16 src1:b16 src2:b16, run: "integer::multiply_add<u16,u16>" }
      - { name: v_mad_legacy_i16, op: { gfx9: 492 }, args: dst:b16 src0:b16 src1:b16 src2:b16, run: "integer::multiply_add<i16,i16>" }

  - format: vop3
    args: dst:b32 src0:b32 src1:b32 src2:b32
    rows:
      - { name: v_mad_i32_i24, op: { gfx6-7 gfx10: 322, gfx8-9: 450, gfx11+: 522 }, has: clamp, run: integer::multiply_add_24<i32> }
      - { name: v_mad_u32_u24, op: { gfx6-7 gfx10: 323, gfx8-9: 451, gfx11+: 523 }, has: clamp, run: integer::multiply_add_24<u32> }
      - { name: v_mad_u32, op: { gfx125x: 565 }, has: no_dpp wide_dpp(gfx1251), run: "integer::multiply_add<u32,u32>" }
      - { name: v_add_max_i32, op: { gfx125x: 606 }, has: clamp, run: integer::add_then_max<i32> }
      - { name: v_add_max_u32, op: { gfx125x: 607 }, has: clamp, run: integer::add_then_max<u32> }
      - { name: v_add_min_i32, op: { gfx125x: 608 }, has: clamp, run: integer::add_then_min<i32> }
      - { name: v_add_min_u32, op: { gfx125x: 609 }, has: clamp, run: integer::add_then_min<u32> }
      - { name: v_add3_u32, op: { gfx9: 511, gfx10: 877, gfx11+: 597 }, aliases: { gfx11+: v_add3_nc_u32 }, run: integer::add3 }
      - { name: v_xad_u32, op: { gfx9: 499, gfx10: 837, gfx11+: 581 }, aliases: { gfx11+: v_xor_add_u32 }, run: integer::xor_then_add }
      - { name: v_lshl_add_u32, op: { gfx9: 509, gfx10: 838, gfx11+: 582 }, run: integer::shift_then_add<u32> }
      - { name: v_lshl_add_u64, op: { cdna3+: 520, gfx125x: 594 }, args: dst:b64 src0:b64 src1:b32 src2:b64, has: wide_dpp(gfx1251), run: integer::shift_then_add<u64> }
      - { name: v_add_lshl_u32, op: { gfx9: 510, gfx10: 839, gfx11+: 583 }, run: integer::add_then_shift }
      - { name: v_min3_i32, op: { gfx6-7 gfx10: 338, gfx8-9: 465, gfx11+: 538 }, run: integer::min3<i32> }
      - { name: v_min3_u32, op: { gfx6-7 gfx10: 339, gfx8-9: 466, gfx11+: 539 }, run: integer::min3<u32> }
      - { name: v_max3_i32, op: { gfx6-7 gfx10: 341, gfx8-9: 468, gfx11+: 541 }, run: integer::max3<i32> }
      - { name: v_max3_u32, op: { gfx6-7 gfx10: 342, gfx8-9: 469, gfx11+: 542 }, run: integer::max3<u32> }
      - { name: v_med3_i32, op: { gfx6-7 gfx10: 344, gfx8-9: 471, gfx11+: 544 }, run: integer::median<i32> }
      - { name: v_med3_u32, op: { gfx6-7 gfx10: 345, gfx8-9: 472, gfx11+: 545 }, run: integer::median<u32> }
      - { name: v_maxmin_u32, op: { gfx11+: 610 }, run: integer::max_then_min<u32> }
      - { name: v_minmax_u32, op: { gfx11+: 611 }, run: integer::min_then_max<u32> }
      - { name: v_maxmin_i32, op: { gfx11+: 612 }, run: integer::max_then_min<i32> }
      - { name: v_minmax_i32, op: { gfx11+: 613 }, run: integer::min_then_max<i32> }
      - { name: v_bfe_u32, op: { gfx6-7 gfx10: 328, gfx8-9: 456, gfx11+: 528 }, run: bits::extract<u32> }
      - { name: v_bfe_i32, op: { gfx6-7 gfx10: 329, gfx8-9: 457, gfx11+: 529 }, run: bits::extract<i32> }
      - { name: v_bfi_b32, op: { gfx6-7 gfx10: 330, gfx8-9: 458, gfx11+: 530 }, run: bits::insert }
      - { name: v_perm_b32, op: { gfx8-9: 493, gfx10: 836, gfx11+: 580 }, run: bits::permute_bytes }
      - { name: v_lshl_or_b32, op: { gfx9: 512, gfx10: 879, gfx11+: 598 }, run: bits::shift_then_or }
      - { name: v_and_or_b32, op: { gfx9: 513, gfx10: 881, gfx11+: 599 }, run: bits::and_then_or }
      - { name: v_or3_b32, op: { gfx9: 514, gfx10: 882, gfx11+: 600 }, run: bits::or3 }
      - { name: v_xor3_b32, op: { gfx10: 376, gfx11+: 576 }, run: bits::xor3 }
      - { name: v_bitop3_b32, op: { gfx950 gfx125x: 564 }, has: bitop3, run: bits::truth_table<u32> }
      - { name: v_lerp_u8, op: { gfx6-7 gfx10: 333, gfx8-9: 461, gfx11+: 533 }, run: dot::average_bytes }
      - { name: v_sad_u8, op: { gfx6-7 gfx10: 346, gfx8-9: 473, gfx11+: 546 }, has: clamp, run: dot::differences<8> }
      - { name: v_sad_u16, op: { gfx6-7 gfx10: 348, gfx8-9: 475, gfx11+: 548 }, has: clamp, run: dot::differences<16> }
      - { name: v_sad_u32, op: { gfx6-7 gfx10: 349, gfx8-9: 476, gfx11+: 549 }, has: clamp, run: dot::differences<32> }
      - { name: v_sad_hi_u8, op: { gfx6-7 gfx10: 347, gfx8-9: 474, gfx11+: 547 }, has: clamp, run: dot::differences_high }
      - { name: v_msad_u8, op: { gfx6-7 gfx10: 369, gfx8-9: 484, gfx11+: 569 }, has: clamp, run: dot::masked_differences }
      - { name: v_cvt_pk_u8_f32, op: { gfx6-7 gfx10: 350, gfx8-9: 477, gfx11+: 550 }, args: dst:b32 src0:f32 src1:b32 src2:b32, has: clamp, run: convert::insert_byte }
      - { name: v_ashr_pk_i8_i32, op: { gfx950: 613, gfx125x: 656 }, args: dst:b16 src0:b32 src1:b32 src2:b32, has: op_sel fake16, run: convert::shift_and_pack<i8> }
      - { name: v_ashr_pk_u8_i32, op: { gfx950: 614, gfx125x: 657 }, args: dst:b16 src0:b32 src1:b32 src2:b32, has: op_sel fake16, run: convert::shift_and_pack<u8> }

  - format: vop3
    args: { gfx6-10: dst:b32 src0:b32 src1:b32 src2:b32, gfx11+: dst:b32 src0:b32 src1:b32 src2:b16 }
    has: op_sel(gfx9-10 gfx12) clamp(gfx9+)
    rows:
      - { name: v_alignbit_b32, op: { gfx6-7 gfx10: 334, gfx8-9: 462, gfx11+: 534 }, run: bits::align<1> }
      - { name: v_alignbyte_b32, op: { gfx6-7 gfx10: 335, gfx8-9: 463, gfx11+: 535 }, run: bits::align<8> }

  - format: vop3
    args: dst:b16 src0:b16 src1:b16 src2:b16
    has: clamp op_sel(gfx9-10 gfx12)
    rows:
      - { name: v_mad_u16, op: { gfx8: 491, gfx9: 516, gfx10: 832, gfx11+: 577 }, run: "integer::multiply_add<u16,u16>" }
      - { name: v_mad_i16, op: { gfx8: 492, gfx9: 517, gfx10: 862, gfx11+: 595 }, run: "integer::multiply_add<i16,i16>" }
      - { name: v_mad_u32_u16, op: { gfx9: 497, gfx10: 883, gfx11+: 601 }, args: dst:b32 src0:b16 src1:b16 src2:b32, run: "integer::multiply_add<u16,u32>" }
      - { name: v_mad_i32_i16, op: { gfx9: 498, gfx10: 885, gfx11+: 602 }, args: dst:b32 src0:b16 src1:b16 src2:b32, run: "integer::multiply_add<i16,i32>" }
      - { name: v_min3_i16, op: { gfx9: 501, gfx10: 850, gfx11+: 586 }, run: integer::min3<i16> }
      - { name: v_min3_u16, op: { gfx9: 502, gfx10: 851, gfx11+: 587 }, run: integer::min3<u16> }
      - { name: v_max3_i16, op: { gfx9: 504, gfx10: 853, gfx11+: 589 }, run: integer::max3<i16> }
      - { name: v_max3_u16, op: { gfx9: 505, gfx10: 854, gfx11+: 590 }, run: integer::max3<u16> }
      - { name: v_med3_i16, op: { gfx9: 507, gfx10: 856, gfx11+: 592 }, run: integer::median<i16> }
      - { name: v_med3_u16, op: { gfx9: 508, gfx10: 857, gfx11+: 593 }, run: integer::median<u16> }

  - format: vop3
    args: dst:b16 src0:b16 src1:b16 src2:b16
    rows:
      - { name: v_bitop3_b16, op: { gfx950 gfx125x: 563 }, has: op_sel bitop3, run: bits::truth_table<u16> }
      # RDNA3 7.2.1 gives the rule for inline constants, and 7.2.4 that for denormals.
      - { name: v_dot2_f16_f16, op: { gfx11 rdna4: 614 }, args: dst:f16 src0:f16x2 src1:f16x2 src2:f16, has: addend_op_sel approximate repeats_inline, run: "dot::floats<F16,F16>" }
      - { name: v_dot2_bf16_bf16, op: { gfx11 rdna4: 615 }, args: dst:bf16 src0:bf16x2 src1:bf16x2 src2:bf16, has: addend_op_sel approximate repeats_inline flushes, run: "dot::floats<Bf16,Bf16>" }

  - format: vop3
    args: dst:b64 carry_out:mask src0:b32 src1:b32 src2:b64
    has: clamp
    rows:
      - { name: v_mad_u64_u32, op: { gfx7 gfx10: 374, gfx8-9: 488, gfx11+: 766 }, renamed: { gfx12: v_mad_co_u64_u32 }, has: wide_dpp(gfx1251), run: "integer::multiply_add_wide<u32,u64>" }
      - { name: v_mad_i64_i32, op: { gfx7 gfx10: 375, gfx8-9: 489, gfx11+: 767 }, renamed: { gfx12: v_mad_co_i64_i32 }, args: dst:b64 carry_out:mask src0:b32 src1:b32 src2:i64, has: wide_dpp(gfx1251), run: "integer::multiply_add_wide<i32,i64>" }
      - { name: v_mad_nc_u64_u32, op: { gfx125x: 762 }, args: dst:b64 src0:b32 src1:b32 src2:b64, has: wide_dpp(gfx1251), run: "integer::multiply_add<u32,u64>" }
      - { name: v_mad_nc_i64_i32, op: { gfx125x: 763 }, args: dst:b64 src0:b32 src1:b32 src2:i64, has: wide_dpp(gfx1251), run: "integer::multiply_add<i32,i64>" }

  - format: vop3
    args: dst:b64 src0:b64 src1:b32 src2:b64
    has: clamp
    rows:
      - { name: v_qsad_pk_u16_u8, op: { gfx7 gfx10: 370, gfx8-9: 485, gfx11+: 570 }, run: dot::four_differences<false> }
      - { name: v_mqsad_pk_u16_u8, op: { gfx6-7 gfx10: 371, gfx8-9: 486, gfx11+: 571 }, run: dot::four_differences<true> }
      - { name: v_mqsad_u32_u8, op: { gfx7 gfx10: 373, gfx8-9: 487, gfx11+: 573 }, args: dst:b128 src0:b64 src1:b32 src2:b128:vgpr, run: lanes::four_wide_differences }

  - format: vop3
    args: dst:b32:rw src0:b32:vgpr src1:b32:ssrc src2:b32:ssrc
    has: no_dpp op_sel_pair
    rows:
      - { name: v_permlane16_b32, op: { gfx10: 887, gfx11+: 603 }, run: lanes::permute_rows<false> }
      - { name: v_permlanex16_b32, op: { gfx10: 888, gfx11+: 604 }, run: lanes::permute_rows<true> }
      - { name: v_permlane16_var_b32, op: { gfx12: 783 }, args: dst:b32:rw src0:b32:vgpr src1:b32:vgpr, run: lanes::permute_rows<false> }
      - { name: v_permlanex16_var_b32, op: { gfx12: 784 }, args: dst:b32:rw src0:b32:vgpr src1:b32:vgpr, run: lanes::permute_rows<true> }

  - format: vop3
    on: gfx125x
    args: dst:b32 src0:b32:vgpr src1:b32:ssrc src2:b32:ssrc
    has: no_dpp
    rows:
      - { name: v_permlane_bcast_b32, op: 624, run: lanes::broadcast }
      - { name: v_permlane_up_b32, op: 625, run: lanes::shift_up }
      - { name: v_permlane_down_b32, op: 626, run: lanes::shift_down }
      - { name: v_permlane_xor_b32, op: 627, run: lanes::exchange_by_xor }
      - { name: v_permlane_idx_gen_b32, op: 788, args: dst:b32 src0:b32:vgpr src1:b32:ssrc, run: bits::lane_in_group }

  # Each of the third source's 16 numbers picks one of the 16 entries of the first two.
  - format: vop3
    on: gfx125x
    rows:
      - { name: v_perm_pk16_b4_u4, op: 575, args: dst:b64 src0:b32 src1:b32 src2:b32x2, run: lanes::look_up<4> }
      - { name: v_perm_pk16_b6_u4, op: 578, args: dst:b96 src0:b32 src1:b64 src2:b32x2, run: lanes::look_up<6> }
      - { name: v_perm_pk16_b8_u4, op: 579, args: dst:b128 src0:b64 src1:b64 src2:b32x2, run: lanes::look_up<8> }
