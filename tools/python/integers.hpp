#pragma once

#include <portakern/integer.hpp>

#include "tools/python/objects.hpp"

namespace portakern::python {

/// An Integer as it is, or an int on `device`.
Integer integer_of(const Device& device, nb::handle number);
nb::object int_of(const Integer& number);

}  // namespace portakern::python
