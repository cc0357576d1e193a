#include "tools/common/interruption.hpp"

#include <atomic>
#include <csignal>

namespace portakern::tools {
namespace {

constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
std::atomic<int> held_signal = 0;

extern "C" void hold(int signal) {
  held_signal = signal;
  std::signal(signal, SIG_DFL);
}

}  // namespace

HeldInterruption::HeldInterruption() {
  for (std::size_t i = 0; i < signals.size(); ++i) {
    handlers_before_.at(i) = std::signal(signals.at(i), hold);
    if (handlers_before_.at(i) == SIG_IGN) std::signal(signals.at(i), SIG_IGN);  // As under nohup.
  }
}

bool HeldInterruption::holds(void (*handler)(int)) { return handler == hold; }

bool HeldInterruption::has_come() { return held_signal != 0; }

HeldInterruption::~HeldInterruption() {
  for (std::size_t i = 0; i < signals.size(); ++i) std::signal(signals.at(i), handlers_before_.at(i));
  if (!has_come()) return;
  std::signal(held_signal, SIG_DFL);
  std::raise(held_signal);
}

}  // namespace portakern::tools
