#include <portakern/modular.hpp>

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

// An operand of a batch.
struct Values {
  std::size_t width;
  std::vector<mpz_class> values{};

  [[nodiscard]] const mpz_class& at(std::size_t item) const { return values.at(values.size() == 1 ? 0 : item); }
  [[nodiscard]] Limbs limbs() const {
    Limbs all;
    for (const mpz_class& value : values) std::ranges::copy(limbs_of(value, width), std::back_inserter(all));
    return all;
  }
};

mpz_class gmp_powmod(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class power;
  mpz_powm(power.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return power;
}

Values random_values(Random& random, std::size_t width, std::size_t count) {
  Values numbers{width};
  while (numbers.values.size() < count) {
    const std::size_t size = random.below(4) == 0 ? 1 + random.below(width) : width;
    const mpz_class value = mpz_of(random.below(2) == 0 ? random.limbs(size) : random.limbs_with_runs(size));
    if (value != 0) numbers.values.push_back(value);
  }
  return numbers;
}

void check_batch(const Values& a, const Values& b, const Values& moduli, const Device& on = device()) {
  const std::size_t count = std::max({a.values.size(), b.values.size(), moduli.values.size()});
  CAPTURE(a.width, b.width, moduli.width, count);
  Values powers{moduli.width};
  Values products{moduli.width};
  for (std::size_t i = 0; i < count; ++i) {
    powers.values.push_back(gmp_powmod(a.at(i), b.at(i), moduli.at(i)));
    products.values.emplace_back(a.at(i) * b.at(i) % moduli.at(i));
  }
  const auto numbers = [&](const Values& values) {
    return Numbers{Guarded(values.limbs(), 1, on).view(), values.width};
  };
  const Guarded results(Limbs(count * moduli.width), 3, on);
  powmod(on, numbers(a), numbers(b), numbers(moduli), results.view()).check();
  CHECK((results.content() == powers.limbs()));
  mulmod(on, numbers(a), numbers(b), numbers(moduli), results.view()).check();
  CHECK((results.content() == products.limbs()));
}

TEST_CASE("powmod and mulmod work on a few small numbers", "[tiny]") {
  check_batch({1, {2, 7, 100}}, {1, {5, 0, 2}}, {1, {6, 1, 7}});
}

TEST_CASE("powmod and mulmod agree with GMP at each width and beside it") {
  Random random(1);
  for (const std::size_t width :
       {1U, 2U, 3U, 7U, 8U, 9U, 15U, 16U, 17U, 31U, 32U, 33U, 63U, 64U, 65U, 95U, 96U, 97U, 127U, 128U}) {
    const mpz_class ones = (mpz_class(1) << 32 * width) - 1;
    const mpz_class half = ones / 2 + 1;
    Values bases = random_values(random, width, 12);
    Values exponents = random_values(random, 2, 12);
    Values moduli = random_values(random, width, 12);
    const std::vector<mpz_class> special_moduli{
        ones, ones - 1, half, half + 1, 1, 2, 3, half >> random.below(32 * width), moduli.at(0) | 1};
    for (const mpz_class& modulus : special_moduli) {
      for (const mpz_class& base : std::vector<mpz_class>{0, ones, modulus, modulus - 1}) {
        bases.values.push_back(base);
        exponents.values.push_back(std::array<mpz_class, 4>{0, 1, 2, exponents.at(0)}.at(random.below(4)));
        moduli.values.push_back(modulus);
      }
    }
    check_batch(bases, exponents, moduli);
  }
}

TEST_CASE("exponents of each window size, over several launches, agree with GMP") {
  Random random(2);
  for (const unsigned bits : {1U, 17U, 24U, 25U, 96U, 97U, 384U, 385U, 1536U, 1537U, 4096U}) {
    Values exponents = random_values(random, 128, 9);
    for (mpz_class& exponent : exponents.values) exponent %= mpz_class(1) << bits;
    exponents.values.emplace_back((mpz_class(1) << bits) - 1);
    check_batch(random_values(random, 5, 10), exponents, random_values(random, 11, 10));
  }
  for (const std::size_t width : {32U, 64U, 96U, 128U}) {
    Values moduli = random_values(random, width, 2);
    for (mpz_class& modulus : moduli.values) modulus |= 1;
    if (width <= 64) moduli.values[0] ^= 3;
    check_batch(random_values(random, width, 2), random_values(random, width, 2), moduli);
  }
}

TEST_CASE("a remainder whose estimate is one too large is mended") {
  // The leading limbs divide evenly, and the lowest takes that back.
  const mpz_class modulus = (mpz_class(1) << 255) + 1;
  check_batch({8, {mpz_class(1) << 255, modulus - 1}}, {8, {mpz_class(1) << 200, 12345}}, {8, {modulus}});
  Random random(3);
  check_batch(random_values(random, 6, 3000), random_values(random, 1, 3000), random_values(random, 4, 3000));
}

TEST_CASE("operands may be shared, and batches of any size go in waves or stream from the host, in place too") {
  Rig rig;
  rig.settings.memory_limit = 1 << 20;
  const Device small = rig.open();
  Random random(4);
  for (unsigned shared = 0; shared < 7; ++shared) {
    const auto operand = [&](unsigned bit, std::size_t width) {
      return random_values(random, width, (shared & bit) != 0 ? 1 : 2500);
    };
    const Values a = operand(1, 3);
    const Values b = operand(2, 1);
    const Values moduli = operand(4, 3);
    check_batch(a, b, moduli, small);

    Values expected{3};
    for (std::size_t i = 0; i < 2500; ++i) expected.values.push_back(gmp_powmod(a.at(i), b.at(i), moduli.at(i)));
    Limbs memory = a.limbs();
    memory.resize(7500);
    const auto on_device = small.upload(memory);
    powmod(small, {on_device.first(3 * a.values.size()), 3}, {small.upload(b.limbs()), 1},
           {small.upload(moduli.limbs()), 3}, on_device)
        .check();
    CHECK((small.download(on_device) == expected.limbs()));
    powmod(small, {std::span(memory).first(3 * a.values.size()), 3}, {b.limbs(), 1}, {moduli.limbs(), 3}, memory);
    CHECK((memory == expected.limbs()));
  }
}

TEST_CASE("a zero modulus is named, and bad sizes are refused") {
  const Limbs three{2, 3, 4};
  const Limbs moduli{5, 0, 6};
  Limbs results{9, 9, 9};
  const auto on_device = device().upload(results);
  const Numbers numbers{device().upload(three), 1};
  CHECK_REFUSED(BadArgument, powmod(device(), numbers, numbers, {device().upload(moduli), 1}, on_device).check(),
                "modulus of item 1 is zero");
  CHECK(device().download(on_device) == Limbs{4, 9, 4});
  CHECK_REFUSED(BadArgument, mulmod(device(), {three, 1}, {three, 1}, {moduli, 1}, results),
                "modulus of item 1 is zero");
  CHECK(results == Limbs{9, 9, 9});
  CHECK_REFUSED(BadArgument, powmod(device(), {three, 2}, {three, 1}, {three, 1}, results), "the bases have 3 limbs");
  CHECK_REFUSED(BadArgument, powmod(device(), {three, 1}, {three, 0}, {three, 1}, results),
                "exponents have a width of 0");
  CHECK_REFUSED(LimitExceeded, powmod(device(), {three, 1}, {three, 1}, {three, 129}, results), "the limit is 128");
  powmod(device(), {{}, 1}, {{}, 1}, HostNumbers{{}, 1}, {});
}

TEST_CASE("Integer's powmod agrees with GMP, also past the batch's width") {
  Random random(5);
  for (const std::size_t width : {1U, 9U, 128U, 129U, 200U}) {
    const mpz_class base = random_value(random, width + 3);
    const mpz_class modulus = random_values(random, 1, 1).at(0) << 32 * (width - 1) | mpz_of(random.limbs(width - 1));
    for (const mpz_class& exponent : std::vector<mpz_class>{0, 1, 0xf0091}) {
      CHECK(equals(powmod(integer_of(base), integer_of(exponent), integer_of(modulus)),
                   gmp_powmod(base, exponent, modulus)));
    }
  }
}

TEST_CASE("signatures from an RSA-2048 key that OpenSSL made verify in a batch") {
  const Folder folder;
  const auto made = folder.run(
      "openssl genrsa -out key 2048 && openssl rsa -in key -noout -modulus | cut -d= -f2 && "
      "for i in {0..7}; do printf $i | openssl dgst -sha256 -sign key -out signature$i; done");
  REQUIRE(made.status == 0);
  Values signatures{64};
  for (int i = 0; i < 8; ++i)
    signatures.values.emplace_back(hex_of(bytes_of(folder.read("signature" + std::to_string(i)))), 16);
  signatures.values[5] ^= 1;
  Limbs padded(std::size_t{8} * 64);
  powmod(device(), {signatures.limbs(), 64}, {Limbs{65537}, 1}, {limbs_of(mpz_class(made.out, 16)), 64}, padded);
  for (std::size_t i = 0; i < 8; ++i) {
    // PKCS#1's padding, and its name for SHA-256.
    const std::string expected = "1" + std::string(404, 'f') + "003031300d060960864801650304020105000420" +
                                 hex_of(openssl_sha256(bytes_of(std::to_string(i))));
    CHECK((mpz_of(std::span(padded).subspan(64 * i, 64)).get_str(16) == expected) == (i != 5));
  }
}

}  // namespace
}  // namespace portakern::test
