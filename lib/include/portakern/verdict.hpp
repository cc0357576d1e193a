#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include <portakern/device.hpp>
#include <portakern/intact.hpp>

namespace portakern {

/// The result of a queued call that judges data on the device. Such a call skips the bad items and does the others.
class [[nodiscard]] Verdict {
 public:
  /// Waits for the call and, if an item was bad, throws an error that names the first: a BadArgument, unless the call
  /// says otherwise.
  void check() const;

  /// For the library's own use. `refuse` throws.
  Verdict(const Device& device, std::function<void(std::size_t item)> refuse);
  [[nodiscard]] const View<std::uint32_t>& word() const { return word_; }

 private:
  Device device_;
  View<std::uint32_t> word_;
  std::function<void(std::size_t)> refuse_;
  detail::Intact intact_;
};

}  // namespace portakern
