# Image and export encodings. docs/editing-the-spec.md explains the keys.

encodings:
  - name: mimg
    doc: "Images. On gfx12, VIMAGE and VSAMPLE."
    unit: vmem
    on: gfx6-11
    words: 2
    fixed: { "31:26": 0b111100 }
    fields:
      op: { gfx6-10: "24:18 0", gfx11: "25:18" }
      nsa: { gfx10: "2:1", gfx11: "0" }
      dim: { gfx10: "5:3", gfx11: "4:2" }
      scc: { cdna2+: "7" }
      dlc: { gfx10: "7", gfx11: "13" }
      dmask: "11:8"
      unorm: { gfx6-10: "12", gfx11: "7" }
      glc: { gfx6-10: "13", gfx11: "14" }
      da: { gfx6-9: "14" }
      r128: { gfx6-8 gfx10-11: "15" }
      a16: { gfx9: "15", gfx10: "62", gfx11: "16" }
      tfe: { gfx6-10 !cdna2+: "16", gfx11: "53" }
      acc: { cdna2+: "16" }
      lwe: { gfx6-10: "17", gfx11: "54" }
      slc: { gfx6-10: "25", gfx11: "12" }
      vaddr: "39:32"
      vdata: "47:40"
      srsrc: "52:48"
      ssamp: { gfx6-10: "57:53", gfx11: "62:58" }
      d16: { gfx8-10: "63", gfx11: "17" }
    ignored: { gfx6-7: "7:1 63:58", gfx8-9 !cdna2+: "7:1 62:58", cdna2+: "6:1 62:58", gfx10: "6 14 61:58", gfx11: "1 6:5 57:55 63" }
    strict: ssamp
    operands:
      addr: { field: vaddr }
    cases:
      - { on: gfx10-11, strict: nsa }
      - { if: listed sampler, as: two_blanks }
      - { on: cdna2+, operands: { dst: { acc: acc }, data0: { acc: acc } } }
      - { if: ray, fixed: { dmask: 15, unorm: 1, r128: 1 }, strict: dim glc slc dlc tfe lwe }

  # Further words of address registers, four to each.
  - name: nsa1
    words: 1
    fixed: { nsa: 1 }
    fields: { a1: "7:0", a2: "15:8", a3: "23:16", a4: "31:24" }
    operands: { addr: { parts: [vaddr, a1, a2, a3, a4] } }

  - name: nsa2
    words: 1
    fixed: { nsa: 2 }
    fields: { a5: "7:0", a6: "15:8", a7: "23:16", a8: "31:24" }
    operands: { addr: { parts: [a5, a6, a7, a8] } }

  - name: nsa3
    words: 1
    fixed: { nsa: 3 }
    fields: { a9: "7:0", a10: "15:8", a11: "23:16", a12: "31:24" }
    operands: { addr: { parts: [a9, a10, a11, a12] } }

  - name: mimg
    on: gfx12
    words: 3
    fields: { dim: "2:0", r128: "4", d16: "5", a16: "6", op: "21:14", dmask: "25:22", vdata: "39:32", srsrc: "47:43", scope: "51:50", th: "54:52", a0: "71:64", a1: "79:72", a2: "87:80", a3: "95:88" }
    ignored: "12:7 42:41 49:48"
    operands:
      addr: { parts: [a0, a1, a2, a3] }
    cases:
      - if: "!sampling"
        fixed: { "31:26": 0b110100 }
        fields: { tfe: "55", a4: "63:56" }
        ignored: "3 13 40"
        operands: { addr: { parts: [a4] } }
      - if: sampling
        fixed: { "31:26": 0b111001 }
        fields: { tfe: "3", unorm: "13", lwe: "40", ssamp: "61:57", ssamp_rest: "56:55 63:62" }
        strict: ssamp
      - { if: sampling !sampler, strict: ssamp_rest }
      - { if: ray, fixed: { dmask: 15, r128: 1 }, strict: dim tfe th scope }

  # The operands and modifiers that all image encodings share.
  - name: image
    reads: exec
    strict: d16 a16
    operands:
      dst: { field: vdata, takes: vgpr }
      data0: { field: vdata, takes: vgpr }
      addr: { takes: vgpr }
      rsrc: { field: srsrc, scale: 4, takes: tuple }
      sampler: { field: ssamp, scale: 4, takes: tuple }
    cases:
      - { if: atomic, operands: { data0: { rw: true } } }
      - { if: "!ray", modifiers: [dmask, dim, unorm, glc, slc, dlc, scc] }
      - { if: "!ray store", modifiers: [store_th, scope] }
      - { if: "!ray atomic", modifiers: [atomic_th, scope] }
      - { if: "!ray !store !atomic", modifiers: [th, scope] }
      - { if: "!ray", modifiers: [r128, a16, tfe, lwe, da, d16] }
      - { if: ray !no_a16, modifiers: [a16] }

  - name: exp
    doc: Exports to the graphics pipeline.
    unit: export
    words: 2
    reads: exec
    fixed: { "31:26": { gfx8-9: 0b110001, gfx6-7 gfx10+: 0b111110 } }
    fields:
      en: "3:0"
      target: "9:4"
      compr: { gfx6-10: "10" }
      done: "11"
      vm: { gfx6-10: "12" }
      row_en: { gfx11+: "13" }
      vsrc0: "39:32"
      vsrc1: "47:40"
      vsrc2: "55:48"
      vsrc3: "63:56"
    ignored: { gfx6-10: "25:13", gfx11+: "10 12 25:14" }
    operands:
      imm: { field: target }
      src0: { field: vsrc0, takes: vgpr, enable: en.0 }
      src1: { field: vsrc1, takes: vgpr, enable: en.1 }
      src2: { field: vsrc2, takes: vgpr, enable: en.2 }
      src3: { field: vsrc3, takes: vgpr, enable: en.3 }
    modifiers: [done, compr, vm, row_en]
    cases:
      - { on: gfx6-10, if: "!compressed", fixed: { compr: 0 } }
      - { if: compressed, fixed: { compr: 1 }, operands: { src1: { field: vsrc0 }, src2: { field: vsrc1 }, src3: { field: vsrc1 } } }

formats:
  - name: mimg
    forms:
      - { encoding: mimg image, on: gfx6-11 }
      - { encoding: mimg nsa1 image, on: gfx10-11, if: "!level_only", as: listed }
      - { encoding: mimg nsa1 nsa2 image, on: gfx10, if: "!level_only", as: listed }
      - { encoding: mimg nsa1 nsa2 nsa3 image, on: gfx10, if: "!level_only", as: listed }
      - { encoding: mimg image, on: gfx12, as: listed }

  - name: exp
    forms:
      - { encoding: exp }
      - { encoding: exp, on: gfx6-10, as: compressed }
