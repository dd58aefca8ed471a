# The vocabulary of instruction rows: roles, types, modifiers and traits.

# What an operand is for. A `written` role is a destination unless its row says `rw`.
# `msb` is the role whose field of MODE gives its VGPRs their top bits on gfx1250 (CDNA5 3.3.2.3).
roles:
  - { name: dst, written: true, msb: dst, doc: "The result: of arithmetic, a comparison, a load or a returning atomic." }
  - { name: carry_out, written: true, doc: "A second result, with a bit for each lane." }
  - { name: src0, msb: src0, doc: The first source. }
  - { name: src1, msb: src1, doc: The second source. }
  - { name: src2, msb: src2, doc: "The third source, or a lane mask that selects or carries in." }
  - { name: src3, doc: The fourth source of an export. }
  - { name: scale0, doc: The scale of the first matrix. }
  - { name: scale1, doc: The scale of the second matrix. }
  - { name: imm, doc: A number in the instruction itself. }
  - { name: attr, doc: A vertex attribute and its channel. }
  - { name: addr, msb: src0, doc: "Each lane's address, or one part of an image's address." }
  - { name: saddr, doc: A base address in scalar registers. }
  - { name: soffset, doc: An offset that all lanes share. }
  - { name: offset, doc: A constant offset. }
  - { name: data0, msb: src1, doc: What a store or an atomic sends to memory. }
  - { name: data1, msb: src2, doc: A second value for LDS. }
  - { name: rsrc, doc: A buffer or image descriptor. }
  - { name: sampler, doc: A sampler descriptor. }
  - { name: lds_address, msb: dst, doc: "Each lane's address in LDS, where data moves between LDS and memory." }

# The halves of a VOPD pair read their VGPRs at once. Two sources of one role must be in different banks,
# and a VGPR's bank is its number modulo this (RDNA3 manual, 7.6 "Dual Issue VALU").
vopd_banks: { src0: 4, src1: 4, src2: 2 }
vopd3_banks: { src0: 4, src1: 4, src2: 4 }

# The parts of a compute unit that execute instructions. Each encoding names its own.
units:
  - { name: salu, scalar: true, doc: Scalar arithmetic and program control. }
  - { name: smem, scalar: true, doc: Scalar memory. }
  - { name: valu, doc: "Vector arithmetic, with matrix products and interpolation." }
  - { name: lds, doc: The local and global data shares. }
  - { name: vmem, doc: "Vector memory: buffers, images, and flat, global and scratch addresses." }
  - { name: export, doc: Exports to the graphics pipeline. }

# Where a wave goes after an instruction. A row that gives no `flow` has `next`.
flows:
  - { name: next, doc: To the next instruction. }
  - { name: branch, doc: To the branch target. }
  - { name: conditional, doc: To the branch target or to the next instruction. }
  - { name: call, doc: "To the branch target, keeping the next instruction's address." }
  - { name: indirect, doc: To an address in registers. }
  - { name: indirect_call, doc: "To an address in registers, keeping the next instruction's address." }
  - { name: return, doc: Out of the trap handler. }
  - { name: trap, doc: Into the trap handler. }
  - { name: end, doc: "Nowhere, as the wave ends." }

