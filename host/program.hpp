#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <portakern/device.hpp>

#include "host/backend.hpp"

namespace portakern::detail {

class Program;

/// How to make one program. Its address is its identity, so each is a constant.
struct Recipe {
  std::string_view name;
  std::string (*source)(Language language, const Variant& variant);
  /// Runs every kernel of a fresh build on a small case.
  bool (*gives_known_answer)(const Program& program);
};

/// The size of a kernel's job.
struct Grid {
  std::size_t groups = 0;
  double operations_per_group = 0;  ///< A rough count of 32-bit operations.
};

/// A built program on one device. It is cheap to get, and any thread may launch from it.
class Program {
 public:
  /// Builds the program and checks its known answer, the first time that it is asked for.
  Program(const Device& device, const Recipe& recipe);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Variant& variant() const;

  /// For a kernel that takes one job in each work-item.
  [[nodiscard]] Grid grid_for(std::size_t items, double operations_per_item) const;

  /// Queues a kernel, in as many launches as keep each one short.
  ///
  /// The kernel's first parameter is `ulong first_group`, the number of groups in earlier launches. Then, for each of
  /// `values`, it takes a View as a pointer and a `ulong` offset in elements, and anything else as it is.
  template <class... Values>
  void launch(std::string_view kernel, const Grid& grid, const Values&... values) const {
    ArgumentList list(device_.runtime());
    (list.add(values), ...);
    launch_in_slices(kernel, grid, list);
  }

 private:
  class ArgumentList {
   public:
    explicit ArgumentList(const Runtime& runtime) : runtime_(runtime) { add(first_group); }

    template <class Value>
    void add(const Value& value) {
      if constexpr (requires { value.region(); }) {
        add_view(value);
      } else {
        static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value> && sizeof(Value) % 4 == 0);
        arguments_.at(count_++) = {std::as_bytes(std::span(&value, 1))};
      }
    }

    [[nodiscard]] std::span<const Argument> arguments() const { return std::span(arguments_).first(count_); }

    std::uint64_t first_group = 0;

   private:
    template <class T>
    void add_view(const View<T>& view) {
      static_assert(std::is_integral_v<T>, "only these are sure to lie at a multiple of their size");
      add_region(view.region(), sizeof(T));
    }
    void add_region(const Region& region, std::size_t element_size);

    static constexpr std::size_t capacity = 32;
    const Runtime& runtime_;
    std::array<Argument, capacity> arguments_{};
    std::array<std::uint64_t, capacity> offsets_{};
    std::size_t count_ = 0;
  };

  Program(const Device& device, Module& module) : device_(device), module_(&module) {}
  static std::shared_ptr<Module> build(const Device& device, const Recipe& recipe);
  void launch_in_slices(std::string_view kernel, const Grid& grid, ArgumentList& list) const;

  Device device_;
  Module* module_ = nullptr;  // The runtime owns it.
};

}  // namespace portakern::detail
