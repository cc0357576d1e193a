#pragma once

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string>
#include <string_view>

namespace portakern::tools {

/// The server is down or slow, or what it says is no use. The message is safe to print.
class ServerError : public std::runtime_error {
 public:
  explicit ServerError(const std::string& message, bool sent = true) : std::runtime_error(message), was_sent(sent) {}

  bool was_sent;                       ///< Whether the server may have got the request.
  std::chrono::seconds least_pause{};  ///< What the server has asked for.
};

/// The start of a server's text, which could otherwise steer the terminal.
inline std::string printable(std::string_view text, std::size_t longest = 100) {
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > longest ? shown + "..." : shown;
}

}  // namespace portakern::tools
