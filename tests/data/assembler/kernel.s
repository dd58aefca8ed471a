// A kernel as people write them, with its metadata in a macro and with debugging information.
.file 0 "/home" "kernel.c"
.file 1 "lib/sum.h"
.cfi_sections .debug_frame

.altmacro
.macro describe sgprs
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: k ; a comment
    .symbol: k.kd
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: \sgprs
    .vgpr_count: 4
    .max_flat_workgroup_size: 64
    .args:
      - { .name: out, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
...
.end_amdgpu_metadata
.endm

.text
.globl k
.p2align 8
.type k,@function
k:
  .cfi_startproc
  .loc 0 3 0
  s_getpc_b64 s[4:5]
  .cfi_undefined 16
  .loc 1 40 7 prologue_end
  s_add_u32 s4, s4, table@rel32@lo + 4
  s_addc_u32 s5, s5, table@rel32@hi + 12
  .loc 0 4 1 is_stmt 0
  s_endpgm
  .cfi_endproc
.size k, . - k

.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr totalnumvgprs(0, 4)
  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel
describe %(.amdgcn.next_free_sgpr + 2)

.data
table:
  .quad k
