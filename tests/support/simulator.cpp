#include "tests/support/simulator.hpp"

#include <array>

namespace portakern::test {

using namespace detail;

Simulator::Simulator(Runtime& runtime)
    : backend_(runtime.context().backend()), queue_(runtime.queue()), copier_(backend_.compile(R"(
    __kernel void copy(__global const uchar* from, __global uchar* to, ulong4 at) {
      for (ulong i = 0; i < at.z; ++i) to[at.y + i] = from[at.x + i];
    })")) {}

// Inlining and optimising leave instructions that it cannot run.
std::shared_ptr<Module> Simulator::compile(const std::string& source) {
  return backend_.compile("#define FUNCTION static __attribute__((noinline))\n#pragma clang optimize off\n" + source);
}

std::shared_ptr<Memory> Simulator::allocate(std::size_t size) { return buffers_.emplace_back(backend_.allocate(size)); }

void Simulator::write(std::span<const std::byte> from, const Region& to) {
  const Region whole{allocate(from.size()), nullptr, 0, from.size()};
  queue_.write(from, whole);
  copy(whole, to);
}

void Simulator::copy(const Region& from, const Region& to) {
  const std::array<std::uint64_t, 4> at{from.offset, to.offset, to.size};
  const std::array<Argument, 3> arguments{
      {{{}, from.memory.get()}, {{}, to.memory.get()}, {std::as_bytes(std::span(at))}}};
  queue_.launch({*copier_, "copy", 1, 1, arguments});
  queue_.drain();
}

}  // namespace portakern::test
