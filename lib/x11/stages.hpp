#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <portakern/x11.hpp>

#include "host/program.hpp"

namespace portakern::detail {

/// A file of cl/x11/stages.cl, as the host has it.
struct StageText {
  std::string_view name;
  double operations;
  void (*of_slot)(std::uint32_t* slot, const std::uint32_t* constants, const std::uint32_t* tables, std::uint32_t one);
  std::vector<std::uint32_t> constants{};
  std::vector<std::uint32_t> tables{};
};

/// Throws BadArgument for a value that is no stage.
const StageText& text_of(X11Stage stage);

/// Stages that follow one another.
struct StageRun {
  X11Stage first;
  X11Stage last;

  [[nodiscard]] std::vector<X11Stage> stages() const;
};

void run_on_host(const StageRun& run, std::span<std::uint8_t> slot);
/// Queues the work.
void run_on_device(const Device& device, const StageRun& run, const View<std::uint8_t>& slots);
/// The programs that it takes.
std::vector<Recipe> recipes_for(const StageRun& run);

}  // namespace portakern::detail
