#include <fmt/core.h>

#include "tests/support/oracles.hpp"
#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

const Bytes prefix = bytes_of("thirty-two bytes of work, then 15 of the nonce.");
const std::string search = "portakern search --nonce be:8 --prefix-hex " + hex_of(prefix);

TEST_CASE_METHOD(Folder, "search prints the lowest hit, or all of them, as text or JSON", "[tools]") {
  const auto hits = amoveo_hits(prefix, 2000, 10, 5000);
  std::string lines;
  for (const std::uint64_t nonce : hits) {
    lines += fmt::format("{} {}\n", nonce, hex_of(openssl_sha256(amoveo_message(prefix, nonce))));
  }
  CHECK(output_of(*this, search + " --amoveo 2000 --from 010 --count 5000 --all") == lines);
  CHECK(output_of(*this, search + " --amoveo 2000 --from 0xa") == lines.substr(0, lines.find('\n') + 1));

  const Bytes message = amoveo_message(prefix, hits.at(0));
  CHECK(output_of(*this, fmt::format("portakern search --nonce be:8 --prefix '{}' --amoveo 2000 --from 10 --json",
                                     std::string(prefix.begin(), prefix.end()))) ==
        fmt::format(R"({{"nonce":"{}","digest":"{}","message":"{}"}})"
                    "\n",
                    hits.at(0), hex_of(openssl_sha256(message)), hex_of(message)));
}

TEST_CASE_METHOD(Folder, "search exits 1 without a hit, and 2 on bad input", "[tools]") {
  check_fails(*this, search + " --amoveo 20000 --count 1000", 1, "no hit");
  check_fails(*this, search + "00 --amoveo 1", 2, "the prefix has 48 bytes");
  check_fails(*this, search + "0g --amoveo 1", 2, "--prefix-hex: 'g' at position 96");
  check_fails(*this, search + " --amoveo 1 --from -1", 2, "--from: '-1'");
  check_fails(*this, search + " --amoveo 1 --from 18446744073709551615 --count 2", 2, "passes");
  check_fails(*this, search + " --amoveo 4294967296", 2, "at most 65535");
  check_fails(*this, "portakern search --nonce be:9 --amoveo 1", 2, "be:1 to be:8");
}

}  // namespace
}  // namespace portakern::test
