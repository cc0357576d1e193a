#include "tools/common/interruption.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace portakern::tools {
namespace {

constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
std::atomic<int> held_signal = 0;
std::atomic<const char*> file_to_remove = nullptr;

extern "C" void hold(int signal) {
  held_signal = signal;
  std::signal(signal, SIG_DFL);
}

extern "C" void remove_file_and_die(int signal) {
  if (const char* path = file_to_remove.load()) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

auto handler_of(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler;
}

}  // namespace

// A blocked signal reaches no handler, and every later thread inherits the block.
void keep_signals_ignored() {
  sigset_t ignored;
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGXFSZ);
  for (int signal = 1; signal < NSIG; ++signal) {
    if (handler_of(signal) == SIG_IGN) sigaddset(&ignored, signal);
  }
  pthread_sigmask(SIG_BLOCK, &ignored, nullptr);
}

void remove_when_killed(const char* path) {
  file_to_remove = path;
  if (path != nullptr) take_back_fatal_signals();
}

void take_back_fatal_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGPIPE, SIGXCPU}) {
    if (handler_of(signal) != SIG_IGN && handler_of(signal) != hold) std::signal(signal, remove_file_and_die);
  }
}

HeldInterruption::HeldInterruption() {
  for (std::size_t i = 0; i < signals.size(); ++i) {
    handlers_before_.at(i) = handler_of(signals.at(i));
    if (handlers_before_.at(i) != SIG_IGN) std::signal(signals.at(i), hold);
  }
}

bool HeldInterruption::has_come() { return held_signal != 0; }

HeldInterruption::~HeldInterruption() {
  for (std::size_t i = 0; i < signals.size(); ++i) std::signal(signals.at(i), handlers_before_.at(i));
  if (!has_come()) return;
  std::signal(held_signal, SIG_DFL);
  std::raise(held_signal);
}

}  // namespace portakern::tools
