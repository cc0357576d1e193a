#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <string>

#include "tools/common/exit_status.hpp"
#include "tools/common/input.hpp"
#include "tools/common/terminal.hpp"
#include "tools/portakern/hash/column.hpp"

namespace portakern::tools {

/// Hashes large files side by side on the host's cores, and small ones in batches: on the device if it was named, or
/// once they are so many that opening it pays.
class FileHasher {
 public:
  /// Gets a file's digest in hex or, with that empty, why it could not be read. Files come in the order of add().
  using Report = std::function<void(const std::string& digest, const FileError* error)>;

  /// `total_size` is for the progress line, and 0 if unknown.
  explicit FileHasher(LazyDevice& device, std::uint64_t total_size = 0) : device_(device), total_size_(total_size) {}
  FileHasher(const FileHasher&) = delete;
  FileHasher& operator=(const FileHasher&) = delete;
  ~FileHasher() { abandoned_ = true; }

  void add(const std::string& path, const HashFunction& function, Report report);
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
  void hash_column();
  void report_until(std::size_t large_files_left);
  void show_progress();

  LazyDevice& device_;
  std::uint64_t total_size_;
  ProgressLine progress_{"the host", "B"};
  Column column_;
  HashFunction column_function_ = HashFunction::sha256();
  std::uint64_t batched_bytes_ = 0;
  std::vector<std::uint8_t> start_;
  std::size_t large_files_ = 0;
  std::atomic<std::uint64_t> bytes_read_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::mutex all_cores_;    // A tree hash takes them for one file at a time.
  std::deque<File> files_;  // Last, since its threads use the rest.
};

}  // namespace portakern::tools
