# The local and global data shares.

families:
  # What the 32- and 64-bit operations have in common, with and without a result.
  lds_atomics:
    - { stem: add, kind: u, op: 0, run: integer::add, sign: u }
    - { stem: sub, kind: u, op: 1, run: integer::subtract, sign: u }
    - { stem: rsub, kind: u, op: 2, also: { gfx12: subrev }, run: integer::subtract_from, sign: u }
    - { stem: inc, kind: u, op: 3, run: integer::increment, sign: u }
    - { stem: dec, kind: u, op: 4, run: integer::decrement, sign: u }
    - { stem: min, kind: i, op: 5, run: integer::min, sign: i }
    - { stem: max, kind: i, op: 6, run: integer::max, sign: i }
    - { stem: min, kind: u, op: 7, run: integer::min, sign: u }
    - { stem: max, kind: u, op: 8, run: integer::max, sign: u }
    - { stem: and, kind: b, op: 9, run: bits::and, sign: u }
    - { stem: or, kind: b, op: 10, run: bits::or, sign: u }
    - { stem: xor, kind: b, op: 11, run: bits::xor, sign: u }
    - { stem: min, new: { gfx12: min_num }, kind: f, op: 18, run: float_atomic::min, sign: f }
    - { stem: max, new: { gfx12: max_num }, kind: f, op: 19, run: float_atomic::max, sign: f }

