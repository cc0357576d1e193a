#include "tools/common/terminal.hpp"
#include "tools/portakern/search/job.hpp"

namespace portakern::tools {

int run_search(const SearchOptions& options) {
  const SearchJob job = job_of(options);
  SearchDevices devices = open_chosen_devices(options.device);
  devices.on_failure = [](const Device& device, const Error& error) { report_failure(device.info().name, error); };
  return run_job(options, job, name_of(devices.devices), devices);
}

}  // namespace portakern::tools
