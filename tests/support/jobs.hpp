#pragma once

// Small jobs that together use every family and every object with state. Each tells whether all was right.

#include <array>
#include <cstdint>

#include <portakern/device.hpp>

namespace portakern::test {

using Job = bool (*)(const Device& device, std::uint64_t seed);

bool small_job_is_right(const Device& device, std::uint64_t seed);
bool small_batches_are_right(const Device& device, std::uint64_t seed);
bool small_ciphers_are_right(const Device& device, std::uint64_t seed);
bool small_streams_are_right(const Device& device, std::uint64_t seed);
bool small_sealing_is_right(const Device& device, std::uint64_t seed);
bool work_on_two_queues_is_right(const Device& device, std::uint64_t seed);

inline constexpr std::array<Job, 6> all_jobs{small_job_is_right,      small_batches_are_right,
                                             small_ciphers_are_right, small_streams_are_right,
                                             small_sealing_is_right,  work_on_two_queues_is_right};

}  // namespace portakern::test
