// GCM on short messages.

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <portakern/aes_column.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

using Bytes = std::vector<std::uint8_t>;
using In = View<const std::uint8_t>;
using Out = View<std::uint8_t>;

constexpr std::size_t iv_size = 12;
constexpr std::size_t tag_size = 16;

Out random_bytes(const Harness& harness, std::size_t size) {
  return harness.random_words(size / 4, 5).as<std::uint8_t>();
}

// A GcmEncryptor shares no kernel with the rows here.
void check_message(const Aes& aes, const Bytes& iv, const In& plain, const In& encrypted, const In& tag) {
  Bytes text = aes.device().download(plain);
  Bytes expected_tag(tag_size);
  GcmEncryptor encryptor(aes, iv);
  encryptor.update(text, text);
  encryptor.finish(expected_tag);
  require_right(aes.device().download(encrypted) == text && aes.device().download(tag) == expected_tag);
}

// The offsets are not looked at before the call, and no `longest` is given. Seconds for a call.
double time_column(const Harness& harness, std::size_t count, std::size_t size) {
  const Device& device = harness.device();
  const Aes aes(device, some_bytes(32));
  std::vector<std::int64_t> offsets(count + 1);
  for (std::size_t i = 0; i <= count; ++i) offsets[i] = static_cast<std::int64_t>(i * size);
  const Out plain = random_bytes(harness, count * size);
  const Messages values = Messages::column(plain, device.upload(offsets));
  const auto sealed = device.allocate<std::uint8_t>(sealed_size(values));
  const auto sealed_offsets = device.allocate<std::int64_t>(count + 1);
  const double seconds = harness.seconds_per_call([&] {
    static_cast<void>(seal_column(aes, {}, values, {sealed, sealed_offsets}));
  });
  for (const std::size_t i : sample_places(count)) {
    const Out value = sealed.subview(i * (size + sealed_value_overhead), size + sealed_value_overhead);
    check_message(aes, device.download(value.first(iv_size)), plain.subview(i * size, size),
                  value.subview(iv_size, size), value.subview(iv_size + size));
  }
  return seconds;
}

// Each message has its number as its IV.
double time_batch(const Harness& harness, std::size_t count, std::size_t size) {
  const Device& device = harness.device();
  const Aes aes(device, some_bytes(32));
  std::vector<GcmMessage> messages(count);
  Bytes ivs(count * iv_size);
  for (std::size_t i = 0; i < count; ++i) {
    messages[i] = {.in = i * size, .out = i * size, .size = size, .iv = i * iv_size, .tag = i * tag_size};
    std::memcpy(&ivs[i * iv_size], &i, sizeof(i));
  }
  const GcmBatch batch{device.upload(messages), device.upload(ivs)};
  const Out plain = random_bytes(harness, count * size);
  const auto encrypted = device.allocate<std::uint8_t>(plain.size());
  const auto tags = device.allocate<std::uint8_t>(count * tag_size);
  const double seconds =
      harness.seconds_per_call([&] { static_cast<void>(encrypt_gcm(aes, batch, plain, encrypted, tags)); });
  for (const std::size_t i : sample_places(count)) {
    check_message(aes, device.download(batch.ivs.subview(i * iv_size, iv_size)), plain.subview(i * size, size),
                  encrypted.subview(i * size, size), tags.subview(i * tag_size, tag_size));
  }
  return seconds;
}

Measurement column_of_32(const Harness& harness) {
  const std::size_t count = harness.size(1 << 24, 1 << 18, 60, 4);
  const double seconds = time_column(harness, count, 32);
  return {static_cast<double>(count) / seconds / 1e6, count, seconds};
}

Measurement batch_of_1400(const Harness& harness) {
  const std::size_t count = harness.size(1 << 19, 1 << 14, 1400, 3);
  return in_gigabytes(count * 1400, time_batch(harness, count, 1400));
}

Measurement one_call(const Harness& harness) {
  const Device& device = harness.device();
  const Aes aes(device, some_bytes(32));
  const Bytes iv = some_bytes(iv_size);
  const Out plain = random_bytes(harness, 4096);
  const auto encrypted = device.allocate<std::uint8_t>(plain.size());
  const auto tag = device.allocate<std::uint8_t>(tag_size);
  const double seconds = harness.seconds_per_call([&] {
    encrypt_gcm(aes, iv, {}, plain, encrypted, tag);
    device.finish();
  });
  check_message(aes, iv, plain, encrypted, tag);
  return {1e3 * seconds, plain.size(), seconds};
}

}  // namespace

std::vector<Row> short_gcm_rows() {
  return {{"aes256.gcm.32", "M/s", "values", column_of_32},
          {"aes256.gcm.1400", "GB/s", "bytes", batch_of_1400},
          {"aes256.gcm.call", "ms", "bytes", one_call}};
}

std::vector<Row> gcm_sweep_rows() {
  std::vector<Row> rows;
  for (const auto& [name, time] : {std::pair("batch", &time_batch), std::pair("column", &time_column)}) {
    for (std::size_t size = 16; size <= 1 << 16; size *= 2) {
      rows.push_back({fmt::format("{}.{}", name, size), "GB/s", "bytes", [size, time = time](const Harness& harness) {
                        const double bytes_per_byte = 1 + 200 / static_cast<double>(size);
                        const std::size_t total = std::max(harness.size(1 << 28, 1 << 23, bytes_per_byte, 3), size);
                        return in_gigabytes(total, time(harness, total / size, size));
                      }});
    }
  }
  return rows;
}

}  // namespace portakern::tools
