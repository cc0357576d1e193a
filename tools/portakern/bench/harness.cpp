#include "tools/portakern/bench/harness.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "lib/diagnostics.hpp"

namespace portakern::tools {

std::size_t Harness::size(std::size_t full, std::size_t on_cpu, double unit_bytes, double buffers) const {
  std::size_t size = (device_.info().type == DeviceType::gpu ? full : on_cpu) / (quick_ ? 4 : 1);
  const double room = std::min(static_cast<double>(device_.info().largest_buffer),
                               static_cast<double>(diagnostics::memory_budget(device_)) * 0.75 / buffers);
  while (size > 1024 && static_cast<double>(size) * unit_bytes > room) size /= 2;
  return size;
}

Buffer<std::uint32_t> Harness::random_words(std::size_t count, std::uint32_t seed) const {
  auto words = device_.allocate<std::uint32_t>(count);
  diagnostics::fill_random(device_, seed, words);
  return words;
}

double Harness::seconds_per_call(const std::function<void()>& call) const {
  const auto time = [&](int calls) {
    device_.finish();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) call();
    device_.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
  };
  time(1);
  // A run lasts long enough that the wait's last sleep does not show.
  const auto calls = static_cast<int>(std::min(100.0, std::ceil(0.1 / time(1))));
  std::vector<double> runs(quick_ ? 3 : 5);
  for (double& seconds : runs) seconds = time(calls);
  std::sort(runs.begin(), runs.end());
  return runs[runs.size() / 2];
}

void require_right(bool right) {
  if (!right) throw DeviceFailed("the output of the timed run is wrong; check the device's clocks and its driver");
}

std::vector<std::uint8_t> some_bytes(std::size_t size) {
  std::vector<std::uint8_t> bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::uint8_t>(157 * i + 11);
  return bytes;
}

std::vector<std::size_t> sample_places(std::size_t count) {
  std::vector<std::size_t> places{0, count - 1};
  for (std::size_t i = 0; i < 30; ++i) places.push_back(core::random_word(0, i) % count);
  return places;
}

}  // namespace portakern::tools
