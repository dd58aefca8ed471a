# Scalar memory.

families:
  scalar_loads:
    - { stem: dword, op: 0, new: { gfx11+: b32 }, type: b32, element: u32 }
    - { stem: dwordx2, op: 1, new: { gfx11+: b64 }, type: b64, element: u32 }
    - { stem: dwordx4, op: 2, new: { gfx11+: b128 }, type: b128, element: u32 }
    - { stem: dwordx8, op: 3, new: { gfx11+: b256 }, type: b256, element: u32 }
    - { stem: dwordx16, op: 4, new: { gfx11+: b512 }, type: b512, element: u32 }
    - { stem: b96, op: { gfx12: 5 }, type: b96, element: u32 }
    - { stem: i8, op: { gfx12: 8 }, type: b32, size: { gfx125x: one_byte }, element: i8 }
    - { stem: u8, op: { gfx12: 9 }, type: b32, size: { gfx125x: one_byte }, element: u8 }
    - { stem: i16, op: { gfx12: 10 }, type: b32, size: { gfx125x: two_bytes }, element: i16 }
    - { stem: u16, op: { gfx12: 11 }, type: b32, size: { gfx125x: two_bytes }, element: u16 }
  scalar_sizes:
    - { stem: dword, op: 0, type: b32 }
    - { stem: dwordx2, op: 1, type: b64 }
    - { stem: dwordx4, op: 2, type: b128 }
  scalar_atomics:
    - { stem: swap, op: 0, run: bits::second, sign: u }
    - { stem: add, op: 2, run: integer::add, sign: u }
    - { stem: sub, op: 3, run: integer::subtract, sign: u }
    - { stem: smin, op: 4, run: integer::min, sign: i }
    - { stem: umin, op: 5, run: integer::min, sign: u }
    - { stem: smax, op: 6, run: integer::max, sign: i }
    - { stem: umax, op: 7, run: integer::max, sign: u }
    - { stem: and, op: 8, run: bits::and, sign: u }
    - { stem: or, op: 9, run: bits::or, sign: u }
    - { stem: xor, op: 10, run: bits::xor, sign: u }
    - { stem: inc, op: 11, run: integer::increment, sign: u }
    - { stem: dec, op: 12, run: integer::decrement, sign: u }

