#pragma once

#include <cstddef>
#include <cstdint>

#include <portakern/device.hpp>

#include "lib/wipe.hpp"

namespace portakern::detail {

/// Device memory that is zeroed before the pool gets it back.
class Secret {
 public:
  Secret(const Device& device, std::size_t size) : device_(device), bytes_(device.allocate<std::uint8_t>(size)) {}
  Secret(const Secret&) = delete;
  Secret& operator=(const Secret&) = delete;
  ~Secret();

  [[nodiscard]] const View<std::uint8_t>& bytes() const { return bytes_; }
  [[nodiscard]] View<std::uint32_t> words() const { return bytes_.as<std::uint32_t>(); }

 private:
  Device device_;
  View<std::uint8_t> bytes_;
};

}  // namespace portakern::detail
