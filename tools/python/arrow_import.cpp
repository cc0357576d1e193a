#include <charconv>
#include <cstring>

#include <fmt/format.h>

#include <portakern/cuda.hpp>

#include "tools/python/arrow.hpp"
#include "tools/python/dlpack.hpp"

namespace portakern::python {
namespace {

using namespace arrow;

struct Type {
  enum Kind { nulls, fixed, offsets, views };

  Kind kind;
  std::size_t size = 0;  // Of a value, or of an offset.

  [[nodiscard]] std::int64_t least_buffers() const { return kind == nulls ? 0 : kind == fixed ? 2 : 3; }
};

Type type_of(const Schema& schema, std::string_view what) {
  const std::string_view format = schema.format;
  if (format == "u" || format == "z") return {Type::offsets, 4};
  if (format == "U" || format == "Z") return {Type::offsets, 8};
  if (format == "vu" || format == "vz") return {Type::views};
  if (format == "n") return {Type::nulls};
  std::size_t size = 0;
  if (format.starts_with("w:") && std::from_chars(&format[2], format.data() + format.size(), size).ec == std::errc())
    return {Type::fixed, size};
  const char* const kind = schema.dictionary != nullptr ? "a dictionary" : format == "+s" ? "a table" : "of this type";
  throw BadArgument(
      fmt::format("{} cannot be {} (Arrow's '{}'); give one column, cast to string or binary", what, kind, format));
}

template <class T>
T load(const void* array, std::size_t index) {
  T value{};
  std::memcpy(&value, static_cast<const char*>(array) + index * sizeof(T), sizeof(T));
  return value;
}

// One chunk's messages. The interface gives no buffer's size, so the last offset is taken for that of the bytes.
class ChunkReader {
 public:
  ChunkReader(Call& call, const Type& type, const Chunk& chunk, dlpack::Place place)
      : call_(call), type_(type), chunk_(chunk), place_(place) {
    if (chunk.length < 0 || chunk.offset < 0 || chunk.buffer_count < type.least_buffers()) refuse();
  }

  void add_nulls(std::size_t first, Validity& validity) const {
    for (std::size_t i = 0; type_.kind == Type::nulls && i < count(); ++i) validity.set_null(first + i);
    if (type_.kind == Type::nulls || chunk_.null_count == 0 || chunk_.buffers[0] == nullptr || count() == 0) return;
    const auto bits = fetch(part(0, start() / 8, (start() % 8 + count() + 7) / 8));
    validity.copy_nulls(first, count(), bits.data(), start() % 8);
  }

  // In host memory.
  void add_to_list(std::vector<Bytes>& list, const Validity& validity) const {
    const bool has_offsets = type_.kind == Type::offsets && count() > 0;
    const Bytes bytes = has_offsets ? part(2, 0, end_of_bytes()).host : Bytes();
    for (std::size_t i = start(); i < start() + count(); ++i) {
      if (validity.is_null(list.size())) {
        list.emplace_back();
      } else if (has_offsets) {
        list.push_back(slice(bytes, offset(chunk_.buffers[1], i), offset(chunk_.buffers[1], i + 1)));
      } else {
        list.push_back(type_.kind == Type::views ? viewed(i) : part(1, i * type_.size, type_.size).host);
      }
    }
  }

  // For records and offsets, as they lie.
  [[nodiscard]] std::variant<HostMessages, Messages> messages(Bytes validity) const {
    if (place_.is_host()) return messages_on(OnHost()).with_validity(validity);
    const Device& device = call_.device();
    return messages_on(OnDevice{device}).with_validity(without_gil([&] { return device.upload(validity); }));
  }

 private:
  [[noreturn]] static void refuse() {
    throw BadArgument("the Arrow column is not valid: a part lies outside its buffers");
  }

  static Bytes slice(Bytes bytes, std::int64_t from, std::int64_t to) {
    if (from < 0 || to < from || static_cast<std::size_t>(to) > bytes.size()) refuse();
    return bytes.subspan(static_cast<std::size_t>(from), static_cast<std::size_t>(to - from));
  }

  [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(chunk_.length); }
  [[nodiscard]] std::size_t start() const { return static_cast<std::size_t>(chunk_.offset); }

  [[nodiscard]] Input part(std::int64_t buffer, std::size_t from, std::size_t size) const {
    if (size > 0 && chunk_.buffers[buffer] == nullptr) refuse();
    return read_memory(call_, place_, chunk_.buffers[buffer], from, size);
  }

  [[nodiscard]] std::vector<std::uint8_t> fetch(const Input& input) const {
    if (!input.view) return {input.host.begin(), input.host.end()};
    const Device& device = call_.device();
    return without_gil([&] { return device.download(*input.view); });
  }

  [[nodiscard]] std::int64_t offset(const void* offsets, std::size_t index) const {
    return type_.size == 4 ? load<std::int32_t>(offsets, index) : load<std::int64_t>(offsets, index);
  }

  [[nodiscard]] std::size_t end_of_bytes() const {
    const std::int64_t end = offset(fetch(part(1, (start() + count()) * type_.size, type_.size)).data(), 0);
    if (end < 0) refuse();
    return static_cast<std::size_t>(end);
  }

