#include "common.h"
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// Arithmetic in f16, with transcendentals, a division and conversions.
KERNEL(64) halves(G float *restrict o, G const float *restrict a, G const float *restrict b, uint n) {
  half x = a[gid], y = b[gid];
  float sum = 0;
  for (uint i = 0; i < n; i++) {
    x = x * y + (half)0.25f;
    float wave = __builtin_amdgcn_sinf(x) + __builtin_amdgcn_exp2f(x);
    sum += __builtin_amdgcn_logf(wave + 2) / (float)(int)(8 * wave + 9);
  }
  o[gid] = sum;
}
