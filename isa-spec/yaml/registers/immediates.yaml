# Operands that pack several fields. values.yaml explains the keys of `registers`.

registers:
  - name: HWREG
    doc: The operand of `s_getreg_b32` and `s_setreg_b32`.
    size: 16
    fields:
      - { name: ID, bits: "5:0", doc: The register. }
      - { name: OFFSET, bits: "10:6", doc: The lowest bit. }
      - { name: SIZE, bits: "15:11", counts: { of: bits, plus: 1, each: 1 }, doc: How many bits. }

  - name: SENDMSG
    doc: The operand of `s_sendmsg`.
    size: 16
    fields:
      - { name: ID, bits: { gfx6-10: "3:0", gfx11+: "7:0" }, doc: The message. }
      - { name: OP, bits: "6:4", on: gfx6-10, doc: The operation of a geometry or system message. }
      - { name: STREAM, bits: "9:8", on: gfx6-10, doc: The stream of a geometry message. }

  - name: WAITCNT
    doc: The operand of `s_waitcnt`. A field of all ones waits for nothing.
    size: 16
    fields:
      - { name: VMCNT, bits: { gfx6-8: "3:0", gfx9-10: "3:0 15:14", gfx11+: "15:10" }, doc: The vector memory accesses that may remain. }
      - { name: EXPCNT, bits: { gfx6-10: "6:4", gfx11+: "2:0" }, doc: The exports that may remain. }
      - { name: LGKMCNT, bits: { gfx6-9: "11:8", gfx10: "13:8", gfx11+: "9:4" }, doc: "The LDS and scalar memory accesses, and messages, that may remain." }

  - name: DEPCTR
    doc: The operand of `s_waitcnt_depctr` and `s_wait_alu`. A field of all ones waits for nothing.
    size: 16
    on: gfx10+
    fields:
      - { name: HOLD_CNT, bits: "7", on: rdna2 gfx11+, doc: Instructions that are held back. }
      - { name: SA_SDST, bits: "0", doc: Scalar instructions that write an SGPR. }
      - { name: VA_VDST, bits: "15:12", doc: Vector instructions that write a VGPR. }
      - { name: VA_SDST, bits: "11:9", doc: Vector instructions that write an SGPR. }
      - { name: VA_SSRC, bits: "8", doc: Vector instructions that read an SGPR. }
      - { name: VA_VCC, bits: "1", doc: Vector instructions that write VCC. }
      - { name: VM_VSRC, bits: "4:2", doc: Memory instructions that have yet to read their VGPRs. }

  - name: DELAY_ALU
    doc: The operand of `s_delay_alu`.
    size: 16
    on: gfx11+
    fields:
      - { name: INSTID0, bits: "3:0", values: dependency, doc: What the next instruction waits for. }
      - { name: INSTSKIP, bits: "6:4", values: distance, doc: How far after it a second instruction is. }
      - { name: INSTID1, bits: "10:7", values: dependency, doc: What that one waits for. }

  - name: VERSION
    doc: The operand of `s_version`.
    size: 16
    on: gfx10+
    fields:
      - { name: CODE, bits: "7:0", values: microcode, doc: The instruction set. }
      - { name: W64, bits: "13", doc: The program is for wave64. }
      - { name: W32, bits: "14", doc: The program is for wave32. }
      - { name: MDP, bits: "15", doc: A flag for tools. }

  - name: VGPR_MSB
    size: 16
    on: gfx125x
    doc: The operand of `s_set_vgpr_msb`.
    fields:
      - { name: SRC0, bits: "1:0", doc: The first source's bank of 256 VGPRs. }
      - { name: SRC1, bits: "3:2", doc: The second source's bank. }
      - { name: SRC2, bits: "5:4", doc: The third source's bank. }
      - { name: DST, bits: "7:6", doc: The destination's bank. }
      - { name: PREVIOUS, bits: "15:8", doc: "The low byte that was in force before, which hardware ignores and trap handlers read." }

  - name: GPR_IDX
    doc: The operands that `s_set_gpr_idx_on` indexes.
    size: 4
    on: gfx8-9
    fields:
      - { name: SRC0, bits: "0", doc: The first source. }
      - { name: SRC1, bits: "1", doc: The second source. }
      - { name: SRC2, bits: "2", doc: The third source. }
      - { name: DST, bits: "3", doc: The destination. }

  - name: TBUFFER_FORMAT
    doc: The `format` of a typed buffer instruction.
    size: 7
    fields:
      - { name: DFMT, bits: "3:0", on: gfx6-9, values: data_format, doc: The channels' sizes. }
      - { name: NFMT, bits: "6:4", on: gfx6-9, values: number_format, doc: How a channel is read. }
      - { name: FORMAT, bits: "6:0", on: gfx10+, values: unified_format, doc: The channels' sizes and how they are read. }

  - { name: FLOAT_MODE, size: 8, like: [float_mode], doc: "The rounding and subnormal modes, as MODE and the PGM_RSRC1 registers hold them." }

  - name: CLASS_MASK
    doc: The kinds of number that the `v_cmp_class` instructions test for.
    size: 10
    aliases: [FP_CLASS]
    fields:
      - { name: S_NAN, bits: "0", doc: A signalling NaN. }
      - { name: Q_NAN, bits: "1", doc: A quiet NaN. }
      - { name: N_INFINITY, bits: "2", doc: Minus infinity. }
      - { name: N_NORMAL, bits: "3", doc: A negative normal number. }
      - { name: N_SUBNORMAL, bits: "4", doc: A negative subnormal number. }
      - { name: N_ZERO, bits: "5", doc: Minus zero. }
      - { name: P_ZERO, bits: "6", doc: Plus zero. }
      - { name: P_SUBNORMAL, bits: "7", doc: A positive subnormal number. }
      - { name: P_NORMAL, bits: "8", doc: A positive normal number. }
      - { name: P_INFINITY, bits: "9", doc: Plus infinity. }

  - name: FLOAT_SOURCE_MODIFIERS
    doc: The modifiers of a floating-point source, as compilers number them.
    size: 2
    fields:
      - { name: NEG, bits: "0", doc: The source is negated. }
      - { name: ABS, bits: "1", doc: The source's absolute value is taken first. }

  - name: INTEGER_SOURCE_MODIFIERS
    doc: The modifiers of an integer source, as compilers number them.
    size: 1
    fields: [{ name: SEXT, bits: "0", doc: The selected part is sign-extended. }]

  - name: OUTPUT_MODIFIER
    doc: The `omod` of a vector instruction.
    size: 2
    fields: [{ name: OMOD, bits: "1:0", values: output_scale, doc: What the result is multiplied by. }]

  - name: INSTRUCTION_FLAGS
    doc: The classes of an instruction, as the first compilers for these processors number them.
    fields:
      - { name: VM_CNT, bits: "0", doc: The instruction counts as a vector memory access. }
      - { name: EXP_CNT, bits: "1", doc: The instruction counts as an export. }
      - { name: LGKM_CNT, bits: "2", doc: "The instruction counts as an LDS or scalar memory access, or a message." }
      - { name: SALU, bits: "3", doc: The scalar unit runs the instruction. }
      - { name: VALU, bits: "4", doc: The vector unit runs the instruction. }
      - { name: SOP1, bits: "5", doc: Scalar with one source. }
      - { name: SOP2, bits: "6", doc: Scalar with two sources. }
      - { name: SOPC, bits: "7", doc: A scalar comparison. }
      - { name: SOPK, bits: "8", doc: Scalar with a 16-bit constant. }
      - { name: SOPP, bits: "9", doc: Program control. }
      - { name: VOP1, bits: "10", doc: Vector with one source. }
      - { name: VOP2, bits: "11", doc: Vector with two sources. }
      - { name: VOP3, bits: "12", doc: Vector in the long form. }
      - { name: VOPC, bits: "13", doc: A vector comparison. }
      - { name: SDWA, bits: "14", doc: The instruction selects parts of registers. }
      - { name: DPP, bits: "15", doc: The instruction reads other lanes. }
      - { name: MUBUF, bits: "16", doc: An untyped buffer access. }
      - { name: MTBUF, bits: "17", doc: A typed buffer access. }
      - { name: SMRD, bits: "18", doc: A scalar memory access. }
      - { name: DS, bits: "19", doc: An LDS or GDS access. }
      - { name: MIMG, bits: "20", doc: An image access. }
      - { name: FLAT, bits: "21", doc: An access by flat address. }
      - { name: WQM, bits: "22", doc: The instruction needs whole quads of pixels. }
      - { name: VGPR_SPILL, bits: "23", doc: A compiler's stand-in for a spill. }
      - { name: PREFER_32_BIT, bits: "24", doc: Assemblers prefer its short form. }
      - { name: GATHER4, bits: "25", doc: The instruction gathers four texels. }

# What `s_sendmsg` and `s_sendmsg_rtn_b32` send. Assemblers write MSG_ and the name in upper case.
# A message with `operations` needs one of them.
messages:
  - { name: interrupt, id: 1, doc: "Interrupts the host, with M0 as the payload." }
  - name: gs
    id: { gfx6-10: 2 }
    doc: Reports a geometry shader's output.
    operations:
      - { name: GS_OP_CUT, id: 1, stream: true }
      - { name: GS_OP_EMIT, id: 2, stream: true }
      - { name: GS_OP_EMIT_CUT, id: 3, stream: true }
  - name: gs_done
    id: { gfx6-10: 3 }
    doc: Reports a geometry shader's last output.
    operations:
      - { name: GS_OP_NOP, id: 0 }
      - { name: GS_OP_CUT, id: 1, stream: true }
      - { name: GS_OP_EMIT, id: 2, stream: true }
      - { name: GS_OP_EMIT_CUT, id: 3, stream: true }
  - { name: hs_tessfactor, id: { gfx11+: 2 }, doc: Says that all tessellation factors are zero or one. }
  - { name: dealloc_vgprs, id: { gfx11+: 3 }, doc: Releases the wave's VGPRs. }
  - { name: savewave, id: { gfx8-10: 4 }, doc: Asks where to save the wave. The answer comes in EXEC. }
  - { name: stall_wave_gen, id: { gfx9-11: 5 }, doc: Stops new waves from starting. }
  - { name: halt_waves, id: { gfx9-11: 6 }, doc: Halts all waves of the address space. }
  - { name: ordered_ps_done, id: { gfx9-10: 7 }, doc: Leaves an ordered pixel section. }
  - { name: early_prim_dealloc, id: { gfx9-10: 8 }, doc: Releases the wave's primitives. }
  - { name: gs_alloc_req, id: { gfx9+: 9 }, doc: Asks for room for vertices and primitives. }
  - { name: get_doorbell, id: { gfx9-10: 10 }, doc: Asks for the queue's doorbell. The answer comes in EXEC. }
  - { name: get_ddid, id: { gfx10: 11 }, doc: Asks for the id of the draw or dispatch. The answer comes in EXEC. }
  - name: sysmsg
    id: { gfx6-10: 15 }
    doc: Signals the system.
    operations:
      - { name: SYSMSG_OP_ECC_ERR_INTERRUPT, id: 1 }
      - { name: SYSMSG_OP_REG_RD, id: 2 }
      - { name: SYSMSG_OP_HOST_TRAP_ACK, id: 3, on: gfx6-8 }
      - { name: SYSMSG_OP_TTRACE_PC, id: 4 }
  - { name: rtn_get_doorbell, id: { gfx11+: 0x80 }, doc: Returns the queue's doorbell. }
  - { name: rtn_get_ddid, id: { gfx11+: 0x81 }, doc: Returns the id of the draw or dispatch. }
  - { name: rtn_get_tma, id: { gfx11+: 0x82 }, doc: "Returns the address of the trap handler's memory, shifted right by 8." }
  - { name: rtn_get_realtime, id: { gfx11+: 0x83 }, doc: Returns a clock of constant rate. }
  - { name: rtn_save_wave, id: { gfx11+: 0x84 }, doc: Returns where to save the wave. }
  - { name: rtn_get_tba, id: { gfx11+: 0x85 }, doc: "Returns the trap handler's address, shifted right by 8." }
  - { name: rtn_get_tba_to_pc, id: { gfx11+: 0x86 }, doc: Jumps to the trap handler. }
  - { name: rtn_get_se_aid_id, id: { gfx12: 0x87 }, doc: Returns the shader engine and the die. }
  - { name: rtn_get_cluster_barrier_state, id: { gfx125x: 0x88 }, doc: "Returns the state of the cluster's barrier." }
  - { name: savewave_has_tdm, id: { gfx125x: 10 }, doc: The wave is ready to be saved and has transfers of tensors outstanding. }

# What a wave counts while it is outstanding. `field` is as wide as the count.
counters:
  - { name: vm, field: WAITCNT.VMCNT, on: gfx6-11, doc: "Vector loads, and before gfx10 stores too." }
  - { name: exp, field: WAITCNT.EXPCNT, on: gfx6+ !gfx125x, doc: Exports. }
  - { name: lgkm, field: WAITCNT.LGKMCNT, on: gfx6-11, doc: "LDS and scalar memory accesses, and messages." }
  - { name: vs, field: IB_STS.VS_CNT, doc: Vector stores on gfx10 and gfx11. }
  - { name: load, field: IB_STS.LOAD_CNT, doc: Vector loads. }
  - { name: store, field: IB_STS.STORE_CNT, doc: Vector stores. }
  - { name: sample, field: IB_STS.SAMPLE_CNT, on: rdna4, doc: Image samples. }
  - { name: bvh, field: IB_STS.BVH_CNT, on: rdna4, doc: Ray intersections. }
  - { name: ds, field: IB_STS.DS_CNT, doc: LDS accesses. }
  - { name: km, field: IB_STS2.KM_CNT, doc: Scalar memory accesses and messages. }
  - { name: async, field: IB_STS2.ASYNC_CNT, doc: Asynchronous transfers between memory and LDS. }
  - { name: tensor, field: IB_STS2.TENSOR_CNT, doc: Transfers of tensors. }

# The values of `dpp_ctrl` above those of `quad_perm`. `at` is the value for the argument `first`.
# A control without `first` has no argument. `wide` says where operands of 64 bits may use it.
lane_controls:
  - { name: row_shl, at: 0x101, first: 1, last: 15, doc: Reads the lane that many higher in its row of 16. }
  - { name: row_shr, at: 0x111, first: 1, last: 15, doc: Reads the lane that many lower in its row. }
  - { name: row_ror, at: 0x121, first: 1, last: 15, doc: "Reads the lane that many lower, wrapping around its row." }
  - { name: wave_shl, at: 0x130, first: 1, on: gfx8-9, doc: Reads the next lane of the wave. }
  - { name: wave_rol, at: 0x134, first: 1, on: gfx8-9, doc: "Reads the next lane, wrapping around the wave." }
  - { name: wave_shr, at: 0x138, first: 1, on: gfx8-9, doc: Reads the previous lane of the wave. }
  - { name: wave_ror, at: 0x13c, first: 1, on: gfx8-9, doc: "Reads the previous lane, wrapping around the wave." }
  - { name: row_mirror, at: 0x140, doc: Reverses each row. }
  - { name: row_half_mirror, at: 0x141, doc: Reverses each half of a row. }
  - { name: row_bcast15, text: row_bcast, at: 0x142, first: 15, on: gfx8-9, doc: Reads the last lane of the previous row. }
  - { name: row_bcast31, text: row_bcast, at: 0x143, first: 31, on: gfx8-9, doc: The upper two rows read lane 31. }
  - name: row_share
    text: { cdna2+: row_newbcast }
    at: 0x150
    first: 0
    last: 15
    on: cdna2+ gfx10+
    wide: true
    doc: Reads that lane of its row.
  - { name: row_xmask, at: 0x160, first: 0, last: 15, on: gfx10+, doc: Reads the lane whose number differs in those bits. }

# The offset of `ds_swizzle_b32` has one of these forms: the first whose `tag` it has under `mask`.
swizzles:
  - { name: fft, tag: 0xe000, mask: 0xe000, on: gfx9+ }
  - { name: rotate, tag: 0xc000, mask: 0xe000, on: gfx9+ }
  - { name: quad_perm, tag: 0x8000, mask: 0xff00 }
  - { name: bitmask_perm, tag: 0, mask: 0x8000 }
