#include "lib/recipes.hpp"

#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "lib/source.hpp"
#include "lib/user/headers.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

using namespace detail;

std::set<std::string> kernels_in(std::string_view source) {
  constexpr std::string_view start = "\nKERNEL void ";
  std::set<std::string> names;
  for (std::size_t at = source.find(start); at != std::string_view::npos; at = source.find(start)) {
    source.remove_prefix(at + start.size());
    names.emplace(source.substr(0, source.find('(')));
  }
  return names;
}

TEST_CASE("each program passes a known answer that runs every one of its kernels", "[tiny][every-program]") {
  for (const Recipe& recipe : all_recipes()) {
    const std::set<std::string> launched = kernels_run_by(recipe);
    for (const std::string& kernel : kernels_in(recipe.source(scalar_variant))) {
      CAPTURE(recipe.name, kernel);
      CHECK(launched.contains(kernel));
    }
  }
}

TEST_CASE("every file of cl/ is in a listed program, or in a header for users") {
  std::string all_text = flat_text("cl/prelude/target.cl");
  for (const std::string_view name : kernel_header_names)
    all_text += flat_text(fmt::format("cl/user/{}.cl", name).c_str());
  for (const Recipe& recipe : all_recipes()) {
    all_text += recipe.source(scalar_variant) + recipe.source(nvidia_variant(90));
  }
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("cl")) {
    if (entry.path().extension() != ".cl") continue;
    CAPTURE(entry.path());
    CHECK(contains(all_text, "#line 1 \"" + entry.path().string()));
    ++files;
  }
  CHECK(files > 0);
}

}  // namespace
}  // namespace portakern::test
