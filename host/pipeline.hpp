#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>

#include <portakern/device.hpp>

#include "host/crew.hpp"
#include "host/runtime.hpp"

namespace portakern::detail {

/// Streams host memory through the device in chunks. One chunk's upload, another's kernels and a third's download
/// overlap. Pageable memory is staged through pinned memory, and pinned memory is used as it is.
class Pipeline {
 public:
  /// Queues the kernels of one chunk, given its inputs and its output on the device.
  using Work = std::function<void(std::span<const View<const std::uint8_t>> inputs, const View<std::uint8_t>& output)>;

  explicit Pipeline(const Device& device) : runtime_(device.runtime()), guard_(runtime_) {}

  /// A good size for a chunk's inputs together, and for its output: whole records, and at least one.
  [[nodiscard]] std::size_t chunk_size(std::size_t record_size = 1) const;
  /// The same for its inputs and its output together, where the output is small. Fewer chunks take less queueing.
  [[nodiscard]] std::size_t slot_size() const { return 2 * chunk_size(); }

  /// Queues a chunk. Its host memory is in use until finish() returns or an exception leaves this object's scope.
  void push(std::initializer_list<std::span<const std::byte>> inputs, std::span<std::byte> output, const Work& work);

  /// The same for data that does not lie in one piece. `pack` fills the one input now, and `unpack` gets the output
  /// later.
  using Unpack = std::function<void(std::span<const std::uint8_t>)>;
  void push_packed(std::size_t input_size, const std::function<void(std::span<std::uint8_t>)>& pack,
                   std::size_t output_size, const Work& work, Unpack unpack);

  /// For `pack` and `unpack`, which one core alone does far slower than the link carries.
  [[nodiscard]] Crew& crew() { return crew_; }

  /// Waits for all chunks, and frees their memory. More may follow.
  void finish();

 private:
  struct Slot {
    Region memory;
    std::shared_ptr<std::byte> staging;  // Laid out as `memory` is.
    std::shared_ptr<Marker> done;
    std::function<void()> deliver;  // Takes the output from staging, or starts the crew on that.
  };

  Slot& next_slot(std::size_t size);
  std::span<std::byte> staging_for(Slot& slot, const Region& part);
  void upload(std::span<const std::byte> from, const Region& to);
  void compute_and_download(Slot& slot, std::span<const View<const std::uint8_t>> inputs, const Work& work,
                            const Region& from, std::span<std::byte> to);
  void start_delivery(Slot& slot);
  void retire(Slot& slot);

  Runtime& runtime_;
  std::array<Slot, 4> slots_;
  Crew crew_;  // After the staging that it reads.
  std::size_t pushed_ = 0;
  DrainOnError guard_;
};

/// Streams `in` to `out`, which has the same size or is empty, in chunks of whole records. `work` gets each chunk's
/// offset, input and output. While it runs, that part of `in` is still as it was.
void stream_records(
    const Device& device, std::span<const std::uint8_t> in, std::span<std::uint8_t> out, std::size_t record_size,
    const std::function<void(std::size_t, const View<const std::uint8_t>&, const View<std::uint8_t>&)>& work);

}  // namespace portakern::detail
