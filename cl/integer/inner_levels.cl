#pragma once

// The middle of a product, in one launch: the last eight levels of both operands, the products of their rows, and the
// first eight inverse levels. A tile is 256 neighbouring rows, and the result replaces the first operand's.
//
// A transform of fewer rows shares a tile with others, and skips its first levels. It is then one modulo x^n - w and
// not x^n - 1, which changes nothing, since no column that wraps is used.

#include "cl/integer/butterflies.cl"
#include "cl/integer/limbs.cl"
#include "cl/integer/row_product.cl"
#include "cl/integer/tile.cl"
#include "cl/prelude/prefetch.cl"
#include "cl/prelude/unroll.cl"

#define TILE_PITCH (TILE_COLUMNS + 1)  // Odd, so that items with a row each read different memory banks.

// The coarse step's points of item (k, column) of tile `index`, straight from the limbs.
FUNCTION void read_limbs(Transform transform, Numbers numbers, GLOBAL const uint* limbs, uint index, uint k,
                         uint column, uint p, uint* x) {
  UNROLL_ON_GPU
  for (uint i = 0; i < 16; ++i) {
    const uint row = index * TILE_ROWS + 16 * i + k;
    const uint item = row >> transform.levels;
    const uint place = (row - (item << transform.levels)) * transform.width + column;
    const uint at = item * numbers.stride + place;
    x[i] = point_of(place < numbers.limbs ? load_limb(limbs, numbers.size, at) : 0, p);
  }
}

FUNCTION void fine_step(LOCAL uint* tile, uint width, LOCAL const TwiddleHeap* heap, uint active, uint p,
                        bool inverse) {
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const uint k = tile_item(turn) / width;
    if (k >= 16) continue;
    LOCAL uint* const first = tile + (16 * k * TILE_PITCH + tile_item(turn) % width);
    uint x[16];
    read_tile(first, TILE_PITCH, x);
    butterflies(x, heap, 16 + k, active & 15, p, inverse);
    write_tile(first, TILE_PITCH, x);
  }
}

FUNCTION void multiply_row(const uint* a, LOCAL uint* b, uint width, Factor w, Factor inverse_w, uint p) {
  if (width == 10) {
    multiply_rows(a, b, 5, w, inverse_w, p);
  } else if (width == 12) {
    multiply_rows(a, b, 6, w, inverse_w, p);
  } else if (width == 14) {
    multiply_rows(a, b, 7, w, inverse_w, p);
  } else {
    multiply_rows(a, b, 8, w, inverse_w, p);
  }
}

KERNEL void ntt_multiply_tiles(ulong first_group, const Transform transform, GLOBAL const uint* tables,
                               ulong tables_offset, const Numbers a_numbers, GLOBAL const uint* a, ulong a_offset,
                               const Numbers b_numbers, GLOBAL const uint* b, ulong b_offset, GLOBAL uint* work,
                               ulong work_offset) {
  LOCAL_ARRAY uint tile[TILE_ROWS * TILE_PITCH];
  LOCAL_ARRAY TwiddleHeap forward;
  LOCAL_ARRAY TwiddleHeap inverse;
  const uint prime = (uint)group_index() % PRIME_COUNT;
  const uint index = (uint)group_index() / PRIME_COUNT;
  const uint p = prime_at(prime);
  const uint width = transform.width;
  const uint outer_levels = max(transform.levels, TILE_LEVELS) - TILE_LEVELS;
  const uint active = (1u << (transform.levels - outer_levels)) - 1;
  const uint block = index & ((1u << outer_levels) - 1);
  const uint b_index = (transform.a_count << outer_levels) + (transform.b_count == 1 ? block : index);
  GLOBAL const uint* const twiddles = twiddles_for(tables + tables_offset, transform, prime, false);
  GLOBAL const uint* const inverse_twiddles = twiddles_for(tables + tables_offset, transform, prime, true);
  work += work_offset + (ulong)prime * transform.plane;
  a += a_offset;
  b += b_offset;

  // All reads start at once, so that their latencies overlap. `held` has b's points, and later a row of a's.
  uint points[TILE_TURNS][16];
  uint held[TILE_TURNS][16];
  const uint operands = transform.b_count == 0 ? 1 : 2;
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const uint k = tile_item(turn) / width;
    const uint column = tile_item(turn) % width;
    if (k < 16 && outer_levels > 0) {
      read_points(work + index * TILE_ROWS * width + tile_item(turn), 16 * width, points[turn]);
      if (operands == 2) read_points(work + b_index * TILE_ROWS * width + tile_item(turn), 16 * width, held[turn]);
    } else if (k < 16) {
      read_limbs(transform, a_numbers, a, index, k, column, p, points[turn]);
      if (operands == 2) read_limbs(transform, b_numbers, b, index, k, column, p, held[turn]);
    }
    fill_heap(&forward, twiddles, block, tile_item(turn));
    fill_heap(&inverse, inverse_twiddles, block, tile_item(turn));
    prefetch_bytes((GLOBAL const uchar*)(twiddles + 2 * (TILE_ROWS * block + tile_item(turn))));
    prefetch_bytes((GLOBAL const uchar*)(inverse_twiddles + 2 * (TILE_ROWS * block + tile_item(turn))));
  }

  NO_UNROLL
  for (uint operand = 0; operand < operands; ++operand) {
    local_barrier();
    for (uint turn = 0; turn < TILE_TURNS; ++turn) {
      const uint k = tile_item(turn) / width;
      if (k >= 16) continue;
      butterflies(points[turn], &forward, 1, active >> 4, p, false);
      write_tile(tile + (k * TILE_PITCH + tile_item(turn) % width), 16 * TILE_PITCH, points[turn]);
    }
    local_barrier();
    fine_step(tile, width, &forward, active, p, false);
    local_barrier();
    for (uint turn = 0; turn < TILE_TURNS; ++turn) {
      LOCAL const uint* const row = tile + tile_item(turn) * TILE_PITCH;
      UNROLL
      for (uint i = 0; i < 16; ++i) {
        points[turn][i] = held[turn][i];
        if (operand == 0) held[turn][i] = i < width ? row[i] : 0;
      }
    }
  }

  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const uint row = TILE_ROWS * block + tile_item(turn);
    multiply_row(held[turn], tile + tile_item(turn) * TILE_PITCH, width, load_twiddle(twiddles, row),
                 load_twiddle(inverse_twiddles, row), p);
  }
  local_barrier();
  fine_step(tile, width, &inverse, active, p, true);
  local_barrier();
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const uint k = tile_item(turn) / width;
    if (k >= 16) continue;
    uint x[16];
    read_tile(tile + (k * TILE_PITCH + tile_item(turn) % width), 16 * TILE_PITCH, x);
    butterflies(x, &inverse, 1, active >> 4, p, true);
    write_points(work + index * TILE_ROWS * width + tile_item(turn), 16 * width, x);
  }
}