# Values in registers. `element` decides how a constant is read, and `written_as` how text has it.
# `words` is the size in registers, and `wave64` the size with 64 lanes where that differs.
values:
  - { name: b16, element: int16, words: 1, half: true }
  - { name: f16, element: f16, words: 1, half: true }
  - { name: bf16, element: bf16, words: 1, half: true }
  - { name: b16x2, element: int32, words: 1 }
  - { name: f16x2, element: f16, words: 1 }
  - { name: bf16x2, element: bf16, words: 1 }
  - { name: f16_splat, element: f16, words: 1, doc: "Two halves, which both get an inline constant." }
  - { name: f16_as_b16, element: f16, written_as: int16, words: 1, half: true, doc: A half whose constants are written as 16-bit integers. }
  - { name: f16_as_b32, element: f16, written_as: int32, words: 1, doc: A half whose constants are written as 32-bit integers. }
  - { name: b32, element: int32, words: 1 }
  - { name: f32, element: f32, words: 1 }
  - { name: b64, element: int64, words: 2 }
  - { name: i64, element: signed64, words: 2, doc: An integer whose literal is sign-extended. }
  - { name: f64, element: f64, words: 2 }
  - { name: b32x2, element: int32, words: 2 }
  - { name: f32x2, element: f32, words: 2 }
  - { name: b96, element: int32, words: 3 }
  - { name: b128, element: int32, words: 4 }
  - { name: b192, element: int32, words: 6 }
  - { name: b256, element: int32, words: 8 }
  - { name: b320, element: int32, words: 10 }
  - { name: b512, element: int32, words: 16 }
  - { name: b1024, element: int32, words: 32 }
  - { name: f64x4, element: f64, words: 8 }
  - { name: mask, element: int64, words: 1, wave64: 2, takes: sreg, doc: A bit for each lane. }
  - { name: tile32, element: int32, words: 1, wave64: 1, doc: "A matrix of 32 bits a lane at either wave size." }
  - { name: tile64, element: int32, words: 2, wave64: 1, doc: "A matrix of 64 bits a lane in wave32, and half that in wave64." }
  - { name: tile128, element: int32, words: 4, wave64: 2, doc: "A matrix of 128 bits a lane in wave32, and half that in wave64." }
  - { name: tile256, element: int32, words: 8, wave64: 4, doc: "A matrix of 256 bits a lane in wave32, and half that in wave64." }
  - { name: sum256, element: f64, words: 8, wave64: 4, doc: "A `tile256` whose constants are written as doubles, and read as its elements." }
  - { name: f16_tile128, element: f16, words: 4, wave64: 2, doc: A `tile128` of f16. }
  - { name: f16_tile256, element: f16, words: 8, wave64: 4, doc: A `tile256` of f16. }
  - { name: bf16_tile128, element: bf16, words: 4, wave64: 2, doc: A `tile128` of bf16. }
  - { name: bf16_tile256, element: bf16, words: 8, wave64: 4, doc: A `tile256` of bf16. }
  # Sizes that other fields of the instruction decide. `words` is the largest.
  - { name: mixed_a, element: int32, words: 8, sized: cbsz, sizes: [8, 8, 6, 6, 4, 8, 8, 8], doc: "A matrix of the 8-, 6- or 4-bit format that `cbsz` names." }
  - { name: mixed_b, element: int32, words: 8, sized: blgp, sizes: [8, 8, 6, 6, 4, 8, 8, 8], doc: "A matrix of the 8-, 6- or 4-bit format that `blgp` names." }
  - { name: matrix_a, element: int32, words: 16, sized: matrix_a_fmt, sizes: [16, 16, 12, 12, 8], doc: "A matrix of the 8-, 6- or 4-bit format that `matrix_a_fmt` names." }
  - { name: matrix_b, element: int32, words: 16, sized: matrix_b_fmt, sizes: [16, 16, 12, 12, 8], doc: "A matrix of the 8-, 6- or 4-bit format that `matrix_b_fmt` names." }
  - { name: texels, element: int32, words: 5, sized: texels, doc: "The channels that `dmask` names, packed by `d16`, and a word for `tfe`." }
  - { name: coordinates, element: int32, words: 16, sized: address, doc: "An image's address, whose length follows from the opcode, `dim` and `a16`." }
  # `sizes` are those of the node, extent, origin, direction and last part. `a16` packs the last two.
  - { name: ray32, element: int32, words: 11, sized: ray, sizes: [1, 1, 3, 3, 3], doc: A ray and a 32-bit node pointer. }
  - { name: ray64, element: int32, words: 12, sized: ray, sizes: [2, 1, 3, 3, 3], doc: A ray and a 64-bit node pointer. }
  - { name: ray_dual, element: int32, words: 12, sized: ray, sizes: [2, 2, 3, 3, 2], doc: A ray and two nodes. }
  - { name: ray_wide, element: int32, words: 11, sized: ray, sizes: [2, 2, 3, 3, 1], doc: A ray and a node with eight children. }

