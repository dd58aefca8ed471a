# LDS, buffer and flat memory encodings. docs/editing-the-spec.md explains the keys.

encodings:
  - name: ds
    doc: The local and global data shares.
    unit: lds
    words: 2
    reads: exec
    fixed: { "31:26": 0b110110 }
    fields:
      offset: "15:0"
      gds: { gfx8-9: "16", gfx6-7 gfx10+: "17" }
      op: { gfx8-9: "24:17", gfx6-7 gfx10+: "25:18" }
      acc: { gfx8-9: "25" }
      addr: "39:32"
      data0: "47:40"
      data1: "55:48"
      vdst: "63:56"
    views: { offset0: "7:0", offset1: "15:8" }
    ignored: { gfx6-7 gfx10+: "16" }
    strict: offset gds addr data0 data1 vdst
    operands:
      dst: { field: vdst, takes: vgpr }
      addr: { field: addr, takes: vgpr }
      data0: { field: data0, takes: vgpr }
      data1: { field: data1, takes: vgpr }
    cases:
      - { on: gfx8-9, strict: acc }
      - { on: gfx6-8, reads: m0 }
      - { on: cdna2+, operands: { dst: { acc: acc }, data0: { acc: acc }, data1: { acc: acc } } }
      # The value that a global wave sync takes is in the address field.
      - { if: gds_only data0 !dst, operands: { data0: { field: addr } } }
      - { if: two_offsets, modifiers: [offset0, offset1] }
      - { if: "!two_offsets !swizzle !no_offset", modifiers: [offset] }
      - { modifiers: [swizzle] }
      - { if: gds_only, fixed: { gds: 1 }, reads: m0, modifiers: [gds] }
      - { on: gfx6-11 !cdna2+, if: "!gds_only !no_gds", modifiers: [gds] }

  - name: ldsdir
    doc: Loads of vertex attributes and of single words from LDS.
    unit: lds
    on: gfx11+
    words: 1
    reads: exec m0
    fixed: { "31:24": 0b11001110, "22": 0, "23": { gfx11: 0 } }
    fields: { vdst: "7:0", attr: "15:10 9:8", wait_vdst: "19:16", op: "21:20", wait_vm_vsrc: { gfx12: "23" } }
    operands:
      dst: { field: vdst, takes: vgpr }
      attr: { field: attr }
    modifiers: [wait_vdst, wait_vm_vsrc]

  - name: mubuf
    doc: "Buffer memory. On gfx12, the untyped half of VBUFFER."
    unit: vmem
    on: gfx6-11
    words: 2
    fixed: { "31:26": 0b111000 }
    fields:
      offset: "11:0"
      offen: { gfx6-10: "12", gfx11: "54" }
      idxen: { gfx6-10: "13", gfx11: "55" }
      glc: "14"
      addr64: { gfx6-7: "15" }
      scc: { cdna2+: "15" }
      dlc: { gfx10: "15", gfx11: "13" }
      lds: { gfx6-10: "16" }
      slc: { gfx8-9: "17", gfx6-7 gfx10: "54", gfx11: "12" }
      op: { gfx6-9: "24:18", gfx10-11: "25:18" }
      vaddr: "39:32"
      vdata: "47:40"
      srsrc: "52:48"
      tfe: { gfx6-10 !cdna2+: "55", gfx11: "53" }
      acc: { cdna2+: "55" }
      soffset: "63:56"
    ignored: { gfx6-7: "17 25 53", gfx8-9 !cdna2+: "15 25 54:53", cdna2+: "25 54:53", gfx10: "17 53", gfx11: "17:15" }

  - name: mtbuf
    doc: "Buffer memory with a format in the instruction. On gfx12, the typed half of VBUFFER."
    unit: vmem
    on: gfx6-11
    words: 2
    fixed: { "31:26": 0b111010 }
    fields:
      offset: "11:0"
      offen: { gfx6-10: "12", gfx11: "54" }
      idxen: { gfx6-10: "13", gfx11: "55" }
      glc: "14"
      addr64: { gfx6-7: "15" }
      dlc: { gfx10: "15", gfx11: "13" }
      op: { gfx6-7: "18:16", gfx8-9 gfx11: "18:15", gfx10: "18:16 53" }
      format: "25:19"
      vaddr: "39:32"
      vdata: "47:40"
      srsrc: "52:48"
      scc: { cdna2+: "53" }
      slc: { gfx6-10: "54", gfx11: "12" }
      tfe: { gfx6-10 !cdna2+: "55", gfx11: "53" }
      acc: { cdna2+: "55" }
      soffset: "63:56"
    ignored: { gfx6-9 !cdna2+: "53" }

  - name: mubuf
    on: gfx12
    words: 3
    fixed: { "31:26": 0b110001, "49:48": 0, "95": 0 }
    fields: &vbuffer
      soffset: "6:0"
      nv: { gfx125x: "7" }
      op: "21:14"
      tfe: "22"
      vdata: "39:32"
      srsrc: "47:43"
      scope: "51:50"
      th: "54:52"
      format: "61:55"
      offen: "62"
      idxen: "63"
      vaddr: "71:64"
      offset: "94:72"
    ignored: &vbuffer_ignored { rdna4: "13:7 25:23 42:40", gfx125x: "13:8 25:23 42:40" }
    fill: { format: 1 }

  - name: mtbuf
    on: gfx12
    words: 3
    fixed: { "31:26": 0b110001, "49:48": 0, "95": 0 }
    fields: *vbuffer
    ignored: *vbuffer_ignored

  # The operands and modifiers that all buffer encodings share.
  - name: buffer
    reads: exec
    strict: offen idxen addr64
    operands:
      dst: { field: vdata, takes: vgpr }
      data0: { field: vdata, takes: vgpr, msb: dst }
      addr: { field: vaddr, takes: vgpr, words: 0, plus: [offen, idxen] }
      rsrc: { field: srsrc, scale: 4, takes: tuple }
      soffset: { field: soffset, takes: sinline }
    cases:
      - { on: gfx12, operands: { soffset: { takes: sreg } } }
      - { on: cdna2+, strict: acc, operands: { dst: { acc: acc }, data0: { acc: acc } } }
      - { on: gfx6+ !cdna2+, strict: tfe }
      - { on: gfx6-10, if: mubuf, strict: lds }
      - { on: gfx6-11, if: "!rsrc", strict: glc }
      - { if: returning, operands: { data0: { rw: true } } }
      - { if: mtbuf, modifiers: [format] }
      - { if: addr !wide_address, modifiers: [idxen, offen] }
      - { if: wide_address, fixed: { addr64: 1, offen: 0, idxen: 0 }, operands: { addr: { words: 2 } }, modifiers: [addr64] }
      - { if: rsrc, modifiers: [offset] }
      - { if: lds_only, fixed: { lds: 1 }, reads: m0, modifiers: [lds] }
      - { if: rsrc, modifiers: [glc, slc] }
      - { if: rsrc !atomic, modifiers: [dlc] }
      - { on: gfx11, if: atomic, modifiers: [dlc] }
      - { on: gfx10, if: atomic, strict: dlc }
      - { if: rsrc !no_scc, modifiers: [scc] }
      - { if: no_scc, strict: scc }
      - { if: cache_scope, modifiers: [glc, scc] }
      - { if: lds_form, fixed: { lds: 1 }, reads: m0, modifiers: [lds] }
      - { on: gfx12, if: store, modifiers: [store_th, scope] }
      - { on: gfx12, if: atomic, modifiers: [atomic_th, scope] }
      - { on: gfx12, if: "!store !atomic", modifiers: [th, scope] }
      - { modifiers: [nv] }
      - on: gfx6+ !cdna2+
        if: mubuf addr dst !lds_form
        operands: { dst: { plus: [tfe] } }
        modifiers: [tfe]

  - name: flat
    doc: "Memory by a flat address, which can also reach LDS and scratch."
    unit: vmem
    reads: exec
    operands:
      dst: { field: vdst, takes: vgpr }
      addr: { field: vaddr, takes: vgpr }
      data0: { field: vdata, takes: vgpr }
    cases:
      - on: gfx7-11
        words: 2
        fixed: { "31:26": 0b110111 }
        fields:
          offset: { gfx7-9 gfx11: "12:0", gfx10: "11:0" }
          dlc: { gfx10: "12", gfx11: "13" }
          lds: { gfx7-10 !cdna3+: "13" }
          sve: { cdna3+: "13", gfx10-11: "55" }
          segment: { gfx7-10: "15:14", gfx11: "17:16" }
          glc: { gfx7-10: "16", gfx11: "14" }
          slc: { gfx7-10: "17", gfx11: "15" }
          op: "24:18"
          scc: { cdna2+: "25" }
          vaddr: "39:32"
          vdata: "47:40"
          saddr: "54:48"
          acc: { gfx7-9: "55" }
          vdst: "63:56"
        ignored: { gfx7-11 !cdna2+: "25" }
      - on: gfx12
        words: 3
        fixed: { "31:26": 0b111011 }
        fields: { saddr: "6:0", op: "21:14", segment: "25:24", vdst: "39:32", sve: "49", scope: "51:50", th: "54:52", vdata: "62:55", vaddr: "71:64", offset: "95:72" }
        ignored: "13:8 23:22 47:40 63"
      - { on: rdna4, ignored: "7 48" }
      - { on: gfx125x, fields: { nv: "7", scale_offset: "48" } }
      - { strict: offset }
      - { on: gfx7-9, strict: acc }
      - { on: gfx7-10 !cdna3+, strict: lds }
      - { on: cdna3+ gfx10+, strict: sve }
      - { on: cdna2+, operands: { dst: { acc: acc }, data0: { acc: acc } } }
      - if: "!global !scratch"
        reads: flat_scratch
        fixed: { segment: 0 }
      - { if: "!global !scratch !saddr", fixed: { saddr: { gfx7-9: 0, gfx10: 125, gfx11+: 124 } } }
      - { if: "!global !scratch saddr", operands: { saddr: { field: saddr, takes: sreg_no_exec }, addr: { type: b32 } } }
      # Before gfx12 a flat offset has no sign.
      - { on: gfx9-11, if: "!global !scratch", views: { unsigned_offset: { gfx9 gfx11: "11:0", gfx10: "10:0" } }, modifiers: [unsigned_offset] }
      - { on: gfx12, if: "!global !scratch !saddr", modifiers: [signed_offset] }
      - { if: saddr, modifiers: [signed_offset] }
      - { if: no_saddr, fixed: { saddr: { gfx9: 127, gfx10: 125, gfx11+: 124 } }, operands: { saddr: { is: "off" } } }
      - { modifiers: [glc, slc, dlc] }
      - { if: "!no_scc", modifiers: [scc] }
      - { strict: scc }
      - { if: lds_form, fixed: { lds: 1 }, reads: m0, modifiers: [lds] }
      - { if: lds_only, reads: m0 }
      - { if: addr saddr !no_saddr !scratch, modifiers: [scale_offset] }
      - { if: scratch, modifiers: [scale_offset] }
      - { if: store, modifiers: [store_th, scope] }
      - { if: atomic, modifiers: [atomic_th, scope] }
      - { if: "!store !atomic", modifiers: [th, scope] }
      - { modifiers: [nv] }
      - { if: lds_address store, operands: { lds_address: { field: vdata, takes: vgpr, msb: src1 } } }
      - { if: lds_address !store, operands: { lds_address: { field: vdst, takes: vgpr } } }

  - name: global
    doc: Global memory.
    unit: vmem
    fixed: { segment: 2 }
    cases:
      - { if: "!no_saddr", operands: { saddr: { field: saddr, takes: sreg_no_exec }, addr: { type: b32 } } }
      - { if: "!no_saddr lds_form", operands: { saddr: { takes: sreg } } }

  - name: scratch
    doc: "Each lane's private memory."
    unit: vmem
    reads: flat_scratch
    fixed: { segment: 1 }
    cases:
      - { if: "!no_saddr !no_address", operands: { saddr: { field: saddr, takes: sreg } } }
      - { on: gfx9-10 !cdna3+, if: "!no_saddr", operands: { addr: { is: "off" } } }
      - { if: no_address, fixed: { saddr: 127 }, operands: { saddr: { is: "off" } } }
      - { on: cdna3+ gfx11+, operands: { addr: { enable: sve } } }

  # The layout of VIMAGE, whose address fields name the groups of SGPRs that describe the transfer.
  - name: tensor
    doc: Transfers of a tile of a tensor between memory and LDS.
    unit: vmem
    on: gfx125x
    words: 3
    fixed: { "2:0": 1, "6:5": 0, "31:22": 0b1101000001, "39:32": 0, "49:41": 0, "63:55": 0xf8 }
    fields: { r128: "4", nv: "7", op: "21:14", scope: "51:50", th: "54:52", a0: "71:64", a1: "79:72", a2: "87:80", a3: "95:88" }
    ignored: "3 13:8 40"
    strict: r128
    operands:
      src0: { field: a0, takes: tuple }
      src1: { field: a1, takes: tuple }
      src2: { field: a2, takes: tuple }
      src3: { field: a3, takes: tuple }
    cases:
      - { if: two_groups, fixed: { a2: 124, a3: 124 } }
      - { if: store, modifiers: [store_th, scope, nv] }
      - { if: "!store", modifiers: [th, scope, nv] }

