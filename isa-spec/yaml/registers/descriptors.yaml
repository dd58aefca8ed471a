# Descriptors in registers and in memory. values.yaml explains the keys of `registers`.

registers:
  - name: BUFFER_WORD0
    doc: The first word of a buffer descriptor.
    aliases: [SQ_BUF_RSRC_WORD0]
    fields: [{ name: BASE_ADDRESS, bits: "31:0", doc: The low word of the buffer's address. }]

  - name: BUFFER_WORD1
    doc: The second word of a buffer descriptor.
    aliases: [SQ_BUF_RSRC_WORD1]
    fields:
      - { name: BASE_ADDRESS_HI, bits: { gfx6+ !gfx125x: "15:0", gfx125x: "24:0" }, doc: "Bits 47:32 of the buffer's address." }
      - { name: NUM_RECORDS_LO, bits: "31:25", on: gfx125x, doc: "Bits 6:0 of the buffer's size in bytes." }
      - { name: STRIDE, bits: "29:16", on: gfx6+ !gfx125x, doc: The bytes from one record to the next. }
      - { name: CACHE_SWIZZLE, bits: "30", on: gfx6-10, doc: Addresses are spread over the cache's banks. }
      - { name: SWIZZLE_ENABLE, bits: { gfx6-10: "31", gfx11 rdna4: "31:30" }, doc: "Records are interleaved. From gfx11 on, 1 to 3 mean elements of 4 to 16 bytes." }

  - name: BUFFER_WORD2
    doc: The third word of a buffer descriptor.
    aliases: [SQ_BUF_RSRC_WORD2]
    fields:
      - { name: NUM_RECORDS, bits: "31:0", on: gfx6+ !gfx125x, doc: "The buffer's size: in records, or without a stride in bytes." }
      - { name: NUM_RECORDS_MID, bits: "31:0", on: gfx125x, doc: "Bits 38:7 of the buffer's size in bytes." }

  - name: BUFFER_WORD3
    doc: The fourth word of a buffer descriptor.
    aliases: [SQ_BUF_RSRC_WORD3]
    fields:
      - { name: DST_SEL_X, bits: "2:0", on: gfx6+ !gfx125x, values: channel, doc: What the first register gets. }
      - { name: DST_SEL_Y, bits: "5:3", on: gfx6+ !gfx125x, values: channel, doc: What the second register gets. }
      - { name: DST_SEL_Z, bits: "8:6", on: gfx6+ !gfx125x, values: channel, doc: What the third register gets. }
      - { name: DST_SEL_W, bits: "11:9", on: gfx6+ !gfx125x, values: channel, doc: What the fourth register gets. }
      - { name: NUM_FORMAT, bits: "14:12", on: gfx6-9, values: number_format, doc: How a channel is read. }
      - { name: DATA_FORMAT, bits: "18:15", on: gfx6-9, values: data_format, doc: "The channels' sizes. With ADD_TID_ENABLE, bits 17:14 of the stride." }
      - { name: FORMAT, bits: { gfx10: "18:12", gfx11 rdna4: "17:12" }, values: unified_format, doc: The channels' sizes and how they are read. }
      - { name: ELEMENT_SIZE, bits: "20:19", on: gfx6-8, doc: An interleaved element has 2 << n bytes. }
      - { name: STRIDE_SCALE, bits: { rdna4: "19:18", gfx125x: "27:26" }, doc: "Vector accesses multiply the stride by 1, 4, 8 or 32." }
      - { name: USER_VM_ENABLE, bits: "19", on: gfx9, doc: The buffer is partly resident. }
      - { name: USER_VM_MODE, bits: "20", on: gfx9, doc: What an access to an absent page does. }
      - { name: INDEX_STRIDE, bits: "22:21", on: gfx6+ !gfx125x, doc: 8 << n records are interleaved. }
      - { name: ADD_TID_ENABLE, bits: "23", on: gfx6+ !gfx125x, doc: Each lane adds its number to the index. }
      - { name: ATC, bits: "24", on: gfx7-8, doc: Addresses are translated by the ATC. }
      - { name: HASH_ENABLE, bits: "25", on: gfx6-8, doc: Addresses are hashed for the cache. }
      - { name: HEAP, bits: "26", on: gfx6-8, doc: "The buffer is a heap: only a size or an offset of zero is out of range." }
      - { name: MTYPE, bits: "29:27", on: gfx7-8, doc: How the memory is cached. }
      - { name: NV, bits: "27", on: gfx9, doc: The data is not volatile. }
      - { name: RESOURCE_LEVEL, bits: "24", on: gfx10, doc: Always set. }
      - { name: WRITE_COMPRESS_ENABLE, bits: "24", on: rdna4, doc: Stores are compressed. }
      - { name: COMPRESSION_EN, bits: "25", on: rdna4, doc: The buffer can be compressed. }
      - { name: COMPRESSION_ACCESS_MODE, bits: "27:26", on: rdna4, doc: "Whether accesses reach the data, its compressed form or its metadata." }
      - { name: OOB_SELECT, bits: "29:28", on: gfx10+ !gfx125x, values: bounds_check, doc: When an access is out of range. }
      - { name: NUM_RECORDS_HI, bits: "5:0", on: gfx125x, doc: "Bits 44:39 of the buffer's size in bytes." }
      - { name: STRIDE, bits: "25:12", on: gfx125x, doc: The bytes from one record to the next. }
      - { name: SWIZZLE_ENABLE, bits: "28", on: gfx125x, doc: The records of 32 lanes are interleaved. }
      - { name: CHECKS_STRIDE, bits: "29", on: gfx125x, doc: "An offset must lie within the stride too. The manual calls this OOB Select." }
      - { name: TYPE, bits: "31:30", doc: Zero for a buffer. }

  - name: KERNEL_CODE_PROPERTIES
    doc: The user SGPRs that a kernel wants, in this order, and its wave size.
    size: 16
    fields:
      - { name: ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, bits: "0", counts: { of: SGPRs, each: 4 }, doc: A descriptor of scratch memory. }
      - { name: ENABLE_SGPR_DISPATCH_PTR, bits: "1", counts: { of: SGPRs, each: 2 }, doc: The address of the dispatch packet. }
      - { name: ENABLE_SGPR_QUEUE_PTR, bits: "2", counts: { of: SGPRs, each: 2 }, doc: The address of the queue. }
      - { name: ENABLE_SGPR_KERNARG_SEGMENT_PTR, bits: "3", counts: { of: SGPRs, each: 2 }, doc: The address of the arguments. }
      - { name: ENABLE_SGPR_DISPATCH_ID, bits: "4", counts: { of: SGPRs, each: 2 }, doc: The number of the dispatch. }
      - { name: ENABLE_SGPR_FLAT_SCRATCH_INIT, bits: "5", counts: { of: SGPRs, each: 2 }, doc: What FLAT_SCRATCH is set up from. }
      - { name: ENABLE_SGPR_PRIVATE_SEGMENT_SIZE, bits: "6", counts: { of: SGPRs, each: 1 }, doc: The scratch bytes of a work-item. }
      - { name: ENABLE_WAVEFRONT_SIZE32, bits: "10", on: wave32, doc: Waves have 32 lanes. }
      - { name: USES_DYNAMIC_STACK, bits: "11", doc: The stack's size is not known in advance. }

  - name: KERNARG_PRELOAD
    doc: The arguments that a kernel finds in SGPRs.
    size: 16
    on: cdna2+ gfx125x
    fields:
      - { name: LENGTH, bits: "6:0", counts: { of: SGPRs, each: 1 }, doc: How many words. }
      - { name: OFFSET, bits: "15:7", doc: The first of them. }

# The 64 bytes that describe a kernel. A member is a `type` of number or a register's `layout`.
kernel_descriptor:
  - { name: group_segment_fixed_size, at: 0, type: u32, doc: The bytes of LDS that a workgroup needs besides those that the dispatch adds. }
  - { name: private_segment_fixed_size, at: 4, type: u32, doc: The bytes of scratch memory that a work-item needs. }
  - { name: kernarg_size, at: 8, type: u32, doc: The bytes of arguments. }
  - { name: kernel_code_entry_byte_offset, at: 16, type: i64, doc: The distance from the descriptor to the first instruction. }
  - { name: compute_pgm_rsrc3, at: 44, layout: COMPUTE_PGM_RSRC3 }
  - { name: compute_pgm_rsrc1, at: 48, layout: COMPUTE_PGM_RSRC1 }
  - { name: compute_pgm_rsrc2, at: 52, layout: COMPUTE_PGM_RSRC2 }
  - { name: kernel_code_properties, at: 56, layout: KERNEL_CODE_PROPERTIES }
  - { name: kernarg_preload, at: 58, layout: KERNARG_PRELOAD }
