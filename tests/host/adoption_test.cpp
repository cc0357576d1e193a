#include "host/opencl/api.hpp"

#include <portakern/cubehash.hpp>
#include <portakern/opencl.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"

namespace portakern::test {
namespace {

namespace cl = detail::cl;

// The test device as OpenCL has it, also where the other tests use it through CUDA.
cl::Device opencl_device() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& candidate : devices) {
      if (contains(candidate.getInfo<CL_DEVICE_NAME>(), device().info().name)) return candidate;
    }
  }
  throw NoDevice("OpenCL does not list the test device");
}

struct Caller {
  cl::Device device = opencl_device();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
};

TEST_CASE_METHOD(Caller, "an adopted queue works on the caller's buffer, in order with the caller's own commands") {
  const Bytes message = Random(1).bytes(64);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 67);
  Bytes digest(64);
  {
    const Device adopted = opencl::adopt(queue());
    const auto view = opencl::wrap<std::uint8_t>(adopted, buffer());
    queue.enqueueWriteBuffer(buffer, CL_FALSE, 3, 64, message.data());
    x11_cubehash(adopted, view.subview(3));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 3, 64, digest.data());
  }
  CHECK(digest == plain_cubehash(message));
}

TEST_CASE_METHOD(Caller, "an adopted queue and a wrapped buffer are retained, then released") {
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 64);
  const auto counts = [&] {
    return std::vector{queue.getInfo<CL_QUEUE_REFERENCE_COUNT>(), buffer.getInfo<CL_MEM_REFERENCE_COUNT>()};
  };
  {
    const auto view = opencl::wrap<std::uint8_t>(opencl::adopt(queue()), buffer());
    CHECK(counts() == std::vector<cl_uint>{2, 2});
  }
  CHECK(counts() == std::vector<cl_uint>{1, 1});
}

TEST_CASE_METHOD(Caller, "adopted queues of one context share their views, and one queue is one Device") {
  const cl::CommandQueue other_queue(context, device);
  const Device first = opencl::adopt(queue());
  const Device second = opencl::adopt(other_queue());
  const Bytes data = Random(1).bytes(100);
  CHECK(second.download(first.upload(data)) == data);
  CHECK((opencl::adopt(queue()) == first && second != first));
  CHECK(opencl::queue_of(second) == other_queue());
}

TEST_CASE("the caller's own kernel takes our buffer, queue and event") {
  const Device ours = Device::open(device().info().name);  // OpenCL comes before CUDA.
  const auto words = ours.upload(Limbs{1, 2, 3, 4});
  const opencl::BufferRange range = opencl::buffer_of(words.subview(1, 2));
  const cl::CommandQueue queue(opencl::queue_of(ours), true);
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  cl::Kernel kernel(cl::Program(context, "kernel void twice(global uint* x) { x[get_global_id(0)] *= 2; }", true),
                    "twice");
  kernel.setArg(0, cl::Buffer(range.buffer, true));
  queue.enqueueNDRangeKernel(kernel, range.offset / 4, range.size / 4);

  const cl::CommandQueue own(context, queue.getInfo<CL_QUEUE_DEVICE>());
  const Event done = ours.record();
  const std::vector<cl::Event> events{cl::Event(opencl::event_of(done), true)};
  own.enqueueBarrierWithWaitList(&events);
  CHECK(opencl::adopt(own()).download(words) == Limbs{1, 4, 6, 4});
}

TEST_CASE_METHOD(Caller, "a sub-buffer is a view of its parent") {
  const Device adopted = opencl::adopt(queue());
  cl::Buffer parent(context, CL_MEM_READ_WRITE, 8192);
  const cl_buffer_region region{4096, 4096};
  const cl::Buffer part = parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  const auto whole = opencl::wrap<std::uint8_t>(adopted, parent());
  const auto half = opencl::wrap<std::uint8_t>(adopted, part());
  const Bytes data = Random(1).bytes(4096);
  adopted.copy(data, half);
  CHECK(adopted.download(whole.subview(4096)) == data);
  CHECK_REFUSED(BadArgument, adopted.copy(whole.subview(1, 4096), half), "overlaps");
}

TEST_CASE_METHOD(Caller, "a queue or a buffer that cannot be shared is refused") {
  const cl::CommandQueue unordered(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  CHECK_REFUSED(BadArgument, opencl::adopt(unordered()), "out of order");
  CHECK_REFUSED(BadArgument, opencl::adopt(nullptr), "null");

  const Device adopted = opencl::adopt(queue());
  const cl::Buffer read_only(context, CL_MEM_READ_ONLY, 64);
  CHECK(opencl::wrap<const std::uint32_t>(adopted, read_only()).size() == 16);
  CHECK_REFUSED(BadArgument, opencl::wrap<std::uint32_t>(adopted, read_only()), "CL_MEM_READ_WRITE");
  CHECK_REFUSED(BadArgument, opencl::wrap<const std::uint32_t>(test::device(), read_only()), "another context");
}

}  // namespace
}  // namespace portakern::test
