#pragma once

#include "cl/keccak/core.cl"
#include "cl/user/types.cl"

// Keccak-f[1600], on 25 little-endian lanes.
FUNCTION void pk_keccak_permute(pk_uint64* state) { keccak_permute(state); }
