# The halves of a VOPD pair. Both read their sources before either writes.

groups:
  - format: vopd
    args: dst:f32 src0:f32 src1:f32
    rows:
      - { name: v_dual_fmac_f32, op: { gfx11+: 0 }, args: dst:f32:rw src0:f32 src1:f32, run: float::fma<f32> }
      - { name: v_dual_fmaak_f32, op: { gfx11+: 1 }, args: dst:f32 src0:f32 src1:f32 src2:f32, has: literal2, run: float::fma<f32> }
      - { name: v_dual_fmamk_f32, op: { gfx11+: 2 }, args: dst:f32 src0:f32 src1:f32 src2:f32, has: literal1, run: float::fma<f32> }
      - { name: v_dual_mul_f32, op: { gfx11+: 3 }, run: float::multiply<f32> }
      - { name: v_dual_add_f32, op: { gfx11+: 4 }, run: float::add<f32> }
      - { name: v_dual_sub_f32, op: { gfx11+: 5 }, run: float::subtract<f32> }
      - { name: v_dual_subrev_f32, op: { gfx11+: 6 }, has: reversed, run: float::subtract<f32> }
      - { name: v_dual_mul_dx9_zero_f32, op: { gfx11+: 7 }, run: float::multiply_legacy }
      - { name: v_dual_max_f32, op: { gfx11+: 10 }, spelled: { gfx12: v_dual_max_num_f32 }, run: float::max<f32> }
      - { name: v_dual_min_f32, op: { gfx11+: 11 }, spelled: { gfx12: v_dual_min_num_f32 }, run: float::min<f32> }
      - { name: v_dual_dot2acc_f32_f16, op: { gfx11+: 12 }, args: dst:f32:rw src0:f16x2 src1:f16x2, has: approximate repeats_inline, run: "dot::floats<F16,f32>" }
      - { name: v_dual_dot2acc_f32_bf16, op: { gfx11+: 13 }, args: dst:f32:rw src0:bf16x2 src1:bf16x2, has: approximate repeats_inline, run: "dot::floats<Bf16,f32>" }

  - format: vopd
    args: dst:b32 src0:b32 src1:b32
    rows:
      - { name: v_dual_mov_b32, op: { gfx11+: 8 }, args: dst:b32 src0:b32, run: bits::copy<u32> }
      - { name: v_dual_cndmask_b32, op: { gfx11+: 9 }, reads: vcc, run: bits::second_if<u32> }
      - { name: v_dual_add_nc_u32, op: { gfx11+: 16 }, has: second_only, run: integer::add<u32> }
      - { name: v_dual_lshlrev_b32, op: { gfx11+: 17 }, has: second_only reversed, run: bits::shift_left<u32> }
      - { name: v_dual_and_b32, op: { gfx11+: 18 }, has: second_only, run: bits::and<u32> }
