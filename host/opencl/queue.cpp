#include "host/opencl/queue.hpp"

#include <vector>

namespace portakern::detail {

bool OpenClMarker::reached() {
  const cl_int status = translating_errors([&] { return event_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); });
  if (status > CL_COMPLETE) return false;
  // The wait returns at once. The specification makes it, and not the query, a synchronisation point.
  driver_->note(status == CL_COMPLETE ? clWaitForEvents(1, &event_()) : status);
  driver_->check();
  return true;
}

// Intel's driver asks the kernel about a hang only inside a blocking wait.
void OpenClMarker::watch_for_hang() {
  if (!driver_->quirks().is_intel_gpu) return;
  driver_->note(clWaitForEvents(1, &event_()));
  driver_->check();
}

template <class Enqueue>
void OpenClQueue::submit(const Enqueue& enqueue) {
  cl::Event event;
  driver_->ask([&] { enqueue(driver_->follows_commands() ? &event : nullptr); });
  driver_->follow(queue_, {std::move(event)});
}

void OpenClQueue::launch(const Launch& launch) {
  auto& module = static_cast<OpenClModule&>(launch.module);
  driver_->follow(queue_, driver_->ask([&] { return module.enqueue(queue_, *driver_, launch); }));
  driver_->note(clFlush(queue_()));  // The launch is queued, so it must not be tried again. A wait tells.
}

void OpenClQueue::write(std::span<const std::byte> from, const Region& to) {
  submit([&](cl::Event* event) {
    queue_.enqueueWriteBuffer(cl_buffer_of(*to.memory), CL_FALSE, to.offset, to.size, from.data(), nullptr, event);
  });
}

void OpenClQueue::read(const Region& from, std::span<std::byte> to) {
  submit([&](cl::Event* event) {
    queue_.enqueueReadBuffer(cl_buffer_of(*from.memory), CL_FALSE, from.offset, from.size, to.data(), nullptr, event);
  });
}

void OpenClQueue::copy(const Region& from, const Region& to) {
  submit([&](cl::Event* event) {
    queue_.enqueueCopyBuffer(cl_buffer_of(*from.memory), cl_buffer_of(*to.memory), from.offset, to.offset, to.size,
                             nullptr, event);
  });
}

// NVIDIA's driver fills single bytes at a tenth of the memory's speed. A pattern's size must divide the offset and
// size.
void OpenClQueue::zero(const Region& region) {
  const auto fill = [&](auto pattern, std::size_t offset, std::size_t size) {
    if (size == 0) return;
    submit([&](cl::Event* event) {
      queue_.enqueueFillBuffer(cl_buffer_of(*region.memory), pattern, region.offset + offset, size, nullptr, event);
    });
  };
  constexpr std::size_t wide = sizeof(cl_uint4);
  constexpr std::size_t worth_splitting = 1 << 20;
  const std::size_t head = region.size < worth_splitting ? region.size : (wide - region.offset % wide) % wide;
  const std::size_t body = (region.size - head) / wide * wide;
  fill(cl_uchar{0}, 0, head);
  fill(cl_uint4{}, head, body);
  fill(cl_uchar{0}, head + body, region.size - head - body);
}

std::shared_ptr<Marker> OpenClQueue::mark() {
  return translating_errors([&] {
    cl::Event event;
    queue_.enqueueMarkerWithWaitList(nullptr, &event);
    queue_.flush();  // Neither polling nor another queue's wait submits the work.
    return std::make_shared<OpenClMarker>(std::move(event), driver_);
  });
}

void OpenClQueue::hold(const Marker& marker) {
  const std::vector<cl::Event> events{static_cast<const OpenClMarker&>(marker).event()};
  translating_errors([&] { queue_.enqueueBarrierWithWaitList(&events); });
}

}  // namespace portakern::detail
