#pragma once

// The devices that the module keeps open, so that a call finds its programs built.

#include <optional>

#include "tools/python/objects.hpp"

namespace portakern::python {

/// All specs that name one device give the same.
Device device_named(const std::string& spec);
Device device_of_queue(nb::handle pyopencl_queue);
/// What a caller gave as `device=`: None, a spec or a Device.
std::optional<Device> device_given(nb::handle argument);
/// That, or else the best.
Device device_or_best(nb::handle argument);

/// After a fault, so that the next call opens its device anew.
void forget_devices();

/// Whether `object` is of that class. The module is not imported for this.
bool is_instance(nb::handle object, const char* module, const char* name);

/// A PyOpenCL object's own handle.
template <class Handle>
Handle handle_of(nb::handle object) {
  return static_cast<Handle>(PyLong_AsVoidPtr(checked(PyNumber_Index(object.attr("int_ptr").ptr())).ptr()));
}

}  // namespace portakern::python
