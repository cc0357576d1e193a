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

bool list_sums(const Device& device, const HashFunction& function, const HashOptions& options, Output& output) {
  bool all_read = true;
  const auto fail = [&](const FileError& error) {
    complain(std::string(error.what()) + (error.is_folder() ? "; -r hashes the files in it" : ""));
    all_read = false;
  };
  FileHasher hasher(device, function, total_size(options.files));
  const auto visit = [&](const std::string& path) {
    hasher.add(path, [&, path](const std::string& digest, const FileError* error) {
      error != nullptr ? fail(*error) : output.write(sum_line({digest, path}));
    });
  };
  // The list's own digest could never be right. A file that is named, and had content before, is still worth one.
  const auto visit_unless_output = [&](const std::string& path) {
    if (!output.writes_into(path)) visit(path);
  };
  for (const std::string& path : options.files) {
    std::error_code unknown;
    if (options.recursive && path != "-" && fs::is_directory(path, unknown)) {
      walk(path, visit_unless_output, fail);
    } else if (path != "-" && output.writes_into(path) && output.was_empty()) {
      complain(fmt::format("warning: {} is the output, and is left out", path));
    } else {
      visit(path);
    }
  }
  hasher.finish();
  return all_read;
}

void print_line_digests(const Device& device, const HashFunction& function, bool hex, Input& input, Output& output) {
  ProgressLine progress(device, "B");
  hash_lines(device, function, input, hex, progress, [&](std::span<const std::uint8_t> digests) {
    if (!digests.empty()) progress.clear();
    for (std::size_t at = 0; at < digests.size(); at += function.digest_size()) {
      output.write(to_hex(digests.subspan(at, function.digest_size())) + '\n');
    }
  });
}

}  // namespace

int run_hash(const HashOptions& options) {
  const HashFunction function = HashFunction::parse(options.algorithm);
  const Device device = open_chosen_device(options.device);
  Output output("-");
  if (!options.lines && !options.check) return list_sums(device, function, options, output) ? done : negative_answer;

  int status = done;
  for (const std::string& path : options.files) {
    try {
      Input input(path);
      output.protect_input(input);
      if (options.lines) print_line_digests(device, function, options.hex, input, output);
      if (options.check && !check_list(device, function, options, input, output)) status = negative_answer;
    } catch (const FileError& error) {
      if (std::ferror(stdout) != 0) throw;
      complain(error.what());
      status = negative_answer;
    }
  }
  return status;
}

}  // namespace portakern::tools
