#include <portakern/search.hpp>

#include "lib/search/team.hpp"

namespace portakern {

using namespace detail;

namespace {

void find_on(const SearchDevices& devices, const Puzzle& puzzle, const NonceRange& range, Wanted wanted,
             const std::function<void(const Hit&)>& on_hit, const Control& control) {
  const CheckedPuzzle checked(puzzle);
  Team team;
  for (const Device& device : devices.devices)
    team.searchers.push_back(std::make_unique<DeviceSearcher>(device, checked));
  team.on_failure = [&](std::size_t index, const Error& error) {
    if (devices.on_failure) devices.on_failure(devices.devices[index], error);
  };
  find_hits(team, checked, range, wanted, on_hit, control);
}

}  // namespace

std::optional<Hit> search(const SearchDevices& devices, const Puzzle& puzzle, const NonceRange& range,
                          const Control& control) {
  std::optional<Hit> lowest;
  const auto keep = [&](const Hit& hit) { lowest = hit; };
  find_on(devices, puzzle, range, Wanted::lowest_hit, keep, control);
  return lowest;
}

void search_all(const SearchDevices& devices, const Puzzle& puzzle, const NonceRange& range,
                const std::function<void(const Hit&)>& on_hit, const Control& control) {
  find_on(devices, puzzle, range, Wanted::all_hits, on_hit, control);
}

}  // namespace portakern
