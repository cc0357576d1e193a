#include "tools/probe/redaction.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>

#include "tools/common/text.hpp"

namespace portakern::tools {
namespace {

constexpr std::string_view slashes = "/\\";
constexpr std::string_view word_ends = " \t\r\n\"'`()[]:,;=";
constexpr std::string_view clause_ends = word_ends.substr(1);

bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

std::string without_word(std::string_view text, std::string_view word, std::string_view mark) {
  const std::string lower = lower_case(text);
  const std::string wanted = lower_case(word);
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = lower.find(wanted); at != std::string::npos;
       at = lower.find(wanted, std::max(at + 1, copied))) {
    const std::size_t end = at + wanted.size();
    if ((at > 0 && is_alphanumeric(text[at - 1])) || (end < text.size() && is_alphanumeric(text[end]))) continue;
    result.append(text.substr(copied, at - copied)).append(mark);
    copied = end;
  }
  return result.append(text.substr(copied));
}

// "GB/s", "RX 470/480" and a division are none.
bool is_path(std::string_view word) {
  const std::size_t first = word.find_first_of(slashes);
  if (first == std::string_view::npos || std::ranges::none_of(word, is_alphanumeric)) return false;
  return first == 0 || !is_alphanumeric(word.front()) ||
         word.find_first_of("/\\.", first + 1) != std::string_view::npos;
}

std::string without_paths(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::string_view word = text.substr(0, std::max<std::size_t>(text.find_first_of(word_ends), 1));
    if (is_path(word)) {
      // A folder's name may have blanks, so the path runs on to the last slash of its clause.
      const std::size_t last_slash = text.substr(0, text.find_first_of(clause_ends)).find_last_of(slashes);
      word = text.substr(0, text.find_first_of(word_ends, last_slash));
      result += "<path>";
    } else {
      result += word;
    }
    text.remove_prefix(word.size());
  }
  return result;
}

}  // namespace

std::vector<std::string> private_names() {
  std::error_code error;
  std::vector<std::string> names{std::filesystem::current_path(error).string()};
  for (const char* variable : {"USER", "LOGNAME", "SUDO_USER", "HOSTNAME", "HOME", "TMPDIR", "XDG_CACHE_HOME",
                               "PORTAKERN_CACHE_DIR", "POCL_CACHE_DIR", "OCL_ICD_VENDORS"}) {
    if (const char* const value = std::getenv(variable)) names.emplace_back(value);
  }
  if (const passwd* const user = getpwuid(getuid())) names.insert(names.end(), {user->pw_name, user->pw_dir});
  if (utsname system{}; uname(&system) == 0) {
    const std::string host = system.nodename;
    names.insert(names.end(), {host, host.substr(0, host.find('.'))});
  }
  return names;
}

std::string redacted(std::string text, std::vector<std::string> names) {
  std::erase_if(names, [](const std::string& name) { return name.find_first_not_of("/.") == std::string::npos; });
  std::ranges::sort(names, std::greater(), &std::string::size);  // One may be a part of another.
  for (const std::string& name : names) {
    text = without_word(text, name, name.find('/') == std::string::npos ? "<name>" : "/folder/");
  }
  return without_paths(text);
}

}  // namespace portakern::tools
