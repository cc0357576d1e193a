#include "tools/portakern/search/job.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"
#include "tools/common/interruption.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/search/checkpoint.hpp"

namespace portakern::tools {
namespace {

constexpr std::chrono::seconds save_interval(1);

std::string line_for(const Hit& hit, const SearchOptions& options) {
  const std::string digest = to_hex(
      options.bitcoin || options.dash ? std::vector<std::uint8_t>(hit.digest.rbegin(), hit.digest.rend()) : hit.digest);
  if (!options.json) return fmt::format("{} {}\n", hit.nonce, digest);
  const nlohmann::ordered_json object{
      {"nonce", std::to_string(hit.nonce)}, {"digest", digest}, {"message", to_hex(hit.message)}};
  return object.dump() + '\n';
}

// Tells whether there is a hit. The state is saved only after its hits have left for standard output.
bool run_from(SearchState state, const std::function<void(const SearchState&)>& save, const SearchOptions& options,
              const SearchJob& job, const std::string& place, const SearchDevices& devices) {
  const std::uint64_t start = state.searched;
  NonceRange rest{job.range.from + start, job.range.count};
  if (rest.count) *rest.count -= start;
  Output output("-");
  ProgressLine progress(place, "H");
  std::optional<HeldInterruption> interruption;
  if (options.checkpoint) interruption.emplace();
  auto next_save = std::chrono::steady_clock::now();
  std::optional<std::uint64_t> hit_nonce;

  const auto print = [&](const Hit& hit) {
    progress.clear();
    output.write(line_for(hit, options));
    output.flush();  // So that no signal leaves half a line.
    hit_nonce = hit.nonce;
  };
  const auto note_progress = [&](double tried, double total) {
    if (tried == total) return;
    state = {start + static_cast<std::uint64_t>(tried), state.printed_a_hit || hit_nonce};
    const bool interrupted = HeldInterruption::has_come();
    if (interrupted || std::chrono::steady_clock::now() >= next_save) {
      save(state);
      next_save = std::chrono::steady_clock::now() + save_interval;
    }
    if (interrupted) {
      progress.clear();
      interruption.reset();
    }
    progress.show(static_cast<double>(start) + tried, static_cast<double>(start) + total, static_cast<double>(start));
  };
  const Control control{.progress = note_progress};
  if (job.all) {
    search_all(devices, job.puzzle, rest, print, control);
  } else if (const auto hit = search(devices, job.puzzle, rest, control)) {
    print(*hit);
  }

  const bool found = state.printed_a_hit || hit_nonce;
  // From the lowest hit itself, the same command prints it again at once.
  save(hit_nonce && !job.all ? SearchState{*hit_nonce - job.range.from} : SearchState{state.searched, found, true});
  return found;
}

}  // namespace

int run_job(const SearchOptions& options, const SearchJob& job, const std::string& place,
            const SearchDevices& devices) {
  std::optional<Checkpoint> checkpoint;
  if (options.checkpoint && job.range.count != 0U) checkpoint.emplace(*options.checkpoint, job);
  const SearchState state = checkpoint ? checkpoint->load() : SearchState();
  const auto save = [&](const SearchState& now) {
    if (checkpoint) checkpoint->save(now);
  };
  const bool found = state.finished ? state.printed_a_hit : run_from(state, save, options, job, place, devices);
  if (!found) complain("the range has no hit");
  if (found && state.finished) complain("the checkpoint's search is finished, and its hits have been printed");
  return found ? done : negative_answer;
}

void report_failure(const std::string& device_name, const Error& error) {
  complain(fmt::format("{} has failed, and the others take its work: {}", device_name, error.what()));
}

}  // namespace portakern::tools
