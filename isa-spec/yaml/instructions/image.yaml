# Images and rays. They encode and decode, and do not run.

groups:
  - format: mimg
    on: images
    args: dst:texels addr:coordinates rsrc:b256
    has: graphics
    rows:
      - { name: image_load, op: { gfx6+ !cdna3+: 0 }, has: d16 }
      - { name: image_load_mip, op: { gfx6+ !cdna3+: 1 }, has: d16 level }
      - { name: image_load_pck, op: { gfx6+ !cdna3+: 2 } }
      - { name: image_load_pck_sgn, op: { gfx6+ !cdna3+: 3 } }
      - { name: image_load_mip_pck, op: { gfx6+ !cdna3+: 4 }, has: level }
      - { name: image_load_mip_pck_sgn, op: { gfx6+ !cdna3+: 5 }, has: level }
      - { name: image_get_resinfo, op: { gfx6-10 !cdna3+: 14, gfx11+: 23 }, has: level_only }
      - { name: image_msaa_load, op: { gfx1013 rdna2: 128, gfx11+: 24 }, has: d16 multisampled gather(gfx11+) sampling(gfx12) }

  - format: mimg
    on: images
    args: data0:texels addr:coordinates rsrc:b256
    has: graphics store
    rows:
      - { name: image_store, op: { gfx6-10 !cdna3+: 8, gfx11+: 6 }, has: d16 }
      - { name: image_store_mip, op: { gfx6-10 !cdna3+: 9, gfx11+: 7 }, has: d16 level }
      - { name: image_store_pck, op: { gfx6-10 !cdna3+: 10, gfx11+: 8 } }
      - { name: image_store_mip_pck, op: { gfx6-10 !cdna3+: 11, gfx11+: 9 }, has: level }

  - format: mimg
    on: images
    args: data0:texels addr:coordinates rsrc:b256
    has: graphics atomic
    rows:
      - { name: image_atomic_swap, op: { gfx6-7 gfx10: 15, gfx8-9 !cdna3+: 16, gfx11+: 10 } }
      - { name: image_atomic_cmpswap, op: { gfx6-7 gfx10: 16, gfx8-9 !cdna3+: 17, gfx11+: 11 }, has: compares }
      - { name: image_atomic_add, op: { gfx6-7 gfx10: 17, gfx8-9 !cdna3+: 18, gfx11+: 12 }, renamed: { gfx12: image_atomic_add_uint } }
      - { name: image_atomic_sub, op: { gfx6-7 gfx10: 18, gfx8-9 !cdna3+: 19, gfx11+: 13 }, renamed: { gfx12: image_atomic_sub_uint } }
      - { name: image_atomic_rsub, op: { gfx6-7: 19 } }
      - { name: image_atomic_smin, op: { gfx6-10 !cdna3+: 20, gfx11+: 14 }, renamed: { gfx12: image_atomic_min_int } }
      - { name: image_atomic_umin, op: { gfx6-10 !cdna3+: 21, gfx11+: 15 }, renamed: { gfx12: image_atomic_min_uint } }
      - { name: image_atomic_smax, op: { gfx6-10 !cdna3+: 22, gfx11+: 16 }, renamed: { gfx12: image_atomic_max_int } }
      - { name: image_atomic_umax, op: { gfx6-10 !cdna3+: 23, gfx11+: 17 }, renamed: { gfx12: image_atomic_max_uint } }
      - { name: image_atomic_and, op: { gfx6-10 !cdna3+: 24, gfx11+: 18 } }
      - { name: image_atomic_or, op: { gfx6-10 !cdna3+: 25, gfx11+: 19 } }
      - { name: image_atomic_xor, op: { gfx6-10 !cdna3+: 26, gfx11+: 20 } }
      - { name: image_atomic_inc, op: { gfx6-10 !cdna3+: 27, gfx11+: 21 }, renamed: { gfx12: image_atomic_inc_uint } }
      - { name: image_atomic_dec, op: { gfx6-10 !cdna3+: 28, gfx11+: 22 }, renamed: { gfx12: image_atomic_dec_uint } }
      - { name: image_atomic_fcmpswap, op: { gfx6-7 gfx10: 29 }, has: compares }
      - { name: image_atomic_fmin, op: { gfx6-7 gfx10: 30, gfx12: 132 }, renamed: { gfx12: image_atomic_min_flt }, aliases: { gfx12: image_atomic_min_num_flt } }
      - { name: image_atomic_fmax, op: { gfx6-7 gfx10: 31, gfx12: 133 }, renamed: { gfx12: image_atomic_max_flt }, aliases: { gfx12: image_atomic_max_num_flt } }
      - { name: image_atomic_add_flt, op: { gfx12: 131 } }
      - { name: image_atomic_pk_add_f16, op: { gfx12: 134 } }
      - { name: image_atomic_pk_add_bf16, op: { gfx12: 135 } }

  - format: mimg
    on: images
    args: dst:texels addr:coordinates rsrc:b256 sampler:b128
    has: graphics sampling d16
    rows:
      - { name: image_sample, op: { gfx6-10 !cdna3+: 32, gfx11+: 27 } }
      - { name: image_sample_cl, op: { gfx6-10 !cdna2+: 33, gfx11+: 64 }, has: level }
      - { name: image_sample_d, op: { gfx6-10 !cdna2+: 34, gfx11+: 28 }, has: gradients }
      - { name: image_sample_d_cl, op: { gfx6-10 !cdna2+: 35, gfx11+: 65 }, has: gradients level }
      - { name: image_sample_l, op: { gfx6-10 !cdna2+: 36, gfx11+: 29 }, has: level }
      - { name: image_sample_b, op: { gfx6-10 !cdna2+: 37, gfx11+: 30 }, has: bias }
      - { name: image_sample_b_cl, op: { gfx6-10 !cdna2+: 38, gfx11+: 66 }, has: bias level }
      - { name: image_sample_lz, op: { gfx6-10 !cdna2+: 39, gfx11+: 31 } }
      - { name: image_sample_c, op: { gfx6-10 !cdna2+: 40, gfx11+: 32 }, has: compare }
      - { name: image_sample_c_cl, op: { gfx6-10 !cdna2+: 41, gfx11+: 67 }, has: compare level }
      - { name: image_sample_c_d, op: { gfx6-10 !cdna2+: 42, gfx11+: 33 }, has: compare gradients }
      - { name: image_sample_c_d_cl, op: { gfx6-10 !cdna2+: 43, gfx11+: 68 }, has: compare gradients level }
      - { name: image_sample_c_l, op: { gfx6-10 !cdna2+: 44, gfx11+: 34 }, has: compare level }
      - { name: image_sample_c_b, op: { gfx6-10 !cdna2+: 45, gfx11+: 35 }, has: bias compare }
      - { name: image_sample_c_b_cl, op: { gfx6-10 !cdna2+: 46, gfx11+: 69 }, has: bias compare level }
      - { name: image_sample_c_lz, op: { gfx6-10 !cdna2+: 47, gfx11+: 36 }, has: compare }
      - { name: image_sample_o, op: { gfx6-10 !cdna2+: 48, gfx11+: 37 }, has: texel_offset }
      - { name: image_sample_cl_o, op: { gfx6-10 !cdna2+: 49, gfx11+: 70 }, has: texel_offset level }
      - { name: image_sample_d_o, op: { gfx6-10 !cdna2+: 50, gfx11+: 38 }, has: texel_offset gradients }
      - { name: image_sample_d_cl_o, op: { gfx6-10 !cdna2+: 51, gfx11+: 71 }, has: texel_offset gradients level }
      - { name: image_sample_l_o, op: { gfx6-10 !cdna2+: 52, gfx11+: 39 }, has: texel_offset level }
      - { name: image_sample_b_o, op: { gfx6-10 !cdna2+: 53, gfx11+: 40 }, has: texel_offset bias }
      - { name: image_sample_b_cl_o, op: { gfx6-10 !cdna2+: 54, gfx11+: 72 }, has: texel_offset bias level }
      - { name: image_sample_lz_o, op: { gfx6-10 !cdna2+: 55, gfx11+: 41 }, has: texel_offset }
      - { name: image_sample_c_o, op: { gfx6-10 !cdna2+: 56, gfx11+: 42 }, has: texel_offset compare }
      - { name: image_sample_c_cl_o, op: { gfx6-10 !cdna2+: 57, gfx11+: 73 }, has: texel_offset compare level }
      - { name: image_sample_c_d_o, op: { gfx6-10 !cdna2+: 58, gfx11+: 43 }, has: texel_offset compare gradients }
      - { name: image_sample_c_d_cl_o, op: { gfx6-10 !cdna2+: 59, gfx11+: 74 }, has: texel_offset compare gradients level }
      - { name: image_sample_c_l_o, op: { gfx6-10 !cdna2+: 60, gfx11+: 44 }, has: texel_offset compare level }
      - { name: image_sample_c_b_o, op: { gfx6-10 !cdna2+: 61, gfx11+: 45 }, has: texel_offset bias compare }
      - { name: image_sample_c_b_cl_o, op: { gfx6-10 !cdna2+: 62, gfx11+: 75 }, has: texel_offset bias compare level }
      - { name: image_sample_c_lz_o, op: { gfx6-10 !cdna2+: 63, gfx11+: 46 }, has: texel_offset compare }
      - { name: image_sample_cd, op: { gfx6-10 !cdna2+: 104 }, has: gradients }
      - { name: image_sample_cd_cl, op: { gfx6-10 !cdna2+: 105 }, has: gradients level }
      - { name: image_sample_c_cd, op: { gfx6-10 !cdna2+: 106 }, has: compare gradients }
      - { name: image_sample_c_cd_cl, op: { gfx6-10 !cdna2+: 107 }, has: compare gradients level }
      - { name: image_sample_cd_o, op: { gfx6-10 !cdna2+: 108 }, has: texel_offset gradients }
      - { name: image_sample_cd_cl_o, op: { gfx6-10 !cdna2+: 109 }, has: texel_offset gradients level }
      - { name: image_sample_c_cd_o, op: { gfx6-10 !cdna2+: 110 }, has: texel_offset compare gradients }
      - { name: image_sample_c_cd_cl_o, op: { gfx6-10 !cdna2+: 111 }, has: texel_offset compare gradients level }
      - { name: image_sample_d_g16, op: { gfx10: 162, gfx11+: 57 }, has: gradients g16 }
      - { name: image_sample_d_cl_g16, op: { gfx10: 163, gfx11+: 95 }, has: gradients g16 level }
      - { name: image_sample_c_d_g16, op: { gfx10: 170, gfx11+: 58 }, has: compare gradients g16 }
      - { name: image_sample_c_d_cl_g16, op: { gfx10: 171, gfx11+: 84 }, has: compare gradients g16 level }
      - { name: image_sample_d_o_g16, op: { gfx10: 178, gfx11+: 59 }, has: texel_offset gradients g16 }
      - { name: image_sample_d_cl_o_g16, op: { gfx10: 179, gfx11+: 85 }, has: texel_offset gradients g16 level }
      - { name: image_sample_c_d_o_g16, op: { gfx10: 186, gfx11+: 60 }, has: texel_offset compare gradients g16 }
      - { name: image_sample_c_d_cl_o_g16, op: { gfx10: 187, gfx11+: 86 }, has: texel_offset compare gradients g16 level }
      - { name: image_sample_cd_g16, op: { gfx10: 232 }, has: gradients g16 }
      - { name: image_sample_cd_cl_g16, op: { gfx10: 233 }, has: gradients g16 level }
      - { name: image_sample_c_cd_g16, op: { gfx10: 234 }, has: compare gradients g16 }
      - { name: image_sample_c_cd_cl_g16, op: { gfx10: 235 }, has: compare gradients g16 level }
      - { name: image_sample_cd_o_g16, op: { gfx10: 236 }, has: texel_offset gradients g16 }
      - { name: image_sample_cd_cl_o_g16, op: { gfx10: 237 }, has: texel_offset gradients g16 level }
      - { name: image_sample_c_cd_o_g16, op: { gfx10: 238 }, has: texel_offset compare gradients g16 }
      - { name: image_sample_c_cd_cl_o_g16, op: { gfx10: 239 }, has: texel_offset compare gradients g16 level }

  - format: mimg
    on: images
    args: dst:texels addr:coordinates rsrc:b256 sampler:b128
    has: graphics sampling d16 gather
    rows:
      - { name: image_gather4, op: { gfx6-10 !cdna2+: 64, gfx11+: 47 } }
      - { name: image_gather4_cl, op: { gfx6-10 !cdna2+: 65, gfx11+: 96 }, has: level }
      - { name: image_gather4_l, op: { gfx6-10 !cdna2+: 68, gfx11+: 48 }, has: level }
      - { name: image_gather4_b, op: { gfx6-10 !cdna2+: 69, gfx11+: 49 }, has: bias }
      - { name: image_gather4_b_cl, op: { gfx6-10 !cdna2+: 70, gfx11+: 97 }, has: bias level }
      - { name: image_gather4_lz, op: { gfx6-10 !cdna2+: 71, gfx11+: 50 } }
      - { name: image_gather4_c, op: { gfx6-10 !cdna2+: 72, gfx11+: 51 }, has: compare }
      - { name: image_gather4_c_cl, op: { gfx6-10 !cdna2+: 73, gfx11+: 98 }, has: compare level }
      - { name: image_gather4_c_l, op: { gfx6-10 !cdna2+: 76, gfx11+: 99 }, has: compare level }
      - { name: image_gather4_c_b, op: { gfx6-10 !cdna2+: 77, gfx11+: 100 }, has: bias compare }
      - { name: image_gather4_c_b_cl, op: { gfx6-10 !cdna2+: 78, gfx11+: 101 }, has: bias compare level }
      - { name: image_gather4_c_lz, op: { gfx6-10 !cdna2+: 79, gfx11+: 52 }, has: compare }
      - { name: image_gather4_o, op: { gfx6-10 !cdna2+: 80, gfx11+: 53 }, has: texel_offset }
      - { name: image_gather4_cl_o, op: { gfx6-10 !cdna2+: 81 }, has: texel_offset level }
      - { name: image_gather4_l_o, op: { gfx6-10 !cdna2+: 84 }, has: texel_offset level }
      - { name: image_gather4_b_o, op: { gfx6-10 !cdna2+: 85 }, has: texel_offset bias }
      - { name: image_gather4_b_cl_o, op: { gfx6-10 !cdna2+: 86 }, has: texel_offset bias level }
      - { name: image_gather4_lz_o, op: { gfx6-10 !cdna2+: 87, gfx11+: 54 }, has: texel_offset }
      - { name: image_gather4_c_o, op: { gfx6-10 !cdna2+: 88 }, has: texel_offset compare }
      - { name: image_gather4_c_cl_o, op: { gfx6-10 !cdna2+: 89 }, has: texel_offset compare level }
      - { name: image_gather4_c_l_o, op: { gfx6-10 !cdna2+: 92 }, has: texel_offset compare level }
      - { name: image_gather4_c_b_o, op: { gfx6-10 !cdna2+: 93 }, has: texel_offset bias compare }
      - { name: image_gather4_c_b_cl_o, op: { gfx6-10 !cdna2+: 94 }, has: texel_offset bias compare level }
      - { name: image_gather4_c_lz_o, op: { gfx6-10 !cdna2+: 95, gfx11+: 55 }, has: texel_offset compare }
      - { name: image_gather4h, op: { gfx9 !cdna2+: 66, gfx10: 97, gfx11+: 144 } }

  - format: mimg
    on: images
    args: dst:texels addr:coordinates rsrc:b256 sampler:b128
    has: graphics sampling
    rows:
      - { name: image_get_lod, op: { gfx6-10 !cdna2+: 96, gfx11+: 56 } }

  - format: mimg
    on: images
    has: graphics ray
    rows:
      - { name: image_bvh_intersect_ray, op: { gfx1013 rdna2: 230, gfx11+: 25 }, aliases: { gfx12: bvh_intersect_ray }, args: dst:b128 addr:ray32 rsrc:b128 }
      - { name: image_bvh64_intersect_ray, op: { gfx1013 rdna2: 231, gfx11+: 26 }, aliases: { gfx12: bvh64_intersect_ray }, args: dst:b128 addr:ray64 rsrc:b128 }
      - { name: image_bvh_dual_intersect_ray, op: { gfx12: 128 }, aliases: bvh_dual_intersect_ray, args: dst:b320 addr:ray_dual rsrc:b128, has: no_a16 }
      - { name: image_bvh8_intersect_ray, op: { gfx12: 129 }, aliases: bvh8_intersect_ray, args: dst:b320 addr:ray_wide rsrc:b128, has: no_a16 }
