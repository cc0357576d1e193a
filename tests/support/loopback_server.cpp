#include "tests/support/loopback_server.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stdexcept>

#include <fmt/format.h>

namespace portakern::test {
namespace {

std::string read_body(int connection) {
  std::string head;
  for (char c = 0; !head.ends_with("\r\n\r\n"); head += c) {
    if (recv(connection, &c, 1, 0) != 1) return {};
  }
  const std::string_view field = "Content-Length: ";
  std::string body(std::stoul(head.substr(head.find(field) + field.size())), ' ');
  recv(connection, body.data(), body.size(), MSG_WAITALL);
  return body;
}

}  // namespace

LoopbackServer::LoopbackServer() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0)
    throw std::runtime_error("no free port");
  url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
}

LoopbackServer::~LoopbackServer() {
  stop();
  close(socket_);
}

void LoopbackServer::listen(Answer answer) {
  ::listen(socket_, 16);
  thread_ = std::thread([this, answer = std::move(answer)] {
    for (int connection = 0; (connection = accept(socket_, nullptr, nullptr)) >= 0; close(connection)) {
      const std::string request = read_body(connection);
      const std::string body = request.empty() ? "" : answer(request);
      const std::string reply = fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
      if (!body.empty()) send(connection, reply.data(), reply.size(), MSG_NOSIGNAL);
    }
  });
}

void LoopbackServer::stop() {
  shutdown(socket_, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
}

}  // namespace portakern::test
