#pragma once

// Contiguous bytes, whatever holds them: a buffer, a tensor or a PyOpenCL array.

#include <array>

#include "tools/python/call.hpp"

namespace portakern::python {

/// `portakern.Array`: a result, of one dimension or of two.
struct Array {
  Output bytes;
  Shape shape;
  std::array<Py_ssize_t, 2> strides{static_cast<Py_ssize_t>(shape.back()), 1};  ///< For a buffer of rows.
};

/// Whether it is a str, bytes, a bytearray or a memoryview of one dimension.
bool is_one_message(nb::handle object);
/// Whether read_input() takes it.
bool is_array(nb::handle object);

/// Their bytes are addresses.
[[noreturn]] void refuse_references(std::string_view what);
/// Throws for a str, which might be meant as hex.
void refuse_text(nb::handle object, std::string_view what);

/// `what` names the argument for an error. A str is its UTF-8.
Input read_input(Call& call, nb::handle object, std::string_view what);
/// The same for what must lie in host memory.
Bytes read_host_bytes(Call& call, nb::handle object, std::string_view what);
/// The same, but for a str.
Bytes read_binary(Call& call, nb::handle object, std::string_view what);
/// A copy of that, for what is short and no secret.
std::vector<std::uint8_t> copy_bytes(nb::handle object, std::string_view what);

/// A result yet to be written, and the object that the caller gets for it.
struct Result {
  Output bytes;
  nb::object object;
};

/// An Array or, for PyOpenCL's data, an array of theirs.
Result make_rows(Call& call, std::size_t count, std::size_t row_size);
/// The same with one dimension. In host memory, it is `bytes`.
Result make_bytes(Call& call, std::size_t size);

}  // namespace portakern::python
