# Scalar encodings. docs/editing-the-spec.md explains the keys.

encodings:
  - name: sop2
    doc: Scalar arithmetic with two sources.
    unit: salu
    words: 1
    fixed: { "31:30": 0b10 }
    fields: { ssrc0: "7:0", ssrc1: "15:8", sdst: "22:16", op: "29:23" }
    operands:
      dst: { field: sdst, takes: sreg }
      src0: { field: ssrc0, takes: ssrc }
      src1: { field: ssrc1, takes: ssrc }
    cases:
      - { if: literal1, operands: { src1: { is: literal }, src2: { field: ssrc1, takes: ssrc } } }
      - { if: literal2, operands: { src2: { is: literal } } }

  - name: sopk
    doc: Scalar arithmetic with a 16-bit constant.
    unit: salu
    words: 1
    fixed: { "31:28": 0b1011 }
    fields: { simm16: "15:0", sdst: "22:16", op: "27:23" }
    operands:
      dst: { field: sdst, takes: sreg }
      src0: { field: sdst, takes: sreg, decodes: sreg }
      imm: { field: simm16 }
    cases:
      - { if: literal1, operands: { src0: { is: literal } } }

  - name: sop1
    doc: Scalar arithmetic with one source.
    unit: salu
    words: 1
    fixed: { "31:23": 0b101111101 }
    fields: { ssrc0: "7:0", op: "15:8", sdst: "22:16" }
    operands:
      dst: { field: sdst, takes: sreg }
      src0: { field: ssrc0, takes: ssrc }
      imm: { field: ssrc0 }

  - name: sopc
    doc: Scalar comparisons.
    unit: salu
    words: 1
    fixed: { "31:23": 0b101111110 }
    fields: { ssrc0: "7:0", ssrc1: "15:8", op: "22:16" }
    operands:
      src0: { field: ssrc0, takes: ssrc }
      src1: { field: ssrc1, takes: ssrc }
      imm: { field: ssrc1 }

  - name: sopp
    doc: Program control.
    unit: salu
    words: 1
    fixed: { "31:23": 0b101111111 }
    fields: { simm16: "15:0", op: "22:16" }
    strict: simm16
    operands:
      imm: { field: simm16 }

  - name: smrd
    doc: "Scalar memory before gfx8. A constant offset counts words."
    unit: smem
    on: gfx6-7
    words: 1
    fixed: { "31:27": 0b11000 }
    fields: { offset: "7:0", imm: "8", sbase: "14:9", sdst: "21:15", op: "26:22" }
    strict: imm
    operands:
      dst: { field: sdst, takes: sdata }
      saddr: { field: sbase, scale: 2, takes: sreg }
      rsrc: { field: sbase, scale: 2, takes: tuple }
      soffset: { field: offset, takes: sreg }
    cases:
      - { if: immediate, operands: { soffset: { type: hex, optional: true } } }
      - { on: gfx7, operands: { soffset: { takes: sreg literal } } }

  - name: smem
    doc: Scalar memory.
    unit: smem
    words: 2
    fixed: { "31:26": { gfx8-9: 0b110000, gfx10+: 0b111101 } }
    fields:
      sbase: "5:0"
      sdata: "12:6"
      op: { gfx8-11: "25:18", gfx12: "18:13" }
      offset: { gfx8: "51:32", gfx9-11: "52:32", gfx12: "55:32" }
      soffset: { gfx9+: "63:57" }
      imm: { gfx8-9: "17" }
      soe: { gfx9: "14" }
      glc: { gfx8-10: "16", gfx11: "14" }
      dlc: { gfx10: "14", gfx11: "13" }
      scope: { gfx12: "22:21" }
      th: { gfx12: "24:23" }
      nv: { gfx125x: "20" }
      scale_offset: { gfx125x: "56" }
    views:
      # A buffer's offset has no sign.
      scalar_buffer_offset: { gfx8-11: "51:32", gfx12: "54:32" }
    ignored: { gfx8: "15:13 63:52", gfx9: "13 15 56:53", gfx10: "13 15 17 56:53", gfx11: "17:15 56:53", rdna4: "20:19 25 56", gfx125x: "19 25" }
    strict: imm
    operands:
      dst: { field: sdata, takes: sdata }
      data0: { field: sdata, takes: sdata }
      imm: { field: sdata }
      saddr: { field: sbase, scale: 2, takes: sreg }
      rsrc: { field: sbase, scale: 2, takes: tuple }
      offset: { field: offset }
    cases:
      - { on: gfx12, if: imm, strict: sdata, operands: { imm: { field: "10:6" } } }
      - { on: gfx8-9, operands: { soffset: { field: "38:32", takes: sreg } } }
      - { on: gfx10+, operands: { soffset: { field: soffset, takes: sreg } } }
      - { on: gfx9, if: late_soffset, operands: { soffset: { field: soffset } } }
      - { if: immediate, operands: { soffset: { field: offset, type: signed_hex, optional: true } } }
      - { if: immediate, on: gfx8, operands: { soffset: { type: hex } } }
      - { if: immediate rsrc, strict: offset, operands: { soffset: { field: scalar_buffer_offset, type: hex } } }
      - { if: prefetch rsrc, strict: offset, operands: { offset: { field: scalar_buffer_offset, type: hex } } }
      - { if: both_offsets !rsrc, modifiers: [scalar_offset] }
      - { if: both_offsets rsrc, strict: offset, modifiers: [scalar_buffer_offset] }
      - { if: returning, operands: { data0: { rw: true } } }
      - { if: dst saddr, modifiers: [scale_offset] }
      - { if: dst soffset, modifiers: [scalar_glc, dlc, th, scope, nv] }
      - { if: data0, modifiers: [scalar_glc, dlc] }
      - { on: gfx11, strict: glc dlc }

