#include <portakern/modular.hpp>

#include <numeric>

#include "tests/support/batches.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/team_rig.hpp"

namespace portakern::test {
namespace {

bool gmp_finds_prime(const mpz_class& n) { return mpz_probab_prime_p(n.get_mpz_t(), 25) != 0; }

mpz_class power_of_two(std::size_t exponent) { return mpz_class(1) << exponent; }

mpz_class next_prime(mpz_class n) {
  mpz_nextprime(n.get_mpz_t(), n.get_mpz_t());
  return n;
}

// So only Lucas's test can tell that it is composite.
bool is_strong_pseudoprime(const mpz_class& n) {
  const mpz_class even = n - 1;
  const auto s = mpz_scan1(even.get_mpz_t(), 0);
  bool passes = gmp_powmod(2, even >> s, n) == 1;
  for (auto i = s; i > 0; --i) passes = passes || gmp_powmod(2, even >> i, n) == even;
  return passes && !gmp_finds_prime(n);
}

void check_batch(const Values& numbers, const Device& on = device()) {
  CAPTURE(numbers.width);
  Bytes expected;
  for (const mpz_class& n : numbers.values) expected.push_back(gmp_finds_prime(n) ? 1 : 0);
  const Guarded results(Bytes(expected.size(), 9), 1, on);
  is_probable_prime(on, numbers.on(on), results.view());
  CHECK((results.content() == expected));
}

// Primes, random numbers, a square, and a product of two primes.
Values candidates(Random& random, std::size_t width, std::size_t primes) {
  Values numbers = random_values(random, width, 6 * primes);
  for (std::size_t i = 0; i < primes; ++i) numbers.values.push_back(next_prime(numbers.at(i) / 2));
  const mpz_class half = next_prime(mpz_of(random.limbs(width)) >> (16 * width + 1));
  numbers.values.emplace_back(half * half);
  numbers.values.emplace_back(half * next_prime(half));
  return numbers;
}

TEST_CASE("the prime test works on a few small numbers", "[tiny]") { check_batch({1, {0, 1, 2, 9, 1999, 4033}}); }

TEST_CASE("the prime test agrees with GMP on every number of a range, from host memory and in waves") {
  Rig rig;
  rig.settings.memory_limit = 1 << 20;
  const Device small = rig.open();
  for (const std::uint32_t first : {0U, 0U - 20'000U}) {
    Limbs numbers(20'000);
    std::iota(numbers.begin(), numbers.end(), first);
    Bytes expected;
    for (const std::uint32_t n : numbers) expected.push_back(gmp_finds_prime(n) ? 1 : 0);
    Bytes results(numbers.size(), 9);
    is_probable_prime(small, {numbers, 1}, results);
    CHECK((results == expected));
  }
}

TEST_CASE("strong pseudoprimes, Carmichael numbers and squares are composite") {
  // The squares of the Wieferich primes have no D. The others are the least that pass the first 4, 9, 12 and 13 primes.
  Values numbers{1, {1093 * 1093, 3511 * 3511, 3215031751U}};
  for (const char* text : {"3825123056546413051", "318665857834031151167461", "3317044064679887385961981"}) {
    numbers.values.emplace_back(text);
  }
  // A composite Mersenne or Fermat number passes base 2.
  for (const unsigned exponent : {67U, 101U, 137U, 257U}) numbers.values.emplace_back(power_of_two(exponent) - 1);
  for (const unsigned exponent : {64U, 128U, 256U}) numbers.values.emplace_back(power_of_two(exponent) + 1);
  for (const mpz_class& n : numbers.values) REQUIRE(is_strong_pseudoprime(n));

  // Chernick's Carmichael numbers, with no small factor.
  for (mpz_class k = power_of_two(40); numbers.values.size() < 30; ++k) {
    const std::array<mpz_class, 3> factors{6 * k + 1, 12 * k + 1, 18 * k + 1};
    if (std::ranges::all_of(factors, gmp_finds_prime))
      numbers.values.emplace_back(factors[0] * factors[1] * factors[2]);
  }
  // Strong Lucas pseudoprimes, which only base 2 tells.
  for (const unsigned n : {5459U, 5777U, 10877U, 16109U, 18971U, 22499U}) numbers.values.emplace_back(n);

  // In the narrowest width that holds it, the sieve has the fewest divisors.
  for (const mpz_class& n : numbers.values) check_batch({limbs_of(n).size(), {n}});
  numbers.width = 9;
  check_batch(numbers);
}

TEST_CASE("the prime test agrees with GMP over the widths, and on primes beside a power of two") {
  Random random(1);
  for (const std::size_t width : {2U, 3U, 8U, 9U, 16U, 33U}) check_batch(candidates(random, width, 4));
  check_batch({8, {power_of_two(127) - 1, power_of_two(255) - 19, 3 * power_of_two(189) + 1, 65537}});
  check_batch({72, {power_of_two(2281) - 1, power_of_two(2269) - 1, power_of_two(521) - 1}});
}

TEST_CASE("the prime test agrees with GMP in a GPU's teams, in either kind of digit", "[.teams]") {
  const bool in_doubles = GENERATE(false, true);
  CAPTURE(in_doubles);
  TeamRig rig(in_doubles);
  const Device teams = rig.open();
  Random random(2);
  check_batch(candidates(random, 9, 3), teams);
  if (!rig.is_gpu()) return;
  for (const std::size_t width : {4U, 8U, 12U, 23U, 32U})
    check_batch(candidates(random, width, 400 / (1 + width / 12)), teams);
  check_batch({256, {power_of_two(4423) - 1, power_of_two(8191) - 1, power_of_two(8192) - 2439}}, teams);
  CHECK(rig.programs_of("test_lucas") == 5);
}

}  // namespace
}  // namespace portakern::test
