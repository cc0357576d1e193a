#include "host/pipeline.hpp"

#include <algorithm>
#include <cstring>

#include <portakern/limbs.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

using namespace detail;

std::span<std::uint8_t> bytes_in(std::span<std::uint32_t> words) {
  return {reinterpret_cast<std::uint8_t*>(words.data()), words.size_bytes()};
}

void increment_all(const Device& device, std::span<std::uint32_t> in, std::span<std::uint32_t> out) {
  const Program program(device, increment_recipe);
  stream_records(device, bytes_in(in), bytes_in(out), 4, [&](std::size_t, const auto& from, const auto& to) {
    device.copy(from, to);
    increment(program, to.template as<std::uint32_t>());
  });
}

TEST_CASE("host spans far past the memory budget stream through, pinned or not, in place or not") {
  Rig rig;
  rig.settings.memory_limit = 1 << 16;
  rig.entry.traits.reaches_pageable_memory = GENERATE(false, true);
  const Device limited = rig.open();
  for (const std::size_t count : {0U, 1U, 1024U, 1025U, 4096U, 50'001U}) {
    CAPTURE(count);
    Limbs words = Random(count).limbs(count);
    Limbs expected = words;
    for (std::uint32_t& word : expected) word += 4;
    const auto pinned = limited.allocate_pinned<std::uint32_t>(count);
    increment_all(limited, words, words);
    increment_all(limited, words, pinned);
    increment_all(limited, pinned, pinned);
    increment_all(limited, pinned, words);
    CHECK((words == expected));
  }
}

TEST_CASE("a pipeline takes chunks of several inputs and of growing sizes") {
  Rig rig;
  const Device staged = rig.open();
  std::vector<Limbs> sums(11);
  const Limbs ones(2000, ~0U);
  const Limbs one{1};
  Pipeline pipeline(staged);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i].resize(100 * i + 1);
    pipeline.push({std::as_bytes(std::span(ones).first(100 * i)), std::as_bytes(std::span(one))},
                  std::as_writable_bytes(std::span(sums[i])), [&](auto inputs, const View<std::uint8_t>& output) {
                    limbs::add(staged, inputs[0].template as<std::uint32_t>(), inputs[1].template as<std::uint32_t>(),
                               output.as<std::uint32_t>());
                  });
  }
  pipeline.finish();
  for (const Limbs& sum : sums) {
    Limbs power_of_two(sum.size());
    power_of_two.back() = 1;
    CHECK(sum == power_of_two);
  }
}

TEST_CASE("ordinary memory is copied both ways through staging, at any size") {
  Rig rig;
  rig.entry.traits.reaches_pageable_memory = false;
  const Device staged = rig.open();
  const Bytes bytes = Random(1).bytes((13 << 20) + 5);
  for (const std::size_t size : {std::size_t{1}, std::size_t{4} << 20, std::size_t{8} << 20, bytes.size()}) {
    const Bytes part(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size));
    const auto on_device = staged.upload(part);
    CHECK((staged.download(on_device) == part));
    const auto pinned = staged.allocate_pinned<std::uint8_t>(size);
    staged.copy(on_device, std::span(pinned));
    CHECK(std::memcmp(pinned.data(), part.data(), size) == 0);
  }
}

TEST_CASE("packed chunks come back in order") {
  Pipeline pipeline(device());
  Bytes unpacked;
  for (std::uint8_t i = 1; i < 10; ++i) {
    pipeline.push_packed(
        i, [&](std::span<std::uint8_t> bytes) { std::ranges::fill(bytes, i); }, 1,
        [&](auto inputs, const auto& output) { device().copy(inputs[0].subview(i - 1U), output); },
        [&](std::span<const std::uint8_t> bytes) { unpacked.push_back(bytes[0]); });
  }
  pipeline.finish();
  CHECK(unpacked == Bytes{1, 2, 3, 4, 5, 6, 7, 8, 9});
}

}  // namespace
}  // namespace portakern::test
