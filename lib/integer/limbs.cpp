#include <portakern/limbs.hpp>

#include <algorithm>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/region.hpp"
#include "kernels/integer.hpp"
#include "lib/integer/batch.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr std::uint32_t group_limbs = 1024;
// Each group of a sum's second launch may read all lower summaries, so there cannot be many.
constexpr std::size_t most_segments = 8192;
// Most numbers differ in their highest limbs, so a comparison starts with a short look.
constexpr std::size_t first_window = 2 * std::size_t{group_limbs};
constexpr std::size_t glanced_limbs = 256;

Grid grid_for(std::size_t limbs) { return {divide_up(limbs, group_limbs), 8.0 * group_limbs}; }

void add_or_subtract(const Program& program, const Operand& a, const Operand& b, bool subtract, const Result& result) {
  check_overlap(a, result);
  check_overlap(b, result);
  const SegmentedSum sum(program.device(), result);
  program.launch(sum.grid(8), kernels::limbs_add_segments{.a_count = count_of(a),
                                                          .a = a,
                                                          .b_count = count_of(b),
                                                          .b = b,
                                                          .subtract = subtract,
                                                          .segment_limbs = sum.segment_limbs,
                                                          .summaries = sum.summaries,
                                                          .count = sum.count,
                                                          .sum = result});
  sum.apply_carries(program);
}

void launch_extraction(const Program& program, const Batch& sources, std::int64_t position, std::size_t count,
                       std::size_t limbs, std::size_t stride, const Result& out) {
  program.launch(grid_for(count * limbs), kernels::limbs_shift{.sources = sources.numbers(),
                                                               .in = sources.view,
                                                               .skip = static_cast<std::uint32_t>(position >> 5),
                                                               .bits = static_cast<std::uint32_t>(position & 31),
                                                               .group_limbs = group_limbs,
                                                               .count = static_cast<std::uint32_t>(count * limbs),
                                                               .results = Batch{out, limbs, stride}.numbers(),
                                                               .out = out});
}

// The result is the bits of `a` from `position` on, which is negative for a left shift.
void extract(const Program& program, Operand a, std::int64_t position, const Result& result) {
  if (check_overlap(a, result)) {  // A group would read what another has written.
    const auto original = program.device().allocate<std::uint32_t>(a.size());
    program.device().copy(a, original);
    a = original;
  }
  launch_extraction(program, Batch::single(a), position, 1, result.size(), 0, result);
}

void launch_combination(const Program& program, const Operand& a, const Operand& b, unsigned table, const Result& out) {
  program.launch(grid_for(out.size()), kernels::limbs_combine{.a_count = count_of(a),
                                                              .a = a,
                                                              .b_count = count_of(b),
                                                              .b = b,
                                                              .table = table,
                                                              .group_limbs = group_limbs,
                                                              .count = count_of(out),
                                                              .out = out});
}

// All longer shifts give the same: zero.
std::int64_t bounded_shift(std::uint64_t bits) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(bits, 32 * limbs::max_count));
}

// As limbs_find_difference gives it.
std::uint32_t highest_difference(const Program& program, const Operand& a, const Operand& b) {
  const auto highest = program.device().allocate<std::uint32_t>(1);
  program.device().zero(highest);
  std::uint32_t end = std::max(count_of(a), count_of(b));
  for (std::size_t window = first_window; end > 0; window *= 256) {
    const auto begin = static_cast<std::uint32_t>(end - std::min<std::size_t>(end, window));
    program.launch(grid_for(end - begin), kernels::limbs_find_difference{.a_count = count_of(a),
                                                                         .a = a,
                                                                         .b_count = count_of(b),
                                                                         .b = b,
                                                                         .begin = begin,
                                                                         .end = end,
                                                                         .group_limbs = group_limbs,
                                                                         .highest = highest});
    if (const std::uint32_t found = program.device().download(highest).at(0)) return found;
    end = begin;
  }
  return 0;
}

