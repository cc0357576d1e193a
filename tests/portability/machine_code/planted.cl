// Faults that the checks must find for every target.

__kernel void indexed_array(volatile __global uint* words) {
  uint indexed[600];
  for (uint i = 0; i < words[0]; ++i) indexed[words[i]] = i;
  words[0] = indexed[words[1]];
}

// More live values than any target has registers for a group of this size.
__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void spill(volatile __global uint16* words) {
  words += get_global_id(0);
  uint16 kept[34];
#pragma unroll
  for (uint i = 0; i < 34; ++i) kept[i] = words[i];
#pragma unroll
  for (uint i = 0; i < 34; ++i) words[i] = kept[33 - i];
}

#define LOOP_KERNEL(name, steps)                                                        \
  __kernel void name(__global uint* words, uint turns) {                                \
    uint x = words[get_global_id(0)];                                                   \
    _Pragma("unroll 1") for (uint turn = 0; turn < turns; ++turn) {                     \
      _Pragma("unroll") for (uint i = 0; i < steps; ++i) x += rotate(x, 1 + i % 8 * 3); \
    }                                                                                   \
    words[get_global_id(0)] = x;                                                        \
  }

LOOP_KERNEL(loop, 100)
LOOP_KERNEL(longer_loop, 107)
