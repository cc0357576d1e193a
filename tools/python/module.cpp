#include "tools/python/module.hpp"

#include <cstring>

#include "tools/python/devices.hpp"

namespace portakern::python {
namespace {

// A driver's words, and a cut name, need not be UTF-8.
void raise_as(nb::handle type, const Error& error) {
  const auto size = static_cast<Py_ssize_t>(std::strlen(error.what()));
  PyErr_SetObject(type.ptr(), checked(PyUnicode_DecodeUTF8(error.what(), size, "replace")).ptr());
}

template <class Kind, class... Bases>
nb::object bind_error(nb::module_& module, const char* name, const char* text, const Bases&... bases) {
  nb::object type = checked(PyErr_NewExceptionWithDoc((std::string("portakern.") + name).c_str(), text,
                                                      nb::make_tuple(nb::handle(bases)...).ptr(), nullptr));
  module.attr(name) = type;
  const auto translate = [](const std::exception_ptr& thrown, void* as) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Kind& error) {
      if (std::is_same_v<Kind, DeviceFailed>) forget_devices();
      raise_as(static_cast<PyObject*>(as), error);
    }
  };
  nb::register_exception_translator(translate, type.inc_ref().ptr());
  return type;
}

// The later of two translators is asked first.
void bind_errors(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const nb::cast_error&) {
      PyErr_SetString(PyExc_TypeError, "an argument, or what one of its methods gave, is not what its type promises");
    }
  });
  const nb::object error = bind_error<Error>(module, "Error", "The base of the library's errors.", PyExc_Exception);
  bind_error<BadArgument>(module, "BadArgument", "An argument or an item is not valid.", error, PyExc_ValueError);
  bind_error<NoDevice>(module, "NoDevice", "No device matches.", error);
  bind_error<OutOfMemory>(module, "OutOfMemory", "The device is full, and stays usable.", error, PyExc_MemoryError);
  bind_error<LimitExceeded>(module, "LimitExceeded", "The request passes a limit.", error, PyExc_OverflowError);
  bind_error<AuthenticationFailed>(module, "AuthenticationFailed", "A ciphertext is damaged, or the key wrong.", error);
  bind_error<DeviceFailed>(module, "DeviceFailed", "The driver reported a fault, or a result was wrong.", error);
}

}  // namespace
}  // namespace portakern::python

NB_MODULE(_native, module) {  // NOLINT: the names are nanobind's.
  using namespace portakern::python;
  nb::set_leak_warnings(false);  // A program may well end while it has an Integer.
  const nb::object name = module.attr("__name__");
  module.attr("__name__") = "portakern";  // Classes and functions take their module's name.
  module.attr("__version__") = PORTAKERN_VERSION;
  for (const auto bind : {bind_errors, bind_devices, bind_array, bind_column, bind_hashes, bind_merkle, bind_search,
                          bind_gcm, bind_modes, bind_streams, bind_integers, bind_modular}) {
    bind(module);
  }
  module.attr("__name__") = name;
}
