#include <portakern/limbs.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"

namespace portakern::test {
namespace {

// Runs `operation` into a guarded result of `count` limbs, which must become `expected`, cut to that length.
template <class Operation>
bool gives(const mpz_class& expected, std::size_t count, const Operation& operation) {
  const Guarded result(Limbs(count, 0xdeadbeef), count % 4);
  operation(result.view());
  return result.content() == limbs_of(expected, count);
}

void check_arithmetic(const Limbs& a, const Limbs& b, std::size_t count) {
  CAPTURE(a.size(), b.size(), count);
  const Guarded x(a, b.size() % 4);
  const Guarded y(b, a.size() % 3);
  CHECK(gives(mpz_of(a) + mpz_of(b), count, [&](const auto& out) { limbs::add(device(), x.view(), y.view(), out); }));
  CHECK(gives(mpz_of(a) - mpz_of(b), count,
              [&](const auto& out) { limbs::subtract(device(), x.view(), y.view(), out); }));
  CHECK((limbs::compare(device(), x.view(), y.view()) == order_of(mpz_of(a), mpz_of(b))));
  CHECK(limbs::significant_count(device(), x.view()) == limbs_of(mpz_of(a)).size());
}

void check_shifts(const Limbs& a, std::uint64_t bits, std::size_t count) {
  CAPTURE(a.size(), bits, count);
  const Guarded x(a, bits % 4);
  CHECK(gives(mpz_of(a) << bits, count, [&](const auto& out) { limbs::shift_left(device(), x.view(), bits, out); }));
  CHECK(gives(mpz_of(a) >> bits, count, [&](const auto& out) { limbs::shift_right(device(), x.view(), bits, out); }));
  CHECK(gives(mpz_of(a) << bits / 32 * 32, count,
              [&](const auto& out) { limbs::copy(device(), x.view(), bits / 32, out); }));
}

TEST_CASE("the significant limbs are counted behind any run of leading zeros") {
  for (const std::size_t zeros : {0U, 1U, 255U, 256U, 257U, 2303U, 2304U, 2305U}) {
    for (const std::size_t count : {0U, 1U, 300U}) {
      Limbs a(count, 1);
      a.resize(count + zeros);
      CHECK(limbs::significant_count(device(), device().upload(a)) == count);
    }
  }
}

TEST_CASE("limb operations work on short numbers", "[tiny]") {
  check_arithmetic({5}, {3}, 1);
  check_arithmetic(Limbs(2100, ~0U), {1}, 2101);
  check_shifts(Random(1).limbs(9), 37, 10);
}

TEST_CASE("sums, differences and order equal GMP's for every pair of small sizes") {
  Random random(1);
  for (std::size_t a = 0; a <= 10; ++a) {
    for (std::size_t b = 0; b <= 10; ++b)
      check_arithmetic(random.limbs_with_runs(a), random.limbs_with_runs(b), random.below(13));
  }
}

TEST_CASE("carries cross items, rows, tiles and segments as in GMP") {
  Random random(2);
  for (const std::size_t size : {63U, 64U, 65U, 1023U, 1024U, 1025U, 2047U, 2048U, 2049U, 4096U, 20'001U, 600'000U}) {
    check_arithmetic(Limbs(size, ~0U), Limbs(size, ~0U), size + 1);
    for (int i = 0; i < 6; ++i) {
      const Limbs a = random.limbs_with_runs(size);
      check_arithmetic(a, random.limbs_with_runs(size - random.below(60)), size + random.below(3));
      Limbs nearly_a = a;
      nearly_a[random.below(size)] ^= 1U << random.below(32);
      check_arithmetic(a, nearly_a, size);
    }
  }
}

TEST_CASE("a carry and a borrow run through millions of limbs") {
  for (const std::size_t size : {2'000'000U, 17'000'001U}) {
    Limbs power(size + 1);
    check_arithmetic(power, power, 1);
    power.back() = 1;
    check_arithmetic(Limbs(size, ~0U), {1}, size + 1);
    check_arithmetic(power, {1}, size + 1);
  }
}

TEST_CASE("shifts and copies equal GMP's") {
  Random random(3);
  for (std::uint64_t bits = 0; bits <= 130; ++bits) check_shifts(random.limbs(random.below(9)), bits, random.below(13));
  for (int i = 0; i < 20; ++i)
    check_shifts(random.limbs(random.below(9000)), random.below(200'000), random.below(12'000));

  const auto a = device().upload(random.limbs(5));
  for (const std::uint64_t far :
       {std::uint64_t{1} << 35, std::uint64_t{1} << 37, std::uint64_t{1} << 59, ~std::uint64_t{0}}) {
    CHECK(gives(0, 7, [&](const auto& out) { limbs::shift_left(device(), a, far, out); }));
    CHECK(gives(0, 7, [&](const auto& out) { limbs::shift_right(device(), a, far, out); }));
    CHECK(gives(0, 7, [&](const auto& out) { limbs::copy(device(), a, far, out); }));
  }
}

TEST_CASE("limb operations work in place, and refuse a partial overlap") {
  const Limbs start = Random(4).limbs_with_runs(10'000);
  const auto a = device().upload(start);
  const auto b = device().upload(start);
  limbs::add(device(), a, a, a);
  limbs::shift_left(device(), a.first(9000), 5000, a);
  limbs::subtract(device(), b, a, a);
  limbs::shift_right(device(), a, 33, a);
  const mpz_class shifted = mpz_of(limbs_of(2 * mpz_of(start), 9000)) << 5000;
  CHECK((device().download(a) == limbs_of(mpz_of(limbs_of(mpz_of(start) - shifted, 10'000)) >> 33, 10'000)));
  CHECK_REFUSED(BadArgument, limbs::add(device(), b, a.subview(1), a), "overlaps");
  CHECK_REFUSED(BadArgument, limbs::shift_left(device(), a, 1, a.subview(1)), "overlaps");
}

}  // namespace
}  // namespace portakern::test
