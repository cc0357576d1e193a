#include "lib/integer/multiply.hpp"

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

using namespace detail;

constexpr Thresholds always_transform{.schoolbook_limbs = 0};

void check_product(const Limbs& a, const Limbs& b, std::size_t size, const Thresholds& thresholds = {},
                   const Limbs& addend = {}, std::size_t skip = 0) {
  CAPTURE(a.size(), b.size(), size, addend.size(), skip);
  const Guarded x(a, b.size() % 4);
  const Guarded y(b, a.size() % 4);
  const Guarded z(addend, skip % 4);
  const Guarded out(Limbs(size, 0xdeadbeef), size % 4);
  multiply(device(),
           {Batch::single(x.view()), Batch::single(&a == &b ? x.view() : y.view()), out.view(), size,
            Batch::single(z.view()), skip},
           thresholds);
  CHECK((out.content() == limbs_of(mpz_of(a) * mpz_of(b) + (mpz_of(addend) << 32 * skip), size)));
}

// Each result is a_i * b_i + a_i.
void check_batch(Random& random, std::size_t count, std::size_t a_limbs, std::size_t b_limbs, bool shared,
                 const Thresholds& thresholds = {}) {
  CAPTURE(count, a_limbs, b_limbs, shared);
  const std::size_t a_stride = a_limbs + random.below(3);
  const std::size_t b_stride = shared ? 0 : b_limbs + random.below(3);
  const std::size_t stride = (a_limbs + b_limbs + 3) / 4 * 4;
  const Limbs a = random.limbs_with_runs(count * a_stride);
  const Limbs b = random.limbs(count * b_stride + b_limbs);
  Batch x{device().upload(a), a_limbs, a_stride};
  Batch y{device().upload(b), b_limbs, b_stride};
  const Batch addend = x;
  if (random.below(2) == 0) std::swap(x, y);
  const Guarded out(Limbs(count * stride, 0xdeadbeef));
  multiply(device(), {x, y, out.view(), stride, addend}, thresholds);

  Limbs expected;
  for (std::size_t i = 0; i < count; ++i) {
    const mpz_class left = mpz_of(std::span(a).subspan(i * a_stride, a_limbs));
    std::ranges::copy(limbs_of(left * mpz_of(std::span(b).subspan(i * b_stride, b_limbs)) + left, stride),
                      std::back_inserter(expected));
  }
  CHECK((out.content() == expected));
}

TEST_CASE("short products are right by schoolbook and by transform", "[tiny]") {
  Random random(1);
  check_product(random.limbs(1030), random.limbs(2), 1032);
  check_batch(random, 3, 9, 6, false, always_transform);
}

TEST_CASE("products equal GMP's for every pair of small sizes, by both methods") {
  Random random(2);
  for (std::size_t a = 0; a <= 18; ++a) {
    for (std::size_t b = 0; b <= 18; ++b) {
      check_product(random.limbs_with_runs(a), random.limbs_with_runs(b), a + b);
      check_product(random.limbs_with_runs(a), random.limbs(b), a + b + 1, always_transform, random.limbs(a), b);
      check_product(random.limbs(a), random.limbs(b), random.below(a + b + 9), {}, random.limbs(b), random.below(9));
    }
  }
}

TEST_CASE("products equal GMP's on each side of the schoolbook limit") {
  Random random(3);
  const std::size_t limit = Thresholds().schoolbook_limbs;
  for (const std::size_t b : {limit - 1, limit, limit + 1}) {
    for (const std::size_t a :
         {b, 3 * b, std::size_t{1024}, std::size_t{5000}, std::size_t{16'383}, std::size_t{16'384}}) {
      check_product(random.limbs_with_runs(a), random.limbs_with_runs(b), a + b);
      check_product(Limbs(a, ~0U), Limbs(b, ~0U), a + b);
    }
  }
}

