#include "host/cuda/compiler.hpp"
#include "lib/recipes.hpp"
#include "tests/support/catch.hpp"

namespace portakern::test {
namespace {

using namespace detail;

TEST_CASE("NVRTC compiles every program, with and without the vendor's primitives", "[nvrtc]") {
  for (const Recipe* recipe : all_recipes()) {
    for (const Variant& variant : variants) {
      if (variant.word_lanes > 1) continue;
      CAPTURE(recipe->name, variant.name);
      CHECK(compile_with_nvrtc(recipe->source(Language::cuda, variant), 90).starts_with("\177ELF"));
    }
  }
}

}  // namespace
}  // namespace portakern::test
