#include "tools/python/objects.hpp"

#include <chrono>
#include <cstring>
#include <thread>

#include <fmt/format.h>

namespace portakern::python {
namespace {

// While Python shuts down, it ends a daemon thread here by unwinding it, which a destructor would turn into an abort.
// The thread sleeps instead, as it does from Python 3.14 on.
void take_gil(PyThreadState* state) {
  const auto sleep = [](PyThreadState*) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  };
  std::unique_ptr<PyThreadState, decltype(sleep)> unless_taken(state, sleep);
  PyEval_RestoreThread(state);
  state = unless_taken.release();
}

// PyGILState_Check says yes to every thread once there has been a subinterpreter.
bool holds_gil() {
  if (Py_IsInitialized() == 0) return false;
  const PyThreadState* const own = PyGILState_GetThisThreadState();
  return own != nullptr && own == _PyThreadState_UncheckedGet();
}

}  // namespace

nb::object checked(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
}

void refuse_type(std::string_view what, nb::handle object, std::string_view wanted) {
  throw nb::type_error(
      fmt::format("{} cannot be of type {}; give {}", what, nb::inst_name(object).c_str(), wanted).c_str());
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

nb::bytes bytes_object(Bytes bytes) { return nb::bytes(bytes.data(), bytes.size()); }

bool is_sequence(nb::handle object) {
  return nb::isinstance<nb::iterable>(object) && !PyAnySet_Check(object.ptr()) &&
         (!nb::hasattr(object, "keys") || has_dimensions(object, 1));
}

std::string dtype_of(nb::handle object) { return nb::str(nb::getattr(object, "dtype", nb::str(""))).c_str(); }

bool has_dimensions(nb::handle object, int count) {
  return nb::getattr(object, "ndim", nb::none()).equal(nb::int_(count));
}

nb::tuple items_of(nb::handle iterable) { return nb::borrow<nb::tuple>(checked(PySequence_Tuple(iterable.ptr()))); }

std::uint64_t count_of(nb::handle number, std::string_view what, std::uint64_t most) {
  if (PyIndex_Check(number.ptr()) == 0) refuse_type(what, number, "an int");
  std::uint64_t count = 0;
  if (nb::try_cast(checked(PyNumber_Index(number.ptr())), count) && count <= most) return count;
  throw BadArgument(fmt::format("{} is out of range; give 0 to {}", what, most));
}

Magnitude::Magnitude(nb::handle number) : magnitude_(checked(PyNumber_Index(number.ptr()))) {
  is_negative_ = magnitude_ < nb::int_(0);
  if (is_negative_) magnitude_ = -magnitude_;
  limb_count_ = (nb::cast<std::size_t>(magnitude_.attr("bit_length")()) + 31) / 32;
}

void Magnitude::write(std::span<std::uint32_t> limbs) const {
  if (limbs.empty()) return;
  const auto bytes = nb::borrow<nb::bytes>(magnitude_.attr("to_bytes")(limbs.size_bytes(), "little"));
  std::memcpy(limbs.data(), bytes.data(), limbs.size_bytes());
}

nb::object int_object(Bytes little_endian) {
  return nb::handle(&PyLong_Type).attr("from_bytes")(bytes_object(little_endian), "little");
}

WithoutGil::WithoutGil()
    : state_(PyEval_SaveThread()), watch_([this] {
        take_gil(state_);
        const auto give_back = [](PyThreadState*) { PyEval_SaveThread(); };
        const std::unique_ptr<PyThreadState, decltype(give_back)> taken(state_, give_back);
        check_signals();
      }) {}

WithoutGil::~WithoutGil() { take_gil(state_); }

WithoutAnyGil::WithoutAnyGil() : state_(holds_gil() ? PyEval_SaveThread() : nullptr) {}

WithoutAnyGil::~WithoutAnyGil() {
  if (state_ != nullptr) take_gil(state_);
}

std::unique_ptr<Turns, Turns::End> Turns::take() {
  if (holder_ == std::this_thread::get_id()) throw BadArgument("a signal's handler used an object that was at work");
  while (!without_gil([&] { return mutex_.try_lock_for(std::chrono::milliseconds(20)); })) check_signals();
  holder_ = std::this_thread::get_id();
  return std::unique_ptr<Turns, End>(this);
}

void Turns::End::operator()(Turns* turns) const {
  turns->holder_ = {};
  turns->mutex_.unlock();
}

}  // namespace portakern::python