TEST_CASE("all-ones squares and random products are exact on each side of every transform length") {
  Random random(4);
  for (unsigned levels = 1; levels <= 13; ++levels) {
    for (const std::size_t width : {10U, 12U, 14U, 16U}) {
      const std::size_t half = width << (levels - 1);
      REQUIRE(TransformShape::for_columns(2 * half).points() == 2 * half);
      REQUIRE(TransformShape::for_columns(2 * half + 1).points() <= 2 * half + half / 2);
      const Limbs ones(half, ~0U);
      check_product(ones, ones, 2 * half, always_transform);
      check_product(random.limbs(half + 1), random.limbs_with_runs(half), 2 * half + 1, always_transform);
      for (const std::size_t wrapped : {1U, 4U, 5U, 16U, 17U})
        check_product(random.limbs_with_runs(half + wrapped), Limbs(half + 1, ~0U), 2 * half + 18, always_transform);
    }
  }
}

TEST_CASE("a transform of several outer passes is exact") {
  Random random(5);
  for (const unsigned pass_levels : {1U, 2U, 3U}) {
    check_product(random.limbs(40'000), random.limbs(41'000), 81'000, {.pass_levels = pass_levels});
    check_batch(random, 3, 9000, 5000, pass_levels == 2, {.pass_levels = pass_levels});
  }
  for (const std::size_t limbs :
       {90'000U, 160'000U})  // Six and seven levels in a pass, whose tiles have their own shapes.
    check_product(random.limbs(limbs), random.limbs_with_runs(limbs), 2 * limbs);
  check_product(random.limbs(700'000), random.limbs_with_runs(600'000), 1'300'000);
}

TEST_CASE("very unequal operands, and ones too long for one transform, are cut up") {
  Random random(6);
  const Thresholds low{.schoolbook_limbs = 2, .fewest_chunk_points = 20, .most_points = 200, .most_batch_points = 150};
  for (int i = 0; i < 60; ++i) {
    const Limbs a = random.limbs_with_runs(1 + random.below(900));
    const Limbs b = random.limbs_with_runs(1 + random.below(i % 2 == 0 ? 30 : 400));
    const std::size_t size = i % 3 == 0 ? 1 + random.below(1400) : a.size() + b.size();
    check_product(a, i % 10 == 1 ? a : b, size, low, random.limbs(random.below(50)), random.below(1400));
  }
  check_product(random.limbs(300'000), random.limbs(1000), 301'000);
}

TEST_CASE("batches equal GMP's, with a shared operand or not, at once or in slices") {
  Random random(7);
  const bool shared = GENERATE(false, true);
  for (const std::size_t count : {2U, 5U, 33U}) {
    for (const std::size_t limbs : {1U, 7U, 96U, 97U, 700U, 2049U, 6000U})
      check_batch(random, count, limbs + random.below(limbs), limbs, shared);
    check_batch(random, count, 30, 21, shared, always_transform);
    for (const std::size_t points : {256U, 8192U}) check_batch(random, count, points / 2 + 9, points / 2, shared);
    check_batch(random, count, 300, 200, shared, {.most_batch_points = 2000});
    check_batch(random, count, 300, 200, shared, {.most_points = 400});
  }
}

TEST_CASE("a product makes do with little memory, and leaves none in use") {
  Rig rig;
  rig.settings.memory_limit = 3 << 20;
  {
    const Device small = rig.open();
    const Limbs limbs = Random(8).limbs(100'000);
    const Integer a = Integer::from_limbs(small, limbs);
    CHECK(equals(a * (a + 1), mpz_of(limbs) * (mpz_of(limbs) + 1)));
  }
  CHECK(rig.live_handles == 0);
}

TEST_CASE("a product may replace its operands") {
  const Limbs start = Random(9).limbs(3000);
  const auto a = device().upload(start);
  limbs::multiply(device(), a.first(2000), a.first(500), a);
  CHECK((device().download(a) ==
         limbs_of(mpz_of(std::span(start).first(2000)) * mpz_of(std::span(start).first(500)), 3000)));
  CHECK_REFUSED(BadArgument, limbs::multiply(device(), a, a.subview(1), a), "overlaps");
}

}  // namespace
}  // namespace portakern::test
