#include "lib/integer/literal.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include <fmt/format.h>

#include <portakern/error.hpp>

namespace portakern::detail {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::int64_t largest_exponent = 1'000'000'000'000'000'000;

bool is_digit(char c, bool hex) {
  return (c >= '0' && c <= '9') || (hex && ((c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F')));
}

std::string_view advice_on(char c, bool hex) {
  if (c == ',' || c == '\'' || (c == '.' && !hex)) return "; leave out separators of thousands, or write _ for them";
  if (static_cast<unsigned char>(c) > 127) return "; write plain ASCII, with no typographic space or minus";
  return !hex && is_digit(c, true) ? "; a hex number starts with 0x" : "";
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) { skip_blanks(); }

  bool take(std::string_view word) {
    const bool found = text_.substr(index_).starts_with(word);
    if (found) index_ += word.size();
    return found;
  }

  /// Appends them, and returns how many there were.
  std::size_t take_digits(bool hex, std::string& digits) {
    const std::size_t before = digits.size();
    for (; index_ < text_.size(); ++index_) {
      const char c = text_[index_];
      if (is_digit(c, hex)) {
        digits += c;
      } else if (c != '_' && blanks.find(c) == std::string_view::npos && !is_at_wrap()) {
        break;
      }
    }
    return digits.size() - before;
  }

  std::optional<std::int64_t> take_exponent() {
    const std::size_t start = index_;
    if (!take("e") && !take("E")) return std::nullopt;
    const bool negative = take("-");
    if (!negative) take("+");
    if (index_ == text_.size() || !is_digit(text_[index_], false)) refuse_at(start, false);
    std::int64_t size = 0;
    const auto [end, error] = std::from_chars(&text_[index_], text_.data() + text_.size(), size);
    if (error != std::errc() || size > largest_exponent) {
      throw LimitExceeded("the number's exponent is over 10^18, which is far past the limit");
    }
    index_ = static_cast<std::size_t>(end - text_.data());
    return negative ? -size : size;
  }

  void expect_end(bool hex) {
    skip_blanks();
    if (index_ == text_.size()) return;
    if (is_digit(text_[index_], false)) throw BadArgument("more digits follow the exponent; give one number");
    refuse_at(index_, hex);
  }

 private:
  void skip_blanks() { index_ = std::min(text_.find_first_not_of(blanks, index_), text_.size()); }

  // bc and dc put a backslash before each line end within a number.
  [[nodiscard]] bool is_at_wrap() const {
    return text_.substr(index_).starts_with("\\\n") || text_.substr(index_).starts_with("\\\r\n");
  }

  [[noreturn]] void refuse_at(std::size_t index, bool hex) const {
    const std::string_view before = text_.substr(0, index);
    const std::size_t column = index - (before.rfind('\n') + 1) + 1;
    const auto line = std::ranges::count(before, '\n') + 1;
    const char c = text_[index];
    const auto byte = static_cast<unsigned char>(c);
    throw BadArgument(fmt::format(
        "{} at {}position {} is not a {} digit{}",
        byte > ' ' && byte < 127 ? fmt::format("'{}'", c) : fmt::format("byte 0x{:02x}", byte),
        line > 1 ? fmt::format("line {}, ", line) : "", column, hex ? "hex" : "decimal", advice_on(c, hex)));
  }

  std::string_view text_;
  std::size_t index_ = 0;
};

// Multiplies by 10^power, exactly.
void scale(Literal& literal, std::int64_t power) {
  if (literal.digits.empty()) return;
  if (power >= 0) {
    literal.zeros = static_cast<std::uint64_t>(power);
    return;
  }
  const auto dropped = static_cast<std::size_t>(-power);
  if (dropped > literal.digits.size() - 1 - literal.digits.find_last_not_of('0')) {
    throw BadArgument("the number has a fraction, and must be whole");
  }
  literal.digits.erase(literal.digits.size() - dropped);
}

}  // namespace

Literal scan_literal(std::string_view text) {
  Scanner scanner(text);
  Literal literal;
  literal.negative = scanner.take("-");
  if (!literal.negative) scanner.take("+");
  literal.hex = scanner.take("0x") || scanner.take("0X");
  literal.digits.reserve(text.size());
  scanner.take_digits(literal.hex, literal.digits);
  const std::size_t decimals = !literal.hex && scanner.take(".") ? scanner.take_digits(false, literal.digits) : 0;
  const auto exponent = literal.digits.empty() ? std::nullopt : scanner.take_exponent();
  scanner.expect_end(literal.hex);

  if (literal.digits.empty()) throw BadArgument("the number has no digits");
  if (decimals == 3 && !exponent) {
    throw BadArgument("a point before three digits may start a fraction or separate thousands; write no point");
  }
  literal.digits.erase(0, literal.digits.find_first_not_of('0'));
  scale(literal, exponent.value_or(0) - static_cast<std::int64_t>(decimals));
  return literal;
}

}  // namespace portakern::detail
