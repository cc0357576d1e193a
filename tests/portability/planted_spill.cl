// Both compile checks must fail on this: a private array that is indexed at run time, which AMD puts in scratch memory,
// and more live values than Intel has registers.
__kernel void spill(volatile __global uint* words) {
  uint indexed[600];
  for (uint i = 0; i < words[0]; ++i) indexed[words[i]] = i;
  uint kept[140];
#pragma unroll
  for (uint i = 0; i < 140; ++i) kept[i] = words[get_global_id(0) * i];
#pragma unroll
  for (uint i = 0; i < 140; ++i) words[get_global_id(0)] = kept[139 - i];
  words[0] = indexed[words[1]];
}
