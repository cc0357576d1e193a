// Encrypts CUDA memory of the program's own, on its own stream, with no copy.

#include <array>
#include <cstdio>

#include <cuda_runtime_api.h>

#include <portakern/aes.hpp>
#include <portakern/cuda.hpp>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace

int main() try {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  std::array<std::uint8_t, 16> block{};
  void* memory = nullptr;
  check(cudaMalloc(&memory, 1 + block.size()));
  std::uint8_t* const pointer = static_cast<std::uint8_t*>(memory) + 1;  // Any alignment will do.

  {
    const portakern::Device device = portakern::cuda::adopt(stream);
    const auto view = portakern::cuda::wrap(device, pointer, block.size());
    const portakern::Aes aes(device, std::array<std::uint8_t, 16>{});

    // The three follow each other in the one stream.
    check(cudaMemsetAsync(pointer, 0, block.size(), stream));
    aes.encrypt_ecb(view, view);
    check(cudaMemcpyAsync(block.data(), pointer, block.size(), cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
  }
  check(cudaFree(memory));
  check(cudaStreamDestroy(stream));

  for (const std::uint8_t byte : block) std::printf("%02x", byte);
  std::printf("\n");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
