#include "tests/support/test_backend.hpp"

#include <map>

#include "host/runtime.hpp"
#include "lib/source.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/simulator.hpp"

namespace portakern::test {

using namespace detail;

namespace {

// Opening a device and building a program take long, so all rigs share both.
const Device& real_device() {
  static const Device shared = Device::open(device_spec());
  return shared;
}

Backend& real() { return real_device().runtime().backend(); }

// Null on a real device. It is never destroyed: Oclgrind crashes if a buffer is freed after main.
Simulator* simulator() {
  static auto* const writer = real_device().info().name.starts_with("Oclgrind") ? new Simulator(real()) : nullptr;
  return writer;
}

std::shared_ptr<Module> compile_once(const std::string& source) {
  Backend& backend = real();  // First, so that it outlives the modules.
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<Module>> modules;
  const std::lock_guard lock(mutex);
  auto& module = modules[source];
  if (!module) module = simulator() != nullptr ? simulator()->compile(source) : backend.compile(source);
  return module;
}

class TestBackend final : public Backend {
 public:
  explicit TestBackend(Rig& rig) : rig_(rig) { ++rig_.live_handles; }
  TestBackend(const TestBackend&) = delete;
  TestBackend& operator=(const TestBackend&) = delete;
  ~TestBackend() override { --rig_.live_handles; }

  std::shared_ptr<Memory> allocate(std::size_t size) override {
    ++rig_.allocations;
    return counted(simulator() != nullptr ? simulator()->allocate(size) : next().allocate(size));
  }
  std::shared_ptr<Memory> allocate_pinned(std::size_t size) override {
    ++rig_.pinned_allocations;
    return counted(next().allocate_pinned(size));
  }

  std::shared_ptr<Module> compile(const std::string& source) override {
    next();
    ++rig_.compiles;
    return counted(compile_once(source));
  }
  std::string binary(const Module& module) override { return next().binary(module); }
  std::shared_ptr<Module> load(const std::string& binary) override {
    ++rig_.loads;
    return counted(next().load(binary));
  }
  void launch(Module& module, std::string_view kernel, std::size_t groups, unsigned group_size,
              std::span<const Argument> arguments) override {
    next().launch(module, kernel, groups, group_size, arguments);
    const std::lock_guard lock(rig_.mutex);
    rig_.launches.push_back({std::string(kernel), groups, &module});
  }

  void write(Queue queue, std::span<const std::byte> from, const Region& to) override {
    simulator() != nullptr ? simulator()->write(from, to) : next().write(queue, from, to);
  }
  void read(Queue queue, const Region& from, std::span<std::byte> to) override {
    next().read(queue, from, to);
    if (!rig_.flips_bits) return;
    real().drain();
    to.back() ^= std::byte{1};
  }
  void copy(const Region& from, const Region& to) override {
    simulator() != nullptr ? simulator()->copy(from, to) : next().copy(from, to);
  }
  void zero(const Region& region) override {
    if (region.offset + region.size > rig_.entry.traits.fill_reach) throw DeviceFailed("a fill went out of reach");
    simulator() != nullptr ? simulator()->write(std::vector<std::byte>(region.size), region) : next().zero(region);
  }

  std::shared_ptr<Event> mark(Queue queue) override { return counted(next().mark(queue)); }
  // A wait is one call however long it polls, so that a job has the same calls each time.
  bool reached(const Event& event) override {
    if (!real().reached(event)) return false;
    next();
    return true;
  }
  void hold(Queue queue, const Event& event) override { next().hold(queue, event); }
  void drain() noexcept override { real_.drain(); }

 private:
  Backend& next() {
    const std::size_t call = ++rig_.calls;
    const bool lost = rig_.fault == Rig::Fault::lost_device && rig_.failing_call != 0 && call > rig_.failing_call;
    if (call != rig_.failing_call && !lost) return real_;
    if (rig_.fault == Rig::Fault::out_of_memory) throw OutOfMemory("a planted fault");
    throw DeviceFailed("a planted fault");
  }

  template <class Handle>
  std::shared_ptr<Handle> counted(const std::shared_ptr<Handle>& handle) {
    ++rig_.live_handles;
    return {handle.get(), [handle, &rig = rig_](Handle*) { --rig.live_handles; }};
  }

  Rig& rig_;
  Backend& real_ = real();
};

std::string increment_source(const Variant& variant) {
  return program_text(variant, {"increment.cl", R"(
#include "cl/prelude/kernel.cl"
KERNEL void increment(ulong first_group, GLOBAL uint* words, ulong words_offset) {
  if (local_index() == 0) ++words[words_offset + group_index()];
})"});
}

bool increments_known_word(const Program& program) {
  const auto word = program.device().upload(Limbs{41});
  increment(program, word);
  return program.device().download(word) == Limbs{42};
}

// The test device, with both of AES's cores.
struct SharedRig {
  Rig rig;
  Device device = open();

  Device open() {
    rig.entry.traits.variant.abilities |= bank_per_lane;
    rig.entry.traits.reaches_pageable_memory |= real_device().runtime().traits().reaches_pageable_memory;
    return rig.open();
  }
};

SharedRig& shared_rig() {
  static SharedRig shared;
  return shared;
}

}  // namespace

Rig::Rig()
    : entry{real_device().info(), real_device().runtime().traits(),
            [this] { return std::make_unique<TestBackend>(*this); }} {
  entry.traits.reaches_pageable_memory = simulator() != nullptr;
  settings.reuses_memory = simulator() == nullptr;  // Old content would hide an uninitialised read.
  entry.traits.binary_identity = "the test driver";
}

Device Rig::open() { return open_device(entry, settings); }

const Device& device() { return simulator() == nullptr ? real_device() : shared_rig().device; }

const Device& device_with_both_cores() {
  return device().runtime().traits().variant.has(bank_per_lane) ? device() : shared_rig().device;
}

std::set<std::string> kernels_run_by(const Recipe& recipe) {
  const Program program(shared_rig().device, recipe);
  const auto module = program.device().runtime().program_slot(recipe.name).module;
  std::set<std::string> kernels;
  for (const Rig::Launch& launch : shared_rig().rig.launches) {
    if (launch.module == module.get()) kernels.insert(launch.kernel);
  }
  return kernels;
}

const Recipe increment_recipe{"increment", increment_source, increments_known_word};

void increment(const Program& program, const View<std::uint32_t>& words, double operations_per_word) {
  program.launch({words.size(), operations_per_word}, Increment{.words = words});
}

}  // namespace portakern::test
