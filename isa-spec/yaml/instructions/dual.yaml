# The halves of a VOPD pair. Both read their sources before either writes.

groups:
  - format: vopd
    args: dst:f32 src0:f32 src1:f32
    rows:
      - { name: v_dual_fmac_f32, op: { gfx11+: 0 }, args: dst:f32:rw src0:f32 src1:f32, run: float::fma<f32> }
      - { name: v_dual_fmaak_f32, op: { gfx11+: 1 }, args: dst:f32 src0:f32 src1:f32 src2:f32, has: literal2 vopd_only, run: float::fma<f32> }
      - { name: v_dual_fmamk_f32, op: { gfx11+: 2 }, args: dst:f32 src0:f32 src1:f32 src2:f32, has: literal1 vopd_only, run: float::fma<f32> }
      - { name: v_dual_fma_f32, op: { gfx125x: 19 }, args: dst:f32 src0:f32 src1:f32 src2:f32, has: vopd3_only, run: float::fma<f32> }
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
      - { name: v_dual_cndmask_b32, op: { gfx11+: 9 }, args: dst:b32 src0:b32:float src1:b32:float src2:mask, has: selects, run: bits::second_if<u32> }
      - { name: v_dual_add_nc_u32, op: { gfx11+: 16 }, has: second_only vopd3_first, run: integer::add<u32> }
      - { name: v_dual_sub_nc_u32, op: { gfx125x: 20 }, has: second_only vopd3_first, run: integer::subtract<u32> }
      - { name: v_dual_lshlrev_b32, op: { gfx11+: 17 }, has: second_only vopd3_first reversed, run: bits::shift_left<u32> }
      - { name: v_dual_lshrrev_b32, op: { gfx125x: 21 }, has: second_only vopd3_first reversed, run: bits::shift_right<u32> }
      - { name: v_dual_ashrrev_i32, op: { gfx125x: 22 }, has: second_only vopd3_first reversed, run: bits::shift_right<i32> }
      - { name: v_dual_max_i32, op: { gfx125x: 23 }, has: second_only, run: integer::max<i32> }
      - { name: v_dual_min_i32, op: { gfx125x: 24 }, has: second_only, run: integer::min<i32> }
      - { name: v_dual_bitop2_b32, op: { gfx125x: 18 }, has: second_only vopd3_only bitop3, run: bits::truth_table_of_two }
      - { name: v_dual_and_b32, op: { gfx11 rdna4: 18 }, has: second_only, run: bits::and<u32> }

  - format: vopd
    args: dst:f64 src0:f64 src1:f64
    has: first_only vopd3_only
    rows:
      - { name: v_dual_fma_f64, op: { gfx125x: 32 }, args: dst:f64 src0:f64 src1:f64 src2:f64, run: float::fma<f64> }
      - { name: v_dual_add_f64, op: { gfx125x: 33 }, run: float::add<f64> }
      - { name: v_dual_mul_f64, op: { gfx125x: 34 }, run: float::multiply<f64> }
      - { name: v_dual_max_num_f64, op: { gfx125x: 35 }, run: float::max<f64> }
      - { name: v_dual_min_num_f64, op: { gfx125x: 36 }, run: float::min<f64> }
