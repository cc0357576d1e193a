#include <portakern/search.hpp>

#include <algorithm>

#include "lib/search/team.hpp"

namespace portakern {

using namespace detail;

namespace {

class ChosenDevice : public DeviceSearcher {
 public:
  ChosenDevice(const SearchDevices& all, const Device& device, const CheckedPuzzle& puzzle)
      : DeviceSearcher(device, puzzle), all_(all) {}

  void on_failure(const Error& error) override {
    if (all_.on_failure) all_.on_failure(device(), error);
  }

 private:
  const SearchDevices& all_;
};

// A base, so that it is made before the DeviceSearcher that refers to it.
struct PuzzleCopy {
  explicit PuzzleCopy(Puzzle given) : puzzle(std::move(given)) {}

  Puzzle puzzle;
  CheckedPuzzle checked{puzzle};
};

class LoneSearcher : private PuzzleCopy, public DeviceSearcher {
 public:
  LoneSearcher(const Device& device, const Puzzle& given) : PuzzleCopy(given), DeviceSearcher(device, checked) {}
};

void find_on(const SearchDevices& devices, const Puzzle& puzzle, const NonceRange& range, Wanted wanted,
             const std::function<void(const Hit&)>& on_hit, const Control& control) {
  const CheckedPuzzle checked(puzzle);
  Team team = devices.searchers;
  if (std::ranges::count(team, nullptr) != 0) throw BadArgument("one of the searchers is a null pointer");
  for (const Device& device : devices.devices) team.push_back(std::make_shared<ChosenDevice>(devices, device, checked));
  find_hits(team, checked, range, wanted, on_hit, control);
}

}  // namespace

std::uint64_t last_nonce_of(const Puzzle& puzzle, const NonceRange& range) {
  return CheckedPuzzle(puzzle).last_nonce_of(range);
}

std::unique_ptr<Searcher> make_searcher(const Device& device, const Puzzle& puzzle) {
  return std::make_unique<LoneSearcher>(device, puzzle);
}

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
