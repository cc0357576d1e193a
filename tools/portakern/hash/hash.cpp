#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "tools/common/text.hpp"
#include "tools/portakern/hash/check.hpp"
#include "tools/portakern/hash/line_hasher.hpp"
#include "tools/portakern/hash/sum_list.hpp"

namespace portakern::tools {
namespace {

namespace fs = std::filesystem;

// So that -c can read its line.
constexpr std::size_t longest_digest = 256 << 10;

// Visits a folder's files in the byte order of their paths. Links to folders are left out, so no walk goes in a circle.
void walk(const fs::path& folder, const std::function<void(const std::string&)>& visit,
          const std::function<void(const FileError&)>& fail) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code unknown;
    if (entry->is_directory(unknown) && !entry->is_symlink(unknown)) {
      paths.push_back(entry->path().string() + '/');
    } else if (entry->is_regular_file(unknown) || unknown == std::errc::permission_denied) {
      paths.push_back(entry->path());
    } else if (unknown) {
      complain(
          fmt::format("warning: {} leads to no file, and is left out: {}", entry->path().string(), unknown.message()));
    }
  }
  if (error) fail(FileError("read", folder.string(), error));
  std::sort(paths.begin(), paths.end());
  for (const std::string& path : paths) path.ends_with('/') ? walk(path, visit, fail) : visit(path);
}

// 0 if any is unknown.
std::uint64_t total_size(const std::vector<std::string>& paths) {
  std::uint64_t total = 0;
  for (const std::string& path : paths) {
    std::error_code error;
    total += fs::file_size(path, error);
    if (error) return 0;
  }
  return total;
}

bool list_sums(LazyDevice& device, const HashFunction& function, const HashOptions& options, Output& output) {
  bool all_read = true;
  const auto fail = [&](const FileError& error) {
    complain(std::string(error.what()) + (error.is_folder() ? "; -r hashes the files in it" : ""));
    all_read = false;
  };
  FileHasher hasher(device, total_size(options.files));
  const auto visit = [&](const std::string& path) {
    hasher.add(path, function, [&, path](const std::string& digest, const FileError* error) {
      error != nullptr ? fail(*error) : output.write(sum_line({digest, path, function.name()}, options));
    });
  };
  // The list's own digest could never be right. A file that is named, and had content before, is still worth one if
  // the list is added to it, or is of that file alone.
  const auto visit_unless_output = [&](const std::string& path) {
    if (!output.writes_into(path) && !output.replaces(path)) visit(path);
  };
  const auto is_only_output = [&](const std::string& path) {
    return output.writes_into(path) ? output.was_empty() : options.files.size() > 1 && output.replaces(path);
  };
  for (const std::string& path : options.files) {
    std::error_code unknown;
    if (options.recursive && path != "-" && fs::is_directory(path, unknown)) {
      walk(path, visit_unless_output, fail);
    } else if (path != "-" && is_only_output(path)) {
      complain(fmt::format("warning: {} is the output, and is left out", path));
    } else {
      visit(path);
    }
  }
  hasher.finish();
  return all_read;
}

void print_line_digests(const Device& device, const HashFunction& function, bool hex, Input& input, Output& output) {
  constexpr std::size_t cached_text_size = 256 << 10;
  const std::size_t size = function.digest_size();
  const std::size_t line_size = 2 * size + 1;
  std::string text((cached_text_size / line_size + 1) * line_size, '\n');
  ProgressLine progress(device, "B");
  hash_lines(device, function, input, hex, progress, [&](std::span<const std::uint8_t> digests) {
    while (!digests.empty()) {
      std::size_t used = 0;
      for (; used < text.size() && !digests.empty(); used += line_size, digests = digests.subspan(size)) {
        write_hex(digests.first(size), &text[used]);
      }
      progress.clear();
      output.write(std::string_view(text).substr(0, used));
    }
  });
}

// Runs `take` on each file that can be read, and tells whether all could.
bool for_each_input(const HashOptions& options, const Output& output, const std::function<void(Input&)>& take) {
  bool all_read = true;
  for (const std::string& path : options.files) {
    try {
      Input input(path);
      output.protect_input(input);
      take(input);
    } catch (const FileError& error) {
      if (output.has_failed()) throw;
      complain(error.what());
      all_read = false;
    }
  }
  return all_read;
}

}  // namespace

int run_hash(const HashOptions& options) {
  Output output(options.output);
  HashFunctions functions(options, output);
  if (const std::size_t size = functions.chosen().digest_size(); size > longest_digest) {
    throw LimitExceeded(
        fmt::format("the digest would have {} bytes; this command's limit is {}", size, longest_digest));
  }
  LazyDevice device(options.device);
  bool all_match = true;
  const auto take = [&](Input& input) {
    if (options.lines) print_line_digests(device.get(), functions.chosen(), options.hex, input, output);
    if (options.check && !check_list(device, functions, options, input, output)) all_match = false;
  };
  const bool all_read = options.lines || options.check ? for_each_input(options, output, take)
                                                       : list_sums(device, functions.chosen(), options, output);
  if (all_read || !output.is_draft()) {
    output.commit();
  } else {
    complain(fmt::format("{} would not be whole, and is not written", options.output));
  }
  return all_read && all_match ? done : negative_answer;
}

}  // namespace portakern::tools
