# The registers that set a program up before its waves start. values.yaml explains the keys.

groups:
  - name: rsrc1
    fields:
      - name: VGPRS
        bits: "5:0"
        counts: { of: VGPRs, plus: 1, each: { gfx6+ !cdna2+ !gfx125x: 4, cdna2+ gfx125x: 8 }, twice_in_wave32: true }
        doc: The vector registers of each wave. From gfx90a on they include the AGPRs.
      - name: SGPRS
        bits: "9:6"
        counts: { of: SGPRs, plus: 1, each: { gfx6-9: 8 } }
        doc: The scalar registers of each wave. From gfx10 on a wave has them all.
      - { name: PRIORITY, bits: "11:10", doc: The priority that waves start with. }
      - { name: FLOAT_MODE, bits: "19:12", parts: float_mode, doc: The rounding and subnormal modes that waves start with. }
      - { name: PRIV, bits: "20", doc: Waves start privileged. }
      - { name: DX10_CLAMP, bits: "21", on: gfx6-11, doc: Clamping turns NaN into zero. }
      - { name: WG_RR_EN, bits: "21", on: gfx12, doc: Workgroups take turns to issue. }
      - { name: DEBUG_MODE, bits: "22", doc: Waves start by single-stepping. }
      - { name: IEEE_MODE, bits: "23", on: gfx6-11, doc: Signalling NaNs are quieted and passed on. }
      - { name: DISABLE_PERF, bits: "23", on: gfx12, doc: Performance counters skip these waves. }
  - name: graphics_rsrc2
    fields:
      - { name: SCRATCH_EN, bits: "0", doc: Waves have scratch memory. }
      - { name: USER_SGPR, bits: "5:1", doc: How many SGPRs the driver fills. }
      - { name: TRAP_PRESENT, bits: "6", doc: There is a trap handler. }
  - name: graphics_rsrc2_end
    fields:
      - { name: SKIP_USGPR0, bits: "27", on: gfx9, doc: The first user SGPR is not filled. }
      - { name: USER_SGPR_MSB, bits: { gfx9: "28", gfx10+: "27" }, doc: Bit 5 of USER_SGPR. }
      - { name: SHARED_VGPR_CNT, bits: "31:28", on: gfx10+, counts: { of: VGPRs, each: 8 }, doc: The VGPRs that the halves of a wave64 share. }
  - name: scratch_ring
    fields:
      - { name: WAVES, bits: "11:0", doc: How many waves can have scratch memory at once. }
      - name: WAVESIZE
        bits: { gfx6-10: "24:12", gfx11: "26:12", gfx12: "29:12" }
        counts: { of: bytes, each: { gfx6-10: 1024, gfx11+: 256 } }
        doc: The scratch memory of each wave.
  - name: pixel_inputs
    fields:
      - { name: PERSP_SAMPLE_ENA, bits: "0", doc: Perspective weights at the sample. }
      - { name: PERSP_CENTER_ENA, bits: "1", doc: Perspective weights at the centre. }
      - { name: PERSP_CENTROID_ENA, bits: "2", doc: Perspective weights at the centroid. }
      - { name: PERSP_PULL_MODEL_ENA, bits: "3", doc: What the shader needs to compute weights itself. }
      - { name: LINEAR_SAMPLE_ENA, bits: "4", doc: Linear weights at the sample. }
      - { name: LINEAR_CENTER_ENA, bits: "5", doc: Linear weights at the centre. }
      - { name: LINEAR_CENTROID_ENA, bits: "6", doc: Linear weights at the centroid. }
      - { name: LINE_STIPPLE_TEX_ENA, bits: "7", doc: The position along a stippled line. }
      - { name: POS_X_FLOAT_ENA, bits: "8", doc: The X position. }
      - { name: POS_Y_FLOAT_ENA, bits: "9", doc: The Y position. }
      - { name: POS_Z_FLOAT_ENA, bits: "10", doc: The Z position. }
      - { name: POS_W_FLOAT_ENA, bits: "11", doc: The W position. }
      - { name: FRONT_FACE_ENA, bits: "12", doc: Whether the primitive faces the front. }
      - { name: ANCILLARY_ENA, bits: "13", doc: The sample and layer numbers. }
      - { name: SAMPLE_COVERAGE_ENA, bits: "14", doc: The samples that are covered. }
      - { name: POS_FIXED_PT_ENA, bits: "15", doc: The position in whole pixels. }

