#include "tools/common/lines.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <portakern/error.hpp>

#include "tools/common/exit_status.hpp"

namespace portakern::tools {

std::optional<LineReader::Part> LineReader::read_part() {
  std::size_t end = unread_.find('\n');
  if (end == std::string_view::npos && !at_end_) {
    refill();
    end = unread_.find('\n');
  }
  if (unread_.empty() && !in_line_) return std::nullopt;
  if (!in_line_) ++line_number_;

  const bool has_line_end = end != std::string_view::npos;
  Part part{unread_.substr(0, end), has_line_end || at_end_};
  if (part.text.ends_with('\r')) part.text.remove_suffix(1);
  // Within a line, that CR stays unread, since an LF may follow.
  unread_.remove_prefix(has_line_end ? end + 1 : at_end_ ? unread_.size() : part.text.size());
  in_line_ = !part.ends_line;
  if (!has_warned_ && part.text.find('\r') != std::string_view::npos) {
    has_warned_ = true;
    complain(fmt::format("warning: {}: a CR alone ends no line; if it should, save the text with LF or CRLF line ends",
                         where()));
  }
  return part;
}

std::optional<std::string_view> LineReader::read_line() {
  const auto part = read_part();
  if (!part) return std::nullopt;
  if (!part->ends_line)
    throw LimitExceeded(fmt::format("{} is too long: the limit is {} bytes", where(), longest_part));
  return part->text;
}

std::string LineReader::where() const { return fmt::format("{}, line {}", input_.name(), line_number_); }

void LineReader::refill() {
  const std::size_t kept = unread_.size();
  std::char_traits<char>::move(buffer_.data(), unread_.data(), kept);
  const std::size_t count =
      input_.read({reinterpret_cast<std::uint8_t*>(buffer_.data()) + kept, buffer_.size() - kept});
  unread_ = {buffer_.data(), kept + count};
  at_end_ = unread_.size() < buffer_.size();
  if (bytes_read_ == 0) unread_.remove_prefix(input_.mark_size(unread_));
  bytes_read_ += count;
}

}  // namespace portakern::tools
