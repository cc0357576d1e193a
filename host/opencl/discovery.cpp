#include "host/discovery.hpp"

#include <fmt/format.h>

#include "host/opencl/backend.hpp"
#include "host/opencl/vendors.hpp"
#include "host/process.hpp"

namespace portakern::detail {
namespace {

// Drivers pad their strings with blanks and NULs.
std::string trimmed(std::string text) {
  const std::string_view padding(" \0", 2);
  text.erase(text.find_last_not_of(padding) + 1);
  return text.erase(0, text.find_first_not_of(padding));
}

DeviceType type_of(const cl::Device& device) {
  // A simulator claims every type at once, and is no GPU.
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceType::gpu : DeviceType::other;
}

Variant variant_of(const cl::Device& device, DeviceType type) {
  if (Quirks(device).is_nvidia) {
    return nvidia_variant(10 * device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                          device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
  }
  const cl_uint vendor = device.getInfo<CL_DEVICE_VENDOR_ID>();
  if (type == DeviceType::gpu && vendor == amd_vendor) return amd_variant(device.getInfo<CL_DEVICE_NAME>());
  if (type == DeviceType::gpu && vendor == intel_vendor) return intel_variant(intel_features(device));
  const cl_uint width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_INT>();
  if (type != DeviceType::cpu || width < 4) return scalar_variant;
  return width >= 16 ? vector16_variant : vector8_variant;
}

double lanes_of_a_unit(DeviceType type, unsigned vendor) {
  constexpr double amd_lanes = 64;           // 128 where a unit is a pair of them.
  constexpr double narrowest_gpu_lanes = 8;  // Intel's.
  if (type != DeviceType::gpu) return 1;
  return vendor == nvidia_vendor ? nvidia_lanes : vendor == amd_vendor ? amd_lanes : narrowest_gpu_lanes;
}

double operations_per_second(const cl::Device& device, const DeviceInfo& info) {
  const double megahertz = std::max<cl_uint>(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(), 300);
  return info.compute_units * lanes_of_a_unit(info.type, info.vendor) * megahertz * 1e6;
}

// What a platform or a device fails to tell must not hide the others.
template <class Call>
void ignoring_faults(const Call& call) {
  try {
    call();
  } catch (const cl::Error&) {
  }
}

bool can_run_kernels(const cl::Device& device) {
  const std::string version = device.getInfo<CL_DEVICE_VERSION>();
  return device.getInfo<CL_DEVICE_AVAILABLE>() != CL_FALSE &&
         device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != CL_FALSE &&
         device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != CL_FALSE && !version.starts_with("OpenCL 1.0") &&
         !version.starts_with("OpenCL 1.1");
}

}  // namespace

DeviceEntry describe(const cl::Device& device) {
  const cl::Platform platform = platform_of(device);
  const std::string platform_name = trimmed(platform.getInfo<CL_PLATFORM_NAME>());

  const std::string name = trimmed(device.getInfo<CL_DEVICE_NAME>());
  const std::string board = trimmed(amd_board_name(device));

  DeviceInfo info;
  info.backend = "opencl";
  info.name = board.empty() ? name : fmt::format("{} ({})", board, name);
  info.driver = fmt::format("{} {}", platform_name, trimmed(device.getInfo<CL_DRIVER_VERSION>()));
  info.type = type_of(device);
  info.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  info.memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  info.largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  info.local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  info.vendor = device.getInfo<CL_DEVICE_VENDOR_ID>();

  Traits traits;
  traits.variant = variant_of(device, info.type);
  traits.pci_address = pci_address(device);
  traits.discrete = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_FALSE && !is_amd_apu(name);
  traits.is_generic_driver = platform_name == "rusticl" || platform_name == "Clover";
  traits.is_calibrated = Quirks(device).is_nvidia;
  traits.reaches_pageable_memory = info.type == DeviceType::cpu;
  traits.last_resort = info.name.starts_with("llvmpipe");  // It ends a work-item's loops after 65,535 turns.
  if (traits.last_resort) traits.operations_per_item = 1 << 15;
  traits.operations_per_second = operations_per_second(device, info);
  if (platform_name != pocl_platform_name) {  // PoCL's own cache is faster than loading its binaries.
    traits.binary_identity = fmt::format("{}\n{}\n{}\n{}", trimmed(platform.getInfo<CL_PLATFORM_VERSION>()),
                                         info.driver, info.name, opencl_build_options);
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): only a failed clRetainDevice makes the closure's move throw.
  auto open = [device]() -> std::unique_ptr<Backend> {
    return translating_errors([&] { return std::make_unique<OpenClBackend>(cl::Context(device), device); });
  };
  return {std::move(info), std::move(traits), std::move(open)};
}

std::vector<DeviceEntry> find_opencl_devices() {
  check_not_forked();
  std::vector<cl::Platform> platforms;
  ignoring_faults([&] { cl::Platform::get(&platforms); });

  std::vector<DeviceEntry> entries;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    ignoring_faults([&] { platform.getDevices(CL_DEVICE_TYPE_ALL, &devices); });
    for (const cl::Device& device : devices) {
      ignoring_faults([&] {
        if (!can_run_kernels(device)) return;
        entries.push_back(describe(device));
        entries.back().info.spec = fmt::format("opencl:{}", entries.size() - 1);
      });
    }
  }
  return entries;
}

}  // namespace portakern::detail
