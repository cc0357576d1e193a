#include <portakern/modular.hpp>

#include <algorithm>

#include "lib/recipes.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/team_rig.hpp"

namespace portakern::test {
namespace {

void check_batch(const Values& a, const Values& b, const Values& moduli, const Device& on = device()) {
  const std::size_t count = std::max({a.values.size(), b.values.size(), moduli.values.size()});
  CAPTURE(a.width, b.width, moduli.width, count);
  Values powers{moduli.width};
  Values products{moduli.width};
  for (std::size_t i = 0; i < count; ++i) {
    powers.values.push_back(gmp_powmod(a.at(i), b.at(i), moduli.at(i)));
    products.values.emplace_back(a.at(i) * b.at(i) % moduli.at(i));
  }
  const Guarded results(Limbs(count * moduli.width), 3, on);
  powmod(on, a.on(on), b.on(on), moduli.on(on), results.view()).check();
  CHECK((results.content() == powers.limbs()));
  mulmod(on, a.on(on), b.on(on), moduli.on(on), results.view()).check();
  CHECK((results.content() == products.limbs()));
}

TEST_CASE("powmod and mulmod work on a few small numbers", "[tiny]") {
  check_batch({1, {2, 7, 100}}, {1, {5, 0, 2}}, {1, {6, 1, 7}});
}

// Each special modulus with special bases, behind some random items.
void check_width(Random& random, std::size_t width, std::size_t random_items, const Device& on) {
  Values bases = random_values(random, width, random_items);
  Values exponents = random_values(random, 1, random_items);
  Values moduli = random_values(random, width, random_items);
  const std::vector<mpz_class> special = special_values(random, width);
  for (const mpz_class& modulus : special) {
    for (const mpz_class& base : std::vector<mpz_class>{0, special[0], modulus, modulus - 1, modulus / 2, special[9]}) {
      bases.values.push_back(base);
      exponents.values.push_back(std::array<mpz_class, 4>{0, 1, 2, exponents.at(0)}.at(random.below(4)));
      moduli.values.push_back(modulus);
    }
  }
  check_batch(bases, exponents, moduli, on);

  Values products{width};
  for (std::size_t i = 0; i < bases.values.size(); ++i)
    products.values.emplace_back(bases.at(i) * bases.at(i) % moduli.at(i));
  const Guarded results(products.limbs(), 0, on);
  on.zero(results.view());
  mulmod(on, bases.on(on), bases.on(on), moduli.on(on), results.view()).check();
  CHECK((results.content() == products.limbs()));
}

TEST_CASE("powmod and mulmod agree with GMP over the widths") {
  Random random(1);
  for (const std::size_t width :
       {1U, 2U, 3U, 4U, 5U, 7U, 8U, 9U, 16U, 17U, 18U, 29U, 33U, 64U, 97U, 128U, 129U, 256U}) {
    check_width(random, width, 6, device());
  }
}

TEST_CASE("a full GPU's tiles and teams agree with GMP, in either kind of digit", "[.teams]") {
  const bool in_doubles = GENERATE(false, true);
  CAPTURE(in_doubles);
  TeamRig rig(in_doubles);
  const Device full = rig.open();
  Random random(6);
  for (const std::size_t width : rig.widths()) check_width(random, width, width < 32 ? 400 : 40, full);
  CHECK(rig.programs_of("modular_power") == 5);
}

TEST_CASE("teams of two lanes pass their words with no race", "[.tiny-teams]") {
  Rig rig;
  rig.entry.traits.variant = detail::scalar_variant;
  rig.entry.traits.variant.widest_team = 2;
  const Device pairs = rig.open();
  const detail::Program program(pairs, detail::modular_recipes().at(1));
  CHECK(program.variant().group_size == 8);
  Limbs inverses{3, 7};
  invert(pairs, {inverses, 1}, {Limbs{11, 40}, 1}, inverses);
  CHECK(inverses == Limbs{4, 23});
}

TEST_CASE("exponents of each window size, over several launches, agree with GMP") {
  Rig rig;
  rig.entry.traits.operations_per_item = 200'000;
  const Device slow = rig.open();
  Random random(2);
  for (const unsigned bits : {1U, 17U, 24U, 25U, 96U, 97U, 384U, 385U, 1536U, 1537U, 8192U}) {
    Values exponents = random_values(random, bits < 100 ? 7 : (bits + 31) / 32, 9);
    for (mpz_class& exponent : exponents.values) exponent %= mpz_class(1) << bits;
    exponents.values.emplace_back((mpz_class(1) << bits) - 1);
    check_batch(random_values(random, 5, 10), exponents, random_values(random, 7, 10), slow);
  }
  check_batch(random_values(random, 64, 2), random_values(random, 64, 2), random_values(random, 64, 2));

  // The results replace the exponents, which the later launches still read.
  const Values short_exponents{7, {3, 1000, 0}};
  const auto in_place = slow.upload(short_exponents.limbs());
  powmod(slow, Values{1, {2}}.on(slow), {in_place, 7}, Values{7, {1001}}.on(slow), in_place).check();
  CHECK(slow.download(in_place) == Values{7, {8, gmp_powmod(2, 1000, 1001), 1}}.limbs());
}

TEST_CASE("the constant-time power agrees with GMP, and its launches do not depend on the exponent") {
  Rig rig;
  const Device watched = rig.open();
  Random random(3);
  const Values bases = random_values(random, 8, 20);
  const Values moduli = random_values(random, 8, 20);
  std::vector<std::vector<std::vector<std::byte>>> arguments;
  for (const Values& exponents :
       {random_values(random, 3, 20), Values{3, std::vector<mpz_class>(20)}, random_values(random, 3, 20)}) {
    Values expected{8};
    for (std::size_t i = 0; i < 20; ++i)
      expected.values.push_back(gmp_powmod(bases.at(i), exponents.at(i), moduli.at(i)));
    Limbs results(160);
    rig.launches.clear();
    powmod(watched, {bases.limbs(), 8}, {exponents.limbs(), 3}, {moduli.limbs(), 8}, results, Timing::constant);
    CHECK(results == expected.limbs());
    arguments.emplace_back();
    for (const Rig::Launch& launch : rig.launches) arguments.back().push_back(launch.values);
  }
  CHECK(arguments[1] == arguments[2]);
}

TEST_CASE("a Modulus adds, subtracts, multiplies, raises and inverts, in a chain on the device and on host spans") {
  Random random(7);
  for (const std::size_t width : {1U, 8U, 13U, 64U}) {
    for (const mpz_class& n : {random_values(random, width, 1).at(0), special_values(random, width).at(0)}) {
      const Modulus modulus(device(), device().upload(limbs_of(n, width)));
      CHECK(modulus.width() == width);
      const Values a = random_values(random, width, 30);
      const Values b = random_values(random, width + 1, 30);
      const Values exponent{1, {65537}};
      Values expected{width};
      for (std::size_t i = 0; i < 30; ++i) {
        mpz_class x = gmp_powmod((a.at(i) + b.at(i)) * a.at(i), 65537, n) - b.at(i);
        if (mpz_invert(x.get_mpz_t(), x.get_mpz_t(), n.get_mpz_t()) == 0) x = 0;
        expected.values.push_back(x);
      }

      const auto x = device().allocate<std::uint32_t>(30 * width);
      modulus.add(a.on(device()), b.on(device()), x);
      modulus.multiply({x, width}, a.on(device()), x);
      modulus.power({x, width}, exponent.on(device()), x, Timing::constant);
      modulus.subtract({x, width}, b.on(device()), x);
      modulus.invert({x, width}, x);
      CHECK(device().download(x) == expected.limbs());

      const Modulus elsewhere = modulus.on(device().new_queue());
      Limbs y(30 * width);
      elsewhere.add({a.limbs(), width}, {b.limbs(), width + 1}, y);
      elsewhere.multiply({y, width}, {a.limbs(), width}, y);
      elsewhere.power({y, width}, {exponent.limbs(), 1}, y);
      elsewhere.subtract({y, width}, {b.limbs(), width + 1}, y);
      elsewhere.invert({y, width}, y);
      CHECK(y == expected.limbs());
    }
  }
  CHECK_REFUSED(BadArgument, Modulus(device(), Limbs{0, 0}), "the modulus is zero");
  CHECK_REFUSED(LimitExceeded, Modulus(device(), Limbs(257, 1)), "the limit is 256");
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
  CHECK_REFUSED(LimitExceeded, powmod(device(), {three, 1}, {three, 1}, {three, 257}, results), "the limit is 256");
  powmod(device(), {{}, 1}, {{}, 1}, HostNumbers{{}, 1}, {});
}

TEST_CASE("Integer's powmod agrees with GMP, also past the batch's width") {
  Random random(5);
  for (const std::size_t width : {1U, 9U, 256U, 257U}) {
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
