#include <fmt/format.h>
#include <nanobind/stl/pair.h>

#include <portakern/cuda.hpp>
#include <portakern/opencl.hpp>

#include "tools/python/dlpack.hpp"

namespace portakern::python {
namespace {

using namespace dlpack;

// A type's table of C functions, from DLPack 1.2 on. It saves a tensor's way through Python, which takes longer than a
// small call.
struct Exchange {
  Version version;
  const Exchange* older;
  void* allocate;
  int (*take)(void* object, Managed** tensor);
  void* give;
  void* look;
  int (*current_stream)(std::int32_t device_type, std::int32_t device_id, void** stream);
};

void check_place(Place place) {
  if (place.is_host() || place.is_cuda() || place.type == dlpack::opencl) return;
  throw BadArgument(fmt::format(
      "the data lies on a device of DLPack's type {}, such as ROCm's (10) or oneAPI's (14), whose memory OpenCL cannot "
      "reach; copy it to the host, as with .cpu(), or into a PyOpenCL array",
      place.type));
}

// The call runs the deleter when it is over.
template <class Kind>
const Tensor& own(Call& call, Kind* managed) {
  call.hold(std::shared_ptr<Kind>(managed, [](Kind* done) {
    if (done->deleter != nullptr) done->deleter(done);
  }));
  if constexpr (std::is_same_v<Kind, Managed>) {
    if (managed->version.major != Version().major)
      throw BadArgument(fmt::format("the tensor is of DLPack {}, and only 1 is known", managed->version.major));
  }
  return managed->tensor;
}

template <class Kind>
const Tensor* take_tensor(Call& call, nb::handle capsule) {
  if (PyCapsule_IsValid(capsule.ptr(), Kind::name) == 0) return nullptr;
  auto* const managed = static_cast<Kind*>(PyCapsule_GetPointer(capsule.ptr(), Kind::name));
  PyCapsule_SetName(capsule.ptr(), Kind::used_name);
  return &own(call, managed);
}

// Null where the type has no such table.
const Tensor* take_by_exchange(Call& call, nb::handle object) {
  const nb::object capsule = nb::getattr(object.type(), "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api") == 0) return nullptr;
  const auto& table = *static_cast<const Exchange*>(PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  if (table.version.major != Version().major) return nullptr;
  Managed* managed = nullptr;
  if (table.take(object.ptr(), &managed) != 0) throw nb::python_error();
  const Tensor& tensor = own(call, managed);
  if (tensor.code == complex) return nullptr;  // Only torch's `__dlpack__` knows if a conjugation is pending.
#ifdef PORTAKERN_CUDA
  if (tensor.place.is_cuda()) {
    void* stream = nullptr;
    if (table.current_stream(tensor.place.type, tensor.place.id, &stream) != 0) throw nb::python_error();
    portakern::cuda::wait_for_stream(call.use_cuda(tensor.place.id), static_cast<cudaStream_t>(stream));
  }
#endif
  return &tensor;
}

// torch's `__dlpack__` refuses a model's weights.
nb::object detached(nb::handle object) {
  return nb::getattr(object, "requires_grad", nb::none()).is(nb::bool_(true)) ? object.attr("detach")()
                                                                              : nb::borrow(object);
}

const Tensor& take_by_capsule(Call& call, nb::handle object) {
  const auto [type, id] = nb::cast<std::pair<nb::handle, std::int32_t>>(object.attr("__dlpack_device__")());
  const Place place{nb::cast<std::int32_t>(nb::int_(type)), id};
  check_place(place);
  nb::dict options;
  if (place.is_cuda()) {
    [[maybe_unused]] const Device& device = call.use_cuda(id);
#ifdef PORTAKERN_CUDA
    options["stream"] = reinterpret_cast<std::uintptr_t>(portakern::cuda::stream_of(device));
#endif
  }
  nb::object capsule;
  try {
    capsule = object.attr("__dlpack__")("max_version"_a = nb::make_tuple(1, 0), **options);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    capsule = object.attr("__dlpack__")(**options);  // As the protocol has it for an older producer.
  }
  if (const Tensor* tensor = take_tensor<Managed>(call, capsule)) return *tensor;
  if (const Tensor* tensor = take_tensor<Unversioned>(call, capsule)) return *tensor;
  refuse_type("what __dlpack__ gave", capsule, "a capsule that has not been used");
}

std::size_t size_of(const Tensor& tensor) {
  if (tensor.code == opaque_handle || tensor.bits * tensor.lanes % 8 != 0)
    throw BadArgument("the tensor's elements are not whole bytes of data; view it as uint8");
  std::size_t count = 1;
  bool has_gaps = false;
  for (std::int32_t i = tensor.dimensions; i-- > 0; count *= static_cast<std::size_t>(tensor.shape[i])) {
    has_gaps |=
        tensor.strides != nullptr && tensor.shape[i] != 1 && static_cast<std::size_t>(tensor.strides[i]) != count;
  }
  if (has_gaps && count > 0) refuse_strides();
  return count * (std::size_t{tensor.bits} * tensor.lanes / 8);
}

}  // namespace

void refuse_strides() {
  throw BadArgument(
      "the data is strided, or not in C's order; pass a contiguous copy, as from .contiguous() or "
      "numpy.ascontiguousarray");
}

Input read_memory(Call& call, Place place, const void* data, std::size_t offset, std::size_t size) {
  check_place(place);
  const auto* const start = size == 0 ? nullptr : static_cast<const std::uint8_t*>(data) + offset;
  if (place.is_host()) return {{start, size}};
  [[maybe_unused]] const Device& device = place.is_cuda() ? call.use_cuda(place.id) : call.use_opencl();
  if (size == 0) return {.view = View<const std::uint8_t>()};
#ifdef PORTAKERN_CUDA
  if (place.is_cuda()) return {.view = portakern::cuda::wrap(device, start, size)};
#endif
  auto* const buffer = static_cast<cl_mem>(const_cast<void*>(data));
  return {.view = portakern::opencl::wrap<const std::uint8_t>(device, buffer).subview(offset, size)};
}

Input read_tensor(Call& call, nb::handle object) {
  const Tensor* const exchanged = take_by_exchange(call, object);
  const Tensor& tensor = exchanged != nullptr ? *exchanged : take_by_capsule(call, detached(object));
  Input input = read_memory(call, tensor.place, tensor.data, tensor.byte_offset, size_of(tensor));
  input.shape.assign(tensor.shape, tensor.shape + tensor.dimensions);
  return input;
}

}  // namespace portakern::python
