// Two waves trade 128 words through LDS. One wait is missing, and so is the barrier.
.globl exchange
.type exchange,@function
exchange:
  s_load_dwordx2 s[4:5], s[0:1], 0
  v_lshlrev_b32 v0, 2, v0
  s_waitcnt lgkmcnt(0)
  global_load_dword v1, v0, s[4:5]
  ds_write_b32 v0, v1
  v_xor_b32 v2, 508, v0
  ds_read_b32 v1, v2
  s_waitcnt lgkmcnt(0)
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel exchange
  .amdhsa_next_free_vgpr 3
  .amdhsa_next_free_sgpr 6
  .amdhsa_accum_offset 4
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_group_segment_fixed_size 512
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: exchange, .symbol: exchange.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8, .group_segment_fixed_size: 512,
      .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 6, .vgpr_count: 3, .max_flat_workgroup_size: 128,
      .args: [{ .name: data, .offset: 0, .size: 8, .value_kind: global_buffer }] }
.end_amdgpu_metadata
