#include "tools/portakern/mine/stratum/connection.hpp"

#include <poll.h>

#include <fmt/format.h>

#include "tools/portakern/mine/server_error.hpp"

namespace portakern::tools::stratum {
namespace {

constexpr int moment_in_ms = 100;

}  // namespace

// The scheme only tells libcurl whether to start TLS, for which it checks the certificate and the name by default.
Connection::Connection(const Endpoint& endpoint, std::chrono::seconds patience, const std::stop_token& stop)
    : curl_(fmt::format("{}://{}:{}", endpoint.has_tls ? "https" : "http", endpoint.host, endpoint.port), patience,
            stop),
      patience_(patience) {
  curl_.set(CURLOPT_CONNECT_ONLY, 1L);
  curl_.set(CURLOPT_PROXY, "");  // The environment's is for HTTP, as is what ALPN would offer.
  curl_.set(CURLOPT_SSL_ENABLE_ALPN, 0L);
  if (endpoint.ca_file) {
    curl_.set(CURLOPT_CAINFO, endpoint.ca_file->c_str());
    curl_.set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }
  if (const CURLcode result = curl_easy_perform(curl_.get()); result != CURLE_OK)
    throw ServerError(curl_.explain(result));
  curl_easy_getinfo(curl_.get(), CURLINFO_ACTIVESOCKET, &socket_);
}

void Connection::send_line(std::string line) {
  line += '\n';
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  for (std::string_view rest = line; !rest.empty();) {
    std::size_t count = 0;
    const CURLcode result = curl_easy_send(curl_.get(), rest.data(), rest.size(), &count);
    if (result == CURLE_OK) {
      rest.remove_prefix(count);
    } else if (result != CURLE_AGAIN) {
      throw ServerError(curl_.explain(result));
    } else if (curl_.must_stop() || std::chrono::steady_clock::now() > deadline) {
      throw ServerError(fmt::format("the pool has read nothing for {} s", patience_.count()));
    } else {
      wait_for(POLLOUT);
    }
  }
}

std::optional<std::string> Connection::take_line() {
  std::size_t end = received_.find('\n');
  while (end == std::string::npos && received_.size() <= longest_line) {
    std::array<char, 4096> piece{};
    std::size_t count = 0;
    const CURLcode result = curl_easy_recv(curl_.get(), piece.data(), piece.size(), &count);
    if (result == CURLE_AGAIN) return std::nullopt;
    if (result != CURLE_OK) throw ServerError(curl_.explain(result));
    if (count == 0) throw ServerError("the pool has closed the connection");
    received_.append(piece.data(), count);
    end = received_.find('\n', received_.size() - count);
  }
  if (end > longest_line) throw ServerError(fmt::format("the pool sent a line of over {} bytes", longest_line));
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

void Connection::wait() const { wait_for(POLLIN); }

void Connection::wait_for(short event) const {
  pollfd watched{socket_, event, 0};
  poll(&watched, 1, moment_in_ms);
}

}  // namespace portakern::tools::stratum
