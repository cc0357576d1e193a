#include "tests/support/gate.hpp"

#include "host/opencl/api.hpp"

#include <portakern/opencl.hpp>

#ifdef PORTAKERN_CUDA
#include <cuda_runtime_api.h>

#include <portakern/cuda.hpp>
#endif

namespace portakern::test {

namespace cl = detail::cl;

Gate::Gate(const Device& device) {
  const auto waits = [signal = signal_.get_future().share()] {
    return signal.wait_for(std::chrono::minutes(1)) == std::future_status::ready;
  };
#ifdef PORTAKERN_CUDA
  if (device.info().backend == "cuda") {
    was_shut_ = std::async(std::launch::async, waits);
    using Wait = std::shared_future<bool>;
    cudaLaunchHostFunc(
        cuda::stream_of(device), [](void* own) { std::unique_ptr<Wait>(static_cast<Wait*>(own))->wait(); },
        new Wait(was_shut_));
    return;
  }
#endif
  const cl::CommandQueue queue(opencl::queue_of(device), true);
  const auto event = std::make_shared<cl::UserEvent>(queue.getInfo<CL_QUEUE_CONTEXT>());
  const std::vector<cl::Event> events{*event};
  queue.enqueueBarrierWithWaitList(&events);
  was_shut_ = std::async(std::launch::async, [waits, event] {
    const bool in_time = waits();
    event->setStatus(CL_COMPLETE);
    return in_time;
  });
}

bool Gate::open() {
  if (!std::exchange(opened_, true)) signal_.set_value();
  return was_shut_.get();
}

}  // namespace portakern::test
