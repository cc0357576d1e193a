#include "lib/integer/prime.hpp"

#include <array>

#include "lib/integer/bits.hpp"
#include "lib/integer/checks.hpp"
#include "lib/integer/narrow.hpp"
#include "lib/integer/wide_modulus.hpp"

namespace portakern::detail {
namespace {

// The divisors below this rule out seven of eight odd numbers.
constexpr std::uint32_t trial_bound = 4096;

std::uint32_t remainder_of(std::span<const std::uint32_t> limbs, std::uint32_t divisor) {
  std::uint64_t rest = 0;
  for (std::size_t i = limbs.size(); i-- > 0;) rest = (rest << 32 | limbs[i]) % divisor;
  return static_cast<std::uint32_t>(rest);
}

// `n` is odd.
int jacobi_symbol(std::uint64_t a, std::uint64_t n) {
  int symbol = 1;
  while ((a %= n) != 0) {
    for (; a % 2 == 0; a /= 2) {
      if (n % 8 == 3 || n % 8 == 5) symbol = -symbol;
    }
    if (a % 4 == 3 && n % 4 == 3) symbol = -symbol;
    std::swap(a, n);
  }
  return n == 1 ? symbol : 0;
}

// Nothing if the search shows that `n` is composite. For a square it would not end.
std::optional<std::uint64_t> find_lucas_p(const Integer& n) {
  if (const Integer root = sqrt(n); root * root == n) return std::nullopt;
  for (std::uint64_t p = 3;; ++p) {
    const std::uint64_t d = p * p - 4;
    const int symbol = jacobi_symbol(d, static_cast<std::uint64_t>(n % (4 * d)));  // It has that period.
    if (symbol != 1) return symbol < 0 ? std::optional(p) : std::nullopt;
  }
}

}  // namespace

bool is_strong_probable_prime_to_base_2(const Integer& n) {
  WideModulus modulus(n);
  const Integer minus_one = n - 1;
  const std::uint64_t twos = trailing_zeros(minus_one);
  Integer x = modulus.reduce(modulus.power(Integer(n.device(), 2).limbs(), minus_one >> twos));
  if (x == 1) return true;
  for (std::uint64_t i = 1; i < twos && x != minus_one; ++i) x = modulus.reduce(modulus.multiply(x.limbs(), x.limbs()));
  return x == minus_one;
}

// With n + 1 = 2^s d, a prime has U(d) = 0 and V(d) = ±2, or else V(2^r d) = 0 for an r below s - 1.
bool is_extra_strong_lucas_probable_prime(const Integer& n) {
  const std::optional<std::uint64_t> p = find_lucas_p(n);
  if (!p) return false;
  WideModulus modulus(n);
  const Integer minus_two = n - 2;
  const Integer minus_p = n - *p;
  const std::uint64_t twos = trailing_zeros(n + 1);
  const std::vector<std::uint32_t> d = ((n + 1) >> twos).to_limbs();

  // V(k) and V(k + 1), from k = 0, by V(2k) = V(k)^2 - 2 and V(2k + 1) = V(k) V(k + 1) - P.
  std::array pair{Integer(n.device(), 2).limbs(), Integer(n.device(), *p).limbs()};
  for (std::size_t place = 32 * d.size(); place-- > 0;) {
    const std::uint32_t bit = d[place / 32] >> place % 32 & 1;
    pair.at(1 - bit) = modulus.multiply(pair[0], pair[1], minus_p.limbs());
    pair.at(bit) = modulus.multiply(pair.at(bit), pair.at(bit), minus_two.limbs());
  }

  Integer v = modulus.reduce(pair[0]);
  // (P^2 - 4) U(d) is 2 V(d + 1) - P V(d).
  if (v == 2 || v == minus_two) return !((2 * modulus.reduce(pair[1]) - *p * v) % n);
  for (std::uint64_t r = 0; r + 1 < twos; ++r) {
    if (!v) return true;
    v = modulus.reduce(modulus.multiply(v.limbs(), v.limbs(), minus_two.limbs()));
  }
  return false;
}

bool passes_prime_test(const Integer& a) {
  if (a.sign() <= 0) return false;
  if (is_narrow(a)) {
    const auto answer = a.device().allocate<std::uint8_t>(1);
    portakern::is_probable_prime(a.device(), numbers_of(a), answer);
    return a.device().download(answer).at(0) != 0;
  }
  check_bit_length(a, Integer::max_prime_test_bits, "the number to be tested");
  const std::vector<std::uint32_t> limbs = a.to_limbs();
  for (std::uint32_t divisor = 2; divisor < trial_bound; divisor += 1 + divisor % 2) {
    if (remainder_of(limbs, divisor) == 0) return false;
  }
  return is_strong_probable_prime_to_base_2(a) && is_extra_strong_lucas_probable_prime(a);
}

}  // namespace portakern::detail
