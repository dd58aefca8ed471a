// Each workgroup waits until the next word of a buffer is not zero, and stores that plus its id in its own word.
// Meanwhile it keeps its id in scratch memory. It assembles for gfx942.
.text
.globl relay
.p2align 8
.type relay,@function
relay:
  s_load_dwordx2 s[4:5], s[0:1], 0
  v_mov_b32 v0, 0
  v_mov_b32 v1, s2
  scratch_store_dword v0, v1, off
  v_lshlrev_b32 v1, 2, v1
  s_waitcnt vmcnt(0) lgkmcnt(0)
poll:
  global_load_dword v2, v1, s[4:5] offset:4 sc0 sc1
  s_waitcnt vmcnt(0)
  v_cmp_eq_u32 vcc, 0, v2
  s_cbranch_vccnz poll
  scratch_load_dword v3, v0, off
  s_waitcnt vmcnt(0)
  v_add_u32 v2, v2, v3
  global_store_dword v1, v2, s[4:5] sc0 sc1
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel relay
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_enable_private_segment 1
  .amdhsa_private_segment_fixed_size 4
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: relay
    .symbol: relay.kd
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 4
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
    .max_flat_workgroup_size: 64
    .args:
      - { .name: words, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
...
.end_amdgpu_metadata
