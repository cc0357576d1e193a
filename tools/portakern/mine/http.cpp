#include "tools/portakern/mine/http.hpp"

#include <fmt/format.h>

#include "tools/portakern/mine/curl.hpp"
#include "tools/portakern/mine/server_error.hpp"

namespace portakern::tools {
namespace {

constexpr std::size_t longest_reply = 64 << 10;
constexpr std::chrono::seconds patience(10);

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

}  // namespace

// Each request has a connection of its own: on a reused one that has died, libcurl would send it a second time. It gets
// the body from a callback, which tells in every version whether any has left; its own count is 0 in 8.7.
std::string post_json(const std::string& url, const std::string& body, const std::stop_token& stop) {
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  if (!headers) throw std::bad_alloc();
  std::string_view unsent = body;
  std::string reply;
  Transfer curl(url, patience, stop);
  curl.set(CURLOPT_HTTPHEADER, headers.get());
  curl.set(CURLOPT_POST, 1L);
  curl.set(CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
  curl.set(CURLOPT_READFUNCTION, give_body);
  curl.set(CURLOPT_READDATA, &unsent);
  curl.set(CURLOPT_WRITEFUNCTION, take_reply);
  curl.set(CURLOPT_WRITEDATA, &reply);

  const CURLcode result = curl_easy_perform(curl.get());
  const bool was_sent = unsent.size() < body.size();
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (result == CURLE_WRITE_ERROR) throw ServerError(fmt::format("the reply has over {} bytes", longest_reply));
  if (result != CURLE_OK) throw ServerError(curl.explain(result), was_sent);
  if (status / 100 != 2) throw ServerError(fmt::format("the reply has HTTP status {}", status));
  return reply;
}

}  // namespace portakern::tools
