#pragma once

// What only the operating system can tell or do. Where it is not POSIX, there is no fork and no limit.

#include <cstddef>
#include <optional>

namespace portakern::detail {

/// A driver's threads do not survive fork(), so a child's call would wait for ever. Call this before any use of a
/// driver: it throws DeviceFailed in the child of a process that has called it.
void check_not_forked();
/// Whether that would throw. What holds a driver's handles is then left as it is.
bool is_forked() noexcept;

/// The bytes that the process's own limits still let it map.
std::optional<std::size_t> host_memory_left();

/// A hint for memory that is about to be filled. Mapping it in small pages takes far longer than filling it.
void prefer_huge_pages(void* memory, std::size_t size);

}  // namespace portakern::detail
