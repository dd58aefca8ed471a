# Vector comparisons. Each has a twin, `v_cmpx`, that writes EXEC: as well, or from gfx10 on instead.

families:
  float_tests:
    - { test: lt, op: 1, run: less }
    - { test: eq, op: 2, run: equal }
    - { test: le, op: 3, run: at_most }
    - { test: gt, op: 4, run: greater }
    - { test: lg, op: 5, run: less_or_greater }
    - { test: ge, op: 6, run: at_least }
    - { test: o, op: 7, run: ordered }
    - { test: u, op: 8, run: unordered }
    - { test: nge, op: 9, run: not_at_least }
    - { test: nlg, op: 10, run: not_less_or_greater }
    - { test: ngt, op: 11, run: not_greater }
    - { test: nle, op: 12, run: not_at_most }
    - { test: neq, op: 13, run: not_equal }
    - { test: nlt, op: 14, run: not_less }
  # gfx10 keeps the negated tests of 16-bit floats apart from the others.
  half_tests:
    - { test: lt, op: 1, run: less }
    - { test: eq, op: 2, run: equal }
    - { test: le, op: 3, run: at_most }
    - { test: gt, op: 4, run: greater }
    - { test: lg, op: 5, run: less_or_greater }
    - { test: ge, op: 6, run: at_least }
    - { test: o, op: 7, run: ordered }
    - { test: u, op: { gfx8-9 gfx11+: 8, gfx10: 32 }, run: unordered }
    - { test: nge, op: { gfx8-9 gfx11+: 9, gfx10: 33 }, run: not_at_least }
    - { test: nlg, op: { gfx8-9 gfx11+: 10, gfx10: 34 }, run: not_less_or_greater }
    - { test: ngt, op: { gfx8-9 gfx11+: 11, gfx10: 35 }, run: not_greater }
    - { test: nle, op: { gfx8-9 gfx11+: 12, gfx10: 36 }, run: not_at_most }
    - { test: neq, op: { gfx8-9 gfx11+: 13, gfx10: 37 }, run: not_equal }
    - { test: nlt, op: { gfx8-9 gfx11+: 14, gfx10: 38 }, run: not_less }
  constant_tests:
    - { test: f, op: 0, run: never }
    - { test: tru, op: 15, run: always }
  orderings:
    - { test: lt, op: 1, run: less }
    - { test: eq, op: 2, run: equal }
    - { test: le, op: 3, run: at_most }
    - { test: gt, op: 4, run: greater }
    - { test: ne, op: 5, run: not_equal }
    - { test: ge, op: 6, run: at_least }

