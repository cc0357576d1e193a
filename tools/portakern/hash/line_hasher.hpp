#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <portakern/hash_function.hpp>

#include "tools/common/input.hpp"
#include "tools/common/terminal.hpp"

namespace portakern::tools {

/// Passes on the digests of a text's lines, in order and many at a time. Before an error in a line, it passes on those
/// of all the earlier ones. The calls come one after another on other threads, and may use `progress`.
void hash_lines(const Device& device, const HashFunction& function, Input& input, bool hex, ProgressLine& progress,
                const std::function<void(std::span<const std::uint8_t>)>& take_digests);

}  // namespace portakern::tools
