#pragma once

#include <cstring>

#include "tools/python/arrays.hpp"
#include "tools/python/devices.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {

/// A key that goes to the device of each call's data. `Cipher` is Aes or AesXts.
template <class Cipher>
class Key {
 public:
  Key(nb::handle key, bool constant_time, nb::handle device) : timing_(timing_of(constant_time)) {
    Call call;
    const Bytes bytes = read_binary(call, key, "the key");
    Cipher::check_key_size(bytes.size());
    const auto given = device_given(device);
    device_ = given ? nb::cast(*given) : nb::none();
    bytes_.assign(bytes.begin(), bytes.end());
  }
  Key(const Key&) = delete;
  Key& operator=(const Key&) = delete;
  ~Key() { explicit_bzero(bytes_.data(), bytes_.size()); }

  /// A call on `device`, or else on the key's own, if it was given one.
  [[nodiscard]] Call start(nb::handle device) const { return Call(device.is_none() ? nb::handle(device_) : device); }

  /// The last one is kept.
  Cipher on(const Device& device) {
    if (!last_ || last_->device() != device) last_ = without_gil([&] { return Cipher(device, bytes_, timing_); });
    return *last_;
  }

 private:
  std::vector<std::uint8_t> bytes_;
  Timing timing_;
  nb::object device_;
  std::optional<Cipher> last_;
};

/// `Bound` is a Key.
template <class Bound>
nb::class_<Bound> bind_key(nb::module_& module, const char* name, const char* text) {
  return nb::class_<Bound>(module, name, text)
      .def(nb::init<nb::handle, bool, nb::handle>(), "key"_a.none(), nb::kw_only(), "constant_time"_a = false,
           "device"_a = nb::none());
}

}  // namespace portakern::python
