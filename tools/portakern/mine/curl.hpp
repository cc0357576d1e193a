#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <stop_token>
#include <string>

#include <curl/curl.h>

namespace portakern::tools {

/// Starts libcurl. Call it before any thread does.
void prepare_curl();

/// A part that the URL lacks is empty.
struct Url {
  std::string scheme;  ///< In lower case.
  std::string user;
  std::string host;  ///< An IPv6 address has its brackets.
  std::string port;
  std::string path;
};
/// All parts are empty if it is no URL.
Url split_url(const std::string& text);

/// A handle of libcurl's, which gives up after `patience`, or when it is told to stop.
class Transfer {
 public:
  Transfer(const std::string& url, std::chrono::seconds patience, std::stop_token stop);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  void set(CURLoption option, auto value) { curl_easy_setopt(get(), option, value); }
  [[nodiscard]] CURL* get() const { return handle_.get(); }
  [[nodiscard]] bool must_stop() const { return stop_.stop_requested(); }
  /// Safe to print, though it may quote a certificate.
  [[nodiscard]] std::string explain(CURLcode failure) const;

 private:
  std::stop_token stop_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace portakern::tools
