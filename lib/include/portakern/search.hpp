#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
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

/// Where a range that is not empty ends. It needs no device, and throws what a search would for the puzzle or the
/// range.
[[nodiscard]] std::uint64_t last_nonce_of(const Puzzle& puzzle, const NonceRange& range = {});

/// The digest is the host's own: every hit is computed again there.
struct Hit {
  std::uint64_t nonce = 0;
  std::vector<std::uint8_t> message;
  std::vector<std::uint8_t> digest;
};

/// Takes pieces of a search as a device does: a link to another machine, say. A search calls width() and find() from
/// one thread of its own. A searcher that throws an Error, or gives a false candidate, has failed.
class Searcher {
 public:
  using Candidates = std::optional<std::vector<std::uint64_t>>;

  virtual ~Searcher() = default;

  /// For messages.
  [[nodiscard]] virtual std::string name() const = 0;
  /// Fewer nonces than this take no less time.
  [[nodiscard]] virtual std::size_t width() const = 0;
  /// Every hit among `count` nonces, in ascending order; near misses that a device's searcher gave may stay among them.
  /// Where they are more than 32,768, it may give nothing, and is then asked for smaller pieces.
  [[nodiscard]] virtual Candidates find(std::uint64_t from, std::uint32_t count) = 0;
  /// Told, on the search's calling thread, that it has failed while others go on.
  virtual void on_failure(const Error& /*error*/) {}
};

/// A device's searcher, for the far end of such a link. It has its own copy of the puzzle.
[[nodiscard]] std::unique_ptr<Searcher> make_searcher(const Device& device, const Puzzle& puzzle);

/// One device or several, which take pieces of the range as they finish. The hits are the same however many there are.
struct SearchDevices {
  SearchDevices(const Device& device) : devices{device} {}
  SearchDevices(std::vector<Device> several) : devices(std::move(several)) {}

  std::vector<Device> devices;
  /// Told of a device that has failed, and whose piece the others take. The last one's error is thrown instead.
  std::function<void(const Device&, const Error&)> on_failure{};
  /// The caller's own, for the same puzzle. They work beside the devices, of which there may then be none.
  std::vector<std::shared_ptr<Searcher>> searchers{};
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
