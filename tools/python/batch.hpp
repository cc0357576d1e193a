#pragma once

// Messages as the caller holds them, and results in the same form.

#include <variant>

#include <portakern/messages.hpp>

#include "tools/python/arrays.hpp"
#include "tools/python/validity.hpp"

namespace portakern::python {

struct Batch {
  enum class Form { list, column, rows };

  Form form;
  std::size_t count;
  std::variant<HostMessages, Messages> messages;
  Validity validity{};
  std::size_t row_size = 0;
  bool has_long_offsets = true;  ///< Of 64 bits. Results then have them too.

  /// A BadArgument, if they lie on the other side.
  [[nodiscard]] const HostMessages& on(OnHost side) const;
  [[nodiscard]] const Messages& on(OnDevice side) const;
};

/// An iterable of bytes, str and None; an Arrow column; or an array, with a message in each row.
Batch read_batch(Call& call, nb::handle object, std::string_view what);

/// A result for each message, side by side.
struct Values {
  Result result;
  std::size_t value_size = 0;  ///< Unless there are offsets.
  std::size_t offset_size = 0;
  Output offsets{};
};

Values make_fixed_values(Call& call, const Batch& batch, std::size_t value_size);
/// For `size` bytes in all. The batch is not of rows.
Values make_varied_values(Call& call, const Batch& batch, std::size_t size);

/// What the caller gets for them, with the batch's nulls.
nb::object object_of(const Batch& batch, const Values& values);

}  // namespace portakern::python
