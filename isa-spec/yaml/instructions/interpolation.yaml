# Vertex attributes and exports, which only graphics shaders have.

groups:
  - format: vintrp
    args: dst:f32 src1:f32 attr:attribute
    has: clamp omod graphics
    rows:
      - { name: v_interp_p1_f32, op: { gfx6-10 !cdna2+: 0 } }
      - { name: v_interp_p2_f32, op: { gfx6-10 !cdna2+: 1 }, args: dst:f32:rw src1:f32 attr:attribute }
      - { name: v_interp_mov_f32, op: { gfx6-10 !cdna2+: 2 }, args: dst:f32 imm:parameter attr:attribute }

  - format: vop3
    args: dst:f32 src1:f32 attr:attribute src2:f32:vgpr
    has: clamp high graphics
    reads: m0
    rows:
      - { name: v_interp_p1ll_f16, op: { gfx8-9 !cdna2+: 628, gfx10: 834 }, args: dst:f32 src1:f32 attr:attribute, has: omod }
      - { name: v_interp_p1lv_f16, op: { gfx8-9 !cdna2+: 629, gfx10: 835 }, has: omod }
      - { name: v_interp_p2_legacy_f16, op: { gfx9 !cdna2+: 630 } }
      - { name: v_interp_p2_f16, op: { gfx8: 630, gfx9 !cdna2+: 631, gfx10: 858 }, has: attribute_op_sel(gfx9) }

  - format: vinterp
    on: gfx6+ !gfx125x
    args: dst:f32 src0:f32 src1:f32 src2:f32
    has: clamp graphics
    rows:
      - { name: v_interp_p10_f32, op: { gfx11+: 0 } }
      - { name: v_interp_p2_f32, op: { gfx11+: 1 }, aliases: v_interp_p2_new_f32 }
      - { name: v_interp_p10_f16_f32, op: { gfx11+: 2 }, args: dst:f32 src0:f16 src1:f32 src2:f16, has: op_sel }
      - { name: v_interp_p2_f16_f32, op: { gfx11+: 3 }, args: dst:f16 src0:f16 src1:f32 src2:f32, has: op_sel }
      - { name: v_interp_p10_rtz_f16_f32, op: { gfx11+: 4 }, args: dst:f32 src0:f16 src1:f32 src2:f16, has: op_sel }
      - { name: v_interp_p2_rtz_f16_f32, op: { gfx11+: 5 }, args: dst:f16 src0:f16 src1:f32 src2:f32, has: op_sel }

  - format: ldsdir
    on: gfx6+ !gfx125x
    has: graphics
    rows:
      - { name: lds_param_load, op: { gfx11+: 0 }, renamed: { gfx12: ds_param_load }, args: dst:b32 attr:attribute }
      - { name: lds_direct_load, op: { gfx11+: 1 }, renamed: { gfx12: ds_direct_load }, args: dst:b32 }

  - format: exp
    on: gfx6+ !gfx125x
    args: imm:export_target src0:b32 src1:b32 src2:b32 src3:b32
    has: graphics
    rows:
      - { name: exp, op: { gfx6+ !cdna2+: 0 }, renamed: { gfx12: export } }
