#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/integer.hpp>
#include <portakern/modular.hpp>

namespace portakern::tools {

using Operands = std::vector<Integer>;

/// An operation's work on many short operands, none of them negative and no modulus zero.
struct BatchWork {
  std::vector<HostNumbers> operands;
  std::span<std::uint32_t> results;  ///< Zeros at first. They have the first operand's width.
  std::span<std::uint8_t> found;     ///< Ones at first.
};

struct Operation {
  std::string_view name;
  /// In a batch, an "exponent" has a width of its own, and a "modulus" is never zero.
  std::vector<std::string_view> roles;
  /// Nothing where the inverse that it needs does not exist.
  std::optional<Integer> (*apply)(const Operands&);
  void (*apply_to_batch)(const Device&, const BatchWork&) = nullptr;
  bool ignores_signs = false;
  bool gives_truth = false;  ///< As 1 or 0, in hex too.

  /// Of an Integer or a ShortInteger.
  [[nodiscard]] std::string text_of(const auto& result, bool hex) const {
    return hex && !gives_truth ? result.to_hex() : result.to_string();
  }
};

/// Throws BadArgument, with a list of the right names.
const Operation& find_operation(std::string_view name, bool for_batch);

}  // namespace portakern::tools
