#include "lib/integer/decimal.hpp"

#include <bit>
#include <vector>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/process.hpp"
#include "kernels/integer.hpp"
#include "lib/integer/checks.hpp"
#include "lib/integer/multiply.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

constexpr std::size_t most_leaf_digits = 9 * SHORT_LIMBS;  // With 64 spare bits, they fill a leaf.
constexpr double operations_per_digit = 20;

// 2^levels equal leaves, which together have a few more digits than were asked for.
struct Tree {
  explicit Tree(std::size_t digits)
      : levels(static_cast<unsigned>(std::bit_width(divide_up(digits, most_leaf_digits) - 1))),
        leaf_digits(divide_up(digits, leaves())) {}

  [[nodiscard]] std::size_t leaves() const { return std::size_t{1} << levels; }
  /// In a node that is `level` levels above the leaves.
  [[nodiscard]] std::size_t digits_at(unsigned level) const { return leaf_digits << level; }
  [[nodiscard]] std::size_t limbs_at(unsigned level, double spare_bits = 0) const {
    return limbs_for(static_cast<double>(digits_at(level)) * log2_of_ten + spare_bits);
  }
  [[nodiscard]] std::size_t fraction_limbs_at(unsigned level) const { return round_up(limbs_at(level, 64), 4); }

  unsigned levels;
  std::size_t leaf_digits;
};

// 5^digits_at(level), for each level below the root. The matching powers of two are shifts.
std::vector<Operand> powers_of_five(const Device& device, const Tree& tree) {
  std::vector<Operand> powers;
  for (unsigned level = 0; level < tree.levels; ++level) {
    const std::size_t limbs = limbs_for(static_cast<double>(tree.digits_at(level)) * (log2_of_ten - 1));
    powers.push_back(level == 0 ? pow(Integer(device, 5), tree.leaf_digits).limbs()
                                : product(device, powers.back(), powers.back(), limbs));
  }
  return powers;
}

Batch split_fractions(const Device& device, const Tree& tree, unsigned level, const Batch& nodes,
                      const Operand& power) {
  const std::size_t count = tree.leaves() >> (level + 1);
  const std::size_t limbs = tree.fraction_limbs_at(level);
  const std::size_t point = 32 * nodes.limbs - tree.digits_at(level);  // Of the product with the power of five.
  const Batch behind_point{nodes.view, divide_up(point, 32), nodes.stride};
  const Batch scaled = products(device, behind_point, Batch::single(power), count, behind_point.limbs + power.size());

  const Result halves = device.allocate<std::uint32_t>(2 * count * limbs);
  extract_bits(device, nodes, static_cast<std::int64_t>(32 * (nodes.limbs - limbs)), count, limbs, 2 * limbs, halves);
  extract_bits(device, scaled, static_cast<std::int64_t>(point - 32 * limbs), count, limbs, 2 * limbs,
               halves.subview(limbs));
  return {halves, limbs, limbs};
}

Grid leaf_grid(const Program& program, std::size_t leaves) {
  return program.grid_for(leaves, operations_per_digit * most_leaf_digits);
}

// Returns each leaf's doubt.
std::vector<std::uint8_t> print_leaves(const Program& program, const Batch& leaves, std::size_t digits,
                                       std::span<char> text) {
  const std::size_t count = text.size() / digits;
  const auto doubts = program.device().allocate<std::uint8_t>(count);
  Pipeline pipeline(program.device());
  const std::size_t at_once = divide_up(pipeline.chunk_size() + 1, digits);
  for (std::size_t first = 0; first < count; first += at_once) {
    const std::size_t chunk = std::min(at_once, count - first);
    pipeline.push({}, std::as_writable_bytes(text.subspan(first * digits, chunk * digits)),
                  [&](auto, const auto& output) {
                    program.launch(leaf_grid(program, chunk),
                                   kernels::decimal_print_leaves{.leaf_count = static_cast<std::uint32_t>(chunk),
                                                                 .limbs = static_cast<std::uint32_t>(leaves.limbs),
                                                                 .fractions = leaves.from(first).view,
                                                                 .digits = static_cast<std::uint32_t>(digits),
                                                                 .text = output,
                                                                 .doubt = doubts.subview(first)});
                  });
  }
  pipeline.finish();
  return program.device().download(doubts);
}

// Cutting a fraction short turns ...5000 into ...4999. A leaf in doubt saw nines behind its end. If the next leaf,
// already settled, starts low instead, those nines were zeros, and the leaf is one too low.
void settle_doubts(const std::vector<std::uint8_t>& doubts, std::size_t digits, std::span<char> text) {
  for (std::size_t next = doubts.size() - 1; next > 0; --next) {
    if (doubts[next - 1] == 0 || text[next * digits] >= '5') continue;
    for (std::size_t at = next * digits; at-- > (next - 1) * digits && ++text[at] > '9';) text[at] = '0';
  }
}

