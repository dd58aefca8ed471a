# Conversions to and from floats of eight, six and four bits. `op_sel` chooses the part of a register
# that holds them. A `scalef32` one multiplies what it widens, or divides what it narrows, by a power of two.

groups:
  - format: vop3
    args: dst:b32:rw src0:f32 src1:f32
    has: op_sel half_dst
    rows:
      - { name: v_cvt_pk_fp8_f32, op: { gfx942 gfx950: 674, gfx12: 873 }, run: "packing::narrow<f32,Fp8,2>" }
      - { name: v_cvt_pk_bf8_f32, op: { gfx942 gfx950: 675, gfx12: 874 }, run: "packing::narrow<f32,Bf8,2>" }

  - format: vop3
    args: dst:b32:rw src0:f32 src1:b32
    has: stochastic
    rows:
      - { name: v_cvt_sr_fp8_f32, op: { gfx942 gfx950: 676, gfx12: 875 }, has: op_sel_four(cdna3+) dst_byte_sel(gfx12), run: "packing::narrow<f32,Fp8,1>" }
      - { name: v_cvt_sr_bf8_f32, op: { gfx942 gfx950: 677, gfx12: 876 }, has: op_sel_four(cdna3+) dst_byte_sel(gfx12), run: "packing::narrow<f32,Bf8,1>" }
      - { name: v_cvt_sr_f16_f32, op: { gfx950: 678 }, has: op_sel, run: "packing::narrow<f32,F16,1>" }
      - { name: v_cvt_sr_bf16_f32, op: { gfx950: 679 }, has: op_sel, run: "packing::narrow<f32,Bf16,1>" }

  - format: vop3
    args: dst:b32:rw src0:f32 src1:f32 src2:f32
    has: scaled op_sel
    rows:
      - { name: v_cvt_scalef32_pk_fp8_f32, op: { gfx950: 565 }, run: "packing::narrow<f32,Fp8,2>" }
      - { name: v_cvt_scalef32_pk_bf8_f32, op: { gfx950: 566 }, run: "packing::narrow<f32,Bf8,2>" }
      - { name: v_cvt_scalef32_pk_fp4_f32, op: { gfx950: 573 }, run: "packing::narrow<f32,Fp4,2>" }

  - format: vop3
    args: dst:b32:rw src0:f16x2 src1:f32
    has: scaled
    rows:
      - { name: v_cvt_scalef32_pk_fp8_f16, op: { gfx950: 576 }, has: op_sel, run: "packing::narrow<F16,Fp8,2>" }
      - { name: v_cvt_scalef32_pk_bf8_f16, op: { gfx950: 577 }, has: op_sel, run: "packing::narrow<F16,Bf8,2>" }
      - { name: v_cvt_scalef32_pk_fp4_f16, op: { gfx950: 588 }, has: op_sel_four, run: "packing::narrow<F16,Fp4,2>" }

  - format: vop3
    args: dst:b32:rw src0:bf16x2 src1:f32
    has: scaled
    rows:
      - { name: v_cvt_scalef32_pk_fp8_bf16, op: { gfx950: 580 }, has: op_sel, run: "packing::narrow<Bf16,Fp8,2>" }
      - { name: v_cvt_scalef32_pk_bf8_bf16, op: { gfx950: 581 }, has: op_sel, run: "packing::narrow<Bf16,Bf8,2>" }
      - { name: v_cvt_scalef32_pk_fp4_bf16, op: { gfx950: 589 }, has: op_sel_four, run: "packing::narrow<Bf16,Fp4,2>" }

  - format: vop3
    args: dst:b32:rw src0:f32 src1:b32 src2:f32
    has: scaled stochastic op_sel
    rows:
      - { name: v_cvt_scalef32_sr_fp8_f32, op: { gfx950: 567 }, run: "packing::narrow<f32,Fp8,1>" }
      - { name: v_cvt_scalef32_sr_bf8_f32, op: { gfx950: 568 }, run: "packing::narrow<f32,Bf8,1>" }
      - { name: v_cvt_scalef32_sr_fp8_f16, op: { gfx950: 578 }, args: dst:b32:rw src0:f16 src1:b32 src2:f32, run: "packing::narrow<F16,Fp8,1>" }
      - { name: v_cvt_scalef32_sr_bf8_f16, op: { gfx950: 579 }, args: dst:b32:rw src0:f16 src1:b32 src2:f32, run: "packing::narrow<F16,Bf8,1>" }
      - { name: v_cvt_scalef32_sr_fp8_bf16, op: { gfx950: 582 }, args: dst:b32:rw src0:bf16 src1:b32 src2:f32, run: "packing::narrow<Bf16,Fp8,1>" }
      - { name: v_cvt_scalef32_sr_bf8_bf16, op: { gfx950: 583 }, args: dst:b32:rw src0:bf16 src1:b32 src2:f32, run: "packing::narrow<Bf16,Bf8,1>" }
      - { name: v_cvt_scalef32_sr_pk_fp4_f32, op: { gfx950: 574 }, args: dst:b32:rw src0:f32x2:vgpr src1:b32 src2:f32, run: "packing::narrow<f32,Fp4,2>" }
      - { name: v_cvt_scalef32_sr_pk_fp4_f16, op: { gfx950: 590 }, args: dst:b32:rw src0:f16x2 src1:b32 src2:f32, run: "packing::narrow<F16,Fp4,2>" }
      - { name: v_cvt_scalef32_sr_pk_fp4_bf16, op: { gfx950: 591 }, args: dst:b32:rw src0:bf16x2 src1:b32 src2:f32, run: "packing::narrow<Bf16,Fp4,2>" }

  - format: vop3
    args: dst:b32 src0:b32 src1:f32
    has: scaled op_sel
    rows:
      - { name: v_cvt_scalef32_f32_fp8, op: { gfx950: 571 }, run: "packing::widen<Fp8,f32,1>" }
      - { name: v_cvt_scalef32_f32_bf8, op: { gfx950: 572 }, run: "packing::widen<Bf8,f32,1>" }
      - { name: v_cvt_scalef32_f16_fp8, op: { gfx950: 586 }, args: dst:b32:rw src0:b32 src1:f32, run: "packing::widen<Fp8,F16,1>" }
      - { name: v_cvt_scalef32_f16_bf8, op: { gfx950: 587 }, args: dst:b32:rw src0:b32 src1:f32, run: "packing::widen<Bf8,F16,1>" }
      - { name: v_cvt_scalef32_pk_f16_fp8, op: { gfx950: 584 }, run: "packing::widen<Fp8,F16,2>" }
      - { name: v_cvt_scalef32_pk_f16_bf8, op: { gfx950: 585 }, run: "packing::widen<Bf8,F16,2>" }
      - { name: v_cvt_scalef32_pk_f16_fp4, op: { gfx950: 592 }, run: "packing::widen<Fp4,F16,2>" }
      - { name: v_cvt_scalef32_pk_bf16_fp8, op: { gfx950: 617 }, run: "packing::widen<Fp8,Bf16,2>" }
      - { name: v_cvt_scalef32_pk_bf16_bf8, op: { gfx950: 618 }, run: "packing::widen<Bf8,Bf16,2>" }
      - { name: v_cvt_scalef32_pk_bf16_fp4, op: { gfx950: 593 }, run: "packing::widen<Fp4,Bf16,2>" }

  - format: vop3
    args: dst:f32x2 src0:b32 src1:f32
    has: scaled op_sel
    rows:
      - { name: v_cvt_scalef32_pk_f32_fp8, op: { gfx950: 569 }, run: "packing::widen<Fp8,f32,2>" }
      - { name: v_cvt_scalef32_pk_f32_bf8, op: { gfx950: 570 }, run: "packing::widen<Bf8,f32,2>" }
      - { name: v_cvt_scalef32_pk_f32_fp4, op: { gfx950: 575 }, run: "packing::widen<Fp4,f32,2>" }

  - format: vop3
    args: dst:b192 src0:b512:vgpr src1:f32:plain
    has: scaled
    rows:
      - { name: v_cvt_scalef32_pk32_fp6_f16, op: { gfx950: 600 }, run: "packing::narrow<F16,Fp6,32>" }
      - { name: v_cvt_scalef32_pk32_bf6_f16, op: { gfx950: 602 }, run: "packing::narrow<F16,Bf6,32>" }
      - { name: v_cvt_scalef32_pk32_fp6_bf16, op: { gfx950: 601 }, run: "packing::narrow<Bf16,Fp6,32>" }
      - { name: v_cvt_scalef32_pk32_bf6_bf16, op: { gfx950: 603 }, run: "packing::narrow<Bf16,Bf6,32>" }
      - { name: v_cvt_scalef32_2xpk16_fp6_f32, op: { gfx950: 594 }, args: dst:b192 src0:b512:vgpr src1:b512:vgpr src2:f32:plain, run: "packing::narrow<f32,Fp6,32>" }
      - { name: v_cvt_scalef32_2xpk16_bf6_f32, op: { gfx950: 595 }, args: dst:b192 src0:b512:vgpr src1:b512:vgpr src2:f32:plain, run: "packing::narrow<f32,Bf6,32>" }

  - format: vop3
    args: dst:b192 src0:b512:vgpr src1:b32 src2:f32:plain
    has: scaled stochastic
    rows:
      - { name: v_cvt_scalef32_sr_pk32_fp6_f16, op: { gfx950: 604 }, run: "packing::narrow<F16,Fp6,32>" }
      - { name: v_cvt_scalef32_sr_pk32_bf6_f16, op: { gfx950: 606 }, run: "packing::narrow<F16,Bf6,32>" }
      - { name: v_cvt_scalef32_sr_pk32_fp6_bf16, op: { gfx950: 605 }, run: "packing::narrow<Bf16,Fp6,32>" }
      - { name: v_cvt_scalef32_sr_pk32_bf6_bf16, op: { gfx950: 607 }, run: "packing::narrow<Bf16,Bf6,32>" }
      - { name: v_cvt_scalef32_sr_pk32_fp6_f32, op: { gfx950: 596 }, args: dst:b192 src0:b1024:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<f32,Fp6,32>" }
      - { name: v_cvt_scalef32_sr_pk32_bf6_f32, op: { gfx950: 597 }, args: dst:b192 src0:b1024:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<f32,Bf6,32>" }

  - format: vop3
    args: dst:b512 src0:b192:vgpr src1:f32:plain
    has: scaled
    rows:
      - { name: v_cvt_scalef32_pk32_f16_fp6, op: { gfx950: 608 }, run: "packing::widen<Fp6,F16,32>" }
      - { name: v_cvt_scalef32_pk32_f16_bf6, op: { gfx950: 610 }, run: "packing::widen<Bf6,F16,32>" }
      - { name: v_cvt_scalef32_pk32_bf16_fp6, op: { gfx950: 609 }, run: "packing::widen<Fp6,Bf16,32>" }
      - { name: v_cvt_scalef32_pk32_bf16_bf6, op: { gfx950: 611 }, run: "packing::widen<Bf6,Bf16,32>" }
      - { name: v_cvt_scalef32_pk32_f32_fp6, op: { gfx950: 598 }, args: dst:b1024 src0:b192:vgpr src1:f32:plain, run: "packing::widen<Fp6,f32,32>" }
      - { name: v_cvt_scalef32_pk32_f32_bf6, op: { gfx950: 599 }, args: dst:b1024 src0:b192:vgpr src1:f32:plain, run: "packing::widen<Bf6,f32,32>" }
