// The version, and what devices say of themselves.

#include <vector>

#include <fmt/format.h>

#include "tools/c/handles.hpp"

using namespace portakern;
using namespace portakern::c;

struct pk_device_list {
  std::vector<DeviceInfo> value;
};

namespace {

static_assert(DeviceType{PK_DEVICE_GPU} == DeviceType::gpu && DeviceType{PK_DEVICE_CPU} == DeviceType::cpu &&
              DeviceType{PK_DEVICE_OTHER} == DeviceType::other);

pk_device_info info_of(const DeviceInfo& info) {
  return {.spec = info.spec.c_str(),
          .backend = info.backend.c_str(),
          .name = info.name.c_str(),
          .driver = info.driver.c_str(),
          .type = static_cast<int>(info.type),
          .compute_units = info.compute_units,
          .memory = info.memory,
          .largest_buffer = info.largest_buffer,
          .local_memory = info.local_memory,
          .vendor = info.vendor};
}

}  // namespace

const char* pk_version() { return PORTAKERN_VERSION; }

pk_status pk_list_devices(size_t* count, pk_device_list** list) {
  return make_handle(list, [&] {
    required(count) = 0;
    auto devices = list_devices();
    *count = devices.size();
    return devices;
  });
}

pk_status pk_device_list_get_info(const pk_device_list* list, size_t index, pk_device_info* info) {
  return guarded([&] {
    const auto& devices = required(list).value;
    if (index >= devices.size())
      throw BadArgument(fmt::format("there is no device {} in a list of {}", index, devices.size()));
    required(info) = info_of(devices[index]);
  });
}

void pk_device_list_release(pk_device_list* list) { delete list; }

pk_status pk_device_get_info(const pk_device* device, pk_device_info* info) {
  return guarded([&] { required(info) = info_of(device_of(device).info()); });
}
