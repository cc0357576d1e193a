#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/program.hpp"
#include "lib/search/segment.hpp"

namespace portakern::detail {

inline constexpr std::uint32_t most_nonces_per_piece = std::uint32_t{1} << 31;
inline constexpr std::uint32_t candidate_capacity = 1 << 15;

class DeviceSearcher : public Searcher {
 public:
  DeviceSearcher(const Device& device, const CheckedPuzzle& puzzle) : device_(device), puzzle_(puzzle) {}
  /// With this program only.
  DeviceSearcher(const Program& program, const CheckedPuzzle& puzzle, std::uint32_t capacity)
      : device_(program.device()), puzzle_(puzzle), program_(program), capacity_(capacity) {}

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] std::string name() const override { return device_.info().name; }
  [[nodiscard]] std::size_t width() const override;
  [[nodiscard]] Candidates find(std::uint64_t from, std::uint32_t count) override;

 private:
  [[nodiscard]] std::uint32_t pass_blocks() const;
  void launch(const Segment& segment, std::uint64_t from, std::uint32_t count, std::uint32_t before,
              const View<std::uint32_t>& found) const;
  /// Takes as many of the nonces as it has slots for, and tells how many that is.
  [[nodiscard]] std::uint32_t launch_chain(const Segment& segment, std::uint64_t from, std::uint32_t count,
                                           std::uint32_t before, const View<std::uint32_t>& found) const;

  Device device_;
  const CheckedPuzzle& puzzle_;
  std::optional<Program> program_;
  std::uint32_t capacity_ = candidate_capacity;
  std::optional<Segment> segment_;  // The last one, and its parts on the device.
  View<const std::uint32_t> words_;
  View<const std::uint32_t> start_;
  View<const std::uint8_t> entries_;
};

}  // namespace portakern::detail
