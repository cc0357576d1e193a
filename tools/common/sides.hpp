#pragma once

// Each bulk call of the library has a form for host memory and one for views. The interfaces for C and Python write a
// call once, for a `Side` that derives from one of these two.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include <portakern/aes_column.hpp>
#include <portakern/modular.hpp>

namespace portakern::tools {

struct HostSide {
  using Messages = HostMessages;
  using Numbers = HostNumbers;
  using ColumnAad = HostColumnAad;
  using ColumnOutput = HostColumnOutput;

  template <class T>
  static std::span<T> as(auto bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

struct DeviceSide {
  using Messages = portakern::Messages;
  using Numbers = portakern::Numbers;
  using ColumnAad = portakern::ColumnAad;
  using ColumnOutput = portakern::ColumnOutput;

  template <class T>
  static View<T> as(const auto& bytes) {
    return bytes.template as<T>();
  }
};

/// Offsets are Arrow's: signed numbers of 4 or 8 bytes.
template <class Side>
typename Side::Messages column_on(Side side, const auto& bytes, const auto& offsets, std::size_t offset_size) {
  if (offset_size == 4)
    return Side::Messages::column(side(bytes), Side::template as<const std::int32_t>(side(offsets)));
  return Side::Messages::column(side(bytes), Side::template as<const std::int64_t>(side(offsets)));
}

/// The same, or records for an `offset_size` of 0.
template <class Side, class Made = typename Side::ColumnOutput>
Made column_output_on(Side side, const auto& bytes, const auto& offsets, std::size_t offset_size) {
  if (offset_size == 0) return Made(side(bytes));
  if (offset_size == 4) return Made(side(bytes), Side::template as<std::int32_t>(side(offsets)));
  return Made(side(bytes), Side::template as<std::int64_t>(side(offsets)));
}

/// `numbers` has the bytes of its `limbs`, and a `width`.
template <class Side>
typename Side::Numbers numbers_on(Side side, const auto& numbers) {
  return {Side::template as<const std::uint32_t>(side(numbers.limbs)), numbers.width};
}

template <class Side>
auto limbs_on(Side side, const auto& results) {
  return Side::template as<std::uint32_t>(side(results));
}

/// Runs `work`, which may return a Verdict or nothing.
std::optional<Verdict> verdict_of(const auto& work, const auto& side) {
  if constexpr (std::is_void_v<decltype(work(side))>) {
    work(side);
    return std::nullopt;
  } else {
    return work(side);
  }
}

}  // namespace portakern::tools
