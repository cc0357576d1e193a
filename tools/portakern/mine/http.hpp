#pragma once

#include <stop_token>
#include <string>

namespace portakern::tools {

/// Starts libcurl, and throws BadArgument unless this is an HTTP or HTTPS URL. Call it before any thread posts.
void prepare_http(const std::string& url);

/// Posts JSON once, and returns the reply's body. Every fault is a ServerError.
std::string post_json(const std::string& url, const std::string& body, const std::stop_token& stop);

}  // namespace portakern::tools
