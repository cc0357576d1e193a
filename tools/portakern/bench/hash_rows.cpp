#include <algorithm>
#include <cmath>
#include <cstring>

#include <portakern/merkle.hpp>
#include <portakern/x11.hpp>

#include "lib/diagnostics.hpp"
#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

Measurement in_megahashes(std::size_t count, double seconds) {
  return {static_cast<double>(count) / seconds / 1e6, count, seconds};
}

Measurement stage_slots(const Harness& harness, X11Stage stage, std::size_t count_on_cpu) {
  const Device& device = harness.device();
  const std::size_t count = harness.size(1 << 24, count_on_cpu, 64);
  const auto slots = harness.random_words(16 * count, 1);
  int passes = 0;
  const double seconds = harness.seconds_per_call([&] {
    x11_stage(device, stage, slots.as<std::uint8_t>());
    ++passes;
  });
  for (const std::size_t slot : sample_places(count)) {
    std::vector<std::uint32_t> words(16);
    for (std::size_t i = 0; i < 16; ++i) words[i] = core::random_word(1, 16 * slot + i);
    std::vector<std::uint8_t> expected(64);
    std::memcpy(expected.data(), words.data(), expected.size());
    for (int pass = 0; pass < passes; ++pass) diagnostics::run_stage_on_host(stage, expected);
    require_right(device.download(slots.subview(16 * slot, 16).as<std::uint8_t>()) == expected);
  }
  return in_megahashes(count, seconds);
}

Measurement cubehash_x11(const Harness& harness) { return stage_slots(harness, X11Stage::cubehash, 1 << 18); }

// Hashes `bytes`, cut at `offset(i)`.
template <class Offset>
Measurement hash_on_device(const Harness& harness, const HashFunction& function, const View<std::uint8_t>& bytes,
                           const Messages& messages, const Offset& offset) {
  const Device& device = harness.device();
  const std::size_t size = function.digest_size();
  const auto digests = device.allocate<std::uint8_t>(messages.count() * size);
  const double seconds =
      harness.seconds_per_call([&] { static_cast<void>(hash(device, function, messages, digests)); });
  for (const std::size_t i : sample_places(messages.count())) {
    const auto expected = Hasher(function).update(device, bytes.subview(offset(i), offset(i + 1) - offset(i))).finish();
    require_right(device.download(digests.subview(i * size, size)) == expected);
  }
  return in_gigabytes(offset(messages.count()), seconds);
}

Measurement records(const Harness& harness, const HashFunction& function, std::size_t full_count, std::size_t size) {
  const std::size_t count = harness.size(full_count, full_count / 64, static_cast<double>(size), 1.2);
  const auto bytes = harness.random_words(count * size / 4, 2).as<std::uint8_t>();
  return hash_on_device(harness, function, bytes, Messages::records(bytes, count, size),
                        [&](std::size_t i) { return i * size; });
}

Measurement cubehash_4k(const Harness& harness) { return records(harness, HashFunction::cubehash(), 1 << 20, 4096); }

Measurement sha256_1k(const Harness& harness) { return records(harness, HashFunction::sha256(), 1 << 21, 1024); }

Measurement sha512_1k(const Harness& harness) { return records(harness, HashFunction::sha512(), 1 << 21, 1024); }

Measurement sha3_1k(const Harness& harness) { return records(harness, HashFunction::sha3_256(), 1 << 21, 1024); }

Measurement blake3_1k(const Harness& harness) { return records(harness, HashFunction::blake3(), 1 << 21, 1024); }

Measurement x11_headers(const Harness& harness) {
  const std::size_t count = harness.size(1 << 22, 1 << 16, 80, 2);
  const auto bytes = harness.random_words(count * 20, 11).as<std::uint8_t>();
  const auto offset = [](std::size_t i) { return 80 * i; };
  return in_megahashes(
      count, hash_on_device(harness, HashFunction::x11(), bytes, Messages::records(bytes, count, 80), offset).seconds);
}

// The host's own core checks the digest, so that no kernel is its own witness.
Measurement blake3_one(const Harness& harness) {
  const Device& device = harness.device();
  const HashFunction function = HashFunction::blake3();
  const auto bytes = harness.random_words(harness.size(1 << 30, 1 << 26, 1, 1.2) / 4, 8).as<std::uint8_t>();
  const auto digest = device.allocate<std::uint8_t>(function.digest_size());
  const Messages message = Messages::records(bytes, 1, bytes.size());
  const double seconds = harness.seconds_per_call([&] { static_cast<void>(hash(device, function, message, digest)); });
  require_right(device.download(digest) == Hasher(function).update(device.download(bytes)).finish());
  return in_gigabytes(bytes.size(), seconds);
}

Measurement blake3_pageable(const Harness& harness) {
  const Device& device = harness.device();
  const HashFunction function = HashFunction::blake3();
  const auto bytes =
      device.download(harness.random_words(harness.size(1 << 30, 1 << 26, 1, 1.2) / 4, 8).as<std::uint8_t>());
  std::vector<std::uint8_t> digest;
  const double seconds = harness.seconds_per_call([&] { digest = Hasher(function).update(device, bytes).finish(); });
  require_right(digest == Hasher(function).update(bytes).finish());
  return in_gigabytes(bytes.size(), seconds);
}

