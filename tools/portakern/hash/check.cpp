#include "tools/portakern/hash/check.hpp"

#include <fmt/format.h>

#include "tools/common/lines.hpp"
#include "tools/portakern/hash/sum_list.hpp"

namespace portakern::tools {
namespace {

struct Tally {
  std::size_t listed = 0;
  std::size_t malformed = 0;
  std::size_t unreadable = 0;
  std::size_t matched = 0;
  std::size_t mismatched = 0;
  std::string first_cause;  // Of a line that has the form of a checksum, and cannot be checked.
};

// Throws BadArgument.
const HashFunction& function_for(const ListedSum& sum, HashFunctions& functions) {
  const HashFunction& function = sum.tag.empty() ? functions.chosen() : functions.tagged(sum.tag);
  if (sum.digest.size() == 2 * function.digest_size()) return function;
  throw BadArgument(fmt::format("a digest has {} hex digits, and one of {} has {}{}", sum.digest.size(),
                                function.name(), 2 * function.digest_size(),
                                sum.tag.empty() ? "; -a names the hash" : ""));
}

void warn(std::size_t count, std::string_view one, std::string_view many) {
  if (count > 0) complain(fmt::format("WARNING: {} {}", count, count == 1 ? one : many));
}

bool sum_up(const Tally& tally, const HashOptions& options, const std::string& list_name) {
  if (tally.listed == 0) {
    complain(fmt::format("{}: no properly formatted checksum lines found{}", list_name, tally.first_cause));
    return false;
  }
  if (!options.status) {
    warn(tally.malformed, "line is improperly formatted", "lines are improperly formatted");
    warn(tally.unreadable, "listed file could not be read", "listed files could not be read");
    warn(tally.mismatched, "computed checksum did NOT match", "computed checksums did NOT match");
    if (options.ignore_missing && tally.matched == 0) complain(fmt::format("{}: no file was verified", list_name));
  }
  return tally.matched > 0 && tally.unreadable == 0 && tally.mismatched == 0 &&
         (!options.strict || tally.malformed == 0);
}

}  // namespace

bool check_list(LazyDevice& device, HashFunctions& functions, const HashOptions& options, Input& list, Output& output) {
  Tally tally;
  const auto judge = [&](const ListedSum& sum, const std::string& digest, const FileError* error) {
    if (error != nullptr && options.ignore_missing && error->is_missing_file()) return;
    if (error != nullptr) complain(error->what());
    const bool right = digest == sum.digest;
    ++(error != nullptr ? tally.unreadable : right ? tally.matched : tally.mismatched);
    if (options.status || (options.quiet && right)) return;
    output.write(result_line(sum.path, error != nullptr ? "FAILED open or read" : right ? "OK" : "FAILED"));
  };

  FileHasher hasher(device);
  LineReader reader(list);
  const auto pass_over = [&](const std::string& cause) {
    ++tally.malformed;
    if (tally.first_cause.empty()) tally.first_cause = cause;
    if (!options.warn) return;
    complain(
        fmt::format("{}: improperly formatted {} checksum line{}", reader.where(), functions.chosen().name(), cause));
  };
  while (auto part = reader.read_part()) {
    if (part->ends_line && (part->text.empty() || part->text.starts_with('#'))) continue;
    const auto sum = part->ends_line ? parse_sum_line(part->text) : std::nullopt;
    while (part && !part->ends_line) part = reader.read_part();
    if (!sum || (sum->path == "-" && list.is_standard_input())) {
      pass_over("");
      continue;
    }
    const HashFunction* function = nullptr;
    try {
      function = &function_for(*sum, functions);
    } catch (const Error& error) {
      pass_over(fmt::format(": {}", error.what()));
      continue;
    }
    ++tally.listed;
    hasher.add(sum->path, *function,
               [&, listed = *sum](const auto& digest, const auto* error) { judge(listed, digest, error); });
  }
  hasher.finish();
  return sum_up(tally, options, list.name());
}

}  // namespace portakern::tools
