#include <fmt/format.h>

#include "tools/python/arrow.hpp"
#include "tools/python/dlpack.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

using namespace arrow;

struct Column {
  std::string format;
  std::size_t count = 0;
  std::size_t null_count = 0;
  std::vector<Output> buffers{};  // The first is the validity's, and the last the values'.
};

template <class Owner, class Struct>
void set_owner(Struct& any, std::unique_ptr<Owner> owner) {
  any.owner = owner.release();
  any.release = [](Struct* done) {
    delete static_cast<Owner*>(done->owner);
    done->release = nullptr;
  };
}

Schema schema_of(const Column& column) {
  auto format = std::make_unique<std::string>(column.format);
  Schema schema{.format = format->c_str(), .name = "", .flags = Schema::nullable};
  set_owner(schema, std::move(format));
  return schema;
}

Chunk chunk_of(const Column& column) {
  struct Lent {
    std::vector<std::shared_ptr<const void>> loans;
    std::vector<const void*> starts;
  };
  auto lent = std::make_unique<Lent>();
  for (const Output& buffer : column.buffers) {
    lent->loans.push_back(lend(buffer));
    lent->starts.push_back(start_of(buffer).data);
  }
  Chunk chunk{.length = static_cast<std::int64_t>(column.count),
              .null_count = static_cast<std::int64_t>(column.null_count),
              .buffer_count = static_cast<std::int64_t>(lent->starts.size()),
              .buffers = lent->starts.data()};
  set_owner(chunk, std::move(lent));
  return chunk;
}

// Its one chunk is made beforehand, and the schema needs little memory.
Stream stream_of(const Column& column) {
  struct Rest {
    Column type;
    std::unique_ptr<Chunk, void (*)(Chunk*)> chunk;
  };
  Stream stream;
  stream.get_schema = [](Stream* self, Schema* schema) noexcept {  // NOLINT(bugprone-exception-escape)
    *schema = schema_of(static_cast<Rest*>(self->owner)->type);
    return 0;
  };
  stream.get_next = [](Stream* self, Chunk* chunk) {
    *chunk = std::exchange(*static_cast<Rest*>(self->owner)->chunk, {});
    return 0;
  };
  stream.get_last_error = [](Stream*) -> const char* { return nullptr; };
  set_owner(stream, std::make_unique<Rest>(Rest{{column.format}, {new Chunk(chunk_of(column)), discard<Chunk>}}));
  return stream;
}

template <class Struct>
nb::object capsule_of(const Struct& made) {
  return nb::capsule(new Struct(made), Struct::capsule_name,
                     [](void* ended) noexcept { discard(static_cast<Struct*>(ended)); });
}

const Column& in_host_memory(const Column& column) {
  if (!column.buffers.back().device) return column;
  throw BadArgument("the column lies on a device; take it with a library that reads Arrow's device arrays");
}

nb::object value_at(const Column& column, std::int64_t index) {
  const auto i = static_cast<std::size_t>(index < 0 ? index + static_cast<std::int64_t>(column.count) : index);
  if (i >= in_host_memory(column).count) throw nb::index_error("the column has no such value");
  const Bytes validity = column.buffers.front().host;
  if (!validity.empty() && !Validity::is_set(validity.data(), i)) return nb::none();
  const Bytes bytes = column.buffers.back().host;
  const auto start = [&](std::size_t at) -> std::size_t {
    if (column.format == "z") return OnHost::as<const std::uint32_t>(column.buffers[1].host)[at];
    return column.format == "Z" ? OnHost::as<const std::uint64_t>(column.buffers[1].host)[at]
                                : bytes.size() / column.count * at;
  };
  return bytes_object(bytes.subspan(start(i), start(i + 1) - start(i)));
}

// The bytes are written by now, so there is no event to wait for.
nb::tuple to_device_array(const Column& column, nb::handle /*requested_schema*/, const nb::kwargs& options) {
  for (const auto [name, value] : options) {
    if (value.is_none()) continue;
    PyErr_SetObject(PyExc_NotImplementedError, name.ptr());
    throw nb::python_error();
  }
  const dlpack::Place place = place_of(column.buffers.back());
  return nb::make_tuple(capsule_of(schema_of(column)),
                        capsule_of(DeviceChunk{chunk_of(column), place.is_host() ? -1 : place.id, place.type}));
}

Output copy_beside(const Output& other, Bytes bytes) {
  if (bytes.empty()) return {};
  if (other.device) return {.view = without_gil([&] { return other.device->upload(bytes); }), .device = other.device};
  Output copy = Call::allocate_on_host(bytes.size());
  std::ranges::copy(bytes, copy.host.begin());
  return copy;
}

}  // namespace

nb::object make_column(const Batch& batch, const Values& values) {
  const Output& bytes = values.result.bytes;
  if (values.value_size > std::numeric_limits<std::int32_t>::max())
    throw LimitExceeded("Arrow's values of one size have fewer than 2^31 bytes");
  Column column{values.offset_size == 0   ? fmt::format("w:{}", values.value_size)
                : values.offset_size == 4 ? "z"
                                          : "Z",
                batch.count,
                batch.validity.null_count(),
                {copy_beside(bytes, batch.validity.bits())}};
  if (values.offset_size != 0) column.buffers.push_back(values.offsets);
  column.buffers.push_back(bytes);
  return nb::cast(std::move(column));
}

// A consumer casts what is not of the type that it asked for.
void bind_column(nb::module_& module) {
  nb::class_<Column>(module, "Column", "An Arrow column, which pyarrow.array and its like take with no copy.")
      .def("__len__", [](const Column& column) { return column.count; })
      .def("__getitem__", value_at)
      .def("__iter__", [](nb::handle self) { return checked(PySeqIter_New(self.ptr())); })
      .def("__arrow_c_schema__", [](const Column& column) { return capsule_of(schema_of(column)); })
      .def(
          "__arrow_c_array__",
          [](const Column& column, nb::handle) {
            return nb::make_tuple(capsule_of(schema_of(column)), capsule_of(chunk_of(in_host_memory(column))));
          },
          "requested_schema"_a = nb::none())
      .def(
          "__arrow_c_stream__",
          [](const Column& column, nb::handle) { return capsule_of(stream_of(in_host_memory(column))); },
          "requested_schema"_a = nb::none())
      .def("__arrow_c_device_array__", to_device_array, "requested_schema"_a = nb::none(), "kwargs"_a);
}

}  // namespace portakern::python
