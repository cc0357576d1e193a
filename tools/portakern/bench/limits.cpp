#include "tools/portakern/bench/limits.hpp"

#include <array>
#include <cmath>
#include <map>

#include "lib/diagnostics.hpp"

namespace portakern::tools {
namespace {

// Counts are of rotates and logic, which cannot leave the integer pipe. A table lookup and a wide product, which run at
// half its rate, count two.
constexpr double sha256_block = 64 * 10 + 48 * 8;
constexpr double sha512_block = 2 * (80 * 10 + 64 * 8);
constexpr double keccak_permutation = 24 * 180;
constexpr double blake3_block = 7 * 8 * 8 + 8;
constexpr double cubehash_round = 64;
// X11's stages, for a slot.
constexpr std::array<std::pair<std::string_view, double>, 10> x11_stages{{{"x11.blake", 16 * 8 * 18},
                                                                          {"x11.bmw", 2 * 700},
                                                                          {"x11.groestl", 3 * 14 * 500},
                                                                          {"x11.skein", 2 * 72 * 4 * 4},
                                                                          {"x11.jh", 2 * 42 * 120},
                                                                          {"x11.keccak", keccak_permutation},
                                                                          {"x11.luffa", 25 * 8 * 44},
                                                                          {"x11.shavite", 168 * 2 * 16},
                                                                          {"x11.simd", 68 * 8 * 3 + 256 * 5},
                                                                          {"x11.echo", 320 * 2 * 16}}};
constexpr double mixed_blocks_per_byte = 37.5 / 2361;

// For each block. A counter's first two rounds are nearly free with the table.
double aes_operations(bool has_table, double rounds, bool is_counter) {
  constexpr double bitsliced_round = 392.0 / 8;
  return has_table ? 2 * (is_counter ? 16 * (rounds - 2) + 5 : 16 * rounds) : bitsliced_round * rounds;
}

// Three transforms for each of three primes, at eight operations for each butterfly.
double product_operations(double operand_bits) {
  const double points = 2 * operand_bits / 32;
  return 9 * 8 * points / 2 * std::log2(points);
}

// A product with its reduction is 2 N^2 wide products of limbs, and a square one and a half. A power has a product for
// each five bits.
double modular_operations(double bits, double squares, double products) {
  return 2 * std::pow(bits / 32, 2) * (1.5 * squares + 2 * products);
}
double power_operations(double bits) { return modular_operations(bits, bits, bits / 5); }

// 2.1 division steps for each bit, 32 at a time. A round takes four wide products for each limb, and six for the
// cofactors.
double gcd_operations(double bits, double products) { return 2 * products * 2.1 * std::pow(bits / 32, 2); }

}  // namespace

std::optional<Limit> limit_of(std::string_view row, double size, const Device& device) {
  if (row.ends_with(".host")) return Limit{"ceiling.link", size / 1e9};
  if (row.ends_with(".pageable") || row == "sha256.long") return Limit{"ceiling.link", size / 1e9};
  if (row.starts_with("int.add")) return Limit{"ceiling.copy", 3 * size / 8 / 1e9};

  const bool table = diagnostics::prefers_aes_table(device);
  const double ghash_block = table ? 2 * 104 : 450;
  // The longest prefix of a row's name counts.
  std::map<std::string_view, double, std::greater<>> operations{
      {"cubehash.x11", size * 208 * cubehash_round},
      {"cubehash.4k", size / 4096 * (129 * 16 + 160) * cubehash_round},
      {"sha256.1k", size / 1024 * 17 * sha256_block},
      {"sha256.mixed", size * mixed_blocks_per_byte * sha256_block},
      {"sha512.1k", size / 1024 * 9 * sha512_block},
      {"sha256.short", size * sha256_block},
      {"sha3.1k", size / 1024 * 8 * keccak_permutation},
      {"blake3.1k", size / 1024 * 16 * blake3_block},
      {"blake3.one", size / 1024 * 17 * blake3_block},
      {"merkle.bitcoin", size * (2 * sha256_block + 64 * 10)},
      {"search.amoveo", size * 766},
      {"search.bitcoin", size * 1807},
      {"search.decimal", size * 969},
      {"search.general", size * sha256_block},
      {"aes128.ecb", size / 16 * aes_operations(table, 10, false)},
      {"aes128.ctr", size / 16 * aes_operations(table, 10, true)},
      {"aes128.ctr.bitsliced", size / 16 * aes_operations(false, 10, true)},
      {"aes256.xts", size / 16 * aes_operations(table, 14, false)},
      {"aes256.gcm", size / 16 * (aes_operations(table, 14, true) + ghash_block)},
      // A short message has a block more of each, for its tag.
      {"aes256.gcm.32", size * 3 * (aes_operations(table, 14, true) + ghash_block)},
      {"aes256.gcm.1400", size / 1400 * 89 * (aes_operations(table, 14, true) + ghash_block)},
      {"int.mul", product_operations(size)},
      {"int.div", 5 * product_operations(size)},
      {"int.sqrt", 2.5 * product_operations(size)},
      {"int.decimal", 12 * product_operations(size)},
      {"pi", 80 * product_operations(size * std::log2(10))},
      {"powmod.256", size * power_operations(256)},
      {"powmod.1024", size * power_operations(1024)},
      {"powmod.384", size * power_operations(384)},
      {"powmod.1536", size * power_operations(1536)},
      {"powmod.2048", size * power_operations(2048)},
      {"powmod.4096", size * power_operations(4096)},
      {"powmod.8192", size * power_operations(8192)},
      {"powmod.2048.e65537", size * modular_operations(2048, 16, 1)},
      {"mulmod.2048", size * modular_operations(2048, 0, 1)},
      {"invert.256", size * gcd_operations(256, 10)},
      {"invert.2048", size * gcd_operations(2048, 10)},
      {"gcd.2048", size * gcd_operations(2048, 4)},
      // One odd number in seven has no small divisor.
      {"prime.1024", size / 7 * modular_operations(1024, 1024, 0)}};
  double x11 = operations.at("cubehash.x11");
  for (const auto& [stage, count] : x11_stages) x11 += operations[stage] = size * count;
  operations["x11.headers"] = operations["search.x11"] = x11;
  for (const auto& [prefix, count] : operations) {
    if (row.starts_with(prefix)) return Limit{"ceiling.alu", count / 1e12};
  }
  return std::nullopt;
}

}  // namespace portakern::tools
