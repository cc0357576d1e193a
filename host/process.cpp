#include "host/process.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <memory>

#include <portakern/error.hpp>

#if __has_include(<unistd.h>)
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace portakern::detail {
namespace {

std::atomic<bool> forked = false;

}  // namespace

bool is_forked() noexcept { return forked; }

void check_not_forked() {
#ifdef _POSIX_VERSION
  [[maybe_unused]] static const int watching = pthread_atfork(nullptr, nullptr, [] { forked = true; });
#endif
  if (forked) {
    throw DeviceFailed(
        "this process is the child of a fork(), which a device's driver does not survive; fork before the first use of "
        "portakern, or start a new program");
  }
}

std::optional<std::size_t> host_memory_left() {
  std::optional<std::size_t> left;
#ifdef _POSIX_VERSION
  std::array<std::size_t, 6> pages{};  // Linux has all mappings first, and the data sixth.
  std::ifstream in_use("/proc/self/statm");
  for (std::size_t& count : pages) in_use >> count;
  for (const auto& [resource, used_pages] : {std::pair(RLIMIT_AS, pages[0]), {RLIMIT_DATA, pages[5]}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const std::size_t used = used_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t room = limit.rlim_cur - std::min<std::size_t>(used, limit.rlim_cur);
    left = std::min(left.value_or(room), room);
  }
#endif
  return left;
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2 << 20;
  if (std::align(huge_page, huge_page, memory, size) != nullptr)
    madvise(memory, size - size % huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace portakern::detail
