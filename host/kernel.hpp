#pragma once

// The parts of a kernel's declaration. The build makes one from each signature in cl/, and a launch fills it in:
//
//   program.launch(grid, kernels::scan_runs{.run = run, .count = count, .totals = totals, .values = values});
//
// An argument that is missing, unknown, unnamed, out of order or of another type does not compile.

#include <concepts>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <portakern/buffer.hpp>

namespace portakern::detail {

/// A declaration's first member. No argument converts to it, so none can be given by its place alone.
class NameEachArgument {
 public:
  constexpr NameEachArgument() noexcept {}  // NOLINT(modernize-use-equals-default): an aggregate would be skipped.
};

/// A View, a struct, or an integer of a type that cannot lose a bit on the way. It has no default.
template <class T>
struct Parameter {
  template <std::convertible_to<T> Given>
  requires(!std::is_integral_v<T> || requires(Given given) { T{given}; }) Parameter(const Given& given)
      : value(given) {}

  T value;
};

}  // namespace portakern::detail
