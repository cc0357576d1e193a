#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace portakern::tools {

/// Stands for std::fclose beside a standard stream.
inline int leave_open(std::FILE* /*file*/) { return 0; }

/// A file to read, or standard input for "-". Every fault is a FileError.
class Input {
 public:
  explicit Input(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_standard_input() const { return file_.get() == stdin; }
  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
  /// Zero unless it is a regular file.
  [[nodiscard]] std::uint64_t size() const;

  /// Fills `bytes`, and returns fewer only at the end.
  std::size_t read(std::span<std::uint8_t> bytes);
  /// For a regular file: passes over the bytes up to its present end, and tells where they start and how many they are.
  std::pair<std::uint64_t, std::uint64_t> skip_to_end();
  /// Fills `bytes` from those. Any thread may call it.
  void read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const;

  /// Lets all that read() gives from here on be read again. What is no regular file is copied, as it comes, to a
  /// private temporary file that has no name.
  void prepare_second_pass();
  void start_second_pass();
  /// Whether the second pass reads a file that others can change.
  [[nodiscard]] bool rereads_in_place() const { return rereads_in_place_; }

  /// A whole text, without its byte-order mark. One of more than `limit` bytes is a LimitExceeded.
  std::string read_text(std::size_t limit);

  /// The size of the byte-order mark at a text's start. UTF-16 is a BadArgument.
  [[nodiscard]] std::size_t mark_size(std::string_view start) const;

 private:
  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
  std::int64_t second_start_ = 0;
  bool rereads_in_place_ = false;
};

}  // namespace portakern::tools
