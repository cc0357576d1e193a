#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include <fmt/format.h>

#include <portakern/integer.hpp>
#include <portakern/modular.hpp>
#include <portakern/short_integer.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/lines.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/calc/batch_reader.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

using Limbs = std::vector<std::uint32_t>;
using Words = std::vector<std::string_view>;

constexpr std::array roles{"base", "exponent", "modulus"};
constexpr std::size_t most_lines = 1 << 16;
constexpr std::size_t most_text = std::size_t{64} << 20;

// Few widths make full batches. These are the ones that docs/integers.md lists, so none is padded twice.
std::size_t batch_width_for(std::size_t limbs) {
  return limbs <= 32 ? std::bit_ceil(std::max<std::size_t>(limbs, 8)) : (limbs + 31) / 32 * 32;
}

// Nothing for numbers that only Integer takes, or refuses.
std::optional<std::array<Limbs, 3>> short_numbers_of(const Words& words) {
  std::array<Limbs, 3> numbers;
  bool are_short = true;
  for (std::size_t i = 0; i < words.size(); ++i) {
    auto number = naming(roles.at(i), [&] { return ShortInteger::parse(words.at(i)); });
    are_short = are_short && number && !number->negative;
    if (are_short) numbers.at(i) = std::move(number->limbs);
  }
  return are_short && !numbers[2].empty() ? std::optional(numbers) : std::nullopt;
}

// Lines that wait for their results. Each width is a batch of its own, so that a wide line does not slow the others.
class Lines {
 public:
  Lines(const Device& device, bool hex) : device_(device), hex_(hex) {}

  void add(const Words& words) {
    if (words.size() != roles.size()) {
      throw BadArgument(fmt::format("give a base, an exponent and a modulus, and not {} word{}", words.size(),
                                    words.size() == 1 ? "" : "s"));
    }
    if (auto numbers = short_numbers_of(words)) {
      const std::size_t width = batch_width_for(std::max((*numbers)[0].size(), (*numbers)[2].size()));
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
      const ShortInteger result{{limbs.begin(), limbs.end()}};
      results_[items[i].place] = hex_ ? result.to_hex() : result.to_string();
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
  Input input(options.batch.value_or("-"));
  Output output(options.output);
  output.protect_input(input);
  const Device device = open_chosen_device(options.device);
  ProgressLine progress(device, "B");
  LineReader reader(input);
  Lines lines(device, options.hex);
  const auto print_results = [&] {
    const std::string text = lines.take_results();
    progress.clear();
    output.write(text);
  };
  BatchReader items(reader);
  for (bool has_more = true; has_more;) {
    try {
      while (has_more && !lines.is_full()) {
        const auto words = items.read_item();
        has_more = words.has_value();
        if (words) naming([&] { return reader.where(); }, [&] { lines.add(*words); });
      }
    } catch (const std::exception&) {
      print_results();
      throw;
    }
    print_results();
    if (has_more) progress.show(static_cast<double>(reader.bytes_read()), static_cast<double>(input.size()));
  }
  output.commit();
  return done;
}

}  // namespace portakern::tools
