#pragma once

#include <fstream>

#include "host/program.hpp"
#include "lib/user/headers.hpp"

namespace portakern::test {

/// tests/lib/user_kernels.cl, behind each header as `header` gives it by name.
inline std::string user_kernels(const std::function<std::string(std::string_view)>& header) {
  std::string text;
  for (const std::string_view name : detail::kernel_header_names) text += header(name);
  std::ifstream file("tests/lib/user_kernels.cl");
  return text.append(std::istreambuf_iterator<char>(file), {});
}

/// With the variant's own headers, and with the installed ones.
inline std::vector<detail::Recipe> user_recipes() {
  const auto tuned = [](const detail::Variant& variant) {
    return user_kernels([&](std::string_view name) { return detail::kernel_header_for(variant, name); });
  };
  const auto installed = [](const detail::Variant&) { return user_kernels(detail::installed_kernel_header); };
  const auto passes = [](const detail::Program&) { return true; };  // The tests look at the answers.
  const auto group_size = [](const detail::Variant&) { return 32U; };
  return {{"user-tuned", tuned, passes, group_size}, {"user-installed", installed, passes, group_size}};
}

}  // namespace portakern::test
