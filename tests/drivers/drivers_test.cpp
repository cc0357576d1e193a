#include <algorithm>

#include "host/discovery.hpp"
#include "tests/drivers/fake_driver.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

using detail::Program;

TEST_CASE("a command that fails before a marker that completes fails the wait, on every queue") {
  FakeMachine machine({radeon()});
  const Device card = Device::open("opencl");
  const Device other = card.new_queue();
  const Program program(card, increment_recipe);
  const auto words = card.upload(Limbs{1, 2});
  machine.fails_next_command = true;
  SECTION("a launch") {
    increment(program, words);
    other.wait(card.record());
    CHECK_REFUSED(DeviceFailed, other.download(words), "queued work gave OpenCL error -59");
  }
  SECTION("a transfer") { CHECK_REFUSED(DeviceFailed, card.copy(Limbs{3, 4}, words), "error -59"); }
  CHECK_REFUSED(DeviceFailed, card.download(words), "error -59");
}

TEST_CASE("a hang that polling never sees ends the wait") {
  FakeMachine machine({arc()});
  const Device card = Device::open("opencl");
  machine.hangs = true;
  CHECK_REFUSED(DeviceFailed, card.finish(), "error -14");
}

TEST_CASE("out of resources means out of memory from Intel's driver alone") {
  FakeMachine machine({arc(), radeon()});
  const Device intel = Device::open("opencl:0");
  machine.allocation_error = -5;
  CHECK_REFUSED(OutOfMemory, intel.allocate<std::uint8_t>(100), "out of memory");
  CHECK_REFUSED(DeviceFailed, Device::open("opencl:1").allocate<std::uint8_t>(100), "error -5");
  machine.allocation_error = 0;
  CHECK(intel.download(intel.upload(Limbs{7})) == Limbs{7});
}

TEST_CASE("pinned memory is forced onto the host where the driver offers that") {
  const FakeMachine machine({arc(), radeon()});
  static_cast<void>(Device::open("opencl:0").allocate_pinned<std::uint8_t>(100));
  CHECK(machine.last_buffer_flags >> 20 == 1);
  static_cast<void>(Device::open("opencl:1").allocate_pinned<std::uint8_t>(100));
  CHECK(machine.last_buffer_flags >> 20 == 0);
}

TEST_CASE("launches follow the measured time, whether the estimate was high or low") {
  for (const double claimed_operations : {1.0, 1e12}) {
    FakeMachine machine({radeon()});
    machine.nanoseconds_per_group = 2'000'000;
    const Device card = Device::open("opencl");
    const Program program(card, increment_recipe);
    const auto words = card.upload(Limbs(990, 0));
    for (int job = 0; job < 2; ++job) {
      machine.launched_groups.clear();
      increment(program, words, claimed_operations);
      card.finish();
    }
    CHECK(card.download(words) == Limbs(990, 2));
    CHECK(std::ranges::max(machine.launched_groups) <= 50);
    CHECK(machine.launched_groups.size() <= 21);
  }
}

TEST_CASE("a kernel that allows no full group is refused, with a way out") {
  FakeMachine machine({radeon()});
  machine.largest_kernel_group = 128;
  CHECK_REFUSED(DeviceFailed, Program(Device::open("opencl"), increment_recipe),
                "increment in groups of at most 128 work-items, not 256; set PORTAKERN_VARIANT");
}

TEST_CASE("a card ranks before the APU beside it") {
  FakeCard apu = radeon();
  SECTION("by its processor") {
    apu.name = "gfx1151";
    apu.compute_units = 20;
  }
  SECTION("by its speed, if the processor is unknown") {
    apu.name = "gfx1399";
    apu.compute_units = 1;
  }
  const FakeMachine machine({apu, radeon()});
  CHECK(Device::open("radeon").info().spec == "opencl:1");
}

TEST_CASE("an AMD card is found by its name and by its processor") {
  const FakeMachine machine({arc(), radeon()});
  CHECK(Device::open("7900").info().name == "Radeon RX 7900 XTX (gfx1100)");
  CHECK(Device::open("gfx1100").info().spec == "opencl:1");
}

TEST_CASE("a card on two platforms counts once, with its maker's driver") {
  FakeCard native = radeon();
  native.amd_bus = 3;
  FakeCard second = radeon();
  second.amd_bus = 4;
  const FakeCard mesa{.platform = "rusticl",
                      .name = "Radeon",
                      .vendor = native.vendor,
                      .compute_units = 4,
                      .extensions = "cl_khr_pci_bus_info",
                      .khr_bus = 3};
  const FakeMachine machine({mesa, native, second, native});
  auto devices = detail::find_opencl_devices();
  detail::sort_best_first(devices);
  std::string specs;
  for (const auto& entry : detail::choose_devices(devices, "all")) specs += entry.info.spec + ' ';
  CHECK(specs == "opencl:1 opencl:2 opencl:3 ");  // The last is another part of the first, in the same driver.
}

}  // namespace
}  // namespace portakern::test
