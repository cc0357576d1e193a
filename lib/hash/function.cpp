#include <portakern/hash_function.hpp>

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>

#include <fmt/format.h>

#include "host/text.hpp"
#include "lib/hash/plan.hpp"

namespace portakern {
namespace {

// The numbers of a text that is exactly they, with `separators` between them. One too large for any limit saturates.
std::optional<std::vector<unsigned>> numbers_between(std::string_view text, std::string_view separators) {
  std::vector<unsigned> numbers;
  for (std::size_t i = 0;; ++i) {
    unsigned number = std::numeric_limits<unsigned>::max();
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    if (end == text.data()) return std::nullopt;
    numbers.push_back(number);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    if (i == separators.size()) return text.empty() ? std::optional(numbers) : std::nullopt;
    if (!text.starts_with(separators[i])) return std::nullopt;
    text.remove_prefix(1);
  }
}

}  // namespace

HashFunction::HashFunction(const detail::HashPlan& plan) : plan_(std::make_shared<detail::HashPlan>(plan)) {}

const std::string& HashFunction::name() const { return plan_->name; }

std::size_t HashFunction::digest_size() const { return plan_->setup.digest_bytes; }

HashFunction HashFunction::parse(std::string_view name) {
  const std::string lower = detail::lower_case(name);
  if (lower == "sha256") return sha256();
  if (lower == "sha256d") return sha256d();

  constexpr std::string_view family = "cubehash";
  const std::string_view rest = lower.starts_with(family) ? std::string_view(lower).substr(family.size()) : "";
  if (const auto n = numbers_between(rest, "+/+-")) return cubehash({n->at(0), n->at(1), n->at(2), n->at(3), n->at(4)});
  if (const auto n = numbers_between(rest, "/-")) {
    const unsigned outer_rounds = 10 * std::min(n->at(0), CubeHashParameters::max_rounds);
    return cubehash({outer_rounds, n->at(0), n->at(1), outer_rounds, n->at(2)});
  }
  if (numbers_between(rest, "")) {
    throw BadArgument(fmt::format(
        "cubehash{0} names two functions: cubehash16/32-{0}, as in X11, and cubehash16+16/32+32-{0}; say which", rest));
  }
  throw BadArgument(
      fmt::format("'{}' is no hash function; give sha256, sha256d, cubehashR/B-H or cubehashI+R/B+F-H", name));
}

}  // namespace portakern
