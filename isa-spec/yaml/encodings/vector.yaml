# Vector arithmetic encodings. docs/editing-the-spec.md explains the keys.

encodings:
  - name: vop1
    doc: Vector arithmetic with one source.
    unit: valu
    words: 1
    as: constant_bus
    reads: exec
    fixed: { "31:25": 0b0111111 }
    fields: { src0: "8:0", op: "16:9", vdst: "24:17" }
    strict: vdst
    operands:
      dst: { field: vdst, takes: vgpr, high: vdst.7 }
      src0: { field: src0, takes: vsrc_lds, high: src0.7 }
    cases:
      - &no_lds_direct { on: gfx11+, refuses: lds_direct }
      - &bare_without_dpp { if: bare_without_dpp !dpp !dpp8, as: bare }

  - name: vop2
    doc: Vector arithmetic with two sources.
    unit: valu
    words: 1
    as: constant_bus
    reads: exec
    fixed: { "31": 0 }
    fields: { src0: "8:0", vsrc1: "16:9", vdst: "24:17", op: "30:25" }
    strict: src0 vsrc1 vdst
    operands:
      dst: { field: vdst, takes: vgpr, high: vdst.7 }
      carry_out: { is: vcc }
      src0: { field: src0, takes: vsrc_lds, high: src0.7 }
      src1: { field: vsrc1, takes: vgpr, high: vsrc1.7 }
    cases:
      - *no_lds_direct
      - { if: literal1, operands: { src1: { is: literal }, src2: { field: vsrc1, takes: vgpr, high: vsrc1.7 } } }
      - { if: literal2, operands: { src2: { is: literal } } }
      - { if: "!literal1 !literal2", operands: { src2: { is: vcc } } }
      - { if: "!literal1 !literal2 !carry_out", operands: { src2: { optional: true } } }
      - { on: gfx9, if: carry_out !src2 !sdwa !dpp, operands: { carry_out: { optional: true } } }
      - { on: gfx10+, if: carry_out, operands: { carry_out: { optional: true }, src2: { optional: true } } }

  - name: vopc
    doc: Vector comparisons.
    unit: valu
    words: 1
    as: constant_bus
    reads: exec
    fixed: { "31:25": 0b0111110 }
    fields: { src0: "8:0", vsrc1: "16:9", op: "24:17" }
    operands:
      dst: { is: vcc, optional: true }
      src0: { field: src0, takes: vsrc_lds, high: src0.7 }
      src1: { field: vsrc1, takes: vgpr, high: vsrc1.7 }
    cases:
      - *no_lds_direct

  - name: vop3
    doc: "Vector arithmetic with up to three sources, and modifiers."
    unit: valu
    words: 2
    as: constant_bus
    reads: exec
    refuses: literal64
    fixed: { "31:26": { gfx6-9: 0b110100, gfx10+: 0b110101 } }
    fields: { vdst: "7:0", clamp: { gfx8+: "15" }, op: { gfx6-7: "25:17", gfx8+: "25:16" }, src0: "40:32", src1: "49:41", src2: "58:50", omod: "60:59", neg: "63:61" }
    strict: vdst clamp omod neg
    operands:
      dst: { field: vdst, takes: vgpr }
      src0: { field: src0, takes: vsrc_lds, neg: neg.0 }
      src1: { field: src1, takes: vsrc, neg: neg.1 }
      src2: { field: src2, takes: vsrc, neg: neg.2 }
    cases:
      - *no_lds_direct
      - *bare_without_dpp
      - { on: gfx6-9, refuses: literal }
      - { if: carry_out, fields: { sdst: "14:8" }, ignored: { gfx6-7: "16:15" }, operands: { carry_out: { field: sdst } } }
      # Only floats can be clamped at first.
      - { on: gfx6-7, if: "!carry_out float_dst", fields: { clamp: "11" }, ignored: "16:12" }
      - { on: gfx6-7, if: "!carry_out !float_dst", fixed: { "11": 0 }, ignored: "16:12" }
      - if: "!carry_out"
        fields: { abs: "10:8", op_sel: { gfx8+: "14:11" } }
        views: { bitop3: neg abs omod, byte_sel: op_sel.1 op_sel.0, dst_byte_sel: op_sel.2 op_sel.3, scale_sel: op_sel }
        strict: abs
        operands:
          dst: { high: op_sel.3 }
          src0: { abs: abs.0, high: op_sel.0 }
          src1: { abs: abs.1, high: op_sel.1 }
          src2: { abs: abs.2, high: op_sel.2 }
      # A comparison that writes only EXEC names it in the unused destination.
      - { on: gfx10+, if: src0 !dst, fill: { vdst: 126 }, lenient: vdst }
      - { if: float !carry_out, lenient: neg.0 abs.0 }
      - { if: float src1 !carry_out, lenient: neg.1 abs.1 }
      - { if: float src2 !carry_out, lenient: neg.2 abs.2 }
      - { on: gfx11+, if: half, lenient: neg abs }
      - { if: attr, views: { high: src0.8 }, strict: src0, operands: { attr: { field: "39:32" }, imm: { field: src1 }, src1: { takes: vgpr } } }
      - { if: lane_controls, views: { fi: op_sel.0, bound_ctrl: op_sel.1 } }
      - { on: gfx9, if: lane_controls, modifiers: [bound_ctrl, fi] }
      - { on: gfx12, if: lane_controls, modifiers: [bound_ctrl_bit, fi] }
      - { modifiers: [high, bitop3, scale_sel, op_sel, op_sel_sources, op_sel_pair, op_sel_four, accumulator_op_sel, addend_op_sel, source_op_sel, result_op_sel] }
      - { modifiers: [byte_sel, dst_byte_sel] }
      - { on: gfx11+, if: op_sel, as: halves_by_op_sel }
      - { if: addend_op_sel, as: halves_by_op_sel }
      - { if: source_op_sel, as: halves_by_op_sel }
      - { if: result_op_sel, as: halves_by_op_sel }
      - { on: gfx11+, if: half !halves_by_op_sel !accumulator_op_sel !no_op_sel !fake16 !comparison !to_mask, modifiers: [true16_op_sel] }
      - { on: gfx11+, if: half comparison, modifiers: [comparison_op_sel] }
      - { on: gfx11+, if: half to_mask, modifiers: [mask_op_sel] }
      - { modifiers: [clamp, omod, attribute_op_sel] }

  - name: vop3p
    doc: "Packed, mixed-precision and dot-product arithmetic, and RDNA's matrix products."
    unit: valu
    words: 2
    as: constant_bus
    reads: exec
    refuses: literal64
    fixed: { "31:24": { gfx9: 0b11010011, gfx10+: 0b11001100 }, "23": { gfx9: 1, gfx10+ !gfx125x: 0 } }
    fields: { vdst: "7:0", neg_hi: "10:8", op_sel: "13:11", op_sel_hi: "60:59 14", clamp: "15", op: { gfx9+ !gfx125x: "22:16", gfx125x: "23:16" }, src0: "40:32", src1: "49:41", src2: "58:50", neg_lo: "63:61" }
    views: { index_key: op_sel.0 op_sel.1, index_key_bit: op_sel.0 }
    strict: vdst neg_hi op_sel neg_lo clamp
    fill: { op_sel_hi: 7 }
    operands:
      dst: { field: vdst, takes: vgpr }
      src0: { field: src0, takes: vsrc_lds }
      src1: { field: src1, takes: vsrc }
      src2: { field: src2, takes: vsrc }
    modifiers: [op_sel_sources, op_sel_hi, mix, index_key, index_key_bit]
    cases:
      - { if: matrix_reuse, views: { matrix_a_reuse: "13", matrix_b_reuse: "14" } }
      - { if: mixed_formats, views: { matrix_a_fmt: op_sel, matrix_b_fmt: op_sel_hi } }
      - if: loads_scales
        fixed: { src2: 0x100, op_sel_hi.1: 0 }
        views: &scale_controls { matrix_a_scale: "11", matrix_b_scale: "59", matrix_a_scale_fmt: "62:61", matrix_b_scale_fmt: "9:8", matrix_a_reuse: "13", matrix_b_reuse: "14" }
      - { modifiers: [matrix_a_fmt, matrix_b_fmt, matrix_a_scale, matrix_b_scale, matrix_a_scale_fmt, matrix_b_scale_fmt, matrix_a_reuse, matrix_b_reuse] }
      - { modifiers: [neg_lo, neg_hi, neg_lo_factors, neg_hi_factors, neg_lo_addend, neg_hi_addend, clamp] }
      - *no_lds_direct
      - { on: gfx9, refuses: literal }
      - { if: index_key, as: wave64_index_key }
      - { on: gfx12, if: "!op_sel_sources !dpp !dpp8", strict: op_sel_hi }
      - if: mix
        operands:
          src0: { neg: neg_lo.0, abs: neg_hi.0 }
          src1: { neg: neg_lo.1, abs: neg_hi.1 }
          src2: { neg: neg_lo.2, abs: neg_hi.2 }

  # `v_wmma_ld_scale_paired_b32` or its twin, as the first half of a scaled matrix product.
  - name: wmma_scale
    words: 2
    fixed: { "31:24": 0xcc }
    # LLVM 22 writes this for the missing third source, and later versions write another value.
    fill: { scale2: 0x100 }
    fields: { scale_op: "23:16", scale0: "40:32", scale1: "49:41", scale2: "58:50", controls: "15:8 63:59" }
    ignored: "7:0"
    views: *scale_controls
    strict: controls scale2
    operands:
      scale0: { field: scale0, takes: no_literal }
      scale1: { field: scale1, takes: no_literal }
    cases:
      - { if: "!scale16", fixed: { scale_op: 53 } }
      - { if: scale16, fixed: { scale_op: 58 } }

  - name: mfma
    doc: "CDNA's matrix products."
    unit: valu
    on: cdna
    words: 2
    reads: exec
    fixed: { "31:23": 0b110100111 }
    fields: { vdst: "7:0", cbsz: "10:8", abid: "14:11", acc_cd: "15", op: "22:16", src0: "40:32", src1: "49:41", src2: "58:50", acc: "60:59", blgp: "63:61" }
    views: { neg: blgp }
    strict: abid blgp
    operands:
      src0: { field: src0, takes: vgpr, acc: acc.0 }
      src1: { field: src1, takes: vgpr, acc: acc.1 }
    cases:
      # gfx908 misreads an inline constant as the addend (LLVM's FeatureMFMAInlineLiteralBug).
      - { on: gfx908, operands: { dst: { field: vdst, takes: agpr }, src2: { field: src2, takes: agpr, decodes: inline } } }
      - { on: cdna2+, operands: { dst: { field: vdst, takes: vgpr, acc: acc_cd } } }
      - { on: cdna2+, if: "!sparse", operands: { src2: { field: src2, takes: vinline, acc: acc_cd } } }
      - { if: sparse, operands: { src2: { field: src2, takes: vgpr } } }
      - { modifiers: [cbsz] }
      - { if: "!mixed_formats", modifiers: [abid] }
      - { if: "!sparse !neg", modifiers: [blgp] }
      - { modifiers: [neg] }
      - { if: scale0, fixed: { abid: 1 } }

  # `v_mfma_ld_scale_b32`, as the first half of a scaled matrix product.
  - name: matrix_scale
    words: 2
    fixed: { "31:16": 0xd3ac, "7:0": 0 }
    fields: { scale_op_sel: "13:11", scale_op_sel_hi: "60:59 14", scale0: "40:32", scale1: "49:41" }
    ignored: "10:8 15 58:50 63:61"
    operands:
      scale0: { field: scale0, takes: vgpr, decodes: inline }
      scale1: { field: scale1, takes: vgpr, decodes: inline }
    modifiers: [scale_op_sel, scale_op_sel_hi]

  - name: sdwa
    words: 1
    fixed: { src0: 249 }
    fields:
      sdwa_src0: "7:0"
      src0_sel: "18:16"
      src0_sext: "19"
      src0_neg: "20"
      src0_abs: "21"
      src0_scalar: { gfx9+: "23" }
      src1_sel: "26:24"
      src1_sext: "27"
      src1_neg: "28"
      src1_abs: "29"
      src1_scalar: { gfx9+: "31" }
    ignored: { gfx8: "23:22 31:30", gfx9+: "22 30" }
    strict: src0_sext src0_neg src0_abs src1_sel src1_sext src1_neg src1_abs
    operands:
      src0: { field: sdwa_src0, takes: vgpr, sext: src0_sext, neg: src0_neg, abs: src0_abs }
      src1: { sext: src1_sext, neg: src1_neg, abs: src1_abs }
    cases:
      - on: gfx9+
        strict: src1_scalar
        operands:
          src0: { takes: no_literal, scalar: src0_scalar }
          src1: { takes: no_literal, scalar: src1_scalar }
      - { on: gfx8, fields: { dst_sel: "10:8", dst_unused: "12:11", sdwa_clamp: "13" }, ignored: "15:14", modifiers: [sdwa_clamp] }
      - { on: gfx9+, if: "!vopc", fields: { dst_sel: "10:8", dst_unused: "12:11", sdwa_clamp: "13", sdwa_omod: "15:14" }, strict: sdwa_omod, modifiers: [sdwa_clamp] }
      - { on: gfx9+, if: "!vopc float_dst", modifiers: [sdwa_omod] }
      - { on: gfx9+, if: vopc, fields: { sdst: "14:8", sd: "15" }, strict: sd }
      - { on: gfx9+, if: vopc dst !to_vcc, fixed: { sd: 1 }, operands: { dst: { is: field, field: sdst, optional: false } } }
      - { if: whole_dst, fixed: { dst_sel: 6 } }
      - { if: no_dst_sel, fixed: { dst_sel: 6 } }
      - { if: "!vopc !no_dst_sel", modifiers: [dst_sel, dst_unused] }
      - { modifiers: [src0_sel] }
      - { if: src1, modifiers: [src1_sel] }

  # The SDWA word of an instruction with no operands.
  - name: blank_sdwa
    words: 1
    fixed: { src0: 249, "15:0": 0, "31:16": 0 }

  - name: dpp
    words: 1
    fixed: { src0: 250 }
    fields:
      dpp_src0: "7:0"
      dpp_ctrl: "16:8"
      fi: { gfx10+: "18" }
      bound_ctrl: "19"
      dpp_neg: "20 22"
      dpp_abs: "21 23"
      bank_mask: "27:24"
      row_mask: "31:28"
    ignored: { gfx8-9: "18:17", gfx10+: "17" }
    modifiers: [dpp_ctrl, row_mask, bank_mask]
    cases:
      - { on: gfx8-10, modifiers: [bound_ctrl, fi] }
      - { on: gfx11+, modifiers: [bound_ctrl_bit, fi] }
      - if: "!vop3 !vop3p"
        strict: dpp_neg dpp_abs
        operands:
          src0: { neg: dpp_neg.0, abs: dpp_abs.0, high: dpp_src0.7 }
          src1: { neg: dpp_neg.1, abs: dpp_abs.1 }
      - { if: float src1, lenient: dpp_neg dpp_abs }
      - { on: gfx11, if: half, lenient: dpp_neg dpp_abs }

  - name: dpp8
    words: 1
    fields: { dpp_src0: "7:0", dpp8: "31:8" }
    # Of the two selectors that announce this word, 234 fetches inactive lanes and 233 does not.
    views: { fi: src0.1 }
    modifiers: [dpp8, fi]
    cases:
      - { if: "!fetch_inactive", fixed: { src0: 233 } }
      - { if: fetch_inactive, fixed: { src0: 234 } }
      - { if: "!vop3 !vop3p", operands: { src0: { high: dpp_src0.7 } } }

  # What both kinds of DPP do to the sources.
  - name: moved_lanes
    refuses: literal literal64
    operands:
      src0: { field: dpp_src0, takes: vgpr }
    cases:
      - { on: gfx11 !rdna3.5, operands: { src1: { takes: vgpr } } }
      - { if: mix, operands: { src1: { takes: vgpr } } }
      # Of packed instructions, only those that choose halves of their sources take scalars here.
      - { if: vop3p !op_sel_sources, operands: { src1: { takes: vgpr }, src2: { takes: vgpr } } }

  - name: vopd
    doc: "Two independent vector operations in one instruction. On gfx1250, VOPD3 too."
    unit: valu
    on: gfx11+
    as: constant_bus
    reads: exec
    refuses: literal64
    strict: vsrc1
    operands:
      dst: { field: vdst, takes: vgpr }
      src0: { field: src0, takes: vsrc_lds }
      src1: { field: vsrc1, takes: vgpr }
    cases:
      # RDNA4 manual, 7.8. LLVM 22 refuses it on RDNA4.
      - { on: gfx12, as: shared_reads }
      - { on: gfx125x, as: shared_addend }
      - if: "!vopd3"
        words: 2
        fixed: { "31:26": 0b110010 }
        fields: { src0x: "8:0", vsrc1x: "16:9", opy: "21:17", opx: "25:22", src0y: "40:32", vsrc1y: "48:41", vdsty: "55:49", vdstx: "63:56" }
      - if: vopd3
        words: 3
        fixed: { "31:24": 0b11001111 }
        fields: { src0x: "8:0", opy: "17:12", opx: "23:18", src0y: "40:32", negx: "43:41", negy: "46:44", vsrc1x: "55:48", vsrc2x: "63:56", vdstx: "71:64", vsrc1y: "79:72", vsrc2y: "87:80", vdsty: "95:88" }
        ignored: "11:9 47"
        refuses: literal
        strict: neg vsrc2
        operands:
          src0: { neg: neg.0 }
          src1: { neg: neg.1 }
          src2: { field: vsrc2, takes: vgpr, neg: neg.2 }
      - { if: "!second", views: { op: opx, src0: src0x, vsrc1: vsrc1x, vsrc2: vsrc2x, neg: negx, vdst: vdstx } }
      - { if: second, views: { op: opy, src0: src0y, vsrc1: vsrc1y, vsrc2: vsrc2y, neg: negy, vdst: vdsty, bitop3: vsrc2y }, modifiers: [bitop3] }
      # One destination is even and the other odd, so the second needs no low bit.
      - { if: second !vopd3, operands: { dst: { scale: 2, opposite: vdstx.0 } } }
      - { if: selects !vopd3, reads: vcc }
      - { if: literal1, operands: { src1: { is: literal }, src2: { field: vsrc1, takes: vgpr } } }
      - { if: literal2, operands: { src2: { is: literal } } }

  - name: vintrp
    doc: Interpolation of vertex attributes.
    unit: valu
    on: gfx6-10
    words: 1
    reads: exec m0
    fixed: { "31:26": { gfx8-9: 0b110101, gfx6-7 gfx10: 0b110010 } }
    fields: { vsrc: "7:0", attr: "15:10 9:8", op: "17:16", vdst: "25:18" }
    operands:
      dst: { field: vdst, takes: vgpr }
      src1: { field: vsrc, takes: vgpr }
      imm: { field: vsrc }
      attr: { field: attr }

  - name: vinterp
    doc: Interpolation of attributes that are already in registers.
    unit: valu
    on: gfx11+
    words: 2
    reads: exec m0
    as: halves_by_op_sel
    fixed: { "31:24": 0b11001101 }
    fields: { vdst: "7:0", wait_exp: "10:8", op_sel: "14:11", clamp: "15", op: { gfx11: "22:16", gfx12: "20:16" }, src0: "40:32", src1: "49:41", src2: "58:50", neg: "63:61" }
    ignored: { gfx11: "23 60:59", gfx12: "23:21 60:59" }
    operands:
      dst: { field: vdst, takes: vgpr, high: op_sel.3 }
      src0: { field: src0, takes: vgpr, neg: neg.0, high: op_sel.0 }
      src1: { field: src1, takes: vgpr, neg: neg.1, high: op_sel.1 }
      src2: { field: src2, takes: vgpr, neg: neg.2, high: op_sel.2 }
    modifiers: [clamp, op_sel, wait_exp]

