#include "tools/python/arrays.hpp"

#include <fmt/format.h>

#include <portakern/opencl.hpp>

#include "tools/python/devices.hpp"
#include "tools/python/dlpack.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

Bytes bytes_at(const void* start, Py_ssize_t size) {
  return {static_cast<const std::uint8_t*>(start), static_cast<std::size_t>(size)};
}

Bytes utf8_of(nb::handle text) {
  Py_ssize_t size = 0;
  const char* const start = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (start == nullptr) throw nb::python_error();
  return bytes_at(start, size);
}

// It asks for no format, since numpy has none for bfloat16 or for dates.
Input read_buffer(Call& call, nb::handle object, std::string_view what) {
  const bool views_objects = PyMemoryView_Check(object.ptr()) && object.attr("format").equal(nb::str("O"));
  if (views_objects ||
      nb::getattr(nb::getattr(object, "dtype", nb::none()), "hasobject", nb::none()).is(nb::bool_(true)))
    refuse_references(what);
  auto taken = std::make_unique<Py_buffer>();
  if (PyObject_GetBuffer(object.ptr(), taken.get(), PyBUF_STRIDES) != 0) {
    const nb::python_error refusal;
    if (!nb::hasattr(object, "__dlpack__")) throw nb::python_error(refusal);
    return read_tensor(call, object);  // JAX has no buffer of bfloat16.
  }
  const std::shared_ptr<Py_buffer> buffer(taken.release(), [](Py_buffer* done) {
    PyBuffer_Release(done);
    delete done;
  });
  call.hold(buffer);
  if (PyBuffer_IsContiguous(buffer.get(), 'C') == 0) refuse_strides();
  return {.host = bytes_at(buffer->buf, buffer->len), .shape = Shape(buffer->shape, buffer->shape + buffer->ndim)};
}

bool is_pyopencl_array(nb::handle object) { return is_instance(object, "pyopencl.array", "Array"); }

View<std::uint8_t> wrap_new_pyopencl(const Device& device, nb::handle array) {
  const nb::object buffer = array.attr("base_data");
  return buffer.is_none() ? View<std::uint8_t>() : opencl::wrap<std::uint8_t>(device, handle_of<cl_mem>(buffer));
}

Input read_pyopencl(Call& call, nb::handle array) {
  const nb::object queue = array.attr("queue");
  const nb::object buffer = array.attr("base_data");
  if (queue.is_none()) throw BadArgument("the PyOpenCL array has no queue; pass array.with_queue(queue)");
  if (!buffer.is_none() && !is_instance(buffer, "pyopencl", "MemoryObjectHolder"))
    throw BadArgument("the PyOpenCL array lies in shared virtual memory; allocate it as a buffer");
  if (!nb::cast<bool>(array.attr("flags").attr("c_contiguous"))) refuse_strides();
  call.use_pyopencl(queue);
  call.hold(buffer);
  // Its work may be on other queues, and the call on another than its own.
  array.attr("finish")();
  queue.attr("finish")();
  Input input = read_memory(call, {dlpack::opencl}, buffer.is_none() ? nullptr : handle_of<cl_mem>(buffer),
                            count_of(array.attr("offset"), "the offset"), count_of(array.attr("nbytes"), "the size"));
  for (const nb::handle size : array.attr("shape")) input.shape.push_back(count_of(size, "the shape"));
  return input;
}

Input read_own(Call& call, const Array& array) {
  if (!array.bytes.device) return {.host = array.bytes.host, .shape = array.shape};
  call.use(*array.bytes.device);
  return {.view = array.bytes.view, .shape = array.shape};
}

// A tensor on a device may offer a buffer that always fails. numpy's DLPack knows fewer types than its buffer does.
bool is_tensor(nb::handle object) {
  if (!nb::hasattr(object, "__dlpack__")) return false;
  return PyObject_CheckBuffer(object.ptr()) == 0 ||
         !object.attr("__dlpack_device__")()[0].equal(nb::int_(int{dlpack::cpu}));
}

nb::tuple tuple_of(const Shape& shape) {
  return shape.size() == 1 ? nb::make_tuple(shape[0]) : nb::make_tuple(shape[0], shape[1]);
}

Result make_array(Call& call, std::size_t size, const Shape& shape) {
  if (call.pyopencl_queue().is_valid()) {
    nb::object array =
        nb::module_::import_("pyopencl.array").attr("empty")(call.pyopencl_queue(), tuple_of(shape), "u1");
    return {{.view = wrap_new_pyopencl(call.device(), array), .device = call.device()}, array};
  }
  const Output bytes = call.allocate(size);
  return {bytes, nb::cast(Array{bytes, shape})};
}

nb::tuple dlpack_device_of(const Array& array) {
  const dlpack::Place place = place_of(array.bytes);
  return nb::make_tuple(place.type, place.id);
}

