#pragma once

// All that the bench and the self-test know of the library's inside, and the only private header that a tool includes.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/device.hpp>
#include <portakern/x11.hpp>

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/bench/core.cl"
}

namespace portakern::diagnostics {

[[nodiscard]] std::string_view variant_name(const Device& device);
[[nodiscard]] std::vector<std::string_view> ability_names(const Device& device);
[[nodiscard]] bool prefers_aes_table(const Device& device);
[[nodiscard]] std::size_t memory_budget(const Device& device);

/// Throws the BadArgument for a wrong environment variable, which is no fault of any device.
void check_settings();

/// Every program of the library.
[[nodiscard]] std::vector<std::string> program_names();

/// Builds one of them, and throws unless it gives its known answer. Returns why it fell back to the portable text, or
/// no text if it did not.
[[nodiscard]] std::string test_program(const Device& device, std::string_view name);

[[nodiscard]] std::string_view stage_name(X11Stage stage);
/// x11_stage for one slot, by the host.
void run_stage_on_host(X11Stage stage, std::span<std::uint8_t> slot);

// The kernels that the bench needs beside the algorithms. They take whole buffers of equal sizes.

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

}  // namespace portakern::diagnostics
