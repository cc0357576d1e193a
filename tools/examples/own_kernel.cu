// A CUDA kernel around the library's SHA-256, which prints the start of the digest of "abc". It links nothing of ours.

#include <cstdio>

#include <portakern/cl/sha256.h>

__global__ void hash_word(unsigned word) {
  unsigned state[8];
  unsigned block[16] = {word};
  block[15] = 24;  // The length in bits.
  pk_sha256_start(state);
  pk_sha256_compress(state, block);
  printf("%08x\n", state[0]);
}

int main() {
  hash_word<<<1, 1>>>(0x61626380);
  const cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