groups:
  - format: vopc
    args: dst:mask src0:f16 src1:f16
    has: clamp
    rows:
      - { name: "v_cmp_{test}_f16", each: half_tests, op: { gfx8-9: 0x20, gfx10: 0xc8, gfx11+: 0x0 }, run: "compare::{run}<F16>" }
      - { name: v_cmp_f_f16, op: { gfx8-9: 32, gfx10: 200, gfx11: 0 }, run: compare::never }
      - { name: v_cmp_tru_f16, op: { gfx8-9: 47, gfx10: 239, gfx11: 15 }, renamed: { gfx11: v_cmp_t_f16 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:f16 src1:f16, gfx10+: src0:f16 src1:f16 }
    has: clamp
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_f16", each: half_tests, op: { gfx8-9: 0x30, gfx10: 0xd8, gfx11+: 0x80 }, run: "compare::{run}<F16>" }
      - { name: v_cmpx_f_f16, op: { gfx8-9: 48, gfx10: 216, gfx11: 128 }, run: compare::never }
      - { name: v_cmpx_tru_f16, op: { gfx8-9: 63, gfx10: 255, gfx11: 143 }, renamed: { gfx11: v_cmpx_t_f16 }, run: compare::always }

  - format: vopc
    args: dst:mask src0:f32 src1:f32
    has: clamp
    rows:
      - { name: "v_cmp_{test}_f32", each: float_tests, op: { gfx8-9: 0x40, gfx6-7 gfx10: 0x0, gfx11+: 0x10 }, run: "compare::{run}<f32>" }
      - { name: v_cmp_f_f32, op: { gfx6-7 gfx10: 0, gfx8-9: 64, gfx11: 16 }, run: compare::never }
      - { name: v_cmp_tru_f32, op: { gfx6-7 gfx10: 15, gfx8-9: 79, gfx11: 31 }, renamed: { gfx11: v_cmp_t_f32 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:f32 src1:f32, gfx10+: src0:f32 src1:f32 }
    has: clamp
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_f32", each: float_tests, op: { gfx8-9: 0x50, gfx6-7 gfx10: 0x10, gfx11+: 0x90 }, run: "compare::{run}<f32>" }
      - { name: v_cmpx_f_f32, op: { gfx6-7 gfx10: 16, gfx8-9: 80, gfx11: 144 }, run: compare::never }
      - { name: v_cmpx_tru_f32, op: { gfx6-7 gfx10: 31, gfx8-9: 95, gfx11: 159 }, renamed: { gfx11: v_cmpx_t_f32 }, run: compare::always }

  - format: vopc
    args: dst:mask src0:f64 src1:f64
    has: clamp
    rows:
      - { name: "v_cmp_{test}_f64", each: float_tests, op: { gfx8-9: 0x60, gfx6-7 gfx10+: 0x20 }, run: "compare::{run}<f64>" }
      - { name: v_cmp_f_f64, op: { gfx6-7 gfx10-11: 32, gfx8-9: 96 }, run: compare::never }
      - { name: v_cmp_tru_f64, op: { gfx6-7 gfx10-11: 47, gfx8-9: 111 }, renamed: { gfx11: v_cmp_t_f64 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:f64 src1:f64, gfx10+: src0:f64 src1:f64 }
    has: clamp
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_f64", each: float_tests, op: { gfx8-9: 0x70, gfx6-7 gfx10: 0x30, gfx11+: 0xa0 }, run: "compare::{run}<f64>" }
      - { name: v_cmpx_f_f64, op: { gfx6-7 gfx10: 48, gfx8-9: 112, gfx11: 160 }, run: compare::never }
      - { name: v_cmpx_tru_f64, op: { gfx6-7 gfx10: 63, gfx8-9: 127, gfx11: 175 }, renamed: { gfx11: v_cmpx_t_f64 }, run: compare::always }

  # These differ from `v_cmp` and `v_cmpx` only in that a quiet NaN raises an exception too.
  - format: vopc
    on: gfx6-7
    each: float_tests
    has: clamp
    rows:
      - { name: "v_cmps_{test}_f32", op: 0x40, args: dst:mask src0:f32 src1:f32, run: "compare::{run}<f32>" }
      - { name: "v_cmpsx_{test}_f32", op: 0x50, args: dst:mask src0:f32 src1:f32, writes: exec, run: "compare::{run}<f32>" }
      - { name: "v_cmps_{test}_f64", op: 0x60, args: dst:mask src0:f64 src1:f64, run: "compare::{run}<f64>" }
      - { name: "v_cmpsx_{test}_f64", op: 0x70, args: dst:mask src0:f64 src1:f64, writes: exec, run: "compare::{run}<f64>" }
      - { name: "v_cmps_{test}_f32", each: constant_tests, op: 0x40, args: dst:mask src0:f32 src1:f32, run: "compare::{run}" }
      - { name: "v_cmpsx_{test}_f32", each: constant_tests, op: 0x50, args: dst:mask src0:f32 src1:f32, writes: exec, run: "compare::{run}" }
      - { name: "v_cmps_{test}_f64", each: constant_tests, op: 0x60, args: dst:mask src0:f64 src1:f64, run: "compare::{run}" }
      - { name: "v_cmpsx_{test}_f64", each: constant_tests, op: 0x70, args: dst:mask src0:f64 src1:f64, writes: exec, run: "compare::{run}" }

  - format: vopc
    args: dst:mask src0:b16 src1:b16
    rows:
      - { name: "v_cmp_{test}_i16", each: orderings, op: { gfx8-9: 0xa0, gfx10: 0x88, gfx11+: 0x30 }, run: "compare::{run}<i16>" }
      - { name: v_cmp_f_i16, op: { gfx8-9: 160 }, run: compare::never }
      - { name: v_cmp_t_i16, op: { gfx8-9: 167 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:b16 src1:b16, gfx10+: src0:b16 src1:b16 }
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_i16", each: orderings, op: { gfx8-9 gfx11+: 0xb0, gfx10: 0x98 }, run: "compare::{run}<i16>" }
      - { name: v_cmpx_f_i16, op: { gfx8-9: 176 }, run: compare::never }
      - { name: v_cmpx_t_i16, op: { gfx8-9: 183 }, run: compare::always }

  - format: vopc
    args: dst:mask src0:b16 src1:b16
    rows:
      - { name: "v_cmp_{test}_u16", each: orderings, op: { gfx8-10: 0xa8, gfx11+: 0x38 }, run: "compare::{run}<u16>" }
      - { name: v_cmp_f_u16, op: { gfx8-9: 168 }, run: compare::never }
      - { name: v_cmp_t_u16, op: { gfx8-9: 175 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:b16 src1:b16, gfx10+: src0:b16 src1:b16 }
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_u16", each: orderings, op: { gfx8+: 0xb8 }, run: "compare::{run}<u16>" }
      - { name: v_cmpx_f_u16, op: { gfx8-9: 184 }, run: compare::never }
      - { name: v_cmpx_t_u16, op: { gfx8-9: 191 }, run: compare::always }

  - format: vopc
    args: dst:mask src0:b32 src1:b32
    rows:
      - { name: "v_cmp_{test}_i32", each: orderings, op: { gfx8-9: 0xc0, gfx6-7 gfx10: 0x80, gfx11+: 0x40 }, run: "compare::{run}<i32>" }
      - { name: v_cmp_f_i32, op: { gfx6-7 gfx10: 128, gfx8-9: 192, gfx11: 64 }, run: compare::never }
      - { name: v_cmp_t_i32, op: { gfx6-7 gfx10: 135, gfx8-9: 199, gfx11: 71 }, aliases: { gfx11: v_cmp_tru_i32 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:b32 src1:b32, gfx10+: src0:b32 src1:b32 }
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_i32", each: orderings, op: { gfx8-9: 0xd0, gfx6-7 gfx10: 0x90, gfx11+: 0xc0 }, run: "compare::{run}<i32>" }
      - { name: v_cmpx_f_i32, op: { gfx6-7 gfx10: 144, gfx8-9: 208, gfx11: 192 }, run: compare::never }
      - { name: v_cmpx_t_i32, op: { gfx6-7 gfx10: 151, gfx8-9: 215, gfx11: 199 }, aliases: { gfx11: v_cmpx_tru_i32 }, run: compare::always }

  - format: vopc
    args: dst:mask src0:b32 src1:b32
    rows:
      - { name: "v_cmp_{test}_u32", each: orderings, op: { gfx8-9: 0xc8, gfx6-7 gfx10: 0xc0, gfx11+: 0x48 }, run: "compare::{run}<u32>" }
      - { name: v_cmp_f_u32, op: { gfx6-7 gfx10: 192, gfx8-9: 200, gfx11: 72 }, run: compare::never }
      - { name: v_cmp_t_u32, op: { gfx6-7 gfx10: 199, gfx8-9: 207, gfx11: 79 }, aliases: { gfx11: v_cmp_tru_u32 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:b32 src1:b32, gfx10+: src0:b32 src1:b32 }
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_u32", each: orderings, op: { gfx8-9: 0xd8, gfx6-7 gfx10: 0xd0, gfx11+: 0xc8 }, run: "compare::{run}<u32>" }
      - { name: v_cmpx_f_u32, op: { gfx6-7 gfx10: 208, gfx8-9: 216, gfx11: 200 }, run: compare::never }
      - { name: v_cmpx_t_u32, op: { gfx6-7 gfx10: 215, gfx8-9: 223, gfx11: 207 }, aliases: { gfx11: v_cmpx_tru_u32 }, run: compare::always }

  - format: vopc
    args: dst:mask src0:i64 src1:i64
    rows:
      - { name: "v_cmp_{test}_i64", each: orderings, op: { gfx8-9: 0xe0, gfx6-7 gfx10: 0xa0, gfx11+: 0x50 }, run: "compare::{run}<i64>" }
      - { name: v_cmp_f_i64, op: { gfx6-7 gfx10: 160, gfx8-9: 224, gfx11: 80 }, run: compare::never }
      - { name: v_cmp_t_i64, op: { gfx6-7 gfx10: 167, gfx8-9: 231, gfx11: 87 }, aliases: { gfx11: v_cmp_tru_i64 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:i64 src1:i64, gfx10+: src0:i64 src1:i64 }
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_i64", each: orderings, op: { gfx8-9: 0xf0, gfx6-7 gfx10: 0xb0, gfx11+: 0xd0 }, run: "compare::{run}<i64>" }
      - { name: v_cmpx_f_i64, op: { gfx6-7 gfx10: 176, gfx8-9: 240, gfx11: 208 }, run: compare::never }
      - { name: v_cmpx_t_i64, op: { gfx6-7 gfx10: 183, gfx8-9: 247, gfx11: 215 }, aliases: { gfx11: v_cmpx_tru_i64 }, run: compare::always }

  - format: vopc
    args: dst:mask src0:b64 src1:b64
    rows:
      - { name: "v_cmp_{test}_u64", each: orderings, op: { gfx8-9: 0xe8, gfx6-7 gfx10: 0xe0, gfx11+: 0x58 }, run: "compare::{run}<u64>" }
      - { name: v_cmp_f_u64, op: { gfx6-7 gfx10: 224, gfx8-9: 232, gfx11: 88 }, run: compare::never }
      - { name: v_cmp_t_u64, op: { gfx6-7 gfx10: 231, gfx8-9: 239, gfx11: 95 }, aliases: { gfx11: v_cmp_tru_u64 }, run: compare::always }

  - format: vopc
    args: { gfx6-9: dst:mask src0:b64 src1:b64, gfx10+: src0:b64 src1:b64 }
    writes: exec
    rows:
      - { name: "v_cmpx_{test}_u64", each: orderings, op: { gfx8-9: 0xf8, gfx6-7 gfx10: 0xf0, gfx11+: 0xd8 }, run: "compare::{run}<u64>" }
      - { name: v_cmpx_f_u64, op: { gfx6-7 gfx10: 240, gfx8-9: 248, gfx11: 216 }, run: compare::never }
      - { name: v_cmpx_t_u64, op: { gfx6-7 gfx10: 247, gfx8-9: 255, gfx11: 223 }, aliases: { gfx11: v_cmpx_tru_u64 }, run: compare::always }

  - format: vopc
    rows:
      - { name: v_cmp_class_f16, op: { gfx8-9: 20, gfx10: 143, gfx11+: 125 }, args: { gfx6-10: dst:mask src0:f16 src1:b32, gfx11+: dst:mask src0:f16 src1:f16 }, run: compare::class<F16> }
      - { name: v_cmp_class_f32, op: { gfx6-7 gfx10: 136, gfx8-9: 16, gfx11+: 126 }, args: dst:mask src0:f32 src1:b32, run: compare::class<f32> }
      - { name: v_cmp_class_f64, op: { gfx6-7 gfx10: 168, gfx8-9: 18, gfx11+: 127 }, args: dst:mask src0:f64 src1:b32, run: compare::class<f64> }

  - format: vopc
    writes: exec
    rows:
      - { name: v_cmpx_class_f16, op: { gfx8-9: 21, gfx10: 159, gfx11+: 253 }, args: { gfx6-9: dst:mask src0:f16 src1:b32, gfx10: src0:f16 src1:b32, gfx11+: src0:f16 src1:f16 }, run: compare::class<F16> }
      - { name: v_cmpx_class_f32, op: { gfx6-7 gfx10: 152, gfx8-9: 17, gfx11+: 254 }, args: { gfx6-9: dst:mask src0:f32 src1:b32, gfx10+: src0:f32 src1:b32 }, run: compare::class<f32> }
      - { name: v_cmpx_class_f64, op: { gfx6-7 gfx10: 184, gfx8-9: 19, gfx11+: 255 }, args: { gfx6-9: dst:mask src0:f64 src1:b32, gfx10+: src0:f64 src1:b32 }, run: compare::class<f64> }
