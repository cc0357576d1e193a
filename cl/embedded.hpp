#pragma once

#include <string_view>

namespace portakern::detail {

/// The text of a file such as "cl/aes/ecb.cl", as it was at build time.
std::string_view embedded_text(std::string_view path);

}  // namespace portakern::detail
