#pragma once

#include <portakern/messages.hpp>

#include "tools/c/handles.hpp"

namespace portakern::c {

/// One of the buffers that they lie in, or null.
inline const pk_buffer* buffer_of(const pk_messages* messages) {
  if (messages == nullptr) return nullptr;
  return messages->bytes.buffer != nullptr ? messages->bytes.buffer : messages->offsets.buffer;
}

template <class Side, class Made = typename Side::Messages>
Made messages_on(Side side, const pk_messages* given) {
  const pk_messages& all = required(given);
  const auto bytes = side(all.bytes);
  const auto offsets = side(all.offsets);
  if (all.offset_size != 0 && all.offset_size != 4 && all.offset_size != 8)
    throw BadArgument("offset_size is 4 or 8 for a column, and 0 for records");
  const Made made = all.offset_size == 0 ? Made::records(bytes, all.count, all.size)
                                         : column_on(side, all.bytes, all.offsets, all.offset_size);
  if (made.count() != all.count || (all.offset_size == 0 && !offsets.empty()))
    throw BadArgument("a column has count + 1 offsets of offset_size bytes, and records have none");
  if (all.offset_size == 0 && bytes.size() != all.count * all.size)
    throw BadArgument("records fill their bytes: give `count` of `size` bytes each");
  return made.with_validity(side(all.validity), all.validity_offset);
}

}  // namespace portakern::c
