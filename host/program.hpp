#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <portakern/device.hpp>

#include "host/backend.hpp"
#include "host/context.hpp"
#include "host/kernel.hpp"

namespace portakern::detail {

class Program;

/// How to make one program. Its name is its identity.
struct Recipe {
  std::string name;
  std::function<std::string(const Variant&)> source;
  /// Runs every kernel of a fresh build on a small case.
  std::function<bool(const Program&)> gives_known_answer;
  /// For a program whose source has another GROUP_SIZE than the variant's.
  unsigned (*group_size)(const Variant&) = nullptr;
};

/// The size of a kernel's job.
struct Grid {
  std::size_t groups = 0;
  double operations_per_group = 0;  ///< A rough count of 32-bit operations.
};

/// A built program on one device. It is cheap to get, and any thread may launch from it.
class Program {
 public:
  /// Builds the program and checks its known answer, the first time that it is asked for. A tuned build that fails
  /// gives way to the portable text.
  Program(const Device& device, const Recipe& recipe);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Variant& variant() const { return built_->variant; }
  /// Why the tuned build is not in use. Empty if it is, or if there is none.
  [[nodiscard]] const std::string& fallback_cause() const { return built_->fallback_cause; }

  /// For a kernel that takes one job in each work-item.
  [[nodiscard]] Grid grid_for(std::size_t items, double operations_per_item) const;

  /// Queues a kernel, given as host/kernel.hpp shows, in as many launches as keep each one short.
  template <class Kernel>
  void launch(const Grid& grid, const Kernel& kernel) const {
    ArgumentList list(device_.runtime());
    std::apply([&](const auto&... parameters) { (list.add(parameters.value), ...); }, kernel.arguments());
    launch_in_slices(Kernel::kernel_name, grid, list);
  }

 private:
  class ArgumentList {
   public:
    explicit ArgumentList(const Runtime& runtime) : runtime_(runtime) { add(first_group); }

    template <class Value>
    void add(const Value& value) {
      static_assert(sizeof(Value) % 4 == 0);
      arguments_.at(count_++) = {std::as_bytes(std::span(&value, 1))};
    }
    template <class T>
    void add(const View<T>& view) {
      add_region(view.region(), sizeof(T));
    }

    [[nodiscard]] std::span<const Argument> arguments() const { return std::span(arguments_).first(count_); }

    std::uint64_t first_group = 0;

   private:
    void add_region(const Region& region, std::size_t element_size);

    static constexpr std::size_t capacity = 32;
    const Runtime& runtime_;
    std::array<Argument, capacity> arguments_{};
    std::array<std::uint64_t, capacity> offsets_{};
    std::size_t count_ = 0;
  };

  using Built = Context::BuiltProgram;

  Program(const Device& device, const Built& built) : device_(device), built_(&built) {}
  static Built build(const Device& device, const Recipe& recipe, const Variant& variant);
  void launch_in_slices(std::string_view kernel, const Grid& grid, ArgumentList& list) const;

  Device device_;
  const Built* built_ = nullptr;  // The context owns it.
};

}  // namespace portakern::detail
