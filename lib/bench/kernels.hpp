#pragma once

#include <cstddef>
#include <cstdint>

#include <portakern/device.hpp>

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/bench/core.cl"
}

/// The kernels that `portakern bench` needs beside the algorithms. They take whole buffers of equal sizes.
namespace portakern::detail {

inline constexpr double alu_operations_per_turn = 2.0 * ALU_CHAINS * ALU_STEPS_PER_TURN;

/// Word i becomes core::random_word(seed, i).
void fill_random(const Device& device, std::uint32_t seed, const View<std::uint32_t>& words);

/// Word i becomes core::rotate_and_xor(in[i], turns). The size is a multiple of 256.
void run_alu(const Device& device, std::uint32_t turns, const View<const std::uint32_t>& in,
             const View<std::uint32_t>& out);

/// The size is a multiple of 4.
void run_copy(const Device& device, const View<const std::uint32_t>& in, const View<std::uint32_t>& out);

/// Queues an upload and a download of pinned memory side by side, and waits for both.
void run_link(const Device& device, std::span<const std::byte> from, const View<std::byte>& uploaded,
              const View<const std::byte>& downloaded, std::span<std::byte> to);

}  // namespace portakern::detail
