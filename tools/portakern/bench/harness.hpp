#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/device.hpp>
#include <portakern/hash_function.hpp>

namespace portakern::tools {

struct Measurement {
  double value = 0;
  std::size_t size = 0;
  double seconds = 0;  ///< For one call.
};

inline Measurement in_gigabytes(std::size_t bytes, double seconds) {
  return {static_cast<double>(bytes) / seconds / 1e9, bytes, seconds};
}

/// Sizes a row for the device, gives it input, and times it.
class Harness {
 public:
  Harness(const Device& device, bool quick) : device_(device), quick_(quick) {}

  [[nodiscard]] const Device& device() const { return device_; }

  /// A row's size: `full` on a GPU and `on_cpu` elsewhere, less for a quick run, then halved until `buffers` buffers
  /// of `unit_bytes` for each unit fit.
  [[nodiscard]] std::size_t size(std::size_t full, std::size_t on_cpu, double unit_bytes = 0, double buffers = 1) const;

  [[nodiscard]] Buffer<std::uint32_t> random_words(std::size_t count, std::uint32_t seed) const;

  /// The median time of a call, after a warm-up. Short calls are timed back to back.
  [[nodiscard]] double seconds_per_call(const std::function<void()>& call) const;

 private:
  Device device_;
  bool quick_;
};

/// Throws DeviceFailed: a wrong result has no speed.
void require_right(bool right);

/// For a key, or any other input whose value does not matter.
std::vector<std::uint8_t> some_bytes(std::size_t size);

/// The first and last of `count` places, and some between.
std::vector<std::size_t> sample_places(std::size_t count);

struct Row {
  std::string name;
  std::string_view unit;
  std::string_view size_unit;
  std::function<Measurement(const Harness&)> measure;
};

std::vector<Row> ceiling_rows();
std::vector<Row> hash_rows();
std::vector<Row> search_rows();
std::vector<Row> aes_rows();
std::vector<Row> short_gcm_rows();
std::vector<Row> integer_rows();
std::vector<Row> modular_rows();

/// These are not among all_rows(). They hold their input, which this makes.
std::vector<Row> sweep_rows(const Harness& harness, const HashFunction& function);
std::vector<Row> powmod_sweep_rows();
std::vector<Row> gcm_sweep_rows();

}  // namespace portakern::tools
