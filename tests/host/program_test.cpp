#include <semaphore>
#include <thread>

#include "host/choice.hpp"
#include "lib/source.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

using detail::Program;

// What one run of a program with a disk cache did: "compiled" or "loaded".
std::string run_with_cache(const std::filesystem::path& folder, const std::string& driver = "one driver") {
  Rig rig;
  rig.settings.cache_folder = folder;
  rig.entry.traits.binary_identity = driver;
  const Device cached = rig.open();
  const auto words = cached.upload(Limbs{1, 2, 3});
  increment(Program(cached, increment_recipe), words);
  REQUIRE(cached.download(words) == Limbs{2, 3, 4});
  REQUIRE(rig.compiles + rig.loads == 1);
  return rig.compiles == 1 ? "compiled" : "loaded";
}

TEST_CASE("a slow build is noticed while it lasts") {
  Rig rig;
  const Device slow = rig.open();
  std::counting_semaphore<> notices(0);
  slow.on_slow_build([&] { notices.release(); });
  detail::Recipe recipe = increment_recipe;
  recipe.gives_known_answer = [&](const Program&) { return notices.try_acquire_for(std::chrono::minutes(1)); };
  CHECK_NOTHROW(Program(slow.new_queue(), recipe));
  CHECK_FALSE(notices.try_acquire());
}

// A declaration as the build makes it, and launches of it that must not compile.
struct Declared {
  detail::NameEachArgument named{};
  detail::Parameter<std::uint32_t> count;
  detail::Parameter<View<std::uint32_t>> out;
};
template <class Count, class Out>
constexpr bool takes = requires(Count count, Out out) {
  Declared{.count = count, .out = out};
};
template <class Kernel>
constexpr bool takes_fewer = requires {
  Kernel{.count = 1U};
};
template <class Kernel>
constexpr bool takes_by_place = requires {
  Kernel{1U, View<std::uint32_t>()};
};

TEST_CASE("a launch with a wrong type, a missing argument or unnamed ones does not compile") {
  STATIC_REQUIRE(takes<std::uint32_t, Buffer<std::uint32_t>>);
  STATIC_REQUIRE(!takes<std::uint64_t, View<std::uint32_t>>);
  STATIC_REQUIRE(!takes<int, View<std::uint32_t>>);
  STATIC_REQUIRE(!takes<std::uint32_t, View<const std::uint32_t>>);
  STATIC_REQUIRE(!takes<std::uint32_t, View<std::uint8_t>>);
  STATIC_REQUIRE(!takes_fewer<Declared>);
  STATIC_REQUIRE(!takes_by_place<Declared>);
}

TEST_CASE("a file that a skipped branch includes is there when it is wanted again, and lines keep their numbers") {
  const detail::Recipe recipe{"branches",
                              [](const detail::Variant& variant) {
                                return detail::program_text(variant, {"branches.cl", R"(#if 0
#include "cl/prelude/kernel.cl"
#endif
#include "cl/prelude/kernel.cl"
#include "cl/prelude/kernel.cl"
KERNEL void increment(ulong first_group, GLOBAL uint* words, ulong words_offset) {
  if (item_index() == 0) words[words_offset] = __LINE__;
})"});
                              },
                              [](const Program&) { return true; }};
  const auto line = device().upload(Limbs{0});
  increment(Program(device(), recipe), line);
  CHECK(device().download(line) == Limbs{7});
}

TEST_CASE("a program is built when it is first used, and once") {
  Rig rig;
  const Device lazy = rig.open();
  CHECK(rig.compiles == 0);
  const Program first(lazy, increment_recipe);
  const Program second(lazy, increment_recipe);
  CHECK(rig.compiles == 1);
}

TEST_CASE("a tuned build that is refused or gives a wrong answer gives way to the portable text") {
  const auto [planted, cause] = GENERATE(std::pair("#error no such builtin\n", "no such builtin"),
                                         std::pair("#define STEP 2\n", "wrong known answer"));
  detail::Recipe recipe = increment_recipe;
  recipe.source = [fault = std::string(planted)](const detail::Variant& variant) {
    const std::string text = (variant.is_tuned() ? fault : "#define STEP 1\n") + R"(#include "cl/prelude/kernel.cl"
KERNEL void increment(ulong first_group, GLOBAL uint* words, ulong words_offset) {
  if (local_index() == 0) words[words_offset + group_index()] += STEP;
})";
    return detail::program_text(variant.untuned(), {"step.cl", text});
  };
  Rig rig;
  rig.entry.traits.variant = detail::amd_variant("gfx1100");
  const Device card = rig.open();
  const Program program(card, recipe);
  CHECK_CONTAINS(program.fallback_cause(), cause);
  CHECK(program.variant().abilities == detail::bank_per_lane);
  const auto words = card.upload(Limbs{1, 2});
  increment(Program(card, recipe), words);
  CHECK(card.download(words) == Limbs{2, 3});
  CHECK(rig.compiles == 2);
}

