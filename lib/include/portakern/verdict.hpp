#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include <portakern/device.hpp>

namespace portakern {

/// The result of a queued call that judges data on the device. Such a call skips the bad items and does the others.
class [[nodiscard]] Verdict {
 public:
  /// Waits for the call, and throws BadArgument, naming the first bad item, if there was one.
  void check() const;

  /// For the library's own use.
  Verdict(const Device& device, std::function<std::string(std::size_t item)> describe);
  [[nodiscard]] const View<std::uint32_t>& word() const { return word_; }

 private:
  Device device_;
  View<std::uint32_t> word_;
  std::function<std::string(std::size_t)> describe_;
};

}  // namespace portakern
