// The counter mode that CTR and GCM share.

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

FUNCTION void aes_apply_keystream(const CounterText* text, ulong at, Quad block) {
  if (text->reads_in) block = xor_quads(block, load_window(text->in, text->size, at));
  UNROLL
  for (uint i = 0; i < 4; ++i) block.word[i] &= text->mask;
  store_window(text->out, text->size, at, block);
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
    NO_UNROLL
    for (uint i = 0; i < count; i += AES_BATCH * stride, at += 16 * AES_BATCH * stride) {
      Quad blocks[AES_BATCH];
      aes_counter_blocks(core, &cache, number + i, stride, blocks);
      FOR_EACH_BLOCK (b) {
        if (i + b * stride < count) aes_apply_keystream(text, at + 16 * b * stride, blocks[b]);
      }
    }
    first += (count + stride - 1) / stride * stride;
  }
}
