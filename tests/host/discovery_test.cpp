#include "host/discovery.hpp"

#include "host/settings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace portakern::test {
namespace {

using namespace detail;

DeviceEntry entry(const std::string& spec, const std::string& name, DeviceType type, bool discrete) {
  DeviceEntry result;
  result.info.spec = spec;
  result.info.backend = spec.substr(0, spec.find(':'));
  result.info.name = name;
  result.info.type = type;
  result.traits.language = result.info.backend == "cuda" ? Language::cuda : Language::opencl;
  result.traits.discrete = discrete;
  result.traits.last_resort = name == "llvmpipe";
  return result;
}

std::vector<DeviceEntry> crowded_machine() {
  std::vector<DeviceEntry> entries{
      entry("opencl:0", "llvmpipe", DeviceType::cpu, false), entry("opencl:1", "Xeon", DeviceType::cpu, false),
      entry("opencl:2", "Iris GPU", DeviceType::gpu, false), entry("cuda:0", "NVIDIA H100", DeviceType::gpu, true),
      entry("opencl:3", "NVIDIA H100", DeviceType::gpu, true)};
  sort_best_first(entries);
  return entries;
}

TEST_CASE("devices rank as discrete GPU, integrated GPU, CPU, with OpenCL before CUDA") {
  std::string order;
  for (const DeviceEntry& device : crowded_machine()) order += device.info.spec + ' ';
  CHECK(order == "opencl:3 cuda:0 opencl:2 opencl:1 opencl:0 ");
}

TEST_CASE("a spec picks the best device that it matches") {
  for (const auto& [spec, chosen] : std::vector<std::pair<std::string, std::string>>{{"", "opencl:3"},
                                                                                     {"GPU", "opencl:3"},
                                                                                     {"cpu", "opencl:1"},
                                                                                     {"opencl", "opencl:3"},
                                                                                     {"cuda", "cuda:0"},
                                                                                     {"OpenCL:2", "opencl:2"},
                                                                                     {"cuda:0", "cuda:0"},
                                                                                     {"h100", "opencl:3"},
                                                                                     {"LLVM", "opencl:0"}}) {
    CHECK(choose_device(crowded_machine(), spec).info.spec == chosen);
  }
}

TEST_CASE("one digit is a place in the list, and more are part of a name") {
  CHECK(choose_device(crowded_machine(), "0").info.spec == "opencl:3");
  CHECK(choose_device(crowded_machine(), "1").info.spec == "cuda:0");
  CHECK(choose_device(crowded_machine(), "100").info.spec == "opencl:3");
  CHECK(choose_devices(crowded_machine(), "2, 3").at(1).info.spec == "opencl:1");
  CHECK(devices_to_share(crowded_machine(), "1").at(0).info.spec == "cuda:0");
  CHECK_REFUSED(NoDevice, choose_device(crowded_machine(), "5"), "4  opencl:0  llvmpipe");
}

TEST_CASE("a spec that matches nothing lists what there is") {
  CHECK_REFUSED(NoDevice, choose_device(crowded_machine(), "opencl:4"), "opencl:2  Iris GPU");
  CHECK_REFUSED(NoDevice, choose_device({}, ""), "pocl-opencl-icd");
  CHECK_REFUSED(NoDevice, Device::open("no such card"), device().info().name);
}

TEST_CASE("a memory limit is bytes with K, M or G") {
  CHECK(parse_memory_limit("1000") == 1000);
  CHECK(parse_memory_limit("3k") == 3 << 10);
  CHECK(parse_memory_limit("512M") == 512 << 20);
  CHECK(parse_memory_limit("20G") == std::size_t{20} << 30);
  for (const char* bad : {"G", "0", "-1", "1.5G", "1T", "1GG", "99999999999G", "99999999999999999999"}) {
    CHECK_REFUSED(BadArgument, parse_memory_limit(bad), bad);
  }
}

TEST_CASE("a card gets only the primitives that its processor and its driver have") {
  for (const char* name : {"gfx906", "gfx90a:sramecc+:xnack-", "gfx942", "gfx1012", "gfx1100", "gfx1201"}) {
    CHECK(amd_variant(name).has(byte_dot_product));
  }
  for (const char* name : {"gfx803", "gfx900", "gfx90c:xnack-", "gfx1010:xnack-", "gfx1013"}) {
    CHECK(amd_variant(name).is_tuned());
    CHECK_FALSE(amd_variant(name).has(byte_dot_product));
  }
  CHECK(amd_variant("gfx1030").has(three_input_logic));
  CHECK_FALSE(amd_variant("gfx942").has(three_input_logic));
  for (const char* name : {"", "gfx", "gfx701", "Ellesmere", "AMD Radeon RX 7600 (radeonsi, navi33)"}) {
    CHECK(amd_variant(name).abilities == bank_per_lane);
  }
  CHECK(intel_variant(IntelFeatures{.dp4a = true}).has(byte_dot_product));
  CHECK_FALSE(intel_variant(IntelFeatures{}).has(byte_dot_product));
  CHECK(intel_variant(std::nullopt).abilities == (bank_per_lane | few_registers));
}

TEST_CASE("the portable setting turns off only the vendor's primitives") {
  Settings settings;
  CHECK(settings.variant_for(nvidia_variant(90), Language::cuda).is_tuned());
  settings.portable = true;
  CHECK(settings.variant_for(nvidia_variant(90), Language::cuda).name == "scalar");
  CHECK(settings.variant_for(vector16_variant, Language::opencl).name == "vector16");
  settings.variant = vector8_variant;
  CHECK(settings.variant_for(scalar_variant, Language::opencl).name == "vector8");
  CHECK_REFUSED(BadArgument, settings.variant_for(nvidia_variant(90), Language::cuda), "CUDA has no vector words");
}

}  // namespace
}  // namespace portakern::test
