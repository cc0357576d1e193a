#include "lib/search/segment.hpp"

#include <algorithm>
#include <limits>

#include "host/arithmetic.hpp"
#include "lib/hash/tree.hpp"

namespace portakern::detail {
namespace {

std::uint64_t power(std::uint64_t base, std::size_t exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

}  // namespace

Segment::Segment(const CheckedPuzzle& puzzle, std::uint64_t nonce)
    : plan(puzzle.given().function.plan()), start(puzzle.after_prefix()) {
  const NonceFormat format = puzzle.given().nonce.format;
  const bool lowest_first = format == NonceFormat::little_endian;
  const std::uint32_t radix = format == NonceFormat::decimal ? 10 : format == NonceFormat::hex ? 16 : 256;
  const bool is_text = radix != 256;

  std::vector<std::uint8_t> rest = puzzle.encoded(nonce);
  const std::size_t symbols = std::min<std::size_t>(rest.size(), is_text ? 8 : 4);
  const std::uint64_t span = power(radix, symbols);
  origin = nonce - nonce % span;
  first = is_text && origin == 0 && symbols > 1 ? span / radix : origin;
  last = origin + std::min(span - 1, std::numeric_limits<std::uint64_t>::max() - origin);

  const std::size_t fixed_symbols = lowest_first ? 0 : rest.size() - symbols;
  start.update(std::span(rest).first(fixed_symbols));
  rest.erase(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(fixed_symbols));
  std::fill_n(rest.begin(), symbols, is_text ? '0' : '\0');
  rest.insert(rest.end(), puzzle.given().suffix.begin(), puzzle.given().suffix.end());
  if (plan.kind->tree != nullptr) plan = plan.kind->tree->fix_constant_chunks(plan, start, rest, symbols);
  for (const std::uint32_t word : start.closing_words(rest)) entries.insert(entries.end(), {word, 0, 0, 0});

  message_bits = static_cast<std::uint32_t>(start.bits_with(rest.size()));

  const std::size_t block_bytes = plan.block_bytes();
  const bool big_endian = plan.kind->on_host.big_endian;
  const std::size_t block_words = round_up(block_bytes, 32) / 4;
  shape = {static_cast<std::uint32_t>(entries.size() / core::entry_words / block_words), radix,
           big_endian == lowest_first ? 1U : 0U, puzzle.leads_with_last_word() ? 1U : 0U};

  const auto shift_at = [&](std::size_t place) { return 8 * (big_endian ? 3 - place % 4 : place % 4); };
  for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
    const std::size_t place = start.pending() + (lowest_first ? symbol : symbols - 1 - symbol);
    const std::size_t in_block = place % block_bytes;
    const auto entry =
        std::span(entries).subspan(core::entry_words * (place / block_bytes * block_words + in_block / 4));
    entry[symbol < 4 ? core::entry_low_mask : core::entry_high_mask] |= 0xffU << shift_at(in_block);
    if (symbol == 0) rotation = static_cast<std::uint32_t>(shift_at(place) + 8 * shape.reversed);
    if (symbol >= (is_text ? 2 : 1)) continue;
    entry[core::entry_turn_mask] |= 0xffU << shift_at(in_block);
    turn_words |= std::uint64_t{1} << in_block / 4;
  }
}

}  // namespace portakern::detail
