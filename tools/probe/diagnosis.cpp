#include "tools/probe/diagnosis.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include <fmt/format.h>

namespace portakern::tools {
namespace {

namespace fs = std::filesystem;

struct Vendor {
  unsigned id;
  std::string_view name;
  std::array<std::string_view, 2> kernel_drivers;
  std::string_view icd_library;  // A part of its name.
  std::string_view remedy;
  std::string_view rusticl_driver{};
  std::string_view runtime_node{};  // What its own OpenCL library opens, beside the card's node.
  std::string_view caveat{};        // Why the usual remedy may not do.
  bool makes_accelerators = false;  // Of PCI's class 0x12, which for Intel holds NPUs and no GPU.
};

constexpr unsigned nvidia_id = 0x10de;

constexpr std::array vendors{
    Vendor{.id = nvidia_id,
           .name = "NVIDIA",
           .kernel_drivers = {"nvidia"},
           .icd_library = "nvidia",
           .remedy =
               "install NVIDIA's driver (Debian: nvidia-driver and nvidia-opencl-icd; Ubuntu: ubuntu-drivers install)"},
    Vendor{.id = 0x1002,
           .name = "AMD",
           .kernel_drivers = {"amdgpu"},
           .icd_library = "amdocl",
           .remedy = "install ROCm's OpenCL runtime, or mesa-opencl-icd",
           .rusticl_driver = "radeonsi",
           .runtime_node = "dev/kfd",
           .caveat = ". Debian 12's Rusticl has no radeonsi, so there use ROCm or a later Mesa",
           .makes_accelerators = true},
    Vendor{.id = 0x8086,
           .name = "Intel",
           .kernel_drivers = {"i915", "xe"},
           .icd_library = "igdrcl",
           .remedy = "install intel-opencl-icd",
           .rusticl_driver = "iris",
           .caveat = ". From Intel's release 24.35 on, Gen8 to Gen11 (Broadwell to Ice Lake and Elkhart Lake) need "
                     "intel-opencl-icd-legacy1"},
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

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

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
    const std::string pci_class = first_line(folder / "class");
    const bool is_display = pci_class.starts_with("0x03");
    for (const Vendor& vendor : vendors) {
      if (!is_display && !(vendor.makes_accelerators && pci_class.starts_with("0x12"))) continue;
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

const Icd* icd_for(const std::vector<Icd>& icds, std::string_view part) {
  const auto icd =
      std::ranges::find_if(icds, [&](const Icd& any) { return any.library.find(part) != std::string::npos; });
  return icd == icds.end() ? nullptr : &*icd;
}

std::vector<fs::path> device_nodes(const Machine& machine, const Gpu& gpu, const std::vector<Icd>& icds) {
  if (gpu.vendor->id == nvidia_id) return {machine.root / "dev/nvidiactl"};
  std::vector<fs::path> nodes;
  for (const fs::path& entry : entries_of(gpu.pci_folder / "drm")) {
    if (entry.filename().string().starts_with("renderD")) nodes.push_back(machine.root / "dev/dri" / entry.filename());
  }
  if (!gpu.vendor->runtime_node.empty() && icd_for(icds, gpu.vendor->icd_library) != nullptr) {
    nodes.push_back(machine.root / gpu.vendor->runtime_node);
  }
  return nodes;
}

std::optional<std::string> kernel_trouble(const Machine& machine, const Gpu& gpu, const std::vector<Icd>& icds) {
  if (!gpu.pci_folder.empty()) {
    std::error_code error;
    const std::string driver = fs::read_symlink(gpu.pci_folder / "driver", error).filename();
    if (driver.empty() || std::ranges::count(gpu.vendor->kernel_drivers, driver) == 0) {
      return fmt::format("it has no driver that can compute (its kernel driver is {}, and not {}); {}",
                         driver.empty() ? "none" : driver, gpu.vendor->kernel_drivers[0], gpu.vendor->remedy);
    }
  }
  for (const fs::path& node : device_nodes(machine, gpu, icds)) {
    if (!is_there(node))
      return fmt::format("{0} is missing; in a container, pass it in, as with --device {0}", node.string());
    if (!machine.may_open(node)) {
      return fmt::format("you have no permission to open {}; join its group (often render or video) and log in again",
                         node.string());
    }
  }
  return std::nullopt;
}

std::string driver_trouble(const Machine& machine, const Vendor& vendor, const std::vector<Icd>& icds) {
  if (const Icd* const own = icd_for(icds, vendor.icd_library)) {
    return own->load_error ? fmt::format("the library of {} does not load", own->file.string())
                           : fmt::format("{} loads, but offers no device; update the driver, or reboot after an update",
                                         own->library);
  }
  if (vendor.id == nvidia_id && !machine.load_error(nvidia_library)) {
    return fmt::format(
        "its OpenCL library is installed, but no ICD file names it, as is usual in containers. Run: mkdir -p {1} && "
        "echo "
        "{0} > {2}. Without root, put that file in a folder DIR and set OCL_ICD_VENDORS=DIR/",
        nvidia_library, machine.icd_folder.string(), (machine.icd_folder / "nvidia.icd").string());
  }
  if (!vendor.rusticl_driver.empty() && icd_for(icds, "Rusticl") != nullptr && !machine.rusticl_enabled) {
    return fmt::format("Mesa's Rusticl is installed, but RUSTICL_ENABLE is unset; set it to {}", vendor.rusticl_driver);
  }
  return fmt::format("it has no OpenCL driver; {}", vendor.remedy);
}

}  // namespace

Machine Machine::this_one() {
  const std::string folder = environment("OCL_ICD_VENDORS");
  const auto load_error = [](const std::string& library) -> std::optional<std::string> {
    // Left open, since drivers are not made to be unloaded.
    if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return std::nullopt;
    return dlerror();
  };
  return {"/", folder.empty() ? "/etc/OpenCL/vendors" : folder, !environment("RUSTICL_ENABLE").empty(), load_error,
          [](const fs::path& node) { return access(node.c_str(), R_OK | W_OK) == 0; }};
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
    const auto cause = kernel_trouble(machine, gpu, icds);
    std::string note =
        fmt::format("An {} GPU is in this machine, but OpenCL does not list it: {}", gpu.vendor->name,
                    cause ? *cause : driver_trouble(machine, *gpu.vendor, icds).append(gpu.vendor->caveat));
    if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
  }
  return notes;
}

}  // namespace portakern::tools