groups:
  - format: ds
    has: atomic
    rows:
      - { name: "ds_{stem}_{kind}32", each: lds_atomics, op: 0, renamed: "ds_{new}_f32", aliases: "ds_{also}_u32", args: addr:b32 data0:b32, run: "{run}<{sign}32>" }
      - { name: "ds_{stem}_rtn_{kind}32", each: lds_atomics, op: 32, renamed: "ds_{new}_rtn_f32", aliases: "ds_{also}_rtn_u32", args: dst:b32 addr:b32 data0:b32, run: "{run}<{sign}32>" }
      - { name: "ds_{stem}_{kind}64", each: lds_atomics, op: 64, renamed: "ds_{new}_f64", aliases: "ds_{also}_u64", args: addr:b32 data0:b64, run: "{run}<{sign}64>" }
      - { name: "ds_{stem}_rtn_{kind}64", each: lds_atomics, op: 96, renamed: "ds_{new}_rtn_f64", aliases: "ds_{also}_rtn_u64", args: dst:b64 addr:b32 data0:b64, run: "{run}<{sign}64>" }

  # The second operand is in LDS too, at a distance that the offset gives.
  - format: ds
    args: addr:b32
    has: atomic source_in_lds
    rows:
      - { name: "ds_{stem}_src2_{kind}32", each: lds_atomics, op: { gfx6-9 rdna1 !cdna2+: 128 }, run: "{run}<{sign}32>" }
      - { name: "ds_{stem}_src2_{kind}64", each: lds_atomics, op: { gfx6-9 rdna1 !cdna2+: 192 }, run: "{run}<{sign}64>" }
      - { name: ds_write_src2_b32, op: { gfx6-9 rdna1 !cdna2+: 141 }, run: bits::second<u32> }
      - { name: ds_write_src2_b64, op: { gfx6-9 rdna1 !cdna2+: 205 }, run: bits::second<u64> }
      - { name: ds_add_src2_f32, op: { gfx8-9 rdna1 !cdna2+: 149 }, run: float_atomic::add<f32> }

  - format: ds
    args: addr:b32 data0:b32
    has: atomic
    rows:
      - { name: ds_add_f32, op: { gfx8+: 21 }, run: float_atomic::add<f32> }
      - { name: ds_add_f64, op: { cdna2+: 92, gfx125x: 84 }, args: addr:b32 data0:b64, run: float_atomic::add<f64> }
      - { name: ds_pk_add_f16, op: { cdna3+: 23, gfx12: 154 }, run: float_atomic::add_pair<F16> }
      - { name: ds_pk_add_bf16, op: { cdna3+: 24, gfx12: 155 }, run: float_atomic::add_pair<Bf16> }
      - { name: ds_cond_sub_u32, op: { gfx12: 152 }, run: integer::subtract_if_enough }
      - { name: ds_sub_clamp_u32, op: { gfx12: 153 }, run: integer::subtract_to_zero }

  - format: ds
    args: dst:b32 addr:b32 data0:b32
    has: atomic
    rows:
      - { name: ds_wrxchg_rtn_b32, op: 45, renamed: { gfx11+: ds_storexchg_rtn_b32 }, run: bits::second<u32> }
      - { name: ds_wrxchg_rtn_b64, op: 109, renamed: { gfx11+: ds_storexchg_rtn_b64 }, args: dst:b64 addr:b32 data0:b64, run: bits::second<u64> }
      - { name: ds_add_rtn_f32, op: { gfx8-9: 53, gfx10: 85, gfx11+: 121 }, run: float_atomic::add<f32> }
      - { name: ds_add_rtn_f64, op: { cdna2+: 124, gfx125x: 116 }, args: dst:b64 addr:b32 data0:b64, run: float_atomic::add<f64> }
      - { name: ds_pk_add_rtn_f16, op: { cdna3+: 183, gfx12: 170 }, run: float_atomic::add_pair<F16> }
      - { name: ds_pk_add_rtn_bf16, op: { cdna3+: 184, gfx12: 171 }, run: float_atomic::add_pair<Bf16> }
      - { name: ds_cond_sub_rtn_u32, op: { gfx12: 168 }, run: integer::subtract_if_enough }
      - { name: ds_sub_clamp_rtn_u32, op: { gfx12: 169 }, run: integer::subtract_to_zero }
      - { name: ds_condxchg32_rtn_b64, op: { gfx7+: 126 }, args: dst:b64 addr:b32 data0:b64, run: bits::exchange_flagged_words }

  # `cmpst` takes the value to compare with first, and `cmpstore` second.
  - format: ds
    args: addr:b32 data0:b32 data1:b32
    has: atomic
    rows:
      - { name: ds_mskor_b32, op: 12, run: bits::mask_then_or<u32> }
      - { name: ds_cmpst_b32, op: { gfx6-10: 16 }, has: reversed, run: compare::swap_if_equal<u32> }
      - { name: ds_cmpst_f32, op: { gfx6-10: 17 }, has: reversed, run: float_atomic::swap_if_equal<f32> }
      - { name: ds_cmpstore_b32, op: { gfx11+: 16 }, run: compare::swap_if_equal<u32> }
      - { name: ds_cmpstore_f32, op: { gfx11: 17 }, run: float_atomic::swap_if_equal<f32> }

  - format: ds
    args: addr:b32 data0:b64 data1:b64
    has: atomic
    rows:
      - { name: ds_mskor_b64, op: 76, run: bits::mask_then_or<u64> }
      - { name: ds_cmpst_b64, op: { gfx6-10: 80 }, has: reversed, run: compare::swap_if_equal<u64> }
      - { name: ds_cmpst_f64, op: { gfx6-10: 81 }, has: reversed, run: float_atomic::swap_if_equal<f64> }
      - { name: ds_cmpstore_b64, op: { gfx11+: 80 }, run: compare::swap_if_equal<u64> }
      - { name: ds_cmpstore_f64, op: { gfx11: 81 }, run: float_atomic::swap_if_equal<f64> }

  - format: ds
    args: dst:b32 addr:b32 data0:b32 data1:b32
    has: atomic
    rows:
      - { name: ds_mskor_rtn_b32, op: 44, run: bits::mask_then_or<u32> }
      - { name: ds_cmpst_rtn_b32, op: { gfx6-10: 48 }, has: reversed, run: compare::swap_if_equal<u32> }
      - { name: ds_cmpst_rtn_f32, op: { gfx6-10: 49 }, has: reversed, run: float_atomic::swap_if_equal<f32> }
      - { name: ds_cmpstore_rtn_b32, op: { gfx11+: 48 }, run: compare::swap_if_equal<u32> }
      - { name: ds_cmpstore_rtn_f32, op: { gfx11: 49 }, run: float_atomic::swap_if_equal<f32> }
      - { name: ds_wrap_rtn_b32, op: { gfx7-11: 52 }, run: integer::subtract_or_add }

  - format: ds
    args: dst:b64 addr:b32 data0:b64 data1:b64
    has: atomic
    rows:
      - { name: ds_mskor_rtn_b64, op: 108, run: bits::mask_then_or<u64> }
      - { name: ds_cmpst_rtn_b64, op: { gfx6-10: 112 }, has: reversed, run: compare::swap_if_equal<u64> }
      - { name: ds_cmpst_rtn_f64, op: { gfx6-10: 113 }, has: reversed, run: float_atomic::swap_if_equal<f64> }
      - { name: ds_cmpstore_rtn_b64, op: { gfx11+: 112 }, run: compare::swap_if_equal<u64> }
      - { name: ds_cmpstore_rtn_f64, op: { gfx11: 113 }, run: float_atomic::swap_if_equal<f64> }

  - format: ds
    args: dst:b32 addr:b32
    rows:
      - { name: ds_read_b32, op: 54, renamed: { gfx11+: ds_load_b32 }, run: access::load<u32> }
      - { name: ds_read_b64, op: 118, renamed: { gfx11+: ds_load_b64 }, args: dst:b64 addr:b32, run: access::load<u32> }
      - { name: ds_read_b96, op: { gfx7+: 254 }, renamed: { gfx11+: ds_load_b96 }, args: dst:b96 addr:b32, run: access::load<u32> }
      - { name: ds_read_b128, op: { gfx7+: 255 }, renamed: { gfx11+: ds_load_b128 }, args: dst:b128 addr:b32, run: access::load<u32> }
      - { name: ds_read_i8, op: 57, renamed: { gfx11+: ds_load_i8 }, run: access::load<i8> }
      - { name: ds_read_u8, op: 58, renamed: { gfx11+: ds_load_u8 }, run: access::load<u8> }
      - { name: ds_read_i16, op: 59, renamed: { gfx11+: ds_load_i16 }, run: access::load<i16> }
      - { name: ds_read_u16, op: 60, renamed: { gfx11+: ds_load_u16 }, run: access::load<u16> }
      - { name: ds_read_addtid_b32, op: { gfx9: 182, gfx10+: 177 }, renamed: { gfx11+: ds_load_addtid_b32 }, args: dst:b32, has: by_lane, reads: m0, run: access::load<u32> }

  - format: ds
    args: dst:b32:rw addr:b32
    rows:
      - { name: ds_read_u8_d16, op: { gfx9: 86, gfx10+: 162 }, renamed: { gfx11+: ds_load_u8_d16 }, run: "access::load_half<u8,0>" }
      - { name: ds_read_u8_d16_hi, op: { gfx9: 87, gfx10+: 163 }, renamed: { gfx11+: ds_load_u8_d16_hi }, run: "access::load_half<u8,1>" }
      - { name: ds_read_i8_d16, op: { gfx9: 88, gfx10+: 164 }, renamed: { gfx11+: ds_load_i8_d16 }, run: "access::load_half<i8,0>" }
      - { name: ds_read_i8_d16_hi, op: { gfx9: 89, gfx10+: 165 }, renamed: { gfx11+: ds_load_i8_d16_hi }, run: "access::load_half<i8,1>" }
      - { name: ds_read_u16_d16, op: { gfx9: 90, gfx10+: 166 }, renamed: { gfx11+: ds_load_u16_d16 }, run: "access::load_half<u16,0>" }
      - { name: ds_read_u16_d16_hi, op: { gfx9: 91, gfx10+: 167 }, renamed: { gfx11+: ds_load_u16_d16_hi }, run: "access::load_half<u16,1>" }

  - format: ds
    args: addr:b32 data0:b32
    has: store
    rows:
      - { name: ds_write_b32, op: 13, renamed: { gfx11+: ds_store_b32 }, run: access::store<u32> }
      - { name: ds_write_b64, op: 77, renamed: { gfx11+: ds_store_b64 }, args: addr:b32 data0:b64, run: access::store<u32> }
      - { name: ds_write_b96, op: { gfx7+: 222 }, renamed: { gfx11+: ds_store_b96 }, args: addr:b32 data0:b96, run: access::store<u32> }
      - { name: ds_write_b128, op: { gfx7+: 223 }, renamed: { gfx11+: ds_store_b128 }, args: addr:b32 data0:b128, run: access::store<u32> }
      - { name: ds_write_b8, op: 30, renamed: { gfx11+: ds_store_b8 }, run: access::store<u8> }
      - { name: ds_write_b16, op: 31, renamed: { gfx11+: ds_store_b16 }, run: access::store<u16> }
      - { name: ds_write_b8_d16_hi, op: { gfx9: 84, gfx10+: 160 }, renamed: { gfx11+: ds_store_b8_d16_hi }, run: access::store_high<u8> }
      - { name: ds_write_b16_d16_hi, op: { gfx9: 85, gfx10+: 161 }, renamed: { gfx11+: ds_store_b16_d16_hi }, run: access::store_high<u16> }
      - { name: ds_write_addtid_b32, op: { gfx9: 29, gfx10+: 176 }, renamed: { gfx11+: ds_store_addtid_b32 }, args: data0:b32, has: by_lane, reads: m0, run: access::store<u32> }

  # The offsets count elements, or 64 of them.
  - format: ds
    has: two_offsets
    rows:
      - { name: ds_read2_b32, op: 55, renamed: { gfx11+: ds_load_2addr_b32 }, args: dst:b64 addr:b32, run: lds::read2_write2<1> }
      - { name: ds_read2st64_b32, op: 56, renamed: { gfx11+: ds_load_2addr_stride64_b32 }, args: dst:b64 addr:b32, run: lds::read2_write2<64> }
      - { name: ds_read2_b64, op: 119, renamed: { gfx11+: ds_load_2addr_b64 }, args: dst:b128 addr:b32, run: lds::read2_write2<1> }
      - { name: ds_read2st64_b64, op: 120, renamed: { gfx11+: ds_load_2addr_stride64_b64 }, args: dst:b128 addr:b32, run: lds::read2_write2<64> }
      - { name: ds_write2_b32, op: 14, renamed: { gfx11+: ds_store_2addr_b32 }, args: addr:b32 data0:b32 data1:b32, has: store, run: lds::read2_write2<1> }
      - { name: ds_write2st64_b32, op: 15, renamed: { gfx11+: ds_store_2addr_stride64_b32 }, args: addr:b32 data0:b32 data1:b32, has: store, run: lds::read2_write2<64> }
      - { name: ds_write2_b64, op: 78, renamed: { gfx11+: ds_store_2addr_b64 }, args: addr:b32 data0:b64 data1:b64, has: store, run: lds::read2_write2<1> }
      - { name: ds_write2st64_b64, op: 79, renamed: { gfx11+: ds_store_2addr_stride64_b64 }, args: addr:b32 data0:b64 data1:b64, has: store, run: lds::read2_write2<64> }
      - { name: ds_wrxchg2_rtn_b32, op: 46, renamed: { gfx11+: ds_storexchg_2addr_rtn_b32 }, args: dst:b64 addr:b32 data0:b32 data1:b32, has: store, run: lds::read2_write2<1> }
      - { name: ds_wrxchg2st64_rtn_b32, op: 47, renamed: { gfx11+: ds_storexchg_2addr_stride64_rtn_b32 }, args: dst:b64 addr:b32 data0:b32 data1:b32, has: store, run: lds::read2_write2<64> }
      - { name: ds_wrxchg2_rtn_b64, op: 110, renamed: { gfx11+: ds_storexchg_2addr_rtn_b64 }, args: dst:b128 addr:b32 data0:b64 data1:b64, has: store, run: lds::read2_write2<1> }
      - { name: ds_wrxchg2st64_rtn_b64, op: 111, renamed: { gfx11+: ds_storexchg_2addr_stride64_rtn_b64 }, args: dst:b128 addr:b32 data0:b64 data1:b64, has: store, run: lds::read2_write2<64> }

  - format: ds
    args: dst:b32 addr:b32 data0:b32
    rows:
      - { name: ds_nop, op: { gfx7+: 20 }, args: "", has: no_offset no_gds, run: wait::nothing }
      - { name: ds_swizzle_b32, op: { gfx6-7 gfx10+: 53, gfx8-9: 61 }, args: dst:b32 addr:b32, has: swizzle, run: lds::swizzle }
      - { name: ds_permute_b32, op: { gfx8-9: 62, gfx10+: 178 }, has: no_gds, run: lds::permute }
      - { name: ds_bpermute_b32, op: { gfx8-9: 63, gfx10+: 179 }, has: no_gds, run: lds::bpermute<false> }
      - { name: ds_bpermute_fi_b32, op: { gfx12: 205 }, has: no_gds, run: lds::bpermute<true> }
      # In LDS the offset is the whole address (CDNA3 and RDNA4, DS_APPEND). The base in M0 that older manuals add is for GDS.
      - { name: ds_consume, op: { gfx6-7 gfx10+: 61, gfx8-9: 189 }, args: dst:b32, run: lds::count<-1> }
      - { name: ds_append, op: { gfx6-7 gfx10+: 62, gfx8-9: 190 }, args: dst:b32, run: lds::count<1> }

  # Loads that transpose a matrix.
  - format: ds
    args: dst:b64 addr:b32
    rows:
      - { name: ds_read_b64_tr_b4, op: { gfx950: 224 }, run: "transpose::from_lds<4,16>" }
      - { name: ds_read_b64_tr_b8, op: { gfx950: 226 }, run: "transpose::from_lds<8,8>" }
      - { name: ds_read_b64_tr_b16, op: { gfx950: 227 }, run: "transpose::from_lds<16,4>" }
      - { name: ds_read_b96_tr_b6, op: { gfx950: 225 }, args: dst:b96 addr:b32, has: unaligned, run: "transpose::from_lds<6,16>" }
      - { name: ds_load_tr4_b64, op: { gfx125x: 250 }, aliases: ds_load_b64_tr_b4 }
      - { name: ds_load_tr6_b96, op: { gfx125x: 251 }, aliases: ds_load_b96_tr_b6, args: dst:b96 addr:b32, has: unaligned }
      - { name: ds_load_tr8_b64, op: { gfx125x: 253 }, aliases: ds_load_b64_tr_b8 ds_load_tr_b64, run: transpose::paired_squares_from_lds }
      - { name: ds_load_tr16_b128, op: { gfx125x: 252 }, aliases: ds_load_b128_tr_b16 ds_load_tr_b128, args: dst:b128 addr:b32, run: transpose::squares_from_lds<16> }

  # Barriers that are words of LDS.
  - format: ds
    has: atomic
    rows:
      - { name: ds_atomic_barrier_arrive_rtn_b64, op: { gfx125x: 117 }, args: dst:b64 addr:b32 data0:b64 }
      - { name: ds_atomic_async_barrier_arrive_b64, op: { gfx125x: 86 }, args: addr:b32 }

  - format: ds
    has: gds_only
    rows:
      - { name: ds_gws_sema_release_all, op: { gfx7 gfx10-11: 24, gfx8-9: 152 } }
      - { name: ds_gws_sema_v, op: { gfx6-7 gfx10-11: 26, gfx8-9: 154 } }
      - { name: ds_gws_sema_p, op: { gfx6-7 gfx10-11: 28, gfx8-9: 156 } }
      - { name: ds_gws_init, op: { gfx6-7 gfx10-11: 25, gfx8-9: 153 }, args: data0:b32, has: even_data }
      - { name: ds_gws_sema_br, op: { gfx6-7 gfx10-11: 27, gfx8-9: 155 }, args: data0:b32, has: even_data }
      - { name: ds_gws_barrier, op: { gfx6-7 gfx10-11: 29, gfx8-9: 157 }, args: data0:b32, has: even_data }
      - { name: ds_ordered_count, op: { gfx6-7 gfx10-11: 63, gfx8-9 !cdna2+: 191 }, args: dst:b32 addr:b32, has: graphics }
      - { name: ds_add_gs_reg_rtn, op: { gfx11: 122 }, args: dst:b64 data0:b32, has: graphics }
      - { name: ds_sub_gs_reg_rtn, op: { gfx11: 123 }, args: dst:b64 data0:b32, has: graphics }

  - format: ds
    args: dst:b32 addr:b32:rw data0:b32 data1:b256
    has: no_gds graphics
    rows:
      - { name: ds_bvh_stack_rtn_b32, op: { gfx11: 173, rdna4: 224 }, renamed: { gfx12: ds_bvh_stack_push4_pop1_rtn_b32 }, args: dst:b32 addr:b32:rw data0:b32 data1:b128 }
      - { name: ds_bvh_stack_push8_pop1_rtn_b32, op: { rdna4: 225 } }
      - { name: ds_bvh_stack_push8_pop2_rtn_b64, op: { rdna4: 226 }, args: dst:b64 addr:b32:rw data0:b32 data1:b256 }
