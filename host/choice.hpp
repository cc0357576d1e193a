#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "host/program.hpp"

namespace portakern::detail {

/// Which of several programs that do one job is the fastest on this device. `run` queues a sample of the job, of some
/// milliseconds, on the one of that index. They are timed once, and the answer is cached beside their binaries.
std::size_t fastest_of(const Device& device, const std::string& job, std::span<const Recipe> forms,
                       const std::function<void(std::size_t)>& run);

}  // namespace portakern::detail
