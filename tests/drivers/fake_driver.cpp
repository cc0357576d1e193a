#include "tests/drivers/fake_driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <stdexcept>
#include <utility>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

// The loader's function of that name.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a type.
#define REAL(name) reinterpret_cast<decltype(name)*>(dlsym(RTLD_NEXT, #name))

namespace portakern::test {
namespace {

constexpr cl_uint most_cards = 4;

struct Command {
  bool has_failed = false;
  std::size_t groups = 0;
};

FakeMachine* machine = nullptr;
std::map<cl_event, Command> commands;  // Each is retained, so that no other takes its address.
std::array<char, most_cards> platforms;

// The first platform with that many devices is PoCL.
const std::array<cl_device_id, most_cards>& devices() {
  static const auto found = [] {
    setenv("POCL_DEVICES", "pthread pthread pthread pthread", 1);
    std::array<cl_platform_id, 16> real{};
    REAL(clGetPlatformIDs)(real.size(), real.data(), nullptr);
    for (cl_platform_id platform : real) {
      std::array<cl_device_id, most_cards> ids{};
      if (platform != nullptr) REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_CPU, most_cards, ids.data(), nullptr);
      if (ids.back() != nullptr) return ids;
    }
    throw std::runtime_error("the fake driver needs PoCL");
  }();
  return found;
}

std::size_t index_of(cl_platform_id id) {
  return static_cast<std::size_t>(reinterpret_cast<char*>(id) - platforms.data());
}
std::size_t index_of(cl_device_id id) {
  return static_cast<std::size_t>(std::ranges::find(devices(), id) - devices().begin());
}
cl_platform_id platform_at(std::size_t index) { return reinterpret_cast<cl_platform_id>(&platforms.at(index)); }

// The last three parameters of every query.
struct Answer {
  std::size_t room;
  void* to;
  std::size_t* size;

  cl_int bytes(const void* from, std::size_t count) const {
    if (to != nullptr && room < count) return CL_INVALID_VALUE;
    if (to != nullptr) std::memcpy(to, from, count);
    if (size != nullptr) *size = count;
    return CL_SUCCESS;
  }
  template <class Value>
  [[nodiscard]] cl_int value(const Value& given) const {
    return bytes(&given, sizeof(std::array<Value, 1>));
  }
  [[nodiscard]] cl_int text(const std::string& given) const { return bytes(given.c_str(), given.size() + 1); }
};

cl_int noted(cl_int status, const cl_event* event, std::size_t groups = 0) {
  const bool has_failed = std::exchange(machine->fails_next_command, false);
  if (status == CL_SUCCESS && event != nullptr && clRetainEvent(*event) == 0) commands[*event] = {has_failed, groups};
  return status;
}

}  // namespace

FakeCard radeon() {
  return {.platform = "AMD Accelerated Parallel Processing",
          .name = "gfx1100",
          .vendor = 0x1002,
          .extensions = "cl_amd_device_attribute_query",
          .board = "Radeon RX 7900 XTX"};
}

FakeCard arc() {
  return {.platform = "Intel(R) OpenCL Graphics",
          .name = "Intel(R) Arc(TM) A770 Graphics",
          .vendor = 0x8086,
          .extensions = "cl_intel_mem_force_host_memory"};
}

FakeMachine::FakeMachine(std::vector<FakeCard> its_cards) : cards(std::move(its_cards)) {
  devices();
  machine = this;
}

FakeMachine::~FakeMachine() {
  for (const auto& [event, command] : std::exchange(commands, {})) clReleaseEvent(event);
  machine = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): they are OpenCL's.
extern "C" {

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* ids, cl_uint* count) {
  for (std::size_t i = 0; i < room; ++i) ids[i] = platform_at(i);
  if (count != nullptr) *count = static_cast<cl_uint>(machine->cards.size());
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, std::size_t room, void* to, std::size_t* size) {
  return Answer{room, to, size}.text(name == CL_PLATFORM_NAME ? machine->cards.at(index_of(id)).platform
                                                              : "OpenCL 3.0 ");
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type /*type*/, cl_uint room, cl_device_id* ids, cl_uint* count) {
  if (room > 0) *ids = devices().at(index_of(id));
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info name, std::size_t room, void* to, std::size_t* size) {
  const FakeCard& card = machine->cards.at(index_of(id));
  const Answer answer{room, to, size};
  switch (name) {
    case CL_DEVICE_PLATFORM:
      return answer.value(platform_at(index_of(id)));
    case CL_DEVICE_TYPE:
      return answer.value<cl_device_type>(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_NAME:
      return answer.text(card.name);
    case CL_DEVICE_VENDOR_ID:
      return answer.value(card.vendor);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return answer.value(card.compute_units);
    case CL_DEVICE_EXTENSIONS:
      return answer.text(card.extensions);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:  // AMD's says so of an APU too.
      return answer.value<cl_bool>(CL_FALSE);
    case 0x4037:  // CL_DEVICE_TOPOLOGY_AMD
      return card.amd_bus ? answer.value(std::array<cl_uint, 6>{1, 0, 0, 0, 0, cl_uint{*card.amd_bus} << 8})
                          : CL_INVALID_VALUE;
    case 0x4038:  // CL_DEVICE_BOARD_NAME_AMD
      return card.board.empty() ? CL_INVALID_VALUE : answer.text(card.board);
    case 0x410f:  // CL_DEVICE_PCI_BUS_INFO_KHR
      return card.khr_bus ? answer.value(std::array<cl_uint, 4>{0, *card.khr_bus, 0, 0}) : CL_INVALID_VALUE;
    default:
      return REAL(clGetDeviceInfo)(id, name, room, to, size);
  }
}

cl_int clGetKernelWorkGroupInfo(cl_kernel /*kernel*/, cl_device_id /*id*/, cl_kernel_work_group_info name,
                                std::size_t room, void* to, std::size_t* size) {
  if (name != CL_KERNEL_WORK_GROUP_SIZE) return CL_INVALID_VALUE;
  return Answer{room, to, size}.value(machine->largest_kernel_group);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host, cl_int* status) {
  machine->last_buffer_flags = flags;
  *status = machine->allocation_error;
  return *status != CL_SUCCESS ? nullptr : REAL(clCreateBuffer)(context, flags & 0xffff, size, host, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                              const std::size_t* items, const std::size_t* group, cl_uint waits, const cl_event* after,
                              cl_event* event) {
  if (*group > machine->largest_kernel_group) return CL_INVALID_WORK_GROUP_SIZE;
  machine->launched_groups.push_back(*items / *group);
  return noted(REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, after, event),
               event, *items / *group);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, std::size_t offset, std::size_t size,
                            const void* from, cl_uint waits, const cl_event* after, cl_event* event) {
  return noted(REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, from, waits, after, event), event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, std::size_t room, void* to, std::size_t* size) {
  const Answer answer{room, to, size};
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
    if (machine->hangs) return answer.value<cl_int>(CL_RUNNING);
    if (commands.contains(event) && commands[event].has_failed) return answer.value<cl_int>(CL_INVALID_OPERATION);
  }
  return REAL(clGetEventInfo)(event, name, room, to, size);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, std::size_t room, void* to, std::size_t* size) {
  if (const cl_int status = REAL(clGetEventProfilingInfo)(event, name, room, to, size)) return status;
  const cl_ulong duration = commands.at(event).groups * machine->nanoseconds_per_group;
  return Answer{room, to, size}.value<cl_ulong>(1000 + (name == CL_PROFILING_COMMAND_END ? duration : 0));
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return machine->hangs ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : REAL(clWaitForEvents)(count, events);
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

}  // namespace portakern::test
