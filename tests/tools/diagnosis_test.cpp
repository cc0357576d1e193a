#include "tools/probe/diagnosis.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace portakern::test {
namespace {

// A machine made of a folder, with one GPU.
struct MadeMachine : Folder {
  void add_gpu(const std::string& vendor, const std::string& kernel_driver,
               const std::string& pci_class = "0x030200") const {
    const std::filesystem::path pci = "sys/bus/pci/devices/0000:01:00.0";
    write(pci / "class", pci_class + '\n');
    write(pci / "vendor", vendor + '\n');
    write(pci / "drm/renderD128", "");
    write("dev/dri/renderD128", "");
    if (vendor == "0x10de") write("dev/nvidiactl", "");
    if (!kernel_driver.empty()) std::filesystem::create_symlink("../drivers/" + kernel_driver, path() / pci / "driver");
  }

  [[nodiscard]] std::string notes(const std::set<unsigned>& listed = {}) const {
    const auto load_error = [&](const std::string& library) -> std::optional<std::string> {
      if (libraries.contains(library)) return std::nullopt;
      return library + ": no such file";
    };
    std::string text;
    const tools::Machine machine{path(), path() / "icd", rusticl_enabled, load_error,
                                 [&](const auto&) { return permitted; }};
    for (const std::string& note : tools::explain_missing_gpus(machine, listed)) text += note + '\n';
    return text;
  }

  std::set<std::string> libraries;
  bool rusticl_enabled = false;
  bool permitted = true;
};

TEST_CASE_METHOD(MadeMachine, "a machine with no GPU, or with its GPU listed, needs no explanation") {
  CHECK(notes().empty());
  add_gpu("0x10de", "nvidia");
  CHECK(notes({0x10de}).empty());
}

TEST_CASE_METHOD(MadeMachine, "a GPU without its kernel driver is explained") {
  add_gpu("0x10de", GENERATE("", "nouveau"));
  CHECK_CONTAINS(notes(), "no driver that can compute");
  CHECK_CONTAINS(notes(), "install NVIDIA's driver");
}

TEST_CASE_METHOD(MadeMachine, "an NVIDIA library with no ICD file, and an ICD file with no library, are explained") {
  add_gpu("0x10de", "nvidia");
  CHECK_CONTAINS(notes(), "no OpenCL driver");
  libraries = {"libnvidia-opencl.so.1"};
  CHECK_CONTAINS(notes(), "echo libnvidia-opencl.so.1 > ");
  write("icd/nvidia.icd", "libnvidia-opencl.so.1\n");
  CHECK_CONTAINS(notes(), "offers no device");
  libraries.clear();
  CHECK_CONTAINS(notes(), "nvidia.icd names a library that does not load (libnvidia-opencl.so.1: no such file)");
}

TEST_CASE_METHOD(MadeMachine, "a device node that is closed or missing is explained") {
  add_gpu("0x8086", "i915");
  permitted = false;
  CHECK_CONTAINS(notes(), "no permission to open " + (path() / "dev/dri/renderD128").string());
  std::filesystem::remove(path() / "dev/dri/renderD128");
  CHECK_CONTAINS(notes(), "in a container");
}

TEST_CASE_METHOD(MadeMachine, "Rusticl that is not enabled is explained") {
  add_gpu("0x1002", "amdgpu");
  libraries = {"libRusticlOpenCL.so.1"};
  write("icd/rusticl.icd", "libRusticlOpenCL.so.1\n");
  CHECK_CONTAINS(notes(), "RUSTICL_ENABLE is unset; set it to radeonsi");
  rusticl_enabled = true;
  CHECK_CONTAINS(notes(), "ROCm");
}

TEST_CASE_METHOD(MadeMachine, "Debian 12's Rusticl is not offered for AMD without a warning") {
  add_gpu("0x1002", "amdgpu");
  CHECK_CONTAINS(notes(), "Debian 12's Rusticl has no radeonsi");
  libraries = {"libRusticlOpenCL.so.1"};
  write("icd/rusticl.icd", "libRusticlOpenCL.so.1\n");
  rusticl_enabled = GENERATE(false, true);
  CHECK_CONTAINS(notes(), "Debian 12's Rusticl has no radeonsi");
}

TEST_CASE_METHOD(MadeMachine, "Intel's legacy packages are named, also where its current driver loads") {
  add_gpu("0x8086", "i915");
  CHECK_CONTAINS(notes(), "intel-opencl-icd-legacy1");
  libraries = {"libigdrcl.so"};
  write("icd/intel.icd", "libigdrcl.so\n");
  CHECK_CONTAINS(notes(), "offers no device");
  CHECK_CONTAINS(notes(), "intel-opencl-icd-legacy1");
}

TEST_CASE_METHOD(MadeMachine, "ROCm, and not Mesa, is said to need /dev/kfd") {
  add_gpu("0x1002", "amdgpu");
  CHECK_FALSE(contains(notes(), "kfd"));
  libraries = {"libamdocl64.so"};
  write("icd/amdocl64.icd", "libamdocl64.so\n");
  CHECK_CONTAINS(notes(), "dev/kfd is missing");
  write("dev/kfd", "");
  CHECK_CONTAINS(notes(), "offers no device");
}

TEST_CASE_METHOD(MadeMachine, "an accelerator of AMD's is a GPU, and one of Intel's is not") {
  add_gpu("0x8086", "", "0x120000");
  CHECK(notes().empty());
  add_gpu("0x1002", "amdgpu", "0x120000");
  CHECK_CONTAINS(notes(), "An AMD GPU is in this machine");
}

}  // namespace
}  // namespace portakern::test
