#include <portakern/cuda.hpp>
#include <portakern/opencl.hpp>

#include "tools/python/dlpack.hpp"

namespace portakern::python {
namespace {

template <class Kind>
struct Exported {
  Kind managed;
  std::shared_ptr<const void> loan;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
};

template <class Kind>
nb::object capsule_of(const Output& bytes, const Shape& shape) {
  auto exported = std::make_unique<Exported<Kind>>();
  exported->loan = lend(bytes);
  exported->shape.assign(shape.begin(), shape.end());
  exported->strides.assign(shape.size(), 1);
  if (shape.size() == 2) exported->strides.front() = exported->shape.back();

  Kind& managed = exported->managed;
  managed.tensor = start_of(bytes);
  managed.tensor.dimensions = static_cast<std::int32_t>(shape.size());
  managed.tensor.shape = exported->shape.data();
  managed.tensor.strides = exported->strides.data();
  managed.deleter = [](Kind* done) { delete static_cast<Exported<Kind>*>(done->context); };
  // A consumer renames the capsule, and then runs the deleter itself.
  nb::object capsule = checked(PyCapsule_New(&managed, Kind::name, [](PyObject* ended) {
    if (PyCapsule_IsValid(ended, Kind::name) == 0) return;
    auto* const unused = static_cast<Kind*>(PyCapsule_GetPointer(ended, Kind::name));
    unused->deleter(unused);
  }));
  managed.context = exported.release();
  return capsule;
}

}  // namespace

dlpack::Place place_of(const Output& output) {
  if (!output.device) return {};
  const DeviceInfo& info = output.device->info();
  if (info.backend != "cuda") return {dlpack::opencl};
  return {dlpack::cuda, std::stoi(info.spec.substr(info.spec.find(':') + 1))};
}

dlpack::Tensor start_of(const Output& output) {
  const dlpack::Place place = place_of(output);
  if (place.is_host()) return {output.host.data()};
#ifdef PORTAKERN_CUDA
  if (place.is_cuda()) return {cuda::pointer_of(output.view), place};
#endif
  const opencl::BufferRange range = opencl::buffer_of(output.view);
  return {.data = range.buffer, .place = place, .byte_offset = range.offset};
}

std::shared_ptr<const void> lend(const Output& output) {
  return {new Output(output), [](const Output* returned) {
            std::optional<WithoutAnyGil> released;
            if (returned->device) released.emplace();
            const std::unique_ptr<const Output> owner(returned);
#ifdef PORTAKERN_CUDA
            try {
              if (place_of(*returned).is_cuda()) cuda::finish_all_streams(*returned->device);
            } catch (const Error&) {
              // A card that has failed or shut down uses no memory.
            }
#endif
          }};
}

nb::object export_tensor(const Output& bytes, const Shape& shape, bool is_versioned) {
  return is_versioned ? capsule_of<dlpack::Managed>(bytes, shape) : capsule_of<dlpack::Unversioned>(bytes, shape);
}

}  // namespace portakern::python
