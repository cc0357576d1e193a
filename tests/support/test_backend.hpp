#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "host/backend.hpp"
#include "host/program.hpp"
#include "host/settings.hpp"

namespace portakern::test {

/// Controls and watches a back end that passes its calls on to the real test device.
struct Rig {
  enum class Fault { out_of_memory, failure, lost_device };

  struct Launch {
    std::string kernel;
    std::size_t groups = 0;
    const detail::Module* module = nullptr;
    double operations = 0;
    std::vector<std::byte> values{};  ///< All its arguments but the buffers.
  };

  /// The call of this number fails, counted from 1. After a lost device, all later ones do too.
  std::atomic<std::size_t> failing_call = 0;
  std::atomic<Fault> fault = Fault::failure;
  std::atomic<bool> flips_bits = false;  ///< In all that is read back.

  std::atomic<std::size_t> driver_memory = ~std::size_t{0};  ///< What the driver has left, whatever the device's size.
  /// While this is set, no marker is seen to be reached, and a wait for one is a std::logic_error.
  std::atomic<bool> stalls = false;

  std::atomic<std::size_t> calls = 0;
  std::atomic<int> live_handles = 0;  ///< Back ends, queues, memory, modules and markers.
  std::atomic<int> allocations = 0;
  std::atomic<int> pinned_allocations = 0;
  std::atomic<int> compiles = 0;
  std::atomic<int> loads = 0;
  std::atomic<int> holds = 0;
  std::mutex mutex;
  std::vector<Launch> launches;

  /// The test device's, as a discrete card that stages its transfers and caches its binaries. Change them at will.
  detail::DeviceEntry entry;
  detail::Settings settings;

  Rig();
  /// The rig outlives the device.
  Device open();
};

/// The kernels that have run since this program was built, for its known answer first. A simulator is slow, so it
/// shares that build with device().
std::set<std::string> kernels_run_by(const detail::Recipe& recipe);

/// The declaration of a test's own kernel, as the build would make it.
struct Increment {
  static constexpr std::string_view kernel_name = "increment";
  detail::NameEachArgument named{};
  detail::Parameter<View<std::uint32_t>> words;
  [[nodiscard]] auto arguments() const { return std::tie(words); }
};

/// A program that adds one to each of as many words as it has groups, and builds in no time.
extern const detail::Recipe increment_recipe;
void increment(const detail::Program& program, const View<std::uint32_t>& words, double operations_per_word = 1);

}  // namespace portakern::test
