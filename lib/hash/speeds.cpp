#include "lib/hash/speeds.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

#include "host/parallel.hpp"
#include "host/runtime.hpp"
#include "lib/hash/state.hpp"

namespace portakern::detail {
namespace {

// A work-item with nothing to hide its latencies does an operation in about six cycles.
constexpr double gpu_lane_operations_per_second = 3.3e8;
constexpr double link_bytes_per_second = 20e9;

// A processor's own instructions and its word size change this tenfold, so no estimate will do.
double time_a_core(const HashFunction& function) {
  constexpr double operations = 1 << 18;
  const HashPlan& plan = function.plan();
  const std::vector<std::uint8_t> bytes(plan.block_bytes() *
                                        static_cast<std::size_t>(2 + operations / plan.block_operations));
  HashState state(function);
  std::chrono::duration<double> least = std::chrono::hours(1);
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    state.update(bytes);
    least = std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
  }
  return static_cast<double>(bytes.size()) / std::max(least.count(), 1e-6);
}

double core_speed(const HashFunction& function) {
  static std::mutex mutex;
  static std::map<std::string, double> known;
  const std::lock_guard lock(mutex);
  double& speed = known[function.name()];
  if (speed == 0) speed = time_a_core(function);
  return speed;
}

}  // namespace

HashSpeeds HashSpeeds::of(const Device& device, const HashFunction& function) {
  const Traits& traits = device.runtime().traits();
  const double bytes_per_operation = function.plan().block_bytes() / function.plan().block_operations;
  const double core = core_speed(function);
  HashSpeeds speeds{core, core * static_cast<double>(host_threads()),
                    bytes_per_operation * gpu_lane_operations_per_second,
                    bytes_per_operation * traits.operations_per_second};
  if (device.info().type != DeviceType::cpu) return speeds;
  speeds.lane = speeds.device / device.info().compute_units / 2;  // Half its time goes to filling the lanes.
  speeds.device *= traits.variant.word_lanes / 2.0;
  return speeds;
}

std::size_t HashSpeeds::count_for_host(std::span<const core::HashJob> jobs) const {
  const auto size = [&](std::size_t i) { return i < jobs.size() ? static_cast<double>(jobs[i].bits) / 8 : 0; };
  double total = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) total += size(i);

  std::size_t best = 0;
  double least_time = std::max(size(0) / lane, total / device);
  double on_host = 0;
  for (std::size_t count = 1; count <= jobs.size(); ++count) {
    on_host += size(count - 1);
    const double time = std::max(size(0) / core, on_host / std::min(host, link_bytes_per_second)) +
                        std::max(size(count) / lane, (total - on_host) / device);
    if (time < least_time) std::tie(least_time, best) = std::pair(time, count);
  }
  return best;
}

// A wave crosses the link and is then hashed. That takes at most twice the longer of the two.
HashSpeeds HashSpeeds::in_waves(std::size_t waves) const {
  return {core, host, lane / 2 / static_cast<double>(waves), std::min(device, link_bytes_per_second)};
}

std::size_t HashSpeeds::longest_to_stream(std::size_t chunk_size) const {
  return static_cast<std::size_t>(static_cast<double>(chunk_size) *
                                  std::min(lane / std::max(host, link_bytes_per_second), 1.0 / 8));
}

}  // namespace portakern::detail
