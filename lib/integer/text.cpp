#include <ostream>

#include <portakern/integer.hpp>

#include "lib/integer/checks.hpp"
#include "lib/integer/decimal.hpp"
#include "lib/integer/literal.hpp"

namespace portakern {

Integer::Integer(const Device& device, std::string_view text) : device_(device) {
  const detail::Literal literal = detail::scan_literal(text);
  const bool on_host = literal.hex || literal.digits.size() <= detail::short_number_digits;
  limbs_ =
      (on_host ? from_limbs(device, detail::limbs_of(literal)) : detail::parse_decimal(device, literal.digits)).limbs_;
  negative_ = literal.negative;
}

std::string Integer::to_string() const {
  const std::string minus = sign() < 0 ? "-" : "";
  if (limbs_.size() <= detail::short_number_limbs) return minus + detail::decimal_text(to_limbs());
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
  return stream << ((stream.flags() & std::ios::hex) != 0 ? a.to_hex() : a.to_string());
}

std::string Integer::to_hex() const { return detail::hex_text(to_limbs(), negative_); }

}  // namespace portakern
