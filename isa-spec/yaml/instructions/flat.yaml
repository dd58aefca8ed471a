# Flat, global and scratch memory. The families are in buffer.yaml.

families:
  lds_loads:
    - { stem: ubyte, op: 38, element: u8 }
    - { stem: sbyte, op: 39, element: i8 }
    - { stem: ushort, op: 40, element: u16 }
    - { stem: sshort, op: 41, element: i16 }
    - { stem: dword, op: 42, element: u32 }
  wide_loads:
    - { type: b32, op: 0 }
    - { type: b64, op: 1 }
    - { type: b128, op: 2 }
  async_sizes:
    - { stem: b8, op: 0, bytes: 1, size: one_byte }
    - { stem: b32, op: 1, bytes: 4, size: four_bytes }
    - { stem: b64, op: 2, bytes: 8, size: eight_bytes }
    - { stem: b128, op: 3, bytes: 16, size: sixteen_bytes }

groups:
  # Only gfx1250 has a form of these that keeps `saddr`.
  - format: flat
    on: gfx7+
    rows:
      - { name: "flat_load_{stem}", each: loads, op: 0, renamed: "flat_load_{new}", args: "dst:{type} addr:b64 saddr:b64", has: "{size}", run: "access::{run}" }
      - { name: "flat_store_{stem}", each: stores, op: 0, renamed: "flat_store_{new}", args: "addr:b64 data0:{type} saddr:b64", has: "store {size}", run: "access::{run}" }
      - { name: "flat_load_monitor_{type}", each: wide_loads, op: { gfx125x: 112 }, args: "dst:{type} addr:b64 saddr:b64", run: access::load<u32> }
      - { name: flat_prefetch_b8, op: { gfx125x: 93 }, args: addr:b64 saddr:b64:sreg, run: wait::nothing }

  - format: flat
    on: gfx7+
    args: dst:b32 addr:b64 data0:b32 saddr:b64:sreg
    has: atomic
    rows:
      - { name: "flat_atomic_{stem}", each: atomics, op: 0, renamed: "flat_atomic_{new}", aliases: "flat_atomic_{also}", args: "dst:{type} addr:b64 data0:{data} saddr:b64:sreg", has: "{has}", run: "{run}" }
      - { name: flat_atomic_sub_clamp_u32, op: { gfx12: 55 }, aliases: flat_atomic_csub_u32, run: integer::subtract_to_zero }
      - { name: flat_atomic_add_f32, op: { cdna3+: 77, gfx11+: 86 }, run: float_atomic::add<f32> }
      - { name: flat_atomic_pk_add_f16, op: { cdna3+: 78, gfx12: 89 }, run: float_atomic::add_pair<F16> }
      - { name: flat_atomic_pk_add_bf16, op: { cdna3+: 82, gfx12: 90 }, run: float_atomic::add_pair<Bf16> }

  - format: global
    rows:
      - { name: "global_load_{stem}", each: loads, op: { gfx9+: 0 }, renamed: "global_load_{new}", args: "dst:{type} addr:b64 saddr:b64", has: { gfx9-10 !cdna3+: "{has}", gfx125x: "{size}" }, run: "access::{run}" }
      - { name: "global_store_{stem}", each: stores, op: { gfx9+: 0 }, renamed: "global_store_{new}", args: "addr:b64 data0:{type} saddr:b64", has: "store {size}", run: "access::{run}" }
      - { name: "global_load_lds_{stem}", each: lds_loads, op: { cdna3+: 0 }, args: addr:b64 saddr:b64, has: lds_only, run: "access::load<{element}>" }
      - { name: global_load_lds_dwordx3, op: { gfx950: 126 }, args: addr:b64 saddr:b64, has: lds_only, run: access::load_wide<3> }
      - { name: global_load_lds_dwordx4, op: { gfx950: 125 }, args: addr:b64 saddr:b64, has: lds_only, run: access::load_wide<4> }
      - { name: global_load_dword_addtid, op: { rdna2: 22, gfx11+: 40 }, renamed: { gfx11+: global_load_addtid_b32 }, args: dst:b32 saddr:b64:sreg, has: by_lane, run: access::load<u32> }
      - { name: global_store_dword_addtid, op: { rdna2: 23, gfx11+: 41 }, renamed: { gfx11+: global_store_addtid_b32 }, args: data0:b32 saddr:b64:sreg, has: store by_lane, run: access::store<u32> }
      - { name: global_load_block, op: { gfx12: 83 }, args: dst:b1024 addr:b64 saddr:b64, reads: m0, has: block, run: access::load_block }
      - { name: global_store_block, op: { gfx12: 84 }, args: addr:b64 data0:b1024 saddr:b64, has: store block, reads: m0, run: access::store_block }
      - { name: global_load_tr_b128, op: { gfx12: 87 }, renamed: { gfx125x: global_load_tr16_b128 }, aliases: { gfx125x: global_load_b128_tr_b16 }, args: dst:tile128 addr:b64 saddr:b64, run: transpose::from_memory<16> }
      - { name: global_load_tr_b64, op: { gfx12: 88 }, renamed: { gfx125x: global_load_tr8_b64 }, aliases: { gfx125x: global_load_b64_tr_b8 }, args: dst:tile64 addr:b64 saddr:b64, run: transpose::from_memory<8> }
      - { name: global_load_tr4_b64, op: { gfx125x: 115 }, aliases: global_load_b64_tr_b4, args: dst:b64 addr:b64 saddr:b64 }
      - { name: global_load_tr6_b96, op: { gfx125x: 116 }, aliases: global_load_b96_tr_b6, args: dst:b96 addr:b64 saddr:b64, has: unaligned }
      - { name: "global_load_monitor_{type}", each: wide_loads, op: { gfx125x: 112 }, args: "dst:{type} addr:b64 saddr:b64", run: access::load<u32> }
      - { name: global_prefetch_b8, op: { gfx125x: 93 }, args: addr:b64 saddr:b64:sreg, run: wait::nothing }
      - { name: "global_load_async_to_lds_{stem}", each: async_sizes, op: { gfx125x: 95 }, args: lds_address:b32 addr:b64 saddr:b64:sreg, has: "{size}", run: "transfer::to_lds<{bytes}>" }
      - { name: "global_store_async_from_lds_{stem}", each: async_sizes, op: { gfx125x: 99 }, args: addr:b64 lds_address:b32 saddr:b64:sreg, has: "store {size}", run: "transfer::from_lds<{bytes}>" }
      - { name: "cluster_load_{type}", each: wide_loads, op: { gfx125x: 103 }, args: "dst:{type} addr:b64 saddr:b64", reads: m0, run: access::load<u32> }
      - { name: "cluster_load_async_to_lds_{stem}", each: async_sizes, op: { gfx125x: 106 }, args: lds_address:b32 addr:b64 saddr:b64:sreg, has: "{size}", reads: m0 }
      - { name: global_inv, op: { gfx12: 43 }, has: cache_scope, run: wait::nothing }
      - { name: global_wb, op: { gfx12: 44 }, has: cache_scope, run: wait::nothing }
      - { name: global_wbinv, op: { gfx12: 79 }, has: cache_scope, run: wait::nothing }

  - format: global
    args: dst:b32 addr:b64 data0:b32 saddr:b64
    has: atomic
    rows:
      - { name: "global_atomic_{stem}", each: atomics, op: { gfx9+: 0 }, renamed: "global_atomic_{new}", aliases: "global_atomic_{also}", args: "dst:{type} addr:b64 data0:{data} saddr:b64", has: "{has}", run: "{run}" }
      - { name: global_atomic_csub, op: { rdna2: 52, gfx11+: 55 }, renamed: { gfx11: global_atomic_csub_u32, gfx12: global_atomic_sub_clamp_u32 }, aliases: { gfx12: global_atomic_csub_u32 }, run: integer::subtract_to_zero }
      - { name: global_atomic_add_f32, op: { cdna: 77, gfx11+: 86 }, has: no_return(gfx908) no_scc(gfx90a), run: float_atomic::add<f32> }
      - { name: global_atomic_pk_add_f16, op: { cdna: 78, gfx12: 89 }, has: no_return(gfx908) no_scc(gfx90a), run: float_atomic::add_pair<F16> }
      - { name: global_atomic_pk_add_bf16, op: { cdna3+: 82, gfx12: 90 }, run: float_atomic::add_pair<Bf16> }
      - { name: global_atomic_ordered_add_b64, op: { rdna4: 115 }, args: dst:b64 addr:b64 data0:b64 saddr:b64 }

  # The tensor data mover. LLVM has the last two, and the manual does not.
  - format: tensor
    args: src0:b128 src1:b256 src2:b128 src3:b128
    rows:
      - { name: tensor_load_to_lds, op: { gfx125x: 196 } }
      - { name: tensor_store_from_lds, op: { gfx125x: 197 }, has: store }
      - { name: tensor_save, op: { gfx125x: 110 }, format: tensor_control, args: saddr:b64:sreg, has: store }
      - { name: tensor_stop, op: { gfx125x: 111 }, format: tensor_control, args: "", has: store }

  - format: scratch
    rows:
      - { name: "scratch_load_{stem}", each: loads, op: { gfx9+: 0 }, renamed: "scratch_load_{new}", args: "dst:{type} addr:b32 saddr:b32", has: { gfx9-10 !cdna3+: "{has}", gfx125x: "{size}" }, run: "access::{run}" }
      - { name: "scratch_store_{stem}", each: stores, op: { gfx9+: 0 }, renamed: "scratch_store_{new}", args: "addr:b32 data0:{type} saddr:b32", has: "store {size}", run: "access::{run}" }
      - { name: "scratch_load_lds_{stem}", each: lds_loads, op: { cdna3+: 0 }, args: addr:b32 saddr:b32, has: lds_only, run: "access::load<{element}>" }
      - { name: scratch_load_block, op: { gfx12: 83 }, args: dst:b1024 addr:b32 saddr:b32, reads: m0, has: block, run: access::load_block }
      - { name: scratch_store_block, op: { gfx12: 84 }, args: addr:b32 data0:b1024 saddr:b32, has: store block, reads: m0, run: access::store_block }
