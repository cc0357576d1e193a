#include "lib/hash/short.hpp"

#include <algorithm>

#include "kernels/hash.hpp"
#include "lib/hash/batch.hpp"
#include "lib/hash/engine.hpp"
#include "lib/recipes.hpp"

namespace portakern::detail {
namespace {

// As pad_block reads it.
std::vector<std::uint32_t> padding_table(const HashPlan& plan, std::size_t longest) {
  std::vector<std::uint32_t> table;
  const std::vector<std::uint8_t> zeros(plan.lead_bytes + longest);
  std::vector<std::uint8_t> ones(plan.lead_bytes);
  ones.resize(zeros.size(), 0xff);
  for (std::size_t size = 0; size <= zeros.size(); ++size) {
    const HashWords padding = plan.kind->on_host.pad(plan, 0, std::span(zeros).first(size), 8 * size);
    const HashWords full = plan.kind->on_host.pad(plan, 0, std::span(ones).first(size), 8 * size);
    const std::size_t row_words = 4 * (4 * padding.size() + 1);
    table.resize(padding.size() / 2 * row_words);
    for (std::size_t i = 0; i < padding.size(); ++i) {
      const std::size_t place = i / 4 * 2 * row_words + 4 * size + i % 4;
      table[place] = full[i] ^ padding[i];
      table[place + row_words] = padding[i];
    }
  }
  return table;
}

View<std::uint32_t> launch(const Program& program, const HashPlan& plan, const View<const std::uint32_t>& words,
                           const Messages::Parts& messages, std::size_t longest, const View<std::uint8_t>& digests,
                           const Verdict& verdict) {
  std::vector<std::uint32_t> words_to_send = padding_table(plan, longest);
  words_to_send.push_back(0);
  const View<std::uint32_t> sent(program.device().runtime().send<std::uint32_t>(words_to_send).region());
  const auto paddings = sent.first(sent.size() - 1);
  auto some_left = sent.subview(paddings.size());
  program.launch(
      program.grid_for(divide_up(messages.shape.count, program.variant().word_lanes), plan.operations_for(1)),
      kernels::hash_single_blocks{.parameters = plan.parameters,
                                  .one = 1U,
                                  .lead_bytes = plan.lead_bytes,
                                  .digest_bytes = static_cast<std::uint32_t>(plan.digest_bytes),
                                  .layout = layout_of(plan, messages),
                                  .longest = static_cast<std::uint32_t>(longest),
                                  .size = messages.bytes.size(),
                                  .words = words,
                                  .bytes = messages.bytes,
                                  .offsets = messages.offsets,
                                  .validity = messages.validity,
                                  .paddings = paddings.as<std::uint8_t>(),
                                  .digests = digests,
                                  .some_left = some_left,
                                  .verdict = verdict.word()});
  return some_left;
}

bool short_hash_gives_known_answer(const Program& program, const HashFunction& function) {
  const Device& device = program.device();
  const auto bytes = counting_bytes(100, 1);
  const auto messages = Messages::column(device.upload(bytes), device.upload(std::array{5, 42, 90}));
  const auto digests = device.allocate<std::uint8_t>(2 * function.digest_size());
  launch(program, function.plan(), send_words(device, function.plan(), function.plan().words), messages.parts(), 48,
         digests, Verdict(device, {}));

  auto expected = Hasher(function).update(std::span(bytes).subspan(5, 37)).finish();
  std::ranges::copy(Hasher(function).update(std::span(bytes).subspan(42, 48)).finish(), std::back_inserter(expected));
  return device.download(digests) == expected;
}

}  // namespace

Recipe short_recipe(const HashKind& kind) {
  return {fmt::format("{}-short", kind.name),
          [&kind](const Variant& variant) { return program_text(variant, "cl/hash/short.cl", {hash_file(kind)}); },
          [&kind](const Program& program) { return short_hash_gives_known_answer(program, kind.sample()); }};
}

bool suits_short_kernel(const Device& device, const HashPlan& plan, std::size_t count, std::size_t longest) {
  constexpr std::size_t least_count = 1 << 16;
  constexpr std::size_t least_turns = 16;
  const std::size_t lanes = std::size_t{device.runtime().traits().variant.group_size} * device.info().compute_units;
  return plan.kind->has_short_kernel && plan.blocks_for(8 * longest) == 1 &&
         count >= std::max(least_count, least_turns * lanes);
}

std::size_t longest_single_block(const HashPlan& plan) {
  return plan.block_bytes() - plan.lead_bytes - divide_up(plan.padding_bits(), 8);
}

View<std::uint32_t> hash_single_blocks(const Device& device, const HashPlan& plan,
                                       const View<const std::uint32_t>& words, const Messages::Parts& messages,
                                       std::size_t longest, const View<std::uint8_t>& digests, const Verdict& verdict) {
  return launch(Program(device, short_recipe(*plan.kind)), plan, words, messages, longest, digests, verdict);
}

}  // namespace portakern::detail
