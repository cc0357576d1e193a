#pragma once

#include <functional>
#include <string>
#include <thread>

namespace portakern::test {

/// A small HTTP server on a free port of loopback, for one request at a time.
class LoopbackServer {
 public:
  /// Turns a request's body into a reply's. For an empty one, the server hangs up.
  using Answer = std::function<std::string(const std::string& body)>;

  /// Until it listens, connections to its port are refused.
  LoopbackServer();
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer();

  void listen(Answer answer);
  /// Returns when no answer runs any more.
  void stop();
  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  int socket_;
  std::string url_;
  std::thread thread_;
};

}  // namespace portakern::test
