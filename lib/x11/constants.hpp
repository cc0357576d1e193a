#pragma once

// The stages' constants, from the rules that their specifications give. They cost more than many hashes do, so the host
// makes them once. Each function fills NAME_constant_words.

#include <cstdint>

namespace portakern::core {

void jh_make_constants(std::uint32_t* constants);
void luffa_make_constants(std::uint32_t* constants);
void shavite_make_constants(std::uint32_t* constants);
void simd_make_constants(std::uint32_t* constants);
void echo_make_constants(std::uint32_t* constants);

}  // namespace portakern::core