# The assembler takes the first form that fits. `op` is added to the row's opcode.
formats:
  - name: vop1
    forms:
      # With no source, nothing but the selector tells these from the plain form.
      - { encoding: vop1 dpp moved_lanes, suffix: _dpp, on: gfx8+, if: "!src0 !no_dpp" }
      - { encoding: vop1 dpp8 moved_lanes, suffix: _dpp, on: gfx10+, if: "!src0 !no_dpp" }
      - { encoding: vop1 blank_sdwa, suffix: _sdwa, on: gfx8-10, if: empty_sdwa, as: needs_suffix }
      - { encoding: vop1, suffix: _e32 }
      - { encoding: vop3, suffix: _e64, if: "!no_e64", op: { gfx8-9: 0x140, gfx6-7 gfx10+: 0x180 } }
      - { encoding: vop1 sdwa, suffix: _sdwa, on: gfx8-10, if: src0 !no_sdwa !wide }
      - { encoding: vop1 sdwa, suffix: _sdwa, if: wide_sdwa }
      - { encoding: vop1 dpp moved_lanes, suffix: _dpp, on: gfx8+, if: src0 !no_dpp !wide }
      - { encoding: vop1 dpp moved_lanes, suffix: _dpp, if: wide_dpp }
      - { encoding: vop1 dpp8 moved_lanes, suffix: _dpp, on: gfx10+, if: src0 !no_dpp !wide }
      - { encoding: vop3 dpp moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!no_dpp !no_e64 !wide", op: 0x180 }
      - { encoding: vop3 dpp8 moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!no_dpp !no_e64 !wide", op: 0x180 }
      - { encoding: vop3 dpp moved_lanes, suffix: _e64_dpp, on: gfx1251, if: wide_dpp, op: 0x180 }
    variants: &fetch_inactive
      - {}
      - { if: dpp8, as: fetch_inactive }

  - name: vop2
    forms:
      - { encoding: vop2, suffix: _e32, if: "!no_e64" }
      - { encoding: vop2, suffix: _e32, if: no_e64, as: bare }
      - { encoding: vop3, suffix: _e64, if: "!no_e64", op: 0x100 }
      - { encoding: vop2 sdwa, suffix: _sdwa, on: gfx8-10, if: "!no_sdwa !wide" }
      - { encoding: vop2 dpp moved_lanes, suffix: _dpp, on: gfx8+, if: "!no_dpp !wide" }
      - { encoding: vop2 dpp moved_lanes, suffix: _dpp, if: wide_dpp }
      - { encoding: vop2 dpp8 moved_lanes, suffix: _dpp, on: gfx10+, if: "!no_dpp !wide" }
      - { encoding: vop3 dpp moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!no_dpp !no_e64 !wide", op: 0x100 }
      - { encoding: vop3 dpp8 moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!no_dpp !no_e64 !wide", op: 0x100 }
      - { encoding: vop3 dpp moved_lanes, suffix: _e64_dpp, on: gfx1251, if: wide_dpp, op: 0x100 }
    variants: *fetch_inactive

  - name: vopc
    forms:
      - { encoding: vopc, suffix: _e32 }
      - { encoding: vop3, suffix: _e64, if: dst, as: to_mask }
      - { encoding: vop3, suffix: _e64, if: "!dst", as: comparison }
      - { encoding: vopc sdwa, suffix: _sdwa, on: gfx8, if: "!wide", as: bare }
      - { encoding: vopc sdwa, suffix: _sdwa, on: gfx9-10, if: "!wide", as: to_vcc }
      - { encoding: vopc sdwa, suffix: _sdwa, on: gfx9-10, if: dst !wide }
      - { encoding: vopc dpp moved_lanes, suffix: _dpp, on: gfx11+, if: "!wide", as: bare }
      - { encoding: vopc dpp8 moved_lanes, suffix: _dpp, on: gfx11+, if: "!wide", as: bare }
      - { encoding: vop3 dpp moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!wide", as: comparison }
      - { encoding: vop3 dpp8 moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!wide", as: comparison }
    variants: *fetch_inactive

  - name: vop3
    forms:
      - { encoding: vop3, suffix: _e64, as: bare }
      - { encoding: vop3 dpp moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!no_dpp !wide" }
      - { encoding: vop3 dpp8 moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!no_dpp !wide" }
      - { encoding: vop3 dpp moved_lanes, suffix: _e64_dpp, on: gfx1251, if: wide_dpp }
    variants: *fetch_inactive

  - name: vop3p
    forms:
      - { encoding: vop3p, suffix: _e64, if: "!scale0", as: bare }
      - { encoding: wmma_scale vop3p, suffix: _e64, if: scale0, as: bare }
      - { encoding: vop3p dpp moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!no_dpp !wide" }
      - { encoding: vop3p dpp8 moved_lanes, suffix: _e64_dpp, on: gfx11+, if: "!no_dpp !wide" }
    variants: *fetch_inactive

  - name: mfma
    forms:
      - { encoding: mfma, suffix: _e64, if: "!scale0", as: bare }
      - { encoding: matrix_scale mfma, suffix: _e64, if: scale0, as: bare }

  - name: vopd
    forms:
      - { encoding: vopd, if: "!vopd3_only !selects" }
      - { encoding: vopd, if: selects, drop: src2 }
      - { encoding: vopd, on: gfx125x, if: "!vopd_only", as: vopd3 }
    variants:
      - { if: "!second_only", as: first }
      - { if: vopd3 vopd3_first, as: first }
      - { if: "!first_only", as: second }

  - name: vintrp
    forms:
      - { encoding: vintrp, suffix: _e32 }
      - { encoding: vop3, suffix: _e64, on: gfx8+, op: { gfx8-9: 0x270, gfx10: 0x200 }, reads: m0 }

  - { name: vinterp, forms: [{ encoding: vinterp }] }
