#include "host/cuda/compiler.hpp"

#include <memory>
#include <type_traits>
#include <vector>

#include <fmt/format.h>
#include <nvrtc.h>

#include <portakern/error.hpp>

namespace portakern::detail {
namespace {

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) throw DeviceFailed(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(status)));
}

std::string fetch(nvrtcProgram program, decltype(nvrtcGetCUBINSize)* get_size, decltype(nvrtcGetCUBIN)* get) {
  std::size_t size = 0;
  check_nvrtc(get_size(program, &size));
  std::string bytes(size, '\0');
  check_nvrtc(get(program, bytes.data()));
  return bytes;
}

// The newest architecture that the toolkit knows and the card can run.
int known_architecture(int architecture) {
  int count = 0;
  check_nvrtc(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> ascending(static_cast<std::size_t>(count));
  check_nvrtc(nvrtcGetSupportedArchs(ascending.data()));
  std::erase_if(ascending, [&](int known) { return known > architecture; });
  return ascending.empty() ? architecture : ascending.back();
}

std::string option_for(int architecture) {
  const int known = known_architecture(architecture);
  return fmt::format("--gpu-architecture={}_{}", known == architecture ? "sm" : "compute", known);
}

}  // namespace

std::string compile_with_nvrtc(const std::string& source, int architecture) {
  nvrtcProgram program = nullptr;
  check_nvrtc(nvrtcCreateProgram(&program, source.c_str(), "portakern.cu", 0, nullptr, nullptr));
  const std::shared_ptr<void> owner(nullptr, [&](void*) { nvrtcDestroyProgram(&program); });

  const std::string option = option_for(architecture);
  const char* const options = option.c_str();
  if (nvrtcCompileProgram(program, 1, &options) != NVRTC_SUCCESS) {
    throw DeviceFailed(fmt::format("NVRTC refused a kernel for sm_{}; use a CUDA toolkit that knows it. It said:\n{}",
                                   architecture, fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str()));
  }
  if (known_architecture(architecture) != architecture) return fetch(program, nvrtcGetPTXSize, nvrtcGetPTX);
  return fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN);
}

std::string nvrtc_identity(int architecture) {
  int major = 0;
  int minor = 0;
  check_nvrtc(nvrtcVersion(&major, &minor));
  return fmt::format("NVRTC {}.{} {}", major, minor, option_for(architecture));
}

}  // namespace portakern::detail
