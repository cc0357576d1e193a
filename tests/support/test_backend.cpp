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

Backend& real() { return real_device().runtime().context().backend(); }

// Null on a real device. It is never destroyed: Oclgrind crashes if a buffer is freed after main.
Simulator* simulator() {
  static auto* const writer =
      real_device().info().name.starts_with("Oclgrind") ? new Simulator(real_device().runtime()) : nullptr;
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

// Counts a call, and throws the planted fault.
void count_call(Rig& rig) {
  const std::size_t call = ++rig.calls;
  const bool lost = rig.fault == Rig::Fault::lost_device && rig.failing_call != 0 && call > rig.failing_call;
  if (call != rig.failing_call && !lost) return;
  if (rig.fault == Rig::Fault::out_of_memory) throw OutOfMemory("a planted fault");
  throw DeviceFailed("a planted fault");
}

// A live handle of the rig.
class Counted {
 public:
  explicit Counted(Rig& rig) : rig_(rig) { ++rig_.live_handles; }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --rig_.live_handles; }

 protected:
  [[nodiscard]] Rig& rig() const { return rig_; }

 private:
  Rig& rig_;
};

class TestMarker final : public Marker, Counted {
 public:
  TestMarker(Rig& rig, std::shared_ptr<Marker> real) : Counted(rig), real_(std::move(real)) {}

  [[nodiscard]] const Marker& real() const { return *real_; }

  // A wait is one call however long it polls, so that a job has the same calls each time.
  bool reached() override {
    constexpr int most_looks = 2000;
    if (rig().stalls && ++looks_ > most_looks) throw std::logic_error("the call waits for the device");
    if (rig().stalls || !real_->reached()) return false;
    count_call(rig());
    return true;
  }

 private:
  std::shared_ptr<Marker> real_;
  std::atomic<int> looks_ = 0;
};

class TestQueue final : public Queue, Counted {
 public:
  // The simulator has one queue.
  explicit TestQueue(Rig& rig) : Counted(rig), own_(simulator() != nullptr ? nullptr : real().open_queue()) {}

  [[nodiscard]] Handle handle() const override { return {this}; }

  void launch(const Launch& launch) override {
    next().launch(launch);
    Rig::Launch record{std::string(launch.kernel), launch.groups, &launch.module, launch.operations};
    for (const Argument& argument : launch.arguments) {
      record.values.insert(record.values.end(), argument.value.begin(), argument.value.end());
    }
    const std::lock_guard lock(rig().mutex);
    rig().launches.push_back(std::move(record));
  }
  void write(std::span<const std::byte> from, const Region& to) override {
    simulator() != nullptr ? simulator()->write(from, to) : next().write(from, to);
  }
  void read(const Region& from, std::span<std::byte> to) override {
    next().read(from, to);
    if (!rig().flips_bits) return;
    drain();
    to.back() ^= std::byte{1};
  }
  void copy(const Region& from, const Region& to) override {
    simulator() != nullptr ? simulator()->copy(from, to) : next().copy(from, to);
  }
  void zero(const Region& region) override {
    if (region.offset + region.size > rig().entry.traits.fill_reach) throw DeviceFailed("a fill went out of reach");
    simulator() != nullptr ? simulator()->write(std::vector<std::byte>(region.size), region) : next().zero(region);
  }

  std::shared_ptr<Marker> mark() override { return std::make_shared<TestMarker>(rig(), next().mark()); }
  void hold(const Marker& marker) override {
    next().hold(static_cast<const TestMarker&>(marker).real());
    ++rig().holds;
  }
  void drain() noexcept override { real_.drain(); }

 private:
  Queue& next() {
    count_call(rig());
    return real_;
  }

  std::unique_ptr<Queue> own_;
  Queue& real_ = own_ ? *own_ : real_device().runtime().queue();
};

class TestBackend final : public Backend, Counted {
 public:
  using Counted::Counted;

  [[nodiscard]] Handle handle() const override { return {this}; }
  std::unique_ptr<Queue> open_queue() override { return std::make_unique<TestQueue>(rig()); }

  std::shared_ptr<Memory> allocate(std::size_t size) override {
    ++rig().allocations;
    if (size > rig().driver_memory) throw OutOfMemory("the driver has no more");
    return counted(simulator() != nullptr ? simulator()->allocate(size) : next().allocate(size), size);
  }
  std::shared_ptr<Memory> allocate_pinned(std::size_t size) override {
    ++rig().pinned_allocations;
    return counted(next().allocate_pinned(size));
  }

  std::shared_ptr<Module> compile(const std::string& source) override {
    next();
    ++rig().compiles;
    return counted(compile_once(source));
  }
  std::string binary(const Module& module) override { return next().binary(module); }
  std::shared_ptr<Module> load(const std::string& binary) override {
    ++rig().loads;
    return counted(next().load(binary));
  }

 private:
  Backend& next() {
    count_call(rig());
    return real();
  }

  template <class Object>
  std::shared_ptr<Object> counted(const std::shared_ptr<Object>& object, std::size_t size = 0) {
    ++rig().live_handles;
    rig().driver_memory -= size;
    return {object.get(), [kept = object, size, &counts = rig()](Object*) mutable {
              kept.reset();
              counts.driver_memory += size;
              --counts.live_handles;
            }};
  }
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
    rig.entry.traits.is_calibrated = true;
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
  settings.reuses_memory = simulator() == nullptr;                   // Old content would hide an uninitialised read.
  if (simulator() != nullptr) entry.traits.variant.widest_team = 1;  // A group of teams would take it minutes.
  entry.traits.binary_identity = "the test driver";
}

Device Rig::open() { return open_device(entry, settings); }

const Device& device() { return simulator() == nullptr ? real_device() : shared_rig().device; }

const Device& device_with_both_cores() {
  const Traits& traits = device().runtime().traits();
  return traits.variant.has(bank_per_lane) && traits.is_calibrated ? device() : shared_rig().device;
}

std::set<std::string> kernels_run_by(const Recipe& recipe) {
  const Program program(shared_rig().device, recipe);
  const auto module =
      program.device().runtime().context().program_slot(recipe.name).made.value_or(Context::BuiltProgram()).module;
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
