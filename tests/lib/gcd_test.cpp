#include <portakern/modular.hpp>

#include "tests/support/batches.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/team_rig.hpp"

namespace portakern::test {
namespace {

void check_batch(const Values& a, const Values& b, const Device& on = device()) {
  const std::size_t count = std::max(a.values.size(), b.values.size());
  CAPTURE(a.width, b.width, count);
  Values divisors{std::max(a.width, b.width)};
  Values inverses{b.width};
  Bytes found;
  for (std::size_t i = 0; i < count; ++i) {
    divisors.values.emplace_back(gcd(a.at(i), b.at(i)));
    mpz_class inverse;
    found.push_back(mpz_invert(inverse.get_mpz_t(), a.at(i).get_mpz_t(), b.at(i).get_mpz_t()) != 0 ? 1 : 0);
    inverses.values.push_back(found.back() == 1 ? inverse : mpz_class());
  }

  const Guarded common(Limbs(count * divisors.width, 9), 1, on);
  gcd(on, a.on(on), b.on(on), common.view());
  CHECK((common.content() == divisors.limbs()));
  const Guarded results(Limbs(count * b.width, 9), 3, on);
  const Guarded flags(Bytes(count, 9), 1, on);
  invert(on, a.on(on), b.on(on), results.view(), flags.view()).check();
  CHECK((results.content() == inverses.limbs()));
  CHECK(flags.content() == found);

  Limbs on_host(count * divisors.width, 9);
  gcd(on, {b.limbs(), b.width}, {a.limbs(), a.width}, on_host);
  CHECK((on_host == divisors.limbs()));
  Bytes flags_on_host(count, 9);
  on_host = b.limbs();
  on_host.resize(count * b.width);
  invert(on, {a.limbs(), a.width}, {std::span(on_host).first(b.values.size() * b.width), b.width}, on_host,
         flags_on_host);
  CHECK((on_host == inverses.limbs()));
  CHECK(flags_on_host == found);
}

// Random pairs, pairs with a long common factor, neighbours in Fibonacci's sequence, and special values.
void check_width(Random& random, std::size_t width, const Device& on) {
  Values a = random_values(random, width, 12);
  Values b = random_values(random, width, 12);
  const auto add = [&](const mpz_class& first, const mpz_class& second) {
    a.values.push_back(first);
    b.values.push_back(second);
  };
  for (int i = 0; i < 4; ++i) {
    const std::size_t bits = 1 + random.below(32 * width - 1);
    const mpz_class factor = (mpz_of(random.limbs_with_runs(width)) >> bits) + 1;
    add((mpz_of(random.limbs(width)) >> (32 * width - bits)) * factor,
        ((mpz_of(random.limbs(width)) >> (32 * width - bits)) | 1) * factor);
  }
  add(mpz_class::fibonacci(46 * width), mpz_class::fibonacci(46 * width + 1));
  const std::vector<mpz_class> special = special_values(random, width);
  for (const mpz_class& value : special) {
    for (const mpz_class& other : {mpz_class(), value, special.at(random.below(special.size())), a.at(0)})
      add(other, value);
  }
  check_batch(a, b, on);
}

TEST_CASE("gcd and invert work on a few small numbers", "[tiny]") {
  check_batch({1, {12, 7, 3, 0}}, {1, {18, 40, 11, 1}});
}

TEST_CASE("gcd and invert agree with GMP over the widths, and with shared operands of other widths") {
  Random random(1);
  for (const std::size_t width : {1U, 2U, 3U, 8U, 9U, 10U, 18U, 29U, 64U, 129U, 256U})
    check_width(random, width, device());
  check_batch(random_values(random, 20, 50), random_values(random, 3, 1));
  check_batch(random_values(random, 1, 1), random_values(random, 20, 50));
}

TEST_CASE("gcd and invert agree with GMP in a GPU's teams", "[.teams]") {
  TeamRig rig(false);
  const Device teams = rig.open();
  Random random(2);
  for (const std::size_t width : rig.widths()) check_width(random, width, teams);
}

TEST_CASE("zeros have a gcd, a zero modulus is a bad item, and wrong sizes are refused") {
  Limbs results(6, 9);
  gcd(device(), {Limbs{0, 0, 12}, 1}, {Limbs{0, 0, 0, 8, 0, 0}, 2}, results);
  CHECK(results == Limbs{0, 0, 0, 8, 12, 0});

  const Limbs numbers{3, 3, 3};
  const Limbs moduli{7, 0, 6};
  const auto inverses = device().upload(Limbs{9, 9, 9});
  const auto found = device().upload(Bytes{9, 9, 9});
  CHECK_REFUSED(BadArgument,
                invert(device(), {device().upload(numbers), 1}, {device().upload(moduli), 1}, inverses, found).check(),
                "modulus of item 1 is zero");
  CHECK(device().download(inverses) == Limbs{5, 9, 0});
  CHECK(device().download(found) == Bytes{1, 0, 0});

  results.resize(3);
  Bytes two(2);
  CHECK_REFUSED(BadArgument, invert(device(), {numbers, 1}, {moduli, 1}, results), "modulus of item 1 is zero");
  CHECK_REFUSED(BadArgument, invert(device(), {numbers, 1}, {numbers, 1}, results, two), "`found` has 2 places");
  CHECK_REFUSED(BadArgument, gcd(device(), {numbers, 1}, {Limbs{1, 2}, 2}, results), "wider operand's width, 2");
  CHECK_REFUSED(LimitExceeded, gcd(device(), {numbers, 257}, {numbers, 1}, results), "the limit is 256");
}

}  // namespace
}  // namespace portakern::test
