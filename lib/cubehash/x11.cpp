#include <portakern/cubehash.hpp>

#include <array>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "kernels/cubehash.hpp"
#include "lib/cubehash/core.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr std::size_t slot_size = 64;
constexpr double operations_per_slot = 208 * 96;

Grid grid_for(const Program& program, std::size_t slots) {
  const Variant& variant = program.variant();
  return {divide_up(slots, std::size_t{variant.group_size} * variant.word_lanes),
          variant.group_size * operations_per_slot};
}

void check_whole_slots(std::size_t size) {
  if (size % slot_size != 0) throw BadArgument(fmt::format("{} bytes are no whole number of 64-byte slots", size));
}

void hash_all(const Program& program, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
  const std::uint64_t slots = in.size() / slot_size;
  program.launch(
      grid_for(program, slots),
      kernels::x11_all_slots{.initial = core::x11_initial_state(), .slot_count = slots, .in = in, .out = out});
}

Verdict hash_listed(const Program& program, const View<const std::uint32_t>& nonces, std::uint32_t start,
                    const View<std::uint8_t>& slots) {
  const std::uint64_t slot_count = slots.size() / slot_size;
  Verdict verdict(program.device(), [=](std::size_t item) {
    throw BadArgument(fmt::format("item {} of the nonce list is outside the {} slots that start at nonce {}", item,
                                  slot_count, start));
  });
  const auto taken = program.device().allocate<std::uint32_t>(divide_up(slot_count, 32));
  program.device().zero(taken);
  program.launch(grid_for(program, nonces.size()), kernels::x11_listed_slots{.initial = core::x11_initial_state(),
                                                                             .nonce_count = nonces.size(),
                                                                             .nonces = nonces,
                                                                             .start = start,
                                                                             .slot_count = slot_count,
                                                                             .slots = slots,
                                                                             .taken = taken,
                                                                             .verdict = verdict.word()});
  return verdict;
}

bool gives_known_answer(const Program& program) {
  const Device& device = program.device();
  std::vector<std::uint32_t> words(slot_size / 4);
  std::iota(words.begin(), words.end(), 0x9e3779b9);
  const auto slot = device.upload(words);
  const auto nonces = device.upload(std::array<std::uint32_t, 1>{7});
  hash_all(program, slot.as<const std::uint8_t>(), slot.as<std::uint8_t>());
  static_cast<void>(hash_listed(program, nonces, 7, slot.as<std::uint8_t>()));
  for (int pass = 0; pass < 2; ++pass) core::x11_cubehash_words(&core::x11_initial_state(), words.data());
  return device.download(slot) == words;
}

}  // namespace

Recipe detail::x11_recipe() { return {"x11", source_of("cl/cubehash/x11.cl"), gives_known_answer}; }

void x11_cubehash(const Device& device, const View<std::uint8_t>& slots) {
  check_whole_slots(slots.size());
  hash_all(Program(device, x11_recipe()), slots, slots);
}

void x11_cubehash(const Device& device, std::span<std::uint8_t> slots) {
  check_whole_slots(slots.size());
  const Program program(device, x11_recipe());
  stream_records(device, slots, slots, slot_size,
                 [&](std::size_t, const auto& in, const auto& out) { hash_all(program, in, out); });
}

Verdict x11_cubehash(const Device& device, const View<const std::uint32_t>& nonces, std::uint32_t start,
                     const View<std::uint8_t>& slots) {
  check_whole_slots(slots.size());
  if (nonces.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the list has {} nonces; give fewer than 2^32 at a time", nonces.size()));
  }
  check_apart("the nonce list", nonces, {slots});
  return hash_listed(Program(device, x11_recipe()), nonces, start, slots);
}

}  // namespace portakern
