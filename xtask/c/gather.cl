#include "common.h"
// Each lane adds up n words from all over a table of 65,536.
KERNEL(64) gather(G uint *restrict o, G const uint *restrict a, G const uint *restrict b, uint n) {
  uint state = gid * 2654435761u, sum = 0;
  for (uint i = 0; i < n; i++) {
    state = state * 1664525u + 1013904223u;
    sum += a[state >> 16];
  }
  o[gid] = sum;
}
