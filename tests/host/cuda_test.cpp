#include "host/cuda/compiler.hpp"
#include "lib/recipes.hpp"
#include "tests/support/catch.hpp"

namespace portakern::test {
namespace {

using namespace detail;

TEST_CASE("NVRTC compiles every program, with and without the vendor's primitives", "[nvrtc]") {
  for (const Recipe& recipe : all_recipes()) {
    for (const Variant& variant : {scalar_variant, nvidia_variant(90)}) {
      CAPTURE(recipe.name, variant.name);
      CHECK(compile_with_nvrtc(recipe.source(variant), 90).starts_with("\177ELF"));
    }
  }
}

}  // namespace
}  // namespace portakern::test
