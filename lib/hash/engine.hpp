#pragma once

// What the host code of the engines shares.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "lib/hash/plan.hpp"

namespace portakern::detail {

inline BuildParameter hash_file(const HashKind& kind) { return {"HASH", kind.file()}; }

/// For a build of one function.
inline BuildParameter fixed_parameters(const core::HashParameters& parameters) {
  return {"FIXED_PARAMETERS", fmt::format("{{{{{}}}}}", fmt::join(parameters.word, ", "))};
}

inline Content content_of(const HashPlan& plan) { return plan.has_key ? Content::secret : Content::plain; }

/// A plan's words, or a state that comes of them, on the device.
inline View<const std::uint32_t> send_words(const Device& device, const HashPlan& plan, const HashWords& words) {
  return device.runtime().send<std::uint32_t>(words, content_of(plan));
}

/// Room for the states of messages that take several launches.
inline View<std::uint32_t> allocate_states(const Device& device, const HashPlan& plan, std::size_t count) {
  const std::size_t lanes = device.runtime().traits().variant.word_lanes;
  const std::size_t size = 4 * round_up(count, lanes) * plan.kind->on_host.state_words;
  return View<std::uint32_t>(device.runtime().allocate(size, content_of(plan)));
}

}  // namespace portakern::detail
