#include "tools/portakern/hash/sum_list.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "tools/common/text.hpp"

namespace portakern::tools {
namespace {

// A line that has one of these in its path starts with a backslash, and has the letter of the same place for each.
constexpr std::string_view special = "\\\n\r";
constexpr std::string_view letters = "\\nr";

std::string escaped(std::string_view path) {
  std::string text;
  for (const char c : path) {
    const std::size_t place = special.find(c);
    text += place == std::string_view::npos ? std::string{c} : std::string{'\\', letters[place]};
  }
  return text;
}

std::optional<std::string> unescaped(std::string_view text) {
  std::string path;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\';
    const std::size_t place = is_escape && ++i < text.size() ? letters.find(text[i]) : std::string_view::npos;
    if (is_escape && place == std::string_view::npos) return std::nullopt;
    path += is_escape ? special[place] : text[i];
  }
  return path;
}

bool is_hex(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

// The parts as they are written. No tag is all hex digits.
std::optional<ListedSum> split(std::string_view line) {
  const std::size_t end = line.find_first_of(" \t(");
  if (end == std::string_view::npos || end == 0) return std::nullopt;
  const std::string first(line.substr(0, end));
  if (is_hex(first) && line[end] != '(') {
    std::string_view path = line.substr(end + 1);
    if (path.size() > 1 && (path[0] == ' ' || path[0] == '*')) path.remove_prefix(1);
    return ListedSum{first, std::string(path)};
  }
  line = trimmed(line.substr(end));
  const std::size_t close = line.rfind(')');
  if (!line.starts_with('(') || close == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trimmed(line.substr(close + 1));
  if (!rest.starts_with('=')) return std::nullopt;
  return ListedSum{std::string(trimmed(rest.substr(1))), std::string(line.substr(1, close - 1)), first};
}

}  // namespace

std::string sum_line(const ListedSum& sum, const HashOptions& options) {
  const std::string path = options.zero ? sum.path : escaped(sum.path);
  const std::string line = options.tag ? fmt::format("{} ({}) = {}", upper_case(sum.tag), path, sum.digest)
                                       : fmt::format("{} {}{}", sum.digest, options.binary ? '*' : ' ', path);
  return fmt::format("{}{}{}", path == sum.path ? "" : "\\", line, options.zero ? '\0' : '\n');
}

std::string result_line(const std::string& path, std::string_view result) {
  return fmt::format("{}: {}\n", path.find('\n') == std::string::npos ? path : '\\' + escaped(path), result);
}

std::optional<ListedSum> parse_sum_line(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const bool has_escapes = line.starts_with('\\');
  const auto sum = split(line.substr(has_escapes ? 1 : 0));
  if (!sum || !is_hex(sum->digest)) return std::nullopt;
  const auto path = has_escapes ? unescaped(sum->path) : sum->path;
  if (!path || path->empty() || path->find('\0') != std::string::npos) return std::nullopt;
  return ListedSum{lower_case(sum->digest), *path, sum->tag};
}

}  // namespace portakern::tools
