#include "tools/portakern/mine/http.hpp"

#include <array>
#include <memory>

#include <curl/curl.h>
#include <fmt/format.h>

#include <portakern/error.hpp>

#include "tools/portakern/mine/server.hpp"

namespace portakern::tools {
namespace {

constexpr std::size_t longest_reply = 64 << 10;
constexpr long timeout_seconds = 10;

std::size_t take_reply(const char* bytes, std::size_t /*one*/, std::size_t size, void* reply) {
  auto& text = *static_cast<std::string*>(reply);
  if (text.size() + size > longest_reply) return 0;
  text.append(bytes, size);
  return size;
}

std::size_t give_body(char* bytes, std::size_t /*one*/, std::size_t room, void* body) {
  auto& unsent = *static_cast<std::string_view*>(body);
  const std::size_t count = unsent.copy(bytes, room);
  unsent.remove_prefix(count);
  return count;
}

int must_stop(void* stop, curl_off_t /*unused*/, curl_off_t /*unused*/, curl_off_t /*unused*/, curl_off_t /*unused*/) {
  return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

}  // namespace

void prepare_http(const std::string& url) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parts(curl_url(), curl_url_cleanup);
  char* scheme = nullptr;
  const bool parsed = curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK &&
                      curl_url_get(parts.get(), CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK;
  const std::unique_ptr<char, void (*)(void*)> owned_scheme(scheme, curl_free);
  if (!parsed || (std::string_view(scheme) != "http" && std::string_view(scheme) != "https")) {
    throw BadArgument(fmt::format("--url is '{}'; give one such as http://HOST:PORT", url));
  }
}

// Each request has a connection of its own: on a reused one that has died, libcurl would send it a second time. It gets
// the body from a callback, which tells in every version whether any has left; its own count is 0 in 8.7.
std::string post_json(const std::string& url, const std::string& body, const std::stop_token& stop) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  if (!curl || !headers) throw std::bad_alloc();
  std::string_view unsent = body;
  std::string reply;
  std::array<char, CURL_ERROR_SIZE> cause{};
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(curl.get(), option, value); };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_POST, 1L);
  set(CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
  set(CURLOPT_READFUNCTION, give_body);
  set(CURLOPT_READDATA, &unsent);
  set(CURLOPT_WRITEFUNCTION, take_reply);
  set(CURLOPT_WRITEDATA, &reply);
  set(CURLOPT_XFERINFOFUNCTION, must_stop);
  set(CURLOPT_XFERINFODATA, &stop);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_TIMEOUT, timeout_seconds);
  set(CURLOPT_NOSIGNAL, 1L);

  const CURLcode result = curl_easy_perform(curl.get());
  const bool was_sent = unsent.size() < body.size();
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (result == CURLE_WRITE_ERROR) throw ServerError(fmt::format("the reply has over {} bytes", longest_reply), true);
  if (result != CURLE_OK) throw ServerError(cause[0] != 0 ? cause.data() : curl_easy_strerror(result), was_sent);
  if (status / 100 != 2) throw ServerError(fmt::format("the reply has HTTP status {}", status), true);
  return reply;
}

}  // namespace portakern::tools