// A carry crosses a whole segment of ones, and the sum is shifted, has a limb inverted, and is compared.
bool limbs_give_known_answer(const Program& program) {
  const Device& device = program.device();
  const auto ones = device.upload(std::vector<std::uint32_t>(group_limbs + 1, ~0U));
  const auto sum = device.allocate<std::uint32_t>(group_limbs + 2);
  add_or_subtract(program, ones, ones.first(1), false, sum);
  extract(program, sum, -5, sum);
  launch_combination(program, sum, ones.first(1), 0b0110, sum);
  std::vector<std::uint32_t> expected(sum.size());
  expected.front() = 63;
  expected[1] = 31;
  expected.back() = 32;
  return device.download(sum) == expected && highest_difference(program, sum, ones) == 2 * sum.size() + 1;
}

}  // namespace

Recipe detail::limbs_recipe() { return {"limbs", source_of("cl/integer/linear.cl"), limbs_give_known_answer}; }

std::uint32_t detail::count_of(const Operand& number) {
  if (number.size() > limbs::max_count) {
    throw LimitExceeded(fmt::format("a number has {} limbs; the limit is 2^30", number.size()));
  }
  return static_cast<std::uint32_t>(number.size());
}

void detail::extract_bits(const Device& device, const Batch& sources, std::int64_t position, std::size_t count,
                          std::size_t limbs, std::size_t stride, const Result& out) {
  launch_extraction(Program(device, limbs_recipe()), sources, position, count, limbs, stride, out);
}

void detail::combine_bits(const Device& device, const Operand& a, const Operand& b, unsigned table, const Result& out) {
  launch_combination(Program(device, limbs_recipe()), a, b, table, out);
}

SegmentedSum::SegmentedSum(const Device& device, const Result& result)
    : sum(result),
      count(count_of(result)),
      segment_limbs(
          static_cast<std::uint32_t>(round_up(std::max<std::size_t>(divide_up(count, most_segments), 1), group_limbs))),
      summaries(device.allocate<std::uint32_t>(divide_up(count, segment_limbs))) {}

void SegmentedSum::apply_carries(const Program& program) const {
  if (summaries.size() <= 1) return;
  program.launch(grid(1), kernels::limbs_apply_carries{
                              .segment_limbs = segment_limbs, .summaries = summaries, .count = count, .sum = sum});
}

void limbs::add(const Device& device, const Operand& a, const Operand& b, const Result& sum) {
  add_or_subtract(Program(device, limbs_recipe()), a, b, false, sum);
}

void limbs::subtract(const Device& device, const Operand& a, const Operand& b, const Result& difference) {
  add_or_subtract(Program(device, limbs_recipe()), a, b, true, difference);
}

void limbs::shift_left(const Device& device, const Operand& a, std::uint64_t bits, const Result& result) {
  extract(Program(device, limbs_recipe()), a, -bounded_shift(bits), result);
}

void limbs::shift_right(const Device& device, const Operand& a, std::uint64_t bits, const Result& result) {
  extract(Program(device, limbs_recipe()), a, bounded_shift(bits), result);
}

void limbs::copy(const Device& device, const Operand& a, std::size_t offset, const Result& result) {
  shift_left(device, a, 32 * std::min(offset, max_count), result);
}

std::strong_ordering limbs::compare(const Device& device, const Operand& a, const Operand& b) {
  const std::uint32_t found = highest_difference(Program(device, limbs_recipe()), a, b);
  if (found == 0) return std::strong_ordering::equal;
  return found % 2 == 1 ? std::strong_ordering::greater : std::strong_ordering::less;
}

std::size_t limbs::significant_count(const Device& device, const Operand& a) {
  // Most results have few leading zeros, and one read takes half the time of a search.
  const std::size_t unread = count_of(a) - std::min(a.size(), glanced_limbs);
  std::vector<std::uint32_t> highest = device.download(a.subview(unread));
  while (!highest.empty() && highest.back() == 0) highest.pop_back();
  if (!highest.empty() || unread == 0) return unread + highest.size();
  return highest_difference(Program(device, limbs_recipe()), a.first(unread), {}) / 2;
}

}  // namespace portakern