formats:
  - { name: tensor_control, forms: [{ encoding: flat global, if: saddr }, { encoding: flat global, if: "!saddr", as: no_saddr two_blanks }] }
  - { name: tensor, forms: [{ encoding: tensor, as: two_groups, drop: src2 src3 }, { encoding: tensor }] }
  - { name: ds, forms: [{ encoding: ds }] }
  - { name: ldsdir, forms: [{ encoding: ldsdir }] }

  - name: mubuf
    forms:
      - { encoding: mubuf buffer }
      - { encoding: mubuf buffer, if: to_lds, as: lds_form, drop: dst }
      - { encoding: mubuf buffer, on: gfx6-7, if: addr, as: wide_address }
      - { encoding: mubuf buffer, on: gfx6-7, if: to_lds, as: wide_address lds_form, drop: dst }
    variants:
      - { if: "!atomic" }
      - { if: atomic !no_return, as: returning, fixed: &returning { glc: { gfx6-11: 1 }, th.0: { gfx12: 1 } } }
      - { if: atomic !returns, fixed: &not_returning { glc: { gfx6-11: 0 }, th.0: { gfx12: 0 } } }

  - name: mtbuf
    forms:
      - { encoding: mtbuf buffer, op: { gfx6-11: 0, gfx12: 0x80 } }
      - { encoding: mtbuf buffer, on: gfx6-7, as: wide_address }

  - name: global
    forms:
      - { encoding: flat global, as: no_saddr }
      - { encoding: flat global, if: saddr }
    variants: &flat_variants
      - { if: "!atomic" }
      - { if: to_lds !lds_form, as: lds_form, drop: dst }
      - { if: atomic !no_return, fixed: *returning }
      - { if: atomic !returns, fixed: *not_returning, drop: dst }

  - name: flat
    forms:
      - { encoding: flat, drop: saddr }
      - { encoding: flat, on: gfx125x }
    variants: *flat_variants

  - name: scratch
    forms:
      - { encoding: flat scratch, as: no_saddr }
      - { encoding: flat scratch, on: rdna2, as: no_address }
      - { encoding: flat scratch, on: rdna1, if: to_lds, as: no_address lds_form, drop: dst }
      - { encoding: flat scratch }
    variants: *flat_variants
