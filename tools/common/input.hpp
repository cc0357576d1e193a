#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace portakern::tools {

/// A file to read, or standard input for "-". Every fault is a FileError.
class Input {
 public:
  explicit Input(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Zero unless it is a regular file.
  [[nodiscard]] std::uint64_t size() const;

  /// Fills `bytes`, and returns fewer only at the end.
  std::size_t read(std::span<std::uint8_t> bytes);

  /// Lets all that read() gives from here on be read again. What is no regular file is copied, as it comes, to a
  /// private temporary file that has no name.
  void prepare_second_pass();
  void start_second_pass();

  /// The next line of a text, without its LF or CRLF or the text's byte-order mark. It holds until the next call.
  std::optional<std::string_view> read_line();
  /// The file and the line last read, for a message.
  [[nodiscard]] std::string where() const;

  /// A whole text, without its byte-order mark. One of more than `limit` bytes is a LimitExceeded.
  std::string read_text(std::size_t limit);

 private:
  [[nodiscard]] std::size_t mark_size(std::string_view start) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
  std::int64_t second_start_ = 0;
  std::unique_ptr<char, void (*)(void*)> line_{nullptr, std::free};
  std::size_t line_capacity_ = 0;
  std::uint64_t line_number_ = 0;
};

}  // namespace portakern::tools
