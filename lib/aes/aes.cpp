#include <portakern/aes.hpp>

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "lib/aes/core.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr double operations_per_round = 40;

// A group's run repays loading its table, and is short enough that the last groups keep the device busy.
constexpr std::size_t most_group_blocks = 8192;
constexpr std::size_t fewest_group_blocks = 256;
constexpr std::size_t groups_per_unit = 6;

void check_whole_blocks(std::size_t size) {
  if (size % Aes::block_size != 0) {
    throw BadArgument(fmt::format("{} bytes are no whole number of 16-byte blocks; pad them, as EcbStream does", size));
  }
}

// Through volatile, since a compiler drops plain stores to an object that is about to die.
void wipe(core::AesRoundKeys& keys) {
  for (volatile std::byte& byte : std::as_writable_bytes(std::span(&keys, 1))) byte = std::byte{0};
}

}  // namespace

class detail::AesCipher {
 public:
  AesCipher(const Program& program, std::span<const std::uint8_t> key)
      : program_(program), tables_(program.device().allocate<std::uint32_t>(512)) {
    const unsigned group_size = program.variant().group_size;
    program.launch("aes_make_tables", {divide_up(64, group_size), 2000.0 * group_size}, tables_);
    for (std::size_t i = 0; i < key.size(); ++i) forward_.word[i / 4] |= std::uint32_t{key[i]} << i % 4 * 8;
    core::aes_expand_key(&forward_, static_cast<std::uint32_t>(key.size() / 4));
    core::aes_invert_keys(&forward_, &inverse_);
  }
  AesCipher(const AesCipher&) = delete;
  AesCipher& operator=(const AesCipher&) = delete;
  ~AesCipher() {
    wipe(forward_);
    wipe(inverse_);
  }

  void ecb(Direction direction, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const {
    check_whole_blocks(in.size());
    check_same_size(in.size(), out.size());
    check_overlap(in.region(), out.region());
    const std::uint64_t blocks = in.size() / Aes::block_size;
    const std::size_t share = divide_up(blocks, groups_per_unit * std::max(1U, program_.device().info().compute_units));
    const auto group_blocks = static_cast<std::uint32_t>(
        std::clamp(round_up(share, fewest_group_blocks), fewest_group_blocks, most_group_blocks));
    const bool encrypt = direction == Direction::encrypt;
    program_.launch(encrypt ? "aes_ecb_encrypt" : "aes_ecb_decrypt",
                    {divide_up(blocks, group_blocks), operations_per_round * forward_.rounds * group_blocks},
                    encrypt ? forward_ : inverse_, tables_, blocks, group_blocks, in, out);
  }

  void ecb(Direction direction, std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const {
    check_whole_blocks(in.size());
    stream_records(program_.device(), in, out, Aes::block_size,
                   [&](const auto& chunk_in, const auto& chunk_out) { ecb(direction, chunk_in, chunk_out); });
  }

 private:
  Program program_;
  Buffer<std::uint32_t> tables_;
  core::AesRoundKeys forward_{};
  core::AesRoundKeys inverse_{};
};

namespace {

// The AES-256 example of FIPS 197, appendix C.3, which takes every round.
bool gives_known_answer(const Program& program) {
  const std::vector<std::uint8_t> plain{0x00, 0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x77,
                                        0x88, 0x99, 0xaa, 0xbb, 0xcc, 0xdd, 0xee, 0xff};
  const std::vector<std::uint8_t> cipher{0x8e, 0xa2, 0xb7, 0xca, 0x51, 0x67, 0x45, 0xbf,
                                         0xea, 0xfc, 0x49, 0x90, 0x4b, 0x49, 0x60, 0x89};
  std::array<std::uint8_t, 32> key{};
  std::iota(key.begin(), key.end(), std::uint8_t{0});
  const AesCipher aes(program, key);
  const auto block = program.device().upload(plain);
  aes.ecb(Direction::encrypt, block, block);
  if (program.device().download(block) != cipher) return false;
  aes.ecb(Direction::decrypt, block, block);
  return program.device().download(block) == plain;
}

std::string source(Language language, const Variant& variant) {
  return compose_source(language, variant, Words::scalar,
                        {"aes/field.cl", "aes/schedule.cl", "aes/table.cl", "aes/ecb.cl"});
}

}  // namespace

const Recipe detail::aes_recipe{"aes", source, gives_known_answer};

Aes::Aes(const Device& device, std::span<const std::uint8_t> key) {
  if (key.size() != 16 && key.size() != 24 && key.size() != 32) {
    throw BadArgument(
        fmt::format("the key has {} bytes; AES takes 16, 24 or 32 (32, 48 or 64 hex digits)", key.size()));
  }
  cipher_ = std::make_shared<AesCipher>(Program(device, aes_recipe), key);
}

void Aes::encrypt_ecb(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const {
  cipher_->ecb(Direction::encrypt, in, out);
}

void Aes::encrypt_ecb(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const {
  cipher_->ecb(Direction::encrypt, in, out);
}

void Aes::decrypt_ecb(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const {
  cipher_->ecb(Direction::decrypt, in, out);
}

void Aes::decrypt_ecb(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const {
  cipher_->ecb(Direction::decrypt, in, out);
}

}  // namespace portakern
