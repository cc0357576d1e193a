#include <algorithm>
#include <locale>
#include <ostream>
#include <utility>

#include <portakern/integer.hpp>

#include "host/arithmetic.hpp"
#include "lib/integer/checks.hpp"
#include "lib/integer/decimal.hpp"
#include "lib/integer/short_integer.hpp"

namespace portakern {
namespace {

Integer magnitude_from(const Device& device, detail::Literal literal) {
  if (literal.hex || literal.digits.size() + literal.zeros <= detail::short_number_digits) {
    return Integer::from_limbs(device, detail::limbs_of(literal));
  }
  if (literal.zeros == 0) return detail::parse_decimal(device, literal.digits);
  const std::uint64_t zeros = std::exchange(literal.zeros, 0);
  detail::check_integer_fits(device, static_cast<double>(literal.digits.size() - 1 + zeros) * detail::log2_of_ten,
                             "this exponent");
  return magnitude_from(device, std::move(literal)) * pow(Integer(device, 5), zeros) << zeros;
}

std::string octal_of(const Integer& a, bool shows_base) {
  if (a.sign() == 0) return "0";
  std::vector<std::uint32_t> limbs = a.to_limbs();
  limbs.push_back(0);
  std::string text = std::string(a.sign() < 0 ? "-" : "") + (shows_base ? "0" : "");
  for (std::uint64_t digit = detail::divide_up(a.bit_length(), 3); digit-- > 0;) {
    const std::size_t limb = 3 * digit / 32;
    text += static_cast<char>('0' + ((std::uint64_t{limbs[limb + 1]} << 32 | limbs[limb]) >> 3 * digit % 32 & 7));
  }
  return text;
}

}  // namespace

Integer::Integer(const Device& device, std::string_view text) : device_(device) {
  detail::Literal literal = detail::scan_literal(text);
  negative_ = literal.negative;
  limbs_ = magnitude_from(device, std::move(literal)).limbs_;
}

std::string Integer::to_string() const {
  if (limbs_.size() <= detail::short_number_limbs) return ShortInteger{to_limbs(), negative_}.to_string();
  const std::string minus = sign() < 0 ? "-" : "";
  // The digits are the first decimals of (x + 1/2) / 10^digits. The half keeps small errors away from them.
  const auto digits = static_cast<std::size_t>(detail::log2_bound(*this) / detail::log2_of_ten * (1 + 1e-15)) + 1;
  detail::DecimalWriter writer(device_, minus, digits);
  const Integer fraction =
      (((abs(*this) << 1) + 1) << (32 * writer.fraction_limbs() - 1 - digits)) / pow(Integer(device_, 5), digits);
  std::string text = writer.write(fraction.limbs_);
  if (text[minus.size()] == '0')
    text.erase(minus.size(), 1);  // Just below a power of ten, the bound is one digit over.
  return text;
}

std::ostream& operator<<(std::ostream& stream, const Integer& a) {
  const auto has = [&](std::ios::fmtflags flag) { return (stream.flags() & flag) != 0; };
  if (!has(std::ios::hex)) return stream << (has(std::ios::oct) ? octal_of(a, has(std::ios::showbase)) : a.to_string());
  std::string text = a.to_hex();
  if (has(std::ios::uppercase)) {
    std::ranges::transform(text, text.begin(), [](char c) { return std::toupper(c, std::locale::classic()); });
  }
  return stream << text;
}

std::string Integer::to_hex() const { return ShortInteger{to_limbs(), negative_}.to_hex(); }

}  // namespace portakern
