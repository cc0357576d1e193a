#include "host/opencl/queue.hpp"

#include <vector>

namespace portakern::detail {

bool OpenClMarker::reached() {
  return translating_errors([&] {
    const cl_int status = event_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (status < 0) throw_translated(cl::Error(status, "queued work"));
    if (status != CL_COMPLETE) return false;
    event_.wait();  // Returns at once. The specification makes this, and not the query, a synchronisation point.
    return true;
  });
}

void OpenClQueue::launch(const Launch& launch) {
  translating_errors([&] { static_cast<OpenClModule&>(launch.module).enqueue(queue_, launch); });
  clFlush(queue_());  // Unchecked: the launch is queued, so it must not be tried again. A wait checks.
}

void OpenClQueue::write(std::span<const std::byte> from, const Region& to) {
  translating_errors(
      [&] { queue_.enqueueWriteBuffer(cl_buffer_of(*to.memory), CL_FALSE, to.offset, to.size, from.data()); });
}

void OpenClQueue::read(const Region& from, std::span<std::byte> to) {
  translating_errors(
      [&] { queue_.enqueueReadBuffer(cl_buffer_of(*from.memory), CL_FALSE, from.offset, from.size, to.data()); });
}

void OpenClQueue::copy(const Region& from, const Region& to) {
  translating_errors([&] {
    queue_.enqueueCopyBuffer(cl_buffer_of(*from.memory), cl_buffer_of(*to.memory), from.offset, to.offset, to.size);
  });
}

void OpenClQueue::zero(const Region& region) {
  translating_errors(
      [&] { queue_.enqueueFillBuffer(cl_buffer_of(*region.memory), cl_uchar{0}, region.offset, region.size); });
}

std::shared_ptr<Marker> OpenClQueue::mark() {
  return translating_errors([&] {
    cl::Event event;
    queue_.enqueueMarkerWithWaitList(nullptr, &event);
    queue_.flush();  // Neither polling nor another queue's wait submits the work.
    return std::make_shared<OpenClMarker>(std::move(event));
  });
}

void OpenClQueue::hold(const Marker& marker) {
  const std::vector<cl::Event> events{static_cast<const OpenClMarker&>(marker).event()};
  translating_errors([&] { queue_.enqueueBarrierWithWaitList(&events); });
}

}  // namespace portakern::detail
