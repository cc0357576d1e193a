#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace portakern::test {
namespace {

TEST_CASE("the child of a fork gets an error that names the cause, and ends without a hang") {
  const auto result = Folder().run("timeout 120 portakern-test-child fork");
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK(result.out == "refused 5 of 5\nthe parent goes on\n");
}

TEST_CASE("where no thread can start, work is done without, or gets one of our errors") {
  const auto result = Folder().run("timeout 300 portakern-test-child no-threads");
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.out, "the digits are right\nthe digests are right\nno thread can start");
}

TEST_CASE("a CPU's budget respects the process's limits") {
  const auto result = Folder().run("PORTAKERN_DEVICE=cpu timeout 120 portakern-test-child limited");
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.out, "of the budget of");
}

}  // namespace
}  // namespace portakern::test
