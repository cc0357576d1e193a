#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tools/portakern/mine/curl.hpp"

namespace portakern::tools::stratum {

struct Endpoint {
  std::string host;
  std::uint16_t port = 0;
  bool has_tls = false;
  std::optional<std::string> ca_file{};  ///< In place of the system's certificates.
};

/// Lines to and from a pool. Every fault is a ServerError. One thread may be in wait() while another makes other calls.
class Connection {
 public:
  static constexpr std::size_t longest_line = 256 << 10;

  /// Connecting, and each send, may take `patience`.
  Connection(const Endpoint& endpoint, std::chrono::seconds patience, const std::stop_token& stop);

  void send_line(std::string line);
  /// Nothing, at once, unless a whole line has come.
  std::optional<std::string> take_line();
  /// After take_line() has given nothing: waits for more, but only a moment.
  void wait() const;

 private:
  void wait_for(short event) const;

  Transfer curl_;
  std::chrono::seconds patience_;
  curl_socket_t socket_ = CURL_SOCKET_BAD;
  std::string received_;
};

}  // namespace portakern::tools::stratum
