#pragma once

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include <openssl/ssl.h>

#include "tools/common/descriptor.hpp"

namespace portakern::test {

/// A server on a free port of loopback, for one client at a time, whose every step the test takes itself. A step that
/// waits for minutes throws.
class LineServer {
 public:
  /// Until it listens, connections to its port are refused.
  explicit LineServer(const std::string& loopback_address = "127.0.0.1");
  LineServer(const LineServer&) = delete;
  LineServer& operator=(const LineServer&) = delete;
  ~LineServer();

  void listen();
  /// The file has a certificate and its key.
  void use_tls(const std::filesystem::path& pem);
  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] bool has_caller() const;

  /// Hangs up on the last client, and waits for the next.
  void accept();
  void hang_up();
  /// To a client that has gone, this sends nothing.
  void send(std::string_view text);
  /// Nothing, once the client has gone.
  std::optional<std::string> receive_line();

 private:
  tools::Descriptor socket_;
  tools::Descriptor client_;
  std::uint16_t port_ = 0;
  void (*pipe_handler_before_)(int);
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> tls_{nullptr, SSL_CTX_free};
  std::unique_ptr<BIO, void (*)(BIO*)> stream_{nullptr, BIO_free_all};
};

}  // namespace portakern::test
