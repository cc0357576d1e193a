#include "host/discovery.hpp"

#include <fmt/format.h>

#include "host/cuda/backend.hpp"
#include "host/cuda/compiler.hpp"

namespace portakern::detail {
namespace {

int attribute(cudaDeviceAttr which, int ordinal) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, ordinal), "cudaDeviceGetAttribute");
  return value;
}

}  // namespace

int cuda_architecture(int ordinal) {
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor, ordinal) +
         attribute(cudaDevAttrComputeCapabilityMinor, ordinal);
}

DeviceEntry describe_cuda_device(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties");
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");

  DeviceInfo info;
  info.spec = fmt::format("cuda:{}", ordinal);
  info.backend = "cuda";
  info.name = properties.name;
  info.driver = fmt::format("CUDA {}.{}", driver / 1000, driver % 1000 / 10);
  info.type = DeviceType::gpu;
  info.compute_units = static_cast<unsigned>(properties.multiProcessorCount);
  info.memory = properties.totalGlobalMem;
  info.largest_buffer = properties.totalGlobalMem;
  info.local_memory = properties.sharedMemPerBlock;
  info.vendor = nvidia_vendor;

  Traits traits;
  traits.language = Language::cuda;
  traits.variant = nvidia_variant(static_cast<unsigned>(cuda_architecture(ordinal)));
  traits.is_calibrated = true;
  traits.discrete = properties.integrated == 0;
  traits.operations_per_second = info.compute_units * nvidia_lanes * attribute(cudaDevAttrClockRate, ordinal) * 1e3;
  traits.binary_identity =
      fmt::format("{}\n{}\n{}", info.driver, info.name, nvrtc_identity(cuda_architecture(ordinal)));

  return {std::move(info), std::move(traits), [ordinal] { return std::make_unique<CudaBackend>(ordinal, false); }};
}

std::vector<DeviceEntry> find_cuda_devices() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) {  // No driver, or no card.
    cudaGetLastError();
    return {};
  }
  std::vector<DeviceEntry> entries;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      entries.push_back(describe_cuda_device(ordinal));
    } catch (const Error&) {
      // A broken card must not hide the others.
    }
  }
  return entries;
}

}  // namespace portakern::detail
