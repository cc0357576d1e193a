#include "tests/support/line_server.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <stdexcept>

namespace portakern::test {
namespace {

constexpr timeval patience{200, 0};

// OpenSSL's writes raise SIGPIPE. Were it ignored, the programs under test would inherit that.
extern "C" void pass_over(int /*signal*/) {}

}  // namespace

LineServer::LineServer(const std::string& loopback_address)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), pipe_handler_before_(std::signal(SIGPIPE, pass_over)) {
  sockaddr_in address{AF_INET, 0, {inet_addr(loopback_address.c_str())}, {}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_.get(), generic, size) != 0 || getsockname(socket_.get(), generic, &size) != 0) {
    throw std::runtime_error("no free port");
  }
  port_ = ntohs(address.sin_port);
  // Its clients' sockets inherit these.
  const int yes = 1;
  setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

LineServer::~LineServer() {
  hang_up();
  std::signal(SIGPIPE, pipe_handler_before_);
}

void LineServer::listen() { ::listen(socket_.get(), 16); }

void LineServer::use_tls(const std::filesystem::path& pem) {
  tls_.reset(SSL_CTX_new(TLS_server_method()));
  if (SSL_CTX_use_certificate_chain_file(tls_.get(), pem.c_str()) != 1 ||
      SSL_CTX_use_PrivateKey_file(tls_.get(), pem.c_str(), SSL_FILETYPE_PEM) != 1) {
    throw std::runtime_error("no certificate and key in " + pem.string());
  }
}

bool LineServer::has_caller() const {
  pollfd watched{socket_.get(), POLLIN, 0};
  return poll(&watched, 1, 0) != 0;
}

void LineServer::accept() {
  hang_up();
  do {
    client_ = tools::Descriptor(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  } while (!client_ && errno == EINTR);
  if (!client_) throw std::runtime_error("no client has come");
  BIO* const plain = BIO_new_socket(client_.get(), BIO_NOCLOSE);
  stream_.reset(tls_ ? BIO_push(BIO_new_ssl(tls_.get(), 0), plain) : plain);
}

void LineServer::hang_up() {
  stream_.reset();
  client_ = {};
}

void LineServer::send(std::string_view text) {
  for (std::size_t count = 0; !text.empty() && BIO_write_ex(stream_.get(), text.data(), text.size(), &count) == 1;) {
    text.remove_prefix(count);
  }
}

std::optional<std::string> LineServer::receive_line() {
  for (std::string line;;) {
    char c = 0;
    if (BIO_read(stream_.get(), &c, 1) == 1) {
      if (c == '\n') return line;
      line += c;
    } else if (!BIO_should_retry(stream_.get())) {
      return std::nullopt;
    } else if (errno != EINTR) {
      throw std::runtime_error("the client is silent");
    }
  }
}

}  // namespace portakern::test
