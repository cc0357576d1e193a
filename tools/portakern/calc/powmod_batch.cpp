#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include <portakern/integer.hpp>

#include "lib/integer/literal.hpp"
#include "lib/modular/waves.hpp"
#include "tools/common/exit_status.hpp"
#include "tools/common/lines.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

using Limbs = std::vector<std::uint32_t>;
using Words = std::array<std::string_view, 3>;

constexpr std::array roles{"base", "exponent", "modulus"};
constexpr std::size_t most_lines = 1 << 16;
constexpr std::size_t most_text = std::size_t{64} << 20;

Words words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (line = trimmed(line); !line.empty(); line = trimmed(line.substr(words.back().size()))) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
  }
  if (words.size() == roles.size()) return {words[0], words[1], words[2]};
  throw BadArgument(fmt::format("give a base, an exponent and a modulus, with blanks between them, and not {} word{}",
                                words.size(), words.size() == 1 ? "" : "s"));
}

// Nothing for numbers that only Integer takes, or refuses.
std::optional<std::array<Limbs, 3>> short_numbers_of(const Words& words) {
  std::array<Limbs, 3> numbers;
  bool are_short = true;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto literal = naming(roles.at(i), [&] { return detail::scan_literal(words.at(i)); });
    are_short = are_short && !literal.negative && literal.digits.size() <= detail::short_number_digits;
    if (are_short) numbers.at(i) = detail::limbs_of(literal);
    are_short = are_short && numbers.at(i).size() <= max_modular_width;
  }
  return are_short && !numbers[2].empty() ? std::optional(numbers) : std::nullopt;
}

// Lines that wait for their results. Each width is a batch of its own, so that a wide line does not slow the others.
class Lines {
 public:
  Lines(const Device& device, bool hex) : device_(device), hex_(hex) {}

  void add(std::string_view line) {
    const Words words = words_of(line);
    if (auto numbers = short_numbers_of(words)) {
      const std::size_t width = detail::padded_width(std::max((*numbers)[0].size(), (*numbers)[2].size()));
      batches_[width].push_back({results_.size(), std::move(*numbers)});
      results_.emplace_back();
      return;
    }
    const Integer result = powmod({device_, words[0]}, {device_, words[1]}, {device_, words[2]});
    results_.push_back(hex_ ? result.to_hex() : result.to_string());
    text_size_ += results_.back().size();
  }

  [[nodiscard]] bool is_full() const { return results_.size() >= most_lines || text_size_ >= most_text; }

  std::string take_results() {
    for (const auto& [width, items] : batches_) solve(width, items);
    std::string text;
    for (const std::string& result : results_) text += result + '\n';
    *this = Lines(device_, hex_);
    return text;
  }

 private:
  struct Item {
    std::size_t place;
    std::array<Limbs, 3> numbers;
  };

  void solve(std::size_t width, const std::vector<Item>& items) {
    std::array<std::size_t, 3> widths{width, 1, width};
    for (const Item& item : items) widths[1] = std::max(widths[1], item.numbers[1].size());
    std::array<Limbs, 3> all;
    for (std::size_t role = 0; role < all.size(); ++role) {
      all.at(role).resize(items.size() * widths.at(role));
      for (std::size_t i = 0; i < items.size(); ++i)
        std::ranges::copy(items[i].numbers.at(role), &all.at(role)[i * widths.at(role)]);
    }
    powmod(device_, {all[0], width}, {all[1], widths[1]}, {all[2], width}, all[0]);
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto limbs = std::span(all[0]).subspan(i * width, width);
      results_[items[i].place] = hex_ ? detail::hex_text(limbs) : detail::decimal_text(limbs);
    }
  }

  Device device_;
  bool hex_;
  std::map<std::size_t, std::vector<Item>> batches_;
  std::vector<std::string> results_;
  std::size_t text_size_ = 0;
};

}  // namespace

int run_powmod_batch(const CalcOptions& options) {
  if (options.operation != "powmod") throw BadArgument(fmt::format("--batch is for powmod, not {}", options.operation));
  const Device device = open_chosen_device(options.device);
  Input input(options.batch.value_or("-"));
  Output output(options.output);
  ProgressLine progress(device, "B");
  LineReader reader(input);
  Lines lines(device, options.hex);
  const auto print_results = [&] {
    const std::string text = lines.take_results();
    progress.clear();
    output.write(text);
  };
  while (const auto line = reader.read_line()) {
    try {
      if (!trimmed(*line).empty()) lines.add(*line);
    } catch (const BadArgument& error) {
      print_results();
      throw BadArgument(fmt::format("{}: {}", reader.where(), error.what()));
    }
    if (!lines.is_full()) continue;
    print_results();
    progress.show(static_cast<double>(reader.bytes_read()), static_cast<double>(input.size()));
  }
  print_results();
  output.commit();
  return done;
}

}  // namespace portakern::tools
