#include "tools/python/devices.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include <fmt/format.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <portakern/opencl.hpp>
#include <portakern/prepare.hpp>

#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

constexpr std::size_t most_kept_queues = 8;

// The GIL guards it. It is never destroyed, since drivers may have shut down by then.
struct Kept {
  std::map<std::string, Device> by_spec;
  std::deque<Device> adopted;
};

Kept& kept() {
  static auto* const one = new Kept;
  return *one;
}

std::string describe(const char* type, const DeviceInfo& info) {
  return fmt::format("<portakern.{} {} {}>", type, info.spec.empty() ? info.backend : info.spec, info.name);
}

const char* name_of(DeviceType type) {
  return type == DeviceType::gpu ? "gpu" : type == DeviceType::cpu ? "cpu" : "other";
}

}  // namespace

Device device_named(const std::string& spec) {
  auto& by_spec = kept().by_spec;
  if (const auto found = by_spec.find(spec); found != by_spec.end()) return found->second;
  const Device opened = without_gil([&] { return Device::open(spec); });
  const Device first = by_spec.emplace(opened.info().spec, opened).first->second;
  return by_spec.emplace(spec, first).first->second;
}

Device device_of_queue(nb::handle pyopencl_queue) {
  const Device device = opencl::adopt(handle_of<cl_command_queue>(pyopencl_queue));
  auto& adopted = kept().adopted;
  if (std::ranges::count(adopted, device) == 0) adopted.push_back(device);
  if (adopted.size() > most_kept_queues) adopted.pop_front();
  return device;
}

std::optional<Device> device_given(nb::handle argument) {
  if (argument.is_none()) return std::nullopt;
  if (nb::isinstance<nb::str>(argument)) return device_named(nb::cast<std::string>(argument));
  if (nb::isinstance<Device>(argument)) return nb::cast<Device>(argument);
  if (nb::isinstance<DeviceInfo>(argument)) return device_named(nb::cast<const DeviceInfo&>(argument).spec);
  if (is_instance(argument, "pyopencl", "CommandQueue")) return device_of_queue(argument);
  refuse_type("the device", argument, "a portakern.Device, a spec such as 'gpu', or a PyOpenCL queue");
}

Device device_or_best(nb::handle argument) {
  const auto given = device_given(argument);
  return given ? *given : device_named("");
}

void forget_devices() { kept() = {}; }

bool is_instance(nb::handle object, const char* module, const char* name) {
  const nb::object loaded = nb::steal(PyImport_GetModule(nb::str(module).ptr()));
  return loaded.is_valid() && nb::hasattr(loaded, name) && nb::isinstance(object, loaded.attr(name));
}

void bind_devices(nb::module_& module) {
  nb::class_<DeviceInfo>(module, "DeviceInfo", "What a device says of itself. Sizes are in bytes.")
      .def_ro("spec", &DeviceInfo::spec)
      .def_ro("backend", &DeviceInfo::backend)
      .def_ro("name", &DeviceInfo::name)
      .def_ro("driver", &DeviceInfo::driver)
      .def_prop_ro("type", [](const DeviceInfo& info) { return name_of(info.type); })
      .def_ro("compute_units", &DeviceInfo::compute_units)
      .def_ro("memory", &DeviceInfo::memory)
      .def_ro("largest_buffer", &DeviceInfo::largest_buffer)
      .def_ro("local_memory", &DeviceInfo::local_memory)
      .def_ro("vendor", &DeviceInfo::vendor)
      .def("__repr__", [](const DeviceInfo& info) { return describe("DeviceInfo", info); });

  nb::class_<Device>(module, "Device", "The best device that matches a spec, or the one of a PyOpenCL queue.")
      .def(
          "__init__", [](Device* self, nb::handle spec) { new (self) Device(device_or_best(spec)); },
          "spec"_a = nb::none())
      .def_prop_ro("info", [](const Device& device) { return device.info(); })
      .def(
          "trim", [](const Device& device) { without_gil([&] { device.trim(); }); },
          "Gives the memory that is kept for reuse back to the driver.")
      .def(
          "__eq__", [](const Device& a, const Device& b) { return a == b; }, nb::is_operator())
      .def("__hash__", [](const Device& device) { return std::hash<std::string>()(device.info().name) >> 1; })
      .def("__repr__", [](const Device& device) { return describe("Device", device.info()); });

  module.def(
      "devices", [] { return without_gil(list_devices); }, "Every device, the best first.");
  module.def("families", list_families, "The names that prepare() takes.");
  module.def(
      "prepare",
      [](const std::vector<std::string>& families, bool constant_time, nb::handle device) {
        const Device chosen = device_or_best(device);
        without_gil([&] { prepare(chosen, families, timing_of(constant_time)); });
      },
      "families"_a, nb::kw_only(), "constant_time"_a = false, "device"_a = nb::none(),
      "Builds the programs of these families now, so that no later call waits for a compiler.");
}

}  // namespace portakern::python
