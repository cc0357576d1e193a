#include <iomanip>
#include <limits>
#include <sstream>

#include <portakern/modular.hpp>
#include <portakern/short_integer.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"

namespace portakern::test {
namespace {

void check_pair(const mpz_class& x, const mpz_class& y, std::uint64_t bits) {
  const Integer a = integer_of(x);
  const Integer b = integer_of(y);
  CAPTURE(a.limbs().size(), a.sign(), b.limbs().size(), b.sign(), bits);
  CHECK(equals(a + b, x + y));
  CHECK(equals(a - b, x - y));
  CHECK(equals(a << bits, x << bits));
  CHECK(equals(a >> bits, x >> bits));
  CHECK(equals(a & b, x & y));
  CHECK(equals(a | b, x | y));
  CHECK(equals(a ^ b, x ^ y));
  CHECK(equals(~a, ~x));
  CHECK(((a <=> b) == order_of(x, y)));
  CHECK(a.bit_length() == (x == 0 ? 0 : mpz_sizeinbase(x.get_mpz_t(), 2)));
}

TEST_CASE("Integer adds, subtracts, shifts, masks and compares as GMP does, with all signs") {
  Random random(1);
  for (std::size_t a = 0; a <= 6; ++a) {
    for (std::size_t b = 0; b <= 6; ++b) {
      for (int i = 0; i < 4; ++i) check_pair(random_value(random, a), random_value(random, b), random.below(200));
    }
  }
  for (int i = 0; i < 20; ++i) {
    const mpz_class x = random_value(random, random.below(30'000));
    check_pair(x, random_value(random, random.below(30'000)), random.below(500'000));
    check_pair(x, x + random_value(random, 1), 32 * random.below(3));
  }
}

TEST_CASE("small cases that other tools got wrong") {
  CHECK((Integer(device(), 5) - Integer(device(), 3)).to_hex() == "0x2");
  CHECK((Integer(device(), "-0x100000001") >> 32).to_hex() == "-0x2");
  CHECK((Integer(device(), -1) >> ~std::uint64_t{0}).to_hex() == "-0x1");
  CHECK((Integer(device(), 0) << ~std::uint64_t{0}).to_hex() == "0x0");
  CHECK(Integer(device(), std::numeric_limits<std::int64_t>::min()).to_hex() == "-0x8000000000000000");
  CHECK(Integer(device(), ~std::uint64_t{0}).to_hex() == "0xffffffffffffffff");
}

TEST_CASE("an Integer may be both operands and the result, and zero has no sign") {
  Integer a(device(), "-0xfedcba9876543210f");
  const Integer copy = a;
  a += a;
  CHECK(a == copy << 1);
  const Integer& itself = a;
  a -= itself;
  CHECK(a.sign() == 0);
  CHECK(a == -a);
  CHECK((-a).to_hex() == "0x0");
  CHECK(abs(copy).to_hex() == "0xfedcba9876543210f");
}

TEST_CASE("an Integer counts, tests and takes built-in integers as one of them does") {
  Integer a(device(), -1);
  CHECK((a++ == -1 && !a && ++a == 1 && a && a-- == 1 && --a == -1));
  CHECK((a &= 0xff0) == 0xff0);
  CHECK((a |= -0x1000) == -0x10);
  CHECK((a ^= a - 1) == 0x1f);
  CHECK(((6 & a) == 6 && (0x21U | a) == 0x3f && (-1L ^ a) == -0x20));
  CHECK((-(a << 32) & -(a << 33)) == -64 * (std::int64_t{1} << 32));
  a = 0;
  CHECK((a.sign() == 0 && a.device() == device()));
  a = {device(), "35"};
  CHECK((powmod(a, 65537, 1000) == 875 && powmod(2, a, 1000) == 368 && powmod(3, 5, a) == 33));
  CHECK((gcd(a, 14) == 7 && gcd(-15, a) == 5 && invert(3, a) == 12 && !invert(a, 7U)));
  CHECK((divide(a, -4).remainder == 3 && floor_divide(-71, a).quotient == -3));
}

// A program may have had to write its own. No other test may see it.
namespace own_gcd {

Integer gcd(Integer a, const Integer&) { return a = -99; }

TEST_CASE("a program's own gcd is still the one that it calls") {
  CHECK(gcd(Integer(device(), 4), Integer(device(), 6)) == -99);
}

}  // namespace own_gcd

template <class T>
void check_range_of() {
  for (const T end : {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}) {
    const Integer a(device(), end);
    CHECK(static_cast<T>(a) == end);
    CHECK_REFUSED(LimitExceeded, static_cast<T>(end > 0 ? a + 1 : a - 1), "does not fit");
  }
}

TEST_CASE("an Integer becomes a built-in integer only where it fits, and only if asked") {
  check_range_of<std::int8_t>();
  check_range_of<std::uint16_t>();
  check_range_of<std::int32_t>();
  check_range_of<std::uint32_t>();
  check_range_of<std::int64_t>();
  check_range_of<std::uint64_t>();
  const Integer vast = Integer(device(), 1) << 1000;
  CHECK_REFUSED(LimitExceeded, static_cast<int>(vast), "a number of 1001 bits");
  CHECK((static_cast<bool>(vast) && static_cast<unsigned>(-Integer(device())) == 0));
  static_assert(!std::is_convertible_v<Integer, int> && !std::is_convertible_v<Integer, bool>);
}

TEST_CASE("a stream's base, letter case and width are heeded") {
  const Integer a(device(), -250);
  std::ostringstream text;
  text << std::hex << a << ' ' << std::uppercase << a << ' ' << std::oct << a << ' ' << std::showbase << a << ' '
       << a * 0 << std::dec << std::setw(6) << a;
  CHECK(text.str() == "-0xfa -0XFA -372 -0372 0  -250");
  Random random(3);
  for (std::size_t limbs = 0; limbs < 8; ++limbs) {
    const mpz_class x = random_value(random, limbs);
    std::ostringstream octal;
    octal << std::oct << integer_of(x);
    CHECK(octal.str() == x.get_str(8));
  }
}

TEST_CASE("limbs come in from the host or the device as copies, without their leading zeros") {
  const auto buffer = device().upload(Limbs{1, 2, 0, 0});
  const Integer from_device = Integer::from_limbs(device(), buffer, true);
  device().zero(buffer);
  CHECK(from_device.to_hex() == "-0x200000001");
  CHECK(Integer::from_limbs(device(), Limbs{0, 7, 0}).to_limbs() == Limbs{0, 7});
}

TEST_CASE("hex goes both ways as in GMP") {
  Random random(2);
  for (std::size_t bits = 0; bits < 3000; bits += 1 + bits / 16) {
    const mpz_class x = random_value(random, 100) >> (3200 - bits);
    const std::string text = (x < 0 ? "-0x" : "0x") + mpz_class(abs(x)).get_str(16);
    CHECK(integer_of(x).to_hex() == text);
    CHECK(equals(Integer(device(), text), x));
  }
  CHECK(Integer(device(), " +0X00aB_cd\r\n EF\t\n").to_hex() == "0xabcdef");
}

TEST_CASE("a stray character is named with its position") {
  CHECK_REFUSED(BadArgument, Integer(device(), "0x12g4"), "'g' at position 5");
  CHECK_REFUSED(BadArgument, Integer(device(), "12\n3,4"), "',' at line 2, position 2");
  CHECK_REFUSED(BadArgument, Integer(device(), "ff"), "starts with 0x");
  CHECK_REFUSED(BadArgument, Integer(device(), "--1"), "'-' at position 2");
  CHECK_REFUSED(BadArgument, Integer(device(), "1\xc2\xa0"), "byte 0xc2");
  for (const char* empty : {"", " ", "-", "0x", "_"}) CHECK_REFUSED(BadArgument, Integer(device(), empty), "no digits");
}

TEST_CASE("a whole number may have a point, an exponent or bc's wrapping") {
  for (const auto& [text, value] : {std::pair("7e+21", "7000000000000000000000"),
                                    {"-1.25E2", "-125"},
                                    {"1200e-2", "12"},
                                    {".5e1", "5"},
                                    {"5.00", "5"},
                                    {"1.000e3\r\n", "1000"},
                                    {"-0.0", "0"},
                                    {"0e999999999999", "0"},
                                    {"0e-7", "0"},
                                    {"12\\\n34\\\r\n5", "12345"},
                                    {"0x1e\\\n3", "483"}}) {
    CHECK(Integer(device(), text).to_string() == value);
    CHECK(ShortInteger::parse(text).value_or(ShortInteger{{99}}).to_string() == value);
  }
  const std::string digits(1500, '7');
  CHECK(equals(Integer(device(), "-3e5000"), -mpz_class('3' + std::string(5000, '0'))));
  CHECK(equals(Integer(device(), digits + ".5e3"), mpz_class(digits + "500")));
}

TEST_CASE("a fraction, an ambiguous number and a vast exponent are refused with the cause") {
  for (const char* text : {"1.5e0", "1.5", "1e-1", "10e-2", "1e-999999999999"}) {
    CHECK_REFUSED(BadArgument, Integer(device(), text), "has a fraction");
  }
  for (const char* text : {"1,000,000", "1.000", "1.000.000", "1'000"}) {
    CHECK_REFUSED(BadArgument, Integer(device(), text), "thousands");
  }
  for (const char* text : {"1e", "1e+", "e5", "12e4f"}) CHECK_REFUSED(BadArgument, Integer(device(), text), "with 0x");
  CHECK_REFUSED(BadArgument, Integer(device(), "1e3\n2"), "give one number");
  CHECK_REFUSED(BadArgument, Integer(device(), "1\\2"), "'\\' at position 2");
  CHECK_REFUSED(LimitExceeded, Integer(device(), "1e999999999999"), "the limit is");
  CHECK_REFUSED(LimitExceeded, Integer(device(), "1e" + std::string(30, '9')), "past the limit");
}

TEST_CASE("a ShortInteger is as long as a number of a batch") {
  const mpz_class largest = (mpz_class(1) << 32 * max_modular_width) - 1;
  const ShortInteger number = ShortInteger::parse('-' + largest.get_str()).value_or(ShortInteger());
  CHECK((number.negative && number.limbs == Limbs(max_modular_width, ~0U)));
  CHECK(number.to_hex() == "-0x" + largest.get_str(16));
  CHECK(!ShortInteger::parse(mpz_class(largest + 1).get_str()));
  CHECK(!ShortInteger::parse("1e999999999999"));
  CHECK(ShortInteger{{7, 0}}.to_hex() == "0x7");
  CHECK(ShortInteger{{0, 0}, true}.to_string() == "0");
}

TEST_CASE("a shift past the limit is refused with the size that was asked for") {
  CHECK_REFUSED(LimitExceeded, Integer(device(), 1) << 1'000'000'000'000'000, "1000000000000001 bits");
}

}  // namespace
}  // namespace portakern::test
