#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <atomic>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

#include <fmt/format.h>

#include "tools/common/descriptor.hpp"

namespace portakern::test {

/// Answers a JSON array posted to loopback, keeps the connection open, and counts the clients that use it again.
class KeepAliveServer {
 public:
  explicit KeepAliveServer(const std::function<std::string(const std::string& request)>& answer) {
    socklen_t size = sizeof address_;
    auto* const generic = reinterpret_cast<sockaddr*>(&address_);
    if (bind(socket_.get(), generic, size) != 0 || getsockname(socket_.get(), generic, &size) != 0 ||
        listen(socket_.get(), 16) != 0) {
      throw std::runtime_error("no free port");
    }
    thread_ = std::jthread([this, answer] {
      while (const tools::Descriptor connection{accept(socket_.get(), nullptr, nullptr)}) {
        std::string request;
        char c = 0;
        while (!request.ends_with(']') && recv(connection.get(), &c, 1, 0) == 1) request += c;
        const std::string body = answer(request);
        const std::string reply = fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
        send(connection.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
        if (recv(connection.get(), &c, 1, 0) == 1) ++reuses_;
      }
    });
  }
  KeepAliveServer(const KeepAliveServer&) = delete;
  KeepAliveServer& operator=(const KeepAliveServer&) = delete;
  ~KeepAliveServer() { shutdown(socket_.get(), SHUT_RDWR); }

  [[nodiscard]] std::string url() const { return fmt::format("http://127.0.0.1:{}", ntohs(address_.sin_port)); }
  [[nodiscard]] int reuses() const { return reuses_; }

 private:
  tools::Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  std::atomic<int> reuses_ = 0;
  std::jthread thread_;
};

}  // namespace portakern::test
