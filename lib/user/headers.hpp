#pragma once

#include <array>
#include <string>
#include <string_view>

#include "host/abilities.hpp"

namespace portakern::detail {

inline constexpr std::array<std::string_view, 5> kernel_header_names{"sha256", "blake3", "keccak", "aes", "montgomery"};

std::string kernel_header_for(const Variant& variant, std::string_view name);
/// For any device. As CUDA, it finds NVIDIA's instructions by itself.
std::string installed_kernel_header(std::string_view name);

}  // namespace portakern::detail
