// Integer, with Python's rules where C++ has others.

#include "tools/python/integers.hpp"

#include <fmt/format.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <portakern/pi.hpp>

#include "tools/python/devices.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

using Pair = std::pair<Integer, Integer>;

// A longer one shows only its length, so that a prompt is not flooded.
constexpr std::uint64_t most_shown_bits = 4096;

Integer make_integer(nb::handle value, nb::handle device) {
  const bool is_integer = nb::isinstance<Integer>(value);
  if (is_integer && device.is_none()) return nb::cast<Integer>(value);
  const Device chosen = device_or_best(device);
  if (!nb::isinstance<nb::str>(value)) {
    if (PyIndex_Check(value.ptr()) == 0) refuse_type("the value", value, "an int, an Integer or a str");
    return integer_of(chosen, is_integer ? int_of(nb::cast<Integer>(value)) : value);
  }
  const auto text = nb::cast<std::string>(value);
  return without_gil([&] { return Integer(chosen, text); });
}

// No number has as many bits as the most that this gives.
std::uint64_t shift_count(const Integer& bits) {
  if (bits.sign() < 0) throw BadArgument("the shift count is negative");
  return bits.bit_length() > 62 ? std::uint64_t{1} << 62 : static_cast<std::uint64_t>(bits);
}

Integer power(const Integer& base, const Integer& exponent) {
  if (exponent.sign() < 0) throw BadArgument("the exponent is negative, and an Integer holds no fraction");
  if (exponent.bit_length() <= 64) return pow(base, static_cast<std::uint64_t>(exponent));
  if (base.bit_length() > 1) throw LimitExceeded("the power has more than 2^35 bits");
  return (exponent & 1) ? base : abs(base);
}

Integer power_modulo(const Integer& base, const Integer& exponent, const Integer& modulus) {
  const Integer residue = powmod(base, exponent, abs(modulus));
  return modulus.sign() < 0 && residue ? residue + modulus : residue;
}

bool is_whole(nb::handle number) {
  return nb::isinstance<Integer>(number) || PyLong_Check(number.ptr()) || is_instance(number, "numpy", "integer");
}

// A float or a fraction is compared with the int, which Python does exactly.
nb::object compare(const Integer& self, nb::handle other, int test) {
  if (!is_whole(other)) {
    if (PyNumber_Check(other.ptr()) == 0) return nb::not_implemented();
    return checked(PyObject_RichCompare(int_of(self).ptr(), other.ptr(), test));
  }
  const Integer second = integer_of(self.device(), other);
  const auto order = without_gil([&] { return self <=> second; });
  const int sign = std::is_lt(order) ? -1 : std::is_gt(order) ? 1 : 0;
  return checked(PyObject_RichCompare(nb::int_(sign).ptr(), nb::int_(0).ptr(), test));
}

// Anything but an int or an Integer gets to try its own method.
template <class Operation>
nb::object apply(const Integer& self, nb::handle other, bool is_reflected, bool divides, const Operation& operation) {
  if (!is_whole(other)) return nb::not_implemented();
  const Integer second = integer_of(self.device(), other);
  if (divides && !(is_reflected ? self : second)) {
    PyErr_SetString(PyExc_ZeroDivisionError, "division by zero");
    throw nb::python_error();
  }
  return nb::cast(without_gil([&] { return is_reflected ? operation(second, self) : operation(self, second); }));
}

template <class Value>
void bind_operator(nb::class_<Integer>& type, const std::string& name,
                   Value (*operation)(const Integer&, const Integer&), bool divides = false) {
  for (const bool is_reflected : {false, true}) {
    const auto call = [=](const Integer& self, nb::handle other) {
      return apply(self, other, is_reflected, divides, operation);
    };
    type.def(fmt::format("__{}{}__", is_reflected ? "r" : "", name).c_str(), call, nb::arg().none());
  }
}