Measurement sha256_short(const Harness& harness) {
  std::vector<std::int32_t> offsets(harness.size(1 << 25, 1 << 19, 32, 3) + 1);
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    offsets[i] = offsets[i - 1] + 8 + static_cast<std::int32_t>(core::random_word(9, i) % 33);
  }
  const auto offset = [&](std::size_t i) { return static_cast<std::size_t>(offsets[i]); };
  const std::size_t count = offsets.size() - 1;
  const auto bytes = harness.random_words(offset(count) / 4 + 1, 10).as<std::uint8_t>();
  const double seconds = hash_on_device(harness, HashFunction::sha256(), bytes,
                                        Messages::column(bytes, harness.device().upload(offsets)), offset)
                             .seconds;
  return in_megahashes(count, seconds);
}

Measurement sha256_mixed(const Harness& harness) {
  constexpr double above_mean_size = 2600;
  std::vector<std::uint64_t> offsets(harness.size(1 << 21, 1 << 14, above_mean_size, 1.2) + 1);
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    offsets[i] = offsets[i - 1] + static_cast<std::uint64_t>(std::exp2(4 + 10 * (core::random_word(3, i) / 0x1p32)));
  }
  const auto bytes = harness.random_words(offsets.back() / 4 + 1, 4).as<std::uint8_t>();
  return hash_on_device(harness, HashFunction::sha256(), bytes,
                        Messages::column(bytes, harness.device().upload(offsets)),
                        [&](std::size_t i) { return offsets[i]; });
}

Measurement sha256_long(const Harness& harness) {
  constexpr std::size_t count = 64;
  const std::size_t size = harness.size(1 << 24, 1 << 21, count, 1.2);
  const auto bytes = harness.random_words(count * size / 4, 7).as<std::uint8_t>();
  return hash_on_device(harness, HashFunction::sha256(), bytes, Messages::records(bytes, count, size),
                        [&](std::size_t i) { return i * size; });
}

Measurement sha256_host(const Harness& harness) {
  constexpr std::size_t size = 1024;
  const Device& device = harness.device();
  const HashFunction function = HashFunction::sha256();
  const std::size_t count = harness.size(1 << 21, 1 << 15, size);
  const auto bytes = device.allocate_pinned<std::uint8_t>(count * size);
  const auto digests = device.allocate_pinned<std::uint8_t>(count * 32);
  device.copy(harness.random_words(count * size / 4, 5).as<std::uint8_t>(), std::span(bytes));
  const double seconds =
      harness.seconds_per_call([&] { hash(device, function, HostMessages::records(bytes, count, size), digests); });
  for (const std::size_t i : sample_places(count)) {
    const auto expected = Hasher(function).update(std::span(bytes).subspan(i * size, size)).finish();
    require_right(std::ranges::equal(std::span(digests).subspan(32 * i, 32), expected));
  }
  return in_gigabytes(bytes.size(), seconds);
}

Measurement merkle_bitcoin(const Harness& harness) {
  const Device& device = harness.device();
  const std::size_t count = harness.size(1 << 24, 1 << 18, 32, 2.5);
  const auto leaves = harness.random_words(8 * count, 6).as<std::uint8_t>();
  const auto root = device.allocate<std::uint8_t>(32);
  const double seconds = harness.seconds_per_call([&] { merkle_root(device, MerkleScheme::bitcoin, leaves, root); });

  // The host follows some paths through the whole tree, up to that root.
  const auto levels = merkle_tree(device, MerkleScheme::bitcoin, leaves);
  require_right(device.download(levels.back()) == device.download(root));
  for (const std::size_t leaf : sample_places(count)) {
    for (std::size_t level = 1; level < levels.size(); ++level) {
      const auto children = levels[level - 1].subview(64 * (leaf >> level), 64);
      require_right(device.download(levels[level].subview(32 * (leaf >> level), 32)) ==
                    Hasher(HashFunction::sha256d()).update(device, children).finish());
    }
  }
  return {seconds * 1e3, count, seconds};
}

}  // namespace

std::vector<Row> hash_rows() {
  std::vector<Row> rows{{"cubehash.x11", "MH/s", "messages", cubehash_x11},
                        {"cubehash.4k", "GB/s", "bytes", cubehash_4k},
                        {"sha256.1k", "GB/s", "bytes", sha256_1k},
                        {"sha256.mixed", "GB/s", "bytes", sha256_mixed},
                        {"sha256.short", "M/s", "messages", sha256_short},
                        {"sha256.long", "GB/s", "bytes", sha256_long},
                        {"sha256.host", "GB/s", "bytes", sha256_host},
                        {"sha512.1k", "GB/s", "bytes", sha512_1k},
                        {"sha3.1k", "GB/s", "bytes", sha3_1k},
                        {"blake3.1k", "GB/s", "bytes", blake3_1k},
                        {"blake3.one", "GB/s", "bytes", blake3_one},
                        {"blake3.pageable", "GB/s", "bytes", blake3_pageable},
                        {"merkle.bitcoin", "ms", "leaves", merkle_bitcoin},
                        {"x11.headers", "MH/s", "messages", x11_headers}};
  for (int number = 0; number <= static_cast<int>(X11Stage::echo); ++number) {
    const auto stage = static_cast<X11Stage>(number);
    if (stage == X11Stage::cubehash) continue;  // Its row is the first.
    rows.push_back({"x11." + std::string(diagnostics::stage_name(stage)), "MH/s", "messages",
                    [stage](const Harness& harness) { return stage_slots(harness, stage, 1 << 17); }});
  }
  return rows;
}

}  // namespace portakern::tools
