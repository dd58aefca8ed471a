# Names for the values of fields, and groups of fields that several registers share.
#
# The files of this folder have one form. A register has:
#   hwreg     its id for `s_getreg_b32`; it exists on the targets that have one
#   text      what assemblers call that hwreg: the first name is printed
#   address   its byte address for the command processor
#   aliases   further names for `wavetrap reg`
#   size      its bits, if fewer than 32
#   on        narrows its targets
#   like      groups of fields that come before its own
# A field has:
#   bits      `high:low`, or several runs with the low part first
#   on        narrows its targets
#   renamed   its name on some targets
#   values    the enum or list that names its values
#   parts     a group whose fields, counted from this one's lowest bit, become FIELD_PART
#   counts    what a value n stands for: (n + plus) * each, or with `twice_in_wave32` double that in such a wave

# Each is also a Rust enum. Values count from 0 unless `at` says otherwise.
enums:
  - name: round_mode
    doc: How a floating-point result is rounded.
    values:
      - { name: NEAREST_EVEN, doc: "To the nearest number, and on a tie to the even one." }
      - { name: PLUS_INFINITY, doc: Upwards. }
      - { name: MINUS_INFINITY, doc: Downwards. }
      - { name: ZERO, doc: Towards zero. }
  - name: denorm_mode
    doc: Which subnormal numbers are flushed to zero.
    values:
      - { name: FLUSH_BOTH, doc: Those in sources and results. }
      - { name: FLUSH_OUTPUT, doc: Those in results. }
      - { name: FLUSH_INPUT, doc: Those in sources. }
      - { name: FLUSH_NONE, doc: None. }
  - name: work_item_ids
    doc: The work-item ids that a wave starts with.
    values:
      - { name: X, doc: Only X. }
      - { name: XY, doc: X and Y. }
      - { name: XYZ, doc: All three. }
  - name: channel
    doc: What a formatted load puts in one register.
    values:
      - { name: ZERO, doc: The constant 0. }
      - { name: ONE, doc: The constant 1. }
      - { name: X, at: 4, doc: The first channel. }
      - { name: Y, doc: The second channel. }
      - { name: Z, doc: The third channel. }
      - { name: W, doc: The fourth channel. }
  - name: bounds_check
    doc: When a buffer access is out of range.
    values:
      - { name: INDEX_AND_OFFSET, doc: "When the index reaches NUM_RECORDS, or the offset the stride." }
      - { name: INDEX, doc: When the index reaches NUM_RECORDS. }
      - { name: EMPTY, doc: When NUM_RECORDS is zero. }
      - { name: RAW, doc: When the access goes past NUM_RECORDS bytes less the SGPR offset. }
  - name: output_scale
    doc: What a floating-point result is multiplied by.
    values:
      - { name: NONE, doc: One. }
      - { name: MUL2, doc: Two. }
      - { name: MUL4, doc: Four. }
      - { name: DIV2, doc: A half. }

# Names from value 0 on. `-` skips a value, and `A_{B,C}` is `A_B A_C`.
lists:
  - name: data_format
    names: >-
      INVALID 8 16 8_8 32 16_16 10_11_11 11_11_10 10_10_10_2 2_10_10_10 8_8_8_8
      32_32 16_16_16_16 32_32_32 32_32_32_32 RESERVED_15
  - name: number_format
    names:
      gfx6-7: UNORM SNORM USCALED SSCALED UINT SINT SNORM_OGL FLOAT
      gfx8+: UNORM SNORM USCALED SSCALED UINT SINT RESERVED_6 FLOAT
  - name: unified_format
    names:
      gfx10: >-
        INVALID
        8_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        16_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT,FLOAT}
        8_8_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        32_{UINT,SINT,FLOAT}
        16_16_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT,FLOAT}
        10_11_11_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT,FLOAT}
        11_11_10_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT,FLOAT}
        10_10_10_2_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        2_10_10_10_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        8_8_8_8_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        32_32_{UINT,SINT,FLOAT}
        16_16_16_16_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT,FLOAT}
        32_32_32_{UINT,SINT,FLOAT}
        32_32_32_32_{UINT,SINT,FLOAT}
      gfx11+: >-
        INVALID
        8_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        16_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT,FLOAT}
        8_8_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        32_{UINT,SINT,FLOAT}
        16_16_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT,FLOAT}
        10_11_11_FLOAT
        11_11_10_FLOAT
        10_10_10_2_{UNORM,SNORM,UINT,SINT}
        2_10_10_10_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        8_8_8_8_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT}
        32_32_{UINT,SINT,FLOAT}
        16_16_16_16_{UNORM,SNORM,USCALED,SSCALED,UINT,SINT,FLOAT}
        32_32_32_{UINT,SINT,FLOAT}
        32_32_32_32_{UINT,SINT,FLOAT}
  - name: dependency
    names: NO_DEP VALU_DEP_{1,2,3,4} TRANS32_DEP_{1,2,3} FMA_ACCUM_CYCLE_1 SALU_CYCLE_{1,2,3}
  - name: distance
    names: SAME NEXT SKIP_{1,2,3,4}
  - name: microcode
    names: GFX7 - - - GFX10 - GFX11 - - GFX12

groups:
  - name: rounding
    fields:
      - { name: F32, bits: "1:0", values: round_mode, doc: How 32-bit results are rounded. }
      - { name: F64, bits: "3:2", values: round_mode, doc: How 16- and 64-bit results are rounded. }
  - name: flushing
    fields:
      - { name: F32, bits: "1:0", values: denorm_mode, doc: Which 32-bit subnormals are flushed. }
      - { name: F64, bits: "3:2", values: denorm_mode, doc: Which 16- and 64-bit subnormals are flushed. }
  - name: float_mode
    fields:
      - { name: ROUND_F32, bits: "1:0", values: round_mode, doc: How 32-bit results are rounded. }
      - { name: ROUND_F64, bits: "3:2", values: round_mode, doc: How 16- and 64-bit results are rounded. }
      - { name: DENORM_F32, bits: "5:4", values: denorm_mode, doc: Which 32-bit subnormals are flushed. }
      - { name: DENORM_F64, bits: "7:6", values: denorm_mode, doc: Which 16- and 64-bit subnormals are flushed. }
  # A field of fewer bits has only the first of these.
  - name: exceptions
    fields:
      - { name: INVALID, bits: "0", doc: An invalid floating-point operation. }
      - { name: INPUT_DENORM, bits: "1", doc: A subnormal source. }
      - { name: FLOAT_DIV0, bits: "2", doc: A floating-point division by zero. }
      - { name: OVERFLOW, bits: "3", doc: A result too large for its type. }
      - { name: UNDERFLOW, bits: "4", doc: A result too small for its type. }
      - { name: INEXACT, bits: "5", doc: A rounded result. }
      - { name: INT_DIV0, bits: "6", doc: An integer division by zero. }
      - { name: ADDR_WATCH, bits: "7", doc: An access to a watched address. }
      - { name: MEMVIOL, bits: "8", doc: A memory violation. }
