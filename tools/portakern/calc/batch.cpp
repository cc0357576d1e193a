#include <algorithm>
#include <bit>
#include <map>

#include <fmt/format.h>

#include <portakern/short_integer.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/lines.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/calc/batch_reader.hpp"
#include "tools/portakern/calc/operations.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

using Limbs = std::vector<std::uint32_t>;
using Words = std::vector<std::string_view>;

constexpr std::string_view no_inverse = "none";
constexpr std::size_t most_lines = 1 << 16;
constexpr std::size_t most_text = std::size_t{64} << 20;

// Few widths make full batches.
std::size_t batch_width_for(std::size_t limbs) {
  return limbs <= 32 ? std::bit_ceil(std::max<std::size_t>(limbs, 8)) : (limbs + 31) / 32 * 32;
}

// Such as "a base, an exponent and a modulus".
std::string list_roles(const Operation& operation) {
  std::string list;
  for (const std::string_view role : operation.roles) {
    const char* joint = list.empty() ? "" : role == operation.roles.back() ? " and " : ", ";
    list += fmt::format("{}{} {}", joint, role.starts_with('e') ? "an" : "a", role);
  }
  return list;
}

// Nothing for numbers that only Integer takes, or refuses.
std::optional<std::vector<Limbs>> short_numbers_of(const Operation& operation, const Words& words) {
  std::vector<Limbs> numbers;
  for (std::size_t i = 0; i < words.size(); ++i) {
    auto number = naming(operation.roles[i], [&] { return ShortInteger::parse(words[i]); });
    if (!number || (number->negative && !operation.ignores_signs)) continue;
    if (!number->limbs.empty() || operation.roles[i] != "modulus") numbers.push_back(std::move(number->limbs));
  }
  return numbers.size() == words.size() ? std::optional(std::move(numbers)) : std::nullopt;
}

// Lines that wait for their results. Each width is a batch of its own, so that a wide line does not slow the others.
class Lines {
 public:
  Lines(const Device& device, const Operation& operation, bool hex)
      : device_(device), operation_(&operation), hex_(hex) {}

  void add(const Words& words) {
    if (words.size() != operation_->roles.size()) {
      throw BadArgument(fmt::format("give {}, and not {} word{}", list_roles(*operation_), words.size(),
                                    words.size() == 1 ? "" : "s"));
    }
    if (auto numbers = short_numbers_of(*operation_, words)) {
      std::size_t limbs = 0;
      for (std::size_t i = 0; i < words.size(); ++i) {
        if (!has_own_width(i)) limbs = std::max(limbs, (*numbers)[i].size());
      }
      batches_[batch_width_for(limbs)].push_back({results_.size(), std::move(*numbers)});
      results_.emplace_back();
      return;
    }
    Operands operands;
    for (const std::string_view word : words) operands.emplace_back(device_, word);
    const std::optional<Integer> result = operation_->apply(operands);
    results_.emplace_back(result ? operation_->text_of(*result, hex_) : no_inverse);
    text_size_ += results_.back().size();
  }

  [[nodiscard]] bool is_full() const { return results_.size() >= most_lines || text_size_ >= most_text; }

  std::string take_results() {
    for (const auto& [width, items] : batches_) solve(width, items);
    std::string text;
    for (const std::string& result : results_) text += result + '\n';
    *this = Lines(device_, *operation_, hex_);
    return text;
  }

 private:
  struct Item {
    std::size_t place;
    std::vector<Limbs> numbers;
  };

  [[nodiscard]] bool has_own_width(std::size_t role) const { return operation_->roles[role] == "exponent"; }

  void solve(std::size_t width, const std::vector<Item>& items) {
    Limbs all_results(items.size() * width);
    std::vector<std::uint8_t> found(items.size(), 1);
    BatchWork work{{}, all_results, found};
    std::vector<Limbs> columns(operation_->roles.size());
    for (std::size_t role = 0; role < columns.size(); ++role) {
      std::size_t limbs = has_own_width(role) ? 1 : width;
      for (const Item& item : items) limbs = std::max(limbs, item.numbers[role].size());
      columns[role].resize(items.size() * limbs);
      for (std::size_t i = 0; i < items.size(); ++i)
        std::ranges::copy(items[i].numbers[role], &columns[role][i * limbs]);
      work.operands.push_back({columns[role], limbs});
    }
    operation_->apply_to_batch(device_, work);
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto limbs = work.results.subspan(i * width, width);
      results_[items[i].place] =
          found[i] != 0 ? operation_->text_of(ShortInteger{{limbs.begin(), limbs.end()}}, hex_) : no_inverse;
    }
  }

  Device device_;
  const Operation* operation_;
  bool hex_;
  std::map<std::size_t, std::vector<Item>> batches_;
  std::vector<std::string> results_;
  std::size_t text_size_ = 0;
};

}  // namespace

int run_calc_batch(const CalcOptions& options) {
  const Operation& operation = find_operation(options.operation, true);
  Input input(options.batch.value_or("-"));
  Output output(options.output);
  output.protect_input(input);
  const Device device = open_chosen_device(options.device);
  ProgressLine progress(device, "B");
  LineReader reader(input);
  Lines lines(device, operation, options.hex);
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
