#include "tools/portakern/hash/file_hasher.hpp"

#include <algorithm>
#include <thread>

#include "tools/common/text.hpp"

namespace portakern::tools {
namespace {

// Beyond this, reading and hashing on a thread of its own is faster than a place in a batch.
constexpr std::size_t small_file_size = 64 << 10;
constexpr std::size_t most_waiting_files = 1 << 14;

std::size_t thread_count() {
  static const std::size_t count = std::clamp(std::thread::hardware_concurrency(), 1U, 64U);  // Asking may read a file.
  return count;
}

}  // namespace

void FileHasher::add(const std::string& path, Report report) {
  File& file = files_.emplace_back(File{std::move(report)});
  try {
    Input input(path);
    start_.resize(small_file_size);
    const auto start = std::span(start_).first(input.read(start_));
    bytes_read_ += start.size();
    if (start.size() < small_file_size) {
      column_.bytes.insert(column_.bytes.end(), start.begin(), start.end());
      column_.end_message();
    } else {
      auto task = [this, rest = std::make_shared<Input>(std::move(input)), hasher = Hasher(function_).update(start)] {
        Input closed_at_the_end = std::move(*rest);
        return hash_rest(closed_at_the_end, hasher);
      };
      // Where no thread can start, get() runs a second copy of the task. So it is not moved.
      file.large = std::async(std::launch::async | std::launch::deferred, task);
      ++large_files_;
    }
  } catch (const FileError& error) {
    file.error = error;
  }

  // Standard input may be named again, and has one reader at a time.
  if (path == "-" || column_.is_full() || files_.size() >= most_waiting_files) finish();
  if (large_files_ >= thread_count()) report_until(large_files_ - 1);
  show_progress();
}

FileHasher::Digest FileHasher::hash_rest(Input& input, Hasher hasher) {
  std::vector<std::uint8_t> piece(4 * small_file_size);
  for (std::size_t count = 1; count > 0 && !abandoned_; bytes_read_ += count) {
    count = input.read(piece);
    hasher.update(std::span(piece).first(count));
  }
  return hasher.finish();
}

// With no large file to leave, this reports everything.
void FileHasher::report_until(std::size_t large_files_left) {
  const auto digests = column_.take_digests(device_, function_);
  const std::size_t size = function_.digest_size();
  auto unassigned = std::span(digests);
  for (auto file = files_.rbegin(); !unassigned.empty(); ++file) {
    if (file->error || file->large.valid()) continue;
    file->digest.assign(unassigned.end() - static_cast<std::ptrdiff_t>(size), unassigned.end());
    unassigned = unassigned.first(unassigned.size() - size);
  }

  for (; !files_.empty(); files_.pop_front()) {
    File& file = files_.front();
    if (file.large.valid()) {
      if (large_files_ == large_files_left) return;
      std::fflush(stdout);
      while (file.large.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) show_progress();
      --large_files_;
      try {
        file.digest = file.large.get();
      } catch (const FileError& error) {
        file.error = error;
      }
    }
    progress_.clear();
    file.report(to_hex(file.digest), file.error ? &*file.error : nullptr);
  }
}

void FileHasher::show_progress() { progress_.show(static_cast<double>(bytes_read_), static_cast<double>(total_size_)); }

}  // namespace portakern::tools
