#include "lib/hash/waves.hpp"

#include <algorithm>

#include "host/arithmetic.hpp"
#include "lib/hash/speeds.hpp"

namespace portakern::detail {
namespace {

constexpr std::size_t most_wave_size = std::size_t{512} << 20;

}  // namespace

Waves::Waves(const Device& device, const HashFunction& function, View<const std::uint32_t> words,
             const HostMessageReader& reader)
    : device_(device),
      function_(function),
      words_(std::move(words)),
      reader_(reader),
      // The pipeline may take half of the budget.
      wave_size_(std::min({most_wave_size, device.runtime().memory_available() / 8, device.info().largest_buffer})) {}

std::size_t Waves::share_out(std::vector<std::size_t>& indices) {
  const auto size_of = [&](std::size_t index) { return reader_.bytes_of(index).size(); };
  std::ranges::stable_sort(indices, std::greater(), size_of);
  const auto fitting = std::ranges::partition_point(
      indices, [&](std::size_t index) { return size_of(index) + function_.digest_size() > wave_size_; });
  if (fitting == indices.end()) return indices.size();

  std::vector<core::HashJob> jobs;
  std::size_t total = 1;
  for (auto index = fitting; index != indices.end(); total += size_of(*index++))
    jobs.push_back({0, 8 * size_of(*index), *index});
  const HashSpeeds speeds = HashSpeeds::of(device_, function_).in_waves(divide_up(total, wave_size_));
  const std::size_t for_waves = jobs.size() - speeds.count_for_host(jobs);
  return indices.size() - (for_waves > 0 && reserve(total) ? for_waves : 0);
}

bool Waves::reserve(std::size_t total) {
  try {
    memory_ = device_.allocate<std::uint8_t>(std::min(total, wave_size_));
    device_.zero(memory_.first(1));  // Drivers allocate at first use.
    return true;
  } catch (const OutOfMemory&) {  // Other programs may hold memory that the budget counts as free.
    return false;
  }
}

void Waves::hash(std::span<const std::size_t> indices, Pipeline& pipeline, std::span<std::uint8_t> digests) const {
  const std::size_t digest_size = function_.digest_size();
  while (!indices.empty()) {
    MessageShape shape{.offset_size = sizeof(std::uint64_t)};
    std::vector<std::uint64_t> offsets{0};
    std::vector<std::uint64_t> bits;
    for (; shape.count < indices.size(); ++shape.count) {
      const std::size_t size = reader_.bytes_of(indices[shape.count]).size();
      if (shape.count > 0 && offsets.back() + size + (shape.count + 1) * digest_size > wave_size_) break;
      offsets.push_back(offsets.back() + size);
      shape.longest = std::max(shape.longest, size);
      if (reader_.layout().has_bit_lengths != 0) bits.push_back(reader_.bits_of(indices[shape.count]));
    }

    Runtime& runtime = device_.runtime();
    const Messages::Parts wave{.bytes = collect(indices, offsets, pipeline),
                               .offsets = runtime.send<std::uint64_t>(offsets).as<std::uint32_t>(),
                               .shape = shape,
                               .bit_lengths = runtime.send<std::uint64_t>(bits),
                               .is_checked = true};
    const auto on_device = device_.allocate<std::uint8_t>(shape.count * digest_size);
    static_cast<void>(hash_batch(device_, function_, words_, wave, on_device));
    const std::vector<std::uint8_t> made = device_.download(on_device);
    for (std::size_t i = 0; i < shape.count; ++i)
      std::copy_n(&made[i * digest_size], digest_size, &digests[indices[i] * digest_size]);
    indices = indices.subspan(shape.count);
  }
}

View<const std::uint8_t> Waves::collect(std::span<const std::size_t> indices, const std::vector<std::uint64_t>& offsets,
                                        Pipeline& pipeline) const {
  // Bytes `at` to `end` of the wave.
  const auto gather = [&](std::uint64_t at, std::uint64_t end, std::uint8_t* to) {
    for (auto i = static_cast<std::size_t>(std::ranges::upper_bound(offsets, at) - offsets.begin()) - 1; at < end;
         ++i) {
      const std::uint64_t stop = std::min(end, offsets[i + 1]);
      to = std::ranges::copy(reader_.bytes_of(indices[i]).subspan(at - offsets[i], stop - at), to).out;
      at = stop;
    }
  };
  const auto wave = memory_.first(offsets.back());
  for (std::size_t first = 0; first < wave.size(); first += pipeline.slot_size()) {
    const std::size_t size = std::min(pipeline.slot_size(), wave.size() - first);
    pipeline.push_packed(
        size,
        [&](std::span<std::uint8_t> to) {
          pipeline.crew().share(size, size,
                                [&](std::size_t at, std::size_t end) { gather(first + at, first + end, &to[at]); });
        },
        0, [&](auto inputs, const auto&) { device_.copy(inputs[0], wave.subview(first, size)); }, [](auto) {});
  }
  return wave;
}

}  // namespace portakern::detail