groups:
  - format: smem
    rows:
      - { name: "s_load_{stem}", each: scalar_loads, op: 0, renamed: "s_load_{new}", args: "dst:{type} saddr:b64 soffset:b32", has: "{size}", run: "smem::load<{element}>" }
      - { name: "s_buffer_load_{stem}", each: scalar_loads, op: { gfx6-11: 8, gfx12: 16 }, renamed: "s_buffer_load_{new}", args: "dst:{type} rsrc:b128 soffset:b32", run: "smem::load<{element}>" }
      - { name: "s_store_{stem}", each: scalar_sizes, op: { gfx8-9 rdna1: 16 }, args: "data0:{type} saddr:b64 soffset:b32", has: store, run: smem::store }
      - { name: "s_buffer_store_{stem}", each: scalar_sizes, op: { gfx8-9 rdna1: 24 }, args: "data0:{type} rsrc:b128 soffset:b32", has: store, run: smem::store }
      - { name: "s_scratch_load_{stem}", each: scalar_sizes, op: { gfx9 rdna1: 5 }, args: "dst:{type} saddr:b64 soffset:b32", reads: flat_scratch, run: smem::load_scratch }
      - { name: "s_scratch_store_{stem}", each: scalar_sizes, op: { gfx9 rdna1: 21 }, args: "data0:{type} saddr:b64 soffset:b32", has: store, reads: flat_scratch, run: smem::store_scratch }

  - format: smem
    on: gfx9 rdna1
    has: atomic
    rows:
      - { name: "s_buffer_atomic_{stem}", each: scalar_atomics, op: 64, args: data0:b32 rsrc:b128 soffset:b32, run: "{run}<{sign}32>" }
      - { name: "s_buffer_atomic_{stem}_x2", each: scalar_atomics, op: 96, args: data0:b64 rsrc:b128 soffset:b32, run: "{run}<{sign}64>" }
      - { name: "s_atomic_{stem}", each: scalar_atomics, op: 128, args: data0:b32 saddr:b64 soffset:b32, run: "{run}<{sign}32>" }
      - { name: "s_atomic_{stem}_x2", each: scalar_atomics, op: 160, args: data0:b64 saddr:b64 soffset:b32, run: "{run}<{sign}64>" }
      - { name: s_buffer_atomic_cmpswap, op: { gfx8+: 65 }, args: data0:b64 rsrc:b128 soffset:b32, has: compares, run: compare::swap_if_equal<u32> }
      - { name: s_buffer_atomic_cmpswap_x2, op: { gfx8+: 97 }, args: data0:b128 rsrc:b128 soffset:b32, has: compares, run: compare::swap_if_equal<u64> }
      - { name: s_atomic_cmpswap, op: { gfx8+: 129 }, args: data0:b64 saddr:b64 soffset:b32, has: compares, run: compare::swap_if_equal<u32> }
      - { name: s_atomic_cmpswap_x2, op: { gfx8+: 161 }, args: data0:b128 saddr:b64 soffset:b32, has: compares, run: compare::swap_if_equal<u64> }

  - format: smem
    args: dst:b64
    rows:
      - { name: s_memtime, op: { gfx6-7: 30, gfx8-10: 36 }, run: smem::clock }
      - { name: s_memrealtime, op: { gfx8-10: 37 }, run: smem::clock }
      - { name: s_get_waveid_in_workgroup, op: { rdna1: 42 }, args: dst:b32, run: smem::wave_number }

  # The model has no caches.
  - format: smem
    rows:
      - { name: s_dcache_inv, op: { gfx6-7: 31, gfx8-10: 32, gfx11+: 33 }, run: wait::nothing }
      - { name: s_dcache_wb, op: { gfx8-9 rdna1: 33 }, run: wait::nothing }
      - { name: s_dcache_inv_vol, op: { gfx7: 29, gfx8-9: 34 }, run: wait::nothing }
      - { name: s_dcache_wb_vol, op: { gfx8-9: 35 }, run: wait::nothing }
      - { name: s_gl1_inv, op: { gfx10: 31, gfx11: 32 }, run: wait::nothing }
      - { name: s_dcache_discard, op: { gfx9 rdna1: 40 }, args: saddr:b64 soffset:b32, run: wait::nothing }
      - { name: s_dcache_discard_x2, op: { gfx9 rdna1: 41 }, args: saddr:b64 soffset:b32, run: wait::nothing }
      - { name: s_atc_probe, op: { gfx8-10: 38, gfx11+: 34 }, args: imm:count saddr:b64 soffset:b32, run: wait::nothing }
      - { name: s_atc_probe_buffer, op: { gfx8-10: 39, gfx11+: 35 }, args: imm:count rsrc:b128 soffset:b32, run: wait::nothing }

  - format: smem
    args: saddr:b64 offset:signed_hex soffset:b32 imm:count
    has: prefetch
    rows:
      - { name: s_prefetch_inst, op: { gfx12: 36 }, run: wait::nothing }
      - { name: s_prefetch_data, op: { gfx12: 38 }, run: wait::nothing }
      - { name: s_prefetch_inst_pc_rel, op: { gfx12: 37 }, args: offset:signed_hex soffset:b32 imm:count, run: wait::nothing }
      - { name: s_prefetch_data_pc_rel, op: { gfx12: 40 }, args: offset:signed_hex soffset:b32 imm:count, run: wait::nothing }
      - { name: s_buffer_prefetch_data, op: { gfx12: 39 }, args: rsrc:b128 offset:signed_hex soffset:b32 imm:count, run: wait::nothing }
