#pragma once

// What stands behind the C interface's handles, and how its calls end.

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>

#include <portakern/portakern.h>
#include <portakern/aes.hpp>
#include <portakern/hash_function.hpp>
#include <portakern/verdict.hpp>

#include "tools/common/sides.hpp"

struct pk_device {
  portakern::Device value;
};

struct pk_buffer {
  portakern::View<const std::uint8_t> value;
  std::optional<portakern::View<std::uint8_t>> writable;
};

struct pk_event {
  portakern::Event value;
  bool is_cuda;
  std::optional<portakern::Verdict> verdict{};
};

struct pk_hash_function {
  portakern::HashFunction value;
};

struct pk_aes {
  portakern::Aes value;
};

namespace portakern::c {

/// For the exception that is being handled, whose message it keeps.
pk_status status_of_exception() noexcept;

template <class Work>
pk_status guarded(const Work& work) noexcept {
  try {
    work();
    return PK_OK;
  } catch (...) {
    return status_of_exception();
  }
}

template <class T>
T& required(T* pointer) {
  if (pointer == nullptr) throw BadArgument("a handle, or another pointer that the call needs, is NULL");
  return *pointer;
}

template <class Handle, class Make>
pk_status make_handle(Handle** handle, const Make& make) {
  return guarded([&] {
    required(handle) = nullptr;
    *handle = new Handle{make()};
  });
}

pk_event record(const Device& device);
inline Timing timing_of(int constant_time) { return constant_time != 0 ? Timing::constant : Timing::fastest; }

inline std::span<const std::uint8_t> bytes_at(const void* start, std::size_t size) {
  if (size == 0) return {};
  return {&required(static_cast<const std::uint8_t*>(start)), size};
}

/// These give inputs and outputs as the library takes them, and refuse those of the other side.
struct OnHost : tools::HostSide {
  std::span<const std::uint8_t> operator()(const pk_input& input) const;
  std::span<std::uint8_t> operator()(const pk_output& output) const;

  template <class T>
  static std::span<T> as(auto bytes) {
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(T) != 0 || bytes.size() % sizeof(T) != 0)
      throw BadArgument("numbers in host memory must be whole and aligned");
    return HostSide::as<T>(bytes);
  }
};

struct OnDevice : tools::DeviceSide {
  View<const std::uint8_t> operator()(const pk_input& input) const;
  View<std::uint8_t> operator()(const pk_output& output) const;
};

inline const Device& device_of(const pk_device* device) { return required(device).value; }
inline const Device& device_of(const pk_aes* aes) { return required(aes).value.device(); }

/// A bulk call: runs `work` with OnDevice if any of `buffers` is there, and else with OnHost. Then it waits, or gives
/// an event.
template <class Handle, class Work>
pk_status run(const Handle* handle, std::initializer_list<const pk_buffer*> buffers, pk_event** done,
              const Work& work) {
  return guarded([&] {
    if (done != nullptr) *done = nullptr;
    const Device& device = device_of(handle);
    std::optional<Verdict> verdict;
    if (std::count(buffers.begin(), buffers.end(), nullptr) == std::ssize(buffers)) {
      work(OnHost());
    } else {
      verdict = verdict_of(work, OnDevice());
    }
    if (done == nullptr) return verdict ? verdict->check() : device.finish();
    *done = new pk_event(record(device));
    (*done)->verdict = std::move(verdict);
  });
}

}  // namespace portakern::c