registers:
  - name: COMPUTE_PGM_RSRC1
    doc: A kernel's registers and modes.
    address: 0xb848
    aliases: [PGM_RSRC1, RSRC1]
    like: [rsrc1]
    fields:
      - { name: BULKY, bits: "24", doc: Only one such workgroup runs on a compute unit. }
      - { name: CDBG_USER, bits: "25", doc: The user's debugging condition. }
      - { name: FP16_OVFL, bits: "26", on: gfx9+, doc: A 16-bit overflow gives the largest finite number. }
      - { name: FLAT_SCRATCH_IS_NV, bits: "27", on: gfx125x, doc: The first value of MODE's field of this name. }
      - { name: WGP_MODE, bits: "29", on: gfx10+, doc: A workgroup may span both compute units of a processor. }
      - { name: MEM_ORDERED, bits: "30", on: gfx10+, doc: Loads and samples complete in order. }
      - { name: FWD_PROGRESS, bits: "31", on: gfx10+, doc: Waves are scheduled so that each makes progress. }

  - name: COMPUTE_PGM_RSRC2
    doc: What a kernel's waves start with.
    address: 0xb84c
    aliases: [PGM_RSRC2, RSRC2]
    fields:
      - { name: SCRATCH_EN, bits: "0", doc: Waves have scratch memory. }
      - { name: USER_SGPR, bits: { gfx6+ !gfx125x: "5:1", gfx125x: "6:1" }, doc: How many SGPRs the dispatch fills. }
      - { name: TRAP_PRESENT, bits: "6", on: gfx6-11, doc: There is a trap handler. }
      - { name: DYNAMIC_VGPR, bits: "6", on: rdna4, doc: Waves allocate their VGPRs as they run. }
      - { name: TGID_X_EN, bits: "7", doc: Waves get the workgroup's X id. }
      - { name: TGID_Y_EN, bits: "8", doc: Waves get the workgroup's Y id. }
      - { name: TGID_Z_EN, bits: "9", doc: Waves get the workgroup's Z id. }
      - { name: TG_SIZE_EN, bits: "10", doc: Waves get a word that describes the workgroup. }
      - { name: TIDIG_COMP_CNT, bits: "12:11", values: work_item_ids, doc: The work-item ids that lanes get. }
      - { name: EXCP_EN_MSB, bits: "14:13", doc: "Watched addresses (bit 0) and memory violations (bit 1) trap." }
      - { name: LDS_SIZE, bits: "23:15", counts: { of: bytes, each: { gfx6: 256, gfx7+ !gfx950 !gfx125x: 512, gfx950: 1280, gfx125x: 2048 } }, doc: The LDS of each workgroup. }
      - { name: EXCP_EN, bits: "30:24", parts: exceptions, doc: The arithmetic exceptions that trap. }
      - { name: SKIP_USGPR0, bits: "31", on: gfx9, doc: The first user SGPR is not filled. }
      - { name: WGP_TAKEOVER, bits: "31", on: gfx12, doc: A workgroup has its processor to itself. }

  - name: COMPUTE_PGM_RSRC3
    doc: A kernel's further settings.
    address: { gfx10+: 0xb8a0, cdna2+: 0xb8b4 }
    on: cdna2+ gfx10+
    aliases: [PGM_RSRC3, RSRC3]
    fields:
      - { name: ACCUM_OFFSET, bits: "5:0", on: cdna2+, counts: { of: VGPRs, plus: 1, each: 4 }, doc: The vector registers below the AGPRs. }
      - { name: SHARED_VGPR_CNT, bits: "3:0", on: gfx10+, counts: { of: VGPRs, each: 8 }, doc: The VGPRs that the halves of a wave64 share. }
      - { name: INST_PREF_SIZE, bits: { gfx11: "9:4", gfx12: "11:4" }, counts: { of: bytes, each: 128 }, doc: The code to fetch before a wave starts. }
      - { name: TRAP_ON_START, bits: "10", on: cdna3+ gfx11, doc: Waves trap as they start. }
      - { name: TRAP_ON_END, bits: "11", on: cdna3+ gfx11, doc: Waves trap before they end. }
      - { name: GLG_EN, bits: "13", on: gfx12, doc: Workgroups are guaranteed a launch. }
      - { name: NAMED_BAR_CNT, bits: "16:14", on: gfx125x, counts: { of: barriers, each: 4 }, doc: The workgroup's named barriers. }
      - { name: DYNAMIC_VGPR, bits: "17", on: gfx125x, doc: The wave allocates its VGPRs as it runs. }
      - { name: TCP_SPLIT, bits: "20:18", on: gfx125x, doc: How storage is divided between LDS and the vector cache. }
      - { name: DIDT_THROTTLE, bits: "21", on: gfx125x, doc: Instructions are throttled to limit changes of current. }
      - { name: TG_SPLIT, bits: "16", on: cdna2+, doc: A workgroup's waves may run on different compute units. }
      - { name: IMAGE_OP, bits: "31", on: gfx11+, doc: The kernel has image instructions. }

  - { name: COMPUTE_TMPRING_SIZE, address: 0xb860, like: [scratch_ring], doc: The scratch memory of compute waves. }
  - { name: SPI_TMPRING_SIZE, address: 0x286e8, like: [scratch_ring], doc: The scratch memory of graphics waves. }

  - name: SPI_PS_INPUT_ENA
    doc: The inputs that are computed for a pixel shader.
    address: 0x286cc
    like: [pixel_inputs]
    fields: [{ name: COVERAGE_TO_SHADER_SELECT, bits: "17:16", on: gfx12, doc: The coverage that the shader sees. }]

  - { name: SPI_PS_INPUT_ADDR, address: 0x286d0, like: [pixel_inputs], doc: The inputs that a pixel shader has VGPRs for. }

  - name: SPI_SHADER_PGM_RSRC1_PS
    doc: A pixel shader's registers and modes.
    address: 0xb028
    like: [rsrc1]
    fields:
      - { name: CU_GROUP_DISABLE, bits: "24", doc: Waves are not kept on neighbouring compute units. }
      - { name: CACHE_CTL, bits: "27:25", on: gfx6-8, doc: The caches to invalidate first. }
      - { name: MEM_ORDERED, bits: "25", on: gfx10-11, doc: Loads and samples complete in order. }
      - { name: FWD_PROGRESS, bits: "26", on: gfx10+, doc: Waves are scheduled so that each makes progress. }
      - { name: LOAD_PROVOKING_VTX, bits: "27", on: rdna2 gfx11+, doc: Waves get each primitive's provoking vertex. }
      - { name: CDBG_USER, bits: "28", doc: The user's debugging condition. }
      - { name: FP16_OVFL, bits: "29", on: gfx9+, doc: A 16-bit overflow gives the largest finite number. }

  - name: SPI_SHADER_PGM_RSRC2_PS
    doc: What a pixel shader's waves start with.
    address: 0xb02c
    like: [graphics_rsrc2, graphics_rsrc2_end]
    fields:
      - { name: WAVE_CNT_EN, bits: "7", doc: Waves get a running count. }
      - { name: EXTRA_LDS_SIZE, bits: "15:8", counts: { of: bytes, each: { gfx6-10: 512, gfx11+: 1024 } }, doc: LDS besides that for attributes. }
      - { name: EXCP_EN, bits: { gfx6: "22:16", gfx7+: "24:16" }, parts: exceptions, doc: The exceptions that trap. }
      - { name: LOAD_COLLISION_WAVEID, bits: "25", on: gfx9+, doc: Waves get the id of the wave whose pixels they overlap. }
      - { name: LOAD_INTRAWAVE_COLLISION, bits: "26", on: gfx9+, doc: Waves get the overlaps among their own pixels. }

  - name: SPI_SHADER_PGM_RSRC1_VS
    doc: A vertex shader's registers and modes.
    address: 0xb128
    on: gfx6-10
    like: [rsrc1]
    fields:
      - { name: VGPR_COMP_CNT, bits: "25:24", doc: The last VGPR that gets an input. }
      - { name: CU_GROUP_ENABLE, bits: "26", doc: Waves are kept on neighbouring compute units. }
      - { name: CACHE_CTL, bits: "29:27", on: gfx6-8, doc: The caches to invalidate first. }
      - { name: MEM_ORDERED, bits: "27", on: gfx10, doc: Loads and samples complete in order. }
      - { name: FWD_PROGRESS, bits: "28", on: gfx10, doc: Waves are scheduled so that each makes progress. }
      - { name: CDBG_USER, bits: "30", doc: The user's debugging condition. }
      - { name: FP16_OVFL, bits: "31", on: gfx9+, doc: A 16-bit overflow gives the largest finite number. }

  - name: SPI_SHADER_PGM_RSRC2_VS
    doc: What a vertex shader's waves start with.
    address: 0xb12c
    on: gfx6-10
    like: [graphics_rsrc2, graphics_rsrc2_end]
    fields:
      - { name: OC_LDS_EN, bits: "7", doc: Waves get the offset of their tessellation data in memory. }
      - { name: SO_BASE0_EN, bits: "8", doc: Waves get the offset in stream-out buffer 0. }
      - { name: SO_BASE1_EN, bits: "9", doc: Waves get the offset in stream-out buffer 1. }
      - { name: SO_BASE2_EN, bits: "10", doc: Waves get the offset in stream-out buffer 2. }
      - { name: SO_BASE3_EN, bits: "11", doc: Waves get the offset in stream-out buffer 3. }
      - { name: SO_EN, bits: "12", doc: Waves get the stream-out configuration. }
      - { name: EXCP_EN, bits: { gfx6: "19:13", gfx7+: "21:13" }, parts: exceptions, doc: The exceptions that trap. }
      - { name: PC_BASE_EN, bits: "22", on: gfx9+, doc: Waves get their place in the parameter cache. }
      - { name: DISPATCH_DRAW_EN, bits: "24", doc: Waves get the index of a draw that a kernel feeds. }

  - name: SPI_SHADER_PGM_RSRC1_GS
    doc: A geometry shader's registers and modes.
    address: 0xb228
    like: [rsrc1]
    fields:
      - { name: CU_GROUP_ENABLE, bits: "24", doc: Waves are kept on neighbouring compute units. }
      - { name: CACHE_CTL, bits: "27:25", on: gfx6-8, doc: The caches to invalidate first. }
      - { name: MEM_ORDERED, bits: "25", on: gfx10-11, doc: Loads and samples complete in order. }
      - { name: FWD_PROGRESS, bits: "26", on: gfx10+, doc: Waves are scheduled so that each makes progress. }
      - { name: WGP_MODE, bits: "27", on: gfx10+, doc: A workgroup may span both compute units of a processor. }
      - { name: CDBG_USER, bits: "28", doc: The user's debugging condition. }
      - { name: GS_VGPR_COMP_CNT, bits: "30:29", on: gfx9+, doc: How many of the geometry stage's inputs are filled. }
      - { name: FP16_OVFL, bits: "31", on: gfx9+, doc: A 16-bit overflow gives the largest finite number. }

  - name: SPI_SHADER_PGM_RSRC2_GS
    doc: What a geometry shader's waves start with.
    address: 0xb22c
    like: [graphics_rsrc2, graphics_rsrc2_end]
    fields:
      - { name: EXCP_EN, bits: { gfx6: "13:7", gfx7+: "15:7" }, parts: exceptions, doc: The exceptions that trap. }
      - { name: ES_VGPR_COMP_CNT, bits: "17:16", on: gfx9+, doc: How many of the export stage's inputs are filled. }
      - { name: OC_LDS_EN, bits: "18", on: gfx9+, doc: Waves get the offset of their tessellation data in memory. }
      - { name: LDS_SIZE, bits: "26:19", on: gfx9+, counts: { of: bytes, each: 512 }, doc: The LDS of each workgroup. }

  - name: SPI_SHADER_PGM_RSRC1_ES
    doc: An export shader's registers and modes.
    address: 0xb328
    on: gfx6-8
    like: [rsrc1]
    fields:
      - { name: VGPR_COMP_CNT, bits: "25:24", doc: The last VGPR that gets an input. }
      - { name: CU_GROUP_ENABLE, bits: "26", doc: Waves are kept on neighbouring compute units. }
      - { name: CACHE_CTL, bits: "29:27", doc: The caches to invalidate first. }
      - { name: CDBG_USER, bits: "30", doc: The user's debugging condition. }

  - name: SPI_SHADER_PGM_RSRC2_ES
    doc: What an export shader's waves start with.
    address: 0xb32c
    on: gfx6-8
    like: [graphics_rsrc2]
    fields:
      - { name: OC_LDS_EN, bits: "7", doc: Waves get the offset of their tessellation data in memory. }
      - { name: EXCP_EN, bits: { gfx6: "14:8", gfx7+: "16:8" }, parts: exceptions, doc: The exceptions that trap. }
      - { name: LDS_SIZE, bits: "28:20", counts: { of: bytes, each: 512 }, doc: The LDS of each workgroup. }

  - name: SPI_SHADER_PGM_RSRC1_HS
    doc: A hull shader's registers and modes.
    address: 0xb428
    like: [rsrc1]
    fields:
      - { name: CACHE_CTL, bits: "26:24", on: gfx6-8, doc: The caches to invalidate first. }
      - { name: MEM_ORDERED, bits: "24", on: gfx10-11, doc: Loads and samples complete in order. }
      - { name: FWD_PROGRESS, bits: "25", on: gfx10+, doc: Waves are scheduled so that each makes progress. }
      - { name: WGP_MODE, bits: "26", on: gfx10+, doc: A workgroup may span both compute units of a processor. }
      - { name: CDBG_USER, bits: "27", doc: The user's debugging condition. }
      - { name: LS_VGPR_COMP_CNT, bits: "29:28", on: gfx9+, doc: How many of the local stage's inputs are filled. }
      - { name: FP16_OVFL, bits: "30", on: gfx9+, doc: A 16-bit overflow gives the largest finite number. }

  - name: SPI_SHADER_PGM_RSRC2_HS
    doc: What a hull shader's waves start with.
    address: 0xb42c
    like: [graphics_rsrc2, graphics_rsrc2_end]
    fields:
      - { name: OC_LDS_EN, bits: "7", on: gfx6-8 gfx10+, doc: Waves get the offset of their tessellation data in memory. }
      - { name: TG_SIZE_EN, bits: "8", on: gfx6-8 gfx10+, doc: Waves get a word that describes the workgroup. }
      - { name: EXCP_EN, bits: { gfx6: "15:9", gfx7-8 gfx10+: "17:9", gfx9: "15:7" }, parts: exceptions, doc: The exceptions that trap. }
      - { name: LDS_SIZE, bits: { gfx9: "24:16", gfx10+: "26:18" }, counts: { of: bytes, each: 512 }, doc: The LDS of each workgroup. }

  - name: SPI_SHADER_PGM_RSRC1_LS
    doc: A local shader's registers and modes.
    address: 0xb528
    on: gfx6-8
    like: [rsrc1]
    fields:
      - { name: VGPR_COMP_CNT, bits: "25:24", doc: The last VGPR that gets an input. }
      - { name: CACHE_CTL, bits: "28:26", doc: The caches to invalidate first. }
      - { name: CDBG_USER, bits: "29", doc: The user's debugging condition. }

  - name: SPI_SHADER_PGM_RSRC2_LS
    doc: What a local shader's waves start with.
    address: 0xb52c
    on: gfx6-8
    like: [graphics_rsrc2]
    fields:
      - { name: LDS_SIZE, bits: "15:7", counts: { of: bytes, each: 512 }, doc: The LDS of each workgroup. }
      - { name: EXCP_EN, bits: { gfx6: "22:16", gfx7+: "24:16" }, parts: exceptions, doc: The exceptions that trap. }

  - name: SPILLED_SGPRS
    doc: Not hardware. Compilers report under this address how many SGPRs a shader spills.
    address: 0x4
    fields: [{ name: COUNT, bits: "31:0", doc: The registers. }]

  - name: SPILLED_VGPRS
    doc: Not hardware. Compilers report under this address how many VGPRs a shader spills.
    address: 0x8
    fields: [{ name: COUNT, bits: "31:0", doc: The registers. }]
