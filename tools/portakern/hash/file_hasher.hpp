#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <string>

#include "tools/common/exit_status.hpp"
#include "tools/common/input.hpp"
#include "tools/common/terminal.hpp"
#include "tools/portakern/hash/column.hpp"

namespace portakern::tools {

/// Hashes small files in batches on the device, and large ones side by side on the host's cores.
class FileHasher {
 public:
  /// Gets a file's digest in hex or, with that empty, why it could not be read. Files come in the order of add().
  using Report = std::function<void(const std::string& digest, const FileError* error)>;

  /// `total_size` is for the progress line, and 0 if unknown.
  FileHasher(const Device& device, const HashFunction& function, std::uint64_t total_size = 0)
      : device_(device), function_(function), total_size_(total_size), progress_(device, "B") {}
  FileHasher(const FileHasher&) = delete;
  FileHasher& operator=(const FileHasher&) = delete;
  ~FileHasher() { abandoned_ = true; }

  void add(const std::string& path, Report report);
  /// Reports all that were added.
  void finish() { report_until(0); }

 private:
  using Digest = std::vector<std::uint8_t>;
  struct File {
    Report report;
    std::optional<FileError> error{};
    std::future<Digest> large{};
    Digest digest{};  // Empty while it is in the column.
  };

  Digest hash_rest(Input& input, Hasher hasher);
  void report_until(std::size_t large_files_left);
  void show_progress();

  Device device_;
  HashFunction function_;
  std::uint64_t total_size_;
  ProgressLine progress_;
  Column column_;
  std::vector<std::uint8_t> start_;
  std::size_t large_files_ = 0;
  std::atomic<std::uint64_t> bytes_read_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::deque<File> files_;  // Last, since its threads use the rest.
};

}  // namespace portakern::tools
