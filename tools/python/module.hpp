#pragma once

#include <portakern/timing.hpp>

#include "tools/python/objects.hpp"

namespace portakern::python {

void bind_devices(nb::module_& module);
void bind_array(nb::module_& module);
void bind_column(nb::module_& module);
void bind_hashes(nb::module_& module);
void bind_merkle(nb::module_& module);
void bind_search(nb::module_& module);
void bind_gcm(nb::module_& module);
void bind_modes(nb::module_& module);
void bind_streams(nb::module_& module);
void bind_integers(nb::module_& module);
void bind_modular(nb::module_& module);

inline Timing timing_of(bool constant_time) { return constant_time ? Timing::constant : Timing::fastest; }

}  // namespace portakern::python
