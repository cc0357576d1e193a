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

// The digest and the path, as they are written.
std::optional<std::pair<std::string_view, std::string_view>> split(std::string_view line,
                                                                   const HashFunction& function) {
  const std::size_t open = line.find('(');
  if (open != std::string_view::npos && lower_case(trimmed(line.substr(0, open))) == function.name()) {
    const std::size_t close = line.rfind(')');
    if (close == std::string_view::npos || close < open) return std::nullopt;
    const std::string_view rest = trimmed(line.substr(close + 1));
    if (!rest.starts_with('=')) return std::nullopt;
    return std::pair(trimmed(rest.substr(1)), line.substr(open + 1, close - open - 1));
  }
  const std::size_t end = line.find_first_of(" \t");
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view path = line.substr(end + 1);
  if (path.size() > 1 && (path[0] == ' ' || path[0] == '*')) path.remove_prefix(1);
  return std::pair(line.substr(0, end), path);
}

}  // namespace

std::string sum_line(const ListedSum& sum) {
  const std::string path = escaped(sum.path);
  return fmt::format("{}{}  {}\n", path == sum.path ? "" : "\\", sum.digest, path);
}

std::string result_line(const std::string& path, std::string_view result) {
  return fmt::format("{}: {}\n", path.find('\n') == std::string::npos ? path : '\\' + escaped(path), result);
}

std::optional<ListedSum> parse_sum_line(std::string_view line, const HashFunction& function) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const bool has_escapes = line.starts_with('\\');
  const auto parts = split(line.substr(has_escapes ? 1 : 0), function);
  if (!parts) return std::nullopt;
  std::string digest = lower_case(parts->first);
  auto path = has_escapes ? unescaped(parts->second) : std::string(parts->second);
  if (digest.size() != 2 * function.digest_size() ||
      digest.find_first_not_of("0123456789abcdef") != std::string::npos || !path || path->empty() ||
      path->find('\0') != std::string::npos) {
    return std::nullopt;
  }
  return ListedSum{std::move(digest), std::move(*path)};
}

}  // namespace portakern::tools
