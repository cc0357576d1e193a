#pragma once

// The counter mode that CTR and GCM share.

#include "cl/aes/runs.cl"

typedef struct {
  GLOBAL const uchar* in;
  GLOBAL uchar* out;
  ulong size;
  uint skip;      // Bytes of the first keystream block that lie before the text.
  uint reads_in;  // Otherwise the output is the keystream.
  uint mask;      // All ones, or zero to write zeros.
} CounterText;

// GCM's counter wraps within its last 32 bits.
FUNCTION Quad aes_counter_block(AesCounter start, ulong block, bool wraps) {
  const ulong low = start.low + block;
  const ulong high = start.high + (!wraps && low < block ? 1 : 0);
  const Quad number = {{(uint)(high >> 32), (uint)high, (uint)((wraps ? start.low : low) >> 32), (uint)low}};
  return reverse_each_word(number);
}

FUNCTION Quad aes_masked(const CounterText* text, Quad block) {
  UNROLL
  for (uint i = 0; i < 4; ++i) block.word[i] &= text->mask;
  return block;
}

FUNCTION void aes_apply_keystream(const CounterText* text, ulong at, Quad block) {
  if (text->reads_in) block = xor_quads(block, load_window(text->in, text->size, at));
  store_window(text->out, text->size, at, aes_masked(text, block));
}

// How many of `count` blocks from `at` on are whole and aligned, and so need no further check.
FUNCTION uint aes_plain_blocks(const CounterText* text, ulong at, uint count) {
  const size_t addresses = (text->reads_in ? (size_t)text->in + at : 0) | ((size_t)text->out + at);
  return addresses % 16 == 0 && at < text->size ? (uint)min((text->size - at) / 16, (ulong)count) : 0;
}

FUNCTION void aes_read_plain_blocks(const CounterText* text, ulong at, uint stride, Quad* blocks) {
  if (text->reads_in) {
    FOR_EACH_BLOCK (b) blocks[b] = load_aligned_quad(text->in + at + 16 * b * stride);
  }
}

// Does blocks first, first + stride and so on, up to `end`, in runs of counters that differ only in their last 16 bits.
FUNCTION void aes_counter_mode(const AesCore* core, const CounterText* text, AesCounter start, bool wraps, ulong first,
                               ulong end, uint stride) {
  NO_UNROLL
  while (first < end) {
    const uint number = (uint)(start.low + first);
    const uint count = (uint)min(end - first, (ulong)(0x10000 - number % 0x10000));
    const AesCounterCache cache = aes_counter_cache(core, aes_counter_block(start, first, wraps), stride);
    ulong at = 16 * first - text->skip;
    const uint plain_count = aes_plain_blocks(text, at, count);
    NO_UNROLL
    for (uint i = 0; i < count; i += AES_BATCH * stride, at += 16 * AES_BATCH * stride) {
      const bool is_plain = i + (AES_BATCH - 1) * stride < plain_count;
      // A small batch has the registers to be read while the cipher runs.
      Quad in[AES_BATCH] = {{{0}}};
      if (is_plain && AES_BATCH < 8) aes_read_plain_blocks(text, at, stride, in);
      Quad blocks[AES_BATCH];
      FOR_EACH_BLOCK (b) blocks[b] = aes_begin_counter(core, &cache, number + i + b * stride, stride);
      aes_end_counters(core, blocks);
      if (is_plain) {
        if (AES_BATCH >= 8) aes_read_plain_blocks(text, at, stride, in);
        FOR_EACH_BLOCK (b)
          store_aligned_quad(text->out + at + 16 * b * stride, aes_masked(text, xor_quads(blocks[b], in[b])));
        continue;
      }
      FOR_EACH_BLOCK (b) {
        if (i + b * stride < count) aes_apply_keystream(text, at + 16 * b * stride, blocks[b]);
      }
    }
    first += (count + stride - 1) / stride * stride;
  }
}
