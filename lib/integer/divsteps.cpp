#include "lib/integer/divsteps.hpp"

#include "host/arithmetic.hpp"
#include "kernels/integer.hpp"
#include "lib/integer/batch.hpp"
#include "lib/integer/bits.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

constexpr unsigned digit_bits = core::divstep_digit_bits;
constexpr std::size_t most_rounds = core::most_divstep_digits - 1;

// The limbs of the digits' value times `sign`, modulo the digits' range.
std::vector<std::uint32_t> limbs_of_digits(std::span<const std::int32_t> digits, int sign) {
  std::vector<std::uint32_t> limbs(divide_up(digits.size() * digit_bits, 32) + 1);
  std::int64_t carry = 0;
  for (std::size_t i = 0; i < digits.size(); ++i, carry >>= digit_bits) {
    carry += std::int64_t{sign} * digits[i];
    const std::uint64_t placed = static_cast<std::uint64_t>(carry & core::divstep_digit_mask) << i * digit_bits % 32;
    limbs[i * digit_bits / 32] |= static_cast<std::uint32_t>(placed);
    limbs[i * digit_bits / 32 + 1] |= static_cast<std::uint32_t>(placed >> 32);
  }
  return limbs;
}

// The value is far within the digits' range, so the highest bit is its sign.
Integer entry_of(const Device& device, std::span<const std::int32_t> digits) {
  const std::vector<std::uint32_t> limbs = limbs_of_digits(digits, 1);
  const std::size_t highest = digits.size() * digit_bits - 1;
  const bool negative = (limbs[highest / 32] >> highest % 32 & 1) != 0;
  return Integer::from_limbs(device, negative ? limbs_of_digits(digits, -1) : limbs, negative);
}

Jump launch_rounds(const Program& program, std::size_t rounds, std::int32_t delta, const Column& f_and_g) {
  const Device& device = program.device();
  const auto& [f, g] = f_and_g;
  const std::size_t digits = rounds + 1;
  const auto out = device.allocate<std::int32_t>(4 * digits + 1);
  program.launch({1, 100.0 * static_cast<double>(digits * digits)},
                 kernels::run_divsteps{.delta = static_cast<std::uint32_t>(delta),
                                       .digits = static_cast<std::uint32_t>(digits),
                                       .f_is_negative = f.sign() < 0,
                                       .f_count = count_of(f.limbs()),
                                       .f = f.limbs(),
                                       .g_is_negative = g.sign() < 0,
                                       .g_count = count_of(g.limbs()),
                                       .g = g.limbs(),
                                       .out = out.as<std::uint32_t>()});
  const std::vector<std::int32_t> words = device.download(out);
  const auto entry = [&](std::size_t i) { return entry_of(device, std::span(words).subspan(i * digits, digits)); };
  return {{entry(0), entry(2)}, {entry(1), entry(3)}, rounds * digit_bits, words.back()};
}

bool divsteps_give_known_answer(const Program& program) {
  const Device& device = program.device();
  const Jump jump = launch_rounds(program, 2, 1, {{device, 1'000'003}, {device, -65'537}});
  return jump.delta == 37 && static_cast<std::int64_t>(jump.left.upper) == -279'666'753'536 &&
         static_cast<std::int64_t>(jump.right.upper) == 130'655'715'328 &&
         static_cast<std::int64_t>(jump.left.lower) == -65'537 &&
         static_cast<std::int64_t>(jump.right.lower) == -1'000'003;
}

}  // namespace

Recipe divsteps_recipe() { return {"divsteps", source_of("cl/integer/divsteps.cl"), divsteps_give_known_answer}; }

Column Jump::times(const Column& column) const {
  return {left.upper * column.upper + right.upper * column.lower,
          left.lower * column.upper + right.lower * column.lower};
}

Column Jump::advance(const Column& f_and_g) const {
  const auto [f, g] = times(f_and_g);
  return {shift_exactly(f, steps), shift_exactly(g, steps)};
}

Jump find_jump(std::uint64_t steps, std::int32_t delta, const Column& f_and_g) {
  const std::size_t rounds = divide_up(steps, digit_bits);
  if (rounds <= most_rounds)
    return launch_rounds(Program(f_and_g.upper.device(), divsteps_recipe()), rounds, delta, f_and_g);
  steps = rounds * digit_bits;
  const Column low{low_part(f_and_g.upper, steps), low_part(f_and_g.lower, steps)};
  const Jump first = find_jump(divide_up(rounds, most_rounds) / 2 * most_rounds * digit_bits, delta, low);
  const Jump second = find_jump(steps - first.steps, first.delta, first.advance(low));
  return {second.times(first.left), second.times(first.right), steps, second.delta};
}

}  // namespace portakern::detail
