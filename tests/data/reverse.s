// Each workgroup of 64 reverses its part of a buffer through LDS, adds `bias`, and counts its work-items.
// It assembles for gfx900 to gfx1030.
.text
.globl reverse
.p2align 8
.type reverse,@function
reverse:
  s_load_dwordx4 s[4:7], s[0:1], 0
  s_load_dword s3, s[0:1], 16
  v_lshlrev_b32 v1, 2, v0
  v_lshl_add_u32 v2, s2, 8, v1
  s_waitcnt lgkmcnt(0)
  global_load_dword v3, v2, s[4:5]
  s_waitcnt vmcnt(0)
  ds_write_b32 v1, v3
  v_xor_b32 v1, 252, v1
  s_waitcnt lgkmcnt(0)
  s_barrier
  ds_read_b32 v3, v1
  v_mov_b32 v0, 0
  v_mov_b32 v1, 1
  s_waitcnt lgkmcnt(0)
  v_add3_u32 v3, v3, s3, 0
  global_store_dword v2, v3, s[4:5]
  global_atomic_add v0, v1, s[6:7]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel reverse
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 20
  .amdhsa_group_segment_fixed_size 256
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: reverse
    .symbol: reverse.kd
    .kernarg_segment_size: 20
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 256
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
    .max_flat_workgroup_size: 64
    .args:
      - { .name: data, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: count, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: bias, .offset: 16, .size: 4, .value_kind: by_value }
...
.end_amdgpu_metadata
