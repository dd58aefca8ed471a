# Buffer memory. The loads, stores and atomics of flat.yaml are these families too.

families:
  loads:
    - { stem: ubyte, op: { gfx8-9 gfx11+: 16, gfx6-7 gfx10: 8 }, new: { gfx11+: u8 }, type: b32, has: to_lds, size: { gfx125x: one_byte }, run: load<u8> }
    - { stem: sbyte, op: { gfx8-9 gfx11+: 17, gfx6-7 gfx10: 9 }, new: { gfx11+: i8 }, type: b32, has: to_lds, size: { gfx125x: one_byte }, run: load<i8> }
    - { stem: ushort, op: { gfx8-9 gfx11+: 18, gfx6-7 gfx10: 10 }, new: { gfx11+: u16 }, type: b32, has: to_lds, size: { gfx125x: two_bytes }, run: load<u16> }
    - { stem: sshort, op: { gfx8-9 gfx11+: 19, gfx6-7 gfx10: 11 }, new: { gfx11+: i16 }, type: b32, has: to_lds, size: { gfx125x: two_bytes }, run: load<i16> }
    - { stem: dword, op: { gfx8-9 gfx11+: 20, gfx6-7 gfx10: 12 }, new: { gfx11+: b32 }, type: b32, has: to_lds, run: load<u32> }
    - { stem: dwordx2, op: { gfx8-9 gfx11+: 21, gfx6-7 gfx10: 13 }, new: { gfx11+: b64 }, type: b64, run: load<u32> }
    - { stem: dwordx3, op: { gfx8-9 gfx11+: 22, gfx6-7 gfx10: 15 }, new: { gfx11+: b96 }, type: b96, has: { gfx950: to_lds }, run: load_wide<3> }
    - { stem: dwordx4, op: { gfx8-9 gfx11+: 23, gfx6-7 gfx10: 14 }, new: { gfx11+: b128 }, type: b128, has: { gfx950: to_lds }, run: load_wide<4> }
    - { stem: ubyte_d16, op: { gfx9-10: 32, gfx11+: 30 }, new: { gfx11+: d16_u8 }, type: b32:rw, size: { gfx125x: one_byte }, run: "load_half<u8,0>" }
    - { stem: ubyte_d16_hi, op: { gfx9+: 33 }, new: { gfx11+: d16_hi_u8 }, type: b32:rw, size: { gfx125x: one_byte }, run: "load_half<u8,1>" }
    - { stem: sbyte_d16, op: { gfx9-10: 34, gfx11+: 31 }, new: { gfx11+: d16_i8 }, type: b32:rw, size: { gfx125x: one_byte }, run: "load_half<i8,0>" }
    - { stem: sbyte_d16_hi, op: { gfx9-10: 35, gfx11+: 34 }, new: { gfx11+: d16_hi_i8 }, type: b32:rw, size: { gfx125x: one_byte }, run: "load_half<i8,1>" }
    - { stem: short_d16, op: { gfx9-10: 36, gfx11+: 32 }, new: { gfx11+: d16_b16 }, type: b32:rw, size: { gfx125x: two_bytes }, run: "load_half<u16,0>" }
    - { stem: short_d16_hi, op: { gfx9-10: 37, gfx11+: 35 }, new: { gfx11+: d16_hi_b16 }, type: b32:rw, size: { gfx125x: two_bytes }, run: "load_half<u16,1>" }
  stores:
    - { stem: byte, op: 24, new: { gfx11+: b8 }, type: b32, size: { gfx125x: one_byte }, run: store<u8> }
    - { stem: byte_d16_hi, op: { gfx9-10: 25, gfx11+: 36 }, new: { gfx11+: d16_hi_b8 }, type: b32, size: { gfx125x: one_byte }, run: store_high<u8> }
    - { stem: short, op: { gfx6-10: 26, gfx11+: 25 }, new: { gfx11+: b16 }, type: b32, size: { gfx125x: two_bytes }, run: store<u16> }
    - { stem: short_d16_hi, op: { gfx9-10: 27, gfx11+: 37 }, new: { gfx11+: d16_hi_b16 }, type: b32, size: { gfx125x: two_bytes }, run: store_high<u16> }
    - { stem: dword, op: { gfx6-10: 28, gfx11+: 26 }, new: { gfx11+: b32 }, type: b32, run: store<u32> }
    - { stem: dwordx2, op: { gfx6-10: 29, gfx11+: 27 }, new: { gfx11+: b64 }, type: b64, run: store<u32> }
    - { stem: dwordx3, op: { gfx8-9: 30, gfx6-7 gfx10: 31, gfx11+: 28 }, new: { gfx11+: b96 }, type: b96, run: store<u32> }
    - { stem: dwordx4, op: { gfx8-9: 31, gfx6-7 gfx10: 30, gfx11+: 29 }, new: { gfx11+: b128 }, type: b128, run: store<u32> }
  # `type` is that of the value in memory, and `data` that of what the instruction sends.
  atomics:
    - { stem: swap, op: { gfx8-9: 64, gfx6-7 gfx10: 48, gfx11+: 51 }, new: { gfx11+: swap_b32 }, type: b32, data: b32, run: bits::second<u32> }
    - { stem: cmpswap, op: { gfx8-9: 65, gfx6-7 gfx10: 49, gfx11+: 52 }, new: { gfx11+: cmpswap_b32 }, type: b32, data: b64, has: compares, run: compare::swap_if_equal<u32> }
    - { stem: add, op: { gfx8-9: 66, gfx6-7 gfx10: 50, gfx11+: 53 }, new: { gfx11+: add_u32 }, type: b32, data: b32, run: integer::add<u32> }
    - { stem: sub, op: { gfx8-9: 67, gfx6-7 gfx10: 51, gfx11+: 54 }, new: { gfx11+: sub_u32 }, type: b32, data: b32, run: integer::subtract<u32> }
    - { stem: smin, op: { gfx8-9: 68, gfx6-7 gfx10: 53, gfx11+: 56 }, new: { gfx11+: min_i32 }, type: b32, data: b32, run: integer::min<i32> }
    - { stem: umin, op: { gfx8-9: 69, gfx6-7 gfx10: 54, gfx11+: 57 }, new: { gfx11+: min_u32 }, type: b32, data: b32, run: integer::min<u32> }
    - { stem: smax, op: { gfx8-9: 70, gfx6-7 gfx10: 55, gfx11+: 58 }, new: { gfx11+: max_i32 }, type: b32, data: b32, run: integer::max<i32> }
    - { stem: umax, op: { gfx8-9: 71, gfx6-7 gfx10: 56, gfx11+: 59 }, new: { gfx11+: max_u32 }, type: b32, data: b32, run: integer::max<u32> }
    - { stem: and, op: { gfx8-9: 72, gfx6-7 gfx10: 57, gfx11+: 60 }, new: { gfx11+: and_b32 }, type: b32, data: b32, run: bits::and<u32> }
    - { stem: or, op: { gfx8-9: 73, gfx6-7 gfx10: 58, gfx11+: 61 }, new: { gfx11+: or_b32 }, type: b32, data: b32, run: bits::or<u32> }
    - { stem: xor, op: { gfx8-9: 74, gfx6-7 gfx10: 59, gfx11+: 62 }, new: { gfx11+: xor_b32 }, type: b32, data: b32, run: bits::xor<u32> }
    - { stem: inc, op: { gfx8-9: 75, gfx6-7 gfx10: 60, gfx11+: 63 }, new: { gfx11+: inc_u32 }, type: b32, data: b32, run: integer::increment<u32> }
    - { stem: dec, op: { gfx8-9: 76, gfx6-7 gfx10: 61, gfx11+: 64 }, new: { gfx11+: dec_u32 }, type: b32, data: b32, run: integer::decrement<u32> }
    - { stem: swap_x2, op: { gfx8-9: 96, gfx6-7 gfx10: 80, gfx11+: 65 }, new: { gfx11+: swap_b64 }, type: b64, data: b64, run: bits::second<u64> }
    - { stem: cmpswap_x2, op: { gfx8-9: 97, gfx6-7 gfx10: 81, gfx11+: 66 }, new: { gfx11+: cmpswap_b64 }, type: b64, data: b128, has: compares, run: compare::swap_if_equal<u64> }
    - { stem: add_x2, op: { gfx8-9: 98, gfx6-7 gfx10: 82, gfx11+: 67 }, new: { gfx11+: add_u64 }, type: b64, data: b64, run: integer::add<u64> }
    - { stem: sub_x2, op: { gfx8-9: 99, gfx6-7 gfx10: 83, gfx11+: 68 }, new: { gfx11+: sub_u64 }, type: b64, data: b64, run: integer::subtract<u64> }
    - { stem: smin_x2, op: { gfx8-9: 100, gfx6-7 gfx10: 85, gfx11+: 69 }, new: { gfx11+: min_i64 }, type: b64, data: b64, run: integer::min<i64> }
    - { stem: umin_x2, op: { gfx8-9: 101, gfx6-7 gfx10: 86, gfx11+: 70 }, new: { gfx11+: min_u64 }, type: b64, data: b64, run: integer::min<u64> }
    - { stem: smax_x2, op: { gfx8-9: 102, gfx6-7 gfx10: 87, gfx11+: 71 }, new: { gfx11+: max_i64 }, type: b64, data: b64, run: integer::max<i64> }
    - { stem: umax_x2, op: { gfx8-9: 103, gfx6-7 gfx10: 88, gfx11+: 72 }, new: { gfx11+: max_u64 }, type: b64, data: b64, run: integer::max<u64> }
    - { stem: and_x2, op: { gfx8-9: 104, gfx6-7 gfx10: 89, gfx11+: 73 }, new: { gfx11+: and_b64 }, type: b64, data: b64, run: bits::and<u64> }
    - { stem: or_x2, op: { gfx8-9: 105, gfx6-7 gfx10: 90, gfx11+: 74 }, new: { gfx11+: or_b64 }, type: b64, data: b64, run: bits::or<u64> }
    - { stem: xor_x2, op: { gfx8-9: 106, gfx6-7 gfx10: 91, gfx11+: 75 }, new: { gfx11+: xor_b64 }, type: b64, data: b64, run: bits::xor<u64> }
    - { stem: inc_x2, op: { gfx8-9: 107, gfx6-7 gfx10: 92, gfx11+: 76 }, new: { gfx11+: inc_u64 }, type: b64, data: b64, run: integer::increment<u64> }
    - { stem: dec_x2, op: { gfx8-9: 108, gfx6-7 gfx10: 93, gfx11+: 77 }, new: { gfx11+: dec_u64 }, type: b64, data: b64, run: integer::decrement<u64> }
    - { stem: fcmpswap, op: { gfx6-7 gfx10: 62, gfx11: 80 }, new: { gfx11: cmpswap_f32 }, type: b32, data: b64, has: compares, run: float_atomic::swap_if_equal<f32> }
    - { stem: fmin, op: { gfx6-7 gfx10: 63, gfx11+: 81 }, new: { gfx11: min_f32, gfx12: min_num_f32 }, also: { gfx12: min_f32 }, type: b32, data: b32, run: float_atomic::min<f32> }
    - { stem: fmax, op: { gfx6-7 gfx10: 64, gfx11+: 82 }, new: { gfx11: max_f32, gfx12: max_num_f32 }, also: { gfx12: max_f32 }, type: b32, data: b32, run: float_atomic::max<f32> }
    - { stem: fcmpswap_x2, op: { gfx6-7 gfx10: 94 }, type: b64, data: b128, has: compares, run: float_atomic::swap_if_equal<f64> }
    - { stem: fmin_x2, op: { gfx6-7 gfx10: 95 }, type: b64, data: b64, run: float_atomic::min<f64> }
    - { stem: fmax_x2, op: { gfx6-7 gfx10: 96 }, type: b64, data: b64, run: float_atomic::max<f64> }
    - { stem: add_f64, op: { cdna2+: 79, gfx125x: 85 }, type: b64, data: b64, has: { gfx90a: no_scc }, run: float_atomic::add<f64> }
    - { stem: min_f64, op: { cdna2+: 80, gfx125x: 91 }, new: { gfx125x: min_num_f64 }, type: b64, data: b64, has: { gfx90a: no_scc }, run: float_atomic::min<f64> }
    - { stem: max_f64, op: { cdna2+: 81, gfx125x: 92 }, new: { gfx125x: max_num_f64 }, type: b64, data: b64, has: { gfx90a: no_scc }, run: float_atomic::max<f64> }
    - { stem: cond_sub_u32, op: { gfx12: 80 }, type: b32, data: b32, run: integer::subtract_if_enough }
  # `half` is the size of 16-bit channels, which the first targets do not pack.
  channels:
    - { stem: x, op: 0, count: 1, type: b32, half: b32, has: to_lds }
    - { stem: xy, op: 1, count: 2, type: b64, half: { gfx8 !gfx810: b64, packed_d16: b32 } }
    - { stem: xyz, op: 2, count: 3, type: b96, half: { gfx8 !gfx810: b96, packed_d16: b64 } }
    - { stem: xyzw, op: 3, count: 4, type: b128, half: { gfx8 !gfx810: b128, packed_d16: b64 } }

