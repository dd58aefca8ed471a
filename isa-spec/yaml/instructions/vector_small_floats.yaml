# Conversions to and from floats of eight, six and four bits. `op_sel` chooses the part of a register
# that holds them. A `scalef32` one multiplies what it widens, or divides what it narrows, by a power of two.

groups:
  - format: vop3
    args: dst:b32:rw src0:f32 src1:f32
    has: op_sel half_dst
    rows:
      - { name: v_cvt_pk_fp8_f32, op: { gfx942 gfx950: 674, gfx12: 873 }, has: clamp(gfx125x) clamp_is_e5m3(gfx125x), run: "packing::narrow<f32,Fp8,2>" }
      - { name: v_cvt_pk_bf8_f32, op: { gfx942 gfx950: 675, gfx12: 874 }, run: "packing::narrow<f32,Bf8,2>" }

  - format: vop3
    args: dst:b32:rw src0:f32 src1:b32
    has: stochastic
    rows:
      - { name: v_cvt_sr_fp8_f32, op: { gfx942 gfx950: 676, gfx12: 875 }, has: op_sel_four(cdna3+) dst_byte_sel(gfx12) clamp(gfx125x) clamp_is_e5m3(gfx125x), run: "packing::narrow<f32,Fp8,1>" }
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

  - format: vop3
    on: gfx125x
    rows:
      - { name: v_cvt_pk_fp8_f16, op: 882, args: dst:b16 src0:f16x2:no_inline, has: clamp op_sel, run: "packing::narrow<F16,Fp8,2>" }
      - { name: v_cvt_pk_bf8_f16, op: 883, args: dst:b16 src0:f16x2:no_inline, has: clamp op_sel, run: "packing::narrow<F16,Bf8,2>" }
      - { name: v_cvt_sr_fp8_f16, op: 884, args: dst:b32:rw src0:f16 src1:b32, has: stochastic source_op_sel dst_byte_sel, run: "packing::narrow<F16,Fp8,1>" }
      - { name: v_cvt_sr_bf8_f16, op: 885, args: dst:b32:rw src0:f16 src1:b32, has: stochastic source_op_sel dst_byte_sel, run: "packing::narrow<F16,Bf8,1>" }

  - format: vop3
    on: gfx125x
    has: scaled
    rows:
      - { name: v_cvt_scalef32_pk8_fp8_f16, op: 708, args: dst:b64 src0:b128:vgpr src1:f32:plain, run: "packing::narrow<F16,Fp8,8>" }
      - { name: v_cvt_scalef32_pk8_fp8_bf16, op: 692, args: dst:b64 src0:b128:vgpr src1:f32:plain, run: "packing::narrow<Bf16,Fp8,8>" }
      - { name: v_cvt_scalef32_pk8_fp8_f32, op: 707, args: dst:b64 src0:b256:vgpr src1:f32:plain, run: "packing::narrow<f32,Fp8,8>" }
      - { name: v_cvt_scalef32_pk8_bf8_f16, op: 710, args: dst:b64 src0:b128:vgpr src1:f32:plain, run: "packing::narrow<F16,Bf8,8>" }
      - { name: v_cvt_scalef32_pk8_bf8_bf16, op: 693, args: dst:b64 src0:b128:vgpr src1:f32:plain, run: "packing::narrow<Bf16,Bf8,8>" }
      - { name: v_cvt_scalef32_pk8_bf8_f32, op: 709, args: dst:b64 src0:b256:vgpr src1:f32:plain, run: "packing::narrow<f32,Bf8,8>" }
      - { name: v_cvt_scalef32_pk8_fp4_f16, op: 691, args: dst:b32 src0:b128:vgpr src1:f32:plain, run: "packing::narrow<F16,Fp4,8>" }
      - { name: v_cvt_scalef32_pk8_fp4_bf16, op: 696, args: dst:b32 src0:b128:vgpr src1:f32:plain, run: "packing::narrow<Bf16,Fp4,8>" }
      - { name: v_cvt_scalef32_pk8_fp4_f32, op: 688, args: dst:b32 src0:b256:vgpr src1:f32:plain, run: "packing::narrow<f32,Fp4,8>" }
      - { name: v_cvt_scalef32_pk16_fp6_f16, op: 719, args: dst:b96 src0:b256:vgpr src1:f32:plain, run: "packing::narrow<F16,Fp6,16>" }
      - { name: v_cvt_scalef32_pk16_fp6_bf16, op: 721, args: dst:b96 src0:b256:vgpr src1:f32:plain, run: "packing::narrow<Bf16,Fp6,16>" }
      - { name: v_cvt_scalef32_pk16_fp6_f32, op: 717, args: dst:b96 src0:b512:vgpr src1:f32:plain, run: "packing::narrow<f32,Fp6,16>" }
      - { name: v_cvt_scalef32_pk16_bf6_f16, op: 720, args: dst:b96 src0:b256:vgpr src1:f32:plain, run: "packing::narrow<F16,Bf6,16>" }
      - { name: v_cvt_scalef32_pk16_bf6_bf16, op: 722, args: dst:b96 src0:b256:vgpr src1:f32:plain, run: "packing::narrow<Bf16,Bf6,16>" }
      - { name: v_cvt_scalef32_pk16_bf6_f32, op: 718, args: dst:b96 src0:b512:vgpr src1:f32:plain, run: "packing::narrow<f32,Bf6,16>" }

  - format: vop3
    on: gfx125x
    has: scaled stochastic
    rows:
      - { name: v_cvt_scalef32_sr_pk8_fp8_f16, op: 703, args: dst:b64 src0:b128:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<F16,Fp8,8>" }
      - { name: v_cvt_scalef32_sr_pk8_fp8_bf16, op: 704, args: dst:b64 src0:b128:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<Bf16,Fp8,8>" }
      - { name: v_cvt_scalef32_sr_pk8_fp8_f32, op: 664, args: dst:b64 src0:b256:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<f32,Fp8,8>" }
      - { name: v_cvt_scalef32_sr_pk8_bf8_f16, op: 705, args: dst:b64 src0:b128:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<F16,Bf8,8>" }
      - { name: v_cvt_scalef32_sr_pk8_bf8_bf16, op: 706, args: dst:b64 src0:b128:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<Bf16,Bf8,8>" }
      - { name: v_cvt_scalef32_sr_pk8_bf8_f32, op: 665, args: dst:b64 src0:b256:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<f32,Bf8,8>" }
      - { name: v_cvt_scalef32_sr_pk8_fp4_f16, op: 697, args: dst:b32 src0:b128:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<F16,Fp4,8>" }
      - { name: v_cvt_scalef32_sr_pk8_fp4_bf16, op: 700, args: dst:b32 src0:b128:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<Bf16,Fp4,8>" }
      - { name: v_cvt_scalef32_sr_pk8_fp4_f32, op: 663, args: dst:b32 src0:b256:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<f32,Fp4,8>" }
      - { name: v_cvt_scalef32_sr_pk16_fp6_f16, op: 725, args: dst:b96 src0:b256:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<F16,Fp6,16>" }
      - { name: v_cvt_scalef32_sr_pk16_fp6_bf16, op: 727, args: dst:b96 src0:b256:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<Bf16,Fp6,16>" }
      - { name: v_cvt_scalef32_sr_pk16_fp6_f32, op: 723, args: dst:b96 src0:b512:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<f32,Fp6,16>" }
      - { name: v_cvt_scalef32_sr_pk16_bf6_f16, op: 726, args: dst:b96 src0:b256:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<F16,Bf6,16>" }
      - { name: v_cvt_scalef32_sr_pk16_bf6_bf16, op: 728, args: dst:b96 src0:b256:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<Bf16,Bf6,16>" }
      - { name: v_cvt_scalef32_sr_pk16_bf6_f32, op: 724, args: dst:b96 src0:b512:vgpr src1:b32 src2:f32:plain, run: "packing::narrow<f32,Bf6,16>" }

  # The second source holds bytes that are powers of two, in the lanes that `scale_sel` names.
  - format: vop3
    on: gfx125x
    has: scale_sel
    rows:
      - { name: v_cvt_scale_pk8_f16_fp8, op: 680, args: dst:b128 src0:b64:vgpr src1:b32 }
      - { name: v_cvt_scale_pk8_bf16_fp8, op: 681, args: dst:b128 src0:b64:vgpr src1:b32 }
      - { name: v_cvt_scale_pk8_f32_fp8, op: 682, args: dst:b256 src0:b64:vgpr src1:b32 }
      - { name: v_cvt_scale_pk8_f16_bf8, op: 683, args: dst:b128 src0:b64:vgpr src1:b32 }
      - { name: v_cvt_scale_pk8_bf16_bf8, op: 684, args: dst:b128 src0:b64:vgpr src1:b32 }
      - { name: v_cvt_scale_pk8_f32_bf8, op: 685, args: dst:b256 src0:b64:vgpr src1:b32 }
      - { name: v_cvt_scale_pk8_f16_fp4, op: 671, args: dst:b128 src0:b32:vgpr src1:b32 }
      - { name: v_cvt_scale_pk8_bf16_fp4, op: 672, args: dst:b128 src0:b32:vgpr src1:b32 }
      - { name: v_cvt_scale_pk8_f32_fp4, op: 673, args: dst:b256 src0:b32:vgpr src1:b32 }
      - { name: v_cvt_scale_pk16_f16_fp6, op: 711, args: dst:b256 src0:b96:vgpr src1:b32 }
      - { name: v_cvt_scale_pk16_bf16_fp6, op: 712, args: dst:b256 src0:b96:vgpr src1:b32 }
      - { name: v_cvt_scale_pk16_f32_fp6, op: 713, args: dst:b512 src0:b96:vgpr src1:b32 }
      - { name: v_cvt_scale_pk16_f16_bf6, op: 714, args: dst:b256 src0:b96:vgpr src1:b32 }
      - { name: v_cvt_scale_pk16_bf16_bf6, op: 715, args: dst:b256 src0:b96:vgpr src1:b32 }
      - { name: v_cvt_scale_pk16_f32_bf6, op: 716, args: dst:b512 src0:b96:vgpr src1:b32 }