formats:
  - { name: sop2, forms: [{ encoding: sop2 }] }
  - { name: sopk, forms: [{ encoding: sopk }] }
  - { name: sop1, forms: [{ encoding: sop1 }] }
  - { name: sopc, forms: [{ encoding: sopc }] }
  - { name: sopp, forms: [{ encoding: sopp }] }
  - name: smem
    forms:
      - { encoding: smrd, if: "!soffset", on: gfx6-7 }
      - { encoding: smrd, if: soffset, on: gfx6-7, as: immediate, fixed: { imm: 1 } }
      - { encoding: smrd, if: soffset, on: gfx6-7, fixed: { imm: 0 } }
      - { encoding: smem, if: "!soffset", on: gfx8+ }
      - { encoding: smem, if: prefetch }
      - { encoding: smem, if: soffset, on: gfx8, as: immediate, fixed: { imm: 1 } }
      - { encoding: smem, if: soffset, on: gfx8, fixed: { imm: 0 } }
      - { encoding: smem, if: soffset, on: gfx9, as: immediate, fixed: { imm: 1, soe: 0 } }
      - { encoding: smem, if: soffset, on: gfx9, fixed: { imm: 0, soe: 0 } }
      - { encoding: smem, if: soffset, on: gfx9, as: late_soffset both_offsets, fixed: { imm: 1, soe: 1 } }
      - { encoding: smem, if: soffset, on: gfx9, as: late_soffset, fixed: { imm: 0, soe: 1 } }
      - { encoding: smem, if: soffset !prefetch, on: gfx10-11, fixed: { offset: 0 } }
      - { encoding: smem, if: soffset !prefetch, on: gfx10+, as: immediate, fixed: { soffset: { gfx10: 125, gfx11+: 124 } } }
      - { encoding: smem, if: soffset !prefetch, on: gfx10+, as: both_offsets }
      - { encoding: smem, if: soffset !prefetch, on: gfx12, fixed: { offset: 0 } }
    variants:
      - { if: atomic, as: returning, fixed: { glc: 1 } }
      - { if: atomic, fixed: { glc: 0 } }
      - { if: "!atomic" }
