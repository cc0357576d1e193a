#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"

namespace portakern::test {
namespace {

mpz_class power(unsigned base, std::size_t exponent) {
  mpz_class result;
  mpz_ui_pow_ui(result.get_mpz_t(), base, exponent);
  return result;
}

void check_division(const mpz_class& x, const mpz_class& y) {
  if (y == 0) return;
  const Integer a = integer_of(x);
  const Integer b = integer_of(y);
  CAPTURE(a.limbs().size(), a.sign(), b.limbs().size(), b.sign());
  const Division cut = divide(a, b);
  CHECK((equals(cut.quotient, x / y) && equals(cut.remainder, x % y)));
  if (a.sign() == b.sign()) return;
  mpz_class quotient;
  mpz_class remainder;
  mpz_fdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
  const Division floored = floor_divide(a, b);
  CHECK((equals(floored.quotient, quotient) && equals(floored.remainder, remainder)));
}

// A quotient that is exact, or one short of it, is where an estimate is hardest to settle.
void check_divisions_near(const mpz_class& quotient, const mpz_class& divisor) {
  for (const int offset : {-1, 0}) check_division(quotient * divisor + offset, divisor);
}

void check_roots_near(const mpz_class& root) {
  CAPTURE(mpz_sizeinbase(root.get_mpz_t(), 2));
  if (root == 0) return;
  CHECK(equals(sqrt(integer_of(root * root)), root));
  CHECK(equals(sqrt(integer_of(root * root - 1)), root - 1));
}

void check_decimal(const mpz_class& x) {
  const std::string text = x.get_str();
  CAPTURE(text.size(), text.substr(0, 30));
  CHECK((integer_of(x).to_string() == text));
  CHECK(equals(Integer(device(), text), x));
}

TEST_CASE("products and both divisions equal GMP's for every pair of small sizes, with all signs") {
  Random random(1);
  for (std::size_t a = 0; a <= 14; ++a) {
    for (std::size_t b = 0; b <= 10; ++b) {
      const mpz_class x = random_value(random, a);
      const mpz_class y = random_value(random, b) >> random.below(32);
      CHECK(equals(integer_of(x) * integer_of(y), x * y));
      check_division(x, y);
      check_divisions_near(x, y);
    }
  }
}

TEST_CASE("long divisions equal GMP's, in one block or many") {
  Random random(2);
  for (const std::size_t divisor : {1U, 2U, 40U, 97U, 1000U, 9000U}) {
    for (const std::size_t quotient : {1U, 50U, 999U, 1500U, 12'000U}) {
      check_division(mpz_of(random.limbs(divisor + quotient)), random_value(random, divisor));
      check_divisions_near(random_value(random, quotient), mpz_of(random.limbs(divisor)));
    }
  }
}

TEST_CASE("divisors at both ends of their range are right") {
  for (const std::size_t bits : {1U, 31U, 32U, 33U, 63U, 64U, 95U, 96U, 127U, 3200U, 3231U}) {
    for (const int offset : {-1, 0, 1}) {
      for (const std::size_t length : {bits, 2 * bits, 5 * bits + 7})
        check_divisions_near(power(2, length) - 1, power(2, bits) + offset);
    }
  }
}

TEST_CASE("square roots equal GMP's, at and just below squares") {
  Random random(3);
  for (int x = 0; x < 18; ++x) CHECK(equals(sqrt(Integer(device(), x)), sqrt(mpz_class(x))));
  for (std::size_t bits = 1; bits < 400'000; bits += 1 + bits / (bits < 700 ? 16 : 1)) {
    const mpz_class x = mpz_of(random.limbs(bits / 32 + 1)) >> (32 - bits % 32);
    CHECK(equals(sqrt(integer_of(x)), sqrt(x)));
    check_roots_near(abs(random_value(random, bits / 64 + 1)));
    check_roots_near(power(2, bits / 2) - bits % 2);
  }
}

TEST_CASE("quotients and roots are right on each side of where Newton's steps move from the host to the device") {
  Random random(9);
  for (std::size_t limbs = 184; limbs <= 196; ++limbs) {
    check_divisions_near(mpz_of(random.limbs(limbs)), mpz_of(random.limbs(limbs)));
    for (const int offset : {-1, 0}) {
      check_divisions_near(power(2, 32 * limbs) - 1, power(2, 32 * limbs) + offset);
      check_roots_near(power(2, 32 * limbs) + offset);
    }
    check_roots_near(mpz_of(random.limbs(limbs)));
  }
}

TEST_CASE("powers equal GMP's") {
  Random random(4);
  for (const unsigned exponent : {0U, 1U, 2U, 3U, 31U, 32U, 64U, 1001U}) {
    for (const mpz_class& base : {mpz_class(0), mpz_class(1), mpz_class(-1), mpz_class(-2), mpz_class(10), power(2, 32),
                                  mpz_class(power(2, 64) - 1), mpz_class(power(2, 96) - 1), random_value(random, 5)}) {
      mpz_class expected;
      mpz_pow_ui(expected.get_mpz_t(), base.get_mpz_t(), exponent);
      CHECK(equals(pow(integer_of(base), exponent), expected));
    }
  }
  CHECK(pow(Integer(device(), -1), ~std::uint64_t{0}) == -1);
}

TEST_CASE("decimal text goes both ways as in GMP") {
  Random random(5);
  for (std::size_t limbs = 0; limbs < 40'000; limbs += 1 + limbs / (limbs < 70 ? 12 : 1))
    check_decimal(random_value(random, limbs));
  CHECK(equals(Integer(device(), "-" + std::string(1000, '0') + "1_000 000\r\n"), -1'000'000));
}

TEST_CASE("decimal text is right in long runs of zeros and nines") {
  Random random(6);
  for (const std::size_t digits : {19U, 20U, 287U, 288U, 289U, 576U, 577U, 1152U, 4607U, 4608U, 4609U, 30'000U}) {
    for (const int offset : {-1, 0, 1}) check_decimal(power(10, digits) + offset);
    std::string text = "4";
    while (text.size() < digits) text += std::string(1 + random.below(700), "090945"[random.below(6)]);
    check_decimal(mpz_class(text.substr(0, digits)));
    check_decimal(5 * power(10, digits - 1) - power(10, digits / 2));
    check_decimal(5 * power(10, digits - 1));
  }
}

TEST_CASE("Integer reads like a built-in integer") {
  Integer a(device(), "123456789");
  std::ostringstream text;
  text << sqrt(a * a << 64) << ' ' << (2 * a + 1) / 3 % 1000 << ' ' << std::hex << 1 - a;
  CHECK(text.str() == "530242871224172544 526 -0x75bcd14");
  const Integer& itself = a;
  a *= itself;
  CHECK(a == 15'241'578'750'190'521);
  CHECK((0 < a && a >= 1U && a != -5));
  a %= itself;
  CHECK(a.to_string() == "0");
}

TEST_CASE("products and quotients that other tools got wrong") {
  const Integer one(device(), 1);
  CHECK(((one << 256) - 1) * ((one << 64) - 1) == (one << 320) - (one << 256) - (one << 64) + 1);
  CHECK(pow(one << 100'000, 2) == one << 200'000);
  const Division cut = divide(Integer(device(), 1000), Integer(device(), -31));
  const Division floored = floor_divide(Integer(device(), 1000), Integer(device(), -31));
  CHECK((cut.quotient == -32 && cut.remainder == 8 && floored.quotient == -33 && floored.remainder == -23));
}

TEST_CASE("what has no answer, or cannot fit, is refused") {
  const Integer ten(device(), 10);
  CHECK_REFUSED(BadArgument, ten / 0, "division by zero");
  CHECK_REFUSED(BadArgument, floor_divide(ten, Integer(device())), "division by zero");
  CHECK_REFUSED(BadArgument, sqrt(-ten), "negative");
  CHECK_REFUSED(LimitExceeded, pow(ten, 1'000'000'000'000'000), "33219280948873");
}

}  // namespace
}  // namespace portakern::test
