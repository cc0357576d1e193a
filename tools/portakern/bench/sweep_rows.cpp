// One amount of data, cut into messages of every size.

#include <algorithm>
#include <chrono>
#include <memory>

#include <fmt/format.h>

#include <portakern/hash.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

double least_seconds(const Device& device, const std::function<void()>& call, int runs) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> least = std::chrono::hours(1);
  for (int run = 0; run < runs; ++run) {
    device.finish();
    const auto start = Clock::now();
    call();
    device.finish();
    least = std::min<std::chrono::duration<double>>(least, Clock::now() - start);
  }
  return least.count();
}

class Sweep {
 public:
  Sweep(const Harness& harness, const HashFunction& function)
      : device_(harness.device()),
        function_(function),
        on_device_(harness.random_words(harness.size(1 << 30, 1 << 28, 1, 2) / 4, 7).as<std::uint8_t>()),
        on_host_(device_.download(on_device_)) {
    static_cast<void>(hash(device_, function, HostMessages::records(on_host_, 1, 0)));  // Builds the program.
  }

  [[nodiscard]] std::size_t total() const { return on_host_.size(); }

  [[nodiscard]] Measurement measure(std::size_t size, bool from_host) const {
    const std::size_t count = total() / size;
    std::vector<std::uint8_t> digests(count * function_.digest_size());
    const auto output = device_.allocate<std::uint8_t>(from_host ? 0 : digests.size());
    const auto call = [&] {
      if (from_host) return hash(device_, function_, HostMessages::records(on_host_, count, size), digests);
      static_cast<void>(hash(device_, function_, Messages::records(on_device_, count, size), output));
    };
    const double seconds = least_seconds(device_, call, count < 8 ? 1 : 3);  // So few may take seconds.
    if (!from_host) device_.copy(output, std::span(digests));
    require_right(std::ranges::equal(std::span(digests).last(function_.digest_size()),
                                     Hasher(function_).update(std::span(on_host_).last(size)).finish()));
    return in_gigabytes(total(), seconds);
  }

 private:
  Device device_;
  HashFunction function_;
  View<const std::uint8_t> on_device_;
  std::vector<std::uint8_t> on_host_;
};

}  // namespace

std::vector<Row> sweep_rows(const Harness& harness, const HashFunction& function) {
  const auto sweep = std::make_shared<const Sweep>(harness, function);
  std::vector<Row> rows;
  for (const bool from_host : {false, true}) {
    for (std::size_t size = 256; size <= sweep->total(); size *= 4) {
      rows.push_back({fmt::format("{}.{}", from_host ? "host" : "device", size), "GB/s", "bytes",
                      [=](const Harness& /*harness*/) { return sweep->measure(size, from_host); }});
    }
  }
  return rows;
}

}  // namespace portakern::tools
