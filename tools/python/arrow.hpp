#pragma once

// Arrow's C interfaces: the layout of their structs, and columns that come and go through them.

#include "tools/python/batch.hpp"

namespace portakern::python {

namespace arrow {

struct Schema {
  static constexpr const char* capsule_name = "arrow_schema";
  static constexpr std::int64_t nullable = 2;

  const char* format = nullptr;
  const char* name = nullptr;
  const char* metadata = nullptr;
  std::int64_t flags = 0;
  std::int64_t child_count = 0;
  Schema** children = nullptr;
  Schema* dictionary = nullptr;
  void (*release)(Schema*) = nullptr;
  void* owner = nullptr;
};

struct Chunk {
  static constexpr const char* capsule_name = "arrow_array";

  std::int64_t length = 0;
  std::int64_t null_count = 0;  ///< -1 if it is not known.
  std::int64_t offset = 0;
  std::int64_t buffer_count = 0;
  std::int64_t child_count = 0;
  const void** buffers = nullptr;
  Chunk** children = nullptr;
  Chunk* dictionary = nullptr;
  void (*release)(Chunk*) = nullptr;
  void* owner = nullptr;
};

struct DeviceChunk {
  static constexpr const char* capsule_name = "arrow_device_array";

  Chunk chunk{};
  std::int64_t device_id = -1;
  std::int32_t device_type = 1;
  void* sync_event = nullptr;
  std::array<std::int64_t, 3> reserved{};
};

struct Stream {
  static constexpr const char* capsule_name = "arrow_array_stream";

  int (*get_schema)(Stream*, Schema*) = nullptr;
  int (*get_next)(Stream*, Chunk*) = nullptr;
  const char* (*get_last_error)(Stream*) = nullptr;
  void (*release)(Stream*) = nullptr;
  void* owner = nullptr;
};

/// The part that has `release`, which is null once it has been released or moved.
template <class Struct>
auto& releasable(Struct& any) {
  if constexpr (std::is_same_v<Struct, DeviceChunk>) {
    return any.chunk;
  } else {
    return any;
  }
}

/// Releases a struct from `new`, unless that is done, and frees it.
template <class Struct>
void discard(Struct* any) {
  if (auto& part = releasable(*any); part.release != nullptr) part.release(&part);
  delete any;
}

}  // namespace arrow

bool is_column(nb::handle object);
Batch read_column(Call& call, nb::handle object, std::string_view what);

/// A `portakern.Column`.
nb::object make_column(const Batch& batch, const Values& values);

}  // namespace portakern::python
