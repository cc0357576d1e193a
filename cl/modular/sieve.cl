#pragma once

// The cheap parts of the prime test, which take small divisors. One work-item does them for a number.

#include "cl/modular/limbs.cl"
#include "cl/modular/odd_inverse.cl"
#include "cl/prelude/kernel.cl"

// A list of candidates is their count, and then their places in the batch, in no order.
FUNCTION void list_candidate(GLOBAL uint* list, uint item) { list[1 + atomic_add_uint(list, 1)] = item; }

// Divides from the lowest limb up, which takes no quotient's estimate, and leaves nothing only if it goes evenly.
FUNCTION bool odd_divides(uint divisor, Operand number) {
  const uint inverse = inverse_of_odd(divisor);
  uint owed = 0;
  for (uint i = 0; i < number.width; ++i) {
    const uint limb = number.limbs[i];
    owed = multiply_high((limb - owed) * inverse, divisor) + (limb < owed ? 1 : 0);
  }
  return owed == 0 || owed == divisor;
}

// `primes` are the first odd ones. What they cannot decide is listed, and marked as composite until it has passed.
KERNEL void sieve_items(ulong first_group, const ModularPlan plan, uint prime_count, GLOBAL const uint* primes,
                        ulong primes_offset, GLOBAL const uint* numbers, ulong numbers_offset, GLOBAL uint* list,
                        ulong list_offset, GLOBAL uchar* results, ulong results_offset) {
  const ulong item = item_index();
  if (item >= plan.count) return;
  Operand n = operand_of(numbers + numbers_offset, plan.modulus, (uint)item, true);
  n.width = (bit_length(n) + 31) / 32;
  const uint small = n.width <= 1 ? limb_at(n, 0) : ~0u;
  bool is_composite = small < 2 || (small > 2 && limb_at(n, 0) % 2 == 0);
  bool is_prime = false;
  for (uint i = 0; i < prime_count && !is_composite && !is_prime; ++i) {
    const uint prime = primes[primes_offset + i];
    is_prime = small < prime * prime;
    is_composite = !is_prime && odd_divides(prime, n);
  }
  results[results_offset + item] = is_prime ? 1 : 0;
  if (!is_composite && !is_prime) list_candidate(list + list_offset, (uint)item);
}

// Jacobi's symbol, for an odd n.
FUNCTION int jacobi(uint a, uint n) {
  int symbol = 1;
  while (a != 0) {
    for (; a % 2 == 0; a /= 2) symbol = n % 8 == 3 || n % 8 == 5 ? -symbol : symbol;
    if (a % 4 == 3 && n % 4 == 3) symbol = -symbol;
    const uint rest = n % a;
    n = a;
    a = rest;
  }
  return n == 1 ? symbol : 0;
}

// Selfridge's D: the first of 5, -7, 9, -11 and so on whose symbol over n is -1. It is 0 for a composite that shows
// itself on the way, as a square does.
//
// A square that passed base 2 has only Wieferich primes as factors, so the search meets 1093 or 3511, the only ones
// below 2^64. The bound ends it for any other. A number that is no square would have to be one modulo 82,000 primes.
FUNCTION int selfridge_discriminant(Operand n) {
  for (uint d = 5; n.width > 0 && d < 1u << 20; d += 2) {
    uint rest = 0;
    for (uint byte = 4 * n.width; byte-- > 0;) rest = (rest << 8 | (n.limbs[byte / 4] >> 8 * (byte % 4) & 255)) % d;
    const int symbol = jacobi(rest, d);  // By reciprocity, since each D is 1 modulo 4.
    if (symbol <= 0) return symbol * (d % 4 == 1 ? -(int)d : (int)d);
  }
  return 0;
}
