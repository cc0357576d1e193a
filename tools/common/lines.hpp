#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/input.hpp"

namespace portakern::tools {

/// The lines of a text, without their LF or CRLF or the text's byte-order mark, in bounded memory. The first CR
/// within a line gets a warning.
class LineReader {
 public:
  static constexpr std::size_t longest_part = std::size_t{1} << 20;

  /// It holds until the next read.
  struct Part {
    std::string_view text;
    bool ends_line = false;
  };

  explicit LineReader(Input& input) : input_(input), buffer_(longest_part) {}

  /// A line or, of one that is longer than longest_part, the next part. Nothing at the text's end.
  std::optional<Part> read_part();
  /// A whole line. One that is longer than longest_part is a LimitExceeded.
  std::optional<std::string_view> read_line();

  [[nodiscard]] std::uint64_t line_number() const { return line_number_; }
  /// The file and the line last read, for a message.
  [[nodiscard]] std::string where() const;
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  void refill();

  Input& input_;
  std::vector<char> buffer_;
  std::string_view unread_;
  bool has_warned_ = false;
  bool at_end_ = false;
  bool in_line_ = false;
  std::uint64_t line_number_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace portakern::tools
