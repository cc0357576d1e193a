#pragma once

#include <cstdint>
#include <span>

#include <portakern/device.hpp>
#include <portakern/verdict.hpp>

namespace portakern {

/// The CubeHash stage of X11: replaces each 64-byte slot with its CubeHash16/32-512 digest.
/// Throws BadArgument unless the size is a multiple of 64.
void x11_cubehash(const Device& device, const View<std::uint8_t>& slots);
void x11_cubehash(const Device& device, std::span<std::uint8_t> slots);

/// The same for only the slots that `nonces` name: slot = nonce - start, modulo 2^32. A slot that is named twice is
/// hashed once, and one outside `slots` is a bad item. The list has fewer than 2^32 nonces.
Verdict x11_cubehash(const Device& device, const View<const std::uint32_t>& nonces, std::uint32_t start,
                     const View<std::uint8_t>& slots);

}  // namespace portakern
