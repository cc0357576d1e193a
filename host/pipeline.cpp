#include "host/pipeline.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "host/arithmetic.hpp"
#include "host/region.hpp"

namespace portakern::detail {
namespace {

// Large enough to hide the cost of queueing, small enough that the first and last transfer, which overlap nothing,
// are a small part of the job.
constexpr std::size_t best_chunk_size = std::size_t{8} << 20;
constexpr std::size_t part_alignment = 256;

void order(Queue& first, Queue& second) { second.hold(*first.mark()); }

}  // namespace

std::size_t Pipeline::chunk_size(std::size_t record_size) const {
  // A slot holds an input and an output. Half of the budget is left for the kernels' temporaries.
  const std::size_t size = std::min(best_chunk_size, runtime_.memory_budget() / (4 * slots_.size()));
  return std::max<std::size_t>(size / record_size, 1) * record_size;
}

void Pipeline::push(std::initializer_list<std::span<const std::byte>> inputs, std::span<std::byte> output,
                    const Work& work) {
  std::size_t size = output.size();
  for (const auto& input : inputs) size += round_up(input.size(), part_alignment);
  Slot& slot = next_slot(size);

  std::vector<View<const std::uint8_t>> device_inputs;
  std::size_t offset = 0;
  for (std::span<const std::byte> input : inputs) {
    const Region part = part_of(slot.memory, offset, input.size());
    offset += round_up(input.size(), part_alignment);
    device_inputs.emplace_back(part);
    if (!input.empty() && !runtime_.reaches(input)) {
      const auto staging = staging_for(slot, part);
      crew_.copy(input, staging);
      input = staging;
    }
    upload(input, part);
  }

  // The crew takes the oldest output while this thread queues the kernels.
  if (Slot& oldest = slots_.at(pushed_ % slots_.size()); oldest.deliver && oldest.done->reached())
    start_delivery(oldest);

  const Region part = part_of(slot.memory, offset, output.size());
  const bool staged = !output.empty() && !runtime_.reaches(output);
  const auto target = staged ? staging_for(slot, part) : output;
  compute_and_download(slot, device_inputs, work, part, target);
  if (staged) slot.deliver = [this, target, output] { crew_.start_copy(target, output); };
}

void Pipeline::push_packed(std::size_t input_size, const std::function<void(std::span<std::uint8_t>)>& pack,
                           std::size_t output_size, const Work& work, Unpack unpack) {
  const std::size_t offset = round_up(input_size, part_alignment);
  Slot& slot = next_slot(offset + output_size);
  const View<const std::uint8_t> input(part_of(slot.memory, 0, input_size));
  const auto staging = staging_for(slot, input.region());
  pack({reinterpret_cast<std::uint8_t*>(staging.data()), input_size});
  upload(staging, input.region());

  const Region output = part_of(slot.memory, offset, output_size);
  const auto target = staging_for(slot, output);
  compute_and_download(slot, std::span(&input, 1), work, output, target);
  slot.deliver = [target, unpack = std::move(unpack)] {
    unpack({reinterpret_cast<const std::uint8_t*>(target.data()), target.size()});
  };
}

void Pipeline::finish() {
  for (std::size_t i = 0; i < slots_.size(); ++i) retire(slots_.at((pushed_ + i) % slots_.size()));
  slots_ = {};
}

Pipeline::Slot& Pipeline::next_slot(std::size_t size) {
  Slot& slot = slots_.at(pushed_++ % slots_.size());
  retire(slot);
  if (slot.memory.memory && size <= slot.memory.size) return slot;
  slot = {};
  slot.memory = runtime_.allocate(size);
  // Queued kernels may still use a block that is fresh from the pool.
  order(runtime_.queue(), *runtime_.side_queues().upload);
  return slot;
}

std::span<std::byte> Pipeline::staging_for(Slot& slot, const Region& part) {
  if (!slot.staging) slot.staging = runtime_.allocate_pinned(slot.memory.size);
  return {slot.staging.get() + part.offset, part.size};
}

void Pipeline::upload(std::span<const std::byte> from, const Region& to) {
  if (!from.empty()) runtime_.context().with_room([&] { runtime_.side_queues().upload->write(from, to); });
}

void Pipeline::compute_and_download(Slot& slot, std::span<const View<const std::uint8_t>> inputs, const Work& work,
                                    const Region& from, std::span<std::byte> to) {
  const Runtime::SideQueues& sides = runtime_.side_queues();
  order(*sides.upload, runtime_.queue());
  work(inputs, View<std::uint8_t>(from));
  order(runtime_.queue(), *sides.download);
  if (!to.empty()) sides.download->read(from, to);
  slot.done = sides.download->mark();
}

void Pipeline::start_delivery(Slot& slot) {
  if (!slot.done) return;
  runtime_.wait(*std::exchange(slot.done, nullptr));
  if (slot.deliver) std::exchange(slot.deliver, nullptr)();
}

void Pipeline::retire(Slot& slot) {
  start_delivery(slot);
  crew_.finish();
}

void stream_records(
    const Device& device, std::span<const std::uint8_t> in, std::span<std::uint8_t> out, std::size_t record_size,
    const std::function<void(std::size_t, const View<const std::uint8_t>&, const View<std::uint8_t>&)>& work) {
  Pipeline pipeline(device);
  const std::size_t chunk = pipeline.chunk_size(record_size);
  for (std::size_t offset = 0; offset < in.size(); offset += chunk) {
    const std::size_t size = std::min(chunk, in.size() - offset);
    pipeline.push({std::as_bytes(in.subspan(offset, size))},
                  std::as_writable_bytes(out.empty() ? out : out.subspan(offset, size)),
                  [&](auto inputs, const auto& output) { work(offset, inputs[0], output); });
  }
  pipeline.finish();
}

}  // namespace portakern::detail
