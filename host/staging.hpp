#pragma once

// Blocking transfers through two pieces of pinned memory, of which the link has one while the host has the other.

#include <cstddef>
#include <functional>
#include <span>

#include "host/runtime.hpp"

namespace portakern::detail {

void write_staged(Runtime& runtime, std::span<const std::byte> from, const Region& to);
void read_staged(Runtime& runtime, const Region& from, std::span<std::byte> to);

/// Passes on the pieces of `from`, in order.
void read_in_pieces(Runtime& runtime, const Region& from, std::size_t piece_size,
                    const std::function<void(std::span<const std::byte>)>& take);

}  // namespace portakern::detail