# Numbers in the instruction. They are unsigned unless `sign` says `signed`, or that they are written
# either way and read with a sign (`signed_or_raw`) or without (`raw_or_signed`).
# A choice names value `at`, or with `count` a numbered run of values. The first name is printed.
# With `by_number`, text may give a value in place of its name.
immediates:
  - { name: flag, doc: Present or absent. }
  - { name: decimal, doc: An unsigned number. }
  - { name: signed_decimal, sign: signed, doc: A signed number. }
  - { name: hex, doc: "An unsigned number, shown in hexadecimal." }
  - { name: signed_hex, sign: signed, doc: "A signed number, shown in hexadecimal." }
  - { name: simm16, sign: signed_or_raw, doc: Sixteen bits that are sign-extended. }
  - { name: uimm16, doc: Sixteen bits that are zero-extended. }
  - { name: bits16, sign: raw_or_signed, doc: "Sixteen bits, shown in hexadecimal." }
  - { name: count, sign: raw_or_signed, doc: "A number that is mostly small." }
  - { name: truth_table, doc: "A bit for each of the eight cases of three bits." }
  - { name: end_code, doc: "The code that `s_endpgm` carries, left out when zero." }
  - { name: branch, sign: signed_or_raw, doc: A distance in words from the next instruction. }
  - { name: hwreg, doc: A hardware register and a range of its bits. }
  - { name: sendmsg, doc: "A message, with its operation and stream." }
  - { name: waitcnt, sign: raw_or_signed, doc: The counts that `s_waitcnt` waits for. }
  - { name: depctr, sign: raw_or_signed, doc: The dependency counts to wait for. }
  - { name: delay_alu, sign: raw_or_signed, doc: The dependencies that `s_delay_alu` describes. }
  - { name: version, sign: raw_or_signed, doc: The microcode version and its flags. }
  - { name: gpr_idx, doc: The operands that indexing applies to. }
  - { name: swizzle, doc: The lane pattern of `ds_swizzle_b32`. }
  - { name: buffer_format, doc: "The format of a typed buffer's elements." }
  - { name: dpp_ctrl, has_gaps: true, doc: The lane that each lane reads. }
  - { name: dpp8, doc: "The lane, of each eight, that each lane reads." }
  - { name: bound_ctrl, doc: "Whether lanes with no source read zero, as it is written before gfx11: `:0` and `:1` both set it." }
  - { name: operand_bits, doc: "A bit for each operand: sources from bit 0, the destination at bit 3." }
  - { name: attribute, doc: "An attribute in bits 5:0 and its channel in bits 7:6." }
  - { name: omod, doc: A scale for the result., choices: [{ at: 0, name: "mul:1" }, { at: 0, name: "div:1" }, { at: 1, name: "mul:2" }, { at: 2, name: "mul:4" }, { at: 3, name: "div:2" }] }
  - { name: parameter, doc: The vertex value to move., choices: [{ at: 0, name: p10 }, { at: 1, name: p20 }, { at: 2, name: p0 }] }
  - { name: sdwa_select, by_number: true, doc: A part of a register., choices: [{ at: 0, name: BYTE_, count: 4 }, { at: 4, name: WORD_, count: 2 }, { at: 6, name: DWORD }] }
  - { name: sdwa_unused, by_number: true, doc: What the rest of the destination gets., choices: [{ at: 0, name: UNUSED_PAD }, { at: 1, name: UNUSED_SEXT }, { at: 2, name: UNUSED_PRESERVE }] }
  - { name: scope, by_number: true, doc: How far an access is coherent., choices: [{ at: 0, name: SCOPE_CU }, { at: 1, name: SCOPE_SE }, { at: 2, name: SCOPE_DEV }, { at: 3, name: SCOPE_SYS }] }
  - { name: matrix_format, by_number: true, doc: The type of a matrix's elements., choices: [{ at: 0, name: MATRIX_FMT_FP8 }, { at: 1, name: MATRIX_FMT_BF8 }, { at: 2, name: MATRIX_FMT_FP6 }, { at: 3, name: MATRIX_FMT_BF6 }, { at: 4, name: MATRIX_FMT_FP4 }] }
  - { name: scale_row, by_number: true, doc: The row of 16 lanes that holds a matrix's scales., choices: [{ at: 0, name: MATRIX_SCALE_ROW, count: 2 }] }
  - { name: scale_format, by_number: true, doc: The type of a matrix's scales., choices: [{ at: 0, name: MATRIX_SCALE_FMT_E8 }, { at: 1, name: MATRIX_SCALE_FMT_E5M3 }, { at: 2, name: MATRIX_SCALE_FMT_E4M3 }] }
  - name: export_target
    doc: Where an export goes.
    choices:
      - { at: 0, name: mrt, count: 8 }
      - { at: 8, name: mrtz }
      - { at: 9, name: "null", on: gfx6-10 }
      - { at: 12, name: pos, count: 4 }
      - { at: 16, name: pos4, on: gfx10+ }
      - { at: 20, name: prim, on: gfx10+ }
      - { at: 21, name: dual_src_blend, count: 2, on: gfx11+ }
      - { at: 32, name: param, count: 32, on: gfx6-10 }
  - name: load_hint
    doc: "How long caches keep what is loaded."
    choices:
      - { at: 0, name: TH_LOAD_RT }
      - { at: 0, name: TH_DEFAULT }
      - { at: 1, name: TH_LOAD_NT }
      - { at: 2, name: TH_LOAD_HT }
      - { at: 3, name: TH_LOAD_LU, scopes: [0, 1, 2] }
      - { at: 3, name: TH_LOAD_BYPASS, scopes: [3] }
      - { at: 4, name: TH_LOAD_NT_RT }
      - { at: 5, name: TH_LOAD_RT_NT }
      - { at: 6, name: TH_LOAD_NT_HT }
  - name: store_hint
    doc: "How long caches keep what is stored."
    choices:
      - { at: 0, name: TH_STORE_RT }
      - { at: 0, name: TH_DEFAULT }
      - { at: 1, name: TH_STORE_NT }
      - { at: 2, name: TH_STORE_HT }
      - { at: 3, name: TH_STORE_WB, scopes: [0, 1, 2] }
      - { at: 3, name: TH_STORE_BYPASS, scopes: [3] }
      - { at: 4, name: TH_STORE_NT_RT }
      - { at: 5, name: TH_STORE_RT_NT }
      - { at: 6, name: TH_STORE_NT_HT }
      - { at: 7, name: TH_STORE_NT_WB }
  - name: atomic_hint
    doc: "Whether an atomic returns (bit 0), and how it is cached."
    choices:
      - { at: 0, name: TH_ATOMIC_RT }
      - { at: 0, name: TH_DEFAULT }
      - { at: 1, name: TH_ATOMIC_RETURN }
      - { at: 1, name: TH_ATOMIC_RT_RETURN }
      - { at: 2, name: TH_ATOMIC_NT }
      - { at: 3, name: TH_ATOMIC_NT_RETURN }
      - { at: 4, name: TH_ATOMIC_CASCADE_RT }
      - { at: 6, name: TH_ATOMIC_CASCADE_NT }
  - { name: dimension, doc: The shape of an image. }

# The values of `dim`, from 0, with how many coordinates and gradients an address has.
dimensions:
  - { name: 1D, coordinates: 1, gradients: 2 }
  - { name: 2D, coordinates: 2, gradients: 4 }
  - { name: 3D, coordinates: 3, gradients: 6 }
  - { name: CUBE, coordinates: 3, gradients: 4 }
  - { name: 1D_ARRAY, coordinates: 2, gradients: 2 }
  - { name: 2D_ARRAY, coordinates: 3, gradients: 4 }
  - { name: 2D_MSAA, coordinates: 3, gradients: 4, multisampled: true }
  - { name: 2D_MSAA_ARRAY, coordinates: 4, gradients: 4, multisampled: true }

# Named settings after the operands. An encoding lists the ones it has, and each uses the field
# of its own name or else of the modifier that it `is` a variant of.
#   opt_in   only rows that have a trait of this name get it
#   shown    `always` prints it at its default too; `required` also makes the writer give it
#   roles    a bit for each of these roles that the row has; `_` is an entry that is always zero
modifiers:
  - { name: offset, type: decimal, doc: A constant added to the address. }
  - { name: unsigned_offset, is: offset, type: decimal }
  - { name: signed_offset, is: offset, type: signed_decimal }
  - { name: scalar_offset, is: offset, type: signed_hex, shown: required }
  - { name: scalar_buffer_offset, is: offset, type: hex, shown: required }
  - { name: swizzle, is: offset, type: swizzle, opt_in: true }
  - { name: offset0, type: decimal, doc: "The first of two LDS offsets, in elements." }
  - { name: offset1, type: decimal, doc: "The second of two LDS offsets, in elements." }
  - { name: gds, doc: Use the global data share instead of LDS. }
  - { name: format, type: buffer_format, default: 1, doc: "The format of a typed buffer's elements." }
  - { name: idxen, doc: The address starts with an index. }
  - { name: offen, doc: The address has an offset. }
  - { name: addr64, doc: "The address has 64 bits, and is not checked against the buffer's size." }
  - { name: scale_offset, doc: The register offset counts elements and not bytes. }
  - { name: nv, doc: The memory is not volatile. }
  - { name: lds, doc: Move the data to or from LDS instead of registers. }
  - { name: tfe, doc: Return a status word after the data. }
  - { name: glc, text: { cdna3+: sc0 }, doc: "Globally coherent; an atomic returns the old value. Written `sc0` from gfx942 on." }
  - { name: scalar_glc, is: glc }
  - { name: slc, text: { cdna3+: nt }, doc: "Streaming. Written `nt` from gfx942 on." }
  - { name: scc, text: { cdna3+: sc1 }, doc: "System coherent. Written `sc1` from gfx942 on." }
  - { name: dlc, doc: Coherent at device level. }
  - { name: th, type: load_hint, doc: "The temporal hint; bit 0 makes an atomic return the old value." }
  - { name: store_th, is: th, type: store_hint }
  - { name: atomic_th, is: th, type: atomic_hint }
  - { name: scope, type: scope, doc: How far the access is coherent. }
  - { name: dmask, type: hex, doc: The image channels to move. }
  - { name: dim, type: dimension, shown: required, doc: The shape of the image. }
  - { name: unorm, doc: Coordinates are in texels. }
  - { name: r128, doc: The descriptor has 128 bits. }
  - { name: a16, doc: Coordinates have 16 bits. }
  - { name: lwe, doc: Warn of a level of detail that is not resident. }
  - { name: da, doc: The image is an array. }
  - { name: d16, opt_in: true, doc: Channels have 16 bits. }
  - { name: done, doc: The last export of its kind. }
  - { name: compr, doc: Each register holds two 16-bit channels. }
  - { name: vm, doc: EXEC says which pixels are valid. }
  - { name: row_en, doc: M0 holds the row to export. }
  - { name: high, opt_in: true, doc: "Use the attribute's upper half." }
  - { name: wait_exp, type: decimal, shown: always, doc: Wait until at most this many exports are pending. }
  - { name: wait_vdst, type: decimal, shown: always, text: { gfx12: wait_va_vdst }, doc: Wait until at most this many vector results are pending. }
  - { name: wait_vm_vsrc, type: decimal, shown: always, doc: Zero waits until memory instructions have read their registers. }
  - { name: clamp, opt_in: true, doc: Saturate the result. }
  - { name: sdwa_clamp, is: clamp }
  - { name: omod, type: omod, opt_in: true, doc: "Scale the result. As a number, 1 doubles, 2 quadruples and 3 halves it." }
  - { name: sdwa_omod, is: omod, type: omod }
  - { name: op_sel, type: operand_bits, roles: [src0, src1, src2, dst], opt_in: true, doc: Use the upper half of these operands. }
  - { name: true16_op_sel, is: op_sel, type: operand_bits, roles: [src0, src1, src2, dst] }
  - { name: comparison_op_sel, is: op_sel, type: operand_bits, roles: [src0, src1] }
  - { name: mask_op_sel, is: op_sel, type: operand_bits, roles: [src0, src1, _] }
  - { name: accumulator_op_sel, is: op_sel, type: operand_bits, roles: [src0, src1, _, dst], opt_in: true }
  - { name: addend_op_sel, is: op_sel, type: operand_bits, roles: [_, _, src2, dst], opt_in: true }
  - { name: source_op_sel, is: op_sel, type: operand_bits, roles: [src0, src1, src2, _], opt_in: true }
  - { name: result_op_sel, is: op_sel, type: operand_bits, roles: [_, src1, src2, dst], opt_in: true }
  - { name: attribute_op_sel, is: op_sel, type: operand_bits, roles: [src1, _, src2, dst], opt_in: true }
  - { name: op_sel_sources, is: op_sel, type: operand_bits, roles: [src0, src1, src2], opt_in: true }
  - { name: op_sel_pair, is: op_sel, type: operand_bits, roles: [src0, src1], opt_in: true }
  - { name: op_sel_four, is: op_sel, type: operand_bits, roles: [dst, dst, dst, dst], opt_in: true }
  - { name: scale_op_sel, is: op_sel, type: operand_bits, roles: [scale0, scale1, _] }
  - { name: op_sel_hi, type: operand_bits, roles: [src0, src1, src2], default: 7, opt_in: true, doc: "Use the upper half of these sources for the upper half of the result." }
  - { name: mix, is: op_sel_hi, type: operand_bits, roles: [src0, src1, src2], opt_in: true }
  - { name: scale_op_sel_hi, is: op_sel_hi, type: operand_bits, roles: [scale0, scale1, _], shown: always }
  - { name: neg_lo, type: operand_bits, roles: [src0, src1, src2], opt_in: true, doc: Negate the lower half of these sources. }
  - { name: neg_hi, type: operand_bits, roles: [src0, src1, src2], opt_in: true, doc: Negate the upper half of these sources. }
  - { name: neg_lo_factors, is: neg_lo, type: operand_bits, roles: [src0, src1, _], opt_in: true }
  - { name: neg_hi_factors, is: neg_hi, type: operand_bits, roles: [src0, src1, _], opt_in: true }
  - { name: neg_lo_addend, is: neg_lo, type: operand_bits, roles: [_, _, src2], opt_in: true }
  - { name: neg_hi_addend, is: neg_hi, type: operand_bits, roles: [_, _, src2], opt_in: true }
  - { name: byte_sel, type: decimal, opt_in: true, doc: The byte to convert from or to. }
  - { name: dst_byte_sel, is: byte_sel, type: decimal, opt_in: true }
  - { name: bitop3, type: truth_table, opt_in: true, doc: The truth table of a bitwise function. }
  - { name: index_key, type: decimal, opt_in: true, doc: The part of the index register that a sparse product uses. }
  - { name: index_key_bit, is: index_key, type: decimal, opt_in: true }
  - { name: cbsz, type: decimal, doc: "The broadcast size, or the first matrix's format." }
  - { name: abid, type: decimal, doc: The block to broadcast. }
  - { name: blgp, type: decimal, doc: "The second matrix's lane pattern, or its format." }
  - { name: neg, type: operand_bits, roles: [src0, src1, src2], opt_in: true, doc: Negate these matrices. }
  - { name: scale_sel, type: decimal, opt_in: true, doc: The lanes and bytes that hold the scales. }
  - { name: matrix_a_fmt, type: matrix_format, doc: The type of the first matrix's elements. }
  - { name: matrix_b_fmt, type: matrix_format, doc: The type of the second matrix's elements. }
  - { name: matrix_a_scale, type: scale_row, doc: The lanes that hold the first matrix's scales. }
  - { name: matrix_b_scale, type: scale_row, doc: The lanes that hold the second matrix's scales. }
  - { name: matrix_a_scale_fmt, type: scale_format, doc: The type of the first matrix's scales. }
  - { name: matrix_b_scale_fmt, type: scale_format, doc: The type of the second matrix's scales. }
  - { name: matrix_a_reuse, doc: The previous product had the same first matrix. }
  - { name: matrix_b_reuse, doc: The previous product had the same second matrix. }
  - { name: dst_sel, type: sdwa_select, default: 6, shown: always, doc: The part of the destination to write. }
  - { name: dst_unused, type: sdwa_unused, default: 2, shown: always, doc: What the rest of the destination gets. }
  - { name: src0_sel, type: sdwa_select, default: 6, shown: always, doc: The part of the first source to read. }
  - { name: src1_sel, type: sdwa_select, default: 6, shown: always, doc: The part of the second source to read. }
  - { name: dpp_ctrl, type: dpp_ctrl, shown: required, doc: The lane that each lane reads its first source from. }
  - { name: dpp8, type: dpp8, shown: required, doc: "Three bits for each of eight lanes: the lane that it reads." }
  - { name: row_mask, type: hex, default: 15, shown: always, doc: The rows of 16 lanes that are written. }
  - { name: bank_mask, type: hex, default: 15, shown: always, doc: The groups of 4 lanes in each row that are written. }
  - { name: bound_ctrl, type: bound_ctrl, doc: Lanes with no source read zero instead of being skipped. }
  - { name: bound_ctrl_bit, is: bound_ctrl, type: decimal }
  - { name: fi, type: decimal, doc: Read inactive lanes too. }

# What a row may list under `has`, besides the names of opt-in modifiers.
# Conditions can also test a role, an encoding's name, and these, which follow from the types:
#   float (a source is a float), float_dst, half (an operand has 16 bits), wide (one has over 32)
# A `runtime` trait is one that the decoder or the encoder asks about.
traits:
  - { name: bare, runtime: true, doc: "The mnemonic is printed without its form's suffix." }
  - { name: bare_without_dpp, doc: The mnemonic is printed without `_e32` or `_e64`. }
  - { name: no_e64, doc: There is no VOP3 form. }
  - { name: no_sdwa, doc: There is no SDWA form. }
  - { name: no_dpp, doc: There is no DPP form. }
  - { name: wide_sdwa, doc: "There is an SDWA form, though an operand is wide." }
  - { name: wide_dpp, runtime: true, doc: "There is a DPP form, though an operand is wide." }
  - { name: empty_sdwa, doc: "There is an SDWA form, though there is no operand." }
  - { name: no_dst_sel, doc: The SDWA form writes the whole destination. }
  - { name: whole_dst, doc: The SDWA form's `dst_sel` must be the whole register. }
  - { name: no_op_sel, doc: Only `.h` chooses a half. }
  - { name: no_scc, doc: The `scc` bit must be clear. }
  - { name: fake16, doc: 16-bit operands are named as whole registers. }
  - { name: true16_only, runtime: true, doc: "Listings name the halves of its operands on every target, as LLVM knows no other text for it." }
  - { name: half_dst, doc: "It writes half of its 32-bit destination, which text may name with `.l` or `.h`." }
  - { name: wave64_index_key, runtime: true, doc: "Only wave64 has the top bit of its `index_key`: with 32 lanes, each holds twice as many indices." }
  - { name: literal1, doc: The second source is always a literal. }
  - { name: literal2, doc: The third source is always a literal. }
  - { name: lane_controls, doc: Two `op_sel` bits are written as `bound_ctrl` and `fi`. }
  - { name: second_only, doc: Only the second half of a pair can be this. }
  - { name: first_only, doc: Only the first half of a pair can be this. }
  - { name: vopd_only, doc: It has no VOPD3 form. }
  - { name: vopd3_only, doc: It has only the VOPD3 form. }
  - { name: vopd3_first, doc: "As VOPD3, the first half of a pair can be this too." }
  - { name: selects, doc: "Its lane mask is VCC, unless the form has room to name another." }
  - { name: wide_literal, runtime: true, doc: Its literal has 64 bits. }
  - { name: matrix_reuse, doc: "It takes `matrix_a_reuse` and `matrix_b_reuse`." }
  - { name: loads_scales, doc: "It is the first half of a scaled matrix product, by itself." }
  - { name: scale16, runtime: true, doc: "Each scale is for 16 elements, and not for 32." }
  - { name: sparse, runtime: true, doc: The third source indexes a sparse matrix. }
  - { name: mixed_formats, doc: "Modifiers give the matrices' formats." }
  - { name: store, runtime: true, doc: It writes memory. }
  - { name: atomic, runtime: true, doc: "It changes memory, and can return the old value." }
  - { name: returns, doc: The atomic exists only in its returning form. }
  - { name: no_return, doc: The atomic exists only in its plain form. }
  - { name: to_lds, doc: The load can write LDS instead of registers. }
  - { name: lds_only, runtime: true, doc: The data always moves to or from LDS. }
  - { name: cache_scope, doc: The cache operation takes the bits that say how far it reaches. }
  - { name: two_offsets, doc: The DS offset is two eight-bit ones. }
  - { name: no_offset, doc: It has no offset. }
  - { name: gds_only, doc: The `gds` bit must be set. }
  - { name: no_gds, doc: The `gds` bit must be clear. }
  - { name: prefetch, doc: "It has an offset and a length, and no cache bits." }
  - { name: reversed, runtime: true, doc: "Its behaviour takes the first two sources the other way round." }
  - { name: one_scalar, runtime: true, doc: "It reads at most one scalar value, on any target." }
  - { name: one_scalar_word, runtime: true, doc: "Of a scalar source it can read only the first word, so `op_sel` and `op_sel_hi` must choose that." }
  - { name: free_lane_select, runtime: true, doc: M0 as the lane number does not count as a scalar value. }
  - { name: whole_accumulator, runtime: true, doc: The destination is the third source or is apart from it. }
  - { name: unaligned, runtime: true, doc: Its vector tuples may start on any register. }
  - { name: even_data, runtime: true, doc: Its one data register must be even where tuples must. }
  - { name: sampling, runtime: true, doc: It goes through the sampler. }
  - { name: texel_offset, runtime: true, doc: The address starts with an offset. }
  - { name: bias, runtime: true, doc: The address has a bias for the level of detail. }
  - { name: compare, runtime: true, doc: The address has a depth to compare with. }
  - { name: gradients, runtime: true, doc: The address has gradients. }
  - { name: g16, runtime: true, doc: Its gradients have 16 bits. }
  - { name: level, runtime: true, doc: "The address ends with a level of detail, a clamp or a mip level." }
  - { name: level_only, runtime: true, doc: The address is only a mip level. }
  - { name: gather, runtime: true, doc: It returns one channel of four texels. }
  - { name: multisampled, runtime: true, doc: The image must be multisampled. }
  - { name: ray, doc: It intersects a ray with a node. }
  - { name: no_a16, doc: The ray has no 16-bit form. }
  # How the interpreter applies a behaviour.
  - { name: graphics, runtime: true, doc: "Only graphics shaders use it, and it does not run." }
  - { name: approximate, runtime: true, doc: "Hardware's result is not documented to the bit, and the model's may differ in the last place." }
  - { name: flushes, runtime: true, doc: It flushes subnormal numbers whatever MODE says. }
  - { name: ignores_clamp, runtime: true, doc: "`clamp` can be encoded, and has no effect." }
  - { name: ignores_omod, runtime: true, doc: "An output multiplier can be encoded, and has no effect." }
  - { name: neg_hi_is_abs, runtime: true, doc: "`neg_hi` takes the absolute value of the addend (RDNA4 7.7)." }
  - { name: repeats_inline, runtime: true, doc: "An inline constant fills both halves of a source of 16-bit floats, whatever `op_sel` says." }
  - { name: clamp_is_e5m3, runtime: true, doc: "`clamp` makes its 8-bit float E5M3, which does not run." }
  - { name: one_byte, runtime: true, doc: "It moves one byte for each lane, which is what `scale_offset` scales by. Without such a trait the size is that of its data." }
  - { name: two_bytes, runtime: true, doc: It moves two bytes for each lane. }
  - { name: four_bytes, runtime: true, doc: It moves four bytes for each lane. }
  - { name: eight_bytes, runtime: true, doc: It moves eight bytes for each lane. }
  - { name: sixteen_bytes, runtime: true, doc: It moves sixteen bytes for each lane. }
  - { name: block, runtime: true, doc: "It moves the VGPRs that M0 has a bit for, and each is in or out of range by itself." }
  - { name: mixed, runtime: true, doc: "Each source is an `f32`, or with `op_sel_hi` a half that is widened." }
  - { name: pairwise, runtime: true, doc: The behaviour is applied to each half of the operands. }
  - { name: upper_dst, runtime: true, doc: Its 16 bits are the upper half of the register. }
  - { name: saves_exec, runtime: true, doc: "The result goes to EXEC, and the old EXEC to the destination." }
  - { name: copies_exec, runtime: true, doc: The destination gets the new EXEC instead. }
  - { name: relative_dst, runtime: true, doc: M0 is added to the destination's number. }
  - { name: relative_src, runtime: true, doc: M0 is added to the source's number. }
  - { name: split_index, runtime: true, doc: "M0 holds the source's index in bits 9:0, and the destination's in bits 25:16." }
  - { name: compares, runtime: true, doc: "The data is a new value, then one to compare with." }
  - { name: source_in_lds, runtime: true, doc: The second operand is in LDS too. }
  - { name: formatted, runtime: true, doc: It converts the data to or from a buffer's format. }
  - { name: by_lane, runtime: true, doc: Each lane's address is four bytes past the previous lane's. }
  - { name: scaled, runtime: true, doc: The last source is a power of two to scale by. }
  - { name: stochastic, runtime: true, doc: The second source holds random bits to round with. }
  # Set by forms, not by rows.
  - { name: constant_bus, runtime: true, doc: Its scalar sources share the vector unit's narrow bus. }
  - { name: returning, runtime: true, doc: This form of an atomic returns the old value. }
  - { name: lds_form, doc: This form of a load writes LDS. }
  - { name: wide_address, doc: "This form has a 64-bit address." }
  - { name: two_groups, doc: This form names only the first two groups of a tensor's descriptor. }
  - { name: vopd3, runtime: true, doc: This form is half of a pair of three words. }
  - { name: no_saddr, doc: This form has no scalar base address. }
  - { name: no_address, doc: This form has neither address. }
  - { name: immediate, doc: "This form's offset is a constant." }
  - { name: both_offsets, doc: This form has a register offset and a constant one. }
  - { name: late_soffset, doc: "This form's register offset is in the SOFFSET field." }
  - { name: comparison, doc: This form of a comparison lists no destination under `op_sel`. }
  - { name: to_mask, doc: "This form of a comparison lists its destination under `op_sel`, though a lane mask has no halves." }
  - { name: two_blanks, runtime: true, doc: LLVM prints two blanks after this form's mnemonic. }
  - { name: needs_suffix, runtime: true, doc: Only its suffix asks for this form. }
  - { name: halves_by_op_sel, runtime: true, doc: "Where listings have no `.l`, this form shows its upper halves under `op_sel` alone." }
  - { name: to_vcc, doc: This form of a comparison writes VCC. }
  - { name: compressed, doc: This form of an export has two registers. }
  - { name: listed, runtime: true, doc: "This form lists the image's address registers one by one." }
  - { name: fetch_inactive, doc: This form of DPP8 reads inactive lanes. }
  - { name: first, runtime: true, doc: This form is the first half of a pair. }
  - { name: shared_reads, runtime: true, doc: "Both halves of this pair may read one VGPR, though it is in one bank." }
  - { name: shared_addend, runtime: true, doc: "Both halves of this pair may have one VGPR as their third source." }
  - { name: second, runtime: true, doc: This form is the second half of a pair. }
