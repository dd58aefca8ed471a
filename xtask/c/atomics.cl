#include "common.h"
// A histogram of n numbers a lane, counted both in LDS and in memory.
KERNEL(64) atomics(G uint *restrict o, G const uint *restrict a, G const uint *restrict b, uint n) {
  __local uint bins[64];
  uint lane = __builtin_amdgcn_workitem_id_x(), state = gid * 2654435761u;
  bins[lane] = 0;
  BARRIER();
  for (uint i = 0; i < n; i++) {
    state = state * 1664525u + 1013904223u;
    __atomic_fetch_add(&bins[state >> 26], 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&o[64 + (state >> 16 & 0x3fff)], i, __ATOMIC_RELAXED);
  }
  BARRIER();
  __atomic_fetch_max(&o[lane], bins[lane], __ATOMIC_RELAXED);
}
