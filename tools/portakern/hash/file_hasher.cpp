#include "tools/portakern/hash/file_hasher.hpp"

#include <algorithm>
#include <thread>

#include "tools/common/text.hpp"

namespace portakern::tools {
namespace {

// Beyond this, reading and hashing on a thread of its own is faster than a place in a batch.
constexpr std::size_t small_file_size = 64 << 10;
// One core hashes about this much in the time that a device takes to open.
constexpr std::uint64_t bytes_worth_a_device = 256 << 20;
constexpr std::size_t most_waiting_files = 1 << 14;

std::size_t thread_count() {
  static const std::size_t count = std::clamp(std::thread::hardware_concurrency(), 1U, 64U);  // Asking may read a file.
  return count;
}

}  // namespace

void FileHasher::add(const std::string& path, const HashFunction& function, Report report) {
  if (function.name() != column_function_.name()) hash_column();
  column_function_ = function;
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
      auto task = [this, rest = std::make_shared<Input>(std::move(input)), hasher = Hasher(function).update(start)] {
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
  if (path == "-" || column_.is_full(function.digest_size()) || files_.size() >= most_waiting_files) finish();
  if (large_files_ >= thread_count()) report_until(large_files_ - 1);
  show_progress();
}

FileHasher::Digest FileHasher::hash_rest(Input& input, Hasher hasher) {
  if (const std::unique_lock lock(all_cores_, std::try_to_lock); lock) {
    const auto rest = input.skip_to_end();
    hasher.update(rest.second, [&](std::uint64_t offset, std::span<std::uint8_t> piece) {
      if (abandoned_) throw Stopped("the file's digest is no longer wanted");
      input.read_at(rest.first + offset, piece);
      bytes_read_ += piece.size();
    });
  }
  std::vector<std::uint8_t> piece(4 * small_file_size);
  for (std::size_t count = 1; count > 0 && !abandoned_; bytes_read_ += count) {
    count = input.read(piece);
    hasher.update(std::span(piece).first(count));
  }
  return hasher.finish();
}

// Its files are the last that have no other result.
void FileHasher::hash_column() {
  if (column_.count() == 0) return;
  batched_bytes_ += column_.bytes.size();
  const bool on_device = device_.was_named() || batched_bytes_ > bytes_worth_a_device;
  if (on_device) progress_.set_place(device_.get().info().name);
  Digest digests;
  column_.take_digests(on_device ? &device_.get() : nullptr, column_function_, digests);
  const std::size_t size = column_function_.digest_size();
  auto unassigned = std::span(digests);
  for (auto file = files_.rbegin(); !unassigned.empty(); ++file) {
    if (file->error || file->large.valid()) continue;
    file->digest.assign(unassigned.end() - static_cast<std::ptrdiff_t>(size), unassigned.end());
    unassigned = unassigned.first(unassigned.size() - size);
  }
}

// With no large file to leave, this reports everything.
void FileHasher::report_until(std::size_t large_files_left) {
  hash_column();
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
