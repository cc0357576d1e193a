#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <string>

namespace portakern::detail {

inline constexpr const char* opencl_build_options = "-cl-std=CL1.2";

/// One back end's options.
///
/// PoCL 5 aborts if two queues run one kernel at once on grids of different sizes, and it tells kernels apart by their
/// text and options. So there, each back end that lives beside others adds the lowest free number. Within
/// one back end, a program's launches take turns.
class BuildOptions {
 public:
  explicit BuildOptions(bool is_pocl) {
    for (std::uint64_t seen = taken_numbers; is_pocl;) {
      bit_ = ~seen & (seen + 1);
      if (taken_numbers.compare_exchange_weak(seen, seen | bit_)) break;
    }
    if (bit_ > 1) text_ += " -DCOPY=" + std::to_string(std::countr_zero(bit_));
  }
  BuildOptions(const BuildOptions&) = delete;
  BuildOptions& operator=(const BuildOptions&) = delete;
  ~BuildOptions() { taken_numbers &= ~bit_; }

  [[nodiscard]] const char* text() const { return text_.c_str(); }

 private:
  static inline std::atomic<std::uint64_t> taken_numbers = 0;
  std::uint64_t bit_ = 0;
  std::string text_ = opencl_build_options;
};

}  // namespace portakern::detail