groups:
  - format: mubuf
    rows:
      - { name: "buffer_load_{stem}", each: loads, op: 0, renamed: "buffer_load_{new}", args: "dst:{type} addr:b32 rsrc:b128 soffset:b32", has: { gfx6-10: "{has}" }, run: "access::{run}" }
      - { name: "buffer_store_{stem}", each: stores, op: 0, renamed: "buffer_store_{new}", args: "data0:{type} addr:b32 rsrc:b128 soffset:b32", has: store, run: "access::{run}" }
      - { name: buffer_store_lds_dword, op: { gfx8-9 !cdna3+: 61 }, args: rsrc:b128 soffset:b32, has: store lds_only, run: access::store_from_lds }

  - format: mubuf
    args: data0:b32 addr:b32 rsrc:b128 soffset:b32
    has: atomic
    rows:
      - { name: "buffer_atomic_{stem}", each: atomics, op: 0, renamed: "buffer_atomic_{new}", aliases: "buffer_atomic_{also}", args: "data0:{data} addr:b32 rsrc:b128 soffset:b32", has: "{has}", run: "{run}" }
      - { name: buffer_atomic_csub, op: { rdna2: 52, gfx11+: 55 }, renamed: { gfx11: buffer_atomic_csub_u32, gfx12: buffer_atomic_sub_clamp_u32 }, aliases: { gfx12: buffer_atomic_csub_u32 }, run: integer::subtract_to_zero }
      - { name: buffer_atomic_add_f32, op: { cdna: 77, gfx11+: 86 }, has: no_return(gfx908) no_scc(gfx90a), run: float_atomic::add<f32> }
      - { name: buffer_atomic_pk_add_f16, op: { cdna: 78, gfx12: 89 }, has: no_return(gfx908) no_scc(gfx90a), run: float_atomic::add_pair<F16> }
      - { name: buffer_atomic_pk_add_bf16, op: { gfx950: 82, gfx12: 90 }, run: float_atomic::add_pair<Bf16> }

  - format: mubuf
    on: gfx6+ !gfx125x
    each: channels
    has: formatted
    rows:
      - { name: "buffer_load_format_{stem}", op: 0, args: "dst:{type} addr:b32 rsrc:b128 soffset:b32", has: { gfx6-10: "{has}" }, run: "formatted::load<{count},32>" }
      - { name: "buffer_store_format_{stem}", op: 4, args: "data0:{type} addr:b32 rsrc:b128 soffset:b32", has: store, run: "formatted::store<{count},32>" }
      - { name: "buffer_load_format_d16_{stem}", op: { gfx8-9 gfx11+: 8, gfx10: 128 }, renamed: { gfx11+: "buffer_load_d16_format_{stem}" }, args: "dst:{half} addr:b32 rsrc:b128 soffset:b32", run: "formatted::load<{count},16>" }
      - { name: "buffer_store_format_d16_{stem}", op: { gfx8-9 gfx11+: 12, gfx10: 132 }, renamed: { gfx11+: "buffer_store_d16_format_{stem}" }, args: "data0:{half} addr:b32 rsrc:b128 soffset:b32", has: store, run: "formatted::store<{count},16>" }

  - format: mtbuf
    on: gfx6+ !gfx125x
    each: channels
    has: formatted
    rows:
      - { name: "tbuffer_load_format_{stem}", op: 0, args: "dst:{type} addr:b32 rsrc:b128 soffset:b32", run: "formatted::load<{count},32>" }
      - { name: "tbuffer_store_format_{stem}", op: 4, args: "data0:{type} addr:b32 rsrc:b128 soffset:b32", has: store, run: "formatted::store<{count},32>" }
      - { name: "tbuffer_load_format_d16_{stem}", op: { gfx8+: 8 }, renamed: { gfx11+: "tbuffer_load_d16_format_{stem}" }, args: "dst:{half} addr:b32 rsrc:b128 soffset:b32", run: "formatted::load<{count},16>" }
      - { name: "tbuffer_store_format_d16_{stem}", op: { gfx8+: 12 }, renamed: { gfx11+: "tbuffer_store_d16_format_{stem}" }, args: "data0:{half} addr:b32 rsrc:b128 soffset:b32", has: store, run: "formatted::store<{count},16>" }

  - format: mubuf
    on: gfx6+ !gfx125x
    has: formatted upper_dst
    rows:
      - { name: buffer_load_format_d16_hi_x, op: { gfx9+: 38 }, renamed: { gfx11+: buffer_load_d16_hi_format_x }, args: dst:b32:rw addr:b32 rsrc:b128 soffset:b32, run: "formatted::load<1,16>" }
      - { name: buffer_store_format_d16_hi_x, op: { gfx9+: 39 }, renamed: { gfx11+: buffer_store_d16_hi_format_x }, args: data0:b32 addr:b32 rsrc:b128 soffset:b32, has: store, run: "formatted::store<1,16>" }

  # The model has no caches.
  - format: mubuf
    rows:
      - { name: buffer_wbinvl1, op: { gfx6-7: 113, gfx8-9 !cdna3+: 62 }, run: wait::nothing }
      - { name: buffer_wbinvl1_vol, op: { gfx7: 112, gfx8-9 !cdna3+: 63 }, run: wait::nothing }
      - { name: buffer_wbinvl1_sc, op: { gfx6: 112 }, run: wait::nothing }
      - { name: buffer_wbl2, op: { cdna2+: 40 }, has: cache_scope(cdna3+), run: wait::nothing }
      - { name: buffer_invl2, op: { gfx90a: 41 }, run: wait::nothing }
      - { name: buffer_inv, op: { cdna3+: 41 }, has: cache_scope, run: wait::nothing }
      - { name: buffer_gl0_inv, op: { gfx10: 113, gfx11: 43 }, run: wait::nothing }
      - { name: buffer_gl1_inv, op: { gfx10: 114, gfx11: 44 }, run: wait::nothing }
