#include "tools/probe/diagnosis.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include <fmt/format.h>

#include "host/settings.hpp"

namespace portakern::tools {
namespace {

namespace fs = std::filesystem;

struct Vendor {
  unsigned id;
  std::string_view name;
  std::array<std::string_view, 2> kernel_drivers;
  std::string_view icd_library;  // A part of its name.
  std::string_view rusticl_driver;
  std::string_view remedy;
};

constexpr std::array vendors{
    Vendor{detail::nvidia_vendor,
           "NVIDIA",
           {"nvidia"},
           "nvidia",
           "",
           "install NVIDIA's driver (Debian: nvidia-driver and nvidia-opencl-icd; Ubuntu: ubuntu-drivers install)"},
    Vendor{0x1002, "AMD", {"amdgpu"}, "amdocl", "radeonsi", "install ROCm's OpenCL runtime, or mesa-opencl-icd"},
    Vendor{0x8086, "Intel", {"i915", "xe"}, "igdrcl", "iris", "install intel-opencl-icd"},
};

constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

struct Gpu {
  const Vendor* vendor;
  fs::path pci_folder;  // Empty where a sandbox hides the bus.
};

struct Icd {
  fs::path file;
  std::string library;
  std::optional<std::string> load_error;
};

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), fs::directory_iterator{});
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

std::string first_line(const fs::path& file) {
  std::string line;
  std::ifstream stream(file);
  std::getline(stream, line);
  return line;
}

std::vector<Gpu> find_gpus(const Machine& machine) {
  std::vector<Gpu> gpus;
  for (const fs::path& folder : entries_of(machine.root / "sys/bus/pci/devices")) {
    if (!first_line(folder / "class").starts_with("0x03")) continue;  // Display controllers.
    for (const Vendor& vendor : vendors) {
      if (first_line(folder / "vendor") == fmt::format("{:#06x}", vendor.id)) gpus.push_back({&vendor, folder});
    }
  }
  const bool has_nvidia = std::ranges::any_of(gpus, [](const Gpu& gpu) { return gpu.vendor == &vendors.front(); });
  if (!has_nvidia && is_there(machine.root / "dev/nvidiactl")) gpus.push_back({&vendors.front(), {}});
  return gpus;
}

std::vector<Icd> find_icds(const Machine& machine) {
  std::vector<Icd> icds;
  for (const fs::path& file : entries_of(machine.icd_folder)) {
    if (file.extension() != ".icd") continue;
    const std::string library = first_line(file);
    icds.push_back({file, library, machine.load_error(library)});
  }
  return icds;
}

std::vector<fs::path> device_nodes(const Machine& machine, const Gpu& gpu) {
  if (gpu.vendor->id == detail::nvidia_vendor) return {machine.root / "dev/nvidiactl"};
  std::vector<fs::path> nodes;
  for (const fs::path& entry : entries_of(gpu.pci_folder / "drm")) {
    if (entry.filename().string().starts_with("renderD")) nodes.push_back(machine.root / "dev/dri" / entry.filename());
  }
  if (gpu.vendor->name == "AMD" && is_there(machine.root / "dev/kfd")) nodes.push_back(machine.root / "dev/kfd");
  return nodes;
}

std::optional<std::string> kernel_trouble(const Machine& machine, const Gpu& gpu) {
  if (!gpu.pci_folder.empty()) {
    std::error_code error;
    const std::string driver = fs::read_symlink(gpu.pci_folder / "driver", error).filename();
    if (driver.empty() || std::ranges::count(gpu.vendor->kernel_drivers, driver) == 0) {
      return fmt::format("it has no driver that can compute (its kernel driver is {}, and not {}); {}",
                         driver.empty() ? "none" : driver, gpu.vendor->kernel_drivers[0], gpu.vendor->remedy);
    }
  }
  for (const fs::path& node : device_nodes(machine, gpu)) {
    if (!is_there(node)) return fmt::format("{} is missing; in a container, pass the GPU in", node.string());
    if (!machine.may_open(node)) {
      return fmt::format("you have no permission to open {}; join its group (often render or video) and log in again",
                         node.string());
    }
  }
  return std::nullopt;
}

std::string driver_trouble(const Machine& machine, const Vendor& vendor, const std::vector<Icd>& icds) {
  const auto icd_for = [&](std::string_view part) {
    return std::ranges::find_if(icds, [&](const Icd& icd) { return icd.library.find(part) != std::string::npos; });
  };
  if (const auto own = icd_for(vendor.icd_library); own != icds.end()) {
    return own->load_error ? fmt::format("the library of {} does not load", own->file.string())
                           : fmt::format("{} loads, but offers no device; update the driver, or reboot after an update",
                                         own->library);
  }
  if (vendor.id == detail::nvidia_vendor && !machine.load_error(nvidia_library)) {
    return fmt::format(
        "its OpenCL library is installed, but no ICD file names it, as is usual in containers. Run: mkdir -p {1} && "
        "echo "
        "{0} > {2}. Without root, put that file in a folder DIR and set OCL_ICD_VENDORS=DIR/",
        nvidia_library, machine.icd_folder.string(), (machine.icd_folder / "nvidia.icd").string());
  }
  if (!vendor.rusticl_driver.empty() && icd_for("Rusticl") != icds.end() && !machine.rusticl_enabled) {
    return fmt::format("Mesa's Rusticl is installed, but RUSTICL_ENABLE is unset; set it to {}", vendor.rusticl_driver);
  }
  return fmt::format("it has no OpenCL driver; {}", vendor.remedy);
}

}  // namespace

Machine Machine::this_one() {
  const std::string folder = detail::environment("OCL_ICD_VENDORS");
  const auto load_error = [](const std::string& library) -> std::optional<std::string> {
    // Left open, since drivers are not made to be unloaded.
    if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return std::nullopt;
    return dlerror();
  };
  return {"/", folder.empty() ? "/etc/OpenCL/vendors" : folder, !detail::environment("RUSTICL_ENABLE").empty(),
          load_error, [](const fs::path& node) { return access(node.c_str(), R_OK | W_OK) == 0; }};
}

std::vector<std::string> explain_missing_gpus(const Machine& machine, const std::set<unsigned>& listed_vendors) {
  std::vector<std::string> notes;
  const std::vector<Icd> icds = find_icds(machine);
  for (const Icd& icd : icds) {
    if (!icd.load_error) continue;
    notes.push_back(
        fmt::format("{} names a library that does not load ({}); install that driver again, or remove the file",
                    icd.file.string(), *icd.load_error));
  }
  for (const Gpu& gpu : find_gpus(machine)) {
    if (listed_vendors.contains(gpu.vendor->id)) continue;
    const auto cause = kernel_trouble(machine, gpu);
    std::string note = fmt::format("An {} GPU is in this machine, but OpenCL does not list it: {}", gpu.vendor->name,
                                   cause ? *cause : driver_trouble(machine, *gpu.vendor, icds));
    if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
  }
  return notes;
}

}  // namespace portakern::tools
