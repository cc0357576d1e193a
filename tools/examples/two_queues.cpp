// Encrypts host memory in GCM pieces: first on one queue, and then on two, so that one piece's upload and kernels
// overlap another's download. The argument is the size in MiB.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <string>

#include <portakern/aes_gcm.hpp>
#include <portakern/prepare.hpp>

namespace {

using namespace portakern;
using Pinned = PinnedBuffer<std::uint8_t>;

constexpr std::size_t piece_size = std::size_t{16} << 20;
constexpr std::size_t sealed_size = piece_size + 16;

// The queues take the pieces in turn. Each keeps its own order, so no event is needed between them.
double seconds_to_seal(const Aes& aes, const std::vector<Device>& queues, const Pinned& plain, const Pinned& sealed) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t piece = 0; piece < plain.size() / piece_size; ++piece) {
    const Device& queue = queues[piece % queues.size()];
    const auto bytes = queue.allocate<std::uint8_t>(sealed_size);  // The pool reuses it for this queue's next piece.
    const auto text = bytes.first(piece_size);
    std::array<std::uint8_t, 12> iv{};
    std::memcpy(iv.data(), &piece, sizeof(piece));

    queue.copy_async(std::span(plain).subspan(piece * piece_size, piece_size), text);
    encrypt_gcm(aes.on(queue), iv, {}, text, text, bytes.subview(piece_size));
    queue.copy_async(bytes, std::span(sealed).subspan(piece * sealed_size, sealed_size));
  }
  for (const Device& queue : queues) queue.finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::size_t pieces = ((argc > 1 ? std::stoul(argv[1]) : 1024) << 20) / piece_size;
  const Device device = Device::open();
  prepare(device, {"aes-gcm"});
  const Aes aes(device, std::array<std::uint8_t, 32>{});
  const Pinned plain = device.allocate_pinned<std::uint8_t>(pieces * piece_size);
  std::iota(plain.begin(), plain.end(), std::uint8_t{0});

  std::vector<Pinned> results;
  for (const auto& queues : {std::vector{device}, std::vector{device, device.new_queue()}}) {
    const Pinned& sealed = results.emplace_back(device.allocate_pinned<std::uint8_t>(pieces * sealed_size));
    seconds_to_seal(aes, queues, plain, sealed);  // A warm-up.
    const double seconds = seconds_to_seal(aes, queues, plain, sealed);
    std::fprintf(stderr, "queues: %zu, GB/s: %.1f\n", queues.size(), static_cast<double>(plain.size()) / seconds / 1e9);
  }
  std::puts(std::ranges::equal(results[0], results[1]) ? "the same bytes" : "other bytes");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
