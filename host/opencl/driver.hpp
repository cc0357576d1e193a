#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "host/opencl/api.hpp"

namespace portakern::detail {

inline constexpr std::string_view pocl_platform_name = "Portable Computing Language";

cl::Platform platform_of(const cl::Device& device);

/// Which driver it is, where drivers differ.
struct Quirks {
  explicit Quirks(const cl::Device& device);

  bool is_pocl;
  bool is_nvidia;
  bool is_intel_gpu;
  cl_mem_flags pinned_flags = CL_MEM_ALLOC_HOST_PTR;
};

/// A kernel's operations in a second, or zero until it has been timed.
using Speed = std::atomic<double>;

/// What the queues of one context know of their driver, and of the commands that it has not finished.
///
/// AMD's driver completes a marker even if a command before it has failed, so each command's own event is read. Its
/// times then size later launches. NVIDIA's fails the marker and needs no timing, so it is spared the events.
class Driver {
 public:
  struct Command {
    cl::Event event;
    std::shared_ptr<Speed> speed{};  ///< Set for a launch, with its operations.
    double operations = 0;
  };

  explicit Driver(const cl::Device& device) : quirks_(device) {}

  [[nodiscard]] const Quirks& quirks() const { return quirks_; }
  [[nodiscard]] bool follows_commands() const { return !quirks_.is_nvidia; }

  /// For a call that allocates or queues, with the library's own errors.
  template <class Call>
  auto ask(const Call& call) const {
    try {
      return call();
    } catch (const cl::Error& error) {
      if (quirks_.is_intel_gpu && error.err() == CL_OUT_OF_RESOURCES) throw_out_of_memory(error);
      throw_translated(error);
    }
  }

  void follow(const cl::CommandQueue& queue, Command command);
  /// Notes a fault, if `status` is one, of work that is queued already.
  void note(cl_int status);
  /// Throws DeviceFailed if any queued work has ever failed: all that came after may have read its output.
  void check();

 private:
  void retire(std::deque<Command>& commands);

  Quirks quirks_;
  std::atomic<cl_int> fault_ = CL_SUCCESS;
  std::mutex mutex_;
  std::map<cl_command_queue, std::deque<Command>> unfinished_;
};

}  // namespace portakern::detail
