#pragma once

// What all of the module needs of Python itself.

#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <nanobind/nanobind.h>

#include <portakern/watch.hpp>

namespace portakern::python {

namespace nb = nanobind;
using namespace nb::literals;

using Bytes = std::span<const std::uint8_t>;

/// Takes a new reference from Python's C interface, where null means that an exception is set.
nb::object checked(PyObject* object);
[[noreturn]] void refuse_type(std::string_view what, nb::handle object, std::string_view wanted);
void check_signals();

nb::bytes bytes_object(Bytes bytes);
/// An iterable of its own values in order: no set, no dict, and no table, which gives the names of its columns.
bool is_sequence(nb::handle object);
/// The name of an array's element type, or nothing.
std::string dtype_of(nb::handle object);
/// Whether it is an array that says so.
bool has_dimensions(nb::handle object, int count);
/// The items of any iterable, which no other thread can change.
nb::tuple items_of(nb::handle iterable);
/// An int from 0 to `most`. `what` names it for the error.
std::uint64_t count_of(nb::handle number, std::string_view what,
                       std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

/// An int's sign and magnitude. Both ways take linear time.
class Magnitude {
 public:
  explicit Magnitude(nb::handle number);

  [[nodiscard]] bool is_negative() const { return is_negative_; }
  [[nodiscard]] std::size_t limb_count() const { return limb_count_; }
  void write(std::span<std::uint32_t> limbs) const;

 private:
  nb::object magnitude_;
  bool is_negative_;
  std::size_t limb_count_;
};

nb::object int_object(Bytes little_endian);

/// While it lives, other threads run Python, and the library's calls end on Ctrl-C.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
  Watch watch_;
};

template <class Work>
auto without_gil(const Work& work) {
  const WithoutGil released;
  return work();
}

/// For a deleter, which another library may run on any thread, with the GIL or without it. While this lives, the thread
/// does not hold the GIL.
class WithoutAnyGil {
 public:
  WithoutAnyGil();
  WithoutAnyGil(const WithoutAnyGil&) = delete;
  WithoutAnyGil& operator=(const WithoutAnyGil&) = delete;
  ~WithoutAnyGil();

 private:
  PyThreadState* state_;
};

/// For an object that changes while the GIL is released: threads that share it take turns.
class Turns {
 public:
  struct End {
    void operator()(Turns* turns) const;
  };

  [[nodiscard]] std::unique_ptr<Turns, End> take();

 private:
  std::timed_mutex mutex_;
  std::thread::id holder_;  // The GIL guards it.
};

}  // namespace portakern::python
