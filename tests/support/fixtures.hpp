#pragma once

#include <cstdint>
#include <filesystem>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/device.hpp>

namespace portakern::test {

using Bytes = std::vector<std::uint8_t>;
using Limbs = std::vector<std::uint32_t>;

/// PORTAKERN_DEVICE, or "cpu".
std::string device_spec();
/// One device for the whole process, so that programs are built once. Having none fails the test.
const Device& device();

/// The same, or another handle to it, on which AES has the table core unless constant time is demanded.
const Device& device_with_both_cores();

Bytes from_hex(std::string_view hex);
std::string hex_of(std::span<const std::uint8_t> bytes);
inline Bytes bytes_of(std::string_view text) { return {text.begin(), text.end()}; }

/// Seeded input.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t word() { return engine_(); }
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  Bytes bytes(std::size_t count);
  Limbs limbs(std::size_t count);
  /// Runs of ones, zeros and noise, of lengths up to `count`, which is what finds faults in carries.
  Limbs limbs_with_runs(std::size_t count);

 private:
  std::mt19937_64 engine_;
};

/// Data on the device at an offset in its buffer, between guards that show a stray write.
template <class T>
class Guarded {
 public:
  explicit Guarded(const std::vector<T>& data, std::size_t offset = 0, const Device& on = device())
      : device_(on), start_(guard_size + offset), size_(data.size()) {
    std::vector<T> whole(start_ + size_ + guard_size, guard);
    std::copy(data.begin(), data.end(), whole.begin() + static_cast<std::ptrdiff_t>(start_));
    buffer_ = device_.upload(whole);
  }

  [[nodiscard]] View<T> view() const { return buffer_.subview(start_, size_); }

  /// Throws if a guard has changed.
  [[nodiscard]] std::vector<T> content() const {
    const std::vector<T> whole = device_.download(buffer_);
    for (std::size_t i = 0; i < whole.size(); ++i) {
      if (i - start_ >= size_ && whole[i] != guard) throw std::logic_error("something wrote outside its view");
    }
    const auto data = std::span(whole).subspan(start_, size_);
    return {data.begin(), data.end()};
  }

 private:
  static constexpr std::size_t guard_size = 64;
  static constexpr T guard = static_cast<T>(0xa5a5a5a5);
  Device device_;
  std::size_t start_;
  std::size_t size_;
  Buffer<T> buffer_;
};

/// A fresh folder that is removed with its content.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(const std::filesystem::path& name, std::string_view content) const;
  void write(const std::filesystem::path& name, const Bytes& content) const;
  [[nodiscard]] std::string read(const std::filesystem::path& name) const;
  [[nodiscard]] std::vector<std::string> names() const;

  struct Result {
    int status = 0;
    std::string out;
    std::string err;
  };
  /// Runs a bash command here, with the built programs on the path and PORTAKERN_DEVICE set.
  [[nodiscard]] Result run(const std::string& command) const;

 private:
  std::filesystem::path path_;
};

}  // namespace portakern::test
