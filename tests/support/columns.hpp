#pragma once

#include <algorithm>

#include <portakern/hash.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"

namespace portakern::test {

using Sizes = std::vector<std::size_t>;

/// Random messages side by side, after `gap` other bytes.
template <class Offset = std::int32_t>
struct Column {
  explicit Column(const Sizes& sizes, std::size_t gap = 0) : offsets{static_cast<Offset>(gap)} {
    for (const std::size_t size : sizes) offsets.push_back(offsets.back() + static_cast<Offset>(size));
    bytes = Random(sizes.size()).bytes(static_cast<std::size_t>(offsets.back()));
    for (std::size_t i = 0; i < sizes.size(); ++i)
      list.push_back(std::span(bytes).subspan(static_cast<std::size_t>(offsets[i]), sizes[i]));
  }

  [[nodiscard]] Bytes digests(const KnownHash& hash) const {
    Bytes all;
    for (const auto message : list) std::ranges::copy(hash.oracle(message), std::back_inserter(all));
    return all;
  }

  std::vector<Offset> offsets;
  Bytes bytes;
  std::vector<std::span<const std::uint8_t>> list;
};

template <class Offset>
void check_column(const KnownHash& known, const Column<Offset>& column, std::size_t misalignment,
                  const Device& on = device()) {
  CAPTURE(known.function.name(), column.list.size(), misalignment);
  const Bytes expected = column.digests(known);
  const Guarded bytes(column.bytes, misalignment, on);
  const Guarded digests(Bytes(expected.size()), misalignment, on);
  hash(on, known.function, Messages::column(bytes.view(), on.upload(column.offsets)), digests.view()).check();
  CHECK((digests.content() == expected));
}

template <class Offset>
void check_all_forms(const KnownHash& known, const Column<Offset>& column, const Device& on = device()) {
  check_column(known, column, 0, on);
  const Bytes expected = column.digests(known);
  CHECK((hash(on, known.function, HostMessages::column(column.bytes, column.offsets)) == expected));
  CHECK((hash(on, known.function, column.list) == expected));
}

}  // namespace portakern::test
