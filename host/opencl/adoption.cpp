#include "host/opencl/backend.hpp"

#include <portakern/opencl.hpp>

#include "host/runtime.hpp"

namespace portakern {

using namespace detail;

Device opencl::adopt(cl_command_queue queue) {
  if (queue == nullptr) throw BadArgument("the queue to adopt is null");
  return translating_errors([&] {
    const cl::CommandQueue retained(queue, true);
    if ((retained.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      throw BadArgument(
          "the queue to adopt is out of order; create one without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    }
    DeviceEntry entry = describe(retained.getInfo<CL_QUEUE_DEVICE>());
    entry.open = [&] { return std::make_unique<OpenClBackend>(retained); };
    return open_device(entry);
  });
}

Region detail::wrap_opencl(const Device& device, cl_mem buffer, bool writable) {
  if (buffer == nullptr) throw BadArgument("the cl_mem to wrap is null");
  return translating_errors([&] {
    const cl::Buffer retained(buffer, true);
    const auto* backend = dynamic_cast<const OpenClBackend*>(&device.runtime().backend());
    if (backend == nullptr || retained.getInfo<CL_MEM_CONTEXT>()() != backend->context()()) {
      throw BadArgument(
          "the cl_mem to wrap belongs to another context; use the Device adopted from a queue of its own");
    }
    if (retained.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER) throw BadArgument("the cl_mem to wrap is no buffer");
    const cl_mem_flags flags = retained.getInfo<CL_MEM_FLAGS>();
    if ((flags & CL_MEM_WRITE_ONLY) != 0 || (writable && (flags & CL_MEM_READ_ONLY) != 0)) {
      throw BadArgument("the cl_mem to wrap must be CL_MEM_READ_WRITE, or CL_MEM_READ_ONLY for a view of const");
    }

    // A sub-buffer becomes a view of its parent, so that overlaps are seen.
    const cl::Memory parent = retained.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
    auto memory = std::make_shared<OpenClMemory>(parent() != nullptr ? cl::Buffer(parent(), true) : retained);
    return device.runtime().adopt(std::move(memory), retained.getInfo<CL_MEM_OFFSET>(),
                                  retained.getInfo<CL_MEM_SIZE>());
  });
}

}  // namespace portakern
