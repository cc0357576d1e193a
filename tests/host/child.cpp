// The other process of the tests that need one.

#include <cstdlib>
#include <iostream>
#include <string_view>

#include <portakern/cubehash.hpp>

#include "lib/source.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

void queue_work(const Device& device) {
  const auto slots = device.allocate<std::uint8_t>(64 << 16);
  device.zero(slots);
  for (int i = 0; i < 10; ++i) x11_cubehash(device, slots);
  std::cout << "queued\n";
}

// Every item of a group writes one local word, with no barrier. A race detector must see it.
void plant_race() {
  static const detail::Recipe racy{
      "racy",
      [](const detail::Variant& variant) {
        return detail::program_text(variant, {"racy.cl", R"(
#include "cl/prelude/kernel.cl"
KERNEL void increment(ulong first_group, GLOBAL uint* words, ulong words_offset) {
  volatile LOCAL_ARRAY uint shared;
  shared = local_index();
  words[words_offset + item_index()] = shared + 1;
})"});
      },
      [](const detail::Program& program) {
        program.launch({1, 1},
                       Increment{.words = program.device().allocate<std::uint32_t>(program.variant().group_size)});
        return true;
      }};
  detail::Program(device(), racy).device().finish();
}

int run(std::string_view way, const char* folder) {
  if (way == "fill-cache") {
    Rig rig;
    rig.settings.cache_folder = folder;
    const detail::Program program(rig.open(), increment_recipe);
  } else if (way == "race") {
    plant_race();
  } else if (way == "static") {
    queue_work(device());
  } else {
    const Device local = Device::open(device_spec());
    queue_work(local);
    if (way == "exit") std::exit(0);
  }
  return 0;
}

}  // namespace
}  // namespace portakern::test

int main(int argc, char** argv) try {
  return argc > 1 ? portakern::test::run(argv[1], argv[2]) : 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
