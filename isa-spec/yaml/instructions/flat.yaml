# Flat, global and scratch memory. The families are in buffer.yaml.

families:
  lds_loads:
    - { stem: ubyte, op: 38, element: u8 }
    - { stem: sbyte, op: 39, element: i8 }
    - { stem: ushort, op: 40, element: u16 }
    - { stem: sshort, op: 41, element: i16 }
    - { stem: dword, op: 42, element: u32 }

groups:
  - format: flat
    rows:
      - { name: "flat_load_{stem}", each: loads, op: 0, renamed: "flat_load_{new}", args: "dst:{type} addr:b64", run: "access::{run}" }
      - { name: "flat_store_{stem}", each: stores, op: 0, renamed: "flat_store_{new}", args: "addr:b64 data0:{type}", has: store, run: "access::{run}" }

  - format: flat
    args: dst:b32 addr:b64 data0:b32
    has: atomic
    rows:
      - { name: "flat_atomic_{stem}", each: atomics, op: 0, renamed: "flat_atomic_{new}", aliases: "flat_atomic_{also}", args: "dst:{type} addr:b64 data0:{data}", has: "{has}", run: "{run}" }
      - { name: flat_atomic_sub_clamp_u32, op: { gfx12: 55 }, aliases: flat_atomic_csub_u32, run: integer::subtract_to_zero }
      - { name: flat_atomic_add_f32, op: { cdna3+: 77, gfx11+: 86 }, run: float_atomic::add<f32> }
      - { name: flat_atomic_pk_add_f16, op: { cdna3+: 78, gfx12: 89 }, run: float_atomic::add_pair<F16> }
      - { name: flat_atomic_pk_add_bf16, op: { cdna3+: 82, gfx12: 90 }, run: float_atomic::add_pair<Bf16> }

  - format: global
    rows:
      - { name: "global_load_{stem}", each: loads, op: { gfx9+: 0 }, renamed: "global_load_{new}", args: "dst:{type} addr:b64 saddr:b64", has: { gfx9-10 !cdna3+: "{has}" }, run: "access::{run}" }
      - { name: "global_store_{stem}", each: stores, op: { gfx9+: 0 }, renamed: "global_store_{new}", args: "addr:b64 data0:{type} saddr:b64", has: store, run: "access::{run}" }
      - { name: "global_load_lds_{stem}", each: lds_loads, op: { cdna3+: 0 }, args: addr:b64 saddr:b64, has: lds_only, run: "access::load<{element}>" }
      - { name: global_load_lds_dwordx3, op: { gfx950: 126 }, args: addr:b64 saddr:b64, has: lds_only, run: access::load_wide<3> }
      - { name: global_load_lds_dwordx4, op: { gfx950: 125 }, args: addr:b64 saddr:b64, has: lds_only, run: access::load_wide<4> }
      - { name: global_load_dword_addtid, op: { rdna2: 22, gfx11+: 40 }, renamed: { gfx11+: global_load_addtid_b32 }, args: dst:b32 saddr:b64:sreg, has: by_lane, run: access::load<u32> }
      - { name: global_store_dword_addtid, op: { rdna2: 23, gfx11+: 41 }, renamed: { gfx11+: global_store_addtid_b32 }, args: data0:b32 saddr:b64:sreg, has: store by_lane, run: access::store<u32> }
      - { name: global_load_block, op: { gfx12: 83 }, args: dst:b1024 addr:b64 saddr:b64, reads: m0, has: block, run: access::load_block }
      - { name: global_store_block, op: { gfx12: 84 }, args: addr:b64 data0:b1024 saddr:b64, has: store block, reads: m0, run: access::store_block }
      - { name: global_load_tr_b128, op: { gfx12: 87 }, args: dst:tile128 addr:b64 saddr:b64, run: transpose::from_memory<16> }
      - { name: global_load_tr_b64, op: { gfx12: 88 }, args: dst:tile64 addr:b64 saddr:b64, run: transpose::from_memory<8> }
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
      - { name: global_atomic_ordered_add_b64, op: { gfx12: 115 }, args: dst:b64 addr:b64 data0:b64 saddr:b64 }

  - format: scratch
    rows:
      - { name: "scratch_load_{stem}", each: loads, op: { gfx9+: 0 }, renamed: "scratch_load_{new}", args: "dst:{type} addr:b32 saddr:b32", has: { gfx9-10 !cdna3+: "{has}" }, run: "access::{run}" }
      - { name: "scratch_store_{stem}", each: stores, op: { gfx9+: 0 }, renamed: "scratch_store_{new}", args: "addr:b32 data0:{type} saddr:b32", has: store, run: "access::{run}" }
      - { name: "scratch_load_lds_{stem}", each: lds_loads, op: { cdna3+: 0 }, args: addr:b32 saddr:b32, has: lds_only, run: "access::load<{element}>" }
      - { name: scratch_load_block, op: { gfx12: 83 }, args: dst:b1024 addr:b32 saddr:b32, reads: m0, has: block, run: access::load_block }
      - { name: scratch_store_block, op: { gfx12: 84 }, args: addr:b32 data0:b1024 saddr:b32, has: store block, reads: m0, run: access::store_block }
