#include "tools/portakern/calc/batch_reader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "tools/common/text.hpp"

namespace portakern::tools {
namespace {

using Fields = std::vector<std::string_view>;

std::string_view unquoted(std::string_view field) {
  return field.size() >= 2 && field.starts_with('"') && field.ends_with('"') ? field.substr(1, field.size() - 2)
                                                                             : field;
}

// A spreadsheet pads rows with empty cells, so those are left out.
Fields split(std::string_view line, std::string_view separators) {
  Fields fields;
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    const std::size_t past_quotes = line[start] == '"' ? line.find('"', start + 1) : start;
    end = std::min(line.find_first_of(separators, past_quotes), line.size());
    const std::string_view field = unquoted(trimmed(line.substr(start, end - start)));
    if (!field.empty()) fields.push_back(field);
  }
  return fields;
}

// Commas part the numbers only where nothing else does, so that those of "1,000 2 3" are refused.
Fields fields_of(std::string_view line) {
  const auto is_one_number = [](std::string_view field) {
    return field.find_first_of(" \t") == std::string_view::npos;
  };
  for (const std::string_view separator : {";", ","}) {
    if (line.find(separator) == std::string_view::npos) continue;
    if (Fields fields = split(line, separator); std::ranges::all_of(fields, is_one_number)) return fields;
    break;
  }
  return split(line, " \t");
}

}  // namespace

std::optional<Fields> BatchReader::read_item() {
  while (const auto line = read_unwrapped_line()) {
    if (Fields fields = fields_of(*line); !fields.empty()) return fields;
  }
  return std::nullopt;
}

// A line that ends in a backslash goes on in the next, as bc wraps them.
std::optional<std::string_view> BatchReader::read_unwrapped_line() {
  auto line = lines_.read_line();
  if (!line || !line->ends_with('\\')) return line;
  for (unwrapped_ = *line; unwrapped_.ends_with('\\') && (line = lines_.read_line());) {
    unwrapped_.pop_back();
    unwrapped_ += *line;
    if (unwrapped_.size() > LineReader::longest_part) {
      throw LimitExceeded(fmt::format("{} is too long with the lines that it continues: the limit is {} bytes",
                                      lines_.where(), LineReader::longest_part));
    }
  }
  return unwrapped_;
}

}  // namespace portakern::tools
