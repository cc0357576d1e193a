#include "lib/hash/chain.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "kernels/hash.hpp"
#include "lib/hash/batch.hpp"
#include "lib/recipes.hpp"

namespace portakern::detail {
namespace {

constexpr double operations_per_digest = 100;

Messages::Parts slice_of(Messages::Parts messages, std::size_t first, std::size_t count) {
  MessageShape& shape = messages.shape;
  const std::size_t offset_words = shape.offset_size / 4;
  if (offset_words == 0) messages.bytes = messages.bytes.subview(first * shape.stride);
  messages.offsets = messages.offsets.subview(first * offset_words, (count + 1) * offset_words);
  if (!messages.bit_lengths.empty()) messages.bit_lengths = messages.bit_lengths.subview(first, count);
  shape.first_validity_bit += first;
  shape.count = count;
  return messages;
}

void take_digests(const Program& program, const HashPlan& plan, const Messages::Parts& messages, std::size_t first,
                  const View<const std::uint8_t>& slots, const View<std::uint8_t>& digests, const Verdict& verdict) {
  const std::size_t count = slots.size() / core::slot_bytes;
  program.launch(program.grid_for(count, operations_per_digest),
                 kernels::chain_digests{.layout = layout_of(plan, messages),
                                        .digest_bytes = static_cast<std::uint32_t>(plan.digest_bytes),
                                        .first = static_cast<std::uint32_t>(first),
                                        .count = static_cast<std::uint32_t>(count),
                                        .offsets = messages.offsets,
                                        .bit_lengths = messages.bit_lengths,
                                        .validity = messages.validity,
                                        .slots = slots,
                                        .digests = digests,
                                        .verdict = verdict.word()});
}

bool chain_gives_known_answer(const Program& program) {
  const Device& device = program.device();
  const auto slots = device.upload(counting_bytes(2 * core::slot_bytes));
  const auto digests = device.upload(std::vector<std::uint8_t>(64));
  take_digests(program, HashFunction::x11().plan(), Messages::records(slots, 2, 1).parts(), 1,
               slots.subview(core::slot_bytes), digests, Verdict(device, {}));

  const auto found = device.upload(std::array<std::uint32_t, 2>{});
  program.launch(program.grid_for(2, operations_per_digest),
                 kernels::chain_candidates{.tests_last_word = 0U,
                                           .count = 2U,
                                           .before = 7U,
                                           .least = 0x40414243U,
                                           .limit = 0U,
                                           .capacity = 1U,
                                           .slots = slots.as<std::uint32_t>(),
                                           .found = found});
  return device.download(digests.subview(32)) == counting_bytes(32, core::slot_bytes) &&
         device.download(found) == std::vector<std::uint32_t>{1, 8};
}

}  // namespace

Recipe hash_chain_recipe() { return {"hash-chain", source_of("cl/hash/chain.cl"), chain_gives_known_answer}; }

HashPlan first_stage_of(HashPlan plan) {
  plan.digest_bytes = core::slot_bytes;
  plan.has_later_stages = false;
  return plan;
}

std::vector<Recipe> later_recipes(const HashKind& kind) {
  std::vector<Recipe> recipes = kind.chain->recipes();
  recipes.push_back(hash_chain_recipe());
  return recipes;
}

View<std::uint8_t> allocate_slots(const Device& device, std::size_t count) {
  // Each stage's launch ends with the card half empty, which costs under 1% with this many.
  constexpr std::size_t most_bytes = std::size_t{256} << 20;
  const std::size_t room = std::min({most_bytes, device.runtime().memory_budget() / 8, device.info().largest_buffer});
  const std::size_t share = divide_up(count, divide_up(count, std::bit_floor(room / core::slot_bytes | 1)));
  // A search's pieces vary in size, and powers of two let them have one block of the pool.
  return device.allocate<std::uint8_t>(std::bit_ceil(share) * core::slot_bytes).first(share * core::slot_bytes);
}

void hash_by_chain(const Device& device, const HashPlan& plan, const View<const std::uint32_t>& words,
                   const Messages::Parts& messages, const View<std::uint8_t>& digests, const Verdict& verdict) {
  std::vector<Recipe> recipes = later_recipes(*plan.kind);
  recipes.push_back(batch_recipe(*plan.kind));
  build_side_by_side(device, recipes);

  const HashFunction first_stage(first_stage_of(plan));
  const std::size_t count = messages.shape.count;
  const auto room = allocate_slots(device, count);
  const std::size_t slice = room.size() / core::slot_bytes;
  for (std::size_t first = 0; first < count; first += slice) {
    const Messages::Parts part = slice_of(messages, first, std::min(slice, count - first));
    const auto slots = room.first(part.shape.count * core::slot_bytes);
    static_cast<void>(hash_batch(device, first_stage, words, part, slots));  // Its bad items are judged again below.
    plan.kind->chain->on_device(device, slots);
    take_digests(Program(device, hash_chain_recipe()), plan, messages, first, slots, digests, verdict);
  }
}

}  // namespace portakern::detail
