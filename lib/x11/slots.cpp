// The stages on a device.

#include <algorithm>
#include <array>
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

// Each of these is a program, and one launch runs any of its stages. So no stage is compiled twice.
constexpr std::array<StageRun, 11> passes{{{X11Stage::blake, X11Stage::blake},
                                           {X11Stage::bmw, X11Stage::bmw},
                                           {X11Stage::groestl, X11Stage::groestl},
                                           {X11Stage::skein, X11Stage::skein},
                                           {X11Stage::jh, X11Stage::jh},
                                           {X11Stage::keccak, X11Stage::keccak},
                                           {X11Stage::luffa, X11Stage::luffa},
                                           {X11Stage::cubehash, X11Stage::cubehash},
                                           {X11Stage::shavite, X11Stage::shavite},
                                           {X11Stage::simd, X11Stage::simd},
                                           {X11Stage::echo, X11Stage::echo}}};

std::vector<StageRun> passes_for(const StageRun& run) {
  std::vector<StageRun> found;
  for (const StageRun& pass : passes) {
    if (pass.first <= run.last && run.first <= pass.last) found.push_back(pass);
  }
  return found;
}

View<const std::uint32_t> constants_on(const Device& device, const StageRun& pass) {
  std::vector<std::uint32_t> words;
  for (const X11Stage stage : pass.stages()) std::ranges::copy(text_of(stage).constants, std::back_inserter(words));
  if (words.empty()) return {};
  Runtime& runtime = device.runtime();
  return View<const std::uint32_t>(runtime.table(&text_of(pass.first), 4 * words.size(), [&](const Region& fresh) {
    runtime.copy(runtime.send<std::uint32_t>(words).region(), fresh);
  }));
}

// The slots that a miner's nonces name.
struct Listed {
  View<const std::uint32_t> nonces;
  std::uint32_t start = 0;
  View<std::uint32_t> taken;
  View<std::uint32_t> verdict;
};

// Those stages of a run that the pass has.
void launch(const Program& program, const StageRun& pass, const StageRun& run, const View<const std::uint8_t>& in,
            const View<std::uint8_t>& out, const Listed& listed = {}) {
  std::uint32_t wanted = 0;
  double operations = 0;
  for (const X11Stage stage : StageRun{std::max(pass.first, run.first), std::min(pass.last, run.last)}.stages()) {
    wanted |= 1U << (static_cast<int>(stage) - static_cast<int>(pass.first));
    operations += text_of(stage).operations;
  }
  const std::size_t slot_count = in.size() / slot_bytes;
  const std::size_t count = listed.verdict.empty() ? slot_count : listed.nonces.size();
  program.launch(program.grid_for(divide_up(count, program.variant().word_lanes), operations),
                 kernels::x11_slots{.one = 1U,
                                    .wanted = wanted,
                                    .count = count,
                                    .listed = !listed.verdict.empty(),
                                    .start = listed.start,
                                    .slot_count = slot_count,
                                    .constants = constants_on(program.device(), pass),
                                    .in = in,
                                    .out = out,
                                    .nonces = listed.nonces,
                                    .taken = listed.taken,
                                    .verdict = listed.verdict});
}

std::string source_for(const StageRun& pass, const Variant& variant) {
  std::vector<BuildParameter> parameters;
  std::string stages;
  std::size_t constants_at = 0;
  for (const X11Stage stage : pass.stages()) {
    const StageText& text = text_of(stage);
    stages += fmt::format("STAGE({}, {}) ", text.name, constants_at);
    if (!text.tables.empty())
      parameters.push_back({"OPEN_TABLES", fmt::format("TABLES({}, {})", text.name, constants_at)});
    constants_at += text.constants.size();
  }
  parameters.push_back({"STAGES", stages});
  return program_text(variant, "cl/x11/slots.cl", parameters);
}

bool gives_known_answer(const Program& program, const StageRun& pass) {
  std::vector<std::uint8_t> slot = counting_bytes(slot_bytes, 0x70);
  const auto on_device = program.device().upload(slot);
  launch(program, pass, pass, on_device, on_device);
  run_on_host(pass, slot);
  return program.device().download(on_device) == slot;
}

Recipe recipe_of(const StageRun& pass) {
  std::string name = "x11";
  for (const X11Stage stage : pass.stages()) name += fmt::format("-{}", text_of(stage).name);
  return {name, [pass](const Variant& variant) { return source_for(pass, variant); },
          [pass](const Program& program) { return gives_known_answer(program, pass); }};
}

// Checks a call's arguments too.
StageRun pass_for(X11Stage stage, std::size_t size) {
  static_cast<void>(text_of(stage));
  if (size % slot_bytes != 0) throw BadArgument(fmt::format("{} bytes are no whole number of 64-byte slots", size));
  return passes_for({stage, stage}).front();
}

}  // namespace

std::vector<Recipe> detail::recipes_for(const StageRun& run) {
  std::vector<Recipe> recipes;
  for (const StageRun& pass : passes_for(run)) recipes.push_back(recipe_of(pass));
  return recipes;
}

void detail::run_on_device(const Device& device, const StageRun& run, const View<std::uint8_t>& slots) {
  for (const StageRun& pass : passes_for(run)) launch(Program(device, recipe_of(pass)), pass, run, slots, slots);
}

void x11_stage(const Device& device, X11Stage stage, const View<std::uint8_t>& slots) {
  const StageRun pass = pass_for(stage, slots.size());
  launch(Program(device, recipe_of(pass)), pass, {stage, stage}, slots, slots);
}

void x11_stage(const Device& device, X11Stage stage, std::span<std::uint8_t> slots) {
  const StageRun pass = pass_for(stage, slots.size());
  const Program program(device, recipe_of(pass));
  stream_records(device, slots, slots, slot_bytes, [&](std::size_t, const auto& in, const auto& out) {
    launch(program, pass, {stage, stage}, in, out);
  });
}

void x11_cubehash(const Device& device, const View<std::uint8_t>& slots) {
  x11_stage(device, X11Stage::cubehash, slots);
}

void x11_cubehash(const Device& device, std::span<std::uint8_t> slots) { x11_stage(device, X11Stage::cubehash, slots); }

Verdict x11_cubehash(const Device& device, const View<const std::uint32_t>& nonces, std::uint32_t start,
                     const View<std::uint8_t>& slots) {
  const StageRun pass = pass_for(X11Stage::cubehash, slots.size());
  if (nonces.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the list has {} nonces; give fewer than 2^32 at a time", nonces.size()));
  }
  check_apart("the nonce list", nonces, {slots});
  const Program program(device, recipe_of(pass));
  const std::size_t slot_count = slots.size() / slot_bytes;
  Verdict verdict(device, [=](std::size_t item) {
    throw BadArgument(fmt::format("item {} of the nonce list is outside the {} slots that start at nonce {}", item,
                                  slot_count, start));
  });
  const auto taken = device.allocate<std::uint32_t>(divide_up(slot_count, 32));
  device.zero(taken);
  launch(program, pass, {X11Stage::cubehash, X11Stage::cubehash}, slots, slots, {nonces, start, taken, verdict.word()});
  return verdict;
}

}  // namespace portakern
