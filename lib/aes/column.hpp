#pragma once

// What both forms of a column's calls share.

#include <algorithm>

#include <portakern/aes_column.hpp>

#include "host/region.hpp"
#include "lib/aes/gcm_parts.hpp"
#include "lib/messages/layout.hpp"

namespace portakern::core {
#include "cl/aes/column_plan.cl"
}

namespace portakern::detail {

core::AesCounter draw_first_iv();

void check_column_counts(std::size_t values, std::size_t aad, std::size_t offsets, std::size_t statuses);
void check_column_room(std::size_t needed, std::size_t size, std::uint64_t greatest_offset);
[[noreturn]] void refuse_column_value(GcmStatus status, std::size_t index);

template <class Bytes>
std::uint64_t room_of(const ColumnOutput::Parts<Bytes>& out) {
  return std::min<std::uint64_t>(out.bytes.size(), out.greatest_offset);
}

/// Checks all but the offsets' values and the room. `Values` is Messages or HostMessages.
template <class Values, class Bytes, class Statuses>
void check_column(const std::variant<std::span<const std::uint8_t>, Values>& aad, const Values& values,
                  bool is_plain_records, const ColumnOutput::Parts<Bytes>& out, const Statuses& statuses) {
  if (out.offset_size == 0 && !is_plain_records)
    throw BadArgument("the output has no offsets, which only records without nulls can do without");
  const Values* const own_aad = std::get_if<Values>(&aad);
  check_column_counts(values.count(), (own_aad != nullptr ? *own_aad : values).count(),
                      out.offset_size == 0 ? values.count() + 1 : out.offsets.size() / out.offset_size,
                      statuses.size());
  for (const Values* const input : {&values, own_aad}) {
    if (input == nullptr) continue;
    const auto& parts = input->parts();
    if (!parts.bit_lengths.empty()) throw BadArgument("GCM takes whole bytes; give the column no bit lengths");
    for (const Extent& written : {Extent(out.bytes), Extent(out.offsets), Extent(statuses)})
      check_apart("an output", written, {parts.bytes, parts.offsets, parts.validity});
  }
  check_apart("the list of offsets", out.offsets, {out.bytes});
  check_apart("the list of statuses", statuses, {out.bytes, out.offsets});
}

}  // namespace portakern::detail
