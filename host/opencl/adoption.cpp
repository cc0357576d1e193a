#include "host/opencl/queue.hpp"

#include <portakern/opencl.hpp>

#include "host/runtime.hpp"

namespace portakern {

using namespace detail;

Device opencl::adopt(cl_command_queue queue) {
  if (queue == nullptr) throw BadArgument("the queue to adopt is null");
  check_not_forked();
  return translating_errors([&] {
    const cl::CommandQueue retained(queue, true);
    if ((retained.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      throw BadArgument(
          "the queue to adopt is out of order; create one without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    }
    const cl::Device device = retained.getInfo<CL_QUEUE_DEVICE>();
    const cl::Context context = retained.getInfo<CL_QUEUE_CONTEXT>();
    const auto describe_adopted = [&] {
      DeviceEntry entry = describe(device);
      entry.open = [&] { return std::make_unique<OpenClBackend>(context, device); };
      return entry;
    };
    return adopt_queue(handle_of(context(), device), handle_of(queue, device), describe_adopted,
                       [&](Backend& backend) { return static_cast<OpenClBackend&>(backend).adopt_queue(retained); });
  });
}

cl_command_queue opencl::queue_of(const Device& device) {
  return as_native<OpenClQueue>(device.runtime().queue(), "the Device").native()();
}

cl_event opencl::event_of(const Event& event) {
  return event.marker() == nullptr ? nullptr : as_native<OpenClMarker>(*event.marker(), "the Event").event()();
}

cl_mem detail::opencl_buffer_of(const Region& region) {
  if (!region.memory) return nullptr;
  region.owner->context().sharing().note_unknown_use(*region.memory);
  return as_native<OpenClMemory>(*region.memory, "the view").buffer()();
}

Region detail::wrap_opencl(const Device& device, cl_mem buffer, bool writable) {
  if (buffer == nullptr) throw BadArgument("the cl_mem to wrap is null");
  return translating_errors([&] {
    const cl::Buffer retained(buffer, true);
    const auto* backend = dynamic_cast<const OpenClBackend*>(&device.runtime().context().backend());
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
