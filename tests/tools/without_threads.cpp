// Preloaded, this stands for a system that starts no more of a program's own threads. Drivers written in C keep theirs.

#include <system_error>
#include <thread>

// Every std::thread of libstdc++ starts here.
// NOLINTNEXTLINE(readability-*)
void std::thread::_M_start_thread(_State_ptr /*state*/, void (* /*dependency*/)()) {
  throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again));
}
