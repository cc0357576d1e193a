// The stages on a device.

#include <limits>

#include <fmt/format.h>
#include <portakern/cubehash.hpp>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "kernels/x11.hpp"
#include "lib/hash/chain.hpp"
#include "lib/recipes.hpp"
#include "lib/x11/stages.hpp"

namespace portakern {

using namespace detail;
using core::slot_bytes;

namespace {

View<const std::uint32_t> constants_on(const Device& device, const StageText& text) {
  if (text.constants.empty()) return {};
  Runtime& runtime = device.runtime();
  return View<const std::uint32_t>(runtime.table(&text, 4 * text.constants.size(), [&](const Region& fresh) {
    runtime.copy(runtime.send<std::uint32_t>(text.constants).region(), fresh);
  }));
}

// The slots that a miner's nonces name.
struct Listed {
  View<const std::uint32_t> nonces;
  std::uint32_t start = 0;
  View<std::uint32_t> taken;
  View<std::uint32_t> verdict;
};

void launch(const Program& program, X11Stage stage, const View<std::uint8_t>& slots, const Listed& listed = {}) {
  const std::size_t slot_count = slots.size() / slot_bytes;
  const std::size_t count = listed.verdict.empty() ? slot_count : listed.nonces.size();
  program.launch(program.grid_for(divide_up(count, program.variant().word_lanes), text_of(stage).operations),
                 kernels::x11_slots{.one = 1U,
                                    .count = count,
                                    .listed = !listed.verdict.empty(),
                                    .start = listed.start,
                                    .slot_count = slot_count,
                                    .constants = constants_on(program.device(), text_of(stage)),
                                    .slots = slots,
                                    .nonces = listed.nonces,
                                    .taken = listed.taken,
                                    .verdict = listed.verdict});
}

bool gives_known_answer(const Program& program, X11Stage stage) {
  std::vector<std::uint8_t> slot = counting_bytes(slot_bytes, 0x70);
  const auto on_device = program.device().upload(slot);
  launch(program, stage, on_device);
  run_on_host({stage, stage}, slot);
  return program.device().download(on_device) == slot;
}

Recipe recipe_of(X11Stage stage) {
  const StageText& text = text_of(stage);
  const auto source = [&text](const Variant& variant) {
    return program_text(
        variant, "cl/x11/slots.cl",
        {{"STAGE", std::string(text.name)}, {"STAGE_HAS_TABLES", std::string(text.tables.empty() ? "0" : "1")}});
  };
  return {fmt::format("x11-{}", text.name), source,
          [stage](const Program& program) { return gives_known_answer(program, stage); }};
}

void check_slots(std::size_t size) {
  if (size % slot_bytes != 0) throw BadArgument(fmt::format("{} bytes are no whole number of 64-byte slots", size));
}

}  // namespace

std::vector<Recipe> detail::recipes_for(const StageRun& run) {
  std::vector<Recipe> recipes;
  for (const X11Stage stage : run.stages()) recipes.push_back(recipe_of(stage));
  return recipes;
}

void detail::run_on_device(const Device& device, const StageRun& run, const View<std::uint8_t>& slots) {
  for (const X11Stage stage : run.stages()) x11_stage(device, stage, slots);
}

void x11_stage(const Device& device, X11Stage stage, const View<std::uint8_t>& slots) {
  check_slots(slots.size());
  launch(Program(device, recipe_of(stage)), stage, slots);
}

void x11_stage(const Device& device, X11Stage stage, std::span<std::uint8_t> slots) {
  check_slots(slots.size());
  const Program program(device, recipe_of(stage));
  stream_records(device, slots, slots, slot_bytes, [&](std::size_t, const auto& in, const auto& out) {
    device.copy(in, out);
    launch(program, stage, out);
  });
}

void x11_cubehash(const Device& device, const View<std::uint8_t>& slots) {
  x11_stage(device, X11Stage::cubehash, slots);
}

void x11_cubehash(const Device& device, std::span<std::uint8_t> slots) { x11_stage(device, X11Stage::cubehash, slots); }

Verdict x11_cubehash(const Device& device, const View<const std::uint32_t>& nonces, std::uint32_t start,
                     const View<std::uint8_t>& slots) {
  check_slots(slots.size());
  if (nonces.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the list has {} nonces; give fewer than 2^32 at a time", nonces.size()));
  }
  check_apart("the nonce list", nonces, {slots});
  const Program program(device, recipe_of(X11Stage::cubehash));
  const std::size_t slot_count = slots.size() / slot_bytes;
  Verdict verdict(device, [=](std::size_t item) {
    throw BadArgument(fmt::format("item {} of the nonce list is outside the {} slots that start at nonce {}", item,
                                  slot_count, start));
  });
  const auto taken = device.allocate<std::uint32_t>(divide_up(slot_count, 32));
  device.zero(taken);
  launch(program, X11Stage::cubehash, slots, {nonces, start, taken, verdict.word()});
  return verdict;
}

}  // namespace portakern
