#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <portakern/aes_stream.hpp>

#include "host/program.hpp"
#include "lib/aes/core.hpp"
#include "lib/recipes.hpp"

namespace portakern::detail {

inline constexpr std::size_t block_size = Aes::block_size;

/// The first call for a GPU that is not NVIDIA's may time both cores.
AesCore aes_core_for(const Device& device, Timing timing);

/// The program of a mode, such as "ctr", on one core.
Recipe aes_recipe(std::string_view mode, const char* entry, AesCore core,
                  bool (*gives_known_answer)(const Program&, AesCore));

/// An expanded key, on the host and the device, and the queue that its calls go on.
class AesKey {
 public:
  /// The key has 16, 24 or 32 bytes.
  AesKey(const Device& device, AesCore core, std::span<const std::uint8_t> key);
  /// The same key on another queue of its context.
  AesKey(const AesKey& key, const Device& device);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] AesCore core() const { return core_; }
  [[nodiscard]] Program program(Recipe (*mode)(AesCore)) const { return {device_, mode(core_)}; }

  /// A core::AesSchedule.
  [[nodiscard]] View<const std::uint32_t> schedule(Direction direction) const;
  /// On the host, in constant time.
  [[nodiscard]] core::Quad encrypt_block(const core::Quad& block) const;
  /// The same in CBC, for whole blocks, with the processor's instructions if it has them. Returns the last block.
  core::Quad encrypt_chain(const core::Quad& link, std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const;
  /// As cl/aes/ghash.cl reads them. The first call makes them.
  [[nodiscard]] View<const std::uint8_t> hash_powers() const;

  /// The blocks that a work-item does at once.
  [[nodiscard]] std::size_t item_blocks() const;

  /// How groups share a job of that many blocks.
  struct Runs {
    Grid grid;
    std::uint32_t group_blocks = 0;
  };
  [[nodiscard]] Runs runs_for(std::uint64_t blocks) const;

 private:
  struct Secrets;

  Device device_;
  AesCore core_;
  std::uint32_t rounds_;
  std::shared_ptr<Secrets> secrets_;
};

/// In a program that has the direction's kernel.
void launch_ecb(const Program& program, const AesKey& key, Direction direction, const View<const std::uint8_t>& in,
                const View<std::uint8_t>& out);

/// CTR's, from a counter of zero.
void keystream(const AesKey& key, const View<std::uint8_t>& out);

/// Throws BadArgument unless the IV has 16 bytes.
core::Quad block_of_iv(std::span<const std::uint8_t> iv);

}  // namespace portakern::detail
