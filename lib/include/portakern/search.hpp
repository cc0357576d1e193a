#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <portakern/control.hpp>
#include <portakern/device.hpp>
#include <portakern/puzzle.hpp>

namespace portakern {

/// Without a count, the range runs to the last nonce that the encoding holds. One that passes it is a BadArgument.
struct NonceRange {
  std::uint64_t from = 0;
  std::optional<std::uint64_t> count{};
};

/// The digest is the host's own: every hit is computed again there.
struct Hit {
  std::uint64_t nonce = 0;
  std::vector<std::uint8_t> message;
  std::vector<std::uint8_t> digest;
};

/// One device or several, which take pieces of the range as they finish. The hits are the same however many there are.
struct SearchDevices {
  SearchDevices(const Device& device) : devices{device} {}
  SearchDevices(std::vector<Device> several) : devices(std::move(several)) {}

  std::vector<Device> devices;
  /// Told of a device that has failed, and whose piece the others take. The last one's error is thrown instead.
  std::function<void(const Device&, const Error&)> on_failure{};
};

/// The lowest hit, or nothing if the range has none.
///
/// Callbacks run on the calling thread. Progress counts nonces from the range's start, all of whose hits have been
/// passed on, so a later search may go on from there.
[[nodiscard]] std::optional<Hit> search(const SearchDevices& devices, const Puzzle& puzzle,
                                        const NonceRange& range = {}, const Control& control = {});

/// Passes every hit to `on_hit`, in ascending order and in bounded memory.
void search_all(const SearchDevices& devices, const Puzzle& puzzle, const NonceRange& range,
                const std::function<void(const Hit&)>& on_hit, const Control& control = {});

}  // namespace portakern
