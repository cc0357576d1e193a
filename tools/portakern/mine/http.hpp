#pragma once

#include <stop_token>
#include <string>

namespace portakern::tools {

/// Posts JSON once, and returns the reply's body. Every fault is a ServerError.
std::string post_json(const std::string& url, const std::string& body, const std::stop_token& stop);

}  // namespace portakern::tools
