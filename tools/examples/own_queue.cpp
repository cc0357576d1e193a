// Encrypts a cl_mem of the program's own, on its own queue, with no copy. The argument is "gpu" or "cpu".

// Any settings will do: the library's own copy of opencl.hpp is kept apart. These have no exceptions.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

#include <array>
#include <cstdio>
#include <string_view>

#include <portakern/aes.hpp>
#include <portakern/opencl.hpp>

int main(int argc, char** argv) try {
  cl_int status = CL_SUCCESS;
  const bool on_gpu = argc > 1 && std::string_view(argv[1]) == "gpu";
  const cl::Context context(on_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, nullptr, nullptr, nullptr, &status);
  if (status != CL_SUCCESS) throw std::runtime_error("no such OpenCL device");
  const cl::CommandQueue queue(context);
  std::array<std::uint8_t, 16> block{};
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, block.size());

  const portakern::Device device = portakern::opencl::adopt(queue());
  const auto view = portakern::opencl::wrap<std::uint8_t>(device, buffer());
  const portakern::Aes aes(device, std::array<std::uint8_t, 16>{});

  // The three follow each other in the one queue.
  status |= queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, block.size());
  aes.encrypt_ecb(view, view);
  status |= queue.enqueueReadBuffer(buffer, CL_TRUE, 0, block.size(), block.data());
  if (status != CL_SUCCESS) throw std::runtime_error("an OpenCL call failed");

  for (const std::uint8_t byte : block) std::printf("%02x", byte);
  std::printf("\n");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
