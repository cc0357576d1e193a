#include "host/choice.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "host/runtime.hpp"

namespace portakern::detail {
namespace {

using Clock = std::chrono::steady_clock;

// The forms take turns, so that a clock that is still rising favours none. The first turn also builds them.
std::size_t time_forms(const Device& device, std::size_t count, const std::function<void(std::size_t)>& run) {
  constexpr std::size_t turns = 4;
  std::vector<Clock::duration> best(count, Clock::duration::max());
  for (std::size_t trial = 0; trial < turns * count; ++trial) {
    const auto start = Clock::now();
    run(trial % count);
    device.finish();
    best[trial % count] = std::min(best[trial % count], Clock::now() - start);
  }
  return static_cast<std::size_t>(std::ranges::min_element(best) - best.begin());
}

std::size_t recall_or_time(const Device& device, const std::string& job, std::span<const Recipe> forms,
                           const std::function<void(std::size_t)>& run) {
  std::string sources;
  for (const Recipe& form : forms) sources += form.source(device.runtime().traits().variant);
  const auto cache = device.runtime().context().cache_for(job, sources);
  const auto recalled = std::ranges::find(forms, cache ? cache->load().value_or("") : "", &Recipe::name);
  if (recalled != forms.end()) return static_cast<std::size_t>(recalled - forms.begin());
  const std::size_t fastest = time_forms(device, forms.size(), run);
  if (cache) cache->store(forms[fastest].name);
  return fastest;
}

}  // namespace

std::size_t fastest_of(const Device& device, const std::string& job, std::span<const Recipe> forms,
                       const std::function<void(std::size_t)>& run) {
  auto& slot = device.runtime().context().choice_slot(job);
  const std::lock_guard lock(slot.mutex);
  if (!slot.made) slot.made = recall_or_time(device, job, forms, run);
  return *slot.made;
}

}  // namespace portakern::detail