Batch parse_leaves(const Program& program, const Tree& tree, std::string_view text) {
  const std::size_t limbs = tree.limbs_at(0);
  const Result leaves = program.device().allocate<std::uint32_t>(tree.leaves() * limbs);
  program.device().zero(leaves);
  Pipeline pipeline(program.device());
  const std::size_t at_once = divide_up(pipeline.chunk_size() + 1, tree.leaf_digits);
  for (std::size_t first = 0; !text.empty(); first += at_once) {
    const auto chunk = std::span(text).last(std::min(at_once * tree.leaf_digits, text.size()));
    text.remove_suffix(chunk.size());
    pipeline.push({std::as_bytes(chunk)}, {}, [&](auto inputs, const auto&) {
      program.launch(leaf_grid(program, divide_up(chunk.size(), tree.leaf_digits)),
                     kernels::decimal_parse_leaves{.length = static_cast<std::uint32_t>(chunk.size()),
                                                   .text = inputs[0],
                                                   .digits = static_cast<std::uint32_t>(tree.leaf_digits),
                                                   .limbs = static_cast<std::uint32_t>(limbs),
                                                   .leaves = leaves.subview(first * limbs)});
    });
  }
  pipeline.finish();
  return {leaves, limbs, limbs};
}

// 2^64 - 1 comes in, and goes out as a fraction, which is 1 - 5.42e-20.
bool decimal_gives_known_answer(const Program& program) {
  const Batch ones = parse_leaves(program, Tree(20), "18446744073709551615");
  std::string text(22, ' ');
  print_leaves(program, {ones.view, 2, 2}, text.size(), text);
  return program.device().download(ones.view) == std::vector<std::uint32_t>{~0U, ~0U, 0} &&
         text == "9999999999999999999457";
}

}  // namespace

Recipe decimal_recipe() { return {"decimal", source_of("cl/integer/decimal.cl"), decimal_gives_known_answer}; }

DecimalWriter::DecimalWriter(const Device& device, std::string_view prefix, std::size_t digits)
    : device_(device), prefix_size_(prefix.size()), digits_(digits) {
  // The system takes about as long to map fresh memory as a GPU takes to fill it with digits.
  const Tree tree(digits);
  text_ = std::async(digits > 1 << 20 ? std::launch::async | std::launch::deferred : std::launch::deferred,
                     [start = std::string(prefix), size = prefix.size() + tree.digits_at(tree.levels)] {
                       std::string text = start;
                       text.reserve(size);
                       prefer_huge_pages(text.data(), size);
                       text.resize(size, '0');
                       return text;
                     });
}

std::size_t DecimalWriter::fraction_limbs() const {
  const Tree tree(digits_);
  return tree.fraction_limbs_at(tree.levels);
}

std::string DecimalWriter::write(const Operand& fraction, const std::function<void(double)>& on_level) {
  const Tree tree(digits_);
  Batch nodes{fraction, fraction_limbs(), fraction_limbs()};
  for (auto powers = powers_of_five(device_, tree); !powers.empty(); powers.pop_back()) {
    const auto level = static_cast<unsigned>(powers.size() - 1);
    nodes = split_fractions(device_, tree, level, nodes, powers.back());
    if (on_level) on_level(1 - (level + 1.0) / (tree.levels + 1));
  }
  std::string text = text_.get();
  const auto decimals = std::span(text).subspan(prefix_size_);
  settle_doubts(print_leaves(Program(device_, decimal_recipe()), nodes, tree.leaf_digits, decimals), tree.leaf_digits,
                decimals);
  text.resize(prefix_size_ + digits_);
  return text;
}

Integer parse_decimal(const Device& device, std::string_view digits) {
  const Tree tree(digits.size());
  check_integer_fits(device, static_cast<double>(digits.size()) * log2_of_ten);
  Batch nodes = parse_leaves(Program(device, decimal_recipe()), tree, digits);
  const std::vector<Operand> powers = powers_of_five(device, tree);
  for (unsigned level = 0; level < tree.levels; ++level) {
    const Result power_of_ten = device.allocate<std::uint32_t>(nodes.limbs);
    limbs::shift_left(device, powers[level], tree.digits_at(level), power_of_ten);
    nodes = products(device, nodes.odd(), Batch::single(power_of_ten), tree.leaves() >> (level + 1),
                     tree.limbs_at(level + 1), nodes.even());
  }
  return Integer::take(device, nodes.front(), false);
}

}  // namespace portakern::detail