  // A view is a length, and then up to twelve bytes, or a prefix, a buffer's number and an offset. The last buffer has
  // the sizes of those.
  [[nodiscard]] Bytes viewed(std::size_t index) const {
    const Bytes view = part(1, 16 * index, 16).host;
    const std::int64_t size = load<std::int32_t>(view.data(), 0);
    if (size <= 12) return slice(view, 4, 4 + size);
    const std::int64_t buffer = load<std::int32_t>(view.data(), 2);
    const std::int64_t from = load<std::int32_t>(view.data(), 3);
    if (buffer < 0 || buffer >= chunk_.buffer_count - 3) refuse();
    const auto whole = load<std::size_t>(chunk_.buffers[chunk_.buffer_count - 1], static_cast<std::size_t>(buffer));
    return slice(part(2 + buffer, 0, whole).host, from, from + size);
  }

  template <class Side, class Made = typename Side::Messages>
  [[nodiscard]] Made messages_on(Side side) const {
    if (count() == 0) return Made::records({}, 0, 0);
    if (type_.kind == Type::fixed)
      return Made::records(side(part(1, start() * type_.size, count() * type_.size)), count(), type_.size);
    const Input bytes = part(2, 0, end_of_bytes());
    return column_on(side, bytes, part(1, start() * type_.size, (count() + 1) * type_.size), type_.size);
  }

  Call& call_;
  const Type& type_;
  const Chunk& chunk_;
  dlpack::Place place_;
};

Batch batch_of(Call& call, const Type& type, const std::vector<const Chunk*>& chunks, dlpack::Place place = {}) {
  std::vector<ChunkReader> readers;
  std::vector<std::size_t> starts{0};
  for (const Chunk* chunk : chunks) {
    readers.emplace_back(call, type, *chunk, place);
    starts.push_back(starts.back() + static_cast<std::size_t>(chunk->length));
  }
  const std::size_t count = starts.back();
  Validity validity(count);
  for (std::size_t i = 0; i < readers.size(); ++i) readers[i].add_nulls(starts[i], validity);
  const bool has_long_offsets = type.kind == Type::offsets && type.size == 8;
  if (readers.size() == 1 && (type.kind == Type::fixed || type.kind == Type::offsets))
    return {Batch::Form::column, count, readers.front().messages(validity.bits()),
            std::move(validity), 0,     has_long_offsets};

  if (!place.is_host())
    throw BadArgument("a column on a device must be of string or binary, and not of views or nulls");
  std::vector<Bytes> list;
  list.reserve(count);
  for (const ChunkReader& reader : readers) reader.add_to_list(list, validity);
  return {Batch::Form::column, count, HostMessages(list).with_validity(validity.bits()),
          std::move(validity), 0,     has_long_offsets};
}

// The capsule stays its owner.
template <class Struct>
Struct& open_capsule(Call& call, const nb::object& capsule) {
  auto* const found = static_cast<Struct*>(PyCapsule_GetPointer(capsule.ptr(), Struct::capsule_name));
  if (found == nullptr) throw nb::python_error();
  if (releasable(*found).release == nullptr) throw BadArgument("the Arrow capsule has been used already");
  call.hold(capsule);
  return *found;
}

Batch read_device_chunk(Call& call, const nb::object& capsules, std::string_view what) {
  const Type type = type_of(open_capsule<Schema>(call, capsules[0]), what);
  const auto& given = open_capsule<DeviceChunk>(call, capsules[1]);
  const dlpack::Place place{given.device_type, static_cast<std::int32_t>(std::max<std::int64_t>(given.device_id, 0))};
  if (!place.is_cuda() && (!place.is_host() || given.sync_event != nullptr))
    throw BadArgument(fmt::format("{} lies neither on a CUDA device nor at rest on the host; copy it to one", what));
  if (place.is_cuda()) {
    [[maybe_unused]] const Device& device = call.use_cuda(place.id);
#ifdef PORTAKERN_CUDA
    if (given.sync_event != nullptr) cuda::wait_for_event(device, *static_cast<cudaEvent_t*>(given.sync_event));
#endif
  }
  return batch_of(call, type, {&given.chunk}, place);
}

Batch read_stream(Call& call, const nb::object& capsule, std::string_view what) {
  auto& stream = open_capsule<Stream>(call, capsule);
  const auto take = [&]<class Struct>(int (*get)(Stream*, Struct*)) {
    const std::shared_ptr<Struct> taken(new Struct, discard<Struct>);
    if (const int status = get(&stream, taken.get()); status != 0) {
      const char* const cause = stream.get_last_error(&stream);
      throw BadArgument(fmt::format("the Arrow stream failed: {}", cause != nullptr ? cause : std::strerror(status)));
    }
    call.hold(taken);
    return taken.get();
  };
  const Type type = type_of(*take(stream.get_schema), what);
  std::vector<const Chunk*> chunks;
  for (const Chunk* chunk = nullptr; (chunk = take(stream.get_next))->release != nullptr;) chunks.push_back(chunk);
  return batch_of(call, type, chunks);
}

}  // namespace

bool is_column(nb::handle object) {
  return nb::hasattr(object, "__arrow_c_device_array__") || nb::hasattr(object, "__arrow_c_array__") ||
         nb::hasattr(object, "__arrow_c_stream__");
}

Batch read_column(Call& call, nb::handle object, std::string_view what) {
  if (dtype_of(object) == "Object") refuse_references(what);  // polars exports their addresses as binary.
  if (nb::hasattr(object, "__arrow_c_device_array__"))
    return read_device_chunk(call, object.attr("__arrow_c_device_array__")(), what);
  if (!nb::hasattr(object, "__arrow_c_array__")) return read_stream(call, object.attr("__arrow_c_stream__")(), what);
  const nb::object capsules = object.attr("__arrow_c_array__")();
  const Type type = type_of(open_capsule<Schema>(call, capsules[0]), what);
  return batch_of(call, type, {&open_capsule<Chunk>(call, capsules[1])});
}

}  // namespace portakern::python
