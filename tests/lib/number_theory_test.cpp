// Integer's gcd, inverse and prime test.

#include "lib/integer/prime.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"

namespace portakern::test {
namespace {

mpz_class two_to(std::size_t exponent) { return mpz_class(1) << exponent; }

void check_gcd_and_inverse(const mpz_class& x, const mpz_class& y) {
  const Integer a = integer_of(x);
  const Integer b = integer_of(y);
  CAPTURE(a.limbs().size(), a.sign(), b.limbs().size(), b.sign());
  CHECK(equals(gcd(a, b), gcd(x, y)));
  if (y == 0) return;
  mpz_class expected;
  const bool exists = mpz_invert(expected.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t()) != 0;
  const std::optional<Integer> inverse = invert(a, abs(b));
  REQUIRE(inverse.has_value() == exists);
  if (inverse) CHECK(equals(*inverse, expected));
}

TEST_CASE("gcd and invert agree with GMP on short numbers of all signs") {
  for (const int x : {0, 1, -1, 2, -6, 35}) {
    for (const int y : {0, 1, 2, -7, 12}) check_gcd_and_inverse(x, y);
  }
  Random random(1);
  for (int i = 0; i < 30; ++i)
    check_gcd_and_inverse(random_value(random, random.below(9)), random_value(random, random.below(9)));
}

TEST_CASE("gcd and invert agree with GMP on long numbers, odd and even, of any two lengths") {
  Random random(2);
  for (const auto& [a_limbs, b_limbs] : {std::pair(256U, 256U),
                                         {257U, 257U},
                                         {463U, 464U},
                                         {2U, 900U},
                                         {900U, 3U},
                                         {300U, 1000U},
                                         {1000U, 300U},
                                         {2100U, 2000U}}) {
    mpz_class x = mpz_of(random.limbs(a_limbs));
    mpz_class y = mpz_of(random.limbs(b_limbs)) | 1;
    while (gcd(x, y) != 1) ++x;
    check_gcd_and_inverse(x, y);
    if (a_limbs > 1000) continue;
    check_gcd_and_inverse(-y, x << 1);
    check_gcd_and_inverse(random_value(random, a_limbs), random_value(random, b_limbs));
  }
}

TEST_CASE("gcd and invert agree with GMP on shared factors, powers of two, all ones and Fibonacci numbers") {
  Random random(3);
  const mpz_class factor = mpz_of(random.limbs(300));
  check_gcd_and_inverse(factor * mpz_of(random.limbs(200)) << 70, factor * mpz_of(random.limbs(200)) << 33);
  check_gcd_and_inverse(factor, factor);
  check_gcd_and_inverse(factor - 1, factor);
  check_gcd_and_inverse(1, factor << 1);
  check_gcd_and_inverse(two_to(20'000) - 1, two_to(20'100) - 1);
  check_gcd_and_inverse(two_to(19'999), two_to(20'000) - 1);
  check_gcd_and_inverse(two_to(19'999) + 1, two_to(20'000));
  check_gcd_and_inverse(two_to(19'000), two_to(20'000));
  check_gcd_and_inverse(mpz_class::fibonacci(30'000), mpz_class::fibonacci(30'001));
}

TEST_CASE("a negative exponent takes the inverse") {
  const Integer seven(device(), 7);
  CHECK(powmod(seven, -2, 1000) == 449);
  CHECK(powmod(-seven, -1, 1) == 0);
  const Integer wide = (Integer(device(), 1) << 9000) + 2;
  CHECK(powmod(seven, -3, wide) * 343 % wide == 1);
  CHECK_REFUSED(BadArgument, powmod(seven, -1, 21), "no inverse");
  CHECK_REFUSED(BadArgument, invert(seven, 0), "the modulus is zero");
  CHECK_REFUSED(BadArgument, invert(seven, -3), "the modulus is negative");
}

TEST_CASE("the prime test tells primes from pseudoprimes, squares and numbers below 2") {
  for (const mpz_class& prime : std::vector<mpz_class>{2, 3, 4093, 4099, two_to(61) - 1, two_to(255) - 19}) {
    CHECK(is_probable_prime(integer_of(prime)));
  }
  const mpz_class strong_to_nine_bases("3825123056546413051");
  for (const mpz_class& other : std::vector<mpz_class>{-7, 0, 1, 4, 561, 3511 * 3511, strong_to_nine_bases,
                                                       two_to(67) - 1, two_to(9000), (two_to(9689) - 1) * 4093}) {
    CHECK(!is_probable_prime(integer_of(other)));
  }
}

// Wide numbers take these two, which would be slow to test at their real lengths.
TEST_CASE("each half of the wide prime test passes primes and its own pseudoprimes alone") {
  const auto passes = [](const mpz_class& n) {
    return std::pair(detail::is_strong_probable_prime_to_base_2(integer_of(n)),
                     detail::is_extra_strong_lucas_probable_prime(integer_of(n)));
  };
  for (const mpz_class& n : std::vector<mpz_class>{2047, 3277, 4033, 1093 * 1093, two_to(67) - 1, two_to(64) + 1}) {
    CHECK(passes(n) == std::pair(true, false));
  }
  for (const int n : {989, 3239, 5777, 10877, 27971, 29681}) CHECK(passes(n) == std::pair(false, true));
  Random random(4);
  for (std::size_t i = 0; i < 12; ++i) {
    mpz_class n = mpz_of(random.limbs(1 + i % 3)) | 0x10001;
    mpz_nextprime(n.get_mpz_t(), n.get_mpz_t());
    CHECK(passes(n) == std::pair(true, true));
    CHECK(passes(n * 65'537) == std::pair(false, false));
  }
  CHECK(passes(two_to(89) - 1) == std::pair(true, true));
}

TEST_CASE("gcd, invert and the prime test refuse what is past their limits, and only that") {
  const Integer one(device(), 1);
  const Integer vast = (one << Integer::max_gcd_bits) + 1;
  CHECK_REFUSED(LimitExceeded, gcd(vast, vast + 2), "16777217 bits; the limit is 16777216");
  CHECK_REFUSED(LimitExceeded, invert(vast, vast + 2), "the limit is");
  CHECK_REFUSED(LimitExceeded, is_probable_prime((one << Integer::max_prime_test_bits) + 1), "the limit is");
  CHECK(!is_probable_prime((one << Integer::max_prime_test_bits) - 1));
  CHECK(gcd(vast - 2, 255) == 255);
}

TEST_CASE("gcd, invert and the prime test are right on very long numbers", "[.][huge][gmp]") {
  Random random(5);
  const mpz_class y = mpz_of(random.limbs(Integer::max_gcd_bits / 32)) | 1;
  mpz_class x = mpz_of(random.limbs(1 << 15));
  check_gcd_and_inverse(x * x, x * (y >> (15 << 20)));
  check_gcd_and_inverse(two_to(Integer::max_gcd_bits - 2), y);
  CHECK(is_probable_prime(integer_of(two_to(9689) - 1)));
  CHECK(!is_probable_prime(integer_of(two_to(8209) - 1)));  // It passes the first half.
}

}  // namespace
}  // namespace portakern::test
