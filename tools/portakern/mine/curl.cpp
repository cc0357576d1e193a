#include "tools/portakern/mine/curl.hpp"

#include "tools/portakern/mine/server_error.hpp"

namespace portakern::tools {
namespace {

int on_progress(void* transfer, curl_off_t /*unused*/, curl_off_t /*unused*/, curl_off_t /*unused*/,
                curl_off_t /*unused*/) {
  return static_cast<const Transfer*>(transfer)->must_stop() ? 1 : 0;
}

}  // namespace

void prepare_curl() { curl_global_init(CURL_GLOBAL_DEFAULT); }

Url split_url(const std::string& text) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), curl_url_cleanup);
  if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK) return {};
  const auto get = [&](CURLUPart which) {
    char* part = nullptr;
    curl_url_get(url.get(), which, &part, 0);
    const std::unique_ptr<char, void (*)(void*)> owned(part, curl_free);
    return std::string(part != nullptr ? part : "");
  };
  return {get(CURLUPART_SCHEME), get(CURLUPART_USER), get(CURLUPART_HOST), get(CURLUPART_PORT), get(CURLUPART_PATH)};
}

Transfer::Transfer(const std::string& url, std::chrono::seconds patience, std::stop_token stop)
    : stop_(std::move(stop)) {
  if (!handle_) throw std::bad_alloc();
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_XFERINFOFUNCTION, on_progress);
  set(CURLOPT_XFERINFODATA, this);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_ERRORBUFFER, cause_.data());
  set(CURLOPT_TIMEOUT, static_cast<long>(patience.count()));
  set(CURLOPT_NOSIGNAL, 1L);
}

std::string Transfer::explain(CURLcode failure) const {
  return printable(cause_[0] != 0 ? cause_.data() : curl_easy_strerror(failure), cause_.size());
}

}  // namespace portakern::tools
