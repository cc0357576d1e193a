#pragma once

// DLPack 1: the layout of its structs, and tensors that come and go through it.

#include "tools/python/call.hpp"

namespace portakern::python {

namespace dlpack {

/// Arrow numbers its devices the same way.
enum PlaceType : std::int32_t { cpu = 1, cuda = 2, cuda_host = 3, opencl = 4, rocm_host = 11, cuda_managed = 13 };
enum TypeCode : std::uint8_t { unsigned_integer = 1, opaque_handle = 3, complex = 5 };

struct Version {
  std::uint32_t major = 1;
  std::uint32_t minor = 0;
};

struct Place {
  std::int32_t type = cpu;
  std::int32_t id = 0;

  [[nodiscard]] bool is_host() const { return type == cpu || type == cuda_host || type == rocm_host; }
  [[nodiscard]] bool is_cuda() const { return type == cuda || type == cuda_managed; }
};

struct Tensor {
  void* data = nullptr;
  Place place{};
  std::int32_t dimensions = 0;
  std::uint8_t code = unsigned_integer;
  std::uint8_t bits = 8;
  std::uint16_t lanes = 1;
  std::int64_t* shape = nullptr;
  std::int64_t* strides = nullptr;  ///< In elements. Null where there are no gaps.
  std::uint64_t byte_offset = 0;
};

struct Managed {
  static constexpr const char* name = "dltensor_versioned";
  static constexpr const char* used_name = "used_dltensor_versioned";

  Version version{};
  void* context = nullptr;
  void (*deleter)(Managed*) = nullptr;
  std::uint64_t flags = 0;
  Tensor tensor{};
};

/// What it was before version 1.
struct Unversioned {
  static constexpr const char* name = "dltensor";
  static constexpr const char* used_name = "used_dltensor";

  Tensor tensor{};
  void* context = nullptr;
  void (*deleter)(Unversioned*) = nullptr;
};

}  // namespace dlpack

/// The bytes of an object that speaks DLPack, in order behind the work that its owner has queued.
Input read_tensor(Call& call, nb::handle object);

/// A capsule for `__dlpack__`.
nb::object export_tensor(const Output& bytes, const Shape& shape, bool is_versioned);

// These serve Arrow too.

/// `size` bytes from `offset` on, of a pointer or of a cl_mem.
Input read_memory(Call& call, dlpack::Place place, const void* data, std::size_t offset, std::size_t size);
dlpack::Place place_of(const Output& output);
/// Where a result lies, as a tensor that has no shape yet.
dlpack::Tensor start_of(const Output& output);
/// Keeps a result for another library, which may let go of it while its streams still use it.
std::shared_ptr<const void> lend(const Output& output);

[[noreturn]] void refuse_strides();

}  // namespace portakern::python