void bind_operators(nb::class_<Integer>& type) {
  using Operand = const Integer&;
  bind_operator<Integer>(type, "add", [](Operand a, Operand b) { return a + b; });
  bind_operator<Integer>(type, "sub", [](Operand a, Operand b) { return a - b; });
  bind_operator<Integer>(type, "mul", [](Operand a, Operand b) { return a * b; });
  bind_operator<Integer>(type, "and", [](Operand a, Operand b) { return a & b; });
  bind_operator<Integer>(type, "or", [](Operand a, Operand b) { return a | b; });
  bind_operator<Integer>(type, "xor", [](Operand a, Operand b) { return a ^ b; });
  bind_operator<Integer>(type, "lshift", [](Operand a, Operand b) { return a << shift_count(b); });
  bind_operator<Integer>(type, "rshift", [](Operand a, Operand b) { return a >> shift_count(b); });
  bind_operator<Integer>(type, "pow", power);
  bind_operator<Integer>(
      type, "floordiv", [](Operand a, Operand b) { return floor_divide(a, b).quotient; }, true);
  bind_operator<Integer>(
      type, "mod", [](Operand a, Operand b) { return floor_divide(a, b).remainder; }, true);
  const auto divmod = [](Operand a, Operand b) {
    const Division both = floor_divide(a, b);
    return Pair(both.quotient, both.remainder);
  };
  bind_operator<Pair>(type, "divmod", divmod, true);
  for (const auto& [name, test] : {std::pair("__eq__", Py_EQ), std::pair("__lt__", Py_LT), std::pair("__le__", Py_LE),
                                   std::pair("__gt__", Py_GT), std::pair("__ge__", Py_GE)}) {
    type.def(
        name, [which = test](Operand a, nb::handle b) { return compare(a, b, which); }, nb::arg().none());
  }
  type.def("__pow__", [](Operand base, nb::handle exponent, nb::handle modulus) {
    const Pair others(integer_of(base.device(), exponent), integer_of(base.device(), modulus));
    return without_gil([&] { return power_modulo(base, others.first, others.second); });
  });
}

std::string repr_of(const Integer& number) {
  const std::uint64_t bits = number.bit_length();
  if (bits > most_shown_bits) return fmt::format("<portakern.Integer of {} bits>", bits);
  return fmt::format("portakern.Integer({})", number.to_string());
}

}  // namespace

Integer integer_of(const Device& device, nb::handle number) {
  if (nb::isinstance<Integer>(number)) return nb::cast<Integer>(number);
  const Magnitude magnitude(number);
  std::vector<std::uint32_t> limbs(magnitude.limb_count());
  magnitude.write(limbs);
  return without_gil([&] { return Integer::from_limbs(device, limbs, magnitude.is_negative()); });
}

nb::object int_of(const Integer& number) {
  const auto limbs = without_gil([&] { return number.to_limbs(); });
  const nb::object magnitude = int_object({reinterpret_cast<const std::uint8_t*>(limbs.data()), 4 * limbs.size()});
  return number.sign() < 0 ? -magnitude : magnitude;
}

void bind_integers(nb::module_& module) {
  const nb::call_guard<WithoutGil> released;
  const auto device = "device"_a = nb::none();
  nb::class_<Integer> type(module, "Integer",
                           "A signed integer of up to 2^35 bits on a device. It computes as int does.");
  type.def(
          "__init__",
          [](Integer* self, nb::handle value, nb::handle where) { new (self) Integer(make_integer(value, where)); },
          "value"_a.none() = 0, nb::kw_only(), device)
      .def_prop_ro("device", [](const Integer& a) { return a.device(); })
      .def("bit_length", &Integer::bit_length, released)
      .def("__int__", int_of)
      .def("__index__", int_of)
      .def("__bool__", [](const Integer& a) { return a.sign() != 0; })
      .def("__hash__", [](const Integer& a) { return nb::hash(int_of(a)); })
      .def("__reduce__",
           [](const Integer& a) { return nb::make_tuple(nb::type<Integer>(), nb::make_tuple(int_of(a))); })
      .def("__str__", &Integer::to_string, released)
      .def("__format__",
           [](nb::handle self, const nb::str& spec) {
             return checked(PyObject_Format(
                 (spec.equal(nb::str("")) ? nb::object(nb::str(self)) : nb::int_(self)).ptr(), spec.ptr()));
           })
      .def("__repr__", repr_of, released)
      .def("__pos__", [](const Integer& a) { return a; })
      .def("__neg__", [](const Integer& a) { return -a; })
      .def("__abs__", [](const Integer& a) { return abs(a); })
      .def(
          "__invert__", [](const Integer& a) { return ~a; }, released);
  bind_operators(type);

  module.def(
      "sqrt",
      [](nb::handle number, nb::handle where) {
        const Integer square = make_integer(number, where);
        return without_gil([&] { return sqrt(square); });
      },
      "number"_a.none(), nb::kw_only(), device, "The square root, rounded down.");
  module.def(
      "pi",
      [](nb::handle digits, nb::handle where) {
        const std::uint64_t count = count_of(digits, "the count of digits");
        const Device chosen = device_or_best(where);
        return without_gil([&] { return pi(chosen, count); });
      },
      "digits"_a.none(), nb::kw_only(), device, "'3.' and that many decimals of pi, cut off and never rounded.");
}

}  // namespace portakern::python