// The bytes are written by now, so the consumer's stream has nothing to wait for.
nb::object to_dlpack(const Array& array, nb::handle stream, nb::handle max_version, nb::handle device,
                     nb::handle copy) {
  if (place_of(array.bytes).is_cuda() && stream.equal(nb::int_(0)))
    throw BadArgument("stream 0 is ambiguous on CUDA; DLPack's default stream is 1");
  if (copy.is(nb::bool_(true)) || !(device.is_none() || device.equal(dlpack_device_of(array))))
    throw nb::buffer_error("a portakern.Array is handed over where it lies, with no copy; copy it afterwards");
  return export_tensor(array.bytes, array.shape, !max_version.is_none() && max_version[0] >= nb::int_(1));
}

int give_buffer(PyObject* self, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  Array* const array = nb::inst_ready(self) ? nb::inst_ptr<Array>(self) : nullptr;
  if (array == nullptr || array->bytes.device) {
    PyErr_SetString(PyExc_BufferError, "the array lies on a device; use from_dlpack, or tobytes()");
    return -1;
  }
  const auto bytes = array->bytes.host;
  if (PyBuffer_FillInfo(buffer, self, bytes.data(), static_cast<Py_ssize_t>(bytes.size()), 0, flags) != 0) return -1;
  if (buffer->shape == nullptr || array->shape.size() == 1) return 0;
  buffer->ndim = 2;
  buffer->shape = reinterpret_cast<Py_ssize_t*>(array->shape.data());
  if (buffer->strides != nullptr) buffer->strides = array->strides.data();
  return 0;
}

}  // namespace

void refuse_references(std::string_view what) {
  throw BadArgument(fmt::format("{} cannot be an array of references to objects; give a list of them", what));
}

bool is_one_message(nb::handle object) {
  PyObject* const any = object.ptr();
  return PyBytes_Check(any) || PyUnicode_Check(any) || PyByteArray_Check(any) ||
         (PyMemoryView_Check(any) && PyMemoryView_GET_BUFFER(any)->ndim == 1);
}

bool is_array(nb::handle object) {
  return PyObject_CheckBuffer(object.ptr()) != 0 || nb::hasattr(object, "__dlpack__") || is_pyopencl_array(object);
}

Input read_input(Call& call, nb::handle object, std::string_view what) {
  if (PyBytes_Check(object.ptr())) return {bytes_at(PyBytes_AS_STRING(object.ptr()), PyBytes_GET_SIZE(object.ptr()))};
  if (PyUnicode_Check(object.ptr())) return {utf8_of(object)};
  if (nb::isinstance<Array>(object)) return read_own(call, nb::cast<const Array&>(object));
  if (is_tensor(object)) return read_tensor(call, object);
  if (PyObject_CheckBuffer(object.ptr()) != 0) return read_buffer(call, object, what);
  if (is_pyopencl_array(object)) return read_pyopencl(call, object);
  refuse_type(what, object, "bytes, or a contiguous array or tensor");
}

Bytes read_host_bytes(Call& call, nb::handle object, std::string_view what) {
  const Input input = read_input(call, object, what);
  if (input.view) throw BadArgument(fmt::format("{} lies on a device; give it in host memory", what));
  return input.host;
}

void refuse_text(nb::handle object, std::string_view what) {
  if (PyUnicode_Check(object.ptr())) refuse_type(what, object, "bytes, as from bytes.fromhex() or str.encode()");
}

Bytes read_binary(Call& call, nb::handle object, std::string_view what) {
  refuse_text(object, what);
  return read_host_bytes(call, object, what);
}

std::vector<std::uint8_t> copy_bytes(nb::handle object, std::string_view what) {
  Call call;
  const Bytes bytes = read_binary(call, object, what);
  return {bytes.begin(), bytes.end()};
}

Result make_rows(Call& call, std::size_t count, std::size_t row_size) {
  return make_array(call, total_size(count, row_size), {count, row_size});
}

Result make_bytes(Call& call, std::size_t size) {
  if (call.is_on_device()) return make_array(call, size, {size});
  nb::object bytes = checked(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size)));
  return {{{reinterpret_cast<std::uint8_t*>(PyBytes_AS_STRING(bytes.ptr())), size}}, bytes};
}

void bind_array(nb::module_& module) {
  static const std::array<PyType_Slot, 2> slots{{{Py_bf_getbuffer, reinterpret_cast<void*>(give_buffer)}}};
  nb::class_<Array>(module, "Array", nb::type_slots(slots.data()),
                    "Bytes on the host or a device, which any from_dlpack takes with no copy.")
      .def_prop_ro("shape", [](const Array& array) { return tuple_of(array.shape); })
      .def("__len__", [](const Array& array) { return array.shape.front(); })
      .def(
          "tobytes", [](const Array& array) { return bytes_object(on_host(array.bytes).host); },
          "A copy of all the bytes.")
      .def("__dlpack_device__", dlpack_device_of)
      .def("__dlpack__", to_dlpack, nb::kw_only(), "stream"_a = nb::none(), "max_version"_a = nb::none(),
           "dl_device"_a = nb::none(), "copy"_a = nb::none());
}

}  // namespace portakern::python
