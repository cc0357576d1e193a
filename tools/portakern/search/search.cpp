#include "tools/common/terminal.hpp"
#include "tools/portakern/search/job.hpp"

namespace portakern::tools {

int run_search(const SearchOptions& options) {
  const SearchJob job = job_of(options);
  SearchDevices devices = open_chosen_devices(options.device);
  devices.on_failure = [](const Device& device, const Error& error) { report_failure(device.info().name, error); };
  const auto engine = [&](const NonceRange& range, const auto& on_hit, const Control& control) {
    if (job.all) return search_all(devices, job.puzzle, range, on_hit, control);
    if (const auto hit = search(devices, job.puzzle, range, control)) on_hit(*hit);
  };
  return run_job(options, job, name_of(devices.devices), engine);
}

}  // namespace portakern::tools
