#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

namespace portakern::tools {

/// The server is down or slow, or its reply is no use.
class ServerError : public std::runtime_error {
 public:
  ServerError(const std::string& message, bool sent) : std::runtime_error(message), was_sent(sent) {}

  bool was_sent;  ///< Whether the server may have got the request.
};

struct Work {
  std::vector<std::uint8_t> hash;
  std::uint32_t difficulty = 0;  ///< Of what the server wants to be sent.

  friend bool operator==(const Work&, const Work&) = default;
};

struct Receipt {
  bool accepted = false;
  bool ends_work = false;  ///< It made a block.
  std::string text;        ///< Safe to print.
};

/// An Amoveo pool or, without an address, a node. Any thread may call.
class Server {
 public:
  /// Throws BadArgument for what could never work.
  Server(std::string url, std::optional<std::string> address);

  [[nodiscard]] Work fetch_work(const std::stop_token& stop) const;
  [[nodiscard]] Receipt submit(std::span<const std::uint8_t> nonce, const std::stop_token& stop) const;

 private:
  std::string url_;
  std::optional<std::string> address_;
};

}  // namespace portakern::tools
