# Matrix products. The behaviour's arguments are the element types of the factors and of the sum,
# then the rows and columns of a block, and the length of its inner products.
#
# gfx90a flushes the subnormal inputs and results of 16-bit products (CDNA2 manual, table 25). Later ones keep them
# (CDNA3 7.3), and CDNA1's manual names no exception. machine.yaml has the rules for `f32` factors and for overflow.

groups:
  - format: mfma
    args: dst:f64 src0:b64 src1:b64 src2:f64
    has: neg(cdna3+)
    rows:
      - { name: v_mfma_f64_4x4x4f64, op: { cdna2+: 111 }, renamed: { cdna3+: v_mfma_f64_4x4x4_4b_f64 }, run: "matrix::cdna<f64,f64,f64,4,4>" }

  - format: mfma
    args: dst:b128 src0:b32 src1:b32 src2:b128
    rows:
      - { name: v_mfma_f32_4x4x1f32, op: { cdna: 66 }, renamed: { cdna3+: v_mfma_f32_4x4x1_16b_f32 }, run: "matrix::cdna<f32,f32,f32,4,1>" }
      - { name: v_mfma_f32_16x16x4f32, op: { cdna: 69 }, renamed: { cdna3+: v_mfma_f32_16x16x4_f32 }, run: "matrix::cdna<f32,f32,f32,16,4>" }
      - { name: v_mfma_i32_4x4x4i8, op: { cdna: 82 }, renamed: { cdna3+: v_mfma_i32_4x4x4_16b_i8 }, run: "matrix::cdna<i8,i8,i32,4,4>" }
      - { name: v_mfma_i32_16x16x16i8, op: { gfx908 gfx90a: 85 }, run: "matrix::cdna<i8,i8,i32,16,16>" }
      - { name: v_mfma_f32_4x4x2bf16, op: { gfx908 gfx90a: 107 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,4,2>" }
      - { name: v_mfma_f32_16x16x8bf16, op: { gfx908 gfx90a: 109 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,16,8>" }

  - format: mfma
    args: dst:b128 src0:b64 src1:b64 src2:b128
    rows:
      - { name: v_mfma_f32_16x16x8_xf32, op: { gfx942: 62 }, aliases: v_mfma_f32_16x16x8xf32, has: approximate, run: "matrix::cdna<Xf32,Xf32,f32,16,8>" }
      - { name: v_mfma_f32_4x4x4f16, op: { cdna: 74 }, renamed: { cdna3+: v_mfma_f32_4x4x4_16b_f16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<F16,F16,f32,4,4>" }
      - { name: v_mfma_f32_16x16x16f16, op: { cdna: 77 }, renamed: { cdna3+: v_mfma_f32_16x16x16_f16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<F16,F16,f32,16,16>" }
      - { name: v_mfma_i32_16x16x32_i8, op: { cdna3+: 87 }, aliases: v_mfma_i32_16x16x32i8, run: "matrix::cdna<i8,i8,i32,16,32>" }
      - { name: v_mfma_f32_4x4x4bf16_1k, op: { gfx90a: 101, cdna3+: 95 }, renamed: { cdna3+: v_mfma_f32_4x4x4_16b_bf16 }, aliases: { cdna3+: v_mfma_f32_4x4x4bf16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,4,4>" }
      - { name: v_mfma_f32_16x16x16bf16_1k, op: { gfx90a: 103, cdna3+: 97 }, renamed: { cdna3+: v_mfma_f32_16x16x16_bf16 }, aliases: { cdna3+: v_mfma_f32_16x16x16bf16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,16,16>" }
      - { name: v_mfma_f32_16x16x32_bf8_bf8, op: { gfx942 gfx950: 112 }, has: approximate, run: "matrix::cdna<Bf8,Bf8,f32,16,32>" }
      - { name: v_mfma_f32_16x16x32_bf8_fp8, op: { gfx942 gfx950: 113 }, has: approximate, run: "matrix::cdna<Bf8,Fp8,f32,16,32>" }
      - { name: v_mfma_f32_16x16x32_fp8_bf8, op: { gfx942 gfx950: 114 }, has: approximate, run: "matrix::cdna<Fp8,Bf8,f32,16,32>" }
      - { name: v_mfma_f32_16x16x32_fp8_fp8, op: { gfx942 gfx950: 115 }, has: approximate, run: "matrix::cdna<Fp8,Fp8,f32,16,32>" }

  - format: mfma
    args: dst:b512 src0:b32 src1:b32 src2:b512
    has: whole_accumulator
    rows:
      - { name: v_mfma_f32_16x16x1f32, op: { cdna: 65 }, renamed: { cdna3+: v_mfma_f32_16x16x1_4b_f32 }, run: "matrix::cdna<f32,f32,f32,16,1>" }
      - { name: v_mfma_f32_32x32x2f32, op: { cdna: 68 }, renamed: { cdna3+: v_mfma_f32_32x32x2_f32 }, run: "matrix::cdna<f32,f32,f32,32,2>" }
      - { name: v_mfma_i32_16x16x4i8, op: { cdna: 81 }, renamed: { cdna3+: v_mfma_i32_16x16x4_4b_i8 }, run: "matrix::cdna<i8,i8,i32,16,4>" }
      - { name: v_mfma_i32_32x32x8i8, op: { gfx908 gfx90a: 84 }, run: "matrix::cdna<i8,i8,i32,32,8>" }
      - { name: v_mfma_f32_16x16x2bf16, op: { gfx908 gfx90a: 105 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,16,2>" }
      - { name: v_mfma_f32_32x32x4bf16, op: { gfx908 gfx90a: 108 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,32,4>" }

  - format: mfma
    args: dst:b512 src0:b64 src1:b64 src2:b512
    has: whole_accumulator
    rows:
      - { name: v_mfma_f32_32x32x4_xf32, op: { gfx942: 63 }, aliases: v_mfma_f32_32x32x4xf32, has: approximate, run: "matrix::cdna<Xf32,Xf32,f32,32,4>" }
      - { name: v_mfma_f32_16x16x4f16, op: { cdna: 73 }, renamed: { cdna3+: v_mfma_f32_16x16x4_4b_f16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<F16,F16,f32,16,4>" }
      - { name: v_mfma_f32_32x32x8f16, op: { cdna: 76 }, renamed: { cdna3+: v_mfma_f32_32x32x8_f16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<F16,F16,f32,32,8>" }
      - { name: v_mfma_i32_32x32x16_i8, op: { cdna3+: 86 }, aliases: v_mfma_i32_32x32x16i8, run: "matrix::cdna<i8,i8,i32,32,16>" }
      - { name: v_mfma_f32_16x16x4bf16_1k, op: { gfx90a: 100, cdna3+: 94 }, renamed: { cdna3+: v_mfma_f32_16x16x4_4b_bf16 }, aliases: { cdna3+: v_mfma_f32_16x16x4bf16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,16,4>" }
      - { name: v_mfma_f32_32x32x8bf16_1k, op: { gfx90a: 102, cdna3+: 96 }, renamed: { cdna3+: v_mfma_f32_32x32x8_bf16 }, aliases: { cdna3+: v_mfma_f32_32x32x8bf16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,32,8>" }
      - { name: v_mfma_f32_32x32x16_bf8_bf8, op: { gfx942 gfx950: 116 }, has: approximate, run: "matrix::cdna<Bf8,Bf8,f32,32,16>" }
      - { name: v_mfma_f32_32x32x16_bf8_fp8, op: { gfx942 gfx950: 117 }, has: approximate, run: "matrix::cdna<Bf8,Fp8,f32,32,16>" }
      - { name: v_mfma_f32_32x32x16_fp8_bf8, op: { gfx942 gfx950: 118 }, has: approximate, run: "matrix::cdna<Fp8,Bf8,f32,32,16>" }
      - { name: v_mfma_f32_32x32x16_fp8_fp8, op: { gfx942 gfx950: 119 }, has: approximate, run: "matrix::cdna<Fp8,Fp8,f32,32,16>" }

  - format: mfma
    args: dst:b1024 src0:b32 src1:b32 src2:b1024
    has: whole_accumulator
    rows:
      - { name: v_mfma_f32_32x32x1f32, op: { cdna: 64 }, renamed: { cdna3+: v_mfma_f32_32x32x1_2b_f32 }, run: "matrix::cdna<f32,f32,f32,32,1>" }
      - { name: v_mfma_i32_32x32x4i8, op: { cdna: 80 }, renamed: { cdna3+: v_mfma_i32_32x32x4_2b_i8 }, run: "matrix::cdna<i8,i8,i32,32,4>" }
      - { name: v_mfma_f32_32x32x2bf16, op: { gfx908 gfx90a: 104 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,32,2>" }

  - format: mfma
    args: dst:b1024 src0:b64 src1:b64 src2:b1024
    has: whole_accumulator
    rows:
      - { name: v_mfma_f32_32x32x4f16, op: { cdna: 72 }, renamed: { cdna3+: v_mfma_f32_32x32x4_2b_f16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<F16,F16,f32,32,4>" }
      - { name: v_mfma_f32_32x32x4bf16_1k, op: { gfx90a: 99, cdna3+: 93 }, renamed: { cdna3+: v_mfma_f32_32x32x4_2b_bf16 }, aliases: { cdna3+: v_mfma_f32_32x32x4bf16 }, has: approximate flushes(gfx90a), run: "matrix::cdna<Bf16,Bf16,f32,32,4>" }

  - format: mfma
    args: dst:b128 src0:b128 src1:b128 src2:b128
    rows:
      - { name: v_mfma_f32_16x16x32_bf16, op: { gfx950: 53 }, aliases: v_mfma_f32_16x16x32bf16, has: approximate, run: "matrix::cdna<Bf16,Bf16,f32,16,32>" }
      - { name: v_mfma_i32_16x16x64_i8, op: { gfx950: 54 }, aliases: v_mfma_i32_16x16x64i8, run: "matrix::cdna<i8,i8,i32,16,64>" }
      - { name: v_mfma_f32_16x16x32_f16, op: { gfx950: 84 }, aliases: v_mfma_f32_16x16x32f16, has: approximate, run: "matrix::cdna<F16,F16,f32,16,32>" }

  - format: mfma
    args: dst:b512 src0:b128 src1:b128 src2:b512
    has: whole_accumulator
    rows:
      - { name: v_mfma_f32_32x32x16_bf16, op: { gfx950: 55 }, aliases: v_mfma_f32_32x32x16bf16, has: approximate, run: "matrix::cdna<Bf16,Bf16,f32,32,16>" }
      - { name: v_mfma_i32_32x32x32_i8, op: { gfx950: 56 }, aliases: v_mfma_i32_32x32x32i8, run: "matrix::cdna<i8,i8,i32,32,32>" }
      - { name: v_mfma_f32_32x32x16_f16, op: { gfx950: 85 }, aliases: v_mfma_f32_32x32x16f16, has: approximate, run: "matrix::cdna<F16,F16,f32,32,16>" }

  - format: mfma
    args: dst:f64x4 src0:b64 src1:b64 src2:f64x4
    has: whole_accumulator neg(cdna3+)
    rows:
      - { name: v_mfma_f64_16x16x4f64, op: { cdna2+: 110 }, renamed: { cdna3+: v_mfma_f64_16x16x4_f64 }, run: "matrix::cdna<f64,f64,f64,16,4>" }

  - format: mfma
    args: dst:b128 src0:mixed_a src1:mixed_b src2:b128
    has: mixed_formats
    rows:
      - { name: v_mfma_f32_16x16x128_f8f6f4, op: { gfx950: 45 }, has: approximate, run: "matrix::cdna<Mixed,Mixed,f32,16,128>" }

  - format: mfma
    args: dst:b512 src0:mixed_a src1:mixed_b src2:b512
    has: whole_accumulator mixed_formats
    rows:
      - { name: v_mfma_f32_32x32x64_f8f6f4, op: { gfx950: 46 }, has: approximate, run: "matrix::cdna<Mixed,Mixed,f32,32,64>" }

  - format: mfma
    args: dst:b128:rw src0:b64 src1:b128 src2:b32
    has: sparse
    rows:
      - { name: v_smfmac_f32_16x16x32_f16, op: { cdna3+: 98 }, aliases: v_smfmac_f32_16x16x32f16, has: approximate, run: "matrix::cdna_sparse<F16,F16,f32,16,32>" }
      - { name: v_smfmac_f32_16x16x32_bf16, op: { cdna3+: 102 }, aliases: v_smfmac_f32_16x16x32bf16, has: approximate, run: "matrix::cdna_sparse<Bf16,Bf16,f32,16,32>" }
      - { name: v_smfmac_i32_16x16x64_i8, op: { cdna3+: 106 }, aliases: v_smfmac_i32_16x16x64i8, run: "matrix::cdna_sparse<i8,i8,i32,16,64>" }
      - { name: v_smfmac_f32_16x16x64_bf8_bf8, op: { gfx942 gfx950: 120 }, aliases: v_smfmac_f32_16x16x64bf8bf8, has: approximate, run: "matrix::cdna_sparse<Bf8,Bf8,f32,16,64>" }
      - { name: v_smfmac_f32_16x16x64_bf8_fp8, op: { gfx942 gfx950: 121 }, aliases: v_smfmac_f32_16x16x64bf8fp8, has: approximate, run: "matrix::cdna_sparse<Bf8,Fp8,f32,16,64>" }
      - { name: v_smfmac_f32_16x16x64_fp8_bf8, op: { gfx942 gfx950: 122 }, aliases: v_smfmac_f32_16x16x64fp8bf8, has: approximate, run: "matrix::cdna_sparse<Fp8,Bf8,f32,16,64>" }
      - { name: v_smfmac_f32_16x16x64_fp8_fp8, op: { gfx942 gfx950: 123 }, aliases: v_smfmac_f32_16x16x64fp8fp8, has: approximate, run: "matrix::cdna_sparse<Fp8,Fp8,f32,16,64>" }

  - format: mfma
    args: dst:b512:rw src0:b64 src1:b128 src2:b32
    has: sparse
    rows:
      - { name: v_smfmac_f32_32x32x16_f16, op: { cdna3+: 100 }, aliases: v_smfmac_f32_32x32x16f16, has: approximate, run: "matrix::cdna_sparse<F16,F16,f32,32,16>" }
      - { name: v_smfmac_f32_32x32x16_bf16, op: { cdna3+: 104 }, aliases: v_smfmac_f32_32x32x16bf16, has: approximate, run: "matrix::cdna_sparse<Bf16,Bf16,f32,32,16>" }
      - { name: v_smfmac_i32_32x32x32_i8, op: { cdna3+: 108 }, aliases: v_smfmac_i32_32x32x32i8, run: "matrix::cdna_sparse<i8,i8,i32,32,32>" }
      - { name: v_smfmac_f32_32x32x32_bf8_bf8, op: { gfx942 gfx950: 124 }, aliases: v_smfmac_f32_32x32x32bf8bf8, has: approximate, run: "matrix::cdna_sparse<Bf8,Bf8,f32,32,32>" }
      - { name: v_smfmac_f32_32x32x32_bf8_fp8, op: { gfx942 gfx950: 125 }, aliases: v_smfmac_f32_32x32x32bf8fp8, has: approximate, run: "matrix::cdna_sparse<Bf8,Fp8,f32,32,32>" }
      - { name: v_smfmac_f32_32x32x32_fp8_bf8, op: { gfx942 gfx950: 126 }, aliases: v_smfmac_f32_32x32x32fp8bf8, has: approximate, run: "matrix::cdna_sparse<Fp8,Bf8,f32,32,32>" }
      - { name: v_smfmac_f32_32x32x32_fp8_fp8, op: { gfx942 gfx950: 127 }, aliases: v_smfmac_f32_32x32x32fp8fp8, has: approximate, run: "matrix::cdna_sparse<Fp8,Fp8,f32,32,32>" }

  - format: mfma
    args: dst:b128:rw src0:b128 src1:b256 src2:b32
    has: sparse
    rows:
      - { name: v_smfmac_f32_16x16x64_bf16, op: { gfx950: 57 }, aliases: v_smfmac_f32_16x16x64bf16, has: approximate, run: "matrix::cdna_sparse<Bf16,Bf16,f32,16,64>" }
      - { name: v_smfmac_i32_16x16x128_i8, op: { gfx950: 58 }, aliases: v_smfmac_i32_16x16x128i8, run: "matrix::cdna_sparse<i8,i8,i32,16,128>" }
      - { name: v_smfmac_f32_16x16x128_bf8_bf8, op: { gfx950: 59 }, aliases: v_smfmac_f32_16x16x128bf8bf8, has: approximate, run: "matrix::cdna_sparse<Bf8,Bf8,f32,16,128>" }
      - { name: v_smfmac_f32_16x16x128_bf8_fp8, op: { gfx950: 60 }, aliases: v_smfmac_f32_16x16x128bf8fp8, has: approximate, run: "matrix::cdna_sparse<Bf8,Fp8,f32,16,128>" }
      - { name: v_smfmac_f32_16x16x128_fp8_bf8, op: { gfx950: 61 }, aliases: v_smfmac_f32_16x16x128fp8bf8, has: approximate, run: "matrix::cdna_sparse<Fp8,Bf8,f32,16,128>" }
      - { name: v_smfmac_f32_16x16x128_fp8_fp8, op: { gfx950: 67 }, aliases: v_smfmac_f32_16x16x128fp8fp8, has: approximate, run: "matrix::cdna_sparse<Fp8,Fp8,f32,16,128>" }
      - { name: v_smfmac_f32_16x16x64_f16, op: { gfx950: 90 }, aliases: v_smfmac_f32_16x16x64f16, has: approximate, run: "matrix::cdna_sparse<F16,F16,f32,16,64>" }

  - format: mfma
    args: dst:b512:rw src0:b128 src1:b256 src2:b32
    has: sparse
    rows:
      - { name: v_smfmac_f32_32x32x32_bf16, op: { gfx950: 70 }, aliases: v_smfmac_f32_32x32x32bf16, has: approximate, run: "matrix::cdna_sparse<Bf16,Bf16,f32,32,32>" }
      - { name: v_smfmac_i32_32x32x64_i8, op: { gfx950: 71 }, aliases: v_smfmac_i32_32x32x64i8, run: "matrix::cdna_sparse<i8,i8,i32,32,64>" }
      - { name: v_smfmac_f32_32x32x64_bf8_bf8, op: { gfx950: 75 }, aliases: v_smfmac_f32_32x32x64bf8bf8, has: approximate, run: "matrix::cdna_sparse<Bf8,Bf8,f32,32,64>" }
      - { name: v_smfmac_f32_32x32x64_bf8_fp8, op: { gfx950: 78 }, aliases: v_smfmac_f32_32x32x64bf8fp8, has: approximate, run: "matrix::cdna_sparse<Bf8,Fp8,f32,32,64>" }
      - { name: v_smfmac_f32_32x32x64_fp8_bf8, op: { gfx950: 79 }, aliases: v_smfmac_f32_32x32x64fp8bf8, has: approximate, run: "matrix::cdna_sparse<Fp8,Bf8,f32,32,64>" }
      - { name: v_smfmac_f32_32x32x64_fp8_fp8, op: { gfx950: 83 }, aliases: v_smfmac_f32_32x32x64fp8fp8, has: approximate, run: "matrix::cdna_sparse<Fp8,Fp8,f32,32,64>" }
      - { name: v_smfmac_f32_32x32x32_f16, op: { gfx950: 91 }, aliases: v_smfmac_f32_32x32x32f16, has: approximate, run: "matrix::cdna_sparse<F16,F16,f32,32,32>" }

  - format: vop3p
    args: dst:tile256:rw src0:tile32:vgpr src1:tile64:vgpr src2:b32:vgpr
    has: clamp index_key_bit neg_lo_factors no_dpp
    rows:
      - { name: v_swmmac_i32_16x16x32_iu4, op: { gfx12: 85 }, run: "matrix::rdna_sparse<Iu4,Iu4,i32,16,32>" }

  - format: vop3p
    args: dst:tile256:rw src0:tile64:vgpr src1:tile128:vgpr src2:b32:vgpr
    has: clamp index_key neg_lo_factors no_dpp
    rows:
      - { name: v_swmmac_i32_16x16x32_iu8, op: { gfx12: 84 }, run: "matrix::rdna_sparse<Iu8,Iu8,i32,16,32>" }

  - format: vop3p
    args: dst:tile256:rw src0:tile64:vgpr src1:tile128:vgpr src2:b32:vgpr
    has: clamp neg_lo_factors no_dpp index_key_bit wave64_index_key
    rows:
      - { name: v_swmmac_i32_16x16x64_iu4, op: { gfx12: 86 }, run: "matrix::rdna_sparse<Iu4,Iu4,i32,16,64>" }

  - format: vop3p
    args: dst:tile256:rw src0:tile64:vgpr src1:tile128:vgpr src2:b32:vgpr
    has: index_key no_dpp
    rows:
      - { name: v_swmmac_f32_16x16x32_fp8_fp8, op: { gfx12: 87 }, has: approximate, run: "matrix::rdna_sparse<Fp8,Fp8,f32,16,32>" }
      - { name: v_swmmac_f32_16x16x32_fp8_bf8, op: { gfx12: 88 }, has: approximate, run: "matrix::rdna_sparse<Fp8,Bf8,f32,16,32>" }
      - { name: v_swmmac_f32_16x16x32_bf8_fp8, op: { gfx12: 89 }, has: approximate, run: "matrix::rdna_sparse<Bf8,Fp8,f32,16,32>" }
      - { name: v_swmmac_f32_16x16x32_bf8_bf8, op: { gfx12: 90 }, has: approximate, run: "matrix::rdna_sparse<Bf8,Bf8,f32,16,32>" }

  - format: vop3p
    args: dst:tile256:rw src0:tile128:vgpr src1:tile256:vgpr src2:b32:vgpr
    has: index_key neg_lo_factors neg_hi_factors no_dpp
    rows:
      - { name: v_swmmac_f32_16x16x32_f16, op: { gfx12: 80 }, has: approximate, run: "matrix::rdna_sparse<F16,F16,f32,16,32>" }
      - { name: v_swmmac_f32_16x16x32_bf16, op: { gfx12: 81 }, has: approximate, run: "matrix::rdna_sparse<Bf16,Bf16,f32,16,32>" }

  - format: vop3p
    args: dst:tile256 src0:tile64:vgpr src1:tile64:vgpr src2:tile256:vinline
    has: no_dpp neg_lo_addend neg_hi_addend
    rows:
      - { name: v_wmma_f32_16x16x16_fp8_fp8, op: { gfx12: 70 }, has: approximate, run: "matrix::rdna<Fp8,Fp8,f32,16,16>" }
      - { name: v_wmma_f32_16x16x16_fp8_bf8, op: { gfx12: 71 }, has: approximate, run: "matrix::rdna<Fp8,Bf8,f32,16,16>" }
      - { name: v_wmma_f32_16x16x16_bf8_fp8, op: { gfx12: 72 }, has: approximate, run: "matrix::rdna<Bf8,Fp8,f32,16,16>" }
      - { name: v_wmma_f32_16x16x16_bf8_bf8, op: { gfx12: 73 }, has: approximate, run: "matrix::rdna<Bf8,Bf8,f32,16,16>" }

  - format: vop3p
    args: dst:tile256 src0:tile64:vgpr src1:tile64:vgpr src2:tile256:vinline
    has: clamp neg_lo_factors no_dpp
    rows:
      - { name: v_wmma_i32_16x16x32_iu4, op: { gfx12: 74 }, run: "matrix::rdna<Iu4,Iu4,i32,16,32>" }

  - format: vop3p
    args: dst:f16_tile128:rw src0:tile128:vgpr src1:tile256:vgpr src2:b32:vgpr
    has: index_key neg_lo_factors neg_hi_factors no_dpp
    rows:
      - { name: v_swmmac_f16_16x16x32_f16, op: { gfx12: 82 }, has: approximate, run: "matrix::rdna_sparse<F16,F16,F16,16,32>" }

  - format: vop3p
    args: dst:bf16_tile128:rw src0:tile128:vgpr src1:tile256:vgpr src2:b32:vgpr
    has: index_key neg_lo_factors neg_hi_factors no_dpp
    rows:
      - { name: v_swmmac_bf16_16x16x32_bf16, op: { gfx12: 83 }, has: approximate, run: "matrix::rdna_sparse<Bf16,Bf16,Bf16,16,32>" }

  - format: vop3p
    args: { gfx11: dst:tile256 src0:b64:vgpr src1:b64:vgpr src2:sum256:vinline, gfx12: dst:tile256 src0:tile32:vgpr src1:tile32:vgpr src2:tile256:vinline }
    has: clamp neg_lo(gfx11) neg_hi(gfx11) neg_lo_factors(gfx12) no_dpp
    rows:
      - { name: v_wmma_i32_16x16x16_iu4, op: { gfx11+: 69 }, run: "matrix::rdna<Iu4,Iu4,i32,16,16>" }

  - format: vop3p
    args: { gfx11: dst:tile256 src0:b128:vgpr src1:b128:vgpr src2:sum256:vinline, gfx12: dst:tile256 src0:tile64:vgpr src1:tile64:vgpr src2:tile256:vinline }
    has: clamp neg_lo(gfx11) neg_hi(gfx11) neg_lo_factors(gfx12) no_dpp
    rows:
      - { name: v_wmma_i32_16x16x16_iu8, op: { gfx11+: 68 }, run: "matrix::rdna<Iu8,Iu8,i32,16,16>" }

  - format: vop3p
    args: { gfx11: dst:tile256 src0:b256:vgpr src1:b256:vgpr src2:sum256:vinline, gfx12: dst:tile256 src0:tile128:vgpr src1:tile128:vgpr src2:tile256:vinline }
    has: neg_lo neg_hi no_dpp
    rows:
      - { name: v_wmma_f32_16x16x16_f16, op: { gfx11+: 64 }, has: approximate, run: "matrix::rdna<F16,F16,f32,16,16>" }
      - { name: v_wmma_f32_16x16x16_bf16, op: { gfx11+: 65 }, has: approximate, run: "matrix::rdna<Bf16,Bf16,f32,16,16>" }

  - format: vop3p
    args: { gfx11: dst:f16_tile256 src0:b256:vgpr src1:b256:vgpr src2:sum256:vinline, gfx12: dst:f16_tile128 src0:tile128:vgpr src1:tile128:vgpr src2:f16_tile128:vinline }
    has: op_sel_sources(gfx11) neg_lo neg_hi op_sel_hi(gfx11) no_dpp
    rows:
      - { name: v_wmma_f16_16x16x16_f16, op: { gfx11+: 66 }, has: approximate, run: "matrix::rdna<F16,F16,F16,16,16>" }

  - format: vop3p
    args: { gfx11: dst:bf16_tile256 src0:b256:vgpr src1:b256:vgpr src2:sum256:vinline, gfx12: dst:bf16_tile128 src0:tile128:vgpr src1:tile128:vgpr src2:bf16_tile128:vinline }
    has: op_sel_sources(gfx11) neg_lo neg_hi op_sel_hi(gfx11) no_dpp
    rows:
      - { name: v_wmma_bf16_16x16x16_bf16, op: { gfx11+: 67 }, has: approximate, run: "matrix::rdna<Bf16,Bf16,Bf16,16,16>" }

  # `scale0` and `scale1` hold a power of two for each 32 elements of a row or column.
  - format: mfma
    has: mixed_formats approximate
    rows:
      - { name: v_mfma_scale_f32_16x16x128_f8f6f4, op: { gfx950: 45 }, args: dst:b128 src0:mixed_a src1:mixed_b src2:b128 scale0:b32 scale1:b32, run: "matrix::cdna<Mixed,Mixed,f32,16,128>" }
      - { name: v_mfma_scale_f32_32x32x64_f8f6f4, op: { gfx950: 46 }, args: dst:b512 src0:mixed_a src1:mixed_b src2:b512 scale0:b32 scale1:b32, has: whole_accumulator, run: "matrix::cdna<Mixed,Mixed,f32,32,64>" }

  - format: vop3p
    args: src0:b32:no_literal src1:b32:no_literal
    has: op_sel_sources op_sel_hi
    rows:
      - { name: v_mfma_ld_scale_b32, op: { gfx950: 44 } }
