#include "lib/x11/constants.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

#include "cl/prelude/host.hpp"

namespace portakern::core {

#include "cl/aes/serial.cl"
#include "cl/x11/echo.cl"
#include "cl/x11/jh.cl"
#include "cl/x11/luffa.cl"
#include "cl/x11/simd.cl"

namespace {

// Which of `count` elements JH's permutation brings to place i: its two swaps and its shuffle, undone.
uint jh_source_element(uint i, uint count) {
  const uint unshuffled = i < count / 2 ? 2 * i : 2 * ((i ^ 1) - count / 2) + 1;
  return unshuffled ^ (unshuffled >> 1 & 1);
}

// A round's constant is the one before, after a round of 64 elements with S0 alone. Each word holds one bit.
std::array<uint, 256> jh_next_constant(std::array<uint, 256> bits) {
  for (uint i = 0; i < 256; i += 8) jh_substitute_and_mix(&bits[i], &bits[i + 4], 0, 0);
  std::array<uint, 256> next{};
  for (uint i = 0; i < 256; ++i) next[i] = bits[4 * jh_source_element(i / 4, 64) + i % 4] & 1;
  return next;
}

void make_aes_table(uint* table) {
  for (uint byte = 0; byte < aes_table_entries; ++byte) table[byte] = aes_table_entry(byte, false);
}

uint simd_root_power(uint exponent) {
  uint power = 1;
  for (uint i = 0; i < exponent % 256; ++i) power = power * 41 % 257;
  return power;
}

void simd_make_factors(uint* factors) {
  for (uint k = 0; k < 16; ++k, factors += simd_factor_pitch) {
    std::fill_n(factors, 16, 0);
    for (uint j = 0; j < 64; ++j) factors[j % 16] |= (simd_root_power(j * k) - (j % 16 == 0 ? 1 : 0)) << j / 16 * 8;
    factors[16] = simd_root_power(255 * k);
  }
}

// The last block is the length, 512, whose byte 1 is 2. A term of degree 253 marks it as the last.
void simd_expand_last_block(uint* expanded) {
  std::array<uint, 128> pairs{};
  for (uint n = 0; n < 256; ++n) {
    const uint y = 2 * simd_root_power(n) + simd_root_power(253 * n) + simd_root_power(255 * n);
    pairs[n / 2] |= (y + 128) % 257 << n % 2 * 16;
  }
  for (uint i = 0; i < 256; ++i) expanded[i] = simd_expanded_word(pairs.data(), i / 8, i % 8);
}

}  // namespace

// Bit i of a round's constant selects the S-box of element i. Bitsliced rounds leave the elements in other places than
// the permutation would, so `places` follows them.
void jh_make_constants(uint* constants) {
  constexpr std::array<ulong, 4> root_of_two{0x6a09e667f3bcc908, 0xb2fb1366ea957d3e, 0x3adec17512775099,
                                             0xda2f590b0667322a};
  std::array<uint, 256> bits{};
  std::array<uint, 256> places{};
  for (uint i = 0; i < 256; ++i) {
    bits[i] = root_of_two[i / 64] >> (63 - i % 64) & 1;
    places[i] = i % 2 * 128 + i / 2;
  }
  std::fill_n(constants, jh_constant_words, 0);
  for (uint round = 0; round < jh_rounds; ++round, bits = jh_next_constant(bits)) {
    std::array<uint, 256> swapped{};
    for (uint i = 0; i < 256; ++i) {
      constants[8 * round + places[i] / 32] |= bits[i] << (places[i] % 32 ^ 7);
      swapped[i] = places[i] < 128 ? places[i] : places[i] ^ 1U << round % 7;
    }
    for (uint i = 0; i < 256; ++i) places[i] = swapped[jh_source_element(i, 256)];
  }
  // The first state comes from the digest's bits, in two big-endian bytes, and a block of zeros.
  constants[jh_start_at] = reverse_bytes(512U << 16);
  jh_permute(constants + jh_start_at, constants, 1);
}

// Each part has a shift register with feedback, whose halves change places after each shift.
void luffa_make_constants(uint* constants) {
  std::array<ulong, luffa_parts> registers{0x181cca53380cde06, 0x5b6f0876f16f8594, 0x7e106ce938979cb0,
                                           0xbb62f36492e93c29, 0x9a025047cff2a940};
  for (uint i = 0; i < luffa_constant_words; ++i) {
    ulong& state = registers[i / 2 % luffa_parts];
    state = std::rotl(state << 1 ^ (state >> 63) * 0xc4d6496c55c61c8d, 32);
    constants[i] = low_word(state);
  }
}

void shavite_make_constants(uint* constants) { make_aes_table(constants); }

// The first state is the compression of the function's name, from a state of zeros.
void simd_make_constants(uint* constants) {
  simd_make_factors(constants);
  constexpr std::string_view name = "SIMD-512 v1.1";
  std::array<uint, 16> block{};
  std::memcpy(block.data(), name.data(), name.size());
  const std::array<uint, 32> zeros{};
  simd_compress_message(constants + simd_start_at, zeros.data(), block.data(), constants, 1);
  simd_expand_last_block(constants + simd_last_block_at);
}

void echo_make_constants(uint* constants) {
  make_aes_table(constants);
  for (uint i = 0; i < 16; ++i)
    std::ranges::copy(echo_sub_word(constants, echo_fixed_block(i), 0, i).word, &constants[echo_start_at + 4 * i]);
}

}  // namespace portakern::core
