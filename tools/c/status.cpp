#include <array>
#include <cstdio>

#include "tools/c/handles.hpp"

namespace portakern::c {
namespace {

// Of a fixed size, so that keeping a message cannot fail.
thread_local std::array<char, 4096> last_message{};

pk_status keep(pk_status status, const char* message) {
  std::snprintf(last_message.data(), last_message.size(), "%s", message);
  return status;
}

}  // namespace

pk_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const BadArgument& error) {
    return keep(PK_BAD_ARGUMENT, error.what());
  } catch (const NoDevice& error) {
    return keep(PK_NO_DEVICE, error.what());
  } catch (const OutOfMemory& error) {
    return keep(PK_OUT_OF_MEMORY, error.what());
  } catch (const std::bad_alloc&) {
    return keep(PK_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const LimitExceeded& error) {
    return keep(PK_LIMIT_EXCEEDED, error.what());
  } catch (const AuthenticationFailed& error) {
    return keep(PK_AUTHENTICATION_FAILED, error.what());
  } catch (const Stopped& error) {
    return keep(PK_STOPPED, error.what());
  } catch (const std::exception& error) {
    return keep(PK_DEVICE_FAILED, error.what());
  } catch (...) {
    return keep(PK_DEVICE_FAILED, "a driver threw an exception of its own");
  }
}

}  // namespace portakern::c

const char* pk_last_message() { return portakern::c::last_message.data(); }