TEST_CASE("forms of one job are timed once, and the faster is remembered") {
  const Folder cache;
  std::array forms{increment_recipe, increment_recipe};
  forms[1].name = "other";
  const std::size_t slow = GENERATE(0U, 1U);
  std::size_t runs = 0;
  const auto choose = [&](const Device& on) {
    return detail::fastest_of(on, "job", forms, [&](std::size_t form) {
      ++runs;
      if (form == slow) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    });
  };
  Rig rig;
  const Device uncached = rig.open();
  CHECK(choose(uncached) == 1 - slow);
  rig.settings.cache_folder = cache.path();
  CHECK(choose(rig.open()) == 1 - slow);
  runs = 0;
  CHECK(choose(uncached) == 1 - slow);
  CHECK(choose(rig.open()) == 1 - slow);
  CHECK(runs == 0);
  rig.entry.traits.binary_identity = "a newer driver";
  choose(rig.open());
  CHECK(runs > 0);
}

TEST_CASE("a long job is cut into short launches") {
  Rig rig;
  rig.entry.info.compute_units = 1;
  rig.entry.traits.operations_per_second = 1000;
  const Device slow = rig.open();
  const Program program(slow, increment_recipe);
  const auto words = slow.upload(Limbs(95, 7));
  rig.launches.clear();
  increment(program, words, 10);
  CHECK(slow.download(words) == Limbs(95, 8));
  CHECK(rig.launches.size() == 10);
  for (const Rig::Launch& launch : rig.launches) CHECK(launch.groups <= 10);
}

TEST_CASE("a kernel that does not compile gives the compiler's words") {
  static const detail::Recipe broken{
      "broken", [](const detail::Variant&) { return std::string("#error a planted mistake"); }, nullptr};
  CHECK_REFUSED(DeviceFailed, Program(device(), broken), "a planted mistake");
}

TEST_CASE("a cached binary is used, but never a damaged one") {
  const Folder cache;
  CHECK(run_with_cache(cache.path()) == "compiled");
  CHECK(run_with_cache(cache.path()) == "loaded");
  REQUIRE(cache.names().size() == 1);
  const std::string name = cache.names().front();
  const std::string whole = cache.read(name);
  std::string flipped = whole;
  flipped[whole.size() - 100] ^= 1;
  const Bytes noise = Random(1).bytes(whole.size());
  for (const std::string& damaged : {std::string(), whole.substr(0, 10), whole.substr(0, whole.size() - 1), whole + "x",
                                     flipped, std::string(noise.begin(), noise.end())}) {
    cache.write(name, damaged);
    CHECK(run_with_cache(cache.path()) == "compiled");
    CHECK(run_with_cache(cache.path()) == "loaded");
  }
}

TEST_CASE("another driver's binary is not used, even under our file's name") {
  const Folder ours;
  const Folder theirs;
  run_with_cache(ours.path());
  run_with_cache(theirs.path(), "another driver");
  ours.write(ours.names().at(0), theirs.read(theirs.names().at(0)));
  CHECK(run_with_cache(ours.path()) == "compiled");
  CHECK(run_with_cache(theirs.path()) == "compiled");
  CHECK(theirs.names().size() == 2);
}

TEST_CASE("a missing cache folder is made, and one that cannot be written only costs time") {
  const Folder parent;
  CHECK(run_with_cache(parent.path() / "not" / "yet") == "compiled");
  CHECK(run_with_cache(parent.path() / "not" / "yet") == "loaded");
  parent.write("file", "");
  for (int run = 0; run < 2; ++run) {
    CHECK(run_with_cache(parent.path() / "file" / "below") == "compiled");
    CHECK(run_with_cache("/proc/self") == "compiled");  // Read-only for root too.
  }
}

TEST_CASE("eight processes fill a cold cache at once") {
  const Folder cache;
  const auto result = cache.run(R"(seq 8 | xargs -P 8 -I {} portakern-test-child fill-cache "$PWD")");
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK(cache.names().size() == 1);
  CHECK(run_with_cache(cache.path(), Rig().entry.traits.binary_identity) == "loaded");
}

}  // namespace
}  // namespace portakern::test
