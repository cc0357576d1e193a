#include <fstream>

#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

namespace fs = std::filesystem;

struct Example {
  std::string commands;
  std::string output;
};

// A `console` block has commands after "$ ", and their output. A `text` block is what the page's program prints.
std::vector<Example> examples_in(const fs::path& page) {
  std::vector<Example> examples;
  std::ifstream file(page);
  bool in_example = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("```")) {
      in_example = line == "```console" || line == "```text";
      if (in_example) examples.push_back({line == "```text" ? "example-" + page.stem().string() : "", ""});
    } else if (in_example && line.starts_with("$ ")) {
      examples.back().commands += line.substr(2) + '\n';
    } else if (in_example) {
      examples.back().output += line + '\n';
    }
  }
  return examples;
}

TEST_CASE("every example of the manual prints what it shows", "[tools]") {
  std::vector<fs::path> pages{"README.md"};
  for (const auto& entry : fs::directory_iterator("docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  int count = 0;
  for (const fs::path& page : pages) {
    for (const Example& example : examples_in(page)) {
      CHECK(output_of(Folder(), "set -e\n" + example.commands) == example.output);
      ++count;
    }
  }
  CHECK(count >= 10);
}

}  // namespace
}  // namespace portakern::test
