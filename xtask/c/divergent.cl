#include "common.h"
// The steps that the Collatz sequence takes from a start below n. Lanes part at every step, and end far apart.
KERNEL(64) divergent(G uint *restrict o, G const uint *restrict a, G const uint *restrict b, uint n) {
  uint value = gid * 2654435761u % n + 1, steps = 0;
  while (value != 1) {
    if (value & 1) {
      value = 3 * value + 1;
      steps += b[value & 63] >> 29;
    } else {
      value /= 2;
      steps++;
    }
  }
  o[gid] = steps;
}
