// ECB and CBC.

#include <algorithm>

#include <fmt/format.h>

#include <portakern/watch.hpp>

#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "kernels/aes.hpp"
#include "lib/aes/key.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr std::size_t serial_piece_size = std::size_t{1} << 20;

template <class In, class Out>
void check_blocks(const In& in, const Out& out) {
  if (in.size() % block_size != 0) {
    throw BadArgument(
        fmt::format("{} bytes are no whole number of 16-byte blocks; pad them, as AesStream does", in.size()));
  }
  check_in_and_out(in, out);
}

void launch_cbc(const Program& program, const AesKey& key, const core::Quad& iv, const View<const std::uint8_t>& in,
                const View<std::uint8_t>& out) {
  const AesKey::Runs runs = key.runs_for(in.size() / block_size);
  const std::uint64_t groups = runs.grid.groups;
  const auto links = key.device().allocate<std::uint8_t>(groups * block_size);
  program.launch(program.grid_for(groups, 20),
                 kernels::aes_cbc_save_links{
                     .iv = iv, .group_blocks = runs.group_blocks, .groups = groups, .in = in, .links = links});
  program.launch(runs.grid, kernels::aes_cbc_decrypt{.schedule = key.schedule(Direction::decrypt),
                                                     .group_blocks = runs.group_blocks,
                                                     .block_count = in.size() / block_size,
                                                     .links = links,
                                                     .in = in,
                                                     .out = out});
}

void ecb(const AesKey& key, Direction direction, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
  check_blocks(in, out);
  launch_ecb(key.program(aes_blocks_recipe), key, direction, in, out);
}

void ecb(const AesKey& key, Direction direction, std::span<const std::uint8_t> in, std::span<std::uint8_t> out) {
  check_blocks(in, out);
  stream_records(key.device(), in, out, block_size, [&](std::size_t, const auto& chunk_in, const auto& chunk_out) {
    ecb(key, direction, chunk_in, chunk_out);
  });
}

// The AES-256 example of FIPS 197, appendix C.3, which takes every round.
bool blocks_give_known_answer(const Program& program, AesCore core) {
  const Device& device = program.device();
  const std::vector<std::uint32_t> plain{0x33221100, 0x77665544, 0xbbaa9988, 0xffeeddcc};
  const std::vector<std::uint32_t> cipher{0xcab7a28e, 0xbf456751, 0x9049fcea, 0x8960494b};
  const AesKey key(device, core, counting_bytes(32));
  const auto words = device.upload(plain);
  const auto block = words.as<std::uint8_t>();
  launch_ecb(program, key, Direction::encrypt, block, block);
  if (device.download(words) != cipher) return false;
  const auto other = device.allocate<std::uint32_t>(4);
  launch_ecb(program, key, Direction::decrypt, block, other.as<std::uint8_t>());
  launch_cbc(program, key, {}, block, block);
  return device.download(words) == plain && device.download(other) == plain;
}

}  // namespace

void detail::launch_ecb(const Program& program, const AesKey& key, Direction direction,
                        const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
  const std::uint64_t blocks = in.size() / block_size;
  const AesKey::Runs runs = key.runs_for(blocks);
  const auto launch = [&]<class Kernel>() {
    program.launch(runs.grid, Kernel{.schedule = key.schedule(direction),
                                     .group_blocks = runs.group_blocks,
                                     .block_count = blocks,
                                     .in = in,
                                     .out = out});
  };
  direction == Direction::encrypt ? launch.operator()<kernels::aes_ecb_encrypt>()
                                  : launch.operator()<kernels::aes_ecb_decrypt>();
}

Recipe detail::aes_blocks_recipe(AesCore core) {
  return aes_recipe("blocks", "cl/aes/blocks.cl", core, blocks_give_known_answer);
}

void Aes::encrypt_ecb(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const {
  ecb(*key_, Direction::encrypt, in, out);
}

void Aes::encrypt_ecb(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const {
  ecb(*key_, Direction::encrypt, in, out);
}

void Aes::decrypt_ecb(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const {
  ecb(*key_, Direction::decrypt, in, out);
}

void Aes::decrypt_ecb(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const {
  ecb(*key_, Direction::decrypt, in, out);
}

void Aes::encrypt_cbc(std::span<const std::uint8_t> iv, const View<const std::uint8_t>& in,
                      const View<std::uint8_t>& out) const {
  check_blocks(in, out);
  core::Quad link = block_of_iv(iv);
  const auto pinned = device().allocate_pinned<std::uint8_t>(std::min(in.size(), serial_piece_size));
  for (std::size_t at = 0; at < in.size(); at += pinned.size()) {
    const auto piece = std::span(pinned).first(std::min(pinned.size(), in.size() - at));
    Watch::poll();
    device().copy(in.subview(at, piece.size()), piece);
    link = key_->encrypt_chain(link, piece, piece);
    device().copy(piece, out.subview(at, piece.size()));
  }
}

void Aes::encrypt_cbc(std::span<const std::uint8_t> iv, std::span<const std::uint8_t> in,
                      std::span<std::uint8_t> out) const {
  check_blocks(in, out);
  core::Quad link = block_of_iv(iv);
  for (std::size_t at = 0; at < in.size(); at += serial_piece_size) {
    Watch::poll();
    link = key_->encrypt_chain(link, in.subspan(at, std::min(serial_piece_size, in.size() - at)), out.subspan(at));
  }
}

void Aes::decrypt_cbc(std::span<const std::uint8_t> iv, const View<const std::uint8_t>& in,
                      const View<std::uint8_t>& out) const {
  check_blocks(in, out);
  const core::Quad link = block_of_iv(iv);
  launch_cbc(key_->program(aes_blocks_recipe), *key_, link, in, out);
}

void Aes::decrypt_cbc(std::span<const std::uint8_t> iv, std::span<const std::uint8_t> in,
                      std::span<std::uint8_t> out) const {
  check_blocks(in, out);
  core::Quad link = block_of_iv(iv);
  stream_records(device(), in, out, block_size, [&](std::size_t offset, const auto& chunk_in, const auto& chunk_out) {
    launch_cbc(key_->program(aes_blocks_recipe), *key_, link, chunk_in, chunk_out);
    link = block_of_iv(in.subspan(offset, chunk_in.size()).last(block_size));
  });
}

}  // namespace portakern
