// AES's key expansion, for all three key sizes.

// The last round's key is apart from the others, so that a kernel finds every key at a fixed place.
typedef struct {
  uint word[56];
  uint last[4];
  uint rounds;
} AesRoundKeys;

FUNCTION uint* aes_key_word(AesRoundKeys* keys, uint index) {
  return index < 4 * keys->rounds ? &keys->word[index] : &keys->last[index % 4];
}

// The first `key_words` words of `keys` hold the key.
FUNCTION void aes_expand_key(AesRoundKeys* keys, uint key_words) {
  keys->rounds = key_words + 6;
  uint round_constant = 1;
  for (uint i = key_words; i < 4 * (keys->rounds + 1); ++i) {
    uint word = *aes_key_word(keys, i - 1);
    if (i % key_words == 0) {
      word = aes_substitute(rotate_right(word, 8)) ^ round_constant;
      round_constant = aes_double(round_constant);
    } else if (key_words == 8 && i % 8 == 4) {
      word = aes_substitute(word);
    }
    *aes_key_word(keys, i) = keys->word[i - key_words] ^ word;
  }
}

// The keys of FIPS 197's equivalent inverse cipher, whose rounds have the forward cipher's shape.
FUNCTION void aes_invert_keys(AesRoundKeys* forward, AesRoundKeys* inverse) {
  const uint rounds = inverse->rounds = forward->rounds;
  for (uint i = 0; i < 4 * (rounds + 1); ++i) {
    const uint word = *aes_key_word(forward, 4 * (rounds - i / 4) + i % 4);
    *aes_key_word(inverse, i) = i < 4 || i >= 4 * rounds ? word : aes_unmix_column(word);
  }
}
