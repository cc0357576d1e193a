#pragma once

#include <cstddef>
#include <functional>

namespace portakern::detail {

std::size_t host_threads();

/// Runs `task` for 0 to count - 1, started in that order, on the host's cores. The calling thread runs `meanwhile`.
/// After an exception, the other tasks end at their next Watch::poll().
void run_in_parallel(
    std::size_t count, const std::function<void(std::size_t)>& task, const std::function<void()>& meanwhile = [] {});

}  // namespace portakern::detail
