#include "host/pipeline.hpp"

#include <algorithm>
#include <vector>

#include "host/arithmetic.hpp"
#include "host/region.hpp"

namespace portakern::detail {
namespace {

// Large enough to hide the cost of queueing, small enough that the first and last transfer, which overlap nothing,
// are a small part of the job.
constexpr std::size_t best_chunk_size = std::size_t{8} << 20;
constexpr std::size_t part_alignment = 256;

}  // namespace

std::size_t Pipeline::chunk_size() const {
  // A slot holds an input and an output. Half of the budget is left for the kernels' temporaries.
  return std::min(best_chunk_size, runtime_.memory_budget() / (4 * slots_.size()));
}

void Pipeline::push(std::initializer_list<std::span<const std::byte>> inputs, std::span<std::byte> output,
                    const Work& work) {
  Slot& slot = slots_.at(pushed_++ % slots_.size());
  retire(slot);
  std::size_t size = output.size();
  for (const auto& input : inputs) size += round_up(input.size(), part_alignment);
  reserve(slot, size);

  std::vector<View<const std::uint8_t>> device_inputs;
  std::size_t offset = 0;
  for (std::span<const std::byte> input : inputs) {
    const Region part = part_of(slot.memory, offset, input.size());
    offset += round_up(input.size(), part_alignment);
    device_inputs.emplace_back(part);
    if (input.empty()) continue;
    if (!runtime_.reaches(input)) {
      const auto staging = staging_for(slot, part);
      std::ranges::copy(input, staging.begin());
      input = staging;
    }
    runtime_.with_room([&] { runtime_.backend().write(Queue::upload, input, part); });
  }
  order(Queue::upload, Queue::compute);

  const Region part = part_of(slot.memory, offset, output.size());
  work(device_inputs, View<std::uint8_t>(part));
  order(Queue::compute, Queue::download);

  if (!output.empty()) {
    const auto target = runtime_.reaches(output) ? output : staging_for(slot, part);
    runtime_.backend().read(Queue::download, part, target);
    if (target.data() != output.data()) slot.staged_output = target;
    slot.output = output;
  }
  slot.done = runtime_.backend().mark(Queue::download);
}

void Pipeline::finish() {
  for (std::size_t i = 0; i < slots_.size(); ++i) retire(slots_.at((pushed_ + i) % slots_.size()));
}

void Pipeline::reserve(Slot& slot, std::size_t size) {
  if (slot.memory.memory && size <= slot.memory.size) return;
  slot = {};
  slot.memory = runtime_.allocate(size);
  order(Queue::compute, Queue::upload);  // Queued kernels may still use a block that is fresh from the pool.
}

std::span<std::byte> Pipeline::staging_for(Slot& slot, const Region& part) {
  if (!slot.staging) slot.staging = runtime_.allocate_pinned(slot.memory.size);
  return {slot.staging.get() + part.offset, part.size};
}

void Pipeline::retire(Slot& slot) {
  if (!slot.done) return;
  runtime_.wait(*slot.done);
  std::ranges::copy(slot.staged_output, slot.output.begin());
  slot.done = nullptr;
  slot.staged_output = {};
}

void Pipeline::order(Queue first, Queue second) { runtime_.backend().hold(second, *runtime_.backend().mark(first)); }

void stream_records(const Device& device, std::span<const std::uint8_t> in, std::span<std::uint8_t> out,
                    std::size_t record_size,
                    const std::function<void(const View<const std::uint8_t>&, const View<std::uint8_t>&)>& work) {
  check_same_size(in.size(), out.size());
  check_overlap(std::as_bytes(in), std::as_bytes(out));
  Pipeline pipeline(device);
  const std::size_t chunk = std::max<std::size_t>(pipeline.chunk_size() / record_size, 1) * record_size;
  for (std::size_t offset = 0; offset < in.size(); offset += chunk) {
    const std::size_t size = std::min(chunk, in.size() - offset);
    pipeline.push({std::as_bytes(in.subspan(offset, size))}, std::as_writable_bytes(out.subspan(offset, size)),
                  [&](auto inputs, const auto& output) { work(inputs[0], output); });
  }
  pipeline.finish();
}

}  // namespace portakern::detail
