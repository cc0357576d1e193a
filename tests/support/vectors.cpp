#include "tests/support/vectors.hpp"

#include <fstream>
#include <sstream>

#include "host/settings.hpp"
#include "tests/support/catch.hpp"

namespace portakern::test {
namespace {

// Without comments and line ends.
std::vector<std::string> read_lines(const std::filesystem::path& name) {
  std::ifstream file(detail::environment("PORTAKERN_VECTORS") / name);
  CAPTURE(name);
  REQUIRE(file.is_open());
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (!line.starts_with('#')) lines.push_back(line);
  }
  return lines;
}

void add_field(Record& record, const std::string& text) {
  std::istringstream words(text);
  std::string key;
  std::string equals;
  std::string value;
  words >> key >> equals >> value;
  record[key] = value;
}

}  // namespace

bool have_vectors() {
  if (!detail::environment("PORTAKERN_VECTORS").empty()) return true;
  WARN("skipped: PORTAKERN_VECTORS is unset");
  return false;
}

std::vector<std::vector<std::string>> read_table(const std::filesystem::path& name) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : read_lines(name)) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, '\t');) rows.back().push_back(cell);
  }
  return rows;
}

std::size_t vector_step() {
  const std::string step = detail::environment("PORTAKERN_VECTOR_STEP");
  return step.empty() ? 1 : std::stoul(step);
}

std::vector<Record> read_records(const std::filesystem::path& name) {
  std::vector<Record> records;
  Record section;
  std::string previous;
  const std::size_t step = vector_step();
  std::size_t seen = 0;
  for (const std::string& line : read_lines(name)) {
    if (line.starts_with('[')) {
      if (!previous.starts_with('[')) section.clear();
      add_field(section, line.substr(1, line.size() - 2));
    } else if (!line.empty()) {
      if (previous.empty() && seen++ % step == 0) records.push_back(section);
      if ((seen - 1) % step == 0) add_field(records.back(), line);
    }
    previous = line;
  }
  return records;
}

}  // namespace portakern::test
