#pragma once

#include <future>

#include <portakern/device.hpp>

namespace portakern::test {

/// Stops a real device's queue through its native handle, as a long kernel would, until it is opened or dies. After a
/// minute it opens by itself, so that a test that waits behind it fails and does not hang.
class Gate {
 public:
  explicit Gate(const Device& device);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  /// Tells whether it was still shut.
  bool open();

 private:
  std::promise<void> signal_;
  std::shared_future<bool> was_shut_;
  bool opened_ = false;
};

}  // namespace portakern::test
