#pragma once

#include <cstdint>
#include <span>

#include <portakern/device.hpp>

namespace portakern {

/// The stages of HashFunction::x11(), in its order. Each is the function of 512 bits, in the version that Dash has.
enum class X11Stage { blake, bmw, groestl, skein, jh, keccak, luffa, cubehash, shavite, simd, echo };

/// Replaces each 64-byte slot with its digest under one stage. Throws BadArgument unless the size is a multiple of 64.
void x11_stage(const Device& device, X11Stage stage, const View<std::uint8_t>& slots);
void x11_stage(const Device& device, X11Stage stage, std::span<std::uint8_t> slots);

}  // namespace portakern
