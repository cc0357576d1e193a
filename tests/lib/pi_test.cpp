#include <portakern/pi.hpp>

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

// By Machin's formula, 16 atan(1/5) - 4 atan(1/239).
std::string machin_pi(std::size_t digits) {
  const auto scaled_arctangent = [&](unsigned inverse) {
    mpz_class term;
    mpz_ui_pow_ui(term.get_mpz_t(), 10, digits + 20);
    term /= inverse;
    mpz_class sum;
    for (long k = 1; term != 0; k += 2, term /= -static_cast<long>(inverse * inverse)) sum += term / k;
    return sum;
  };
  return "3." + mpz_class(16 * scaled_arctangent(5) - 4 * scaled_arctangent(239)).get_str().substr(1, digits);
}

TEST_CASE("pi is cut off and never rounded, also where six nines stand") {
  const std::string right = machin_pi(40'000);
  REQUIRE(right.substr(763, 6) == "999999");
  for (const std::size_t digits :
       {0U, 1U, 4U, 50U, 282U, 283U, 760U, 761U, 762U, 763U, 764U, 765U, 766U, 767U, 768U, 5000U, 14'400U, 40'000U}) {
    CAPTURE(digits);
    CHECK((pi(device(), digits) == right.substr(0, digits + 2)));
  }
}

TEST_CASE("a million decimals of pi have the published digest, in the least memory that is stated") {
  Rig rig;
  rig.settings.memory_limit = 7'000'000 + (4 << 20);
  CHECK(hex_of(openssl_sha256(bytes_of(pi(rig.open(), 1'000'000)))) ==
        "dd382ef6a0c1e8d920fb72f482d74826251ab97709520bc24f913cd8eb5fc839");
}

TEST_CASE("pi reports its progress and can be stopped") {
  std::vector<double> shares;
  CHECK(pi(device(), 50'000, {.progress = [&](double done, double total) { shares.push_back(done / total); }}).size() ==
        50'002);
  CHECK((shares.size() > 10 && std::is_sorted(shares.begin(), shares.end()) && shares.front() == 0 &&
         shares.back() == 1));

  std::stop_source stopper;
  double last = 0;
  const Control control{stopper.get_token(), [&](double done, double total) {
                          last = done / total;
                          if (last > 0.2) stopper.request_stop();
                        }};
  CHECK_THROWS_AS(pi(device(), 50'000, control), Stopped);
  CHECK(last < 0.5);
}

TEST_CASE("pi and powers that cannot fit are refused before anything is built") {
  Rig rig;
  rig.settings.memory_limit = 64 << 20;
  const Device small = rig.open();
  CHECK_REFUSED(LimitExceeded, pi(small, 1'000'000'000'000'000), "1000000000000000 decimals");
  CHECK_REFUSED(OutOfMemory, pi(small, 20'000'000), "pi to 20000000 decimals takes");
  CHECK(rig.calls == 0);
  CHECK_REFUSED(OutOfMemory, pow(Integer(small, 3), 500'000'000), "this power takes");
  CHECK(rig.compiles == 0);
}

}  // namespace
}  // namespace portakern::test
