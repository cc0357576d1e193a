#include "tools/probe/builders.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "lib/diagnostics.hpp"
#include "tools/common/interruption.hpp"

namespace portakern::tools {
namespace {

constexpr unsigned most_builders = 8;  // Each takes some of a card's memory for its context.

[[noreturn]] void build_share(const std::string& spec, unsigned first, unsigned step) noexcept {
  remove_when_killed(nullptr);  // The report is the parent's.
  try {
    const std::vector<std::string> programs = diagnostics::program_names();
    for (const DeviceInfo& info : matching_devices(spec)) {
      const Device device = Device::open(info.spec);
      for (std::size_t i = first; i < programs.size(); i += step)
        static_cast<void>(diagnostics::test_program(device, programs[i]));
    }
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

Builders::Builders(const std::string& spec) {
  const unsigned count = std::min(std::thread::hardware_concurrency(), most_builders);
  for (unsigned i = 0; count > 1 && i < count; ++i) {
    const pid_t child = fork();
    if (child == 0) build_share(spec, i, count);
    if (child > 0) running_.push_back(child);
  }
}

Builders::~Builders() {
  for (const pid_t child : running_) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
}

bool Builders::are_done() {
  std::erase_if(running_, [](pid_t child) { return waitpid(child, nullptr, WNOHANG) != 0; });
  return running_.empty();
}

}  // namespace portakern::tools
